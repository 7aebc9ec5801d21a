"""Runs the examples of README.md and docs/, from the pages' own text.

Each page starts with the shop of examples/shop, and is followed as manual_reader.py says. It needs
a test of its own, named after it, only to bring other files or servers, or to say what a block is.
"""

import csv
import getpass
import gzip
import json
import re
import shlex
import signal
import sqlite3
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

from browsing import NODE_MODULES
from caches import varnish
from database_servers import PASSWORD
from following import make_certificate
from harness import ENGINE, ROOT, aisle_in, bearer, csv_feed, wait_until
from kafka_broker import free_ports
from manual_pages import PAGES, examples_of
from manual_reader import CATALOG, reading
from queue_servers import Redis
from stored_databases import editing
from web_server import Answer

pytestmark = pytest.mark.skipif(ENGINE != "embedded", reason="the pages name their own engines")

FEED = (ROOT / "examples/shop/acme.csv").read_text()
GERMAN_FEED = "Artikelnummer;Bezeichnung;Preis\nF1;Fernseher;1.299,00\n"
HTML = {"Content-Type": "text/html; charset=utf-8"}
SCRIPT = {"Content-Type": "text/javascript"}


def as_xml(aisle):
    """The shop's feed as Google's XML, in gzip."""
    with aisle_in(aisle.folder / "exporter") as exporter:
        exporter.run("import", exporter.write("acme.csv", FEED))
        return gzip.compress(exporter.run("export", "--format", "google-xml").output)


def json_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def ids(aisle, *arguments):
    return [hit["id"] for hit in aisle.json("search", *arguments)["hits"]]


def offer(aisle, key):
    return next(each for each in aisle.export() if each["id"] == key)


def posted(page, path):
    return [json.loads(request.body) for request in page.site.requests(path)]


def shoppers_events():
    search = {"type": "search", "query": "oled tv", "results": 1}
    bought = {"type": "purchase", "offer": "acme/A1", "amount": "449.00"}
    events = [search, {"type": "search", "query": "gift card", "results": 0}, bought]
    return json_lines(
        event | {"id": f"{visitor}-{number}", "visitor": visitor}
        for visitor in "abc"
        for number, event in enumerate(events)
    )


def use_cluster(page, cluster, **settings):
    page.apply(json.dumps({"catalog": {"engine": cluster.engine(**settings)}}))


def test_readme(aisle):
    with reading(aisle, "README", has_shop=False) as page:
        aisle.write("feed.xml.gz", as_xml(aisle))
        page.run("./run demo")
        assert page.server.search(q="shoes")["total"] > 0
        page.server.stop()
        assert "Trail running shoes" in page.run("./run search")
        assert json.loads(page.run("curl"))["total"] == 2


def test_first_steps(aisle):
    with reading(aisle, "first-steps", has_shop=False) as page:
        page.run("aisle import")
        assert page.take("pricing:") in (ROOT / "examples/shop/shop.yaml").read_text()
        page.run("aisle import", status=3)


def test_access(aisle):
    with reading(aisle, "access", has_shop=False) as page:
        aisle.run("import", "examples/shop/acme.csv")
        page.run("private_fields")
        assert "stock" not in aisle.json("search", "kettle")["hits"][0]

        pem = make_certificate(aisle.folder / "chain.pem", "IP:127.0.0.1")
        aisle.write("key.pem", pem.read_bytes())
        arguments = shlex.split(page.take("--tls-cert"))[1:]
        server = aisle.start(*arguments, "--listen", "127.0.0.1:0")
        url = wait_until(lambda: re.search(r"https://127\.0\.0\.1:\d+", server.stderr))[0]
        trusting = HTTPSHandler(context=ssl.create_default_context(cafile=pem))
        request = Request(f"{url}{CATALOG}/search", headers={"Origin": page.site.url})
        with build_opener(ProxyHandler({}), trusting).open(request) as reply:
            assert reply.headers["Access-Control-Allow-Origin"] == page.site.url
        assert server.stop() == 0

        page.apply("pricing: {rules: [{id: sale, type: discount, percent: 5}]}")
        key = bearer(aisle, "admin", "--name", "deploys") | {"If-Match": "*"}
        page.serve().request("DELETE", f"{CATALOG}/pricing/rules/sale", headers=key)
        page.swaps["user anna"] = f"user {getpass.getuser()}"


