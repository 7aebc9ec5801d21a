"""Data folders of every released format still open, and those of a newer one are left alone."""

import ctypes
import functools
import io
import json
import re
import shutil
import sqlite3
import struct
import tarfile
from contextlib import closing

import pytest

from harness import ROOT
from old_formats import FORMATS, AisleAt, build_clock, within
from stored_databases import editing

VERSION_OFFSET = 8  # in a mapped file
NEWER = 1000
ZSTD_DICTIONARY_MAGIC = bytes.fromhex("37a430ec")

# Two files that are still being written, an index of a cluster, and litter in feeds' archives.
NOT_STORED = {".download", ".partial", ".control", "thumbs.db"}

each_format = pytest.mark.parametrize("fixture", FORMATS, ids=lambda path: path.name)


@pytest.fixture(scope="module")
def clock(tmp_path_factory):
    return build_clock(tmp_path_factory.mktemp("clock"))


@pytest.fixture
def then(tmp_path, clock):
    with closing(AisleAt(tmp_path, clock)) as aisle:
        (aisle.folder / "late").mkdir()
        yield aisle


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory, clock):
    aisle = AisleAt(tmp_path_factory.mktemp("unpacked"), clock)
    aisle.unpack(FORMATS[-1])
    return aisle.data


@pytest.fixture(scope="module")
def main_alone(tmp_path_factory, clock, unpacked):
    aisle = AisleAt(tmp_path_factory.mktemp("main"), clock)
    shutil.copytree(unpacked, aisle.data)
    for folder in set(aisle.data.glob("catalogs/*")) - {main_folder(aisle)}:
        shutil.rmtree(folder)
    query(aisle.data / "aisle.db", "DELETE FROM catalogs WHERE name != 'main'")
    aisle.run("export")
    return aisle.data


@pytest.fixture
def shop(then, main_alone):
    """The latest fixture's catalog `main`, with an index of today's format."""
    shutil.copytree(main_alone, then.data)
    return then


def query(path, *statements):
    with editing(path) as database:
        return [database.execute(statement).fetchall() for statement in statements][-1]


def main_folder(aisle):
    ((folder,),) = query(aisle.data / "aisle.db", "SELECT folder FROM catalogs WHERE name = 'main'")
    return aisle.data / "catalogs" / folder


def set_version(path, version):
    """No checksum is mended, since a later format may have others."""
    if path.suffix == ".db":
        with closing(sqlite3.connect(path)) as database:
            database.execute(f"PRAGMA user_version = {version}")
        return
    with path.open("r+b") as file:
        file.seek(VERSION_OFFSET)
        file.write(struct.pack("<Q", version))


def assert_answers(aisle, fixture, is_restored=False):
    for line in (fixture / "answers.jsonl").read_text().splitlines():
        question = json.loads(line)
        recorded = question.pop("answer")
        if not (is_restored and question.get("only_in_folder")):
            assert within(aisle.ask(question), recorded) == recorded, question


@each_format
@pytest.mark.parametrize("index", ["as stored", "gone", "of an old format"])
def test_a_data_folder_gives_the_recorded_answers(then, fixture, index):
    then.unpack(fixture)
    for path in list(then.data.glob("catalogs/*/*index/*")):
        if index == "gone":
            path.unlink()
        elif index == "of an old format":
            set_version(path, 0)
    assert_answers(then, fixture)


@each_format
def test_a_backup_is_restored_and_gives_the_recorded_answers(then, fixture):
    then.run("restore", fixture / "backup.tar.zst")
    assert_answers(then, fixture, is_restored=True)


@functools.cache
def source():
    return "".join(path.read_text() for path in (ROOT / "src").rglob("*.[ch]"))


def in_source(pattern):
    return set(re.findall(pattern, source()))


