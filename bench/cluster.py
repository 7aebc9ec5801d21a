"""Aisle on OpenSearch, against the same node given the same documents and queries directly."""

import json
import statistics
import time
from pathlib import Path

import direct_load
import direct_search
import opensearch_node
from aisle_side import Aisle
from deliveries import processor_seconds
from race import Race
from resources import anonymous_kib
from servers import HOST, BenchError, Json, call, failure, running, say
from workloads import workloads

ALIAS = "/aisle-main"
# Aisle asks for the request cache by name, which overrides an index's setting.
NO_CACHE = {"indices.requests.cache.size": "1b"}
WARM_UP_SECONDS = 20
WARM_UP_BATCHES = 8
SECONDS_OF_TURNS = 60  # of publishing: no further turn starts after them
MOST_TURNS = 4
MERGE_SECONDS = 120
POLL_SECONDS = 0.02


def point_at(aisle: Aisle, port: int) -> None:
    engine = {"type": "opensearch", "urls": [f"http://{HOST}:{port}"], "full_builds": "manual"}
    config = aisle.data.with_name("aisle.yaml")
    config.write_text(json.dumps({"catalog": {"engine": engine}}))
    with running([*aisle.command, "apply", str(config)], aisle.log) as process:
        if process.wait() != 0:
            raise failure("naming the cluster failed", aisle.log)


def publish(aisle: Aisle, *options: str) -> Json:
    start, used, peak = time.monotonic(), processor_seconds(), 0
    with running([*aisle.command, "publish", *options], aisle.log) as process:
        while process.poll() is None:
            peak = max(peak, anonymous_kib(process.pid))
            time.sleep(POLL_SECONDS)
    if process.returncode != 0:
        raise failure("publishing failed", aisle.log)
    return {"s": time.monotonic() - start, "cpu_s": processor_seconds() - used, "mib": peak / 1024}


def node_seconds(node: int) -> float:
    [stats] = call(node, "GET", "/_nodes/stats/process")["nodes"].values()
    return float(stats["process"]["cpu"]["total_in_millis"]) / 1000


def delete_indexes(node: int) -> None:
    call(node, "DELETE", f"{ALIAS}.*")


def record(aisle: Aisle, node: int, scratch: Path) -> direct_load.Recording:
    """A slice verifies nothing, so it does not notice that its documents never arrive."""
    recording = direct_load.Recording(scratch)
    with direct_load.recorder(node, recording) as port:
        point_at(aisle, port)
        publish(aisle, "--slice", "1/1")
    delete_indexes(node)
    point_at(aisle, node)
    return recording


def compare_loads(aisle: Aisle, node: int, recording: direct_load.Recording) -> Json:
    """Leaves Aisle's index live. Deleting the one before stops its merges."""
    warm_at = time.monotonic() + WARM_UP_SECONDS
    while time.monotonic() < warm_at:
        direct_load.load(node, recording.index, recording.batches[:WARM_UP_BATCHES])
    ours: list[Json] = []
    theirs: list[float] = []
    ends_at = time.monotonic() + SECONDS_OF_TURNS
    while len(ours) < MOST_TURNS and time.monotonic() < ends_at:
        delete_indexes(node)
        before = node_seconds(node)
        seconds, documents = direct_load.load(node, recording.index, recording.batches)
        theirs.append(seconds)
        between = node_seconds(node)
        ours.append(publish(aisle, "--full"))
        ours[-1] |= {"direct_node_s": between - before, "node_s": node_seconds(node) - between}
        say(f"direct {seconds:.1f} s, Aisle {ours[-1]['s']:.1f} s")
        if not documents == recording.documents == call(node, "GET", f"{ALIAS}/_count")["count"]:
            raise BenchError("the two indexes hold different numbers of products")
    return {
        "turns": len(ours),
        "aisle_s": statistics.median(turn["s"] for turn in ours),
        "direct_s": statistics.median(theirs),
        "ratio": statistics.median(a["s"] / b for a, b in zip(ours, theirs, strict=True)),
        "aisle_cpu_s": statistics.median(turn["cpu_s"] for turn in ours),
        "node_cpu_s": statistics.median(turn["node_s"] for turn in ours),
        "direct_node_cpu_s": statistics.median(turn["direct_node_s"] for turn in ours),
        "peak_anonymous_mib": max(turn["mib"] for turn in ours),
    }


def settled_bytes(node: int) -> int:
    """Of the segments that are searched, once the merges that the load left have ended."""
    deadline = time.monotonic() + MERGE_SECONDS
    while call(node, "GET", f"{ALIAS}/_stats/merge")["_all"]["total"]["merges"]["current"]:
        if time.monotonic() > deadline:
            raise BenchError(f"the index is still merging after {MERGE_SECONDS} s")
        time.sleep(POLL_SECONDS)
    call(node, "POST", f"{ALIAS}/_refresh")
    [index] = call(node, "GET", f"{ALIAS}/_segments")["indices"].values()
    segments = [each for [shard] in index["shards"].values() for each in shard["segments"].values()]
    return sum(segment["size_in_bytes"] for segment in segments if segment["search"])


def compare_searches(aisle: Aisle, node: int, race: Race) -> Json:
    mixes = workloads(race.feed, race.seed)
    figures = {}
    with aisle.serving(mixes["text_offers"][0]):
        for name, mix in mixes.items():
            say(f"searching: {name}")
            figures[name] = direct_search.compare(aisle, node, mix, race.seconds)
    cache = call(node, "GET", f"{ALIAS}/_stats/request_cache")["_all"]["total"]["request_cache"]
    return figures | {"request_cache_hits": cache["hit_count"]}


def measure(binary: Path, race: Race, prefix: Path) -> Json:
    aisle = Aisle(binary, race.scratch)
    say("importing")
    imported = aisle.load(race.feed)
    offers = imported["offers"]
    say("starting OpenSearch, and recording the documents")
    with opensearch_node.node(prefix, race.scratch, NO_CACHE) as node:
        recording = record(aisle, node, race.scratch)
        say("loading them directly and with Aisle, after a warm-up")
        loads = compare_loads(aisle, node, recording)
        index_bytes = settled_bytes(node)
        searches = compare_searches(aisle, node, race)
    json_bytes = sum(batch.stat().st_size for batch in recording.batches)
    sizing = {
        "index_bytes_per_offer": index_bytes / offers,
        "json_bytes_per_offer": json_bytes / offers,
        "primary_bytes_per_offer": imported["disk_mb"] * 1e6 / offers,
        "imported_offers_per_s": offers / imported["import_s"],
        "published_offers_per_s": offers / loads["aisle_s"],
        "offers_per_aisle_cpu_s": offers / loads["aisle_cpu_s"],
        "offers_per_node_cpu_s": offers / loads["node_cpu_s"],
    }
    counts = {"offers": offers, "products": recording.documents}
    return counts | {"publish": loads, "search": searches, "sizing": sizing}
