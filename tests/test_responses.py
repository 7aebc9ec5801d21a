"""Views, versions, feature flags, image templates, XML and lookups."""

import json
from xml.etree import ElementTree

import pytest

from harness import aisle_in, bearer, problem, wait_until

MAIN = "/v1/catalogs/main"
GTIN = "4006381333931"
IMAGES = ["https://shop.example/img/a b.jpg?v=2", "https://shop.example/b.jpg"]
TV = {
    "id": "tv",
    "title": "Bravia TV",
    "description": "Large",
    "brand": "Sony",
    "price": "92233720368.50",
    "gtin": GTIN,
    "stock": 4,
    "images": IMAGES,
    "color": "Black",
    "eco": "Gold",
    "cost": "3",
}
ODD = {
    "id": "a/b,c",
    "title": 'Odd <b> & ]]> "q" \uffff end',
    "stock_by_location": {'<"a\tb&>': 1, "item": 2, "xmlns": 3, "a:b": 4},
    "größe": "XL",
    "3d": ["yes", "no"],
}
MUG = {"id": "mug", "title": "Mug", "price": "7.50", "gtin": "0" + GTIN, "color": "Blue"}
CONFIG = """
pricing:
  channels: {de: {currency: EUR, public: true}, b2b: {currency: EUR}}
  rules: [{id: no-tv, type: deny, channels: [de], match: {id: [tv]}}]
search:
  rules: [{id: launch, query: mug, redirect: /mugs}]
api:
  image_url: "https://${CDN}/big/{encoded_url}"
  views:
    cart: [title, price, color, absent]
    tile: {fields: [images], max_images: 1, image_url: "https://cdn.example/{path}|{file}|{url}"}
    beta: [eco]
  versions:
    old:
      rename: {title: brand, brand: title, price: amount, color: look.colour}
      nest: {money: [price, currency]}
      omit: [attributes, price_range]
      deprecated: 2023-06-30T23:59:59Z
      sunset: 2124-06-30
      link: https://shop.example/upgrade
    ended: {sunset: 2020-01-01}
    2.0: {}
  flags:
    green: {environments: staging, keys: [app], fields: [eco, stock], views: beta, rules: launch}
"""
CDN = {"CDN": "cdn.example"}
OLD = {"Aisle-Version": "old"}


@pytest.fixture(scope="module")
def aisle(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("shop")) as aisle:
        feeds = [
            aisle.write("acme.json", json.dumps([TV, ODD])),
            aisle.write("bolt.json", json.dumps([MUG])),
        ]
        for catalog in ("main", "plain"):
            aisle.run("import", *feeds, "--currency", "EUR", "--catalog", catalog)
        aisle.run("apply", aisle.write("shop.yaml", CONFIG))
        aisle.serve(env=CDN)
        yield aisle


@pytest.fixture
def shop(aisle):
    return aisle.servers[0].connect()


@pytest.fixture(scope="module")
def admin(aisle):
    return bearer(aisle, "admin")


def offers_of_every_route(shop, headers=None, **parameters):
    """The TV, as a search, a multi-search, an offer, a product and a lookup give it."""
    product = shop.search(q="tv")["hits"][0]["product"]
    many = {"searches": [{"q": "tv", **parameters}]}
    return [
        shop.get(f"{MAIN}/search", headers, q="tv", **parameters).json["hits"][0],
        shop.post(f"{MAIN}/multi-search", many, headers).json["results"][0]["hits"][0],
        shop.get(f"{MAIN}/offers/acme/tv", headers, **parameters).json,
        shop.get(f"{MAIN}/products/{product}", headers, **parameters).json["offers"][0],
        shop.get(f"{MAIN}/offers", headers, ids="acme/tv", **parameters).json["offers"][0],
    ]


def test_the_built_in_views_need_no_settings(shop):
    whole = shop.search("plain", q="tv")["hits"][0]
    listed = shop.search("plain", q="tv", view="list")["hits"][0]
    assert shop.search("plain", q="tv", view="detail")["hits"] == [whole]
    assert (whole["images"], listed["images"]) == (IMAGES, IMAGES[:1])
    assert {"description", "attributes", "categories", "gtin", "stock"} == set(whole) - set(listed)


