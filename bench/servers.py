"""Starting servers on loopback, and talking to them."""

import http.client
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

Json = dict[str, Any]
HOST = "127.0.0.1"
CORES = len(os.sched_getaffinity(0))
START_SECONDS = 180
STOP_SECONDS = 60


class BenchError(Exception):
    """Ends the run with a message and no figures."""


def say(step: str) -> None:
    print(f"bench: {step}", file=sys.stderr, flush=True)


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def call(
    port: int,
    method: str,
    path: str,
    body: Json | bytes | None = None,
    headers: dict[str, str] | None = None,
) -> Json:
    payload = json.dumps(body).encode() if isinstance(body, dict) else body
    with closing(http.client.HTTPConnection(HOST, port, timeout=3600)) as link:
        link.request(method, path, payload, {"Content-Type": "application/json"} | (headers or {}))
        reply = link.getresponse()
        text = reply.read()
    if reply.status >= 300:
        raise BenchError(f"{method} {path}: {reply.status} {text[:300]!r}")
    return dict(json.loads(text))


@contextmanager
def running(command: list[str], log: Path, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Runs a command with its output in `log`, and ends it afterwards."""
    with log.open("wb") as out:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=out, stderr=out, **options
        )
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def failure(what: str, log: Path) -> BenchError:
    return BenchError(f"{what}:\n{log.read_text(errors='replace')[-3000:]}")


def first_answer(
    process: subprocess.Popen[bytes], log: Path, ask: Callable[[], Json], pause: float
) -> Json:
    """Asks until the server takes the connection."""
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return ask()
        except ConnectionError:
            time.sleep(pause)
    raise failure("the server did not start", log)
