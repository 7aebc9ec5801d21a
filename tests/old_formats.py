"""Opens the data folders that make_format_fixture.py has kept, and asks them their questions.

A question is {"get": PATH} with an optional "key", {"delivered": FILE}, or {"run": ARGUMENTS} with
an optional "stdin". A command's "prints" is "rows" if their order is free, and null if only its
success counts. A fixture keeps each question with the "answer" that it got.
"""

import json
import os
import subprocess
import tarfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from harness import Aisle, environment

FIXTURES = Path(__file__).with_name("fixtures") / "formats"
FORMATS = sorted(FIXTURES.iterdir(), key=lambda path: int(path.name))

# Keys, holds, events and campaigns all end, so a fixture is made and opened at fixed times.
MADE_AT = datetime(2026, 3, 2, 9, tzinfo=UTC)
OPENED_AT = MADE_AT + timedelta(hours=1)


def build_clock(folder):
    library = folder / "shifted_clock.so"
    source = Path(__file__).with_name("shifted_clock.c")
    compiler = os.environ.get("CC", "cc")
    subprocess.run([compiler, "-shared", "-fPIC", "-Wall", "-o", library, source], check=True)
    return library


def fill_topic(broker, topic, first_title):
    """A checkpoint knows its topic by the last message, which is therefore always the same."""
    broker.create(topic, 1, retention_ms=-1)
    offers = [("K1", first_title), ("K2", "Kite")]
    messages = [(key, {"id": key, "title": title, "price": "9.00"}) for key, title in offers]
    broker.send(topic, *messages, timestamp=int(MADE_AT.timestamp() - 60) * 1000)


def parse_lines(lines):
    return [json.loads(line) if line.startswith(("{", "[")) else line for line in lines]


class AisleAt(Aisle):
    """Its commands and servers share a clock that starts at `moment`."""

    def __init__(self, folder, clock, moment=OPENED_AT):
        super().__init__(folder)
        self.env = {
            "LD_PRELOAD": str(clock),
            "CLOCK_SHIFT": str(int(moment.timestamp() - time.time())),
            "ASAN_OPTIONS": environment()["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
        }

    def run(self, *arguments, env=None, **options):
        return super().run(*arguments, env=self.env | (env or {}), **options)

    def start(self, *arguments, env=None, **options):
        return super().start(*arguments, env=self.env | (env or {}), **options)

    def unpack(self, fixture):
        with tarfile.open(fixture / "data.tar.xz") as archive:
            archive.extraction_filter = lambda member, _: member  # it is our own
            archive.extractall(self.data)

    def ask(self, question):
        if "run" in question:
            printed = self.run(*question["run"], stdin=question.get("stdin", "")).stdout
            read = {"lines": parse_lines, "rows": sorted, None: lambda _: None}
            return read[question.get("prints", "lines")](printed.splitlines())
        if "get" in question:
            server = self.servers[0] if self.servers else self.serve()
            key = {"Authorization": f"Bearer {question['key']}"} if "key" in question else None
            reply = server.get(question["get"], key)
            return {"status": reply.status, "body": reply.json}
        return self.take_delivery(self.folder / question["delivered"])

    @staticmethod
    def take_delivery(path):
        """What has arrived since the last time. The shares come in any order."""
        items = [json.loads(line) for line in path.read_text().splitlines()]
        path.write_text("")
        return sorted(items, key=lambda item: (item["source"], item["id"]))


def within(answer, recorded):
    """The answer without the members that have been added since the recording."""
    if isinstance(answer, dict) and isinstance(recorded, dict):
        return {name: within(answer[name], recorded[name]) for name in recorded if name in answer}
    if isinstance(answer, list) and isinstance(recorded, list) and len(answer) == len(recorded):
        return list(map(within, answer, recorded))
    return answer
