"""What it costs to deliver one channel to a file, beside writing its prices with `aisle prices`."""

import csv
import resource
import subprocess
import time
from pathlib import Path

from aisle_side import Aisle
from generated_rules import pricing_for
from pricing import RULES, Shop
from resources import SAMPLE_SECONDS, anonymous_kib
from servers import BenchError, Json, say


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def cost_of(command: list[str], output: Path) -> Json:
    start, used, peak = time.perf_counter(), processor_seconds(), 0
    with output.open("wb") as out, subprocess.Popen(command, stdout=out) as process:
        while process.poll() is None:
            peak = max(peak, anonymous_kib(process.pid))
            time.sleep(SAMPLE_SECONDS)
    if process.returncode != 0:
        raise BenchError(f"{' '.join(command)} ended with {process.returncode}")
    return {
        "seconds": time.perf_counter() - start,
        "processor_s": processor_seconds() - used,
        "peak_anonymous_mib": peak / 1024,
    }


def measure(binary: Path, feed: Path, scratch: Path, seed: int) -> Json:
    aisle, pricing = Aisle(binary, scratch), pricing_for(feed, RULES, seed)
    say("importing")
    result = {"offers": aisle.load(feed)["offers"]}
    shop, target, output = Shop(aisle, scratch), scratch / "de.jsonl", scratch / "output"
    pricing["channels"]["de"] = pricing["channels"]["de"] | {"deliver": {"file": str(target)}}
    shop.apply(pricing)
    result["csv"] = cost_of([*aisle.command, "prices", "--channel=de"], output)
    with output.open(encoding="utf-8", newline="") as listed:
        sold = next(csv.DictReader(listed))["id"]
    changes: dict[str, Json | None] = {
        "new_target": None,
        "nothing_due": None,
        "another_channel": {"channels": ["b2b"]},
        "one_offer": {"match": {"id": sold}},
        "every_offer": {},
    }
    for turn, (name, scope) in enumerate(changes.items()):
        say(f"delivering: {name}")
        if scope is not None:
            rule = {"id": name, "type": "discount", "percent": 60 + turn, "priority": 10 + turn}
            pricing["rules"].append(rule | scope)
            shop.apply(pricing)
        target.write_bytes(b"")
        cost = cost_of([*aisle.command, "jobs", "run"], output)
        with target.open("rb") as lines:
            cost["sent"] = sum(1 for _ in lines)
        result[name] = cost | {"in_csvs": cost["processor_s"] / result["csv"]["processor_s"]}
    if result["one_offer"]["sent"] != 1:
        raise BenchError(f"a rule for one offer sent {result['one_offer']['sent']} prices")
    result["ledgers_mb"] = sum(path.stat().st_size for path in scratch.rglob("*.ledger")) / 1e6
    return result
