"""The console's Pages section, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from browsing import HOSTILE, inspect_page, open_console, sample_shop, type_keys
from harness import bearer, problem
from steering import open_shop

PAGES = "/v1/catalogs/main/pages"


@pytest.fixture
def shop(aisle):
    return open_shop(aisle).serve()


def put(aisle, slug, **page):
    aisle.run("pages", "put", slug, aisle.write("page.json", json.dumps(page)))


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).last.click()


def box(tab, label):
    return tab.get_by_label(label, exact=True)


def previewed(tab):
    return tab.get_by_role("list", name="Products of the page").get_by_role("listitem")


def test_a_preview_is_the_page_that_a_put_would_make(aisle, shop):
    key = bearer(aisle, "admin")
    page = {"title": "TV", "body": "*All* <b>", "brand": "Sony", "search": {"sort": "price:asc"}}
    preview = shop.post(f"{PAGES}/tv/preview?limit=1", page, key).json
    assert shop.get(PAGES, key).json["total"] == 0
    shop.request("PUT", f"{PAGES}/tv", page | {"status": "published"}, key)
    saved = shop.get(f"{PAGES}/tv", limit=1).json
    assert preview["html"] == saved["html"]
    assert preview["products"]["hits"] == saved["products"]["hits"]
    private = page | {"search": {"filter": "cost < 5"}}
    assert "is private" in problem(shop.post(f"{PAGES}/tv/preview", private, key), 400)["detail"]
    problem(shop.post(f"{PAGES}/tv/preview?limt=1", page, key), 400)


def test_the_demos_pages_are_listed_previewed_and_linked(tmp_path, tab):
    with sample_shop(tmp_path) as (aisle, server):
        open_console(tab, aisle, server, "main/pages")
        expect(tab.get_by_role("row").filter(has_text="camping")).to_contain_text("Draft")
        inspect_page(tab, "pages-list")
        box(tab, "Status").select_option("Published")
        expect(tab.get_by_role("row")).to_have_count(3)

        tab.get_by_role("link", name="Choosing headphones", exact=True).click()
        hits = server.get(f"{PAGES}/headphones").json["products"]["hits"]
        expect(previewed(tab)).to_contain_text([hit["title"] for hit in hits])
        inspect_page(tab, "pages-editor")
        tab.goto(tab.get_by_role("link", name="View in the storefront").evaluate("a => a.href"))
        expect(tab.get_by_role("heading", level=1)).to_have_text("Choosing headphones")


def test_a_page_is_written_published_and_deleted(aisle, shop, tab):
    open_console(tab, aisle, shop, "main/pages")
    inspect_page(tab, "pages-empty")
    tab.get_by_role("link", name="New page").press("Enter")
    box(tab, "Title").focus()
    type_keys(tab, "Große Woche!\t\tUp to **half** off.\t \tVideo > TV\tSony\t\t\tprice <")
    expect(tab.locator(".prose strong, .notice")).to_contain_text("Products: ")
    type_keys(tab, " 600\tLow\t5\tcolor, brand")
    expect(previewed(tab)).to_contain_text(["Small television", "Bravia television"])
    expect(tab.locator(".prose strong")).to_have_text("half")
    box(tab, "Canonical address").fill("javascript:alert(1)")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("The canonical address has to start with")
    box(tab, "Canonical address").fill("/week")
    tab.keyboard.press("Enter")

    expect(tab.get_by_role("heading", level=1)).to_have_text("Edit page")
    assert shop.get(f"{PAGES}/grosse-woche").status == 404
    press(tab, "Publish")
    expect(tab.get_by_text("Published", exact=True)).to_be_visible()
    page = shop.get(f"{PAGES}/grosse-woche").json
    search = {"filter": "price < 600", "sort": "price:asc", "facets": ["color", "brand"]}
    assert page["search"] == search | {"limit": 5}
    assert (page["category"], page["brand"]) == ("Video > TV", "Sony")
    assert page["seo"]["canonical"] == "/week"

    press(tab, "Unpublish")
    expect(tab.get_by_text("Draft", exact=True)).to_be_visible()
    assert shop.get(f"{PAGES}/grosse-woche").status == 404
    press(tab, "Delete")
    inspect_page(tab, "pages-delete")
    press(tab, "Delete")
    expect(tab.get_by_text("No pages yet")).to_be_visible()


def test_nothing_typed_is_lost_to_a_conflict_or_a_slip(aisle, shop, tab):
    search = {"sort": ["brand:desc", "price:asc"], "facets": "brand,color", "match": "all"}
    put(aisle, "sale", title="Sale", body="Old", search=search)
    aisle.run("apply", "-", "--catalog", "other", stdin="catalog: {currency: EUR}")
    key = open_console(tab, aisle, shop, "main/pages/edit/sale")
    box(tab, "Text").fill("Mine")
    box(tab, "Products at a time").fill("2")

    tab.evaluate("() => { window.asked = 0; window.confirm = () => !++window.asked }")
    tab.get_by_role("link", name="Pages").last.click()
    tab.wait_for_url("**/pages/edit/sale")
    box(tab, "Catalog").select_option("other")
    tab.wait_for_url("**/pages/edit/sale")
    expect(box(tab, "Catalog")).to_have_value("main")
    press(tab, "Sign out")
    assert tab.evaluate("window.asked") == 3

    put(aisle, "sale", title="Their sale", body="Theirs", search=search)
    press(tab, "Save draft")
    expect(tab.get_by_role("alert")).to_contain_text("Somebody else has changed this page")
    expect(tab.get_by_role("definition")).to_have_text(["Their sale", "Theirs"])
    expect(box(tab, "Text")).to_have_value("Mine")
    inspect_page(tab, "pages-conflict")
    press(tab, "Save draft")
    expect(box(tab, "Title")).to_have_value("Their sale")
    page = shop.get(f"{PAGES}/sale", {"Authorization": f"Bearer {key}"}).json
    assert (page["body"], page["search"]) == ("Mine", search | {"limit": 2})

    tab.goto(f"{shop.url}/admin#/main/pages/new")
    expect(box(tab, "Title")).to_have_value("")
    box(tab, "Title").fill("Sale")
    press(tab, "Publish")
    expect(tab.get_by_role("alert")).to_contain_text("Another page has that name")
    expect(box(tab, "Name in its address")).to_be_focused()


def test_products_stay_when_the_category_that_chose_them_goes(aisle, shop, tab):
    put(aisle, "tv", title="TV", category="Kitchen")
    open_console(tab, aisle, shop, "main/pages/edit/tv")
    expect(previewed(tab)).to_have_count(1)
    box(tab, "Category").fill("")
    expect(previewed(tab)).to_have_count(shop.search()["total"])


def test_hostile_text_stays_text(aisle, shop, tab):
    body = f"{HOSTILE}\n\n[trap](javascript:alert(3)) `{HOSTILE}`"
    seo = {"title": HOSTILE, "description": HOSTILE}
    put(aisle, "odd", title=HOSTILE, body=body, brand=HOSTILE, seo=seo, search={"q": HOSTILE})
    open_console(tab, aisle, shop, "main/pages")
    live = tab.locator("main, dialog").locator("script, img, [href^=javascript]")
    expect(tab.get_by_role("row").last).to_contain_text(HOSTILE)
    expect(live).to_have_count(0)
    tab.get_by_role("link", name=HOSTILE).click()
    expect(tab.locator(".prose code")).to_have_text(HOSTILE)
    expect(tab.get_by_role("heading", level=3)).to_have_text(HOSTILE)
    expect(box(tab, "Description")).to_have_value(HOSTILE)
    press(tab, "Delete")
    expect(tab.get_by_role("dialog")).to_contain_text(HOSTILE)
    expect(live).to_have_count(0)
