"""Releases are whole or absent, whatever else is going on."""

import os
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import csv_feed, wait_until

SEED = int(os.environ.get("AISLE_SEED", "1"))


def edition(number, count):
    """Every offer shows the edition in its stored text and in an indexed column."""
    rows = (f"{i},Shirt {number},10 EUR,{number}\n" for i in range(count))
    return "id,title,price,edition\n" + "".join(rows)


def edition_of(answer, count):
    (facet,) = answer["facets"]["edition"]
    assert facet["count"] == answer["total"] == count
    assert {hit["title"] for hit in answer["hits"]} == {f"Shirt {facet['value']}"}
    return int(facet["value"])


def test_a_server_under_load_moves_from_release_to_release(aisle):
    def release(number):
        aisle.run("import", *(aisle.write(f"{name}.csv", edition(number, 200)) for name in "ab"))

    def search_until_stopped(client):
        seen = [1]
        while not stop.is_set():
            answer = client.search(q="shirt", facets=["edition"])
            assert seen[-1] <= edition_of(answer, 400) == answer["release"]
            seen.append(answer["release"])
        return set(seen)

    release(1)
    server, stop = aisle.serve(), threading.Event()
    with ThreadPoolExecutor() as pool:
        shoppers = [pool.submit(search_until_stopped, server.connect()) for _ in range(3)]
        try:
            for number in range(2, 8):
                release(number)
                wait_until(lambda number=number: server.search()["release"] == number)
        finally:
            stop.set()
    assert len(set().union(*(shopper.result() for shopper in shoppers))) > 2


def test_a_killed_import_changes_nothing(aisle):
    count, draw = 4000, random.Random(SEED)
    feed = aisle.write("a.csv", edition(0, count))
    start = time.monotonic()
    aisle.run("import", feed)
    duration, live, cut_short = time.monotonic() - start, 0, 0
    for number in range(1, 21):
        process = aisle.start("import", aisle.write("a.csv", edition(number, count)))
        time.sleep(draw.uniform(0, duration))
        status = process.stop(signal.SIGKILL)
        found = edition_of(aisle.json("search", "--facets", "edition"), count)
        assert found in ((number,) if status == 0 else (live, number)), f"seed {SEED}"
        cut_short += found == live
        live = found
    assert cut_short > 0
    aisle.run("import", aisle.write("a.csv", edition(99, count)))
    assert {offer["title"] for offer in aisle.export()} == {"Shirt 99"}
    assert not list(aisle.data.glob("catalogs/*/work/*"))


def test_imports_at_once_all_land(aisle):
    feeds = [aisle.write(f"{name}.csv", csv_feed(2000)) for name in "abcd"]
    processes = [aisle.start("import", feed) for feed in feeds]
    assert [process.wait() for process in processes] == [0] * 4
    answer = aisle.json("search", "--facets", "source")
    assert answer["release"] == 4
    assert answer["facets"]["source"] == [{"value": name, "count": 2000} for name in "abcd"]


@pytest.mark.parametrize("repair", ["import", "reindex"])
@pytest.mark.parametrize("damage", ["missing", "truncated"])
def test_a_damaged_index_is_built_again(aisle, damage, repair):
    aisle.run("import", aisle.write("a.csv", csv_feed(50)))
    endings = {path.suffix for path in aisle.data.glob("catalogs/*/index/*")}
    assert endings
    for ending in endings:
        for path in aisle.data.glob(f"catalogs/*/index/*{ending}"):
            if damage == "missing":
                path.unlink()
            else:
                os.truncate(path, path.stat().st_size // 2)
        assert "aisle reindex" in aisle.run("verify", status=1).stdout
        aisle.run(repair)
        found = aisle.run("--json", "search", "shirt")
        assert (found.json["total"], found.stderr) == (50, "")
