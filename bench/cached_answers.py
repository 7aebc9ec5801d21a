"""The rate of answers from the cache, against that of /healthz."""

import json
import re
import statistics
import subprocess
import urllib.request
from pathlib import Path
from urllib.parse import urlencode

from aisle_side import POLL_SECONDS, Aisle
from race import Race
from servers import HOST, BenchError, Json, call, first_answer, running, say
from workloads import PAGE, workloads

WRK_SCRIPT = Path(__file__).with_name("paths.lua")
SEARCHES = 100
TURNS = 3


def full_pages(aisle: Aisle, race: Race) -> list[str]:
    """The race's text searches and category pages, as far as they fill a page."""
    mixes = workloads(race.feed, race.seed)
    paths: list[str] = []
    for pair in zip(mixes["text_products"], mixes["browse_products"], strict=True):
        for route, body in map(aisle.request, pair):
            path = f"{route}?{urlencode(body | {'facets': ','.join(body['facets'])})}"
            if len(call(aisle.port, "GET", path)["hits"]) == PAGE:
                paths.append(path)
        if len(paths) >= SEARCHES:
            return paths
    raise BenchError(f"too few searches find {PAGE} products; use a larger feed")


def fetch(aisle: Aisle, path: str, encoding: str = "identity") -> bytes:
    url = f"http://{HOST}:{aisle.port}{path}"
    with urllib.request.urlopen(
        urllib.request.Request(url, headers={"Accept-Encoding": encoding})
    ) as reply:
        return bytes(reply.read())


def misses(aisle: Aisle) -> int:
    found = re.findall(rb'cache_misses_total\{kind="answers"\} (\d+)', fetch(aisle, "/metrics"))
    return int(found[0])


def rate_of(aisle: Aisle, race: Race, paths: list[str], encoding: str) -> float:
    listed = race.scratch / "paths"
    listed.write_text("".join(f"{path}\n" for path in paths))
    command = ["wrk", "-t1", "-c4", f"-d{race.seconds}s", "-s", str(WRK_SCRIPT)]
    command += [f"http://{HOST}:{aisle.port}", "--", str(listed), encoding]
    rate, errors = json.loads(subprocess.check_output(command, text=True).split("RESULT")[1])
    if errors:
        raise BenchError(f"{errors} requests failed")
    return float(rate)


def measure(binary: Path, race: Race) -> Json:
    """The three take turns, so that all meet the same machine."""
    aisle = Aisle(binary, race.scratch)
    say("importing")
    with aisle.importing(race.feed):
        pass
    with running([*aisle.command, "serve", f"--listen={HOST}:{aisle.port}"], aisle.log) as process:
        first_answer(process, aisle.log, lambda: call(aisle.port, "GET", "/healthz"), POLL_SECONDS)
        paths = full_pages(aisle, race)
        loads = {"healthz": (["/healthz"], "gzip"), "gzip": (paths, "gzip")}
        loads["identity"] = (paths, "identity")
        sizes = {
            name: statistics.mean(len(fetch(aisle, path, encoding)) for path in listed)
            for name, (listed, encoding) in loads.items()
        }
        before = misses(aisle)
        say(f"{TURNS} turns of {len(loads)} x {race.seconds} s")
        turns = [[rate_of(aisle, race, *load) for load in loads.values()] for _ in range(TURNS)]
        figures: Json = {"searches": len(paths), "misses": misses(aisle) - before}
    for at, name in enumerate(loads):
        figures[name] = {
            "per_s": statistics.median(turn[at] for turn in turns),
            "of_healthz": statistics.median(turn[at] / turn[0] for turn in turns),
            "mean_bytes": sizes[name],
        }
    return figures
