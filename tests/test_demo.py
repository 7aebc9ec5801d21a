"""The sample shop."""

import json
import re
import shlex
import signal
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from harness import bearer, csv_feed, wait_until


def test_every_printed_example_finds_something(aisle):
    server = aisle.serve(command="demo")
    lines = [line for line in server.process.stdout.splitlines() if line.startswith("  ")]
    commands = [words for line in lines if (words := shlex.split(line, comments=True))]
    others = [words[1:] for words in commands[:-1] if words[0] != "curl" and words[1] != "search"]
    assert len(others) == 10
    for arguments in others:
        result = aisle.run(*arguments)
        assert len(result.stdout.splitlines()) > 3
        assert not result.stderr
    searches = [words[1:] for words in commands if words[1] == "search"]
    requests = [words[1:] for words in commands if words[0] == "curl"]
    assert (len(searches), len(requests)) == (8, 2)
    for arguments in searches:
        answer = aisle.json(*arguments)
        assert answer["total"] > 0
        assert not answer.keys() & {"warnings", "relaxed"}
        assert answer["hits"][0]["title"] in aisle.run(*arguments).stdout
    for url, *data in requests:
        assert url.startswith(server.url)
        target = urlsplit(url)
        if data:
            assert server.post(target.path, json.loads(data[1])).json["total"] > 0
        else:
            assert server.get(target.path).json["products"]["total"] > 0
    state = aisle.json("status")
    assert state["products"] < state["offers"] == 20_000


def test_a_real_import_replaces_the_sample(aisle):
    server = aisle.serve("--offers", 300, command="demo")
    assert server.search(group="none")["total"] == 300
    result = aisle.run("import", aisle.write("own.csv", csv_feed(2, price="5 USD")))
    assert "replaced the sample" in result.stderr
    state = aisle.json("status")
    assert ([source["source"] for source in state["sources"]], state["currency"]) == (
        ["own"],
        "USD",
    )
    wait_until(lambda: server.search()["total"] == 2)


def test_the_sample_never_replaces_real_offers(aisle):
    aisle.run("import", aisle.write("own.csv", csv_feed(2)))
    server = aisle.serve("--offers", 50, command="demo")
    assert (server.search()["total"], server.search("demo", group="none")["total"]) == (2, 50)
    refused = aisle.run("demo", "--offers", 5, "--catalog=main", "--listen=127.0.0.1:0", status=1)
    assert "your own offers" in refused.stderr


def test_the_sample_is_the_same_each_time_and_leaves_no_feeds_behind(aisle):
    scratch = aisle.folder / "scratch"
    scratch.mkdir()
    for name in "ab":
        aisle.serve("--offers", 200, "--catalog", name, command="demo", env={"TMPDIR": scratch})
    assert aisle.export("--catalog", "a") == aisle.export("--catalog", "b")
    assert not list(scratch.iterdir())
    assert "scratch" not in aisle.run("status", "--catalog", "a").stdout


def test_the_samples_events_scores_and_pages_go_with_it_and_ones_own_stay(aisle):
    def types(server):
        asked = {"from": "events", "group_by": "type"}
        rows = server.post("/v1/catalogs/main/aggregate", asked, admin).json["rows"]
        return {row["type"]: row["count"] for row in rows}

    def pages():
        return {page["slug"]: page["title"] for page in aisle.json("pages", "list")["pages"]}

    server = aisle.serve("--offers", 1000, command="demo")
    admin = bearer(aisle, "admin")
    sample = types(server)
    assert sample.keys() == {"search", "view", "click", "click_out", "purchase"}
    aisle.run("events", "load", "-", stdin='{"id": "mine", "type": "view"}')
    aisle.run("pages", "put", "deals", aisle.write("deals.yaml", "title: Mine"))

    assert "--catalog demo-" not in aisle.serve("--offers", 1000, command="demo").process.stdout
    assert types(server) == sample | {"view": sample["view"] + 1}
    assert (len(pages()), pages()["deals"]) == (3, "Mine")
    assert aisle.json("popularity")["offers"] > 0
    assert aisle.json("status", "--catalog", "stores")["offers"] == 12

    aisle.run("import", aisle.write("own.csv", csv_feed(2)))
    assert types(server) == {"view": 1}
    assert pages() == {"deals": "Mine"}
    scores = aisle.json("popularity")
    assert (scores["offers"], scores["queries"]) == (0, 0)


