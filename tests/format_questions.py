"""What make_format_fixture.py asks of a new fixture, in this order. No answer depends on ranking.

A restored backup is paused, so it skips those `only_in_folder`.
"""

import json

MAIN = "/v1/catalogs/main"


def run(command, **more):
    return {"run": command.split()} | more


def get(path, key=None):
    return {"get": path} | ({"key": key} if key else {})


def only_in_folder(*asked):
    return [question | {"only_in_folder": True} for question in asked]


def reads():
    return [
        *(run(f"export --catalog {name}") for name in ("main", "payments", "live", "topic")),
        *(run(f"config --json --catalog {name}") for name in ("main", "live", "clustered")),
        run("config --history --json"),
        run("prices", prints="rows"),
        run("prices --channel de --at 2026-04-01", prints="rows"),
        run("pricing history --json"),
        run("rates --json"),
        run("fixed-prices export"),
        run("review acme fetched --json"),
        run("review acme --rejected"),
        run("dead-letters list watched --json --catalog live"),
        run("dead-letters list redis --json --catalog live"),
        run("sources list --json --catalog payments"),
        run("keys list --json"),
        run("audit --json --limit 3 --before 30"),
        run("popularity --json"),
        run("events report by-query --json"),
        run("aggregate --from events --group-by type,trusted --sum amount --json"),
        run("aggregate --catalog large --from events --group-by offer --json"),
        run("aggregate --catalog payments --group-by disputed --sum amount --json"),
        run("aggregate --catalog large --group-by title --sum price --json"),
        *only_in_folder(*(run(f"sources list --json --catalog {n}") for n in ("live", "topic"))),
    ]


def deliveries():
    """One target is due only what the log has, and the other the job that is under way."""
    return only_in_folder(
        run("jobs show 1 --json"),
        run("jobs run", prints=None),
        {"delivered": "de.jsonl"},
        {"delivered": "late/jp.jsonl"},
    )


def requests(keys):
    by_price = f"{MAIN}/search?sort=price:asc&group=none&view=cart"
    return [
        get(f"{MAIN}/search?sort=price:asc&channel=de&facets=brand,color,categories&view=list"),
        *(get(f"{by_price}&q={words}") for words in ("carpet", "boiler", "lamp", "renamed")),
        get(f"{by_price}&location=berlin&filter=availability=in_stock"),
        *(get(by_price, keys[name]) for name in ("norvik", "expired", "revoked")),
        *(get(f"{by_price}&channel=customer", keys[name]) for name in ("customer", "till")),
        *(get(f"{MAIN}/offers/till/merged", keys[name]) for name in ("admin", "till")),
        get(f"{MAIN}/offers/acme/A1?expand=related"),
        get(f"{MAIN}/offers?gtins=4006381333931"),
        get(f"{MAIN}/categories"),
        get(f"{MAIN}/pages", keys["admin"]),
        get(f"{MAIN}/pages/lights"),
        get("/v1/catalogs/large/offers?ids=mugs/M0,mugs/M399"),
        get("/v1/catalogs/payments/search?filter=paid_at>=2026-02-02", keys["admin"]),
    ]


def changes():
    """These read what nothing serves: versions, earlier and held snapshots, and dropped rows."""
    offer = {"title": "Too late", "price": "1.00 EUR"}
    late = [("till", "merged"), ("till", "logged"), ("till", "unseen"), ("acme", "A7")]
    puts = [{"op": "put", "source": s, "id": key, "version": 6, "offer": offer} for s, key in late]
    listing = {"run": ["export", "--format", "csv"]}
    return [
        run("write - --json", stdin="".join(json.dumps(put) + "\n" for put in puts)),
        run("rollback --source acme --json"),
        listing,
        run("approve acme --json"),
        listing,
        run("rollback --source gone --json"),
        run("pricing restore 3", prints=None),
        run("prices --channel de", prints="rows"),
        run(
            "apply - --catalog clustered", stdin="catalog: {engine: {type: embedded}}", prints=None
        ),
        run("export --catalog clustered"),
    ]


def questions(keys):
    return [*reads(), *deliveries(), *requests(keys), *changes()]
