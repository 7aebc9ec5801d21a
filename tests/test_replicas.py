"""`serve --replica` against a real node, compared with its primary."""

import base64
import ctypes
import json
import signal
import time
from contextlib import suppress

import pytest

from caches import count, instant
from faulty_proxy import CUT, faulty_proxy
from harness import aisle_in, bearer, problem
from kafka_broker import free_ports
from opensearch_servers import cluster_on
from popular_shop import clicks, day, event
from releasing import configure
from replicating import (
    CATALOG,
    SECTIONS,
    comparable,
    eventually,
    load,
    open_pair,
    put_page,
    start_replica,
)
from scraping import metrics

READS = [
    "/search?q=kettle&facets=brand,color,price,categories&highlight=title",
    "/search?q=ketle+stel",
    "/search?q=boiler&channel=de&sort=price:desc&limit=3",
    "/search?q=telly&group=none&view=cart",
    "/search?q=lamp&expand=related&variants=color",
    "/search?filter=supplier+EXISTS&facets=supplier,colour,eco",
    "/search?location=berlin&filter=availability+%3D+in_stock&sort=price:asc&limit=4",
    "/search?location=atlantis",
    "/search?channel=trade&format=xml&limit=2",
    "/search?channel=absent",
    "/suggest?q=ket",
    "/suggest?q=norvk",
    "/facets/brand?facet_query=oko",
    "/offers/acme/1?expand=related",
    "/offers/acme/2?channel=trade",
    "/offers/acme/4?location=berlin&channel=de",
    "/offers/acme/absent",
    "/offers/absent/1",
    "/offers?ids=acme/0,other/41,acme/absent,acme/3,acme/0",
    "/offers?gtins=4006381333931&limit=2&channel=de",
    "/channels",
    "/categories",
    "/categories?channel=de&depth=1&brand_limit=1",
    "/categories/video",
    "/pages",
    "/pages/sale?limit=2",
    "/pages/secret",
]


@pytest.fixture(scope="module")
def shared_cluster(opensearch):
    with cluster_on(opensearch) as own:
        yield own


@pytest.fixture(scope="module")
def pair(tmp_path_factory, shared_cluster):
    """Tests may change it, so each compares the two servers or looks at what it changed."""
    with aisle_in(tmp_path_factory.mktemp("pair")) as aisle:
        yield open_pair(aisle, shared_cluster)


def small_shop(aisle, cluster, *options, **sections):
    load(aisle, "acme", range(6), *options)
    configure(aisle, *options, **{"catalog": {"engine": cluster.engine()}} | sections)


def head_of(cluster):
    return cluster.call("GET", f"/{cluster.alias}.control/_source/head")


def tree_roles(cluster):
    return [role for role in head_of(cluster)["view"]["parts"] if role.startswith("tree.")]


def status_of(server, path, headers=None):
    return server.get(CATALOG + path, headers).status


@pytest.mark.parametrize("key", [None, "admin", "trade", "scoped"])
def test_every_read_is_the_primarys(pair, key):
    product = pair.primary.search(filter="brand = Norvik")["hits"][0]["product"]
    for path in [*READS, f"/products/{product}"]:
        expected, found = (each.get(CATALOG + path, pair.keys.get(key)) for each in pair.servers)
        assert expected.status < 500, path
        assert comparable(found) == comparable(expected), path


def test_flags_and_unknown_keys_are_the_primarys(pair):
    assert "eco" in pair.agree("/offers/acme/1", "beta").json["attributes"]
    assert "eco" not in pair.agree("/offers/acme/1").json["attributes"]
    assert pair.agree("/offers/acme/1", "unknown").status == 401


def test_posted_reads_and_versions_are_the_primarys(pair):
    for path, body in [
        ("/multi-search", {"searches": [{"q": "toaster"}, {"q": "cafe", "channel": "de"}]}),
        ("/offers/lookup", {"ids": [str(number) for number in range(60)], "source": "acme"}),
    ]:
        expected, found = (
            each.post(CATALOG + path, body, {"Aisle-Version": "2025"}) for each in pair.servers
        )
        assert '"name":' in expected.text
        assert comparable(found) == comparable(expected)


