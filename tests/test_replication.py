"""PostgreSQL by logical replication."""

import re
import shutil
import threading
from contextlib import closing

import pytest

from churn import WATCH, assert_in_step, create_shop
from database_servers import PASSWORD, running_postgres
from database_sources import (
    configure,
    follow,
    offers_of,
    polled,
    reconcile,
    replicated,
    state_of,
    survive_upheaval,
    wait_for_error,
    wait_for_reconciliation,
)
from harness import wait_until

pytestmark = pytest.mark.upstream

SLOT = "FROM pg_replication_slots WHERE database = current_database()"


@pytest.fixture
def shop(postgres):
    create_shop(database := postgres.new_database(), 40)
    return database


def follow_advice(aisle, database, words):
    """Runs the statements that the source's error ends with."""
    error = wait_for_error(aisle, words)
    database.execute(
        re.search(r"(?:run|superuser|PostgreSQL): ((?:ALTER|CREATE|GRANT) .*;)$", error)[1]
    )


def set_server(database, name, value):
    database.execute(f"ALTER SYSTEM SET {name} = '{value}'", "SELECT pg_reload_conf()")
    wait_until(lambda: database.value(f"SHOW {name}") == value)


def test_nothing_is_lost_through_kills_restarts_and_a_reindex(aisle, postgres):
    database = postgres.new_database()
    source = replicated(database, reconcile="off", batch_size=30, guards={"max_drop": "off"})
    survive_upheaval(aisle, database, source)


def test_each_kind_of_change_arrives_with_no_further_load(aisle, shop):
    server = follow(aisle, replicated(shop, batch_size=7))
    loaded = state_of(aisle)["reconciliation"]
    assert (loaded["rows"], loaded["added"]) == (40, 40)
    shop.execute(
        "ALTER TABLE products ADD notes text",
        "ALTER TABLE products ALTER notes SET STORAGE EXTERNAL",
    )
    for statement in [
        "UPDATE products SET id = 100, notes = repeat('long', 9000) WHERE id = 1",
        "UPDATE products SET title = 'Kettle' WHERE id = 100",
        "UPDATE brands SET name = 'Acme' WHERE id = 2",
        "INSERT INTO images VALUES (1, 5, 'https://a.example/1.jpg'), (2, 5, 'https://a.example/2.jpg')",
        "UPDATE images SET product_id = 6 WHERE id = 1",
        "DELETE FROM images WHERE id = 2",
        "DELETE FROM brands WHERE id = 3; DELETE FROM products WHERE brand_id = 3",
        "UPDATE products SET price = price + 1, stock = id % 5 - 1",
    ]:
        shop.execute(statement)
        assert_in_step(aisle, shop)
    server.stop()
    shop.execute("UPDATE products SET stock = 1")
    server = aisle.serve()
    assert_in_step(aisle, shop)
    assert [hit["id"] for hit in server.search(q="kettle")["hits"]] == ["100"]
    assert state_of(aisle)["reconciliation"] == loaded


def test_truncate_meets_the_guards(aisle, shop):
    shop.execute("INSERT INTO images VALUES (1, 5, 'https://a.example/1.jpg')")
    follow(aisle, replicated(shop))
    shop.execute("TRUNCATE images")
    assert_in_step(aisle, shop)
    shop.execute(
        """BEGIN; CREATE TEMP TABLE kept AS SELECT * FROM products WHERE id > 2; TRUNCATE products;
        INSERT INTO products SELECT * FROM kept; COMMIT"""
    )
    assert_in_step(aisle, shop)
    shop.execute("TRUNCATE products")
    assert wait_for_reconciliation(aisle, "held")["held"] == 37
    assert (state_of(aisle)["status"], len(aisle.export())) == ("held", 37)
    assert reconcile(aisle, "--force")["removed"] == 37
    assert (state_of(aisle)["status"], aisle.export()) == ("live", [])


def test_a_change_waits_until_its_row_is_readable(aisle, shop):
    """A commit that waits for a standby has been streamed, but no other session sees it."""
    follow(aisle, replicated(shop, reconcile="off"))
    set_server(shop, "synchronous_standby_names", "absent")
    writer = threading.Thread(
        target=shop.execute, args=["UPDATE products SET price = 77 WHERE id = 1"]
    )
    try:
        writer.start()
        wait_until(lambda: not writer.is_alive() or state_of(aisle)["lag_ms"] > 300)
        assert writer.is_alive()
        assert offers_of(aisle)["1"]["price"] == "10.50"
    finally:
        set_server(shop, "synchronous_standby_names", "")
        writer.join()
    assert_in_step(aisle, shop)


