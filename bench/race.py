"""What the sides of a comparison share: one feed, and the same requests sent in the same way."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from servers import HOST, BenchError, Json, call, say
from workloads import COMPARED_QUERIES, Query

WRK_SCRIPT = Path(__file__).with_name("requests.lua")


class Engine(Protocol):
    port: int
    warm_up_s: int

    def request(self, query: Query) -> tuple[str, Json]: ...
    def total(self, answer: Json) -> int: ...


@dataclass(frozen=True)
class Race:
    feed: Path
    scratch: Path
    seed: int
    seconds: int

    def drive(self, engine: Engine, queries: list[Query]) -> Json:
        """Warms up, then measures over four connections."""
        requests = [engine.request(query) for query in queries]
        answers = [call(engine.port, "POST", *request) for request in requests[:COMPARED_QUERIES]]
        listed = self.scratch / "requests"
        listed.write_text("".join(f"{path} {json.dumps(body)}\n" for path, body in requests))
        options = ["-t1", "-c4", "--timeout", "30s", "-s", str(WRK_SCRIPT)]
        options += [f"http://{HOST}:{engine.port}", "--", str(listed)]
        for duration in (engine.warm_up_s, self.seconds):
            output = subprocess.check_output(["wrk", f"-d{duration}s", *options], text=True)
        rate, p99, errors = map(float, output.split("RESULT")[1].split())
        if errors:
            raise BenchError(f"{errors:.0f} requests failed")
        return {"per_s": rate, "p99_ms": p99, "totals": list(map(engine.total, answers))}

    def drive_all(self, engine: Engine, mixes: dict[str, list[Query]]) -> Json:
        figures = {}
        for name, queries in mixes.items():
            say(f"{type(engine).__name__}: {name}, {engine.warm_up_s} + {self.seconds} s")
            figures[name] = self.drive(engine, queries)
        return figures
