"""A value in SQLite that has changed, and is still well-formed, is named and never served."""

import os
import shutil
import signal
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from database_servers import NOBODY
from harness import BINARY, ENGINE, environment, problem
from releasing import configure, feed, send
from stored_databases import PAGE_BYTES, editing
from writing import Writes, line

pytestmark = pytest.mark.skipif(ENGINE != "embedded", reason="no cluster is read")


@pytest.fixture
def shop(aisle):
    rules = [{"id": "sale", "type": "discount", "percent": "20"}]
    configure(
        aisle,
        catalog={"currency": "EUR"},
        pricing={"rules": rules},
        search={"synonyms": [["blouse", "shirt"]]},
    )
    send(aisle, feed(3))
    return aisle


def file_of(aisle, name):
    (path,) = aisle.data.rglob(name)
    return path


def flip_last_bit(path, text):
    """Where it first stands. Gives the number of the page."""
    content = bytearray(path.read_bytes())
    at = content.index(text) + len(text) - 1
    content[at] ^= 1
    path.write_bytes(content)
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return at // PAGE_BYTES + 1


def assert_named(aisle, path, page):
    (damage,) = aisle.json("verify", status=1)["damaged"]
    assert aisle.data / damage["path"] == path
    assert damage["problem"] == f"is damaged: page {page} fails its checksum"
    aisle.run("backup", "copy.tar.zst", status=1)
    assert not (aisle.folder / "copy.tar.zst").exists()


@pytest.mark.parametrize("text", [b'"percent":"2', b'"blouse'])
def test_a_changed_rule_or_setting_is_not_served(shop, text):
    path = file_of(shop, "catalog.db")
    page = flip_last_bit(path, text)
    assert_named(shop, path, page)
    message = shop.run("search", status=1).stderr
    assert f"catalog.db is damaged: page {page} fails its checksum" in message
    problem(shop.serve().get("/v1/catalogs/main/search"), 500)


def test_a_changed_key_is_not_trusted(shop):
    shop.run("keys", "create", "--role", "search", "--filter", "price < 12")
    path = file_of(shop, "aisle.db")
    assert_named(shop, path, flip_last_bit(path, b"price < 12"))
    assert "aisle.db is damaged" in shop.run("keys", "list", status=1).stderr


def test_a_restored_database_has_checksums(shop):
    shop.run("backup", "all.tar.zst")
    shop.run("restore", "all.tar.zst", "--data", "copy")
    flip_last_bit(next(shop.folder.glob("copy/catalogs/*/catalog.db")), b'"blouse')
    assert "fails its checksum" in shop.run("verify", "--data", "copy", status=1).stdout


def test_a_page_that_is_cut_or_out_of_place_fails(shop):
    path = file_of(shop, "catalog.db")
    sound = path.read_bytes()
    last = len(sound) // PAGE_BYTES
    for content in (sound[:-9], sound[:-PAGE_BYTES] + sound[-2 * PAGE_BYTES : -PAGE_BYTES]):
        path.write_bytes(content)
        assert_named(shop, path, last)


def test_damage_to_an_unused_page_stops_no_backup(shop):
    path = file_of(shop, "catalog.db")
    with editing(path) as database:
        database.execute("PRAGMA secure_delete = OFF")
        database.execute("CREATE TABLE gone AS SELECT zeroblob(20000)")
        database.commit()
        database.execute("DROP TABLE gone")
    path.write_bytes(path.read_bytes()[:-1] + b"x")
    shop.run("backup", "all.tar.zst")
    shop.run("restore", "all.tar.zst", "--data", "copy")
    shop.run("verify", "--data", "copy")


@pytest.mark.parametrize("is_read_by_another", [False, True])
def test_the_log_of_a_killed_server_is_recovered_whoever_opens_it(shop, is_read_by_another):
    server = shop.serve()
    offer = {"title": "Hat", "price": "5.00", "description": "wide " * 4000}
    Writes.to(shop, server).bulk([line("put", "till", "1", offer)])
    assert shop.servers.pop().process.stop(signal.SIGKILL) == -signal.SIGKILL
    log = file_of(shop, "catalog.db-wal")
    if is_read_by_another:
        with closing(sqlite3.connect(file_of(shop, "catalog.db"))) as database:
            assert database.execute("SELECT count(*) FROM change_log").fetchone() == (1,)
    assert log.exists() != is_read_by_another
    shop.run("verify")
    assert shop.json("search", "hat")["total"] == 1


def test_a_database_of_another_user_is_not_taken_for_a_damaged_one(shop):
    user = {"user": NOBODY} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        data = shutil.copytree(shop.data, Path(folder) / "data")
        (data / "aisle.db").chmod(0o444)
        command = [shutil.copy(BINARY, folder), "--data", data, "keys", "create", "--role", "admin"]
        ended = subprocess.run(command, env=environment(), capture_output=True, check=False, **user)
    assert ended.returncode == 1
    assert b"run Aisle as the user who owns the data folder" in ended.stderr
