"""Catalogs of records, and declared types."""

import json
from datetime import UTC, datetime, timedelta
from random import Random
from xml.etree import ElementTree

import jsonschema_rs
import pytest

from harness import aisle_in, bearer, problem
from releasing import configure

BASE = "/v1/catalogs/main"
FIELDS = {
    "amount": "money",
    "fee": {"type": "money", "currency": "fee_currency"},
    "created_at": "time",
    "items": "integer",
    "rate": "number",
    "code": "text",
    "ok": "boolean",
}
CATALOG = {"kind": "records", "time_zone": "Europe/Berlin", "fields": FIELDS}
PAYMENTS = """\
ID,Amount,Currency,Created At,Status,Title,Price,Category,Items,Code,OK,Source,SKU
a,"1.234,50",eur,2027-06-01 00:30:00,draft,Blue kettle,dear,x > y,3,007,t,card,s1
b,(12.00),USD,2027-06-01T10:00:00.5Z,paid,,,x,1,7,no,,s2
c,-12 EUR,,2027-06-01T10:00:00Z,paid,,,,,,,,
d,1500,JPY,2027-06-01 12:00:00.55+02,paid,=1+1,,,,,,,
e,0.00000001,btc,2027-06-01T22:00:00Z,deleted,,,,,,,,
"""
FIRST = {
    "source": "pay",
    "id": "a",
    "amount": "1234.50",
    "category": "x > y",
    "code": "007",
    "created_at": "2027-05-31T22:30:00Z",
    "currency": "EUR",
    "items": 3,
    "ok": True,
    "price": "dear",
    "sku": "s1",
    "attributes.source": "card",
    "status": "draft",
    "title": "Blue kettle",
}


def load(aisle, text=PAYMENTS, *options, name="pay.csv", **settings):
    configure(aisle, catalog=CATALOG | settings)
    return aisle.run("import", aisle.write(name, text), *options)


def by_id(aisle, *names):
    found = {record.pop("id"): record for record in aisle.export()}
    return {key: tuple(record.get(name) for name in names) for key, record in found.items()}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("records")) as aisle:
        load(aisle)
        configure(aisle, api={"public": True, "private_fields": ["price", "sku"]})
        yield aisle, aisle.serve(), bearer(aisle, "admin")


def ids(served, key=None, **parameters):
    reply = served[1].get(f"{BASE}/search", key or served[2], **parameters)
    assert reply.status == 200, reply.text
    return "".join(hit["id"] for hit in reply.json["hits"])


def test_no_column_has_a_meaning_of_its_own(served):
    aisle, server, admin = served
    assert aisle.export()[0] == FIRST
    assert server.get(f"{BASE}/offers/pay/a", admin).json == FIRST
    answer = server.get(f"{BASE}/search", admin, facets="status,category", limit=1).json
    assert (answer["total"], answer["hits"]) == (5, [FIRST])
    assert [each["value"] for each in answer["facets"]["category"]] == ["x", "x > y"]
    assert "warnings" not in answer


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("amount < 0", "bc"),
        ('amount = "1234.5"', "a"),
        ("amount > 0 AND amount < 0.000000011", "e"),
        ("created_at = 2027-06-01", "abcd"),
        ("created_at > 2027-06-01", "e"),
        ("created_at = 2027-06-01T12:00:00", "c"),
        ("created_at > 2027-06-01T12:00:00+02:00", "bde"),
        ("created_at <= 2027-06-01T10:00:00.50Z", "abc"),
        ("created_at <= 9999-12-31", "abcde"),
        ("code = 007", "a"),
        ("code IN [7]", "b"),
        ("ok = false", "b"),
        ("category = x", "b"),
        ("price = dear AND attributes.source = card AND source = pay", "a"),
    ],
)
def test_filters_follow_the_types(served, condition, expected):
    assert ids(served, filter=condition) == expected


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"filter": "amount = much"}, "write a number"),
        ({"filter": "created_at > 5"}, "is not a time"),
        ({"filter": "ok = 2"}, "write true or false"),
        ({"filter": "code > 2"}, "declared as text"),
        ({"filter": "status > 2027-06-01"}, "declare it as one"),
        ({"channel": "us"}, "not sold on channels"),
        ({"variants": "status"}, "no variants"),
        ({"near": "1,2"}, "location: geo"),
    ],
)
def test_what_makes_no_sense_is_refused(served, parameters, words):
    assert words in problem(served[1].get(f"{BASE}/search", served[2], **parameters), 400)["detail"]


