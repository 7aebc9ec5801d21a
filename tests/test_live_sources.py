"""What all live sources share: settings, supervision, state and dead letters. On PostgreSQL."""

import json
import random
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from database_servers import PASSWORD
from harness import bearer, csv_feed, problem, wait_until
from scraping import metrics
from writing import Clerk, Writes

LETTERS = "/sources/shop/dead-letters"


@pytest.fixture
def database(postgres):
    made = postgres.new_database()
    made.execute(
        "CREATE TABLE items (id int PRIMARY KEY, title text, price text)",
        "INSERT INTO items VALUES (1, 'Mug', '7.50'), (2, 'Lamp', '20')",
    )
    return made


def configure(aisle, url, status=0, others=(), **settings):
    source = {"type": "postgres", "url": url, "query": "SELECT * FROM items", "currency": "EUR"}
    source |= {"watch": {"items": "id"}} | settings
    sources = {"shop": source} | {name: {} for name in others}
    return aisle.run("apply", "-", stdin=json.dumps({"sources": sources}), status=status)


def state_of(aisle, command=("sources", "list")):
    (found,) = (each for each in aisle.json(*command)["sources"] if each["source"] == "shop")
    return found


def wait_for(aisle, **wanted):
    return wait_until(lambda: (state := state_of(aisle)).items() >= wanted.items() and state)


def slots(database):
    return database.value(
        "SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"
    )


def test_wrong_settings_are_refused(aisle, postgres):
    for settings, cause in [
        ({"type": "oracle"}, "use one of"),
        ({"batch_size": 0}, "sources.shop.batch_size"),
        ({"batch_wait": "2h"}, "up to a minute"),
        ({"path": "a.csv"}, "path"),
        ({"currency": "euros"}, "currency"),
        ({"map": ["title"]}, "map"),
    ]:
        assert cause in configure(aisle, "${DB}", status=1, **settings).stderr
    aisle.run("import", feed := aisle.write("shop.csv", csv_feed(1)))
    assert "has an imported feed" in configure(aisle, "${DB}", status=1).stderr
    aisle.run("sources", "remove", "shop")
    configure(aisle, "${DB}", batch_wait="20ms")
    assert "is a live one" in aisle.run("import", feed, status=2).stderr
    aisle.serve()
    assert "DB" in wait_for(aisle, state="retrying")["error"]


def test_a_source_that_is_down_is_retried_and_shows_no_secret(aisle, postgres):
    url = f"postgres://postgres:{PASSWORD}@127.0.0.1:{postgres.port}/late"
    configure(aisle, "${DB}")
    assert state_of(aisle, ["status"])["state"] == "stopped"
    server = aisle.serve(env={"DB": url})
    failed = wait_for(aisle, state="retrying", status="failed", lag_ms=None)
    assert '"late" does not exist' in failed["error"]
    assert '"late" does not exist' in aisle.run("status").stdout
    assert "aisle_source_last_error_info" not in metrics(server)
    (labels,) = metrics(server, admin := bearer(aisle, "admin"))["aisle_source_last_error_info"]
    assert '\\"late\\" does not exist' in labels
    template = postgres.new_database()
    template.execute(
        "CREATE TABLE items AS SELECT 1 AS id, 'Mug' AS title",
        "ALTER TABLE items ADD PRIMARY KEY (id)",
    )
    postgres.new_database().execute(f"ALTER DATABASE {template.name} RENAME TO late")
    recovered = wait_for(aisle, state="following", status="live", offers=1, error=None)
    assert recovered["last_error"] == failed["error"]
    assert server.process.stderr.count("does not exist") == 1
    shown = server.get("/v1/catalogs/main/sources", admin).text + server.process.stderr
    assert PASSWORD not in shown + aisle.run("config").stdout
    server.stop()
    stored = [path.read_bytes() for path in aisle.data.rglob("*") if path.is_file()]
    assert not any(PASSWORD.encode() in content for content in stored)


def test_a_malformed_url_is_not_quoted_with_its_password(aisle, postgres):
    configure(aisle, "${DB}")
    server = aisle.serve(env={"DB": f"postgres://user:top%zzsecret@127.0.0.1:{postgres.port}/shop"})
    assert "secret" not in wait_for(aisle, state="retrying")["error"] + server.process.stderr


def test_an_upstream_that_never_answers_holds_nothing_up(aisle, postgres):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        configure(aisle, f"postgres://user:{PASSWORD}@127.0.0.1:{silent.getsockname()[1]}/shop")
        aisle.run("import", aisle.write("feed.csv", csv_feed(3)))
        server = aisle.serve()
        with silent.accept()[0]:
            assert PASSWORD not in str(wait_for(aisle, state="starting"))
            assert server.search()["total"] == 3
            server.stop()
    assert "without waiting" not in server.process.stderr
    assert "will try again" in aisle.run("sources", "remove", "shop").stderr


