"""From a commit in PostgreSQL until a search finds the change, under a steady rate of others."""

import http.client
import json
import re
import subprocess
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path
from queue import SimpleQueue

from aisle_side import Aisle
from postgres_node import Postgres, new_postgres
from servers import HOST, BenchError, Json, call, failure, running, say
from workloads import rows

WRITERS = 8
PROBES_PER_SECOND = 50
POLL_SECONDS = 0.005
PATIENCE_SECONDS = 60
FEW_UNMERGED = 5000
SEARCH = "/v1/catalogs/main/search"

# What a change sets, and the search that finds it. `{mark}` is a number that no offer has yet.
CHANGES = {
    "price_and_stock": (
        "price = ({mark} % 9000 + 1) || '.99 EUR', stock = {mark}",
        "filter",
        "stock = {mark}",
    ),
    "title": ("title = left(title, 60) || ' lot{mark}'", "q", "lot{mark}"),
}


def fill(postgres: Postgres, feed: Path) -> int:
    names = [f'"{name}"' for name in next(rows(feed))]
    columns = ", ".join(f"{name} text" for name in names)
    with postgres.serving("--wal_level=minimal", "--max_wal_senders=0"), feed.open("rb") as file:
        postgres.execute(
            f"""CREATE TABLE offers (n serial, stock int DEFAULT 1, {columns});
            COPY offers ({", ".join(names)}) FROM STDIN (FORMAT csv, HEADER, FREEZE);
            ALTER TABLE offers ADD PRIMARY KEY (id); CREATE INDEX ON offers (n);
            ANALYZE offers""",
            stdin=file,
        )
        return int(postgres.execute("SELECT max(n) FROM offers"))


def send_probes(
    postgres: Postgres, kind: str, numbers: range, sent: SimpleQueue[tuple[int, float]]
) -> None:
    """On a timetable of their own, so that a slow answer does not thin them out."""
    with subprocess.Popen(postgres.psql, stdin=subprocess.PIPE, text=True, bufsize=1) as psql:
        assert psql.stdin
        start = time.monotonic()
        for turn, number in enumerate(numbers):
            time.sleep(max(0, start + turn / PROBES_PER_SECOND - time.monotonic()))
            change = CHANGES[kind][0].format(mark=10**9 + number)
            sent.put((10**9 + number, time.monotonic()))
            psql.stdin.write(f"UPDATE offers SET {change} WHERE n = {number};\n")


def wait_until_found(aisle: Aisle, kind: str, mark: int, sent_at: float) -> float:
    _, parameter, text = CHANGES[kind]
    search = {parameter: text.format(mark=mark), "relax": False, "limit": 1}
    while call(aisle.port, "POST", SEARCH, search)["total"] == 0:
        if time.monotonic() > sent_at + PATIENCE_SECONDS:
            raise failure("a change did not arrive", aisle.log)
        time.sleep(POLL_SECONDS)
    return time.monotonic() - sent_at


def under_load(
    postgres: Postgres, aisle: Aisle, kind: str, offers: int, rate: int, seconds: int
) -> Json:
    """The probes have rows of their own, so that no other change can hide one."""
    probes = range(1, seconds * PROBES_PER_SECOND + 1)
    script, log = postgres.folder / "changes.sql", postgres.folder / "pgbench.log"
    script.write_text(
        f"\\set n random({probes.stop}, {offers})\n\\set mark random(2, 999999)\n"
        f"UPDATE offers SET {CHANGES[kind][0].format(mark=':mark')} WHERE n = :n;\n"
    )
    pace = [f"-R{rate}", f"-T{seconds}", f"-c{WRITERS}", f"-f{script}", postgres.url]
    sent: SimpleQueue[tuple[int, float]] = SimpleQueue()
    prober = threading.Thread(target=send_probes, args=(postgres, kind, probes, sent), daemon=True)
    with running([str(postgres.programs / "pgbench"), "-n", *pace], log) as pgbench:
        prober.start()
        waits = sorted(
            wait_until_found(aisle, kind, *sent.get(timeout=PATIENCE_SECONDS)) for _ in probes
        )
        if pgbench.wait() != 0 or not (speed := re.search(r"tps = ([\d.]+)", log.read_text())):
            raise failure("pgbench failed", log)
    prober.join()
    return {
        "changes_per_s": float(speed[1]) + PROBES_PER_SECOND,
        "probes": len(waits),
        "p50_ms": waits[len(waits) // 2] * 1000,
        "p99_ms": waits[len(waits) * 99 // 100] * 1000,
        "max_ms": waits[-1] * 1000,
    }


def ask(aisle: Aisle, *command: str) -> Json:
    ended = subprocess.run([*aisle.command, "--json", *command], capture_output=True, check=False)
    (source,) = json.loads(ended.stdout)["sources"]
    if source["error"]:
        raise BenchError(source["error"])
    return dict(source)


def wait_until_merged(aisle: Aisle) -> None:
    """The load's last merge is no part of the steady state."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with closing(http.client.HTTPConnection(HOST, aisle.port)) as link:
            link.request("GET", "/metrics")
            found = re.search(
                rb"^aisle_unmerged_changes{.*} (\d+)", link.getresponse().read(), re.M
            )
        if not found or int(found[1]) < FEW_UNMERGED:
            return
        time.sleep(0.2)


def measure(binary: Path, feed: Path, scratch: Path, rate: int, seconds: int) -> Json:
    aisle = Aisle(binary, scratch)
    with ExitStack() as stack:
        postgres = stack.enter_context(new_postgres())
        say("filling PostgreSQL")
        offers = fill(postgres, feed)
        if offers <= 2 * seconds * PROBES_PER_SECOND:
            raise BenchError(f"this needs over {2 * seconds * PROBES_PER_SECOND:,} offers")
        stack.enter_context(postgres.serving("--wal_level=logical"))
        columns = ", ".join(f'"{name}"' for name in next(rows(feed)))
        source = {
            "type": "postgres",
            "url": postgres.url,
            "watch": {"offers": "id"},
            "reconcile": "off",
        }
        source["query"] = f"SELECT {columns}, stock FROM offers"
        settings = json.dumps({"catalog": {"currency": "EUR"}, "sources": {"shop": source}})
        subprocess.run(
            [*aisle.command, "apply", "-"], input=settings.encode(), capture_output=True, check=True
        )
        say("loading")
        start = time.monotonic()
        stack.enter_context(
            running(
                [*aisle.command, "serve", f"--listen={HOST}:{aisle.port}", "--cache-mb=0"],
                aisle.log,
            )
        )
        while (ask(aisle, "sources", "list")["reconciliation"] or {}).get("status") != "repaired":
            time.sleep(0.5)
        result: Json = {"offers": offers, "first_load_s": time.monotonic() - start}
        wait_until_merged(aisle)
        for kind in CHANGES:
            say(f"changing {kind}")
            result[kind] = under_load(postgres, aisle, kind, offers, rate, seconds)
        say("comparing")
        while ask(aisle, "sources", "list")["lag_ms"]:
            time.sleep(0.5)
        time.sleep(1)
        start = time.monotonic()
        if (drift := ask(aisle, "reconcile", "--dry-run"))["status"] != "in_step":
            raise BenchError(f"the catalog differs from the database: {drift}")
        return result | {"reconcile_s": time.monotonic() - start}
