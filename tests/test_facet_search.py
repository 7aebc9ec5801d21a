"""Search within a facet's values."""

import random
from collections import defaultdict

import pytest

from harness import aisle_in, bearer, problem
from steering import apply, open_shop

FACETS = "/v1/catalogs/main/facets"
SHOP = """id,group_id,title,brand,category,size,price,cost
1,a,Red shirt,Hugo Boss,Men > Tops > Shirts,42,10 EUR,4
2,a,Red shirt,HUGO BOSS,Men > Tops > Shirts,42.5,10 EUR,4
3,,Blue shirt,Hugo Boss,Women > Shirts,XL,20 EUR,5
4,,Drill,Bosch,Tools,,90 EUR,50
5,,Scarf,Hermès,Women > Scarves,,300 EUR,60
6,,Mug,"<script>""Bold"" & 'Co'</script>",Home,,5 EUR,1
7,,Phone,小米科技,Phones,,200 EUR,100
8,,Rice,ข้าวหอมมะลิ,Food,,2 EUR,1
9,,Watch,Đồng Tâm,Men,,50 EUR,9
"""


def search(server, field, typed, headers=None, **parameters):
    reply = server.get(f"{FACETS}/{field}", headers, facet_query=typed, **parameters)
    assert reply.status == 200, reply.text
    return reply.json


def counts(server, field, typed, **parameters):
    found = search(server, field, typed, **parameters)["values"]
    return [(each["value"], each["count"]) for each in found]


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("facets")) as aisle:
        aisle.run("import", aisle.write("shop.csv", SHOP))
        yield aisle


@pytest.fixture(scope="module")
def shop(commands):
    return commands.serve()


@pytest.mark.parametrize(
    ("typed", "marked"),
    [
        ("BOS", ["Hugo [Bos]s", "[Bos]ch"]),
        ("boss hu", ["[Hu]go [Boss]"]),
        ("herme", ["[Hermè]s"]),
        ("dong ta", ["[Đồng] [Tâ]m"]),
        ("科技", ["小米[科技]"]),
        ("หอม", ["ข้าว[หอม]มะลิ"]),
        ("bold", ["&lt;script&gt;&quot;[Bold]&quot; &amp; &#39;Co&#39;&lt;/script&gt;"]),
        ("ugo", []),
        ("&", []),
    ],
)
def test_the_start_of_any_word_matches(shop, typed, marked):
    answer = search(shop, "brand", typed)
    expected = [each.replace("[", "<mark>").replace("]", "</mark>") for each in marked]
    assert [each["highlight"] for each in answer["values"]] == expected
    assert not answer["corrected"]


def test_a_typo_is_tolerated_only_if_nothing_else_matches(shop):
    assert counts(shop, "brand", "bosc") == [("Bosch", 1)]
    answer = search(shop, "brand", "bosc", q="shirt")
    assert answer["corrected"]
    assert answer["values"] == [
        {"value": "Hugo Boss", "count": 2, "highlight": "Hugo <mark>Boss</mark>"}
    ]
    assert counts(shop, "brand", "hremes") == [("Hermès", 1)]
    assert counts(shop, "brand", "hremes", relax="false") == []
    assert counts(shop, "size", "42.6") == []


def test_the_search_narrows_the_counts_but_the_fields_own_terms_do_not(shop):
    assert counts(shop, "brand", "bos", group="none") == [("Hugo Boss", 3), ("Bosch", 1)]
    assert counts(shop, "brand", "bos", facet_limit=1) == [("Hugo Boss", 2)]
    assert counts(shop, "brand", "bos", q="blue") == [("Hugo Boss", 1)]
    assert counts(shop, "brand", "bos", filter='brand = "Bosch" AND price > 15') == [
        ("Bosch", 1),
        ("Hugo Boss", 1),
    ]
    assert counts(shop, "size", "42") == [("42", 1), ("42.5", 1)]
    assert search(shop, "brand", "bos", q="shrit")["relaxed"] == {"q": "shirt", "reason": "typo"}
    assert len(shop.post(f"{FACETS}/brand", {}).json["values"]) == 7


def test_any_category_is_found(shop):
    shirts = [("Men > Tops > Shirts", 1), ("Women > Shirts", 1)]
    assert counts(shop, "category", "shi") == shirts
    assert counts(shop, "category", "shi", filter='category = "Tools"') == shirts
    assert counts(shop, "category", "men") == [("Men", 2), ("Men > Tops", 1), shirts[0]]


