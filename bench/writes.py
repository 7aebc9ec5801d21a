"""Live changes: the rate of durable patches, and what writing costs searches."""

import json
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import opensearch_node
from aisle_side import Aisle
from live_changes import MOST_STOCK, SOURCE, Changes, batches, lines
from opensearch_side import BULK_THREADS, OpenSearch
from race import Race
from servers import BenchError, Json, call, say
from workloads import Query, workloads

BULK_LINES = 5000
PATCHES = 1_000_000
PEER_PATCHES = 150_000
PEER_WARM_UP_PATCHES = 150_000
CHANGES_PER_SECOND = 1000
MERGED_CHANGES = 1_000_000
IDLE_TURNS = 2
MERGED_TURNS = 12
MERGED_TURN_SECONDS = 2  # short, since the machine's own speed drifts
MIXES = ("text_products", "browse_products")
SETTLE_SECONDS = 300
PAUSE_SECONDS = 3  # longer than Aisle waits before it takes the writers to have paused
STEADY_LINES = 50
STEADY_SECONDS = 100  # long enough for a merge


class Writer:
    def __init__(self, aisle: Aisle) -> None:
        command = [*aisle.command, "keys", "create", "--role", "admin", "--json"]
        key = json.loads(subprocess.check_output(command))["key"]
        self.headers = {"Authorization": f"Bearer {key}"}
        self.aisle = aisle

    def send(self, body: bytes) -> None:
        answer = call(self.aisle.port, "POST", "/v1/catalogs/main/offers/bulk", body, self.headers)
        if answer["errors"] or answer["applied"] != body.count(b"\n"):
            raise BenchError(f"Aisle did not apply every change: {str(answer)[:300]}")

    @contextmanager
    def steadily(self, bodies: list[bytes], each: int) -> Iterator[None]:
        """Sends on a schedule during the block, and fails if it fell behind."""
        stop, start = threading.Event(), time.monotonic()

        def keep_sending() -> int:
            for number, body in enumerate(bodies):
                if stop.wait(start + number * each / CHANGES_PER_SECOND - time.monotonic()):
                    return number * each
                self.send(body)
            return len(bodies) * each

        with ThreadPoolExecutor(1) as pool:
            sent = pool.submit(keep_sending)
            try:
                yield
            finally:
                seconds = time.monotonic() - start
                stop.set()
        if sent.result() < 0.95 * CHANGES_PER_SECOND * seconds:
            raise BenchError(f"only {sent.result() / seconds:.0f} changes a second were taken")
        if rest := b"".join(bodies[sent.result() // each :]):
            self.send(rest)  # later changes build on them

    def status(self) -> Json:
        return call(self.aisle.port, "GET", "/v1/catalogs/main/status", headers=self.headers)

    def settle(self) -> Json:
        """Waits until no more is merged."""
        for _ in range(SETTLE_SECONDS // PAUSE_SECONDS):
            time.sleep(PAUSE_SECONDS)
            if not (status := self.status())["writes"]["merging"]:
                return dict(status["index"])
        raise BenchError("merging did not end")


def rate_of(send: Callable[[bytes], None], bodies: list[bytes], count: int) -> float:
    start = time.monotonic()
    with ThreadPoolExecutor(BULK_THREADS) as pool:
        list(pool.map(send, bodies))
    return count / (time.monotonic() - start)


def in_bulks(changes: list[Json], write: Callable[[list[Json]], bytes]) -> list[bytes]:
    return [write(changes[at : at + BULK_LINES]) for at in range(0, len(changes), BULK_LINES)]


def stock_patches(changes: Changes, count: int) -> list[Json]:
    return [
        {"op": "patch", "id": name, "offer": {"stock": changes.rng.randrange(MOST_STOCK)}}
        for name in changes.take_ids(count)
    ]


def patch_peer(race: Race, prefix: Path, changes: Changes) -> float:
    """Its log is synced for each request, as Aisle's is. It is not asked to make them visible."""

    def updates(patches: list[Json]) -> bytes:
        pairs = [({"update": {"_id": patch["id"]}}, {"doc": patch["offer"]}) for patch in patches]
        return "".join(f"{json.dumps(head)}\n{json.dumps(body)}\n" for head, body in pairs).encode()

    with opensearch_node.node(prefix, race.scratch) as port:

        def send(body: bytes) -> None:
            if call(port, "POST", "/race/_bulk?filter_path=errors", body)["errors"]:
                raise BenchError("OpenSearch refused some updates")

        OpenSearch(port).load(race.feed, race.scratch)
        call(port, "PUT", "/race/_mapping", {"properties": {"stock": {"type": "integer"}}})
        call(port, "PUT", "/race/_settings", {"translog.durability": "request"})
        patches = stock_patches(changes, PEER_WARM_UP_PATCHES + PEER_PATCHES)
        half = len(patches) // 2
        rate_of(send, in_bulks(patches[:half], updates), half)
        return rate_of(send, in_bulks(patches[half:], updates), len(patches) - half)


Rates = dict[str, list[float]]


def take_turn(rates: Rates, race: Race, aisle: Aisle, mixes: dict[str, list[Query]]) -> None:
    for name, queries in mixes.items():
        rates.setdefault(name, []).append(race.drive(aisle, queries)["per_s"])


def compare(ours: Rates, idle: Rates) -> Json:
    means = {name: (statistics.mean(ours[name]), statistics.mean(idle[name])) for name in ours}
    return {name: {"per_s": a, "idle_per_s": b, "ratio": a / b} for name, (a, b) in means.items()}


def search_during(
    race: Race, writer: Writer, untouched: Aisle, mixes: dict[str, list[Query]], changes: Changes
) -> Json:
    ours: Rates = {}
    idle: Rates = {}
    turn_seconds = len(mixes) * (race.seconds + untouched.warm_up_s)
    turns = STEADY_SECONDS // turn_seconds + 1
    bodies = batches(changes.mixed, CHANGES_PER_SECOND * (turns + 1) * turn_seconds, STEADY_LINES)
    merges = writer.status()["writes"]["merges"]
    for _ in range(IDLE_TURNS):
        take_turn(idle, race, untouched, mixes)
    with writer.steadily(bodies, STEADY_LINES):
        for _ in range(turns):
            take_turn(ours, race, writer.aisle, mixes)
        merges = writer.status()["writes"]["merges"] - merges
    writer.settle()
    for _ in range(IDLE_TURNS):
        take_turn(idle, race, untouched, mixes)
    return compare(ours, idle) | {"merges": merges}


def search_after(
    race: Race, changed: Aisle, untouched: Aisle, mixes: dict[str, list[Query]]
) -> Json:
    ours: Rates = {}
    idle: Rates = {}
    race = replace(race, seconds=MERGED_TURN_SECONDS)
    for _ in range(MERGED_TURNS):
        take_turn(ours, race, changed, mixes)
        take_turn(idle, race, untouched, mixes)
    return compare(ours, idle)


def measure(binary: Path, race: Race, prefix: Path | None) -> Json:
    mixes = {name: workloads(race.feed, race.seed)[name] for name in MIXES}
    changes = Changes(race.feed, race.seed)
    figures: Json = {"patches": {}, "during": {}, "merged": {}}
    if prefix:
        say("OpenSearch: importing and patching")
        figures["patches"]["opensearch_per_s"] = patch_peer(race, prefix, changes)
    sides = []
    for name in ("changed", "untouched"):
        (race.scratch / name).mkdir()
        sides.append(Aisle(binary, race.scratch / name))
    changed, untouched = sides
    changed.warm_up_s = untouched.warm_up_s = 1
    for side in sides:  # a copy would lie otherwise in the page cache
        command = [*side.command, "import", str(race.feed), "--source", SOURCE, "--language", "en"]
        subprocess.run(command, check=True, capture_output=True)
    writer = Writer(changed)
    with changed.serving(mixes[MIXES[0]][0]), untouched.serving(mixes[MIXES[0]][0]):
        say("Aisle: patching")
        patches = stock_patches(changes, PATCHES)
        rate = rate_of(writer.send, in_bulks(patches, lines), len(patches))
        figures["patches"]["per_s"] = rate
        if prefix:
            figures["patches"]["lead"] = rate / figures["patches"]["opensearch_per_s"]
        writer.settle()
        say("searching during writes")
        figures["during"] = search_during(race, writer, untouched, mixes, changes)
        say("merging")
        count = min(MERGED_CHANGES, len(changes.offers))
        for body in batches(changes.mixed, count, min(count, BULK_LINES)):
            writer.send(body)
        figures["merged"]["index"] = writer.settle()
        figures["merged"] |= search_after(race, changed, untouched, mixes)
    return figures
