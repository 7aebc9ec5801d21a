"""What searches mean, beyond the random ones of test_model.py."""

import json

import pytest

from harness import aisle_in, wait_until

SEARCH = "/v1/catalogs/main/search"
OFFERS = [
    {"id": "lamp", "title": "Desk Lamps", "brand": "Émile", "price": "20.00", "cost": "7.77"},
    {"id": "desk", "title": "Oak desk", "description": "Has room for a lamp", "price": "200.00"},
    {"id": "tv", "title": "TV", "gtin": "036000291452", "mpn": "KX-410", "price": "499.00"}
    | {"sale_price": "449.00", "updated_at": "2027-06-01T23:30:00Z", "categories": ["TV > LED"]},
    {"id": "free", "title": "Crème brûlée torch", "updated_at": "2027-06-02", "size": '27"'},
    {"id": "s1", "group_id": "s", "title": "Shirt", "color": "Red", "size": "S", "price": "9.00"}
    | {"availability": "out_of_stock"},
    {"id": "s2", "group_id": "s", "title": "Shirt", "color": "red", "size": "M", "price": "8.00"},
    {"id": "s3", "group_id": "s", "title": "Shirt", "color": "Blue", "size": "S", "price": "7.00"}
    | {"availability": "preorder"},
]


def load(aisle, offers):
    feed = aisle.write("shop.jsonl", "".join(json.dumps(offer) + "\n" for offer in offers))
    return aisle.json("import", feed, "--currency", "EUR", "--force")["release"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("shop")) as aisle:
        load(aisle, OFFERS)
        yield aisle.serve()


def ids(server, **parameters):
    return [hit["id"] for hit in server.search(**{"relax": False} | parameters)["hits"]]


@pytest.mark.parametrize(
    ("q", "expected"),
    [
        ("lamp", ["lamp", "desk"]),
        ("LAMPS desk", ["lamp", "desk"]),
        ("emile", ["lamp"]),
        ("creme BRULEE", ["free"]),
        ("led", ["tv"]),
        ("kx 410", ["tv"]),
        ("00036000291452", ["tv"]),
        ("36000291452", ["tv"]),
        ("lamp shirt", []),
    ],
)
def test_words_are_folded_stemmed_and_weighted(shop, q, expected):
    assert ids(shop, q=q) == expected


def test_any_word_ranks_offers_with_more_of_them_first(shop):
    assert ids(shop, q="oak desk", match="any") == ["desk", "lamp"]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("color = blue", ["s3"]),
        ("Color in ('BLUE',) and not size != s", ["s3"]),
        ('size = "27\\""', ["free"]),
        ('category = "tv>led"', ["tv"]),
        ("price NOT EXISTS", ["free"]),
        ("description EXISTS", ["desk"]),
        ("discount_percent >= 10.02", ["tv"]),
        ("price > 448.99999 AND price < 449.00001", ["tv"]),
        ("price >= -1 AND price <= 1" + "0" * 30 + " AND regular_price = 499", ["tv"]),
        ('updated_at <= "2027-06-01"', ["tv"]),
        ('updated_at > "2027-06-01"', ["free"]),
        ('updated_at = "2027-06-02T01:30:00+02:00"', ["tv"]),
        ("gtin = 36000291452", ["tv"]),
    ],
)
def test_filters_as_people_type_them(shop, condition, expected):
    assert ids(shop, filter=condition) == expected


@pytest.mark.parametrize(
    ("parameters", "blamed", "words"),
    [
        ({"filter": "brand = "}, "filter", "at its end: expected a value"),
        (
            {"filter": "brand = Bang Olufsen"},
            "filter",
            "character 14 (Olufsen): expected AND or OR",
        ),
        ({"filter": 'é = "open'}, "filter", "character 5"),
        ({"filter": "(price < 5"}, "filter", "closing )"),
        ({"filter": "price < cheap"}, "filter", "write a number"),
        ({"filter": "brand IN Sony"}, "filter", "expected a list"),
        ({"filter": "link = x"}, "filter", "EXISTS"),
        ({"filter": "(" * 65 + "a = 1" + ")" * 65}, "filter", "deeper than 64"),
        ({"filter": "a = 1 OR " * 8000}, "filter", "64 KiB"),
        ({"fliter": "a = 1"}, "fliter", "did you mean filter?"),
        ({"q": "word " * 33}, "q", "32 words"),
        ({"q": "x" * 1025}, "q", "1024 bytes"),
        ({"q": ["a"]}, "q", "one value"),
        ({"limit": 1001}, "limit", "0 to 1000"),
        ({"limit": 1.5}, "limit", "whole number"),
        ({"offset": -1}, "offset", "0 to 10000"),
        ({"facet_limit": 1001}, "facet_limit", "0 to 1000"),
        ({"facets": [f"f{number}" for number in range(51)]}, "facets", "at most 50"),
        ({"facets": ["description"]}, "facets", "cannot list description"),
        ({"sort": "price desc"}, "sort", "FIELD:desc"),
        ({"sort": "-price"}, "sort", "FIELD:desc"),
        ({"group": "offer"}, "group", "product or none"),
        ({"slice": "4/4"}, "slice", "0/4"),
        ({"channel": "mars"}, "channel", 'no channel "mars"'),
        ({"cursor": "A" * 100}, "cursor", "no such cursor"),
    ],
)
def test_a_wrong_parameter_is_named_with_its_fix(shop, parameters, blamed, words):
    reply = shop.post(SEARCH, parameters)
    assert (reply.status, reply.json["parameter"]) == (400, blamed)
    assert words in reply.json["detail"]


