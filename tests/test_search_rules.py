import os
import random
import time
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from harness import bearer, problem, wait_until
from steering import apply, follow, ids, open_shop, walk

SEARCH = "/v1/catalogs/main/search"
SEED = int(os.environ.get("AISLE_SEED", "1"))


@pytest.fixture
def shop(aisle):
    return open_shop(aisle)


def fired(shop, *arguments):
    return shop.json("search", *arguments).get("rules", [])


def marker(name, **triggers):
    return {"id": name, "redirect": f"/{name}", **triggers}


def test_rules_fire_on_words_whatever_their_case_accents_or_number(shop):
    rules = [
        marker("is", query="Café machines"),
        marker("starts", query={"starts_with": ["cafe", "hdmi cable"]}),
        marker("contains", query={"contains": "machine"}),
        marker("empty", query=""),
    ]
    apply(shop, rules=rules)
    for q, expected in {
        " CAFE  machine": ["is", "starts", "contains"],
        "cafe machine black": ["starts", "contains"],
        "machines, machine for cafe": ["contains"],
        "hdmi cables long": ["starts"],
        "hdmi": [],
        "cafeteria": [],
        "": ["empty"],
        "*": ["empty"],
        "???": [],
    }.items():
        assert fired(shop, q) == expected, q
    assert shop.json("search", "cafe machine")["redirect"] == "/is"


def test_a_category_rule_fires_in_its_subtree(shop):
    apply(shop, rules=[marker("tv", category="video>tv"), marker("q", category="Video", query="a")])
    for condition, expected in {
        'category = "Video > TV"': ["tv"],
        'price < 5 AND category = "Video > TV > LED"': ["tv"],
        'category IN ["Kitchen", "Video > TV"]': ["tv"],
        'category = "Video"': [],
        'category = "Video > TVs"': [],
        'category != "Video > TV"': [],
        'category = "Video > TV" OR price < 5': [],
        "category EXISTS": [],
    }.items():
        assert fired(shop, "--filter", condition) == expected, condition
    assert fired(shop, "a") == []
    assert fired(shop, "a", "--filter", 'category = "Video > Cables"') == ["q"]


def test_channels_inherit_rules_and_give_dates_their_time_zone(shop):
    channels = {
        "east": {"currency": "EUR", "time_zone": "Pacific/Kiritimati"},
        "west": {"currency": "EUR", "time_zone": "Pacific/Honolulu"},
        "child": {"extends": "west"},
    }
    now = datetime.now(UTC)
    wall = now.strftime("%Y-%m-%dT%H:%M")
    rules = [
        marker("west", channels="west"),
        marker("begun", starts=wall),
        marker("not-over", ends=wall),
        marker("whole-day", ends=(now + timedelta(hours=15)).date().isoformat(), channels=["east"]),
        marker("past", ends="2001-01-01"),
        marker("future", starts=(now + timedelta(hours=1)).isoformat()),
    ]
    apply(shop, rules=rules, pricing={"channels": channels})
    assert fired(shop, "--channel", "east") == ["begun", "whole-day"]
    assert fired(shop, "--channel", "child") == ["west", "not-over"]


def test_rewrites(shop):
    rules = [
        {"id": "whole", "query": "telly", "rewrite": "television"},
        {"id": "cheap", "query": {"contains": "cheap"}, "remove_words": True, "filter": "price<90"},
        {"id": "lead", "query": {"contains": ["tv", "tv lead"]}, "replace_words": "hdmi"},
        {"id": "later", "query": {"contains": "lead"}, "replace_words": "wire"},
        {"id": "long", "query": {"contains": "x"}, "replace_words": "a b " * 10},
    ]
    apply(shop, rules=rules)
    for q, rewritten, total in [
        ("Telly", "television", 4),
        ("cheap television", "television", 1),
        ("cheap!", "", 3),
        ("long TV leads cheap", "long hdmi", 1),
        ("tv cable tv", "hdmi cable hdmi", 1),
    ]:
        answer = shop.json("search", q)
        assert (answer["rewritten"], answer["total"]) == (rewritten, total)
    answer = shop.json("search", "x x")
    assert "rewritten" not in answer
    assert "too long" in answer["warnings"][0]


def test_filters_and_hides_hold_for_facets_on_their_own_field(shop):
    rule = {"id": "r", "filter": "brand != LG", "hide": ["shop/tv3", "brand = Grundig", "cost = 1"]}
    apply(shop, rules=[rule])
    answer = shop.json("search", "--filter", "brand = Sony", "--facets", "brand,id")
    assert ids(answer) == ["tv1"]
    assert answer["facets"]["brand"] == [
        {"value": brand, "count": 1} for brand in ("Hama", "Krups", "Sony")
    ]
    assert ids(shop.json("search", "cable", "--group", "none")) == ["c2"]


