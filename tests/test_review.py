"""Looking at held imports and deciding, by command and over HTTP."""

import csv
import io

import pytest

from harness import bearer, problem
from releasing import configure, feed, guards_of, prices, send, states

CATALOG = "/v1/catalogs/main"


@pytest.mark.parametrize(
    ("cut", "status", "headline"),
    [
        (lambda text: "".join(text.splitlines(True)[:41]), 3, "held 60% fewer offers"),
        (lambda text: text[: text.index("Shirt 40") + 3], 1, "failed cut.csv:42: the last row"),
    ],
)
def test_of_three_merchants_only_the_good_one_goes_live(aisle, cut, status, headline):
    names = ["cut", "dear", "good"]
    aisle.run("import", *(aisle.write(f"{name}.csv", feed()) for name in names))
    aisle.write("cut.csv", cut(feed(price="11.00")))
    aisle.write("dear.csv", feed(price="1000.00"))
    aisle.write("good.csv", feed(price="11.00"))
    assert "source dear is held: 100% of prices" in aisle.run("import", status=status).stderr
    assert [prices(aisle, name) for name in names] == [{"10.00"}, {"10.00"}, {"11.00"}]
    assert len(aisle.export()) == 300

    page = aisle.run("review").stdout
    first, second = sorted(" ".join(line.split()) for line in page.splitlines()[:2])
    assert first.startswith(f"cut {headline}")
    assert second.startswith("dear held 100% of prices doubled or more (100 of 100)")
    assert second.endswith("went from 10.00 EUR to 1000.00 EUR")
    assert "good" not in page
    assert "100 offers, 100 changed" in aisle.run("review", "--all").stdout
    assert "2 sources held or failed" in aisle.run("status").stdout


def test_a_review_tells_what_changed(aisle):
    send(aisle, feed(10))
    text = feed(10, first=1, bad=2).replace("3,Tops,10.00", "3,Tops,12.00")
    send(aisle, text.replace("Shirt 5,Tops,10.00", "Vest,Tops,4.00"), "held")
    (source,) = aisle.json("review")["sources"]
    difference = source["difference"]
    assert difference["fields"] == {"price": 2, "title": 1}
    assert difference["categories"] == [
        {"category": "Tops", "added": 1, "changed": 2, "removed": 1}
    ]
    moves = [(move["id"], move["percent"]) for move in difference["prices"]["largest"]]
    assert moves == [("5", "-60.0"), ("3", "+20.0")]
    page = aisle.run("review").stdout
    parts = [
        "1 added, 2 changed, 1 removed",
        "-60.0",
        "+20.0",
        "price (2)",
        "Tops",
        "Shirt 0",
        "ask",
    ]
    places = [page.index(part) for part in parts]
    assert places == sorted(places)
    rows = csv.DictReader(io.StringIO(aisle.run("review", "acme", "--rejected").stdout))
    assert [(row["line"], row["field"]) for row in rows] == [("12", "price"), ("13", "price")]


def test_many_held_sources_take_a_line_each(aisle):
    paths = [aisle.write(f"shop{i}.csv", feed(5)) for i in range(40)]
    aisle.run("import", *paths)
    for path in paths:
        path.write_text(feed(1))
    aisle.run("import", status=3)
    assert len(aisle.run("review").stdout.splitlines()) < 45
    assert "Removed, such as" in aisle.run("review", "shop7").stdout
    aisle.run("approve", "--all")
    assert len(aisle.export()) == 40
    assert aisle.json("review")["sources"] == []


def test_a_newer_import_replaces_a_held_one(aisle):
    send(aisle, feed())
    send(aisle, feed(price="100.00"), "held")
    reviewed = states(aisle)["acme"]["snapshot"]
    send(aisle, feed(price="200.00"), "held")
    for verb in ("approve", "reject"):
        assert "review it again" in aisle.run(verb, "acme", "--snapshot", reviewed, status=1).stderr
    aisle.run("approve", "acme", "--snapshot", states(aisle)["acme"]["snapshot"])
    assert prices(aisle) == {"200.00"}


@pytest.mark.parametrize(("price", "outcome"), [("10.00", "unchanged"), ("11.00", "released")])
def test_a_good_import_ends_a_hold(aisle, price, outcome):
    send(aisle, feed())
    send(aisle, feed(3), "held")
    send(aisle, feed(price=price), outcome)
    assert "no import of acme is held" in aisle.run("approve", "acme", status=1).stderr


