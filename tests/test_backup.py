"""`backup` beside writers, and what `restore` takes and refuses."""

import io
import itertools
import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from churn import assert_in_step, create_shop, shop_source
from database_sources import follow, offers_of, replicated, state_of
from delivering import Book, deliver, lines_of, listed, states, stock
from harness import TIMEOUT_SECONDS, aisle_in, bearer, csv_feed, environment, wait_until
from power_loss import ForgetfulDisk
from queue_servers import Redis, running
from releasing import configure
from writing import Clerk, Writes

SEED = int(os.environ.get("AISLE_SEED", "1"))


@pytest.fixture
def copy(tmp_path):
    """A second data folder, which is absent."""
    with aisle_in(tmp_path / "copy") as commands:
        yield commands


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Two catalogs and a plugin, and their backup `shop.tar.zst`."""
    with aisle_in(tmp_path_factory.mktemp("small")) as aisle:
        stock(aisle, 3000)
        aisle.run("import", aisle.write("de.csv", csv_feed(5)), "--catalog", "de")
        aisle.write("aisle-data/plugins/hats.lua", "function rewrite(query) query.q = 'hat' end")
        aisle.run("backup", "shop.tar.zst")
        yield aisle


@pytest.fixture
def archive(small):
    return (small.folder / "shop.tar.zst").read_bytes()


class Historian(Clerk):
    """Remembers the offers after each of its requests."""

    def __init__(self, source):
        super().__init__(random.Random(f"{SEED} {source}"), source, 15)
        self.history = [{}]

    def write(self, writes):
        super().write(writes)
        self.history.append(self.acknowledged[0])

    def offers_among(self, exported):
        return {
            offer["id"]: {name: offer[name] for name in ("title", "price", "stock")}
            for offer in exported
            if offer["source"] == self.source
        }


@contextmanager
def repeating(*steps):
    is_over = threading.Event()

    def repeat(step):
        while not is_over.is_set():
            step()

    with ThreadPoolExecutor(len(steps)) as pool:
        threads = [pool.submit(repeat, step) for step in steps]
        try:
            yield
        finally:
            is_over.set()
            for thread in threads:
                thread.result()


def test_a_backup_during_writes_merges_and_imports_has_all_that_was_acknowledged(aisle):
    configure(aisle, catalog={"currency": "EUR", "merge_after": 8, "keep_releases": 2})
    deliver(aisle, {"file": str(aisle.folder / "prices.jsonl")})
    imports = []

    def send_feed():
        feed = aisle.write("feed.csv", csv_feed(200, price=f"{len(imports) + 1}.00 EUR"))
        imports.append(aisle.run("import", feed, "--force"))

    send_feed()
    server = aisle.serve()
    headers = bearer(aisle, "admin")
    clerks = [Historian(name) for name in "ab"]
    writers = [
        lambda clerk=clerk, writes=writes: clerk.write(writes)
        for clerk, writes in ((each, Writes(server.connect(), headers)) for each in clerks)
    ]
    merged = {""}
    taken = []

    def has_merged_again():
        known = len(merged)
        merged.update(
            path.name for path in next(aisle.data.glob("*/*/snapshots")).glob("*.changes")
        )
        return len(merged) > known

    with repeating(*writers, send_feed):
        for number in range(4):
            wait_until(has_merged_again)
            taken.append((len(imports), [len(clerk.history) - 1 for clerk in clerks]))
            aisle.run("backup", f"{number}.tar.zst")
        aisle.run("verify")
    assert taken[0][0] < len(imports)

    for number, (imported, requests) in enumerate(taken):
        with aisle_in(aisle.folder / f"copy{number}") as copy:
            copy.data.mkdir()
            copy.run("restore", aisle.folder / f"{number}.tar.zst")
            assert copy.json("verify")["ok"]
            offers = copy.export()
            prices = [float(offer["price"]) for offer in offers if offer["source"] == "feed"]
            assert prices == [prices[0]] * 200
            assert prices[0] >= imported
            for clerk, acknowledged in zip(clerks, requests, strict=True):
                assert clerk.offers_among(offers) in clerk.history[acknowledged:]
            if number == len(taken) - 1:
                served = copy.serve()
                assert served.search(group="none")["total"] == len(offers)
                assert Writes(served, headers).one("put", "a", "new", {"title": "New"}) != "stale"


def test_a_backup_that_is_held_up_holds_up_nothing_and_keeps_its_moment(aisle, copy):
    rng = random.Random(SEED)
    rows = "".join(f"{i},{rng.randbytes(200).hex()},1.00 EUR\n" for i in range(5000))
    aisle.run("import", aisle.write("shop.csv", "id,title,price\n" + rows))
    configure(aisle, catalog={"keep_releases": 2})
    before = aisle.export()
    files = {*aisle.data.rglob("*.snapshot"), *aisle.data.rglob("*.segment")}
    with subprocess.Popen(
        aisle.command("backup", "-"), cwd=aisle.folder, env=environment(), stdout=subprocess.PIPE
    ) as backup:
        start = backup.stdout.read(1)
        for count in (10, 20, 30):
            stock(aisle, count)
        assert backup.poll() is None
        assert not any(path.exists() for path in files)
        copy.run("restore", "-", stdin=start + backup.stdout.read())
    assert backup.returncode == 0
    assert copy.export() == before


def test_all_comes_back_and_stays_private(small, copy):
    path = small.folder / "shop.tar.zst"
    report = copy.json("restore", path)
    assert (report["catalogs"], report["paused"]) == (["de", "main"], [])
    assert (path.stat().st_mode & 0o777, copy.data.stat().st_mode & 0o777) == (0o600, 0o700)
    assert {item.name for item in copy.data.iterdir()} == {"aisle.db", "catalogs", "plugins"}
    for catalog in report["catalogs"]:
        assert copy.export("--catalog", catalog) == small.export("--catalog", catalog)
    assert "'hat'" in (copy.data / "plugins/hats.lua").read_text()
    for database in copy.data.rglob("*.db"):
        with closing(sqlite3.connect(database)) as opened:
            assert opened.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_both_outlast_a_loss_of_power(small, aisle):
    disk = ForgetfulDisk(aisle)
    small.run("backup", aisle.data / "shop.tar.zst", env=disk.env)
    disk.lose_power()
    (aisle.data / "shop.tar.zst").rename(aisle.folder / "shop.tar.zst")
    disk.sync_all()
    aisle.run("restore", "shop.tar.zst", env=disk.env)
    disk.lose_power()
    assert aisle.json("verify")["catalogs"] == ["de", "main"]


def test_damaged_data_makes_no_backup(small, aisle, copy):
    shutil.copytree(small.data, aisle.data)
    path = max(aisle.data.rglob("*.snapshot"), key=lambda path: path.stat().st_size)
    with path.open("r+b") as file:
        file.seek(100)
        file.write(b"rot")
    earlier = aisle.write("backups/shop.tar.zst", "yesterday's")
    (damage,) = aisle.json("backup", earlier, status=1)["damaged"]
    assert aisle.data / damage["path"] == path
    assert [file.read_text() for file in earlier.parent.iterdir()] == ["yesterday's"]
    piped = aisle.run("backup", "-", status=1)
    assert path.name in piped.stderr
    told = aisle.run("backup", "-", "--json", status=1).stderr
    assert json.loads(told.splitlines()[0])["damaged"] == [damage]
    copy.run("restore", "-", stdin=piped.output, status=1)


def test_a_full_disk_leaves_the_earlier_backup(aisle):
    aisle.run("import", aisle.write("shop.csv", csv_feed(5)))
    aisle.write("aisle-data/plugins/large.lua", random.Random(SEED).randbytes(2_000_000))
    earlier = aisle.write("backups/shop.tar.zst", "yesterday's")
    ended = subprocess.run(
        aisle.command("backup", earlier),
        cwd=aisle.folder,
        env=environment(),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000)),
        capture_output=True,
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    assert (ended.returncode, b"cannot write" in ended.stderr) == (1, True), ended.stderr
    assert [file.read_text() for file in earlier.parent.iterdir()] == ["yesterday's"]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["backup"], 2, "name one file"),
        (["backup", "x", "--catalog", "de"], 2, "whole data folder"),
        (["backup", "aisle-data/aisle.db"], 2, "outside"),
        (["backup", "."], 2, "not a plain file"),
        (["backup", "nowhere/x"], 1, "cannot create"),
        (["restore", "shop.tar.zst"], 1, "not empty"),
        (["restore", "absent", "--data", "other"], 1, "cannot open absent"),
        (["verify", "--force"], 2, "--repair"),
    ],
)
def test_mistakes_change_nothing(small, arguments, status, words):
    before = set(small.folder.rglob("*"))
    assert words in small.run(*arguments, status=status).stderr
    assert set(small.folder.rglob("*")) == before


def assert_refused(copy, content, words):
    assert words in copy.run("restore", "-", stdin=content, status=1).stderr
    assert list(copy.folder.iterdir()) == []


def test_a_cut_or_damaged_archive_is_refused(copy, archive):
    size = len(archive)
    for length in (0, 10, size // 3, size - 200, size - 1):
        assert_refused(copy, archive[:length], "cut")
    for at in (2, size // 4, size // 2, size - 300):
        assert_refused(copy, archive[:at] + bytes([archive[at] ^ 1]) + archive[at + 1 :], "damaged")
    copy.data.mkdir()
    copy.run("restore", "-", stdin=archive[:-1], status=1)
    assert list(copy.data.iterdir()) == []


def tar(*entries):
    """Each is a name, its content, and perhaps other members of its header."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as out:
        for name, content, *members in entries:
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            for member, value in itertools.chain(*(each.items() for each in members)):
                setattr(entry, member, value)
            out.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def test_a_foreign_or_newer_archive_is_refused(copy):
    assert_refused(copy, csv_feed(100).encode(), "not a backup")
    assert_refused(copy, tar(("aisle.db", b"")), "not a backup")
    assert_refused(copy, tar(("aisle-backup.json", b'{"format": 2}')), "upgrade Aisle")
    label = ("aisle-backup.json", b'{"format": 1}')
    assert_refused(copy, tar(label, ("aisle.db", b"x")), "its end is missing")
    assert_refused(copy, tar(label, ("aisle-backup.sum", b"0")), "fails its checksum")


