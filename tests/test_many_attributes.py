"""Catalogs whose offers have few attributes each, out of thousands."""

import json

import pytest

from harness import bearer
from writing import Writes

NAMES = [f"spec_{number}" for number in range(5000)]


def test_a_table_may_have_more_columns_than_a_record_has_fields(aisle):
    header = ",".join([*NAMES, "id", "title", "price"])
    rows = ["oak" + "," * 5000 + "1,Desk,5 EUR", "," * 4999 + "12,2,Lamp,7 EUR"]
    aisle.run("import", aisle.write("wide.csv", "\n".join(["Our range", header, *rows, ""])))
    found = [(offer["title"], offer["attributes"]) for offer in aisle.export()]
    assert sorted(found) == [("Desk", {"spec_0": "oak"}), ("Lamp", {"spec_4999": "12"})]


def test_an_export_with_thousands_of_columns_can_be_imported_again(aisle):
    offers = [
        {"id": str(first), "title": "Desk", "price": "5 EUR"} | dict.fromkeys(NAMES[first::5], "x")
        for first in range(5)
    ]
    aisle.run("import", aisle.write("acme.jsonl", "".join(f"{json.dumps(o)}\n" for o in offers)))
    before = {offer["id"]: offer["attributes"] for offer in aisle.export()}
    table = aisle.run("export", "--format", "csv").stdout
    aisle.run("import", aisle.write("copy.csv", table))
    copies = [offer for offer in aisle.export() if offer["source"] == "copy"]
    assert {offer["id"]: offer["attributes"] for offer in copies} == before


@pytest.mark.parametrize(
    ("columns", "filled", "complaint"),
    [(50_001, 2, "wide.csv:1: the header has 50001"), (5000, 2001, "wide.csv:2: the record has")],
)
def test_a_table_is_still_held_to_the_limits_of_names_and_fields(aisle, columns, filled, complaint):
    header = ",".join(["id", "title", *(f"c{number}" for number in range(columns - 2))])
    row = ",".join(["x"] * filled + [""] * (columns - filled))
    feed = aisle.write("wide.csv", f"{header}\n{row}\n")
    assert complaint in aisle.run("import", feed, status=1).stderr


def test_suggested_names_follow_live_writes_and_hide_private_ones(aisle):
    aisle.run("import", aisle.write("acme.csv", "id,title,price,unit_cost\n1,Desk,5 EUR,2\n"))
    server = aisle.serve()
    writes = Writes(server, bearer(aisle, "admin"), "main")

    def guesses():
        warnings = server.search(facets=["matrial", "unit_cots"])["warnings"]
        return [warning.partition("did you mean ")[2] for warning in warnings]

    assert guesses() == ["", ""]
    writes.one("put", "api", "2", {"title": "Lamp", "price": "7 EUR", "material": "oak"})
    assert guesses() == ["material?", ""]
    writes.one("delete", "api", "2")
    assert guesses() == ["", ""]
