"""The console's Pricing section, in a browser, on the demo's catalog."""

import copy
import csv
import html
import json
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from browsing import HOSTILE, HOSTILE_TITLE, inspect_page, open_console, sample_shop, settle
from harness import bearer
from storefronts import visit

COMPUTERS = 'category = "Electronics > Computers"'
TRAP = "javascript:alert(3)"

# Bare numbers, one value for a list, and spellings that the forms would not choose.
UNUSUAL = b"""{
"rates": {"base": "EUR", "values": {"usd": 1.10, "JPY": "162.350"}},
"feed_tax_channel": {"one": "de", "two": 1001},
"channels": {
  "de": {"currency": "eur", "decimals": 4, "public": false, "tax_included": true,
         "time_zone": "Asia/Calcutta", "ending": {"step": 1.00, "remainder": ".99"},
         "min_price": 0.10},
  "1001": {"extends": "de"}, "__proto__": {"extends": 1001, "tax_included": false}},
"rules": [
  {"id": "a/b?c", "type": "price", "amount": 99999999999999.9999, "channels": "de",
   "discountable": false, "priority": -5, "match": {"id": [1.50, "007"], "source": "one"}},
  {"id": 12, "type": "discount", "percent": "12.50 %", "match": {"Size": 42.0, "eco": true},
   "starts": "2031-06-01 09:00:30.5+0530", "ends": "2031-06-30t18:00z"},
  {"id": "..", "type": "discount", "amount": 5.00, "channels": [1001], "ends": "9999-12-31"},
  {"id": "down", "type": "markup", "percent": -7.10, "match": {}, "priority": 0},
  {"id": "vat", "type": "tax", "percent": 19.0, "match": {"category": " Home>Kitchen "}},
  {"id": "no", "type": "deny", "match": {"attributes.brand": ["x"], "group_id": "g"}},
  {"id": "only", "type": "allow", "channels": ["__proto__"], "starts": "2020-01-01T00:00"}]}"""


def digits_kept(text):
    return json.loads(text, parse_float=lambda digits: ("bare", digits))


class Shop:
    """The demo's server, as somebody else who has an admin key sees it."""

    def __init__(self, aisle, server):
        self.aisle, self.server = aisle, server
        self.key = bearer(aisle, "admin", "--name", "Pricing team")
        self.sample = self.call("GET", "pricing").body

    def call(self, method, path, body=None):
        headers = self.key | {"If-Match": "*"}
        reply = self.server.connect().request(method, f"/v1/catalogs/main/{path}", body, headers)
        assert reply.status < 300, reply.text
        return reply

    def section(self):
        return digits_kept(self.call("GET", "pricing").body)

    def rule(self, name):
        return next((rule for rule in self.section()["rules"] if rule["id"] == name), None)

    def add_rules(self, *rules):
        section = self.call("GET", "pricing").json
        self.call("PUT", "pricing", section | {"rules": [*section["rules"], *rules]})

    def offer(self, condition=COMPUTERS, **parameters):
        asked = {"filter": condition, "group": "none", "sort": ["price:desc"]} | parameters
        return self.call("POST", "search", asked).json["hits"][0]

    def open(self, tab, place=""):
        open_console(tab, self.aisle, self.server, f"main/pricing/{place}")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with sample_shop(tmp_path_factory.mktemp("pricing")) as started:
        yield Shop(*started)


@pytest.fixture
def shop(demo):
    demo.call("DELETE", "pricing/fixed-prices?all=true")
    demo.call("PUT", "pricing", demo.sample)
    return demo


def go(tab, place):
    tab.evaluate("document.querySelector('main').remove()")
    tab.goto(f"{tab.url.split('#')[0]}#/main/pricing/{place}")
    settle(tab)


def control(tab, label):
    return tab.get_by_label(label, exact=True)


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def follow(tab, name):
    tab.get_by_role("link", name=name, exact=True).first.click()


def pick(tab, label, typed, option):
    control(tab, label).fill(typed)
    tab.get_by_role("option").filter(has=tab.get_by_text(option, exact=True)).click()


def preview(tab):
    press(tab, "Preview")
    expect(control(tab, "Effect")).to_be_focused()
    return control(tab, "Effect")


def save(tab, noun):
    press(tab, f"Save {noun}")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Pricing")


def row(tab, text):
    return tab.get_by_role("row").filter(has=tab.get_by_text(text, exact=True))


