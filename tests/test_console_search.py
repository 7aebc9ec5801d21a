"""The console's Search section, in a real browser."""

import csv
import html
import io
import json

import pytest
from playwright.sync_api import expect

from browsing import HOSTILE, HOSTILE_TITLE, inspect_page, open_console, sample_shop, settle
from harness import bearer, wait_until
from steering import apply, ids, open_shop

BASE = "/v1/catalogs/main/"
EVERYTHING = {
    "id": "summer/tv",
    "description": "For the football",
    "query": {"is": ["", "tv"], "contains": "television"},
    "category": "Video > TV",
    "channels": ["default"],
    "starts": "2001-06-01T09:30:15+02:00",
    "ends": "2999-06-30",
    "replace_words": "oled",
    "filter": "price < 1000",
    "pin": ["shop/tv3", {"offer": "shop/gone", "position": 5}],
    "hide": "brand = Grundig",
    "boost": [{"offers": ["shop/tv1", "shop/tv2"], "by": 1.5}, {"filter": "color = white"}],
    "bury": "cost > 800",
    "redirect": "https://help.example/tv",
}


@pytest.fixture
def shop(aisle):
    return open_shop(aisle).serve()


def stored(aisle, member):
    return aisle.json("config").get("search", {}).get(member, [])


def titles(tab):
    return tab.get_by_role("list", name="Results").get_by_role("heading")


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).first.click()


def test_the_playground_explains_what_a_shopper_gets(tmp_path, tab):
    with sample_shop(tmp_path) as (aisle, server):
        open_console(tab, aisle, server, "main/search?q=wireles+hedphones&channel=de")
        hits = server.search(q="wireles hedphones", channel="de", explain=True)["hits"]
        expect(titles(tab)).to_have_text([hit["title"] for hit in hits])
        expect(tab.get_by_text("The spelling was corrected.")).to_be_visible()
        first = tab.get_by_role("list", name="Results").locator("> li").first
        first.get_by_text(f"Score {hits[0]['explain']['score']:.2f}").click()
        expect(first).to_contain_text("“headphones” is in the title")
        expect(first).to_contain_text("The title names the very thing searched for× 1.35")
        expect(first.locator("details li")).to_have_count(2 + len(hits[0]["explain"]["factors"]))
        why = f"#/main/pricing/why?source={hits[0]['source']}&id={hits[0]['id']}&channel=de"
        expect(first.get_by_role("link", name="Why this price?")).to_have_attribute("href", why)

        press(tab, f"Pin {hits[2]['title']}")
        expect(titles(tab).first).to_have_text(hits[2]["title"])
        press(tab, f"Hide {hits[1]['title']}")
        expect(tab.get_by_role("list", name="Hidden")).to_contain_text(hits[1]["title"])
        tab.get_by_text("Score").nth(1).click()
        inspect_page(tab, "search-playground")

        tab.get_by_label("Search for").fill("ket")
        tab.get_by_label("Order").select_option("Lowest price first")
        tab.get_by_label("Filter").fill("price >")
        expect(tab.get_by_role("alert")).to_contain_text("ilter")
        tab.get_by_label("Filter").fill("price > 30")
        wanted = {"q": "ket", "channel": "de", "sort": "price:asc", "filter": "price > 30"}
        hits = server.search(**wanted, prefix=True)["hits"]
        expect(titles(tab)).to_have_text([hit["title"] for hit in hits])
        assert tab.url.endswith("search?q=ket&channel=de&sort=price%3Aasc&filter=price+%3E+30")


def test_a_synonym_makes_a_search_find_something_by_keyboard(aisle, shop, tab):
    open_console(tab, aisle, shop, "main/search?q=goggle+box")
    inspect_page(tab, "search-nothing-found")
    tab.get_by_role("link", name="Add a synonym").press("Enter")
    expect(tab.get_by_label("Words", exact=True)).to_have_value("goggle box")
    expect(tab.get_by_label("Also find")).to_be_focused()
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("should also find")
    inspect_page(tab, "search-synonym-form")
    tab.keyboard.type("television\n")

    tab.get_by_role("link", name="Try goggle box").press("Enter")
    expect(titles(tab)).to_have_count(4)
    expect(tab.get_by_text("“goggle” also finds “television”")).to_be_visible()
    assert shop.search(q="goggle box")["total"] == 4
    assert stored(aisle, "synonyms") == [{"from": ["goggle box"], "to": ["television"]}]


