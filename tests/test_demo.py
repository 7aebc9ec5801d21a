"""The sample shop."""

import json
import shlex
from urllib.parse import urlsplit

from harness import bearer, csv_feed, wait_until


def test_every_printed_example_finds_something(aisle):
    server = aisle.serve(command="demo")
    lines = [line for line in server.process.stdout.splitlines() if line.startswith("  ")]
    commands = [words for line in lines if (words := shlex.split(line, comments=True))]
    others = [words[1:] for words in commands[:-1] if words[0] != "curl" and words[1] != "search"]
    assert len(others) == 10
    for arguments in others:
        result = aisle.run(*arguments)
        assert len(result.stdout.splitlines()) > 3
        assert not result.stderr
    searches = [words[1:] for words in commands if words[1] == "search"]
    requests = [words[1:] for words in commands if words[0] == "curl"]
    assert (len(searches), len(requests)) == (8, 2)
    for arguments in searches:
        answer = aisle.json(*arguments)
        assert answer["total"] > 0
        assert not answer.keys() & {"warnings", "relaxed"}
        assert answer["hits"][0]["title"] in aisle.run(*arguments).stdout
    for url, *data in requests:
        assert url.startswith(server.url)
        target = urlsplit(url)
        if data:
            assert server.post(target.path, json.loads(data[1])).json["total"] > 0
        else:
            assert server.get(target.path).json["products"]["total"] > 0
    state = aisle.json("status")
    assert state["products"] < state["offers"] == 20_000


def test_a_real_import_replaces_the_sample(aisle):
    server = aisle.serve("--offers", 300, command="demo")
    assert server.search(group="none")["total"] == 300
    result = aisle.run("import", aisle.write("own.csv", csv_feed(2, price="5 USD")))
    assert "replaced the sample" in result.stderr
    state = aisle.json("status")
    assert ([source["source"] for source in state["sources"]], state["currency"]) == (
        ["own"],
        "USD",
    )
    wait_until(lambda: server.search()["total"] == 2)


def test_the_sample_never_replaces_real_offers(aisle):
    aisle.run("import", aisle.write("own.csv", csv_feed(2)))
    server = aisle.serve("--offers", 50, command="demo")
    assert (server.search()["total"], server.search("demo", group="none")["total"]) == (2, 50)
    refused = aisle.run("demo", "--offers", 5, "--catalog=main", "--listen=127.0.0.1:0", status=1)
    assert "your own offers" in refused.stderr


def test_the_sample_is_the_same_each_time_and_leaves_no_feeds_behind(aisle):
    scratch = aisle.folder / "scratch"
    scratch.mkdir()
    for name in "ab":
        aisle.serve("--offers", 200, "--catalog", name, command="demo", env={"TMPDIR": scratch})
    assert aisle.export("--catalog", "a") == aisle.export("--catalog", "b")
    assert not list(scratch.iterdir())
    assert "scratch" not in aisle.run("status", "--catalog", "a").stdout


def test_the_samples_events_scores_and_pages_go_with_it_and_ones_own_stay(aisle):
    def types(server):
        asked = {"from": "events", "group_by": "type"}
        rows = server.post("/v1/catalogs/main/aggregate", asked, admin).json["rows"]
        return {row["type"]: row["count"] for row in rows}

    def pages():
        return {page["slug"]: page["title"] for page in aisle.json("pages", "list")["pages"]}

    server = aisle.serve("--offers", 1000, command="demo")
    admin = bearer(aisle, "admin")
    sample = types(server)
    assert sample.keys() == {"search", "view", "click", "click_out", "purchase"}
    aisle.run("events", "load", "-", stdin='{"id": "mine", "type": "view"}')
    aisle.run("pages", "put", "deals", aisle.write("deals.yaml", "title: Mine"))

    assert "--catalog demo-" not in aisle.serve("--offers", 1000, command="demo").process.stdout
    assert types(server) == sample | {"view": sample["view"] + 1}
    assert (len(pages()), pages()["deals"]) == (3, "Mine")
    assert aisle.json("popularity")["offers"] > 0
    assert aisle.json("status", "--catalog", "stores")["offers"] == 12

    aisle.run("import", aisle.write("own.csv", csv_feed(2)))
    assert types(server) == {"view": 1}
    assert pages() == {"deals": "Mine"}
    scores = aisle.json("popularity")
    assert (scores["offers"], scores["queries"]) == (0, 0)


def test_sample_records_keep_out_of_ones_own_catalogs(aisle):
    aisle.run("import", "--catalog", "stores", aisle.write("own.csv", csv_feed(2)))
    aisle.run("apply", "-", "--catalog", "transactions", stdin="catalog: {kind: records}")
    server = aisle.serve("--offers", 200, command="demo")
    assert "--catalog demo-transactions aggregate" in server.process.stdout
    assert aisle.json("status", "--catalog", "stores")["offers"] == 2
    assert "no offers yet" in aisle.run("status", "--catalog", "transactions", status=1).stderr
    stores = {
        hit["id"] for hit in aisle.json("search", "--catalog=demo-stores", "--limit=50")["hits"]
    }
    stocked = {store for offer in aisle.export() for store in offer.get("stock_by_location", ())}
    assert (len(stores), stocked) == (12, stores)
    assert "12 records" in aisle.run("search", "--catalog=demo-stores", "--limit=50").stdout
    assert server.get("/v1/catalogs/demo-transactions/search").status == 401