def test_algolias_protocol_is_the_primarys(pair):
    facets = ["brand", "price", "categories.lvl0", "categories.lvl1"]
    queries = [
        {"indexName": "main_de_price_desc", "query": "ket", "facets": facets},
        {"indexName": "main", "facetFilters": ["brand:-Norvik"], "facets": "*"},
        {"indexName": "main", "type": "facet", "facet": "brand", "facetQuery": "oko"},
    ]

    def results(server):
        reply = server.post("/1/indexes/*/queries", {"requests": queries})
        assert reply.status == 200, reply.text
        return [result | {"processingTimeMS": 0} for result in reply.json["results"]]

    found = results(pair.replica)
    assert found == results(pair.primary)
    assert found[0]["hits"] and found[1]["facets"]["categories.lvl0"] and found[2]["facetHits"]


def test_a_scoped_key_gets_its_own_tree_whether_or_not_that_is_published(aisle, cluster):
    def tree(key):
        before = len(proxy.calls)
        reply = replica.get(f"{CATALOG}/categories", key)
        assert reply.status == 200, reply.text
        return reply.text, any("_msearch" in call.path for call in proxy.calls[before:])

    load(aisle, "acme", range(30))
    sections = {"search": SECTIONS["search"] | {"plugins": []}, "pricing": SECTIONS["pricing"]}
    configure(aisle, catalog={"engine": cluster.engine(shards=2)}, **sections)
    scopes = [("--filter", "brand = Norvik"), ("--filter", "price > 12", "--channel", "trade")]
    keys = [bearer(aisle, "search", *scope) for scope in scopes]
    with faulty_proxy(cluster.url) as proxy:
        replica = start_replica(aisle, cluster, url=proxy.url)
        eventually(lambda: status_of(replica, "/pages", keys[-1]) == 200)
        whole, counted = tree(None), [tree(key) for key in keys]
        primary = aisle.serve()
        expected = [primary.get(f"{CATALOG}/categories", key).text for key in keys]
        assert "Zed" in whole[0] and not whole[1]
        assert counted == [(text, True) for text in expected]
        assert not any("Zed" in text for text in expected)

        eventually(lambda: len(tree_roles(cluster)) == 4)
        put_page(aisle, "after")
        eventually(lambda: status_of(replica, "/pages/after") == 200)
        assert [tree(key) for key in keys] == [(text, False) for text in expected]
        aisle.servers.pop(0).stop()


def test_a_cursor_goes_from_node_to_node(pair):
    search = {"sort": "price:asc", "group": "none"}
    expected = [hit["id"] for hit in pair.primary.search(**search, limit=100)["hits"]]
    found, cursor = [], {}
    for turn in range(len(expected)):
        page = pair.servers[turn % 2].search(**search, **cursor, limit=9)
        found += [hit["id"] for hit in page["hits"]]
        if not page["next"]:
            break
        cursor = {"cursor": page["next"]}
    assert found == expected


def test_only_the_primary_takes_the_other_routes(pair):
    document = pair.replica.get("/openapi.json").json
    served = set()
    for path, item in document["paths"].items():
        for method, operation in item.items():
            if "421" not in operation["responses"]:
                served.add(path.removeprefix("/v1/catalogs/{catalog}").split("/")[1])
                continue
            filled = path.replace("{catalog}", "main").replace("{", "").replace("}", "")
            reply = pair.replica.request(method.upper(), filled, headers=pair.keys["admin"])
            assert "to the primary" in problem(reply, 421)["detail"]
    reads = "search multi-search suggest facets offers products categories channels pages"
    others = "healthz readyz metrics openapi.json v1 admin assets 1"
    assert served == {*reads.split(), *others.split(), ""}
    assert "not published" in problem(pair.replica.get("/v1/catalogs/absent/search"), 404)["detail"]


