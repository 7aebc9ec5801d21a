"""Publishing to real OpenSearch nodes through faults: refusals, time-outs, TLS and dead nodes."""

import base64
import itertools
import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

from faulty_proxy import CUT, HANG, faulty_proxy, refusal
from following import make_certificate
from harness import wait_until
from kafka_broker import free_ports
from opensearch_servers import Cluster, two_nodes
from publishing import assert_equals_export, connect, stock

OFFERS, PRODUCTS = 400, 200
MALFORMED = {"type": "mapper_parsing_exception", "reason": "failed to parse"}
SECRET = "correct-horse-battery"


@pytest.fixture
def proxy(aisle, cluster):
    with faulty_proxy(cluster.url) as running:
        stock(aisle, OFFERS)
        connect(aisle, cluster, urls=[running.url])
        yield running


def on_bulks(fault):
    return lambda call: fault(call) if call.is_bulk else None


@contextmanager
def searching(server):
    """Two shoppers, each of whose searches has to succeed in full. Gives a count of them."""
    done, answered = threading.Event(), []

    def shop(client):
        for limit in itertools.islice(itertools.cycle(range(1, 20)), 100_000):
            found = client.search(q="shirt", facets="brand", limit=limit)
            assert (found["total"], len(found["hits"])) == (PRODUCTS, limit)
            answered.append(limit)
            if done.wait(0.01):
                return

    def await_more():
        wanted = len(answered) + 10
        wait_until(lambda: len(answered) >= wanted or any(s.done() for s in shoppers))

    with ThreadPoolExecutor() as pool:
        shoppers = [pool.submit(shop, server.connect()) for _ in range(2)]
        try:
            await_more()
            yield
            await_more()
        finally:
            done.set()
        for shopper in shoppers:
            shopper.result()


def test_the_index_ends_equal_to_export_through_every_fault(aisle, cluster, proxy):
    chance = random.Random(9)
    faults = [
        lambda _: refusal(429),
        lambda _: HANG,
        lambda call: call.refuse_items(lambda _: chance.random() < 0.5),
        lambda call: call.forward() and CUT,
        lambda _: (502, b"<html>Bad Gateway</html>"),
        lambda call: call.refuse_items(lambda _: chance.random() < 0.5, 503),
    ]
    lost = set()

    def fault(call):
        if call.is_bulk and len(call.body) > 40_000:
            return 413, b""
        if call.is_bulk:
            return faults.pop(0)(call) if faults else None
        if call.method != "GET" and (call.method, call.path) not in lost:
            lost.add((call.method, call.path))
            return call.forward() and CUT  # so each step is done twice
        return None

    connect(aisle, cluster, urls=[proxy.url], timeout="2s")
    proxy.fault = fault
    report = aisle.json("publish")
    assert not faults
    assert (report["written"], cluster.indexes()) == (PRODUCTS, [report["index"]])
    assert_equals_export(aisle, cluster)


def test_only_the_refused_items_go_again_and_a_conflict_is_no_failure(aisle, cluster, proxy):
    refused = []

    def fault(call):
        if refused:
            return None
        refused.extend(call.ids[:30])
        action, document = call.body.splitlines()[-2:]
        newer = action.replace(b'"version":1,', b'"version":2,')
        call.forward(b"%s\n%s\n" % (newer, document))
        return call.refuse_items(refused.__contains__)

    proxy.fault = on_bulks(fault)
    report = aisle.json("publish")
    assert (report["written"], report["superseded"], report["retried"]) == (PRODUCTS - 1, 1, 30)
    assert proxy.sent_ids()[PRODUCTS:] == refused
    assert_equals_export(aisle, cluster)


def test_a_failed_publish_leaves_the_alias_and_resumes_with_what_is_missing(aisle, cluster, proxy):
    before = aisle.json("publish")["index"]
    stock(aisle, OFFERS, "Blouse")
    proxy.calls.clear()
    proxy.fault = on_bulks(lambda call: call.refuse_items(lambda name: name < "4", 400, MALFORMED))
    failed = aisle.run("publish", status=1)
    missing = sorted(name for name in proxy.sent_ids() if name < "4")
    assert "mapper_parsing_exception: failed to parse" in failed.stderr
    assert any(name in failed.stderr for name in missing)
    assert (cluster.live_index(), len(proxy.sent_ids())) == (before, PRODUCTS)

    proxy.heal()
    proxy.calls.clear()
    report = aisle.json("publish")
    assert (report["resumed"], cluster.indexes()) == (True, [before, report["index"]])
    assert sorted(proxy.sent_ids()) == missing
    assert_equals_export(aisle, cluster)


