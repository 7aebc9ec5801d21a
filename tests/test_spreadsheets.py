"""No CSV that the program writes has a formula, and those that it reads back lose nothing."""

import csv
import io
import json
import re

import pytest

from harness import aisle_in, bearer
from releasing import configure

MAIN = "/v1/catalogs/main"
FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "-2+3", '=HYPERLINK("x","y")']
LOOKALIKES = ["'=1+1", "''@A1", "'-5", "'12", "'tis", "-5.5", "-"]
TEXTS = FORMULAS + LOOKALIKES


def cells_of(text):
    """Every cell, of which a spreadsheet would run none."""
    cells = {cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row}
    risky = {cell for cell in cells if re.match(r"[\t\r]|\s*[=+@-]", cell)}
    assert {cell for cell in risky if not re.fullmatch(r"-[\d.]*", cell)} == set()
    return cells


def guarded(texts):
    return {f"'{text}" for text in texts}


def lines_of(items):
    return "".join(json.dumps(item) + "\n" for item in items)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("spreadsheets")) as aisle:
        offers = [
            {"id": text, "title": text, "price": "5 EUR", "note": text, "low": "-2.5"}
            for text in TEXTS
        ]
        aisle.run("import", aisle.write("acme.jsonl", lines_of(offers)), "--source=-acme")
        configure(aisle, pricing={"channels": {"-de": {"currency": "EUR"}}})
        yield aisle, aisle.serve(), bearer(aisle, "admin")


@pytest.mark.parametrize("kind", ["offers", "records"])
def test_an_export_is_safe_and_imports_as_it_was(aisle, kind):
    items = [{"id": text, "title": text, "price": "5 EUR", "note": text} for text in TEXTS]
    for catalog in ("main", "copy"):
        configure(aisle, "--catalog", catalog, catalog={"kind": kind})
    aisle.run("import", aisle.write("acme.jsonl", lines_of(items)))
    written = aisle.run("export", "--format=csv").stdout
    assert cells_of(written) >= guarded(FORMULAS) | {"-5.5", "'tis"}

    aisle.run("import", aisle.write("acme.csv", written), "--catalog=copy")
    assert aisle.export("--catalog=copy") == aisle.export()
    assert {item["id"] for item in aisle.export()} == set(TEXTS)


def test_prices(shop):
    assert cells_of(shop[0].run("prices").stdout) >= guarded([*FORMULAS, "-acme", "-de"])


def test_fixed_prices_are_safe_and_load_as_they_were(shop):
    aisle, server, admin = shop
    listed = aisle.run("prices", "--channel=-de").stdout
    rows = [row | {"price": "3.00"} for row in csv.DictReader(io.StringIO(listed))]
    text = io.StringIO()
    writer = csv.DictWriter(text, ["channel", "source", "id", "price"], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    aisle.run("fixed-prices", "load", "-", stdin=text.getvalue())

    written = aisle.run("fixed-prices", "export").stdout
    assert cells_of(written) >= guarded([*FORMULAS, "-acme", "-de"])
    assert server.get(f"{MAIN}/pricing/fixed-prices/export", admin).text == written
    aisle.run("fixed-prices", "load", "-", stdin=written)
    assert aisle.run("fixed-prices", "export").stdout == written
    sold = {offer["id"]: offer["price"] for offer in aisle.export("--channel=-de")}
    assert sold == dict.fromkeys(TEXTS, "3.00")


def test_aggregations_and_their_headers(shop):
    aisle, server, admin = shop
    asked = {"group_by": ["note", "@absent"], "sum": ["low"], "format": "csv"}
    served = server.post(f"{MAIN}/aggregate", asked, admin).text
    printed = aisle.run("aggregate", "--group-by=note,@absent", "--sum=low", "--format=csv").stdout
    assert cells_of(served) == cells_of(printed) >= guarded(FORMULAS) | {"-2.5", "sum_low"}


def test_reports(shop):
    aisle, server, admin = shop
    events = [{"id": text, "type": "search", "query": text, "results": 0} for text in FORMULAS]
    events += [{"id": "click", "type": "click", "source": "-acme", "offer": "=1+1"}]
    assert server.post(f"{MAIN}/events", {"events": events}, admin).json["errors"] == []
    queries = guarded(text.lower() for text in FORMULAS)
    for name, expected in (("no-results", queries), ("by-merchant", {"'-acme"})):
        served = server.get(f"{MAIN}/reports/{name}", admin, format="csv").text
        assert served == aisle.run("events", "report", name, "--format=csv").stdout
        assert cells_of(served) >= expected


def test_rejected_rows_also_where_they_start_with_a_tab(aisle):
    rows = [f"{i}\tShirt\t5 EUR" for i in range(20)] + ["\tNo id\t5 EUR", "=1+1\tHat\t@ask"]
    aisle.run("import", aisle.write("acme.tsv", "id\ttitle\tprice\n" + "\n".join(rows)))
    printed = aisle.run("review", "acme", "--rejected").stdout
    assert cells_of(printed) >= {"'=1+1", "'@ask", "'\tNo id\t5 EUR"}
    served = aisle.serve().get(f"{MAIN}/sources/acme/rejected", bearer(aisle, "admin"))
    assert served.text == printed
