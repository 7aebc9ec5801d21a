"""Random aggregations of transactions, against PostgreSQL's `numeric` results."""

import json
import os
import random
from datetime import datetime
from decimal import Decimal

import pytest

from churn import SEED
from database_sources import SECONDS, wait_for_reconciliation
from following import assert_becomes
from harness import aisle_in, bearer

pytestmark = pytest.mark.upstream

ROWS = int(os.environ.get("AISLE_TRANSACTIONS", "4000"))
TRIALS = int(os.environ.get("AISLE_TRIALS", "60"))
PLACES = {"EUR": 2, "USD": 2, "JPY": 0, "KWD": 3}
FIELDS = {"amount": "money", "fee": "money", "items": "number", "created_at": "time"}

# Clocks that change by an hour, by half of one and at midnight, and some that are not on the hour.
ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago"]
ZONES += ["Asia/Kathmandu", "America/St_Johns"]
CHANGE_DAYS = ["2025-03-09", "2025-03-30", "2025-04-05", "2025-09-07", "2025-10-04", "2025-10-26"]
CHANGE_DAYS += ["2025-11-02", "2025-04-06", "2025-01-01"]

# A third of the times are near those days, and some are on the hour.
CREATE = f"""
SELECT setseed({SEED / 1000});
CREATE TABLE transactions AS SELECT id, currency, status, method, customer, items,
    round(size * sign, places) AS amount,
    CASE WHEN chance > 0.2 THEN round(size * 0.029, places) END AS fee,
    CASE WHEN chance < 0.1 THEN date_trunc('hour', at) WHEN chance < 0.99 THEN at END AS created_at
FROM (
    SELECT id, ({json.dumps(list(PLACES))!r}::json ->> id % 4) AS currency,
        ({json.dumps(list(PLACES.values()))!r}::json ->> id % 4)::int AS places,
        (ARRAY['paid', 'paid', 'declined', 'pending'])[1 + floor(random() * 4)] AS status,
        (ARRAY['card', 'wallet', 'transfer'])[1 + floor(random() * 4)] AS method,
        'c' || floor(random() * random() * {ROWS // 5}) AS customer,
        (1 + floor(random() * 9))::int AS items,
        (10 ^ (random() * CASE WHEN random() < 0.01 THEN 16 ELSE 4 END))::numeric AS size,
        CASE WHEN random() < 0.15 THEN -1 ELSE 1 END AS sign,
        random() AS chance,
        CASE WHEN id % 3 = 0
            THEN (ARRAY{CHANGE_DAYS})[1 + floor(random() * {len(CHANGE_DAYS)})]::timestamptz
                + (random() * 48 - 12) * interval '1 hour'
            ELSE timestamptz '2024-12-01' + random() * 400 * interval '24 hours' END AS at
    FROM generate_series(1, {ROWS}) id
) drawn;
ALTER TABLE transactions ADD PRIMARY KEY (id);
ANALYZE transactions
"""

# Each as Aisle and as SQL have it.
CONDITIONS = {
    'status = "paid"': "status = 'paid'",
    'status IN ["paid", "declined"]': "status IN ('paid', 'declined')",
    'NOT method = "card"': "method IS DISTINCT FROM 'card'",
    "amount < 0": "amount < 0",
    "amount >= -12.5 AND amount <= 300": "amount BETWEEN -12.5 AND 300",
    'fee EXISTS OR currency = "JPY"': "fee IS NOT NULL OR currency = 'JPY'",
    'created_at >= "2025-03-30T03:00:00+02:00"': "created_at >= '2025-03-30 01:00Z'",
    "items > 7": "items > 7",
}