def test_a_failed_import_leaves_a_hold(aisle):
    send(aisle, feed())
    send(aisle, feed(3), "held")
    send(aisle, "<rss>", "failed")
    assert "a later import failed" in aisle.run("review").stdout
    aisle.run("approve", "acme")
    assert len(aisle.export()) == 3


def test_a_rejected_feed_is_held_when_it_comes_again(aisle):
    send(aisle, feed())
    send(aisle, feed(price="11.00"), "held", "--hold")
    assert aisle.json("reject", "acme")["sources"] == [{"source": "acme", "status": "rejected"}]
    assert (states(aisle)["acme"]["status"], prices(aisle)) == ("live", {"10.00"})
    assert guards_of(send(aisle, feed(price="11.00"), "held")) == ["refused"]
    send(aisle, feed(price="12.00"))


def test_a_decision_is_all_or_nothing_and_needs_a_source(aisle):
    send(aisle, feed())
    send(aisle, feed(3), "held")
    assert "did you mean acme" in aisle.run("approve", "acme", "acmee", status=1).stderr
    for wrong in (["approve"], ["reject", "acme", "--all"], ["review", "--rejected"]):
        aisle.run(*wrong, status=2)
    assert states(aisle)["acme"]["status"] == "held"


def test_the_routes_review_decide_and_roll_back(aisle):
    send(aisle, feed())
    admin = bearer(aisle, "admin")
    server = aisle.serve()

    def post(path, **body):
        return server.post(CATALOG + path, body, admin)

    def get(path):
        return server.get(CATALOG + path, admin)

    aisle.write("acme.csv", feed(50, bad=1))
    assert post("/sources/acme/import").json["sources"][0]["status"] == "held"
    assert get("/sources").json == aisle.json("sources", "list")
    reviewed = get("/sources/acme").json
    assert reviewed["difference"]["removed"] == 50
    rejected = get("/sources/acme/rejected")
    assert rejected.headers["Content-Type"].startswith("text/csv")
    assert rejected.text == aisle.run("review", "acme", "--rejected").stdout

    assert post("/sources/acme/reject", snapshot=reviewed["snapshot"]).status == 200
    post("/sources/acme/import")
    assert problem(post("/sources/acme/approve"), 400)["parameter"] == "snapshot"
    problem(post("/sources/acme/approve", snapshot=reviewed["snapshot"]), 409)
    assert server.search()["total"] == 100
    post("/sources/acme/approve", snapshot=get("/sources/acme").json["snapshot"])
    assert server.search()["total"] == 50

    problem(post("/releases/rollback", release=0), 400)
    problem(post("/releases/rollback", release=9), 404)
    post("/releases/rollback", source="acme")
    assert server.search()["total"] == 100
    assert server.request("DELETE", f"{CATALOG}/sources/acme", headers=admin).status == 200
    assert server.search()["total"] == 0
    problem(get("/sources/acme"), 404)
    assert post("/releases/rollback", release=2).json["restores"] == 2
    assert server.search()["total"] == 50
    assert get("/releases").json == aisle.json("releases")


def test_the_routes_need_an_admin_key(aisle):
    send(aisle, feed())
    writer = bearer(aisle, "write")
    server = aisle.serve()
    routes = [
        r
        for r in server.get("/v1").json["routes"]
        if r["path"].split("/")[4:5] in (["sources"], ["releases"])
    ]
    assert len(routes) >= 9
    for route in routes:
        path = route["path"].format(catalog="main", source="acme", number=1)
        problem(server.request(route["method"], path), 401)
        problem(server.request(route["method"], path, headers=writer), 403)


def test_a_caller_can_name_no_file_and_no_address(aisle):
    configure(aisle, sources={"acme": {}})
    path = aisle.write("other.csv", feed())
    admin = bearer(aisle, "admin")
    server = aisle.serve()
    for body in ({"path": str(path)}, {"url": f"{server.url}/healthz"}):
        reply = server.post(f"{CATALOG}/sources/acme/import", body, admin)
        assert problem(reply, 400)["parameter"] in body
    problem(server.post(f"{CATALOG}/sources/other.csv/import", {}, admin), 404)
    problem(server.post("/v1/catalogs/typo/sources/acme/import", {}, admin), 404)
    assert not list(aisle.data.rglob("*typo*"))
    assert states(aisle)["acme"]["status"] == "absent"
