"""A segment posts a term by run, by offer, or not at all if it is an id. Searches find it alike."""

import json
import random

import pytest

from writing import Writes

IDS = [
    "AB1234",
    "ab1234",
    "Ab1234",
    "AB12345",
    "XI9000",
    "123456",
    "AB-1299",
    "ab1",
    "A" * 70 + "1",
]


def load(aisle, offers, name="shop", language="en"):
    lines = "".join(
        json.dumps({"title": "Lamp", "price": "1 EUR"} | each) + "\n" for each in offers
    )
    aisle.run("import", aisle.write(f"{name}.jsonl", lines), "--language", language)


def found(server, text, **more):
    answer = server.search(q=text, relax=False, group="none", fields=["id"], **more)
    assert answer["total"] == len(answer["hits"])
    return [hit["id"] for hit in answer["hits"]]


@pytest.mark.parametrize("language", ["en", "tr"])
def test_an_id_is_found_in_any_case_whole_or_begun(aisle, language):
    load(aisle, [{"id": each} for each in IDS], language=language)
    server = aisle.serve()
    for text in ("ab1234", "AB1234", "lamp aB1234"):
        assert sorted(found(server, text)) == ["AB1234", "Ab1234", "ab1234"]
    for each in IDS[3:]:
        assert found(server, each) == [each]
    assert found(server, "ab123") == []
    assert sorted(found(server, "ab123", prefix=True)) == sorted(IDS[:4])
    assert found(server, "1234", prefix=True) == ["123456"]


def test_an_id_counts_as_a_code_wherever_else_the_word_is(aisle):
    load(
        aisle,
        [
            {"id": "QX500"},
            {"id": "other", "description": "Fits the QX500 and the QX600"},
            {"id": "QX600", "title": "Lamp QX600"},
            {"id": "QX700", "model": "QX700"},
        ],
    )
    server = aisle.serve()
    for text in ("QX500", "QX600", "QX700"):
        first = server.search(q=text, explain=True)["hits"][0]
        assert (first["id"], first["explain"]["words"][0]["field"]) == (text, "code")
    assert found(server, "qx500") == ["QX500", "other"]


def test_an_id_is_found_in_each_source_until_it_is_deleted(aisle):
    for name in ("north", "south"):
        load(aisle, [{"id": "QX500"}, {"id": "QX501"}], name)
    server = aisle.serve()
    writes = Writes.to(aisle, server)
    assert found(server, "qx500") == ["QX500", "QX500"]
    writes.one("delete", "north", "QX500")
    writes.one("put", "north", "qx502", {"title": "Lamp", "price": "1 EUR"})
    assert found(server, "qx500") == ["QX500"]
    assert found(server, "QX502") == ["qx502"]


def test_words_that_few_or_many_variants_differ_in_match_exactly(aisle):
    rng = random.Random(1)
    odds = {"copper": 0.003, "steel": 0.02, "glass": 0.025, "linen": 0.3, "velvet": 0}
    offers = []
    for product in range(4000):
        shared = [word for word in odds if rng.random() < 0.3]
        for variant in range(rng.randint(1, 4)):
            own = [word for word, chance in odds.items() if rng.random() < chance]
            title = " ".join(["Lamp", *shared, *own])
            offers.append({"id": f"{product}-{variant}", "group_id": product, "title": title})
    load(aisle, offers)
    server = aisle.serve()
    for _ in range(40):
        words = rng.sample(sorted(odds), rng.randint(1, 4))
        having = [each for each in offers if set(words) <= set(each["title"].split())]
        asked = {"q": " ".join(words), "relax": False}
        assert server.search(**asked, group="none")["total"] == len(having), words
        assert server.search(**asked)["total"] == len({each["group_id"] for each in having}), words
