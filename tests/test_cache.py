"""The server's own cache, and what it tells other caches."""

import base64
import gzip
import json
import random
import struct
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from caches import (
    CATALOG,
    CHANNELS,
    CONTRACT,
    SEARCH,
    apply,
    count,
    feed,
    instant,
    is_hit,
    lifetime,
    open_shop,
    sleep_until,
)
from harness import aisle_in, bearer, problem, wait_until
from writing import Writes

FACET_HITS = 'cache_hits_total{kind="facets"}'
FACET_MISSES = 'cache_misses_total{kind="facets"}'
ANSWER_MISSES = 'cache_misses_total{kind="answers"}'
SLOW_PLUGIN = {
    "name": "slow",
    "source": "return {rewrite = function() for _ = 1, 3000000 do end end}",
    "limits": {"milliseconds": 10_000, "instructions": 100_000_000},
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("cache")) as aisle:
        yield open_shop(aisle)


@pytest.fixture(scope="module")
def served(shop):
    return shop.serve("--cache-mb", "64", "--max-age", "30")


@pytest.fixture(scope="module")
def uncached(shop):
    return shop.serve("--cache-mb", "0")


def test_every_spelling_of_a_search_shares_an_answer_and_its_cursor(served):
    first = served.get(
        SEARCH,
        q="shirt",
        filter='color IN ["red", "blue"] AND price <= 50',
        sort="price",
        facets="brand,color",
        limit=3,
    )
    respelled = {
        "limit": 3,
        "offset": 0,
        "group": "product",
        "channel": "default",
        "facets": ["brand", "color"],
        "sort": ["Price:ASC"],
        "filter": '(price<=50.00) and Color in ["BLUE","Red"]',
        "q": "shirt",
    }
    second = served.post(SEARCH, respelled)

    assert not is_hit(first)
    assert is_hit(second)
    assert second.body == first.body
    assert len(served.search(**respelled, cursor=second.json["next"])["hits"]) == 3


def test_requests_that_differ_share_nothing(served, uncached):
    changes = {
        "q": ["shirt 7", "Shirt", "shrt"],
        "filter": ['color = "red"', 'NOT color = "red"', "price < 10", "price <= 10"],
        "facets": ["brand", "Brand", "brand,color", "color,brand"],
        "sort": ["id:asc", "id:desc", "color,id", "id,color"],
        "fields": ["title", "color", "attributes"],
        "highlight": ["true", "title"],
        "slice": ["0/2", "1/2"],
    }
    changes |= {"limit": [1], "offset": [1], "facet_limit": [1], "group": ["none"]}
    changes |= {"match": ["any"], "relax": [False], "prefix": [True], "explain": [True]}
    changes |= {"variants": ["color"]}
    for name, values in changes.items():
        for value in values:
            search = {"q": "shirt", "facets": "color", "limit": 4} | {name: value}
            reply = served.post(SEARCH, search)
            assert not is_hit(reply), search
            assert comparable(reply) == comparable(uncached.post(SEARCH, search))


def test_a_wrong_request_is_refused_though_its_like_is_cached(served):
    for path in ("/search", "/suggest", "/facets/brand", "/offers/shop/1"):
        assert served.get(CATALOG + path).status == 200
        assert is_hit(served.get(CATALOG + path))
        for wrong in ({"fliter": ""}, {"limit": "many"}, {"cursor": "x"}, {"channel": "nowhere"}):
            refused = served.get(CATALOG + path, **wrong)
            problem(refused, 401 if "channel" in wrong else 400)
            assert refused.headers["Cache-Control"] == "no-store"