def test_documents_that_were_confirmed_and_lost_are_found_before_the_swap(aisle, cluster, proxy):
    def lose(call):
        proxy.heal()
        return call.refuse_items(lambda name: name < "4", 201, None)

    proxy.fault = on_bulks(lose)
    assert aisle.json("publish")["written"] > PRODUCTS
    assert_equals_export(aisle, cluster)


def test_a_write_during_a_build_is_in_the_index_that_goes_live(aisle, cluster, proxy):
    def write(_):
        proxy.heal()
        aisle.start("write", aisle.write("gone.jsonl", json.dumps(change)))
        wait_until(lambda: len(aisle.export()) == OFFERS - 1)

    change = {"op": "delete", "source": "acme", "id": "s7"}
    proxy.fault = on_bulks(write)
    assert aisle.json("publish")["offers"] == OFFERS - 1
    assert_equals_export(aisle, cluster)


def test_an_index_is_loaded_in_parallel_without_refreshes_or_replicas(aisle, cluster, proxy):
    def await_another(_):
        if next(arrivals) < 2:
            (index,) = cluster.call("GET", f"/{cluster.indexes()[0]}/_settings").values()
            loading.append(index["settings"]["index"])
            with suppress(threading.BrokenBarrierError):
                both.wait(30)

    arrivals, both, loading = itertools.count(), threading.Barrier(2), []
    stock(aisle, 3000)
    connect(aisle, cluster, urls=[proxy.url], replicas=1)
    proxy.fault = on_bulks(await_another)
    aisle.run("publish")
    assert not both.broken
    found = [(each["refresh_interval"], each["number_of_replicas"]) for each in loading]
    assert found == [("-1", "0")] * 2


def test_the_swap_waits_for_replicas_that_the_cluster_has_yet_to_place(aisle, cluster, proxy):
    def delay_replicas(call):
        has_loaded = any(each.path.endswith("/_settings") for each in proxy.calls)
        if has_loaded and steps and call.path.startswith("/_cluster/health"):
            return 200, json.dumps({"status": "yellow"} | steps.pop(0)).encode()
        return None

    queued, between = {"number_of_pending_tasks": 1}, {}
    steps = [queued, queued, between, {"initializing_shards": 1}]
    proxy.calls.clear()
    proxy.fault = delay_replicas
    aisle.run("publish")
    paths = [call.path for call in proxy.calls]
    assert not steps and not any("health" in path for path in paths[paths.index("/_aliases") :])


def is_warm_up(call):
    return "preference=warm" in call.path


def warmed_copies(aisle, cluster, proxy):
    """Builds an index. For each copy of each shard: whether it was searched from the start of the
    warm-up until the alias moved."""

    def searches_by_copy(index):
        stats = cluster.call("GET", f"/{index}/_stats/search?level=shards")
        return {
            (number, copy["routing"]["node"]): copy["search"]["query_total"]
            for number, copies in stats["indices"][index]["shards"].items()
            for copy in copies
        }

    def watch(call):
        if is_warm_up(call) and not seen:
            index = call.path.split("/")[1]
            seen.update(index=index, cold=searches_by_copy(index))
        elif seen and call.path.startswith("/_aliases"):
            seen.update(live=cluster.live_index(), warm=searches_by_copy(seen["index"]))

    seen, proxy.fault = {}, watch
    report = aisle.json("publish", "--full")
    assert "warm" in seen, "no warm-up came before the swap"
    assert seen["index"] == report["index"] == cluster.live_index() != seen["live"]
    return [count > seen["cold"][copy] for copy, count in seen["warm"].items()]


def test_a_new_index_is_warmed_up_before_it_gets_the_alias(aisle, cluster, proxy):
    connect(aisle, cluster, urls=[proxy.url], shards=2)
    assert warmed_copies(aisle, cluster, proxy) == [True, True]

    live = cluster.live_index()
    proxy.fault = lambda call: refusal(400, MALFORMED) if is_warm_up(call) else None
    assert "failed to parse" in aisle.run("publish", "--full", status=1).stderr
    assert cluster.live_index() == live


def test_a_product_that_is_too_large_alone_is_named(aisle, cluster, proxy):
    large = aisle.json("search", "shirt")["hits"][0]["product"]
    proxy.fault = on_bulks(lambda call: (413, b"") if large in call.ids else None)
    failed = aisle.run("publish", status=None)
    assert failed.status != 0
    assert large in failed.stderr
    assert "http.max_content_length" in failed.stderr
    assert cluster.live_index() is None


