"""The generated feed's offers in other shapes: with long text, and with many attributes."""

import json
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from generated_feed import COLUMNS, Zipf, csv_cell, invent_goods, invent_words, offers

Offer = dict[str, str]
OWN_ATTRIBUTES = ("color", "size", "seller")  # those of the ordinary shape
LARGE_BYTES = 4000
LARGE_ATTRIBUTES = 50
VARIED_ATTRIBUTES = 5000
ATTRIBUTES_OF_A_CATEGORY = 30
ATTRIBUTES_OF_A_PRODUCT = 12


class Attributes:
    """A third hold numbers, and the others one of 2 to 2,000 words."""

    def __init__(self, seed: int, count: int) -> None:
        self.rng = rng = random.Random(seed)
        self.names = [f"spec_{word}" for word in invent_words(rng, count, (2, 3))]
        words = invent_words(rng, 20_000, (2, 3))
        lists = [Zipf(rng.sample(words, int(2 * 1000 ** rng.random())), 2) for _ in range(500)]
        self.words = {name: rng.choice(lists) for name in self.names if rng.random() < 2 / 3}

    def draw(self, names: Iterable[str]) -> Offer:
        return {name: self.value(name) for name in names}

    def value(self, name: str) -> str:
        if name in self.words:
            return self.words[name].draw(self.rng)[0]
        return str(int(self.rng.lognormvariate(4, 1.5)))


def ordinary(seed: int) -> Iterator[Offer]:
    return (dict(zip(COLUMNS, cells, strict=True)) for cells in offers(seed))


def with_each_product(seed: int, more: Callable[[Offer], Offer]) -> Iterator[Offer]:
    """Variants share what is added, as they share their description."""
    group, added = "", {}
    for offer in ordinary(seed):
        if offer["item_group_id"] != group:
            group, added = offer["item_group_id"], more(offer)
        yield offer | added


@dataclass(frozen=True)
class Shape:
    columns: list[str]
    offers: Iterator[Offer]


def large(seed: int) -> Shape:
    attributes = Attributes(seed, LARGE_ATTRIBUTES - len(OWN_ATTRIBUTES))
    _, _, paragraphs = invent_goods(seed)

    def more(offer: Offer) -> Offer:
        added = attributes.draw(attributes.names)
        texts = [offer["description"]]
        size = sum(len(value) + 1 for value in (offer | added).values())
        while size < LARGE_BYTES:
            texts.append(attributes.rng.choice(paragraphs)[: LARGE_BYTES - size])
            size += len(texts[-1]) + 1
        return added | {"description": " ".join(texts)}

    return Shape(COLUMNS + attributes.names, with_each_product(seed, more))


def varied(seed: int) -> Shape:
    """Each category has attributes of its own: half of them common ones, and half any."""
    attributes = Attributes(seed, VARIED_ATTRIBUTES - len(OWN_ATTRIBUTES))
    rng, common = attributes.rng, Zipf(attributes.names, 5)
    of_category: dict[str, list[str]] = {}

    def more(offer: Offer) -> Offer:
        category, half = offer["product_type"], ATTRIBUTES_OF_A_CATEGORY // 2
        if category not in of_category:
            of_category[category] = common.draw(rng, half) + rng.sample(attributes.names, half)
        return attributes.draw(rng.sample(of_category[category], ATTRIBUTES_OF_A_PRODUCT))

    return Shape(COLUMNS + attributes.names, with_each_product(seed, more))


def json_lines(source: Iterable[Offer]) -> Iterator[str]:
    for offer in source:
        filled = {name: value for name, value in offer.items() if value}
        yield json.dumps(filled, ensure_ascii=False) + "\n"


def csv_lines(columns: list[str], source: Iterable[Offer]) -> Iterator[str]:
    """Only the filled cells cost a step each, since a row may have thousands of others."""
    places = {name: at for at, name in enumerate(columns)}
    yield ",".join(columns) + "\n"
    for offer in source:
        pieces, last = [], 0
        for at, value in sorted((places[name], value) for name, value in offer.items()):
            pieces.append("," * (at - last) + csv_cell(value))
            last = at
        yield "".join(pieces) + "," * (len(columns) - 1 - last) + "\n"


def write_shaped(path: Path, columns: list[str], source: Iterable[Offer]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(csv_lines(columns, source) if path.suffix == ".csv" else json_lines(source))
