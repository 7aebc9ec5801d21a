"""One server gives right answers while everything is done to it at once.

The day is that of `./run bench soak`, on a small shop and in haste. AISLE_BUSY_SECONDS makes it
longer, as `./run test threads` does.
"""

import os

import pytest

import soak
from busy_day import ROUND_SECONDS, Day
from busy_shop import Shop, receiving
from harness import ENGINE

SECONDS = float(os.environ.get("AISLE_BUSY_SECONDS", ROUND_SECONDS))
SEED = int(os.environ.get("AISLE_SEED", "1"))


def write_feed(aisle, count):
    """The benchmarks' generator takes seconds to invent its language."""
    words = "wool linen shirt socks jacket scarf winter summer light heavy plain striped".split()
    rows = [
        f"{n},{n // 3},{words[n % 12]} {words[n // 12 % 12]} {words[n // 3 % 7]},"
        f"Maker {n // 3 % 9},Hall {n // 3 % 4} > Shelf {n // 3 % 11},{5 + n % 97}.50 EUR,in_stock,"
        f"{('Black', 'Red', 'Blue')[n % 3]},{'SML'[n // 3 % 3]}\n"
        for n in range(count)
    ]
    header = "id,item_group_id,title,brand,product_type,price,availability,color,size\n"
    return aisle.write("shop.csv", header + "".join(rows))


@pytest.mark.slow
@pytest.mark.sanitized
@pytest.mark.skipif(ENGINE != "embedded", reason="no cluster is set up")
def test_every_answer_is_of_one_whole_state(aisle):
    with receiving() as receiver:
        command = aisle.command("--data", aisle.data)
        shop = Shop(command, write_feed(aisle, 2500), receiver, merge_after=30)

        # So few workers that searches wait for each other, and are not shed for it.
        options = "--workers 4 --shed-ms 0 --degrade-ms 0 --slow-ms 0 --deadline-ms 120000"
        server = aisle.serve(*options.split())
        day = Day(shop, server.port, SEED)
        with day.running(haste=15):
            day.wait_for(SECONDS)
        work = day.close_books()
        server.stop()
    print(work)
    assert all(work.values()), work
    assert server.process.stderr.splitlines()[1:] == []


@pytest.mark.parametrize(
    ("values", "is_flat"),
    [
        ([min(n, 190) + (300 if n % 9 == 0 else 0) for n in range(600)], True),
        ([200 + n // 20 for n in range(600)], False),
    ],
)
def test_the_soak_tells_a_slow_leak_from_a_warm_up_and_peaks(values, is_flat):
    assert soak.judge("mappings", values)["is_flat"] == is_flat