def test_analytics(aisle):
    with reading(aisle, "analytics") as page:
        config = examples_of("records")[0].text
        aisle.run("--catalog", "payments", "apply", "-", stdin=config)
        aisle.run("--catalog", "payments", "import", "examples/shop/payments.csv")
        page.run("curl")


def test_backups(aisle):
    def damage_index():
        segment = max(aisle.data.rglob("*.segment"), key=lambda path: path.stat().st_mtime_ns)
        content = bytearray(segment.read_bytes())
        content[content.index(b"kettl")] ^= 1
        segment.write_bytes(content)

    with reading(aisle, "backups") as page:
        page.swaps["/srv/aisle"] = "restored"
        page.run("aisle resume")
        assert aisle.export("--data", "restored") == aisle.export()
        damage_index()
        page.run("aisle verify", status=1)


@pytest.mark.upstream
def test_caching(aisle):
    with reading(aisle, "caching") as page:
        (port,) = free_ports(1)
        page.swaps = dict.fromkeys(("127.0.0.1:6081", "localhost:6081"), f"127.0.0.1:{port}")
        page.run("aisle serve")
        with varnish(aisle.folder, port, page.server.port):
            curl = page.next("curl")
            wait_until(lambda: page.follow(curl) or "Cache-Status: varnish; hit" in page.output)


def test_commands(aisle):
    with reading(aisle, "commands", has_shop=False) as page:
        usage = page.take("[--data DIR]")
        assert f"Usage: {usage}" in aisle.run("--help").stdout
        aisle.write("acme.xml.gz", as_xml(aisle))
        header, *rows = FEED.splitlines(keepends=True)
        aisle.write("part1.csv", header + "".join(rows[:8]))
        aisle.write("part2.csv", header + "".join(rows[8:]))
        for name in ("shop.csv", "export.csv"):
            aisle.write(name, csv_feed(3))
        aisle.write("feed.csv", FEED)
        page.before('"sources"')
        aisle.write("feed.csv", FEED.replace("59.00", "55.00").replace("N1,", "N2,"))
        page.shows('"sources"', aisle.json("import", "feed.csv", "--source", "acme"))
        page.before("keys revoke")
        page.swaps["3f9a1c0b7e42"] = aisle.json("keys", "list")["keys"][0]["id"]


def test_compatibility(aisle):
    with reading(aisle, "compatibility") as page:
        (path,) = aisle.data.glob("catalogs/*/catalog.db")
        with editing(path) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            database.execute(f"PRAGMA user_version = {version + 1}")
        page.run("aisle search", status=1)


def test_configuration(aisle):
    with reading(aisle, "configuration") as page:
        aisle.write("shop.yaml", page.take("catalog:"))
        page.run("--history")
        assert "language: de" in (aisle.folder / "shop.yaml").read_text()
        assert page.serve().get(f"{CATALOG}/search").status == 401


SHOP_TABLES = """
CREATE TABLE brands (id int PRIMARY KEY, name text);
CREATE TABLE products (id int PRIMARY KEY, title text, price numeric, stock int, brand_id int);
CREATE TABLE images (id int PRIMARY KEY, product_id int);
INSERT INTO brands VALUES (1, 'Norvik');
INSERT INTO products SELECT n, 'Mug ' || n, 7.50, 3, 1 FROM generate_series(1, 99) n;
"""


def follow_database(page, postgres, example="type: postgres"):
    database = postgres.new_database()
    database.execute(SHOP_TABLES)
    page.variables["SHOP_DB"] = database.url
    page.run(example)
    server = page.serve()
    wait_until(lambda: server.get(f"{CATALOG}/search", q="mug").json.get("total") == 99)
    return database


