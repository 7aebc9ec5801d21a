"""Live changes: the rate of durable patches, and what writing costs searches."""

import json
import shutil
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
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
TURNS = 3
MIXES = ("text_products", "browse_products")
SETTLE_SECONDS = 120


class Writer:
    def __init__(self, aisle: Aisle) -> None:
        command = [*aisle.command, "keys", "create", "--role", "write", "--json"]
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

    def settle(self) -> Json:
        """Waits until no more is merged."""
        command, before = [*self.aisle.command, "status", "--json"], None
        for _ in range(SETTLE_SECONDS // 5):
            time.sleep(5)
            index = dict(json.loads(subprocess.check_output(command))["index"])
            if index == before:
                return index
            before = index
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


def compare(ours: list[float], idle: list[float]) -> Json:
    rates = {"per_s": statistics.median(ours), "idle_per_s": statistics.median(idle)}
    return rates | {"ratio": rates["per_s"] / rates["idle_per_s"]}


def search_during(
    race: Race,
    pair: tuple[Writer, Aisle],
    queries: list[Query],
    make: Callable[[], Json],
    each: int,
) -> Json:
    writer, untouched = pair
    count = CHANGES_PER_SECOND * (race.seconds + Aisle.warm_up_s + 3)
    ours, idle = [], []
    for _ in range(TURNS):
        idle.append(race.drive(untouched, queries)["per_s"])
        with writer.steadily(batches(make, count, each), each):
            ours.append(race.drive(writer.aisle, queries)["per_s"])
        time.sleep(3)  # the merge that a pause starts must not slow the idle side
    return compare(ours, idle)


def search_after(race: Race, changed: Aisle, untouched: Aisle, queries: list[Query]) -> Json:
    turns = [
        [race.drive(side, queries)["per_s"] for side in (changed, untouched)] for _ in range(TURNS)
    ]
    return compare([ours for ours, _ in turns], [idle for _, idle in turns])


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
    command = [*changed.command, "import", str(race.feed), "--source", SOURCE, "--language", "en"]
    subprocess.run(command, check=True, capture_output=True)
    shutil.copytree(changed.data, untouched.data)
    writer = Writer(changed)
    with changed.serving(mixes[MIXES[0]][0]), untouched.serving(mixes[MIXES[0]][0]):
        say("Aisle: patching")
        patches = stock_patches(changes, PATCHES)
        rate = rate_of(writer.send, in_bulks(patches, lines), len(patches))
        figures["patches"]["per_s"] = rate
        if prefix:
            figures["patches"]["lead"] = rate / figures["patches"]["opensearch_per_s"]
        writer.settle()
        for name, queries in mixes.items():
            say(f"{name}, during writes")
            figures["during"][name] = search_during(
                race, (writer, untouched), queries, changes.mixed, 50
            )
        say("merging")
        count = min(MERGED_CHANGES, len(changes.offers))
        for body in batches(changes.mixed, count, min(count, BULK_LINES)):
            writer.send(body)
        figures["merged"]["index"] = writer.settle()
        for name, queries in mixes.items():
            figures["merged"][name] = search_after(race, changed, untouched, queries)
    return figures
