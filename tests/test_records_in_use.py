"""Records as people export them, and the words in which commands tell of them."""

import re
from datetime import UTC, datetime, timedelta

from releasing import configure


def load(aisle, text, fields, *options, **settings):
    configure(aisle, catalog={"kind": "records", "fields": fields} | settings)
    return aisle.run("import", aisle.write("pay.csv", text), *options)


def buckets(aisle, group, *options):
    rows = aisle.json("aggregate", "--group-by", group, *options)["rows"]
    return [tuple(row.values()) for row in rows]


def test_a_calendar_is_in_the_catalogs_zone_unless_another_is_named(aisle):
    load(aisle, "id,day\na,01.12.2026\n", {"day": "time"}, time_zone="Europe/Berlin")
    assert buckets(aisle, "day:month") == [("2026-12-01", 1)]
    assert buckets(aisle, "day:day", "--since", "2026-12-01") == [("2026-12-01", 1)]
    assert buckets(aisle, "day:month", "--time-zone", "UTC") == [("2026-11-01", 1)]


def test_a_calendar_may_start_a_length_of_time_ago(aisle):
    times = [datetime.now(UTC) - timedelta(days=days) for days in (1, 9)]
    rows = "".join(f"{number},{time.isoformat()}\n" for number, time in enumerate(times))
    load(aisle, "id,at\n" + rows, {"at": "time"})
    found = buckets(aisle, "at:day", "--since", "7d", "--fill", "false")
    assert found == [(times[0].date().isoformat(), 1)]


def test_a_column_that_says_utc_is_not_read_in_the_catalogs_zone(aisle):
    names = ("created_utc", "paid_gmt", "booked")
    text = "id,Created (UTC),paid_gmt,Booked\na" + ",2026-07-01 23:30:00" * 3
    load(aisle, text, dict.fromkeys(names, "time"), time_zone="Europe/Berlin")
    (record,) = aisle.export()
    assert [record[name][11:16] for name in names] == ["23:30", "23:30", "21:30"]


def test_the_accounting_formats_dash_is_zero(aisle):
    text = "id,fee\na, $-   \nb, - € \nc,-\nd,$\ne,$--\n"
    load(aisle, text, {"fee": "money"}, "--currency", "USD")
    found = {each["id"]: (each.get("fee"), each.get("currency")) for each in aisle.export()}
    assert found == {"a": ("0.00", "USD"), "b": ("0.00", "EUR"), "c": (None, None)}


def test_payments_that_are_imported_as_offers_are_pointed_to_records(aisle):
    feed = aisle.write("pay.csv", "id,amount\na,5\n")
    assert "kind: records" in aisle.run("import", feed, status=1).stderr


def test_options_of_offers_are_refused(aisle):
    load(aisle, "id,amount\na,5\n", {"amount": "money"})
    for command in ("reindex", "import"):
        assert "not grouped" in aisle.run(command, "--products-by", "gtin", status=2).stderr
    assert "only offers" in aisle.run("aggregate", "--location", "berlin", status=2).stderr


def test_commands_speak_of_records(aisle):
    first = load(aisle, "id,state,cost\na,paid,1\nb,paid,2\nc,open,3\n", {"state": "text"})
    aisle.write("pay.csv", "id,state\na,paid\n")
    aisle.run("events", "load", "-", stdin='{"id": "1", "type": "click", "offer": "pay/a"}')
    commands = [
        "import",
        "review",
        "approve pay",
        "review pay",
        "rollback",
        "popularity update",
        "releases",
        "reindex",
        "status",
        "sources list",
        "suggest pa",
        "search --facets state --facet-query pa",
        "keys create --role search --source none --filter x=1",
    ]
    for result in [first, *(aisle.run(*command.split(), status=None) for command in commands)]:
        said = (result.stderr + result.stdout).replace(str(aisle.folder), "")
        assert re.search("record", said, re.IGNORECASE), said
        assert not re.search("offer|product|shopper|price|XXX", said, re.IGNORECASE), said
    assert "currency" not in aisle.json("status")

    change = "catalog: {kind: records, currency: EUR, fields: {state: text}}"
    assert "goes from none to EUR" in aisle.run("apply", "-", stdin=change).stdout
    assert "Currency  EUR" in aisle.run("status").stdout
