"""PUT, PATCH, DELETE, /offers/bulk and `aisle write`."""

import itertools
import json
import random
import subprocess

import pytest

from harness import aisle_in, bearer, csv_feed, problem, wait_until
from writing import Writes, json_lines, line

MUG = {"title": "Mug", "price": "7.50 EUR", "stock": 3}
CATALOG_NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("writes")) as aisle:
        yield aisle, aisle.serve(), bearer(aisle, "admin")


@pytest.fixture
def shop(shared):
    """A catalog of its own on the shared server, with the offer api/1. `run` is for commands."""
    aisle, server, headers = shared
    name = f"shop{next(CATALOG_NUMBERS)}"
    writes = Writes(server, headers, name)
    writes.run = lambda *arguments, **options: aisle.run("--catalog", name, *arguments, **options)
    writes.search = lambda **parameters: server.search(name, **parameters)
    assert writes.one("put", "api", "1", MUG) == "created"
    return writes


def ids(answer):
    return [hit["id"] for hit in answer["hits"]]


def test_a_write_is_visible_when_it_is_answered(shop):
    reply = shop.send("PUT", "api", "a/b é", {"title": "Blue kettle", "price": 20, "Color": "Blue"})
    assert (reply.status, reply.json) == (
        201,
        {"source": "api", "id": "a/b é", "result": "created"},
    )
    (hit,) = shop.search(q="kettle", filter='color = "blue"')["hits"]
    assert (hit["id"], hit["price"], hit["currency"]) == ("a/b é", "20.00", "EUR")
    assert shop.one("patch", "api", "a/b é", {"price": "5"}) == "updated"
    assert ids(shop.search(sort=["price:asc"])) == ["a/b é", "1"]
    assert shop.one("put", "api", "a/b é", {"title": "Pan"}) == "updated"
    assert shop.search(q="kettle", relax=False)["total"] == 0
    assert shop.one("delete", "api", "a/b é") == "deleted"
    assert ids(shop.search()) == ["1"]
    problem(shop.send("DELETE", "api", "a/b é"), 404)
    assert (
        "put it first" in problem(shop.send("PATCH", "api", "a/b é", {"stock": 1}), 404)["detail"]
    )


def test_a_write_that_changes_nothing_succeeds(shop):
    before = shop.get("api", "1")
    for op, offer in (("put", MUG), ("patch", {"stock": 3}), ("patch", {"title": "Mug"})):
        assert shop.one(op, "api", "1", offer) == "updated"
    assert shop.one("patch", "api", "1", {}) == "updated"
    assert shop.get("api", "1") == before
    assert shop.request("GET", "/status").json["writes"]["changes"] == 5
    assert f'aisle_commits_total{{catalog="{shop.catalog}"}} 5' in shop.client.get("/metrics").text


RICH = {
    "name": "Lamp <b>XL</b>",
    "description": "<p>1 &lt; 2 &amp;amp; &lt;i&gt;</p>",
    "price": "1.299,00 EUR",
    "compare_at_price": "1.500,00 EUR",
    "product_type": "Home > Light, lamps",
    "image_link": "https://shop.example/a,b.jpg",
    "quantity": 0,
    "ean": "9520000000004",
    "stock_by_location": {"berlin": 2, "paris": 0},
    "size": {"width": 3, "height": 4.50},
    "tags": ["a, b", "c"],
    "cost": "100",
}


def test_an_offer_is_read_as_a_feeds_would_be(shop):
    shop.run("import", "-", "--source", "feed", stdin=json.dumps(RICH | {"id": "7"}))
    shop.one("put", "api", "7", RICH)
    stored = shop.get("api", "7")
    assert stored == shop.get("feed", "7") | {"source": "api"}
    assert (stored["sale_price"], stored["availability"]) == ("1299.00", "out_of_stock")
    shop.one("put", "api", "7", stored)
    assert shop.get("api", "7") == stored
    assert "cost" not in shop.client.get(f"{shop.base}/offers/api/7").json["attributes"]
    assert shop.one("put", "api", "7", RICH | {"status": "draft"}) == "deleted"


