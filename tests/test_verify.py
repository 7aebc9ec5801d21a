"""`verify` names each damaged thing, and each way out that it gives works."""

import re
import shutil

import pytest

from delivering import Book, lines_of, listed
from harness import aisle_in, wait_until
from releasing import configure, feed, send
from stored_databases import editing
from writing import Writes, json_lines, line

CONTAINERS = {
    ".snapshot": {"snapshot", "spare_snapshot"},
    ".changes": {"changes"},
    ".prices": {"fixed_prices", "spare_fixed_prices"},
    ".segment": {"index"},
    ".generation": {"index"},
    ".ledger": {"ledger"},
}


def put(key):
    return line("put", "api", key, {"title": f"lamp {key}", "price": "5.00"})


def load_fixed(aisle, price):
    rows = f"channel,source,id,price\nde,acme,1,{price}\n"
    aisle.run("fixed-prices", "load", aisle.write("fixed.csv", rows))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """It has a file of every kind."""
    with aisle_in(tmp_path_factory.mktemp("original")) as aisle:
        target = {"file": str(aisle.folder / "prices.jsonl")}
        configure(
            aisle,
            catalog={"currency": "EUR", "merge_after": 8},
            pricing={"channels": {"de": {"currency": "EUR", "deliver": target}}},
        )
        send(aisle, feed())
        server = aisle.serve()
        patch = line("patch", "acme", "7", {"price": "9.00"})
        Writes.to(aisle, server).bulk(
            [patch, line("delete", "acme", "8"), *(put(f"merged{i}") for i in range(20))]
        )
        wait_until(lambda: list(aisle.data.glob("catalogs/*/snapshots/*.changes")))
        server.stop()
        configure(aisle, catalog={"currency": "EUR"})
        send(aisle, feed(3), source="other")
        send(aisle, feed(3, moved=1, to="10.50"), source="other")
        send(aisle, feed(4), "held", "--hold", source="other")
        load_fixed(aisle, "7.00")
        load_fixed(aisle, "8.00")
        aisle.run("write", "-", stdin=json_lines([put("logged")]))
        aisle.run(
            "write", "-", stdin=json_lines([line("patch", "api", "logged", {"price": "6.00"})])
        )
        aisle.run("jobs", "run")
        yield aisle


@pytest.fixture
def shop(original, aisle):
    shutil.copytree(original.data, aisle.data)
    return aisle


def flip(path, at):
    content = bytearray(path.read_bytes())
    content[at] ^= 0x10
    path.write_bytes(content)


def only(aisle, pattern):
    (path,) = aisle.data.glob(f"catalogs/*/{pattern}")
    return path


def query(aisle, statement):
    with editing(only(aisle, "catalog.db")) as database:
        row = database.execute(statement).fetchone()
        return row and row[0]


def the_damage(aisle, path, *options):
    report = aisle.json("verify", *options, status=1)
    assert report["ok"] is False
    assert [aisle.data / item["path"] for item in report["damaged"]] == [path]
    return report["damaged"][0]


def follow_remedy(aisle, damage):
    commands = re.findall(r"`aisle ([^`]+)`", damage["remedy"])
    assert commands
    for command in commands:
        aisle.run(*command.split())
    assert aisle.json("verify")["damaged"] == []


