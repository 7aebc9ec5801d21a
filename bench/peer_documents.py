"""What every peer is given of an offer, and what it has to index."""

import json
from collections.abc import Iterator
from pathlib import Path

from servers import Json
from workloads import FACETS, rows

WEIGHTS = {"title": 3, "brand": 2, "description": 1}
EXACT_FIELDS = ("item_group_id", "category", "availability", "gtin", "mpn", "seller", *FACETS)
FACET_VALUES = 10
STOP_WORDS = "a an and are as at be by for in is it of on or that the this to with".split()


def documents(feed: Path) -> Iterator[Json]:
    """Prices are in cents, and a category comes with all those above it."""
    for row in rows(feed):
        parts = row.pop("product_type").split(" > ")
        document: Json = {key: value for key, value in row.items() if value}
        document["category"] = [" > ".join(parts[: i + 1]) for i in range(len(parts))]
        document["price"] = int(row["price"].split()[0].replace(".", ""))
        yield document


def write_lines(path: Path, source: Iterator[Json]) -> None:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(f"{json.dumps(document, ensure_ascii=False)}\n" for document in source)
