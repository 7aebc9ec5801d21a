"""Offers of 4 KB with 50 attributes, and 5,000 different attributes, beside the ordinary shape."""

import json
import random
import shutil
import statistics
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from aisle_side import Aisle
from generated_feed import COLUMNS, write_feed
from race import Race
from resources import anonymous_kib, watched_import
from servers import BenchError, Json, call, say
from shaped_feeds import OWN_ATTRIBUTES, Offer, Shape, large, ordinary, varied, write_shaped
from workloads import QUERIES_PER_MIX, Query, workloads

SAMPLED_OFFERS = 10_000
CHECKED_QUERIES = 20
ATTRIBUTE_FACETS = 5
RACE_MIXES = ("text_products", "browse_products")


@dataclass
class AttributeSearch:
    """A department's products that have an offer's word, or up to its number, in two attributes."""

    department: str
    wanted: Offer
    facets: tuple[str, ...]
    products: set[str] = field(default_factory=set)  # those that have to be found

    def query(self) -> Query:
        terms = [f"category = {json.dumps(self.department)}"]
        for name, value in self.wanted.items():
            terms.append(f"{name} <= {value}" if value.isdecimal() else f'{name} = "{value}"')
        return Query(grouped=True, facets=self.facets, condition=" AND ".join(terms))

    def matches(self, offer: Offer) -> bool:
        return offer["product_type"].startswith(f"{self.department} > ") and all(
            name in offer
            and (int(offer[name]) <= int(value) if value.isdecimal() else offer[name] == value)
            for name, value in self.wanted.items()
        )


def search_for(offer: Offer, rng: random.Random) -> AttributeSearch:
    names = [n for n, value in offer.items() if value and (n in OWN_ATTRIBUTES or n not in COLUMNS)]
    chosen = rng.sample(names, min(len(names), ATTRIBUTE_FACETS))
    department = offer["product_type"].split(" > ")[0]
    return AttributeSearch(department, {name: offer[name] for name in chosen[:2]}, tuple(chosen))


def noting(
    source: Iterable[Offer], checked: list[AttributeSearch], names: set[str]
) -> Iterator[Offer]:
    """Passes the offers on, and notes their fields and the searches that have to find them."""
    for offer in source:
        names.update(offer)
        for search in checked:
            if search.matches(offer):
                search.products.add(offer["item_group_id"])
        yield offer


def check_totals(aisle: Aisle, checked: list[AttributeSearch]) -> None:
    for search in checked:
        query = search.query()
        total = aisle.total(call(aisle.port, "POST", *aisle.request(query)))
        if total != len(search.products):
            raise BenchError(f"{query.condition} finds {total}, not {len(search.products)}")


def measure_shape(aisle: Aisle, race: Race, shape: Shape, count: int, feed: Path) -> Json:
    rng = random.Random(race.seed)
    sample = list(islice(shape.offers, min(count, SAMPLED_OFFERS)))
    searches = [search_for(offer, rng) for offer in rng.choices(sample, k=QUERIES_PER_MIX)]
    checked, names = searches[:CHECKED_QUERIES], set[str]()
    source = islice(chain(sample, shape.offers), count)
    write_shaped(feed, shape.columns, noting(source, checked, names))

    figures: Json = {"attributes": len(names - set(COLUMNS)) + len(OWN_ATTRIBUTES)}
    figures |= {"feed_mb": feed.stat().st_size / 1e6} | watched_import(aisle, feed)
    feed.unlink()
    if figures["offers"] != count:
        raise BenchError(f"{figures['offers']} of {count} offers were imported")

    mixes = {
        name: mix for name, mix in workloads(race.feed, race.seed).items() if name in RACE_MIXES
    }
    mixes["by_attributes"] = [search.query() for search in searches]
    with aisle.serving(mixes["by_attributes"][0]):
        check_totals(aisle, checked)
        figures |= race.drive_all(aisle, mixes)
        figures["server_anonymous_mib"] = anonymous_kib(aisle.server_id) / 1024
    for name in mixes:
        figures[name]["mean_matches"] = statistics.mean(figures[name].pop("totals"))
    shutil.rmtree(aisle.data)
    return figures


def costs(figures: Json, usual: Json) -> Json:
    """How many times the ordinary shape's."""
    sizes = ("feed_mb", "import_s", "import_peak_anonymous_mib", "disk_mb", "server_anonymous_mib")
    mixes = (*RACE_MIXES, "by_attributes")
    return {name: figures[name] / usual[name] for name in sizes} | {
        name: usual[name]["per_s"] / figures[name]["per_s"] for name in mixes
    }


def measure(binary: Path, scratch: Path, count: int, seed: int, seconds: int) -> Json:
    race = Race(scratch / "sample.csv", scratch, seed, seconds)
    write_feed(race.feed, min(count, SAMPLED_OFFERS), seed)  # every shape has these titles
    shapes = {
        "ordinary": (Shape(COLUMNS, ordinary(seed)), "feed.csv"),
        "large": (large(seed), "feed.csv"),
        "varied": (varied(seed), "feed.jsonl"),
        "varied_table": (varied(seed), "feed.csv"),
    }
    figures = {}
    for name, (shape, file) in shapes.items():
        say(f"{name}: generating and importing {count:,} offers")
        figures[name] = measure_shape(Aisle(binary, scratch), race, shape, count, scratch / file)
        if name != "ordinary":
            figures[name]["ratio"] = costs(figures[name], figures["ordinary"])
    return figures