def test_a_cluster_that_stays_busy_or_away_ends_the_publish_with_its_reason(aisle, cluster, proxy):
    connect(aisle, cluster, urls=[proxy.url], timeout="1s")
    proxy.fault = on_bulks(lambda _: refusal(429))
    assert "429: rejected_execution_exception" in aisle.run("publish", status=1).stderr
    away = f"http://127.0.0.1:{free_ports(1)[0]}"
    connect(aisle, cluster, urls=[away], timeout="1s")
    assert f"no answer from the cluster at {away}" in aisle.run("publish", status=1).stderr


def test_a_dead_node_is_passed_over(aisle, cluster, proxy):
    connect(aisle, cluster, urls=[proxy.url, cluster.url])
    proxy.calls.clear()
    proxy.fault = lambda _: CUT
    aisle.run("publish")
    assert 0 < len(proxy.calls) < 8
    assert_equals_export(aisle, cluster)


@pytest.mark.parametrize(
    ("credentials", "header"),
    [
        ({"api_key": "${SECRET}"}, f"ApiKey {SECRET}"),
        (
            {"username": "ann", "password": "${SECRET}"},
            f"Basic {base64.b64encode(f'ann:{SECRET}'.encode()).decode()}",
        ),
    ],
    ids=["api key", "basic"],
)
def test_credentials_go_over_tls_and_are_never_stored_or_shown(aisle, cluster, credentials, header):
    def guard(call):
        given = call.headers["Authorization"]
        if given != header:
            return refusal(401, {"type": "security_exception", "reason": f"not {SECRET}-not"})
        return None

    certificate = make_certificate(aisle.folder / "proxy.pem")
    right, wrong = {"SECRET": f"{SECRET}\n"}, {"SECRET": f"{SECRET}-not"}
    stock(aisle, 20)
    with faulty_proxy(cluster.url, certificate) as proxy:
        proxy.fault = guard
        connect(aisle, cluster, right, urls=[proxy.url], **credentials)
        assert "ca_file" in aisle.run("publish", env=right, status=1).stderr
        assert not proxy.calls
        connect(aisle, cluster, right, urls=[proxy.url], ca_file=str(certificate), **credentials)
        assert "SECRET is not set" in aisle.run("publish", status=2).stderr
        refused = aisle.run("publish", env=wrong, status=1).stderr
        assert "401: security_exception: not ***; check the username" in refused
        aisle.run("publish", env=right)
        proxy.calls.clear()
        assert aisle.json("search", "shirt", env=right)["total"] == 10
        assert any("search" in call.path for call in proxy.calls)
    assert len(cluster.documents()) == 10
    stored = [path for path in aisle.data.rglob("*") if path.is_file()]
    assert not [path for path in stored if SECRET.encode() in path.read_bytes()]


def test_swaps_under_load_fail_no_request(aisle, cluster, proxy):
    aisle.run("publish")
    with searching(aisle.serve("--answer-cache-mb", "0")):
        indexes = {aisle.json("publish", "--full")["index"] for _ in range(3)}
    assert len(indexes) == 3
    assert sum("_msearch" in call.path for call in proxy.calls) >= 20


@pytest.mark.opensearch
def test_one_node_dies_during_a_publish_and_the_other_during_searches(aisle):
    def kill_second(call):
        proxy.heal()
        answer = call.forward(b"".join(call.body.splitlines(keepends=True)[:100]))
        second.kill()
        return answer and CUT

    def is_green():
        health = cluster.call("GET", f"/_cluster/health/{cluster.alias}")
        return (health["status"], health["active_shards"]) == ("green", 4)

    with two_nodes() as (first, second), faulty_proxy(first.url) as proxy:
        cluster = Cluster(first.url)
        stock(aisle, OFFERS)
        connect(aisle, cluster, urls=[proxy.url], shards=2, timeout="2s")
        proxy.fault = on_bulks(kill_second)
        report = aisle.json("publish")
        second.start()
        assert cluster.indexes() == [report["index"]] == [f"{cluster.alias}.000002"]
        assert_equals_export(aisle, cluster)

        second.wait_for(2)
        wait_until(is_green)
        connect(aisle, cluster, urls=[proxy.url], shards=2)
        assert warmed_copies(aisle, cluster, proxy) == [True] * 4
        connect(aisle, cluster, urls=[first.url, second.url], shards=2)
        with searching(aisle.serve("--answer-cache-mb", "0")):
            first.kill()
        # It was the cluster's manager, and a program that starts now has yet to look at the index.
        assert aisle.json("search", "shirt")["total"] == PRODUCTS
        survivor = Cluster(second.url)
        survivor.alias = cluster.alias
        assert_equals_export(aisle, survivor)
