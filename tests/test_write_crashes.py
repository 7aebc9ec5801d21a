"""No acknowledged write is lost, and the store always opens. AISLE_SEED=N tries other writes."""

import http.client
import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest

from harness import BINARY, bearer, csv_feed
from power_loss import ForgetfulDisk
from writing import Clerk, Writes

SEED = int(os.environ.get("AISLE_SEED", "1"))
# A killed process reports no leaks, so the slow sanitized build has little to add after a few.
CRASHES = 40 if b"__asan_init" in BINARY.read_bytes() else 200
FEED_OFFERS = 30


def until_cut_off(step, writes):
    with suppress(OSError, http.client.HTTPException):
        while True:
            step(writes)


def reindex(writes):
    reply = writes.request("POST", "/reindex")
    assert reply.status == 200, reply.text


class Ordeal:
    def __init__(self, aisle, disk=None):
        self.aisle = aisle
        self.disk = disk
        self.env = disk and disk.env
        self.rng = random.Random(SEED)
        self.merges_cut = 0
        self.clerks = [Clerk(random.Random(f"{SEED} {name}"), name, 15) for name in "abc"]
        run = partial(aisle.run, env=self.env)
        run("apply", "-", stdin="catalog: {currency: EUR, merge_after: 8, keep_releases: 2}")
        run("import", aisle.write("feed.csv", csv_feed(FEED_OFFERS)))
        self.headers = bearer(aisle, "admin")
        if disk:
            disk.sync_all()

    def restart(self, env=None):
        server = self.aisle.serve(env=env or self.env)
        self.aisle.servers.remove(server)
        self.check(server.search(limit=1000, group="none")["hits"])
        self.rng.choice(self.clerks).assert_versions_hold(Writes(server, self.headers))
        return server

    def check(self, offers):
        assert sum(offer["source"] == "feed" for offer in offers) == FEED_OFFERS
        for clerk in self.clerks:
            clerk.assert_nothing_lost(offers)

    def crash(self, env=None):
        server = self.restart(env)
        earlier_jobs = self.jobs()
        steps = [clerk.write for clerk in self.clerks] + [reindex] * (self.rng.random() < 0.2)
        with ThreadPoolExecutor(len(steps)) as pool:
            running = [
                pool.submit(until_cut_off, step, Writes(server.connect(), self.headers))
                for step in steps
            ]
            try:
                self.wait_for_a_moment_to_kill()
            finally:
                status = server.process.stop(signal.SIGKILL)
        for client in (server, *server.clients):
            client.close()
        for each in running:
            each.result()
        assert status == -signal.SIGKILL, server.process.stderr
        assert server.process.stderr.count("\n") == 1, server.process.stderr
        self.merges_cut += reindex not in steps and bool(self.jobs() - earlier_jobs)
        if self.disk:
            self.disk.lose_power()

    def jobs(self):
        return set(self.aisle.data.glob("catalogs/*/work/*"))

    def wait_for_a_moment_to_kill(self):
        """By progress, so that a slow build is killed at the same kinds of point."""
        goal = self.progress() + self.rng.randint(1, 80)
        deadline = time.monotonic() + 5
        while self.progress() < goal and time.monotonic() < deadline:
            time.sleep(0.001)
        time.sleep(self.rng.random() * 0.004)

    def progress(self):
        return sum(max(clerk.acknowledged[1].values(), default=0) for clerk in self.clerks)

    def survive(self, crashes):
        for number in range(crashes):
            try:
                self.crash()
                if number % 20 == 19:
                    self.check(self.aisle.export(env=self.env))
            except Exception as failure:
                failure.add_note(f"AISLE_SEED={SEED}, crash {number}")
                raise
        assert self.progress() > 10 * crashes
        assert self.merges_cut >= crashes / 20, "too few kills fell within a merge"
        assert self.aisle.json("status")["index"]["unmerged"] < self.progress() / 4


@pytest.mark.slow
def test_kills_at_random_points(aisle):
    Ordeal(aisle).survive(CRASHES)


@pytest.mark.slow
def test_power_cuts_at_random_points(aisle):
    Ordeal(aisle, ForgetfulDisk(aisle)).survive(CRASHES)


def test_a_power_cut_shows_a_missing_sync(aisle):
    ordeal = Ordeal(aisle, ForgetfulDisk(aisle))
    ordeal.crash()
    ordeal.crash(ordeal.env | {"SYNCS_DO_NOTHING": "1"})
    with pytest.raises(AssertionError, match="an acknowledged write was lost"):
        ordeal.check(aisle.export())


def test_a_new_data_folder_survives_a_power_cut(aisle):
    disk = ForgetfulDisk(aisle)
    put = '{"op": "put", "source": "a", "id": "1", "offer": {"title": "Mug", "price": "3 EUR"}}'
    aisle.run("write", "-", stdin=put, env=disk.env)
    aisle.run("import", aisle.write("feed.csv", csv_feed(2)), env=disk.env)
    disk.lose_power()
    assert [offer["title"] for offer in aisle.export()] == ["Mug", "Shirt 0", "Shirt 1"]