@pytest.mark.upstream
def test_databases(aisle, postgres):
    with reading(aisle, "databases", has_shop=False) as page:
        database = follow_database(page, postgres)
        database.execute("UPDATE brands SET name = 'Zed'")
        wait_until(lambda: page.server.search(filter="brand = Zed")["total"] == 99)
        database.execute("CREATE ROLE aisle", *page.take("ALTER SYSTEM").splitlines())
        page.server.stop()

        with aisle_in(aisle.folder / "polling") as other:
            other.run("apply", "-", stdin=page.take("type: mysql"))
            assert "mysql" in other.run("sources", "list").stdout

        database.execute("DELETE FROM products WHERE id IN (1, 2, 4)")
        database.execute("INSERT INTO products VALUES (100, 'Jug', 9, 1, 1)")


@pytest.mark.upstream
def test_live_sources(aisle, postgres):
    with reading(aisle, "live-sources", has_shop=False) as page:
        follow_database(page, postgres).execute("UPDATE products SET stock = 0 WHERE id = 7")
        wait_until(lambda: page.server.search(filter="stock = 0")["total"] == 1)


def test_deliveries(aisle):
    with reading(aisle, "deliveries") as page:
        file = aisle.folder / "de.jsonl"
        page.swaps = {"/var/lib/shop/de.jsonl": str(file)}
        page.swaps["kafka-1:9092,kafka-2:9092"] = page.nowhere
        page.variables |= {"PRICE_SECRET": "secret", "KAFKA_PASSWORD": "secret"}
        page.site.page("/prices", "")
        page.run("deliver:")
        page.serve()
        wait_until(lambda: file.exists() and posted(page, "/prices"))
        aisle.run("write", "-", stdin='{"op": "delete", "source": "acme", "id": "K2"}')
        wait_until(lambda: '"withdrawn":true' in file.read_text())
        page.shows('"withdrawn"', file.read_text())

        upsert = page.take("INSERT INTO")
        with closing(sqlite3.connect(":memory:")) as receiver:
            columns = "channel, source, id, price, sequence, PRIMARY KEY (channel, source, id)"
            receiver.execute(f"CREATE TABLE prices ({columns})")
            items = [json.loads(line) for line in file.read_text().splitlines()]
            receiver.executemany(upsert, items + items[::-1])
            kept = dict(receiver.execute("SELECT id, price FROM prices WHERE price NOTNULL"))
        listed = csv.DictReader(aisle.run("prices", "--channel", "de").stdout.splitlines())
        assert kept == {row["id"]: row["price"] for row in listed}
        wait_until(lambda: any(b'"A1"' in each.body for each in page.site.log))
        page.shows("prices.changed", json_lines(posted(page, "/prices")))


def test_development(aisle):
    with reading(aisle, "development", has_shop=False) as page:
        names = {}
        exec(page.take("def test_"), names)
        names["test_a_search_finds_what_was_imported"](aisle)


def test_events(aisle, tab):
    with reading(aisle, "events") as page:
        page.swaps["https://search.example.com"] = page.serve().url
        known = 'const searchId = "s1", visitor = "v1", answer = {total: 1};'
        known += 'const hit = {source: "acme", id: "A3"};'
        script = f"<script>{known}{page.take('sendBeacon')}</script>"
        tab.goto(page.site.page("/", Answer(script, headers=HTML)))
        wait_until(lambda: page.call("GET", "/reports/by-query")["rows"])
        assert page.call("GET", "/reports/by-query")["rows"][0]["clicks"] == 1

        aisle.write("history.jsonl", shoppers_events())
        assert "1347.00" in page.run("aisle aggregate")
        batch = [{"id": name, "type": "search"} for name in ("s1", "s2", "s3")]
        batch.append({"type": "search"})
        page.shows('"accepted"', page.call("POST", "/events", {"events": batch}))
        page.shows('"report"', page.call("GET", "/reports/no-results?since=7d"))


