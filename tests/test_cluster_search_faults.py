"""What a search does when the cluster fails it, and what cursors hold open there."""

import json

import pytest

from faulty_proxy import CUT, HANG, faulty_proxy, refusal
from harness import aisle_in, csv_feed, problem, wait_until
from opensearch_servers import cluster_on
from releasing import configure
from steering import ids, walk

SEARCH = "/v1/catalogs/main/search"
MOST_POINTS_IN_TIME = 16


@pytest.fixture(scope="module")
def shop(tmp_path_factory, opensearch):
    with (
        cluster_on(opensearch) as cluster,
        faulty_proxy(cluster.url) as proxy,
        aisle_in(tmp_path_factory.mktemp("shop"), "embedded") as aisle,
    ):
        aisle.run("import", aisle.write("shop.csv", csv_feed(30)))
        configure(aisle, catalog={"engine": cluster.engine(urls=[proxy.url])})
        aisle.run("publish")
        yield aisle, aisle.serve("--deadline-ms", "2000", "--shed-ms", "0"), proxy, cluster


@pytest.fixture
def proxy(shop):
    shop[2].calls.clear()
    yield shop[2]
    shop[2].heal()


def on_searches(fault):
    return lambda call: fault(call) if call.path == "/_msearch" else None


def with_last_part(**members):
    def doctor(call):
        answer = json.loads(call.forward()[1])
        answer["responses"][-1] |= members
        return 200, json.dumps(answer).encode()

    return doctor


BROKEN = {"type": "corrupt_index_exception", "reason": "a secret path"}
FAILED_SHARD = {"total": 2, "successful": 1, "failed": 1, "failures": [{"reason": BROKEN}]}
FAULTS = {
    "failed shard": (with_last_part(_shards=FAILED_SHARD), 503),
    "missing shard": (with_last_part(_shards={"total": 2, "successful": 1, "failed": 0}), 503),
    "timed out": (with_last_part(timed_out=True), 503),
    "failed part": (with_last_part(error=BROKEN, status=500), 503),
    "rejected part": (with_last_part(error={"type": "circuit_breaking"}, status=429), 429),
    "rejected": (lambda _: refusal(429), 429),
    "cut short": (lambda call: (200, call.forward()[1][:-9]), 503),
    "no answer": (lambda _: HANG, 503),
    "unreachable": (lambda _: CUT, 503),
}


@pytest.mark.parametrize("name", ["failed shard", "missing shard", "failed part"])
def test_a_search_that_loses_a_shard_once_is_answered_in_full(shop, proxy, name):
    """As when a node dies in the middle of it."""
    faults = [FAULTS[name][0]]
    proxy.fault = on_searches(lambda call: faults.pop()(call) if faults else None)
    assert shop[1].search(q="shirt", filter=f'id != "once {name}"')["total"] == 30
    assert not faults


@pytest.mark.parametrize("name", FAULTS)
def test_a_failure_is_an_error_that_is_not_kept(shop, proxy, name):
    server, (fault, status) = shop[1], FAULTS[name]
    search = {"q": "shirt", "filter": f'id != "{name}"'}
    proxy.fault = on_searches(fault)
    reply = server.get(SEARCH, **search)
    detail = problem(reply, status)["detail"]
    assert "search cluster" in detail and reply.headers["Retry-After"]
    assert "secret" not in detail and "127.0.0.1" not in detail
    proxy.heal()
    assert wait_for_search(server, search).json["total"] == 30


def wait_for_search(server, search):
    """A node that has failed is passed over for a moment."""
    return wait_until(lambda: (reply := server.get(SEARCH, **search)).status == 200 and reply)


def test_an_operator_is_told_the_cause(shop, proxy):
    proxy.fault = on_searches(FAULTS["failed shard"][0])
    assert "a secret path" in shop[0].run("search", "shirt", status=1).stderr


def opened(proxy):
    return [call for call in proxy.calls if call.method == "POST" and "point_in_time" in call.path]


