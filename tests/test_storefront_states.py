"""The storefront on strangers' catalogs: hostile, sparse, closed, missing and failing ones."""

from html import escape
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from browsing import HOSTILE, inspect_page, settle
from harness import aisle_in, bearer
from storefronts import (
    address,
    configure,
    expect_hits,
    facet,
    heading,
    load,
    publish,
    search_box,
    visit,
)

TRAP = "javascript:alert(3)"
# A ">" would start a category of its own.
AISLE = """<img src=x onerror="alert(4)" 'it's' \\ &"""


def hostile_offer(number):
    return {
        "id": f'../{number},"#',
        "item_group_id": "all" if number < 2 else "",
        "title": f"Trap {number}",
        "brand": escape(HOSTILE) if number % 2 else 'Back\\slash "and" OR',
        "product_type": f"{AISLE} > Traps",
        "price": f"{10 + number}.00 EUR",
        "link": TRAP,
        "image_link": TRAP,
        "color": ["<script>alert(6)</script>", 'red;" onfocus="alert(7)'][number % 2],
        "stock_by_location": {"<script>alert(8)</script>": 2},
    }


def plain_offer(number):
    return {
        "id": str(number),
        "title": f"Teapot {number}",
        "price": f"{number}.50 EUR" if number else "",
        "image_link": "/assets/samples/absent.svg" if number else "",
        "glaze": ("Matt", "Gloss")[number % 2],
        "serial": f"S{number}",
        "custom_label_0": ("a", "b")[number % 2],
        "min_cart_qty": str(number % 2 + 1),
        "extras": ('{"lid": 1}', '{"lid": 2}')[number % 2],
        "cost": str(number % 2 + 1),
    }


@pytest.fixture(scope="module")
def shops(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("storefronts")) as aisle:
        load(aisle, "hostile", map(hostile_offer, range(4)))
        body = f"{HOSTILE}\n\n[Trap]({TRAP}) ![Image]({TRAP}) [Onwards](/?page=plain)"
        publish(aisle, "hostile", "home", title=HOSTILE, body=body, search={})
        publish(aisle, "hostile", "plain", title=f"Plain {HOSTILE}", body=body)
        publish(aisle, "hostile", "traps", title=HOSTILE, body=body, category=f"{AISLE} > Traps")

        for catalog in ("plain", "closed"):
            load(aisle, catalog, map(plain_offer, range(14)))
        rule = {"id": "returns", "query": ["returns"], "redirect": "/?page=returns"}
        configure(aisle, "plain", search={"rules": [rule]})
        publish(aisle, "plain", "returns", title="Returns", body="Within **30 days**.")
        channels = {"trade": {"currency": "EUR"}}
        configure(aisle, "closed", api={"public": False}, pricing={"channels": channels})
        yield aisle, aisle.serve()


@pytest.fixture
def server(shops):
    shops[1].connection.close()  # which the server drops once it has been idle
    return shops[1]


def expect_inert(tab):
    settle(tab)
    traps = "body script, [onerror], [onfocus], [href^=javascript], [src^=javascript], img[src=x]"
    expect(tab.locator(traps)).to_have_count(0)


def test_hostile_text_stays_text(shops, server, tab):
    # A feed's markup would be taken out of these two as it is imported.
    texts = {"title": HOSTILE, "description": HOSTILE}
    writer = bearer(shops[0], "write")
    for number in (0, 1):
        path = "/v1/catalogs/hostile/offers/acme/" + quote(hostile_offer(number)["id"], safe="")
        assert server.request("PATCH", path, texts, writer).status == 200

    visit(tab, server, catalog="hostile")
    expect(heading(tab)).to_have_text(HOSTILE)
    expect_inert(tab)
    tab.get_by_role("link", name="Onwards").click()
    expect(heading(tab)).to_have_text(f"Plain {HOSTILE}")
    expect_inert(tab)

    tab.get_by_role("navigation", name="Departments").get_by_text(AISLE).click()
    facet(tab, "Category").get_by_role("link", name="Traps").click()
    expect(tab.locator(".guide h2")).to_have_text(HOSTILE)
    for name in ("Brand", "Colour"):
        for place in (0, 1):
            facet(tab, name).get_by_role("checkbox").nth(place).check()
            settle(tab)
    expect(tab.locator(".chip")).to_have_count(4)
    expect_hits(tab, server.search("hostile"))
    search_box(tab).click()
    expect(tab.get_by_role("option", name=HOSTILE)).to_be_visible()
    expect_inert(tab)
    tab.keyboard.press("Escape")
    inspect_page(tab, "shop-hostile")

    tab.locator(".card-title").first.click()
    facet(tab, "Colour").get_by_role("button", name="onfocus").click()
    expect(tab.get_by_role("definition").last).to_have_text(hostile_offer(1)["id"])
    expect(heading(tab)).to_have_text(HOSTILE)
    expect(tab.locator(".description")).to_have_text(HOSTILE)
    expect(tab.locator(".stores dt")).to_have_text("<script>alert(8)</script>")
    expect(tab.get_by_role("link", name="Visit the seller")).to_have_count(0)
    expect_inert(tab)

    visit(
        tab, server, catalog="hostile", q=HOSTILE, brand='a\n"\x01', **{"attributes.x OR id": "1"}
    )
    expect(heading(tab)).to_have_text(f"Results for “{HOSTILE}”")
    expect_inert(tab)


