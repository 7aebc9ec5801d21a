"""Finds things in the storefront, as a shopper sees them."""

import json
import re
from urllib.parse import parse_qs, urlencode, urlsplit

from playwright.sync_api import expect

from browsing import settle


def visit(tab, server, **query):
    tab.goto(f"{server.url}/?{urlencode(query, doseq=True)}")
    settle(tab)


def address(tab):
    return parse_qs(urlsplit(tab.evaluate("location.href")).query)


def heading(tab):
    return tab.get_by_role("heading", level=1)


def search_box(tab):
    return tab.get_by_role("combobox", name="Search products")


def facet(tab, name):
    return tab.get_by_role("group", name=name, exact=True)


def tick(tab, name, value):
    facet(tab, name).get_by_role("checkbox", name=re.compile(f"^{re.escape(value)} ")).click()


def expect_hits(tab, answer):
    """The page shows what the API found."""
    expect(tab.locator(".total")).to_have_text(re.compile(f"^{answer['total']:,} products?$"))
    expect(tab.locator(".card-title")).to_have_text([hit["title"] for hit in answer["hits"]])
    settle(tab)


def counts_in(tab, name):
    rows = facet(tab, name).locator(".choice, a")
    pairs = [text.rsplit("\n", 1) for text in rows.all_inner_texts() if "\n" in text]
    return {label: int(count) for label, count in pairs}


def load(aisle, catalog, offers):
    feed = aisle.write("acme.jsonl", "".join(json.dumps(offer) + "\n" for offer in offers))
    aisle.run("import", feed, "--catalog", catalog)


def configure(aisle, catalog, **sections):
    aisle.run("apply", "-", "--catalog", catalog, stdin=json.dumps(sections))


def publish(aisle, catalog, slug, **members):
    page = aisle.write("page.json", json.dumps({"status": "published"} | members))
    aisle.run("pages", "put", slug, page, "--catalog", catalog)
