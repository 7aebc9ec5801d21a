"""tantivy is a library, so tantivy_program.py runs it, in the environment that has it."""

import json
import subprocess
from dataclasses import asdict
from pathlib import Path

from peer_documents import EXACT_FIELDS, WEIGHTS, documents, write_lines
from servers import BenchError, Json
from workloads import Query

PROGRAM = Path(__file__).with_name("tantivy_program.py")


def text_field(name: str) -> str:
    """A field has one tokenizer, so what is both searched and counted needs a second."""
    return f"{name}_words" if name in EXACT_FIELDS else name


def with_text_fields(document: Json) -> Json:
    return document | {text_field(name): document[name] for name in WEIGHTS if name in document}


class Tantivy:
    warm_up_s = 3

    def __init__(self, python: Path, scratch: Path) -> None:
        self.python = python
        self.folder = scratch / "tantivy"

    def run(self, task: str, given: Json) -> Json:
        command = [str(self.python), str(PROGRAM), task, str(self.folder)]
        done = subprocess.run(
            command, input=json.dumps(given), capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise BenchError(f"tantivy's {task} failed:\n{done.stderr[-3000:]}")
        return dict(json.loads(done.stdout))

    def load(self, feed: Path, scratch: Path) -> Json:
        """The clock covers indexing only: tantivy is handed finished JSON."""
        lines = scratch / "documents.ndjson"
        write_lines(lines, map(with_text_fields, documents(feed)))
        self.folder.mkdir()
        figures = self.run("import", {"lines": str(lines)})
        lines.unlink()
        size = sum(path.stat().st_size for path in self.folder.iterdir())
        return figures | {"disk_mb": size / 1e6}

    def drive(self, queries: list[Query], seconds: int) -> Json:
        given = {"queries": list(map(asdict, queries)), "seconds": [self.warm_up_s, seconds]}
        return self.run("search", given)
