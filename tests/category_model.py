"""The category tree, worked out offer by offer, and random offers to work it out for."""

from collections import Counter, defaultdict
from decimal import Decimal

PATHS = ["TV", "TV > LED", "tv > led", "TV > LED > 4K", "TV > OLED", "TV Stands", "Café > Mugs"]
PATHS += ["Café", "Home & Garden > Pots", "Home & Garden > Pots > Clay", "Home Garden", "书 > 小说"]
BRANDS = ["Norvik", "NORVIK", "Émile", "émile", "Zed", "Oak & Ash", *"abcdefghijklmnopqrstu"]
COLORS = ["red", "blue", "green"]


def random_price(rng):
    return f"{rng.randrange(1, 300) * 2}.00"


def random_offer(rng, products):
    """Offers of any source share a product by their GTIN, and seldom agree on much else."""
    body = f"4000000{rng.randrange(products):05}"
    check = -sum(int(digit) * (1, 3)[at % 2] for at, digit in enumerate(body)) % 10
    rare = [f"TV > New {rng.randrange(50)}"] if rng.random() < 0.02 else []
    offer = {
        "title": "Thing",
        "color": rng.choice(COLORS),
        "stock": rng.randrange(4),
        "gtin": f"{body}{check}" if rng.random() < 0.8 else None,
        "brand": rng.choice(BRANDS[: rng.choice((6, len(BRANDS)))]) if rng.random() < 0.9 else None,
        "categories": rng.sample(PATHS, rng.choice((0, 1, 1, 1, 2, 3))) + rare,
        "price": random_price(rng) if rng.random() < 0.95 else None,
    }
    return {name: value for name, value in offer.items() if value is not None}


def key_of(path):
    return tuple(level.casefold() for level in path.split(" > "))


def nodes_of(offer):
    keys = map(key_of, offer["categories"])
    return {key[:depth] for key in keys for depth in range(1, len(key) + 1)}


def expected_tree(offers, counts_in, price_of, brand_limit):
    """`offers` are by source and id. `counts_in(offer, key)` says whether a search there has it."""
    products, prices = defaultdict(set), defaultdict(list)
    brands = defaultdict(lambda: defaultdict(set))
    for name, offer in offers.items():
        product = offer.get("gtin", name)
        for key in (key for key in nodes_of(offer) if counts_in(offer, key)):
            products[key].add(product)
            prices[key] += [price_of(Decimal(offer["price"]), offer)] if "price" in offer else []
            if "brand" in offer:
                brands[key][offer["brand"].casefold()].add(product)
    return {
        key: (
            len(products[key]),
            (min(prices[key], default=None), max(prices[key], default=None)),
            sorted(
                ((brand, len(held)) for brand, held in brands[key].items()),
                key=lambda pair: (-pair[1], pair[0]),
            )[:brand_limit],
        )
        for key in sorted(products)
    }


def commonest_brands(offers):
    uses = Counter(offer["brand"] for offer in offers.values() if "brand" in offer)
    ranked = sorted(uses, key=lambda brand: (-uses[brand], brand), reverse=True)
    return set({brand.casefold(): brand for brand in ranked}.values())


def walk(nodes):
    for node in nodes:
        yield node
        yield from walk(node.get("children", ()))


def figures_of(count, price_range, brands):
    ends = tuple(price_range[end] and Decimal(price_range[end]) for end in ("min", "max"))
    return count, ends, [(brand["value"].casefold(), brand["count"]) for brand in brands]


def given_tree(answer):
    return {
        key_of(node["path"]): figures_of(node["count"], node["price_range"], node["brands"])
        for node in walk(answer["categories"])
    }