def test_an_unknown_field_matches_nothing_and_warns(shop):
    answer = shop.search(filter='colour = "red"', facets=["colour"])
    assert (answer["total"], answer["facets"]) == (0, {"colour": []})
    assert answer["warnings"] == ['no offer has the field "colour"; did you mean color?']


def test_a_private_field_is_like_one_that_no_offer_has(shop):
    assert ids(shop, q="7.77") == ids(shop, filter="cost EXISTS") == []
    answer = shop.search(facets=["cost"], variants=["cost"], fields=["cost"], sort="cost:desc")
    assert "7.77" not in json.dumps(answer["hits"]) and answer["facets"] == {"cost": []}
    assert answer["hits"][0]["id"] == "desk"
    assert answer["warnings"] == ['no offer has the field "cost"']
    assert shop.search(filter="costt = 1")["warnings"] == ['no offer has the field "costt"']
    assert shop.get("/v1/catalogs/main/offers/shop/lamp").json["attributes"] == {}


def test_variants_are_of_the_whole_product(shop):
    (hit,) = shop.search(filter="size = M", variants=["color", "size"])["hits"]
    assert (hit["offers"], hit["price_range"]) == (1, {"min": "8.00", "max": "8.00"})
    assert hit["variants"] == {
        "color": [
            {"value": "Blue", "availability": "preorder"},
            {"value": "Red", "availability": "in_stock"},
        ],
        "size": [
            {"value": "M", "availability": "in_stock"},
            {"value": "S", "availability": "preorder"},
        ],
    }


def test_fields_choose_what_a_hit_shows(shop):
    (hit,) = shop.search(filter="id = s2", fields=["price", "color"])["hits"]
    assert hit.keys() == {"source", "id", "price", "attributes", "product", "offers", "price_range"}
    assert hit["attributes"] == {"color": "red"}


def test_a_limit_of_zero_only_counts(shop):
    answer = shop.search(limit=0, facets=["color"])
    assert (answer["total"], answer["hits"], answer["next"]) == (5, [], None)
    assert answer["facets"]["color"] == [
        {"value": "Blue", "count": 1},
        {"value": "Red", "count": 1},
    ]


def test_a_cursor_belongs_to_its_search(shop):
    cursor = shop.search(limit=1)["next"]
    assert "another search" in shop.post(SEARCH, {"cursor": cursor, "q": "tv"}).json["detail"]
    forged = cursor[:12] + ("B" if cursor[12] == "A" else "A") + cursor[13:]
    assert "no such cursor" in shop.post(SEARCH, {"cursor": forged}).json["detail"]


@pytest.mark.embedded_only("cursors")
def test_a_cursor_stays_on_its_release(aisle):
    def mugs(count):
        return [{"id": f"{number:02}", "title": "Mug", "price": "1.00"} for number in range(count)]

    load(aisle, mugs(6))
    server = aisle.serve()
    cursor = server.search(limit=2)["next"]
    for count in range(1, 5):
        release = load(aisle, mugs(count))
    wait_until(lambda: server.search(limit=0)["release"] == release)
    answer = server.search(cursor=cursor)
    assert (answer["release"], [hit["id"] for hit in answer["hits"]]) == (
        1,
        ["02", "03", "04", "05"],
    )
    assert aisle.serve().post(SEARCH, {"cursor": cursor}).status == 410


@pytest.mark.slow
def test_a_product_may_be_larger_than_a_segment(aisle):
    rows = [f"{number},g,Screw,{number % 3},{number + 1}.00 EUR\n" for number in range(70_000)]
    aisle.run("import", aisle.write("shop.csv", "id,group_id,title,size,price\n" + "".join(rows)))
    answer = aisle.json("search", "screw", "--facets", "size", "--sort", "price:desc")
    (hit,) = answer["hits"]
    assert (answer["total"], hit["id"], hit["offers"]) == (1, "69999", 70_000)
    assert [value["count"] for value in answer["facets"]["size"]] == [1, 1, 1]


def test_segments_do_not_pile_up(aisle):
    for number in range(20):
        feed = aisle.write(f"shop{number}.csv", f"id,title,price\n1,Mug,{number + 1}.00 EUR\n")
        aisle.run("import", feed)
    state = aisle.json("status")
    assert (state["offers"], aisle.json("search", "mug")["total"]) == (20, 20)
    assert state["index"]["segments"] <= 8