def test_a_rules_private_field_is_not_named_in_warnings(shop):
    apply(shop, rules=[{"id": "r", "hide": "wholesale_price > 5"}])
    assert "warnings" not in shop.json("search")


def test_boosts_and_burials_order_hits_with_or_without_words(shop):
    rule = {
        "id": "r",
        "boost": ["shop/tv3", {"filter": "cost > 800", "by": 50}],
        "bury": {"offers": ["shop/tv1"]},
    }
    apply(shop, rules=[rule])
    for q in ("television", ""):
        found = ids(shop.json("search", q, "--filter", "availability = in_stock"))
        assert (found[:2], found[-1]) == (["tv2", "tv3"], "tv1")
    assert ids(shop.json("search", "television", "--sort", "price")) == ["tv4", "tv3", "tv1", "tv2"]


def test_pins_need_not_match_but_obey_filters_stock_channel_and_hides(shop):
    pins = ["shop/tv4", "shop/gone", "shop/c2", "shop/c1", "shop/tv1", "shop/m1"]
    rules = [
        {"id": "pins", "query": "oled", "pin": [*pins, {"offer": "shop/tv3", "position": 900}]},
        {"id": "hide", "hide": "shop/tv1"},
    ]
    denial = {"id": "no", "type": "deny", "channels": ["de"], "match": {"brand": ["Krups"]}}
    pricing = {"channels": {"de": {"currency": "EUR"}}, "rules": [denial]}
    assert "offer shop/gone" in apply(shop, rules=rules, pricing=pricing).stdout

    answer = shop.json("search", "oled", "--facets", "price")
    assert (ids(answer), answer["total"]) == (["c2", "m1", "tv2", "tv3"], 4)
    assert [hit.get("pinned") for hit in answer["hits"]] == [True, True, None, True]
    assert answer["facets"]["price"] == {"min": "5.00", "max": "900.00"}
    assert ids(shop.json("search", "oled", "--filter", "color IN [red, black]")) == [
        "c1",
        "m1",
        "tv2",
    ]
    assert ids(shop.json("search", "oled", "--channel", "de")) == ["c2", "tv2", "tv3"]
    assert ids(shop.json("search", "oled", "--sort", "price")) == ["tv2"]
    assert ids(shop.json("search", "oled", "--sort", "relevance")) == ids(answer)


def test_the_table_shows_rules_redirects_and_pins(shop):
    apply(shop, rules=[{"id": "r", "pin": "shop/m1", "redirect": "https://shop.example/tv"}])
    lines = shop.run("search", "oled").stdout.splitlines()
    assert lines[:2] == ["Rules: r", "Redirect to: https://shop.example/tv"]
    marks = {"Pinned": "Title", "yes": "Café", "Oled": "television"}
    assert dict(line.split()[:2] for line in lines[3:6]) == marks


def test_only_an_operator_turns_rules_off(shop):
    apply(shop, rules=[{"id": "r", "hide": "shop/tv2"}])
    admin, shopper = bearer(shop, "admin"), bearer(shop, "search")
    server = shop.serve()
    assert problem(server.get(SEARCH, rules="false"), 401)["parameter"] == "rules"
    problem(server.get(SEARCH, shopper, rules="false"), 403)
    problem(server.post("/v1/catalogs/main/multi-search", {"searches": [{"rules": False}]}), 401)
    assert "tv2" not in ids(server.get(SEARCH, admin).json)
    assert "tv2" in ids(server.get(SEARCH, admin, rules="false").json)
    assert "tv2" in ids(shop.json("search", "--rules=false"))


def test_a_walk_keeps_its_rules_while_a_server_follows_without_a_release(shop):
    server = shop.serve()
    follow(shop, server, [{"id": "r", "pin": "shop/tv3"}])
    first = server.search(limit=2)
    follow(shop, server, [{"id": "r", "hide": "brand = Sony"}])
    assert (server.search()["total"], server.search()["release"]) == (4, 1)
    for rest in (
        server.search(cursor=first["next"]),
        shop.json("search", "--cursor", first["next"]),
    ):
        assert ids(first) + ids(rest) == ["tv3", "c1", "m1", "tv1", "tv2", "tv4"]


