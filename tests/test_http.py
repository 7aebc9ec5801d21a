"""The HTTP API: routes, problem documents and limits."""

import json
from urllib.parse import quote

import pytest

from harness import aisle_in, csv_feed, problem

MAIN = "/v1/catalogs/main"
ODD_IDS = ["a/b", "100%", "a b+c", "ü?#", "a%2Fb", "0042"]
OFFERS = [
    {"id": "s", "group_id": "tee", "title": "Tee", "price": "12", "sale_price": "9", "size": "S"},
    {"id": "m", "group_id": "tee", "title": "Tee", "price": "8", "size": "M"},
    *({"id": odd, "title": "Odd", "price": "1"} for odd in ODD_IDS),
]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("shop")) as aisle:
        aisle.run("import", aisle.write("acme.json", json.dumps(OFFERS)), "--currency", "EUR")
        yield aisle, aisle.serve()


@pytest.fixture
def shop(served):
    return served[1].connect()


def timeless(answer):
    return {name: value for name, value in answer.items() if name != "took_ms"}


def test_get_post_and_the_command_give_one_answer(served, shop):
    posted = timeless(shop.search(q="tee", facets=["size", "price"]))
    assert (posted["total"], posted["facets"]["price"]) == (1, {"min": "8.00", "max": "9.00"})
    assert timeless(shop.get(f"{MAIN}/search", q="tee", facets="size,price").json) == posted
    assert timeless(served[0].json("search", "tee", "--facets", "size,price")) == posted


def test_a_whole_number_may_be_written_with_a_point(shop):
    assert len(shop.search(limit=2.0)["hits"]) == 2
    problem(shop.post(f"{MAIN}/search", {"limit": 2.5}), 400)


def test_multi_search(shop):
    answer = shop.post(f"{MAIN}/multi-search", {"searches": [{"q": "tee"}, {"q": "odd"}]}).json
    assert [result["total"] for result in answer["results"]] == [1, len(ODD_IDS)]
    failed = shop.post(f"{MAIN}/multi-search", {"searches": [{}, {"limit": -1}]})
    assert "searches[1]" in problem(failed, 400)["detail"]


def test_an_offer_is_as_stored_unless_a_channel_is_given(shop):
    stored = shop.get(f"{MAIN}/offers/acme/s").json
    sold = shop.get(f"{MAIN}/offers/acme/s", channel="default").json
    assert (stored["price"], stored["sale_price"]) == ("12.00", "9.00")
    assert (sold["price"], sold["regular_price"]) == ("9.00", "12.00")


@pytest.mark.parametrize("odd", ODD_IDS)
def test_ids_are_percent_encoded(shop, odd):
    assert shop.get(f"{MAIN}/offers/acme/{quote(odd, safe='')}").json["id"] == odd


def test_a_products_offers_come_cheapest_first_and_paged(shop):
    path = f"{MAIN}/products/{shop.search(q='tee')['hits'][0]['product']}"
    first = shop.get(path, limit=1).json
    second = shop.get(path, limit=1, cursor=first["next"]).json
    assert [offer["id"] for offer in first["offers"] + second["offers"]] == ["m", "s"]
    assert second["next"] is None


def test_health_head_and_methods(shop):
    assert shop.get("/healthz").json == {"status": "ok"}
    head = shop.request("HEAD", f"{MAIN}/search")
    assert (head.status, head.body) == (200, b"")
    refused = shop.request("DELETE", f"{MAIN}/search")
    problem(refused, 405)
    assert refused.headers["Allow"] == "GET, HEAD, POST"
    assert shop.get(f"{MAIN}/jobs/resend").headers["Allow"] == "POST"
    assert "Allow" not in shop.get("/healthz").headers


@pytest.mark.parametrize(
    ("target", "status", "detail"),
    [
        ("/search", 404, "/v1/catalogs/main/search"),
        ("/v1/catalogs/other/search", 404, "other"),
        ("/v1/catalogs/%2E%2E/search", 400, "cannot name a catalog"),
        (f"{MAIN}/offers/acme/42", 404, "42"),
        (f"{MAIN}/offers/acme/a/b", 404, "%2F"),
        (f"{MAIN}/offers/acme/%00", 400, "zero byte"),
        (f"{MAIN}/products/none", 404, "none"),
    ],
)
def test_a_wrong_path_is_a_problem(shop, target, status, detail):
    assert detail in problem(shop.get(target), status)["detail"]


@pytest.mark.parametrize(
    ("query", "parameter", "detail"),
    [
        ("fliter=x", "fliter", "did you mean filter?"),
        ("filter=price%3C", "filter", "filter"),
        ("q=a&q=b", "q", "twice"),
        ("q=%FF", "q", "UTF-8"),
        ("limit=ten", "limit", "ten"),
        ("cursor=abc", "cursor", "cursor"),
        ("channel=mars", "channel", "mars"),
    ],
)
def test_a_wrong_parameter_is_named(shop, query, parameter, detail):
    document = problem(shop.get(f"{MAIN}/search?{query}"), 400)
    assert document["parameter"] == parameter
    assert detail in document["detail"]


@pytest.mark.parametrize("body", [b"{", b"[]", b"null", b'{"q": "\xff"}'])
def test_a_wrong_body_is_a_problem(shop, body):
    assert "request body" in problem(shop.post(f"{MAIN}/search", body), 400)["detail"]


LIMITS = {
    "query bytes": (1024, lambda n: {"q": "a" * n}),
    "query words": (32, lambda n: {"q": " ".join(f"w{chr(0x430 + i % 32)}" for i in range(n))}),
    "filter": (64 * 1024, lambda n: {"filter": "price" + "> 1".rjust(n - 5)}),
    "facets": (50, lambda n: {"facets": [f"f{i}" for i in range(n)]}),
    "facet_limit": (1000, lambda n: {"facet_limit": n}),
    "limit": (1000, lambda n: {"limit": n}),
    "offset": (10_000, lambda n: {"offset": n}),
    "searches": (50, lambda n: {"searches": [{}] * n}),
    "body": (1024 * 1024, b"{}".ljust),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_is_exact(shop, name):
    most, body_of = LIMITS[name]
    path = f"{MAIN}/multi-search" if name == "searches" else f"{MAIN}/search"
    assert shop.post(path, body_of(most)).status == 200
    refused = shop.post(path, body_of(most + 1))
    assert refused.status in (400, 413)
    problem(refused, refused.status)


def test_deep_nesting_and_a_long_url_are_refused(shop):
    assert "64" in problem(shop.post(f"{MAIN}/search", b"[" * 5000), 413)["detail"]
    assert "POST" in problem(shop.get(f"{MAIN}/search", q="a" * 70_000), 414)["detail"]


def test_a_server_started_on_nothing_serves_the_first_import(aisle, server):
    assert "aisle import" in problem(server.get(f"{MAIN}/search"), 404)["detail"]
    aisle.run("import", aisle.write("a.csv", csv_feed(2)))
    assert server.search()["total"] == 2


def test_a_busy_port_is_explained(aisle, server):
    assert "--listen" in aisle.run("serve", "--listen", f"127.0.0.1:{server.port}", status=1).stderr
