"""Shopping in the sample shop, in a real browser."""

import re
from decimal import Decimal
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from browsing import PHONE, inspect_page, sample_shop, settle
from harness import bearer, wait_until
from storefronts import address, counts_in, expect_hits, facet, heading, search_box, tick, visit

CATALOG = "/v1/catalogs/main"


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    with sample_shop(tmp_path_factory.mktemp("storefront"), offers=2000) as made:
        yield made


@pytest.fixture
def shop(sample):
    sample[1].connection.close()  # which the server drops once it has been idle
    return sample[1]


def found(shop, *terms, **parameters):
    return shop.search(filter=" AND ".join(terms), **{"limit": 24} | parameters)


def test_most_samples_have_a_drawing_in_their_colour(sample, shop):
    offers = sample[0].export()
    pictured = [offer for offer in offers if "images" in offer]
    assert 0.9 * len(offers) < len(pictured) < len(offers)
    for image, color in {(each["images"][0], each["attributes"]["color"]) for each in pictured}:
        assert urlsplit(image).fragment == color.lower()
        assert f'<view id="{color.lower()}"' in shop.get(urlsplit(image).path).text, image


def test_shopping_by_facets_agrees_with_the_api(shop, tab):
    visit(tab, shop)
    inspect_page(tab, "shop-home")
    tab.get_by_role("navigation", name="Departments").get_by_text("Electronics").click()
    terms = ['category = "Electronics"']
    answer = found(shop, *terms, facets=["brand", "category"], facet_limit=50)
    expect_hits(tab, answer)
    below = {each["value"].split(" > ")[1]: each["count"] for each in answer["facets"]["category"]}
    assert counts_in(tab, "Category") == below

    brands = {each["value"]: each["count"] for each in answer["facets"]["brand"]}
    assert len(counts_in(tab, "Brand")) == 6
    facet(tab, "Brand").get_by_role("button", name="Show more").click()
    assert counts_in(tab, "Brand") == brands
    facet(tab, "Brand").get_by_role("button", name="Show fewer").click()

    tick(tab, "Brand", "Norvix")
    expect_hits(tab, found(shop, *terms, "brand = Norvix"))
    facet(tab, "Brand").get_by_role("searchbox").fill("labs")
    expect(facet(tab, "Brand").get_by_role("checkbox")).to_have_count(1)
    assert counts_in(tab, "Brand") == {"Brevik Labs": brands["Brevik Labs"]}
    tick(tab, "Brand", "Brevik Labs")
    terms.append('brand IN [Norvix, "Brevik Labs"]')
    answer = found(shop, *terms, facets=["color"])
    expect_hits(tab, answer)
    assert counts_in(tab, "Colour") == {e["value"]: e["count"] for e in answer["facets"]["color"]}

    tick(tab, "Availability", "In stock")
    terms.append("availability = in_stock")
    expect_hits(tab, found(shop, *terms))
    tab.get_by_label("Lowest price").fill("99,50")
    tab.get_by_label("Highest price").fill("900")
    tab.keyboard.press("Enter")
    tab.get_by_label("Sort by").select_option("Price: high to low")
    prices = "price >= 99.50 AND price <= 900"
    expect_hits(tab, found(shop, *terms, prices, sort="price:desc"))
    inspect_page(tab, "shop-listing")

    tab.get_by_role("link", name="Remove €99.50 to €900").click()
    expect_hits(tab, found(shop, *terms, sort="price:desc"))
    tab.get_by_role("link", name="Clear all").click()
    expect_hits(tab, found(shop, terms[0], sort="price:desc"))


def test_the_address_holds_the_state(shop, tab):
    terms = ['category = "Home"', "color = Grey"]
    visit(tab, shop, category="Home", sort="cheapest")
    tab.get_by_role("link", name="Next page").click()
    second_page = found(shop, terms[0], sort="price:asc", offset=24)
    expect_hits(tab, second_page)
    tick(tab, "Colour", "Grey")
    expect_hits(tab, found(shop, *terms, sort="price:asc"))
    assert address(tab) == {
        "category": ["Home"],
        "sort": ["cheapest"],
        "attributes.color": ["Grey"],
    }

    tab.reload()
    expect(facet(tab, "Colour").get_by_role("checkbox", name="Grey")).to_be_checked()
    expect(tab.get_by_label("Sort by")).to_have_value("cheapest")
    tab.go_back()
    expect_hits(tab, second_page)

    last = tab.locator(".card-title").last
    last.click()
    expect(heading(tab)).to_have_text(second_page["hits"][-1]["title"])
    tab.go_back()
    expect(last).to_be_in_viewport()

    visit(tab, shop, category="Home", p="x", min="1 OR id EXISTS", sort="constructor", utm="1")
    expect_hits(tab, found(shop, terms[0]))


