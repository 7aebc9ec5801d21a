"""Matches that cannot reach the page are not scored. That must never change the page."""

import json
import os
import random

import pytest

SEED = int(os.environ.get("AISLE_SEED", "1"))
WORDS = "red steel kettle cable phone case lamp desk travel glass for with".split()
WEIGHTS = """title brand category attributes description thing companion stress proximity
    whole_title popularity out_of_stock synonym""".split()
SOURCES = 4


def phrase(rng, least, most):
    return " ".join(rng.choices(WORDS, k=rng.randint(least, most)))


def variants(rng, number, shortest):
    shared = {
        "group_id": f"g{number}",
        "description": phrase(rng, shortest, 40) if rng.random() < 0.9 else "",
        "brand": rng.choice(["Acme", "Zenith", "Steel"]),
        "categories": [f"Home > {rng.choice(['Things', 'Things', 'Kettles', 'Lamps'])}"],
        "popularity": rng.choice([0, 0, 5, 500]),
        "price": "10 EUR",
    }
    title = phrase(rng, shortest, 9)
    for place in range(rng.randint(1, 4)):
        yield shared | {
            "id": f"{number}-{place}",
            "title": title + rng.choice(["", "", " red", " glass"]),
            "finish": rng.choice(WORDS),
            "availability": rng.choice(["in_stock", "in_stock", "out_of_stock"]),
        }


@pytest.mark.parametrize(("shortest", "has_own_weights"), [(1, False), (5, False), (4, True)])
def test_the_page_is_that_of_scoring_every_match(aisle, shortest, has_own_weights):
    rng = random.Random(f"{SEED} {shortest}")
    for source in range(SOURCES):
        products = 1200 if source == 1 else 300  # enough for a sample to be ranked first
        offers = [offer for number in range(products) for offer in variants(rng, number, shortest)]
        lines = "".join(json.dumps(offer | {"shop": "ours"}) + "\n" for offer in offers)
        aisle.run("import", aisle.write(f"s{source}.jsonl", lines), "--language", "en")
    settings = {"synonyms": [["lamp", "desk glass"]]}
    if has_own_weights:
        settings["ranking"] = {name: rng.choice([0.2, 0.7, 1, 3, 9]) for name in WEIGHTS}
    aisle.run("apply", "-", stdin=json.dumps({"search": settings}))
    assert aisle.json("status")["index"]["segments"] == SOURCES

    server = aisle.serve()
    for _ in range(150):
        asked = {
            "q": phrase(rng, 1, 3),
            "group": rng.choice(["product", "none"]),
            "match": rng.choice(["all", "all", "any"]),
            "prefix": rng.random() < 0.2,
            "fields": ["id"],
        }
        asked["limit"] = rng.choice([1, 3, 20])

        # Every offer ties on `shop`, so this order is the same, but needs every score.
        expected = server.search(**asked, sort=["shop:asc", "relevance"])
        found = server.search(**asked)
        assert (found["total"], found["hits"]) == (expected["total"], expected["hits"]), asked
        if found["next"]:
            after = server.search(**asked, sort=["shop:asc", "relevance"], cursor=expected["next"])
            assert server.search(**asked, cursor=found["next"])["hits"] == after["hits"], asked


def test_a_boost_lifts_a_weak_match_of_a_later_segment(aisle):
    strong = "".join(f"{i},Copper kettle of the year {i},,Acme,1 EUR\n" for i in range(300))
    weak = "".join(
        f"{i},Lid {i},fits a kettle,{'Acme' if i else 'Own'},1 EUR\n" for i in range(300)
    )
    for name, rows in (("first", strong), ("second", weak), ("third", strong)):
        aisle.run("import", aisle.write(f"{name}.csv", "id,title,description,brand,price\n" + rows))
    rule = {"id": "own", "boost": {"filter": 'brand = "Own"', "by": 1000}}
    aisle.run("apply", "-", stdin=json.dumps({"search": {"rules": [rule]}}))
    assert aisle.serve().search(q="kettle", limit=1)["hits"][0]["title"] == "Lid 0"


def test_a_later_offer_that_only_ties_still_takes_its_place(aisle):
    """Nothing is unknown of these offers, so what they could score is what they do."""
    rows = "".join(f"{i},Tall copper camping kettle,1 EUR\n" for i in range(300))
    for name in ("b", "a", "c"):
        aisle.run("import", aisle.write(f"{name}.csv", "id,title,price\n" + rows))
    aisle.run("apply", "-", stdin="search: {ranking: {stress: 1}}")
    server = aisle.serve()
    for words in ("kettle", "camping kettle"):
        assert server.search(q=words, limit=1)["hits"][0]["source"] == "a"


def test_a_code_in_a_later_segment_beats_any_title(aisle):
    titled = "".join(f"{i},Stand for kettle tx200,,1 EUR\n" for i in range(300))
    for name, rows in (("first", titled), ("second", titled + "own,Lid,TX200,1 EUR\n")):
        aisle.run("import", aisle.write(f"{name}.csv", "id,title,mpn,price\n" + rows))
    assert aisle.serve().search(q="tx200", limit=1)["hits"][0]["id"] == "own"
