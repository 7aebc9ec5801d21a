"""The manual's examples that are not run, and why. test_manual.py still checks what they name."""

import re

BARE_ROOT = "It changes the machine. scripts/check_install.sh does the same in a bare root."

# Patterns of the page and of how the command or the block starts, and the reason.
EXEMPTIONS = [
    ("README", r"\./run test", "It is what runs these tests."),
    ("benchmarks|performance", r".*\./run bench ", "A benchmark needs minutes of an idle machine."),
    ("benchmarks", r"python3 scripts/draw_leads", "It needs those benchmarks' figures."),
    ("caching", r"varnishd ", "It starts a daemon. The test runs Varnish on the same file."),
    ("compatibility", r"build/venv/bin/python ", "It adds a fixture to the repository."),
    ("development", r"cmake ", "./run test has just done it, and it takes minutes."),
    ("development", r"(\w+=('.*?'|\S+) )*build/venv/bin/pytest ", "It runs these tests."),
    ("development", r"(ctest|clang-tidy) ", "./run test runs it on every file."),
    ("installing", r"\./run package|sudo (apt|cmake) ", BARE_ROOT),
    (
        "installing",
        r"sudo (-u aisle|sh|systemctl|mv|install) ",
        "It needs root, and the package's user.",
    ),
    ("opensearch-sizing", r"load = ", "It is a formula."),
    ("spark", r"pip |python3? ", "test_spark_example.py starts Spark for this program."),
]


def applies(exemption, example):
    page, start, _ = exemption
    return re.fullmatch(page, example.page) and re.match(start, example.text)


def reason_to_skip(example):
    return next((each[2] for each in EXEMPTIONS if applies(each, example)), None)
