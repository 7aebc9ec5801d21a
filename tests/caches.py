"""A shop with private prices, its server's counts, and a real Varnish with the shipped VCL."""

import json
import re
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime

from database_servers import do_without, find_program
from harness import ROOT, TIMEOUT_SECONDS, Client, wait_until

CATALOG = "/v1/catalogs/main"
SEARCH = f"{CATALOG}/search"
CHANNELS = {"acme": {"currency": "EUR"}, "other": {"currency": "EUR"}}
CONTRACT = {"id": "contract", "type": "discount", "percent": "50", "channels": ["acme"]}


def feed(price="10.00"):
    rows = (
        f"{i},Shirt {i},{('Norvik', 'Zed')[i % 2]},{('red', 'blue', 'green')[i % 3]},{price} EUR,3"
        for i in range(30)
    )
    return "id,title,brand,color,price,cost\n" + "\n".join(rows) + "\n"


def apply(aisle, **sections):
    aisle.run("apply", aisle.write("config.json", json.dumps(sections)))


def open_shop(aisle):
    aisle.run("import", aisle.write("shop.csv", feed()))
    apply(aisle, pricing={"channels": CHANNELS, "rules": [CONTRACT]})
    return aisle


def count(server, sample):
    """The sum of the samples that start so."""
    found = re.findall(rf"^aisle_{re.escape(sample)}\S* (\d+)$", server.get("/metrics").text, re.M)
    assert found, sample
    return sum(map(int, found))


def is_hit(reply, cache="aisle"):
    assert reply.status == 200, reply.text
    return reply.headers["Cache-Status"] == f"{cache}; hit"


def lifetime(reply, directive):
    return int(re.search(rf"\b{directive}=(\d+)", reply.headers["Cache-Control"])[1])


def instant(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def sleep_until(seconds):
    time.sleep(max(0, seconds - time.time()))


@contextmanager
def varnish(folder, port, backend_port):
    """Yields a connection to it."""
    program = find_program("Varnish", "varnishd", "/usr/sbin")
    rules = folder / "aisle.vcl"
    shipped = (ROOT / "packaging/aisle.vcl").read_text()
    rules.write_text(shipped.replace('"7700"', f'"{backend_port}"'))
    command = [program, "-F", "-j", "none", "-T", "none", "-a", f"127.0.0.1:{port}", "-f", rules]
    command += ["-n", folder / "varnish", "-s", "malloc,16m", "-p", "thread_pool_min=10"]
    log = folder / "varnish.log"

    def answers():
        if process.poll() is not None and "Could not load VMOD xkey" in log.read_text():
            do_without("Varnish", "varnish-modules is not installed")
        assert process.poll() is None, log.read_text()
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with log.open("wb") as out:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=out)
    try:
        wait_until(answers)
        with closing(Client("127.0.0.1", port)) as client:
            yield client
    finally:
        process.terminate()
        process.wait(TIMEOUT_SECONDS)
