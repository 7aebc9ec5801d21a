"""The console's reports on events, its popularity and its explorer."""

import csv
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from browsing import HOSTILE, inspect_page, open_console, sample_shop, settle, type_keys
from harness import bearer


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    with sample_shop(tmp_path_factory.mktemp("analytics"), offers=4000) as started:
        yield started


def figure(tab, label):
    return tab.locator(".stats > div", has=tab.get_by_text(label, exact=True)).locator(".figure")


def rows_of(tab, label):
    rows = tab.get_by_role("table", name=label).locator("tbody tr")
    return rows.evaluate_all("(rows) => rows.map((row) => [...row.cells].map((c) => c.innerText))")


def downloaded(tab):
    with tab.expect_download() as saving:
        tab.get_by_role("button", name="Download CSV").press("Enter")
    with saving.value.path().open(newline="") as file:
        return list(csv.DictReader(file))


def test_the_summary_and_the_reports_agree_with_the_commands(sample, tab):
    aisle, server = sample
    open_console(tab, aisle, server, "main/analytics")
    queries = aisle.json("events", "report", "top-queries")["rows"]
    expect(figure(tab, "Searches")).to_have_text(str(sum(row["searches"] for row in queries)))
    [revenue] = aisle.json("aggregate", "--from=events", "--filter=amount EXISTS", "--sum=amount")[
        "rows"
    ]
    assert figure(tab, "Revenue").inner_text().replace(",", "") == f"€{revenue['sum_amount']}"
    assert rows_of(tab, "Top queries")[0] == [queries[0]["query"], str(queries[0]["searches"])]
    inspect_page(tab, "analytics")

    tab.get_by_label("Period").select_option("Last 90 days")
    tab.get_by_role("link", name="Reports").press("Enter")
    tab.get_by_label("Report", exact=True).select_option("Conversion by merchant")
    expect(tab.get_by_role("heading", name="Conversion by merchant")).to_be_visible()
    expect(tab.get_by_label("Period")).to_have_value("90")
    printed = aisle.run("events", "report", "by-merchant", "--format=csv").stdout
    assert downloaded(tab) == list(csv.DictReader(printed.splitlines()))
    inspect_page(tab, "analytics-report")

    tab.get_by_role("link", name="Summary").click()
    expect(tab.get_by_label("Report", exact=True)).to_have_count(0)  # it has a period too
    tab.get_by_label("Period").select_option("Choose dates…")
    tab.get_by_label("Last day").fill("2020-01-31")
    expect(tab.get_by_role("alert")).to_contain_text("a last day that is not before it")
    tab.get_by_label("First day").fill("2020-01-01")
    tab.reload()
    expect(tab.get_by_text("No events in this period")).to_be_visible()
    inspect_page(tab, "analytics-empty")


def test_popularity(sample, tab):
    aisle, server = sample
    open_console(tab, aisle, server, "main/analytics/popularity")
    first = tab.get_by_role("list", name="Popular offers").get_by_role("listitem").first
    expect(first).to_contain_text(aisle.json("popularity")["top_offers"][0]["title"])
    inspect_page(tab, "analytics-popularity")
    tab.get_by_role("button", name="Update now").press("Enter")
    expect(tab.locator(".toast")).to_contain_text("scores")


def test_exploring_records_by_keyboard(sample, tab):
    aisle, server = sample
    open_console(tab, aisle, server, "transactions/analytics")
    expect(tab.get_by_role("figure", name="Amount: sum")).to_be_visible()
    inspect_page(tab, "analytics-explorer-records")

    tab.get_by_label("Group by 1: field").focus()
    type_keys(tab, "Method")
    tab.get_by_role("button", name="Add a condition to “Percentage where”").press("Enter")
    type_keys(tab, "Status\t\tsettled")
    tab.get_by_role("button", name="Add a condition to “Only where”").press("Enter")
    type_keys(tab, "Amount\tis above\t0\n")
    expect(tab.get_by_role("list", name="Percentage")).to_be_visible()
    asked = ("--group-by=method", "--sum=amount", '--numerator=status = "settled"')
    asked += ("--filter=amount > 0", "--sort=count:desc", "--decimals=4", "--format=csv")
    printed = aisle.run("aggregate", "--catalog=transactions", *asked).stdout
    expected = list(csv.DictReader(printed.splitlines()))
    assert downloaded(tab) == expected

    tab.reload()
    settle(tab)
    shown = [(row[0], row[1], row[3].replace(",", "")) for row in rows_of(tab, "Result")]
    assert shown == [(row["method"], row["currency"], row["sum_amount"]) for row in expected]
    inspect_page(tab, "analytics-explorer-share")


