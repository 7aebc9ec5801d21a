"""Aisle, as a user runs it. Its response cache is off."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from servers import HOST, BenchError, Json, call, failure, first_answer, free_port, running
from workloads import PAGE, Query

POLL_SECONDS = 0.001


class Aisle:
    warm_up_s = 3

    def __init__(self, binary: Path, scratch: Path) -> None:
        self.data = scratch / "aisle-data"
        self.log = scratch / "aisle.log"
        self.command = [str(binary), "--data", str(self.data)]
        self.port = free_port()
        self.server_id = 0  # the process of `serving`

    @contextmanager
    def importing(self, feed: Path) -> Iterator[subprocess.Popen[bytes]]:
        """Leaving the block waits for the import to end."""
        with running([*self.command, "import", str(feed), "--language", "en"], self.log) as process:
            yield process
            if process.wait() != 0:
                raise failure("the import failed", self.log)

    def load(self, feed: Path) -> Json:
        """The clock covers everything from raw CSV to a durable, searchable release."""
        start = time.monotonic()
        with self.importing(feed):
            pass
        seconds = time.monotonic() - start
        return {"import_s": seconds, "disk_mb": self.disk_mb(), "offers": self.offers()}

    def disk_mb(self) -> float:
        return sum(path.stat().st_size for path in self.data.rglob("*") if path.is_file()) / 1e6

    def offers(self) -> int:
        return int(
            json.loads(subprocess.check_output([*self.command, "status", "--json"]))["offers"]
        )

    @contextmanager
    def serving(self, first: Query) -> Iterator[Json]:
        """Yields the answer to `first` as soon as there is one."""
        options = ["serve", "--listen", f"{HOST}:{self.port}", "--cache-mb", "0"]
        path, body = self.request(first)
        with running([*self.command, *options], self.log) as process:
            self.server_id = process.pid
            yield first_answer(
                process, self.log, lambda: call(self.port, "POST", path, body), POLL_SECONDS
            )

    def request(self, query: Query) -> tuple[str, Json]:
        body: Json = {"q": query.text, "limit": PAGE, "facets": query.facets, "relax": False}
        body["group"] = "product" if query.grouped else "none"
        if query.condition:
            body["filter"] = query.condition
        if query.category:
            category = json.dumps(query.category, ensure_ascii=False)
            prices = f"price >= {query.low} AND price <= {query.high}"
            body["filter"] = f'category = {category} AND availability = "in_stock" AND {prices}'
            body["sort"] = "price:asc"
        return "/v1/catalogs/main/search", body

    def total(self, answer: Json) -> int:
        if answer["degraded"]:
            raise BenchError("Aisle answered in degraded mode")
        return int(answer["total"])