def test_a_patch_changes_only_what_it_names(shop):
    shop.one("put", "api", "7", RICH)
    wanted = shop.get("api", "7")
    attributes = wanted["attributes"]
    steps = [
        ({"brand": "Zed"}, {"brand": "Zed"}, {}),
        ({"stock": 9}, {"stock": 9}, {}),
        ({"gtin": None, "availability": None}, {"gtin": None, "availability": "in_stock"}, {}),
        (
            {"price": "10 USD", "sale_price": 0},
            {"price": "10.00", "sale_price": None, "currency": "USD"},
            {},
        ),
        ({"stock_by_location": {"paris": None}}, {"stock_by_location": {"berlin": 2}}, {}),
        ({"category": "A>B", "images": None}, {"categories": ["A > B"], "images": None}, {}),
        ({"Sleeve Length": 3, "tags": None}, {}, {"sleeve_length": "3", "tags": None}),
        (
            {"attributes": {"size": {"width": 5}, "brand": "x"}},
            {},
            {"size.width": "5", "brand": "x"},
        ),
        ({"size": "L"}, {}, {"size": "L", "size.width": None, "size.height": None}),
        ({"attributes": None}, {}, dict.fromkeys(("size", "brand", "sleeve_length", "cost"))),
    ]
    for patch, fields, of_attributes in steps:
        assert shop.one("patch", "api", "7", patch) == "updated", patch
        attributes = {name: value for name, value in (attributes | of_attributes).items() if value}
        wanted |= fields | {"attributes": attributes}
        wanted = {name: value for name, value in wanted.items() if value is not None}
        assert shop.get("api", "7") == wanted, patch


def test_prices_follow_the_sources_settings(shop):
    shop.run("apply", "-", stdin="sources: {api: {}, us: {currency: USD, allow_free: true}}")
    for source, unit, zero in (("api", "EUR", None), ("us", "USD", "0.00")):
        shop.one("put", source, "2", {"title": "Unpriced"})
        shop.one("patch", source, "2", {"price": 4})
        assert shop.get(source, "2")["currency"] == unit
        shop.one("patch", source, "2", {"price": 0})
        shop.one("put", source, "3", {"title": "Free", "price": 0})
        assert [shop.get(source, key)["price"] for key in "23"] == [zero, zero]


def test_a_bad_write_says_why_and_changes_nothing(shop):
    before = shop.get("api", "1")
    both = [
        (b"{", "not valid JSON"),
        (b"", "not valid JSON"),
        ([MUG], "JSON object"),
        (MUG | {"regular_price": "9"}, "regular_price is computed"),
        (MUG | {"id": "2"}, "leave it out"),
        (MUG | {"source": "other"}, "leave it out"),
        (MUG | {"title": None}, "title"),
        (MUG | {"price": "cheap"}, 'price "cheap"'),
        (MUG | {"price": -1}, 'price "-1"'),
        (MUG | {"price": "1,299"}, 'price "1,299"'),
        (MUG | {"currency": "USD"}, "currency"),
        (MUG | {"stock": "several or so"}, "stock"),
        (MUG | {"availability": "perhaps"}, "availability"),
        (MUG | {"sale_price": "5", "sale_ends": "soon"}, "2027-06-01"),
        (MUG | {"gtin": "9520000000005"}, "check digit"),
        (MUG | {f"field{number}": 1 for number in range(2001)}, "2,000|2000"),
    ]
    for method, (body, cause) in itertools.product(("PUT", "PATCH"), both):
        detail = problem(shop.send(method, "api", "1", body), 400)["detail"]
        assert any(part in detail for part in cause.split("|")), (method, detail)
    for body in ({"brand": {"name": "x"}}, {"attributes": [1]}, {"discount_percent": 5}):
        problem(shop.send("PATCH", "api", "1", body), 400)
    for source, key in (("API", "1"), ("api", " "), ("api", "a\x01")):
        problem(shop.send("PUT", source, key, MUG), 400)
    for version in ("x", "1.5", 2**63, -(2**63)):
        assert problem(shop.send("PUT", "api", "1", MUG, version), 400)["parameter"] == "version"
    problem(shop.request("PUT", "/offers/api/1?verison=1", MUG), 400)
    assert shop.get("api", "1") == before


