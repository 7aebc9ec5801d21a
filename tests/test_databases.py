"""Reading rows, polling and reconciliation, on PostgreSQL and MariaDB."""

import json
import re
import time
import uuid
from contextlib import closing

import pytest

from churn import Churn, assert_in_step, create_shop
from database_servers import PASSWORD, running_mariadb, running_postgres
from database_sources import (
    NO_GUARDS,
    configure,
    follow,
    offers_of,
    polled,
    reconcile,
    state_of,
    survive_upheaval,
    wait_for_error,
    wait_for_reconciliation,
)
from following import make_certificate
from harness import csv_feed, wait_until

pytestmark = pytest.mark.upstream

TOUCH = "updated_at = CURRENT_TIMESTAMP(6)"
# For what does not depend on the kind of database.
ON_MARIADB = pytest.mark.parametrize("database", ["mariadb"], indirect=True)


@pytest.fixture(scope="module")
def postgres():
    with running_postgres(wal_level="replica") as started:
        yield started


@pytest.fixture(scope="module")
def mariadb():
    with running_mariadb() as started:
        yield started


@pytest.fixture(params=["postgres", "mariadb"])
def database(request):
    return request.getfixturevalue(request.param).new_database()


@pytest.fixture
def shop(database):
    create_shop(database, 40)
    return database


def counts(report):
    return [report[name] for name in ("status", "added", "changed", "removed")]


@pytest.mark.slow
def test_nothing_is_lost_through_kills_restarts_and_a_reindex(aisle, database):
    source = polled(database, poll={"overlap": "2s"}, reconcile="every 1s", guards=NO_GUARDS)
    survive_upheaval(aisle, database, source)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("database", "seconds_late"), [("postgres", 0), ("mariadb", 3.2)], indirect=["database"]
)
def test_polling_alone_brings_late_commits(aisle, shop, seconds_late):
    """With no reconciliation to make up for it, and past a row that is dated far ahead."""
    shop.execute("UPDATE products SET updated_at = '2037-01-01' WHERE id = 39")
    follow(aisle, polled(shop, poll={"overlap": "1s"}, reconcile="off"))
    wait_for_reconciliation(aisle, "in_step")  # the one that follows the first overlap
    shop.execute("UPDATE products SET stock = 6 WHERE id = 39")
    configure(aisle, polled(shop, poll={"overlap": "6s"}, reconcile="off", batch_size=9))
    loaded = wait_for_reconciliation(aisle, "repaired")
    with closing(shop.connect()) as connection, connection.cursor() as late:
        late.execute("BEGIN")
        late.execute(f"UPDATE products SET title = 'Late', {TOUCH} WHERE id = 38")
        shop.execute(f"UPDATE products SET title = 'Early', {TOUCH} WHERE id IN (1, 2)")
        wait_until(lambda: offers_of(aisle)["2"]["title"] == "Early")
        time.sleep(seconds_late)
        late.execute("COMMIT")
    assert_in_step(aisle, shop)
    assert state_of(aisle)["reconciliation"] == loaded


@ON_MARIADB
def test_a_version_number_will_do_for_a_time(aisle, database):
    database.execute("CREATE TABLE items (sku varchar(9) PRIMARY KEY, title text, version bigint)")
    configure(aisle, polled(database, query="SELECT * FROM items -- all", reconcile="off"))
    aisle.serve()
    wait_for_error(aisle, 'no column "updated_at"')
    configure(
        aisle, polled(database, query="SELECT * FROM items -- all", poll={"column": "version"})
    )
    wait_for_reconciliation(aisle, "in_step")
    database.execute("INSERT INTO items VALUES ('A', 'Mug', 9), ('B', 'Pan', 10)")
    wait_until(lambda: state_of(aisle)["offers"] == 2)
    database.execute("UPDATE items SET title = 'Cup', version = 11 WHERE sku = 'A'")
    wait_until(lambda: offers_of(aisle)["A"]["title"] == "Cup")


