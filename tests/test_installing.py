"""The man page, completion in real shells, and `cmake --install`."""

import gzip
import os
import re
import subprocess

import pytest

from harness import BINARY, TIMEOUT_SECONDS, aisle_in, environment

FLAG = re.compile(r"^  (--[\w-]+)", re.MULTILINE)


def output_of(*command, **options):
    ended = subprocess.run(
        command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False, **options
    )
    assert (ended.returncode, ended.stderr) == (0, "")
    return ended.stdout


def complete(aisle, *words):
    paths, *lines = aisle.run("complete", "--", *words).stdout.splitlines()
    return paths, [line.split("\t")[0] for line in lines]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if not (BINARY.parent / "cmake_install.cmake").exists():
        pytest.skip("$AISLE is not in a build folder")
    folder = tmp_path_factory.mktemp("prefix")
    output_of("cmake", "--install", BINARY.parent, "--prefix", folder, "--component", "program")
    return folder


def test_the_manual_and_completion_have_every_command_and_flag(aisle):
    overview = aisle.run("--help").stdout
    names = re.findall(r"^  ([a-z][\w-]+)", overview.split("Global options")[0], re.MULTILINE)
    everywhere = FLAG.findall(overview)
    manual = aisle.run("manual").stdout.replace("\\-", "-")
    general, *sections = manual.split("\n.SS aisle ")

    def flags_in(roff):
        return re.findall(r"^\\fB(--[\w-]+)", roff, re.MULTILINE)

    assert {"import", "serve", "dead-letters"} <= set(names)
    assert complete(aisle, "") == ("none", names)
    assert [section.split()[0] for section in sections] == names
    assert flags_in(general) == everywhere
    for name, section in zip(names, sections, strict=True):
        flags = FLAG.findall(aisle.run("help", name).stdout)
        assert flags_in(section) + everywhere == flags
        assert complete(aisle, name, "--")[1] == flags
    assert not aisle.data.exists()


@pytest.mark.parametrize(
    ("words", "paths", "choices"),
    [
        (["--catalog", "search", "ro"], "none", ["rollback"]),
        (["--json", "keys", ""], "none", ["create", "list", "revoke"]),
        (["keys", "revoke", ""], "none", []),
        (["export", "--format", ""], "none", ["jsonl", "csv", "google-xml"]),
        (["events", "load", ""], "files", []),
        (["import", "a.csv", ""], "files", []),
        (["import", "--", "--d"], "files", []),
        (["serve", "--tls-key", ""], "files", []),
        (["--data="], "folders", []),
        (["search", "--group", ""], "none", ["product", "none"]),
        (["search", "--sort", ""], "none", []),
        (["help", "imp"], "none", ["import"]),
        (["imprt", ""], "none", []),
    ],
)
def test_completion_knows_what_fits(aisle, words, paths, choices):
    assert complete(aisle, *words) == (paths, choices)


@pytest.mark.parametrize(
    ("words", "choices"),
    [
        ("rol", ["rollback"]),
        ("--data = shop search --match = a", ["all", "any"]),
        ("--data a : b keys rev", ["revoke"]),
    ],
)
def test_bash_completes(prefix, words, choices):
    script = """
        source "$0/share/bash-completion/completions/aisle"
        COMP_WORDS=(aisle "$@") COMP_CWORD=$#
        read -r _ _ function _ < <(complete -p aisle)
        $function
        echo "${COMPREPLY[@]}"
    """
    variables = environment({"PATH": f"{prefix}/bin:{os.environ['PATH']}"})
    assert output_of("bash", "-c", script, prefix, *words.split(), env=variables).split() == choices


def test_the_installed_program_imports_and_serves(prefix, tmp_path):
    with aisle_in(tmp_path) as aisle:
        aisle.command = lambda *arguments: [prefix / "bin/aisle", *map(str, arguments)]
        aisle.run("import", aisle.write("acme.csv", "id,title,price\n1,Red shirt,19.99 EUR\n"))
        server = aisle.serve()
        assert server.search(q="shirt")["total"] == 1
        assert server.get("/assets/shared/dom.js").status == 200
        page = gzip.decompress((prefix / "share/man/man1/aisle.1.gz").read_bytes())
        assert page == aisle.run("manual").output
