"""/pages and `aisle pages`."""

import json
import re
from dataclasses import dataclass

import pytest

from caches import CATALOG, apply, is_hit
from harness import Aisle, Server, aisle_in, bearer, problem, wait_until
from steering import ids, open_shop
from stored_databases import editing

PAGES = f"{CATALOG}/pages"


@dataclass
class Site:
    aisle: Aisle
    server: Server
    admin: dict

    def send(self, method, slug, body=None, tag="*"):
        conditions = {"If-Match": tag} if tag else {}
        return self.server.request(method, f"{PAGES}/{slug}", body, self.admin | conditions)

    def put(self, slug, **members):
        reply = self.send("PUT", slug, {"title": slug, "status": "published"} | members, None)
        assert reply.status == 201, reply.text
        return reply

    def get(self, slug, **parameters):
        return self.server.get(f"{PAGES}/{slug}", **parameters)

    def products(self, slug, **parameters):
        reply = self.get(slug, **parameters)
        assert reply.status == 200, reply.text
        return reply.json["products"]

    def listed(self, key=None, **parameters):
        return [page["slug"] for page in self.server.get(PAGES, key, **parameters).json["pages"]]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("pages")) as aisle:
        sale = {"id": "sale", "type": "discount", "percent": "50", "channels": ["sale"]}
        channels = {"sale": {"currency": "EUR", "public": True}}
        apply(open_shop(aisle), pricing={"channels": channels, "rules": [sale]})
        yield Site(aisle, aisle.serve(), bearer(aisle, "admin"))


@pytest.fixture
def editor(shop):
    yield shop
    for slug in shop.listed(shop.admin):
        shop.send("DELETE", slug)


def test_a_page_comes_with_its_text_and_its_products(editor):
    seo = {"title": "TVs", "description": "All", "canonical": "/tv", "image": "https://a.example/"}
    search = {"q": "television", "sort": "price:asc", "facets": ["brand"], "limit": 3}
    editor.put("tv", title="Télés <3", body="# Big\r\n\n*Sale*", seo=seo, search=search)
    page = editor.get("tv", channel="sale").json
    found = page["products"]

    assert (page["title"], page["seo"]) == ("Télés <3", seo | {"noindex": False})
    assert (page["body"], page["search"]) == ("# Big\r\n\n*Sale*", search)
    assert page["html"] == "<h1>Big</h1>\n<p><em>Sale</em></p>\n"
    assert [hit["price"] for hit in found["hits"]] == ["25.00", "50.00", "250.00"]
    assert (found["total"], found["facets"]["brand"][0]) == (4, {"value": "Sony", "count": 2})
    assert ids(editor.products("tv", channel="sale", cursor=found["next"])) == ["tv2"]
    assert ids(editor.products("tv", sort="price:desc", offset=1, limit=1)) == ["tv1"]
    assert b"<title>T\xc3\xa9l\xc3\xa9s &lt;3</title>" in editor.get("tv", format="xml").body
    assert "products" not in editor.put("about").json
    assert editor.products("about") is None


def test_a_caller_can_narrow_the_stored_search_but_not_widen_it(editor):
    editor.put("sony", search={"filter": 'brand = "Sony"', "sort": "price:asc"})
    editor.put("lg", search={"filter": 'brand = "LG"', "sort": "price:asc"})
    editor.put("oled", search={"q": "oled television"})
    facets = editor.products("sony", facets="brand,color", filter='color = "white"')["facets"]
    cursor = editor.products("sony", limit=1)["next"]
    white = bearer(editor.aisle, "search", "--filter", 'color = "white"')

    assert ids(editor.products("sony", filter='price > 400 OR brand = "LG"')) == ["tv1"]
    assert ids(editor.products("sony", q="small")) == ["tv3"]
    assert ids(editor.products("sony", headers=white)) == ["tv3"]
    assert [len(facets["brand"]), len(facets["color"])] == [1, 2]
    assert editor.products("lg", facets="brand,color", filter='color = "white"')["facets"] != facets
    assert editor.products("oled", filter='brand = "Sony"')["total"] == 0
    assert editor.products("oled", q="")["total"] == 1
    problem(editor.get("lg", cursor=cursor), 400)
    for wider in ({"q": "cable"}, {"match": "any"}, {"relax": "true"}, {"rules": "false"}):
        assert problem(editor.get("oled", **wider), 400)["parameter"] in wider


def test_a_draft_is_only_for_admins_and_is_never_cached(editor):
    editor.put("open")
    editor.put("secret", status="draft", category="Kitchen")
    for _ in range(2):
        seen = editor.get("secret", headers=editor.admin)
        assert (seen.status, seen.headers["Cache-Control"]) == (200, "no-store")
    assert editor.listed(editor.admin) == ["open", "secret"]
    assert editor.listed(editor.admin, status="draft") == ["secret"]
    for key, refusal in ((None, 401), (bearer(editor.aisle, "write"), 403)):
        problem(editor.get("secret", headers=key), 404)
        problem(editor.server.get(PAGES, key, status="draft"), refusal)
        assert editor.listed(key) == ["open"]
    assert editor.server.get(f"{CATALOG}/categories/kitchen").json["page"] is None


