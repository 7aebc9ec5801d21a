"""A shop that uses every feature of a shopper's read, and replicas of it."""

import json
import re
from dataclasses import dataclass

from harness import Aisle, Server, bearer, wait_until
from releasing import configure

CATALOG = "/v1/catalogs/main"
# A replica follows within about a second; the rest is for a busy machine.
PATIENCE_SECONDS = 20
KINDS = [
    ("Kettle", "Home > Kitchen > Kettles"),
    ("Toaster", "Home > Kitchen > Pots & Pans"),
    ("Lamp", "Home > Lights"),
    ("Television", "Video > TV"),
    ("Café table", "Garden"),
]
PLUGIN = 'function rewrite(query) query.q = query.q:gsub("telly", "television") return query end'
SECTIONS = {
    "api": {
        "private_fields": ["supplier"],
        "image_url": "https://cdn.example/{encoded_url}",
        "views": {"cart": ["title", "price"]},
        "versions": {"2025": {"rename": {"title": "name"}}, "2027": {}},
        "default_version": "2027",
        "flags": {"eco": {"keys": ["beta"], "fields": ["eco"]}},
    },
    "search": {
        "synonyms": [["boiler", "kettle"]],
        "popular_queries": ["kettle steel"],
        "popularity": {"schedule": "never"},
        "plugins": [{"name": "slang"}],
        "rules": [
            {"id": "recall", "hide": ["acme/7"]},
            {"id": "dear", "category": "Home > Kitchen", "filter": "price >= 14"},
            {"id": "first", "query": ["lamp"], "pin": ["acme/12"]},
        ],
    },
    "pricing": {
        "channels": {
            "de": {"currency": "EUR", "public": True, "time_zone": "Europe/Berlin"},
            "trade": {"currency": "EUR", "decimals": 3, "tax_included": False},
        },
        "rules": [
            {"id": "summer", "type": "discount", "percent": "10", "channels": ["de"]},
            {"id": "contract-terms", "type": "discount", "percent": "33", "channels": ["trade"]},
            {"id": "unsold", "type": "deny", "match": {"brand": ["Zed"]}, "channels": ["trade"]},
        ],
    },
}


def offer(number):
    kind, category = KINDS[number // 2 % len(KINDS)]
    return {
        "id": str(number),
        "group_id": f"g{number // 2}",
        "title": f"{kind} {('steel', 'glass', 'oak')[number % 3]}",
        "category": category,
        "brand": ("Norvik", "Zed", "ÖKO Haus")[number // 2 % 3],
        "price": f"{10 + number}.50 EUR",
        "color": ("red", "Blue")[number % 2],
        "image": f"https://shop.example/{number}.jpg",
        "related": [str(number + 1), "g3", "absent"],
        "stock_by_location": {"berlin": number % 3, "paris": 1},
        "cost": str(number),
        "supplier": "Hidden Works",
        "eco": "A",
    } | ({"gtin": "4006381333931"} if number < 3 else {})


def load(aisle, source, numbers, *options):
    lines = "".join(json.dumps(offer(number)) + "\n" for number in numbers)
    aisle.run("import", aisle.write(f"{source}.jsonl", lines), *options)


def put_page(aisle, slug, **members):
    page = {"title": slug.title(), "status": "published", "body": "Up to **30%** off"} | members
    aisle.run("pages", "put", aisle.write(f"{slug}.json", json.dumps(page)))


def start_replica(aisle, cluster, *options, url=None, env=None, waits=True):
    nodes = ("--replica", url or cluster.url, "--cluster-prefix", cluster.prefix)
    server = aisle.serve(*nodes, *options, env={"TMPDIR": str(aisle.folder)} | (env or {}))
    if waits:
        eventually(lambda: server.get("/readyz").status == 200)
    return server


def eventually(condition):
    return wait_until(condition, PATIENCE_SECONDS)


def comparable(reply):
    """Without what differs between any two answers: the time taken, and a cursor's bytes."""
    text = re.sub(r'("took_ms":|<took_ms>)[\d.]+', r"\1", reply.text)
    text = re.sub(r'("next":"|<next>)[\w-]+', r"\1", text)
    return reply.status, reply.headers["Content-Type"], reply.headers["Aisle-Version"], text


@dataclass
class Pair:
    aisle: Aisle
    primary: Server
    replica: Server
    keys: dict

    def agree(self, path, key=None):
        """Waits until both give the same answer, and returns it."""

        def same():
            replies = [each.get(CATALOG + path, self.keys.get(key)) for each in self.servers]
            return comparable(replies[0]) == comparable(replies[1]) and replies[1]

        return eventually(same)

    @property
    def servers(self):
        return self.primary, self.replica


def open_pair(aisle, cluster):
    aisle.write("aisle-data/plugins/slang.lua", PLUGIN)
    load(aisle, "acme", range(40))
    load(aisle, "other", range(40, 50))
    configure(aisle, **SECTIONS)
    put_page(aisle, "sale", category="Video", search={"filter": "price < 30", "sort": "price:asc"})
    put_page(aisle, "secret", status="draft")
    keys = {
        "admin": bearer(aisle, "admin"),
        "write": bearer(aisle, "write"),
        "beta": bearer(aisle, "search", "--name", "beta"),
        "trade": bearer(aisle, "search", "--channel", "trade"),
        "scoped": bearer(aisle, "search", "--filter", "brand = Norvik", "--source", "acme"),
        "unknown": {"Authorization": "Bearer aisle_000000000000_00"},
    }
    configure(aisle, catalog={"engine": cluster.engine()})
    return Pair(aisle, aisle.serve(), start_replica(aisle, cluster), keys)
