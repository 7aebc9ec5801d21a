"""Pricing a whole catalog on 20 channels, and how soon searches see rules and customers' prices."""

import csv
import ctypes
import json
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pricing_opensearch
from aisle_side import POLL_SECONDS, Aisle
from generated_rules import pricing_for
from resources import anonymous_kib
from servers import HOST, BenchError, Json, call, first_answer, running, say
from workloads import FACETS, PAGE, rows, workloads

AT = "2027-06-15T12:00:00Z"
CATALOG = "/v1/catalogs/main"
RULES = 1000
TURNS = 5
COPIED_BYTES = 560_000_000
CUSTOMERS = 10_000
CONTRACTS = 100
CACHE_MIB = 512


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def spread(seconds: list[float]) -> Json:
    ordered = sorted(value * 1000 for value in seconds)
    nearly_slowest = ordered[len(ordered) * 99 // 100]
    return {"median": statistics.median(ordered), "p99": nearly_slowest, "slowest": ordered[-1]}


class Shop:
    def __init__(self, aisle: Aisle, scratch: Path) -> None:
        self.aisle = aisle
        self.scratch = scratch
        self.key = {"Authorization": f"Bearer {self.run('keys', 'create', '--role=admin')['key']}"}

    def run(self, *arguments: str) -> Json:
        return dict(
            json.loads(subprocess.check_output([*self.aisle.command, "--json", *arguments]))
        )

    def apply(self, pricing: Json) -> None:
        (self.scratch / "pricing.json").write_text(json.dumps({"pricing": pricing}))
        self.run("apply", str(self.scratch / "pricing.json"))

    def search(self, channel: str, **more: object) -> Json:
        body = {"channel": channel, "sort": "price:asc", "limit": PAGE, **more}
        return call(self.aisle.port, "POST", f"{CATALOG}/search", body, self.key)

    @contextmanager
    def serving(self) -> Iterator[int]:
        """Yields the server's process id."""
        options = ["serve", f"--listen={HOST}:{self.aisle.port}", f"--cache-mb={CACHE_MIB}"]
        options.append("--answer-cache-mb=0")
        with running([*self.aisle.command, *options], self.aisle.log) as process:
            first_answer(process, self.aisle.log, lambda: self.search("de"), POLL_SECONDS)
            yield process.pid


def price_everything(shop: Shop) -> Json:
    """Each summary takes turns with a copy, so that both meet the same machine."""
    source, target = (ctypes.create_string_buffer(COPIED_BYTES) for _ in range(2))
    for touched in (source, target):
        ctypes.memset(touched, 1, COPIED_BYTES)
    count = sum(one["count"] for one in shop.run("prices", "--summary", "--at", AT)["channels"])
    copies, summaries = [], []
    for _ in range(TURNS):
        copies.append(seconds_of(lambda: ctypes.memmove(target, source, COPIED_BYTES)))
        summaries.append(seconds_of(lambda: shop.run("prices", "--summary", "--at", AT)))
    command = [*shop.aisle.command, "prices", "--at", AT]
    written = seconds_of(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))
    copy, summary = statistics.median(copies), statistics.median(summaries)
    return {
        "prices": count,
        "memcpy_s": copy,
        "summary_s": summary,
        "summary_in_memcpys": summary / copy,
        "summary_prices_per_s": count / summary,
        "csv_prices_per_s": count / written,
    }


def change_rule(shop: Shop, name: str, match: Json, condition: str) -> Json:
    """From sending a rule to a search by price of the whole catalog that has it."""
    seconds = []
    for turn in range(2 * TURNS):
        before = shop.search("de", filter=condition, limit=0, facets=["price"])["facets"]
        rule = {"id": f"{name}-{turn}", "type": "discount", "percent": 60 + turn, "match": match}
        rule["priority"] = 10 + turn
        start = time.perf_counter()
        call(shop.aisle.port, "POST", f"{CATALOG}/pricing/rules", rule, shop.key)
        shop.search("de")
        seconds.append(time.perf_counter() - start)
        if shop.search("de", filter=condition, limit=0, facets=["price"])["facets"] == before:
            raise BenchError("the rule changed no price")
    return spread(seconds)


