"""What the tests of whole builds in a cluster share."""

import json
from decimal import Decimal

UNIT = 10000  # of an amount in an index


def shop_feed(count, title="Shirt"):
    """Two offers to a product."""
    rows = (
        f"s{i},g{i // 2},{title} {i},Brand {i % 7},Tops,{10 + i % 50} EUR" for i in range(count)
    )
    return "id,group_id,title,brand,category,price\n" + "".join(f"{row}\n" for row in rows)


def stock(aisle, count, title="Shirt"):
    """The import fails to publish where that takes a new index, which is left to the test."""
    aisle.run("import", aisle.write("acme.csv", shop_feed(count, title)), status=None)


def connect(aisle, cluster, env=None, **more):
    """Names the cluster, and leaves new indexes to `aisle publish`."""
    settings = {"catalog": {"engine": cluster.engine(full_builds="manual", **more)}}
    return aisle.run("apply", "-", stdin=json.dumps(settings), status=None, env=env)


def keyword(text):
    return f"4{text.lower()}"


def assert_equals_export(aisle, cluster):
    """By the cluster's own search, which no fallback of Aisle's can answer in its place."""
    fields = ["offers.group_id", "offers.id", "offers.title", "offers.price0"]
    inner = {"size": 100, "_source": False, "docvalue_fields": fields}
    query = {"nested": {"path": "offers", "query": {"match_all": {}}, "inner_hits": inner}}
    found = cluster.call("POST", f"/{cluster.alias}/_search", {"size": 10000, "query": query})
    held = [
        [offer["fields"][name][0] for name in fields]
        for product in found["hits"]["hits"]
        for offer in product["inner_hits"]["offers"]["hits"]["hits"]
    ]
    exported = [
        [
            *(keyword(item[name]) for name in ("group_id", "id", "title")),
            Decimal(item["price"]) * UNIT,
        ]
        for item in aisle.export()
    ]
    assert sorted(held) == sorted(exported)
    assert len(found["hits"]["hits"]) == len({offer[0] for offer in exported})