@ON_MARIADB
def test_times_in_whole_seconds_hide_no_change(aisle, database):
    database.execute(
        """CREATE TABLE items (id int PRIMARY KEY, title text,
        updated_at timestamp DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP)""",
        "INSERT INTO items (id, title) VALUES (1, 'Mug'), (2, 'Pan')",
    )
    follow(aisle, polled(database, query="SELECT * FROM items", reconcile="off"))
    database.execute("UPDATE items SET title = 'Wok' WHERE id = 2")
    wait_until(lambda: offers_of(aisle)["2"]["title"] == "Wok", 30)
    database.execute(
        "SELECT updated_at INTO @then FROM items WHERE id = 2",
        "UPDATE items SET title = 'Cup', updated_at = @then WHERE id = 1",
    )
    wait_until(lambda: offers_of(aisle)["1"]["title"] == "Cup")


def test_drift_is_reported_and_repaired(aisle, shop):
    configure(aisle, polled(shop, batch_size=7))
    assert counts(reconcile(aisle)) == ["repaired", 40, 0, 0]
    assert counts(reconcile(aisle, "shop")) == ["in_step", 0, 0, 0]
    shop.execute(
        "DELETE FROM products WHERE id = 1",
        "UPDATE products SET stock = -1 WHERE id = 2",
        "UPDATE products SET price = 10.51 WHERE id = 3",
        "UPDATE products SET id = 100 WHERE id = 4",
    )
    before = aisle.export()
    assert counts(reconcile(aisle, "--dry-run")) == ["drifted", 1, 1, 3]
    assert aisle.export() == before
    assert aisle.run("reconcile").stdout == (
        "shop: repaired, of 38 rows\n  1 added: 100\n  1 changed: 3\n  3 removed: 1, 2, 4\n"
    )
    assert_in_step(aisle, shop, seconds=0)
    assert counts(state_of(aisle)["reconciliation"]) == ["repaired", 1, 1, 3]


@ON_MARIADB
def test_mass_deletion_is_held_until_it_is_forced(aisle, shop):
    server = follow(aisle, polled(shop, reconcile="every 1s"))
    shop.execute("DELETE FROM products WHERE id >= 20", "UPDATE products SET stock = 1")
    wait_for_reconciliation(aisle, "held")
    held = reconcile(aisle, status=3)
    assert (held["held"], held["removed"], held["reasons"][0]["guard"]) == (20, 0, "max_drop")
    for command in ("status", "review"):
        page = aisle.run(command).stdout
        assert "50% fewer offers than before" in page and "reconcile shop --force" in page
    assert (server.search()["total"], offers_of(aisle)["0"]["stock"]) == (40, 1)
    assert (
        'aisle_source_held_removals{catalog="main",source="shop"} 20' in server.get("/metrics").text
    )
    assert "reconcile shop --force" in aisle.run("approve", "shop", status=1).stderr
    assert reconcile(aisle, "--force")["removed"] == 20
    wait_until(lambda: server.search()["total"] == 20 and state_of(aisle)["status"] == "live")


@ON_MARIADB
def test_reconciling_beside_a_follower_never_puts_back_an_older_row(aisle, shop):
    follow(aisle, polled(shop, poll={"overlap": "9s"}, reconcile="off", batch_size=5))
    with Churn(shop, touches=True, removes=False, late_seconds=0, keys=40):
        for _ in range(5):
            reconcile(aisle)
    assert_in_step(aisle, shop)


@ON_MARIADB
def test_rejected_and_repeated_rows_are_dead_letters(aisle, database):
    database.execute(
        "CREATE TABLE items (id int, title text, published int)",
        "INSERT INTO items VALUES (1, 'Mug', 1), (2, 'Pan', 1), (3, 'Pot', 1), (3, 'Pot', 1)",
        "INSERT INTO items VALUES (4, 'Draft', 0), (NULL, 'Lost', 1)",
    )
    configure(aisle, polled(database, query="SELECT * FROM items", guards=NO_GUARDS))
    assert (reconcile(aisle)["rejected"], list(offers_of(aisle))) == (1, ["1", "2", "3"])
    database.execute("UPDATE items SET title = NULL WHERE id = 2")
    assert (reconcile(aisle)["rejected"], list(offers_of(aisle))) == (2, ["1", "3"])
    letters = aisle.json("dead-letters", "list", "shop")["dead_letters"]
    reasons = {letter["place"]: letter["reason"] for letter in letters}
    assert (
        sorted(reasons) == ["2", "3"] and "title" in reasons["2"] and "several rows" in reasons["3"]
    )
    database.execute(
        "UPDATE items SET title = 'Wok' WHERE id = 2", "DELETE FROM items WHERE id = 3"
    )
    assert aisle.json("dead-letters", "replay", "shop", "--all")["replayed"] == 2
    assert list(offers_of(aisle)) == ["1", "2"]


