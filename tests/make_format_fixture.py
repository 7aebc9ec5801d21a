"""Makes a fixture of tests/fixtures/formats with $AISLE and each server that it can follow.

    build/venv/bin/python tests/make_format_fixture.py NUMBER

docs/compatibility.md says when. All of the data is made up.
"""

import json
import shutil
import sys
import tarfile
import tempfile
from contextlib import ExitStack, closing
from datetime import timedelta
from pathlib import Path

from database_servers import running_mariadb, running_postgres
from format_questions import questions
from harness import ROOT, wait_until
from kafka_broker import running_broker
from old_formats import FIXTURES, MADE_AT, AisleAt, build_clock, fill_topic
from opensearch_servers import prepare_shared_node, shared_node, stop_shared_node
from queue_servers import RabbitMQ, Redis, running
from releasing import configure
from web_server import Answer, web_server

GOODS = [
    ("Kettle", "Home > Kitchen", "Norvik"),
    ("Lamp", "Home > Lights", "ÖKO Haus"),
    ("Sofa", "Home", "Zed"),
]
PLUGIN = 'function rewrite(query) query.q = query.q:gsub("boiler", "kettle") return query end\n'
FULL_SEGMENT = 65_535

# What differs between two askings or after the index is rebuilt, and text for people.
UNSTEADY = set("release took_ms next sequence lag_ms since detail error messages warnings".split())


def lines(items):
    return "".join(json.dumps(item) + "\n" for item in items)


