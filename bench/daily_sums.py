"""Daily sums by currency and status, against PostgreSQL and OpenSearch. All three have to agree."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from decimal import Decimal
from itertools import islice
from pathlib import Path

import opensearch_node
from aisle_side import Aisle
from opensearch_side import BULK_THREADS, SETTINGS
from postgres_node import Postgres, new_postgres
from servers import HOST, BenchError, Json, call, failure, first_answer, running, say

ZONE = "Europe/Berlin"
CATALOG = {"kind": "records", "fields": {"amount": "money", "created_at": "time"}}
REQUEST = {"group_by": ["created_at:day", "currency", "status"], "time_zone": ZONE}
REQUEST |= {"sum": ["amount"]}
TURNS = 5
BULK_ROWS = 20_000
THOUSANDTHS = 1000
FOLLOWED_ROWS = 1_000_000
CHANGES = 100
PATIENCE_SECONDS = 600

# A year of them, in order of time but for some that come late.
CREATE = """
CREATE TABLE transactions (id bigint, created_at timestamptz, amount numeric, currency text,
    status text, customer int);
SELECT setseed(0.1);
INSERT INTO transactions SELECT id,
    timestamptz '2025-01-01Z'
        + floor(id * 31536000.0 / {rows} - random() ^ 8 * 259200) * interval '1s',
    round((10 ^ (random() * 3.5) * CASE WHEN random() < 0.05 THEN -1 ELSE 1 END)::numeric,
        (ARRAY[2, 2, 2, 0, 3])[unit]),
    (ARRAY['EUR', 'USD', 'GBP', 'JPY', 'KWD'])[unit],
    (ARRAY['paid', 'declined', 'pending', 'disputed'])[1 + floor(random() ^ 3 * 4)],
    random() * {rows} / 10
