"""`type: kafka` on a real broker. tests/unit/test_sync_messages.c has more of the formats."""

import json
import socket
import time
from contextlib import closing

import pytest
from confluent_kafka import KafkaException, TopicPartition
from confluent_kafka.admin import NewPartitions

from database_servers import PASSWORD
from following import (
    assert_becomes,
    assert_titles,
    follow,
    kill,
    letters,
    offers,
    start_server,
    wait_for_error,
    wait_until_following,
)
from harness import wait_until
from kafka_broker import need_client_library
from old_formats import FORMATS, AisleAt, build_clock, fill_topic
from releasing import configure, states

pytestmark = pytest.mark.upstream


@pytest.fixture
def topic(request):
    return request.node.name


def source(broker, topic, **settings):
    watchful = {"topic.metadata.refresh.interval.ms": 200}
    return {"type": "kafka", "brokers": broker.address, "topic": topic, "settings": watchful} | (
        settings
    )


def put(key, title, **fields):
    return key, {"id": key, "title": title} | fields


def event(operation, time_ms, after=None, table="products", key=None):
    """Debezium's, without a schema."""
    origin = {"schema": "public", "table": table}
    value = {"op": operation, "ts_ms": time_ms, "source": origin, "before": None, "after": after}
    return key or (after and {"id": after["id"]}), value


def test_plain_offers_tombstones_and_bad_messages(aisle, broker, topic):
    broker.create(topic, 1)
    named = broker.address.replace("127.0.0.1", "localhost")  # which may have two addresses
    follow(aisle, shop=source(broker, topic, brokers=named))
    server = aisle.serve()
    broker.send(
        topic,
        put("0042", "Kettle", price="19.99", color="Red"),
        put("42", "Gone"),
        ("42", None),
        ("keyed", {"title": "Named by its key"}),
        (None, [{"id": "a", "title": "First"}, {"id": "b"}, {"id": "c", "title": "Third"}]),
        ({"id": "c"}, None),
        put("draft", "Draft"),
        put("draft", "Draft", status="draft"),
        ("x", "{not json"),
        (b"\xff", b"\0\0\0\0\x01\xfe"),
        ("0042", ""),
        (None, None),
        put("last", "Last"),
    )
    expected = {"0042": "Kettle", "keyed": "Named by its key", "a": "First", "last": "Last"}
    assert_titles(aisle, expected)
    hit = server.search(q="kettle")["hits"][0]
    assert (hit["price"], hit["currency"], hit["attributes"]) == ("19.99", "EUR", {"color": "Red"})
    reasons = {4: "row 2: title", 8: "JSON", 9: "Avro", 10: "empty", 11: "which offer"}
    for letter, (offset, reason) in zip(letters(aisle, 5), reasons.items(), strict=True):
        assert letter["place"] == f"{topic}/0@{offset}"
        assert reason in letter["reason"]

    # The good rows of a letter do not undo what came after it.
    assert aisle.json("dead-letters", "replay", "shop", "--all", status=1)["failed"] == 5
    assert_titles(aisle, expected)
    wait_until_following(aisle)
    assert states(aisle)["shop"]["waiting"] == 0


def test_a_letter_is_replayed_with_new_settings_and_never_over_a_later_message(
    aisle, broker, topic
):
    broker.create(topic, 1)
    follow(aisle, shop=source(broker, topic))
    server = start_server(aisle)
    unclear = {"price": "1,299"}
    broker.send(topic, put("1", "One", **unclear), put("2", "Old", **unclear), put("2", "New"))
    letters(aisle, 2)
    kill(server)
    follow(aisle, shop=source(broker, topic, locale="en-US"))
    assert aisle.json("dead-letters", "replay", "shop", "--all")["replayed"] == 2
    assert_titles(aisle, {"1": "One", "2": "New"})
    assert offers(aisle)["1"]["price"] == "1299.00"


def test_new_rules_and_a_source_that_comes_back_read_the_topic_again(aisle, broker, topic):
    broker.create(topic)
    follow(aisle, shop=source(broker, topic))
    aisle.serve()
    broker.send(topic, put("1", "One"), ("2", {"id": "2", "label": "Two"}))
    letters(aisle, 1)
    follow(aisle, shop=source(broker, topic, rules=[{"default": {"title": "Some", "brand": "B"}}]))
    assert_titles(aisle, {"1": "One", "2": "Some"})
    assert_becomes(lambda: offers(aisle)["1"].get("brand"), "B")
    letters(aisle, 0)

    aisle.run("sources", "remove", "shop")
    assert_titles(aisle, {})
    follow(aisle, shop=source(broker, topic))
    assert_titles(aisle, {"1": "One"})