def test_sorts_and_words(served):
    assert ids(served, sort="created_at:asc") == "acbde"
    assert ids(served, sort="amount:desc") == "daebc"
    assert ids(served, q="kettle") == "a"
    assert ids(served, q="1500", relax="false") == ids(served, q="2027", relax="false") == ""


def test_highlights_and_views(served):
    _, server, admin = served
    (hit,) = server.get(f"{BASE}/search", admin, q="kettle", highlight="true", view="list").json[
        "hits"
    ]
    assert hit.pop("highlight")["attributes"]["title"] == "Blue <mark>kettle</mark>"
    assert hit == FIRST


def test_nothing_is_public(served):
    _, server, admin = served
    for path in ("search", "offers/pay/a", "offers?ids=pay/a", "suggest?q=k", "facets/status"):
        problem(server.get(f"{BASE}/{path}"), 401)
    assert server.get(f"{BASE}/search", admin).headers["Cache-Control"].startswith("private")


def test_a_key_is_kept_to_its_filter_and_the_public_fields(served):
    aisle, server, _ = served
    key = bearer(aisle, "search", "--filter", "created_at < 2027-06-01T10:00:00.1Z AND price != x")
    assert ids(served, key) == "ac"
    assert ids(served, key, filter="price EXISTS OR sku EXISTS") == ""
    assert (
        ids(served, key, q="dear", relax="false") == ids(served, key, q="s1", relax="false") == ""
    )
    assert set(FIRST) - set(server.get(f"{BASE}/offers/pay/a", key).json) == {"price", "sku"}
    problem(server.get(f"{BASE}/offers/pay/b", key), 404)
    unfit = bearer(aisle, "search", "--filter", "NOT amount = much")
    problem(server.get(f"{BASE}/search", unfit), 403)


def test_answers_are_as_described_and_work_as_xml(served):
    _, server, admin = served
    components = server.get("/openapi.json").json["components"]
    answer = server.get(f"{BASE}/search", admin).json
    schema = {"$ref": "#/components/schemas/SearchResult", "components": components}
    jsonschema_rs.validate(schema, answer)
    tree = ElementTree.fromstring(server.get(f"{BASE}/search", admin, format="xml").body)
    assert next(tree.iter("amount")).text == "1234.50"


def test_what_only_offers_have_is_refused(served):
    aisle, server, admin = served
    for path in ("prices", "pricing/rules", "products/x", "jobs"):
        assert "holds records" in problem(server.get(f"{BASE}/{path}", admin), 400)["detail"]
    assert "holds records" in aisle.run("prices", status=2).stderr
    assert "holds records" in aisle.run("export", "--format", "google-xml", status=2).stderr
    for section, words in [
        ({"pricing": {"channels": {"us": {"currency": "USD"}}}}, "no prices"),
        ({"catalog": {"language": "de"}}, "cannot change its kind"),
        ({"search": {"rules": [{"id": "r", "filter": "amount = much"}]}}, "write a number"),
    ]:
        assert words in aisle.run("apply", "-", stdin=json.dumps(section), status=1).stderr


def test_the_table_shows_the_records_fields(served):
    page = served[0].run("search", "--fields", "amount,currency", "--limit", "2").stdout
    assert [line.split() for line in page.splitlines()[:2]] == [
        ["id", "amount", "currency", "source"],
        ["a", "1234.50", "EUR", "pay"],
    ]
    assert "2 of 5 records" in page


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_export_imports_again(served, aisle, form):
    load(aisle, served[0].run("export", "--format", form).stdout, name=f"pay.{form}")
    assert aisle.export() == served[0].export()


SPELLINGS = {
    "amount": {
        "-$1,234.5": "-1234.50",
        "12,00-": "-12.00",
        "$(3)": "-3.00",
        "USD -7": "-7.00",
        "\u22125": "-5.00",
        "-0": "0.00",
        "49,-": "49.00",
        "999999999999999999.123456789012345678": "999999999999999999.123456789012345678",
        "N/A": None,
    },
    "created_at": {
        "2027-10-31 02:30:00": "2027-10-31T00:30:00Z",
        "2027-03-28 02:30:00.000100": "2027-03-28T01:30:00.0001Z",
        "2027-01-01": "2026-12-31T23:00:00Z",
        "31.12.2027 1:05:09.5 PM": "2027-12-31T12:05:09.5Z",
        "1800000000": "2027-01-15T08:00:00Z",
        "1800000000250": "2027-01-15T08:00:00.25Z",
        "1800000000.000000001": "2027-01-15T08:00:00.000000001Z",
        "0000-00-00 00:00:00": None,
    },
    "items": {"1,250": 1250, "4.0": 4},
    "rate": {"2.5e3": 2500, "-0.50": -0.5},
}
UNFIT = {
    "amount": ["abc", "--5", "(-5)", "5 (USD)", "((5))", "5 CR", "£5 EUR", "1" * 19, "ABC1"],
    "created_at": ["2027-02-29", "12", "soon"],
    "items": ["1.5"],
    "rate": ["5 kg"],
    "ok": ["maybe"],
}