def test_a_sound_folder_passes_and_stays_as_it_is(shop):
    before = {path: path.read_bytes() for path in shop.data.rglob("*") if path.is_file()}
    report = shop.json("verify")
    assert (report["ok"], report["catalogs"], report["damaged"]) == (True, ["main"], [])
    assert report["files"] == len(before)
    assert "All is sound" in shop.run("verify").stdout
    assert {path: path.read_bytes() for path in shop.data.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize("ending", CONTAINERS)
def test_a_flipped_byte_or_a_missing_file_is_named(shop, ending):
    paths = sorted(shop.data.rglob(f"*{ending}"))[:4]
    kinds = set()
    for path in paths:
        sound = path.read_bytes()
        # The magic, the version, padding, the first section, and so on to the trailer.
        for at in (0, 8, 40, 70, len(sound) // 2, -30, -1) if path == paths[0] else (70,):
            flip(path, at)
            kinds.add(the_damage(shop, path)["kind"])
            path.write_bytes(sound)
    assert kinds == CONTAINERS[ending]
    paths[0].write_bytes(paths[0].read_bytes()[:-8])
    assert "damaged" in the_damage(shop, paths[0])["problem"]
    paths[0].unlink()
    assert the_damage(shop, paths[0])["problem"] == "is missing"


@pytest.mark.parametrize("name", ["aisle.db", "catalog.db", "jobs.db"])
def test_a_damaged_database_is_named(shop, name):
    (path,) = shop.data.rglob(name)
    sound = path.read_bytes()
    for at in (0, 4096, len(sound) - 4096 + 4):
        flip(path, at)
        damage = the_damage(shop, path)
        assert damage["state"] == ("rebuildable" if name == "jobs.db" else "lost")
        path.write_bytes(sound)


@pytest.mark.parametrize(
    ("name", "state"), [("catalog.db", "missing"), ("catalog.db", "empty"), ("aisle.db", "missing")]
)
def test_a_database_that_is_gone_is_not_made_anew(shop, name, state):
    (path,) = shop.data.rglob(name)
    path.unlink()
    if state == "empty":
        path.touch()
    feed = shop.write("late.csv", "id,title,price\n1,Hat,5.00 EUR\n")

    def stored():
        files = (each for each in shop.data.glob("catalogs/**/*") if each.is_file())
        return {each: each.read_bytes() for each in files}

    before = stored()
    for command in (["search"], ["config"], ["import", feed]):
        assert f"{name} is {state}; `aisle verify`" in shop.run(*command, status=1).stderr
    assert the_damage(shop, path)["problem"] == f"is {state}"
    assert path.exists() == (state == "empty")
    assert stored() == before


def test_a_setting_that_is_no_longer_json_is_found(shop):
    query(shop, "UPDATE config SET value = 'z' || substr(value, 2) WHERE section = 'pricing'")
    assert "config" in the_damage(shop, only(shop, "catalog.db"))["problem"]


@pytest.mark.parametrize("ending", ["segment", "generation"])
def test_reindex_mends_the_index_and_no_rollback_brings_the_damage_back(shop, ending):
    before = shop.export()
    for path in shop.data.rglob(f"*.{ending}"):
        flip(path, 70)
    damaged = shop.json("verify", status=1)["damaged"]
    assert {(item["kind"], item["state"]) for item in damaged} == {("index", "rebuildable")}
    follow_remedy(shop, damaged[0])
    assert shop.export() == before
    shop.run("rollback")
    shop.run("verify")


@pytest.mark.parametrize(
    ("next_feed", "problem"),
    [
        (feed(3, moved=2, to="10.50"), "other/1, which is stored with other content"),
        (feed(2, moved=1, to="10.50"), "other/2, which is not stored"),
        (feed(4, moved=1, to="10.50"), "122 offers, and 123 are stored"),
    ],
    ids=["changed", "removed", "added"],
)
def test_an_index_of_other_offers_is_found(shop, next_feed, problem):
    send(shop, next_feed, "released", "--force", "--source", "other", source="other")
    earlier = query(shop, "SELECT generation FROM releases ORDER BY number DESC LIMIT 1, 1")
    query(shop, f"UPDATE releases SET generation = '{earlier}'")
    assert problem in the_damage(shop, only(shop, f"index/{earlier}"))["problem"]
    report = shop.json("verify", "--repair")
    assert (report["ok"], [item["kind"] for item in report["repaired"]]) == (True, ["index"])


@pytest.mark.parametrize("at", [70, -1])
def test_the_same_feed_mends_its_snapshot(shop, at):
    send(shop, feed(), source="third")
    before = shop.export()
    name = query(shop, "SELECT file FROM snapshots WHERE source = 'third'")
    flip(path := only(shop, f"snapshots/{name}"), at)
    damage = the_damage(shop, path, "--repair", "--force")
    assert (damage["kind"], damage["source"], damage["state"]) == ("snapshot", "third", "lost")
    follow_remedy(shop, damage)
    assert shop.export() == before


def test_two_lost_snapshots_are_mended_in_one_import(aisle):
    aisle.run("import", aisle.write("one.csv", feed(2)), aisle.write("two.csv", feed(3)))
    before = aisle.export()
    for path in list(aisle.data.rglob("*.snapshot")):
        path.unlink()
    first, second = aisle.json("verify", status=1)["damaged"]
    assert first["remedy"] == second["remedy"]
    follow_remedy(aisle, first)
    assert aisle.export() == before


@pytest.mark.parametrize(
    "listing",
    [
        "SELECT snapshot FROM holds",
        "SELECT file FROM snapshots WHERE source = 'other' ORDER BY imported_at",
        "SELECT fixed_file FROM pricing_versions WHERE fixed_file != '' ORDER BY number",
    ],
    ids=["held", "earlier", "fixed prices"],
)
def test_repair_forgets_what_is_not_in_use(shop, listing):
    before = shop.export(), listed(shop)
    flip(path := only(shop, f"snapshots/{query(shop, listing)}"), 70)
    follow_remedy(shop, the_damage(shop, path))
    assert (shop.export(), listed(shop)) == before
    assert not path.exists()


def test_fixed_prices_are_dropped_only_by_force(shop):
    before = listed(shop)
    name = query(shop, "SELECT fixed_file FROM pricing_versions ORDER BY number DESC")
    flip(path := only(shop, f"snapshots/{name}"), 70)
    follow_remedy(shop, the_damage(shop, path, "--repair"))
    assert listed(shop)["acme", "1"][1] == "10.00"
    load_fixed(shop, "8.00")
    assert listed(shop) == before


@pytest.mark.parametrize("kind", ["changes", "change_log"])
def test_writes_are_given_up_only_by_force_and_the_rest_is_served(shop, kind):
    server = shop.serve()
    if kind == "changes":
        flip(path := only(shop, "snapshots/*.changes"), 70)
    else:
        path = only(shop, "catalog.db")
        query(
            shop,
            "UPDATE change_log SET records = CAST(replace(records, 'lamp', 'lamb') AS BLOB)"
            " WHERE instr(records, 'lamp')",
        )
    damage = the_damage(shop, path, "--repair")
    assert (damage["kind"], damage["state"]) == (kind, "lost")
    follow_remedy(shop, damage)
    written = {offer["id"] for offer in shop.export() if offer["source"] == "api"}
    assert written == ({"logged"} if kind == "changes" else {f"merged{i}" for i in range(20)})
    Writes.to(shop, server).apply([put("later")])
    total = len(shop.export())
    wait_until(lambda: server.search(group="none")["total"] == total)


@pytest.mark.parametrize("kind", ["ledger", "jobs"])
def test_deliveries_start_again_after_their_way_out(original, shop, kind):
    sent = original.folder / "prices.jsonl"
    path = min(shop.data.rglob("*.ledger" if kind == "ledger" else "jobs.db"))
    flip(path, 70 if kind == "ledger" else 0)
    damage = the_damage(shop, path)
    assert (damage["kind"], damage["state"]) == (kind, "rebuildable")
    sent.unlink()
    if kind == "ledger":
        follow_remedy(shop, damage)
    else:
        shutil.rmtree(path.parent)
        shop.run("jobs", "run")
        shop.run("verify")
    assert Book(lines_of(sent)).prices == listed(shop)


def test_every_catalog_is_read_unless_one_is_named(shop):
    known = set(shop.data.rglob("*.segment"))
    send(shop, feed(), "released", "--catalog", "de")
    (path,) = set(shop.data.rglob("*.segment")) - known
    flip(path, 70)
    assert shop.json("verify", "--catalog", "main")["catalogs"] == ["main"]
    page = shop.run("verify", status=1).stdout
    assert path.name in page
    assert "in the catalog de, rebuildable: run `aisle --catalog de reindex`" in page
    follow_remedy(shop, the_damage(shop, path))
    assert '"fr"' in shop.run("verify", "--catalog", "fr", status=1).stderr


def test_a_wrong_folder_does_not_pass(aisle):
    for command in (["verify"], ["backup", "shop.tar.zst"], ["resume"]):
        assert "--data" in aisle.run(*command, status=1).stderr
    assert list(aisle.folder.iterdir()) == []
