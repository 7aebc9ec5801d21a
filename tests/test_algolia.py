"""Algolia's search protocol: what its clients send, and what they read."""

import html
import json
import random
from collections import Counter
from decimal import Decimal
from urllib.parse import parse_qs, quote, urlencode

import pytest

from browsing import HOSTILE
from harness import aisle_in, bearer, problem, wait_until

QUERIES = "/1/indexes/*/queries"
# A feed's HTML is reduced to its text, and so is escaped HTML that has a closing tag.
TITLE = "Lamp " + HOSTILE.replace("</", "< /")
BRAND = html.escape(HOSTILE)
WORDS = " ".join(f"w{number}" for number in range(30))
FIELDS = ("id", "group_id", "title", "brand", "price", "category")
OFFERS = [
    dict(zip(FIELDS, row, strict=True)) | more
    for *row, more in [
        ("1", "s", "Red shirt", "Acme", "19.90", "Wear > Shirts", {"color": "Red", "size": "38"}),
        ("2", "s", "Blue shirt", "Acme", "21.10", "Wear > Shirts", {"color": "Blue", "cost": "7"}),
        ("3", "", "Boots", "-Minus: a, b", "80", "WEAR > Shoes > Boots", {"size": ["30", "050"]}),
        ("4", "", html.escape(TITLE), BRAND, "0.10", "Home", {"tags": "eco", "eco_score": "A"}),
        ("5", "", "Sofa", "Acme", "1234567.89", "Home > Seats", {"description": f"{WORDS} soft ."}),
    ]
]
CONFIG = """
pricing:
  rates: {base: EUR, values: {GBP: "0.5"}}
  channels: {uk: {currency: GBP, public: true}, big_buyer: {currency: GBP}}
search:
  synonyms: [[sofa, couch]]
  rules:
    - {id: help, query: returns, redirect: /help}
    - {id: push, query: boots, pin: [acme/5]}
    - {id: browse, category: Home > Seats, redirect: /seats}
api:
  flags: {eco: {keys: [beta], fields: [eco_score]}}
  versions: {old: {rename: {title: name}}}
  default_version: old
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("algolia")) as aisle:
        feed = aisle.write("acme.json", json.dumps(OFFERS))
        aisle.run("import", feed, "--currency", "EUR")
        aisle.run("apply", "-", stdin=CONFIG)
        aisle.run("apply", "-", "--catalog", "main_b2b-x", stdin="api: {public: false}")
        aisle.run("import", feed, "--currency", "USD", "--catalog", "main_b2b-x")
        yield aisle, aisle.serve("--log-requests")


@pytest.fixture
def server(shop):
    return shop[1].connect()


def key_of(aisle, *terms, role="search"):
    return bearer(aisle, role, *terms)["Authorization"].removeprefix("Bearer ")


def send(server, *queries, key="public"):
    """As the clients do in a browser."""
    url = urlencode({"x-algolia-api-key": key, "x-algolia-agent": "Lite (5); Browser"})
    body = {"requests": [{"indexName": "main"} | query for query in queries]}
    return server.post(f"{QUERIES}?{url}", body, {"Content-Type": "text/plain"})


def ask(server, key="public", **query):
    reply = send(server, query, key=key)
    assert reply.status == 200, reply.text
    return json.loads(reply.body, parse_float=Decimal)["results"][0]


def ids(result):
    return [hit["id"] for hit in result["hits"]]


def refusal(reply, status):
    assert reply.status == status, reply.text
    assert reply.headers["Content-Type"] == "application/json"
    assert reply.json == {"status": status, "message": reply.json["message"]}
    return reply.json["message"]


def test_a_result_has_what_the_widgets_read(server):
    result = ask(server, query="red shi", facets=["brand", "price"], analytics=False, userToken="u")
    [hit] = result["hits"]
    assert (hit["objectID"], hit["title"], hit["price"]) == ("acme/1", "Red shirt", "19.90")
    assert hit["_highlightResult"]["title"] == {
        "value": "<em>Red</em> <em>shi</em>rt",
        "matchLevel": "full",
        "matchedWords": ["red", "shi"],
        "fullyHighlighted": False,
    }
    color = hit["_highlightResult"]["attributes"]["color"]
    assert (color["matchLevel"], color["fullyHighlighted"]) == ("partial", True)
    assert hit["_highlightResult"]["categories"][0]["value"] == "Wear > <em>Shi</em>rts"
    expected = {"nbHits": 1, "page": 0, "nbPages": 1, "hitsPerPage": 20, "index": "main"}
    expected |= {"query": "red shi", "exhaustiveFacetsCount": True}
    expected |= {"facets": {"brand": {"Acme": 1}, "price": {}}}
    assert result.items() >= expected.items()
    assert parse_qs(result["params"])["facets"] == ['["brand","price"]']


def test_older_clients_and_the_routes_of_one_query_get_the_same(server):
    query = {"query": "shirt", "facets": ["color"], "facetFilters": [["color:Red", "color:Blue"]]}
    query |= {"hitsPerPage": 1, "distinct": False, "tagFilters": ""}
    encoded = urlencode(
        {name: each if isinstance(each, str) else json.dumps(each) for name, each in query.items()}
    )
    chunks = [b'{"requests": [{"indexName": "main", ', f'"params": "{encoded}"}}]}}'.encode()]
    server.connection.request("POST", QUERIES, iter(chunks), encode_chunked=True)
    for result in (
        json.load(server.connection.getresponse())["results"][0],
        ask(server, params=query),
        server.post("/1/indexes/main/query", query).json,
        server.post(f"/1/indexes/{quote('main@uk:id:asc')}/query", {"params": encoded}).json,
    ):
        assert (result["nbPages"], result["facets"]) == (2, {"color": {"Blue": 1, "Red": 1}})
    found = server.post("/1/indexes/main/facets/color/query", {"params": "facetQuery=bl"}).json
    assert found["facetHits"] == [{"value": "Blue", "highlighted": "<em>Bl</em>ue", "count": 1}]


@pytest.mark.parametrize(
    ("index", "first", "price"),
    [
        ("main:price:asc", "4", "0.10"),
        ("main@uk:price:desc", "5", "617283.95"),
        ("main@uk", "1", "9.95"),
        ("main_uk", "1", "9.95"),
        ("main_price_desc", "5", "1234567.89"),
        ("main_regular_price_asc", "4", "0.10"),
        ("main_uk_price_asc", "4", "0.05"),
        ("main_uk_color_asc", "2", "10.55"),
    ],
)
def test_an_index_names_a_channel_and_a_sort(server, index, first, price):
    hit = ask(server, indexName=index)["hits"][0]
    assert (hit["id"], hit["price"]) == (first, price)


@pytest.mark.parametrize("index", ["absent", "mainly_price_asc", "main_rank_asc", "main@", "main_"])
def test_an_index_that_is_not_there(server, index):
    refusal(send(server, {"indexName": index}), 404)


def test_each_index_of_a_request_needs_the_key(shop, server):
    aisle = shop[0]
    only_main, buyer = key_of(aisle, "--catalog", "main"), key_of(aisle, "--channel", "big_buyer")
    closed = [{"indexName": "main_b2b-x"}, {"indexName": "main_b2b-x_price_desc"}]
    private = ["main@big_buyer", "main_big_buyer", "main_big_buyer_price_asc", "main_nobody"]
    for query in closed + [{"indexName": name} for name in private]:
        for queries in ([query], [{}, query]):
            assert "API key" in refusal(send(server, *queries), 401)
            refusal(send(server, *queries, key=only_main), 403)
    results = send(server, {}, *closed, key=key_of(aisle)).json["results"]
    assert [result["hits"][0]["currency"] for result in results] == ["EUR", "USD", "USD"]
    for index in ("main", "main_big_buyer_id_asc"):
        assert ask(server, buyer, indexName=index)["hits"][0]["price"] == "9.95"
    refusal(send(server, {}, key="wrong"), 401)
    assert server.post("/1/indexes/main_b2b-x/query", {}, bearer(aisle, "search")).status == 200

    marker = server.post("/1/indexes/main/query", {}, {"X-Algolia-API-Key": buyer})
    assert marker.json["hits"][0]["currency"] == "GBP"
    wait_until(lambda: marker.headers["X-Request-Id"] in shop[1].process.stderr)
    assert not any(key.split("_", 2)[2] in shop[1].process.stderr for key in (only_main, buyer))


def test_a_keys_filter_and_rate_limit_hold(shop, server):
    key = key_of(shop[0], "--filter", "color = Red", "--rate-limit", "2/h")
    reply = send(server, *[{"facets": "*", "filters": "color:Red OR color:Blue"}] * 3, key=key)
    assert reply.json["results"][2]["facets"]["color"] == {"Red": 1}
    assert "tags" not in reply.text
    assert ask(server, key, type="facet", facet="color", facetQuery="blu")["facetHits"] == []
    refusal(reply := send(server, {}, key=key), 429)
    assert int(reply.headers["Retry-After"]) > 0


def test_private_and_flagged_fields_are_absent(shop, server):
    everything = {"facets": ["*"], "attributesToSnippet": ["*"], "distinct": False}
    text = send(server, everything).text
    assert "cost" not in text and "eco_score" not in text
    assert ask(server, facets="cost")["facets"] == {}
    assert ask(server, numericFilters=["cost>0"])["nbHits"] == 0
    assert ask(server, type="facet", facet="cost")["facetHits"] == []
    refusal(send(server, {"indexName": "main_cost_asc"}), 404)
    beta, admin = key_of(shop[0], "--name", "beta"), key_of(shop[0], role="admin")
    assert ask(server, beta, **everything)["facets"]["eco_score"] == {"A": 1}
    assert ids(ask(server, admin, numericFilters=["cost>0"])) == ["2"]


def test_rules_synonyms_and_typos_apply(server):
    title = ask(server, query="couch")["hits"][0]["_highlightResult"]["title"]
    assert title["value"] == "<em>Sofa</em>"
    pinned = ask(server, query="boots", facets=["categories.lvl1", "price"])
    assert ids(pinned) == ["5", "3"]
    assert {path.lower() for path in pinned["facets"]["categories.lvl1"]} == {
        "home > seats",
        "wear > shoes",
    }
    assert ids(ask(server, query="boots", numericFilters="price<100")) == ["3"]
    assert ask(server, query="returns")["renderingContent"] == {"redirect": {"url": "/help"}}
    browsed = ask(server, facetFilters=[["categories.lvl1:Home > Seats"]])
    assert browsed["renderingContent"] == {"redirect": {"url": "/seats"}}
    refusal(send(server, {"enableRules": False}), 401)
    for query, strict in [
        ("shitr", {"typoTolerance": False}),
        ("shirt sofa", {"removeWordsIfNoResults": "none"}),
        ("sh", {"queryType": "prefixNone"}),
    ]:
        assert ask(server, query=query)["nbHits"] > 0
        assert ask(server, query=query, **strict)["nbHits"] == 0


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"facetFilters": "brand:\\-Minus: a, b"}, "3"),
        ({"facetFilters": ["brand:--Minus: a, b", "attributes.color:-Red", []]}, "245"),
        ({"facetFilters": [f"brand:{HOSTILE}"]}, "4"),
        ({"facetFilters": [["objectID:acme/2", "hierarchicalCategories.lvl0:Home"]]}, "245"),
        ({"numericFilters": ["price>=19.9", ["price<20", "price=80"]]}, "13"),
        ({"numericFilters": "price > 1, price != 80, price:0 TO 21.09"}, "1"),
        ({"numericFilters": ["size:35 TO 40"]}, "1"),
        ({"numericFilters": ["size:40 TO 35"]}, ""),
        ({"tagFilters": "eco"}, "4"),
        ({"filters": "eco OR color:Red OR color : 'Blue' AND price < 20"}, "14"),
        ({"filters": '(brand:Acme AND NOT categories:"Wear > Shirts") OR size=50'}, "35"),
        ({"filters": f'brand:"{HOSTILE.replace(chr(34), chr(92) + chr(34))}"'}, "4"),
        ({"filters": "price:20 TO 80 AND NOT objectID:acme/3"}, "2"),
    ],
)
def test_filters(server, query, expected):
    assert "".join(ids(ask(server, distinct=0, **query))) == expected


def test_facets(server):
    result = ask(server, facets=["*"])
    facets = result["facets"]
    [wear] = set(facets["categories.lvl0"]) - {"Home"}
    assert set(facets["categories.lvl1"]) == {"Home > Seats", f"{wear} > Shirts", f"{wear} > Shoes"}
    assert facets["categories.lvl2"] == {f"{wear} > Shoes > Boots": 1}
    assert result["facets_stats"] == {
        "price": {"min": Decimal("0.1"), "max": Decimal("1234567.89")},
        "size": {"min": 30, "max": 50},
    }
    order = ["categories.lvl0", "brand", "price", "availability", "color", "size", "tags"]
    assert result["renderingContent"]["facetOrdering"]["facets"]["order"] == order
    assert "did you mean color" in ask(server, facets="colour")["warnings"][0]
    levels = ask(server, type="facet", facet="categories.lvl1", facetQuery="sho", maxFacetHits=5)
    assert [hit["highlighted"][4:] for hit in levels["facetHits"]] == [" > <em>Sho</em>es"]


def test_highlights_are_unescaped_and_have_the_requests_tags(server):
    tags = {"highlightPreTag": "[", "highlightPostTag": "]"}
    [hit] = ask(server, query="lamp", attributesToHighlight=["title"], **tags)["hits"]
    assert {name: each["value"] for name, each in hit["_highlightResult"].items()} == {
        "title": TITLE.replace("Lamp", "[Lamp]")
    }
    for query, snippet, level in [
        ("w15", "…w13 w14 [w15] w16 w17…", "full"),
        ("soft", "…w27 w28 w29 [soft] .", "full"),
        ("sofa", "w0 w1 w2 w3 w4…", "none"),
    ]:
        [hit] = ask(server, query=query, attributesToSnippet=["description:5"], **tags)["hits"]
        assert hit["_snippetResult"] == {"description": {"value": snippet, "matchLevel": level}}


def test_attributes_to_retrieve(server):
    def first(*names):
        return ask(server, attributesToRetrieve=names, attributesToHighlight=[])["hits"][0]

    always = {"objectID", "source", "id", "product", "offers", "price_range"}
    assert set(first()) == set(first("objectID")) == always
    assert set(first("title", "price")) == always | {"title", "price"}
    expected = first("*") | {"attributes": {"size": "38"}}
    del expected["brand"]
    assert first("*", "-brand", "-color") == expected


def test_paging(server):
    assert ids(ask(server, hitsPerPage=3, page=1)) == ["5"]
    stretch = ask(server, offset=1, length=2)
    assert (ids(stretch), stretch["offset"], stretch["length"]) == (["3", "4"], 1, 2)
    assert ask(server, hitsPerPage=0).items() >= {"hits": [], "nbHits": 4, "nbPages": 0}.items()
    deep = ask(server, page=501, facets="color")
    assert deep["hits"] == [] and deep["facets"]["color"] and "10000" in deep["message"]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"hitsPrPage": 1}, "did you mean hitsPerPage"),
        ({"hitsPerPage": 1001}, "from 0 to 1000"),
        ({"optionalFilters": ["brand:Acme"]}, "does not support optionalFilters"),
        ({"distinct": 3}, "does not support distinct=3"),
        ({"indexName": 7}, "needs an indexName"),
        ({"facets": ["description"]}, "cannot list description"),
        ({"facetFilters": ["Acme"]}, 'facetFilters, in "Acme": expected ATTRIBUTE:VALUE'),
        ({"facetFilters": [[["a:b"]]]}, "is a list of texts"),
        ({"facetFilters": ["a:\0"]}, "zero byte"),
        ({"facetFilters": [["a:b"] * 1001]}, "over 1000 conditions"),
        ({"params": "facetFilters=[oops"}, "starts like a list"),
        ({"numericFilters": ["price"]}, "expected <, <="),
        ({"numericFilters": ["price<cheap"]}, "write a number"),
        ({"filters": "brand:Hugo Boss"}, "at character 12: expected AND or OR"),
        ({"filters": "brand:'open"}, "never closed"),
        ({"filters": "(" * 65}, "nests deeper"),
        ({"filters": "price >"}, "expected a value"),
        ({"attributesToSnippet": ["title:0"]}, "from 1 to 1000 words"),
        ({"highlightPreTag": "x" * 101}, "longer than 100 bytes"),
        ({"type": "facet", "facet": "price"}, "no list of values"),
    ],
)
def test_a_wrong_query_is_told_why(server, query, words):
    message = refusal(send(server, {"optionalFilters": [], "synonyms": True}, query), 400)
    assert message.startswith("requests[1]: ") and words in message


def test_every_error_has_the_protocols_shape(server):
    assert "1 to 50" in refusal(send(server, *[{}] * 51), 400)
    refusal(server.post(QUERIES, b"{"), 400)
    refusal(server.post(QUERIES, {"requests": [None]}), 400)
    refusal(server.post("/1/indexes/main/query?query=shirt", {}), 400)
    refusal(server.get(QUERIES), 405)
    refusal(server.get("/1/indexes/main/settings"), 404)
    refusal(server.post(QUERIES, b" " * (2**20 + 1)), 413)


def test_any_site_may_call_it_until_sites_are_named(shop, server):
    def allowed(client, origin, path=QUERIES):
        asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        replies = [client.request(method, path, b"{}", asking) for method in ("OPTIONS", "POST")]
        return [reply.headers["Access-Control-Allow-Origin"] for reply in replies]

    assert allowed(server, "https://a.example") == ["*", "*"]
    assert allowed(server, "https://a.example", "/v1/catalogs/main/search") == [None, None]
    problem(server.get("/v1/catalogs/absent/search"), 404)
    choosy = shop[0].serve("--cors-origin", "https://a.example")
    assert allowed(choosy, "https://a.example") == ["https://a.example"] * 2
    assert allowed(choosy, "https://b.example") == [None, None]


def test_records(aisle):
    config = "catalog: {kind: records, fields: {amount: money, place: geo}}"
    aisle.run("apply", "-", stdin=config)
    rows = (
        'id,name,amount,currency,place\na,Ann Lee,-1.50,EUR,"52.5,13.4"\nb,Bo,2,EUR,"48.1,11.6"\n'
    )
    aisle.run("import", aisle.write("people.csv", rows))
    server, key = aisle.serve(), key_of(aisle)
    refusal(send(server, {}), 401)
    result = ask(server, key, facets="*", indexName="main_amount_asc")
    assert result["facets_stats"] == {"amount": {"min": Decimal("-1.5"), "max": 2}}
    [hit] = ask(server, key, query="le")["hits"]
    assert hit["_highlightResult"]["name"]["value"] == "Ann <em>Le</em>e"
    assert ids(ask(server, key, aroundLatLng="48, 11.5", aroundRadius="all")) == ["b", "a"]
    assert ids(ask(server, key, aroundLatLng="48, 11.5", aroundRadius=50000)) == ["b"]


def random_offer(chance, number):
    paths = [chance.choices("ABC", k=chance.randint(1, 3)) for _ in range(chance.randint(1, 2))]
    return {
        "id": f"{number:03}",
        "group_id": str(chance.randrange(150)),
        "title": chance.choice(["shirt", "shoe", "lamp"]),
        "brand": f"b{chance.randrange(50):02}",
        "color": chance.sample(["Red", "Blue", "-Teal", "Grey"], chance.randint(1, 2)),
        "weight": str(chance.randint(-200, 200)),
        "price": str(Decimal(chance.randint(1, 9999)) / 100),
        "categories": [" > ".join(path) for path in paths],
    }


def values_of(offer, name):
    if name.startswith("categories.lvl"):
        depth = int(name[-1]) + 1
        paths = [path.split(" > ") for path in offer["categories"]]
        return {" > ".join(path[:depth]) for path in paths if len(path) >= depth}
    return set(offer[name]) if isinstance(offer[name], list) else {offer[name]}


def random_groups(chance, offers, names):
    """An AND of ORs of (name, value, negated)."""
    for name in chance.sample(names, chance.randint(0, 2)):
        values = sorted({value for offer in offers for value in values_of(offer, name)})
        chosen = chance.sample(values, chance.randint(1, 3))
        yield [(name, value, chance.random() < 0.2) for value in chosen]


def spelled(name, value, negated):
    return f"{name}:{'-' if negated else chr(92) * value.startswith('-')}{value}"


def test_counts_are_those_of_a_naive_model(aisle):
    chance = random.Random(10)
    offers = [random_offer(chance, number) for number in range(400)]
    aisle.run("import", aisle.write("acme.json", json.dumps(offers)), "--currency", "EUR")
    server = aisle.serve()
    names = ["brand", "color", "categories.lvl0", "categories.lvl1", "categories.lvl2"]
    for _ in range(120):
        groups = list(random_groups(chance, offers, names))
        least, most, order = chance.randrange(60), chance.choice([3, 100]), chance.random() < 0.5
        query = {
            "query": chance.choice(["", "sh", "lamp"]),
            "facets": [*names, "price", "weight"],
            "facetFilters": [[spelled(*term) for term in group] for group in groups],
            "numericFilters": [f"price>={least}"],
            "distinct": chance.random() < 0.5,
            "maxValuesPerFacet": most,
            "sortFacetValuesBy": "alpha" if order else "count",
        }
        found = [
            offer
            for offer in offers
            if offer["title"].startswith(query["query"])
            and Decimal(offer["price"]) >= least
            and all(
                any((value in values_of(offer, name)) != negated for name, value, negated in group)
                for group in groups
            )
        ]
        unit = "group_id" if query["distinct"] else "id"
        result = ask(server, **query)
        assert result["nbHits"] == len({offer[unit] for offer in found}), query
        for name in names:
            pairs = {(value, offer[unit]) for offer in found for value in values_of(offer, name)}
            counts = sorted(Counter(value for value, _ in pairs).items())
            expected = counts if order else sorted(counts, key=lambda pair: -pair[1])
            assert list(result["facets"].get(name, {}).items()) == expected[:most], (name, query)
        for name in ("price", "weight"):
            numbers = [Decimal(offer[name]) for offer in found]
            expected = {"min": min(numbers), "max": max(numbers)} if found else None
            assert result["facets_stats"].get(name) == expected, (name, query)