def test_writes_need_a_write_key(shared, shop):
    aisle, server, _ = shared
    keys = {401: None, 403: bearer(aisle, "search"), 200: bearer(aisle, "write")}
    for code, headers in keys.items():
        for method, path in (
            ("PUT", "api/1"),
            ("PATCH", "api/1"),
            ("DELETE", "api/1"),
            ("POST", "bulk"),
        ):
            body = None if method == "DELETE" else MUG
            assert (
                server.request(method, f"{shop.base}/offers/{path}", body, headers).status == code
            )


def test_only_a_put_with_a_currency_starts_a_catalog(aisle, server):
    writes = Writes.to(aisle, server)
    problem(writes.send("PATCH", "api", "1", {"stock": 1}), 404)
    for offer in ({"title": "Mug"}, {"title": "Mug", "price": 3}):
        assert "currency" in problem(writes.send("PUT", "api", "1", offer), 400)["detail"]
    aisle.run("apply", "-", stdin="catalog: {currency: SEK, language: sv}")
    writes.one("put", "api", "1", {"title": "Mugg", "price": 3})
    status = aisle.json("status")
    assert (status["currency"], status["language"], status["offers"]) == ("SEK", "sv", 1)


@pytest.mark.parametrize("merge_after", [1, 1000])
def test_stale_versions_do_nothing_also_after_a_delete_and_a_restart(aisle, merge_after):
    aisle.run("apply", "-", stdin=f"catalog: {{merge_after: {merge_after}}}")
    writes = Writes.to(aisle, server := aisle.serve())
    for key in ("kept", "gone"):
        writes.one("put", "api", key, MUG, version=-5)
    assert writes.one("patch", "api", "kept", {"stock": 3}, version=10) == "updated"
    assert writes.one("patch", "api", "kept", {"stock": 4}) == "updated"
    assert writes.one("delete", "api", "gone", version=10) == "deleted"
    assert writes.one("delete", "api", "never", version=10) == "deleted"
    late = [
        line(op, "api", key, offer, version)
        for key in ("kept", "gone", "never")
        for op, offer in (
            ("put", MUG),
            ("patch", {"stock": 1}),
            ("patch", {"title": "x"}),
            ("delete", None),
        )
        for version in (9, 10)
    ]
    for _ in range(2):
        assert writes.bulk(late) == {"applied": 0, "stale": len(late), "errors": []}
        assert writes.one("put", "api", "gone", MUG, version=10) == "stale"
        server.stop()
        aisle.run("reindex")
        writes = Writes.to(aisle, server := aisle.serve())
    assert [(offer["id"], offer["stock"]) for offer in aisle.export()] == [("kept", 4)]
    assert writes.one("put", "api", "gone", MUG, version=2**63 - 1) == "created"


def test_bulk_applies_good_lines_in_order_and_names_the_bad_ones(shop):
    lines = [
        line("put", "api", 42, MUG),
        "",
        line("patch", "api", "42", {"stock": 5}, 2),
        line("patch", "api", "absent", {"stock": 5}),
        line("patch", "api", "42", {"stock": 6}, 1),
        "{not json",
        line("patch", "api", "42", {"title": "Cup"}),
        line("upsert", "api", "1", MUG),
        line("put", "api", "9"),
        line("delete", "api", "1") | {"verison": 3},
        line("delete", "api", "1", version="3"),
        line("delete", "api", "1", version=2**64),
        line("delete", "api", 2**70),
        line("put", "api", "9", {"title": "x" * 2**20}),
        "[]",
        json.dumps(line("delete", "api", "1")) + "\r",
        line("delete", "api", "1"),
    ]
    answer = shop.bulk(lines)
    assert (answer["applied"], answer["stale"]) == (5, 1)
    assert [error["line"] for error in answer["errors"]] == [4, 6, *range(8, 16)]
    assert "did you mean version" in answer["errors"][4]["message"]
    assert [(hit["id"], hit["title"], hit["stock"]) for hit in shop.search()["hits"]] == [
        ("42", "Cup", 5)
    ]