def test_a_page_is_attached_to_a_category_or_a_brand(editor):
    def named():
        return editor.server.get(f"{CATALOG}/categories").json["categories"][1]["children"][1]

    assert named()["page"] is None
    editor.put("tv", category="video>tv", body="Hello", search={"filter": "price > 60"})
    editor.put("sony", brand="SONY")
    editor.put("sony-tv", brand="Sony", category="Video > TV")
    editor.put("cables", category="Kitchen", search={"filter": 'category = "Video > Cables"'})
    found = editor.products("tv", facets="category")
    node = editor.server.get(f"{CATALOG}/categories/video--tv").json

    assert (found["total"], found["facets"]["category"][0]["value"]) == (3, "Video > TV > LED")
    assert [editor.products(slug)["total"] for slug in ("sony", "cables")] == [2, 1]
    assert named()["page"] == {"slug": "tv", "title": "tv"}
    assert node["page"]["html"] == "<p>Hello</p>\n"
    assert editor.listed(category="VIDEO > TV") == editor.listed(category="video--tv")
    assert editor.listed(category="video--tv") == editor.listed(offset=2) == ["sony-tv", "tv"]
    assert editor.listed(brand="sony", limit=1) == ["sony"]

    editor.put("next", category="Video > TV", status="draft")
    assert '"tv"' in problem(editor.send("PATCH", "next", {"status": "published"}), 409)["detail"]
    editor.send("PATCH", "tv", {"category": None})
    assert named()["page"] is None


def test_an_edit_needs_the_tag_of_what_it_changes(editor):
    tag = editor.put("sale", seo={"title": "Sale"}, brand="Sony").headers["ETag"]
    seen = editor.get("sale", headers=editor.admin)

    assert seen.headers["ETag"] == tag
    assert editor.send("PUT", "sale", seen.json, tag).headers["ETag"] == tag
    for method, body in (("PUT", {"title": "New"}), ("PATCH", {}), ("DELETE", None)):
        problem(editor.send(method, "sale", body, None), 428)
        problem(editor.send(method, "sale", body, '"0"'), 412)
    patched = editor.send("PATCH", "sale", {"seo": {"noindex": True}}, tag)
    assert (patched.json["seo"]["title"], patched.json["seo"]["noindex"]) == ("Sale", True)
    problem(editor.send("DELETE", "sale", tag=tag), 412)
    assert editor.send("DELETE", "sale", tag=patched.headers["ETag"]).status == 204
    problem(editor.send("PATCH", "sale", {}), 404)
    entries = editor.server.get(f"{CATALOG}/audit", editor.admin, limit=2).json["entries"]
    assert [entry["action"] for entry in entries] == [
        f"{method} {PAGES}/sale" for method in ("DELETE", "PATCH")
    ]


def test_a_change_is_seen_at_once_and_leaves_cursors_alone(editor):
    editor.put("news")
    cursor = editor.server.search(limit=1)["next"]
    assert [is_hit(editor.get("news")) for _ in range(2)] == [False, True]

    editor.send("PATCH", "news", {"title": "Second"})
    assert editor.get("news").json["title"] == "Second"
    editor.aisle.run("pages", "put", "news", "-", stdin="{title: Third, status: published}")
    wait_until(lambda: editor.get("news").json["title"] == "Third")
    editor.send("PATCH", "news", {"status": "draft"})
    problem(editor.get("news"), 404)
    assert len(editor.server.search(limit=1, cursor=cursor)["hits"]) == 1


def test_the_html_runs_no_script(editor):
    lines = ["<script>a()</script>", "b <img src=x onerror=a()>", "[c](javascript:a())"]
    lines += ["[d](JaVa&#83;cript:a())", "<javascript:a()>", "![e](data:text/html,a)"]
    lines += ['[f](/ok "x\\" onclick=\\"a()")', "[g](java&#9;script:a())"]
    html = editor.put("unsafe", body="\n\n".join(lines)).json["html"]

    assert not any(part in html for part in ("<script", "onerror", ' onclick="', "data:"))
    assert re.findall(r'href="(.*?)"', html) == ["", "", "", "/ok", "java%09script:a()"]


