"""A key's channels, sources and filter, and private fields, hold on every read."""

import json

import pytest

from harness import aisle_in, bearer, problem, wait_until

MAIN = "/v1/catalogs/main"
HEADER = "id,group_id,title,brand,category,color,price,tier,cost,zirconium\n"
OWN = """s1,shirt,Linen shirt,Acme,Clothes > Shirts,red,10.00 EUR,open,4,
s2,shirt,Linen shirt,Acme,Clothes > Shirts,blue,12.00 EUR,open,5,
h1,,Garden hose,Hozel,Garden,green,30.00 EUR,open,9,
k1,,Kettle steel,Acme,Kitchen,,25.00 EUR,open,9,
"""
# Each differs from what is open in a way that some read could show.
SECRET = """s3,shirt,Linen shirt,Acme,Clothes > Shirts,ultraviolet,99.00 EUR,secret,6,
p1,,Prototype shirt,Zeppelin,Clothes > Unreleased,black,500.00 EUR,secret,7,yes
p2,,Kettel garden,Zeppelin,Labs,black,1.00 EUR,secret,7,
"""
PLUGIN = "function rerank(hits) table.sort(hits, function(a, b) return a.id > b.id end) end"
EURO = {"currency": "EUR"}
SETTINGS = {
    "pricing": {
        "channels": {"acme": EURO, "globex": EURO, "web": EURO | {"public": True}},
        "rules": [{"id": "deal", "type": "discount", "percent": 50, "channels": ["acme"]}],
    },
    "search": {
        "rules": [{"id": "push", "query": "shirt", "pin": ["shop/p1", "lab/p1", "shop/h1"]}],
        "plugins": [{"name": "order", "source": PLUGIN}],
    },
}
WORDS = ["", "shirt", "prototype", "prototipe", "proto", "zeppelin shirt", "zepelin", "kettel"]
WORDS += ["garden", "ultraviolet", "unreleased", "shirt p", "z", "prototypeshirt", "p1"]
FIELDS = ["brand", "category", "color", "source", "zirconium"]


def open_shop(aisle, catalog, feeds, settings):
    for source, text in feeds.items():
        aisle.run("import", aisle.write(f"{catalog}/{source}.csv", text), "--catalog", catalog)
    aisle.run("apply", "-", "--catalog", catalog, stdin=json.dumps(settings))


@pytest.fixture(scope="module")
def shops(tmp_path_factory):
    """`bare` has only what the keys of the other two catalogs are to see."""
    with aisle_in(tmp_path_factory.mktemp("scopes")) as aisle:
        open_shop(aisle, "bare", {"shop": HEADER + OWN}, SETTINGS)
        open_shop(aisle, "main", {"shop": HEADER + OWN + SECRET}, SETTINGS)
        open_shop(aisle, "two", {"shop": HEADER + OWN, "lab": HEADER + SECRET}, SETTINGS)
        yield aisle, aisle.serve()


def comparable(value):
    """Without what differs between any two catalogs, or comes from their average lengths."""
    if isinstance(value, list):
        return [comparable(item) for item in value]
    if isinstance(value, dict):
        apart = ("release", "took_ms", "next", "score", "factors")
        return {name: comparable(item) for name, item in value.items() if name not in apart}
    return value


def reads(products, fields):
    listed = ",".join(fields)
    for q in WORDS:
        yield "search", {"q": q, "facets": f"{listed},price", "variants": listed, "explain": "true"}
        yield "search", {"q": q, "prefix": "true", "group": "none", "highlight": "true"}
        yield "suggest", {"q": q}
        yield from ((f"facets/{field}", {"facet_query": q}) for field in fields)
    for field in fields:
        yield "search", {"filter": f"{field} EXISTS", "facets": field}
        yield "search", {"filter": f'NOT {field} = "Zeppelin"', "facets": field}
        yield "search", {"sort": f"{field}:desc", "fields": f"id,{field}"}
        yield "search", {"facets": field + "x"}
    yield "search", {"q": "shirt", "highlight": fields[-1]}
    yield from ((f"products/{product}", {}) for product in products)
    yield "offers", {"ids": "shop/s1,shop/s2,shop/s3,shop/p1,lab/p1"}
    yield "offers/shop/s1", {}
    yield "offers/shop/s1", {"channel": "default"}