def test_one_server_follows_and_another_takes_over(aisle, database):
    configure(aisle, database.url)
    first = aisle.serve()
    wait_for(aisle, state="following", offers=2, changes=2)
    second = aisle.serve()
    found = metrics(second)
    assert found["aisle_source_state"]['catalog="main",source="shop",state="following"'] == 1
    assert found["aisle_source_changes_total"] == {'catalog="main",source="shop"': 2}
    assert len(found["aisle_source_lag_seconds"]) == 1
    database.execute("INSERT INTO items VALUES (3, 'Pan', '9')")
    wait_for(aisle, offers=3, changes=3, failures=0)
    aisle.servers.remove(first)
    first.process.stop(signal.SIGKILL)
    first.close()
    database.execute("DELETE FROM items WHERE id = 1")
    wait_for(aisle, state="following", offers=2, changes=1)
    aisle.run("apply", "-", stdin="api: {public: false}")
    wait_until(lambda: "aisle_source_state" not in metrics(second))
    second.stop()
    assert state_of(aisle)["state"] == "stopped"


def test_changed_settings_restart_it_and_removal_retires_it(aisle, database, server):
    configure(aisle, database.url)
    wait_for(aisle, offers=2)
    configure(aisle, database.url, query="SELECT id, upper(title) AS title FROM items")
    wait_until(lambda: [offer["title"] for offer in aisle.export()] == ["MUG", "LAMP"])
    aisle.run("sources", "remove", "shop")
    assert aisle.export() == []
    wait_until(lambda: slots(database) == 0 and server.search()["total"] == 0)
    configure(aisle, database.url)
    wait_for(aisle, offers=2)
    server.stop()
    assert slots(database) == 1
    aisle.run("apply", "-", "--prune", stdin="sources: {}")
    assert (slots(database), aisle.export()) == (0, [])


def test_a_source_whose_commit_is_refused_fails_no_write_beside_it(aisle, database, server):
    configure(aisle, database.url, batch_wait=0)
    wait_for(aisle, offers=2)
    done = threading.Event()

    def keep_updating():
        with closing(database.connect()) as connection:
            while not done.wait(0.002):
                connection.execute("UPDATE items SET title = random()")

    def keep_writing(clerk, writes):
        while not done.is_set():
            clerk.write(writes)

    with ThreadPoolExecutor() as pool:
        running = [pool.submit(keep_updating)]
        for name in "abc":
            clerk = Clerk(random.Random(name), name)
            running.append(pool.submit(keep_writing, clerk, Writes.to(aisle, server)))
        try:
            # Until it is restarted, a source whose settings have changed may not commit.
            for size in range(10, 14):
                seen = state_of(aisle)["changes"]
                wait_until(lambda least=seen + 6: state_of(aisle)["changes"] > least)
                configure(aisle, database.url, others="abc", batch_wait=0, batch_size=size)
        finally:
            done.set()
    for each in running:
        each.result()


def test_dead_letters(aisle, database, server):
    admin = Writes.to(aisle, server)
    configure(aisle, database.url, max_dead_letters=5)
    wait_for(aisle, offers=2)
    database.execute("INSERT INTO items VALUES (9, 'Dropped', 'dear')")
    wait_for(aisle, dead_letters=1)
    database.execute("INSERT INTO items SELECT n, 'Pan', '1,299' FROM generate_series(10, 14) n")
    wait_for(aisle, dead_letters=5, dead_letters_dropped=1)
    assert list(metrics(server)["aisle_source_dead_letters"].values()) == [5]

    page = admin.request("GET", f"{LETTERS}?limit=3").json
    rest = aisle.json("dead-letters", "list", "shop", "--after", page["next"])
    letters = {letter["place"]: letter for letter in page["dead_letters"] + rest["dead_letters"]}
    assert (sorted(letters), rest["next"]) == (["10", "11", "12", "13", "14"], None)
    assert "locale" in letters["10"]["reason"]
    numbers = {place: letter["number"] for place, letter in letters.items()}
    assert admin.request("GET", f"{LETTERS}/{numbers['10']}").json == letters["10"]
    assert "1,299" in aisle.run("dead-letters", "show", "shop", numbers["10"]).stdout
    assert "5 dead letters, and 1 dropped" in aisle.run("dead-letters", "list", "shop").stdout

    assert admin.request("DELETE", f"{LETTERS}/{numbers['10']}").json["discarded"] == 1
    for method, path in (("GET", ""), ("DELETE", ""), ("POST", "/replay")):
        problem(admin.request(method, f"{LETTERS}/{numbers['10']}{path}"), 404)
    problem(admin.request("GET", "/sources/other/dead-letters"), 404)
    problem(admin.request("GET", f"{LETTERS}/first"), 400)
    aisle.run("dead-letters", "discard", "shop", status=2)
    database.execute("UPDATE items SET price = '5' WHERE id = 11")
    wait_for(aisle, dead_letters=3, offers=3)
    again = admin.request("POST", f"{LETTERS}/replay").json
    assert again == {"source": "shop", "replayed": 0, "failed": 3}

    server.stop()
    configure(aisle, database.url, locale="en-US")
    first = aisle.json("dead-letters", "list", "shop")["dead_letters"][0]
    assert aisle.json("dead-letters", "replay", "shop", first["number"])["replayed"] == 1
    assert {offer["id"]: offer["price"] for offer in aisle.export()}[first["place"]] == "1299.00"
    assert aisle.json("dead-letters", "discard", "shop", "--all")["discarded"] == 2
    assert state_of(aisle)["dead_letters"] == 0
