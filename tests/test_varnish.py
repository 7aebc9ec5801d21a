"""Behind a real Varnish with the shipped VCL, and purges to a proxy that fails."""

import time
from dataclasses import dataclass

import pytest

from caches import (
    CATALOG,
    CHANNELS,
    CONTRACT,
    SEARCH,
    apply,
    count,
    feed,
    instant,
    is_hit,
    open_shop,
    sleep_until,
    varnish,
)
from harness import Aisle, Client, Server, aisle_in, bearer, problem, wait_until
from kafka_broker import free_ports
from web_server import Answer
from writing import Writes

# Far less than the hour for which an answer that no purge reached would stay.
PATIENCE_SECONDS = 20


@dataclass
class Front:
    aisle: Aisle
    server: Server
    proxy: Client

    def cache(self, path, **parameters):
        """A repeated purge of an earlier change may still come in between."""

        def hit():
            reply = self.proxy.get(path, **parameters)
            return is_hit(reply, "varnish") and reply

        return wait_until(hit, PATIENCE_SECONDS)

    def settle(self):
        wait_until(lambda: count(self.server, "purges_pending") == 0)

    def price(self, key):
        return self.proxy.get(SEARCH, filter=f'id = "{key}"').json["hits"][0]["price"]


@pytest.fixture(scope="module")
def front(tmp_path_factory):
    folder = tmp_path_factory.mktemp("varnish")
    (port,) = free_ports(1)
    with aisle_in(folder) as aisle:
        flags = ("--purge", f"http://127.0.0.1:{port}", "--shared-max-age", "3600")
        server = open_shop(aisle).serve(*flags, "--purge-wait-ms", "10000")
        with varnish(folder, port, server.port) as proxy:
            yield Front(aisle, server, proxy)


def test_a_second_request_is_a_hit(front):
    front.settle()
    first = front.proxy.get(SEARCH, q="shirt", facets="brand")
    second = front.proxy.get(SEARCH, {"Cookie": "basket=1"}, q="shirt", facets="brand")
    known = {"If-None-Match": first.headers["ETag"]}

    assert not is_hit(first, "varnish")
    assert is_hit(second, "varnish")
    assert second.json == first.json
    assert front.proxy.get(SEARCH, known, q="shirt", facets="brand").status == 304


def test_a_private_price_is_never_served_to_another_key(front):
    acme = bearer(front.aisle, "search", "--channel", "acme")
    other = bearer(front.aisle, "search", "--channel", "other")
    admin = bearer(front.aisle, "admin")
    for path in (SEARCH, f"{CATALOG}/offers/shop/0"):
        for _ in range(3):
            own = front.proxy.get(path, acme, channel="acme")
            assert '"price":"5.00"' in own.text
            assert not is_hit(own, "varnish")
            problem(front.proxy.get(path, other, channel="acme"), 403)
            problem(front.proxy.get(path, channel="acme"), 401)
            assert '"cost"' in front.proxy.get(path, admin, fields="attributes").text
            assert '"cost"' not in front.proxy.get(path, fields="attributes").text
            for headers, price in ((acme, "5.00"), (None, "10.00"), (other, "10.00")):
                assert f'"price":"{price}"' in front.proxy.get(path, headers).text


def test_only_a_purger_may_purge(front):
    keys = {"Surrogate-Key": "catalog-main"}
    relayed = keys | {"X-Forwarded-For": "203.0.113.9"}

    assert front.proxy.request("PURGE", "/", headers=relayed).status == 403
    assert front.proxy.request("PURGE", "/", headers=keys).status == 200


def test_a_write_purges_the_lists_and_its_own_offer_alone(front):
    changed, untouched = (f"{CATALOG}/offers/shop/{key}" for key in "12")
    front.settle()
    for path in (changed, untouched):
        front.cache(path)
    front.cache(SEARCH, filter='id = "1"')
    Writes.to(front.aisle, front.server).one("patch", "shop", "1", {"price": "12.00"})

    assert front.price("1") == "12.00"
    assert front.proxy.get(changed).json["price"] == "12.00"
    assert is_hit(front.proxy.get(untouched), "varnish")


def test_a_change_to_a_page_is_seen_at_once(front):
    path, admin = f"{CATALOG}/pages/news", bearer(front.aisle, "admin")
    front.server.request("PUT", path, {"title": "Old", "status": "published"}, admin)
    front.cache(path)
    front.server.request("PATCH", path, {"title": "New"}, admin | {"If-Match": "*"})
    assert front.proxy.get(path).json["title"] == "New"

    front.cache(path)
    front.aisle.run("pages", "put", "news", "-", stdin="title: Secret")
    wait_until(lambda: front.proxy.get(path).status == 404, PATIENCE_SECONDS)
    assert front.proxy.get(path, admin).json["title"] == "Secret"
    problem(front.proxy.get(path), 404)


def test_after_a_change_through_varnish_the_next_request_has_the_new_price(tmp_path, aisle):
    """This server sends no purges, so the VCL alone does it."""
    (port,) = free_ports(1)
    server = open_shop(aisle).serve()
    rule = {"id": "up", "type": "markup", "percent": "100"}
    with varnish(tmp_path, port, server.port) as proxy:
        front, writes = Front(aisle, server, proxy), Writes(proxy, bearer(aisle, "admin"))
        for price in range(20, 30):
            front.cache(SEARCH, filter='id = "3"')
            front.cache(f"{CATALOG}/offers/shop/3")
            writes.one("patch", "shop", "3", {"price": f"{price}.00"})
            assert front.price("3") == f"{price}.00"
            assert proxy.get(f"{CATALOG}/offers/shop/3").json["price"] == f"{price}.00"
        assert writes.request("POST", "/pricing/rules", rule).status == 201
        assert front.price("3") == "58.00"


