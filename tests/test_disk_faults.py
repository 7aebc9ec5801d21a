"""Whichever write, sync or rename fails, the error is clear and the old or new state is whole.

A sample of the calls is failed. With AISLE_EVERY_FAULT=1, each one is.
"""

import errno
import json
import random
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass

import pytest

from delivering import Book
from failing_disk import CLEAR_ERROR, FOR_GOOD, IS_EXHAUSTIVE, FailingDisk, can_mount, run_with_room
from harness import ENGINE, aisle_in
from releasing import configure, feed, send
from writing import json_lines, line

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(ENGINE != "embedded", reason="no cluster is written to"),
]

SAMPLED_CALLS = 3
COMMITS = 4


def offers(aisle):
    return aisle.export()


def offers_and_holds(aisle):
    return offers(aisle), [held["source"] for held in aisle.json("review")["sources"]]


def archived(aisle):
    """The offers that a restore gives."""
    aisle.run("restore", "out/shop.tar.zst", "--data", "restored")
    restored = aisle.export("--data", "restored")
    shutil.rmtree(aisle.folder / "restored")
    return restored


def delivered(aisle):
    """Half a line at the end is for the next delivery to cut off."""
    *lines, _ = (aisle.folder / "out/prices.jsonl").read_text().split("\n")
    return Book(map(json.loads, lines)).prices


def prepare_import(aisle):
    aisle.write("acme.csv", feed(21, moved=1, to="10.50"))


def prepare_approval(aisle):
    send(aisle, feed(21, moved=1, to="10.50"), "held", "--hold")


def prepare_merge(aisle):
    configure(aisle, catalog={"currency": "EUR", "merge_after": 2})
    puts = [line("put", "api", key, {"title": "lamp", "price": "5.00"}) for key in "abc"]
    aisle.write("writes.jsonl", json_lines([*puts, line("delete", "acme", "8")]))


def prepare_backup(aisle):
    aisle.run("backup", "out/shop.tar.zst")
    send(aisle, feed(21))


def prepare_delivery(aisle):
    target = {"file": str(aisle.folder / "out/prices.jsonl")}
    configure(aisle, pricing={"channels": {"de": {"currency": "EUR", "deliver": target}}})
    aisle.run("jobs", "run")
    send(aisle, feed(21, moved=1, to="10.50"))


@dataclass
class Task:
    prepare: Callable
    command: str
    state: Callable


TASKS = {
    "import": Task(prepare_import, "import acme.csv", offers),
    "approval": Task(prepare_approval, "approve acme", offers_and_holds),
    "merge": Task(prepare_merge, "write writes.jsonl", offers),
    "backup": Task(prepare_backup, "backup out/shop.tar.zst", archived),
    "delivery": Task(prepare_delivery, "jobs run", delivered),
}


class Trial:
    """Runs a task again and again from the same start."""

    def __init__(self, name, aisle, disk):
        self.name, self.task, self.aisle, self.disk = name, TASKS[name], aisle, disk
        self.start = aisle.folder.with_name("start")
        (aisle.folder / "out").mkdir()
        send(aisle, feed(20))
        self.task.prepare(aisle)
        shutil.copytree(aisle.folder, self.start)
        self.old = self.task.state(aisle)
        self.run(env=disk.env())
        self.calls = disk.calls()
        self.new = self.task.state(aisle)
        assert self.new != self.old

    def reset(self):
        shutil.rmtree(self.aisle.folder)
        shutil.copytree(self.start, self.aisle.folder)

    def run(self, **options):
        return self.aisle.run(*self.task.command.split(), **options)

    def check(self, ended):
        """What has to hold once the disk works again."""
        if ended.status != 0:
            assert ended.status == 1
            assert CLEAR_ERROR.search(ended.stderr + ended.stdout)
        self.aisle.run("verify")
        state = self.task.state(self.aisle)
        if ended.status == 0:
            assert state == self.new
        elif self.name == "delivery":  # which goes batch by batch
            assert self.old.keys() <= state.keys()
            assert state.items() <= self.old.items() | self.new.items()
        else:
            assert state in (self.old, self.new)
        if state != self.new:
            self.run()
            assert self.task.state(self.aisle) == self.new
            assert self.leftovers() == []

    def leftovers(self):
        """Files that `verify` does not know of."""
        stored = [path.name for path in self.aisle.data.rglob("*") if path.is_file()]
        known = self.aisle.json("verify")["files"]
        beside = {path.name for path in (self.aisle.folder / "out").iterdir()}
        return sorted(beside - {"shop.tar.zst", "prices.jsonl"}) + stored * (len(stored) != known)


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    return FailingDisk(tmp_path_factory.mktemp("disk"))


@pytest.fixture(scope="module", params=TASKS)
def trial(request, tmp_path_factory, disk):
    with aisle_in(tmp_path_factory.mktemp(request.param) / "shop") as aisle:
        yield Trial(request.param, aisle, disk)


def chosen_calls(calls, seed):
    """The last commits' syncs are always among them, since their failure leaves a doubt."""
    numbers = range(1, len(calls) + 1)
    if IS_EXHAUSTIVE:
        return numbers
    commits = [n for n in numbers if re.fullmatch(r"sync .*(catalog|jobs).db-wal", calls[n - 1])]
    return sorted({*commits[-COMMITS:], *random.Random(seed).sample(numbers, SAMPLED_CALLS)})


@pytest.mark.parametrize("error", ["EIO", "ENOSPC"])
def test_a_failed_call_leaves_the_old_or_the_new_state(trial, error):
    """EIO strikes once, and ENOSPC from then on."""
    failures = 0
    for number in chosen_calls(trial.calls, error):
        trial.reset()
        last = number if error == "EIO" else FOR_GOOD
        ended = trial.run(status=None, env=trial.disk.env(number, last, getattr(errno, error)))
        print(f"call {number}, {trial.disk.calls()[number - 1 : number]}: {ended.stderr}")
        trial.check(ended)
        failures += ended.status != 0
    assert failures > 0


@pytest.mark.skipif(not can_mount(), reason="this user may not make a mount namespace")
def test_a_full_disk_leaves_the_old_or_the_new_state(trial):
    statuses = set()
    for kibibytes in (*(range(0, 400, 8) if IS_EXHAUSTIVE else (0, 72, 104)), 2000):
        trial.reset()
        ended = run_with_room(trial.aisle, kibibytes, trial.task.command.split())
        print(f"{kibibytes} KiB: {ended.stderr}")
        trial.check(ended)
        statuses.add(ended.status)
    assert statuses == {0, 1}


def test_a_write_tells_of_its_failed_merge(aisle, disk):
    send(aisle, feed(20))
    prepare_merge(aisle)
    with aisle_in(aisle.folder / "rehearsal") as rehearsal:
        shutil.copytree(aisle.data, rehearsal.data)
        assert rehearsal.run("write", "../writes.jsonl", env=disk.env()).stderr == ""
        expected = offers(rehearsal)
    merging = next(n for n, call in enumerate(disk.calls(), 1) if call.endswith(".changes"))
    ended = aisle.run("write", "writes.jsonl", env=disk.env(merging, FOR_GOOD, errno.ENOSPC))
    assert "4 applied" in ended.stdout
    assert "live changes are stored, but their merge has to wait" in ended.stderr
    assert CLEAR_ERROR.search(ended.stderr)
    assert offers(aisle) == expected
