"""/aggregate, /categories and /prices with a cluster named, against the embedded engine."""

import pytest

from harness import aisle_in, bearer
from releasing import configure
from replicating import CATALOG, SECTIONS, comparable, load
from writing import Writes, line

pytestmark = pytest.mark.opensearch

AGGREGATES = [
    {"sum": ["price"], "distinct": ["product", "brand"], "percentiles": ["price:50"]},
    {"group_by": ["category:2", "color"], "mean": ["price"], "channel": "de"},
    {"group_by": ["price:10..20..30"], "max": ["discount_percent"], "channel": "trade"},
    {"q": "boiler", "group_by": ["brand"], "filter": "price > 11", "sort": ["count:desc"]},
    {"numerator": 'color = "red"', "denominator": "price < 40", "group_by": ["source"]},
]
TREES = ["/categories", "/categories?channel=trade&depth=1&brand_limit=1", "/categories/home"]
WRITES = [
    line("put", "api", "new", {"title": "Kettle", "category": "Home > Tea", "price": "12.34"}),
    line("patch", "acme", "0", {"price": "31.00", "brand": "Zed"}),
    line("delete", "acme", "3"),
    line("delete", "acme", "10"),
    line("delete", "acme", "11"),
]


def answers(admin):
    replies = [admin.request("POST", "/aggregate", request) for request in AGGREGATES]
    assert all(reply.status == 200 and reply.json["rows"] for reply in replies)
    trees = [admin.client.get(CATALOG + path, admin.headers) for path in TREES]
    assert all(reply.status == 200 and "Home" in reply.text for reply in trees)
    return list(map(comparable, replies + trees))


def answers_around_writes(aisle):
    load(aisle, "acme", range(40))
    configure(aisle, search=SECTIONS["search"] | {"plugins": []}, pricing=SECTIONS["pricing"])
    admin = Writes(aisle.serve(), bearer(aisle, "admin"))
    before = answers(admin)
    admin.apply(WRITES)
    return before, answers(admin)


def test_aggregates_and_trees_are_the_embedded_engines(tmp_path):
    with aisle_in(tmp_path / "embedded", "embedded") as aisle:
        before, after = answers_around_writes(aisle)
    assert not set(before) & set(after)

    with aisle_in(tmp_path / "cluster", "opensearch", shards=2) as aisle:
        assert answers_around_writes(aisle) == (before, after)
        assert len(aisle.cluster.documents()) == aisle.servers[0].search()["total"]


def test_prices_are_those_of_the_time_that_is_asked_for(tmp_path):
    def prices(**parameters):
        first = server.get(f"{CATALOG}/prices", admin, limit=1, **parameters).json
        second = server.get(f"{CATALOG}/prices", admin, cursor=first["next"], **parameters).json
        return [each["price"] for each in first["prices"] + second["prices"]]

    campaign = {"id": "later", "type": "discount", "percent": "50", "starts": "2099-01-01"}
    with aisle_in(tmp_path, "opensearch") as aisle:
        load(aisle, "acme", range(2))
        configure(aisle, pricing={"rules": [campaign]})
        admin, server = bearer(aisle, "admin"), aisle.serve()
        assert prices() == ["10.50", "11.50"]
        assert prices(at="2099-06-01") == ["5.25", "5.75"]
        assert prices(at="2099-06-01", filter="price < 6") == ["5.25", "5.75"]
