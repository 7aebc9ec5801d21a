"""Scores from events: how they are computed, where they are used, and what they outlast."""

import random

import pytest

from harness import Aisle, problem, wait_until
from popular_shop import CATALOG, KETTLES, Shop, clicks, day, event, ids, popularity
from releasing import configure, send


@pytest.fixture
def shop(aisle):
    return Shop(aisle)


def lift(shop):
    scores = [hit["explain"]["score"] for hit in shop.search(q="kettle", explain=True)["hits"]]
    return scores[0] / scores[-1]


def test_clicks_lift_a_product_the_lift_decays_and_a_replay_changes_nothing(shop):
    assert (ids(shop.search(q="kettle")), lift(shop)) == ("abcd", 1)
    batch = clicks("c", 8)
    first = shop.update(batch)
    assert ids(shop.search(q="kettle")) == ids(shop.search()) == "cabd"
    assert popularity(shop.search()) == {"c": 8}
    fresh = lift(shop)

    assert shop.post(batch)["duplicates"] == 8
    again = shop.update()
    assert (again["changed"], again["version"], lift(shop)) == (False, first["version"], fresh)

    shop.update(on=7)
    assert popularity(shop.search()) == {"c": 4}
    assert 1 < lift(shop) < fresh
    shop.update(clicks("d", 3, on=14), on=14)
    assert ids(shop.search(q="kettle")) == "dcab"
    assert shop.update(on=200)["offers"] == 0
    assert (ids(shop.search(q="kettle")), lift(shop)) == ("abcd", 1)


def test_a_visitor_counts_once_and_random_events_agree_with_the_formula(aisle):
    weights = {"view": 0.25, "click": 1, "click_out": 3, "purchase": 5}
    shop = Shop(aisle, half_life="3d", weights={"view": 0.25})
    shop.update([event("click", "eager", offer="acme/a") for _ in range(20)])
    assert popularity(shop.search()) == {"a": 1}

    rng = random.Random(1)
    events, latest = [], {("eager", "click", "a"): 0}
    for number in range(300):
        visitor, on = rng.choice([None, *"uvwxyz"]), rng.randrange(25)
        kind, offer = rng.choice(list(weights)), rng.choice("abcd")
        events.append(event(kind, visitor, on, offer=f"acme/{offer}"))
        deed = (visitor or number, kind, offer)
        if on <= 20:
            latest[deed] = max(on, latest.get(deed, 0))
    expected = dict.fromkeys("abcd", 0)
    for (_, kind, offer), on in latest.items():
        expected[offer] += weights[kind] * 0.5 ** ((20 - on) / 3)
    shop.update(events, on=20)
    assert popularity(shop.search()) == pytest.approx(expected, abs=0.0051)


def test_events_without_a_write_key_can_be_left_out(shop):
    public = [{"id": "public", "type": "purchase", "offer": "acme/b"}]
    assert shop.server.post(f"{CATALOG}/events", {"events": public}).json["accepted"] == 1
    shop.post(clicks("c", 1))
    assert shop.call("POST", "/popularity/update")["offers"] == 2
    shop.configure(trusted_only=True)
    assert [each["id"] for each in shop.call("POST", "/popularity/update")["top_offers"]] == ["c"]


def test_a_score_is_added_to_the_feed_s_own_wherever_shoppers_look(aisle):
    feed = "id,title,price,popularity\na,Pan,9 EUR,2.5\nb,Pan,9 EUR,\nc,Pan,9 EUR,3\nd,Pan,9 EUR,\n"
    shop = Shop(aisle, feed)
    rule = {"id": "hit", "type": "discount", "percent": "50", "match": {"popularity": ["4"]}}
    configure(aisle, pricing={"rules": [rule]})
    stored = aisle.export()
    report = shop.update(clicks("a", 2) + clicks("b", 4) + clicks("gone", 9))
    top = [(each["id"], each["score"], each["popularity"]) for each in report["top_offers"]]
    assert top == [("b", 4, 4), ("a", 2, 4.5)]
    answer = shop.search(sort="popularity:desc", facets="popularity")
    assert (ids(answer), popularity(answer)) == ("abcd", {"a": 4.5, "b": 4, "c": 3})
    assert {each["value"] for each in answer["facets"]["popularity"]} == {"4.5", "4", "3"}
    assert {hit["price"] for hit in answer["hits"]} == {"9.00"}
    assert ids(shop.search(filter="popularity > 3.5")) == "ab"
    assert ids(shop.search(filter="NOT popularity EXISTS")) == "d"
    [row] = shop.call("POST", "/aggregate", {"sum": ["popularity"]})["rows"]
    assert row["sum_popularity"] == "11.5"
    assert shop.call("GET", "/offers/acme/a?channel=default")["popularity"] == 4.5
    assert shop.call("GET", "/offers/acme/a")["popularity"] == 2.5
    assert aisle.export() == stored
    send(aisle, feed, "unchanged")