def test_no_entry_lands_outside_the_folder(copy):
    outside = str(copy.folder / "outside")
    for entry in (
        ("../../outside", b"x"),
        ("catalogs/../../../outside", b"x"),
        (outside, b"x"),
        ("catalogs/link", b"", {"type": tarfile.SYMTYPE, "linkname": str(copy.folder)}),
        ("plugins/link.lua", b"", {"type": tarfile.LNKTYPE, "linkname": outside}),
        ("plugins/pipe", b"", {"type": tarfile.FIFOTYPE}),
    ):
        content = tar(("aisle-backup.json", b'{"format": 1}'), entry)
        assert_refused(copy, content, "no file of a data folder")


def test_a_killed_restore_leaves_no_catalog_and_can_be_repeated(small, copy, archive):
    killed = copy.start("restore", "-", stdin=subprocess.PIPE)
    wait_until((copy.data / "restoring.partial").exists)
    assert "busy" in copy.run("restore", "-", stdin=archive, status=1).stderr
    killed.stop(signal.SIGKILL)
    copy.run("status", status=1)
    copy.run("restore", "-", stdin=archive)
    assert copy.export() == small.export()


def test_an_etag_of_the_original_does_not_pass_for_a_release_of_the_same_number(aisle):
    path = "/v1/catalogs/main/search"
    stock(aisle, 3)
    archive = aisle.run("backup", "-").output
    stock(aisle, 4)
    server = aisle.serve()
    seen = server.get(path)
    server.stop()
    shutil.rmtree(aisle.data)
    aisle.run("restore", "-", stdin=archive)
    stock(aisle, 5)
    reply = aisle.serve().get(path, {"If-None-Match": seen.headers["ETag"]})
    assert reply.status == 200
    assert (reply.json["release"], reply.json["total"]) == (seen.json["release"], 5)


