"""A shop in which every answer can be checked, whatever else is changing at that moment.

Beside the generated feed, `season` is released in editions whose offers follow from their number,
and each till keeps the same number of offers and the same sum of stock through all its writes.
"""

import base64
import http.client
import json
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from servers import HOST, BenchError, Json

TIMEOUT_SECONDS = 300
BRAND = "Zzyzx"  # which is no word of the generated feed
IN_SEASON = 'source = "season"'
DISCOUNTS = (10, 20, 30)
TILLS = ("till-1", "till-2")
TILL_OFFERS = 20
TILL_STOCK = 1000
SECRET = "whsec_" + base64.b64encode(bytes(range(32))).decode()


def require(is_so: object, what: str, seen: object) -> None:
    if not is_so:
        raise BenchError(f"expected {what}, and got {str(seen)[:2000]}")


def season_prices(edition: int) -> dict[str, Decimal]:
    """By id, cheapest first."""
    return {f"s{n}": Decimal(100 + 10 * n + edition % 10) for n in range(60 + edition % 7)}


def season_feed(edition: int) -> bytes:
    rows = [
        f"{name},{BRAND} parka,{BRAND},{BRAND} > Shelf {edition % 3},{price}.00 EUR,{edition}\n"
        for name, price in season_prices(edition).items()
    ]
    return ("id,title,brand,category,price,edition\n" + "".join(rows)).encode()


def pricing(discount: int, markup: int) -> Json:
    """The customer's channel comes and goes with the markup."""
    channels = {name: {"currency": "EUR", "public": True} for name in ("de", "outlet")}
    sale = {"id": "sale", "type": "discount", "percent": discount, "match": {"source": ["season"]}}
    return {
        "channels": channels | {f"customer-{markup}": {"extends": "outlet"}},
        "rules": [
            sale | {"channels": ["de"]},
            {"id": "margin", "type": "markup", "percent": markup, "channels": ["outlet"]},
        ],
    }


class Receiver(ThreadingHTTPServer):
    """Keeps each offer's delivered price with the highest sequence number."""

    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__((HOST, 0), Delivery)
        self.lock = threading.Lock()
        self.latest: dict[tuple[str, str], tuple[int, str | None]] = {}
        self.batches = 0

    def take(self, items: list[Json]) -> None:
        with self.lock:
            self.batches += 1
            for item in items:
                key = item["source"], item["id"]
                if item["sequence"] > self.latest.get(key, (0, None))[0]:
                    self.latest[key] = item["sequence"], item["price"]

    def prices(self) -> dict[tuple[str, str], str]:
        with self.lock:
            return {key: price for key, (_, price) in self.latest.items() if price is not None}


class Delivery(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.take(json.loads(body)["data"]["prices"])
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def receiving() -> Iterator[Receiver]:
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=[0.05]).start()
        try:
            yield receiver
        finally:
            receiver.shutdown()


class Shop:
    """The data folder, ready to be served."""

    def __init__(
        self, command: list[str], feed: Path, receiver: Receiver, merge_after: int
    ) -> None:
        """`command` is the program with its --data."""
        self.command, self.feed, self.receiver = command, feed, receiver
        prices = pricing(DISCOUNTS[0], markup=0)
        webhook = {"url": f"http://{HOST}:{receiver.server_port}/", "secret": SECRET}
        prices["channels"]["de"]["deliver"] = {"webhook": webhook}
        season = feed.with_name("season.csv")
        season.write_bytes(season_feed(0))
        settings = {
            "catalog": {"currency": "EUR", "merge_after": merge_after},
            "sources": {"shop": {"path": str(feed)}, "season": {"path": str(season)}},
            "pricing": prices,
            "events": {"retention_days": 1},
            "search": {
                "rules": [{"id": "black", "boost": 'color = "Black"'}],
                "popularity": {"schedule": "never"},
            },
        }
        self.run("apply", "-", given=json.dumps(settings))
        self.run("import")
        offer = {"title": "lamp", "price": "5.00", "stock": TILL_STOCK // TILL_OFFERS}
        puts = [
            {"op": "put", "source": till, "id": str(number), "offer": offer}
            for till in TILLS
            for number in range(TILL_OFFERS)
        ]
        self.run("write", "-", given="\n".join(map(json.dumps, puts)))
        self.key: str = self.run("keys", "create", "--role", "admin")["key"]

    def run(self, *arguments: str, given: str = "") -> Json:
        ended = subprocess.run(
            [*self.command, "--json", *arguments],
            input=given,
            capture_output=True,
            text=True,
            timeout=10 * TIMEOUT_SECONDS,
            check=False,
        )
        require(ended.returncode == 0, f"{arguments} to succeed", ended.stderr + ended.stdout)
        return dict(json.loads(ended.stdout))


class Link:
    """One thread's connection, on which every request has to succeed."""

    REQUESTS_PER_CONNECTION = 50  # the server has a thread for each
    MOST_IDLE_SECONDS = 10  # well before the server hangs up

    def __init__(self, port: int, key: str | None = None) -> None:
        self.connection = http.client.HTTPConnection(HOST, port, timeout=TIMEOUT_SECONDS)
        self.headers = {"Authorization": f"Bearer {key}", "If-Match": "*"} if key else {}
        self.requests = 0
        self.cache_hits = 0
        self.used_at = 0.0

    def fetch(self, method: str, path: str, body: Json | bytes | None = None) -> bytes:
        payload = json.dumps(body).encode() if isinstance(body, dict) else body
        if time.monotonic() - self.used_at > self.MOST_IDLE_SECONDS:
            self.connection.close()
        self.connection.request(method, path, payload, self.headers)
        reply = self.connection.getresponse()
        text = reply.read()
        require(reply.status < 300, f"{method} {path} to succeed", (reply.status, text, body))
        self.used_at = time.monotonic()
        self.requests += 1
        self.cache_hits += "hit" in reply.headers.get("Cache-Status", "")
        if self.requests % self.REQUESTS_PER_CONNECTION == 0:
            self.connection.close()
        return text

    def ask(self, method: str, path: str, body: Json | bytes | None = None) -> Json:
        return dict(json.loads(self.fetch(method, f"/v1/catalogs/main{path}", body) or "{}"))

    def get(self, path: str, **parameters: object) -> Json:
        return self.ask("GET", f"{path}?{urlencode(parameters)}")

    def search(self, **parameters: object) -> Json:
        return self.ask("POST", "/search", parameters)
