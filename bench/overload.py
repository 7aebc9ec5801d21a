"""One key floods the server with heavy searches, while another goes on shopping."""

import http.client
import itertools
import json
import random
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from aisle_side import Aisle
from open_loop import Flood, encode
from race import Race
from resources import anonymous_kib
from servers import HOST, BenchError, Json, call, first_answer, running, say
from workloads import QUERIES_PER_MIX, Query, workloads

SEARCH = "/v1/catalogs/main/search"
TIMES_CAPACITY = 10
CAPACITY_CONNECTIONS = 4
CAPACITY_SECONDS = 3
UNLOADED_SECONDS = 8
PROBE_EVERY_S = 0.01
NORMAL_IN_A_ROW = 25
RECOVERY_LIMIT_S = 20
MEMORY_STEPS = 6


class Caller:
    """One connection with one key, going round its searches."""

    def __init__(self, port: int, key: str, bodies: list[Json]) -> None:
        self.link = http.client.HTTPConnection(HOST, port, timeout=60)
        self.headers = {"Authorization": f"Bearer {key}"}
        self.bodies = itertools.cycle([json.dumps(body).encode() for body in bodies])

    def close(self) -> None:
        self.link.close()

    def ask(self) -> str:
        """`200`, another status, or `degraded`."""
        self.link.request("POST", SEARCH, next(self.bodies), self.headers)
        reply = self.link.getresponse()
        return "degraded" if b'"degraded":true' in reply.read()[:1024] else str(reply.status)

    def probe(self, seconds: float, between: Callable[[], None] = lambda: None) -> Json:
        times, outcomes = [], Counter[str]()
        end = time.monotonic() + seconds
        while (start := time.monotonic()) < end:
            outcomes[self.ask()] += 1
            times.append((time.monotonic() - start) * 1000)
            between()
            time.sleep(max(0, start + PROBE_EVERY_S - time.monotonic()))
        return {
            "requests": len(times),
            "errors": len(times) - outcomes["200"] - outcomes["degraded"],
            "degraded": outcomes["degraded"],
            "median_ms": statistics.median(times),
            "p99_ms": statistics.quantiles(times, n=100)[-1],
            "slowest_ms": max(times),
        }


def heavy_searches(ordinary: list[Query], seed: int) -> list[Json]:
    """Any of eight words, so that much of the catalog is scored, and counted by six facets."""
    rng = random.Random(seed)
    words = [word for query in ordinary for word in query.text.split()]
    facets = ["brand", "color", "size", "category", "seller", "price"]
    common: Json = {"match": "any", "limit": 100, "facets": facets, "facet_limit": 100}
    return [common | {"q": " ".join(rng.sample(words, 8))} for _ in range(QUERIES_PER_MIX)]


def capacity(port: int, key: str, heavy: list[Json]) -> float:
    def keep_asking(first: int) -> int:
        answered = 0
        with closing(Caller(port, key, heavy[first::CAPACITY_CONNECTIONS])) as caller:
            while time.monotonic() < end:
                if (outcome := caller.ask()) != "200":
                    raise BenchError(f"four connections alone got {outcome}")
                answered += 1
        return answered

    end = time.monotonic() + CAPACITY_SECONDS
    with ThreadPoolExecutor(CAPACITY_CONNECTIONS) as pool:
        return sum(pool.map(keep_asking, range(CAPACITY_CONNECTIONS))) / CAPACITY_SECONDS


def seconds_until_normal(caller: Caller, since: float) -> float:
    """Until the first of a run of searches that are neither refused nor degraded."""
    normal_at: list[float] = []
    while len(normal_at) < NORMAL_IN_A_ROW:
        if time.monotonic() > since + RECOVERY_LIMIT_S:
            raise BenchError(f"service is not normal {RECOVERY_LIMIT_S} s after the flood")
        normal_at = [*normal_at, time.monotonic()] if caller.ask() == "200" else []
        time.sleep(PROBE_EVERY_S)
    return normal_at[0] - since


def withstand(flood: Flood, shopper: Caller, flooder: Caller, process_id: int) -> Json:
    peaks = [0.0] * MEMORY_STEPS

    def note_memory() -> None:
        step = min(int((time.monotonic() - start) / flood.seconds * MEMORY_STEPS), MEMORY_STEPS - 1)
        peaks[step] = max(peaks[step], anonymous_kib(process_id) / 1024)

    before = anonymous_kib(process_id) / 1024
    with ProcessPoolExecutor(1) as pool:
        sending = pool.submit(flood.run)
        start = time.monotonic()
        loaded = shopper.probe(flood.seconds, note_memory)
        recovery = seconds_until_normal(flooder, start + flood.seconds)
        outcomes = sending.result()
    if outcomes["unsent"] or outcomes["broken"]:
        raise BenchError(f"the flood did not arrive whole: {dict(outcomes)}")
    return {
        "flood": {"per_s": flood.per_s, "seconds": flood.seconds, "answers": dict(outcomes)},
        "loaded": loaded,
        "anonymous_mib": {"before": before, "peak_of_each_sixth": peaks},
        "normal_after_s": recovery,
    }


def new_key(aisle: Aisle) -> str:
    command = [*aisle.command, "keys", "create", "--role", "search", "--json"]
    return str(json.loads(subprocess.check_output(command))["key"])


def measure(binary: Path, race: Race) -> Json:
    aisle = Aisle(binary, race.scratch)
    queries = workloads(race.feed, race.seed)["text_products"]
    ordinary = [aisle.request(query)[1] | {"relax": True} for query in queries]
    heavy = heavy_searches(queries, race.seed)
    say("importing")
    aisle.load(race.feed)
    shoppers_key, flooders_key = new_key(aisle), new_key(aisle)
    options = ["serve", "--listen", f"{HOST}:{aisle.port}", "--cache-mb", "0"]
    with (
        running([*aisle.command, *options], aisle.log) as server,
        closing(Caller(aisle.port, shoppers_key, ordinary)) as shopper,
        closing(Caller(aisle.port, flooders_key, ordinary)) as flooder,
    ):
        first_answer(server, aisle.log, lambda: call(aisle.port, "POST", SEARCH, heavy[0]), 0.05)
        say("measuring the capacity, and the shopper alone")
        capacity(aisle.port, flooders_key, heavy)  # to warm up
        per_s = capacity(aisle.port, flooders_key, heavy)
        unloaded = shopper.probe(UNLOADED_SECONDS)
        say(f"flooding with {per_s * TIMES_CAPACITY:.0f} searches a second for {race.seconds} s")
        requests = [encode(SEARCH, body, flooders_key) for body in heavy]
        flood = Flood(aisle.port, requests, per_s * TIMES_CAPACITY, race.seconds)
        figures = withstand(flood, shopper, flooder, server.pid)
    ratio = figures["loaded"]["p99_ms"] / unloaded["p99_ms"]
    return {"capacity_per_s": per_s, "unloaded": unloaded} | figures | {"p99_ratio": ratio}
