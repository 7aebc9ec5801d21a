"""A running server tells of a failed write, sync or rename, serves a whole state, and recovers.

A sample of the calls is failed. With AISLE_EVERY_FAULT=1, each one is.
"""

import errno
import json
import random

import pytest

from delivering import Book
from failing_disk import CLEAR_ERROR, FOR_GOOD, IS_EXHAUSTIVE, FailingDisk
from harness import ENGINE, problem, wait_until
from releasing import configure, feed, send
from writing import Writes, json_lines, line

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(ENGINE != "embedded", reason="no cluster is written to"),
]

OFFERS = 4
SAMPLED_CALLS = 2
DETAILS = {"EIO": "the server's disk failed", "ENOSPC": "the server's disk is full"}


class Change:
    """Gives every offer the price of the next step, by a request that may fail."""

    settings = {}  # noqa: RUF012

    def __init__(self, aisle, disk):
        configure(aisle, catalog={"currency": "EUR"} | self.settings)
        send(aisle, feed(OFFERS))
        self.aisle, self.disk, self.step = aisle, disk, 0
        self.server = aisle.serve(env=disk.env())
        self.admin = Writes.to(aisle, self.server)

    @property
    def price(self):
        return f"{10 + self.step // 100}.{self.step % 100:02}"

    def ask(self, method, path, body=None):
        reply = self.admin.request(method, path, body)
        assert reply.status < 300, reply.text
        return reply.json

    def prepare(self):
        self.step += 1

    def served(self):
        answer = self.server.search()
        assert answer["total"] == OFFERS
        (price,) = {hit["price"] for hit in answer["hits"]}
        return price

    def stored(self):
        (price,) = {hit["price"] for hit in self.aisle.json("search")["hits"]}
        return price

    def refusal(self, reply, error):
        """What it says, which has to be clear. None if the change was made."""
        if reply.status < 300:
            return None
        assert problem(reply, 500)["detail"].startswith(DETAILS[error])
        assert "aisle-data" not in reply.text
        return reply.json["detail"]

    def is_finished(self):
        """Whether the server has done what follows from the request."""
        return True

    def first_call(self, calls):
        """Of those that are on trial."""
        return 1


class Write(Change):
    def send(self):
        offer = {"title": "Shirt", "price": self.price}
        puts = [line("put", "acme", str(key), offer) for key in range(OFFERS)]
        return self.admin.request("POST", "/offers/bulk", json_lines(puts).encode())


class Merge(Write):
    settings = {"merge_after": OFFERS}  # noqa: RUF012

    def is_finished(self):
        writes = self.ask("GET", "/status")["writes"]
        return writes["unmerged"] == 0 and writes["merge_error"] is None

    def first_call(self, calls):
        return calls.index("mkdir ") + 1


class Approval(Change):
    def prepare(self):
        super().prepare()
        self.ask("POST", "/sources/acme/upload?hold=true", feed(OFFERS, self.price).encode())
        self.snapshot = self.ask("GET", "/sources/acme")["snapshot"]

    def send(self):
        return self.admin.request("POST", "/sources/acme/approve", {"snapshot": self.snapshot})


class Upload(Change):
    def send(self):
        return self.admin.request("POST", "/sources/acme/upload", feed(OFFERS, self.price).encode())

    def refusal(self, reply, error):
        if reply.status == 503 and error == "ENOSPC":
            assert "the server's disk has no room for the file" in reply.json["detail"]
            return reply.json["detail"]
        if reply.status == 200 and (source := reply.json["sources"][0])["status"] == "failed":
            assert CLEAR_ERROR.search(source["error"])
            return source["error"]
        return super().refusal(reply, error)


class Delivery(Change):
    def __init__(self, aisle, disk):
        super().__init__(aisle, disk)
        self.target = aisle.write("out/prices.jsonl", "")
        channel = {"currency": "EUR", "deliver": {"file": str(self.target)}}
        configure(aisle, pricing={"channels": {"default": channel}})
        wait_until(self.is_finished)

    def send(self):
        rule = {"type": "price", "amount": self.price, "channels": ["default"]}
        headers = self.admin.headers | ({"If-Match": "*"} if self.step > 1 else {})
        return self.server.request("PUT", f"{self.admin.base}/pricing/rules/all", rule, headers)

    def is_finished(self):
        *lines, _ = self.target.read_text().split("\n")
        prices = [price for _, price, _ in Book(map(json.loads, lines)).prices.values()]
        jobs = self.ask("GET", "/jobs?limit=1")
        states = [one["state"] for one in jobs["targets"] + jobs["jobs"]]
        return prices == [self.price] * OFFERS and states == ["up_to_date", "done"]


def rehearse(change):
    """The calls that the change makes, once the files that it uses exist."""
    for _ in range(2):
        change.prepare()
        before = len(change.disk.calls())
        assert change.send().status < 300
        wait_until(change.is_finished)
    return change.disk.calls()[before:]


def chosen_calls(change, seed):
    """The first commit's sync is always among them, since its failure leaves a doubt."""
    calls = rehearse(change)
    numbers = range(change.first_call(calls), len(calls) + 1)
    if IS_EXHAUSTIVE:
        return numbers
    commit = next(n for n in numbers if calls[n - 1].startswith("sync") and ".db-" in calls[n - 1])
    return sorted({numbers[0], commit, *random.Random(seed).sample(numbers, SAMPLED_CALLS)})


def run_trial(change, number, error):
    """Gives whether anything failed. EIO strikes once, and ENOSPC until the disk is mended."""
    old = change.price
    change.prepare()
    logged = len(change.server.process.stderr)
    first = len(change.disk.calls()) + number

    def is_told():
        return bool(CLEAR_ERROR.search(change.server.process.stderr[logged:]))

    change.disk.fail(first, first if error == "EIO" else FOR_GOOD, getattr(errno, error))
    reply = change.send()
    refusal = change.refusal(reply, error)
    if refusal is None:
        assert change.served() == change.price
        wait_until(lambda: is_told() or change.is_finished())
    elif reply.status == 500:
        wait_until(is_told)
    assert change.served() in (old, change.price)
    print(f"call {number}, {change.disk.calls()[first - 1 : first]}: {reply.status}")

    change.disk.fail()
    if refusal and change.stored() == old:
        assert change.served() == old
        assert change.refusal(change.send(), error) is None
    wait_until(lambda: change.served() == change.price and change.is_finished())
    assert change.stored() == change.price
    change.aisle.run("verify")
    return bool(refusal) or is_told()


@pytest.mark.parametrize("kind", [Write, Merge, Approval, Upload, Delivery])
def test_a_server_survives_a_failing_disk(aisle, kind):
    change = kind(aisle, FailingDisk(aisle.folder))
    for error in DETAILS:
        assert sum(run_trial(change, number, error) for number in chosen_calls(change, error)) > 0
