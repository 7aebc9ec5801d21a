"""Deliveries to Kafka."""

import json
import signal
import socket

import pytest

from delivering import NO_KNIVES, Book, deliver, listed, sale, stock
from harness import wait_until
from kafka_broker import need_client_library

pytestmark = pytest.mark.upstream


@pytest.fixture(scope="session", autouse=True)
def client_library():
    need_client_library()


@pytest.mark.slow
def test_kills_in_mid_delivery_to_a_real_broker(aisle, broker):
    env = {"BROKERS": broker.address, "CODEC": "zstd"}
    kafka = {"brokers": "${BROKERS}", "topic": "prices"}

    def is_under_way(number):
        jobs = aisle.json("jobs")["jobs"]
        return len(jobs) == number and jobs[0]["done"] > 0

    stock(aisle, 6000)
    slowly = {"kafka": kafka | {"settings": {"linger.ms": 200}}, "batch_size": 20}
    for number, rules in enumerate(([], [sale(10), NO_KNIVES], []), start=1):
        deliver(aisle, slowly, *rules)
        server = aisle.start("serve", "--listen", "127.0.0.1:0", env=env)
        wait_until(lambda number=number: is_under_way(number))
        assert server.stop(signal.SIGKILL) == -signal.SIGKILL
        job = aisle.json("jobs")["jobs"][0]
        assert job["done"] < job["total"]

    # A batch is larger than the client's queue.
    settings = {"compression.type": "${CODEC}", "queue.buffering.max.messages": 100}
    deliver(aisle, {"kafka": kafka | {"settings": settings}}, NO_KNIVES)
    stock(aisle, 6000, first=500)
    aisle.run("jobs", "run", env=env)

    messages = [(place, key, json.loads(value)) for place, key, value in broker.read("prices")]
    assert Book(item for _, _, item in messages).prices == listed(aisle)
    assert all(key == f"shop/{item['id']}" for _, key, item in messages)
    homes = {(key, place) for place, key, _ in messages}
    assert len(homes) == len(dict(homes)), "an offer stays in one partition"
    assert len({place for _, place in homes}) == 3


def test_a_wrong_setting_and_a_broker_that_is_down_are_named(aisle):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        kafka = {"brokers": f"127.0.0.1:{closed.getsockname()[1]}", "topic": "prices"}
        stock(aisle, 100)
        deliver(aisle, {"kafka": kafka | {"settings": {"lingers.ms": 1}}})
        assert "lingers.ms" in aisle.run("jobs", "run", status=1).stderr
        hasty = {"settings": {"message.timeout.ms": 100}}
        deliver(aisle, {"kafka": kafka | hasty, "parallel": 16})
        assert "Connection refused" in aisle.run("jobs", "run", status=1).stderr

        deliver(aisle, {"kafka": kafka | {"settings": {"message.timeout.ms": 0}}}, sale(10))
        server = aisle.serve()
        wait_until(lambda: len(aisle.json("jobs")["jobs"]) == 2)
        server.stop()  # although its messages would wait for ever
