"""Random stock, patches, imports and restarts, against a naive model of the stores."""

import os
import random
from collections import Counter

import pytest

from releasing import configure
from writing import Writes, line

SEED = os.environ.get("AISLE_SEED", "1")
STORES = ("a", "ab", "abc", "b", "s1", "s10", "s2", "Zürich", "x y", "z", "zz")
STATES = ("in_stock", "in_stock", "out_of_stock", "preorder", "backorder")
BY_READINESS = ("in_stock", "backorder", "preorder", "out_of_stock")
FILTERS = {
    "": lambda _: True,
    "availability = in_stock": lambda offer: offer["availability"] == "in_stock",
    "availability IN [backorder, preorder]": lambda offer: "order" in offer["availability"],
    "stock > 0": lambda offer: offer["stock"] > 0,
    "stock <= 2": lambda offer: offer["stock"] <= 2,
    "color = red AND stock >= 256": lambda offer: offer["color"] == "red" and offer["stock"] > 255,
    "NOT stock_by_location EXISTS": lambda offer: not offer["stores"],
}


class Chain:
    """Two sources whose stores come from one supplement, and one that is only written to."""

    def __init__(self, aisle, rng, merge_after):
        self.aisle, self.rng = aisle, rng
        self.fed = {
            (source, f"k{n}"): self.new_offer() for source in ("acme", "beta") for n in range(70)
        }
        self.offers, self.supplied, self.patches, self.whole = {}, {}, {}, set()
        sources = {"acme": {}, "beta": {}, "till": {}, "stock": {"role": "supplement"}}
        configure(aisle, catalog={"currency": "EUR", "merge_after": merge_after}, sources=sources)
        self.import_feed("acme")
        self.import_feed("beta")
        self.import_stock()
        self.start()

    def start(self):
        self.server = self.aisle.serve()
        self.writes = Writes.to(self.aisle, self.server)

    def count(self):
        return self.rng.choice((0, 0, 1, 2, 3, 7, 254, 255, 256, 70000, -2))

    def some_stores(self, most):
        names = self.rng.sample(STORES, self.rng.randint(0, most))
        return {name: self.count() for name in names}

    def new_offer(self):
        return {
            "title": "Lamp",
            "group_id": f"g{self.rng.randrange(25)}",
            "color": self.rng.choice(("red", "blue", "green")),
            "availability": self.rng.choice(STATES),
        }

    def import_feed(self, source):
        """It has no stores of its own, so it leaves their patches."""
        own = {key: offer for key, offer in self.fed.items() if key[0] == source}
        rows = [",".join((key[1], *offer.values(), "5")) for key, offer in own.items()]
        text = "id,title,group_id,color,availability,price\n" + "\n".join(rows) + "\n"
        self.aisle.run("import", self.aisle.write(f"{source}.csv", text), "--force")
        self.offers |= {key: dict(offer) for key, offer in own.items()}
        self.whole -= own.keys()

    def import_stock(self):
        self.supplied = {f"k{n}": self.some_stores(len(STORES)) for n in range(70)}
        rows = [f"{s},{key},{n}" for key, own in self.supplied.items() for s, n in own.items()]
        self.rng.shuffle(rows)
        text = "store_code,id,quantity\n" + "\n".join(rows) + "\n"
        self.aisle.run("import", self.aisle.write("stock.csv", text), "--force")
        self.patches = {key: own for key, own in self.patches.items() if key in self.whole}

    def stores_of(self, key):
        if key in self.whole:
            base = self.offers[key].get("stock_by_location", {})
        else:
            base = self.supplied[key[1]]
        patched = base | self.patches.get(key, {})
        return {name: count for name, count in patched.items() if count is not None}

    def put(self, key):
        self.offers[key] = self.new_offer() | {"stock_by_location": self.some_stores(3)}
        self.whole.add(key)
        self.patches.pop(key, None)
        return line("put", *key, self.offers[key] | {"price": "5"})

    def patch(self, key):
        rng = self.rng
        patch = {}
        if rng.random() < 0.2:
            patch["availability"] = rng.choice(STATES)
        if rng.random() < 0.15:
            patch["color"] = rng.choice(("red", "blue"))
        self.offers[key] |= patch
        stores = self.some_stores(3) | ({rng.choice(STORES): None} if rng.random() < 0.2 else {})
        if rng.random() < 0.04:
            self.patches[key] = dict.fromkeys(STORES)
            return line("patch", *key, patch | {"stock_by_location": None})
        self.patches[key] = self.patches.get(key, {}) | stores
        return line("patch", *key, patch | {"stock_by_location": stores})

    def next_line(self):
        rng = self.rng
        key = (rng.choice(("acme", "beta", "till")), f"k{int(rng.random() ** 2 * 70)}")
        if key not in self.offers or rng.random() < 0.04:
            return self.put(key)
        if rng.random() < 0.03:
            del self.offers[key]
            self.patches.pop(key, None)
            return line("delete", *key)
        return self.patch(key)

    def at(self, store):
        for key, offer in sorted(self.offers.items()):
            stock, state = self.stores_of(key).get(store, 0), offer["availability"]
            if state != "preorder" and stock > 0:
                state = "in_stock"
            elif state == "in_stock":
                state = "out_of_stock"
            own = {"key": key, "stores": self.stores_of(key), "stock": stock, "availability": state}
            yield offer | own | {"product": (key[0], offer["group_id"])}