def test_a_configured_view_works_on_every_route(aisle, shop):
    for offer in offers_of_every_route(shop, view="cart"):
        assert (offer["price"], offer["attributes"]) == (TV["price"], {"color": "Black"})
        assert "brand" not in offer
    assert "warnings" not in shop.search(view="cart")
    assert "title" not in shop.search(q="tv", view="cart", fields=["brand"])["hits"][0]
    printed = aisle.json("search", "tv", "--view", "cart", env=CDN)
    assert printed["hits"] == shop.search(q="tv", view="cart")["hits"]


def test_a_version_renames_nests_and_omits_on_every_route(shop):
    for offer in offers_of_every_route(shop, OLD):
        assert (offer["brand"], offer["title"]) == ("Bravia TV", "Sony")
        assert offer["money"] == {"amount": TV["price"], "currency": "EUR"}
        assert offer["look"] == {"colour": "Black"}
        assert not {"price", "currency", "attributes", "price_range"} & set(offer)
    assert offers_of_every_route(shop, {"Aisle-Version": "2.0"}) == offers_of_every_route(shop)
    priceless = shop.get(f"{MAIN}/offers/acme/a%2Fb,c", OLD).json
    assert priceless["money"]["amount"] is None
    assert "look" not in priceless


@pytest.mark.parametrize("path", ["search", "search", "suggest", "offers/acme/none"])
def test_a_version_announces_its_end(shop, path):
    headers = shop.get(f"{MAIN}/{path}", OLD).headers
    assert headers.get_all("Aisle-Version") == ["old"]
    assert headers["Deprecation"] == "@1688169599"
    assert headers["Sunset"] == "Fri, 30 Jun 2124 00:00:00 GMT"
    assert headers["Link"] == '<https://shop.example/upgrade>; rel="deprecation"'
    assert not {"Aisle-Version", "Deprecation"} & set(shop.get(f"{MAIN}/{path}").headers)


@pytest.mark.parametrize(("version", "status"), [("3", 400), ("ended", 410)])
def test_a_version_that_is_not_served_names_those_that_are(shop, version, status):
    refused = problem(shop.get(f"{MAIN}/search", {"Aisle-Version": version}), status)
    assert refused["detail"].endswith("one of old, 2.0")


def test_a_default_or_a_required_version_is_followed_while_serving(aisle, shop, admin):
    def apply(setting):
        text = f"api: {{versions: {{v1: {{rename: {{title: name}}}}}}, {setting}}}"
        aisle.run("apply", aisle.write("live.yaml", text), "--catalog", "live")

    aisle.run("import", "bolt.json", "--currency", "EUR", "--catalog", "live")
    mug = "/v1/catalogs/live/offers/bolt/mug"
    assert shop.get(mug).json["title"] == "Mug"
    apply("default_version: v1")
    wait_until(lambda: shop.get(mug).json.get("name") == "Mug")
    apply("require_version: true")
    wait_until(lambda: shop.get(mug).status == 400)
    assert problem(shop.get(mug), 400)["parameter"] == "Aisle-Version"
    assert shop.get(mug, {"Aisle-Version": "v1"}).json["name"] == "Mug"
    assert shop.get("/v1/catalogs/live/status", admin).status == 200


def exposed(server, headers=None):
    """Whether each of the ways to reach what the flag lists does reach it."""

    def search(**parameters):
        return server.get(f"{MAIN}/search", headers, **parameters)

    return {
        "attribute": "Gold" in server.get(f"{MAIN}/offers/acme/tv", headers).text,
        "built in": "stock" in search(q="tv").json["hits"][0],
        "filter": search(filter="eco = Gold").json["total"] == 1,
        "filter on built in": search(filter="stock = 4").json["total"] == 1,
        "facet": "Gold" in search(facets="eco").text,
        "facet search": "Gold" in server.get(f"{MAIN}/facets/eco", headers).text,
        "variants": "Gold" in search(variants="eco").text,
        "highlight": "Gold" in search(q="tv", highlight="attributes", view="list").text,
        "spelling": "mean eco" in search(facets="ecco").text,
        "view": search(view="beta").status == 200,
        "view's name": "beta" in search(view="other").text,
        "rule": "redirect" in search(q="mug").json,
    }