def test_bulk_takes_many_commits_and_bounds_its_errors(shop):
    patches = [line("patch", "api", "1", {"stock": count}) for count in range(45_000)]
    answer = shop.bulk([*patches, *["?"] * 10_002])
    assert (answer["applied"], len(answer["errors"]), answer["more_errors"]) == (45_000, 10_000, 2)
    assert shop.get("api", "1")["stock"] == 44_999
    too_large = shop.headers | {"Content-Length": str(64 * 2**20 + 1)}
    problem(shop.client.connect().post(f"{shop.base}/offers/bulk", b"", too_large), 413)


def test_plain_lines_mean_what_json_c_would_make_of_them(shop):
    """A tab after the first brace sends a line through the full parser."""
    rng = random.Random(1)
    values = ["1", "0", "01", "-2", "1.", "2.50", "1e2", "null", "nul", '"3"', '"sold out"', "true"]
    values += ['"2027-06-01"', '"4 USD"', '"\\u0035"', '""', "[1]", "99999999999999999999"]
    names = ["price", "sale_price", "sale_ends", "stock", "stock", "availability", "Stock", "size"]
    lines = []
    for number in range(1500):
        fields = [f'"{rng.choice(names)}": {rng.choice(values)}' for _ in range(rng.randint(1, 2))]
        members = [f'"op":"{rng.choice(("patch",) * 9 + ("delete",))}"', '"source":"@"']
        members += [f'"id":"{number}"', f'"offer":{{{",".join(fields)}}}']
        members += [f'"version":{rng.choice(values)}'] * (rng.random() < 0.2)
        text = ",".join(rng.sample(members, len(members) - (rng.random() < 0.1)))
        cut = rng.randrange(len(text)) if rng.random() < 0.2 else len(text)
        lines.append(text[:cut] + text[cut + 1 :] + "}")
    outcomes = []
    for source, start in (("a", "{ "), ("b", "{\t")):
        shop.apply([line("put", source, str(number), MUG) for number in range(len(lines))])
        answer = shop.bulk(start + text.replace("@", source) for text in lines)
        offers = [json.loads(text) for text in shop.run("export").output.splitlines()]
        own = [offer | {"source": ""} for offer in offers if offer["source"] == source]
        outcomes.append((answer["applied"], [error["line"] for error in answer["errors"]], own))
    assert outcomes[0] == outcomes[1]
    assert 200 < outcomes[0][0] < 1300


def test_the_write_command(aisle):
    lines = [line("put", "api", "1", MUG), "x" * 5 * 2**20, line("patch", "api", "1", {"stock": 8})]
    result = aisle.run(
        "write", aisle.write("a.jsonl", "\ufeff" + json_lines(lines).strip()), status=1
    )
    assert result.stdout == "2 applied, 0 stale, 1 failed.\n"
    assert "a.jsonl:2: the line is over 1 MiB" in result.stderr
    assert aisle.json("write", "-") == {"applied": 0, "stale": 0, "errors": []}
    assert "absent.jsonl" in aisle.run("write", "absent.jsonl", status=1).stderr
    aisle.run("write", status=2)
    server = aisle.serve()
    assert server.search()["hits"][0]["stock"] == 8
    piped = aisle.start("write", "-", stdin=subprocess.PIPE)
    piped.popen.stdin.write(json_lines([line("delete", "api", "1")]).encode())
    piped.popen.stdin.flush()
    wait_until(lambda: server.search()["total"] == 0)
    piped.popen.stdin.close()
    assert piped.wait() == 0


def titles(shop, source):
    offers = map(json.loads, shop.run("export").output.splitlines())
    return [offer["title"] for offer in offers if offer["source"] == source]


