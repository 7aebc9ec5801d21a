"""The same searches through Aisle, and as the requests that it sends to the cluster for them."""

import http.client
import json
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from itertools import cycle, islice
from queue import SimpleQueue

from aisle_side import Aisle
from servers import HOST, BenchError, Json, call
from workloads import Query

CONNECTIONS = 4
DISTINCT_QUERIES = 60  # each costs a run of the program, to learn its requests
TURNS = 4
WARM_UP_SECONDS = 10
FAULTS = (b'"error":{', b'"timed_out":true', b'"degraded":true')


@dataclass
class Side:
    port: int
    path: str
    searches: list[list[bytes]]  # each one's requests
    rates: list[float] = field(default_factory=list)
    shard_queries: int = 0

    def ask(self, waiting: SimpleQueue[list[bytes] | None]) -> None:
        with closing(http.client.HTTPConnection(HOST, self.port, timeout=120)) as link:
            while bodies := waiting.get():
                for body in bodies:
                    link.request("POST", self.path, body, {"Content-Type": "application/json"})
                    reply = link.getresponse()
                    text = reply.read()
                    if reply.status != 200 or any(fault in text for fault in FAULTS):
                        raise BenchError(f"{self.path}: {reply.status} {text[:300]!r}")

    def rate(self, count: int) -> float:
        """Searches differ much in cost, so a turn is a number of them and not a time."""
        waiting: SimpleQueue[list[bytes] | None] = SimpleQueue()
        for bodies in [*islice(cycle(self.searches), count), *[None] * CONNECTIONS]:
            waiting.put(bodies)
        start = time.monotonic()
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            list(pool.map(self.ask, [waiting] * CONNECTIONS))
        return count / (time.monotonic() - start)


def requests_for(aisle: Aisle, query: Query) -> list[bytes]:
    body = aisle.request(query)[1]
    words = body.pop("q").split()
    body |= {"facets": ",".join(body["facets"]), "relax": "false"}
    flags = [f"--{name}={value}" for name, value in body.items()]
    command = [*aisle.command, "search", *words, *flags, "--show-request"]
    shown = subprocess.run(command, capture_output=True, check=False)
    if shown.returncode != 0:
        raise BenchError(shown.stderr.decode())
    return [request.strip() + b"\n" for request in shown.stdout.split(b"\n\n")]


def shard_queries(node: int) -> int:
    return int(call(node, "GET", "/_stats/search")["_all"]["total"]["search"]["query_total"])


def compare(aisle: Aisle, node: int, mix: list[Query], seconds: int) -> Json:
    queries = mix[:DISTINCT_QUERIES]
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        direct = Side(node, "/_msearch", list(pool.map(requests_for, cycle([aisle]), queries)))
    bodies = [[json.dumps(aisle.request(query)[1]).encode()] for query in queries]
    through = Side(aisle.port, aisle.request(queries[0])[0], bodies)
    warm_at = time.monotonic() + WARM_UP_SECONDS
    rate = through.rate(len(queries))
    while time.monotonic() < warm_at:
        rate = through.rate(len(queries))
    count = max(round(rate * seconds), 4 * CONNECTIONS)
    for turn in range(TURNS):
        for side in (through, direct) if turn % 2 else (direct, through):
            before = shard_queries(node)
            side.rates.append(side.rate(count))
            side.shard_queries += shard_queries(node) - before
    if through.shard_queries < TURNS * count:
        raise BenchError("Aisle answered some searches without the cluster")
    ratios = [ours / theirs for ours, theirs in zip(through.rates, direct.rates, strict=True)]
    return {
        "aisle_per_s": statistics.median(through.rates),
        "direct_per_s": statistics.median(direct.rates),
        "of_direct": statistics.median(ratios),
        "shard_queries": {
            "aisle": through.shard_queries / TURNS / count,
            "direct": direct.shard_queries / TURNS / count,
        },
    }
