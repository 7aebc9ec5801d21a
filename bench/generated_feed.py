"""A seeded feed of any size, in an invented language with the skew of real product text.

The constants make the lengths, the word frequencies and the share of offers that a search matches
close to those of real electronics catalogs.
"""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate, islice
from multiprocessing import get_context
from pathlib import Path

from servers import CORES

COLUMNS = (
    "id item_group_id title description brand product_type price availability gtin mpn color size "
    "seller link image_link"
).split()
COLORS = (
    "Black White Grey Blue Red Green Silver Pink Brown Beige Navy Yellow Purple Orange Gold Teal"
).split()
SIZES = "XS S M L XL XXL".split()
ONSETS = "b c d f g h k l m n p r s t v w br ch cl st tr".split()
VOWELS = "a e i o u".split()
CODAS = ["", "", "", "", "n", "r", "l", "t"]
ENDINGS = ["", "", "", "", "", "", "s", "s", "ing", "ed"]  # work for a stemmer
UNITS = ["", "", "", "GB", "mm", "W", '"', "Hz"]

VOCABULARY = 14_000
TOPICS = 300
TOPIC_WORDS = 40
MODELS = 22_000
PARAGRAPHS = 3_800
BRANDS = 6_000
DEPARTMENTS = 21
AISLES = 140
SHELVES = 1_200
CATEGORIES = 5_400
SELLERS = 500
PART_OFFERS = 20_000


class Zipf:
    """Draws the item of rank r in proportion to 1 / (r + flatness) ** steepness."""

    def __init__(self, items: Sequence[str], flatness: float, steepness: float = 1) -> None:
        self.items = items
        self.weights = list(accumulate((r + flatness) ** -steepness for r in range(len(items))))

    def draw(self, rng: random.Random, count: int = 1) -> list[str]:
        return rng.choices(self.items, cum_weights=self.weights, k=count)


@dataclass(frozen=True)
class Model:
    """Text that many products share, as the same goods recur across sellers."""

    title: str
    summary: str
    brand: str
    category: str


def invent_words(rng: random.Random, count: int, syllables: Sequence[int]) -> list[str]:
    words: dict[str, None] = {}
    while len(words) < count:
        parts = [ONSETS, VOWELS, CODAS] * rng.choice(syllables)
        words["".join(map(rng.choice, parts))] = None
    return list(words)