def test_writes_reach_its_cache_and_its_proxy(pair, shared_cluster, site):
    replica = start_replica(pair.aisle, shared_cluster, "--purge", site.page("/purge", b""))
    path = f"{CATALOG}/offers/other/49"
    tag = replica.get(path).headers["ETag"]
    assert tag == pair.replica.get(path).headers["ETag"]
    assert replica.get(path, {"If-None-Match": tag}).status == 304
    eventually(lambda: count(replica, "purges_total") > 0)
    purges = count(replica, "purges_total")

    change = {"title": "Xylophone", "price": "1.25", "stock_by_location": {"oslo": 4}}
    assert pair.primary.request("PATCH", path, change, pair.keys["write"]).status == 200
    eventually(lambda: replica.get(path, {"If-None-Match": tag}).status == 200)
    assert replica.get(path).json["price"] == "1.25"
    eventually(lambda: count(replica, "purges_total") > purges)
    assert site.requests("/purge")[-1].headers["Surrogate-Key"] == "catalog-main"
    assert pair.agree("/search?q=xylofone&location=oslo").json["hits"][0]["stock"] == 4
    assert pair.agree("/categories/garden").json["price_range"]["min"] == "1.25"


def test_it_follows_pages_prices_plugins_popularity_and_releases(pair):
    admin = pair.keys["admin"] | {"If-Match": "*"}

    def call(method, path, body=None):
        reply = pair.primary.request(method, CATALOG + path, body, admin)
        assert reply.status < 300, reply.text

    page = {"title": "L", "status": "published", "category": "Home > Lights"}
    assert (
        pair.primary.request("PUT", f"{CATALOG}/pages/lights", page, pair.keys["admin"]).status
        == 201
    )
    assert pair.agree("/categories/home--lights").json["page"]["slug"] == "lights"
    call("DELETE", "/pages/lights")
    assert pair.agree("/pages/lights").status == 404

    call("PATCH", "/pricing/rules/summer", {"percent": "50"})
    assert pair.agree("/offers/acme/10?channel=de").json["price"] == "10.25"

    call("PUT", "/search/synonyms", {"synonyms": ["quercus => oak"]})
    assert pair.agree("/search?q=quercus").json["total"] > 0

    pair.aisle.write("aisle-data/plugins/slang.lua", "function rewrite(q) q.q = 'oak' return q end")
    eventually(lambda: pair.primary.search(q="anything")["total"] > 0)
    assert pair.agree("/search?q=anything").json["total"] > 0
    configure(pair.aisle, search=SECTIONS["search"] | {"plugins": []})

    asked = [event("search", f"v{i}", query="lamp glass", results=3) for i in range(30)]
    call("POST", "/events", {"events": clicks("22", 9) + asked})
    call("POST", "/popularity/update", {"at": day(0)})
    assert pair.agree("/suggest?q=lam").json["popular"][0]["value"] == "lamp glass"
    assert pair.agree("/search?limit=1").json["hits"][0]["id"] == "22"
    pair.agree("/offers/acme/22")
    pair.agree("/offers/acme/22?channel=de")

    first = pair.primary.search(sort="price:asc", limit=2)
    load(pair.aisle, "third", [90])
    eventually(lambda: pair.replica.search()["release"] > first["release"])
    assert pair.agree("/offers/third/90").status == 200
    second = pair.replica.search(sort="price:asc", limit=2, cursor=first["next"])
    assert second["release"] == first["release"]


def test_it_outlives_its_primary_and_follows_commands(aisle, cluster):
    small_shop(aisle, cluster)
    primary = aisle.serve()
    expected = [comparable(primary.get(CATALOG + path)) for path in READS]
    aisle.servers.remove(primary)
    primary.close()
    primary.process.stop(signal.SIGKILL)
    replica = start_replica(aisle, cluster)
    assert [comparable(replica.get(CATALOG + path)) for path in READS] == expected

    key = bearer(aisle, "search")
    configure(aisle, api={"public": False, "private_fields": ["color"]})
    eventually(lambda: status_of(replica, "/search") == 401)
    eventually(lambda: "color" not in replica.get(f"{CATALOG}/offers/acme/1", key).text)
    put_page(aisle, "news")
    eventually(lambda: status_of(replica, "/pages/news", key) == 200)
    aisle.run("keys", "revoke", key["Authorization"].split()[1])
    eventually(lambda: status_of(replica, "/pages/news", key) == 401)

    (folder,) = aisle.folder.glob("aisle-replica-*")
    aisle.servers.pop().stop()
    assert not folder.exists()


