"""A catalog against a much larger one. Each ratio is the larger one's cost over the smaller's."""

import shutil
import statistics
from pathlib import Path

from aisle_side import Aisle
from race import Race
from resources import anonymous_kib, watched_import
from servers import BenchError, Json, call, say
from workloads import Query, workloads

TURNS = 3
QUERIES = 250  # few enough for the larger catalog to get through them in a turn


def import_both(small: Aisle, large: Aisle, feed: Path, large_feed: Path) -> list[Json]:
    """The smaller feed goes before and after the larger, since the machine's speed drifts."""
    say("importing the smaller feed, the larger, and the smaller again")
    before = watched_import(small, feed)
    of_large = watched_import(large, large_feed)
    shutil.rmtree(small.data)
    after = watched_import(small, feed)
    return [{name: statistics.mean((before[name], after[name])) for name in before}, of_large]


def mean_matches(aisle: Aisle, queries: list[Query]) -> float:
    answers = (call(aisle.port, "POST", *aisle.request(query)) for query in queries)
    mean = statistics.mean(map(aisle.total, answers))
    if mean == 0:
        raise BenchError("a mix of searches finds nothing; are the two feeds of one kind?")
    return mean


def search_both(race: Race, sides: list[Aisle], queries: list[Query]) -> list[Json]:
    matches = [mean_matches(aisle, queries) for aisle in sides]
    turns = [[race.drive(aisle, queries) for aisle in sides] for _ in range(TURNS)]
    figures = []
    for at, mean in enumerate(matches):
        rate, p99 = (statistics.median(t[at][name] for t in turns) for name in ("per_s", "p99_ms"))
        figures.append(
            {"per_s": rate, "p99_ms": p99, "mean_matches": mean, "ns_per_match": 1e9 / rate / mean}
        )
    return figures


def ratios(small: Json, large: Json, mixes: list[str]) -> Json:
    offers = large["offers"] / small["offers"]
    return {
        "offers": offers,
        "import_per_offer": large["import_s"] / small["import_s"] / offers,
        "disk_per_offer": large["disk_mb"] / small["disk_mb"] / offers,
        "import_peak": large["import_peak_anonymous_mib"] / small["import_peak_anonymous_mib"],
    } | {f"{m}_per_match": large[m]["ns_per_match"] / small[m]["ns_per_match"] for m in mixes}


def measure(binary: Path, race: Race, large_feed: Path) -> Json:
    mixes = {name: mix[:QUERIES] for name, mix in workloads(race.feed, race.seed).items()}
    (race.scratch / "large").mkdir()
    small, large = Aisle(binary, race.scratch), Aisle(binary, race.scratch / "large")
    of_small, of_large = import_both(small, large, race.feed, large_feed)
    with small.serving(mixes["text_offers"][0]), large.serving(mixes["text_offers"][0]):
        for name, queries in mixes.items():
            say(f"searching: {name}")
            of_small[name], of_large[name] = search_both(race, [small, large], queries)
        for aisle, figures in ((small, of_small), (large, of_large)):
            figures["server_anonymous_mib"] = anonymous_kib(aisle.server_id) / 1024
    return {"small": of_small, "large": of_large, "ratio": ratios(of_small, of_large, list(mixes))}
