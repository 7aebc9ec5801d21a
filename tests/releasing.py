"""Feeds and shortcuts that the tests of guards, reviews and rollbacks share."""

import json

from stored_databases import editing

STATUS = {"released": 0, "unchanged": 0, "failed": 1, "held": 3}


def feed(count=100, price="10.00", moved=0, to="", bad=0, first=0):
    """`count` good rows, of which the first `moved` cost `to`, and then `bad` rows."""
    rows = [
        f"{first + i},Shirt {first + i},Tops,{to if i < moved else price} EUR" for i in range(count)
    ]
    rows += [f"bad{i},Hat,Hats,ask" for i in range(bad)]
    return "id,title,category,price\n" + "".join(f"{row}\n" for row in rows)


def send(aisle, text, outcome="released", *options, source="acme"):
    """Imports the text, which has to have that outcome, and gives the source's report."""
    path = aisle.write(f"{source}.csv", text)
    report = aisle.json("import", path, *options, status=STATUS[outcome])["sources"][0]
    assert (report["source"], report["status"]) == (source, outcome)
    return report


def guards_of(report):
    return [reason["guard"] for reason in report.get("reasons", [])]


def configure(aisle, *options, status=0, **sections):
    return aisle.json("apply", "-", *options, stdin=json.dumps(sections), status=status)


def states(aisle):
    return {source["source"]: source for source in aisle.json("sources", "list")["sources"]}


def prices(aisle, source="acme"):
    return {offer["price"] for offer in aisle.export() if offer["source"] == source}


def let_days_pass(aisle, days):
    (path,) = aisle.data.rglob("catalog.db")
    with editing(path) as database:
        counts = database.execute("DELETE FROM offer_counts RETURNING *").fetchall()
        database.executemany(
            "INSERT INTO offer_counts VALUES (?, ?, ?)",
            [(source, day - days, highest) for source, day, highest in counts],
        )
        database.execute("UPDATE holds SET held_at = held_at - ?", (days * 86400,))