def test_an_idle_slot_keeps_no_wal(aisle, shop, postgres):
    follow(aisle, replicated(shop))
    postgres.new_database().execute("CREATE TABLE noise AS SELECT generate_series(1, 10000)")
    written = shop.value("SELECT pg_current_wal_lsn()")
    wait_until(lambda: shop.value(f"SELECT confirmed_flush_lsn >= '{written}' {SLOT}"))


def lose_by_size(shop):
    set_server(shop, "max_slot_wal_keep_size", "0")
    try:
        wait_until(
            lambda: (
                shop.execute("SELECT pg_switch_wal()", "CHECKPOINT")
                or shop.value(f"SELECT wal_status = 'lost' {SLOT}")
            )
        )
    finally:
        set_server(shop, "max_slot_wal_keep_size", "-1")


def test_missed_changes_are_made_up_for_by_a_load(aisle, shop):
    server = follow(aisle, replicated(shop, reconcile="off"))
    name = shop.value(f"SELECT slot_name {SLOT}")
    for number, mishap in enumerate(
        [
            lambda: shop.execute(f"SELECT pg_drop_replication_slot(slot_name) {SLOT}"),
            lambda: shop.execute(
                f"SELECT pg_replication_slot_advance(slot_name, pg_current_wal_lsn()) {SLOT}"
            ),
            lambda: shop.execute(f"DROP PUBLICATION {name}"),
            lambda: lose_by_size(shop),
        ]
    ):
        server.stop()
        wait_until(lambda: not shop.value(f"SELECT active {SLOT}"))
        shop.execute(
            f"DELETE FROM products WHERE id = {number}", "UPDATE products SET stock = stock + 1"
        )
        mishap()
        server = aisle.serve()
        assert_in_step(aisle, shop)


def test_a_restored_data_folder_catches_up(aisle, shop):
    follow(aisle, replicated(shop, reconcile="off")).stop()
    shutil.copytree(aisle.data, aisle.folder / "copy")
    server = aisle.serve()
    shop.execute("UPDATE products SET stock = 9")
    assert_in_step(aisle, shop)
    server.stop()
    shutil.rmtree(aisle.data)
    (aisle.folder / "copy").rename(aisle.data)
    aisle.serve()
    assert_in_step(aisle, shop)


@pytest.mark.slow
def test_a_table_that_is_swapped_is_followed_anew(aisle, shop):
    follow(aisle, replicated(shop, reconcile="off"))
    shop.execute(
        "CREATE TABLE fresh (LIKE products INCLUDING ALL)",
        "INSERT INTO fresh SELECT id, 'Fresh', price, stock, brand_id, now() FROM products",
        "BEGIN; ALTER TABLE products RENAME TO stale; ALTER TABLE fresh RENAME TO products; COMMIT",
    )
    assert_in_step(aisle, shop)
    shop.execute("UPDATE products SET stock = 2")
    assert_in_step(aisle, shop)


def test_partitions_composite_keys_and_quoted_names(aisle, postgres):
    database = postgres.new_database()
    database.execute(
        """CREATE SCHEMA erp; CREATE TABLE erp."Item"
        ("Code" text PRIMARY KEY, title text, land text, tax int) PARTITION BY HASH ("Code")""",
        'CREATE TABLE part0 PARTITION OF erp."Item" FOR VALUES WITH (MODULUS 2, REMAINDER 0)',
        'CREATE TABLE part1 PARTITION OF erp."Item" FOR VALUES WITH (MODULUS 2, REMAINDER 1)',
        'CREATE TABLE "Rates" (rate text, land text, tax int, PRIMARY KEY (land, tax))',
        """INSERT INTO erp."Item" SELECT 'it''s ' || n, 'Mug', 'de', n % 2
        FROM generate_series(1, 20) n""",
        """INSERT INTO "Rates" VALUES ('low', 'de', 0), ('high', 'de', 1)""",
    )
    query = 'SELECT "Code", title, rate FROM erp."Item" JOIN "Rates" USING (land, tax); '
    watch = {
        'erp."Item"': "Code",
        "Rates": 'SELECT "Code" FROM erp."Item" WHERE land = $1 AND tax = $2',
    }
    follow(
        aisle,
        replicated(
            database, query=query, watch=watch, map={"id": "Code"}, guards={"max_drop": "off"}
        ),
    )
    for statement in [
        """UPDATE "Rates" SET rate = 'none' WHERE tax = 0""",
        """UPDATE erp."Item" SET "Code" = "Code" || '!'""",
        "TRUNCATE part0",
    ]:
        database.execute(statement)
        expected = {row[0]: row[2] for row in database.rows(query)}
        wait_until(
            lambda expected=expected: (
                {id: offer["attributes"]["rate"] for id, offer in offers_of(aisle).items()}
                == expected
            )
        )