def test_ids_stay_text_whatever_their_type(aisle, database):
    """Each type follows the last, so its column is also asked for ids that it cannot hold."""
    key = uuid.UUID(int=0xABCDEF << 90)
    texts = ["0042", "it's", "a\\", "x'); DROP TABLE items; --", "靴 😀", "NULL,{}", " padded"]
    if database.kind == "postgres":
        others = [
            ("uuid", [key], [str(key)]),
            ("numeric", [1.5], ["1.5"]),
            ("char(9)", ["b"], ["b"]),
        ]
    else:
        others = [
            ("binary(16)", [key.bytes], [key.hex]),
            ("bigint unsigned", [2**64 - 1], [str(2**64 - 1)]),
            ("varchar(9) CHARSET latin1", ["é"], ["é"]),
        ]
    configure(aisle, polled(database, query="SELECT * FROM items"))
    for kind, values, ids in [("int", [42, -7], ["42", "-7"]), *others]:
        for step in (("varchar(99)", texts, [text.strip() for text in texts]), (kind, values, ids)):
            with closing(database.connect()) as connection, connection.cursor() as cursor:
                cursor.execute("DROP TABLE IF EXISTS items")
                cursor.execute(f"CREATE TABLE items (id {step[0]} PRIMARY KEY, title text)")
                cursor.executemany(
                    "INSERT INTO items VALUES (%s, 'Mug')", [[each] for each in step[1]]
                )
            reconcile(aisle, "--force")
            assert sorted(offers_of(aisle)) == sorted(step[2])


@pytest.mark.parametrize("kind", ["int", "uuid", "text"])
def test_rows_are_read_again_through_the_index(aisle, postgres, kind):
    database = postgres.new_database()
    key = "n" if kind == "int" else f"md5(n::text)::{kind}"
    database.execute(
        f"CREATE TABLE items AS SELECT {key} AS id, 'Mug' AS title, n "
        "FROM generate_series(1, 20000) n",
        "ALTER TABLE items ADD PRIMARY KEY (id); ANALYZE items",
    )
    configure(aisle, polled(database, query="SELECT id, title FROM items WHERE n < 4"))
    assert reconcile(aisle)["added"] == 3
    wait_until(lambda: database.value("SELECT idx_scan FROM pg_stat_user_tables"), 30)


def test_a_grouped_query_is_read_again_through_mariadbs_index(aisle, mariadb):
    database = mariadb.new_database()
    database.execute(
        "CREATE TABLE items (id varchar(9) PRIMARY KEY) SELECT seq AS id FROM seq_1_to_20000",
        "SET GLOBAL userstat = 1",
    )
    query = "SELECT id, MAX('Mug') AS title FROM items WHERE id LIKE '%0' GROUP BY id"
    configure(aisle, polled(database, query=query))
    assert reconcile(aisle)["added"] == 2000
    read = "SELECT rows_read FROM information_schema.table_statistics WHERE table_schema = %s"
    assert 20000 <= database.value(read, [database.name]) < 30000


def test_postgres_types(aisle, postgres):
    database = postgres.new_database()
    database.execute("CREATE TYPE mood AS ENUM ('calm', 'very loud')")
    query = """SELECT 1 AS id, 'Mug' AS title, 2.450 AS price, 'KWD' AS currency, false AS in_stock,
        1.25::float8 AS sale_price, '2027-06-01 13:00:00.5+02'::timestamptz AS sale_starts,
        'infinity'::timestamp AS sale_ends, '2027-01-02'::date AS updated_at,
        ARRAY['Home > Cups', 'Gifts, "new"'] AS categories, '{calm,very loud}'::mood[] AS mood,
        '{"size": {"cm": 9.50}, "tags": ["a", "b"]}'::jsonb AS specs, NULL AS brand,
        '{"color": "Red"}'::json AS attributes, 12345678901234567890.10 AS serial"""
    configure(aisle, polled(database, query=query, locale="de-DE"))
    reconcile(aisle)
    (offer,) = aisle.export()
    assert offer.items() >= {
        "price": "2.450", "sale_price": "1.250", "availability": "out_of_stock",
        "sale_starts": "2027-06-01T11:00:00Z", "updated_at": "2027-01-02",
        "categories": ["Home > Cups", 'Gifts, "new"'],
    }.items()  # fmt: skip
    assert offer["attributes"] == {
        "color": "Red", "mood": ["calm", "very loud"], "serial": "12345678901234567890.10",
        "specs.size.cm": "9.50", "specs.tags": ["a", "b"],
    }  # fmt: skip
    assert (offer.get("brand"), offer.get("sale_ends"), reconcile(aisle)["status"]) == (
        None,
        None,
        "in_step",
    )