def test_the_latest_fixture_has_rows_in_every_table(unpacked):
    filled = {
        table
        for path in unpacked.rglob("*.db")
        for (table,) in query(path, "SELECT name FROM sqlite_schema WHERE type = 'table'")
        if query(path, f"SELECT 1 FROM {table} LIMIT 1")
    }
    assert in_source(r"CREATE TABLE (?:IF NOT EXISTS )?(\w+)") == filled - {"sqlite_sequence"}


def test_the_latest_fixture_has_every_kind_of_file(unpacked):
    files = [path for path in unpacked.rglob("*") if path.is_file()]
    starts = {path.read_bytes()[:VERSION_OFFSET].decode(errors="replace") for path in files}
    magics = in_source(r'"(AISLE[A-Z0-9]{3})"')
    assert magics == {text for text in starts if text[:5] == "AISLE"}
    databases = in_source(r'"(\w+\.db)"') - NOT_STORED
    assert databases == {path.name for path in files if path.suffix == ".db"}
    endings = in_source(r'(?:ENDING |file_name_random\()"(\.\w+)"') - NOT_STORED
    assert endings == {path.suffix for path in files if path.stem != "state"}
    assert any(ZSTD_DICTIONARY_MAGIC in path.read_bytes() for path in unpacked.rglob("*.snapshot"))


def test_the_latest_fixture_has_a_checkpoint_of_every_type_of_source(unpacked):
    select = "SELECT settings ->> 'type' FROM sources JOIN checkpoints ON source = name"
    types = {kind for path in unpacked.rglob("catalog.db") for (kind,) in query(path, select)}
    assert types == in_source(r"const connector (\w+)_connector =")


def contents(aisle):
    """The files of truth, but for the audit log, which also tells of what was refused."""
    files = (path for path in aisle.data.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.name != "aisle.db"}


def assert_refused(aisle, paths, *commands):
    for path in paths:
        set_version(path, NEWER)
    before = contents(aisle) | {path: path.read_bytes() for path in paths}
    for command in (*commands, "verify", "verify --repair --force", "backup copy.tar.zst"):
        arguments, _, stdin = command.partition(" < ")
        refusal = aisle.run(*arguments.split(), stdin=stdin, status=1)
        said = refusal.stdout + refusal.stderr
        assert any(f"{path.name} has format {NEWER}" in said for path in paths), (command, said)
        assert "upgrade Aisle" in said
        assert not re.search(r"delete|give up|forget|--repair", said), (command, said)
        assert contents(aisle) | {path: path.read_bytes() for path in paths} == before, command
    assert not (aisle.folder / "copy.tar.zst").exists()


IMPORT = "import - --source acme --force < id;title;price\nN1;New;1,00\n"
WRITE = 'write - < {"op": "delete", "source": "acme", "id": "A1"}\n'
OF_OFFERS = ["export", "search", "reindex", IMPORT, WRITE]
READERS = {
    "../../aisle.db": [*OF_OFFERS, "keys create --role admin"],
    "catalog.db": [*OF_OFFERS, "config"],
    "events.db": ["events report by-query", "events expire", "popularity update"],
    "jobs/jobs.db": ["jobs", "jobs run", "jobs resend"],
    "snapshots/*.snapshot": [*OF_OFFERS, "approve acme", "rollback"],
    "snapshots/*.changes": OF_OFFERS,
    "snapshots/*.prices": ["prices", "fixed-prices export"],
}


@pytest.mark.parametrize("pattern", READERS)
def test_a_newer_format_is_refused_by_name_and_nothing_changes(shop, pattern):
    paths = [path.resolve() for path in main_folder(shop).glob(pattern)]
    assert_refused(shop, paths, *READERS[pattern])


def test_a_newer_database_is_named_even_if_its_first_page_fails_the_checksum(aisle):
    aisle.run("import", ROOT / "examples/shop/acme.csv")
    set_version(aisle.data / "aisle.db", NEWER)
    assert f"aisle.db has format {NEWER}" in aisle.run("status", status=1).stderr


