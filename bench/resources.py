"""The memory that an import needs, and how soon a server answers after it is started."""

import re
import resource
import statistics
import time
from pathlib import Path

from aisle_side import Aisle
from servers import BenchError, Json, say
from workloads import Query, workloads

SAMPLE_SECONDS = 0.005
STARTS = 5


def anonymous_kib(process_id: int) -> int:
    """Leaves out mapped files, which the kernel can drop. Zero once the process has ended."""
    found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{process_id}/status").read_text())
    return int(found[1]) if found else 0


def children_processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def watched_import(aisle: Aisle, feed: Path) -> Json:
    peak, start, used = 0, time.monotonic(), children_processor_seconds()
    with aisle.importing(feed) as process:
        while process.poll() is None:
            peak = max(peak, anonymous_kib(process.pid))
            time.sleep(SAMPLE_SECONDS)
    return {
        "import_s": time.monotonic() - start,
        "import_processor_s": children_processor_seconds() - used,
        "import_peak_anonymous_mib": peak / 1024,
        "disk_mb": aisle.disk_mb(),
        "offers": aisle.offers(),
    }


def first_search_seconds(aisle: Aisle, query: Query) -> float:
    start = time.monotonic()
    with aisle.serving(query) as answer:
        seconds = time.monotonic() - start
    if aisle.total(answer) == 0:
        raise BenchError(f"the first search, for {query.text!r}, found nothing")
    return seconds


def measure(binary: Path, feed: Path, scratch: Path, seed: int) -> Json:
    aisle = Aisle(binary, scratch)
    queries = workloads(feed, seed)["text_products"][:STARTS]
    say("importing")
    imported = watched_import(aisle, feed)
    say(f"starting the server {STARTS} times")
    starts = [first_search_seconds(aisle, query) for query in queries]
    return {
        "offers": imported["offers"],
        "import_peak_anonymous_mib": imported["import_peak_anonymous_mib"],
        "first_search_s": {"median": statistics.median(starts), "slowest": max(starts)},
    }
