"""A loopback proxy in front of a real OpenSearch node, which injects faults and can speak TLS.

with faulty_proxy(cluster.url) as proxy:
    proxy.fault = lambda call: refusal(429) if call.is_bulk else None
"""

import json
import ssl
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import TIMEOUT_SECONDS
from opensearch_servers import OpenSearch

HANG = "hang"  # until the caller gives up
CUT = "cut"  # the connection closes with no answer
BUSY = {"type": "rejected_execution_exception", "reason": "the queue is full"}


def refusal(status, error=BUSY):
    return status, json.dumps({"error": error, "status": status}).encode()


@dataclass
class Call:
    node: OpenSearch
    method: str
    path: str
    headers: dict
    body: bytes

    @property
    def is_bulk(self):
        """Of products: the control index is left out."""
        return "/_bulk" in self.path and b'"offer_count"' in self.body

    @property
    def ids(self):
        return [json.loads(line)["index"]["_id"] for line in self.body.splitlines()[::2]]

    def forward(self, body=None):
        reply = self.node.request(self.method, self.path, body or self.body or None)
        return reply.status, reply.body

    def refuse_items(self, is_refused, status=429, error=BUSY):
        """A 200 that hides failures. The other documents really are written."""
        lines, refused = self.body.splitlines(keepends=True), list(map(is_refused, self.ids))
        kept = b"".join(line for i, line in enumerate(lines) if not refused[i // 2])
        real = iter(json.loads(self.forward(kept)[1])["items"] if kept else [])
        failed = {"index": {"status": status, "error": error}}
        items = [failed if fails else next(real) for fails in refused]
        return 200, json.dumps({"items": items}, separators=(",", ":")).encode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = TIMEOUT_SECONDS

    def relay(self):
        proxy, length = self.server, int(self.headers.get("Content-Length", 0))
        call = Call(proxy.node, self.command, self.path, self.headers, self.rfile.read(length))
        if len(call.body) < length:
            return
        proxy.calls.append(call)
        answer = proxy.fault(call) or call.forward()
        if answer == HANG:
            self.rfile.read(1)
        if answer in (HANG, CUT):
            self.close_connection = True
            return
        self.send_response(answer[0])
        self.send_header("Content-Length", str(len(answer[1])))
        self.end_headers()
        self.wfile.write(answer[1])

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass


class FaultyProxy(ThreadingHTTPServer):
    """`fault(call)` gives (status, body), HANG, CUT, or None to pass the call on."""

    request_queue_size = 64

    def __init__(self, url, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.node, self.calls = OpenSearch(url), []
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        self.heal()
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)

    def handle_error(self, request, address):
        """Callers give up and nodes are killed, on purpose."""
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, address)

    def heal(self):
        self.fault = lambda _: None

    def sent_ids(self):
        return [name for call in self.calls if call.is_bulk for name in call.ids]


@contextmanager
def faulty_proxy(url, certificate=None):
    with FaultyProxy(url, certificate) as proxy:
        thread = threading.Thread(target=proxy.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
            thread.join()