def test_a_flag_is_on_only_for_its_keys_and_environments(aisle, shop):
    def assert_all(found, wanted):
        assert found == dict.fromkeys(found, wanted)

    assert_all(exposed(shop, bearer(aisle, "search", "--name", "app")), True)
    assert_all(exposed(shop), False)
    assert_all(exposed(shop, bearer(aisle, "search", "--name", "other")), False)
    assert_all(exposed(aisle.serve("--environment", "staging", env=CDN)), True)
    for name in ("staging", "live"):
        printed = aisle.json("search", "mug", env=CDN | {"AISLE_ENVIRONMENT": name})
        assert ("redirect" in printed) == (name == "staging")


def test_no_words_lead_to_a_flagged_field_until_it_is_released(aisle, shop):
    def apply(flag):
        file = aisle.write("words.yaml", f"api: {{flags: {{{flag}}}}}")
        return aisle.run("apply", file, "--catalog", "words").stdout

    def found():
        suggested = shop.get("/v1/catalogs/words/suggest", q="bambo").json["completions"]
        queries = ["bamboo", "bambooo", "compostable", "zx900"]
        return [len(suggested), *(shop.search("words", q=q)["total"] for q in queries)]

    cup = {"id": "cup", "title": "Cup", "eco": "Bamboo", "eco.end": "Compostable", "mpn": "ZX900"}
    apply("green: {fields: [Eco, mpn]}")
    feed = aisle.write("cups.json", json.dumps([cup]))
    aisle.run("import", feed, "--currency", "EUR", "--catalog", "words")
    assert found() == [0] * 5
    writer = bearer(aisle, "write")
    assert shop.request("PUT", "/v1/catalogs/words/offers/cups/cup", cup, writer).status == 200
    assert found() == [0] * 5
    assert "indexed again" not in apply("green: {fields: [mpn, eco, stock], keys: [app]}")
    assert "indexed again" in apply("")
    wait_until(lambda: found() == [1] * 5)


@pytest.mark.parametrize(
    ("document", "status", "message"),
    [
        ("api: {flags: {a: {rules: [lanuch]}}}", 1, 'no flag lists the rule "launch"'),
        ("search: {rules: [{id: launch2, redirect: /}]}", 1, 'no search rule "launch"'),
        ("api: {flags: {a: {rules: [launch, launch2]}}}", 0, 'search rule "launch2", which'),
        ("search:", 0, 'search rule "launch", which'),
        ("search: {rules: [{id: b, redirect: /}]}\napi: {flags: {a: {rules: b}}}", 0, None),
    ],
)
def test_the_rules_that_a_flag_lists_are_checked(aisle, document, status, message):
    done = aisle.run("apply", aisle.write("rules.yaml", document), "--dry-run", status=status)
    said = done.stdout + done.stderr
    assert message in said if message else "search rule" not in said


@pytest.mark.parametrize(
    ("section", "note"),
    [
        ("private_fields: [colr, Cost]", '"colr", which no offer has; did you mean color?'),
        ("flags: {a: {fields: [stok, eco]}}", '"stok", which no offer has; did you mean stock?'),
        ("versions: {a: {sunset: 2020-01-01}}, default_version: a", "names no other gets 410."),
    ],
)
def test_a_likely_slip_is_noted(aisle, section, note):
    report = aisle.json("apply", aisle.write("slip.yaml", f"api: {{{section}}}"), "--dry-run")
    (noted,) = [line for line in report["sections"][0]["effects"] if "indexed again" not in line]
    assert noted.endswith(note)


def test_images_go_through_the_template(shop, admin):
    first = "https://cdn.example/big/https%3A%2F%2Fshop.example%2Fimg%2Fa%20b.jpg%3Fv%3D2"
    assert [offer["images"][0] for offer in offers_of_every_route(shop)] == [first] * 5
    tile = shop.search(q="tv", view="tile")["hits"][0]
    assert tile["images"] == [f"https://cdn.example/img/a b.jpg|a b.jpg|{IMAGES[0]}"]
    assert shop.get(f"{MAIN}/offers/acme/tv", admin).json["images"] == IMAGES