def test_a_walk_keeps_its_moment(shop):
    server = shop.serve()
    for seconds in (2, 30):  # the longer one is for a busy machine
        ends = datetime.fromtimestamp(int(time.time()) + seconds, UTC).isoformat()
        follow(shop, server, [{"id": "r", "hide": "shop/tv2", "ends": ends}])
        if "rules" in (first := server.search(limit=1)):
            break
    wait_until(lambda: "rules" not in server.search())
    assert ids(server.search(cursor=first["next"])) == ["m1", "tv1", "tv3", "tv4"]


def test_rules_are_compiled_again_for_a_new_language(shop):
    server = shop.serve()
    follow(shop, server, [marker("r", query="Häuser")])
    assert "rules" not in server.search(q="haus")
    shop.run("apply", shop.write("de.yaml", "catalog: {language: de}"))
    wait_until(lambda: server.search(q="haus").get("rules") == ["r"])


def test_the_right_ones_of_ten_thousand_rules_fire(shop):
    apply(shop, rules=[marker(f"r{i}", query={"contains": f"item {i}"}) for i in range(10_000)])
    assert fired(shop, "item 9999 item 7 8") == ["r7", "r9999"]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"hide": None}, "it does nothing"),
        ({"id": "first"}, "another rule has it"),
        ({"qery": "a"}, "did you mean query?"),
        ({"query": None}, "query: there is nothing under it"),
        ({"channels": []}, "channels: there is nothing under it"),
        ({"query": {"is": []}}, "give `is`"),
        ({"query": {"contains": ""}}, "it is empty"),
        ({"query": "?!"}, "has no word"),
        ({"starts": "June"}, 'starts: "June" is not a time'),
        ({"starts": "2027-02-02", "ends": "2027-02-01"}, "after `starts`"),
        ({"filter": "price <"}, "filter: "),
        ({"filter": " "}, "the condition is empty"),
        ({"hide": "A1"}, "neither SOURCE/ID nor a condition"),
        ({"hide": [{"id": "A1"}]}, "hide: expected text"),
        ({"pin": ["A1"]}, "names no offer"),
        ({"pin": {"offer": "a/b", "position": 0}}, "from 1 to 1000"),
        ({"pin": ["a/b"] * 101}, "at most 100"),
        ({"boost": {"by": 2}}, "either `filter` or `offers`"),
        ({"bury": {"filter": "a = b", "by": 0.5}}, "above 1"),
        ({"remove_words": True}, "acts on the words of `query`"),
        ({"query": "a", "rewrite": "b", "replace_words": "c"}, "keep one"),
        *(
            ({"redirect": link}, "is no link")
            for link in ("javascript:x", "//a.example", "/\\a.example", "/\t/a", "https://", "")
        ),
    ],
)
def test_a_wrong_rule_is_refused_by_name(aisle, rule, message):
    rule = {"id": "wrong", "hide": "a/b"} | rule
    stderr = apply(aisle, rules=[marker("first"), rule], status=1).stderr
    assert f'search.rules, rule "{rule["id"]}": ' in stderr
    assert message in stderr


def test_apply_notes_a_channel_that_does_not_exist(aisle):
    assert "channel ed," in apply(aisle, rules=[marker("r", channels=["default", "ed"])]).stdout


# The paging model. Offers are dicts, and the engine's own order comes from rules=false.

REVERSE = "function rerank(hits) return aisle.sort_by(hits, place_of(hits), 'desc') end"
PLACES = """function place_of(hits)
  local places = {}
  for place, hit in ipairs(hits) do places[hit] = place end
  return function(hit) return places[hit] end
end """
FILTERS = {"color": ("red", "blue"), "brand": ("b1", "b2", "b3", "b4", "b5", "b6", "b7")}


def random_offers(chance, source):
    return [
        {
            "source": source,
            "id": f"o{number}",
            "group_id": f"g{chance.randrange(40)}",
            "title": " ".join(chance.sample(["lamp", "desk", "chair", "sofa", "oak"], 2)),
            "brand": f"b{int(chance.expovariate(0.2))}",
            "color": chance.choice(["red", "blue", "green"]),
            "price": f"{chance.randrange(10, 99)}.00",
            "availability": chance.choice(["in_stock"] * 4 + ["out_of_stock"]),
        }
        for number in range(70)
    ]


def name(offer):
    return f"{offer['source']}/{offer['id']}"


def product(offer):
    return offer["source"], offer["group_id"]


def passes(offer, fields, ignored=None):
    return all(offer[field] in FILTERS[field] for field in fields if field != ignored)