def test_feeds(aisle):
    with reading(aisle, "feeds", has_shop=False) as page:
        aisle.write("acme.xml.gz", as_xml(aisle))
        aisle.write("preise.csv", GERMAN_FEED)
        aisle.write(
            "export.csv",
            "ID,Typ,Artikelnummer,Name,Veröffentlicht,Regulärer Preis,Übergeordnetes Produkt\n"
            "1,variable,hut,Hut,1,,\n"
            '2,variation,hut-s,Hut S,1,"19,90",hut\n',
        )
        page.run("--map type=Typ")
        assert offer(aisle, "2")["group_id"] == "1"
        assert offer(aisle, "F1")["price"] == "1299.00"

        aisle.write(
            "outlet.csv",
            "id,title,price,stock,colour,category,category_id\n"
            "T1,Bravia Default Title,499.00,1,Black,Fernseher > OLED,\n"
            "T2,Sold out,10.00,0,,,\n"
            "T3,Cable,5.00,1,,,7\n",
        )
        aisle.write("names.csv", "id,name\n7,Accessories > Cables\n")
        page.variables["AISLE_DATA"] = "outlet-data"
        page.run("drop_if")
        aisle.run("import", env=page.variables)
        television, _ = aisle.export(env=page.variables)
        assert (television["title"], television["categories"]) == ("Bravia", ["TV > OLED"])
        assert television["attributes"].items() >= {"color": "Black", "shipping": "free"}.items()
        page.run("role: supplement")
        aisle.run("import", env=page.variables)
        assert aisle.export(env=page.variables)[-1]["categories"] == ["Accessories > Cables"]


def test_http(aisle):
    with reading(aisle, "http") as page:
        page.before('"about:blank"')
        page.shows('"about:blank"', page.server.get(f"{CATALOG}/search", fliter="a").text)


def test_installing(aisle):
    with reading(aisle, "installing") as page:
        page.run("AISLE_OPTIONS")
        assert page.serve(*page.variables["AISLE_OPTIONS"].split()).search(q="shoes")["total"] == 2


# In the place of a bundler, these modules hand on what the packages' builds for browsers define.
MODULES = {
    "algoliasearch/lite": "export const {liteClient} = window['algoliasearch/lite'];",
    "instantsearch.js": "export default window.instantsearch;",
    "instantsearch.js/es/widgets": "export const {%s} = window.instantsearch.widgets;",
}
BUILDS = (
    "algoliasearch/dist/lite/builds/browser.umd.js",
    "instantsearch.js/dist/instantsearch.production.min.js",
)


def test_instantsearch(aisle, tab):
    with reading(aisle, "instantsearch") as page:

        def script(name, content):
            return page.site.page(f"/{name}", Answer(content, headers=SCRIPT))

        code = page.take("liteClient")
        widgets = ",".join(set(re.findall(r"widgets\.(\w+)\(", code)))
        imports = {
            name: script(name, text.replace("%s", widgets)) for name, text in MODULES.items()
        }
        html = f'<script type="importmap">{json.dumps({"imports": imports})}</script>'
        for name in BUILDS:
            html += f'<script src="{script(name, (NODE_MODULES / name).read_bytes())}"></script>'
        html += "".join(f'<div id="{name}"></div>' for name in re.findall(r'"#(\w+)"', code))
        html += f'<script type="module">{code}</script>'
        tab.goto(page.site.page("/", Answer(html, headers=HTML)))
        tab.locator("#query input").fill("shoes")
        tab.locator("#sort select").select_option(label="Cheapest")
        hits = ["Trail running shoes 89.90 EUR", "Road running shoes 119.00 EUR"]
        expect(tab.locator("#hits li")).to_have_text(hits)
        expect(tab.locator("#categories")).to_contain_text("Wear")
        expect(tab.locator("#brand li")).to_have_count(2)


def test_merchandising(aisle):
    with reading(aisle, "merchandising") as page:
        page.run("id: cheap")
        page.shows('"rewritten"', aisle.json("search", "cheap shirt"))
        page.run("curl")
        assert page.server.search(q="tv")["hits"][0].items() >= {"id": "A1", "pinned": True}.items()

        config = page.take("plugins:")
        aisle.write("aisle-data/plugins/sizes.lua", page.take("function rewrite"))
        page.apply(config)
        page.serve()
        assert [hit["id"] for hit in page.server.search(q="65 inch tv")["hits"]] == ["A3"]
        page.shows('"plugins"', page.call("GET", "/plugins"))

        aisle.write("judgments.csv", page.take_early("query,id,rating"))
        aisle.write("candidate.yaml", "search: {ranking: {title: 2}}")


