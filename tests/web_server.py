"""A loopback web server that plays a merchant's site or a webhook's receiver."""

import ssl
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from harness import TIMEOUT_SECONDS


@dataclass
class Request:
    target: str
    headers: Message
    body: bytes


@dataclass
class Answer:
    """`headers` may hold a Content-Length that the body does not keep."""

    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.answer(Request(self.path, self.headers, body))
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        with suppress(OSError):  # the client may have given up
            self.send_response(answer.status)
            for name, value in ({"Content-Length": len(body)} | answer.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def do_PURGE(self):
        self.do_GET()

    def log_message(self, *_):
        pass


class WebServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.log = []
        self.closing = threading.Event()

    def page(self, path, *answers):
        """Gives the answers in turn, and then the last for ever. Returns the URL.

        Each is an Answer, a body, or a function from a Request to one of those.
        """
        self.pages[path] = list(answers)
        return self.url + path

    def requests(self, path):
        return [request for request in self.log if urlsplit(request.target).path == path]

    def silence(self, _request):
        """An answer that does not come while the test runs."""
        self.closing.wait(2 * TIMEOUT_SECONDS)
        return Answer(status=503)

    def answer(self, request):
        answers = self.pages.get(urlsplit(request.target).path, [Answer(status=404)])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        self.log.append(request)
        answer = answer(request) if callable(answer) else answer
        return answer if isinstance(answer, Answer) else Answer(answer)


@contextmanager
def web_server(certificate=None):
    """`certificate` is a PEM file that has the key too."""
    with WebServer(certificate) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
            thread.join()
