"""Commands bring a cluster to what they changed, and write no more than that takes."""

import json
import signal
import threading
from time import time

import pytest

from faulty_proxy import HANG, refusal
from harness import wait_until
from indexed import (
    CHANNELS,
    apply,
    assert_indexed,
    discount,
    feed,
    indexed_offers,
    indexed_prices,
    progress,
    send,
    sent_by,
    shop_behind_proxy,
    write,
)
from writing import json_lines, line


@pytest.fixture
def proxy(aisle, cluster):
    with shop_behind_proxy(aisle, cluster) as started:
        yield started


def test_only_what_changed_is_written(aisle, cluster, proxy):
    first = cluster.live_index()
    assert sent_by(proxy, lambda: send(aisle, feed(238, changed={0, 1, 7}))) == 3
    assert_indexed(aisle, cluster)
    assert sent_by(proxy, lambda: apply(aisle, pricing=discount(match={"brand": ["B3"]}))) == 12
    assert sent_by(proxy, lambda: aisle.run("rollback")) == 3
    assert sent_by(proxy, lambda: aisle.run("reindex")) == 0
    assert_indexed(aisle, cluster)

    moved = line("patch", "acme", "s0", {"group_id": "g5"})
    assert (
        sent_by(proxy, lambda: write(aisle, moved, line("patch", "acme", "s20", {"stock": 3}))) == 3
    )
    assert not [call for call in proxy.calls if "/_search" in call.path and first in call.path]
    assert_indexed(aisle, cluster)
    assert cluster.indexes() == [first]
    jobs = [(job["cause"], job["state"], job["done"]) for job in aisle.json("jobs")["jobs"]]
    assert jobs == [("release", "done", 3), ("pricing", "done", 12), ("release", "done", 3)]
    assert f"Cluster   {first}, up to date\n" in aisle.run("status").stdout


def test_channels_and_large_releases_get_a_new_index_and_a_rollback_the_old(aisle, cluster, proxy):
    apply(aisle, pricing={"channels": CHANNELS | {"b2b": {"currency": "EUR"}}})
    assert_indexed(aisle, cluster)
    kept = cluster.live_index()
    send(aisle, feed(240, "Jacket"))
    assert cluster.live_index() > kept
    write(aisle, line("put", "api", "new", {"title": "Lamp", "price": "5"}))
    assert sent_by(proxy, lambda: aisle.run("rollback")) == 1
    assert cluster.live_index() == kept
    assert_indexed(aisle, cluster)
    apply(aisle, pricing={})
    assert {key[2] for key in indexed_prices(cluster)} == {"default"}


def test_a_command_says_what_the_cluster_lacks(aisle, cluster, proxy):
    proxy.fault = lambda _: refusal(503)
    complaint = apply(aisle, status=1, pricing=discount()).stderr
    assert "the cluster is behind" in complaint and "`aisle publish`" in complaint
    assert "the cluster is behind" in write(aisle, line("delete", "acme", "s4")).stderr
    state = progress(aisle)
    assert state["state"] == "failing" and "503" in state["last_error"] and state["lag_ms"] > 0
    proxy.heal()
    aisle.run("jobs", "run")
    assert (progress(aisle)["state"], progress(aisle)["lag_ms"]) == ("up_to_date", 0)
    assert_indexed(aisle, cluster)


def test_a_damaged_catalog_is_not_blamed_on_a_cluster(aisle):
    send(aisle, feed(2))
    (database,) = aisle.data.glob("catalogs/*/catalog.db")
    for path in database.parent.glob("catalog.db*"):
        path.write_text("not a database, nor its log")
    complaint = send(aisle, feed(4), status=1).stderr
    assert "is damaged" in complaint and "cluster" not in complaint


def test_a_late_request_revives_nothing(aisle, cluster, proxy):
    """Neither of a put that the cluster had, nor of one that it has never seen."""
    cluster.call("PUT", f"/{cluster.alias}/_settings", {"index.gc_deletes": "0s"})
    write(aisle, line("put", "api", "seen", {"title": "Lamp", "price": "5"}))
    proxy.fault = lambda call: HANG if call.is_bulk else None
    unseen = json_lines([line("put", "api", "unseen", {"title": "Desk", "price": "7"})])
    killed = aisle.start("write", aisle.write("put.jsonl", unseen))
    wait_until(lambda: len(proxy.sent_ids()) >= 2)
    killed.stop(signal.SIGKILL)
    late = [call for call in proxy.calls if call.is_bulk]
    proxy.heal()
    write(aisle, line("delete", "api", "seen"), line("delete", "api", "unseen"))
    cluster.call("POST", f"/{cluster.alias}/_flush")
    for call in late:
        assert json.loads(call.forward()[1])["items"][0]["index"]["status"] == 409
    cluster.call("POST", f"/{cluster.alias}/_refresh")
    assert_indexed(aisle, cluster)


def test_a_version_from_a_clock_that_was_ahead_is_overtaken(aisle, cluster, proxy):
    product = indexed_offers(cluster)["acme", "s0"]["product"]
    ahead = f"version_type=external&version={int(time() + 86400) * 10**6}"
    cluster.call("PUT", f"/{cluster.alias}/_doc/{product}?{ahead}", {"product": product})
    write(aisle, line("patch", "acme", "s0", {"price": "1.50"}))
    assert_indexed(aisle, cluster)


def test_a_killed_job_goes_on_with_what_is_left(aisle, cluster, proxy):
    send(aisle, "id,title,price\n" + "".join(f"s{i},Cap,9 EUR\n" for i in range(1200)))
    first_turn = threading.Semaphore(1)
    proxy.fault = lambda call: HANG if call.is_bulk and not first_turn.acquire(False) else None
    killed = aisle.start("apply", aisle.write("sale.json", json.dumps({"pricing": discount()})))
    job = wait_until(lambda: [job for job in aisle.json("jobs")["jobs"] if job["done"]])[0]
    assert (job["kind"], job["state"], job["done"], job["total"]) == (
        "publish",
        "running",
        600,
        1200,
    )
    killed.stop(signal.SIGKILL)
    proxy.heal()
    assert sent_by(proxy, lambda: aisle.run("jobs", "run")) == 600
    assert [job["state"] for job in aisle.json("jobs")["jobs"]] == ["done", "superseded"]
    assert_indexed(aisle, cluster)
