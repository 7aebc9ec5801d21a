"""Taking events: what is stored, who may send how much, and how long it is kept."""

import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness import aisle_in, bearer, problem, wait_until

CATALOG = "/v1/catalogs/main"
DAY = 86400
FEEDS = {
    "acme": "id,title,brand,category,price,gtin\n"
    "A1,Bravia,Sony,TV > LED,500 EUR,4006381333931\nA2,Kettle,Bosch,Home,20 EUR,\n",
    "bolt": "id,title,brand,category,price,gtin\nB1,Bravia,Sony,TV > LED,450 EUR,4006381333931\n",
}
SETTINGS = """
catalog: {products_by: [gtin]}
pricing: {channels: {trade: {currency: EUR}}}
"""


def stock(aisle):
    aisle.run("import", *(aisle.write(f"{name}.csv", feed) for name, feed in FEEDS.items()))
    aisle.run("apply", "-", stdin=SETTINGS)


def post(client, events, key=None):
    return client.post(f"{CATALOG}/events", {"events": events}, key)


def views(prefix, count, **members):
    return [{"id": f"{prefix}{i}", "type": "view", **members} for i in range(count)]


def load(aisle, events, **options):
    return aisle.json("events", "load", "-", stdin="\n".join(map(json.dumps, events)), **options)


def events_file(aisle):
    [path] = aisle.data.glob("catalogs/*/events.db")
    return path


def stored_ids(aisle):
    with closing(sqlite3.connect(events_file(aisle))) as store:
        return [row[0] for row in store.execute("SELECT id FROM events ORDER BY number")]


def stored_bytes(aisle):
    return b"".join(path.read_bytes() for path in aisle.data.glob("catalogs/*/events.db*"))


class Shop:
    def __init__(self, aisle, *flags):
        stock(aisle)
        self.aisle = aisle
        self.admin = bearer(aisle, "admin")
        self.writer = bearer(aisle, "write")
        self.server = aisle.serve(*flags)

    def rows(self, **parameters):
        asked = {"from": "events", **parameters}
        reply = self.server.post(f"{CATALOG}/aggregate", asked, self.admin)
        assert reply.status == 200, reply.text
        return [list(row.values()) for row in reply.json["rows"]]

    def values(self, key, *fields):
        [row] = self.rows(filter=f'id = "{key}"', group_by=list(fields))
        return row[:-1]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("events")) as aisle:
        yield Shop(aisle, "--log-requests")


def test_a_replayed_batch_changes_nothing(shop):
    batch = views("replayed", 3, visitor="replay")
    assert post(shop.server, [*batch, batch[0]]).json == {
        "accepted": 3,
        "duplicates": 1,
        "errors": [],
    }
    again = post(shop.server, [event | {"type": "click"} for event in batch])
    assert again.json == {"accepted": 0, "duplicates": 3, "errors": []}
    assert shop.rows(filter='visitor = "replay"', group_by="type") == [["view", 3]]


def test_batches_that_race_store_each_id_once(shop):
    def send(client):
        batches = (views(f"race{turn}-", 5, visitor="racer") for turn in range(5))
        return sum(post(client, batch, shop.writer).json["accepted"] for batch in batches)

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(send, [shop.server.connect() for _ in range(6)])) == 25
    assert shop.rows(filter='visitor = "racer"') == [[25]]


def test_a_beacon_leaves_no_trace_of_its_sender(shop):
    before = shop.server.get(f"{CATALOG}/search", q="bravia").headers["ETag"]
    headers = {"Content-Type": "text/plain;charset=UTF-8", "User-Agent": "Telltale/1.0"}
    reply = post(shop.server, views("beacon", 1), headers | {"X-Request-Id": "the-beacon"})
    assert reply.json["accepted"] == 1
    post(shop.server, views("by-admin", 1), shop.admin)
    log = shop.server.process
    [line] = wait_until(lambda: [line for line in log.stderr.splitlines() if "the-beacon" in line])
    for telltale in ("127.0.0.1", "Telltale"):
        assert telltale not in line
        assert telltale.encode() not in stored_bytes(shop.aisle)
    assert "POST" not in str(shop.aisle.json("audit"))
    assert shop.server.get(f"{CATALOG}/search", q="bravia").headers["ETag"] == before