def test_other_reads_are_cached_by_get_and_post_alike(served):
    assert not is_hit(served.get(f"{CATALOG}/suggest", q="sh", limit=3, filter="price>1"))
    assert is_hit(served.post(f"{CATALOG}/suggest", {"filter": "price > 1", "limit": 3, "q": "sh"}))
    assert not is_hit(served.post(f"{CATALOG}/multi-search", {"searches": [{"limit": 2}, {}]}))
    assert is_hit(served.post(f"{CATALOG}/multi-search", {"searches": [{"limit": "2"}, {}]}))
    assert not is_hit(served.post(f"{CATALOG}/multi-search", {"searches": [{}, {"limit": 2}]}))
    for key in "234":
        assert served.get(f"{CATALOG}/offers/shop/{key}").json["id"] == key


def test_an_answer_goes_only_to_callers_who_may_see_the_same(shop, served):
    admin, plain = bearer(shop, "admin"), bearer(shop, "search")
    search = {"facets": "cost", "limit": 1}
    for _ in range(3):
        seen = served.get(SEARCH, admin, **search)
        assert seen.json["facets"]["cost"] == [{"value": "3", "count": 30}]
        assert seen.headers["Cache-Control"].startswith("private,")
        assert "Surrogate-Key" not in seen.headers
        for headers in (plain, None):
            hidden = served.get(SEARCH, headers, **search).json
            assert hidden["facets"]["cost"] == []
            assert "cost" not in hidden["hits"][0]["attributes"]
        assert served.get(SEARCH, admin, channel="acme").json["hits"][0]["price"] == "5.00"
        problem(served.get(SEARCH, channel="acme"), 401)
    behind_a_password = served.get(SEARCH, {"Authorization": "Basic YTpi"})
    assert behind_a_password.headers["Cache-Control"].startswith("private,")


def test_later_pages_reuse_the_facets(served):
    search = {"q": "norvik", "facets": ["color", "price"], "limit": 4}
    hits, misses = count(served, FACET_HITS), count(served, FACET_MISSES)
    first = served.search(**search)
    pages = [served.search(**search, offset=4), served.search(**search, cursor=first["next"])]

    assert (count(served, FACET_HITS), count(served, FACET_MISSES)) == (hits + 2, misses + 1)
    assert pages[0]["hits"] == pages[1]["hits"] != first["hits"]
    assert pages[0]["facets"] == pages[1]["facets"] == first["facets"]


def test_identical_misses_are_computed_once(aisle):
    apply(open_shop(aisle), search={"plugins": [SLOW_PLUGIN]})
    server = aisle.serve()
    clients, misses = [server.connect() for _ in range(8)], count(server, ANSWER_MISSES)
    with ThreadPoolExecutor(len(clients)) as pool:
        bodies = set(pool.map(lambda client: client.get(SEARCH, q="shirt").body, clients))

    assert len(bodies) == 1
    assert count(server, ANSWER_MISSES) == misses + 1
    (report,) = server.get(f"{CATALOG}/plugins", bearer(aisle, "admin")).json["plugins"]
    assert (report["calls"], report["failures"]) == (1, 0)


def test_each_shape_has_its_own_answer_until_the_settings_change(aisle):
    sunset = int(time.time()) + 50
    version = {"rename": {"title": "name"}, "sunset": instant(sunset)}
    apply(open_shop(aisle), api={"versions": {"old": version}})
    server = aisle.serve()
    path, old = f"{CATALOG}/offers/shop/1", {"Aisle-Version": "old"}
    for _ in range(3):
        assert server.get(path).json["title"] == "Shirt 1"
        assert "<title>Shirt 1</title>" in server.get(path, {"Accept": "application/xml"}).text
        packed = server.get(SEARCH, {"Accept-Encoding": "gzip"}, format="xml")
        assert packed.headers["Content-Type"].startswith("application/xml")
        assert b"<hits>" in gzip.decompress(packed.body)
        renamed = server.get(path, old)
        assert renamed.json["name"] == "Shirt 1"
        assert len(renamed.headers.get_all("Sunset")) == 1
        assert lifetime(renamed, "s-maxage") < 50

    assert is_hit(renamed)
    apply(aisle, api={"versions": {"old": {"rename": {"title": "label"}}}})
    known = old | {"If-None-Match": renamed.headers["ETag"]}
    assert wait_until(lambda: server.get(path, known).body, 30).count(b'"label"') == 1


