"""A small shop on a cluster, whose index is held against `export` and `prices`."""

import csv
import io
import json
from collections import defaultdict
from contextlib import contextmanager
from decimal import Decimal

from faulty_proxy import faulty_proxy
from writing import json_lines

CHANNELS = {"de": {"currency": "EUR", "public": True}}
UNIT = 10000  # of an amount in an index
TEXTS = ("source", "id", "title", "availability")


def as_keyword(text):
    return " ".join(text.casefold().split())


def indexed_offers(cluster):
    """{(source, id): the offer's doc values, and its product}. Texts are folded."""
    fields = [f"offers.{name}" for name in (*TEXTS, "price*", "regular*")]
    inner = {"size": 100, "_source": False, "docvalue_fields": fields}
    query = {"nested": {"path": "offers", "query": {"match_all": {}}, "inner_hits": inner}}
    found = cluster.call("POST", f"/{cluster.alias}/_search", {"size": 10000, "query": query})
    offers = {}
    for product in found["hits"]["hits"]:
        for hit in product["inner_hits"]["offers"]["hits"]["hits"]:
            values = {name.removeprefix("offers."): all[0] for name, all in hit["fields"].items()}
            values |= {name: values[name][1:] for name in TEXTS}
            key = values["source"], values["id"]
            assert key not in offers, f"{key} is in two products"
            offers[key] = values | {"product": product["_id"]}
    return offers


def indexed_prices(cluster, offers=None):
    """{(source, id, channel): (price, regular price)}"""
    (index,) = cluster.call("GET", f"/{cluster.alias}/_mapping").values()
    channels = index["mappings"]["_meta"]["layout"]["channels"]
    return {
        (*key, channel): tuple(Decimal(offer[f"{name}{at}"]) / UNIT for name in names)
        for key, offer in (offers or indexed_offers(cluster)).items()
        for at, channel in enumerate(channels)
        for names in [("price", "regular")]
        if f"price{at}" in offer
    }


def groups_of(products):
    groups = defaultdict(set)
    for key, product in products:
        groups[product].add(key)
    return set(map(frozenset, groups.values()))


def assert_indexed(aisle, cluster):
    """Of a catalog whose products are by `group_id`."""
    offers = indexed_offers(cluster)
    exported = {(offer["source"], as_keyword(offer["id"])): offer for offer in aisle.export()}
    assert {key: [offer[name] for name in TEXTS] for key, offer in offers.items()} == {
        key: [as_keyword(offer[name]) for name in TEXTS] for key, offer in exported.items()
    }
    assert groups_of((key, offer["product"]) for key, offer in offers.items()) == groups_of(
        (key, (key[0], offer.get("group_id") or key)) for key, offer in exported.items()
    )
    assert indexed_prices(cluster, offers) == {
        (row["source"], as_keyword(row["id"]), row["channel"]): (
            Decimal(row["price"]),
            Decimal(row["regular_price"]),
        )
        for row in csv.DictReader(io.StringIO(aisle.run("prices").stdout))
    }


def apply(aisle, status=0, **sections):
    return aisle.run("apply", "-", stdin=json.dumps(sections), status=status)


def progress(aisle):
    return aisle.json("status")["cluster"]


def feed(count, title="Shirt", changed=()):
    """Two offers to a product, and ten brands."""
    titles = ("Blouse" if i in changed else title for i in range(count))
    rows = (
        f"s{i},g{i // 2},{name} {i},B{i // 2 % 10},{10 + i % 50} EUR\n"
        for i, name in enumerate(titles)
    )
    return "id,group_id,title,brand,price\n" + "".join(rows)


def send(aisle, text, status=0):
    return aisle.run("import", aisle.write("acme.csv", text), "--force", status=status)


def write(aisle, *lines):
    return aisle.run("write", "-", stdin=json_lines(lines))


def discount(percent="10", **more):
    rule = {"id": "sale", "type": "discount", "percent": percent} | more
    return {"channels": CHANNELS, "rules": [rule]}


@contextmanager
def shop_behind_proxy(aisle, cluster, **settings):
    """Publishes 240 offers through a proxy, and gives that with no calls on record."""
    with faulty_proxy(cluster.url) as proxy:
        engine = cluster.engine(urls=[proxy.url], timeout="2s")
        apply(aisle, catalog={"engine": engine} | settings, pricing={"channels": CHANNELS})
        assert "The cluster now searches" in send(aisle, feed(240)).stderr
        proxy.calls.clear()
        yield proxy
        aisle.close()


def sent_by(proxy, action):
    proxy.calls.clear()
    action()
    return len(proxy.sent_ids())