def test_a_cold_start_from_a_compacted_topic_and_transactions(aisle, broker, topic):
    broker.create(
        topic, 1, cleanup_policy="compact", segment_ms="50", min_cleanable_dirty_ratio="0"
    )
    broker.send(topic, *(put(str(i % 20), f"Title {i}") for i in range(200)), ("0", None))

    def is_compacted():
        broker.send(topic, put("tick", "Tick"))
        return sum(key.isdigit() for _, key, _ in broker.read(topic)) == 20

    wait_until(is_compacted)
    producer = broker.producer(**{"transactional.id": topic})
    producer.init_transactions()
    for key, end in (("kept", producer.commit_transaction), ("undone", producer.abort_transaction)):
        producer.begin_transaction()
        producer.produce(topic, json.dumps(put(key, "Kept")[1]), key)
        producer.flush()
        end()
    follow(aisle, shop=source(broker, topic, batch_size=7))
    aisle.serve()
    wait_until_following(aisle)
    expected = {str(i): f"Title {180 + i}" for i in range(1, 20)}
    assert_titles(aisle, expected | {"tick": "Tick", "kept": "Kept"})
    assert states(aisle)["shop"]["waiting"] == 0


def test_a_key_that_moves_to_an_added_partition_keeps_its_latest_message(aisle, broker, topic):
    now = int(time.time() * 1000)
    broker.create(topic, 1, message_timestamp_after_max_ms=str(now * 2))
    broker.send(topic, put("far", "From the future"), timestamp=now * 2)
    follow(aisle, shop=source(broker, topic))
    aisle.serve()
    wait_until_following(aisle)
    broker.administer("create_partitions", NewPartitions(topic, 2))
    broker.send(topic, put("1", "New"), ("2", None), partition=1, timestamp=now)
    assert_titles(aisle, {"far": "From the future", "1": "New"})
    late = [put("1", "Old"), put("2", "Deleted"), put("3", "Last")]
    broker.send(topic, *late, partition=0, timestamp=now - 1000)
    broker.send(topic, put("3", "Its clock is behind"), partition=0, timestamp=now - 9000)
    assert_titles(aisle, {"far": "From the future", "1": "New", "3": "Its clock is behind"})


def test_deleted_messages_are_reported_and_a_new_topic_is_read_from_its_start(aisle, broker, topic):
    def recreate():
        broker.administer("delete_topics", topic)
        wait_until(is_created)

    def is_created():
        try:
            broker.create(topic, 1)
        except KafkaException:
            return False
        return True

    follow(aisle, shop=source(broker, topic))
    server = start_server(aisle)
    wait_for_error(aisle, f"Kafka has no topic {topic}")
    broker.create(topic, 2)
    broker.send(topic, put("1", "One"), partition=0)
    assert_titles(aisle, {"1": "One"})
    kill(server)

    broker.send(topic, put("2", "Missed"), put("2", "Missed"), put("3", "Three"), partition=0)
    broker.send(topic, put("5", "Missed"), partition=1)
    broker.administer("delete_records", TopicPartition(topic, 0, 3), TopicPartition(topic, 1, 1))
    server = start_server(aisle)
    assert_titles(aisle, {"1": "One", "3": "Three"})
    assert [gap["place"] for gap in letters(aisle, 2)] == [f"{topic}/0@1-2", f"{topic}/1@0-0"]

    # A smaller one, while it is followed. Its message is older, and still wins.
    recreate()
    broker.send(topic, put("1", "Second topic"), timestamp=int(time.time() * 1000) - 60000)
    assert_titles(aisle, {"1": "Second topic", "3": "Three"})
    kill(server)

    recreate()
    broker.send(topic, put("1", "Longer topic"), put("4", "Four"))
    start_server(aisle)
    assert_titles(aisle, {"1": "Longer topic", "3": "Three", "4": "Four"})


def test_a_truncate_removes_what_came_before_it_in_any_partition(aisle, broker, topic):
    def row(key, time_ms, **options):
        return event("c", time_ms, {"id": key, "title": "Row"}, **options)

    broker.create(topic)
    follow(aisle, shop=source(broker, topic, batch_size=2))
    server = start_server(aisle)
    broker.send(topic, *(row(key, 1000) for key in range(5)), row("after", 3000), partition=1)
    wait_until(lambda: "after" in offers(aisle))
    broker.send(topic, event("t", 2000), partition=0)
    assert_titles(aisle, {"after": "Row"})
    kill(server)
    start_server(aisle)
    broker.send(topic, row("late", 1500), row("last", 10**15), partition=2)
    assert_titles(aisle, {"after": "Row", "last": "Row"})

    broker.send(topic, row("shard", 5000, table="other"), event("t", 6000), partition=0)
    assert "several tables" in letters(aisle, 1)[0]["reason"]
    assert len(offers(aisle)) == 3


def test_a_delete_names_its_offer_through_the_map_and_the_table(aisle, broker, topic):
    def delete(before, table="products"):
        key, value = event("d", 2, key={"id": before["id"]}, table=table)
        return [(key, value | {"before": before}), (key, None)]

    broker.create(topic, 1)
    rows = [{"id": i, "code": str(i + 1), "title": "Row"} for i in range(3)]
    broker.send(topic, *(event("c", 1, row) for row in rows))
    broker.send(topic, *delete({"id": 0}, "orders"), *delete(rows[1]), *delete({"id": 2}))
    follow(
        aisle,
        shop=source(broker, topic, table="products"),
        coded=source(broker, topic, table="public.prod*", map={"id": "code"}),
    )
    aisle.serve()
    assert "REPLICA IDENTITY FULL" in letters(aisle, 1, "coded")[0]["reason"]
    assert_titles(aisle, {"1": "Row", "3": "Row"}, "coded")
    assert_titles(aisle, {"0": "Row"})


