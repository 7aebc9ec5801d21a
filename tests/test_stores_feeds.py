"""How stock by location comes in: supplements of each form, and patches."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness import problem
from releasing import configure, send
from writing import Writes, json_lines, line

GOODS = "id,sku,title,price,stock\n1,S-1,Saw,5.00 EUR,9\n2,S-2,Axe,6.00 EUR,0\n3,S-3,Awl,1 EUR,4\n"
LONG = "store_code,id,quantity\nBerlin,1,3\nparis,2,7\nparis,1,0\n"
STOCKED = [{"Berlin": 3, "paris": 0}, {"paris": 7}, None]


def start(aisle, **settings):
    configure(aisle, sources={"acme": {}, "stock": {"role": "supplement", **settings}})
    send(aisle, GOODS)


def supply(aisle, text, *options):
    return aisle.json("import", aisle.write("stock.txt", text), "--force", *options)["sources"][0]


def stores(aisle):
    return [offer.get("stock_by_location") for offer in aisle.export()]


def patch(aisle, key, counts):
    lines = [line("patch", "acme", key, {"stock_by_location": counts})]
    aisle.run("write", "-", stdin=json_lines(lines))


def as_json(*rows):
    return json.dumps(rows)


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        ({}, LONG),
        (
            {"join": "sku"},
            "SKU;Store;Stock\nS-1;Berlin;8\nS-1;paris;0\nS-2;paris;7\nS-1;Berlin;3\n",
        ),
        (
            {},
            "store code\tid\tavailability\tprice\tquantity\n"
            "Berlin\t1\tlimited_availability\t1.00 EUR\t3\nparis\t1\ton_display_to_order\t\t1\n"
            "paris\t2\tin_stock\t2.00 EUR\t7\nparis\t3\t\t\t\n",
        ),
        ({"map": {"store": "Filiale"}}, LONG.replace("store_code", "Filiale")),
        ({}, "id,stock_by_location.Berlin,stock_by_location.paris\n1,3,0\n2,,7\n"),
        ({"map": {"stock_by_location": "*"}}, "id,Berlin,paris\n1,3,0\n2,,7\n"),
        ({"map": {"stock_by_location": "qty_*"}}, "id,Qty_Berlin,qty_paris\n1,3,0\n2,,7\n"),
        (
            {"map": {"stock_by_location.Berlin": "B", "stock_by_location.paris": "P"}},
            "id,B,P\n1,3,0\n2,,7\n",
        ),
        ({}, "id,stock_by_location\n1,paris:0|Berlin:3\n2,paris:7\n"),
        ({}, as_json(*({"id": n + 1, "stock_by_location": s} for n, s in enumerate(STOCKED)))),
        (
            {},
            as_json(
                {"id": 1, "location": "Berlin", "stock": 3},
                {"id": 1, "location": "paris", "stock": 0},
                {"id": 2, "location": "paris", "stock": 7},
            ),
        ),
        (
            {"map": {"stock_by_location": "shops.*"}},
            as_json(
                {"id": 1, "shops": [{"store": s, "qty": n} for s, n in STOCKED[0].items()]},
                {"id": 2, "shops": [{"qty": 7, "city": "Paris", "store": "paris"}]},
            ),
        ),
        (
            {},
            '<rss xmlns:g="http://base.google.com/ns/1.0"><channel>'
            + "".join(
                f"<item><g:store_code>{store}</g:store_code><g:id>{key}</g:id>"
                f"<g:quantity>{count}</g:quantity></item>"
                for store, key, count in (row.split(",") for row in LONG.split()[1:])
            )
            + "</channel></rss>",
        ),
    ],
)
def test_a_supplement_fills_the_stores_and_changes_nothing_else(aisle, settings, text):
    start(aisle, **settings)
    before = aisle.export()
    assert supply(aisle, text)["warnings"] == 0
    after = aisle.export()
    assert [offer.pop("stock_by_location", None) for offer in after] == STOCKED
    assert after == before


def test_a_row_without_a_count_goes_by_its_availability(aisle):
    start(aisle)
    report = supply(aisle, "store,id,availability\na,1,in stock\nb,1,sold out\nc,1,12\nd,1,eh\n")
    assert stores(aisle)[0] == {"a": 1, "b": 0, "c": 12}
    assert report["warnings"] == 1


def test_an_ambiguous_count_is_read_by_the_locale(aisle):
    start(aisle)
    supply(aisle, "store;id;stock\na;1;1.200\nb;1;4\n", "--locale=de-DE")
    assert stores(aisle)[0] == {"a": 1200, "b": 4}


def test_the_last_row_wins_in_a_file_of_many_chunks(aisle):
    start(aisle)
    padding = "x" * 400
    rows = (f"s{n % 300},{n % 2 + 1},{n},{padding}\n" for n in range(15000))
    supply(aisle, "store,id,stock,note\n" + "".join(rows))
    wanted = [{f"s{n % 300}": n for n in range(14700 + odd, 15000, 2)} for odd in (0, 1)]
    assert stores(aisle) == [*wanted, None]


def test_new_rules_see_each_stored_row(aisle):
    start(aisle)
    supply(aisle, LONG)
    sources = aisle.json("config")["sources"]
    sources["stock"]["rules"] = [{"drop_if": "store_code = Berlin"}]
    configure(aisle, sources=sources)
    assert stores(aisle) == [{"paris": 0}, {"paris": 7}, None]
    del sources["stock"]["rules"]
    configure(aisle, sources=sources)
    assert stores(aisle) == STOCKED


def test_a_supplement_lays_its_stores_over_a_wide_feed(aisle):
    names = [f"s{n}" for n in range(12)]
    own = dict.fromkeys(names, 2)
    text = f"id,title,price,{','.join(names)}\n1,Saw,5 EUR{',2' * len(names)}\n"
    sources = {"acme": {"map": {"stock_by_location": "*"}}, "stock": {"role": "supplement"}}
    configure(aisle, sources=sources)
    send(aisle, text)
    supply(aisle, "store,id,stock\ns3,1,9\nnew,1,1\n")
    assert stores(aisle) == [own | {"s3": 9, "new": 1}]
    aisle.run("sources", "remove", "stock")
    assert stores(aisle) == [own]
    patch(aisle, "1", {"s1": 5})
    send(aisle, text)
    assert stores(aisle) == [own]


@pytest.mark.parametrize("merge_after", [1, 1000])
def test_only_an_import_that_sends_stores_overrules_their_patches(aisle, merge_after):
    def found():
        answer = aisle.json("search", "--location=paris", "--filter", "stock = 5")
        return [hit["id"] for hit in answer["hits"]]

    configure(aisle, catalog={"merge_after": merge_after})
    start(aisle)
    supply(aisle, LONG)
    patch(aisle, "1", {"paris": 5, "Berlin": None})
    send(aisle, GOODS.replace("Axe", "Adze"))
    assert (stores(aisle)[0], found()) == ({"paris": 5}, ["1"])
    assert supply(aisle, LONG)["status"] == "released"
    assert (stores(aisle), found()) == (STOCKED, [])
    aisle.run("rollback")
    assert (stores(aisle)[0], found()) == ({"paris": 5}, ["1"])


def test_patches_of_other_stores_are_all_kept_and_stay_small(aisle):
    def count_up(till):
        writes = Writes(server.connect(), first.headers)
        for count in range(1, 11):
            writes.one("patch", "acme", "1", {"stock_by_location": {f"s{till}": count}})

    start(aisle)
    supply(aisle, "store,id,stock\n" + "".join(f"s{n},1,0\n" for n in range(500)))
    server = aisle.serve()
    first = Writes.to(aisle, server)
    with ThreadPoolExecutor(6) as tills:
        list(tills.map(count_up, range(6)))
    wanted = {f"s{n}": 10 if n < 6 else 0 for n in range(500)}
    assert first.get("acme", "1")["stock_by_location"] == wanted
    (path,) = aisle.data.rglob("catalog.db")
    with closing(sqlite3.connect(path)) as database:
        (logged,) = database.execute("SELECT sum(length(records)) FROM change_log").fetchone()
    assert logged < 60 * 50

    for bad in ({"s1": "many"}, {"s1": 1.5}, {"s1": {"a": 1}}, {" ": 1}, {"x" * 256: 1}, [1]):
        reply = first.send("PATCH", "acme", "1", {"stock_by_location": bad, "title": "New"})
        assert "stock_by_location" in problem(reply, 400)["detail"]
    problem(first.send("PATCH", "acme", "1", {"stock_by_location.s1": 3}), 400)
    assert first.get("acme", "1")["title"] == "Saw"
    first.one("patch", "acme", "1", {"stock_by_location": None})
    assert "stock_by_location" not in first.get("acme", "1")
    supply(aisle, LONG)
    assert stores(aisle) == STOCKED
