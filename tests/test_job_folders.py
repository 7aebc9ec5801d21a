"""The output folders of Spark and Hive. The texts are as Spark 4 and its Hive writer give them."""

import bz2
import gzip
import json
import os
import random
import threading
import zlib

import pytest

from test_feed_formats import zstd_stored

PART = "part-00000-1c2a9891-c2b6-4c45-a019-ef3e6baaacd2-c000"
NEXT = PART.replace("00000", "00001")
HEADER = "id,title,price,note\n"
FIRST = '1,"TV 27\\" wide, \\"best\\"",1299.50 EUR,"x,y\\\\"\n'
SECOND = '2,"\\"Lamp\\"",2.45 EUR,c:\\\n3,Plain,3 EUR,""\n'
HIVE = '1\1TV 27" wide, "best"\1 1299.50 EUR\1x,y\\\n'
HIVE += '2\1"Lamp"\1 2.45 EUR\1c:\\\n3\1Plain\1 3 EUR\1\\N\n'
OFFERS = [
    ("1", 'TV 27" wide, "best"', "1299.50", {"note": "x,y\\"}),
    ("2", '"Lamp"', "2.45", {"note": "c:\\"}),
    ("3", "Plain", "3.00", {}),
]
LINES = "".join(
    json.dumps({"id": key, "title": title, "price": float(price), "currency": "EUR"} | more) + "\n"
    for key, title, price, more in OFFERS
)
COLUMNS = ("--columns", "id,title,price,note")
MARKS = {"_SUCCESS": "", "._SUCCESS.crc": b"crc\0", f".{PART}.csv.crc": b"crc\0\xff"}
PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "deflate": zlib.compress, "zst": zstd_stored}
SAME = {
    "headers": ({f"{PART}.csv": HEADER + FIRST, f"{NEXT}.csv": HEADER + SECOND} | MARKS, ()),
    "no headers": ({f"{PART}.csv": FIRST, f"{NEXT}.csv": SECOND} | MARKS, COLUMNS),
    "headers and columns": ({f"{PART}.csv": HEADER + FIRST + SECOND}, COLUMNS),
    "renamed": ({"offers.csv": HEADER + FIRST + SECOND}, ()),
    "doubled quotes": (
        {
            f"{PART}.csv": (HEADER + FIRST + SECOND)
            .replace('\\\\"', "@")
            .replace('\\"', '""')
            .replace("@", '\\"')
        },
        (),
    ),
    "empty parts": ({f"{PART}.json": "", f"{NEXT}.json": LINES, "part-00002": ""}, ()),
    "only a header": ({f"{PART}.csv": HEADER, f"{NEXT}.csv": HEADER + FIRST + SECOND}, ()),
    "hive": ({"000000_0": HIVE, "000001_0": ""}, COLUMNS),
    "hive from an editor": ({"000000_0": HIVE.replace("\n", " \r\n")}, COLUMNS),
    "hive by spark": ({PART: HIVE} | MARKS, COLUMNS),
    "hive with tabs": ({"000000_0_copy_1": HIVE.replace("\1", "\t")}, COLUMNS),
    "hive by its format": ({"a.txt": HIVE.replace("\1", "|")}, (*COLUMNS, "--format=hive")),
    "hive with a header": ({"a.txt": HEADER.replace(",", "\1") + HIVE}, ()),
    "hive's union": ({"HIVE_UNION_SUBDIR_1/000000_0": HIVE, "old/000000_0": "?"}, COLUMNS),
    "json by hive": ({"000000_0": LINES}, ()),
    "csv by hive's name": ({"000000_0": HEADER + FIRST + SECOND}, ()),
} | {
    ending: (
        {f"{PART}.json.{ending}": pack(b""), f"000000_0.{ending}": pack(HIVE.encode())},
        COLUMNS,
    )
    for ending, pack in PACKERS.items()
}


def folder_of(aisle, files):
    for name, content in files.items():
        aisle.write(f"offers/{name}", content)
    return aisle.folder / "offers"


def stored(aisle):
    return sorted((o["id"], o["title"], o["price"], o["attributes"]) for o in aisle.export())


