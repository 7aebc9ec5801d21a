"""Sends requests at a fixed rate, whatever becomes of the earlier ones."""

import asyncio
import json
import re
import time
from collections import Counter
from dataclasses import dataclass

from servers import HOST, Json

MOST_CONNECTIONS = 900
LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)
Link = tuple[asyncio.StreamReader, asyncio.StreamWriter]


def encode(path: str, body: Json, key: str) -> bytes:
    payload = json.dumps(body).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: {HOST}\r\nAuthorization: Bearer {key}\r\n"
    return f"{head}Content-Length: {len(payload)}\r\n\r\n".encode() + payload


@dataclass
class Flood:
    port: int
    requests: list[bytes]
    per_s: float
    seconds: float

    def run(self) -> Counter[str]:
        """How many had each outcome: a status, `degraded`, `broken` or `unsent`."""
        return asyncio.run(self.send_all())

    async def exchange(self, request: bytes, idle: list[Link]) -> str:
        try:
            reader, writer = idle.pop() if idle else await asyncio.open_connection(HOST, self.port)
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            length = LENGTH.search(head)
            body = await reader.readexactly(int(length[1]) if length else 0)
        except (OSError, EOFError):
            return "broken"
        idle.insert(0, (reader, writer))  # each is used in turn, so none times out
        return "degraded" if b'"degraded":true' in body[:1024] else head[9:12].decode()

    async def send_all(self) -> Counter[str]:
        outcomes: Counter[str] = Counter()
        under_way: set[asyncio.Task[str]] = set()
        idle: list[Link] = []

        def note(task: asyncio.Task[str]) -> None:
            under_way.discard(task)
            outcomes[task.result()] += 1

        start = time.monotonic()
        for number in range(int(self.per_s * self.seconds)):
            await asyncio.sleep(max(0, start + number / self.per_s - time.monotonic()))
            if len(under_way) == MOST_CONNECTIONS:
                outcomes["unsent"] += 1
                continue
            request = self.requests[number % len(self.requests)]
            under_way.add(task := asyncio.create_task(self.exchange(request, idle)))
            task.add_done_callback(note)
        while under_way:
            await asyncio.wait(set(under_way))
        for _, writer in idle:
            writer.close()
        return outcomes