def test_a_campaign_is_previewed_and_saved_and_shoppers_see_it(shop, tab):
    offer = shop.offer(f"{COMPUTERS} AND sale_price NOT EXISTS")
    reduced = (Decimal(offer["regular_price"]) / 2).quantize(Decimal("0.01"), "ROUND_DOWN")
    affected = shop.call("POST", "search", {"filter": COMPUTERS, "group": "none"}).json
    yesterday = (datetime.now(UTC) - timedelta(days=1)).date()

    def expect_in_storefront(price):
        visit(tab, shop.server, q=offer["id"])
        expect(tab.locator(".card-title").first).to_have_text(offer["title"])
        expect(tab.locator(".price strong").first).to_have_text(f"€{Decimal(price):,}")

    expect_in_storefront(offer["price"])
    shop.open(tab, f"calendar?month={yesterday:%Y-%m}")
    tab.locator(f".calendar-day[href*='starts={yesterday}'] span").click()
    control(tab, "Name").fill("computer-week")
    control(tab, "Percentage").fill("150")
    press(tab, "Category condition")
    pick(tab, "Category", "comput", "Electronics > Computers")
    press(tab, "Preview")
    expect(tab.get_by_role("alert")).to_have_text(
        "Percentage: a discount is at least 0 and at most 100."
    )
    expect(control(tab, "Percentage")).to_be_focused()

    control(tab, "Percentage").fill("40")
    effect = preview(tab)
    control(tab, "Percentage").fill("50")
    expect(effect).to_have_text("The form has changed since the preview. Preview it again.")
    preview(tab)
    on_default = effect.locator("details").filter(has_text="default")
    expect(on_default).to_contain_text(f"{affected['total']} down")
    expect(effect.get_by_role("table")).to_contain_text("-43.2%")  # On acme, which had 12% off.
    inspect_page(tab, "pricing-campaign")
    assert shop.rule("computer-week") is None

    save(tab, "rule")
    expect(tab.locator(".calendar-bar", has_text="computer-week").first).to_be_visible()
    assert shop.rule("computer-week") == {
        "id": "computer-week",
        "type": "discount",
        "percent": "50",
        "match": {"category": ["Electronics > Computers"]},
        "starts": str(yesterday),
        "ends": str(yesterday + timedelta(days=6)),
    }
    expect_in_storefront(reduced)


def test_a_later_campaign_is_previewed_at_its_start_by_keyboard(shop, tab):
    brand = shop.offer()["brand"]
    shop.open(tab, "new-rule?starts=2031-03-01&channel=uk")
    control(tab, "Name").focus()
    tab.keyboard.type("spring")
    tab.keyboard.press("Tab")
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Tab")
    tab.keyboard.type("2.50")
    for _ in ("the chosen channel", "Channels", "Category", "Brand"):
        tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    tab.keyboard.type(brand[:-1].lower())
    expect(tab.get_by_role("listbox").get_by_role("option").first).to_contain_text(brand)
    inspect_page(tab, "pricing-suggestions")
    for key in ("ArrowDown", "Enter", "Enter"):
        tab.keyboard.press(key)

    effect = control(tab, "Effect")
    expect(effect).to_be_focused()
    expect(effect).to_contain_text("Now: no price changes.")
    expect(effect).to_contain_text(re.compile(r"When it starts \(1 Mar 2031\): \d+ price"))
    expect(tab.locator(".rule-sentence")).to_have_text(
        f"Takes £2.50 off offers by {brand}, on uk, from 1 Mar 2031 through 7 Mar 2031."
    )
    settle(tab)
    for _ in ("the channel", "its examples", "Save rule"):
        tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(row(tab, "spring")).to_contain_text("Scheduled")
    assert shop.rule("spring")["amount"] == "2.50"


def test_saving_changes_nothing_but_what_was_edited(shop, tab):
    shop.call("PUT", "pricing", UNUSUAL)
    expected = digits_kept(UNUSUAL)
    shop.open(tab)
    for place in ("rates/edit", "feed-tax", "channels/de", "rules/12"):
        go(tab, place)
        expect(preview(tab)).to_have_text("Nothing has changed, so there is nothing to save.")
    inspect_page(tab, "pricing-rule-with-times")

    for rule in expected["rules"]:
        go(tab, f"rules/{quote(str(rule['id']), safe='')}")
        control(tab, "Note").fill("Seen")
        rule["description"] = "Seen"
        preview(tab)
        save(tab, "rule")
    for name, channel in expected["channels"].items():
        go(tab, f"channels/{name}")
        control(tab, "Public").check()
        channel["public"] = True
        preview(tab)
        save(tab, "channel")
    assert shop.section() == expected


