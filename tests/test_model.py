"""The real server against naive_model.py, on views of several segments with deletes.

AISLE_SEED=N tries other catalogs and searches.
"""

import json
import os
import random
from functools import cache

import pytest

from harness import ENGINE, aisle_in, wait_until
from naive_model import CURRENCY, Catalog, Condition, Logic, Query, price_range
from random_catalog import Feeds, Queries, write_parameters

SEED = int(os.environ.get("AISLE_SEED", "1"))
SMALL = {"north": 800, "east-2": 500, "east": 400, "west": 30}
LARGE = {"north": 9000, "east": 4500, "west": 300}
ROUNDS = 2
LARGEST_PAGE = 1000
FIRST_SLICE = 0


def import_feeds(aisle, feeds, products_by):
    paths = [
        aisle.write(f"{source}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
        for source, rows in feeds.items()
    ]
    options = ["--currency", CURRENCY, "--language", "en", "--products-by", products_by]
    report = aisle.json("import", *paths, *options)
    counts = {source["source"]: source["offers"] for source in report["sources"]}
    assert counts == {source: len(rows) for source, rows in feeds.items()}, report
    return report["release"]


def assert_fragmented(aisle):
    index = aisle.json("status")["index"]
    assert index["segments"] > 2 and index["deleted"] > 0, index


def pages(server, parameters):
    """Every answer of a walk by cursor."""
    answer = server.search(**parameters)
    yield answer
    for _ in range(answer["total"]):
        if answer["next"] is None:
            break
        answer = server.search(**parameters, cursor=answer["next"])
        yield answer
    assert answer["next"] is None, "the walk does not end"


def walk(server, parameters):
    return [hit for answer in pages(server, parameters) for hit in answer["hits"]]


def key_of(hit):
    return (hit["source"], hit["id"])


def ranking_of(server):
    @cache
    def rank(q, match):
        parameters = {"q": q, "match": match, "relax": False, "group": "none"}
        return [key_of(hit) for hit in walk(server, parameters | {"limit": LARGEST_PAGE})]

    return rank


class Comparison:
    """Asks one question in one of several ways, and holds each answer against the model's."""

    def __init__(self, rng, server):
        self.rng = rng
        self.server = server
        self.product_ids = {}
        self.products = {}

    def assert_hits(self, hits, expected):
        assert [key_of(hit) for hit in hits] == [offer.key for offer, _ in expected]
        for hit, (offer, siblings) in zip(hits, expected, strict=True):
            wanted = {name: offer.one(name) for name in ("title", "price", "regular_price")}
            wanted |= {"offers": len(siblings), "price_range": price_range(siblings)}
            assert {name: hit[name] for name in wanted} == wanted, offer.key
            # One id for each product and one product for each id, in every release.
            assert self.product_ids.setdefault(offer.product, hit["product"]) == hit["product"]
            assert self.products.setdefault(hit["product"], offer.product) == offer.product

    def ask(self, parameters):
        if self.rng.random() < 0.8:
            return self.server.search(**parameters)
        texts = {
            name: ",".join(value) if isinstance(value, list) else value
            for name, value in parameters.items()
        }
        reply = self.server.get("/v1/catalogs/main/search", **texts | {"relax": "false"})
        assert reply.status == 200, reply.text
        return reply.json

    def by_offset(self, parameters, hits, facets):
        anywhere = self.rng.randint(0, min(len(hits) + 2, 10_000))
        offset = self.rng.choice((0, 0, 1, anywhere))
        limit = self.rng.choice((1, 3, 20, 20, 100))
        parameters |= {"offset": offset, "limit": limit}
        answer = self.ask(parameters)
        assert answer["total"] == len(hits)
        self.assert_hits(answer["hits"], hits[offset : offset + limit])
        assert answer.get("facets", {}) == facets
        assert (answer["next"] is not None) == (offset + limit < len(hits))
        assert answer["degraded"] is False and "exact" not in answer

    def by_cursor(self, parameters, hits, facets):
        parameters["limit"] = min(len(hits) // self.rng.randint(1, 6) + 1, LARGEST_PAGE)
        answers = list(pages(self.server, parameters))
        assert {answer["total"] for answer in answers} == {len(hits)}
        self.assert_hits([hit for answer in answers for hit in answer["hits"]], hits)
        assert answers[0].get("facets", {}) == facets

    def by_slices(self, parameters, hits, _facets):
        count = self.rng.choice((1, 2, 3, 7))
        parameters["limit"] = min(len(hits) // (2 * count) + 1, LARGEST_PAGE)
        seen = []
        for number in range(FIRST_SLICE, FIRST_SLICE + count):
            parameters["slice"] = f"{number}/{count}"
            found = walk(self.server, parameters)
            keys = set(map(key_of, found))
            self.assert_hits(found, [hit for hit in hits if hit[0].key in keys])
            seen += keys
        assert sorted(seen) == sorted(offer.key for offer, _ in hits)

    def check(self, model, query):
        """Returns how many hits there are."""
        parameters = write_parameters(self.rng, query)
        (way,) = self.rng.choices((self.by_offset, self.by_cursor, self.by_slices), (16, 3, 1))
        try:
            hits = model.hits(query)
            way(parameters, hits, {field: model.facet(query, field) for field in query.facets})
        except Exception as failure:
            written = json.dumps(parameters, ensure_ascii=False)
            failure.add_note(f"AISLE_SEED={SEED}, {way.__name__}: {written}")
            raise
        return len(hits)


def compare_with_model(aisle, products_by, sizes, searches, engine=ENGINE):
    rng = random.Random(f"{SEED} {products_by} {searches}")
    feeds = Feeds(rng, sizes)
    for source, rows in feeds.rows.items():
        import_feeds(aisle, {source: rows}, products_by)
    comparison = Comparison(rng, aisle.serve())
    totals = []
    for round_number in range(ROUNDS):
        for source in rng.sample(list(sizes), len(sizes)):
            feeds.change(source)
            release = import_feeds(aisle, {source: feeds.rows[source]}, products_by)
        assert_fragmented(aisle)
        wait_until(lambda wanted=release: comparison.server.search()["release"] == wanted)
        # Relevance comes from one import of the same offers: history must not change a score.
        with aisle_in(aisle.folder / f"fresh-{round_number}", engine) as fresh:
            import_feeds(fresh, feeds.rows, products_by)
            model = Catalog(feeds.rows, products_by.split(","), ranking_of(fresh.serve()))
            queries = Queries(rng, feeds.rows)
            totals += [comparison.check(model, queries.query()) for _ in range(searches // ROUNDS)]
    assert sum(total > 0 for total in totals) > searches / 2, "most searches should find something"


@pytest.mark.parametrize("products_by", ["group_id", "gtin,group_id"])
@pytest.mark.parametrize(
    ("sizes", "searches"),
    [
        pytest.param(SMALL, 1500, id="small"),
        pytest.param(LARGE, 200, id="large", marks=pytest.mark.slow),
    ],
)
def test_random_searches_agree_with_the_model(aisle, products_by, sizes, searches):
    compare_with_model(aisle, products_by, sizes, searches)


def shirt(group, color, size):
    row = {"id": f"{group}-{color}-{size}", "group_id": group, "title": f"{group} shirt"}
    return row | {"color": color, "size": size, "price": "15.00"}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A server and its model. Each case's offers arrive in three imports, so they span segments."""
    cases = [shirt("plain", "red", "S"), shirt("plain", "blue", "L")]
    cases += [shirt("polo", "red", "S"), shirt("polo", "red", "M"), shirt("polo", "blue", "M")]
    cases += [{"id": f"mug-{number}", "title": "mug", "price": "7.00"} for number in range(50)]
    gone = [shirt("plain", "red", "L"), shirt("polo", "green", "M")]
    rows = []
    with aisle_in(tmp_path_factory.mktemp("shop")) as aisle:
        for part in range(3):
            rows += [{"id": f"{part}-{number}", "title": "filler"} for number in range(400)]
            rows += cases[part::3]
            import_feeds(aisle, {"shop": rows + (gone if part < 2 else [])}, "group_id")
        assert_fragmented(aisle)
        yield aisle.serve(), Catalog({"shop": rows}, ["group_id"])


def both(*conditions):
    return Logic("AND", tuple(Condition(field, "=", (value,)) for field, value in conditions))


def test_the_whole_filter_has_to_hold_on_one_offer(shop):
    server, model = shop
    for color, total in (("red", 0), ("blue", 1)):
        assert server.search(filter=f'color = "{color}" AND size = "L"')["total"] == total
        assert len(model.hits(Query(filter=both(("color", color), ("size", "L"))))) == total


def test_facets_count_a_product_once_for_each_value(shop):
    server, model = shop
    counts = [{"value": "blue", "count": 1}, {"value": "red", "count": 1}]
    answer = server.search(q="polo", facets=["color"])
    assert (answer["total"], answer["hits"][0]["offers"]) == (1, 3)
    assert answer["facets"]["color"] == model.facet(Query(q="polo"), "color") == counts


@pytest.mark.parametrize("direction", ["asc", "desc"])
def test_products_at_one_price_page_with_no_repeat_or_gap(shop, direction):
    server, _ = shop
    parameters = {"q": "mug", "sort": [f"price:{direction}"], "limit": 7}
    by_offset = [
        hit
        for offset in range(0, 50, 7)
        for hit in server.search(**parameters, offset=offset)["hits"]
    ]
    expected = sorted(f"mug-{number}" for number in range(50))
    assert [hit["id"] for hit in by_offset] == expected
    assert [hit["id"] for hit in walk(server, parameters)] == expected
