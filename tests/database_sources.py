"""What the tests of database sources share. The source is always called `shop`."""

import json
import signal

from churn import WATCH, Churn, assert_in_step, create_shop, shop_source
from following import assert_becomes
from harness import wait_until

SECONDS = 60
NO_GUARDS = {"max_drop": "off", "allow_empty": True}


def configure(aisle, source, status=0):
    return aisle.run("apply", "-", stdin=json.dumps({"sources": {"shop": source}}), status=status)


def replicated(database, **settings):
    return shop_source(database, **{"type": "postgres", "watch": WATCH} | settings)


def polled(database, **settings):
    return shop_source(database, **{"type": database.kind, "poll": {}} | settings)


def state_of(aisle):
    (found,) = aisle.json("sources", "list")["sources"]
    return found


def wait_for_error(aisle, words):
    """The source's error, once it has these words."""
    errors = []

    def latest():
        errors.append(state_of(aisle)["error"] or "")
        return words if words in errors[-1] else errors[-1]

    assert_becomes(latest, words, SECONDS)
    return errors[-1]


def wait_for_reconciliation(aisle, *statuses, seconds=SECONDS):
    reports = []

    def verdict():
        state = state_of(aisle)
        reports.append(state["reconciliation"] or {})
        return statuses if reports[-1].get("status") in statuses else state

    assert_becomes(verdict, statuses, seconds)
    return reports[-1]


def follow(aisle, source):
    """A server, once the first load is done."""
    configure(aisle, source)
    server = aisle.serve()
    wait_for_reconciliation(aisle, "in_step", "repaired")
    return server


def reconcile(aisle, *arguments, status=0):
    (report,) = aisle.json("reconcile", *arguments, status=status)["sources"]
    return report


def offers_of(aisle):
    return {offer["id"]: offer for offer in aisle.export()}


def kill(aisle, server):
    aisle.servers.remove(server)
    server.process.stop(signal.SIGKILL)
    server.close()


def survive_upheaval(aisle, database, source, **manner):
    """Random writes, from before the first load, through kills, restarts and a reindex."""
    create_shop(database)
    configure(aisle, source)
    with Churn(database, **manner) as churn:
        for commits in (5, 20, 60):
            server = aisle.serve()
            churn.advance(commits)
            kill(aisle, server)
        server = aisle.serve()
        wait_for_reconciliation(aisle, "in_step", "repaired")
        for crash in (False, True):
            churn.advance()
            database.server.restart(crash)
            churn.advance()
            aisle.run("reindex")
        wait_until(lambda: state_of(aisle)["state"] == "following")
        churn.advance(200)
        kill(aisle, server)
        churn.advance()
        server = aisle.serve()
        churn.advance(200)
    assert_in_step(aisle, database)
    assert server.search(group="none")["total"] == len(aisle.export())
    assert state_of(aisle)["dead_letters"] == 0
