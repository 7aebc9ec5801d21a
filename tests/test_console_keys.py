"""The console's keys and audit log."""

import pytest
from playwright.sync_api import expect

from browsing import HOSTILE, inspect_page, open_console, settle, type_keys
from harness import bearer, csv_feed

SEARCH = "/v1/catalogs/main/search"


@pytest.fixture
def shop(aisle):
    aisle.run("import", aisle.write("acme.csv", csv_feed(3)))
    return aisle.serve()


def test_a_key_is_made_copied_and_revoked_by_keyboard(aisle, shop, tab):
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    bearer(aisle, "write", "--name=Warehouse", "--source=acme", "--expires=90d")
    open_console(tab, aisle, shop, "main/keys")
    tab.get_by_role("button", name="New key").press("Enter")
    expect(tab.get_by_label("Name")).to_be_focused()
    type_keys(tab, "Storefront\t\tmain\t\tacme, absent\tprice <\tIn 30\t100/s\n")
    expect(tab.get_by_label("Only offers where")).to_be_focused()
    inspect_page(tab, "keys-new")
    tab.keyboard.press("End")
    type_keys(tab, " 50\n")

    expect(tab.get_by_role("button", name="Copy")).to_be_focused()
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Copied.")).to_be_visible()
    expect(tab.get_by_text('the source "absent" has no offers')).to_be_visible()
    inspect_page(tab, "keys-secret")
    key = tab.evaluate("navigator.clipboard.readText()")
    assert shop.get(SEARCH, {"Authorization": f"Bearer {key}"}).json["total"] == 3
    made = aisle.json("keys", "list")["keys"][-1]
    assert (made["catalogs"], made["sources"]) == (["main"], ["acme", "absent"])
    assert (made["filter"], made["rate_limit"]) == ("price < 50", "100/s")
    assert made["expires_at"] > made["created_at"]

    tab.keyboard.press("Escape")
    expect(tab.get_by_role("row", name="Storefront")).to_contain_text("100 requests a second")
    assert key not in tab.content()
    inspect_page(tab, "keys")
    tab.get_by_role("button", name="Revoke Storefront").press("Enter")
    tab.keyboard.press("Shift+Tab")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("row", name="Storefront")).to_have_count(0)
    assert shop.get(SEARCH, {"Authorization": f"Bearer {key}"}).status == 401

    tab.get_by_role("link", name="Audit log").press("Enter")
    expect(tab.get_by_role("row").nth(1)).to_contain_text(f"Revoked the key {made['id']}")
    expect(tab.get_by_role("row").nth(2)).to_contain_text("Name: Storefront")
    inspect_page(tab, "keys-audit")


def test_a_limited_key_makes_its_like_and_is_warned_of_revoking_itself(aisle, shop, tab):
    bearer(aisle, "admin", "--name=Wider")
    terms = ("--role=admin", "--catalog=main", "--expires=3d", "--name=Mine")
    own = aisle.json("keys", "create", *terms)
    tab.goto(f"{shop.url}/admin#key={own['key']}")
    tab.get_by_role("link", name="Keys").click()
    expect(tab.get_by_text("Your key opens only main and expires on")).to_be_visible()
    expect(tab.get_by_text("Wider")).to_have_count(0)
    tab.get_by_role("button", name="New key").click()
    tab.get_by_label("Name").fill("Another")
    tab.get_by_role("button", name="Create key").click()
    tab.get_by_role("button", name="Done").click()
    assert aisle.json("keys", "list")["keys"][-1]["expires_at"] == own["expires_at"]

    tab.get_by_role("button", name="Revoke Mine").click()
    expect(tab.get_by_role("dialog")).to_contain_text("You are signed in with this key")
    inspect_page(tab, "keys-revoke")
    tab.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(tab.get_by_label("Admin key")).to_be_visible()


def test_hostile_names_stay_text_and_the_log_turns_pages(aisle, shop, tab):
    rude = bearer(aisle, "admin", "--name", HOSTILE)
    terms = {
        "role": "search",
        "name": "javascript:alert(3)",
        "filter": "a = '<script>b()</script>'",
    }
    for _ in range(55):
        assert shop.post("/v1/keys", terms, rude).status == 201
    open_console(tab, aisle, shop, "main/keys")
    expect(tab.get_by_role("row").nth(2)).to_contain_text(terms["filter"])
    tab.get_by_label("Find a key").fill("onerror")
    tab.get_by_role("button", name="Revoke").click()
    expect(tab.get_by_role("dialog")).to_contain_text(HOSTILE)

    tab.goto(f"{shop.url}/admin#/main/keys/audit")
    expect(tab.get_by_text(HOSTILE)).to_have_count(49)
    tab.get_by_role("button", name="Older").click()
    expect(tab.get_by_role("row").last).to_contain_text("Imported feeds")
    settle(tab)
    expect(tab.locator("main :is(img, script, a[href^=javascript])")).to_have_count(0)