def test_an_answer_without_its_plugin_is_not_kept(aisle):
    plugin = {"name": "stuck", "source": "return {rewrite = function() while true do end end}"}
    apply(open_shop(aisle), search={"plugins": [plugin]})
    server = aisle.serve()
    entries = count(server, "cache_entries")
    reply = server.get(SEARCH, facets="brand")

    assert reply.json["warnings"]
    assert reply.headers["Cache-Control"] == "no-store"
    assert count(server, "cache_entries") == entries


def test_the_cache_keeps_to_its_limit_and_to_what_is_in_use(shop, uncached):
    server = shop.serve("--answer-cache-mb", "1")
    server.get(SEARCH)
    for number in range(300):
        server.get(SEARCH, filter=f"price < {100 + number}", limit=30)
        assert is_hit(server.get(SEARCH))

    assert count(server, "cache_evictions_total") > 0
    assert 2**19 < count(server, "cache_bytes") <= count(server, "cache_limit_bytes") == 2**20
    assert "Cache-Status" not in uncached.get(SEARCH).headers
    assert count(uncached, "cache_limit_bytes") == 0


@pytest.mark.embedded_only("cursors")
def test_a_cached_cursor_outlives_its_answer_by_five_minutes_on_its_own_view(aisle):
    server = open_shop(aisle).serve()
    server.get(SEARCH, limit=29, sort="id")
    reply = server.get(SEARCH, limit=29, sort="id")
    cursor = reply.json["next"]
    (expires,) = struct.unpack_from("=q", base64.urlsafe_b64decode(cursor + "==="), 8 * 8)
    last_given = int(reply.headers["ETag"].strip('"').split("-")[1])

    assert is_hit(reply)
    assert time.time() + lifetime(reply, "s-maxage") <= last_given == expires - 300
    Writes.to(aisle, server).one("patch", "shop", "9", {"price": "77.00"})
    aisle.run("import", aisle.write("shop.csv", feed("11.00")))
    wait_until(lambda: server.search()["release"] > reply.json["release"])
    last = server.get(SEARCH, limit=29, sort="id", cursor=cursor)
    assert [hit["price"] for hit in last.json["hits"]] == ["10.00"]
    assert last.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("which", ["served", "uncached"])
@pytest.mark.parametrize("path", ["/search?limit=5", "/search?limit=30", "/offers/shop/5"])
def test_a_copy_that_is_still_good_gets_304(request, shop, which, path):
    server = request.getfixturevalue(which)
    first = server.get(CATALOG + path)
    tag = first.headers["ETag"]

    assert {"Accept", "Accept-Encoding", "Aisle-Version", "Authorization"} <= set(
        ", ".join(first.headers.get_all("Vary")).split(", ")
    )
    for known in (tag, tag[2:], f'"other", {tag}', "*"):
        again = server.get(CATALOG + path, {"If-None-Match": known})
        assert (again.status, again.body) == (304, b"")
        assert again.headers["ETag"] == tag or known == "*"
        assert again.headers["Content-Length"] != "0"
        assert again.headers["Cache-Control"].startswith("public,")
    for unknown in ('"other"', '"', ",,", 'W/"-"'):
        assert server.get(CATALOG + path, {"If-None-Match": unknown}).status == 200
    assert server.get(CATALOG + path, {"If-None-Match": tag} | bearer(shop, "admin")).status == 200


def test_a_copy_whose_cursor_is_too_old_is_sent_again(served):
    digits, until = served.get(SEARCH, limit=6).headers["ETag"].strip('"').split("-")
    older = f'{digits}-{int(until) - 50}"'
    kept = served.get(SEARCH, {"If-None-Match": older}, limit=6)

    assert (kept.status, kept.headers["ETag"]) == (304, older)
    assert lifetime(kept, "max-age") <= 10
    for tag in (f'{digits}-{int(until) - 60}"', f'{digits}"'):
        assert served.get(SEARCH, {"If-None-Match": tag}, limit=6).status == 200


