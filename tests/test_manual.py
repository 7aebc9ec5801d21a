"""What the manual names exists: pages, headings, files, commands, flags, routes and settings.

This covers its prose, and the examples that test_manual_examples.py does not run.
"""

import json
import re
from functools import cache

import pytest

from harness import ROOT, aisle_in
from manual_exemptions import EXEMPTIONS, applies
from manual_outputs import is_like
from manual_pages import PAGES, Example, anchors_of, examples_of, links_of, prose_of, spans_of
from manual_reader import CATALOG, reading

DOCUMENTS = [*PAGES.values(), ROOT / "ARCHITECTURE.md"]
EXAMPLES = [example for page in PAGES for example in examples_of(page)]
CODE = [(page, span) for page, path in PAGES.items() for span in spans_of(path)]
CODE += [(each.page, each.text) for each in EXAMPLES if each.language == "sh"]
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")
RUNS_OWN = ("test", "lint", "format", "package", "bench", "fuzz")


def found(pattern):
    """(page, match) for each time that it is in a span or a command. There have to be some."""
    matches = [(page, match) for page, code in CODE for match in re.finditer(pattern, code)]
    assert matches
    return matches


@cache
def text_of(*patterns):
    return "".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))


@pytest.fixture(scope="module")
def helps(tmp_path_factory):
    """Each command's --help. That of the program itself is under ""."""
    with aisle_in(tmp_path_factory.mktemp("help")) as aisle:
        overview = aisle.run("--help").stdout
        names = re.findall(r"^  ([a-z][\w-]+)", overview.split("Global options")[0], re.MULTILINE)
        return {name: aisle.run("help", name).stdout for name in names} | {"": overview}


def test_links_lead_to_files_and_headings():
    broken = []
    for document in DOCUMENTS:
        for link in links_of(document):
            if re.match("https?://", link):
                continue
            name, _, anchor = link.partition("#")
            target = document.parent / name if name else document
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append((document.name, link))
    assert broken == []


def test_the_readme_lists_every_page():
    contents = prose_of(PAGES["README"]).split("## Manual")[1]
    assert [page for page in PAGES if f"(docs/{page}.md)" not in contents] == ["README"]


def test_the_files_that_are_named_exist():
    paths = found(r"(?<![\w/.-])(src|tests|bench|scripts|packaging|examples|web)/[\w./*-]*")
    patterns = {re.sub("[A-Z]{2,}", "*", path[0]) for _, path in paths}  # capitals stand for a name
    assert [pattern for pattern in patterns if not any(ROOT.glob(pattern))] == []


def test_commands_take_the_flags_that_they_are_shown_with(helps):
    wrong = []
    for page, call in found(r"(?:^|(?<!-u) )(?:aisle|\./run) ([^|>#\n]*(?:\\\n.*)*)"):
        words = re.sub(r"--(data|catalog) \S+ ", "", call[1]).split()
        name = re.match("([a-z][a-z-]*)?", words[0])[0]
        if name in RUNS_OWN and "./run" in call[0]:
            continue
        unknown = set(FLAG.findall(call[1])) - set(FLAG.findall(helps.get(name, "")))
        if name not in helps or unknown:
            wrong.append((page, call[0]))
    assert wrong == []


def test_flags_in_prose_belong_to_a_command_or_a_script(helps):
    of_program = set(FLAG.findall("".join(helps.values())))
    of_scripts = set(FLAG.findall(text_of("bench/*.py", "examples/*/*.py", "scripts/*", "run")))
    of_scripts |= {"--strict", "--meilisearch", "--tantivy"}  # mypy's, and two that a loop makes
    wrong = []
    for page, span in CODE:
        first = span.split()[0]
        if first in helps:
            known = set(FLAG.findall(helps[first]))
        elif first.startswith("--") or re.search(r"\./run bench|python examples/", span):
            known = of_program | of_scripts
        else:
            continue
        wrong += [(page, flag) for flag in FLAG.findall(span) if flag not in known]
    assert wrong == []


def test_every_command_is_described(helps):
    headings = " ".join(re.findall(r"^## (.*)", prose_of(PAGES["commands"]), re.MULTILINE))
    assert set(helps) - set(re.findall(r"[\w-]*", headings)) == set()


def test_every_flag_is_described(helps):
    """As itself, or as the parameter or setting of that name."""
    manual = text_of("docs/*.md")
    shown = {*FLAG.findall(manual), *(f"--{name}" for name in re.findall(r"`(\w+)[`=]", manual))}
    flags = {*re.findall(r"^  (--[\w-]+)", "".join(helps.values()), re.MULTILINE)}
    assert flags - {flag.replace("_", "-") for flag in shown} == set()