def test_canal_needs_its_table_and_follows_changes_of_key(aisle, broker, topic):
    def flat(kind, *rows, old=None, table="goods"):
        data = [{"id": key, "name": name, "price": "2.450"} for key, name in rows]
        place = {"database": "shop", "table": table, "mysqlType": {"price": "decimal(9,3)"}}
        return None, place | {"type": kind, "isDdl": not rows, "data": data or None, "old": old}

    broker.create(topic, 1)
    broker.send(
        topic,
        flat("INSERT", ("9", "An order"), table="orders"),
        flat("INSERT", ("8", "Truncated")),
        flat("TRUNCATE"),
        flat("INSERT", ("1", "One"), ("2", "Two"), ("5", "Five")),
        flat("UPDATE", ("3", "Two"), ("2", "One"), old=[{"id": "2"}, {"id": "1"}]),
        flat("DELETE", ("5", "Five")),
        flat("ALTER"),
        flat("TRUNCATE", table="orders"),
    )
    follow(aisle, shop=source(broker, topic))
    aisle.serve()
    wait_for_error(aisle, "table: shop.orders")
    follow(aisle, shop=source(broker, topic, table="goods"))
    assert_titles(aisle, {"2": "One", "3": "Two"})
    assert offers(aisle)["2"]["price"] == "2.45"
    letters(aisle, 0)


def test_tls_and_sasl_settings_are_passed_through(aisle, broker, topic):
    def secure(**changes):
        settings = {
            "security.protocol": "SASL_SSL",
            "sasl.mechanism": "PLAIN",
            "sasl.username": "shop",
            "sasl.password": "${KAFKA_PASSWORD}",
            "ssl.ca.location": str(broker.certificate),
        }
        kept = {name: value for name, value in (settings | changes).items() if value}
        return source(broker, topic, brokers=broker.secure_address, settings=kept)

    broker.create(topic)
    broker.send(topic, put("1", "One"))
    follow(
        aisle,
        shop=secure(),
        forgetful=secure(**{"sasl.password": "wrong-word"}),
        stranger=secure(**{"ssl.ca.location": None}),
    )
    aisle.serve(env={"KAFKA_PASSWORD": PASSWORD})
    assert_titles(aisle, {"1": "One"})
    wait_for_error(aisle, "Invalid username or password", "forgetful")
    wait_for_error(aisle, "certificate verify failed", "stranger")


def test_wrong_settings_and_a_broker_that_is_down_are_named(aisle):
    need_client_library()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = {"type": "kafka", "brokers": f"127.0.0.1:{closed.getsockname()[1]}", "topic": "a"}
        for wrong, reason in (
            ({"topic": "a b"}, "cannot name a topic"),
            ({"format": "avro"}, "debezium"),
            ({"column_types": {"price": "decimal"}}, "decimal(10,2)"),
            ({"settings": {"group.id": "a"}}, "its own offsets"),
            ({"settings": {"plugin.library.paths": "a"}}, "other code"),
        ):
            document = json.dumps({"sources": {"shop": down | wrong}})
            assert reason in aisle.run("apply", "-", stdin=document, status=1).stderr
        follow(aisle, shop=down, misspelt=down | {"settings": {"fetch.wait": 1}})
        aisle.serve()
        wait_for_error(aisle, "Connection refused")
        wait_for_error(aisle, "fetch.wait", "misspelt")


def test_records_from_debezium(aisle, broker, topic):
    broker.create(topic, 1)
    fields = {"amount": "money", "fee": "money", "at": "time"}
    types = {"amount": "decimal(10,2)", "at": "timestamp"}
    configure(
        aisle,
        catalog={"kind": "records", "fields": fields},
        sources={"shop": source(broker, topic, column_types=types)},
    )
    aisle.serve()
    broker.send(
        topic,
        event("c", 1, {"id": 1, "amount": "+DE=", "fee": "1.250", "at": 1798797600000120}),
        event("c", 2, {"id": 2, "fee": "R123"}),
    )
    assert "the column fee is a decimal in base64" in letters(aisle, 1)[0]["reason"]
    expected = {"amount": "-19.99", "fee": "1.25", "at": "2027-01-01T10:00:00.00012Z"}
    assert_becomes(lambda: offers(aisle), {"1": {"source": "shop", "id": "1"} | expected})


def test_a_checkpoint_of_each_stored_format_is_resumed(tmp_path, broker):
    """A topic that was read again from its start would change the first title."""
    fill_topic(broker, "goods", "Read again")
    broker.send("goods", put("K3", "Keg"))
    clock = build_clock(tmp_path)
    for fixture in FORMATS:
        with closing(AisleAt(tmp_path / fixture.name, clock)) as then:
            then.unpack(fixture)
            then.serve(env={"KAFKA": broker.address})
            assert_becomes(
                lambda then=then: [offer["title"] for offer in then.export("--catalog", "topic")],
                ["Kettle", "Kite", "Keg"],
            )