def test_values_as_people_write_them(aisle):
    rows = [{"id": text, name: text} for name, table in SPELLINGS.items() for text in table]
    bad = [{"id": f"!{text}", name: text} for name, texts in UNFIT.items() for text in texts]
    ended = load(aisle, json.dumps(rows + bad, indent=1), "--currency", "USD", name="pay.json")
    found = {record["id"]: record for record in aisle.export()}
    assert set(found) == {row["id"] for row in rows}
    for name, table in SPELLINGS.items():
        assert {text: found[text].get(name) for text in table} == table
    assert 'amount "abc" is not money' in ended.stderr


def test_times_of_any_year_keep_their_day(aisle):
    random = Random(8)
    start = datetime(1, 1, 2, tzinfo=UTC)
    times = [start + timedelta(seconds=random.randrange(9997 * 365 * 86400)) for _ in range(300)]
    times += [datetime(year, 12, 31, 23, tzinfo=UTC) for year in (4, 1900, 1969, 2000, 2028)]
    load(aisle, "id,created_at\n" + "".join(f"{n},{t.isoformat()}\n" for n, t in enumerate(times)))
    expected = {str(n): (t.isoformat().replace("+00:00", "Z"),) for n, t in enumerate(times)}
    assert by_id(aisle, "created_at") == expected


def test_json_numbers_keep_every_digit(aisle):
    text = '{"id": 1, "amount": 123456789012345678.12345678, "fee": 1.234, '
    text += '"variants": [{"price": 1}], "items": [{"id": 2}, {"id": 3}]}'
    load(aisle, text, "--locale", "de-DE", name="pay.jsonl")
    assert by_id(aisle, "amount", "fee") == {"1": ("123456789012345678.12345678", "1.234")}


def test_an_ambiguous_amount_is_never_guessed(aisle):
    configure(aisle, catalog=CATALOG)
    feed = aisle.write("pay.csv", "id,amount,currency\n1,-1.234,EUR\n")
    assert 'amount "1.234" could mean 1234 or 1.234' in aisle.run("import", feed, status=1).stderr
    load(aisle, "id,amount,currency\n1,-1.234,KWD\n")
    assert by_id(aisle, "amount") == {"1": ("-1.234",)}
    load(aisle, 'id,amount,currency\n1,-1.234,EUR\n2,"0,5",EUR\n')
    assert by_id(aisle, "amount") == {"1": ("-1234.00",), "2": ("0.50",)}


def test_a_row_of_totals_is_no_record(aisle):
    rows = "```\nid,amount,currency,status\nsum,1,EUR,paid\n2,2,Bob's,paid\nTotal,3,EUR,\n```\n"
    said = load(aisle, rows).stderr
    assert list(by_id(aisle)) == ["sum"]
    assert 'pay.csv:4: currency "Bob\'s" is no currency' in said
    assert 'pay.csv:5: id "Total" looks like' in said


def test_rules_and_supplements(aisle):
    rules = [
        {"rename": {"betrag": "amount"}},
        {"drop_if": "created_at < 2027-01-01"},
        {"set": {"availability": "soon"}, "if": "amount > 100"},
    ]
    orders = aisle.write("o.csv", "Nr;Betrag;created_at\n1;1.234;1.2.2027\n2;5;1.2.2026\n3;6;\n")
    fees = aisle.write("f.csv", "id,fee,title\n1,2 USD,Gift\n")
    sources = {
        "orders": {"path": str(orders), "locale": "de-DE", "map": {"id": "Nr"}, "rules": rules},
        "fees": {"path": str(fees), "role": "supplement"},
    }
    configure(aisle, catalog=CATALOG | {"currency": "EUR"}, sources=sources)
    aisle.run("import")
    assert by_id(aisle, "amount", "currency", "availability", "fee", "fee_currency", "title") == {
        "1": ("1234.00", "EUR", "soon", "2.00", "USD", "Gift"),
        "3": ("6.00", "EUR", None, None, None, None),
    }