def test_each_missing_right_gets_its_statement(aisle, shop):
    shop.execute(
        f"CREATE ROLE \"Reader\" LOGIN PASSWORD '{PASSWORD}'",
        'GRANT SELECT ON products, images TO "Reader"',
        "ALTER TABLE images REPLICA IDENTITY DEFAULT",
    )
    configure(aisle, replicated(shop, url=shop.url_of("Reader")))
    for words in (
        'GRANT SELECT ON "brands"',
        "images REPLICA IDENTITY FULL",
        '"Reader" REPLICATION',
        "CREATE PUBLICATION",
    ):
        assert shop.value("SELECT count(*) FROM pg_publication") == 0
        server = aisle.serve()
        follow_advice(aisle, shop, words)
        server.stop()
    server = aisle.serve()
    assert_in_step(aisle, shop)
    shop.execute("DELETE FROM products WHERE id = 3")
    assert_in_step(aisle, shop)
    server.stop()
    assert aisle.run("sources", "remove", "shop").stderr == ""
    assert shop.value(f"SELECT count(*) {SLOT}") == 0


def test_a_named_publication_is_never_changed(aisle, shop):
    shop.execute("""CREATE PUBLICATION "Our's" FOR TABLE products WITH (publish = 'insert')""")
    configure(aisle, replicated(shop, publication="Our's"))
    server = aisle.serve()
    follow_advice(aisle, shop, "ADD TABLE brands, images;")
    follow_advice(aisle, shop, "SET (publish")
    wait_for_reconciliation(aisle, "repaired")
    shop.execute("DELETE FROM products WHERE id = 3")
    assert_in_step(aisle, shop)
    server.stop()
    aisle.run("sources", "remove", "shop")
    assert shop.rows("SELECT pubname FROM pg_publication") == [("Our's",)]


@pytest.mark.slow
def test_each_wrong_server_setting_gets_its_statement(aisle):
    with running_postgres(
        wal_level="replica", max_wal_senders=0, max_replication_slots=1
    ) as postgres:
        create_shop(shop := postgres.new_database(), 3)
        shop.execute("SELECT pg_create_physical_replication_slot('standby')")
        configure(aisle, replicated(shop))
        for words in ("wal_level = logical", "max_wal_senders = 10", "max_replication_slots = 11"):
            server = aisle.serve()
            follow_advice(aisle, shop, words)
            server.stop()
            postgres.restart()
        aisle.serve()
        assert_in_step(aisle, shop)


def test_a_wrong_watch_is_explained(aisle, shop):
    shop.execute(
        "CREATE VIEW shown AS SELECT * FROM products",
        "CREATE TABLE loose (n int)",
        "CREATE UNLOGGED TABLE cache (id int PRIMARY KEY)",
    )
    assert "either `watch`" in configure(aisle, replicated(shop, poll={}), status=1).stderr
    assert "name a table" in configure(aisle, replicated(shop, watch={}), status=1).stderr
    aisle.serve()
    for watch, words in [
        ({"produce": "id"}, "watch.produce: there is no such table"),
        ({"products": "code"}, 'no column "code"'),
        ({"shown": "id"}, "only tables"),
        ({"cache": "id"}, "ALTER TABLE cache SET LOGGED;"),
        ({"loose": "SELECT $1"}, "no primary key"),
        ({"brands": "SELECT * FROM products WHERE brand_id = $1"}, "only the offer's id"),
        ({"brands": "SELECT id FROM products WHERE make = $1"}, '"make" does not exist'),
    ]:
        configure(aisle, replicated(shop, watch=WATCH | watch))
        wait_for_error(aisle, words)
    assert shop.value(f"SELECT count(*) {SLOT}") == 0


def test_a_change_to_polling_releases_the_slot(aisle, shop):
    follow(aisle, replicated(shop))
    with closing(shop.connect()) as connection:
        count = f"SELECT (SELECT count(*) {SLOT}), (SELECT count(*) FROM pg_publication)"
        assert connection.execute(count).fetchone() == (1, 1)
        configure(aisle, polled(shop))
        wait_until(lambda: connection.execute(count).fetchone() == (0, 0))
    shop.execute("UPDATE products SET stock = 1, updated_at = now()")
    assert_in_step(aisle, shop)
