"""Seeded live changes to a feed's offers, as lines for /offers/bulk."""

import json
import random
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from servers import Json
from workloads import SAMPLED_ROWS, rows

SOURCE = "shop"
MOST_STOCK = 200
OUT_OF_STOCK_SHARE = 0.1


class Changes:
    """Offers are chosen evenly from the whole catalog, which is the worst case for its pages."""

    def __init__(self, feed: Path, seed: int) -> None:
        self.rng = random.Random(seed)
        self.offers = [(row["id"], row["title"]) for row in rows(feed)]
        self.models = list(islice(rows(feed), SAMPLED_ROWS))
        self.added = 0

    def take_ids(self, count: int) -> list[str]:
        return [name for name, _ in self.rng.sample(self.offers, min(count, len(self.offers)))]

    def stock(self) -> Json:
        count = 0 if self.rng.random() < OUT_OF_STOCK_SHARE else self.rng.randrange(1, MOST_STOCK)
        fields = {"stock": count, "availability": "in_stock" if count else "out_of_stock"}
        return {"op": "patch", "id": self.rng.choice(self.offers)[0], "offer": fields}

    def price(self) -> Json:
        fields = {"price": f"{self.rng.randrange(5, 900)}.99"}
        return {"op": "patch", "id": self.rng.choice(self.offers)[0], "offer": fields}

    def title(self) -> Json:
        name, title = self.rng.choice(self.offers)
        fields = {"title": f"{title} {self.rng.randrange(2000, 2030)}"}
        return {"op": "patch", "id": name, "offer": fields}

    def insert(self) -> Json:
        self.added += 1
        name = f"new-{self.added}"
        fields = self.rng.choice(self.models) | {"id": name}
        self.offers.append((name, fields["title"]))
        return {"op": "put", "id": name, "offer": fields}

    def delete(self) -> Json:
        at = self.rng.randrange(len(self.offers))
        self.offers[at], self.offers[-1] = self.offers[-1], self.offers[at]
        return {"op": "delete", "id": self.offers.pop()[0]}

    def mixed(self) -> Json:
        kinds = (self.stock, self.price, self.title, self.insert, self.delete)
        return self.rng.choices(kinds, weights=(60, 25, 10, 2.5, 2.5))[0]()


def lines(changes: list[Json]) -> bytes:
    return "".join(json.dumps({"source": SOURCE} | change) + "\n" for change in changes).encode()


def batches(make: Callable[[], Json], count: int, each: int) -> list[bytes]:
    return [lines([make() for _ in range(each)]) for _ in range(count // each)]
