"""How the console and the storefront are served, and the way into the console."""

import gzip

import pytest
from playwright.sync_api import expect

from browsing import PHONE, inspect_page, open_console, settle
from harness import ROOT, bearer, csv_feed, problem, wait_until


@pytest.fixture
def shop(aisle):
    for catalog in ("main", "austria"):
        aisle.run("import", aisle.write("acme.csv", csv_feed(3)), "--catalog", catalog)
    return aisle.serve()


def test_every_file_is_in_the_program(server):
    files = sorted((ROOT / "web").glob("*/*"))
    assert len(files) > 20
    for file in files:
        assert server.get(f"/assets/{file.parent.name}/{file.name}").body == file.read_bytes(), file
    problem(server.get("/assets/shared/..%2F..%2FCMakeLists.txt"), 404)


@pytest.mark.parametrize("path", ["/", "/?q=a&q=b&utm=%ff", "/admin", "/admin/"])
def test_pages_come_with_a_strict_policy(server, path):
    reply = server.get(path)
    assert (reply.status, reply.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    policy = dict(
        each.split(" ", 1) for each in reply.headers["Content-Security-Policy"].split("; ")
    )
    assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
    assert policy["script-src"] == policy["style-src"] == policy["connect-src"] == "'self'"


def test_a_browser_keeps_a_file_until_it_changes(server):
    path, packed = "/assets/shared/dom.js", {"Accept-Encoding": "gzip"}
    first = server.get(path, packed)
    assert gzip.decompress(first.body) == server.get(path).body
    assert first.headers["Cache-Control"] == "no-cache"
    again = packed | {"If-None-Match": first.headers["ETag"]}
    assert server.get(path, again).status == 304
    assert server.get("/assets/shared/api.js", again).status == 200


def test_a_key_lists_the_catalogs_that_it_opens(aisle, shop):
    def listed(*terms):
        answer = shop.get("/v1/catalogs", bearer(aisle, "admin", *terms)).json
        return [(each["name"], each["kind"]) for each in answer["catalogs"]]

    assert listed() == [("austria", "offers"), ("main", "offers")]
    assert listed("--catalog", "main,unborn") == [("main", "offers")]
    problem(shop.get("/v1/catalogs", bearer(aisle, "write", "--catalog", "main")), 403)


def test_the_policy_stops_markup_that_a_bug_would_let_through(aisle, shop, tab):
    open_console(tab, aisle, shop)
    with pytest.raises(Exception, match="TrustedHTML"):
        tab.evaluate("document.body.innerHTML = '<img src=x onerror=alert(1)>'")
    tab.evaluate(
        "document.body.append(Object.assign(document.createElement('a'),"
        " {href: 'javascript:alert(1)', textContent: 'Trap'}))"
    )
    with tab.expect_console_message(
        lambda message: "javascript" in message.text.lower() or "script" in message.text.lower()
    ):
        tab.get_by_text("Trap").click()
    assert not any("a script ran" in fault for fault in tab.faults)
    tab.faults.clear()


def test_signing_in_and_out_by_keyboard(aisle, shop, tab):
    keys = {role: aisle.json("keys", "create", "--role", role) for role in ("search", "admin")}
    tab.goto(f"{shop.url}/admin#/austria/review")
    expect(tab.get_by_label("Admin key")).to_be_focused()
    tab.keyboard.type(keys["search"]["key"] + "\n")
    expect(tab.get_by_role("alert")).to_contain_text("role is search")
    inspect_page(tab, "sign-in")

    tab.get_by_label("Admin key").fill(f" {keys['admin']['key']} ")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Review")
    expect(tab.get_by_label("Catalog", exact=True)).to_have_value("austria")
    tab.get_by_role("button", name="Sign out").press("Enter")
    tab.reload()
    expect(tab.get_by_label("Admin key")).to_be_visible()


def test_a_link_signs_in_until_its_key_is_revoked(aisle, shop, tab):
    made = aisle.json("keys", "create", "--role", "admin")
    tab.goto(f"{shop.url}/admin#key={made['key']}")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Overview")
    assert made["key"] not in tab.url

    aisle.run("keys", "revoke", made["id"])
    wait_until(
        lambda: shop.get("/v1/catalogs", {"Authorization": f"Bearer {made['key']}"}).status == 401
    )
    tab.evaluate("location.hash = '#/main/review'")
    expect(tab.get_by_label("Admin key")).to_be_visible()


def test_the_menu_on_a_phone_and_a_server_that_is_gone(aisle, shop, tab):
    tab.set_viewport_size(PHONE)
    open_console(tab, aisle, shop, "main/nowhere")
    expect(tab.get_by_text("There is no such page")).to_be_visible()
    tab.get_by_role("button", name="Menu").click()
    inspect_page(tab, "not-found")

    tab.route("**/v1/**", lambda route: route.abort())
    tab.get_by_role("link", name="Review").click()
    expect(tab.get_by_role("alert")).to_contain_text("The server cannot be reached")
    inspect_page(tab, "unreachable")
    tab.unroute("**/v1/**")
    tab.get_by_role("button", name="Try again").click()
    settle(tab)
    expect(tab.get_by_role("heading", level=1)).to_have_text("Review")
