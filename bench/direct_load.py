"""Loading an index without Aisle, from the very documents that Aisle sends."""

import http.client
import json
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from opensearch_side import BULK_THREADS
from servers import HOST, BenchError, Json, call

BATCH_BYTES = 4_000_000  # a file is closed once it has as many
INDEX = "/direct"
WHEN_LOADED = {"index.refresh_interval": None, "index.translog.durability": None}


class Recording:
    """An index's mappings and settings, and its documents as files of bulk requests."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index: Json = {}
        self.batches: list[Path] = []
        self.documents = 0
        self.lock = threading.Lock()

    def add(self, lines: bytes) -> int:
        """Returns how many documents they are."""
        count = lines.count(b"\n") // 2
        with self.lock:
            self.documents += count
            if not self.batches or self.batches[-1].stat().st_size >= BATCH_BYTES:
                self.batches.append(self.folder / f"bulk{len(self.batches)}")
            with self.batches[-1].open("ab") as out:
                out.write(lines)
        return count


@contextmanager
def recorder(node: int, recording: Recording) -> Iterator[int]:
    """Yields the port of a proxy that keeps bulk requests, and passes all others to the node."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self, body: bytes) -> tuple[int, bytes]:
            if "/_bulk" in self.path:
                items = [{"index": {"status": 201}}] * recording.add(body)
                return 200, json.dumps({"items": items}, separators=(",", ":")).encode()
            if self.command == "PUT" and b'"mappings"' in body:
                recording.index = json.loads(body)
                del recording.index["aliases"]
            with closing(http.client.HTTPConnection(HOST, node)) as link:
                link.request(self.command, self.path, body, {"Content-Type": "application/json"})
                reply = link.getresponse()
                return reply.status, reply.read()

        def do_GET(self) -> None:
            status, text = self.answer(self.rfile.read(int(self.headers["Content-Length"] or 0)))
            self.send_response(status)
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text)

        do_POST = do_PUT = do_DELETE = do_GET

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def load(node: int, index: Json, batches: list[Path]) -> tuple[float, int]:
    """The seconds up to a durable, searchable index, and its documents. It is then deleted."""

    def send(batch: Path) -> bool:
        reply = call(node, "POST", f"{INDEX}/_bulk?filter_path=errors", batch.read_bytes())
        return not reply["errors"]

    start = time.monotonic()
    call(node, "PUT", INDEX, index)
    with ThreadPoolExecutor(BULK_THREADS) as pool:
        if not all(pool.map(send, batches)):
            raise BenchError("OpenSearch refused some documents")
    call(node, "POST", f"{INDEX}/_flush")
    call(node, "PUT", f"{INDEX}/_settings", WHEN_LOADED)
    call(node, "POST", f"{INDEX}/_refresh")
    documents = call(node, "GET", f"{INDEX}/_count")["count"]
    seconds = time.monotonic() - start
    call(node, "DELETE", INDEX)
    return seconds, documents
