"""Popularity that comes from a supplement or a feed, and is patched over the index."""

import pytest

from harness import bearer, wait_until
from popular_shop import KETTLES
from releasing import configure, send


def segments(aisle):
    return {path.name for path in aisle.folder.rglob("*.segment")}


def supply(aisle, **popularity):
    rows = "".join(f"{id},{value}\n" for id, value in popularity.items())
    send(aisle, "id,popularity\n" + rows, "released", "--force", source="ranks")


def ids(server, **parameters):
    return "".join(hit["id"] for hit in server.search(**parameters)["hits"])


@pytest.fixture
def shop(aisle):
    configure(aisle, sources={"acme": {}, "ranks": {"role": "supplement", "locale": "en-US"}})
    send(aisle, KETTLES)
    return aisle


def test_a_supplement_of_popularity_indexes_nothing_again(shop):
    indexed = segments(shop)
    supply(shop, a=1, b=30, c="0.000012345678901234567")
    supply(shop, a="-2.5", c=700, d="0.07")
    server = shop.serve()
    assert ids(server, q="kettle") == "cdab"
    assert ids(server, sort="popularity:desc") == "cdab"
    assert ids(server, filter="popularity < 1") == "ad"
    facet = server.search(facets="popularity")["facets"]["popularity"]
    assert {each["value"] for each in facet} == {"-2.5", "700", "0.07"}
    assert [offer.get("popularity") for offer in shop.export()] == [-2.5, None, 700, 0.07]
    assert segments(shop) == indexed
    shop.run("verify")


def test_a_patched_popularity_is_rolled_back_and_outlasts_other_changes(shop):
    supply(shop, b=5, d=9)
    supply(shop, c=5)
    shop.run("rollback")
    server = shop.serve()
    assert ids(server, q="kettle") == "dbac"
    key = bearer(shop, "write")
    for id, change in (("d", {"stock": 3}), ("b", {"brand": "Bolt"})):
        path = f"/v1/catalogs/main/offers/acme/{id}"
        assert server.request("PATCH", path, change, key).status == 200
    assert ids(server, sort="popularity:desc") == "dbac"
    send(shop, KETTLES.replace("d,Kettle", "d,Teapot"), "released", "--force")
    assert shop.json("search", "teapot")["hits"][0]["popularity"] == 9
    shop.run("verify")


def test_rows_that_only_move_in_their_file_are_not_counted_as_removed(shop):
    supply(shop, a=9, b=1, c=2)
    report = send(shop, "id,popularity\nc,2\na,10\nb,1\n", source="ranks")
    assert (report["added"], report["changed"], report["removed"]) == (0, 1, 0)


def test_a_popularity_too_long_to_patch_is_indexed(shop):
    supply(shop, a=1, c="1234567890.1234567891")
    assert [hit["id"] for hit in shop.json("search", "kettle")["hits"]] == list("cabd")


def test_a_price_rule_follows_a_patched_popularity(shop):
    rule = {"id": "hit", "type": "discount", "percent": "50", "match": {"popularity": ["20"]}}
    configure(shop, pricing={"rules": [rule]})
    server = shop.serve()
    assert ids(server, filter="price < 10") == ""
    supply(shop, a=1, b=20)
    wait_until(lambda: ids(server, filter="price < 10") == "b")
    supply(shop, a=1, c=20)
    wait_until(lambda: ids(server, filter="price < 10") == "c")