def test_so_it_has_after_a_direct_write_that_may_wait_for_its_purge(front):
    writes = Writes.to(front.aisle, front.server)
    for price in range(20, 30):
        front.cache(SEARCH, filter='id = "7"')
        writes.one("patch", "shop", "7", {"price": f"{price}.00"})
        assert front.price("7") == f"{price}.00"


def test_a_missing_offer_is_not_kept(front):
    problem(front.proxy.get(f"{CATALOG}/offers/shop/new"), 404)
    Writes.to(front.aisle, front.server).one("put", "shop", "new", {"title": "New"})
    assert front.proxy.get(f"{CATALOG}/offers/shop/new").status == 200


def test_another_process_s_change_is_purged(front):
    aisle, path = front.aisle, f"{CATALOG}/offers/shop/4?channel=default"
    markup = {"id": "up", "type": "markup", "percent": "100"}

    front.cache(path)
    aisle.run("import", "--force", aisle.write("shop.csv", feed("11.00")))
    wait_until(lambda: front.proxy.get(path).json["price"] == "11.00", PATIENCE_SECONDS)
    front.cache(path)
    apply(aisle, pricing={"channels": CHANNELS, "rules": [CONTRACT, markup]})
    wait_until(lambda: front.proxy.get(path).json["price"] == "22.00", PATIENCE_SECONDS)
    front.settle()
    front.cache(path)
    apply(aisle, api={"public": False})
    wait_until(lambda: front.proxy.get(path).status == 401, PATIENCE_SECONDS)
    apply(aisle, api={"public": True})
    wait_until(lambda: front.proxy.get(path).status == 200)


def test_new_scores_of_popularity_are_purged(front):
    path = f"{CATALOG}/offers/shop/4?channel=default"
    purchase = '{"id": "1", "type": "purchase", "offer": "shop/4"}'

    front.settle()
    assert "popularity" not in front.cache(path).json
    front.aisle.run("events", "load", "-", stdin=purchase)
    front.aisle.run("popularity", "update")
    wait_until(lambda: front.proxy.get(path).json.get("popularity") == 5, PATIENCE_SECONDS)


@pytest.mark.slow
def test_no_grace_outlives_a_campaign(front):
    ends = int(time.time()) + 4
    sale = {"id": "s", "type": "price", "amount": "1.00", "match": {"id": ["5"]}}
    sale |= {"channels": ["default"], "ends": instant(ends)}
    apply(front.aisle, pricing={"channels": CHANNELS, "rules": [CONTRACT, sale]})
    wait_until(lambda: front.price("5") == "1.00" or time.time() > ends)
    front.settle()
    before = front.cache(SEARCH, filter='id = "5"')
    if time.time() >= ends:
        pytest.skip("the machine was too busy to get there before the campaign's end")

    assert before.json["hits"][0]["price"] == "1.00"
    sleep_until(ends)
    assert front.price("5") != "1.00"


def test_purges_are_retried_coalesced_and_repeated_and_hold_up_no_write(aisle, site):
    def purged():
        return [set(each.headers["Surrogate-Key"].split()) for each in site.requests("/secret")]

    url = site.page("/secret", "")
    server = open_shop(aisle).serve("--purge", url)
    writes = Writes.to(aisle, server)
    keys = {
        key
        for number in range(20)
        for key in server.get(f"{CATALOG}/offers/shop/{number}").headers["Surrogate-Key"].split()
    }
    wait_until(lambda: count(server, "purges_pending") == 0)
    assert purged() == [{"catalog-main"}]

    site.page("/secret", Answer(status=503))
    for number in range(20):
        writes.one("patch", "shop", str(number), {"price": "12.00"})
    wait_until(lambda: count(server, "purge_failures_total") > 1)
    site.page("/secret", "")
    wait_until(lambda: count(server, "purges_pending") == 0)

    assert count(server, "purges_total") == 3
    assert purged()[-2:] == [keys - {"catalog-main"} | {"lists-main"}] * 2
    assert server.process.stderr.count("cannot purge") == 1
    assert "secret" not in server.process.stderr + server.get("/metrics").text


def test_a_catalog_is_purged_from_its_first_release_and_a_silent_proxy_stops_no_write(aisle, site):
    apply(aisle, api={"public": True})
    server = aisle.serve("--purge", site.page("/", site.silence))
    wait_until(lambda: count(server, "purges_pending") == 0)
    aisle.run("import", aisle.write("shop.csv", feed()))
    server.search()
    (purge, *_) = wait_until(lambda: site.requests("/"))

    assert purge.headers["Surrogate-Key"] == "catalog-main"
    assert Writes.to(aisle, server).one("patch", "shop", "1", {"price": "9.00"}) == "updated"
    assert count(server, "purges_total") == 0
    site.closing.set()


def test_a_write_waits_for_a_proxy_that_is_back_during_a_back_off(aisle, site):
    url = site.page("/", Answer(status=503))
    server = open_shop(aisle).serve("--purge", url, "--purge-wait-ms", "10000")
    writes = Writes.to(aisle, server)
    wait_until(lambda: count(server, "purge_failures_total") >= 6)
    site.page("/", "")
    writes.one("patch", "shop", "1", {"price": "9.00"})

    assert count(server, "purges_total") >= 1
