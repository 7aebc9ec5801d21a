"""A store's category page against the plain one, and what it costs to load and patch stock."""

import json
import os
import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from aisle_side import POLL_SECONDS, Aisle
from cached_answers import rate_of
from race import Race
from servers import HOST, BenchError, Json, call, failure, first_answer, running, say
from workloads import rows, workloads

CATALOG = "/v1/catalogs/main"
TURNS = 3
SOLD_OUT = 0.2
MOST_STOCK = 40
BULK_LINES = 5000
BULKS = 60
WRITERS = 3
FOLD_PATIENCE = 90


def write_stock(path: Path, ids: list[str], stores: list[str], share: float, seed: int) -> int:
    """Store by store, as tills report it, which is the harder order to gather."""
    rng = random.Random(seed)
    counts = [f",{n}\n" for n in range(MOST_STOCK + 1)]
    weights = [SOLD_OUT, *[(1 - SOLD_OUT) / MOST_STOCK] * MOST_STOCK]
    each = round(len(ids) * share)
    # Drawing tens of millions of rows one by one would take longer than all the rest.
    drawn = rng.choices(counts, weights, k=2 * each)
    shuffled = rng.sample(ids, len(ids)) * 2
    with path.open("w", encoding="utf-8") as file:
        file.write("store_code,id,quantity\n")
        for store in stores:
            first, shift = rng.randrange(len(ids)), rng.randrange(each)
            parts = [f"{store},"] * (3 * each)
            parts[1::3] = shuffled[first : first + each]
            parts[2::3] = drawn[shift : shift + each]
            file.write("".join(parts))
    return each * len(stores)


def load(aisle: Aisle, *feeds: Path) -> Json:
    start = time.monotonic()
    with running([*aisle.command, "import", *map(str, feeds)], aisle.log) as process:
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise failure("the import failed", aisle.log)
    size = sum(path.stat().st_size for path in aisle.data.rglob("*") if path.is_file())
    seconds = time.monotonic() - start
    return {"seconds": seconds, "peak_mib": usage.ru_maxrss / 1024, "disk_mb": size / 1e6}


@contextmanager
def serving(aisle: Aisle) -> Iterator[None]:
    command = [*aisle.command, "serve", f"--listen={HOST}:{aisle.port}", "--cache-mb=0"]
    with running(command, aisle.log) as process:
        first_answer(process, aisle.log, lambda: call(aisle.port, "GET", "/healthz"), POLL_SECONDS)
        yield


def category_pages(race: Race, stores: list[str]) -> tuple[list[str], list[str]]:
    """The plain ones, and the same each in a random store."""
    rng = random.Random(race.seed)
    plain = []
    for query in workloads(race.feed, race.seed)["browse_products"]:
        category = json.dumps(query.category, ensure_ascii=False)
        asked = {
            "filter": f'category = {category} AND availability = "in_stock"',
            "facets": "brand,color,size,availability",
            "sort": "price:asc",
        }
        plain.append(f"{CATALOG}/search?{urlencode(asked)}")
    return plain, [f"{path}&location={rng.choice(stores)}" for path in plain]


def mean_hits(aisle: Aisle, paths: list[str]) -> float:
    return statistics.mean(len(call(aisle.port, "GET", path)["hits"]) for path in paths[:200])


def patch(aisle: Aisle, race: Race, ids: list[str], stores: list[str]) -> Json:
    """Each line sets one random store of one random offer."""
    rng = random.Random(race.seed)
    command = [*aisle.command, "keys", "create", "--role=write", "--json"]
    key = {"Authorization": f"Bearer {json.loads(subprocess.check_output(command))['key']}"}

    def line() -> str:
        offer = {"stock_by_location": {rng.choice(stores): rng.randrange(MOST_STOCK)}}
        named = {"op": "patch", "source": race.feed.name.split(".")[0], "id": rng.choice(ids)}
        return json.dumps(named | {"offer": offer}) + "\n"

    def send(body: bytes) -> None:
        answer = call(aisle.port, "POST", f"{CATALOG}/offers/bulk", body, key)
        if answer["applied"] != BULK_LINES:
            raise BenchError(f"patches were refused: {answer['errors'][:1]}")

    bodies = ["".join(line() for _ in range(BULK_LINES)).encode() for _ in range(BULKS)]
    start = time.monotonic()
    with ThreadPoolExecutor(WRITERS) as writers:
        list(writers.map(send, bodies))
    count = BULKS * BULK_LINES
    rate = count / (time.monotonic() - start)
    while (index := status_of(aisle))["unmerged"] > 0 and time.monotonic() - start < FOLD_PATIENCE:
        time.sleep(0.2)
    if index["unmerged"] > 0:
        raise BenchError("the patches were not merged")
    return {"count": count, "per_s": rate, "merged_per_s": count / (time.monotonic() - start)}


def status_of(aisle: Aisle) -> Json:
    return dict(json.loads(subprocess.check_output([*aisle.command, "status", "--json"]))["index"])


def measure(binary: Path, race: Race, store_count: int, percent: int) -> Json:
    """The three kinds of page take turns, so that all meet the same machine."""
    stores = [f"store-{n:03}" for n in range(store_count)]
    ids = [row["id"] for row in rows(race.feed)]
    stock = race.scratch / "stock.csv"
    row_count = write_stock(stock, ids, stores, min(percent, 100) / 100, race.seed)
    figures: Json = {"offers": len(ids), "stores": store_count, "rows": row_count}
    figures |= {"share_listed": row_count / len(ids) / store_count, "share_sold_out": SOLD_OUT}
    (race.scratch / "bare").mkdir()
    bare, chain = Aisle(binary, race.scratch / "bare"), Aisle(binary, race.scratch)
    say(f"importing {row_count:,} rows of stock")
    config = b"sources: {stock: {role: supplement}}"
    subprocess.run([*chain.command, "apply", "-"], input=config, capture_output=True, check=True)
    figures["import"] = {"without_stores": load(bare, race.feed)}
    figures["import"]["with_stores"] = load(chain, race.feed, stock)
    stock.unlink()
    plain, local = category_pages(race, stores)
    loads = {"without_stores": (bare, plain), "plain": (chain, plain), "store": (chain, local)}
    with serving(bare), serving(chain):
        hits = [mean_hits(*each) for each in loads.values()]
        say(f"{TURNS} turns of {len(loads)} x {race.seconds} s")
        turns = [
            [rate_of(aisle, race, paths, "identity") for aisle, paths in loads.values()]
            for _ in range(TURNS)
        ]
        for at, name in enumerate(loads):
            figures[name] = {
                "per_s": statistics.median(turn[at] for turn in turns),
                "of_plain": statistics.median(turn[at] / turn[1] for turn in turns),
                "mean_hits": hits[at],
            }
        say("patching")
        figures["patches"] = patch(chain, race, ids, stores)
    return figures