def test_opensearch(aisle, cluster):
    with reading(aisle, "opensearch") as page:
        page.swaps = dict.fromkeys(("https://search1:9200", "https://search2:9200"), cluster.url)
        page.swaps["type: opensearch"] = f"type: opensearch\n    prefix: {cluster.prefix}"
        page.variables["SEARCH_PASSWORD"] = "secret"
        page.run("engine:")
        first = cluster.live_index()
        assert len(cluster.documents()) == 13

        use_cluster(page, cluster, full_builds="manual")
        aisle.run("reindex", "--language", "de")
        page.run("--slice 1/4")
        for number in (2, 3, 4):
            aisle.run("publish", "--slice", f"{number}/4")
        page.run("--finish")
        assert cluster.live_index() != first


def test_opensearch_replicas(aisle, cluster):
    with reading(aisle, "opensearch-replicas") as page:
        use_cluster(page, cluster)
        page.swaps = dict.fromkeys(("https://node1:9200", "https://node2:9200"), cluster.url)
        page.variables["AISLE_CLUSTER_PREFIX"] = cluster.prefix
        page.run("--replica")
        wait_until(lambda: page.server.get("/readyz").status == 200)
        assert page.server.search(q="shoes")["total"] == 2


def test_opensearch_search(aisle, cluster):
    with reading(aisle, "opensearch-search") as page:
        use_cluster(page, cluster)
        page.swaps["http://localhost:9200"] = cluster.url
        hits, counts = json.loads(page.run("_msearch"))["responses"]
        assert (len(hits["hits"]["hits"]), counts["status"]) == (1, 200)


SLOW_PLUGIN = "function rewrite(query) for turn = 1, 400000 do end end"


def test_operating(aisle):
    with reading(aisle, "operating") as page:
        hook = {"webhook": {"url": page.site.page("/alerts", "")}}
        plugins = {"plugins": [{"name": "slow", "source": SLOW_PLUGIN}]}
        page.apply(json.dumps({"catalog": hook, "search": plugins}))
        page.run("aisle serve")
        assert page.server.get("/metrics").status == 401
        page.server.stop(signal.SIGINT)  # which skips the delay

        limits = "--workers 2 --shed-ms 1 --slow-ms 1 --degrade-ms 0 --answer-cache-mb 0".split()
        server = aisle.serve(*limits, "--trusted-proxy", "127.0.0.1")
        caller = bearer(aisle, "search") | {"X-Forwarded-For": "192.0.2.1"}

        def ask(client):
            return client.get(f"{CATALOG}/search", caller, q="shoes", facets="brand,size")

        def is_reported(client):
            for _ in range(50):  # with no pause, or nothing would have to wait
                if ask(client).status == 429:
                    break
            return posted(page, "/alerts")

        def flood(client):
            wait_until(lambda: is_reported(client))

        ask(server)
        traffic = server.get(f"{CATALOG}/traffic", page.headers).json
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(flood, [server.connect() for _ in range(4)]))
        page.shows("overload.shedding", posted(page, "/alerts")[0])
        page.shows('"minutes"', traffic)
        page.shows("slow query", re.search(r"^{.*slow query.*", server.process.stderr, re.M)[0])


def test_pages(aisle):
    with reading(aisle, "pages") as page:
        assert [hit["id"] for hit in json.loads(page.run("curl"))["products"]["hits"]] == ["A1"]


def test_popularity(aisle):
    with reading(aisle, "popularity") as page:
        aisle.write("clicks.jsonl", shoppers_events())
        page.run("aisle search")
        assert ids(aisle)[0] == "A1"
        page.run("half_life")
        page.shows('"top_offers"', aisle.json("popularity", "update"))
        page.site.page("/ranks.csv", "id,popularity\nK1,100\n")
        page.run("role: supplement")
        aisle.run("import", "--source", "ranks")
        assert ids(aisle)[0] == "K1"


def test_pricing(aisle):
    with reading(aisle, "pricing") as page:
        page.run("feed_tax_channel")
        prices = aisle.run("prices", "--channel", "acme", "--at", "2027-01-01").stdout
        assert re.search(r"\bA1,.*\b84\.00", prices)


RATES = """<Envelope><Cube><Cube time="2027-03-01">
<Cube currency="USD" rate="1.0842"/></Cube></Cube></Envelope>"""


