"""A damaged index is rebuilt by itself, and damaged offers are never served."""

import os
import shutil
import struct

import pytest

from harness import ENGINE, aisle_in, wait_until
from releasing import configure, feed, send
from writing import json_lines, line

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(ENGINE != "embedded", reason="no cluster is read"),
]

REBUILT = "the index of the catalog main is rebuilt, as release"
FORMAT_AT = 8


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """It has imported offers, merged writes and writes that are still in the log."""
    with aisle_in(tmp_path_factory.mktemp("original")) as aisle:
        configure(aisle, catalog={"currency": "EUR", "merge_after": 2})
        send(aisle, feed(30))
        puts = [line("put", "api", key, {"title": "lamp", "price": "5.00"}) for key in "abc"]
        aisle.run("write", "-", stdin=json_lines([*puts, line("delete", "acme", "8")]))
        configure(aisle, catalog={"currency": "EUR"})
        aisle.run("write", "-", stdin=json_lines([line("patch", "acme", "7", {"price": "9.00"})]))
        yield aisle


@pytest.fixture
def shop(original, aisle):
    shutil.copytree(original.data, aisle.data)
    return aisle


def reset(shop, original):
    shutil.rmtree(shop.data)
    shutil.copytree(original.data, shop.data)


def newest(aisle, ending):
    return max(aisle.data.rglob(f"*.{ending}"), key=lambda path: path.stat().st_mtime_ns)


def section_middles(path):
    """From the table that store/container.h describes."""
    content = path.read_bytes()
    (count,) = struct.unpack_from("<Q", content, len(content) - 16)
    table = struct.iter_unpack("<QQQ", content[-16 - 24 * count : -16])
    return [offset + length // 2 for offset, length, _ in table if length > 0]


def flip(path, at):
    """In place, since a server may have it mapped."""
    with path.open("r+b") as file:
        file.seek(at)
        (byte,) = file.read(1)
        file.seek(at)
        file.write(bytes([byte ^ 0x10]))


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def make_newer(path):
    with path.open("r+b") as file:
        file.seek(FORMAT_AT)
        file.write(struct.pack("<Q", 999))


def hits(answer):
    return answer["total"], answer["hits"]


@pytest.mark.parametrize("ending", ["segment", "generation"])
def test_a_command_rebuilds_the_index_whichever_section_is_damaged(original, shop, ending):
    path = shop.data / newest(original, ending).relative_to(original.data)
    expected = hits(original.json("search", "--sort", "price"))
    flips = [lambda path, at=at: flip(path, at) for at in (0, *section_middles(path))]
    for damage in (os.unlink, cut, lambda path: shutil.rmtree(path.parent), *flips):
        reset(shop, original)
        damage(path)
        ended = shop.run("--json", "search", "--sort", "price")
        assert hits(ended.json) == expected
        assert f"{path.parent.name}/" in ended.stderr
        assert REBUILT in ended.stderr
        shop.run("verify")
    assert shop.run("export").stderr == ""
    assert shop.export() == original.export()


@pytest.mark.parametrize("when", ["before it starts", "while it runs"])
def test_a_server_rebuilds_the_index(original, shop, when):
    expected = hits(original.json("search", "shirt"))
    path = newest(shop, "segment")
    if when == "before it starts":
        flip(path, section_middles(path)[3])
    server = shop.serve()
    first = server.post("/v1/catalogs/main/search", {"q": "shirt"})
    assert first.status >= 500 or hits(first.json) == expected
    if when == "while it runs":
        path.unlink()
    wait_until(lambda: REBUILT in server.process.stderr or server.process.popen.poll())
    assert path.name in server.process.stderr
    assert hits(server.search(q="shirt")) == expected
    shop.run("verify")


@pytest.mark.parametrize("ending", ["segment", "generation"])
def test_a_command_rebuilds_an_index_of_a_newer_format(original, shop, ending):
    make_newer(shop.data / newest(original, ending).relative_to(original.data))
    ended = shop.run("--json", "search", "--sort", "price")
    assert hits(ended.json) == hits(original.json("search", "--sort", "price"))
    assert "the format of a newer Aisle" in ended.stderr
    assert REBUILT in ended.stderr
    shop.run("verify")


def test_a_server_rebuilds_a_newer_index_only_once(original, shop):
    """A second one means that a newer Aisle is at work in the folder."""
    for path in shop.data.rglob("*.generation"):
        make_newer(path)
    server = shop.serve()
    wait_until(lambda: REBUILT in server.process.stderr)
    assert hits(server.search(q="shirt")) == hits(original.json("search", "shirt"))
    make_newer(newest(shop, "generation"))

    # Catalogs are looked at in turn, so by the time of this one's repair the first has been.
    shop.run("import", shop.write("later.csv", feed(3)), "--catalog", "other")
    newest(shop, "generation").unlink()
    wait_until(lambda: "the index of the catalog other is rebuilt" in server.process.stderr)
    assert server.process.stderr.count(REBUILT) == 1


def test_commands_that_find_the_same_damage_make_one_release(shop):
    before = len(shop.json("releases")["releases"])
    newest(shop, "segment").unlink()
    assert [search.wait() for search in [shop.start("search") for _ in range(3)]] == [0, 0, 0]
    assert len(shop.json("releases")["releases"]) == before + 1


def test_an_import_does_not_build_on_a_damaged_segment(shop):
    for path in shop.data.rglob("*.segment"):
        flip(path, section_middles(path)[3])
    send(shop, feed(3), source="other")
    assert shop.run("search").stderr == ""


@pytest.mark.parametrize("ending", ["snapshot", "changes"])
def test_damaged_offers_are_named_and_not_served(shop, ending):
    path = newest(shop, ending)
    for at in section_middles(path):
        flip(path, at)
        assert f"{path.name} is damaged" in shop.run("export", status=1).stderr
        assert f"{path.name} is damaged" in shop.run("verify", status=1).stdout
        flip(path, at)


def test_no_index_is_built_from_damaged_offers(shop):
    path = newest(shop, "snapshot")
    flip(path, section_middles(path)[2])
    newest(shop, "segment").unlink()
    ended = shop.run("search", status=1)
    assert "cannot rebuild the index" in ended.stderr
    assert f"{path.name} is damaged: it fails its checksum; `aisle verify`" in ended.stderr
    assert ended.stdout == ""