def assert_reads_alike(server, key, catalog, model, fields):
    hits = server.search(catalog, group="none")["hits"]
    for path, parameters in reads({hit["product"] for hit in hits}, fields):
        seen = server.get(f"/v1/catalogs/{catalog}/{path}", key, **parameters)
        wanted = server.get(f"/v1/catalogs/{model}/{path}", **parameters)
        assert wanted.status == 200 or path.startswith("products"), wanted.text
        assert comparable(seen.json) == comparable(wanted.json), (path, parameters)
    searches = {"searches": [{"q": q} for q in WORDS]}
    seen = server.post(f"/v1/catalogs/{catalog}/multi-search", searches, key).json
    wanted = server.post(f"/v1/catalogs/{model}/multi-search", searches).json
    assert comparable(seen) == comparable(wanted)


@pytest.mark.parametrize(
    ("catalog", "terms"),
    [
        ("main", ["--filter", 'tier = "open"']),
        ("main", ["--filter", "cost != 6 AND price >= 5 AND price < 100"]),
        ("two", ["--source", "shop"]),
    ],
)
def test_a_key_reads_as_if_the_other_offers_did_not_exist(shops, catalog, terms):
    aisle, server = shops
    key = bearer(aisle, "search", *terms)
    assert_reads_alike(server, key, catalog, "bare", FIELDS)
    source = "lab" if catalog == "two" else "shop"
    path = f"/v1/catalogs/{catalog}/offers/{source}"
    assert server.get(f"{path}/p1").status == 200
    hidden, absent = (problem(server.get(f"{path}/{name}", key), 404) for name in ("p1", "p9"))
    assert hidden["detail"].replace("p1", "p9") == absent["detail"]


def price(server, key, **parameters):
    found = server.get(f"{MAIN}/search", key, filter='id = "h1"', **parameters)
    offer = server.get(f"{MAIN}/offers/shop/h1", key, **parameters)
    assert found.status == offer.status
    if offer.status != 200:
        return offer.status
    assert found.json["hits"][0]["price"] == offer.json["price"]
    return offer.json["price"]


@pytest.mark.parametrize(
    ("terms", "unnamed", "web", "acme", "globex"),
    [
        (None, "30.00", "30.00", 401, 401),
        (["search"], "30.00", "30.00", 403, 403),
        (["write"], "30.00", "30.00", 403, 403),
        (["search", "--channel", "acme"], "15.00", 403, "15.00", 403),
        (["search", "--channel", "acme,default"], "30.00", 403, "15.00", 403),
        (["search", "--channel", "*"], "30.00", "30.00", "15.00", "30.00"),
        (["admin"], "30.00", "30.00", "15.00", "30.00"),
    ],
)
def test_a_customers_prices_need_its_key(shops, terms, unnamed, web, acme, globex):
    aisle, server = shops
    key = terms and bearer(aisle, *terms)
    assert price(server, key) == unnamed
    assert price(server, key, channel="default") == (403 if unnamed == acme else unnamed)
    assert [price(server, key, channel=name) for name in ("web", "acme", "globex")] == [
        web,
        acme,
        globex,
    ]
    for path in ("search", "suggest", "facets/brand") if globex in (401, 403) else ():
        private, absent = (
            problem(server.get(f"{MAIN}/{path}", key, channel=name), globex)
            for name in ("globex", "globez")
        )
        assert private == absent


def test_a_cursor_is_bound_to_its_keys_scope(shops):
    aisle, server = shops
    first, twin = (bearer(aisle, "search", "--filter", 'tier = "open"') for _ in range(2))
    cursor = server.get(f"{MAIN}/search", first, limit=1).json["next"]
    assert server.get(f"{MAIN}/search", twin, cursor=cursor).status == 200
    for other in (None, bearer(aisle, "search", "--source", "shop"), bearer(aisle, "admin")):
        refused = problem(server.get(f"{MAIN}/search", other, cursor=cursor), 400)
        assert refused["parameter"] == "cursor"


def test_a_cursor_ends_when_its_channel_is_closed(aisle):
    open_shop(aisle, "main", {"shop": HEADER + OWN}, {"pricing": SETTINGS["pricing"]})
    server = aisle.serve()
    cursor = server.search(channel="web", limit=1)["next"]
    aisle.run("apply", "-", stdin="pricing: {channels: {web: {currency: EUR}}}")
    wait_until(lambda: server.get(f"{MAIN}/search", channel="web").status == 401)
    problem(server.get(f"{MAIN}/search", channel="web", cursor=cursor), 401)


