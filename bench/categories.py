"""The latency of /categories with no response cache: idle, after a release and after writes."""

import json
import socket
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path

from aisle_side import Aisle
from live_changes import SOURCE, Changes, lines
from servers import HOST, BenchError, Json, call, say
from workloads import Query

CATALOG = "/v1/catalogs/main"
LARGEST_ANSWER = 256 * 1024 * 1024
IDLE_REQUESTS = 200
WRITE_ROUNDS = 100
BULK = 50
RELEASES = 5
SECONDS_AFTER_RELEASE = 1


class Stopwatch:
    """One connection that reads into one buffer, so that the client adds little to an answer."""

    def __init__(self, port: int) -> None:
        self.link = socket.create_connection((HOST, port))
        self.room = memoryview(bytearray(LARGEST_ANSWER))
        self.length = 0

    def close(self) -> None:
        self.link.close()

    def receive(self, start: int) -> int:
        count = self.link.recv_into(self.room[start:])
        if count == 0:
            raise BenchError("the server closed the connection")
        return start + count

    def time(self, path: str) -> float:
        """Milliseconds from sending the request to having the answer's last byte."""
        request = f"GET {path} HTTP/1.1\r\nHost: {HOST}\r\n\r\n".encode()
        start = time.perf_counter()
        self.link.sendall(request)
        filled = self.receive(0)
        head = bytes(self.room[: min(filled, 2048)]).partition(b"\r\n\r\n")[0]
        if not head.startswith(b"HTTP/1.1 200"):
            raise BenchError(f"GET {path}: {head[:100]!r}")
        self.length = int(head.partition(b"Content-Length: ")[2].split()[0])
        while filled < len(head) + len(b"\r\n\r\n") + self.length:
            filled = self.receive(filled)
        return (time.perf_counter() - start) * 1000


def summary(times: list[float]) -> Json:
    return {"median_ms": statistics.median(times), "p95_ms": statistics.quantiles(times, n=20)[-1]}


def idle(watch: Stopwatch, path: str) -> Json:
    watch.time(path)
    return summary([watch.time(path) for _ in range(IDLE_REQUESTS)]) | {"bytes": watch.length}


def after_each(write: Callable[[], None], watch: Stopwatch, path: str) -> Json:
    """Each request is the first to see its write."""
    times = []
    for _ in range(WRITE_ROUNDS):
        write()
        times.append(watch.time(path))
    return summary(times)


def after_release(aisle: Aisle, feed: Path, watch: Stopwatch, path: str, number: int) -> float:
    extra = aisle.data.with_name("extra.csv")
    with feed.open(encoding="utf-8") as whole:
        head, first = islice(whole, 2)
    extra.write_text(head + first, encoding="utf-8")
    command = [*aisle.command, "import", str(extra), "--source", f"extra{number}"]
    subprocess.run(command, check=True, capture_output=True)
    time.sleep(SECONDS_AFTER_RELEASE)
    return watch.time(path)


def check_counts(aisle: Aisle) -> None:
    for root in call(aisle.port, "GET", f"{CATALOG}/categories?depth=1")["categories"]:
        search = {"filter": f"category = {json.dumps(root['path'], ensure_ascii=False)}"}
        if call(aisle.port, "POST", f"{CATALOG}/search", search)["total"] != root["count"]:
            raise BenchError(f"the count of {root['path']} is not that of its search")


def during_writes(aisle: Aisle, changes: Changes, watch: Stopwatch, paths: dict[str, str]) -> Json:
    made = subprocess.check_output([*aisle.command, "keys", "create", "--role=write", "--json"])
    key = {"Authorization": f"Bearer {json.loads(made)['key']}"}

    def writing(count: int) -> Callable[[], None]:
        def write() -> None:
            body = lines([changes.mixed() for _ in range(count)])
            if call(aisle.port, "POST", f"{CATALOG}/offers/bulk", body, key)["applied"] != count:
                raise BenchError("a write was not applied")

        return write

    return {
        label: {name: after_each(writing(count), watch, path) for name, path in paths.items()}
        for label, count in (("after_one_write", 1), (f"after_{BULK}_writes", BULK))
    }


def measure(binary: Path, feed: Path, scratch: Path, seed: int) -> Json:
    aisle = Aisle(binary, scratch)
    say("importing")
    command = [*aisle.command, "import", str(feed), "--source", SOURCE, "--language", "en"]
    subprocess.run(command, check=True, capture_output=True)
    paths = {"tree": f"{CATALOG}/categories", "two_levels": f"{CATALOG}/categories?depth=2"}
    paths["faceted_search"] = f"{CATALOG}/search?limit=0&facets=category,brand,price"
    with aisle.serving(Query(grouped=True)), closing(Stopwatch(aisle.port)) as watch:
        figures: Json = {"first_after_start_ms": watch.time(paths["tree"])}
        roots = call(aisle.port, "GET", paths["two_levels"])["categories"]
        if not roots:
            raise BenchError("no offer of the feed has a category")
        node = f"{CATALOG}/categories/{max(roots, key=lambda root: root['count'])['slug']}"
        every = {"healthz": "/healthz", "one_category": node} | paths
        figures["idle"] = {name: idle(watch, path) for name, path in every.items()}
        say(f"{RELEASES} releases")
        figures["first_after_release_ms"] = statistics.median(
            after_release(aisle, feed, watch, paths["tree"], number) for number in range(RELEASES)
        )
        say("writing")
        figures |= during_writes(aisle, Changes(feed, seed), watch, paths)
        check_counts(aisle)
    return figures
