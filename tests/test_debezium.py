"""PostgreSQL, Debezium and Kafka, all real. It is one test, so that Kafka Connect starts once."""

import signal

import pytest

from churn import FIELDS, Churn, create_shop, exported_offers
from database_servers import running_postgres
from following import assert_becomes, assert_titles, follow, letters, offers, upset
from harness import aisle_in
from kafka_broker import running_debezium

pytestmark = pytest.mark.upstream

# A topic has one table, so a trigger copies the child rows into it.
COPY_CHILDREN = """
ALTER TABLE products ADD brand text, ADD images text[];
CREATE FUNCTION copy_children() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    NEW.brand = (SELECT name FROM brands WHERE id = NEW.brand_id);
    NEW.images = (SELECT array_agg(url ORDER BY url) FROM images WHERE product_id = NEW.id);
    RETURN NEW;
END $$;
CREATE TRIGGER copy_children BEFORE INSERT OR UPDATE ON products
    FOR EACH ROW EXECUTE FUNCTION copy_children();
UPDATE products SET stock = stock"""

GOODS = """
CREATE TABLE goods (id numeric(20) PRIMARY KEY, title text, price numeric(10, 2), weight numeric,
    chill numeric(4, 1), sale_price numeric(10, 2), sale_starts date, sale_ends timestamp,
    updated_at timestamptz, description text, specs jsonb, images text[], stock int);
ALTER TABLE goods ALTER description SET STORAGE EXTERNAL, ALTER specs SET STORAGE EXTERNAL,
    ALTER images SET STORAGE EXTERNAL;
INSERT INTO goods VALUES (12345678901234567890, 'Freezer', 1999.99, 2.45, -18.5, 1500, '2027-06-01',
    '2027-06-30 23:59:59', '2026-01-02 03:04:05+02', repeat('cold', 800),
    jsonb_build_object('doors', 2, 'note', repeat('n', 3000)),
    ARRAY(SELECT 'https://shop.example/' || n FROM generate_series(1, 150) n), 5)"""

FREEZER = {
    "title": "Freezer",
    "price": "1999.99",
    "sale_price": "1500.00",
    "sale_starts": "2027-06-01",
    "sale_ends": "2027-06-30T23:59:59",
    "updated_at": "2026-01-02T01:04:05Z",
    "description": "cold" * 800,
    "images": [f"https://shop.example/{n}" for n in range(1, 151)],
    "attributes": {
        "weight": "2.45",
        "chill": "-18.5",
        "specs.doors": "2",
        "specs.note": "n" * 3000,
    },
}
COLUMN_TYPES = {
    "id": "numeric(20,0)",
    "price": "numeric(10,2)",
    "sale_price": "numeric(10,2)",
    "chill": "numeric(4,1)",
    "sale_starts": "date",
    "sale_ends": "timestamp",
    "specs": "jsonb",
}
CONNECTORS = {
    "typed": {"table.include.list": "public.products,public.goods"},
    "bare": {
        "table.include.list": "public.goods",
        "key.converter": "org.apache.kafka.connect.json.JsonConverter",
        "key.converter.schemas.enable": "false",
        "value.converter": "org.apache.kafka.connect.json.JsonConverter",
        "value.converter.schemas.enable": "false",
    },
}


def check_types(aisle, database, kafka):
    def assert_freezer(stock):
        def read(source):
            offer = offers(aisle, source).get("12345678901234567890", {})
            return {name: offer.get(name) for name in [*FREEZER, "stock"]}

        for source in ("shop", "bare"):
            assert_becomes(lambda source=source: read(source), FREEZER | {"stock": stock})

    shorten = {"field": "description", "find": "coldcold", "with": "cold"}
    bare = kafka | {"topic": "bare.public.goods"}
    follow(
        aisle,
        shop=kafka | {"topic": "typed.public.goods"},
        bare=bare | {"column_types": COLUMN_TYPES},
        untyped=bare,
        ruled=kafka | {"topic": "typed.public.goods", "rules": [{"replace": shorten}]},
    )
    aisle.serve()
    assert_freezer(5)
    assert "column_types" in letters(aisle, 1, "untyped")[0]["reason"]

    # These leave the three long columns out.
    database.execute("UPDATE goods SET stock = 4", "UPDATE goods SET stock = 3")
    assert_freezer(3)
    assert "REPLICA IDENTITY FULL" in letters(aisle, 2, "ruled")[0]["reason"]

    database.execute(
        "INSERT INTO goods (id, title, description) VALUES (7, 'Fan', repeat('air', 1000));"
        "UPDATE goods SET title = 'Big fan' WHERE id = 7; DELETE FROM goods WHERE id > 7"
    )
    for source in ("shop", "bare"):
        assert_titles(aisle, {"7": "Big fan"}, source)
        assert offers(aisle, source)["7"]["description"] == "air" * 1000
    database.execute("TRUNCATE goods; INSERT INTO goods (id, title) VALUES (8, 'Lamp')")
    for source in ("shop", "bare"):
        assert_titles(aisle, {"8": "Lamp"}, source)
        letters(aisle, 0, source)


def check_churn(aisle, database, kafka, broker):
    def restart_both():
        """The database is down meanwhile, which keeps the backlog short."""
        broker.stop()
        database.server.stop(signal.SIGQUIT)
        broker.start()
        database.server.start()

    rules = [{"drop_if": "stock < 0"}]
    follow(aisle, shop=kafka | {"topic": "typed.public.products", "rules": rules, "batch_size": 50})
    with Churn(database, touches=True) as churn:
        upset(aisle, churn, restart_both)
    rows = database.rows(
        "SELECT id, title, price::text, stock, brand, images FROM products WHERE stock >= 0"
    )
    expected = {str(key): dict(zip(FIELDS, values, strict=True)) for key, *values in rows}
    assert_becomes(lambda: exported_offers(aisle), expected)
    letters(aisle, 0)


@pytest.mark.slow
def test_export_equals_the_database_through_debezium(broker, tmp_path):
    kafka = {"type": "kafka", "brokers": broker.address}
    with running_postgres() as server:
        database = server.new_database()
        create_shop(database)
        database.execute(COPY_CHILDREN, GOODS)
        with running_debezium(broker, database, tmp_path, **CONNECTORS):
            with aisle_in(tmp_path / "types") as aisle:
                check_types(aisle, database, kafka)
            with aisle_in(tmp_path / "churn") as aisle:
                check_churn(aisle, database, kafka, broker)
