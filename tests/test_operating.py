"""Metrics, logs, readiness, and clients that are too slow."""

import json
import socket
import subprocess
from contextlib import ExitStack, closing, suppress

import pytest

from harness import SERVING, Client, aisle_in, bearer, csv_feed, environment, problem, wait_until
from scraping import metrics

MAIN = "/v1/catalogs/main"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("shop")) as aisle:
        aisle.run("import", aisle.write("a.csv", csv_feed(100, title="Shirt " + "x" * 900)))
        yield aisle


def test_metrics_count_requests_under_bounded_labels_and_may_need_a_key(shop):
    server = shop.serve("--keyed-metrics")
    for target in (f"{MAIN}/offers/a/1", f"{MAIN}/offers/a/2", f"{MAIN}/offers/a/x", "/x", "/y"):
        server.get(target)
    server.request("BREW", "/healthz")
    problem(server.get("/metrics"), 401)
    problem(server.get("/metrics", bearer(shop, "search")), 403)
    found = metrics(server, bearer(shop, "admin"))
    offer = 'method="GET",route="/v1/catalogs/{catalog}/offers/{source}/{id}"'
    assert found["aisle_requests_total"] == {
        f'{offer},status="200"': 2,
        f'{offer},status="404"': 1,
        'method="GET",route="/metrics",status="401"': 1,
        'method="GET",route="/metrics",status="403"': 1,
        'method="other",route="other",status="404"': 2,
        'method="other",route="other",status="405"': 1,
    }
    buckets = found["aisle_request_duration_seconds_bucket"]
    counts = [count for labels, count in buckets.items() if labels.startswith(offer)]
    assert counts == sorted(counts)
    assert (
        buckets[f'{offer},le="+Inf"'] == found["aisle_request_duration_seconds_count"][offer] == 3
    )
    assert found["aisle_request_duration_seconds_sum"][offer] > 0


def test_json_logs_have_each_request_with_its_id_and_no_key(shop):
    headers = bearer(shop, "search")
    key = headers["Authorization"].split()[1]
    server = shop.serve("--log-format", "json", "--slow-ms", 0)
    replies = [
        server.get(f"{MAIN}/search", headers | {"X-Forwarded-For": "192.0.2.1"}, q="confidential"),
        server.get(f"/{key}", {"X-Request-Id": "edge-17"}),
        server.get("/healthz", {"X-Request-Id": 'a" b'}),
    ]
    server.stop()
    started, *lines = map(json.loads, server.process.stderr.splitlines())
    request_ids = [reply.headers["X-Request-Id"] for reply in replies]
    assert started["message"] == f"Serving on {server.url}"
    assert [line["request_id"] for line in lines] == request_ids
    assert request_ids[1] == "edge-17"
    assert request_ids[2].isalnum() and request_ids[2] != request_ids[0]
    assert [line["status"] for line in lines] == [200, 404, 200]
    assert (lines[0]["path"], lines[0]["key_id"]) == (f"{MAIN}/search", key.split("_")[1])
    assert lines[0]["client"] == "127.0.0.1"  # no proxy is trusted
    assert key.split("_")[2] not in server.process.stderr
    assert "confidential" not in server.process.stderr


def test_a_log_that_nobody_reads_holds_up_neither_requests_nor_stopping(shop):
    command = shop.command("serve", "--listen", "127.0.0.1:0", "--log-requests")
    with subprocess.Popen(
        command, cwd=shop.folder, env=environment(), stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            host, port = SERVING.search(process.stderr.readline()).groups()
            with closing(Client(host, int(port))) as client:
                for _ in range(200):  # twice what a pipe holds
                    assert client.get("/" + "x" * 500).status == 404
            process.terminate()
            assert wait_until(lambda: process.poll() is not None) and process.returncode == 0
        finally:
            process.kill()


def test_idle_dripping_and_deaf_clients_are_cut_off(shop):
    server = shop.serve("--client-timeout", 1)
    starts = [
        b"",
        b"GET /",
        b"GET /healthz HTTP/1.1\r\nHost: a\r\nX-Drip: ",
        f"POST {MAIN}/search HTTP/1.1\r\nHost: a\r\nContent-Length: 999999\r\n\r\n".encode(),
        f"GET {MAIN}/search?limit=100 HTTP/1.1\r\nHost: a\r\n\r\n".encode() * 200,
    ]

    def connections():
        with closing(server.connect()) as client:
            return metrics(client)["aisle_connections"][""]

    def drip_and_count():
        for link in links[1:4]:
            with suppress(OSError):
                link.send(b"x")
        return connections()

    with ExitStack() as stack:
        links = [stack.enter_context(socket.socket()) for _ in starts]
        for link, start in zip(links, starts, strict=True):
            link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            link.connect((server.host, server.port))
            link.sendall(start)
        wait_until(lambda: drip_and_count() == 1)
    assert metrics(server)["aisle_connections_cut_off_total"][""] >= 3


def test_a_server_is_ready_while_empty_but_not_when_no_catalog_opens(aisle, server):
    assert server.get("/readyz").status == 200
    aisle.run("import", aisle.write("a.csv", csv_feed(2)))
    for path in aisle.data.glob("catalogs/*/*/*"):
        path.write_bytes(b"damaged")
    assert "no catalog" in problem(server.get("/readyz"), 503)["detail"]
    assert server.get("/healthz").status == 200


@pytest.mark.parametrize(
    "flag", ["--workers=1", "--deadline-ms=soon", "--log-format=xml", "--trusted-proxy=10.0.0.0/40"]
)
def test_a_wrong_flag_is_named(aisle, flag):
    refused = aisle.run("serve", "--listen", "127.0.0.1:0", flag, status=2)
    assert flag.split("=")[0] in refused.stderr
