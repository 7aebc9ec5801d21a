"""The files of the index of events, and refunds."""

import time
from concurrent.futures import ThreadPoolExecutor

from test_events import DAY, Shop, load, post, stock, views

FULL = 65_535


def test_full_segments_are_shared_mended_and_expired(aisle):
    def total():
        return aisle.json("aggregate", "--from", "events")["total"]

    def files():
        return sorted(aisle.data.glob("catalogs/*/events-index/*"))

    shop = Shop(aisle)
    old = {"id": "old", "type": "search", "query": "secret", "time": int(time.time()) - 3 * DAY}
    load(aisle, [old, *views("a", 9)])
    assert (shop.rows(), files()) == ([[10]], [])
    load(aisle, views("b", FULL))
    with ThreadPoolExecutor() as pool:
        totals = [pool.submit(total), pool.submit(total)]
    assert [each.result() for each in totals] == [FULL + 10] * 2
    segment, times = files()
    assert (shop.rows(), files()) == ([[FULL + 10]], [segment, times])

    aisle.run("backup", "all.backup")
    aisle.run("restore", "all.backup", "--data", "copy")
    assert not list(aisle.folder.glob("copy/catalogs/*/events-index/*"))

    damaged = segment.read_bytes().replace(b"secret", b"secrez")
    segment.unlink()
    segment.write_bytes(damaged)
    assert total() == FULL + 10
    assert b"secret" in files()[0].read_bytes()

    aisle.run("apply", "-", stdin="events: {retention_days: 1}")
    aisle.run("events", "expire")
    assert not any(b"secret" in path.read_bytes() for path in files())
    assert shop.rows() == [[FULL + 9]]
    assert len(files()) == 2
    assert not any(b"secret" in path.read_bytes() for path in files())


def test_a_refund_is_summed_and_is_no_purchase(aisle):
    stock(aisle)
    bought = {"id": "p", "type": "purchase", "offer": "acme/A1", "amount": "500"}
    refunds = [
        bought | {"id": "r1", "amount": "-0.0001"},
        bought | {"id": "r2", "offer": "acme/A2", "amount": -20},
    ]
    assert load(aisle, [bought, *refunds])["accepted"] == 3
    assert "479.9999" in aisle.run("aggregate", "--from", "events", "--sum", "amount").stdout
    assert aisle.json("events", "report", "by-merchant")["rows"][0]["purchases"] == 1
    assert [row["id"] for row in aisle.json("popularity", "update")["top_offers"]] == ["A1"]
    [viewed] = load(aisle, views("v", 1, amount="-1"), status=1)["errors"]
    [public] = post(aisle.serve(), [refunds[0] | {"id": "r3"}]).json["errors"]
    assert "a negative amount is a refund" in viewed["message"] == public["message"]