def test_a_beacon_needs_no_response_version(aisle):
    stock(aisle)
    aisle.run("apply", "-", stdin="api: {versions: {v1: {}}, require_version: true}")
    assert post(aisle.serve(), views("e", 1)).json["accepted"] == 1


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"id": None}, "id is missing"),
        ({"id": "x" * 129}, "over 128 bytes"),
        ({"type": "like"}, "click_out or purchase"),
        ({"visitor": "a\0b"}, "zero byte"),
        ({"visiter": "a"}, "did you mean visitor"),
        ({"query": "q" * 513}, "over 512 bytes"),
        ({"query": ["tv"]}, "one value"),
        ({"time": "yesterday"}, "time is like"),
        ({"time": "2001-01-01"}, "write key"),
        ({"time": "2999-01-01"}, "ahead"),
        ({"results": -1}, "whole number"),
        ({"quantity": 1001}, "from 1 to 1000"),
        ({"amount": "1,99"}, "amount is like"),
        ({"amount": 0.1 + 0.2}, "four decimals"),
        ({"amount": "1", "currency": "EURO"}, "such as EUR"),
        ({"offer": "A1"}, "names no source"),
        ({"source": "acme"}, "needs `offer`"),
        ({"product": "A1"}, "a hit's `product`"),
        ({"channel": "trade"}, "not public, or there is none"),
        ({"channel": "nowhere"}, "not public, or there is none"),
    ],
)
def test_a_faulty_event_is_listed_and_the_rest_are_kept(shop, members, words):
    good = {"id": f"good {hash(str(members))}", "type": "view"}
    answer = post(shop.server, [good, {"id": "bad", "type": "view", **members}, 7]).json
    assert (answer["accepted"], answer["duplicates"]) == (1, 0)
    assert [listed["index"] for listed in answer["errors"]] == [1, 2]
    assert words in answer["errors"][0]["message"]


@pytest.mark.parametrize("body", [b"", b"[]", b'{"events": {}}', b'{"events": [], "x": 1}', b"{"])
def test_a_body_that_is_no_batch_is_refused(shop, body):
    assert "events" in problem(shop.server.post(f"{CATALOG}/events", body), 400)["detail"]


def test_times_queries_and_amounts_are_stored_in_one_form(shop):
    now = int(time.time()) - 60
    written = time.strftime("%Y-%m-%dT%H:%M:%S.250+02:00", time.gmtime(now + 7200))
    events = [
        {"time": written, "query": " Große\u00a0 TV\t", "amount": "0.10"},
        {"time": now + 0.5, "query": "GROSSE tv", "amount": 0.2, "currency": "eur"},
        {"time": now * 1000, "query": "grosse tv", "amount": 300, "currency": "JPY"},
    ]
    post(shop.server, [a | b for a, b in zip(views("form", 3, visitor="f"), events, strict=True)])
    stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(now))
    assert shop.rows(filter='visitor = "f"', group_by="time,query", sum="amount") == [
        [stamp, "grosse tv", "EUR", 2, "0.30"],
        [stamp, "grosse tv", "JPY", 1, "300"],
    ]
    for condition, count in {
        f'time = "{stamp}"': 3,
        f'time > "{stamp}"': 0,
        f'time <= "{written}"': 3,
        'amount > 0.15 AND currency = "EUR"': 1,
        "trusted = false AND NOT merchant EXISTS": 3,
    }.items():
        assert shop.rows(filter=f'visitor = "f" AND {condition}') == [[count]], condition