def add_customers(shop: Shop, pricing: Json, feed: Path, seed: int) -> float:
    """Returns the seconds that their contract prices took to load."""
    rng, ids = random.Random(seed), [row["id"] for row in rows(feed)]
    source = shop.run("status")["sources"][0]["source"]
    customers = {f"customer-{number}": {"extends": "b2b"} for number in range(CUSTOMERS)}
    shop.apply(pricing | {"channels": pricing["channels"] | customers})
    with (shop.scratch / "contracts.csv").open("w", newline="") as file:
        out = csv.writer(file)
        out.writerow(["channel", "source", "id", "price"])
        for name in customers:
            for offer in rng.sample(ids, CONTRACTS):
                out.writerow([name, source, offer, f"{rng.randrange(1, 200)}.00"])
    return seconds_of(lambda: shop.run("fixed-prices", "load", str(shop.scratch / "contracts.csv")))


def visit_customers(shop: Shop, feed: Path, seed: int) -> Json:
    """Every customer's first search: a category page, or for each tenth the whole catalog."""
    pages = [query.category for query in islice(workloads(feed, seed)["browse_offers"], 200)]
    seconds: dict[bool, list[float]] = {False: [], True: []}
    warm_pages, peak = [], 0
    with shop.serving() as process_id:
        idle = anonymous_kib(process_id)
        shop.search("b2b", facets=FACETS)
        for number in range(CUSTOMERS):
            is_whole = number % 10 == 0
            page = {
                "filter": f"category = {json.dumps(pages[number % len(pages)])}",
                "facets": FACETS,
            }
            start = time.perf_counter()
            shop.search(f"customer-{number}", **({} if is_whole else page))
            seconds[is_whole].append(time.perf_counter() - start)
            if number % 10 == 1:
                start = time.perf_counter()
                shop.search("b2b", **page)
                warm_pages.append(time.perf_counter() - start)
            peak = max(peak, anonymous_kib(process_id))
        warm = [seconds_of(lambda: shop.search("b2b")) for _ in range(20 * TURNS)]
    return {
        "first_category_page_ms": spread(seconds[False]),
        "first_whole_catalog_ms": spread(seconds[True]),
        "warm_category_page_ms": spread(warm_pages),
        "warm_whole_catalog_ms": spread(warm),
        "cache_mib": CACHE_MIB,
        "anonymous_mib": {"after_one_channel": idle / 1024, "peak": peak / 1024},
    }


def measure(binary: Path, feed: Path, scratch: Path, seed: int, peer: Path | None) -> Json:
    aisle, pricing = Aisle(binary, scratch), pricing_for(feed, RULES, seed)
    say("importing")
    result = {"offers": aisle.load(feed)["offers"]}
    shop = Shop(aisle, scratch)
    shop.apply(pricing)
    say("pricing everything")
    result |= price_everything(shop)
    say("changing rules")
    department = next(rows(feed))["product_type"].split(" > ")[0]
    with shop.serving():
        condition = f"category = {json.dumps(department)}"
        result["rule_to_search_ms"] = {
            "one_department": change_rule(shop, "some", {"category": department}, condition),
            "every_offer": change_rule(shop, "all", {}, f"NOT {condition}"),
        }
    say(f"visiting {CUSTOMERS:,} customers")
    loading = add_customers(shop, pricing, feed, seed)
    result["customers"] = {"load_s": loading} | visit_customers(shop, feed, seed)
    if peer is not None:
        rate = pricing_opensearch.update_rate(binary, feed, pricing, AT, peer, scratch)
        result |= {"opensearch_prices_per_s": rate, "lead": result["summary_prices_per_s"] / rate}
    return result