def test_a_rule_changes_its_kind_and_is_deleted(shop, tab):
    price = {"type": "price", "amount": "9", "discountable": False, "channels": ["de"]}
    shop.add_rules({"id": "odd", "match": {"brand": "None such"}} | price)
    shop.open(tab, "rules/odd")
    control(tab, "Kind").select_option("Do not sell")
    press(tab, "Remove the condition on brand")
    press(tab, "Attribute condition")
    control(tab, "Attribute").fill("color")
    press(tab, "Preview")  # A condition without a value must not come to mean all offers.
    expect(control(tab, "Values")).to_be_focused()
    pick(tab, "Values", "bla", "Black")
    control(tab, "End date").fill("2031-01-01")
    control(tab, "End time").fill("18:30")
    control(tab, "End time zone").select_option("UTC")
    control(tab, "Priority").fill("3")
    expect(preview(tab)).to_contain_text("no longer sold")
    save(tab, "rule")
    assert shop.rule("odd") == {
        "id": "odd",
        "type": "deny",
        "channels": ["de"],
        "match": {"color": ["Black"]},
        "ends": "2031-01-01T18:30Z",
        "priority": 3,
    }

    follow(tab, "odd")
    press(tab, "Delete")
    expect(tab.get_by_role("dialog")).to_contain_text("newly sold")
    inspect_page(tab, "pricing-delete")
    shop.call("PATCH", "pricing/rules/odd", {"priority": 4})
    press(tab, "Delete rule")
    expect(tab.get_by_role("alert")).to_contain_text("nothing was done")
    assert shop.rule("odd")["priority"] == 4
    press(tab, "Delete rule")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Pricing")
    assert shop.rule("odd") is None


def test_a_conflict_is_told_and_loses_neither_edit(shop, tab):
    shop.open(tab, "rules/trade")
    control(tab, "Percentage").fill("7.5")
    shop.call("PATCH", "pricing/rules/vat-uk", {"percent": "25"})
    expect(preview(tab)).to_contain_text("on 2 channels")

    shop.call("PATCH", "pricing/rules/trade", {"percent": "6", "description": "Agreed"})
    press(tab, "Save rule")
    told = tab.get_by_role("alert")
    expect(told).to_contain_text("Somebody else changed the rule")
    expect(told.get_by_role("listitem")).to_have_text(
        ["Percentage: 5 → 6", "Note: not set → Agreed"]
    )
    expect(control(tab, "Percentage")).to_have_value("7.5")
    expect(control(tab, "Note")).to_have_value("Agreed")
    inspect_page(tab, "pricing-conflict")
    assert shop.rule("trade")["percent"] == "6"

    shop.call("DELETE", "pricing/rules/trade")
    press(tab, "Save rule")
    expect(told).to_contain_text("Somebody else deleted the rule")
    save(tab, "rule")
    assert (shop.rule("trade")["percent"], shop.rule("trade")["description"]) == ("7.5", "Agreed")

    go(tab, "new-rule")
    control(tab, "Name").fill("trade")
    control(tab, "Percentage").fill("1")
    press(tab, "Preview")
    expect(tab.get_by_role("alert")).to_contain_text("Another rule has this name")