def test_mysql_types(aisle, mariadb):
    database = mariadb.new_database()
    database.execute(
        """CREATE TABLE items (id int PRIMARY KEY, title text CHARSET latin1, price decimal(9, 3),
        in_stock bit(1), sale_price double, sale_starts timestamp NULL, sale_ends datetime,
        updated_at datetime, specs json)""",
        "SET time_zone = '+02:00'",
        """INSERT INTO items VALUES (1, 'Café', 2.450, 0, 1.25, '2027-06-01 13:00',
        '2027-07-01 13:00', '0000-00-00', '{"size": {"cm": 9.50}}')""",
    )
    query = (
        "SELECT items.*, (SELECT GROUP_CONCAT(seq) FROM seq_1_to_2000) AS description FROM items"
    )
    configure(aisle, polled(database, type="mariadb", query=query, currency="KWD", locale="de-DE"))
    reconcile(aisle)
    (offer,) = aisle.export()
    assert offer.items() >= {
        "title": "Café", "price": "2.450", "sale_price": "1.250", "availability": "out_of_stock",
        "sale_starts": "2027-06-01T11:00:00Z", "sale_ends": "2027-07-01T13:00:00",
        "attributes": {"specs.size.cm": "9.50"},
    }.items()  # fmt: skip
    assert offer["description"].endswith(",2000") and offer.get("updated_at") is None


def test_mistakes_are_explained_and_show_no_password(aisle, shop):
    aisle.run("import", aisle.write("feed.csv", csv_feed(1)))
    assert "no source has a `query`" in aisle.run("reconcile", status=1).stderr
    assert "no database" in aisle.run("reconcile", "feed", status=2).stderr
    aisle.run("sources", "remove", "feed")
    for settings, words in [
        ({"url": "oracle://host/shop"}, "url: write it like"),
        ({"reconcile": "sometimes"}, "reconcile"),
        ({"poll": {"every": "0"}}, "a second or more"),
    ]:
        assert words in configure(aisle, polled(shop, **settings), status=1).stderr
    for settings, words in [
        ({"query": "SELECT title FROM products"}, 'no column "id"'),
        ({"query": "SELECT id, titel FROM products"}, "titel"),
        ({"query": "SELECT * FROM products JOIN brands ON brands.id = brand_id"}, "id"),
        ({"query": "SELECT 1 AS id) x; DELETE FROM products; SELECT * FROM (SELECT 1"}, "query: "),
        ({"url": shop.url.replace(PASSWORD, f"{PASSWORD}x")}, "password"),
        ({"url": shop.url.replace(PASSWORD, f"x@127.0.0.1:1/{PASSWORD}")}, "percent-encode"),
        ({"url": f"{shop.url}?colour=red"}, "url: "),
    ]:
        configure(aisle, polled(shop, **settings))
        error = reconcile(aisle, status=1)["error"]
        assert words in error and PASSWORD not in error
    assert shop.value("SELECT count(*) FROM products") == 40


@ON_MARIADB
def test_a_load_that_fails_shows_why_and_is_tried_again(aisle, shop):
    configure(aisle, polled(shop, currency=None))
    server = aisle.serve()
    wait_for_error(aisle, "catalog.currency")
    wait_until(lambda: state_of(aisle)["failures"] >= 2)
    assert state_of(aisle)["state"] == "retrying"
    assert 'source="shop",state="retrying"} 1' in server.get("/metrics").text
    page = aisle.run("review").stdout
    assert "catalog.currency" in page and "The live source shop has failed" in page
    aisle.run("apply", "-", stdin="catalog: {currency: EUR}")
    assert_in_step(aisle, shop)
    assert server.process.stderr.count("catalog.currency") == 1


