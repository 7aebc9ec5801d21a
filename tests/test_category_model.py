"""/categories against a naive model, through imports, live writes, channels, scopes and rules."""

import gzip
import json
import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import category_model as model
from caches import CATALOG, apply
from harness import bearer, wait_until
from writing import Writes, line

SEED = int(os.environ.get("AISLE_SEED", "1"))
PRICING = {
    "channels": {"half": {"currency": "EUR", "public": True}, "few": {"extends": "half"}},
    "rules": [
        {"id": "half", "type": "discount", "percent": "50", "channels": ["half"],
         "match": {"category": ["TV"]}},
        {"id": "few", "type": "deny", "channels": ["few"], "match": {"brand": ["Zed"]}},
    ],
}  # fmt: skip
RULES = [
    {"id": "recall", "channels": ["half"], "hide": 'brand = "a"'},
    {"id": "led", "category": ["TV > LED", "Café"], "channels": ["few"], "filter": "stock > 0"},
    {"id": "words", "query": "thing", "hide": 'color = "red"'},
]


def price_on(channel):
    def price_of(price, offer):
        return price / 2 if channel != "default" and ("tv",) in model.nodes_of(offer) else price

    return price_of


def assortment(channel, is_scoped):
    def counts_in(offer, key):
        brand = offer.get("brand")
        needs_stock = key[:2] == ("tv", "led") or key[0] == "café"
        return not (
            (is_scoped and (offer["color"] == "red" or offer["stock"] == 3))
            or (channel != "default" and brand == "a")
            or (channel == "few" and (brand == "Zed" or (needs_stock and offer["stock"] == 0)))
        )

    return counts_in


class Market:
    def __init__(self, aisle, seed, size):
        self.aisle, self.rng, self.size = aisle, random.Random(seed), size
        self.offers = {}
        apply(aisle, catalog={"products_by": ["gtin"], "currency": "EUR"})
        for source in ("north", "south"):
            self.import_feed(source, 1)
        apply(aisle, pricing=PRICING, search={"rules": RULES})
        self.server = aisle.serve("--cache-mb", "0")
        self.writes = Writes.to(aisle, self.server)
        scope = ("--filter", 'color != "red" AND stock < 3', "--channel", "few")
        scoped = bearer(aisle, "search", *scope, "--channel", "default")
        self.callers = [("default", None), ("half", None), ("few", self.writes.headers)]
        self.callers += [("default", scoped), ("few", scoped)]

    def import_feed(self, source, changed_share):
        for name in ((source, str(number)) for number in range(self.size)):
            if name not in self.offers or self.rng.random() < changed_share:
                self.offers[name] = model.random_offer(self.rng, self.size)
        rows = [offer | {"id": key} for (own, key), offer in self.offers.items() if own == source]
        feed = self.aisle.write(f"{source}.json", json.dumps(rows))
        return self.aisle.json("import", feed, "--currency", "EUR", "--force")["release"]

    def random_write(self):
        rng = self.rng
        name = rng.choice(("north", "south")), str(rng.randrange(self.size + 20))
        kind = rng.choice(("put", "delete", "price", "stock")) if name in self.offers else "put"
        if kind == "delete":
            del self.offers[name]
            return line("delete", *name)
        if kind == "put":
            self.offers[name] = model.random_offer(rng, self.size)
            return line("put", *name, self.offers[name])
        patch = {kind: model.random_price(rng) if kind == "price" else rng.randrange(4)}
        self.offers[name] = self.offers[name] | patch
        return line("patch", *name, patch | ({"currency": "EUR"} if kind == "price" else {}))

    def check(self, channel, key):
        limit = self.rng.choice((5, 5, 20))
        answer = self.server.get(f"{CATALOG}/categories", key, channel=channel, brand_limit=limit)
        counts_in = assortment(channel, key not in (None, self.writes.headers))
        expected = model.expected_tree(self.offers, counts_in, price_on(channel), limit)
        assert list(model.given_tree(answer.json).items()) == list(expected.items())

        nodes = list(model.walk(answer.json["categories"]))
        path = self.rng.choice(nodes)["path"]
        search = {"filter": f'category = "{path}"', "facets": "brand,price", "facet_limit": limit}
        found = self.server.get(f"{CATALOG}/search", key, channel=channel, limit=0, **search).json
        figures = model.figures_of(found["total"], *map(found["facets"].get, ("price", "brand")))
        assert figures == expected[model.key_of(path)]
        if (channel, key) == self.callers[0]:
            shown = {brand["value"] for node in nodes for brand in node["brands"]}
            assert shown <= model.commonest_brands(self.offers)


@pytest.mark.parametrize(("size", "rounds"), [(12, 30), (500, 11)])
def test_the_tree_is_that_of_the_model_after_every_change(aisle, size, rounds):
    market = Market(aisle, SEED, size)
    for number in range(rounds):
        if number % 10 == 9:
            release = market.import_feed(market.rng.choice(("north", "south")), 0.1)
            wait_until(lambda live=release: market.server.search()["release"] == live)
        else:
            count = market.rng.choice((1, 1, 3, size // 10 + 5))
            market.writes.apply([market.random_write() for _ in range(count)])
        for caller in market.rng.sample(market.callers, 3):
            market.check(*caller)


def test_readers_of_several_moments_share_a_tree(aisle):
    """Each write adds a product to two categories, so every answer has as many in both."""
    market = Market(aisle, SEED, 12)
    offer = {"title": "Thing", "categories": ["Left > Deep", "Right"], "price": "2.00"}

    def counts(client):
        reply = client.get(f"{CATALOG}/categories", {"Accept-Encoding": "gzip"})
        tree = model.given_tree(json.loads(gzip.decompress(reply.body)))
        return [tree.get(key, (0,))[0] for key in (("left",), ("right",))]

    def read(client):
        return [counts(client) for _ in range(40)]

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(read, market.server.connect()) for _ in range(3)]
        for number in range(1, 21):
            market.writes.one("put", "north", f"new{number}", offer)
            assert counts(market.server) == [number, number]
    for seen in (reader.result() for reader in readers):
        assert seen == sorted([left, left] for left, _ in seen)
