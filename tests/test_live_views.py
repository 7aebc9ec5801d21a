"""What rests on a view while live changes go on: cursors, prices, deliveries and the log itself."""

import random

import pytest

from delivering import deliver, lines_of, sale, stock
from harness import csv_feed, wait_until
from releasing import configure
from scraping import metrics
from stored_databases import editing
from writing import Writes, json_lines, line


def write(aisle, *lines):
    aisle.run("write", "-", stdin=json_lines(lines))


def random_write(rng, number):
    key = str(rng.randrange(120))
    if rng.random() < 0.15:
        return line("delete", "till", key)
    offer = {"title": f"lamp {rng.choice(('red', 'red red', 'tall blue'))}", "currency": "EUR"}
    offer |= {"price": f"{rng.randrange(1, 9)}.00", "brand": f"B{number % 37}"}
    return line("put", "till", key, offer | {"group_id": f"g{rng.randrange(50)}"})


@pytest.mark.parametrize("merge_after", [100_000, 150])
@pytest.mark.embedded_only("cursors")
def test_cursors_keep_their_moment_through_hundreds_of_commits(aisle, merge_after):
    """Most of these views are not kept, and have to be made again from the log."""
    rng = random.Random(merge_after)
    configure(aisle, catalog={"currency": "EUR", "merge_after": merge_after})
    write(aisle, *(random_write(rng, number) for number in range(200)))
    server = aisle.serve()
    writes = Writes.to(aisle, server)
    searches = [
        {"q": "lamp red"},
        {"sort": ["brand:desc"]},
        {"sort": ["price:asc"], "group": "none"},
    ]
    walks = []
    for number in range(150):
        writes.bulk([random_write(rng, number), random_write(rng, number)])
        search = searches[number % len(searches)]
        whole = server.search(**search, limit=1000)["hits"]
        walks.append((search, whole, server.search(**search, limit=7)))
    for search, whole, first in walks:
        page, hits = first, first["hits"]
        while page["next"]:
            page = server.search(**search, limit=40, cursor=page["next"])
            hits += page["hits"]
        assert len(whole) > 7
        assert hits == whole


def test_rules_on_stock_and_sales_follow_patches(aisle):
    stock(aisle, 2100)
    rules = [sale(50, match={"stock": ["101"]})]
    configure(aisle, pricing={"channels": {"default": {"currency": "EUR"}}, "rules": rules})
    server = aisle.serve()
    writes = Writes.to(aisle, server)

    def discounted():
        hits = server.search(filter="discount_percent > 0", sort=["id:asc"])["hits"]
        return {hit["id"]: hit["price"] for hit in hits}

    assert discounted() == {}
    writes.one("patch", "shop", "0", {"stock": 101})
    assert discounted() == {"0": "5.00"}
    writes.one("patch", "shop", "0", {"price": "30.00"})
    writes.one("patch", "shop", "2000", {"sale_price": "1.00"})
    assert discounted() == {"0": "15.00", "2000": "1.00"}
    writes.one("patch", "shop", "0", {"stock": 100})
    writes.one("patch", "shop", "2000", {"sale_ends": "2001-01-01T00:00:00Z"})
    assert discounted() == {}


def test_deliveries_follow_live_changes(aisle):
    out = aisle.folder / "de.jsonl"
    stock(aisle, 30)
    deliver(aisle, {"file": str(out)})
    writes = Writes.to(aisle, aisle.serve())
    wait_until(lambda: len(lines_of(out)) == 30)
    changes = [line("patch", "shop", "3", {"price": "1.25"}), line("delete", "shop", "4")]
    writes.apply([*changes, line("patch", "shop", "5", {"stock": 9})])
    wait_until(lambda: len(lines_of(out)) >= 32)
    assert {item["id"]: item["price"] for item in lines_of(out)[30:]} == {"3": "1.25", "4": None}


def test_a_rollback_keeps_writes_and_brings_back_those_that_an_import_overruled(aisle):
    stock(aisle, 10)
    configure(aisle, catalog={"merge_after": 1})
    write(aisle, line("patch", "shop", "1", {"price": "1.11"}), line("delete", "shop", "2"))
    stock(aisle, 10, dearer=[9])
    write(aisle, line("patch", "shop", "3", {"price": "3.33"}))

    def cheap_and_total():
        hits = aisle.json("search", "--filter", "price < 5")["hits"]
        return [hit["id"] for hit in hits], aisle.json("search")["total"]

    assert cheap_and_total() == (["3"], 10)
    aisle.run("rollback")
    assert cheap_and_total() == (["1", "3"], 9)