def test_gzip_goes_to_those_who_ask_for_it(served, uncached):
    plain = served.get(SEARCH, limit=17)
    for accepted in ("gzip", "br, GZIP;q=0.5", "*"):
        packed = served.get(SEARCH, {"Accept-Encoding": accepted}, limit=17)
        assert packed.headers.get_all("Content-Encoding") == ["gzip"]
        assert gzip.decompress(packed.body) == plain.body
    for refused in ("identity", "gzip;q=0", "*, gzip; q=0.000", "br", ";", "gzipped"):
        assert served.get(SEARCH, {"Accept-Encoding": refused}, limit=17).body == plain.body
    for _ in range(2):
        assert served.get(SEARCH, {"Accept-Encoding": "gzip"}, limit=0).json["total"] == 30
    posted = uncached.post(SEARCH, {"limit": 17}, {"Accept-Encoding": "gzip"})
    assert json.loads(gzip.decompress(posted.body))["hits"] == plain.json["hits"]
    assert posted.headers["Cache-Control"] == "no-store"


@pytest.mark.slow
def test_a_campaign_to_come_bounds_prices_that_were_already_computed(aisle):
    aisle.run("import", aisle.write("shop.csv", feed()))
    admin, server = bearer(aisle, "admin"), aisle.serve("--max-age", "600")
    assert lifetime(server.get(SEARCH, sort="price:asc"), "max-age") > 50
    rule = {"id": "c", "type": "discount", "percent": "50", "starts": instant(time.time() + 30)}
    assert server.post(f"{CATALOG}/pricing/rules", rule, admin).status == 201
    assert lifetime(server.get(SEARCH, sort="price:asc"), "max-age") < 30


@pytest.mark.embedded_only("new prices")
def test_nothing_outlives_a_boundary_in_time(aisle):
    """Each kind of boundary has a catalog to itself, so that none hides behind another."""
    kinds = ("campaign", "sale", "fixed", "rule")
    for kind in kinds:
        aisle.run("--catalog", kind, "import", aisle.write("shop.csv", feed()))
    admin = bearer(aisle, "admin")
    at = int(time.time()) + 3
    campaign = {"id": "c", "type": "discount", "percent": "50", "starts": instant(at)}
    hiding = {"id": "r", "filter": 'brand = "Zed"', "ends": instant(at)}
    prices = f"channel,source,id,price,starts\ndefault,shop,0,5.00,{instant(at)}\n"
    for kind, section in (("campaign", "pricing"), ("rule", "search")):
        document = {section: {"rules": [campaign if kind == "campaign" else hiding]}}
        aisle.run("--catalog", kind, "apply", aisle.write("at.json", json.dumps(document)))
    aisle.run("--catalog", "fixed", "fixed-prices", "load", aisle.write("fixed.csv", prices))
    server = aisle.serve("--max-age", "600")
    writes = Writes(server, admin, "sale")
    writes.one("patch", "shop", "0", {"sale_price": "5.00", "sale_starts": instant(at)})

    def ask(kind, headers=None, **more):
        return server.get(f"/v1/catalogs/{kind}/search", headers, facets="price,brand", **more)

    before = {kind: (ask(kind), ask(kind, limit=0)) for kind in kinds}
    asked_at = time.time()
    if asked_at >= at:
        pytest.skip("the machine was too busy to get there before the boundary")
    sleep_until(at)
    for kind, (page, facets_alone) in before.items():
        for reply in (page, facets_alone):
            assert max(lifetime(reply, "max-age"), lifetime(reply, "s-maxage")) < 3
        for after in (ask(kind, limit=0), ask(kind, {"If-None-Match": page.headers["ETag"]})):
            assert not is_hit(after)
            assert after.json["facets"] != page.json["facets"], kind
            assert lifetime(after, "max-age") > 50


def comparable(reply):
    answer = reply.json
    return reply.status, answer | {"took_ms": 0, "next": bool(answer.get("next"))}