def searches(proxy):
    calls = [call for call in proxy.calls if call.path == "/_msearch"]
    return [json.loads(line) for call in calls for line in call.body.splitlines()[1::2]]


def test_only_a_cursor_that_comes_back_opens_a_point_in_time_and_walks_share_it(shop, proxy):
    server = shop[1]
    firsts = {limit: server.search(limit=limit, offset=1) for limit in (4, 5)}
    assert not opened(proxy) and len(searches(proxy)) == 4
    for limit, first in firsts.items():
        second = server.search(limit=limit, cursor=first["next"])
        assert ids(second) == sorted(map(str, range(30)))[limit + 1 : 2 * limit + 1]
    hits = [body for body in searches(proxy)[4:] if body["size"] > 0]
    assert len(opened(proxy)) == 1
    assert len(hits) == 2 and all("pit" in body and "search_after" in body for body in hits)
    assert not any("from" in body for body in searches(proxy))


def test_a_walk_goes_on_when_its_point_in_time_is_lost(shop, proxy):
    _, server, _, cluster = shop
    second = server.search(limit=6, cursor=server.search(limit=6)["next"])
    lost = searches(proxy)[-1]["pit"]["id"]
    cluster.call("DELETE", "/_search/point_in_time", {"pit_id": [lost]})
    assert ids(server.search(limit=6, cursor=second["next"])) == sorted(map(str, range(30)))[12:18]


def test_the_clusters_cache_has_the_counts_for_every_page_and_order(shop):
    def cache_hits():
        stats = cluster.call("GET", f"/{cluster.alias}/_stats/request_cache")
        return stats["_all"]["total"]["request_cache"]["hit_count"]

    aisle, _, _, cluster = shop
    server = aisle.serve("--answer-cache-mb", 0)  # which would keep the facets itself
    search = {"q": "shirt", "filter": "price < 77", "facets": ["price", "availability"]}
    first, before = server.search(**search), cache_hits()
    for more in ({"offset": 20}, {"sort": "price:desc", "limit": 3}):
        assert server.search(**search, **more)["facets"] == first["facets"]
    assert cache_hits() == before + 2


def test_elasticsearch_is_asked_for_points_in_time_by_its_own_routes(aisle, cluster):
    """The proxy renames those two routes. That shows nothing else about Elasticsearch."""

    def translate(call):
        if call.path.startswith(f"/{cluster.alias}/_pit?"):
            point = cluster.call("POST", f"/{cluster.alias}/_search/point_in_time?keep_alive=1m")
            points.append(point["pit_id"])
            return 200, json.dumps({"id": point["pit_id"]}).encode()
        if (call.method, call.path) == ("DELETE", "/_pit"):
            closed.append(json.loads(call.body)["id"])
            cluster.call("DELETE", "/_search/point_in_time", {"pit_id": closed[-1:]})
            return 200, b"{}"
        return None

    points, closed = [], []
    aisle.run("import", aisle.write("shop.csv", csv_feed(30)))
    with faulty_proxy(cluster.url) as proxy:
        proxy.fault = translate
        configure(aisle, catalog={"engine": cluster.engine(type="elasticsearch", urls=[proxy.url])})
        server = aisle.serve()
        assert len(walk(server, limit=20)) == 30
        server.stop()
    assert points == closed == [searches(proxy)[-1]["pit"]["id"]]
    assert not opened(proxy)


def test_points_in_time_are_capped_and_closed_with_the_server(shop):
    aisle, _, _, cluster = shop

    def count_open():
        stats = cluster.call("GET", f"/{cluster.alias}/_stats/search")
        return stats["_all"]["total"]["search"]["point_in_time_current"]

    before, server = count_open(), aisle.serve()
    for number in range(MOST_POINTS_IN_TIME + 3):
        assert len(walk(server, limit=20, filter=f'id != "walk{number}"')) == 30
    assert count_open() == before + MOST_POINTS_IN_TIME
    server.stop()
    assert count_open() == before