@ON_MARIADB
def test_a_failed_load_is_tried_again_as_soon_as_the_catalog_is_changed(aisle, shop):
    configure(aisle, polled(shop, currency=None))
    aisle.serve()
    wait_for_error(aisle, "catalog.currency")
    wait_until(lambda: state_of(aisle)["failures"] >= 2)
    for kept in range(10, 18):  # by then the back-off is minutes
        failures = state_of(aisle)["failures"]
        aisle.run("apply", "-", stdin=f"catalog: {{keep_releases: {kept}}}")
        wait_until(lambda failures=failures: state_of(aisle)["failures"] > failures)
    aisle.run("apply", "-", stdin="catalog: {currency: EUR}")
    assert_in_step(aisle, shop)


@pytest.mark.slow
def test_a_query_that_waits_times_out_and_holds_no_shutdown_up(aisle, shop):
    server = follow(aisle, polled(shop, reconcile="every 1s"))
    waiting = {
        "postgres": "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'",
        "mysql": "SELECT count(*) FROM information_schema.processlist WHERE state LIKE '%lock%'",
    }
    with closing(shop.connect()) as connection, connection.cursor() as cursor:
        cursor.execute(
            "BEGIN; LOCK products" if shop.kind == "postgres" else "LOCK TABLES products WRITE"
        )
        wait_until(lambda: shop.value(waiting[shop.kind]))
        if shop.kind == "postgres":
            wait_until(lambda: state_of(aisle)["lag_ms"] > 1000)
        server.stop()
        assert "without waiting" not in server.process.stderr
        configure(aisle, polled(shop, query_timeout="1s"))
        assert "no answer for 1 s" in reconcile(aisle, status=1)["error"]
    assert len(aisle.export()) == 40


def test_mysql_rights_and_tls(aisle, mariadb):
    create_shop(shop := mariadb.new_database(), 3)
    shop.execute(
        f"CREATE USER reader IDENTIFIED BY '{PASSWORD}'", "GRANT SELECT ON products TO reader"
    )
    configure(aisle, polled(shop, url=shop.url_of("reader")))
    shop.execute(re.search("run: (GRANT .*;)$", reconcile(aisle, status=1)["error"])[1])
    assert reconcile(aisle)["added"] == 3
    configure(aisle, polled(shop, url=f"{shop.url}?ssl-mode=REQUIRED"))
    assert re.search("TLS|SSL", reconcile(aisle, status=1)["error"])
    ours, other = (make_certificate(mariadb.folder / name) for name in ("ours.pem", "other.pem"))
    mariadb.settings += [f"--ssl-cert={ours}", f"--ssl-key={ours}"]
    mariadb.restart()
    shop.execute("ALTER USER reader REQUIRE SSL")
    for parameters, status in [
        ("", 1),
        ("?ssl-mode=required", 0),
        (f"?ssl-ca={ours}", 0),
        (f"?ssl-ca={other}", 1),
    ]:
        configure(aisle, polled(shop, url=shop.url_of("reader") + parameters))
        reconcile(aisle, status=status)


def test_records_keep_every_digit_and_fraction(aisle, database):
    moment = {"postgres": "timestamptz", "mysql": "datetime(6)"}[database.kind]
    offset = {"postgres": "+00", "mysql": ""}[database.kind]
    database.execute(
        f"""CREATE TABLE payments (id int PRIMARY KEY, amount decimal(26, 8), currency char(3),
            status varchar(9), settled boolean, updated_at {moment})""",
        f"""INSERT INTO payments VALUES (1, -123456789012345678.12345678, 'KWD', 'draft', true,
            '2020-06-01 10:00:00.000120{offset}'), (2, 1.5, 'eur', NULL, false, '2020-06-01')""",
    )
    fields = {"amount": "money", "updated_at": "time", "settled": "boolean"}
    aisle.run("apply", "-", stdin=json.dumps({"catalog": {"kind": "records", "fields": fields}}))
    query = "SELECT * FROM payments"
    follow(aisle, {"type": database.kind, "url": database.url, "query": query, "poll": {}})
    assert offers_of(aisle)["1"] == {
        "source": "shop",
        "id": "1",
        "amount": "-123456789012345678.12345678",
        "currency": "KWD",
        "settled": True,
        "status": "draft",
        "updated_at": "2020-06-01T10:00:00.00012Z",
    }
    database.execute(f"UPDATE payments SET amount = -2, {TOUCH} WHERE id = 2")
    wait_until(lambda: offers_of(aisle)["2"]["amount"] == "-2.00")
    assert counts(reconcile(aisle)) == ["in_step", 0, 0, 0]