def test_synonyms_are_edited_beside_another_editor(aisle, shop, tab):
    written = "search: {synonyms: ['cord, cable, lead', 'tv => television', [0.50, half]]}"
    aisle.run("apply", "-", stdin=written)
    open_console(tab, aisle, shop, "main/search/synonyms")
    inspect_page(tab, "search-synonyms")
    press(tab, "Edit tv")
    tab.get_by_label("Words", exact=True).fill("tv, telly")
    aisle.run("apply", "-", stdin=written.replace("tv =>", "box =>"))
    press(tab, "Save")
    expect(tab.get_by_role("alert")).to_contain_text("Somebody else has changed")
    press(tab, "Save")

    press(tab, "Edit cord, cable, lead")
    tab.get_by_label("Words", exact=True).fill("cord, cable, 1,5 m")
    press(tab, "Save")
    expect(tab.get_by_role("dialog")).to_have_count(0)
    press(tab, "Delete box")
    press(tab, "Delete")
    expect(tab.get_by_role("row")).to_have_count(4)
    mine = {"from": ["tv", "telly"], "to": ["television"]}
    assert stored(aisle, "synonyms") == [mine, ["cord", "cable", "1,5 m"], ["0.50", "half"]]


def test_pins_are_placed_moved_and_undone(aisle, shop, tab):
    def expect_order(*wanted):
        settle(tab)
        answer = shop.search(q="television")
        assert ids(answer) == list(wanted)
        expect(titles(tab)).to_have_text([hit["title"] for hit in answer["hits"]])

    apply(aisle, rules=[{"id": "search-television", "query": "other", "hide": "shop/m1"}])
    before = stored(aisle, "rules")
    open_console(tab, aisle, shop, "main/search?q=television")
    expect_order("tv1", "tv2", "tv3", "tv4")
    tab.get_by_role("button", name="Pin Small television").press("Enter")
    expect(tab.get_by_role("button", name="Unpin Small television").first).to_be_focused()
    press(tab, "Pin Oled television")
    expect_order("tv3", "tv2", "tv1", "tv4")
    press(tab, "Move up Oled television")
    expect_order("tv2", "tv3", "tv1", "tv4")
    press(tab, "Unpin Oled television")
    expect_order("tv3", "tv1", "tv2", "tv4")
    tab.get_by_label("Position of Small television").fill("2")
    tab.keyboard.press("Tab")
    expect(titles(tab).nth(1)).to_have_text("Small television")
    expect_order("tv1", "tv3", "tv2", "tv4")

    tab.get_by_label("Apply rules").uncheck()
    expect(titles(tab).nth(1)).to_have_text("Oled television")
    tab.get_by_label("Apply rules").check()
    press(tab, "Unpin Small television")
    expect_order("tv1", "tv2", "tv3", "tv4")
    assert stored(aisle, "rules") == before


def test_hiding_takes_a_whole_product_and_undoing_a_wider_rule_asks_first(aisle, shop, tab):
    open_console(tab, aisle, shop, "main/search?q=short")
    tab.get_by_role("button", name="Hide Hdmi cable short").press("Enter")
    expect(tab.get_by_role("list", name="Hidden")).to_contain_text("2 offers")
    assert stored(aisle, "rules")[0]["hide"] == ["shop/c1", "shop/c2"]
    assert [shop.search(q=words)["total"] for words in ("short", "cable")] == [0, 1]
    tab.keyboard.press("Enter")
    expect(titles(tab)).to_have_text(["Hdmi cable short"])

    recall = {"id": "recall", "hide": ["brand = Hama", "shop/m1"]}
    shop.post(BASE + "search/rules", recall, bearer(aisle, "admin"))
    press(tab, "Search")
    press(tab, "Show again Whatever has brand = Hama")
    expect(tab.get_by_role("dialog")).to_contain_text("In every search")
    press(tab, "Show again")
    expect(titles(tab)).to_have_count(1)
    assert stored(aisle, "rules") == [{"id": "recall", "hide": ["shop/m1"]}]


def test_a_rule_is_made_in_a_form_moved_and_deleted(aisle, shop, tab):
    apply(aisle, rules=[EVERYTHING])
    open_console(tab, aisle, shop, "main/search/new-rule")
    tab.get_by_label("Name").fill("summer/tv")
    tab.get_by_label("Or contains").fill("cheap\nbudget")
    tab.get_by_label("The shopper’s words").select_option("Leave out the words that matched")
    tab.get_by_label("Last day").fill("2999-12-31")
    tab.get_by_label("Show only").fill("price <")
    press(tab, "Add to Boost")
    tab.keyboard.type("brand = Sony")
    tab.get_by_label("Times").fill("50")
    press(tab, "Save rule")
    expect(tab.get_by_role("alert")).to_contain_text("Another rule has that name")
    tab.get_by_label("Name").fill("cheap")
    press(tab, "Save rule")
    expect(tab.get_by_label("Show only")).to_be_focused()
    tab.get_by_label("Show only").fill("price <= 100")
    press(tab, "Save rule")

    row = tab.get_by_role("row").last
    expect(row).to_contain_text("When the search contains “cheap” or “budget”, until 31 Dec 2999")
    expect(row).to_contain_text("Boost whatever has brand = Sony by 50 times")
    assert ids(shop.search(q="cheap television")) == ["tv3", "tv4"]
    inspect_page(tab, "search-rules")
    press(tab, "Move up cheap")
    expect(row).to_contain_text("Pin “Small television” at position 1 and shop/gone (not in the")
    press(tab, "Delete cheap")
    inspect_page(tab, "search-rule-delete")
    press(tab, "Delete")
    expect(tab.get_by_role("row")).to_have_count(2)
    assert stored(aisle, "rules") == [EVERYTHING]


