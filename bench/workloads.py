"""The searches that both sides answer, drawn from the feed itself."""

import csv
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

PAGE = 24
FACETS = ("brand", "color", "size")
SAMPLED_ROWS = 50_000
QUERIES_PER_MIX = 2000
COMPARED_QUERIES = 50


@dataclass(frozen=True)
class Query:
    """A text search, or a category page: in stock, in a price range, cheapest first."""

    grouped: bool
    text: str = ""
    category: str = ""
    low: int = 0
    high: int = 0
    facets: tuple[str, ...] = FACETS
    condition: str = ""  # a whole filter, for Aisle alone


def rows(feed: Path) -> Iterator[dict[str, str]]:
    with feed.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


def workloads(feed: Path, seed: int) -> dict[str, list[Query]]:
    rng = random.Random(seed)
    texts, pages = [], []
    for row in rng.choices(list(islice(rows(feed), SAMPLED_ROWS)), k=QUERIES_PER_MIX):
        words = re.findall(r"\b[a-z]{4,}\b", row["title"].lower()) or ["black"]
        texts.append(" ".join(rng.sample(words, min(len(words), rng.choice((1, 2, 2, 3))))))
        low = rng.randrange(30)
        category = " > ".join(row["product_type"].split(" > ")[: rng.choice((1, 2, 2, 3))])
        pages.append((category, low, low + rng.randrange(20, 400)))
    mixes = {}
    for unit, grouped in (("offers", False), ("products", True)):
        mixes[f"text_{unit}"] = [Query(grouped, text) for text in texts]
        mixes[f"browse_{unit}"] = [Query(grouped, "", *page) for page in pages]
    return mixes