def test_deliveries_wait_for_resume_and_then_undo_what_the_original_sent(aisle, copy):
    sent = aisle.folder / "prices.jsonl"
    stock(aisle, 30)
    deliver(aisle, {"file": str(sent)})
    aisle.run("jobs", "run")
    archive = aisle.run("backup", "-").output
    stock(aisle, 29, dearer=[3])
    aisle.run("jobs", "run")

    assert "aisle resume" in copy.run("restore", "-", stdin=archive).stderr
    server = copy.serve()
    wait_until(lambda: "aisle resume" in server.process.stderr)
    assert "aisle resume" in copy.run("jobs", "run", status=1).stderr
    assert states(copy) == ["paused"]
    assert Book(lines_of(sent)).prices == listed(aisle) != listed(copy)

    assert copy.json("resume") == {"resumed": ["main"]}
    wait_until(lambda: states(copy) == ["up_to_date"])
    assert Book(lines_of(sent)).prices == listed(copy)
    assert copy.json("resume") == {"resumed": []}
    copy.run("verify", "--repair")
    copy.run("verify")
    actions = [entry["action"] for entry in copy.json("audit")["entries"]]
    assert actions[:4] == ["verify --repair", "resume", "resume", "restore -"]


@pytest.fixture
def shop(postgres):
    create_shop(database := postgres.new_database(), 20)
    return database