def test_typing_and_choosing_a_suggestion_by_keyboard(shop, tab):
    visit(tab, shop)
    for _ in range(3):
        tab.keyboard.press("Tab")
    expect(search_box(tab)).to_be_focused()
    for letters, typed in (("hea", "hea"), ("dph", "headph")):
        tab.keyboard.type(letters)
        expect(heading(tab)).to_have_text(f"Results for “{typed}”")
    expect_hits(tab, found(shop, q="headph", prefix=True))
    options = tab.get_by_role("listbox").get_by_role("option")
    expect(options.last).to_contain_text("Electronics > Audio > Headphones")
    expect(options.first.locator("mark")).to_have_text("headph")

    tab.keyboard.press("Escape")
    expect(search_box(tab)).to_have_attribute("aria-expanded", "false")
    tab.keyboard.press("ArrowDown")
    expect(options.first).to_be_visible()
    tab.keyboard.press("ArrowDown")
    expect(search_box(tab)).to_have_attribute("aria-activedescendant", "suggestion-0")
    inspect_page(tab, "shop-suggestions")
    tab.keyboard.press("Enter")
    expect(search_box(tab)).to_have_value("headphones")
    assert address(tab) == {"q": ["headphones"]}

    tab.go_back()  # all of the typing was one step
    expect(tab.get_by_role("link", name="Start shopping")).to_be_visible()
    search_box(tab).fill("headph")
    expect(options.last).to_contain_text("Electronics > Audio > Headphones")
    tab.keyboard.press("ArrowUp")
    tab.keyboard.press("Enter")
    expect(heading(tab)).to_have_text("Headphones")
    expect(tab.get_by_role("heading", name="Choosing headphones")).to_be_visible()
    crumbs = tab.get_by_role("navigation", name="Breadcrumbs").get_by_role("listitem")
    expect(crumbs).to_have_text(["Shop", "Electronics", "Audio", "Headphones"])
    assert "Speakers" in counts_in(tab, "Category")


def test_switching_the_channel_changes_prices_and_range(shop, tab):
    visit(tab, shop, category="Electronics > Audio > Headphones", max="200")
    switch = tab.get_by_label("Region and currency")
    labels = ["DE · EUR", "Standard · EUR", "JP · JPY", "UK · GBP", "US · USD"]
    expect(switch.get_by_role("option")).to_have_text(labels)
    switch.select_option("UK · GBP")
    answer = found(shop, 'category = "Electronics > Audio > Headphones"', channel="uk")
    expect(tab.locator(".price strong")).to_have_text([f"£{e['price']}" for e in answer["hits"]])
    expect(tab.locator(".price s").first).to_have_text(f"£{answer['hits'][0]['regular_price']}")
    expect(tab.get_by_role("contentinfo")).to_contain_text("Prices include tax")
    inspect_page(tab, "shop-category")

    bike = found(shop, q="bike")["hits"][0]
    visit(tab, shop, product=bike["product"])
    expect(heading(tab)).to_have_text(bike["title"])
    switch.select_option("US · USD")
    expect(heading(tab)).to_have_text("This product is not on sale")


def test_merchants_are_compared_by_price(shop, tab):
    hits = found(shop, "related EXISTS", "stock_by_location EXISTS", "price < 900", q="tv")["hits"]
    hit = next(hit for hit in hits if hit["offers"] == 3)
    offers = shop.get(f"{CATALOG}/products/{hit['product']}").json["offers"]
    offers.sort(key=lambda offer: Decimal(offer["price"]))
    visit(tab, shop, product=hit["product"], offer=f"{hit['source']}/{hit['id']}")
    sellers = facet(tab, "Compare 3 sellers")
    expect(sellers.locator(".price strong")).to_have_text([f"€{e['price']}" for e in offers])
    expect(sellers.locator("label").first).to_contain_text("Lowest price")
    whole = shop.get(f"{CATALOG}/offers/{hit['source']}/{hit['id']}", expand="related").json
    expect(tab.locator(".card-title").first).to_have_text(whole["related"][0]["title"])
    tab.get_by_text(re.compile("Available in")).click()
    stocks = [f"{stock} in stock" for stock in whole["stock_by_location"].values() if stock]
    expect(tab.locator(".stores dd")).to_have_text(stocks)
    inspect_page(tab, "shop-merchants")

    for offer in (offers[0], offers[2]):
        sellers.get_by_role("radio", name=offer["source"]).check()
        link = tab.get_by_role("link", name="Visit the seller")
        expect(link).to_have_attribute("href", offer["link"])
        expect(tab.locator(".asking strong")).to_have_text(f"€{offer['price']}")