def test_a_product_too_large_to_move_is_still_one_hit(aisle):
    rows = "".join(f"{i},big,Bolt {i},1.00 EUR,M{i % 3}\n" for i in range(100))
    aisle.run("import", aisle.write("shop.csv", "id,group_id,title,price,size\n" + rows))
    server = aisle.serve()
    writes = Writes.to(aisle, server)
    for number in range(20):
        bolt = {"title": "Bolt", "group_id": "big", "price": "2.00 EUR", "size": "M1"}
        writes.one("put", "shop", f"new{number}", bolt)
        answer = server.search(q="bolt", facets=["size"])
        assert (answer["total"], answer["hits"][0]["offers"]) == (1, 101 + number)
        assert [value["count"] for value in answer["facets"]["size"]] == [1, 1, 1]


def test_a_facet_follows_the_commonest_spelling(aisle):
    configure(aisle, catalog={"currency": "EUR"})
    server = aisle.serve()
    writes = Writes.to(aisle, server)
    shown = []
    for number, brand in enumerate(("acme", "ACME", "ACME", "acme", "acme")):
        writes.one("put", "till", str(number), {"title": "Anvil", "brand": brand})
        shown += [value["value"] for value in server.search(facets=["brand"])["facets"]["brand"]]
    assert shown == ["acme", "ACME", "ACME", "ACME", "acme"]


def test_merging_keeps_the_disk_and_the_files_few(aisle):
    configure(aisle, catalog={"currency": "EUR", "merge_after": 1})
    for turn in range(25):
        write(aisle, *(line("put", "till", str(i), {"title": f"Lamp {turn}"}) for i in range(80)))
    assert aisle.json("status")["index"] == {"segments": 1, "deleted": 0, "unmerged": 0}
    assert len(list(aisle.data.rglob("*.changes"))) <= 2
    assert len(list(aisle.data.rglob("*.segment"))) == 1


def test_a_damaged_log_is_named_and_not_served(aisle):
    stock(aisle, 10)
    write(aisle, line("put", "shop", "1", {"title": "Kettle"}))
    (path,) = aisle.data.rglob("catalog.db")
    with editing(path) as db:
        (records,) = db.execute("SELECT records FROM change_log").fetchone()
        db.execute("UPDATE change_log SET records = ?", [records.replace(b"Kettle", b"Settle")])
    assert "log of live changes is damaged" in aisle.run("search", status=1).stderr


def test_products_cannot_be_grouped_by_what_a_patch_changes(aisle):
    stock(aisle, 3)
    assert "cannot be grouped" in aisle.run("reindex", "--products-by", "stock", status=None).stderr


def test_a_versioned_delete_is_never_acknowledged_and_forgotten(aisle):
    configure(aisle, catalog={"language": "en"})
    delete = json_lines([line("delete", "till", "1", version=5)])
    refused = aisle.json("write", "-", stdin=delete, status=None)
    assert "catalog.currency" in refused["errors"][0]["message"]
    configure(aisle, catalog={"currency": "EUR"})
    aisle.run("write", "-", stdin=delete)
    late = json_lines([line("put", "till", "1", {"title": "Late"}, 4)])
    assert aisle.json("write", "-", stdin=late)["stale"] == 1


@pytest.mark.embedded_only("segments")
def test_patches_of_price_stock_and_availability_write_no_postings(aisle):
    def segments():
        return {path.name for path in aisle.data.rglob("*.segment")}

    stock(aisle, 1000)
    configure(aisle, catalog={"merge_after": 1})
    imported = segments()
    quick = {"price": "1.23", "stock": 7, "availability": "preorder"}
    write(aisle, line("patch", "shop", "5", quick))
    found = aisle.json(
        "search", "--filter", "price = 1.23 AND stock = 7 AND availability = preorder"
    )
    assert [hit["id"] for hit in found["hits"]] == ["5"]
    assert aisle.json("status")["index"] == {"segments": 1, "deleted": 0, "unmerged": 0}
    assert segments() == imported
    write(aisle, line("patch", "shop", "5", {"title": "Lamp"}))
    assert segments() - imported


