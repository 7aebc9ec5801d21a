"""The console's overview, and the route that gives it the traffic."""

import json

from playwright.sync_api import expect

from browsing import HOSTILE, inspect_page, open_console, sample_shop, settle
from delivering import Receiver, deliver, stock
from harness import bearer, csv_feed, problem, wait_until
from releasing import feed, send
from web_server import Answer

MAIN = "/v1/catalogs/main"


def card(tab, title):
    return tab.locator("section", has=tab.get_by_role("heading", name=title, exact=True))


def test_traffic_counts_each_catalogs_shoppers(aisle):
    for catalog in ("main", "other"):
        aisle.run("import", aisle.write("acme.csv", csv_feed(3)), "--catalog", catalog)
    own, server = bearer(aisle, "admin", "--catalog", "main,unborn"), aisle.serve()
    quiet = server.get(f"{MAIN}/traffic", own).json
    assert (quiet["requests"], quiet["p99_ms"], len(quiet["minutes"])) == (0, None, 60)

    for path in ("search", "search", "offers/acme/1", "search?limit=many", "offers/acme/absent"):
        server.get(f"{MAIN}/{path}")
    server.search("other")
    server.get(f"{MAIN}/status", own)
    server.post(f"{MAIN}/events", {"events": []})
    counted = server.get(f"{MAIN}/traffic", own).json
    assert (counted["requests"], counted["refused"], counted["errors"]) == (5, 2, 0)
    assert sum(minute["requests"] for minute in counted["minutes"][-3:]) == 5
    assert 0 < counted["p50_ms"] <= counted["p95_ms"] <= counted["p99_ms"]
    problem(server.get("/v1/catalogs/unborn/traffic", own), 404)


def test_the_sample_shop_at_a_glance(tmp_path, tab):
    with sample_shop(tmp_path) as (aisle, server):
        for words in ("jacket", "laptop", "tent", "jacket") * 10:
            server.search(q=words)
        server.get(f"{MAIN}/search", limit="many")
        open_console(tab, aisle, server)
        expect(card(tab, "Needs attention")).to_contain_text("of prices")
        expect(card(tab, "Traffic")).to_contain_text("41 requests")
        expect(card(tab, "Sources").get_by_role("row").nth(1)).to_contain_text("Held")
        expect(card(tab, "Catalogs").get_by_role("row", name="stores")).to_contain_text(
            "12 records"
        )
        inspect_page(tab, "overview")

        card(tab, "Catalogs").get_by_role("link", name="transactions").press("Enter")
        expect(tab.get_by_text("Nothing needs your attention")).to_be_visible()
        expect(card(tab, "Jobs")).to_have_count(0)
        inspect_page(tab, "overview-records")


def test_it_follows_changes_keeps_the_focus_and_outlives_a_lost_server(aisle, server, tab):
    tab.clock.install()
    open_console(tab, aisle, server)
    upload = tab.get_by_role("link", name="Upload a feed")
    expect(upload).to_have_attribute("href", "#/main/review/upload")
    inspect_page(tab, "overview-welcome")

    def eventually_shows(text):
        wait_until(lambda: tab.clock.fast_forward(4000) or tab.get_by_text(text).count())

    send(aisle, feed(100))
    aisle.run("import", *(aisle.write(f"shop{i:02}.csv", csv_feed(1)) for i in range(30)))
    eventually_shows("10 of 31")
    tab.get_by_role("button", name="Show more").press("Enter")
    link = tab.get_by_role("link", name="shop15")
    link.focus()
    send(aisle, feed(10), "held")
    eventually_shows("90% fewer offers")
    expect(link).to_be_focused()
    concern = card(tab, "Needs attention").get_by_role("link", name="acme")
    expect(concern).to_have_attribute("href", "#/main/review/sources/acme")

    tab.get_by_label("Find a source").press_sequentially("P29")
    tab.route("**/status", lambda route: route.abort())
    eventually_shows("The server cannot be reached")
    expect(card(tab, "Sources").get_by_role("link")).to_have_text(["shop29"])
    expect(tab.get_by_label("Find a source")).to_be_focused()
    inspect_page(tab, "overview-stale")


def test_failures_come_first_and_a_job_can_be_sent_again(aisle, site, tab):
    receiver = Receiver(site)
    receiver.behave = lambda _: Answer(HOSTILE, status=500)
    stock(aisle, 40)
    deliver(aisle, receiver.target())
    broken = json.dumps({"id": "1", "title": "A", "price": "5 EUR"})
    aisle.run("import", aisle.write("<img src=x onerror=alert(1)>.jsonl", broken), "--source=acme")
    (aisle.folder / "<img src=x onerror=alert(1)>.jsonl").unlink()
    aisle.run("import", "--source=acme", status=1)
    server = aisle.serve()
    wait_until(lambda: aisle.json("jobs")["targets"][0]["state"] == "failing")
    open_console(tab, aisle, server)
    expect(card(tab, "Needs attention")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(tab.get_by_role("progressbar")).to_have_attribute("max", "41")
    inspect_page(tab, "overview-failing")

    tab.get_by_role("link", name="Prices of de are not being delivered").press("Enter")
    settle(tab)
    expect(card(tab, "Tasks")).to_contain_text("500")
    inspect_page(tab, "overview-job")
    receiver.behave = receiver.accept
    tab.get_by_role("button", name="Send again").press("Enter")
    inspect_page(tab, "overview-resend")
    tab.get_by_role("dialog").get_by_role("button", name="Send again").press("Enter")
    expect(tab.get_by_text("Every price of de will be sent again")).to_be_visible()
    wait_until(lambda: aisle.json("jobs")["jobs"][0]["cause"] == "resend")
    wait_until(lambda: len(receiver.prices) == 41)


def test_held_rates_need_attention(aisle, tab):
    stock(aisle, 3)
    rates = '<Cube><Cube time="2024-01-02"><Cube currency="USD" rate="{}"/></Cube></Cube>'
    pricing = {"rates": {"base": "EUR", "values": {"USD": "1.10"}}}
    aisle.run("apply", "-", stdin=json.dumps({"pricing": pricing}))
    aisle.run("rates", "update", aisle.write("rates.xml", rates.format("9.9")), status=3)
    open_console(tab, aisle, aisle.serve())
    expect(card(tab, "Needs attention")).to_contain_text("USD moved too far")
    link = tab.get_by_role("link", name="Exchange rates")
    expect(link).to_have_attribute("href", "#/main/pricing/rates")


def test_lagging_sources_and_a_cluster_that_is_behind(aisle, tab):
    def fall_behind(route):
        status = route.fetch().json()
        live = status["sources"][0] | {"type": "kafka", "state": "following"}
        status["sources"] = [live | {"source": f"shop{i}", "lag_ms": 100 * i} for i in range(2000)]
        route.fulfill(json=status | {"cluster": {"state": "behind", "lag_ms": 180_000}})

    stock(aisle, 3)
    tab.route("**/status", fall_behind)
    open_console(tab, aisle, aisle.serve())
    concerns = card(tab, "Needs attention").get_by_role("listitem")
    expect(concerns).to_have_count(7)
    expect(concerns.first).to_contain_text("the last 3 min")
    expect(concerns.nth(1)).to_contain_text("shop600It is 60 sec behind")
    expect(concerns.last).to_contain_text("1,395 more sources")
    expect(card(tab, "Sources").get_by_role("link")).to_have_count(10)
