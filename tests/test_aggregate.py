"""POST /aggregate and `aisle aggregate`. test_aggregate_postgres.py checks their arithmetic."""

import csv
import json
from collections import Counter
from decimal import Decimal, localcontext

import pytest

from harness import aisle_in, bearer, problem
from writing import Writes

FIELDS = {"amount": "money", "created_at": "time", "units": "number", "note": "text"}
PAYMENTS = """id,amount,currency,status,created_at,units,note,count
1,0.10,EUR,paid,2025-10-25T23:30:00Z,1,first order,a
2,0.20,eur,Paid,2025-10-26T00:30:00Z,1.0,=1+1,a
3,-5.05,EUR,paid,2025-10-26T01:30:00.25Z,2,refund order,b
4,1980,JPY,declined,2025-10-29T12:00:00Z,3,,b
5,1.005,KWD,paid,,,,b
6,7,,pending,2025-10-29T12:00:00Z,,,b
"""
OFFERS = [
    {"id": "1", "group_id": "a", "price": "10.00", "categories": ["TV > LED", "TV > Sale"]},
    {"id": "2", "group_id": "a", "price": "20.00", "categories": ["tv > led"], "weight": "2.5"},
    {"id": "3", "price": "5.50", "categories": ["Audio", "TV > LED"], "weight": "heavy"},
    {"id": "4", "stock": 4, "weight": ["1", "2"], "added": "2025-01-31"},
]


def load_records(aisle, catalog, text, fields=FIELDS):
    config = json.dumps({"catalog": {"kind": "records", "fields": fields}})
    aisle.run("apply", "-", "--catalog", catalog, stdin=config)
    aisle.run("import", aisle.write(f"{catalog}.csv", text), "--catalog", catalog)


class Asker:
    def __init__(self, aisle):
        self.aisle = aisle
        self.admin = bearer(aisle, "admin")
        self.server = aisle.serve()

    def send(self, catalog="payments", headers=None, **request):
        path = f"/v1/catalogs/{catalog}/aggregate"
        return self.server.connect().post(path, request, self.admin | (headers or {}))

    def rows(self, catalog="payments", **request):
        reply = self.send(catalog, **request)
        assert reply.status == 200, reply.text
        assert all(list(row) == reply.json["columns"] for row in reply.json["rows"])
        return [tuple(row.values()) for row in reply.json["rows"]]


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    offers = "".join(json.dumps(offer | {"title": "Set"}) + "\n" for offer in OFFERS)
    channels = {"half": {"currency": "EUR"}}
    sale = {"id": "s", "type": "discount", "percent": "50", "channels": ["half"]}
    with aisle_in(tmp_path_factory.mktemp("aggregate")) as aisle:
        load_records(aisle, "payments", PAYMENTS)
        aisle.run("import", aisle.write("shop.jsonl", offers), "--currency", "EUR")
        aisle.run(
            "apply", "-", stdin=json.dumps({"pricing": {"channels": channels, "rules": [sale]}})
        )
        yield Asker(aisle)


def test_money_is_never_summed_across_currencies(ask):
    assert ask.rows(sum=["amount"], mean=["amount"], decimals=3) == [
        ("EUR", 3, "-4.75", "-1.583"),
        ("JPY", 1, "1980", "1980.000"),
        ("KWD", 1, "1.005", "1.005"),
        (None, 1, "7", "7.000"),
    ]
    assert ask.rows(sum=["units"], distinct=["units", "status"]) == [(6, 3, 3, "7")]


def test_a_repeated_hour_is_two_buckets_and_its_day_is_one(ask):
    berlin = {"time_zone": "Europe/Berlin", "filter": 'currency = "EUR"'}

    assert ask.rows(group_by=["created_at:hour"], **berlin) == [
        ("2025-10-26T01:00:00+02:00", 1),
        ("2025-10-26T02:00:00+02:00", 1),
        ("2025-10-26T02:00:00+01:00", 1),
    ]
    assert ask.rows(group_by=["created_at:day"], **berlin) == [("2025-10-26", 3)]
    assert ask.rows(min=["created_at"], max=["created_at"], **berlin) == [
        (3, "2025-10-25T23:30:00Z", "2025-10-26T01:30:00.25Z")
    ]


def test_empty_buckets_are_filled_for_each_other_value(ask):
    days = {"group_by": ["created_at:day"], "filter": 'currency IN ["EUR", "JPY"]'}
    rows = ask.rows(sum=["amount"], min=["amount"], **days)

    assert len(rows) == 10
    assert rows[4:6] == [
        ("2025-10-27", "EUR", 0, "0.00", None),
        ("2025-10-27", "JPY", 0, "0", None),
    ]
    assert len(ask.rows(fill=False, **days)) == 3
    assert ask.rows(group_by=["units:0..1..2.5..3"]) == [
        ("0..1", 0),
        ("1..2.5", 3),
        ("2.5..3", 0),
        ("3..", 1),
        (None, 2),
    ]