def test_the_index_is_tidied_once_the_writers_pause(aisle):
    stock(aisle, 1000)
    configure(aisle, catalog={"merge_after": 100})
    server = aisle.serve()
    cursor = server.search(limit=990)["next"]
    retitled = [line("patch", "shop", str(i), {"title": f"Lamp {i}"}) for i in range(120)]
    Writes.to(aisle, server).apply(retitled)
    tidy = {"segments": 1, "deleted": 0, "unmerged": 0}
    wait_until(lambda: aisle.json("status")["index"] == tidy)
    assert [server.search(q=word)["total"] for word in ("lamp", "thing")] == [120, 880]
    assert len(server.search(cursor=cursor)["hits"]) == 10


@pytest.mark.parametrize("merge_after", [1, 1000])
def test_a_patch_pins_only_the_fields_that_it_changed(aisle, merge_after):
    def feed(rows, *options, status=0):
        path = aisle.write("shop.csv", "id,title,price,color,size\n" + rows)
        aisle.run("import", path, *options, status=status)

    def shown():
        found = aisle.json("search", "--sort", "id:asc", "--filter", "price > 0")["hits"]
        assert [hit["price"] for hit in found] == [offer["price"] for offer in aisle.export()]
        return [(hit["title"], hit["price"], hit.get("stock"), hit["attributes"]) for hit in found]

    configure(aisle, catalog={"merge_after": merge_after})
    feed("A,Mug,10 EUR,Red,S\n")
    feed("A,Mug,11 EUR,Blue,M\nB,Pan,5 EUR,Red,L\n", "--force")
    write(aisle, line("patch", "shop", "A", {"stock": 4}))
    write(aisle, line("patch", "shop", "A", {"title": "Cup"}))
    write(aisle, line("patch", "shop", "A", {"size": None, "lid": "yes"}))
    write(aisle, line("patch", "shop", "B", {"title": "Wok"}))
    patched = shown()
    aisle.run("rollback")
    assert shown() == [("Cup", "10.00", 4, {"color": "Red", "lid": "yes"})]
    aisle.run("rollback", "2")
    assert shown() == patched
    feed("A,Mug,99 EUR,Blue,M\nB,Pan,6 EUR,Red,L\n", "--hold", status=3)
    write(aisle, line("patch", "shop", "A", {"title": "Beaker"}))
    aisle.run("approve", "shop")
    assert [row[:3] for row in shown()] == [("Beaker", "99.00", None), ("Pan", "6.00", None)]


@pytest.mark.embedded_only("the price cache")
def test_the_prices_of_replaced_segments_are_not_kept(aisle):
    """Each put makes a segment, and ends the one before."""
    configure(aisle, catalog={"currency": "EUR"})
    write(aisle, line("put", "till", "1", {"title": "lamp", "price": "1.00"}))
    server = aisle.serve()
    writes = Writes.to(aisle, server)
    counted = []
    for number in range(60):
        writes.bulk([line("put", "till", "1", {"title": f"lamp {number}", "price": "2.00"})])
        assert server.search(sort=["price:asc"])["hits"][0]["price"] == "2.00"
        counted += metrics(server)["aisle_price_cache_bytes"].values()
    assert 0 < min(counted[-10:]) <= 5 * counted[0]


@pytest.mark.embedded_only("segments")
def test_an_index_that_is_far_out_of_order_is_built_again_once(aisle):
    def segments():
        return {path.name for path in aisle.data.rglob("*.segment")}

    def put_and_settle(key):
        merges = merging().get("merges", 0)
        writes.one("put", "north", key, {"title": "Kettle", "price": "1 EUR"})
        wait_until(lambda: (now := merging())["merges"] > merges and not now["merging"])

    def merging():
        return writes.request("GET", "/status").json.get("writes", {})

    for source in ("north", "south", "west"):
        aisle.run("import", aisle.write(f"{source}.csv", csv_feed(50_000)))
    configure(aisle, catalog={"merge_after": 1})
    server = aisle.serve()
    writes = Writes.to(aisle, server)
    imported = segments()
    put_and_settle("first")
    sorted_together = segments() - imported  # those are kept for rollbacks
    assert len(sorted_together) == aisle.json("status")["index"]["segments"] == 3
    assert server.search(group="none")["total"] == 150_001

    put_and_settle("second")
    assert segments() & sorted_together