def test_a_held_snapshot_of_a_newer_format_is_not_given_up(shop):
    ((held,),) = query(main_folder(shop) / "catalog.db", "SELECT snapshot FROM holds")
    assert_refused(shop, [main_folder(shop) / "snapshots" / held], "approve acme")


def test_a_ledger_of_a_newer_format_stops_its_deliveries(shop):
    ledgers = list(shop.data.rglob("*.ledger"))
    assert_refused(shop, ledgers)
    before = {path: path.read_bytes() for path in ledgers}
    refusal = shop.run("jobs", "run", status=1)
    assert f".ledger has format {NEWER}" in refusal.stdout + refusal.stderr
    assert {path: path.read_bytes() for path in ledgers} == before
    assert not [path for path in shop.folder.rglob("*.jsonl") if path.read_text()]


class Hash128(ctypes.Structure):
    _fields_ = (("low", ctypes.c_uint64), ("high", ctypes.c_uint64))


def back_up_unchecked(aisle, backup_format=1):
    """Moves the data folder into an archive, as another version of Aisle could have made it."""
    entries = {"aisle-backup.json": json.dumps({"format": backup_format}).encode()}
    files = (path for path in aisle.data.rglob("*") if path.is_file())
    entries |= {str(path.relative_to(aisle.data)): path.read_bytes() for path in files}
    summed = b"".join(
        name.encode() + b"\0" + struct.pack("<q", len(content)) + content
        for name, content in entries.items()
    )
    hash_of = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    hash_of.restype = Hash128
    digest = hash_of(summed, ctypes.c_size_t(len(summed)))
    entries["aisle-backup.sum"] = f"{digest.high:016x}{digest.low:016x}\n".encode()
    with tarfile.open(aisle.folder / "other.tar", "w") as archive:
        for name, content in entries.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    shutil.rmtree(aisle.data)
    return "other.tar"


@pytest.mark.parametrize("version", [0, NEWER])
def test_a_backup_is_restored_whatever_the_format_of_its_index(shop, version):
    offers = shop.export("--channel", "de")
    for path in main_folder(shop).glob("index/*"):
        set_version(path, version)
    shop.run("restore", back_up_unchecked(shop))
    assert shop.json("verify")["ok"]
    assert shop.export("--channel", "de") == offers


@pytest.mark.parametrize("pattern", [None, "catalog.db", "snapshots/*.changes"])
def test_a_backup_with_a_newer_format_is_refused_by_name(shop, pattern):
    newer = next(main_folder(shop).glob(pattern)) if pattern else shop.folder / "other.tar"
    if pattern:
        set_version(newer, NEWER)
    archive = back_up_unchecked(shop, 1 if pattern else NEWER)
    refusal = shop.run("restore", archive, status=1).stderr
    assert f"{newer.name} has format {NEWER}" in refusal
    assert refusal.endswith("upgrade Aisle\n")
    assert not shop.data.exists()


def test_a_server_names_a_newer_catalog_and_leaves_it_alone(shop):
    set_version(main_folder(shop) / "catalog.db", NEWER)
    before = contents(shop)
    server = shop.serve()
    assert server.get("/v1/catalogs/main/search").status >= 500
    assert server.get("/readyz").status == 503
    server.stop()
    assert f"catalog.db has format {NEWER}" in shop.servers.pop().process.stderr
    assert contents(shop) == before


def test_an_older_database_is_migrated_whole_or_not_at_all(shop):
    """The second step of catalog.db makes two tables, and here the last of them is in its way."""
    path = main_folder(shop) / "catalog.db"
    offers, current = shop.export(), query(path, "PRAGMA user_version")
    query(path, "DROP TABLE pages", "PRAGMA user_version = 1")
    before = contents(shop)
    assert "page_revision already exists" in shop.run("export", status=1).stderr
    assert contents(shop) == before

    query(path, "DROP TABLE page_revision")
    assert shop.export() == offers
    assert shop.json("pages", "list")["pages"] == []
    assert query(path, "PRAGMA user_version") == current