def test_pricing_management(aisle):
    with reading(aisle, "pricing-management") as page:
        page.apply(examples_of("pricing")[0].text)
        page.swaps['"5d1c0e9a7b3f2468"'] = re.search(r"ETag: (\S+)", page.run("curl -i"))[1]
        assert json.loads(page.run("PATCH"))["percent"] == "20"
        page.before('"unchanged_channels"')
        pricing = page.call("GET", "/pricing")
        pricing["rules"][-1]["percent"] = "15"
        asked = {"pricing": pricing, "at": "2027-06-01", "channels": ["de"]}
        page.shows('"unchanged_channels"', page.call("POST", "/pricing/preview", asked))

        page.server.stop()
        page.site.page("/stats/eurofxref/eurofxref-daily.xml", RATES)
        page.run("fetch:")
        aisle.run("rates", "update")
        assert "1.0842" in aisle.run("rates").stdout

        page.apply(examples_of("pricing")[0].text)
        aisle.run("fixed-prices", "load", aisle.write("prices.csv", page.take("channel,source")))
        assert "A1,84.00" in aisle.run("fixed-prices", "export").stdout


@pytest.mark.upstream
def test_queues(aisle, postgres, tmp_path_factory):
    """Kafka's and RabbitMQ's settings are only applied, since those take long to start."""
    redis = Redis(tmp_path_factory.mktemp("redis"))
    with reading(aisle, "queues", has_shop=False) as page, ExitStack() as cleanup:
        page.swaps = dict.fromkeys(("kafka-1:9092,kafka-2:9092", "mq:5672"), page.nowhere)
        kafka = page.take("type: kafka")
        page.apply(kafka)
        page.apply(f"{kafka}    {page.take('column_types')}")

        cleanup.callback(redis.stop)
        redis.start()
        page.swaps["cache:6379/0"] = f"127.0.0.1:{redis.port}/3"
        page.variables["REDIS_PASSWORD"] = PASSWORD
        database = follow_database(page, postgres, "type: redis")
        database.execute("UPDATE products SET stock = 0 WHERE id = 42")
        redis.client.rpush("changed-products", 42)
        wait_until(lambda: page.server.search(filter="stock = 0")["total"] == 1)
        page.server.stop()


def test_records(aisle):
    with reading(aisle, "records") as page:
        aisle.write("payments.yaml", page.take("kind: records"))
        (hit,) = json.loads(page.run("search"))["hits"]
        page.shows('"postcode"', hit)
        payments = (aisle.folder / "examples/shop/payments.csv").read_text()
        faulty = aisle.write("payments.csv", payments.replace("-12.50", "abc"))
        imported = aisle.run("--catalog", "payments", "import", faulty.name, "--source", "other")
        page.shows("is not money", re.search(r"payments\.csv:.*", imported.stderr)[0])

        aisle.run("--catalog", "stores", "apply", "-", stdin=page.take("type: geo"))
        stores = "id,latitude,longitude,services\nmitte,52.53,13.40,repairs\nparis,48.86,2.35,\n"
        aisle.run("--catalog", "stores", "import", aisle.write("stores.csv", stores))
        found = page.run("--near")
        assert "mitte" in found
        assert "paris" not in found


def test_releases(aisle):
    with reading(aisle, "releases", has_shop=False) as page:
        aisle.run(
            "import", *(aisle.write(f"{name}.csv", csv_feed(100)) for name in ("cut", "dear"))
        )
        aisle.write("cut.csv", csv_feed(40))
        aisle.write("dear.csv", csv_feed(100, price="1000.00 EUR"))
        aisle.run("import", status=3)
        page.run("aisle reject")
        assert len(aisle.export()) == 140

        page.apply(page.take("guards:"), "--prune")
        for count in (100, 60, 61, 62, 63, 64, 65):
            aisle.write("acme.csv", csv_feed(count))
            aisle.run("import")


def test_relevance(aisle):
    with reading(aisle, "relevance") as page:
        page.run("synonyms:")
        assert ids(aisle, "buy", "kettle") == ["K1"]
        page.shows('"relaxed"', aisle.json("search", "lether belt"))
        explained = json.loads(page.run("--explain"))
        page.shows('"explain"', explained["hits"][0])