def test_channels_rates_and_feed_tax_have_forms(shop, tab):
    expected = copy.deepcopy(shop.section())
    shop.open(tab, "channels")
    expect(row(tab, "acme")).to_contain_text(re.compile("Based on b2b.*EUR.*Not included"))
    inspect_page(tab, "pricing-channels")
    follow(tab, "New channel")
    control(tab, "Name").fill("ch")
    control(tab, "Currency").select_option("CHF")
    control(tab, "Time zone").fill("Europe/Nowhere")
    control(tab, "Round up in steps of").fill("0.05")
    press(tab, "Preview")
    expect(tab.get_by_role("alert")).to_contain_text("Time zone: ")
    control(tab, "Time zone").fill("Europe/Zurich")
    expect(preview(tab)).to_contain_text("There is no rate for CHF")
    shop.call("PATCH", "pricing/rules/trade", {"description": "Kept"})
    press(tab, "Save channel")
    expect(control(tab, "Effect")).to_contain_text("nothing is saved yet")
    inspect_page(tab, "pricing-channel")
    save(tab, "channel")

    follow(tab, "Rates")
    expect(tab.get_by_text("There is no rate for CHF")).to_be_visible()
    follow(tab, "Set rates")
    press(tab, "Add a rate")
    control(tab, "Currency").last.select_option("CHF")
    control(tab, "CHF for 1 EUR").fill("0,94")
    press(tab, "Preview")
    expect(tab.get_by_role("alert")).to_contain_text('CHF for 1 EUR: "0,94" is not a rate')
    control(tab, "CHF for 1 EUR").fill("0.940")
    expect(preview(tab)).to_contain_text("are newly sold, on 1 channel")
    inspect_page(tab, "pricing-set-rates")
    save(tab, "rates")

    source = shop.offer()["source"]
    go(tab, "feed-tax")
    control(tab, "Feed prices").select_option("Differ by source")
    press(tab, "Add sources")
    pick(tab, "Sources", source[:3], source)
    control(tab, "Include the tax of").last.select_option("uk")
    expect(preview(tab)).to_contain_text("prices change")
    inspect_page(tab, "pricing-feed-tax")
    save(tab, "setting")

    follow(tab, "b2b")
    press(tab, "Delete")
    expect(tab.get_by_role("dialog")).to_contain_text("used by the rule trade and the channel acme")
    expect(tab.get_by_role("button", name="Delete channel")).to_be_disabled()

    swiss = {"currency": "CHF", "time_zone": "Europe/Zurich", "ending": {"step": "0.05"}}
    expected["channels"]["ch"] = swiss
    expected["rates"]["values"]["CHF"] = "0.940"
    expected["feed_tax_channel"] = {source: "uk"}
    next(rule for rule in expected["rules"] if rule["id"] == "trade")["description"] = "Kept"
    assert shop.section() == expected
    go(tab, "history")
    changes = ["Changed the tax in feed prices", "Changed the rates", "Changed the channels"]
    expect(tab.get_by_role("table").get_by_role("link")).to_contain_text(changes)


def test_history_shows_a_change_and_restores_what_was_before(shop, tab):
    before = shop.section()
    number = shop.call("GET", "pricing/versions").json["versions"][0]["version"]
    shop.call("PATCH", "pricing/rules/vat-uk", {"percent": "25"})
    shop.call("DELETE", "pricing/rules/no-bikes")
    shop.open(tab, "history")
    expect(tab.get_by_role("row").nth(1)).to_contain_text(
        "Deleted the rule no-bikes In usePricing team"
    )
    inspect_page(tab, "pricing-history")
    follow(tab, "Changed the rule vat-uk")
    expect(tab.get_by_role("table")).to_contain_text("Rule vat-ukPercentage: 20 → 25")
    inspect_page(tab, "pricing-version")

    go(tab, f"history/{number}")
    press(tab, "Restore this version")
    expect(tab.get_by_role("dialog")).to_contain_text("Percentage: 25 → 20")
    expect(tab.get_by_role("dialog")).to_contain_text("no longer sold")
    inspect_page(tab, "pricing-restore")
    press(tab, "Restore")
    expect(tab.get_by_role("row").nth(1)).to_contain_text(f"Restored version {number}")
    assert shop.section() == before


def test_why_an_offer_has_its_price(shop, tab):
    offer = shop.offer('category = "Electronics > Audio" AND sale_price NOT EXISTS', channel="uk")
    small = {"id": "small", "type": "discount", "percent": "1"}
    shop.add_rules(small, small | {"id": "later", "percent": "60", "starts": "2031-01-01"})
    shop.open(tab, f"why?source={offer['source']}&id={quote(offer['id'])}&channel=uk")
    expect(tab.locator(".figure").first).to_have_text(f"£{Decimal(offer['price']):,}")
    expect(row(tab, "Exchange rate")).to_contain_text("Converted at 0.85 GBP for 1 EUR")
    expect(row(tab, "small")).to_contain_text(re.compile("Lost.*does not beat rule audio-weeks"))
    expect(row(tab, "later")).to_contain_text("it runs from 1 Jan 2031")
    inspect_page(tab, "pricing-why")
    control(tab, "Time").fill("2031-01-01T00:00")
    expect(row(tab, "later")).to_contain_text("Applied")

    go(tab, "why")
    control(tab, "Find an offer").fill(offer["title"])
    expect(control(tab, "Offers found")).to_contain_text(offer["title"])
    inspect_page(tab, "pricing-why-finding")
    shop.add_rules({"id": "recall", "type": "deny", "match": {"id": offer["id"]}})
    control(tab, "Find an offer").fill(offer["id"])
    tab.get_by_role("button", name=f"{offer['source']} / {offer['id']}").first.click()
    expect(tab.locator(".figure").first).to_have_text("Not sold")
    expect(row(tab, "Is it sold?")).to_contain_text("Hidden by rule recall")


