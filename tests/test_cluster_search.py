"""Searches of a real OpenSearch, against the model and against the embedded engine.

AISLE_SEED=N tries other catalogs and searches, and AISLE_CLUSTER_SEARCHES=N more of them.
"""

import json
import os
import random

import pytest

from harness import aisle_in
from releasing import configure
from test_model import SEED, SMALL, compare_with_model, pages

pytestmark = pytest.mark.opensearch

SEARCHES = int(os.environ.get("AISLE_CLUSTER_SEARCHES", "60"))
SLOTS = 128
RARE = ("rare.one", "rare_two")
LONG = "x" * 40_000
VALUES = ("Red", "red", "blue", 'a"b.*', "é", "1", "1.0", "-2.5", "10", "0", "=", "日本")
RED_FEZ = {"op": "put", "source": "a", "id": "3", "offer": {"title": "Fez", "color": "Red"}}
STORES = ("north", "south (2)")


@pytest.mark.parametrize(("shards", "products_by"), [(1, "gtin,group_id"), (3, "group_id")])
def test_random_searches_agree_with_the_model(tmp_path, shards, products_by):
    with aisle_in(tmp_path, "opensearch", shards=shards) as aisle:
        compare_with_model(aisle, products_by, SMALL, SEARCHES, "opensearch")
        assert aisle.searches_answered() > SEARCHES


def awkward_rows():
    """Common attributes take every slot, so the rare ones share a field with the stores' stock."""
    rng = random.Random(SEED)
    for number in range(900):
        row = {"id": str(number), "group_id": f"g{rng.randrange(300)}", "title": "shirt"}
        row |= {"price": f"{rng.randint(1, 9)}.00 EUR", "serial": f"S{rng.randrange(800)}"}
        row["availability"] = rng.choice(("in_stock", "out_of_stock", "preorder", "backorder"))
        row["stock_by_location"] = {s: rng.randint(0, 3) for s in STORES if rng.random() < 0.6}
        if number < 130:
            row |= {f"common{slot}": "a" for slot in range(SLOTS)}
        for name in RARE:
            if number % 12 == len(name) % 2:
                row[name] = rng.sample(VALUES, rng.choice((1, 1, 2)))
        yield row
    for ending in "aab":
        yield {"id": f"long{rng.random()}", "title": "long", "serial": LONG + ending}
    yield {"id": "dear", "title": "yacht", "price": "9007199254740.99 EUR"}


@pytest.fixture(scope="module")
def engines(tmp_path_factory):
    """Servers of the same catalog: embedded, and on two shards."""
    feed = "".join(json.dumps(row) + "\n" for row in awkward_rows())
    with (
        aisle_in(tmp_path_factory.mktemp("embedded"), "embedded") as embedded,
        aisle_in(tmp_path_factory.mktemp("cluster"), "opensearch", shards=2) as clustered,
    ):
        for aisle in (embedded, clustered):
            aisle.run("import", aisle.write("shop.jsonl", feed))
        yield embedded.serve(), clustered.serve(), clustered


def answers(server, search):
    compared = ("total", "hits", "facets", "exact")
    return [{name: page.get(name) for name in compared} for page in pages(server, search)]


def assert_same(engines, **search):
    expected = answers(engines[0], search)
    assert answers(engines[1], search) == expected, search
    return expected[0]


def test_attributes_beyond_the_slots_add_no_fields(engines):
    cluster = engines[2].cluster
    (index,) = cluster.call("GET", f"/{cluster.alias}/_mapping").values()
    slots = index["mappings"]["_meta"]["layout"]["slots"]
    assert len(slots) == SLOTS and not set(RARE) & set(slots)
    assert len(index["mappings"]["properties"]["offers"]["properties"]) < SLOTS + 50


def test_shared_attributes_and_stores_answer_as_the_embedded_engine(engines):
    rng = random.Random(SEED)
    fields = (*RARE, "stock", "availability", "price")
    filters = ["rare.one >= 0", 'rare_two IN ["RED", "a\\"b.*", 1]', "NOT rare.one EXISTS"]
    filters += ["stock < 2", "stock > 1 OR rare_two EXISTS", 'availability = "in_stock"']
    for _ in range(SEARCHES // 4):
        sort = [f"{name}:{rng.choice(('asc', 'desc'))}" for name in rng.sample(fields, 2)]
        search = {"q": "shirt", "sort": sort, "filter": rng.choice(filters), "limit": 90}
        search |= {"facets": rng.sample(fields, 2), "facet_limit": rng.choice((2, 10))}
        search |= {"group": rng.choice(("product", "none")), "variants": [rng.choice(RARE)]}
        assert_same(engines, **search, location=rng.choice((*STORES, "")), fields=["id", "stock"])


def test_a_facet_that_no_shard_lists_in_full_is_asked_for_again(engines):
    first = assert_same(engines, q="shirt", facets=["serial", "id"], limit=0)
    assert len(first["facets"]["serial"]) == 10


def test_values_beyond_the_keyword_limit_stay_apart(engines):
    first = assert_same(engines, q="long", facets=["serial"], sort=["id"])
    assert [each["count"] for each in first["facets"]["serial"]] == [2, 1]
    assert assert_same(engines, filter=f'serial = "{LONG}b"')["total"] == 1


def test_a_range_that_a_double_cannot_hold_says_so(engines):
    answer = engines[1].search(q="yacht", facets=["price"])
    assert (answer["exact"], answer["hits"][0]["price"]) == (False, "9007199254740.99")


def test_a_filter_with_more_clauses_than_the_cluster_takes_is_still_answered(engines):
    numbers = ", ".join(map(str, range(1500)))
    assert assert_same(engines, filter=f"rare.one IN [{numbers}]", limit=1000)["total"] > 0


def test_the_request_that_is_shown_gives_the_same_hits(engines):
    _, server, aisle = engines
    body = aisle.run("search", "yacht", "--facets", "serial", "--show-request").output
    hits, counts = aisle.cluster.call("POST", "/_msearch", body)["responses"]
    assert [hit["_id"] for hit in hits["hits"]["hits"]] == [
        hit["product"] for hit in server.search(q="yacht")["hits"]
    ]
    assert counts["aggregations"] and json.loads(body.splitlines()[3])["size"] == 0


def test_a_product_may_have_more_offers_than_the_usual_nested_limit(tmp_path):
    rows = "".join(f"{number},all,Cable,{number + 1}.00 EUR\n" for number in range(10_050))
    with aisle_in(tmp_path, "opensearch") as aisle:
        aisle.run("import", aisle.write("shop.csv", "id,group_id,title,price\n" + rows))
        (hit,) = aisle.json("search", "cable", "--sort", "price:desc")["hits"]
        assert (hit["id"], hit["offers"]) == ("10049", 10_050)
        assert aisle.searches_answered() > 0


def test_a_server_follows_its_alias_to_other_shards_and_slots(tmp_path):
    with aisle_in(tmp_path, "opensearch", shards=1) as aisle:
        feed = aisle.write("a.csv", "id,title,size\n1,Hat,L\n2,Cap,S\n")
        aisle.run("import", feed, "--currency", "EUR")
        server = aisle.serve("--answer-cache-mb", "0")
        aisle.run("write", "-", stdin=json.dumps(RED_FEZ))
        for shards in (1, 2):
            assert server.search(filter='size = "L"')["hits"][0]["id"] == "1"
            configure(aisle, catalog={"engine": aisle.engine | {"shards": shards}})
            aisle.run("publish", "--full")
            answer = server.search(filter='color = "red"', facets=["color"])
            assert answer["facets"]["color"] == [{"value": "Red", "count": 1}]
