"""Meilisearch, tuned as its manual advises: settings before documents, one large payload, and no
feature that the race does not use."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from peer_documents import EXACT_FIELDS, FACET_VALUES, STOP_WORDS, WEIGHTS, documents, write_lines
from servers import CORES, HOST, BenchError, Json, call, first_answer, free_port, running
from workloads import PAGE, Query

VERSION = "1.5"
INDEX = "/indexes/race"
POLL_SECONDS = 0.1
SETTINGS = {
    "searchableAttributes": list(WEIGHTS),
    "filterableAttributes": [*EXACT_FIELDS, "price"],
    "sortableAttributes": ["price"],
    "rankingRules": ["words", "sort", "attribute"],
    "stopWords": STOP_WORDS,
    "typoTolerance": {"enabled": False},
    "faceting": {"maxValuesPerFacet": FACET_VALUES, "sortFacetValuesBy": {"*": "count"}},
    "pagination": {"maxTotalHits": 10**9},  # it caps the total too
}


@contextmanager
def server(program: Path, scratch: Path) -> Iterator["Meilisearch"]:
    folder, log, port = scratch / "meilisearch", scratch / "meilisearch.log", free_port()
    folder.mkdir()
    command = [str(program), "--no-analytics", "--http-addr", f"{HOST}:{port}"]
    command += ["--max-indexing-threads", str(CORES), "--http-payload-size-limit", "100GB"]
    command += ["--log-level", "WARN"]
    environment = {key: value for key, value in os.environ.items() if not key.startswith("MEILI_")}
    with running(command, log, cwd=folder, env=environment) as process:
        first_answer(process, log, partial(call, port, "GET", "/health"), POLL_SECONDS)
        yield Meilisearch(port)


class Meilisearch:
    warm_up_s = 5

    def __init__(self, port: int) -> None:
        self.port = port

    def finish(self, queued: Json) -> None:
        while True:
            task = call(self.port, "GET", f"/tasks/{queued['taskUid']}")
            if task["status"] == "succeeded":
                return
            if task["status"] not in ("enqueued", "processing"):
                raise BenchError(f"Meilisearch's task {task['status']}: {task['error']}")
            time.sleep(POLL_SECONDS)

    def load(self, feed: Path, scratch: Path) -> Json:
        """The clock covers indexing only: Meilisearch is handed finished JSON."""
        lines = scratch / "documents.ndjson"
        write_lines(lines, documents(feed))
        payload = lines.read_bytes()
        lines.unlink()
        self.finish(call(self.port, "POST", "/indexes", {"uid": "race", "primaryKey": "id"}))
        self.finish(call(self.port, "PATCH", f"{INDEX}/settings", SETTINGS))
        start = time.monotonic()
        kind = {"Content-Type": "application/x-ndjson"}
        self.finish(call(self.port, "POST", f"{INDEX}/documents", payload, kind))
        seconds = time.monotonic() - start
        return {
            "version": call(self.port, "GET", "/version")["pkgVersion"],
            "import_s": seconds,
            "disk_mb": self.disk_bytes() / 1e6,
            "offers": call(self.port, "GET", f"{INDEX}/stats")["numberOfDocuments"],
        }

    def disk_bytes(self) -> int:
        return int(call(self.port, "GET", "/stats")["databaseSize"])

    def group_by_product(self) -> None:
        """For all later searches: this version takes it only as a setting of the index."""
        setting = {"distinctAttribute": "item_group_id"}
        self.finish(call(self.port, "PATCH", f"{INDEX}/settings", setting))

    def request(self, query: Query) -> tuple[str, Json]:
        body: Json = {"matchingStrategy": "all", "facets": query.facets}
        body["hitsPerPage"] = PAGE  # with `limit`, the total is an estimate
        if query.text:
            body["q"] = f"{query.text} "  # without the space, the last word is a prefix
        else:
            category = query.category.replace('"', '\\"')
            prices = f"price {query.low * 100} TO {query.high * 100}"
            body["filter"] = [f'category = "{category}"', "availability = in_stock", prices]
            body["sort"] = ["price:asc"]
        return f"{INDEX}/search", body

    def total(self, answer: Json) -> int:
        return int(answer["totalHits"])