def test_since_and_until_bound_the_calendar_on_its_own_clocks(ask):
    span = {"since": "2025-10-24", "until": "2025-10-26", "time_zone": "America/New_York"}
    skipped = {
        "since": "2025-03-30T01:00",
        "until": "2025-03-30T04:00",
        "time_zone": "Europe/Berlin",
    }

    assert ask.rows(group_by=["created_at:day"], **span) == [("2025-10-24", 0), ("2025-10-25", 3)]
    assert ask.rows(group_by=["created_at:hour"], **skipped) == [
        ("2025-03-30T01:00:00+01:00", 0),
        ("2025-03-30T03:00:00+02:00", 0),
    ]
    assert ask.rows(group_by=["created_at:quarter"], since="2025-02-01", until="2026-01-01") == [
        ("2025-01-01", 0),
        ("2025-04-01", 0),
        ("2025-07-01", 0),
        ("2025-10-01", 5),
    ]


def test_words_ratios_and_the_first_rows(ask):
    rate = {"numerator": 'status = "paid"', "denominator": 'status != "pending"'}
    best = ask.send(group_by=["status"], sum=["units"], sort=["sum_units:desc"], limit=2).json

    assert ask.rows(q="order") == [(2,)]
    assert ask.rows(q="ordre") == [(0,)]
    assert ask.rows(**rate) == [(6, 4, 5, "0.800000")]
    assert ask.rows(filter='status = "pending"', **rate) == [(1, 0, 0, None)]
    assert [row["status"] for row in best["rows"]] == ["paid", "declined"]
    assert (best["total"], best["buckets"]) == (6, 3)


def test_a_percentile_s_rank_is_exact(aisle):
    load_records(aisle, "main", "id,units\n" + "".join(f"{i},{i}\n" for i in range(1, 101)))
    answer = aisle.json(
        "aggregate", "--percentiles", "units:7,units:7.01", "--percentiles", "units:0"
    )

    assert answer["rows"] == [{"count": 100, "p7_units": "7", "p7.01_units": "8", "p0_units": "1"}]


def test_sums_are_exact_on_both_sides_of_what_fits_in_32_bits_of_thousandths(aisle):
    edges = ["2147483.646", "2147483.647", "2147483.648", "2147483.649", "0.001", "0.0009", "0"]
    values = [sign + edge for edge in edges for sign in ("", "-")]
    rows = [(f"g{i}", value) for i, value in enumerate(values)] * 3 + [("all", v) for v in edges]
    text = "".join(f"{i},{group},{value}\n" for i, (group, value) in enumerate(rows))
    load_records(aisle, "main", "id,kind,size\n" + text, {})
    found = aisle.json("aggregate", "--group-by", "kind", "--sum", "size")["rows"]

    assert {row["kind"]: Decimal(row["sum_size"]) for row in found} == {
        kind: sum(Decimal(value) for group, value in rows if group == kind) for kind, _ in rows
    }


@pytest.mark.parametrize("sign", ["", "-"])
def test_a_sum_past_128_bits_is_exact_and_a_longer_value_is_refused(aisle, sign):
    large = f"{sign}{'9' * 20}.{'9' * 18}"
    text = "id,size\n" + "".join(f"{i},{large}\n" for i in range(7)) + f"long,1{'0' * 20}\n"
    load_records(aisle, "main", text, {})
    (row,) = aisle.json("aggregate", "--sum", "size", "--filter", 'id != "long"')["rows"]

    with localcontext(prec=60):
        assert Decimal(row["sum_size"]) == 7 * Decimal(large)
    for flags in (["--sum", "size"], ["--group-by", "size:0..1"]):
        assert "at most 20 digits" in aisle.run("aggregate", *flags, status=2).stderr


def test_offers_count_once_in_each_of_their_groups(ask):
    assert ask.rows("main", group_by=["category:1"], distinct=["product"], sum=["price"]) == [
        ("Audio", "EUR", 1, 1, "5.50"),
        ("TV", "EUR", 3, 2, "35.50"),
        (None, "EUR", 1, 1, "0.00"),
    ]
    assert ask.rows("main", group_by=["price:5..10"], channel="half", max=["discount_percent"]) == [
        ("..5", "EUR", 1, "50"),
        ("5..10", "EUR", 1, "50"),
        ("10..", "EUR", 1, "50"),
        (None, "EUR", 1, None),
    ]
    assert ask.rows("main", group_by=["added:month"]) == [("2025-01-01", 1), (None, 3)]