def test_the_calendar_is_on_each_channels_clock(shop, tab):
    sale = {"type": "discount", "percent": "10"}
    shop.add_rules(
        sale | {"id": "flash", "starts": "2031-06-03T20:00Z", "ends": "2031-06-05T15:00Z"},
        sale | {"id": "weekend", "channels": ["b2b"], "starts": "2031-06-14", "ends": "2031-06-17"},
        sale | {"id": "summer", "channels": ["de"], "starts": "2031-06-20"},
    )

    def columns(name):
        bars = tab.locator(".calendar-bar", has_text=name)
        return bars.evaluate_all("(bars) => bars.map((bar) => bar.style.gridColumn)")

    shop.open(tab, "calendar?month=2031-05")
    expect(tab.get_by_text("No campaigns in this month")).to_be_visible()
    press(tab, "Next month")
    assert (columns("flash"), columns("weekend")) == (["2 / 5"], ["6 / 8", "1 / 3"])
    inspect_page(tab, "pricing-calendar")
    control(tab, "Channel").select_option("jp")
    assert (columns("flash"), columns("weekend")) == (["3 / 5"], [])
    expect(row(tab, "flash")).to_contain_text("from 4 Jun 2031, 05:00 until 6 Jun 2031, 00:00")
    control(tab, "Channel").select_option("acme")
    assert (len(columns("weekend")), columns("summer")) == (2, [])


def test_a_rule_is_found_among_a_thousand(shop, tab):
    shop.open(tab)
    expect(row(tab, "no-bikes")).to_contain_text("Stops selling offers in Sports & Outdoors")
    inspect_page(tab, "pricing-rules")
    brands = [f"Maker{number}" for number in range(7000)]
    markup = {"type": "markup", "percent": "-3", "channels": ["jp"], "ends": "2020-01-01"}
    shop.add_rules(
        *(markup | {"id": f"r{n}", "match": {"brand": brands[n::1000]}} for n in range(1000))
    )
    tab.reload()
    control(tab, "When").select_option("Ended")
    expect(tab.get_by_text("1,000 of 1,008 rules")).to_be_visible()
    control(tab, "Find a rule").fill("maker6987")
    expect(row(tab, "r987")).to_contain_text("Maker3987 or 3 others by 3%")
    tab.reload()
    expect(tab.get_by_text("1 of 1,008 rules")).to_be_visible()
    control(tab, "Channel").select_option("de")
    expect(tab.get_by_text("No rule matches")).to_be_visible()


def test_a_preview_says_when_it_leaves_channels_out(shop, tab):
    section = shop.call("GET", "pricing").json
    section["channels"] |= {f"customer-{number}": {"extends": "b2b"} for number in range(1000)}
    shop.call("PUT", "pricing", section)
    shop.open(tab, "channels")
    control(tab, "Find a channel").fill("-999")
    expect(tab.get_by_role("row").last).to_contain_text("customer-999")
    go(tab, "rules/trade")
    control(tab, "Percentage").fill("6")
    expect(preview(tab)).to_contain_text("Only the first 100 of the 1,002 channels")


def test_fixed_prices_are_checked_loaded_downloaded_and_cleared(shop, tab):
    offer = shop.offer()

    def choose(price):
        text = f"source,id,price\n{offer['source']},{offer['id']},{price}\n{offer['source']},=1+1,5"
        file = {"name": "contract.csv", "mimeType": "text/csv", "buffer": text.encode()}
        control(tab, "CSV file").set_input_files(file)

    shop.open(tab, "fixed-prices")
    follow(tab, "Upload prices")
    choose("cheap")
    control(tab, "Channel").select_option("acme")
    press(tab, "Preview")
    expect(tab.get_by_role("alert")).to_contain_text("Line 2: ")
    choose("84.00")
    expect(preview(tab)).to_contain_text("1 of the prices are for offers that the catalog does not")
    inspect_page(tab, "pricing-upload")
    assert shop.call("GET", "pricing/fixed-prices").json["total"] == 0
    press(tab, "Load prices")
    expect(row(tab, "acme")).to_contain_text("EUR2")
    inspect_page(tab, "pricing-fixed")

    with tab.expect_download() as download:
        press(tab, "Download acme")
    rows = csv.DictReader(download.value.path().read_text().splitlines())
    assert {each["id"]: each["price"] for each in rows} == {offer["id"]: "84.00", "'=1+1": "5.00"}
    press(tab, "Clear acme")
    inspect_page(tab, "pricing-clear")
    press(tab, "Clear prices")
    expect(tab.get_by_text("No fixed prices", exact=True)).to_be_visible()