def test_responses(aisle):
    with reading(aisle, "responses") as page:
        page.run("image_url")
        patch = {"op": "patch", "source": "acme", "id": "A1", "offer": {"größe": "XL"}}
        aisle.run("write", "-", stdin=json.dumps(patch))
        xml = page.serve().get(f"{CATALOG}/search", q="bravia 55", format="xml").text
        page.shows("<response>", xml)


def test_search(aisle):
    with reading(aisle, "search") as page:
        assert ids(aisle, "--filter", page.take("brand IN")) == ["A1"]
        page.shows('"variants"', aisle.json("search", "shirt", "--variants", "color")["hits"][0])


def test_sources(aisle):
    with reading(aisle, "sources", has_shop=False) as page:
        page.variables |= {"WEBHOOK_SECRET": "secret", "ACME_PASSWORD": "secret"}
        page.site.page("/feed.xml.gz", as_xml(aisle))
        page.site.page("/aisle", "")
        outlet = aisle.write("feeds/outlet.csv", csv_feed(3))
        aisle.write(
            "preise.csv.gz", gzip.compress(GERMAN_FEED.replace("Bezeichnung", "Name").encode())
        )
        config = page.take("webhook:")
        aisle.write("shop.yaml", config)
        page.make_key()
        assert json.loads(page.run("/upload"))["sources"][0]["status"] == "released"

        outlet.unlink()
        page.site.page("/feed.xml.gz", FEED.replace("59.00", "55.00"))
        page.apply(re.sub("schedule: .*", "schedule: every 1s", config), "--prune")
        log = page.server.process
        lines = [
            wait_until(lambda start=start: re.search(f"aisle: main/{start}.*", log.stderr))[0]
            for start in ("acme released", "outlet failed")
        ]
        page.shows("main/acme released", "\n".join(lines))
        page.server.stop()

        page.site.page("/feed.xml.gz", "".join(FEED.splitlines(keepends=True)[:5]))
        aisle.run("import", status=1, env=page.variables)
        page.shows("sources.attention", posted(page, "/aisle")[-1])


def test_spark(aisle, cluster):
    with reading(aisle, "spark", has_shop=False) as page:
        part = aisle.write("warehouse/offers/part-00000.csv", csv_feed(3))
        page.run("aisle import")
        part.unlink()
        aisle.write("warehouse/offers/000000_0", "".join(f"{n}\1Mug\x017 EUR\n" for n in range(4)))
        page.swaps = {"/mnt/warehouse": "warehouse", "http://127.0.0.1:9200": cluster.url}
        page.swaps["type: opensearch"] = f"type: opensearch, prefix: {cluster.prefix}"
        page.run("sources:")
        aisle.run("import")
        assert len(aisle.export()) == 4


def test_storefront(aisle):
    with reading(aisle, "storefront") as page:
        page.run("aisle demo")
        assert "<html" in page.server.get("/").text
        page.shows('"channels"', page.server.get(f"{CATALOG}/channels").text)


def test_stores(aisle):
    with reading(aisle, "stores") as page:
        assert page.take("store_code") == (ROOT / "examples/shop/inventory.csv").read_text()
        page.run("curl")
        assert page.call("GET", "/offers/acme/A1")["stock_by_location"] == {"berlin": 2}
        page.shows('"related"', page.call("GET", "/offers/acme/A1?expand=related&channel=de"))


def test_suggestions(aisle):
    with reading(aisle, "suggestions") as page:
        page.apply(page.take_early("popular_queries"))
        page.shows('"highlight": {', aisle.json("search", "mugs", "--highlight", "true")["hits"][0])


def test_writes(aisle):
    with reading(aisle, "writes") as page:
        results = [json.loads(page.run(method))["result"] for method in ("PUT", "PATCH", "DELETE")]
        assert results == ["created", "updated", "deleted"]
        aisle.write("changes.jsonl", page.take('"op"'))


def has_own_test(page):
    return f"test_{page.lower().replace('-', '_')}" in globals()


@pytest.mark.parametrize(
    "name", [page for page in PAGES if examples_of(page) and not has_own_test(page)]
)
def test_any_other_page(aisle, name):
    with reading(aisle, name):
        pass
