"""The reports on events, against a naive model and by hand."""

import csv
import json
import os
import random
import time

import pytest

import event_model
from harness import aisle_in, bearer, problem

SEED = int(os.environ.get("AISLE_SEED", "1"))
HOUR = 3600
START = int(time.time()) - 30 * 24 * HOUR
QUERIES = ["tv", "TV ", "oled  tv", "Oled TV", "Straße", "STRASSE", "", "=1+1", *"abcdefgh"]
CATEGORIES = ["TV > LED", "TV", "Home", None]


def random_event(dice, number, offers):
    kind = dice.choice(["search", "search", "view", "click", "click_out", "purchase"])
    maybe = {
        "visitor": (0.8, f"v{dice.randrange(4)}"),
        "channel": (0.3, "uk"),
        "query": (0.95 if kind == "search" else 0.3, dice.choice(QUERIES)),
        "results": (0.8, dice.randrange(3)),
        "search_id": (0.1 if kind == "search" else 0.4, f"e{dice.randrange(400)}"),
    }
    event = {"id": f"e{number}", "type": kind, "time": START + dice.randrange(120) * 4 * HOUR}
    event |= {name: value for name, (chance, value) in maybe.items() if dice.random() < chance}
    return event | (dice.choice(offers) if kind != "search" else {"of_product": None})


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    offers = [{"of_product": None}, {"source": "old", "offer": "1", "of_product": "gone"}]
    with aisle_in(tmp_path_factory.mktemp("reports")) as aisle:
        for source in ("acme", "bolt"):
            feed = "id,group_id,title,price,category\n"
            for number, category in enumerate(CATEGORIES):
                feed += f"{number},g{number // 2},Thing,5 EUR,{category or ''}\n"
                known = {"of_product": (source, number // 2), "of_category": category}
                offers.append({"source": source, "offer": str(number), **known})
            aisle.run("import", aisle.write(f"{source}.csv", feed))
        aisle.run("apply", "-", stdin="pricing: {channels: {uk: {currency: EUR}}}")
        dice = random.Random(SEED)
        events = [random_event(dice, number, offers) for number in range(400)]
        sent = [{k: v for k, v in event.items() if not k.startswith("of_")} for event in events]
        aisle.run("events", "load", "-", stdin="\n".join(map(json.dumps, sent)))
        server, admin = aisle.serve(), bearer(aisle, "admin")

        def ask(name, **parameters):
            return server.get(f"/v1/catalogs/main/reports/{name}", admin, **parameters)

        yield aisle, ask, events


def iso(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


@pytest.mark.parametrize("name", event_model.REPORTS)
def test_a_report_equals_the_model(shop, name):
    _, ask, events = shop
    since, until = START + 40 * HOUR, START + 400 * HOUR
    cases = [
        ({}, events),
        ({"channel": "uk"}, [event for event in events if "channel" in event]),
        (
            {"since": iso(since), "until": iso(until)},
            [event for event in events if since <= event["time"] < until],
        ),
    ]
    for parameters, counted in cases:
        expected = event_model.report(name, counted)
        assert len(expected) > 2
        assert ask(name, **parameters).json["rows"] == expected, f"seed {SEED}: {parameters}"
        first = ask(name, limit=2, **parameters).json
        assert (first["rows"], first["total"]) == (expected[:2], len(expected))


def test_rates_count_searches_and_a_purchase_follows_its_click(aisle):
    aisle.run("import", aisle.write("a.csv", "id,title,price\n1,TV,5 EUR\n"))
    assert aisle.json("events", "report", "by-query")["rows"] == []
    offer = {"offer": "a/1", "visitor": "ann"}
    events = [
        *({"type": "search", "query": "TV", "visitor": name} for name in ("ann", "bob", "cy")),
        {"type": "click", "search_id": "0", **offer},
        {"type": "click", "query": "tv", **offer},
        {"type": "click_out", "query": "tv"},
        {"type": "purchase", **offer},
        {"type": "purchase", "offer": "a/1", "visitor": "bob"},
    ]
    lines = (json.dumps(event | {"id": number}) for number, event in enumerate(events))
    aisle.run("events", "load", "-", stdin="\n".join(lines))
    table = aisle.run("events", "report", "by-query", "--since", "1h").stdout
    assert table.splitlines()[1].split() == ["tv", *"321121", "0.666667", "0.333333"]


def test_csv_has_no_formulas_and_is_the_same_everywhere(shop):
    aisle, ask, _ = shop
    reply = ask("top-queries", format="csv")
    assert reply.headers["Content-Type"].startswith("text/csv")
    assert reply.body == aisle.run("events", "report", "top-queries", "--format", "csv").output
    queries = [row["query"] for row in csv.DictReader(reply.text.splitlines())]
    assert "'=1+1" in queries
    assert len(queries) == ask("top-queries").json["total"]
    assert b"<query>=1+1</query>" in ask("top-queries", format="xml").body


@pytest.mark.parametrize(
    "parameters",
    [{"since": "May"}, {"until": "9d", "since": "1d"}, {"channel": "fr"}, {"limit": 0}, {"q": ""}],
)
def test_a_wrong_parameter_is_named(shop, parameters):
    assert problem(shop[1]("by-query", **parameters), 400)["parameter"] == next(iter(parameters))


def test_an_unknown_report_lists_the_others(shop):
    assert "top-queries" in problem(shop[1]("best"), 404)["detail"]