def as_lines(offers):
    return "".join(json.dumps(offer) + "\n" for offer in offers)


PUBLIC = [
    {"id": "s1", "title": "Linen shirt", "price": "10.00 EUR", "color": "red"},
    {"id": "s2", "title": "Kettle", "price": "12.00 EUR", "color": "blue"},
]
EXTRA = {"supplier": {"name": "Zeppelin"}, "note": "Prototype", "stock": 7, "mpn": "ultraviolet"}
PRIVACY = {"api": {"private_fields": ["Supplier", "note", "stock", "mpn"]}}
PEEK = """function rerank(hits)
  for _, hit in ipairs(hits) do assert(not (hit.stock or hit.mpn or hit.attributes.note)) end
end"""


@pytest.mark.parametrize("is_set_first", [True, False])
def test_private_fields_read_as_if_no_offer_had_them(aisle, is_set_first):
    plugins = {"search": {"plugins": [{"name": "peek", "source": PEEK}]}}
    if is_set_first:
        aisle.run("apply", "-", stdin=json.dumps(PRIVACY))
    for catalog, extra in (("bare", {}), ("main", EXTRA)):
        feed = aisle.write(f"{catalog}/shop.jsonl", as_lines(offer | extra for offer in PUBLIC))
        aisle.run("import", feed, "--catalog", catalog)
        aisle.run("apply", "-", "--catalog", catalog, stdin=json.dumps(plugins))
    if not is_set_first:
        assert "indexed again" in aisle.run("apply", "-", stdin=json.dumps(PRIVACY)).stdout
    server, admin = aisle.serve(), bearer(aisle, "admin")
    for catalog, extra in (("bare", {}), ("main", EXTRA)):
        path, hat = f"/v1/catalogs/{catalog}/offers/shop/s3", {"title": "Hat", "price": "3.00"}
        assert server.request("PUT", path, hat | extra, admin).status == 201
    assert_reads_alike(server, None, "main", "bare", ["supplier.name", "color", "note"])
    for condition in ("stock = 7", "mpn EXISTS", 'note = "Prototype"'):
        assert server.search(filter=condition)["total"] == 0
        assert server.get(f"{MAIN}/search", admin, filter=condition).json["total"] == 3
    offer = server.get(f"{MAIN}/offers/shop/s1", admin).json
    assert (offer["stock"], offer["attributes"]["supplier.name"]) == (7, "Zeppelin")


def test_a_change_of_private_fields_reaches_search_cursors_and_rollbacks(aisle):
    feed = "id,title,price,cost_center,note\n1,Hat,1 EUR,Berlin,fragile\n2,Cap,2 EUR,Bonn,\n"
    aisle.run("import", aisle.write("a.csv", feed))
    aisle.run("import", aisle.write("a.csv", feed + "3,Fez,2 EUR,,\n"))
    server = aisle.serve()

    def found():
        return [server.search(q=word, relax=False)["total"] for word in ("berlin", "fragile")]

    assert found() == [0, 1]
    cursor = server.search(limit=1)["next"]
    aisle.run("apply", "-", stdin="api: {private_fields: note, public_fields: [cost_center]}")
    wait_until(lambda: found() == [1, 0])
    assert server.search(q="hat")["hits"][0]["attributes"] == {"cost_center": "Berlin"}
    problem(server.get(f"{MAIN}/search", cursor=cursor), 410)
    aisle.run("rollback", 1)
    wait_until(lambda: server.search()["total"] == 2)
    assert found() == [1, 0]
    aisle.run("apply", "-", stdin="api:")
    wait_until(lambda: found() == [0, 1])


@pytest.mark.parametrize(
    "setting",
    ["private_fields: [price]", "private_fields: ['a*']", "public_fields: [stock]"],
)
def test_a_field_that_cannot_be_listed_is_refused(aisle, setting):
    refused = aisle.run("apply", "-", stdin=f"api: {{{setting}}}", status=None)
    assert refused.status != 0
    assert f"api.{setting.partition(':')[0]}" in refused.stderr
