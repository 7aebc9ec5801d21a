"""Reads of the busy shop. Each answer has to be that of one whole state."""

import json
import random
from decimal import Decimal

from busy_shop import (
    BRAND,
    DISCOUNTS,
    IN_SEASON,
    TILL_OFFERS,
    TILL_STOCK,
    TILLS,
    Link,
    require,
    season_prices,
)
from servers import Json
from workloads import FACETS, PAGE, Query


class Editions:
    """Every read of one release has to find as many offers of the season."""

    def __init__(self) -> None:
        self.sizes: dict[int, int] = {}

    def note(self, answer: Json, size: int) -> None:
        known = self.sizes.setdefault(answer["release"], size)
        require(size == known, f"the {known} offers that others saw in this release", answer)


def check_season(hits: list[Json], discounts: tuple[int, ...]) -> int:
    """They have to be all of one edition, cheapest first and under one discount. Gives which."""
    edition = int(hits[0]["attributes"]["edition"])
    found = [(hit["id"], Decimal(hit["price"])) for hit in hits]
    allowed = [
        [(name, price * (100 - percent) / 100) for name, price in season_prices(edition).items()]
        for percent in discounts
    ]
    require(found in allowed, f"edition {edition} with one of {discounts}% off", found)
    return edition


def read_season(link: Link, channel: str) -> list[Json]:
    answer = link.search(filter=IN_SEASON, channel=channel, sort=["price:asc"], limit=100)
    return list(answer["hits"])


class Shopper:
    def __init__(self, link: Link, editions: Editions, queries: list[Query], seed: int) -> None:
        self.link, self.editions, self.queries = link, editions, queries
        self.rng = random.Random(seed)
        self.steps = [self.search, self.browse, self.search, self.walk, self.browse]
        self.steps += [self.suggest, self.search, self.categories, self.count_tills]

    def search(self) -> None:
        """Twice, as shoppers do for what is popular, so that the cache answers some."""
        text = self.rng.choice([query for query in self.queries if query.text]).text
        typed = self.rng.choice((text, text, f"{text}x"))
        for _ in range(2):
            answer = self.link.search(q=typed, facets=FACETS, limit=PAGE, highlight=True)
            products = {hit["product"] for hit in answer["hits"]}
            require(len(products) == min(answer["total"], PAGE), "each product once", answer)

    def browse(self) -> None:
        query = self.rng.choice([query for query in self.queries if query.category])
        answer = self.link.search(
            filter=f"category = {json.dumps(query.category)} AND price >= {query.low}",
            channel=self.rng.choice(("default", "de", "outlet")),
            facets=[*FACETS, "price", "availability"],
            sort=["price:asc"],
            group="none",
        )
        prices = [Decimal(hit["price"]) for hit in answer["hits"]]
        counted = sum(value["count"] for value in answer["facets"]["availability"])
        require(prices == sorted(prices), "the cheapest first", prices)
        require(all(price >= query.low for price in prices), f"{query.low} or more", prices)
        require(counted == answer["total"], "facets that add up to the total", answer["facets"])

    def walk(self) -> None:
        asked = {"q": BRAND, "channel": "de", "sort": ["price:asc"], "facets": ["edition"]}
        pages = [self.link.search(**asked)]
        while pages[-1]["next"]:
            pages.append(self.link.search(**asked, cursor=pages[-1]["next"]))
        hits = [hit for page in pages for hit in page["hits"]]
        facet = [{"value": str(check_season(hits, DISCOUNTS)), "count": len(hits)}]
        for page in pages:
            require(page["facets"]["edition"] == facet, str(facet), page["facets"])
            self.editions.note(page, len(hits))

    def suggest(self) -> None:
        answer = self.link.get("/suggest", q=BRAND[: self.rng.randint(3, 5)])
        require([one["value"] for one in answer["brands"]] == [BRAND], BRAND, answer)
        self.editions.note(answer, answer["brands"][0]["count"])
        self.editions.note(answer, answer["completions"][0]["count"])

    def categories(self) -> None:
        channel = self.rng.choice(("default", "de"))
        answer = self.link.get(f"/categories/{BRAND.lower()}", channel=channel)
        counts = [shelf["count"] for shelf in answer["children"]]
        require(counts == [answer["count"]], "one shelf with the whole season", answer)
        self.editions.note(answer, answer["count"])

    def count_tills(self) -> None:
        answer = self.link.search(filter=f'source = "{self.rng.choice(TILLS)}"', limit=100)
        stock = sum(hit["stock"] for hit in answer["hits"])
        require((answer["total"], stock) == (TILL_OFFERS, TILL_STOCK), "whole writes", answer)


class Analyst:
    def __init__(self, link: Link, editions: Editions) -> None:
        self.link, self.editions = link, editions
        self.steps = [self.sum_season, self.sum_tills, self.watch]

    def sum_season(self) -> None:
        asked = {"filter": IN_SEASON, "group_by": ["edition"], "sum": ["price"]}
        answer = self.link.ask("POST", "/aggregate", asked)
        require(len(answer["rows"]) == 1, "one edition", answer)
        (row,) = answer["rows"]
        prices = season_prices(int(row["edition"])).values()
        require(Decimal(row["sum_price"]) == sum(prices), f"a sum of {sum(prices)}", answer)
        self.editions.note(answer, row["count"])

    def sum_tills(self) -> None:
        answer = self.link.ask("POST", "/aggregate", {"group_by": ["source"], "sum": ["stock"]})
        sums = {row["source"]: (row["count"], int(row["sum_stock"])) for row in answer["rows"]}
        require(
            all(sums[till] == (TILL_OFFERS, TILL_STOCK) for till in TILLS), "whole writes", sums
        )

    def watch(self) -> None:
        writes = self.link.get("/status").get("writes", {})
        require(not writes.get("merge_error"), "merges to succeed", writes)
        targets = self.link.get("/jobs")["targets"]
        require(all(one["state"] != "failing" for one in targets), "deliveries to work", targets)
        require(self.link.get("/traffic")["errors"] == 0, "no errors", "some in /traffic")
        self.link.fetch("GET", "/metrics")
