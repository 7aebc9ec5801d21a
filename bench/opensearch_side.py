"""OpenSearch, tuned as its manual advises: bulk requests, no refresh or replicas while loading, and
one merged segment before querying. Its request cache is off."""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from peer_documents import EXACT_FIELDS, FACET_VALUES, documents
from servers import BenchError, Json, call
from workloads import PAGE, Query

BATCH_ROWS = 7000
BULK_THREADS = 3
SETTINGS = {
    "number_of_shards": 1,
    "number_of_replicas": 0,
    "refresh_interval": -1,
    "translog.durability": "async",
    "requests.cache.enable": False,
}


def mappings() -> Json:
    keyword, text = {"type": "keyword"}, {"type": "text", "analyzer": "english"}
    fields: Json = dict.fromkeys(EXACT_FIELDS, keyword)
    fields |= {"title": text, "description": text, "price": {"type": "long"}}
    fields["brand"] = {**keyword, "fields": {"text": text}}
    return {"dynamic": False, "properties": fields}


def write_batches(feed: Path, scratch: Path) -> Iterator[Path]:
    source, number = documents(feed), 0
    while batch := list(islice(source, BATCH_ROWS)):
        number += 1
        path = scratch / f"bulk{number}"
        with path.open("w", encoding="utf-8") as out:
            for document in batch:
                action = {"index": {"_id": document["id"]}}
                out.write(f"{json.dumps(action)}\n{json.dumps(document)}\n")
        yield path


class OpenSearch:
    warm_up_s = 45  # the JVM is much slower until it has compiled each query path

    def __init__(self, port: int) -> None:
        self.port = port

    def load(self, feed: Path, scratch: Path) -> Json:
        """The clock covers indexing only: OpenSearch is handed finished JSON."""
        batches = list(write_batches(feed, scratch))
        call(self.port, "PUT", "/race", {"settings": SETTINGS, "mappings": mappings()})
        start = time.monotonic()
        with ThreadPoolExecutor(BULK_THREADS) as pool:
            replies = list(pool.map(self.send, batches))
        call(self.port, "POST", "/race/_flush")
        call(self.port, "POST", "/race/_refresh")
        seconds = time.monotonic() - start
        if any(reply["errors"] for reply in replies):
            raise BenchError("OpenSearch refused some documents")
        call(self.port, "POST", "/race/_forcemerge?max_num_segments=1")
        call(self.port, "POST", "/race/_refresh")
        offers = call(self.port, "GET", "/race/_count")["count"]
        return {"import_s": seconds, "disk_mb": self.disk_bytes() / 1e6, "offers": offers}

    def send(self, batch: Path) -> Json:
        return call(self.port, "POST", "/race/_bulk?filter_path=errors", batch.read_bytes())

    def disk_bytes(self) -> int:
        shards = call(self.port, "GET", "/race/_segments")["indices"]["race"]["shards"]["0"]
        segments = [segment for shard in shards for segment in shard["segments"].values()]
        return sum(segment["size_in_bytes"] for segment in segments if segment["search"])

    def request(self, query: Query) -> tuple[str, Json]:
        body: Json = {"size": PAGE, "track_total_hits": True}
        body["aggs"] = {
            name: {"terms": {"field": name, "size": FACET_VALUES}} for name in query.facets
        }
        if query.text:
            match = {"query": query.text, "type": "cross_fields", "operator": "and"}
            fields = ["title^3", "brand.text^2", "description"]
            body["query"] = {"multi_match": {**match, "fields": fields}}
        else:
            prices = {"range": {"price": {"gte": query.low * 100, "lte": query.high * 100}}}
            terms = [{"term": {"category": query.category}}, {"term": {"availability": "in_stock"}}]
            body |= {"query": {"bool": {"filter": [*terms, prices]}}, "sort": [{"price": "asc"}]}
        if query.grouped:  # one hit and an approximate total per product; facets still count offers
            body["collapse"] = {"field": "item_group_id"}
            body["aggs"]["products"] = {"cardinality": {"field": "item_group_id"}}
        return "/race/_search", body

    def total(self, answer: Json) -> int:
        return int(answer["hits"]["total"]["value"])