def test_a_template_without_its_variable_leaves_images_as_they_are(aisle, shop):
    bare = aisle.serve()
    assert [offer["images"] for offer in offers_of_every_route(bare)] == [IMAGES] * 5
    assert not any(exposed(bare).values())
    assert bare.search(q="tv", view="tile")["hits"][0]["images"][0].startswith("https://cdn.")
    wait_until(lambda: "the variable CDN is not set" in bare.process.stderr)
    assert "the variable CDN is not set" in aisle.run("search", "tv").stderr
    tags = {server.get(f"{MAIN}/offers/acme/tv").headers["ETag"] for server in (shop, bare)}
    assert len(tags) == 2


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("views: {a: []}", "api.views.a: list from 1"),
        ("views: {a: {feilds: [x]}}", "did you mean fields?"),
        ("views: {a: ['?']}", "not a field's name"),
        ("versions: {'a b': {}}", "api.versions.a b: a version's name"),
        ("versions: {a: {rename: {title: brand}}}", "title would take the place of brand"),
        ("versions: {a: {nest: {price: [currency]}}}", "take the place of price"),
        ("versions: {a: {rename: {title: x, brand: x.y}}}", "in one place"),
        ("versions: {a: {rename: {title: x..y}}}", "cannot become"),
        ("versions: {a: {rename: {title: x}, omit: title}}", "choose one"),
        ("versions: {a: {deprecated: 2030-01-02, sunset: 2030-01-01}}", "before `deprecated`"),
        ('versions: {a: {link: "x\\r\\ny: z"}}', "not a URL"),
        ("default_version: a", 'no version "a"'),
        ("require_version: true", "needs api.versions"),
        ("flags: {a: {views: [b]}}", 'api.flags.a: there is no view "b"'),
        ("flags: {a: {keys: [aisle_0_secret]}}", "never write a key itself"),
        ("flags: {a: {fields: [id]}}", "cannot be hidden"),
        ("image_url: 'https://cdn.example/{name}'", "{name} stands for nothing"),
        ("image_url: https://cdn.example/", "the same URL"),
    ],
)
def test_a_wrong_setting_is_refused(aisle, section, message):
    file = aisle.write("wrong.yaml", f"api: {{{section}}}")
    assert message in aisle.run("apply", file, "--dry-run", status=1).stderr


def from_xml(element):
    if element.get("nil"):
        return None
    if len(element) == 0:
        return element.text or ""
    if element[0].tag == "item":
        return [from_xml(child) for child in element]
    return {child.get("key", child.tag): from_xml(child) for child in element}


def as_text(value):
    """JSON whose numbers were read as text, in the form that XML leaves of it."""
    if isinstance(value, dict):
        return {as_text(name): as_text(member) for name, member in value.items()} or ""
    if isinstance(value, list):
        return [as_text(item) for item in value] or ""
    if isinstance(value, bool):
        return json.dumps(value)
    return value and value.replace("\uffff", " ").replace("\x01", " ")


@pytest.mark.parametrize(
    "target",
    [
        "search?facets=price,gr%C3%B6%C3%9Fe,a%01%22%0Ab&variants=color",
        "search?q=odd&highlight=true&explain=true",
        "suggest?q=br",
        "facets/brand?",
        "offers/acme/a%2Fb,c?",
        "offers?ids=acme/tv,acme/%3C%26",
        "prices?",
        "prices/acme/tv?",
        "pricing?",
        "sources?",
    ],
)
@pytest.mark.parametrize("version", [{}, OLD])
def test_xml_says_what_json_says(shop, admin, target, version):
    plain = shop.get(f"{MAIN}/{target}", admin | version)
    marked_up = shop.get(f"{MAIN}/{target}&format=xml", admin | version)
    assert (marked_up.status, marked_up.headers["Content-Type"]) == (200, "application/xml")
    wanted = as_text(json.loads(plain.body, parse_int=str, parse_float=str))
    found = from_xml(ElementTree.fromstring(marked_up.body))
    assert found | {"took_ms": 0} == wanted | {"took_ms": 0}


@pytest.mark.parametrize(
    ("accept", "query", "wanted"),
    [
        ("application/xml", "", "xml"),
        ("Text/XML; charset=utf-8, */*", "", "xml"),
        ("application/json;q=0.5, application/xml; q=0.55", "", "xml"),
        ("application/xml, application/json", "", "json"),
        ("application/xml;q=0", "", "json"),
        ("application/xml;q=0.9, */*", "", "json"),
        ("text/html,application/xml;q=0.9,*/*;q=0.8", "", "json"),
        ("application/xml", "format=json", "json"),
    ],
)
def test_accept_chooses_the_format(shop, accept, query, wanted):
    reply = shop.get(f"{MAIN}/search?{query}", {"Accept": accept})
    assert reply.headers["Content-Type"] == f"application/{wanted}"