def test_a_private_field_is_as_one_that_no_offer_has(commands, shop):
    for field in ("cost", "colour"):
        answer = search(shop, field, "5")
        assert answer["values"] == []
        assert f'no offer has the field "{field}"' in answer["warnings"][0]
    assert counts(shop, "cost", "5", headers=bearer(commands, "admin")) == [("5", 1), ("50", 1)]


@pytest.mark.parametrize(
    ("field", "parameters", "blamed"),
    [
        ("price", {}, "field"),
        ("title", {}, "field"),
        ("brand", {"facet_query": "a" * 1025}, "facet_query"),
        ("brand", {"facet_limit": 1001}, "facet_limit"),
        ("brand", {"sort": "price"}, "sort"),
    ],
)
def test_wrong_parameters_are_named(shop, field, parameters, blamed):
    assert problem(shop.get(f"{FACETS}/{field}", **parameters), 400)["parameter"] == blamed


def test_rules_and_channels_count_as_in_a_search(aisle):
    rules = [{"id": "tv", "query": "television", "pin": ["shop/m1"], "hide": ["shop/tv1"]}]
    denied = {"id": "lg", "type": "deny", "channels": ["cheap"], "match": {"brand": ["LG"]}}
    pricing = {"channels": {"cheap": {"currency": "EUR", "public": True}}, "rules": [denied]}
    apply(open_shop(aisle), rules=rules, pricing=pricing)
    server = aisle.serve()
    for channel, brands in (("default", 4), ("cheap", 3)):
        listed = server.search(q="television", channel=channel, facets=["brand"])["facets"]["brand"]
        found = counts(server, "brand", "", q="television", channel=channel)
        assert found == [(each["value"], each["count"]) for each in listed]
        assert len(found) == brands
    assert counts(server, "brand", "kr", q="television") == [("Krups", 1)]
    assert counts(server, "brand", "so", q="television") == [("Sony", 1)]


def random_offers(rng, count):
    def name():
        return " ".join("".join(rng.choices("abc", (6, 3, 1), k=3)) for _ in range(2))

    def path():
        return " > ".join(name()[:2] for _ in range(rng.randint(1, 3)))

    return {
        number: {
            "group": number // 3,
            "brand": [name()],
            "category": [path()],
            "tag": [name(), name()],
            "price": rng.randint(1, 100),
        }
        for number in range(count)
    }


def expected_counts(offers, field, typed, most_price, group):
    units = defaultdict(set)
    for number, offer in offers.items():
        for value in offer[field] if offer["price"] <= most_price else []:
            names = value.split(" > ")
            for node in (" > ".join(names[: depth + 1]) for depth in range(len(names))):
                if all(any(w.startswith(start) for w in node.split()) for start in typed.split()):
                    units[node].add(offer["group"] if group == "product" else number)
    return sorted(
        ((node, len(found)) for node, found in units.items()), key=lambda v: (-v[1], v[0])
    )


def test_counts_are_exact_across_segments_and_deletions(aisle):
    def write(offers):
        rows = (
            f'{{"id": {number}, "group_id": "g{o["group"]}", "title": "x", "brand": '
            f'"{o["brand"][0]}", "category": "{o["category"][0]}", "tag": ["{o["tag"][0]}", '
            f'"{o["tag"][1]}"], "price": "{o["price"]} EUR"}}\n'
            for number, o in offers.items()
        )
        aisle.run("import", aisle.write("shop.jsonl", "".join(rows)), "--force")

    rng = random.Random(7)
    offers = random_offers(rng, 4000)
    write(offers)
    others = random_offers(rng, 4200)
    offers |= {number: others[number] for number in rng.sample(range(4200), 400)}
    offers = {number: offer for number, offer in offers.items() if number % 41}
    write(offers)
    server = aisle.serve()
    for _ in range(120):
        field, typed = rng.choice(("brand", "category", "tag")), rng.choice(("", "a", "cb", "b ac"))
        most_price, limit = rng.choice((1, 50, 100)), rng.choice((1, 3, 10, 1000))
        group = rng.choice(("product", "none"))
        asked = {"filter": f"price <= {most_price}", "facet_limit": limit, "group": group}
        expected = expected_counts(offers, field, typed, most_price, group)[:limit]
        assert counts(server, field, typed, **asked) == expected, (field, typed, asked)


def test_the_command_searches_one_facet(commands):
    arguments = ("search", "shirt", "--facets", "brand", "--facet-query", "bos")
    assert commands.run(*arguments).stdout.splitlines()[1].split() == ["Hugo", "Boss", "2"]
    assert commands.json(*arguments)["values"][0]["count"] == 2
    for facets in ([], ["--facets", "brand,size"]):
        refused = commands.run("search", "--facet-query", "bos", *facets, status=2)
        assert "--facets brand" in refused.stderr
