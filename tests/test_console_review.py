"""The console's Review section, in a browser."""

import csv
import html
import io
import json
import re

import pytest
from playwright.sync_api import expect

from browsing import HOSTILE, HOSTILE_TITLE, inspect_page, open_console, sample_shop, settle
from harness import csv_feed, wait_until
from releasing import configure, feed, prices, send, states

GERMAN = """Artikel;Bezeichnung;Hersteller;Betrag;Farbe;Name
S-100;Sofa Malmö, dreisitzig;Nordholz;2.450;Grün;Jürgen
T-210;Esstisch Lund aus Eiche;Nordholz;1.200;Natur;Jürgen
B-330;Bett Visby 180 cm;Schlafwerk;1.890;Weiß;Maren
R-415;Regal Kalmar;Nordholz;auf Anfrage;Schwarz;Maren
"""


def press(tab, name):
    """A button of the open dialog if there is one, else of the page."""
    scope = tab.get_by_role("dialog") if tab.get_by_role("dialog").count() else tab
    scope.get_by_role("button", name=name, exact=True).click()


def expect_toast(tab, text):
    expect(tab.locator(".toast")).to_contain_text(text)
    settle(tab)


def choose_file(tab, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    tab.locator("input[type=file]").set_input_files(file)


def table_of(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def test_the_samples_held_feed_is_reviewed_and_approved_by_keyboard(tab, tmp_path):
    with sample_shop(tmp_path, offers=1500) as (aisle, server):
        (held,) = aisle.json("review")["sources"]
        name, moves = held["source"], held["difference"]["prices"]
        open_console(tab, aisle, server, "main/review")
        expect(tab.locator(".notice.warning")).to_contain_text("of prices")
        bands = tab.locator(".review-bands > div")
        expect(bands.first).to_have_text(f"Up 100% or more{moves['doubled']}")
        expect(bands.nth(8)).to_have_text(f"Down 50% or more{moves['halved']}")
        inspect_page(tab, "review-held")

        with tab.expect_download() as saved:
            tab.get_by_role("button", name="Download as CSV").press("Enter")
        assert saved.value.path().read_bytes() == aisle.run("review", name, "--rejected").output
        tab.get_by_role("link", name="See everything").press("Enter")
        expect(tab.get_by_role("table", name="Changes by category")).to_be_visible()
        inspect_page(tab, "review-source-held")

        tab.get_by_role("button", name=f"Approve {name}").press("Enter")
        inspect_page(tab, "review-approve")
        tab.keyboard.press("Enter")
        expect(tab.get_by_role("heading", name="The live import")).to_be_visible()
        largest = moves["largest"][0]
        offer = server.get(f"/v1/catalogs/main/offers/{name}/{largest['id']}").json
        assert largest["after"].split()[0] in (offer["price"], offer.get("sale_price"))


def test_a_decision_is_about_the_import_that_was_seen(aisle, server, tab):
    for source in ("acme", "broken", "shoes", "toys", "wine"):
        send(aisle, feed(100), source=source)
        if source != "broken":
            send(aisle, feed(40), "held", source=source)
    send(aisle, "colour\nred\n", "failed", source="broken")
    open_console(tab, aisle, server, "main/review")
    expect(tab.get_by_role("table", name="More held imports")).to_contain_text("wine60% fewer")
    failures = tab.get_by_role("table", name="Sources with problems")
    expect(failures).to_contain_text(
        "Found no column for the id or the title; the columns are colour"
    )
    inspect_page(tab, "review-many")

    send(aisle, csv_feed(30, "Kettle"), "held")
    press(tab, "Approve acme")
    press(tab, "Approve")
    expect_toast(tab, "Nothing was approved. A newer import of acme has replaced")
    expect(tab.get_by_text("30, down from 100")).to_be_visible()
    assert server.search(q="kettle")["total"] == 0
    press(tab, "Approve acme")
    press(tab, "Approve")
    expect(tab.get_by_role("heading", name="An import of wine is held")).to_be_visible()
    assert server.search(q="kettle")["total"] == 30

    aisle.run("reject", "shoes", "toys")
    aisle.run("sources", "remove", "broken")
    press(tab, "Reject wine")
    press(tab, "Reject")
    expect(tab.get_by_text("Nothing needs attention")).to_be_visible()
    assert states(aisle)["wine"].items() >= {"status": "live", "offers": 100}.items()


def test_rolling_back_one_source_and_then_all(aisle, server, tab):
    for price in ("10.00", "11.00"):
        for source in ("acme", "outlet"):
            send(aisle, feed(5, price), source=source)
    open_console(tab, aisle, server, "main/review/releases")
    inspect_page(tab, "review-releases")
    send(aisle, feed(5, "12.00"))
    press(tab, "Go back to release 2")
    inspect_page(tab, "review-rollback")
    press(tab, "Roll back")
    expect_toast(tab, "Release 5 has gone live meanwhile")

    expect(tab.get_by_role("button", name="Go back to release 4")).to_be_visible()
    press(tab, "Go back to release 2")
    tab.get_by_label("What goes back").select_option("outlet")
    press(tab, "Roll back")
    expect(tab.get_by_role("button", name="Go back to release 5")).to_be_visible()
    assert (prices(aisle), prices(aisle, "outlet")) == ({"12.00"}, {"10.00"})

    press(tab, "Go back to release 4")
    press(tab, "Roll back")
    expect(tab.get_by_text("Rollback to release 4")).to_be_visible()
    assert (prices(aisle), prices(aisle, "outlet")) == ({"11.00"}, {"11.00"})


def test_a_source_is_found_among_thousands_imported_and_removed(aisle, server, tab):
    path = aisle.write("feeds/acme.csv", feed(10))
    sources = {f"merchant-{number}": {} for number in range(2000)} | {"zeta": {"path": str(path)}}
    configure(aisle, catalog={"currency": "EUR"}, sources=sources)
    open_console(tab, aisle, server, "main/review/sources")
    expect(tab.get_by_text("2,001 sources")).to_be_visible()
    tab.get_by_label("Find a source").fill("ACME")
    press(tab, "Import now zeta")
    expect_toast(tab, "with 10 offers from zeta")
    expect(tab.get_by_role("row").last).to_contain_text("Live")
    inspect_page(tab, "review-sources")

    tab.get_by_role("link", name="zeta").click()
    aisle.write("feeds/acme.csv", feed(11))
    press(tab, "Import now zeta")
    expect_toast(tab, "with 11 offers from zeta")
    press(tab, "Roll back zeta")
    press(tab, "Roll back")
    expect_toast(tab, "with 10 offers from zeta")
    press(tab, "Remove zeta")
    press(tab, "Remove")
    expect(tab.get_by_text("2,000 sources")).to_be_visible()
    tab.go_back()
    expect(tab.get_by_text("There is no such source")).to_be_visible()


def test_dead_letters_are_shown_replayed_and_discarded(aisle, postgres, tab):
    database = postgres.new_database()
    database.execute(
        "CREATE TABLE items (id int PRIMARY KEY, title text, price text)",
        f"INSERT INTO items VALUES (1, 'Mug', '7'), (2, $${HOSTILE}$$, 'ask'), (3, 'Cup', 'x')",
    )
    source = {
        "type": "postgres",
        "url": database.url,
        "query": "SELECT * FROM items",
        "watch": {"items": "id"},
    }
    configure(aisle, catalog={"currency": "EUR"}, sources={"shop": source})
    server = aisle.serve()
    wait_until(lambda: states(aisle)["shop"]["dead_letters"] == 2)
    open_console(tab, aisle, server, "main/review")
    tab.get_by_role("link", name="shop", exact=True).click()
    expect(tab.get_by_role("table", name="Dead letters")).to_contain_text("<script>")
    inspect_page(tab, "review-letters")
    tab.get_by_role("button", name="Show message").first.click()
    expect(tab.get_by_role("dialog")).to_contain_text("<script>alert(1)</script>")
    inspect_page(tab, "review-letter")
    tab.keyboard.press("Escape")

    press(tab, "Try all again")
    expect_toast(tab, "2 failed again")
    tab.get_by_role("button", name="Discard message").first.click()
    press(tab, "Discard")
    expect_toast(tab, "Discarded 1 message")
    assert states(aisle)["shop"]["dead_letters"] == 1


def test_a_file_that_fails_is_mapped_into_an_empty_folder(aisle, server, tab):
    open_console(tab, aisle, server, "main/review")
    inspect_page(tab, "review-empty")
    tab.get_by_role("link", name="Upload your first feed").click()
    expect(tab.get_by_text("Choose a file, or drop it here")).to_be_visible()
    inspect_page(tab, "upload-start")
    choose_file(tab, "Möbel Nord.csv", GERMAN.encode("windows-1252"))
    verdict = tab.locator("form [role=status]")

    def expect_problem(text):
        expect(verdict).to_contain_text(text)
        expect(verdict).not_to_contain_text("--")

    expect_problem("choose its encoding")
    expect(tab.get_by_label("Encoding")).to_have_attribute("aria-invalid", "true")
    tab.get_by_label("Encoding").select_option("windows-1252")
    expect_problem("Found no column for the id")
    expect(tab.get_by_role("table", name="Columns")).to_contain_text("Grün · Natur · Weiß")
    inspect_page(tab, "upload-unmapped")

    for column, field in [
        ("Artikel", "id"),
        ("Name", "brand"),
        ("Bezeichnung", "title"),
        ("Betrag", "price"),
    ]:
        tab.get_by_label(f"{column} becomes").select_option(field)
    expect_problem("choose how numbers and dates are written")
    tab.get_by_label("Numbers and dates").select_option("de-DE")
    expect_problem("choose the currency")
    press(tab, "Import")
    expect(tab.get_by_label("Currency")).to_be_focused()
    tab.get_by_label("Currency").select_option("EUR")
    tab.get_by_label("Language").select_option("de")
    expect(verdict).to_contain_text("The file gives 3 offers, and 1 row to be rejected")
    expect(tab.get_by_role("list", name="First offers")).to_contain_text("€2,450.00")
    expect(tab.get_by_role("alert")).to_have_count(0)
    inspect_page(tab, "upload-mapped")

    press(tab, "Import")
    expect(tab.get_by_role("heading", level=1)).to_have_text("mobel-nord")
    inspect_page(tab, "review-source-live")
    (hit,) = server.search(q="sofa")["hits"]
    assert (hit["title"], hit["brand"], hit["price"]) == (
        "Sofa Malmö, dreisitzig",
        "Jürgen",
        "2450.00",
    )

    tab.get_by_role("link", name="Upload a feed").click()
    choose_file(tab, "new.csv", csv_feed(3).encode())
    expect_problem("is to come from a column")
    expect(tab.get_by_label("Encoding")).to_have_value("windows-1252")
    press(tab, "Reset the mapping")
    expect(verdict).to_contain_text("It adds 3, changes 0 and removes 3")

    choose_file(tab, "pounds.csv", csv_feed(3, price="10.00 GBP").encode())
    expect_problem("is to come from a column")
    press(tab, "Reset the mapping")
    expect(verdict).to_contain_text("Shoppers will not see 3 of them")
    press(tab, "Import")
    unseen = "Shoppers do not see 3 offers whose currency has no exchange rate"
    expect(tab.locator(".toast")).to_contain_text(unseen)
    tab.get_by_role("link", name="Overview").click()
    tab.get_by_role("link", name="Exchange rates").click()
    expect(tab.locator("main .notice")).to_contain_text(unseen)


def test_an_upload_replaces_the_sample_shop_only_with_consent(tab, tmp_path):
    with sample_shop(tmp_path, offers=100) as (aisle, server):
        open_console(tab, aisle, server, "main/review/upload")
        rows = [
            {"id": i, "title": "Mug", "price": "5 EUR", "note": "x" * 21000} for i in range(1000)
        ]
        tab.locator("input[type=file]").set_input_files(aisle.write("large.json", json.dumps(rows)))
        expect(tab.get_by_text("The start of the file gives")).to_be_visible()
        press(tab, "Import")
        expect(tab.get_by_label("Replace the sample shop")).to_be_focused()
        tab.keyboard.press("Space")

        tab.route(re.compile(r"/large/upload\?"), lambda _: None)  # it never arrives
        press(tab, "Import")
        expect(tab.get_by_role("progressbar")).to_be_visible()
        press(tab, "Stop")
        expect(tab.get_by_role("progressbar")).to_be_hidden()
        tab.unroute_all()
        press(tab, "Import")
        expect_toast(tab, "with 1,000 offers from large")
        assert list(states(aisle)) == ["large"]


@pytest.mark.parametrize("kind", ["offers", "records"])
def test_hostile_text_in_a_dropped_file_stays_text(aisle, server, tab, kind):
    title = html.escape(HOSTILE_TITLE) if kind == "offers" else HOSTILE_TITLE

    def hostile_feed(price):
        header = ("id", "title", "category", "price", "image", "link", HOSTILE)
        script = "javascript:alert(3)"
        rows = [
            (f"{HOSTILE}{key}", title + price, HOSTILE, price, script, script, price)
            for key in ("", price)
        ]
        return table_of([header, *rows, ("", HOSTILE, "", HOSTILE, "", "", "")])

    configure(aisle, catalog={"currency": "EUR", "kind": kind})
    send(aisle, hostile_feed("10"))
    open_console(tab, aisle, server, "main/review/upload?source=acme")
    dropped = tab.evaluate_handle(
        """([text, name]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], name));
            return transfer;
        }""",
        [hostile_feed("99"), "<img src=x onerror=alert(4)>.csv"],
    )
    tab.locator(".review-drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(tab.get_by_role("list", name=f"First {kind}")).to_contain_text(HOSTILE_TITLE)
    expect(tab.get_by_role("table", name="Columns")).to_contain_text(HOSTILE)
    markup = tab.locator("main :is(script, img, [href^=javascript])")
    expect(markup).to_have_count(0)
    if kind == "records":
        inspect_page(tab, "upload-records")

    tab.get_by_label("Hold it for review").check()
    press(tab, "Import")
    expect(tab.get_by_text("Whoever imported it asked for a review")).to_be_visible()
    changes = tab.get_by_role("table", name="Sample changes")
    expect(changes).to_contain_text(HOSTILE_TITLE[:55] if kind == "offers" else HOSTILE)
    # The titles differ only at their ends.
    expect(changes).to_contain_text(re.compile("Title: ….*&amp;10 →  becomes ….*&amp;99"))
    expect(markup).to_have_count(0)
    if kind == "offers":
        inspect_page(tab, "review-hostile")