def test_what_could_mislead_gets_a_warning(ask):
    answer = ask.send("main", sum=["weight", "wieght"]).json
    (untyped,) = ask.send(max=["count"], filter='count = "none"').json["warnings"]

    assert answer["rows"] == [{"count": 4, "sum_weight": "5.5", "sum_wieght": "0"}]
    assert "1 of the values of weight is no plain number" in answer["warnings"][0]
    assert "did you mean weight?" in answer["warnings"][1]
    assert "currencies are not kept apart" in untyped


@pytest.mark.parametrize(
    ("request_", "parameter", "words"),
    [
        ({"group_by": ["a", "b", "c", "d"]}, "group_by", "at most 3"),
        ({"group_by": ["created_at:fortnight"]}, "group_by", "hour, day, week"),
        ({"group_by": ["units:5..1"]}, "group_by", "rising numbers"),
        ({"group_by": ["amount:day"]}, "group_by", "has the type money"),
        ({"group_by": ["created_at:1..2"]}, "group_by", "has the type time"),
        ({"group_by": ["count"]}, "group_by", "attributes.count"),
        ({"group_by": ["created_at:hour"], "since": "2000-01-01"}, "group_by", "100000 buckets"),
        ({"group_by": ["status"], "since": "2025-01-01"}, "since", "bounds a calendar"),
        ({"group_by": ["created_at:day"], "until": "soon"}, "until", "such as"),
        ({"time_zone": "Mars/Olympus"}, "time_zone", "unknown time zone"),
        ({"sum": ["note"]}, "sum", "has the type text"),
        ({"mean": ["created_at"]}, "mean", "has the type time"),
        ({"percentiles": ["amount:101"]}, "percentiles", "from 0 to 100"),
        ({"numerator": "status ="}, "numerator", "expected"),
        ({"sort": ["sum_amount"]}, "sort", "with one of count"),
        ({"format": "pdf"}, "format", "json, xml or csv"),
    ],
)
def test_a_wrong_request_names_the_way_out(ask, request_, parameter, words):
    refusal = problem(ask.send(**request_), 400)

    assert refusal["parameter"] == parameter
    assert words in refusal["detail"]


def test_tables_csv_and_xml(ask):
    flags = ("aggregate", "--catalog", "payments", "--group-by", "note", "--sum", "amount")
    request = {"group_by": ["note"], "sum": ["amount"]}
    reply = ask.send(headers={"Accept": "text/csv"}, **request)

    assert reply.headers["Content-Type"] == "text/csv; charset=utf-8"
    assert reply.text == ask.send(format="csv", **request).text
    assert reply.text == ask.aisle.run(*flags, "--format", "csv").stdout
    assert list(csv.reader(reply.text.splitlines()))[:4] == [
        ["note", "currency", "count", "sum_amount"],
        ["'=1+1", "EUR", "1", "0.20"],
        ["first order", "EUR", "1", "0.10"],
        ["refund order", "EUR", "1", "-5.05"],
    ]
    assert "refund order  EUR           1       -5.05" in ask.aisle.run(*flags).stdout
    assert "<sum_amount>-5.05</sum_amount>" in ask.send(format="xml", **request).text
    assert "wieght" in ask.send("main", format="csv", sum=["wieght"]).headers["Aisle-Warning"]


def test_patched_stock_and_prices_count_at_once(aisle):
    aisle.run("import", aisle.write("shop.csv", "id,title,price,stock\n1,A,1 EUR,2\n2,B,2 EUR,3\n"))
    ask = Asker(aisle)
    writes = Writes.to(aisle, ask.server)

    assert ask.rows("main", sum=["stock", "price"]) == [("EUR", 2, "5", "3.00")]
    writes.one("patch", "shop", "1", {"stock": 40, "price": "1.25"})
    writes.one("put", "shop", "3", {"title": "C", "stock": 100})
    writes.one("delete", "shop", "2")
    assert ask.rows("main", sum=["stock", "price"]) == [("EUR", 2, "140", "1.25")]


@pytest.mark.slow
def test_many_groups_across_segments(aisle):
    count = 110_000
    rows = [(i, f"c{i * i % 40_009}", f"m{i % 50}") for i in range(count)]
    load_records(
        aisle, "main", "id,customer,shop\n" + "".join("{},{},{}\n".format(*r) for r in rows)
    )
    ask = Asker(aisle)
    pairs = Counter(row[1:] for row in rows)
    best = sorted(pairs.items(), key=lambda pair: (-pair[1], pair[0]))[:5]
    top = ask.rows("main", group_by=["customer", "shop"], sort=["count:desc"], limit=5)

    assert top == [(*pair, times) for pair, times in best]
    assert ask.rows("main", distinct=["customer", "id"]) == [(count, 20_005, count)]
    assert dict(row[::2] for row in ask.rows("main", group_by=["shop"], distinct=["customer"])) == (
        Counter(shop for _, shop in pairs)
    )
    assert "with limit" in problem(ask.send("main", group_by=["id"]), 400)["detail"]
