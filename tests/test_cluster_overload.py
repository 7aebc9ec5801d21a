"""What a slow or busy cluster is spared. The proxy holds searches, so no test depends on speed."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from faulty_proxy import faulty_proxy, refusal
from harness import TIMEOUT_SECONDS, aisle_in, csv_feed, problem, wait_until
from opensearch_servers import cluster_on
from releasing import configure
from scraping import metrics

SEARCH = "/v1/catalogs/main/search"
OFFERS = 30
MOST_UNDER_WAY, FEWEST_UNDER_WAY = 64, 2
NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def shop(tmp_path_factory, opensearch):
    with (
        cluster_on(opensearch) as cluster,
        faulty_proxy(cluster.url) as proxy,
        aisle_in(tmp_path_factory.mktemp("shop"), "embedded") as aisle,
    ):
        aisle.run("import", aisle.write("shop.csv", csv_feed(OFFERS, "Kettle")))
        configure(aisle, catalog={"engine": cluster.engine(urls=[proxy.url])})
        yield aisle, proxy


def search(server, q="kettle"):
    """Each differs from the others, so that none is cached."""
    return server.connect().get(SEARCH, q=q, filter=f'id != "absent{next(NUMBERS)}"')


def serve(aisle, *flags):
    server = aisle.serve("--shed-ms", 0, "--deadline-ms", 100_000, *flags)
    assert search(server).json["total"] == OFFERS
    return server


class Crowd:
    """`held` are the searches that reached the cluster, and `replies` those that were answered."""

    def __init__(self, server, pool):
        self.server, self.pool = server, pool
        self.held, self.replies = [], []
        self.may_pass = threading.Event()

    def hold(self, call):
        if call.path == "/_msearch" and not self.may_pass.is_set():
            self.held.append(call)
            self.may_pass.wait(TIMEOUT_SECONDS)

    def send(self, count, q="kettle"):
        for _ in range(count):
            self.pool.submit(lambda: self.replies.append(search(self.server, q)))

    def settle(self, count):
        wait_until(lambda: len(self.held) + len(self.replies) >= count)
        return len(self.held), [reply.status for reply in self.replies]


@contextmanager
def stalled(proxy, server):
    with ThreadPoolExecutor(2 * MOST_UNDER_WAY) as pool:
        crowd = Crowd(server, pool)
        proxy.fault = crowd.hold
        try:
            yield crowd
        finally:
            crowd.may_pass.set()
            proxy.heal()


def test_a_slow_cluster_gets_only_the_workers_searches_and_then_cheaper_ones(shop):
    def waiting():
        return metrics(server)["aisle_lane_waiting"]['lane="search"']

    aisle, proxy = shop
    server = serve(aisle, "--workers", 4, "--queue", 3, "--degrade-ms", 1)
    corrected = search(server, "ketlle").json
    assert (corrected["total"], corrected["degraded"]) == (OFFERS, False)

    with stalled(proxy, server) as crowd:
        crowd.send(2)
        crowd.settle(2)
        crowd.send(7, "ketlle")
        wait_until(lambda: len(crowd.held) + len(crowd.replies) + waiting() == 9)
        assert crowd.settle(6) == (2, [429] * 4)
    for refused in crowd.replies[:4]:
        assert "is full" in problem(refused, 429)["detail"] and refused.headers["Retry-After"]
    answers = sorted((reply.json["degraded"], reply.json["total"]) for reply in crowd.replies[4:])
    assert answers == [(False, OFFERS)] * 2 + [(True, 0)] * 3

    wait_until(lambda: search(server, "ketlle").json["total"] == OFFERS)


def test_searches_under_way_are_capped_and_fewer_after_a_429_until_all_is_well(shop):
    def count_let_through(sent):
        with stalled(proxy, server) as crowd:
            crowd.send(sent)
            held, statuses = crowd.settle(sent)
        assert [reply.status for reply in crowd.replies] == statuses + [200] * held
        for refused in crowd.replies[: len(statuses)]:
            assert "more searches than it can take" in problem(refused, 429)["detail"]
        return held

    aisle, proxy = shop
    server = serve(aisle, "--workers", 4 * MOST_UNDER_WAY)
    assert count_let_through(MOST_UNDER_WAY + 3) == MOST_UNDER_WAY

    proxy.calls.clear()
    proxy.fault = lambda call: refusal(429) if call.path == "/_msearch" else None
    assert search(server).status == 429
    assert sum(call.path == "/_msearch" for call in proxy.calls) == 1
    assert count_let_through(6) == FEWEST_UNDER_WAY

    assert all(search(server).status == 200 for _ in range(15))
    assert count_let_through(6) == 6