def test_routes_exist(server):
    """A page may leave out a path's start, and put a value in the place of a {name}."""

    def fits(shown, path):
        shown, path = shown.split("/")[1:], path.split("/")[1:]
        return len(shown) <= len(path) and all(
            part == own or (own.startswith("{") and (place > 0 or part.startswith("{")))
            for place, (part, own) in enumerate(zip(shown, path[-len(shown) :], strict=True))
        )

    routes = server.get("/v1").json["routes"]
    wrong = [
        (page, call[0])
        for page, call in found(r"^(GET|PUT|POST|PATCH|DELETE) (/[^\s?]+)")
        if not any(each["method"] == call[1] and fits(call[2], each["path"]) for each in routes)
    ]
    assert wrong == []


def test_settings_exist(aisle):
    """Each is given a value that no setting takes, and has to be refused for its value."""

    def is_known(name):
        value = [[None]]
        for part in reversed(name.split(".")):
            value = {part: value}
        refusal = aisle.run("apply", "-", stdin=json.dumps(value), status=1).stderr
        return "no such" not in refusal

    assert not is_known("catalog.colour")
    assert not is_known("search.ranking.colour")
    names = {
        name[0] for _, name in found(r"^(catalog|api|search|pricing)(?!\.db)(\.[a-z_]+)+(?=:|$)")
    }
    assert sorted(name for name in names if not is_known(name)) == []


@pytest.mark.parametrize("section", ["catalog", "pricing", "search", "api"])
def test_every_setting_is_listed(aisle, section):
    refusal = aisle.run("apply", "-", stdin=f"{section}: {{colour: red}}", status=1).stderr
    listed = prose_of(PAGES["configuration"]).split(f"## {section}\n")[1].split("\n## ")[0]
    names = refusal.strip().split("use one of ")[1].split(", ")
    assert [name for name in names if f"`{name}" not in listed] == []


def test_metrics_and_variables_exist():
    source = text_of("src/*/*.c", "tests/*.py", "bench/*.py", "scripts/*", "packaging/aisle.*")
    source += text_of("CMakeLists.txt", "cmake/*", "run")
    names = found(r"\b(?:aisle_([a-z_]+)\b(?!\.)|(AISLE_[A-Z_]+))")
    assert [(page, name[0]) for page, name in names if (name[1] or name[2]) not in source] == []


def test_every_exemption_is_needed():
    assert [each for each in EXEMPTIONS if not any(applies(each, e) for e in EXAMPLES)] == []


@pytest.mark.parametrize(
    ("language", "shown", "given"),
    [
        ("json", '{"total": 2}', '{"total": 3}'),
        ("json", '{"total": 2}', '{"count": 2}'),
        ("json", '{"price": "7.50"}', '{"price": 7.50}'),
        ("json", '{"errors": []}', '{"errors": [1]}'),
        ("json", "[1, 2]", "[2, 1]"),
        ("json", '{"took_ms": 1}', '{"took_ms": null}'),
        (
            "json",
            '{"created_at": "2027-01-01T00:00:00Z"}',
            '{"created_at": "2027-01-02T00:00:00Z"}',
        ),
        ("xml", "<a><b>1</b></a>", "<a><b>2</b></a>"),
        ("sh", "3 added", "3 added\n1 removed"),
        ("sh", "3 added\n...", "4 added\n1 removed"),
    ],
)
def test_other_output_than_a_page_shows_is_noticed(language, shown, given):
    assert is_like(language, shown, shown)
    assert not is_like(language, shown, given)


def test_a_failing_example_is_noticed(aisle):
    with reading(aisle, "http") as page:
        page.examples.clear()
        for command in (
            "aisle search --colour red",
            "aisle search unobtainium",
            f"curl localhost:7700{CATALOG}/nothing | cat",
            "cmake --version",
        ):
            with pytest.raises(AssertionError, match=r"ended with|found nothing"):
                page.follow(Example("http", 1, "sh", command))


def test_no_address_but_the_tests_own_gets_into_an_example(aisle):
    with reading(aisle, "http") as page:
        page.examples.clear()
        assert page.adapt("curl https://shop.example/a") == f"curl {page.site.url}/a"
        for text in ("url: redis://cache/0", "brokers: kafka-1:9092", "curl 127.0.0.1:9200"):
            with pytest.raises(AssertionError, match="has to swap"):
                page.adapt(text)