@pytest.mark.parametrize(
    ("members", "status", "cause"),
    [
        ({"title": " "}, 400, "no title"),
        ({"titel": "A"}, 400, "did you mean title"),
        ({"slug": "other"}, 400, "make them the same"),
        ({"status": "live"}, 400, "draft or published"),
        ({"body": "a\0"}, 400, "zero byte"),
        ({"seo": "A"}, 400, "seo: give an object"),
        ({"seo": {"image": "javascript:a()"}}, 400, "seo: image has to start with"),
        ({"search": {"filter": "price <"}}, 400, "search: "),
        ({"search": {"filter": "cost < 5"}}, 400, "cost is private"),
        ({"search": {"sort": "cost:asc"}}, 400, "cost is private"),
        ({"search": {"q": "a " * 40}}, 400, "over 32 words"),
        ({"search": {"channel": "sale"}}, 400, "channel"),
        ({"body": "a" * (128 * 1024 + 1)}, 413, "body is longer"),
        ({"body": f"[a]: /{'b' * 60000}\n\n" + "[a] " * 15000}, 413, "over 1 MiB"),
    ],
)
def test_a_bad_page_is_refused_with_its_cause(shop, members, status, cause):
    reply = shop.send("PUT", "bad", {"title": "Bad"} | members, None)

    assert cause in problem(reply, status)["detail"]
    problem(shop.get("bad", headers=shop.admin), 404)


def test_a_search_that_finds_nothing_is_saved_with_warnings(editor):
    first, second = editor.put("typo", search={"filter": 'colour = "red"'}).json["warnings"]

    assert "did you mean color" in first
    assert "no products" in second


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("sale.md", "---\ntitle: 2027\nbrand: Sony\n---\n# Hello\n"),
        ("sale.md", "\ufeff\r\n--- \r\nbrand: Sony\r\ntitle: '2027'\r\n---\r\n# Hello\r\n"),
        ("sale.txt", "---\ntitle: 2027\nbrand: Sony\n---\n# Hello\n".encode("utf-16")),
        ("any.yaml", "---\nslug: sale\ntitle: 2027\nbrand: Sony\nbody: |\n  # Hello\n"),
        ("sale.json", json.dumps({"title": "2027", "brand": "Sony", "body": "# Hello\n"})),
    ],
)
def test_put_takes_files_as_people_save_them(editor, name, content):
    page = editor.aisle.json("pages", "put", editor.aisle.write(name, content))

    assert [page[member] for member in ("slug", "title", "brand", "body", "status")] == [
        *("sale", "2027", "Sony", "# Hello\n", "draft")
    ]


def test_the_commands_list_show_and_delete(editor):
    aisle = editor.aisle
    seo = {"description": "a: b\n---", "noindex": True}
    stored = editor.put("tv", body="---\nText", seo=seo, category="Video", search={}).json
    aisle.run("pages", "put", aisle.write("about.md", "Intro\n\n# About *us*\n"))

    assert aisle.json("pages", "put", "-", stdin=aisle.run("pages", "show", "tv").stdout) == stored
    assert re.search(r"about +draft +About us", aisle.run("pages", "list").stdout)
    assert aisle.json("pages", "list", "--status", "published")["total"] == 1
    for name, text, cause in [
        ("a.md", "---\ntitle: A\n", "never ends"),
        ("a.md", "---\ntitle: A\nseo: [\n---\n", "a.md:4"),
        ("a.txt", "Just text", "between two lines"),
        ("My Page.md", "# A", "needs a slug"),
    ]:
        assert cause in aisle.run("pages", "put", aisle.write(name, text), status=2).stderr
    latin = aisle.write("cafe.md", "# Café".encode("cp1252"))
    assert "--encoding" in aisle.run("pages", "put", latin, status=2).stderr
    assert aisle.json("pages", "put", latin, "--encoding", "cp1252")["title"] == "Café"
    assert (
        aisle.json("pages", "put", "copy", "-", stdin=json.dumps(stored | {"status": "draft"}))[
            "seo"
        ]
        == stored["seo"]
    )
    aisle.run("pages", "delete", "tv")
    aisle.run("pages", "show", "tv", status=1)
    assert aisle.json("audit")["entries"][0]["action"] == "pages delete tv"


def test_pages_are_in_backups_and_limited_in_number(editor, aisle):
    page = editor.put("kept", body="Text", brand="Sony").json
    editor.aisle.run("backup", aisle.folder / "copy")
    aisle.run("restore", "copy")
    assert aisle.json("pages", "show", "kept") == page

    with editing(next(aisle.data.glob("catalogs/*/catalog.db"))) as db:
        db.execute("CREATE TEMP TABLE model AS SELECT * FROM pages")
        for number in range(9999):
            db.execute("UPDATE model SET slug = ?, is_published = 0", (f"p{number}",))
            db.execute("INSERT INTO pages SELECT * FROM model")
    aisle.run("pages", "put", "kept", "-", stdin="title: Changed")
    refused = aisle.run("pages", "put", "more", "-", stdin="title: More", status=2)
    assert "at most 10000 pages" in refused.stderr
