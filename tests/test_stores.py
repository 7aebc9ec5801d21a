"""`location=` and `expand=related`, on each route that takes them."""

from xml.etree import ElementTree

import pytest

from caches import CATALOG, SEARCH, varnish
from harness import aisle_in, bearer, problem, wait_until
from kafka_broker import free_ports
from releasing import configure
from writing import Writes, json_lines


def lamp(key, stores, **rest):
    own = {"id": key, "title": f"Lamp {key}", "price": "10.00 EUR", "brand": f"Brand{key}"}
    return own | {"stock_by_location": stores, "stock": 5, "cost": "2"} | rest


OFFERS = [
    lamp("A", {"berlin": 3}, related=["C", "gone", "B", "A", "other/X", "S-D", "C", "pair"]),
    lamp("B", {"berlin": 0, "paris": 2}, related=["A"], price="20.00 EUR"),
    lamp("C", {"paris": 8}, stock=0),
    lamp("D", {}, sku="S-D", availability="backorder"),
    lamp("E", {"berlin": 1}, group_id="pair", availability="preorder"),
]
PRICING = {
    "channels": {"web": {"currency": "EUR", "public": True}},
    "rules": [
        {"id": "off", "type": "discount", "percent": "50", "channels": ["web"]},
        {"id": "no-b", "type": "deny", "channels": ["web"], "match": {"id": ["B"]}},
    ],
}
API = {"versions": {"old": {"rename": {"title": "name"}}, "new": {}}, "default_version": "new"}
RULES = [{"id": "here", "query": ["lamp lamp"], "filter": "stock > 0"}]


def open_chain(aisle, **api):
    aisle.run("import", aisle.write("acme.jsonl", json_lines(OFFERS)))
    aisle.run("import", aisle.write("other.jsonl", json_lines([lamp("X", {})])))
    configure(aisle, pricing=PRICING, api=API | api, search={"rules": RULES})
    return aisle


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("chain")) as aisle:
        yield open_chain(aisle), aisle.serve()


def get(server, path, headers=None, **parameters):
    reply = server.get(CATALOG + path, headers, **parameters)
    assert reply.status == 200, reply.text
    return reply.json


def ids(offers):
    return "".join(offer["id"] for offer in offers)


def test_every_read_is_of_the_store(chain):
    aisle, server = chain
    hits = server.search(location="paris")["hits"]
    product = f"/products/{hits[2]['product']}"
    both = [{"filter": "stock > 0", "location": store} for store in ("berlin", "paris")]
    answers = server.post(f"{CATALOG}/multi-search", {"searches": [*both, {"filter": "stock > 0"}]})

    assert [(hit["stock"], hit["availability"]) for hit in hits[:5]] == [
        (0, "out_of_stock"),
        (2, "in_stock"),
        (8, "in_stock"),
        (0, "backorder"),
        (0, "preorder"),
    ]
    assert [ids(each["hits"]) for each in answers.json["results"]] == ["AE", "BC", "ABDEX"]
    for offer in (
        get(server, "/offers/acme/C", location="paris"),
        get(server, "/offers", ids="acme/C", location="paris")["offers"][0],
        get(server, product, location="paris")["offers"][0],
        aisle.export("--location=paris")[2],
        aisle.json("search", "--location=paris")["hits"][2],
    ):
        assert (offer["stock"], offer["availability"]) == (8, "in_stock")
        assert "stock_by_location" not in offer
    here = {"location": "paris", "filter": "availability = in_stock"}
    for listed in (
        get(server, "/facets/brand", **here)["values"],
        get(server, "/suggest", q="brand", **here)["brands"],
    ):
        assert [each["value"] for each in listed] == ["BrandB", "BrandC"]
    states = get(server, "/facets/availability", location="paris", facet_query="out")["values"]
    assert [(each["value"], each["count"]) for each in states] == [("out_of_stock", 2)]


def test_sums_are_of_the_store(chain):
    aisle, _ = chain
    answer = aisle.json("aggregate", "--location=paris", "--group-by=availability", "--sum=stock")
    sums = {row["availability"]: int(row["sum_stock"]) for row in answer["rows"]}
    assert sums == {"in_stock": 10, "out_of_stock": 0, "preorder": 0, "backorder": 0}


def test_hits_list_their_stores_only_if_asked(chain):
    _, server = chain
    assert "stock_by_location" not in server.search()["hits"][0]
    assert get(server, "/offers/acme/A")["stock_by_location"] == {"berlin": 3}
    for asked in ({"view": "detail"}, {"fields": ["stock_by_location"], "location": "paris"}):
        assert server.search(**asked)["hits"][0]["stock_by_location"] == {"berlin": 3}


def test_ranking_and_rules_follow_the_store(chain):
    _, server = chain
    assert set(ids(server.search(q="lamp", location="berlin")["hits"])[-3:]) == set("BCX")
    assert set(ids(server.search(q="lamp", location="paris")["hits"])[-2:]) == set("AX")
    assert set(ids(server.search(q="lamp lamp", location="paris")["hits"])) == set("BC")


def test_an_unknown_store_is_refused_by_name(chain):
    _, server = chain
    for path in ("/search", "/suggest", "/offers/acme/A", "/facets/brand"):
        assert '"Berlin"' in problem(server.get(CATALOG + path, location="Berlin"), 400)["detail"]


