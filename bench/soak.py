"""Whether anything that a server holds keeps growing through a busy day."""

import os
import statistics
import time
from contextlib import suppress
from pathlib import Path

from busy_day import Day
from busy_shop import Shop, receiving, require
from resources import anonymous_kib
from servers import HOST, Json, call, first_answer, free_port, running, say

SAMPLES = 600
MERGE_AFTER = 500
CACHE_MIB = 64  # the least, so that the caches are full when the warm-up ends

# A median may rise by this share, and this much more.
MOST_GROWTH = 0.03
SLACK = {"anonymous_mib": 1, "mappings": 2, "threads": 1, "file_handles": 1, "disk_mib": 1}


def disk_mib(folder: Path) -> float:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # the server has just removed it
                total += Path(parent, name).stat().st_size
    return total / 2**20


def sample(process_id: int, data: Path) -> dict[str, float]:
    process = Path(f"/proc/{process_id}")
    return {
        "anonymous_mib": anonymous_kib(process_id) / 1024,
        "mappings": (process / "maps").read_bytes().count(b"\n"),
        "threads": len(os.listdir(process / "task")),
        "file_handles": len(os.listdir(process / "fd")),
        "disk_mib": disk_mib(data),
    }


def processor_seconds(process_id: int) -> float:
    user, system = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def judge(name: str, values: list[float]) -> Json:
    """Medians, since a release takes much for a moment. The first third is the warm-up."""

    def medians(parts: int) -> list[float]:
        ends = [len(values) * part // parts for part in range(parts + 1)]
        return [round(statistics.median(values[ends[n] : ends[n + 1]]), 1) for n in range(parts)]

    _, middle, last = medians(3)
    return {
        "is_flat": last <= middle * (1 + MOST_GROWTH) + SLACK[name],
        "middle_third": middle,
        "last_third": last,
        "peak": round(max(values), 1),
        "by_tenth": " ".join(f"{median:g}" for median in medians(10)),
    }


def watch(day: Day, process_id: int, data: Path, seconds: int) -> list[dict[str, float]]:
    samples = []
    start = time.monotonic()
    with day.running():
        for number in range(1, SAMPLES + 1):
            if day.is_over.wait(start + seconds * number / SAMPLES - time.monotonic()):
                break
            samples.append(sample(process_id, data))
            if number % (SAMPLES // 20) == 0:
                held = ", ".join(f"{name} {value:.0f}" for name, value in samples[-1].items())
                say(f"{sum(role.link.requests for role in day.roles):,} requests: {held}")
    return samples


def measure(binary: Path, feed: Path, scratch: Path, seed: int, seconds: int) -> Json:
    data, log, port = scratch / "aisle-data", scratch / "aisle.log", free_port()
    command = [str(binary), "--data", str(data)]
    serve = ["serve", "--listen", f"{HOST}:{port}", "--cache-mb", str(CACHE_MIB), "--slow-ms", "0"]
    with receiving() as receiver:
        say("importing")
        day = Day(Shop(command, feed, receiver, MERGE_AFTER), port, seed)
        with running([*command, *serve], log) as server:
            first_answer(server, log, lambda: call(port, "GET", "/readyz"), 0.05)
            start = time.monotonic()
            samples = watch(day, server.pid, data, seconds)
            cores = processor_seconds(server.pid) / (time.monotonic() - start)
            work = day.close_books()
    complaints = log.read_text().splitlines()[1:]
    require(server.returncode == 0 and not complaints, "an empty log and a clean end", complaints)
    held = {name: judge(name, [one[name] for one in samples]) for name in SLACK}
    grown = [name for name in held if not held[name]["is_flat"]]
    pace = {
        "of_planned_rate": round(day.share_of_plan(seconds), 2),
        "server_cores": round(cores, 2),
    }
    figures = {"seconds": seconds} | pace | work | held
    require(not grown, f"{' and '.join(grown)} to be flat", figures)
    return figures
