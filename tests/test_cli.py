"""The command line: help, usage, importing, status and what a terminal shows."""

import os
import pty
import re
import subprocess
import termios
from contextlib import suppress

import pytest

from harness import TIMEOUT_SECONDS, csv_feed, environment, problem
from releasing import configure


def statuses(report):
    return {source["source"]: source["status"] for source in report["sources"]}


def test_every_listed_command_has_help_with_examples(aisle):
    listing = aisle.run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    names = re.findall(r"^  ([\w-]+)", listing, re.MULTILINE)
    assert {"import", "search", "serve", "apply", "keys"} <= set(names)
    for name in names:
        page = aisle.run(name, "--help").stdout
        assert page == aisle.run("help", name).stdout
        assert f"Examples:\n  aisle {name}" in page
    assert not aisle.data.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no command"),
        (["imprt"], "did you mean import?"),
        (["search", "--filtr", "x"], "did you mean --filter?"),
        (["search", "--filter"], "--filter needs a value"),
        (["search", "--limit", "1001"], "1000"),
        (["search", "--filter", "price <"], "filter"),
        (["status", "extra"], "takes only options"),
        (["status", "--data", ""], "--data needs a value"),
        (["status", "--catalog", "../x"], "cannot name a catalog"),
        (["import", "a.csv", "--source", "A b"], "cannot name a source"),
        (["import", "a.csv", "--map", "title"], "FIELD=COLUMN"),
        (["import", "a.csv", "--currency", "EURO"], "EURO"),
        (["import", "a.csv", "--language", "klingonese"], "klingonese"),
        (["export", "--format", "pdf"], "jsonl, csv or google-xml"),
        (["serve", "--listen", "7700"], "HOST:PORT"),
        (["demo", "--offers", "many"], "whole number"),
    ],
)
def test_wrong_usage_exits_with_2_and_names_the_fix(aisle, arguments, message):
    aisle.run("import", aisle.write("a.csv", csv_feed(1)))
    assert message in aisle.run(*arguments, status=2).stderr


@pytest.mark.parametrize("command", ["search", "status", "export", "reindex"])
def test_an_empty_folder_says_how_to_begin(aisle, command):
    assert "aisle import FILE" in aisle.run(command, status=1).stderr


def test_a_catalog_that_waits_for_a_live_source_asks_for_no_import(aisle):
    live = {"shop": {"type": "postgres", "url": "${UNSET_DB}", "query": "SELECT 1", "poll": {}}}
    configure(aisle, catalog={"currency": "EUR"}, sources=live)
    said = [aisle.run(name, status=1).stderr for name in ("search", "export", "prices", "reindex")]
    said.append(problem(aisle.serve().get("/v1/catalogs/main/search"), 404)["detail"])
    for message in said:
        assert "its live sources bring them while `aisle serve` runs" in message
        assert "aisle import" not in message

    configure(aisle, sources=live | {"acme": {"path": "acme.csv"}})
    assert "for its feeds, run `aisle import`" in aisle.run("search", status=1).stderr


def test_global_options_go_anywhere_and_outrank_the_environment(aisle):
    aisle.run("import", aisle.write("a.csv", csv_feed(2)), "--catalog=de", env={"AISLE_DATA": "x"})
    found = aisle.json("--data", "x", "search", "--catalog", "de", env={"AISLE_DATA": "y"})
    assert found["total"] == 2
    assert not aisle.data.exists()


def test_a_source_is_named_after_its_file(aisle):
    report = aisle.json("import", aisle.write("Müller Shop.2026.csv", csv_feed(1)))
    assert statuses(report) == {"m-ller-shop": "released"}


def test_files_under_one_source_are_its_parts(aisle):
    parts = [aisle.write(f"{i}.csv", f"id,title,price\n{i},Cap,5 EUR\n") for i in (1, 2)]
    aisle.run("import", *parts, "--source", "acme")
    assert [(offer["source"], offer["id"]) for offer in aisle.export()] == [
        ("acme", "1"),
        ("acme", "2"),
    ]


def test_standard_input_is_a_feed_that_cannot_be_read_again(aisle):
    report = aisle.json("import", "-", "--source", "piped", stdin=csv_feed(3))
    assert report["sources"][0]["offers"] == 3
    assert "no source to read again" in aisle.run("import", status=2).stderr


def test_sources_are_read_again_with_their_options(aisle):
    rows = "".join(f"{i};Hemd;2.450\n" for i in range(9))
    feed = aisle.write("a.csv", f"Nr;Was;price\n{rows}9;Hut;1.000\n")
    options = ["--map", "id=Nr", "--map", "title=Was", "--locale", "de-DE", "--currency", "EUR"]
    aisle.run("import", feed, *options)
    again = aisle.json("import")
    assert (again["release"], statuses(again)) == (1, {"a": "unchanged"})

    aisle.write("a.csv", f"Nr;Was;price\n{rows.replace('Hemd', 'Hose', 1)}10;Schal;1.200\n")
    report = aisle.json("import")
    counts = [report["sources"][0][name] for name in ("offers", "added", "changed", "removed")]
    assert (report["release"], counts) == (2, [10, 1, 1, 1])
    assert aisle.json("search", "schal")["hits"][0]["price"] == "1200.00"


