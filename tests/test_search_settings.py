"""Synonyms and search rules, changed over HTTP."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from caches import count
from harness import bearer, problem, wait_until
from steering import apply, ids, open_shop

BASE = "/v1/catalogs/main/"
ANY = {"If-Match": "*"}
REST = {
    "stop_words": ["buy"],
    "ranking": {"popularity": 1.5},
    "plugins": [{"name": "quiet", "options": {"gap": "1.50"}}],
}
ABROAD = {"id": "abroad", "query": "help", "redirect": "https://help.example/start"}


class Editor:
    def __init__(self, aisle, server):
        self.server, self.key = server, bearer(aisle, "admin")

    def __call__(self, method, path, body=None, headers=None, client=None):
        client = client or self.server
        return client.request(method, BASE + path, body, self.key | (headers or {}))

    def rule_ids(self):
        return [rule["id"] for rule in self("GET", "search/rules").json["rules"]]


def still(reply):
    return {"If-Match": reply.headers["ETag"]}


@pytest.fixture
def call(aisle):
    open_shop(aisle).write("aisle-data/plugins/quiet.lua", "function rewrite(query) end")
    apply(aisle, rules=[ABROAD], **REST)
    return Editor(aisle, aisle.serve())


def test_synonyms_are_served_with_the_answer_and_the_rest_stays(aisle, call):
    def found():
        return call.server.get(BASE + "search", q="telly").json["total"]

    none = call("GET", "search/synonyms")
    assert (none.json, found(), found()) == ({"synonyms": []}, 0, 0)
    aisle.write("aisle-data/plugins/quiet.lua", "this is no longer Lua")

    wanted = {"synonyms": [["telly", "television"], "cord => cable"]}
    saved = call("PUT", "search/synonyms", wanted, still(none))
    assert (saved.status, saved.json, found()) == (200, wanted, 4)
    assert still(saved) == still(call("GET", "search/synonyms"))
    assert aisle.json("config")["search"] == REST | wanted | {"rules": [ABROAD]}

    problem(call("PUT", "search/synonyms", {"synonyms": []}), 428)
    problem(call("PUT", "search/synonyms", {"synonyms": []}, still(none)), 412)
    assert call("PUT", "search/synonyms", {"synonyms": []}, still(saved)).status == 200
    assert found() == 0


def test_a_rule_is_added_changed_and_deleted_under_its_own_tag(call):
    def first():
        return ids(call.server.get(BASE + "search", q="television").json)[0]

    added = call("POST", "search/rules", {"id": "tv/1", "query": "television", "pin": "shop/m1"})
    assert (added.status, first()) == (201, "m1")
    assert call("GET", "search/rules").json["etags"]["tv/1"] == added.headers["ETag"]
    problem(call("POST", "search/rules", {"id": "tv/1", "hide": "shop/m1"}), 409)
    assert call("PATCH", "search/rules/abroad", {"description": "x"}, ANY).status == 200

    path = "search/rules/tv%2F1"
    problem(call("PATCH", path, {"pin": "shop/c1"}), 428)
    patched = call("PATCH", path, {"pin": "shop/c1"}, still(added))
    assert (patched.json, first()) == (added.json | {"pin": "shop/c1"}, "c1")
    for method in ("PUT", "PATCH", "DELETE"):
        problem(call(method, path, None if method == "DELETE" else added.json, still(added)), 412)
    problem(call("PUT", path, added.json, {"If-None-Match": "*"}), 412)

    assert call("DELETE", path, None, still(patched)).status == 204
    assert first().startswith("tv")
    for method in ("GET", "DELETE"):
        problem(call(method, path, None, ANY), 404)
    problem(call("PUT", path, added.json, still(patched)), 412)


def test_the_earlier_rule_wins_and_before_moves_one(call):
    for name in "abc":
        assert call("PUT", f"search/rules/{name}", {"redirect": f"/{name}"}).status == 201
    call("PUT", "search/rules/a", {"redirect": "https://first.example/"}, ANY)
    assert call.server.search(q="cable")["redirect"] == "https://first.example/"

    call("PATCH", "search/rules/c?before=a", {}, ANY)
    assert call.server.search(q="cable")["redirect"] == "/c"
    call("PATCH", "search/rules/abroad?before=b", {}, ANY)
    call("PATCH", "search/rules/a?before=a", {}, ANY)
    call("POST", "search/rules?before=c", {"id": "d", "redirect": "/d"})
    assert call.rule_ids() == ["d", "c", "a", "abroad", "b"]
    assert problem(call("PATCH", "search/rules/a?before=z", {}, ANY), 400)["parameter"] == "before"


def test_what_is_refused_changes_nothing(aisle, call):
    aisle.run("apply", "-", stdin="api: {flags: {new: {rules: [summer-sale], keys: [staff]}}}")
    before = aisle.json("config")
    plugins = {"plugins": [{"name": "x", "file": "other.lua"}]}
    for path, body, cause in [
        ("synonyms", {"synonyms": [["alone"]]}, "search.synonyms[0]: write [sofa, couch]"),
        ("synonyms", {"synonyms": [], **plugins}, "plugins"),
        ("synonyms", {}, "synonyms"),
        ("synonyms", [["a", "b"]], "JSON object"),
        ("rules/a", {"hide": "shop/m1", **plugins}, "plugins"),
        ("rules/a", {"query": "tv"}, "it does nothing"),
        ("rules/a", {"filter": "price <"}, 'rule "a": filter'),
        ("rules/a", {"id": "b", "hide": "shop/m1"}, "differs from the one in the path"),
        ("rules/a", {"redirect": "javascript:alert(1)"}, "is no link"),
        ("rules/a", {"redirect": "//help.example"}, "is no link"),
        ("rules/summer-sales", {"hide": "shop/m1"}, "so everyone would get it"),
    ]:
        assert cause in problem(call("PUT", f"search/{path}", body), 400)["detail"], body
    assert "id" in problem(call("POST", "search/rules", {"hide": "shop/m1"}), 400)["detail"]
    assert aisle.json("config") == before


def test_each_change_is_a_revision_by_its_key(aisle, call):
    printed = aisle.write("printed.yaml", aisle.run("config").stdout)
    for _ in range(2):
        call("PUT", "search/synonyms", {"synonyms": ["tv, ${HOME}"]}, ANY)
    newest, older, *_ = aisle.json("config", "--history")
    assert (newest["revision"], newest["section"]) == (older["revision"] + 1, "search")
    assert [each["author"].startswith("key ") for each in (newest, older)] == [True, False]
    assert call("GET", "search/synonyms").json == {"synonyms": ["tv, ${HOME}"]}
    assert call("GET", "audit").json["entries"][0]["action"] == f"PUT {BASE}search/synonyms"
    assert "is stale" in aisle.run("apply", printed, status=1).stderr


def test_of_editors_at_once_none_is_overwritten(call):
    seen = still(call("GET", "search/synonyms"))

    def edit(number):
        client = call.server.connect()
        call("PUT", f"search/rules/r{number}", {"hide": "shop/m1"}, client=client)
        return call("PUT", "search/synonyms", {"synonyms": [f"tv, v{number}"]}, seen, client).status

    with ThreadPoolExecutor(6) as editors:
        statuses = list(editors.map(edit, range(6)))
    assert sorted(statuses) == [200] + [412] * 5
    assert call("GET", "search/synonyms").json["synonyms"] == [f"tv, v{statuses.index(200)}"]
    assert sorted(call.rule_ids()) == ["abroad"] + [f"r{number}" for number in range(6)]


def test_a_rule_is_checked_against_declared_fields(aisle):
    aisle.run("apply", "-", stdin="catalog: {kind: records, fields: {paid: boolean}}")
    call = Editor(aisle, aisle.serve())
    problem(call("PUT", "search/rules/a", {"filter": "paid = perhaps"}), 400)
    assert call("PUT", "search/rules/a", {"filter": "paid = true"}).status == 201
    problem(call.server.get("/v1/catalogs/unborn/search/rules", call.key), 404)


def test_a_change_purges_proxies(aisle, site):
    server = open_shop(aisle).serve("--purge", site.page("/purge", ""))
    call = Editor(aisle, server)
    keys = server.get(BASE + "search", q="telly").headers["Surrogate-Key"].split()
    wait_until(lambda: count(server, "purges_total") > 0)  # a server purges as it starts
    site.log.clear()
    assert call("PUT", "search/synonyms", {"synonyms": ["telly, television"]}).status == 200
    (purge, *_) = wait_until(lambda: site.requests("/purge"))
    assert set(purge.headers["Surrogate-Key"].split()) & set(keys)