def test_writes(aisle):
    configure(aisle, catalog=CATALOG)
    server, key = aisle.serve(), bearer(aisle, "write")
    path = f"{BASE}/offers/api/1"
    body = {"amount": "5 kwd", "status": "draft", "version": "2", "tags": ["a", "b"], "stock": "x"}
    assert server.request("PUT", path, body, key).status == 201
    patch = {"status": "paid", "price": "low", "stock": None, "created_at": "2027-01-01T01:00"}
    assert server.request("PATCH", path, patch, key).status == 200
    refusal = problem(server.request("PATCH", path, {"items": 1.5}, key), 400)
    assert "not a whole number" in refusal["detail"]
    lines = [
        {"op": "patch", "source": "api", "id": "1", "offer": {"stock": 4}},
        {"op": "put", "source": "api", "id": "2", "offer": {"amount": "much"}},
        {"op": "put", "source": "api", "id": "3", "offer": {}},
        {"op": "delete", "source": "api", "id": "3"},
    ]
    report = server.post(
        f"{BASE}/offers/bulk", "\n".join(map(json.dumps, lines)).encode(), key
    ).json
    assert (report["applied"], [each["line"] for each in report["errors"]]) == (3, [2])
    assert aisle.export() == [
        {"source": "api", "id": "1", "amount": "5.000", "currency": "KWD", "price": "low"}
        | {"created_at": "2027-01-01T00:00:00Z", "status": "paid", "stock": "4"}
        | {"tags": ["a", "b"], "version": "2"}
    ]


def test_a_change_of_types_rebuilds_feeds_and_writes(aisle):
    load(aisle, 'id,amount,at\n1,"1.234,5",1.2.2027\n', "--locale", "de-DE", fields={})
    (aisle.folder / "pay.csv").unlink()
    line = {"op": "put", "source": "api", "id": "2", "offer": {"amount": "(7) EUR", "at": "never"}}
    aisle.run("write", "-", stdin=json.dumps(line))
    before = by_id(aisle, "amount", "at")
    configure(aisle, catalog={"kind": "records", "fields": {"amount": "money", "at": "time"}})
    after = {"1": ("1234.50", "2027-02-01T00:00:00Z"), "2": ("-7.00", None)}
    assert by_id(aisle, "amount", "at") == after
    assert aisle.json("search", "--filter", "amount < 0 OR at = 2027-02-01")["total"] == 2
    configure(aisle, catalog={"kind": "records"})
    assert by_id(aisle, "amount", "at") == before


def test_offers_may_declare_attributes(aisle):
    configure(aisle, catalog={"fields": {"deposit": "money", "released": "time"}})
    feed = "id,title,price,deposit,released\n1,Keg,9 EUR,5,2027-06-01\n2,Can,1 EUR,5 USD,\n"
    assert aisle.json("import", aisle.write("a.csv", feed))["sources"][0]["rejected"] == 1
    (hit,) = aisle.json("search", "--filter", "released < 2028-01-01")["hits"]
    assert hit["attributes"] == {"deposit": "5.00", "released": "2027-06-01T00:00:00Z"}
    patch = {"op": "patch", "source": "a", "id": "1", "offer": {"deposit": "6 USD"}}
    assert "another currency" in aisle.run("write", "-", stdin=json.dumps(patch), status=1).stderr
    change = json.dumps({"catalog": {"kind": "records"}})
    assert "already holds offers" in aisle.run("apply", "-", stdin=change, status=1).stderr


@pytest.mark.parametrize(
    ("catalog", "words"),
    [
        ({"fields": {"amount": "mony"}}, "catalog.fields.amount"),
        ({"fields": {"price": "money"}}, "price is a built-in field"),
        ({"fields": {"a": {"type": "money", "currency": "EUR"}}}, "names the field"),
        ({"fields": {"a": {"type": "geo", "lat": "x"}}}, "lon: longitude"),
        ({"fields": {"A b": "time", "a_b": "text"}}, "twice"),
        ({"time_zone": "Mars/Base"}, "catalog.time_zone"),
    ],
)
def test_a_wrong_declaration_is_refused(aisle, catalog, words):
    assert words in aisle.run("apply", "-", stdin=json.dumps({"catalog": catalog}), status=1).stderr


def test_a_value_that_reads_id_is_not_taken_for_the_header(aisle):
    aisle.run("apply", "-", stdin="catalog: {kind: records}")
    rows = "number,city,state\n1,Austin,TX\n2,Boise,ID\n3,Reno,NV\n"
    refusal = aisle.run("import", aisle.write("orders.csv", rows), status=1).stderr
    assert "the columns are number, city, state" in refusal
    aisle.run("import", aisle.write("orders.csv", "Account,7\nid,city\n1,Boise\n"))
    assert [record["city"] for record in aisle.export()] == ["Boise"]