def test_a_failing_source_stops_no_other(aisle):
    result = aisle.run("--json", "import", "gone.csv", aisle.write("b.csv", csv_feed(2)), status=1)
    assert statuses(result.json) == {"gone": "failed", "b": "released"}
    assert "gone.csv" in result.stderr
    assert aisle.json("status")["offers"] == 2


def test_two_merchants_feeds_of_one_name_never_replace_each_other(aisle):
    first, second = aisle.write("x/feed.csv", csv_feed(2)), aisle.write("y/feed.csv", csv_feed(3))
    assert "--source" in aisle.run("import", first, second, status=2).stderr
    aisle.run("import", first)
    assert "--source" in aisle.run("import", second, status=1).stderr
    aisle.run("import", second, "--source", "other")
    assert aisle.json("status")["offers"] == 5


@pytest.mark.parametrize("rows", ["1,A,5\n", "1,A,\n", "1,A,5 EUR\n2,B,6 USD\n"])
def test_a_first_import_without_one_currency_names_the_option(aisle, rows):
    feed = aisle.write("a.csv", "id,title,price\n" + rows)
    assert "--currency" in aisle.run("import", feed, status=1).stderr
    aisle.run("import", feed, "--currency", "eur")
    assert aisle.json("status")["currency"] == "EUR"


def test_offers_in_another_currency_are_kept_but_hidden(aisle):
    aisle.run("import", aisle.write("a.csv", csv_feed(1)))
    result = aisle.run("--json", "import", aisle.write("b.csv", csv_feed(2, price="3 USD")))
    assert result.json["sources"][0]["hidden"] == 2
    assert "USD" in result.stderr
    assert (aisle.json("search")["total"], len(aisle.export())) == (1, 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, r"shop\.feed.*no such file"),
        ("<rss><channel>\n<item><id>1</id><title>A</title></item>\n<item><id>", r"shop\.feed:\d"),
        ("title,price\nHat,5 EUR\n", r"shop\.feed.*--map id="),
        (b"id,title,price\n1,Caf\xe9,5 EUR\n", r"shop\.feed:2.*--encoding"),
    ],
)
def test_a_bad_feed_is_explained_and_changes_nothing(aisle, content, message):
    feed = aisle.write("shop.feed", csv_feed(3))
    aisle.run("import", feed)
    before = aisle.export()
    feed.unlink()
    if content is not None:
        aisle.write("shop.feed", content)
    assert re.search(message, aisle.run("import", feed, status=1).stderr)
    assert (aisle.json("status")["release"], aisle.export()) == (1, before)


def test_a_row_without_an_id_is_set_aside_with_its_line(aisle):
    result = aisle.run("--json", "import", aisle.write("a.csv", csv_feed(20) + ",Hat,5 EUR\n"))
    assert result.json["sources"][0]["rejected"] == 1
    assert re.search(r"a\.csv:22:.*\bid\b", result.stderr)


def test_status_and_reindex(aisle):
    aisle.run("import", aisle.write("a.csv", csv_feed(1200, title="Häuser")))
    assert re.search(r"^Offers +1,200$", aisle.run("status").stdout, re.MULTILINE)
    assert aisle.json("search", "haus", "--relax", "false")["total"] == 0
    assert aisle.json("reindex", "--language", "de") == {"release": 2, "offers": 1200}
    assert aisle.json("status")["language"] == "de"
    assert aisle.json("search", "haus", "--relax", "false")["total"] == 1200


def on_terminal(aisle, *arguments, columns=60):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    command, variables = aisle.command(*arguments), environment({"TERM": "xterm"})
    process = subprocess.Popen(
        command, cwd=aisle.folder, env=variables, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError):  # Linux ends a terminal's output with EIO
        while piece := os.read(ours, 4096):
            shown += piece
    os.close(ours)
    assert process.wait(TIMEOUT_SECONDS) == 0, shown
    return shown.decode()


def test_progress_is_drawn_on_a_terminal_only_and_then_wiped(aisle):
    feed = aisle.write("a.csv", csv_feed(3000))
    drawn, _, summary = on_terminal(aisle, "import", feed).rpartition("\r\033[K")
    assert re.search(r"\r\w.*\033\[K", drawn)
    assert summary.startswith("Source")
    assert aisle.run("import", feed).stderr == ""


def test_a_table_fits_the_terminal_and_a_title_cannot_steer_it(aisle):
    feed = '{"id": "1", "price": "5 EUR", "title": "\\u001b[2J%s"}\n' % ("長いシャツ " * 30)
    aisle.run("import", aisle.write("a.jsonl", feed))
    shown = on_terminal(aisle, "search")
    assert "\033" not in shown
    assert "シャツ" in shown
    for line in shown.splitlines():
        assert len(line) + len(re.findall("[長いシャツ]", line)) <= 60