def test_scores_outlast_writes_imports_rollbacks_and_a_restore(shop, tmp_path):
    aisle = shop.aisle
    indexed = set(aisle.data.rglob("*.segment"))
    shop.update(clicks("c", 3) + clicks("b", 2) + clicks("e", 1))
    assert set(aisle.data.rglob("*.segment")) == indexed
    shop.call("PUT", "/offers/acme/c", {"title": "Kettle", "brand": "Bolt", "price": "9 EUR"})
    shop.call("PUT", "/offers/acme/e", {"title": "Kettle", "price": "9 EUR"})
    shop.call("PATCH", "/offers/acme/b", {"stock": 4})
    assert ids(shop.search(sort="popularity:desc")) == ids(shop.search(q="kettle")) == "cbead"

    send(
        aisle, KETTLES.replace("Kettle", "Steel Kettle") + "e,Kettle,9 EUR\n", "released", "--force"
    )
    for command in (["verify"], ["rollback"], ["reindex"]):
        aisle.run(*command)
        assert popularity(aisle.json("search")) == {"c": 3, "b": 2, "e": 1}
    wait_until(lambda: shop.search()["release"] == aisle.json("search")["release"])
    assert ids(shop.search(sort="popularity:desc")) == "cbead"

    aisle.run("backup", tmp_path / "copy")
    (tmp_path / "other").mkdir()
    other = Aisle(tmp_path / "other")
    other.run("restore", tmp_path / "copy")
    assert popularity(other.json("search")) == {"c": 3, "b": 2, "e": 1}


def test_the_index_agrees_with_the_hits_through_writes_merges_and_updates(aisle):
    rng = random.Random(2)
    own = {f"k{i}": rng.choice([0, 0.5, 7]) for i in range(40)}
    rows = "".join(f"{id},Kettle,9 EUR,{value or ''}\n" for id, value in own.items())
    configure(aisle, catalog={"currency": "EUR", "merge_after": 4})
    shop = Shop(aisle, "id,title,price,popularity\n" + rows)
    scores = dict.fromkeys(own, 0)
    for turn in range(60):
        id = rng.choice(list(own))
        if turn % 3 == 0:
            scores[id] += 1
            shop.update([event("click", None, offer=f"acme/{id}")])
        else:
            own[id] = rng.choice([0, 0.5, 7])
            shop.call("PATCH", f"/offers/acme/{id}", {"popularity": own[id] or None, "stock": turn})
        expected = {id: own[id] + scores[id] for id in own}
        order = "".join(sorted(own, key=lambda id: (-expected[id], id)))
        answer = shop.search(sort="popularity:desc", limit=40)
        assert popularity(answer) == {id: value for id, value in expected.items() if value}
        assert ids(answer) == ids(shop.search(q="kettle", limit=40)) == order
    assert list(aisle.data.rglob("*.changes"))


@pytest.mark.embedded_only("cursors")
def test_a_cursor_keeps_its_order_and_no_cached_answer_is_stale(shop):
    def walk(page):
        rest = shop.search(limit=2, cursor=page["next"])
        return ids(page) + ids(rest)

    def get():
        return shop.server.get(f"{CATALOG}/search", limit=2).json

    plain = get()
    shop.update(clicks("d", 2) + clicks("c", 1))
    scored = get()
    shop.post(clicks("b", 5))
    shop.aisle.run("popularity", "update", "--at", day(0))
    wait_until(lambda: ids(get()) == "bd")
    assert (walk(plain), walk(scored), walk(get())) == ("abcd", "dcab", "bdca")