@pytest.mark.parametrize(
    ("method", "target", "body", "status"),
    [
        ("GET", "search?format=xml&%3C%01=1", None, 400),
        ("POST", "search", {"format": "xml", "limit": -1}, 400),
        ("POST", "search?format=xml", b"{", 400),
        ("GET", "status?format=xml", None, 401),
        ("GET", "nowhere?format=xml", None, 404),
        ("DELETE", "search?format=xml", None, 405),
        ("GET", "search?format=xml&q=" + "a" * 70_000, None, 414),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_are_xml_too(shop, method, target, body, status):
    reply = shop.request(method, f"{MAIN}/{target}", body)
    assert (reply.status, reply.headers["Content-Type"]) == (status, "application/problem+xml")
    root = ElementTree.fromstring(reply.body)
    assert root.tag == "{urn:ietf:rfc:7807}problem"
    assert root.findtext("{urn:ietf:rfc:7807}status") == str(status)


def look_up(shop, headers=None, **parameters):
    answer = shop.post(f"{MAIN}/offers/lookup", parameters, headers).json
    return [offer["id"] for offer in answer["offers"]], answer["missing"]


def test_a_lookup_keeps_the_order_and_names_what_is_missing(shop):
    ids = ["bolt/mug", "acme/mug", "acme/a/b,c", "none/x", "acme/tv", "bolt/mug"]
    assert look_up(shop, ids=ids) == (["mug", "a/b,c", "tv", "mug"], ["acme/mug", "none/x"])
    assert look_up(shop, ids=["a/b,c", "mug"], source="acme") == (["a/b,c"], ["mug"])
    assert look_up(shop, ids=["acme/tv", "bolt/mug"], channel="de") == (["mug"], ["acme/tv"])
    assert look_up(shop, ids=[]) == ([], [])
    found = shop.get(f"{MAIN}/offers?ids=acme/tv&ids=bolt/mug").json["offers"]
    assert found[0] == shop.get(f"{MAIN}/offers/acme/tv").json | {"asked": "acme/tv"}
    assert "cost" not in found[0]["attributes"]
    assert found[1]["id"] == "mug"


def test_a_lookup_stays_within_the_keys_scope(aisle, shop):
    for terms in (["--source", "bolt"], ["--filter", "color = Blue"], ["--channel", "de"]):
        key = bearer(aisle, "search", *terms)
        assert look_up(shop, key, ids=["acme/tv", "bolt/mug"]) == (["mug"], ["acme/tv"])
        found = shop.get(f"{MAIN}/offers", key, gtins=GTIN, limit=1).json
        assert [offer["id"] for offer in found["offers"]] == ["mug"]
        assert "truncated" not in found


def test_a_gtin_finds_each_merchants_offer(shop):
    absent = ["036000291452", "123"]
    assert look_up(shop, gtins=[*absent, GTIN]) == (["mug", "tv"], absent)
    assert look_up(shop, gtins=[GTIN], source="acme") == (["tv"], [])
    assert look_up(shop, gtins=[GTIN], channel="de") == (["mug"], [])
    cut = shop.get(f"{MAIN}/offers", gtins=GTIN, limit=1).json
    assert ([offer["asked"] for offer in cut["offers"]], cut["truncated"]) == ([GTIN], [GTIN])


@pytest.mark.parametrize(
    ("parameters", "status", "detail"),
    [
        ({}, 400, "either ids"),
        ({"ids": ["a/b"], "gtins": [GTIN]}, 400, "either ids"),
        ({"ids": ["tv"]}, 400, "SOURCE/ID"),
        ({"gtins": [4006381333931]}, 400, "quotes"),
        ({"ids": ["a/b"] * 1001}, 400, "at most 1000"),
        ({"gtins": [GTIN] * 101}, 400, "at most 100;"),
        ({"ids": ["acme/tv"], "channel": "b2b"}, 401, "not public"),
    ],
)
def test_a_wrong_lookup_is_refused(shop, parameters, status, detail):
    assert detail in problem(shop.post(f"{MAIN}/offers/lookup", parameters), status)["detail"]