def test_sample_records_keep_out_of_ones_own_catalogs(aisle):
    aisle.run("import", "--catalog", "stores", aisle.write("own.csv", csv_feed(2)))
    aisle.run("apply", "-", "--catalog", "transactions", stdin="catalog: {kind: records}")
    server = aisle.serve("--offers", 200, command="demo")
    assert "--catalog demo-transactions aggregate" in server.process.stdout
    assert aisle.json("status", "--catalog", "stores")["offers"] == 2
    assert "no offers yet" in aisle.run("status", "--catalog", "transactions", status=1).stderr
    stores = {
        hit["id"] for hit in aisle.json("search", "--catalog=demo-stores", "--limit=50")["hits"]
    }
    stocked = {store for offer in aisle.export() for store in offer.get("stock_by_location", ())}
    assert (len(stores), stocked) == (12, stores)
    assert "12 records" in aisle.run("search", "--catalog=demo-stores", "--limit=50").stdout
    assert server.get("/v1/catalogs/demo-transactions/search").status == 401


@pytest.mark.parametrize("offers", [3, 1500])
def test_a_feed_waits_for_review_and_changes_nothing_yet(aisle, offers):
    server = aisle.serve("--offers", offers, command="demo")
    [held] = [each for each in aisle.json("status")["sources"] if each["status"] == "held"]
    assert [reason["guard"] for reason in held["reasons"]] == ["max_price_moves"]
    assert len(aisle.json("releases")["releases"]) == 1
    assert server.search(group="none")["total"] == offers
    rejected = aisle.run("review", held["source"], "--rejected").stdout
    assert ("on request" in rejected) == (offers > 3)

    aisle.run("approve", held["source"])
    assert aisle.json("status")["offers"] == offers - len(rejected.splitlines()[1:])
    assert "replaced the sample" in aisle.run("import", aisle.write("own.csv", csv_feed(2))).stderr


def test_the_samples_synonyms_and_rule_go_with_it_and_ones_own_stay(aisle):
    server = aisle.serve("--offers", 1500, command="demo")
    assert server.search(q="knapsack")["total"] == server.search(q="backpack")["total"] > 0
    assert server.search(q="bargains")["rules"] == ["bargains"]
    section = aisle.json("config")["search"]
    section["synonyms"].append(["sofa", "settee"])
    aisle.run("apply", "-", stdin=json.dumps({"search": section}))

    aisle.run("import", aisle.write("own.csv", csv_feed(2)))
    assert aisle.json("config")["search"] == {"synonyms": [["sofa", "settee"]]}
    assert aisle.json("status")["sources"][0]["status"] == "live"


def test_the_consoles_key_lasts_no_longer_than_the_demo(aisle):
    def keys():
        return aisle.json("keys", "list")["keys"]

    own = aisle.json("keys", "create", "--role", "admin")
    killed = aisle.start("demo", "--offers=20", "--listen=127.0.0.1:0")
    wait_until(lambda: "/admin" in killed.stderr)
    killed.stop(signal.SIGKILL)
    [_, left] = keys()
    assert left["expires_at"]

    server = aisle.serve("--offers", 20, "--json", command="demo")
    printed = json.loads(server.process.stdout)
    [_, fresh] = keys()
    assert fresh["id"] != left["id"]
    assert printed["storefront_url"] == f"{server.url}/"
    assert re.fullmatch(rf"{server.url}/admin#key=aisle_{fresh['id']}_\w+", printed["console_url"])
    server.stop()
    assert [key["id"] for key in keys()] == [own["id"]]


def test_the_printed_link_opens_the_console_on_the_sample(aisle, tab):
    aisle.run("import", aisle.write("own.csv", csv_feed(2)))
    server = aisle.serve("--offers", 50, command="demo")
    links = dict(re.findall(r"^(Storefront|Console) +(\S+)$", server.process.stdout, re.MULTILINE))
    assert links["Storefront"] == f"{server.url}/?catalog=demo"
    tab.goto(links["Console"])
    expect(tab.get_by_role("heading", level=1)).to_have_text("Overview")
    expect(tab.get_by_label("Catalog", exact=True)).to_have_value("demo")
    assert tab.url == f"{server.url}/admin#/demo/overview"