class Trial:
    """One random request, and the SQL that says the same."""

    def __init__(self, rng):
        self.rng = rng
        self.zone = rng.choice(ZONES)
        self.request = {"time_zone": self.zone, "group_by": []}
        self.groups = {}
        self.measures = {"count": "count(*)"}
        self.where = ["true"]
        if rng.random() < 0.6:
            self.request["filter"] = rng.choice(list(CONDITIONS))
            self.where.append(f"({CONDITIONS[self.request['filter']]})")
        kinds = ["created_at", "created_at", "amount", "currency", "status", "method", "items"]
        for name in dict.fromkeys(rng.sample(kinds, rng.randint(0, 3))):
            self.add_group(name)
        for _ in range(rng.randint(1, 5)):
            self.add_measure()

    def add_group(self, name):
        detail, self.groups[name] = "", f"{name}::text"
        if name == "amount":
            edges = sorted(self.rng.sample([-500, -0.5, 0, 10, 99.999, 1000, 10**12], 3))
            detail = ":" + "..".join(map(str, edges))
            labels = [f"{a}..{b}" for a, b in zip(["", *edges], [*edges, ""], strict=True)]
            self.groups[name] = (
                f"(ARRAY{labels})[1 + width_bucket(amount, ARRAY{edges}::numeric[])]"
            )
            self.groups.setdefault("currency", "currency")
        elif name == "created_at":
            unit = self.rng.choice(
                ["hour", "hour", "day", "day", "week", "month", "quarter", "year"]
            )
            detail, self.groups[name] = f":{unit}", self.calendar(unit)
        self.request["group_by"].append(name + detail)

    def calendar(self, unit):
        if unit != "hour":
            return f"date_trunc('{unit}', created_at AT TIME ZONE '{self.zone}')::date::text"
        day = self.rng.choice(CHANGE_DAYS)
        self.request |= {"since": f"{day}T00:00:00+12:00", "until": f"{day}T23:00:00-12:00"}
        self.where.append(
            "created_at >= '{since}' AND created_at < '{until}'".format(**self.request)
        )
        return f"date_trunc('hour', created_at, '{self.zone}')"

    def add_measure(self):
        rng = self.rng
        kind = rng.choice(["sum", "sum", "min", "max", "mean", "percentiles", "distinct", "ratio"])
        name = rng.choice(["amount", "amount", "fee", "items"])
        if kind == "ratio":
            self.add_ratio()
            return
        if kind in ("distinct", "min", "max") and rng.random() < 0.5:
            name = "customer" if kind == "distinct" else "created_at"
        column, asked = f"{kind}_{name}", name
        if kind == "percentiles":
            # PostgreSQL finds the rank in floating point, so these are fractions that it holds.
            percent = rng.choice(["0", "12.5", "50", "75", "96.875", "100"])
            column, asked = f"p{percent}_{name}", f"{name}:{percent}"
            sql = f"percentile_disc({percent} / 100.0) WITHIN GROUP (ORDER BY {name})"
        else:
            sql = {
                "sum": f"coalesce(sum({name}), 0)",
                "mean": self.quotient(f"sum({name})", f"count({name})"),
                "distinct": f"count(DISTINCT {name})",
            }.get(kind, f"{kind}({name})")
        self.request.setdefault(kind, []).append(asked)
        self.measures[column] = sql
        if FIELDS.get(name) == "money":
            self.groups.setdefault("currency", "currency")

    def add_ratio(self):
        for part in ("numerator", "denominator"):
            self.request[part] = self.rng.choice(list(CONDITIONS))
            self.measures[part] = f"count(*) FILTER (WHERE {CONDITIONS[self.request[part]]})"
        counts = (self.measures["numerator"], self.measures["denominator"])
        self.measures["ratio"] = self.quotient(*counts)

    def quotient(self, dividend, divisor):
        if self.rng.random() < 0.5:
            self.request.setdefault("decimals", self.rng.choice([0, 2, 16, 30]))
        places = self.request.setdefault("decimals", 6)
        return f"round(({dividend})::numeric(90, 60) / nullif({divisor}, 0), {places})"

    def statement(self):
        columns = ", ".join([*self.groups.values(), *self.measures.values()])
        places = ", ".join(str(place + 1) for place in range(len(self.groups))) or "()"
        return (
            f"SELECT {columns} FROM transactions WHERE {' AND '.join(self.where)} "
            f"GROUP BY {places} HAVING count(*) > 0"
        )

    def read(self, row):
        """In the types that PostgreSQL gives."""
        keys = [row[name] for name in self.groups]
        keys = [datetime.fromisoformat(key) if key and ":" in key else key for key in keys]
        figures = []
        for name in self.measures:
            kind = datetime.fromisoformat if name.endswith("created_at") else Decimal
            figures.append(row[name] if row[name] is None else kind(row[name]))
        return (*keys, *figures)


@pytest.fixture(scope="module")
def ledger(postgres, tmp_path_factory):
    database = postgres.new_database()
    database.execute(CREATE)
    source = {"type": "postgres", "url": database.url, "query": "SELECT * FROM transactions"}
    config = {
        "catalog": {"kind": "records", "fields": FIELDS},
        "sources": {"shop": source | {"watch": {"transactions": "id"}}},
    }
    with aisle_in(tmp_path_factory.mktemp("ledger")) as aisle:
        aisle.run("apply", "-", stdin=json.dumps(config))
        admin, server = bearer(aisle, "admin"), aisle.serve()
        wait_for_reconciliation(aisle, "in_step", "repaired", seconds=SECONDS + ROWS / 2000)

        def aggregate(request):
            reply = server.connect().post("/v1/catalogs/main/aggregate", request, admin)
            assert reply.status == 200, f"{request}: {reply.text}"
            assert "warnings" not in reply.json
            return reply.json

        yield database, aggregate


def compare(ledger, seed, count):
    database, aggregate = ledger
    rng = random.Random(seed)
    for trial in (Trial(rng) for _ in range(count)):
        answer = aggregate(trial.request)
        found = [trial.read(row) for row in answer["rows"] if row["count"] > 0]
        expected = database.rows(trial.statement())

        assert set(answer["columns"]) == {*trial.groups, *trial.measures}, trial.request
        assert len(found) == len(expected) and set(found) == set(expected), trial.request
        assert answer["total"] == sum(row["count"] for row in answer["rows"])
        for row in answer["rows"]:
            if row["count"] > 0 and "sum_amount" in row:
                assert len(row["sum_amount"].partition(".")[2]) == PLACES[row["currency"]]


def test_random_aggregations_equal_postgresql_s(ledger):
    compare(ledger, SEED, TRIALS)


def test_they_still_do_after_its_rows_change(ledger):
    database, aggregate = ledger
    database.execute(
        "UPDATE transactions SET amount = -amount, status = 'paid' WHERE id % 7 = 0 AND id < 3000",
        "DELETE FROM transactions WHERE id % 11 = 0 AND id < 3000",
        """INSERT INTO transactions (id, currency, amount, created_at)
            VALUES (0, 'KWD', 0.001, '2025-10-26 00:59:59.999999Z')""",
    )
    expected = dict(database.rows("SELECT currency, sum(amount) FROM transactions GROUP BY 1"))

    def sums():
        rows = aggregate({"sum": ["amount"]})["rows"]
        return {row["currency"]: Decimal(row["sum_amount"]) for row in rows}

    assert_becomes(sums, expected, SECONDS)
    compare(ledger, -SEED, TRIALS // 4)