def refusal(aisle, folder, *options):
    return " ".join(aisle.run("import", folder, *options, status=1).stderr.split())


@pytest.mark.parametrize("name", SAME)
def test_every_form_gives_the_same_offers(aisle, name):
    files, options = SAME[name]
    aisle.run("import", folder_of(aisle, files), *options)
    assert stored(aisle) == OFFERS


def test_sparks_quoting_survives_the_cutting_into_chunks(aisle):
    def cell(text):
        escaped = text.replace("\\", "\\\\").replace('"', '\\"')
        return f'"{escaped}"' if set(text) & set('",\n') else text

    rng = random.Random(1)
    notes = ["plain" * 200] * 2500  # so that the first chunk does not tell how it is quoted
    notes += ["".join(rng.choices('a"\\,\n', k=rng.randrange(1, 300))).strip() for _ in range(9000)]
    text = HEADER + "".join(f"{n},T,1 EUR,{cell(note)}\n" for n, note in enumerate(notes))
    aisle.run("import", folder_of(aisle, {f"{PART}.csv": text}))
    found = {int(o["id"]): o["attributes"].get("note", "") for o in aisle.export()}
    assert found == dict(enumerate(notes))


@pytest.mark.parametrize(("escape", "note"), [("quote", "a,\\\\b"), ("backslash", "a,\\b")])
def test_the_escape_can_be_named_where_nothing_tells(aisle, escape, note):
    folder = folder_of(aisle, {PART: HEADER + '1,T,1 EUR,"a,\\\\b"\n'})
    aisle.run("import", folder, "--escape", escape)
    assert stored(aisle)[0][3] == {"note": note}
    assert "quote or backslash" in aisle.run("import", folder, "--escape=x", status=2).stderr


def test_hives_lists_and_maps(aisle):
    row = "1\1T\1http://a/1\2http://a/2\1TV > LED\2Sale\1S\2\\N\2M\1fit\3slim\2cut\3\\N\n"
    folder = folder_of(aisle, {"000000_0": row})
    aisle.run(
        "import",
        folder,
        "--columns",
        "id, title, images, categories, size, specs",
        "--currency=EUR",
    )
    [offer] = aisle.export()
    assert offer["images"] == ["http://a/1", "http://a/2"]
    assert offer["categories"] == ["TV > LED", "Sale"]
    assert offer["attributes"] == {"size": ["S", "M"], "specs.fit": "slim"}


def test_a_line_break_in_hives_text_rejects_both_halves(aisle):
    folder = folder_of(aisle, {"000000_0": HIVE + "4\1Two\nlines\1 9 EUR\1x\n"})
    [source] = aisle.json("import", folder, *COLUMNS, "--force")["sources"]
    assert source["rejected"] == 2
    assert "000000_0:4" in source["messages"][0]
    assert "\1" not in "".join(source["messages"])
    assert stored(aisle) == OFFERS


@pytest.mark.parametrize("kind", ["csv", "json", "hive"])
def test_partitions_give_fields(aisle, kind):
    def part(key):
        return {
            "csv": f"id,title,price\n{key},T,2.45\n",
            "json": f'{{"id": {key}, "title": "T", "price": 2.450}}\n' * 2,
            "hive": f"{key}\1T\1 2.45\n",
        }[kind]

    values = {"de": "de", "a%2Fb c%25%3Dü+%3A%": "a/b c%=ü+:%", "__HIVE_DEFAULT_PARTITION__": None}
    files = {f"country={name}/currency=SEK/{PART}": part(n) for n, name in enumerate(values)}
    columns = ("--columns", "id,title,price,country,currency") if kind == "hive" else ()
    aisle.run("import", folder_of(aisle, files), *columns, "--map", "market=country")
    offers = sorted(aisle.export(), key=lambda offer: offer["id"])
    assert [o["attributes"].get("market") for o in offers] == list(values.values())
    assert {(o["price"], o["currency"]) for o in offers} == {("2.45", "SEK")}