def test_a_sparse_feed_gets_its_own_facets_and_placeholders(server, tab):
    visit(tab, server, catalog="plain", sort="name")
    expect(tab.locator("legend")).to_have_text(["Price (EUR)", "Glaze"])
    expect(tab.get_by_label("Region and currency")).to_have_count(0)
    cards = tab.locator(".product-card")
    expect(cards.first).to_contain_text("Price on request")
    for place in (0, 1):  # without an image, and with one that is gone
        expect(cards.nth(place).locator(".picture.missing")).to_be_visible()
    cards.first.click()
    expect(tab.get_by_role("button", name="Buy now")).to_be_disabled()
    inspect_page(tab, "shop-sparse-product")


def test_corrections_redirects_and_nothing_found(server, tab):
    visit(tab, server, catalog="plain", q="taepot")
    expect(tab.locator(".notice")).to_have_text(
        "Nothing matches “taepot”. Showing results for teapot."
    )
    tab.get_by_label("Lowest price").fill("1000")
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name="Clear the filters").click()
    expect(tab.locator(".total")).to_have_text("14 products")

    search_box(tab).fill("teapot xylophone")
    expect(tab.locator(".notice")).to_contain_text("Nothing has all of “teapot xylophone”")
    search_box(tab).fill("pot " * 33)
    expect(heading(tab)).to_have_text("This search is too long")
    search_box(tab).fill("returns")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("No products found")).to_be_visible()
    inspect_page(tab, "shop-no-results")
    tab.get_by_role("link", name="Go to the page for").click()
    expect(heading(tab)).to_have_text("Returns")
    assert address(tab) == {"catalog": ["plain"], "page": ["returns"]}
    inspect_page(tab, "shop-page")

    visit(tab, server, catalog="plain", page="absent")
    expect(heading(tab)).to_have_text("There is no such page")


def test_loading_failing_and_degraded(server, tab):
    def hold(route):
        held.append(route)

    held = []
    tab.route("**/channels", hold)
    tab.goto(f"{server.url}/?catalog=plain&q=teapot")
    expect(tab.locator(".skeleton").first).to_be_visible()
    inspect_page(tab, "shop-loading", is_loading=True)
    held.pop().abort()
    expect(tab.get_by_text("The server cannot be reached")).to_be_visible()
    inspect_page(tab, "shop-failure")

    def degrade(route):
        route.fulfill(json=route.fetch().json() | {"degraded": True})

    tab.unroute("**/channels")
    tab.route("**/search?*", degrade)
    tab.get_by_role("button", name="Try again").click()
    expect(tab.locator(".notice")).to_contain_text("spelling mistakes are not corrected")
    expect(tab.locator(".total")).to_have_text("14 products")


def test_without_a_catalog_it_says_how_to_get_one(server, tab):
    visit(tab, server)
    expect(tab.get_by_role("main")).to_contain_text("The catalog “main” has no products yet")
    inspect_page(tab, "shop-no-catalog")


def test_a_closed_catalog_and_a_closed_channel_take_a_key(shops, server, tab):
    def enter(key):
        tab.get_by_label("Search key").fill(key)
        tab.keyboard.press("Enter")

    def new_key(*terms):
        return shops[0].json("keys", "create", "--role", "search", *terms)["key"]

    keys = [new_key(), new_key("--channel", "trade")]
    visit(tab, server, catalog="closed", channel="trade", all="1")
    expect(heading(tab)).to_have_text("This shop is not open to the public")
    enter("wrong")
    expect(tab.get_by_role("alert")).to_contain_text("This key is wrong")
    inspect_page(tab, "shop-closed")
    enter(keys[0])
    expect(heading(tab)).to_have_text("These prices need a key")
    enter(keys[1])
    expect(tab.locator(".total")).to_have_text("14 products")
    tab.reload()
    expect(tab.locator(".total")).to_have_text("14 products")
    assert keys[1] not in tab.url