def acme_feed(price):
    rows = ["id;group_id;title;category;brand;price;sale_price;colour;cost;image;related"]
    for number in range(9):
        title, category, brand = GOODS[number // 3]
        colour, sale = ("red", "Blue", "green")[number % 3], "9,99" if number == 4 else ""
        rows.append(
            f"A{number};g{number // 3};{title} {colour};{category};{brand};{price + number},50;"
            f"{sale};{colour};{number + 1};https://shop.example/{number}.jpg;A{(number + 3) % 9}"
        )
    return "\n".join([*rows, "bad;;Hat;Hats;Zed;ask;;;;;\n"])


def mugs_feed(count):
    """Enough text for the snapshot to have many blocks, and a dictionary for them."""
    glazes = "matte glossy speckled crackled salted ash celadon iron".split()
    for number in range(count):
        words = [f"Batch {number}:", *(glazes[(number + step * step) % 8] for step in range(360))]
        offer = {"id": f"M{number}", "title": f"Mug {glazes[number % 8]}"}
        yield offer | {"price": f"{5 + number % 7}.00 EUR", "description": " ".join(words)}


def load(aisle, source, text, *options, status=0):
    """From standard input, since a source remembers its file's path."""
    aisle.run("import", "-", "--source", source, *options, stdin=text, status=status)


def write(aisle, *changes):
    aisle.run("write", "-", stdin=lines(changes))


def change(op, source, key, offer=None, **more):
    return {"op": op, "source": source, "id": key} | ({"offer": offer} if offer else {}) | more


def add_paused_records(aisle):
    """Only a restore pauses a catalog, so this comes first."""
    fields = {"amount": "money", "paid_at": "time", "items": "integer", "disputed": "boolean"}
    fields |= {"postcode": "text", "weight": "number", "place": "geo"}
    records = {"kind": "records", "time_zone": "Europe/Berlin", "fields": fields}
    till = {"type": "postgres", "url": "${TILL_DB}", "query": "SELECT * FROM payments", "poll": {}}
    configure(aisle, "--catalog", "payments", catalog=records, sources={"till": till})
    rows = "id,amount,currency,paid_at,items,disputed,postcode,weight,place\n"
    rows += 'T1,-12.5,EUR,2026-02-01 12:00,3,no,01067,0.25,"52.52,13.405"\n'
    rows += 'T2,1999.99,EUR,2026-02-02T08:30:00.25Z,1,yes,20095,12,"53.55,9.99"\n'
    load(aisle, "bank", rows, "--catalog", "payments")
    aisle.run("backup", "first.tar.zst")
    shutil.rmtree(aisle.data)
    aisle.run("restore", "first.tar.zst")


def add_feeds(aisle, site):
    """The sample shop comes first, for the record that its events were withdrawn."""
    samples = ("--catalog", "stores"), ("--catalog", "transactions")
    aisle.serve("--offers", "50", command="demo").stop()
    aisle.servers.clear()
    for catalog in samples:
        configure(aisle, *catalog, catalog={"kind": "records"})
        load(aisle, "few", "id,name\n1,Only one\n", *catalog)
    load(aisle, "acme", acme_feed(20), "--locale", "de-DE", "--currency", "EUR")
    acme = {"locale": "de-DE", "currency": "EUR", "guards": {"max_rejected": "50%"}}
    acme["rules"] = [{"rename": {"colour": "color"}}, {"drop_if": 'id = "A8"'}]
    sources = {"acme": acme, "inventory": {"role": "supplement"}, "gone": {}, "upload": {}}
    sources["fetched"] = {"url": "${FEEDS}/fetched.xml"}
    configure(aisle, catalog={"currency": "EUR", "keep_releases": 30}, sources=sources)
    load(aisle, "inventory", "store_code,id,quantity\nberlin,A1,3\nparis,A1,0\nberlin,A2,1\n")
    load(aisle, "gone", "id,title,price\nG1,Doormat,4.00 EUR\n")
    aisle.run("sources", "remove", "gone")
    load(aisle, "acme", acme_feed(21))
    load(aisle, "acme", acme_feed(90), status=3)

    item = "<id>F1</id><title>Café table</title><price>80.00 USD</price><gtin>4006381333931</gtin>"
    feed = f"<rss><channel><item>{item}</item></channel></rss>"
    site.page("/fetched.xml", Answer(feed, headers={"ETag": '"1"'}), Answer(status=404))
    for status in (0, 1):
        aisle.run("import", "--source", "fetched", env={"FEEDS": site.url}, status=status)
    for _ in range(2):
        load(aisle, "mugs", lines(mugs_feed(400)), "--catalog", "large")


def add_pricing(aisle):
    # A target has to be an absolute path, and this one is in whichever folder a test runs in.
    def target(name):
        return {"file": f"/proc/self/cwd/{name}.jsonl"}

    ending = {"step": "1", "remainder": "0.99"}
    channels = {
        "de": {"currency": "EUR", "public": True, "ending": ending, "deliver": target("de")},
        "jp": {"currency": "JPY", "time_zone": "Asia/Tokyo", "deliver": target("late/jp")},
        "trade": {"currency": "EUR", "tax_included": False},
        "customer": {"extends": "trade"},
    }
    rules = [
        {"id": "vat", "type": "tax", "percent": "19", "channels": ["de"]},
        {"id": "export", "type": "markup", "percent": "10", "channels": ["jp"]},
        {"id": "bulky", "type": "deny", "channels": ["jp"], "match": {"brand": ["Zed"]}},
    ]
    spring = {"id": "spring", "type": "discount", "percent": "15", "match": {"color": ["red"]}}
    spring |= {"starts": "2026-03-01", "ends": "2026-03-05"}
    pricing = {"rates": {"base": "EUR", "values": {"USD": "1.25"}}, "channels": channels}
    for version in (rules, [*rules, spring]):
        configure(aisle, pricing=pricing | {"rules": version})
    for day, rate, status in (("2026-02-26", "160.5", 0), ("2026-02-27", "300", 3)):
        cube = f"<Cube time='{day}'><Cube currency='JPY' rate='{rate}'/></Cube>"
        rates = f"<g:Envelope xmlns:g='urn:g'><Cube>{cube}</Cube></g:Envelope>"
        aisle.run("rates", "update", aisle.write("rates.xml", rates).name, status=status)
    for row in ("customer,acme,A1,14.00,,", "customer,acme,A2,15.00,2026-03-05,true"):
        rows = f"channel,source,id,price,ends,discountable\n{row}\n"
        aisle.run("fixed-prices", "load", aisle.write("fixed.csv", rows).name)


def add_settings(aisle):
    aisle.write("aisle-data/plugins/slang.lua", PLUGIN)
    search = {"synonyms": [["rug", "carpet"]], "plugins": [{"name": "slang"}]}
    search["rules"] = [{"id": "recall", "query": ["lamp"], "hide": ["acme/A3"]}]
    search["popularity"] = {"schedule": "never", "min_visitors": 2}
    api = {"private_fields": ["supplier"], "views": {"cart": ["title", "price"]}}
    configure(aisle, search=search, api=api, events={"retention_days": 30})
    page = {"title": "Lights", "body": "Up to **30%** off", "seo": {"description": "All lamps"}}
    page |= {"category": "Home > Lights", "search": {"sort": "price:asc"}}
    for slug, status in (("lights", "published"), ("later", "draft")):
        aisle.run("pages", "put", slug, "-", stdin=json.dumps(page | {"status": status}))


def add_keys(aisle):
    terms = {
        "admin": ["--role", "admin"],
        "till": ["--role", "write", "--source", "till", "--catalog", "main"],
        "customer": ["--role", "search", "--channel", "customer", "--expires", "2d"],
        "norvik": ["--role", "search", "--filter", "brand = Norvik", "--rate-limit", "100/s"],
        "expired": ["--role", "search", "--expires", "30m"],
        "revoked": ["--role", "admin"],
    }
    keys = {
        name: aisle.json("keys", "create", "--name", name, *options)["key"]
        for name, options in terms.items()
    }
    aisle.run("keys", "revoke", keys["revoked"])
    return keys


def add_events(aisle, server):
    def event(number, kind, **members):
        time = (MADE_AT - timedelta(days=3, hours=-number)).isoformat()
        return {"id": f"e{number}", "type": kind, "time": time, "visitor": f"v{number}"} | members

    events = [event(number, "search", query="red kettle", results=1) for number in range(3)]
    events.append(event(3, "click", search_id="e0", offer="acme/A0", position=1))
    events.append(event(4, "purchase", offer="acme/A4", quantity=2, amount="19.98"))
    for added in (events[:4], events[4:]):
        aisle.run("events", "load", "-", stdin=lines(added))
        aisle.run("popularity", "update")
    public = {"events": [{"id": "public", "type": "view", "offer": "acme/A1"}]}
    assert server.post("/v1/catalogs/main/events", public).json["accepted"] == 1


def add_event_files(aisle):
    """Files are written for a full segment of events, and for whatever lies before such files.
    So a few events get theirs once the crowds after them have expired, one after the other."""
    large = ("--catalog", "large")

    def views(name, count, days):
        event = {"type": "view", "time": (MADE_AT - timedelta(days=days)).isoformat()}
        return [event | {"id": f"{name}{n}", "offer": f"mugs/M{n % 2}"} for n in range(count)]

    events = views("kept", 3, 1) + views("a", FULL_SEGMENT - 3, 20) + views("b", FULL_SEGMENT, 10)
    aisle.run("events", "load", "-", *large, stdin=lines(events))
    for days in (15, 5):
        aisle.run("aggregate", "--from", "events", *large)
        configure(aisle, *large, events={"retention_days": days})
        aisle.run("events", "expire", *large)


def add_writes(aisle):
    """Each kind of change, once in a change file and once in the log."""

    def changes(name, quick, slow, deleted):
        offer = {"title": f"Vase {name}", "price": "7.50 EUR", "supplier": "Hidden Works"}
        offer |= {"size": ["S", "M"], "stock_by_location": {"paris": 2}, "popularity": 4}
        sale = {"sale_price": "8.00", "sale_starts": "2026-03-01", "sale_ends": "2026-03-04"}
        return [
            change("put", "till", name, offer, version=7),
            change("patch", "acme", quick, {"stock": 0, "availability": "out_of_stock"} | sale),
            change("patch", "acme", slow, {"title": f"Renamed {name}"}),
            change("patch", "acme", "A1", {"stock_by_location": {name: 5}}),
            change("delete", *deleted, version=9),
        ]

    settings = {"currency": "EUR", "keep_releases": 30}
    configure(aisle, catalog=settings | {"merge_after": 1})
    write(aisle, *changes("merged", "A2", "A5", ("till", "unseen")))
    configure(aisle, catalog=settings)
    aisle.run("jobs", "run", status=1)  # `late` is not there, so that job stays under way
    write(aisle, *changes("logged", "A0", "A6", ("acme", "A7")))


def new_shop(server, time_type):
    shop = server.new_database()
    shop.execute(
        "CREATE TABLE goods (id varchar(9) PRIMARY KEY, title text, price text,"
        f" updated_at {time_type})",
        "INSERT INTO goods VALUES ('P1', 'Pan', '30.00', now()), ('P2', 'Pot', 'ask', now())",
    )
    return shop


def add_live_sources(aisle, postgres, mariadb, broker, queues):
    env = {"SHOP_DB": new_shop(postgres, "timestamptz").url, "KAFKA": broker.address}
    env["OTHER_DB"] = new_shop(mariadb, "timestamp").url
    query = {"type": "postgres", "url": "${SHOP_DB}", "query": "SELECT * FROM goods"}
    watched = query | {"watch": {"goods": "id"}}
    sources = {"watched": watched, "retired": watched, "polled": query | {"poll": {}}}
    for kind in ("mysql", "mariadb"):
        sources[kind] = query | {"type": kind, "url": "${OTHER_DB}"}
    for queue in queues:
        name = queue.name.lower()
        env[name.upper()] = queue.url
        sources[name] = query | queue.settings("changed") | {"broker": f"${{{name.upper()}}}"}
        queue.create("changed")
        queue.send("changed", "P1", "{no id")
    live, topic = ("--catalog", "live"), ("--catalog", "topic")
    configure(aisle, *live, catalog={"currency": "EUR"}, sources=sources)
    kafka = {"type": "kafka", "brokers": "${KAFKA}", "topic": "goods"}
    configure(aisle, *topic, catalog={"currency": "EUR"}, sources={"shop": kafka})
    fill_topic(broker, "goods", "Kettle")
    server = aisle.serve(env=env)
    wait_until(
        lambda: all(
            row["reconciliation"] for row in aisle.json("sources", "list", *live)["sources"]
        )
    )
    for queue in queues:
        asked = ("dead-letters", "list", queue.name.lower(), *live)
        wait_until(lambda asked=asked: aisle.json(*asked)["total"] == 2)
    wait_until(lambda: aisle.run("export", *topic, status=None).stdout.count("\n") == 2)
    return server


def add_cluster(aisle):
    node = shared_node()
    engine = {"type": "opensearch", "urls": ["${CLUSTER}"], "prefix": "format-fixture"}
    options = ("--catalog", "clustered")
    load(aisle, "few", "id,title,price\nC1,Clock,12.00 EUR\n", *options)
    sections = json.dumps({"catalog": {"engine": engine}})
    try:
        aisle.run("apply", "-", *options, stdin=sections, env={"CLUSTER": node.url})
    finally:
        node.drop(engine["prefix"])


def fill(aisle, site, upstreams):
    add_paused_records(aisle)
    add_feeds(aisle, site)
    add_settings(aisle)
    keys = add_keys(aisle)
    server = add_live_sources(aisle, *upstreams)
    add_events(aisle, server)
    admin = {"Authorization": f"Bearer {keys['admin']}"}
    upload = "/v1/catalogs/main/sources/upload/upload?currency=EUR&file_name=rugs.csv"
    assert server.post(upload, b"id,title,price\nU1,Rug,45.00\n", admin).status == 200
    aisle.servers.pop().stop()
    aisle.run("sources", "remove", "retired", "--catalog", "live")  # with no database to tell
    add_event_files(aisle)
    add_pricing(aisle)
    add_writes(aisle)
    add_cluster(aisle)
    aisle.run("backup", "backup.tar.zst")
    return keys


def pack(aisle, fixture):
    def anonymous(member):
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        member.mtime = int(MADE_AT.timestamp())
        return member

    for path in aisle.data.rglob("*"):
        content = path.read_bytes() if path.is_file() else b""
        for local in (aisle.folder.parent, ROOT):
            assert bytes(local) not in content, f"{path} has the path {local}"
    with tarfile.open(fixture / "data.tar.xz", "w:xz") as archive:
        archive.add(aisle.data, ".", filter=anonymous)
    shutil.copyfile(aisle.folder / "backup.tar.zst", fixture / "backup.tar.zst")


def steady(answer):
    if isinstance(answer, dict):
        return {name: steady(value) for name, value in answer.items() if name not in UNSTEADY}
    return list(map(steady, answer)) if isinstance(answer, list) else answer


def record(aisle, fixture, asked):
    aisle.unpack(fixture)
    (aisle.folder / "late").mkdir()
    answered = [question | {"answer": steady(aisle.ask(question))} for question in asked]
    text = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in answered)
    (fixture / "answers.jsonl").write_text(text)


def start_upstreams(stack, scratch):
    def folder(name):
        (scratch / name).mkdir()
        return scratch / name

    databases = map(stack.enter_context, (running_postgres(), running_mariadb()))
    broker = stack.enter_context(running_broker(folder("kafka")))
    queues = [stack.enter_context(running(kind, folder(kind.name))) for kind in (Redis, RabbitMQ)]
    return *databases, broker, queues


def make(fixture, scratch):
    clock = build_clock(scratch)
    with (
        closing(AisleAt(scratch / "making", clock, MADE_AT)) as aisle,
        web_server() as site,
        ExitStack() as stack,
    ):
        keys = fill(aisle, site, start_upstreams(stack, scratch))
    fixture.mkdir(parents=True, exist_ok=True)
    pack(aisle, fixture)
    with closing(AisleAt(scratch / "asking", clock)) as copy:
        record(copy, fixture, questions(keys))


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        sys.exit(__doc__)
    prepare_shared_node()
    try:
        with tempfile.TemporaryDirectory() as folder:
            make(FIXTURES / sys.argv[1], Path(folder))
    finally:
        stop_shared_node()
