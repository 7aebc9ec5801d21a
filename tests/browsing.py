"""Drives Chromium, and looks over each page that a test reaches."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from database_servers import do_without
from harness import ROOT, aisle_in

NODE_MODULES = ROOT / "node_modules"
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}
PATIENCE_MILLISECONDS = 30_000
# Each window would spend a second on drawing an address bar that nobody sees.
UNSEEN_FEATURES = """
    InitialWebUI PreloadTopChromeWebUI WebUIOmniboxAimPopup WebUIOmniboxFullPopup WebUIOmniboxPopup
    WebUIReloadButton"""
# Our switch replaces Playwright's, so this repeats what that turns off on Linux.
PLAYWRIGHTS_FEATURES = """
    AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
    DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay
    MediaRouter NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
    SuppressFullscreenFromUnfocusedView ThirdPartyStoragePartitioning"""
ARGUMENTS = [
    "--disable-features=" + ",".join((UNSEEN_FEATURES + PLAYWRIGHTS_FEATURES).split()),
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
]

# What must stay text wherever it is shown.
HOSTILE = """<script>alert(1)</script><img src=x onerror="alert(2)"> "it's" &amp;"""
# An import reduces a title to its text, even an escaped one that has a closing tag. This one gets
# through once it is escaped.
HOSTILE_TITLE = HOSTILE.replace("</", "< /")

AXE = """async () => (await axe.run({resultTypes: ["violations"]})).violations.flatMap((rule) =>
    rule.nodes.slice(0, 3).map((node) => `${rule.id}: ${node.html}: ${node.failureSummary}`))"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"

expect.set_options(timeout=PATIENCE_MILLISECONDS)


@contextmanager
def running_browser():
    program = shutil.which(os.environ.get("AISLE_CHROMIUM", "chromium"))
    if program is None or not NODE_MODULES.is_dir():
        do_without("the browser", "Chromium or node_modules is missing; `./run test` installs them")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=ARGUMENTS)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def tab_in(browser, **settings):
    """`tab.faults` lists what went wrong. A test that causes some on purpose clears it."""
    usual = {"viewport": DESKTOP, "locale": "en-GB", "timezone_id": "Europe/Berlin"}
    context = browser.new_context(**usual | {"reduced_motion": "reduce"} | settings)
    context.set_default_timeout(PATIENCE_MILLISECONDS)
    tab = context.new_page()
    tab.faults = []

    def on_message(message):
        # A refusal by the API is the page's to show.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            tab.faults.append(message.text)

    def on_request(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            tab.faults.append(f"a request to {request.url}")

    def on_dialog(dialog):
        if dialog.type == "alert":
            tab.faults.append(f"a script ran: alert({dialog.message})")
        dialog.accept()

    tab.on("console", on_message)
    tab.on("request", on_request)
    tab.on("dialog", on_dialog)
    tab.on("pageerror", lambda error: tab.faults.append(error.stack or error.message))
    try:
        yield tab
    finally:
        context.close()
    assert tab.faults == []


@contextmanager
def sample_shop(folder, offers=600):
    """For a fixture: the commands, and the server, of `aisle demo`."""
    with aisle_in(folder) as aisle:
        yield aisle, aisle.serve("--offers", offers, command="demo")


def open_console(tab, aisle, server, place="main/overview"):
    """Signs in with a new key, which it returns, and goes to that place."""
    key = aisle.json("keys", "create", "--role", "admin")["key"]
    tab.add_init_script(f"sessionStorage.setItem('aisle.admin-key', '{key}')")
    tab.goto(f"{server.url}/admin#/{place}")
    settle(tab)
    return key


def settle(tab):
    """Waits until nothing is loading."""
    expect(tab.locator("main")).to_be_visible()
    expect(tab.locator("[aria-busy=true], .loading")).to_have_count(0)


def type_keys(tab, text):
    """As `tab.keyboard.type`, but a tab character moves on to the next control."""
    for number, part in enumerate(text.split("\t")):
        if number > 0:
            tab.keyboard.press("Tab")
        tab.keyboard.type(part)


def inspect_page(tab, name, is_loading=False):
    """At both widths: no axe violation, and nothing wider than the screen.

    With $AISLE_SCREENSHOTS, that folder gets NAME-desktop.png and NAME-phone.png.
    """
    if not is_loading:
        settle(tab)
    if not tab.evaluate("'axe' in window"):
        tab.evaluate((NODE_MODULES / "axe-core/axe.min.js").read_text() + ";0")
    for width, size in (("phone", PHONE), ("desktop", DESKTOP)):
        tab.set_viewport_size(size)
        tab.evaluate(TWO_FRAMES)
        if folder := os.environ.get("AISLE_SCREENSHOTS"):
            is_whole = tab.locator("dialog[open]").count() == 0
            if is_whole:
                tab.evaluate("scrollTo(0, 0)")  # or what is sticky is drawn halfway down
            tab.screenshot(path=Path(folder) / f"{name}-{width}.png", full_page=is_whole)
        assert tab.evaluate(OVERFLOW) == 0, f"{name} is too wide for a {width}"
        violations = tab.evaluate(AXE)
        assert not violations, f"{name} on a {width}:\n" + "\n".join(violations)