def test_choosing_a_variant_keeps_the_other_choice(shop, tab):
    hits = found(shop, "images EXISTS", q="jacket", variants=["color"])["hits"]
    hit = next(hit for hit in hits if len(hit["variants"]["color"]) > 2)
    offers = shop.get(f"{CATALOG}/products/{hit['product']}", limit=100).json["offers"]
    wanted = [offer for offer in offers if offer["attributes"]["size"] == "L"][-1]
    visit(tab, shop, product=hit["product"])
    sizes = [text.split()[0] for text in facet(tab, "Size").get_by_role("button").all_inner_texts()]
    assert " ".join(sizes) in "XS S M L XL XXL"

    large = facet(tab, "Size").get_by_role("button", name=re.compile(r"^L\b"))
    large.press("Enter")
    expect(large).to_have_attribute("aria-pressed", "true")
    expect(large).to_be_focused()
    facet(tab, "Colour").get_by_role("button", name=wanted["attributes"]["color"]).press("Enter")
    expect(tab.get_by_role("definition").last).to_have_text(wanted["id"])
    expect(tab.locator(".gallery img")).to_have_attribute("src", wanted["images"][0])
    inspect_page(tab, "shop-variants")


def test_a_phone_has_its_filters_in_a_drawer(shop, tab):
    tab.set_viewport_size(PHONE)
    visit(tab, shop)
    tab.get_by_role("link", name="Deals under 100 euros").click()
    expect(tab.get_by_text("Our deepest discounts")).to_be_visible()
    tab.get_by_role("button", name="Filters").click()
    tick(tab, "Colour", "Black")
    answer = shop.get(f"{CATALOG}/pages/deals", filter="color = Black", limit=24).json["products"]
    expect_hits(tab, answer)
    expect(facet(tab, "Colour").get_by_role("checkbox", name="Black")).to_be_focused()
    inspect_page(tab, "shop-drawer")
    tab.set_viewport_size(PHONE)
    tab.get_by_role("button", name=f"Show {answer['total']} products").click()
    expect(tab.get_by_role("button", name="Filters (1)")).to_be_focused()


def test_a_search_that_ends_in_an_order_reaches_the_reports(sample, shop, tab):
    admin = bearer(sample[0], "admin")
    words = "fridge freezer frost"
    hit = found(shop, "availability = in_stock", q=words, channel="de")["hits"][0]

    def row():
        rows = shop.get(f"{CATALOG}/reports/by-query", admin, limit=10_000).json["rows"]
        return next((each for each in rows if each["query"] == words and each["purchases"]), None)

    visit(tab, shop, channel="de")
    with tab.expect_request_finished(lambda request: request.url.endswith("/events")):
        search_box(tab).fill(words)
        tab.keyboard.press("Enter")
    tick(tab, "Availability", "In stock")
    expect(tab.get_by_role("link", name="Remove In stock")).to_be_visible()
    tab.locator(".card-title").first.click()
    link = tab.get_by_role("link", name="Visit the seller")
    link.evaluate("link => link.addEventListener('click', (event) => event.preventDefault())")
    link.click()
    tab.get_by_role("button", name="Buy now").click()
    inspect_page(tab, "shop-order")
    tab.get_by_role("button", name="Place the order").click()
    expect(tab.get_by_text("Thank you")).to_be_visible()

    counted = wait_until(row)
    assert [counted[name] for name in ("searches", "clicks", "click_outs", "purchases")] == [1] * 4
    visitor = tab.evaluate("sessionStorage.getItem('aisle.visitor')")
    own = f'visitor = "{visitor}" AND channel = de AND offer = {hit["id"]}'
    asked = {"from": "events", "filter": own, "group_by": "type,amount"}
    rows = shop.post(f"{CATALOG}/aggregate", asked, admin).json["rows"]
    paid = {"view": None, "click": None, "click_out": None, "purchase": hit["price"]}
    assert {each["type"]: each["amount"] for each in rows} == paid


def test_events_that_fail_bother_nobody(shop, tab):
    tab.route("**/events", lambda route: route.abort())
    with tab.expect_event("requestfailed", lambda request: request.url.endswith("/events")):
        visit(tab, shop, q="kettle")
    tab.locator(".card-title").first.click()
    expect(heading(tab)).to_contain_text("Kettle")
    settle(tab)