def test_an_import_overrules_earlier_writes_to_its_source(shop):
    for title in ("Shirt", "Shirt", "Sock"):
        shop.run("import", "-", "--source", "feed", stdin=csv_feed(2, title))
        assert titles(shop, "feed") == [f"{title} 0", f"{title} 1"]
        shop.apply([line("patch", "feed", "0", {"title": "Own"}), line("delete", "feed", "1")])
        shop.one("put", "feed", "2", MUG)
        assert titles(shop, "feed") == ["Own", "Mug"]
    assert titles(shop, "api") == ["Mug"]


def test_a_written_source_is_listed_and_can_be_removed(shop):
    def listed():
        sources = shop.run("sources", "list", "--json").json["sources"]
        return {source["source"]: (source["status"], source["offers"]) for source in sources}

    problem(shop.send("PATCH", "mistyped", "1", {"stock": 1}), 404)
    for remove in (["sources", "remove", "till"], ["apply", "-", "--prune"]):
        shop.apply([line("put", "till", key, MUG) for key in "12"])
        assert listed() == {"api": ("live", 1), "till": ("live", 2)}
        shop.run(*remove, stdin="sources: {api: {}}")
        assert listed() == {"api": ("live", 1)}
        wait_until(lambda: shop.search()["total"] == 1)
    shop.one("put", "till", "3", MUG)
    assert titles(shop, "till") == ["Mug"]


def test_a_rollback_after_a_removal_undoes_nothing_else(shop):
    shop.run("import", "-", "--source", "feed", stdin=csv_feed(2))
    shop.one("put", "feed", "2", MUG)
    shop.run("sources", "remove", "feed")
    shop.run("rollback")
    assert shop.request("GET", "/sources/feed").json["offers"] == 3
    shop.run("sources", "remove", "api")
    assert "cannot be brought back" in shop.run("rollback", status=1).stderr
    assert titles(shop, "feed") == ["Shirt 0", "Shirt 1", "Mug"]


def test_a_supplement_takes_no_writes(shop):
    shop.run("apply", "-", stdin="sources: {api: {}, extra: {role: supplement}}")
    assert "supplement" in problem(shop.send("PUT", "extra", "1", MUG), 400)["detail"]


def test_an_id_is_trimmed_when_it_is_read(shop):
    shop.one("put", "api", " lead ", MUG)
    assert shop.get("api", " lead ")["id"] == "lead"


def test_a_version_among_the_fields_is_refused(shop):
    for op in ("put", "patch"):
        detail = problem(shop.send(op.upper(), "api", "1", MUG | {"version": 1}), 400)["detail"]
        assert "?version=" in detail and "attributes.version" in detail
        (error,) = shop.bulk([line(op, "api", "1", MUG | {"version": 1})])["errors"]
        assert "beside `offer`" in error["message"]
        shop.one(op, "api", "1", MUG | {"attributes": {"version": op}})
        assert shop.get("api", "1")["attributes"] == {"version": op}


def test_a_patch_refuses_the_other_names_of_fields(shop):
    before = shop.get("api", "1")
    ways = {"published": "DELETE", "quantity": "`stock`", "Name": "`title`", "image_2": "`images`"}
    for name, way in ways.items():
        assert way in problem(shop.send("PATCH", "api", "1", {name: False}), 400)["detail"]
    assert shop.get("api", "1") == before
    shop.one("patch", "api", "1", {"attributes.name": "x", "attributes": {"quantity": "6"}})
    assert shop.get("api", "1") == before | {"attributes": {"name": "x", "quantity": "6"}}


def test_commands_say_what_becomes_of_written_offers(shop):
    shop.run("import", "-", "--source", "feed", stdin=csv_feed(2))
    assert "Indexed 3 offers" in shop.run("reindex").stdout
    assert "Feed offers" in shop.run("releases").stdout
    refusal = shop.run("apply", "-", stdin="sources: {feed: {}}", status=1).stderr
    assert refusal.index("`api: {}`") < refusal.index("--prune deletes its offers")