def test_a_campaign_starts_on_a_replica_too(aisle, cluster):
    small_shop(aisle, cluster)
    primary, replica = aisle.serve(), start_replica(aisle, cluster)
    rule = {"id": "flash", "type": "discount", "percent": "50", "starts": instant(time.time() + 2)}
    assert primary.post(f"{CATALOG}/pricing/rules", rule, bearer(aisle, "admin")).status == 201
    eventually(lambda: replica.search(sort="price:asc")["hits"][0]["price"] == "5.25")
    eventually(lambda: '"5.25"' in replica.get(f"{CATALOG}/categories").text)


def test_a_key_opens_only_the_catalogs_that_list_it(aisle, cluster):
    key = bearer(aisle, "admin")
    small_shop(aisle, cluster)
    replica = start_replica(aisle, cluster)
    records = ("--catalog", "orders")
    section = {"kind": "records", "fields": {"amount": "money"}, "engine": cluster.engine()}
    configure(aisle, *records, catalog=section)
    aisle.run("import", aisle.write("orders.csv", "id,amount,currency\n1,-2.5,EUR\n"), *records)
    orders = "/v1/catalogs/orders/search"
    eventually(lambda: replica.get(orders, key).status == 200)
    assert replica.get(orders, key).json["hits"][0]["amount"] == "-2.50"
    assert replica.get(orders).status == 401

    configure(aisle, *records, catalog=section | {"engine": {"type": "embedded"}})
    aisle.run("keys", "revoke", key["Authorization"].split()[1])
    eventually(lambda: status_of(replica, "/search", key) == 403)
    cluster.call("DELETE", f"/{cluster.prefix}-orders.control")
    eventually(lambda: status_of(replica, "/search", key) == 401)
    assert replica.get(orders, key).status == 404


def test_it_survives_its_cluster_being_down(aisle, cluster):
    small_shop(aisle, cluster)
    put_page(aisle, "about")
    with faulty_proxy(cluster.url) as proxy:
        proxy.fault = lambda _: CUT
        nodes = f"http://127.0.0.1:{free_ports(1)[0]},{proxy.url}"
        secrets = {"AISLE_CLUSTER_USERNAME": "reader", "AISLE_CLUSTER_PASSWORD": "pa${ss"}
        replica = start_replica(aisle, cluster, url=nodes, env=secrets, waits=False)
        assert "cannot reach" in problem(replica.get("/readyz"), 503)["detail"]
        assert status_of(replica, "/search") == 503
        assert metrics(replica)["aisle_replica_has_cluster"] == {"": 0}

        proxy.heal()
        eventually(lambda: replica.get("/readyz").status == 200)
        assert replica.search()["total"] == 3
        assert metrics(replica)["aisle_replica_release"] == {'catalog="main"': 1}
        login = base64.b64encode(b"reader:pa${ss").decode()
        assert {call.headers["Authorization"] for call in proxy.calls} == {f"Basic {login}"}
        assert not [call for call in proxy.calls if call.method == "PUT"]

        def age():
            return metrics(replica)["aisle_replica_settings_age_seconds"]['catalog="main"']

        proxy.fault = lambda _: CUT
        eventually(lambda: age() > 0.5)
        assert status_of(replica, "/search?q=kettle") == 503
        assert status_of(replica, "/offers/acme/1") == 503
        assert status_of(replica, "/pages/about") == 200
        put_page(aisle, "later")
        proxy.heal()
        eventually(lambda: status_of(replica, "/pages/later") == 200)
        aisle.servers.pop().stop()


def published_bytes(cluster):
    """All of a control index, unpacked."""
    cluster.call("POST", f"/{cluster.alias}.control/_refresh")
    hits = cluster.call("GET", f"/{cluster.alias}.control/_search?size=1000")["hits"]["hits"]
    unpack, room = ctypes.CDLL("libzstd.so.1").ZSTD_decompress, ctypes.create_string_buffer(1 << 20)
    found = json.dumps(hits).encode()
    for hit in hits:
        with suppress(KeyError):
            packed = base64.b64decode(hit["_source"]["bytes"])
            sizes = ctypes.c_size_t(len(room)), ctypes.c_size_t(len(packed))
            length = unpack(room, sizes[0], packed, sizes[1])
            found += room.raw[:length]
    return found