def test_a_new_catalog_then_held_rates(aisle, server, tab):
    def publish(day, dollar):
        cubes = f"<Cube time='{day}'><Cube currency='USD' rate='{dollar}'/></Cube>"
        return aisle.write("rates.xml", f"<Envelope><Cube>{cubes}</Cube></Envelope>")

    open_console(tab, aisle, server, "main/pricing")
    expect(tab.get_by_text("There is nothing to price yet")).to_be_visible()
    inspect_page(tab, "pricing-empty")
    rates = {"base": "EUR", "fetch": {"path": str(publish("2024-01-04", "1.25"))}}
    channels = {"us": {"currency": "USD", "deliver": {"file": str(aisle.folder / "us.jsonl")}}}
    aisle.run(
        "apply",
        aisle.write("a.yaml", json.dumps({"pricing": {"rates": rates, "channels": channels}})),
    )
    go(tab, "channels/us")
    control(tab, "Public").check()
    expect(preview(tab)).to_contain_text("The catalog has no offers yet")
    save(tab, "channel")
    assert aisle.json("pricing", "show", 2)["pricing"]["channels"]["us"] == channels["us"] | {
        "public": True
    }

    aisle.run("import", aisle.write("acme.csv", "id,title,price\n1,Shirt,10.00 EUR\n"))
    follow(tab, "Rates")
    press(tab, "Fetch now")
    expect(row(tab, "Fetched").last).to_contain_text("1.25")
    publish("2024-01-05", "2.5")
    press(tab, "Fetch now")
    expect(tab.get_by_role("heading", name="Waiting for approval")).to_be_visible()
    inspect_page(tab, "pricing-rates")
    press(tab, "Approve USD")
    expect(row(tab, "Shirt")).to_contain_text(re.compile(r"\$12\.50.*\$25\.00"))
    inspect_page(tab, "pricing-approve")
    press(tab, "Approve")
    expect(tab.get_by_role("heading", name="Waiting for approval")).to_be_hidden()
    assert server.search(channel="us")["hits"][0]["price"] == "25.00"


def test_hostile_text_stays_text(aisle, tab):
    offer = {
        "id": HOSTILE,
        "title": html.escape(HOSTILE_TITLE),
        "brand": HOSTILE,
        "price": "10 EUR",
        "image_link": TRAP,
    }
    aisle.run("import", aisle.write("acme.jsonl", json.dumps(offer)))
    match = {"id": [HOSTILE, TRAP]}
    rule = {"type": "discount", "percent": "5", "description": HOSTILE, "starts": "2020-01-01"}
    rules = [rule | {"id": HOSTILE, "match": match}, rule | {"id": TRAP, "match": {HOSTILE: TRAP}}]
    aisle.run("apply", aisle.write("a.yaml", json.dumps({"pricing": {"rules": rules}})))

    def assert_inert():
        settle(tab)
        expect(tab.locator("main")).to_contain_text(HOSTILE)
        assert tab.locator("body :is(script, [onerror], [href^=java], [src^=java])").count() == 0

    open_console(tab, aisle, aisle.serve(), "main/pricing")
    assert_inert()
    for place in ("calendar", "history/1", f"why?source=acme&id={quote(HOSTILE)}"):
        go(tab, place)
        assert_inert()
    follow(tab, HOSTILE)
    control(tab, "Percentage").fill("6")
    expect(preview(tab).get_by_role("table")).to_contain_text(HOSTILE_TITLE)
    inspect_page(tab, "pricing-hostile")
    press(tab, f"Remove {HOSTILE}")
    control(tab, "Offer id").click()
    expect(tab.get_by_role("listbox")).to_contain_text(HOSTILE)
    assert_inert()