def counts(offers, name, unit):
    return Counter(value for value, _ in {(str(offer[name]), offer[unit]) for offer in offers})


def swatches(offers, product):
    own = [offer for offer in offers if offer["product"] == product]
    return {
        color: min((o["availability"] for o in own if o["color"] == color), key=BY_READINESS.index)
        for color in {offer["color"] for offer in own}
    }


def check_search(chain):
    rng = chain.rng
    store, text = rng.choice(STORES), rng.choice(list(FILTERS))
    unit = rng.choice(("key", "product"))
    everything = list(chain.at(store))
    matching = sorted(filter(FILTERS[text], everything), key=lambda offer: -offer["stock"])
    wanted = {}
    for offer in matching:
        wanted.setdefault(offer[unit], offer)
    group = "none" if unit == "key" else "product"
    asked = {"location": store, "filter": text, "group": group, "sort": ["stock:desc"]}
    found = chain.server.search(
        **asked, facets=["availability", "stock"], facet_limit=50, variants=["color"], limit=300
    )

    assert [((h["source"], h["id"]), h["stock"], h["availability"]) for h in found["hits"]] == [
        (offer["key"], offer["stock"], offer["availability"]) for offer in wanted.values()
    ], asked
    for hit, offer in zip(found["hits"], wanted.values(), strict=True):
        listed = {each["value"]: each["availability"] for each in hit["variants"]["color"]}
        assert listed == swatches(everything, offer["product"]), asked
    for name in ("availability", "stock"):
        kept = matching
        if text.startswith(f"{name} "):
            kept = everything
        elif f"AND {name} " in text:
            kept = [offer for offer in everything if offer["color"] == "red"]
        facet = {each["value"]: each["count"] for each in found["facets"][name]}
        assert facet == counts(kept, name, unit), asked


def check(chain):
    hits = chain.server.search(group="none", limit=300, fields=["stock_by_location"])["hits"]
    shown = {(hit["source"], hit["id"]): hit.get("stock_by_location", {}) for hit in hits}
    assert shown == {key: chain.stores_of(key) for key in chain.offers}
    for _ in range(4):
        check_search(chain)


@pytest.mark.parametrize("merge_after", [100_000, 6])
def test_stores_agree_with_the_model(aisle, merge_after):
    chain = Chain(aisle, random.Random(f"{SEED} {merge_after}"), merge_after)
    check(chain)
    for step in ("restart", "feed", "stock", "reindex"):
        for _ in range(3):
            chain.writes.apply([chain.next_line() for _ in range(chain.rng.choice((1, 5, 60)))])
            check(chain)
        chain.server.stop()
        if step == "feed":
            chain.import_feed("acme")
        elif step == "stock":
            chain.import_stock()
        elif step == "reindex":
            aisle.run("reindex")
        chain.start()
        check(chain)
    aisle.run("verify")