def test_cursors_and_cached_facets_are_of_one_store(chain):
    _, server = chain
    asked = {"limit": 1, "sort": "stock:desc", "facets": "stock"}
    first = get(server, "/search", location="paris", **asked)
    second = get(server, "/search", location="paris", cursor=first["next"], **asked)
    other = get(server, "/search", location="berlin", offset=1, **asked)

    assert ids(first["hits"] + second["hits"] + other["hits"]) == "CBE"
    assert {each["value"] for each in second["facets"]["stock"]} == {"0", "2", "8"}
    assert {each["value"] for each in other["facets"]["stock"]} == {"0", "1", "3"}
    problem(server.get(SEARCH, location="berlin", cursor=first["next"], **asked), 400)


def test_a_store_changes_neither_a_scope_nor_prices(aisle):
    clear = {"id": "c", "type": "discount", "percent": "10", "match": {"stock": [5]}}
    configure(open_chain(aisle), pricing={"rules": [clear]})
    server = aisle.serve()
    key = bearer(aisle, "search", "--filter", "stock > 0")

    assert ids(get(server, "/search", key, location="paris")["hits"]) == "ABDEX"
    problem(server.get(f"{CATALOG}/offers/acme/C", key, location="paris"), 404)
    hits = server.search(location="paris")["hits"]
    assert [hit["price"] for hit in hits[:3]] == ["9.00", "18.00", "10.00"]


@pytest.mark.parametrize("private", ["stock", "stock_by_location"])
def test_private_counts_stay_private_in_a_store(aisle, private):
    server = open_chain(aisle, private_fields=[private, "related"]).serve()
    here = {"location": "paris"}
    found = server.search(**here, facets=["stock"], sort=["stock:desc"], variants=["stock"])

    assert ids(found["hits"]) == "ABCDEX"
    assert found["facets"]["stock"] == found["hits"][2]["variants"]["stock"] == []
    assert found["hits"][2]["availability"] == "in_stock"
    assert server.search(**here, filter="stock > 0")["total"] == 0
    whole = get(server, "/offers/acme/A", location="berlin", view="detail", expand="related")
    assert not {"stock", private} & (whole.keys() | found["hits"][2].keys())
    assert whole["related"] == []
    assert get(server, "/offers/acme/C", bearer(aisle, "admin"), **here)["stock"] == 8


def test_related_offers_come_in_order_as_the_channel_sells_them(chain):
    _, server = chain
    asked = {"expand": "related", "channel": "web", "location": "paris"}
    hit = get(server, "/search", **asked)["hits"][0]
    for offer in (
        hit,
        get(server, "/offers/acme/A", **asked),
        get(server, "/offers", ids="acme/A", **asked)["offers"][0],
        get(server, f"/products/{hit['product']}", **asked)["offers"][0],
    ):
        assert ids(offer["related"]) == "CXDE"
        first = offer["related"][0]
        assert (first["price"], first["regular_price"], first["stock"]) == ("5.00", "10.00", 8)
        assert first["attributes"] == {}
    stored = get(server, "/offers/acme/A", expand="related")["related"]
    assert ids(stored) == "CBXDE"
    assert stored[1]["related"] == ["A"]
    assert get(server, "/offers/acme/C", expand="related")["related"] == []
    assert '"brand"' in problem(server.get(SEARCH, expand="brand"), 400)["detail"]


def test_related_offers_take_the_scope_and_shape_of_the_request(chain):
    aisle, server = chain
    key = bearer(aisle, "search", "--filter", "NOT id IN [C, D] AND source = acme")
    asked = {"expand": "related", "fields": "title"}
    old = get(server, "/offers/acme/A", key | {"Aisle-Version": "old"}, **asked)
    xml = server.get(f"{CATALOG}/offers/acme/A", key, format="xml", **asked)

    assert old["name"] == "Lamp A"
    assert old["related"] == [{"source": "acme", "id": k, "name": f"Lamp {k}"} for k in "BE"]
    related = ElementTree.fromstring(xml.body).find("related")
    assert [each.findtext("title") for each in related] == ["Lamp B", "Lamp E"]


def test_expanding_is_bounded(aisle):
    names = [str(n) for n in range(120)]
    offers = [lamp(name, {}, related=names) for name in names]
    aisle.run("import", aisle.write("acme.jsonl", json_lines(offers)))
    server = aisle.serve()
    assert len(get(server, "/offers/acme/99", expand="related")["related"]) == 50
    refused = server.get(SEARCH, expand="related", limit=120, fields="id")
    assert "fewer" in problem(refused, 400)["detail"]


def test_varnish_forgets_an_offer_when_a_related_one_changes(tmp_path, aisle):
    def read():
        return proxy.get(f"{CATALOG}/offers/acme/B", expand="related")

    (port,) = free_ports(1)
    server = open_chain(aisle).serve("--shared-max-age", "3600")
    with varnish(tmp_path, port, server.port) as proxy:
        wait_until(lambda: read().headers["Cache-Status"] == "varnish; hit")
        Writes(proxy, bearer(aisle, "admin")).one("patch", "acme", "A", {"price": "7.00"})
        assert read().json["related"][0]["price"] == "7.00"
