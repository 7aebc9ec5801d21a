"""A server keeps its cluster current, through writes, clocks, outages and crashes."""

import random
import signal
from datetime import UTC, datetime
from decimal import Decimal
from threading import Event
from time import time

import pytest

from faulty_proxy import CUT
from harness import TIMEOUT_SECONDS, wait_until
from indexed import (
    apply,
    assert_indexed,
    discount,
    feed,
    indexed_offers,
    indexed_prices,
    progress,
    send,
    shop_behind_proxy,
    write,
)
from popular_shop import clicks, day
from scraping import metrics
from test_model import SEED
from writing import Writes, json_lines, line

SEARCH = "/v1/catalogs/main/search"


@pytest.fixture
def proxy(aisle, cluster):
    with shop_behind_proxy(aisle, cluster, merge_after=15) as started:
        yield started


def serve(aisle):
    server = aisle.serve()
    return server, Writes.to(aisle, server)


def wait_for_cluster(aisle):
    wait_until(lambda: progress(aisle)["state"] == "up_to_date")


def moment(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def random_line(rng):
    source, key = rng.choice(("acme", "acme", "api")), f"s{rng.randrange(30)}"
    fields = {"title": f"Lamp {rng.randrange(99)}", "price": f"{rng.randrange(1, 99)}.50"}
    fields |= {"group_id": f"g{rng.randrange(12)}", "availability": "backorder"}
    op = rng.choice(("put", "delete", "patch", "patch", "patch"))
    if op == "patch":
        fields = dict(rng.sample(sorted(fields.items()), 1))
    return line(op, source, key, None if op == "delete" else fields)


def test_random_changes_and_restarts_end_equal_to_the_export(aisle, cluster, proxy):
    rng = random.Random(SEED)
    server, writes = serve(aisle)
    for step in rng.sample(["import", "pricing", "rollback", "stop", "kill", "command"] * 2, 12):
        for _ in range(3):
            writes.bulk([random_line(rng) for _ in range(rng.choice((1, 2, 9)))])
        if step == "import":
            send(aisle, feed(rng.randrange(230, 250), changed=rng.sample(range(60), 5)))
        elif step == "pricing":
            apply(aisle, pricing=discount(str(rng.randrange(1, 50)), match={"brand": ["B1", "B2"]}))
        elif step == "rollback":
            aisle.run("rollback", status=None)
        elif step == "command":
            aisle.run("write", "-", stdin='{"op": "delete", "source": "acme", "id": "s3"}')
        else:
            if step == "kill":
                # The cluster takes the request, and nobody hears of it.
                proxy.fault = lambda call: call.forward() and CUT if call.is_bulk else None
                proxy.calls.clear()
                unheard = [line("put", "api", "s1", {"title": f"Vase {rng.random()}"})]
                writes.client.connection.request(*bulk_request(writes, unheard))
                wait_until(proxy.sent_ids)
            aisle.servers.remove(server)
            server.process.stop(signal.SIGKILL if step == "kill" else signal.SIGTERM)
            for client in (server, *server.clients):
                client.close()
            proxy.heal()
            server, writes = serve(aisle)
            writes.one("put", "api", "s1", {"title": f"Jug {rng.random()}"})
        assert_indexed(aisle, cluster)
    assert aisle.json("publish")["action"] == "none"


def bulk_request(writes, lines):
    return "POST", f"{writes.base}/offers/bulk", json_lines(lines).encode(), writes.headers


def test_a_write_is_visible_at_once_and_costs_one_product(aisle, cluster, proxy):
    server, writes = serve(aisle)
    for number in range(5):
        stocks = {"stock_by_location": {"berlin": number}}
        for patch in ({"price": f"{number + 1}.25"}, stocks, {"title": f"Poncho{number}"}):
            proxy.calls.clear()
            reply = writes.send("PATCH", "acme", "s8", patch)
            assert "Aisle-Cluster" not in reply.headers and len(proxy.sent_ids()) == 1
        (hit,) = server.get(SEARCH, q=f"poncho{number}", relax="false", location="berlin").json[
            "hits"
        ]
        assert (hit["price"], hit["stock"]) == (f"{number + 1}.25", number)
    assert aisle.json("publish")["action"] == "none", "a fold has changed a digest"

    rule = {"type": "discount", "percent": "50", "match": {"id": ["s0"]}}
    assert writes.request("PUT", "/pricing/rules/half", rule).status < 300
    assert indexed_prices(cluster)["acme", "s0", "de"] == (5, 10)

    assert writes.request("POST", "/events", {"events": clicks("s30", 5)}).json["errors"] == []
    proxy.calls.clear()
    assert writes.request("POST", "/popularity/update", {"at": day(0)}).status == 200
    assert proxy.sent_ids() == [indexed_offers(cluster)["acme", "s30"]["product"]]
    assert server.search(sort="popularity:desc")["hits"][0]["id"] == "s30"


def test_writes_are_accepted_during_an_outage_and_catch_up(aisle, cluster, proxy):
    server, writes = serve(aisle)
    writes.one("put", "api", "first", {"title": "Lamp"})
    proxy.fault = lambda _: CUT
    rng = random.Random(SEED)
    for number in range(20):
        reply = writes.send("PUT", "api", f"n{number}", {"title": "Desk", "price": "9"})
        assert (reply.status, reply.headers["Aisle-Cluster"]) == (201, "behind")
        writes.bulk([random_line(rng) for _ in range(3)])
    scraped = metrics(server)
    assert scraped["aisle_cluster_failing"] == {'catalog="main"': 1}
    assert scraped["aisle_cluster_lag_seconds"]['catalog="main"'] > 0
    assert proxy.url.removeprefix("http://") in progress(aisle)["last_error"]

    proxy.heal()
    wait_for_cluster(aisle)
    assert_indexed(aisle, cluster)
    scraped = metrics(server)
    assert scraped["aisle_cluster_lag_seconds"] == {'catalog="main"': 0}
    assert list(scraped["aisle_cluster_index_info"]) == [
        f'catalog="main",index="{cluster.live_index()}"'
    ]
    wait_until(lambda: "the cluster has caught up" in server.process.stderr)
    assert server.process.stderr.count("the cluster is behind") == 1


def test_no_cache_keeps_an_answer_from_before_the_cluster_had_a_change(aisle, proxy):
    server, writes = serve(aisle)
    wanted = {"filter": 'id = "s0"'}
    before = wait_until(lambda: server.get(SEARCH, **wanted).headers["ETag"])
    may_pass = Event()
    proxy.fault = lambda call: call.is_bulk and may_pass.wait(TIMEOUT_SECONDS) and None
    change = [line("patch", "acme", "s0", {"price": "1"})]
    writes.client.connection.request(*bulk_request(writes, change))
    wait_until(proxy.sent_ids)
    early = server.get(SEARCH, {"If-None-Match": before}, **wanted)
    assert early.json["hits"][0]["price"] == "10.00"
    assert (early.headers["Cache-Control"], early.headers["ETag"]) == ("no-store", None)
    may_pass.set()
    assert writes.client.connection.getresponse().status == 200
    for outcome in ("aisle; fwd=miss", "aisle; hit"):
        after = server.get(SEARCH, **wanted)
        assert (after.json["hits"][0]["price"], after.headers["Cache-Status"]) == ("1.00", outcome)


def test_campaigns_and_sales_start_and_end_by_themselves(aisle, cluster, proxy):
    server, writes = serve(aisle)
    writes.one("patch", "acme", "s9", {"stock": 1})
    start = int(time()) + 2
    period = {"starts": moment(start), "ends": moment(start + 2)}
    sale = {"sale_price": "3", "sale_starts": period["starts"], "sale_ends": period["ends"]}
    rule = {"type": "discount", "percent": "50", "match": {"id": ["s0"]}} | period
    assert writes.request("PUT", "/pricing/rules/flash", rule).status < 300
    writes.one("patch", "acme", "s2", sale)

    def shown():
        hits = server.get(SEARCH, filter='id IN ["s0", "s2"]', sort="id:asc").json["hits"]
        return [Decimal(hit["price"]) for hit in hits]

    for prices in ([5, 3], [10, 12]):
        wait_until(lambda prices=prices: shown() == prices, seconds=20)
    wait_for_cluster(aisle)
    jobs = aisle.json("jobs")["jobs"]
    assert jobs[0]["cause"] == "time" and {job["total"] for job in jobs} <= {1, 2}


def test_a_server_mends_an_index_that_was_changed_or_removed(aisle, cluster, proxy):
    write(aisle, line("delete", "acme", "s5"))
    product = indexed_offers(cluster)["acme", "s0"]["product"]
    cluster.call("DELETE", f"/{cluster.alias}/_doc/{product}?refresh=true")
    _, writes = serve(aisle)
    wait_until(lambda: ("acme", "s0") in indexed_offers(cluster))
    cluster.call("DELETE", f"/{cluster.live_index()}")
    writes.one("put", "api", "new", {"title": "Lamp", "price": "5"})
    wait_for_cluster(aisle)
    assert_indexed(aisle, cluster)