def test_the_server_computes_on_a_schedule_and_when_the_settings_change(aisle):
    shop = Shop(aisle, schedule="every 1s", half_life="100w")
    shop.post(clicks("c", 2, on=30))
    wait_until(lambda: popularity(shop.search()) == {"c": 2})
    shop.configure(schedule="0 0 1 1 *", half_life="100w", weights={"click": 4})
    wait_until(lambda: popularity(shop.search()) == {"c": 8})
    shop.configure(enabled=False)
    wait_until(lambda: ids(shop.search()) == "abcd")
    assert "is off" in aisle.run("popularity").stdout


def with_another_key(content):
    assert content.count(b"acme\1c") == 1
    return content.replace(b"acme\1c", b"acme\1d")


@pytest.mark.parametrize("damage", [lambda _: b"", with_another_key], ids=["empty", "changed"])
def test_damaged_scores_stop_no_search_and_are_computed_again(shop, damage):
    aisle = shop.aisle
    shop.update(clicks("c", 2, on=30), on=30)
    shop.server.stop()
    [path] = aisle.data.rglob("*.popularity")
    path.write_bytes(damage(path.read_bytes()))
    assert ids(aisle.json("search")) == "abcd"
    assert "aisle popularity update" in aisle.run("popularity").stderr
    assert [each["kind"] for each in aisle.json("verify", status=1)["damaged"]] == ["popularity"]
    aisle.run("verify", "--repair")
    assert ids(aisle.json("search")) == "cabd"
    assert "scores for 1 offer " in aisle.run("popularity").stdout


def searches(text, visitors, results=1):
    return [event("search", visitor, query=text, results=results) for visitor in visitors]


def test_suggestions_learn_queries_and_favour_popular_products(aisle):
    titles = ["Steel Kettle", "Steel Kettle XL", "Steel Pan", "Steam Iron", "Steel Stool", "Stove"]
    rows = "".join(f"{id},{title},9 EUR\n" for id, title in zip("abcdef", titles, strict=True))
    shop = Shop(aisle, "id,title,price\n" + rows)
    shop.configure(listed=["Steel Pan"], never_suggest=["IRON"])
    assert shop.suggest("completions", "ste") == ["steel", "steam"]
    assert shop.suggest("completions", "steel ")[0] == "steel kettle"
    shop.update(
        [
            *searches("stove", "uvw"),
            *searches("Steel  Kettle", "uvwx"),
            *searches("steel pan", "uvwxy"),
            *searches("steam iron", "uvwxy"),
            *searches("steel stool", ["u", "u", "u", "v", None, None]),
            *searches("steam", "uvwxy", results=0),
            *searches("steel unicorn", "uvwxy"),
            *clicks("d", 30),
            *clicks("c", 1),
        ]
    )
    assert shop.suggest("popular", "st") == ["Steel Pan", "steel kettle", "stove"]
    assert shop.suggest("popular", "stobe") == ["stove"]
    assert shop.suggest("completions", "ste") == ["steam", "steel"]
    assert shop.suggest("completions", "s")[0] == "steam"
    assert shop.suggest("completions", "steel ")[0] == "steel pan"


def test_mistakes_are_refused_by_name(shop):
    for name, value in {
        "half_life": 7,
        "weights": {"click": -1},
        "schedule": "sometimes",
        "min_visitors": 1,
    }.items():
        text = f"search: {{popularity: {{{name}: {value}}}}}"
        refusal = shop.aisle.run("apply", "-", stdin=text, status=1).stderr
        assert f"search.popularity.{name}" in refusal
    reply = shop.server.post(f"{CATALOG}/popularity/update", {"at": "noon"}, shop.key)
    assert problem(reply, 400)["parameter"] == "at"
    shop.aisle.run("popularity", "--at", day(0), status=2)
    assert "no events that count" in shop.aisle.run("popularity", "update").stdout
