"""`apply` and `config`."""

import json

import pytest

from harness import csv_feed


def apply(aisle, text, *options, **expected):
    return aisle.run("apply", aisle.write("shop.yaml", text), *options, **expected)


def test_a_first_import_takes_its_settings_from_the_configuration(aisle):
    assert aisle.json("config") == {"revision": 0}
    apply(aisle, "catalog:\n  language: no\n  currency: NOK\n  products_by: [gtin, group_id]\n")
    aisle.run("import", aisle.write("a.csv", csv_feed(1, price="10")))
    state = aisle.json("status")
    assert (state["language"], state["currency"]) == ("no", "NOK")
    assert state["products_by"] == ["gtin", "group_id"]
    assert "aisle apply" in aisle.run("reindex", "--language", "de", status=2).stderr


def test_a_changed_language_reindexes_but_not_in_a_dry_run(aisle):
    aisle.run("import", aisle.write("a.csv", csv_feed(3, title="Häuser")))
    before = aisle.json("config")
    assert "indexed again" in apply(aisle, "catalog: {language: de}", "--dry-run").stdout
    assert (aisle.json("config"), aisle.json("status")["release"]) == (before, 1)
    assert apply(aisle, "catalog: {language: de}", "--json").json["release"] == 2
    assert aisle.json("search", "haus", "--relax=false")["total"] == 3
    apply(aisle, "catalog:")
    assert aisle.json("status")["language"] == "en"


def test_a_setting_that_was_never_configured_stays(aisle):
    aisle.run("import", aisle.write("a.csv", csv_feed(1)), "--language", "de")
    assert apply(aisle, "catalog: {keep_releases: 5}", "--json").json["release"] == 1
    assert aisle.json("status")["language"] == "de"


def test_a_section_replaces_only_itself_and_every_version_is_kept(aisle):
    apply(aisle, "catalog: {language: de, keep_releases: 5}\napi: {public: false}")
    apply(aisle, '{\n\t"catalog":{"keep_held_days":3}\n}')
    expected = {"revision": 2, "catalog": {"keep_held_days": 3}, "api": {"public": False}}
    assert aisle.json("config") == expected
    history = [(row["revision"], row["section"]) for row in aisle.json("config", "--history")]
    assert history == [(2, "catalog"), (1, "api"), (1, "catalog")]


def test_a_stale_revision_is_refused(aisle):
    apply(aisle, "revision: 0\napi: {public: false}")
    assert "stale" in apply(aisle, "revision: 0\napi: {public: true}", status=1).stderr
    assert aisle.json("config") == {"revision": 1, "api": {"public": False}}


@pytest.mark.parametrize(("revision", "winners"), [("revision: 0", 1), ("", 4)])
def test_applying_at_once(aisle, revision, winners):
    texts = [f"{revision}\ncatalog: {{keep_releases: {kept}}}" for kept in range(2, 6)]
    files = [aisle.write(f"{i}.yaml", text) for i, text in enumerate(texts)]
    processes = [aisle.start("apply", file) for file in files]
    assert [process.wait() for process in processes].count(0) == winners
    assert aisle.json("config")["revision"] == winners


@pytest.mark.parametrize("secret", ["true", "1.10", "", "a: b #c", " x\n", "😀", "${KEY}", "<<"])
def test_what_config_prints_applies_unchanged(aisle, secret):
    section = {"webhook": {"url": "${HOOK}", "secret": secret}}
    apply(aisle, json.dumps({"catalog": section}))
    apply(aisle, aisle.run("config").stdout)
    assert aisle.json("config") == {"revision": 1, "catalog": section}


@pytest.mark.parametrize("number", ["0.10", "0.1000000000000000000001", "1e400", "9" * 30, "0042"])
def test_a_number_keeps_its_text(aisle, number):
    apply(aisle, f"catalog:\n  webhook:\n    url: ${{HOOK}}\n    secret: {number}\n")
    assert f"secret: {number}\n" in aisle.run("config").stdout.replace('"', "")


def test_variables_are_expanded_on_use_and_never_stored(aisle):
    text = "catalog:\n  language: ${SPOKEN}\n  webhook:\n    url: ${HOOK}\n    secret: ${KEY}\n"
    variables = {"SPOKEN": "de", "KEY": "swordfish"}
    assert "SPOKEN is not set" in apply(aisle, text, status=1).stderr
    apply(aisle, text, env=variables)
    aisle.run("import", aisle.write("a.csv", csv_feed(1)), env=variables)
    assert aisle.json("status")["language"] == "de"
    assert aisle.json("config")["catalog"]["language"] == "${SPOKEN}"
    aisle.run("import")
    assert not any(b"swordfish" in path.read_bytes() for path in aisle.data.rglob("*.db*"))


def test_aliases_and_merges(aisle):
    apply(aisle, "catalog:\n  <<: {keep_releases: &n 4, keep_held_days: 1}\n  keep_held_days: *n\n")
    assert aisle.json("config")["catalog"] == {"keep_releases": 4, "keep_held_days": 4}


BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 30)
)
FAULTS = [
    ("catalg: {}", "catalg: there is no such setting; did you mean catalog?"),
    ("catalog: {webhook: {ulr: x}}", "catalog.webhook.ulr: there is no such setting; did you"),
    ("catalog: {webhook: {secret: x}}", "catalog.webhook.url: this setting is required"),
    ("catalog: {webhook: {url: '${A'}}", "names no variable"),
    ("catalog: {keep_releases: 1}", "catalog.keep_releases: expected a whole number from 2"),
    ("catalog: {products_by: [gtin, [x]]}", "catalog.products_by[1]: expected text"),
    ("catalog: {currency: EURO}", "catalog.currency"),
    ("catalog: [a]", "catalog: expected names with values"),
    ("search: {rule: []}", "search.rule: there is no such setting"),
    ("catalog:\n\tlanguage: de", "shop.yaml:3: not valid YAML"),
    ("api: {}", "shop.yaml:2: api is given twice"),
    ("catalog: &a [*a]", "shop.yaml:2: *a has no &anchor"),
    ("catalog: !!binary eA==", "shop.yaml:2: tags"),
    ("---\ncatalog: {}", "shop.yaml:2: a second document"),
    ("catalog: \udce9", "shop.yaml:2: "),
    ("catalog: " + "[" * 100_000, "nested over 64"),
    (BOMB, "aliases repeat"),
]


@pytest.mark.parametrize(("fault", "message"), FAULTS, ids=range(len(FAULTS)))
def test_a_fault_anywhere_is_placed_and_changes_nothing(aisle, fault, message):
    text = f"api: {{public: false}}\n{fault}\n".encode(errors="surrogateescape")
    assert message in apply(aisle, text, status=1).stderr
    assert aisle.json("config") == {"revision": 0}