def random_read(rng, keys):
    headers = rng.choice(keys)
    channel = {"channel": "acme"} if headers and rng.random() < 0.5 else {}
    if rng.random() < 0.2:
        return f"{CATALOG}/offers/shop/{rng.randrange(3)}", headers, channel
    if rng.random() < 0.1:
        return f"{CATALOG}/suggest", headers, {"q": "n"} | channel
    search = {"q": rng.choice(("", "shirt", "nrovik")), "facets": "brand,price,cost", "limit": 5}
    search |= rng.choice(({}, {"sort": "price:desc"}, {"filter": 'color = "red"'}))
    return SEARCH, headers, search | {"offset": rng.choice((0, 5))} | channel


def change_something(aisle, rng, writes, step):
    key = str(rng.randrange(6))
    price = f"{rng.randint(8, 12)}.{step + 1:02}"
    kind = step % 8
    if kind == 0:
        aisle.run("import", "--force", aisle.write("shop.csv", feed(price)))
    elif kind == 1:
        rules = [CONTRACT | {"percent": str(step)}]
        apply(aisle, pricing={"channels": CHANNELS, "rules": rules})
    elif kind == 2:
        rule = {"id": "r", "query": "shirt", "pin": [{"offer": f"shop/{key}", "position": 1}]}
        apply(aisle, search={"rules": [rule], "plugins": [{"name": "p", "file": "p.lua"}]})
    elif kind == 3:
        write_plugin(aisle, f"id != '{key}' AND price > {step / 4}")
    elif kind == 4:
        writes.one("delete", "shop", key, version=step)
    elif kind == 5:
        writes.one("put", "shop", key, {"title": "Shirt", "brand": f"N{step}", "price": price})
    elif kind == 6:
        writes.send("PATCH", "shop", key, {"price": price})
    else:
        aisle.run("rollback")


def write_plugin(aisle, condition):
    code = f'return {{rewrite = function(query) query.filter = "{condition}" end}}'
    aisle.write("p.tmp", code.replace("'", '\\"')).rename(aisle.data / "plugins/p.lua")


@pytest.mark.parametrize("seed", [1])
def test_a_caching_server_agrees_with_one_that_caches_nothing(aisle, seed):
    rng = random.Random(seed)
    (open_shop(aisle).data / "plugins").mkdir(exist_ok=True)
    write_plugin(aisle, "price > 0")
    caching, plain = aisle.serve(), aisle.serve("--cache-mb", "0")
    writes = Writes.to(aisle, caching)
    keys = [None, bearer(aisle, "search"), writes.headers]
    reads = [random_read(rng, keys) for _ in range(24)]

    def has_caught_up():
        """A cursor starts with its view's name, and a new limit keeps this out of the cache."""
        search = {"rules": False, "limit": 1, "filter": f"price < {rng.randrange(99, 10**9)}"}
        names = {
            server.post(SEARCH, search, writes.headers).json["next"][:53]
            for server in (caching, plain)
        }
        stored = aisle.json("search", "--limit", "1")["next"][:53]
        return names == {stored}

    for step in range(16):
        change_something(aisle, rng, writes, step)
        wait_until(has_caught_up)
        for path, headers, parameters in reads + rng.sample(reads, 10):
            expected = comparable(plain.get(path, headers, **parameters))
            assert comparable(caching.get(path, headers, **parameters)) == expected, step
    assert count(caching, 'cache_hits_total{kind="answers"}') > 100
    assert count(caching, FACET_HITS) > 20


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--purge", "localhost:6081"], "--purge: the URL must start with"),
        (["--purge", "http://127.0.0.1:1/a", "--purge", "http://127.0.0.1:1/b"], "twice"),
        (["--max-age", "-1"], "--max-age"),
    ],
)
def test_wrong_flags_are_refused(aisle, flags, words):
    assert words in aisle.run("serve", "--listen", "127.0.0.1:0", *flags, status=2).stderr
