"""A bad row is set aside; a bad file changes nothing. Either way the message has place and fix."""

import gzip
import json
import os
import socket

import pytest

from test_feed_formats import zipped, zstd_stored

GOOD = "id,title,price\n1,Shirt,5 EUR\n2,Lamp,6 EUR\n"
ITEM = "<item><id>1</id><title>A</title></item>\n"
RECORD = '{"id": 1, "title": "A"}'
MIB = 1024 * 1024


def rss(inside, prolog=""):
    second = f"<item><id>2</id><title>{inside}</title></item>"
    return f"{prolog}<rss><channel>\n{ITEM}{second}</channel></rss>"


def entity(value):
    return f"<!DOCTYPE r [<!ENTITY e '{value}'>]>"


LAUGHS = "".join(f"<!ENTITY e{i + 1} '{f'&e{i};' * 10}'>" for i in range(9))
FAILURES = {
    "xml cut in a record": (f"<rss><channel>\n{ITEM}<item><id>2", "feed:3: the <item>", "again"),
    "xml cut between records": (f"<rss><channel>\n{ITEM}", "feed:2: the XML stops", "again"),
    "json cut in a record": (f'[{RECORD},\n{{"id": 2', "feed:2: the record", "again"),
    "json cut between records": (f'{{"items": [\n{RECORD}]', "feed:2: the JSON stops", "again"),
    "lines cut": (f'{RECORD}\n{{"id": 2, "ti', "feed:2: the record", "again"),
    "csv cut in quotes": (GOOD + '3,"Ha', "feed:4: a quote", "again"),
    "csv cut in a row": (GOOD + "3,Ha", "feed:4: the last row", "again"),
    "gzip cut": (gzip.compress(GOOD.encode())[:-6], "cut off or damaged", "again"),
    "zip cut": (zipped({"a.csv": GOOD})[:55], "cut off or damaged", "again"),
    "zstd cut": (zstd_stored(GOOD.encode())[:-6], "cut off or damaged", "again"),
    "web page": ("<!DOCTYPE html><html><body>Log in", "feed:1: this is a web page", "address"),
    "not utf-8": (GOOD.encode() + b"3,Gr\xfcn,7 EUR\n", "feed:4: the text", "--encoding"),
    "columns": ("Nr;Bezeichnung\n1;A\n", "are Nr, Bezeichnung", "id=Nr --map title=Bezeichnung"),
    "keys": ('[{"code": 1, "label": "A"}]', "are code, label", "--map id=code --map title=label"),
    "price": ("id,title,price\n1,A,2.450\n", 'feed:2: price "2.450" could mean', "--locale"),
    "date": ("id,title,updated\n1,A,03/04/2027\n", "feed:2: updated_at", "--locale"),
    "entity bomb": (rss("&e9;", f"<!DOCTYPE r [<!ENTITY e0 'a'>{LAUGHS}]>"), '"e1"', "its place"),
    "long entity": (rss("&e;", entity("a" * 999)), '"e"', "its place"),
    "swollen record": (rss("&e;" * 40000, entity("a" * 30)), "1 MiB", "shorten"),
    "zip bomb": (zipped({"a.csv": GOOD + "\n" * 40 * MIB}), "200 times", "unpack it"),
    "zip of bombs": (zipped(dict.fromkeys("abc", "x\n" * 4 * MIB)), "200 times", "unpack it"),
    "large row": (GOOD + f"3,{'a' * 3 * MIB},7\n", "feed:4: the record", "shorten"),
    "large element": (rss("a" * MIB), "feed:3: the record", "shorten"),
    "large object": (json.dumps([{"id": 1, "title": "a" * MIB}]), "1 MiB", "shorten"),
    "deep xml": (rss("<x>" * 70 + "</x>" * 70), "feed:3: the record is nested over 64", "flatten"),
    "deep json": ('[{"a":' + "[" * 70 + "]" * 70 + "}]", "nested over 64", "flatten"),
    "wide json": (json.dumps([{"id": 1, "title": "A", "x": [1] * 2000}]), "2,000", "leave some"),
    "wide xml": (rss("<x" + "".join(f" a{i}=''" for i in range(9000)) + "/>"), "2,000", "leave"),
}  # fmt: skip