def test_the_offer_is_filled_in(shop):
    product = shop.server.search(q="bravia")["hits"][0]["product"]
    named = {
        "apart": {"source": "acme", "offer": "A1"},
        "joined": {"offer": "acme/A1"},
        "cheapest": {"product": product},
        "of-source": {"product": product, "source": "acme"},
    }
    post(shop.server, [{"id": key, "type": "click", **offer} for key, offer in named.items()])
    for key in named:
        offer = ["bolt", "B1"] if key == "cheapest" else ["acme", "A1"]
        assert shop.values(key, "merchant", "offer", "product") == [*offer, product]
        assert shop.values(key, "brand", "category", "trusted") == ["Sony", "TV > LED", "false"]
    for condition in ('categories = "tv"', 'category = "TV > LED"', 'brand = "sony"'):
        assert shop.rows(filter=f'type = "click" AND {condition}', q="sony") == [[4]], condition


def test_an_offer_out_of_reach_is_like_one_that_does_not_exist(shop):
    narrow = bearer(shop.aisle, "search", "--filter", 'brand = "Bosch"')
    product = shop.server.search(q="bravia")["hits"][0]["product"]
    named = [
        {"offer": "acme/A1"},
        {"offer": "acme/A9"},
        {"product": product},
        {"product": "0" * 32},
    ]
    for number, offer in enumerate(named):
        reply = post(shop.server, views(f"reach{number}-", 1, **offer), narrow)
        assert reply.json == {"accepted": 1, "duplicates": 0, "errors": []}
        assert shop.values(f"reach{number}-0", "merchant", "brand", "product") == [None] * 3
    post(shop.server, views("reached", 1, offer="acme/A2"), narrow)
    assert shop.values("reached0", "merchant", "brand") == ["acme", "Bosch"]


def test_a_write_key_names_only_its_sources_and_may_name_offers_that_are_gone(shop):
    key = bearer(shop.aisle, "write", "--source", "acme")
    events = views("gone", 1, offer="acme/A9") + views("foreign", 1, offer="bolt/B1")
    [refusal] = post(shop.server, events, key).json["errors"]
    assert refusal["index"] == 1
    assert "does not open the source bolt" in refusal["message"]
    assert shop.values("gone0", "merchant", "offer", "brand") == ["acme", "A9", None]


def test_a_key_with_a_scope_reads_no_events(shop):
    for terms in (("write", "--source", "acme"), ("search", "--filter", 'brand = "Bosch"')):
        key = bearer(shop.aisle, *terms)
        problem(shop.server.post(f"{CATALOG}/aggregate", {"from": "events"}, key), 403)
        problem(shop.server.get(f"{CATALOG}/reports/by-merchant", key), 403)


def test_only_a_write_key_loads_history_in_bulk(shop):
    history = views("history", 101, time=int(time.time()) - 30 * DAY)
    for key in (None, bearer(shop.aisle, "search")):
        assert "at most 100 events" in problem(post(shop.server, history, key), 413)["detail"]
    padded = json.dumps({"events": history}).encode() + b" " * 1100000
    problem(shop.server.connect().post(f"{CATALOG}/events", padded), 413)
    problem(shop.server.post(f"{CATALOG}/events", b'{"events": []}' + b" " * 300000), 413)
    assert shop.server.post(f"{CATALOG}/events", padded, shop.writer).json["accepted"] == 101


def test_the_public_is_bounded_by_client_and_by_day(aisle):
    shop = Shop(aisle, "--trusted-proxy", "127.0.0.1")
    aisle.run("apply", "-", stdin="events: {public_per_minute: 5, public_per_day: 12}")

    def send(client, events):
        return post(shop.server, events, {"X-Forwarded-For": f"192.0.2.{client}"})

    assert send(1, views("a", 5)).status == 200
    refused = send(1, views("b", 4))
    assert "5 events a minute" in problem(refused, 429)["detail"]
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    assert send(2, views("a", 5)).json["duplicates"] == 5
    assert send(3, views("b", 5)).json["accepted"] == 5
    assert "public_per_day" in problem(send(4, views("c", 3)), 429)["detail"]
    assert send(5, views("c", 2)).json["accepted"] == 2
    assert "public_per_day" in problem(post(aisle.serve(), views("d", 1)), 429)["detail"]
    assert post(shop.server, views("d", 20), shop.writer).json["accepted"] == 20
    assert len(stored_ids(aisle)) == 32


