"""The real InstantSearch widgets and Algolia's own clients, on a page of another origin."""

import html
import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from browsing import HOSTILE, HOSTILE_TITLE, NODE_MODULES
from harness import ROOT, aisle_in
from web_server import Answer

CLIENTS = {
    "full": NODE_MODULES / "algoliasearch/dist/algoliasearch.umd.js",
    "lite": NODE_MODULES / "algoliasearch/dist/lite/builds/browser.umd.js",
}
WIDGETS = NODE_MODULES / "instantsearch.js/dist/instantsearch.production.min.js"
FIELDS = ("title", "brand", "price", "category", "color")
TITLE = f"Lamp {HOSTILE_TITLE}"
AS_HTML = ("title", "brand", "description")
ROWS = [
    ("Red shirt", "Acme", "10.50", "Wear > Shirts", "Red"),
    ("Blue shirt", "Acme", "20.00", "Wear > Shirts", "Blue"),
    ("Green shirt", "Bolt", "30.00", "Wear > Shirts", "Green"),
    ("Hiking boots", "Bolt", "40.00", "Wear > Shoes > Boots", "Red"),
    ("Sandals", "Acme", "50.00", "Wear > Shoes > Sandals", "Blue"),
    ("Kettle", "Zenith", "60.00", "Home", "Red"),
    ("Toaster", "-Minus", "70.00", "Home", "Red"),
    (TITLE, f"Evil {HOSTILE}", "80.25", "<img src=x onerror=alert(3) x=", HOSTILE),
]
CONFIG = """
pricing: {rates: {base: EUR, values: {GBP: "0.5"}}, channels: {uk: {currency: GBP, public: true}}}
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    offers = []
    for number, row in enumerate(ROWS):
        offer = dict(zip(FIELDS, row, strict=True), id=number, description=f"We love it: {row[0]}")
        offers.append(offer | {name: html.escape(offer[name]) for name in AS_HTML})
    with aisle_in(tmp_path_factory.mktemp("widgets")) as aisle:
        aisle.run("import", aisle.write("acme.json", json.dumps(offers)), "--currency", "EUR")
        aisle.run("apply", "-", stdin=CONFIG)
        yield aisle.serve()


def open_page(tab, site, shop, client):
    """The page has no Content-Security-Policy, so a script that got into it would run."""
    page = '<!doctype html><meta charset="utf-8"><body>'
    for path in (CLIENTS[client], WIDGETS, ROOT / "tests/fixtures/instantsearch.js"):
        script = Answer(path.read_bytes(), headers={"Content-Type": "text/javascript"})
        page += f'<script src="{site.page(f"/{path.name}", script)}"></script>'
    url = site.page("/", Answer(page, headers={"Content-Type": "text/html"}))
    tab.goto(f"{url}?{urlencode({'host': f'{shop.host}:{shop.port}', 'client': client})}")
    expect(tab.locator("#stats")).to_contain_text("8 results")


def expect_titles(tab, *titles):
    expect(tab.locator("#hits h2")).to_have_text(list(titles))


def clear(tab):
    tab.locator("#clear button").click()
    expect(tab.locator("#stats")).to_contain_text("8 results")


def page_and_sort(tab):
    tab.get_by_label("Page 2", exact=True).click()
    expect_titles(tab, *(row[0] for row in ROWS[4:]))
    tab.locator("#sort select").select_option(label="Cheapest in pounds")
    expect(tab.locator("#hits b").first).to_have_text("5.25 GBP")
    tab.locator("#sort select").select_option(label="Dearest")
    expect(tab.locator("#hits b").first).to_have_text("80.25 EUR")


def tick_brands(tab):
    brands = tab.locator("#brand li")
    brands.filter(has_text="Bolt").get_by_role("checkbox").click()
    expect_titles(tab, "Hiking boots", "Green shirt")
    expect(brands).to_have_text(["Bolt2", "Acme3", "-Minus1"])
    brands.filter(has_text="-Minus").get_by_role("checkbox").click()
    expect_titles(tab, "Toaster", "Hiking boots", "Green shirt")
    tab.locator("#brand input[type=search]").fill("zen")
    expect(brands).to_have_text(["Zenith1"])
    expect(brands.locator("mark")).to_have_text("Zen")
    brands.get_by_role("checkbox").click()
    expect_titles(tab, "Toaster", "Kettle", "Hiking boots", "Green shirt")


def walk_the_tree(tab):
    for name in ("Wear", "Shoes", "Boots"):
        tab.locator("#tree a", has_text=name).click()
    expect_titles(tab, "Hiking boots")
    expect(tab.locator("#tree a", has_not_text="<img")).to_have_text(
        ["Home2", "Wear5", "Shirts3", "Shoes2", "Boots1", "Sandals1"]
    )


def narrow_the_price(tab):
    least, most = tab.locator("#price input").all()
    least.fill("20")
    most.fill("40.5")
    most.press("Enter")
    expect_titles(tab, "Hiking boots", "Green shirt", "Blue shirt")
    expect(least).to_have_attribute("placeholder", "10.5")
    expect(most).to_have_attribute("placeholder", "80.25")


@pytest.mark.parametrize("client", CLIENTS)
def test_a_shopper_uses_every_widget(tab, site, shop, client):
    open_page(tab, site, shop, client)
    page_and_sort(tab)
    for job in (tick_brands, walk_the_tree, narrow_the_price):
        job(tab)
        clear(tab)
    tab.locator("#query input").press_sequentially("red shi")
    expect_titles(tab, "Red shirt")
    expect(tab.locator("#hits h2 mark")).to_have_text(["Red", "shi"])
    expect(tab.locator("#hits p")).to_have_text("…it: Red shirt")
    expect(tab.locator("#others li")).to_have_text(["Red1"])


def test_hostile_text_stays_text(tab, site, shop):
    open_page(tab, site, shop, "lite")
    tab.locator("#brand input[type=search]").fill("script")
    expect(tab.locator("#brand li")).to_have_text([f"Evil {HOSTILE}1"])
    tab.locator("#brand").get_by_role("checkbox").click()
    tab.locator("#query input").fill("alert")
    expect(tab.locator("#hits h2 mark")).to_have_text(["alert", "alert"])
    expect_titles(tab, TITLE)
    expect(tab.locator("#others li")).to_have_text([f"{HOSTILE}1"])
    expect(tab.locator("#tree a").first).to_contain_text("<img src=x onerror=alert(3)")
    expect(tab.locator("div img, div script")).to_have_count(0)