class Language:
    """A text draws on common words and on those of one topic, so words come together."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        stems = invent_words(rng, VOCABULARY, (1, 2, 2, 2, 3))
        words = [stem + rng.choice(ENDINGS) for stem in stems]
        self.particles = Zipf([onset + vowel for onset in ONSETS[:8] for vowel in VOWELS], 3)
        self.words = Zipf(words, 12, 1.15)
        self.topics = [Zipf(self.words.draw(rng, TOPIC_WORDS), 2) for _ in range(TOPICS)]

    def topic(self) -> Zipf:
        return self.topics[int(TOPICS * self.rng.random() ** 3)]

    def phrase(self, topic: Zipf, length: int, particles: float, numbers: float) -> list[str]:
        rng = self.rng
        words = []
        for _ in range(length):
            chance = rng.random()
            if chance < particles:
                words += self.particles.draw(rng)
            elif chance < particles + numbers:
                words.append(f"{int(rng.lognormvariate(3, 2))}{rng.choice(UNITS)}")
            else:
                words += rng.choice((topic, self.words)).draw(rng)
        if rng.random() < 0.02:
            words[-1] += rng.choice("é®™ü")
        return words

    def title(self, topic: Zipf) -> str:
        words = self.phrase(topic, self.rng.randint(4, 12), particles=0.15, numbers=0.22)
        return " ".join(word[0].upper() + word[1:] for word in words)

    def prose(self, topic: Zipf, sentences: int) -> str:
        lengths = [self.rng.randint(9, 19) for _ in range(sentences)]
        phrases = [self.phrase(topic, length, particles=0.3, numbers=0.07) for length in lengths]
        return " ".join(f"{' '.join(words).capitalize()}." for words in phrases)


def invent_categories(rng: random.Random) -> list[str]:
    """Paths of three to five levels, in a tree whose branches are of very unequal size."""
    names = Zipf([word.title() for word in invent_words(rng, 3500, (2, 2, 3))], 10)

    def below(parents: list[str], count: int) -> list[str]:
        chosen = Zipf(parents, 1.5 + len(parents) / 200, 1.1).draw(rng, count)
        return [f"{parent} > {' '.join(names.draw(rng, rng.randint(1, 3)))}" for parent in chosen]

    departments = rng.sample(names.items, DEPARTMENTS)
    shelves = below(below(departments, AISLES), SHELVES)
    deeper = below(shelves, (CATEGORIES - SHELVES) * 2 // 3)
    paths = shelves + deeper + below(deeper, (CATEGORIES - SHELVES) // 3)
    return rng.sample(paths, len(paths))


def invent_models(rng: random.Random, language: Language, brands: Zipf) -> list[Model]:
    categories = invent_categories(rng)
    makers = Zipf(brands.items[:400], 1, 1.3)
    models = []
    for _ in range(MODELS):
        topic, (brand,) = language.topic(), makers.draw(rng)
        category = categories[int(len(categories) * rng.random() ** 2)]
        summary = language.prose(topic, rng.choice((0, 1, 1, 2, 3)))
        models.append(Model(f"{brand} {language.title(topic)}", summary, brand, category))
    return models


def gtin(number: int) -> str:
    body = f"952{number:09}"  # GS1's prefix for demonstrations
    digits = body.encode()
    weighted = sum(digits[::2]) + 3 * sum(digits[1::2]) - 2 * len(digits) * ord("0")
    return f"{body}{-weighted % 10}"


@cache
def invent_goods(seed: int) -> tuple[Zipf, list[Model], list[str]]:
    """The brands, models and paragraphs that all parts of a feed draw on."""
    rng = random.Random(seed)
    language = Language(rng)
    brands = Zipf([word.title() for word in invent_words(rng, BRANDS, (2, 3))], 10)
    models = invent_models(rng, language, brands)
    paragraphs = [language.prose(language.topic(), rng.randint(2, 4)) for _ in range(PARAGRAPHS)]
    return brands, models, paragraphs


def offers(seed: int, number: int = 0) -> Iterator[list[str]]:
    """Endless, and numbered from after `number`."""
    brands, models, paragraphs = invent_goods(seed)
    rng = random.Random(f"{seed} {number}")
    while True:
        model = rng.choice(models)
        brand = brands.draw(rng)[0] if rng.random() < 0.6 else model.brand
        mpn = f"{rng.choice('ABCKMRTXZ')}{rng.choice('DGLPSVW')}-{rng.randrange(100, 100000)}"
        description = f"{model.summary} {rng.choice(paragraphs)}".strip()
        cents = int(rng.lognormvariate(8.3, 1.2)) + 99
        seller, group = f"shop{int(SELLERS * rng.random() ** 3)}", f"P{number}"
        colors = rng.sample(COLORS[: rng.choice((6, 16))], rng.choice((1, 1, 1, 2, 3)))
        sizes = rng.sample(SIZES, rng.choice((2, 3, 4))) if rng.random() < 0.25 else [""]
        for color in colors:
            for size in sizes:
                number += 1
                price = cents + rng.choice((0, 0, 100, 250))
                yield [
                    f"S{number}", group, f"{model.title} {mpn} {color}", description, brand,
                    model.category, f"{price // 100}.{price % 100:02} EUR",
                    "in_stock" if rng.random() < 0.85 else "out_of_stock",
                    gtin(number), mpn, color, size, seller, f"https://{seller}.example/p/{number}",
                    f"https://img.example/{rng.getrandbits(64):016x}.jpg",
                ]  # fmt: skip


def csv_cell(text: str) -> str:
    """Several times faster than the csv module. No generated text has a comma or a line break."""
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def csv_line(cells: list[str]) -> str:
    return ",".join(map(csv_cell, cells)) + "\n"


def part(seed: int, count: int, first: int) -> bytes:
    chosen = islice(offers(seed, first), min(PART_OFFERS, count - first))
    return "".join(map(csv_line, chosen)).encode()


def write_feed(path: Path, count: int, seed: int) -> None:
    """On all cores, a part at a time. A feed is the start of any larger one with its seed."""
    invent_goods(seed)  # once, for the workers to inherit
    with ProcessPoolExecutor(CORES, get_context("fork")) as pool, path.open("wb") as file:
        file.write(csv_line(COLUMNS).encode())
        file.writelines(pool.map(partial(part, seed, count), range(0, count, PART_OFFERS)))