def place(pins, others):
    places = {}
    for position, pinned in sorted(pins, key=lambda pin: pin[0] is None):
        at = (position or 1) - 1
        while at in places:
            at += 1
        places[at] = pinned
    merged = list(others)
    for at in sorted(places):
        merged.insert(at, places[at])
    return merged


def counts(offers, field, unit, limit):
    counted = Counter(value for value, _ in {(offer[field], unit(offer)) for offer in offers})
    ranked = sorted(counted.items(), key=lambda pair: (-pair[1], pair[0]))
    return [{"value": value, "count": count} for value, count in ranked[:limit]]


def check_search(chance, server, admin, offers, pins, hidden, window):
    fields = chance.sample(sorted(FILTERS), chance.randrange(3))
    terms = [f"{field} IN [{', '.join(FILTERS[field])}]" for field in fields]
    q = chance.choice(["", "lamp", "oak desk", "nothing"])
    group = chance.choice(["product", "none"])
    unit = product if group == "product" else name
    search = {"q": q, "relax": False, "group": group, "filter": " AND ".join(terms)}

    shown = [offer for offer in offers.values() if offer["id"] != hidden]
    available = [(at, offers[key]) for at, key in pins if offers[key]["availability"] == "in_stock"]
    named = [offer for _, offer in available]
    matches = [o for o in shown if o in named or set(q.split()) <= set(o["title"].split())]
    passing = [offer for offer in matches if passes(offer, fields)]
    placed = {}
    for position, offer in available:
        if offer in passing:
            placed.setdefault(unit(offer), (position, name(offer)))
    plain = search | {"rules": False, "filter": " AND ".join([*terms, f"id != {hidden}"])}
    ranked = server.post(SEARCH, plain | {"limit": 1000}, admin).json["hits"]
    others = [name(hit) for hit in ranked if unit(hit) not in placed]
    expected = place(placed.values(), others[:window][::-1] + others[window:])

    limit, facet_limit = chance.randrange(3, 30), chance.randrange(1, 5)
    facets = ["brand", "color", "group_id"]
    first = server.search(**search, limit=limit, facets=[*facets, "price"], facet_limit=facet_limit)
    assert first["total"] == len(expected) == len({unit(offer) for offer in passing})
    for field in facets:
        counted = [offer for offer in matches if passes(offer, fields, ignored=field)]
        assert first["facets"][field] == counts(counted, field, unit, facet_limit)
    assert first["facets"]["price"]["max"] == max((o["price"] for o in passing), default=None)

    offset = chance.choice([0, chance.randrange(50)])
    hits = walk(server, **search, limit=limit, offset=offset)
    assert [name(hit) for hit in hits] == expected[offset:]
    for hit in hits:
        prices = [offer["price"] for offer in passing if product(offer) == product(hit)]
        assert (hit["offers"], hit["price_range"]["min"]) == (len(prices), min(prices))
        assert hit.get("pinned", False) == (unit(hit) in placed)
    pages = [server.search(**search, limit=limit, offset=at) for at in range(0, 150, limit)]
    assert [name(hit) for page in pages for hit in page["hits"]] == expected
    parts = [walk(server, **search, limit=limit, slice=f"{part}/2") for part in range(2)]
    assert sorted(name(hit) for part in parts for hit in part) == sorted(expected)


def test_pages_with_pins_and_a_rerank_agree_with_a_model(aisle):
    chance = random.Random(SEED)
    offers = {}
    for source in ("one", "two"):
        made = random_offers(chance, source)
        offers |= {name(offer): offer for offer in made}
        columns = list(made[0])[1:]
        rows = [columns, *([offer[column] for column in columns] for offer in made)]
        feed = aisle.write(f"{source}.csv", "".join(",".join(row) + "\n" for row in rows))
        aisle.run("import", feed, "--currency", "EUR")
    admin = bearer(aisle, "admin")
    server = aisle.serve()
    for round_number, (pin_count, window) in enumerate([(12, 0), (0, 17), (3, 40), (30, 5)]):
        pins = [
            (chance.choice([None, chance.randint(1, 6), chance.randint(1, 160)]), key)
            for key in chance.choices(sorted(offers), k=pin_count)
        ]
        hidden = f"o{chance.randrange(70)}"
        listed = [{"offer": key, "position": position} for position, key in pins]
        plugins = [{"name": "reverse", "source": PLACES + REVERSE, "window": window}] * bool(window)
        follow(
            aisle, server, [{"id": "r", "pin": listed, "hide": f"id = {hidden}"}], plugins=plugins
        )
        for number in range(20):
            print(f"AISLE_SEED={SEED}, round {round_number}, search {number}")
            check_search(chance, server, admin, offers, pins, hidden, window)