@pytest.mark.parametrize("name", FAILURES)
def test_a_bad_file_changes_nothing_and_says_why(aisle, name):
    content, place, fix = FAILURES[name]
    aisle.run("import", aisle.write("feed", GOOD))
    before = aisle.export()
    message = aisle.run("import", aisle.write("feed", content), status=1).stderr
    assert place in message
    assert fix in message
    assert aisle.export() == before


@pytest.mark.parametrize("is_ragged", [False, True])
@pytest.mark.parametrize("last_row_at", [5000, 2 * MIB - 2, 2 * MIB + 9000])
def test_a_short_last_row_is_judged_alike_wherever_chunks_are_cut(aisle, is_ragged, last_row_at):
    """The reader takes 2 MiB at a time, so the row is in the first chunk, alone, or among few."""
    text = "id,title,price,note\n# a comment is no short row\n\n"
    text += "first,Hat,5 EUR\n" if is_ragged else "first,Hat,5 EUR,\n"
    count = (last_row_at - 100) // 2000
    text += "".join(f"{number},Hat,5 EUR,".ljust(1999, "x") + "\n" for number in range(count))
    text += "padding,Hat,5 EUR,".ljust(last_row_at - len(text) - 1, "x") + "\n"
    assert len(text) == last_row_at
    path = aisle.write("feed.csv", text + "last,Hat,5 EUR")
    if is_ragged:
        assert aisle.json("import", path)["sources"][0]["offers"] == count + 3
    else:
        message = aisle.run("import", path, status=1).stderr
        assert f"feed.csv:{count + 6}: the last row stops short" in message


def test_a_missing_file_is_named(aisle):
    assert "gone.csv: there is no such file" in aisle.run("import", "gone.csv", status=1).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,title\n1,A\n,B\n", "feed:3: id is missing; give the row an id"),
        ("id,title\n1,A\n2,B,C\n", 'feed:3: "C" is past the last column'),
        (f'{RECORD}\n{{"id": 2,}}\n', "feed:2: the row is not a valid JSON object"),
        (f'[{RECORD},\n{{"id": 2, "title": "B", "n": {10**30}}}]', "feed:2: the row holds a whole"),
        (f"<rss>\n<item><id>2</id><title><b></title></item>{ITEM}</rss>", 'feed:2: "Opening and'),
    ],
)
def test_a_bad_row_is_set_aside_and_the_rest_goes_on(aisle, content, message):
    result = aisle.run("--json", "import", aisle.write("feed", content), "--currency=EUR")
    assert message in result.stderr
    assert result.json["sources"][0]["rejected"] == 1
    assert [offer["id"] for offer in aisle.export()] == ["1"]


def test_a_rounded_gtin_is_dropped_with_a_warning(aisle):
    result = aisle.run(
        "import", aisle.write("a.csv", "id,title,price,ean\n1,A,5 EUR,4.00638E+12\n")
    )
    assert 'a.csv:2: gtin "4.00638E+12" was rounded' in result.stderr
    assert not aisle.export()[0].get("gtin")


def test_xml_opens_no_file_and_no_address(aisle):
    """Opening the pipe would block until the test times out, and a connection would be queued."""
    os.mkfifo(aisle.folder / "pipe")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        for target in (aisle.folder / "pipe", f"http://127.0.0.1:{listener.getsockname()[1]}/"):
            include = f"<i:include xmlns:i='http://www.w3.org/2001/XInclude' href='{target}'/>B"
            for text, status in [
                (rss("B", f"<!DOCTYPE rss SYSTEM '{target}'>"), 0),
                (rss(include), 0),
                (rss("&e;", f"<!DOCTYPE rss [<!ENTITY e SYSTEM '{target}'>]>"), 1),
                (rss("B", f"<!DOCTYPE rss [<!ENTITY % e SYSTEM '{target}'>%e;]>"), 1),
            ]:
                aisle.run("import", aisle.write("feed", text), "--currency=EUR", status=status)
        with pytest.raises(BlockingIOError):
            listener.accept()