def test_columns_are_remembered_configured_and_cleared(aisle):
    folder = folder_of(aisle, {"000000_0": HIVE})
    source = {"path": str(folder), "columns": ["id", "title", "price", "note"]}
    aisle.run("apply", aisle.write("aisle.yaml", json.dumps({"sources": {"offers": source}})))
    aisle.run("import")
    assert stored(aisle) == OFFERS
    aisle.write("offers/000000_0", "title,id\nLamp,7\n")
    assert "--columns names 4, and the rows here have 2" in refusal(aisle, folder)
    aisle.run("import", folder, "--columns", "header", "--force")
    assert stored(aisle) == [("7", "Lamp", None, {})]


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"000000_0": HIVE}, (), "name its 4 columns in order, as in --columns"),
        ({f"{PART}.csv": FIRST}, (), "name its 4 columns in order, as in --columns"),
        ({"000000_0": HIVE[:-12]}, COLUMNS, "000000_0:3: the last row stops short"),
        ({"000000_0.bz2": bz2.compress(HIVE.encode())[:-9]}, COLUMNS, "cut off or damaged"),
        ({"000000_0.deflate": zlib.compress(HIVE.encode())[:-2]}, COLUMNS, "cut off or damaged"),
        ({PART: "", NEXT: ""} | MARKS, (), "every part is empty"),
        ({"a.json": LINES, "b.json": ""}, (), "b.json: the file is empty"),
        (
            {f"{PART}.snappy.parquet": b"PAR1\x15\0\x15\x1e"},
            (),
            "Parquet, which is not read; write",
        ),
        ({"000000_0": b"ORC\x11\0\0\n\x06"}, (), "this is ORC"),
        ({f"{PART}.csv.snappy": b"\0\0\0\xfa\0\0\0\xfe"}, (), 'compression="gzip"'),
        ({PART: LINES, "_spark_metadata/0": "v1"}, (), "a transactional table or a stream"),
        ({f"a=%FF/{PART}": LINES}, (), "its folder's name is not UTF-8"),
    ],
)
def test_what_cannot_be_read_says_why(aisle, files, options, message):
    assert message in refusal(aisle, folder_of(aisle, files), *options)


@pytest.mark.parametrize(
    "mark",
    [
        f"_temporary/0/task_0/{NEXT}",
        ".spark-staging-5f2c/x",
        "day=1/.hive-staging_hive_2027/x",
        "day=1/_tmp.000001_0",
        "_started_77",
        f"day=1/{NEXT}._COPYING_",
    ],
)
def test_a_folder_that_is_being_written_is_not_released(aisle, mark):
    folder = folder_of(aisle, {f"day=1/{PART}": LINES} | MARKS)
    os.utime(folder / "_SUCCESS", (1, 1))  # of the job before
    aisle.write(f"offers/{mark}", "")
    for path in (folder, folder / "day=1"):
        assert "a job is still writing" in refusal(aisle, path, "--source=offers", "--force")


def test_what_an_earlier_job_left_is_skipped(aisle):
    old, failed, dead, good = (
        f"part-00000-tid-{job}-c000.json" for job in ("1-a", "2-b", "3-c", "2-d")
    )
    files = dict.fromkeys((old, failed, dead, "_temporary/0/x"), '{"id": 9, "title": "No"}\n')
    files |= {good: LINES, "_started_1": "", "_started_2": "", "_started_3": ""}
    files["_committed_1"] = json.dumps({"added": [old], "removed": []})
    files["_committed_2"] = json.dumps({"added": [good], "removed": [old]})
    aisle.run("import", folder_of(aisle, files | MARKS))
    assert stored(aisle) == OFFERS


def test_a_folder_that_changes_while_it_is_read_is_not_released(aisle):
    folder = folder_of(aisle, {NEXT: LINES})
    os.mkfifo(folder / PART)

    def write():
        with (folder / PART).open("w") as pipe:  # once the folder has been listed
            aisle.write("offers/part-00002", LINES)
            pipe.write(LINES)

    threading.Thread(target=write, daemon=True).start()
    assert "its folder changed while it was read" in refusal(aisle, folder)


def test_partitions_that_lead_back_are_refused(aisle):
    folder = folder_of(aisle, {PART: LINES})
    (folder / "a=b").symlink_to(".")
    assert "look for a link that leads back" in refusal(aisle, folder)