def test_an_edit_keeps_the_rest_of_a_rule_and_another_editors_change(aisle, shop, tab):
    apply(aisle, rules=[EVERYTHING])
    open_console(tab, aisle, shop, "main/search/rules/summer%2Ftv")
    tab.get_by_label("Note").fill("For the final")
    tab.get_by_role("group", name="Boost").get_by_label("Times").first.fill("4")
    theirs = EVERYTHING | {"filter": "price < 700"}
    apply(aisle, rules=[theirs])
    press(tab, "Save rule")
    expect(tab.get_by_role("alert")).to_contain_text("Somebody else has changed this rule")
    expect(tab.get_by_text("Show only what has price < 700")).to_be_visible()
    assert stored(aisle, "rules") == [theirs]
    inspect_page(tab, "search-rule-form")

    press(tab, "Save rule")
    expect(tab.get_by_role("table")).to_contain_text("For the final")
    boosts = [{"offers": "shop/tv1", "by": 4}, {"offers": "shop/tv2", "by": 1.5}]
    mine = {"description": "For the final", "boost": [*boosts, {"filter": "color = white"}]}
    assert stored(aisle, "rules") == [theirs | mine]


def test_hostile_text_stays_text(aisle, tab):
    feed = io.StringIO()
    title = f"Trap {HOSTILE_TITLE}"
    row = [HOSTILE, html.escape(title), html.escape(HOSTILE), "1 EUR", "javascript:alert(3)"]
    csv.writer(feed).writerows([["id", "title", "brand", "price", "image_link"], row])
    aisle.run("import", aisle.write("shop.csv", feed.getvalue()))
    rule = {"id": HOSTILE, "description": HOSTILE, "boost": f"id = {json.dumps(HOSTILE)}"}
    failing = {"name": "loud", "source": f"function rewrite() error({json.dumps(HOSTILE)}) end"}
    calm = {"name": "calm", "source": "function rerank(hits) return hits end"}
    apply(aisle, rules=[rule], synonyms=[["<img src=x>", "b"]], plugins=[failing, calm])

    def expect_inert(text=HOSTILE):
        expect(tab.locator("main")).to_contain_text(text)
        expect(tab.locator("main").locator("script, img, [href^=javascript]")).to_have_count(0)

    open_console(tab, aisle, aisle.serve(), "main/search")
    tab.get_by_label("Search for").fill(HOSTILE)
    expect_inert(f"Typed“{HOSTILE}”")
    expect_inert(f"The rule “{HOSTILE}” boosts it")
    press(tab, f"Pin {title}")
    expect(tab.get_by_role("list", name="Pinned")).to_contain_text(title)
    expect_inert(f"shop/{HOSTILE}")
    for name, text in [("Synonyms", "<img src=x>"), ("Plugins", "Has failed"), ("Rules", "Pin")]:
        tab.get_by_role("link", name=name, exact=True).click()
        expect_inert(text)
        if name == "Plugins":
            expect_inert()
            inspect_page(tab, "search-plugins")
    tab.get_by_role("link", name=HOSTILE, exact=True).click()
    expect(tab.get_by_label("Note")).to_have_value(HOSTILE)
    expect_inert()


def test_an_empty_folder_and_then_records(aisle, server, tab):
    open_console(tab, aisle, server, "main/search")
    expect(tab.get_by_text("This catalog is still empty")).to_be_visible()
    aisle.run("apply", "-", stdin="catalog: {kind: records, fields: {amount: money}}")
    rows = "id,customer,amount,currency\nT1,Acme Mills,12.50,EUR\nT2,Acme Docks,3.00,EUR\n"
    aisle.run("import", aisle.write("payments.csv", rows))
    wait_until(lambda: server.get(BASE + "search", bearer(aisle, "admin")).status == 200)
    tab.reload()
    tab.get_by_label("Search for").fill("acme")
    expect(tab.get_by_text("“acme”", exact=True)).to_be_visible()
    press(tab, "Hide T1")
    expect(titles(tab)).to_have_text(["T2"])
    expect(tab.locator(".notice")).to_have_count(0)
    inspect_page(tab, "search-records")
    press(tab, "Show again T1")
    tab.get_by_label("Order").select_option("Amount rising")
    expect(titles(tab)).to_have_text(["T2", "T1"])
    for name, text in [("Rules", "No rules yet"), ("Synonyms", "No synonyms yet")]:
        tab.get_by_role("link", name=name, exact=True).click()
        expect(tab.get_by_text(text)).to_be_visible()
    inspect_page(tab, "search-synonyms-empty")