def test_the_command_loads_lines_and_names_the_faulty_ones(shop):
    lines = ["\ufeff" + json.dumps(views("line", 1)[0]), "", "{oops", '{"id": "x"}', "x" * 2**21]
    path = shop.aisle.write("e.jsonl", "\r\n".join([*lines, *map(json.dumps, views("line", 2))]))
    result = shop.aisle.run("events", "load", path, "--json", status=1)
    assert (result.json["accepted"], result.json["duplicates"]) == (2, 1)
    assert [listed["line"] for listed in result.json["errors"]] == [3, 4, 5]
    assert "e.jsonl:4: type is search" in result.stderr


def test_aggregations_follow_the_store_batch_by_batch(shop):
    total = 0
    for turn, count in enumerate([1, 1, 40, 2, 1, 1, 300, 3, 1, 1, 1, 90]):
        batch = views(f"step{turn}-", count, visitor="stepper", position=turn, channel="trade")
        assert load(shop.aisle, batch)["accepted"] == count
        total += count * turn
        assert shop.rows(filter='visitor = "stepper"', sum="position")[0][1] == str(total)
    assert shop.rows(channel="trade") == [[442]]
    asked = ("aggregate", "--from", "events", "--channel", "trade", "--distinct", "position")
    assert list(shop.aisle.json(*asked)["rows"][0].values()) == [442, 12]
    wrong = shop.server.post(f"{CATALOG}/aggregate", {"from": "clicks"}, shop.admin)
    assert problem(wrong, 400)["parameter"] == "from"


def test_expired_events_are_not_counted_and_are_then_erased(aisle):
    shop = Shop(aisle)
    assert shop.rows() == [[0]]
    now = int(time.time())
    old = {"id": "old", "type": "search", "query": "secret", "time": now - 3 * DAY}
    load(aisle, [old, {"id": "new", "type": "search", "query": "tv"}])
    assert shop.rows() == [[2]]
    assert b"secret" in stored_bytes(aisle)
    aisle.run("apply", "-", stdin="events: {retention_days: 1}")
    wait_until(lambda: b"secret" not in stored_bytes(aisle), 10)
    assert "has expired" in load(aisle, [old], status=1)["errors"][0]["message"]

    # The first is indexed along with events that last, and the second by itself.
    brief = old | {"id": "brief", "time": int(time.time()) - DAY + 2}
    assert post(shop.server, [brief, *views("v", 4, query="tv")], shop.writer).json["accepted"] == 5
    shop.rows()
    assert post(shop.server, [brief | {"id": "alone"}], shop.writer).json["accepted"] == 1
    wait_until(lambda: shop.rows(group_by="query") == [["tv", 5]], 10)
    assert [row["query"] for row in aisle.json("events", "report", "top-queries")["rows"]] == ["tv"]
    assert aisle.json("events", "expire") == {"deleted": 2}
    load(aisle, views("v", 6, query="tv"))
    assert shop.rows(group_by="query") == [["tv", 7]]
    assert len(stored_ids(aisle)) == 7


def test_events_are_backed_up_and_verified(aisle):
    stock(aisle)
    load(aisle, views("kept", 3, visitor="somebody"))
    aisle.run("backup", "all.backup")
    aisle.run("restore", "all.backup", "--data", "copy")
    assert aisle.json("aggregate", "--from", "events", "--data", "copy")["total"] == 3
    path = events_file(aisle)
    path.write_bytes(path.read_bytes().replace(b"somebody", b"somebodz", 1))
    [damage] = aisle.json("verify", status=1)["damaged"]
    assert (damage["kind"], damage["state"]) == ("events", "lost")