FROM (SELECT id, 1 + floor(random() ^ 2 * 5) AS unit FROM generate_series(1, {rows}) id) drawn
"""

# PostgreSQL gets the faster of the two, and statistics on each so that it knows the groups are few.
DAYS = [f"(created_at AT TIME ZONE '{ZONE}')::date", f"date_trunc('day', created_at, '{ZONE}')"]
TUNING = ["--shared_buffers=2GB", "--work_mem=256MB", "--max_parallel_workers_per_gather=4"]
TUNING += [f"--timezone={ZONE}", "--wal_level=logical"]

Sums = dict[tuple[str, str, str], tuple[int, Decimal]]


def time_turns(ask: Callable[[], object], warm_ups: int) -> Json:
    seconds = []
    for _ in range(warm_ups + TURNS):
        start = time.monotonic()
        ask()
        seconds.append(time.monotonic() - start)
    return {"first_ms": seconds[0] * 1000, "ms": statistics.median(seconds[warm_ups:]) * 1000}


def copy_out(postgres: Postgres, query: str, options: str, path: Path) -> Path:
    postgres.execute(f"\\copy ({query}) TO '{path}' {options}")
    return path


def ask_postgres(postgres: Postgres) -> tuple[Json, Sums]:
    for number, day in enumerate(DAYS):
        postgres.execute(
            f"CREATE STATISTICS s{number} ON ({day}), currency, status FROM transactions"
        )
    postgres.execute("VACUUM (ANALYZE, FREEZE) transactions")
    rest = "currency, status, count(*), sum(amount) FROM transactions GROUP BY 1, 2, 3"
    answers: list[str] = []

    def timed(day: str) -> Json:
        return time_turns(lambda: answers.append(postgres.execute(f"SELECT {day}, {rest}")), 1)

    figures = min(map(timed, DAYS), key=lambda each: each["ms"])
    rows = (line.split("|") for line in answers[0].splitlines())
    return figures, {(a, b, c): (int(count), Decimal(total)) for a, b, c, count, total in rows}


@contextmanager
def serving(aisle: Aisle, sources: Json, feed: Path | None) -> Iterator[Callable[[Json], Json]]:
    def run(*arguments: str, text: str = "") -> str:
        command = [*aisle.command, "--json", *arguments]
        return subprocess.run(
            command, input=text, capture_output=True, text=True, check=True
        ).stdout

    run("apply", "-", text=json.dumps({"catalog": CATALOG, "sources": sources}))
    if feed:
        run("import", str(feed))
    key = {"Authorization": "Bearer " + json.loads(run("keys", "create", "--role=admin"))["key"]}
    command = [*aisle.command, "serve", f"--listen={HOST}:{aisle.port}", "--answer-cache-mb=0"]
    with running(command, aisle.log) as process:
        first_answer(process, aisle.log, lambda: call(aisle.port, "GET", "/healthz"), 0.01)
        yield lambda body: call(aisle.port, "POST", "/v1/catalogs/main/aggregate", body, key)


def ask_aisle(aisle: Aisle, feed: Path) -> tuple[Json, Sums]:
    start = time.monotonic()
    with serving(aisle, {}, feed) as aggregate:
        figures = {"import_s": time.monotonic() - start} | time_turns(lambda: aggregate(REQUEST), 1)
        rows = [row for row in aggregate(REQUEST)["rows"] if row["count"] > 0]
    return figures, {
        (row["created_at"], row["currency"], row["status"]): (
            row["count"],
            Decimal(row["sum_amount"]),
        )
        for row in rows
    }


def load_peer(port: int, documents: Path) -> None:
    """A shard for each core, each merged into one segment, and amounts as whole thousandths."""
    fields: Json = {name: {"type": "keyword"} for name in ("currency", "status")}
    fields |= {"created_at": {"type": "date"}, "amount": {"type": "long", "index": False}}
    mappings = {"_source": {"enabled": False}, "dynamic": False, "properties": fields}
    call(
        port, "PUT", "/sums", {"settings": SETTINGS | {"number_of_shards": 2}, "mappings": mappings}
    )

    def send(lines: list[bytes]) -> None:
        body = b"".join(b'{"index":{}}\n' + line for line in lines)
        if call(port, "POST", "/sums/_bulk?filter_path=errors", body)["errors"]:
            raise BenchError("OpenSearch refused some documents")

    with documents.open("rb") as file, ThreadPoolExecutor(BULK_THREADS) as pool:
        batches = iter(lambda: list(islice(file, BULK_ROWS)), [])
        while some := list(islice(batches, 4 * BULK_THREADS)):
            list(pool.map(send, some))
    for step in ("_refresh", "_forcemerge?max_num_segments=1", "_refresh"):
        call(port, "POST", f"/sums/{step}")


def ask_peer(port: int) -> tuple[Json, Sums]:
    days = {"field": "created_at", "calendar_interval": "day", "time_zone": ZONE}
    body: Json = {"sum": {"field": "amount"}}
    for level in ({"terms": {"field": "status"}}, {"terms": {"field": "currency"}}):
        body = level | {"aggs": {"by": body}}
    body = {"date_histogram": days | {"format": "yyyy-MM-dd"}, "aggs": {"by": body}}

    def ask() -> Json:
        return call(port, "POST", "/sums/_search", {"size": 0, "aggs": {"by": body}})

    return time_turns(ask, 10), {
        (day["key_as_string"], unit["key"], state["key"]): (
            state["doc_count"],
            Decimal(state["by"]["value"]) / THOUSANDTHS,
        )
        for day in ask()["aggregations"]["by"]["buckets"]
        for unit in day["by"]["buckets"]
        for state in unit["by"]["buckets"]
    }


def follow_changes(aisle: Aisle, postgres: Postgres, rows: int) -> Json:
    """From sending an UPDATE until the sums have it."""
    postgres.execute(
        f"""CREATE TABLE followed AS SELECT * FROM transactions WHERE id <= {rows};
        ALTER TABLE followed ADD PRIMARY KEY (id); ANALYZE followed"""
    )
    source = {"type": "postgres", "url": postgres.url, "query": "SELECT * FROM followed"}
    total = Decimal(postgres.execute("SELECT sum(amount) FROM followed"))
    waits = []
    with serving(aisle, {"shop": source | {"watch": {"followed": "id"}}}, None) as aggregate:

        def wait_for(wanted: Decimal, pause: float) -> None:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while time.monotonic() < deadline:
                try:
                    found = aggregate({"sum": ["amount"]})["rows"]
                except BenchError:  # there is no release until the first rows are in
                    found = []
                if sum(Decimal(row["sum_amount"]) for row in found) == wanted:
                    return
                time.sleep(pause)
            raise failure("the sums did not follow", aisle.log)

        wait_for(total, 0.5)
        for number in range(1, CHANGES + 1):
            start = time.monotonic()
            changed = number * rows // CHANGES
            postgres.execute(f"UPDATE followed SET amount = amount + 1 WHERE id = {changed}")
            wait_for(total + number, 0.005)
            waits.append((time.monotonic() - start) * 1000)
    return {"rows": rows, "median_ms": statistics.median(waits), "slowest_ms": max(waits)}


def measure(binary: Path, scratch: Path, rows: int, prefix: Path | None) -> Json:
    document = f"""json_build_object('created_at', created_at, 'currency', currency,
        'status', status, 'amount', (amount * {THOUSANDTHS})::bigint)""".replace("\n", " ")
    figures: Json = {"transactions": rows}
    sums: dict[str, Sums] = {}
    for name in ("imported", "following"):
        (scratch / name).mkdir()
    with new_postgres() as postgres, postgres.serving(*TUNING):
        say("PostgreSQL: filling and summing")
        postgres.execute(CREATE.format(rows=rows))
        figures["postgres"], sums["postgres"] = ask_postgres(postgres)
        feed = copy_out(postgres, "TABLE transactions", "CSV HEADER", scratch / "payments.csv")
        if prefix:
            copy_out(postgres, f"SELECT {document} FROM transactions", "", scratch / "documents")
        say("Aisle: following changes")
        following = Aisle(binary, scratch / "following")
        figures["change_to_sum"] = follow_changes(following, postgres, min(rows, FOLLOWED_ROWS))
    say("Aisle: importing and summing")
    figures["aisle"], sums["aisle"] = ask_aisle(Aisle(binary, scratch / "imported"), feed)
    if prefix:
        say("OpenSearch: importing and summing")
        with opensearch_node.node(prefix, scratch) as port:
            load_peer(port, scratch / "documents")
            figures["opensearch"], sums["opensearch"] = ask_peer(port)
    if differing := [name for name in sums if sums[name] != sums["postgres"]]:
        raise BenchError(f"the sums of {' and '.join(differing)} are not PostgreSQL's")
    lead = {name: figures[name]["ms"] / figures["aisle"]["ms"] for name in sums if name != "aisle"}
    return figures | {"buckets": len(sums["aisle"]), "lead": lead}