def restore_beside(aisle, copy):
    """The copy's server, which has seen its source and left it alone."""
    report = copy.json("restore", "-", stdin=aisle.run("backup", "-").output)
    assert report["paused"] == ["main"]
    server = copy.serve()
    wait_until(lambda: "aisle resume" in server.process.stderr)
    assert state_of(copy)["state"] == "paused"
    return server


@pytest.mark.slow
def test_a_copy_leaves_the_slot_alone_and_a_successor_catches_up(aisle, copy, shop):
    slot = "SELECT slot_name, confirmed_flush_lsn FROM pg_replication_slots"
    server = follow(aisle, replicated(shop, reconcile="off"))
    restore_beside(aisle, copy)
    shop.execute("UPDATE products SET stock = 9", "DELETE FROM products WHERE id = 3")
    assert_in_step(aisle, shop)
    archive = aisle.run("backup", "-").output
    server.stop()
    before = shop.rows(slot)
    with aisle_in(aisle.folder / "third") as third:
        third.run("restore", "-", stdin=archive)
        assert "aisle resume" in third.run("sources", "remove", "shop").stderr
    assert shop.rows(slot) == before != []
    assert offers_of(copy)["3"]["stock"] == 5

    copy.run("resume")
    assert_in_step(copy, shop)
    shop.execute("UPDATE products SET stock = 11")
    assert_in_step(copy, shop)


@pytest.mark.slow
def test_a_copy_takes_no_ids_and_a_successor_reads_those_it_missed(aisle, copy, shop, tmp_path):
    (tmp_path / "redis").mkdir()
    with running(Redis, tmp_path / "redis") as redis:
        server = follow(aisle, shop_source(shop, reconcile="off", **redis.settings("changed")))
        archive = aisle.run("backup", "-").output
        beside = restore_beside(aisle, copy)
        shop.execute("UPDATE products SET stock = 9")
        redis.send("changed", *map(str, range(20)))
        assert_in_step(aisle, shop)
        wait_until(lambda: redis.is_drained("changed"))
        assert {offer["stock"] for offer in copy.export()} == {5}
        server.stop()
        beside.stop()

        shutil.rmtree(aisle.data)
        assert aisle.json("restore", "-", "--resume", stdin=archive)["paused"] == []
        successor = aisle.serve()
        assert_in_step(aisle, shop)
        successor.stop()