def test_no_secret_is_published_and_nothing_twice(aisle, cluster, site):
    hook = {"url": site.page("/hush-hook", b"")}
    channel = {"currency": "EUR", "deliver": [{"webhook": hook}]}
    small_shop(
        aisle,
        cluster,
        catalog={"engine": cluster.engine(), "webhook": hook},
        pricing={"channels": {"trade": channel}, "rules": SECTIONS["pricing"]["rules"][1:]},
        sources={"acme": {}, "fetched": {"url": site.page("/hush-feed", b"")}},
    )
    own = aisle.json("keys", "create", "--role", "admin")
    foreign = aisle.json("keys", "create", "--role", "admin", "--catalog", "elsewhere")
    found = published_bytes(cluster)
    assert own["id"].encode() in found
    for secret in (own["key"][-20:], foreign["id"], "hush", "contract-terms", cluster.url):
        assert secret.encode() not in found

    aisle.run("publish")
    before = head_of(cluster)
    aisle.run("publish")
    assert head_of(cluster) == before


def test_a_control_index_of_a_newer_format_is_neither_served_nor_replaced(aisle, cluster):
    small_shop(aisle, cluster)
    newer = head_of(cluster) | {"format": 2}
    cluster.call("PUT", f"/{cluster.alias}.control/_doc/head?refresh=true", newer)
    refusal = aisle.run("publish", "--full", status=1).stderr
    assert f"{cluster.alias}.control has format 2" in refusal
    replica = start_replica(aisle, cluster, waits=False)
    eventually(lambda: "published in format 2, not 1" in replica.process.stderr)
    assert status_of(replica, "/search") == 503
    assert head_of(cluster) == newer

    cluster.call("DELETE", f"/{cluster.alias}.control")
    aisle.run("publish")
    eventually(lambda: status_of(replica, "/search") == 200)


def test_old_parts_are_swept_and_a_lost_index_is_made_again(aisle, cluster):
    control = f"/{cluster.alias}.control"
    small_shop(aisle, cluster)
    put_page(aisle, "news", title="Firstword")
    put_page(aisle, "news", title="Secondword")
    head = head_of(cluster) | {"swept_at": 1}
    cluster.call("PUT", f"{control}/_doc/head", head)
    assert b"Firstword" in published_bytes(cluster)
    put_page(aisle, "news", title="Thirdword")
    found = published_bytes(cluster)
    assert [word in found for word in (b"Firstword", b"Secondword")] == [False, True]

    cluster.call("DELETE", control)
    aisle.serve()
    assert start_replica(aisle, cluster).get(f"{CATALOG}/pages/news").json["title"] == "Thirdword"


def test_an_edition_is_served_whole_or_not_at_all(aisle, cluster):
    def is_of_a_piece(call, number):
        return ".control/" in call.path and call.path.endswith(f".{number}")

    with faulty_proxy(cluster.url) as proxy:
        load(aisle, "acme", range(6))
        configure(aisle, catalog={"engine": cluster.engine(urls=[proxy.url])})
        replica = start_replica(aisle, cluster)
        key = aisle.json("keys", "create", "--role", "search")

        # With its HTML, in which each quote takes six bytes, this page needs a second piece.
        page = {"title": "Long", "status": "published", "body": '"' * 100_000}
        proxy.fault = lambda call: CUT if is_of_a_piece(call, 1) else None
        failed = aisle.run("pages", "put", aisle.write("long.json", json.dumps(page)), status=1)
        assert "replicas" in failed.stderr
        assert "replicas" in aisle.run("keys", "revoke", key["id"], status=1).stderr
        assert status_of(replica, "/pages/long") == 404

        proxy.heal()
        aisle.run("publish")
        eventually(lambda: status_of(replica, "/pages/long") == 200)
        assert replica.get(f"{CATALOG}/pages/long").json["body"] == page["body"]
        assert status_of(replica, "/search", {"Authorization": f"Bearer {key['key']}"}) == 401


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--replica", "node1:9200"], "--replica"),
        (["--replica", "http://127.0.0.1:1", "--data", "here"], "no data folder"),
        (["--replica", "http://127.0.0.1:1", "--cluster-username", "x"], "AISLE_CLUSTER_PASSWORD"),
        (["--cluster-prefix", "shop"], "goes with --replica"),
    ],
)
def test_wrong_flags_are_explained(aisle, flags, complaint):
    assert complaint in aisle.run("serve", "--listen", "127.0.0.1:0", *flags, status=2).stderr
