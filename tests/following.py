"""What the tests of sources that follow a broker share."""

import signal
import subprocess
import time

from harness import wait_until
from releasing import configure, states


def follow(aisle, **sources):
    configure(aisle, catalog={"currency": "EUR"}, sources=sources)


def start_server(aisle, env=None):
    """One that may be killed."""
    return aisle.start("serve", "--listen", "127.0.0.1:0", env=env)


def kill(process):
    assert process.stop(signal.SIGKILL) == -signal.SIGKILL


def assert_becomes(read, expected, seconds=60):
    deadline = time.monotonic() + seconds
    while (found := read()) != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    assert found == expected


def offers(aisle, source="shop"):
    """By id. There are none before the first release."""
    if aisle.run("export", status=None).status != 0:
        return {}
    return {offer["id"]: offer for offer in aisle.export() if offer["source"] == source}


def assert_titles(aisle, expected, source="shop"):
    assert_becomes(lambda: {key: o["title"] for key, o in offers(aisle, source).items()}, expected)


def letters(aisle, count, source="shop"):
    """Waits until there are that many."""
    assert_becomes(lambda: aisle.json("dead-letters", "list", source)["total"], count)
    return aisle.json("dead-letters", "list", source)["dead_letters"]


def wait_for_error(aisle, text, source="shop"):
    def error():
        found = states(aisle)[source].get("last_error") or ""
        return text if text in found else found

    assert_becomes(error, text)


def wait_until_following(aisle, source="shop"):
    def progress():
        state = states(aisle)[source]
        return state["state"], state["lag_ms"], state["error"]

    assert_becomes(progress, ("following", 0, None))


def upset(aisle, churn, *restarts):
    """Kills, restarts of each upstream and a reindex, while the database changes."""
    server = start_server(aisle)
    wait_until(lambda: offers(aisle))
    for restart in restarts:
        churn.advance()
        kill(server)
        server = start_server(aisle)
        churn.advance()
        reindex = aisle.start("reindex")
        restart()
        assert reindex.wait() == 0, reindex.stderr

    # These come last, so that no load after a restart can make up for what a kill lost.
    for _ in range(3):
        kill(server)
        server = start_server(aisle)
        wait_until(lambda server=server: is_at_work(aisle, server))
        churn.advance(30)


def is_at_work(aisle, server):
    state = states(aisle)["shop"]
    return "Serving" in server.stderr and state["state"] == "following" and state["changes"]


def make_certificate(path, name="IP:127.0.0.1"):
    """A key and its self-signed certificate for loopback, in one file."""
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=server -addext".split()
    request += [f"subjectAltName={name}", "-keyout", path, "-out", path]
    subprocess.run(request, check=True, capture_output=True)
    path.chmod(0o644)
    return path