def test_exploring_offers_and_events(sample, tab):
    aisle, server = sample
    open_console(tab, aisle, server, "main/analytics/explorer")
    expect(tab.get_by_role("list", name="Price: average")).to_contain_text("Electronics")
    inspect_page(tab, "analytics-explorer")

    tab.get_by_label("Group by 1: field").select_option("Price")
    tab.get_by_label("Group by 1: value").fill("50, 100")
    tab.get_by_label("A filter of your own").fill("price <")
    tab.get_by_role("button", name="Show", exact=True).click()
    expect(tab.get_by_role("alert")).to_contain_text("filter", ignore_case=True)
    tab.get_by_label("A filter of your own").fill("")
    tab.get_by_role("button", name="Show", exact=True).click()
    settle(tab)
    names = [row[0] for row in rows_of(tab, "Result")]
    assert names == ["Under 50", "50 to under 100", "100 or more"]

    tab.get_by_label("Group by 1: field").select_option("(Another field…)")
    type_keys(tab, "gtin\n")
    expect(tab.get_by_label("Group by 1: field")).to_have_value("gtin")

    tab.get_by_label("Look at").select_option("Shoppers' events")
    expect(tab.get_by_label("Group by 1: field")).to_have_value("time")
    tab.get_by_role("button", name="Remove Work out 1").click()
    tab.get_by_role("button", name="Add a group").click()
    tab.get_by_role("button", name="Show", exact=True).click()
    expect(tab.get_by_role("figure", name="Count")).to_contain_text("purchase")


def test_hostile_text_stays_text_and_refunds_stay_on_the_chart(aisle, server, tab):
    open_console(tab, aisle, server, "main/analytics")
    expect(tab.get_by_text("Nothing to count yet")).to_be_visible()

    admin, script = bearer(aisle, "admin"), "javascript:alert(3)"
    title = "<svg/onload=alert(4)>"  # a title loses ordinary markup as it is read
    offer = {"title": title, "price": "5", "currency": "EUR", "categories": [script]}
    path = "/v1/catalogs/main"
    server.request("PUT", f"{path}/offers/acme/1", offer | {"brand": HOSTILE}, admin)
    events = [{"type": "search", "query": query, "results": 0} for query in (HOSTILE, script)]
    events += [{"type": "click", "offer": "acme/1"}, {"type": "purchase", "amount": "-7.50"}]
    events = [event | {"id": str(number)} for number, event in enumerate(events)]
    assert server.post(f"{path}/events", {"events": events}, admin).json["accepted"] == 4
    aisle.run("popularity", "update")
    tab.reload()
    expect(figure(tab, "Revenue")).to_have_text("-€7.50")
    expect(figure(tab, "Purchases")).to_have_text("0")
    expect(tab.get_by_role("figure", name="Revenue by day")).to_contain_text("-€8")
    for name, place, parameter in (
        (HOSTILE, "search", "q"),
        ("Add synonym for <", "search/synonyms", "add"),
    ):
        start, query = tab.get_by_role("link", name=name).first.get_attribute("href").split("?")
        assert (start, parse_qs(query)) == (f"#/main/{place}", {parameter: [HOSTILE]})

    markup = HOSTILE.removesuffix(" &amp;")  # which an offer has decoded
    brands = 'explorer?groups=[["brand","value"]]'
    for place, text in (
        ("popularity", title),
        ("reports/by-category", script),
        (brands, markup),
    ):
        tab.goto(f"{server.url}/admin#/main/analytics/{place}")
        tab.reload()  # or the text might be found on the page before
        expect(tab.get_by_text(text).first).to_be_visible()
        expect(tab.locator("main :is(img, script, [onload], a[href^=javascript])")).to_have_count(0)
