"""Imports into, or searches, a tantivy index. Reads its orders as JSON, and prints the figures.

usage: tantivy_program.py import|search FOLDER
"""

import json
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from itertools import cycle
from multiprocessing import get_context
from typing import Any

import tantivy  # type: ignore[import-not-found, unused-ignore]

from peer_documents import EXACT_FIELDS, FACET_VALUES, STOP_WORDS, WEIGHTS
from servers import CORES, Json
from tantivy_side import text_field
from workloads import COMPARED_QUERIES, FACETS, PAGE, Query

HEAP_BYTES_A_THREAD = 2_000_000_000  # one segment each, so nothing is merged


def analyzer() -> Any:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    builder = builder.filter(tantivy.Filter.lowercase())
    builder = builder.filter(tantivy.Filter.custom_stopword(STOP_WORDS))
    return builder.filter(tantivy.Filter.stemmer("english")).build()


def schema() -> Any:
    """No positions, since no search needs them, and columns only for facets, groups and prices."""
    builder = tantivy.SchemaBuilder()
    for name in WEIGHTS:
        stored = name not in EXACT_FIELDS
        builder.add_text_field(
            text_field(name), stored, tokenizer_name="words", index_option="freq"
        )
    for name in ("id", *EXACT_FIELDS):
        fast = name in (*FACETS, "item_group_id")
        builder.add_text_field(name, True, fast, tokenizer_name="raw", index_option="basic")
    builder.add_unsigned_field("price", stored=True, fast=True)
    for name in ("link", "image_link"):  # the binding indexes every text field, if only by no word
        builder.add_text_field(name, stored=True, tokenizer_name="nothing", index_option="basic")
    return builder.build()


def load(folder: str, given: Json) -> Json:
    index = tantivy.Index(schema(), folder)
    index.register_tokenizer("words", analyzer())
    nothing = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw())
    index.register_tokenizer("nothing", nothing.filter(tantivy.Filter.remove_long(0)).build())
    start = time.monotonic()
    writer = index.writer(HEAP_BYTES_A_THREAD * CORES, CORES)
    with open(given["lines"], encoding="utf-8") as lines:
        for line in lines:
            writer.add_json(line)
    writer.commit()
    seconds = time.monotonic() - start
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()
    return {
        "version": version("tantivy"),
        "import_s": seconds,
        "offers": searcher.num_docs,
        "segments": searcher.num_segments,
    }


class Searches:
    def __init__(self, folder: str) -> None:
        self.index = tantivy.Index.open(folder)
        self.index.register_tokenizer("words", analyzer())
        self.searcher = self.index.searcher()
        self.boosts = {text_field(name): float(weight) for name, weight in WEIGHTS.items()}

    def answer(self, query: Query) -> Json:
        """The hits stay tantivy's own objects: making them Python's would only time Python."""
        parsed = self.index.parse_query(
            query.text, list(self.boosts), self.boosts, conjunction_by_default=True
        )
        found = self.searcher.search(parsed, PAGE, count=True)
        answer = {"total": found.count, "hits": [self.searcher.doc(at) for _, at in found.hits]}
        if query.facets:
            terms = {
                name: {"terms": {"field": name, "size": FACET_VALUES}} for name in query.facets
            }
            answer["facets"] = self.searcher.aggregate(parsed, terms)
        return answer


def latencies(folder: str, queries: list[Query], seconds: int) -> list[float]:
    searches = Searches(folder)
    taken = []
    start = last = time.monotonic()
    for query in cycle(queries):
        searches.answer(query)
        now = time.monotonic()
        taken.append(now - last)
        last = now
        if now - start >= seconds:
            break
    return taken


def search(folder: str, given: Json) -> Json:
    """A process for each core, so that none waits for Python's lock."""
    queries = [Query(**fields) for fields in given["queries"]]
    searches = Searches(folder)
    totals = [searches.answer(query)["total"] for query in queries[:COMPARED_QUERIES]]
    shares = [queries[core::CORES] for core in range(CORES)]
    with ProcessPoolExecutor(CORES, get_context("spawn")) as pool:
        for seconds in given["seconds"]:  # the last turn counts
            turn = list(pool.map(latencies, [folder] * CORES, shares, [seconds] * CORES))
    every = [latency for taken in turn for latency in taken]
    return {
        "per_s": sum(len(taken) / sum(taken) for taken in turn),
        "p99_ms": statistics.quantiles(every, n=100)[-1] * 1000,
        "totals": totals,
    }


if __name__ == "__main__":
    task = {"import": load, "search": search}[sys.argv[1]]
    print(json.dumps(task(sys.argv[2], json.load(sys.stdin))))
