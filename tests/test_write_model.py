"""Random writes against naive_model.py, and writes while releases are made."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from harness import aisle_in, bearer, csv_feed, wait_until
from naive_model import CURRENCY, Catalog
from random_catalog import AVAILABILITIES, Feeds, Queries, random_prices
from test_model import SEED, Comparison, import_feeds, ranking_of
from writing import Clerk, Writes, json_lines, line

SIZES = {"north": 400, "east": 150, "api": 120}
SALE_FIELDS = ("sale_price", "sale_starts", "sale_ends")


class Editor:
    """Changes the feeds' rows, and gives the write that does the same."""

    def __init__(self, rng, feeds):
        self.rng = rng
        self.feeds = feeds
        feeds.numbers = iter(range(10**6, 10**7))

    def variant_of(self, source):
        sibling = self.rng.choice(self.feeds.rows[source])
        kept = ("title", "brand", "categories", "group_id")
        return self.feeds.new_row(source, {name: sibling[name] for name in kept if name in sibling})

    def prices(self, row):
        prices = dict.fromkeys(("price", *SALE_FIELDS)) | random_prices(self.rng)
        had = row.get("currency", CURRENCY)
        if prices["price"] is None and had != CURRENCY:
            return {"stock": "1"}
        if prices["price"] is not None and prices["currency"] == had:
            del prices["currency"]
        return prices

    def patch(self, source, row):
        rng = self.rng
        kind = rng.choice(("stock", "stock", "price", "prices", "other", "other"))
        if kind == "price" and "price" in row:
            return {"price": str(Decimal(row["price"]) + 1)}
        if kind == "prices":
            return self.prices(row)
        if kind == "other":
            other = self.variant_of(source)
            names = (
                "title",
                "brand",
                "categories",
                "group_id",
                "gtin",
                "color",
                "size",
                "material",
            )
            return {
                name: other.get(name) for name in rng.sample([*names, "popularity", "stock"], 2)
            }
        stock = {"stock": rng.choice(("0", "2", "77", None))}
        return stock | ({"availability": rng.choice(AVAILABILITIES)} if rng.random() < 0.5 else {})

    def write(self):
        rng = self.rng
        source = rng.choice(list(SIZES))
        rows = self.feeds.rows[source]
        # A few offers change again and again.
        at = rng.randrange(len(rows) if rng.random() < 0.6 else 8)
        key = rows[at]["id"]
        op = rng.choice(("add", "put", "delete", *["patch"] * 5))
        if op == "add":
            rows.append(self.variant_of(source))
            return line("put", source, rows[-1]["id"], rows[-1])
        if op == "put":
            rows[at] = self.variant_of(source) | {"id": key}
            return line(op, source, key, rows[at])
        if op == "delete":
            del rows[at]
            return line(op, source, key)
        patch = self.patch(source, rows[at])
        rows[at] = {name: value for name, value in (rows[at] | patch).items() if value is not None}
        return line(op, source, key, patch)


def exported(aisle):
    """A patch that takes a price away leaves its currency, where a feed gives none."""
    return [offer | {"currency": offer["price"] and offer["currency"]} for offer in aisle.export()]


@pytest.mark.parametrize(
    ("merge_after", "products_by"),
    [(20, "gtin,group_id"), (10**6, "gtin,group_id")],
)
def test_random_writes_agree_with_the_model(aisle, merge_after, products_by):
    rng = random.Random(f"{SEED} {merge_after}")
    feeds = Feeds(rng, SIZES)
    editor = Editor(rng, feeds)
    aisle.run("apply", "-", stdin=f"catalog: {{merge_after: {merge_after}}}")
    import_feeds(aisle, {name: feeds.rows[name] for name in ("north", "east")}, products_by)
    comparison = Comparison(rng, aisle.serve())
    writes = Writes.to(aisle, comparison.server)
    writes.apply([line("put", "api", row["id"], row) for row in feeds.rows["api"]])
    for round_number in range(3):
        if round_number == 1:
            feeds.change("east")
            aisle.run(
                "import", aisle.write("east.jsonl", json_lines(feeds.rows["east"])), "--force"
            )
        aisle.run("write", "-", stdin=json_lines(editor.write() for _ in range(30)))
        for _ in range(30):
            writes.apply([editor.write() for _ in range(rng.choice((1, 1, 2, 25)))])
        if round_number == 2:
            comparison.server = aisle.serve()
        with aisle_in(aisle.folder / f"fresh-{round_number}") as fresh:
            import_feeds(fresh, feeds.rows, products_by)
            assert exported(aisle) == exported(fresh)
            counts = [each.json("status") for each in (aisle, fresh)]
            assert len({(status["offers"], status["products"]) for status in counts}) == 1
            model = Catalog(feeds.rows, products_by.split(","), ranking_of(fresh.serve()))
            queries = Queries(rng, feeds.rows)
            assert sum(comparison.check(model, queries.query()) > 0 for _ in range(120)) > 50


def test_writes_go_on_while_releases_are_made(aisle):
    settings = "catalog: {currency: EUR, merge_after: 40%s}"
    aisle.run("apply", "-", stdin=settings % "")
    aisle.run("import", aisle.write("feed.csv", csv_feed(2000)))
    servers = [aisle.serve(), aisle.serve()]
    headers = bearer(aisle, "write")
    clerks = [Clerk(random.Random(f"{SEED} {name}"), name) for name in ("a", "b", "c")]
    done = threading.Event()

    def keep_writing(clerk, server):
        writes = Writes(server.connect(), headers)
        while not done.is_set():
            clerk.write(writes)
            query = {"filter": f'source = "{clerk.source}"', "limit": 100, "group": "none"}
            clerk.assert_nothing_lost(writes.client.search(**query)["hits"])

    def release(number):
        aisle.run("import", aisle.write("feed.csv", csv_feed(2000, f"Sock{number}")), "--force")
        aisle.run("reindex")
        aisle.run("rollback")
        aisle.run("apply", "-", stdin=settings % f", language: {('de', 'en')[number % 2]}")
        aisle.run("apply", "-", stdin=settings % ", products_by: [gtin]")

    with ThreadPoolExecutor() as pool:
        running = list(map(pool.submit, [keep_writing] * 3, clerks, servers * 2))
        try:
            for number in range(3):
                release(number)
        finally:
            done.set()
    for each in running:
        each.result()
    offers = aisle.export()
    for clerk in clerks:
        assert clerk.version > 20
        clerk.assert_nothing_lost(offers)
        clerk.assert_versions_hold(Writes(servers[0], headers))
    for server in servers:
        wait_until(lambda asked=server: asked.search(limit=0)["total"] == len(offers))
        assert server.search(q="shirt")["total"] == 2000
