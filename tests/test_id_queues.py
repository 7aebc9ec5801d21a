"""Queues of changed ids, on real Redis and RabbitMQ, with the rows in a real PostgreSQL."""

import json
import socket
import time
from contextlib import closing

import pytest

from churn import Churn, assert_in_step, create_shop, shop_source
from database_servers import PASSWORD
from following import (
    assert_becomes,
    follow,
    kill,
    letters,
    offers,
    start_server,
    upset,
    wait_for_error,
    wait_until_following,
)
from harness import wait_until
from queue_servers import RabbitMQ, Redis, running
from releasing import states

pytestmark = pytest.mark.upstream

BOTH = pytest.mark.parametrize(
    "queues", ["redis", pytest.param("rabbitmq", marks=pytest.mark.slow)], indirect=True
)


@pytest.fixture(scope="session")
def redis(tmp_path_factory):
    with running(Redis, tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="session")
def rabbitmq(tmp_path_factory):
    with running(RabbitMQ, tmp_path_factory.mktemp("rabbitmq")) as server:
        yield server


@pytest.fixture
def queues(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def shop(postgres):
    database = postgres.new_database()
    create_shop(database)
    return database


@pytest.fixture
def name(shop):
    """Of a queue or a list that no other test has."""
    return f"{shop.name}-changed"


def load(aisle, shop, settings):
    follow(aisle, shop=shop_source(shop, **settings))
    server = start_server(aisle)
    assert_in_step(aisle, shop)
    wait_until_following(aisle)
    return server


@pytest.mark.slow
@BOTH
def test_export_equals_the_database_after_kills_and_restarts(aisle, queues, shop, name):
    def announce(ids):
        def is_sent():
            try:
                queues.send(name, json.dumps(ids))
            except queues.errors:
                time.sleep(0.2)
                return False
            return True

        wait_until(is_sent)

    queues.create(name)
    follow(aisle, shop=shop_source(shop, batch_size=20, **queues.settings(name)))
    with Churn(shop, announce) as churn:
        upset(aisle, churn, queues.restart, shop.server.restart)
    assert_in_step(aisle, shop)


@BOTH
def test_ids_that_were_taken_and_not_committed_come_again(aisle, queues, shop, name):
    server = load(aisle, shop, queues.settings(name))
    shop.execute("UPDATE products SET title = 'New' WHERE id < 3")
    with closing(shop.connect()) as blocker:
        blocker.execute("BEGIN; LOCK products")
        queues.send(name, "0", "1", "2", "1")
        wait_until(lambda: shop.rows("SELECT FROM pg_locks WHERE NOT granted"))
        kill(server)
    assert offers(aisle)["1"]["title"] == "Shirt 1"
    server = aisle.serve()
    assert_in_step(aisle, shop)
    wait_until_following(aisle)
    server.stop()
    assert_becomes(lambda: queues.is_drained(name), True)


@BOTH
def test_each_form_of_message_is_read_and_a_bad_one_is_set_aside(aisle, queues, shop, name):
    load(aisle, shop, queues.settings(name))
    shop.execute(
        "UPDATE products SET title = 'New' WHERE id BETWEEN 1 AND 9",
        "DELETE FROM products WHERE id = 10",
        "UPDATE products SET title = NULL WHERE id = 11",
    )
    good = [" 1\n", '"2"', '[3, "4"]', '{"id": 5}', '{"ids": [6, 7]}', '[{"id": 8}]', "10", "11"]
    unknown = ["999", "1'; DROP TABLE products; --", "[]"]
    bad = ["", b"\xff", '{"id": ', '{"sku": 1}', "[9, 1.5]"]
    queues.send(name, *good, *unknown, *bad, "")
    found = letters(aisle, len(bad) + 1)
    assert sum("send an id such as 42" in letter["reason"] for letter in found) == len(bad)
    assert "11" in [letter["place"] for letter in found]

    shop.execute("UPDATE products SET title = 'Mended' WHERE id = 11")
    report = aisle.json("dead-letters", "replay", "shop", "--all", status=1)
    assert (report["replayed"], report["failed"]) == (1, len(bad))
    assert_in_step(aisle, shop)


@BOTH
def test_tls_needs_a_trusted_certificate_and_the_password(aisle, queues, shop, name):
    settings = shop_source(shop, **queues.settings(name))
    secure = queues.url.replace("://", "s://")
    secure = secure.replace(f"127.0.0.1:{queues.port}", f"localhost:{queues.tls_port}")
    trusting = settings | {"broker": secure, "ca_file": str(queues.certificate)}
    follow(
        aisle,
        shop=trusting | {"broker": "${BROKER}"},
        stranger=settings | {"broker": secure},
        misnamed=trusting | {"broker": secure.replace("localhost", "127.0.0.1")},
        forgetful=trusting | {"broker": secure.replace(PASSWORD, "wrong-word")},
    )
    server = aisle.serve(env={"BROKER": secure})
    wait_until_following(aisle)
    shop.execute("DELETE FROM products WHERE id = 1")
    queues.send(name, "1")
    assert_in_step(aisle, shop)
    is_redis = isinstance(queues, Redis)
    wait_for_error(aisle, "ca_file", "stranger")
    wait_for_error(aisle, "host name" if is_redis else "hostname", "misnamed")
    wait_for_error(aisle, "WRONGPASS" if is_redis else "ACCESS_REFUSED", "forgetful")
    assert "wrong-word" not in states(aisle)["forgetful"]["last_error"] + server.process.stderr


def test_a_restart_of_redis_has_every_row_read_again(aisle, redis, shop, name):
    kill(load(aisle, shop, redis.settings(name)))
    shop.execute("UPDATE products SET stock = 1", "DELETE FROM products WHERE id = 1")
    redis.send(name, *range(200))
    redis.restart()
    start_server(aisle)
    assert_in_step(aisle, shop)


def test_reconciliation_repairs_what_was_never_announced(aisle, redis, shop, name):
    load(aisle, shop, redis.settings(name))
    shop.execute("UPDATE products SET stock = 1 WHERE id = 2", "DELETE FROM products WHERE id = 1")
    aisle.run("reconcile")
    assert_in_step(aisle, shop, seconds=0)


def test_a_removed_source_gives_back_the_ids_that_it_held(aisle, redis, shop, name):
    server = load(aisle, shop, redis.settings(name) | {"batch_wait": "60s"})
    redis.send(name, "1")
    wait_until(lambda: not redis.client.exists(name))
    kill(server)
    aisle.run("sources", "remove", "shop")
    assert redis.client.keys(f"{name}*") == [name]
    assert redis.client.lrange(name, 0, -1) == ["1"]


@pytest.mark.slow
def test_a_queue_is_bound_and_made_again_if_it_is_deleted(aisle, rabbitmq, shop, name):
    binding = {"exchange": "amq.topic", "routing_key": [f"{name}.*"]}
    load(aisle, shop, rabbitmq.settings(name) | binding)
    shop.execute("DELETE FROM products WHERE id = 1")
    rabbitmq.send(f"{name}.deleted", "1", exchange="amq.topic")
    assert_in_step(aisle, shop)

    shop.execute("UPDATE products SET stock = 1")
    with rabbitmq.channel() as channel:
        channel.queue_delete(name)
    assert_in_step(aisle, shop)
    wait_for_error(aisle, name)
    wait_until_following(aisle)


@pytest.mark.slow
def test_a_quorum_queue_is_taken_as_it_is_and_a_shared_queue_is_refused(
    aisle, rabbitmq, shop, name
):
    rabbitmq.create(name, **{"x-queue-type": "quorum"})
    rabbitmq.create(f"{name}-shared")
    with rabbitmq.channel() as rival:
        rival.basic_consume(f"{name}-shared", print)
        follow(
            aisle,
            shop=shop_source(shop, **rabbitmq.settings(name)),
            second=shop_source(shop, **rabbitmq.settings(f"{name}-shared")),
        )
        start_server(aisle)
        wait_for_error(aisle, "exclusive use", "second")
        wait_until_following(aisle)
        shop.execute("DELETE FROM products WHERE id = 1")
        rabbitmq.send(name, "1")
        assert_in_step(aisle, shop)


def test_wrong_settings_and_a_broker_that_is_down_are_named(aisle, redis, shop, name):
    def refusal(**settings):
        document = json.dumps({"sources": {"shop": shop_source(shop, **settings)}})
        return aisle.run("apply", "-", stdin=document, status=1).stderr

    rabbitmq = {"type": "rabbitmq", "queue": name}
    assert "redis://" in refusal(**redis.settings(name) | {"broker": "127.0.0.1:1"})
    assert "amqp://" in refusal(**rabbitmq, broker=redis.url)
    assert "percent-encoded" in refusal(**rabbitmq, broker="amqp://me:p@127.0.0.1:1/w@127.0.0.1")
    assert "`exchange`" in refusal(**rabbitmq, broker="${URL}", routing_key="a")
    redis.client.set(name, "no list")
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as silent:
        closed.bind(("127.0.0.1", 0))
        down, mute = (f"127.0.0.1:{held.getsockname()[1]}" for held in (closed, silent))
        follow(
            aisle,
            shop=shop_source(shop, **redis.settings(name)),
            one=shop_source(shop, **redis.settings(name) | {"broker": f"redis://{down}"}),
            two=shop_source(shop, **rabbitmq, broker=f"amqp://{down}"),
            mute=shop_source(shop, **redis.settings(name) | {"broker": f"redis://{mute}"}),
            bare=shop_source(shop, **redis.settings(name) | {"broker": "${BARE}"}),
        )
        server = aisle.serve(env={"BARE": f"redis://:p@{down}/word@{down}"})
        wait_for_error(aisle, "percent-encoded", "bare")
        wait_for_error(aisle, "WRONGTYPE")
        wait_for_error(aisle, f"Redis at redis://{down}", "one")
        wait_for_error(aisle, f"RabbitMQ at amqp://{down}", "two")
        server.stop()


def test_an_id_matches_a_row_that_has_spaces_around_its_own(aisle, redis, shop, name):
    def titles():
        return {key: offer["title"] for key, offer in offers(aisle).items()}

    shop.execute(
        "CREATE TABLE items (sku varchar(20) PRIMARY KEY, title text)",
        "INSERT INTO items VALUES (' lead', 'Old'), (E'tail\\t', 'Old'), (' gone', 'Old')",
    )
    follow(aisle, shop=shop_source(shop, query="SELECT * FROM items", **redis.settings(name)))
    start_server(aisle)
    assert_becomes(titles, dict.fromkeys(("lead", "tail", "gone"), "Old"))
    shop.execute(
        "UPDATE items SET title = 'New'",
        "DELETE FROM items WHERE sku = ' gone'",
        "INSERT INTO items VALUES (' new ', 'New')",
    )
    redis.send(name, " lead", "tail", " gone", '" new "')
    assert_becomes(titles, dict.fromkeys(("lead", "tail", "new"), "New"), 10)
