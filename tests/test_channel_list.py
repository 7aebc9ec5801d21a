"""GET /channels: the channels that a caller may use."""

from caches import CATALOG, apply, is_hit
from harness import bearer, csv_feed, problem, wait_until

CHANNELS = f"{CATALOG}/channels"
DECLARED = {
    "de": {"currency": "EUR", "public": True},
    "us": {"currency": "USD", "public": True, "tax_included": False},
    "b2b": {"currency": "EUR", "tax_included": False},
    "acme": {"extends": "b2b"},
}


def open_shop(aisle):
    aisle.run("import", aisle.write("shop.csv", csv_feed(2)))
    apply(aisle, pricing={"channels": DECLARED})
    return aisle.serve()


def listed(server, headers=None):
    answer = server.get(CHANNELS, headers).json
    return answer["default"], [each["name"] for each in answer["channels"]]


def test_each_caller_is_told_of_just_the_channels_that_it_can_search(aisle):
    server = open_shop(aisle)
    everything = ["acme", "b2b", "de", "default", "us"]
    callers = [
        (bearer(aisle, "admin"), "default", everything),
        (None, "default", ["de", "default", "us"]),
        (bearer(aisle, "search"), "default", ["de", "default", "us"]),
        (bearer(aisle, "search", "--channel", "us,acme"), "us", ["acme", "us"]),
        (bearer(aisle, "search", "--channel", "acme,us"), "acme", ["acme", "us"]),
        (bearer(aisle, "search", "--channel", "*"), "default", everything),
    ]
    for headers, own, names in callers * 2:  # the second time, from the cache
        assert listed(server, headers) == (own, names)
        for name in everything:
            reply = server.get(f"{CATALOG}/search", headers, channel=name)
            assert (reply.status == 200) == (name in names)

    assert server.get(CHANNELS).json["channels"] == [
        {"name": "de", "currency": "EUR", "tax_included": True},
        {"name": "default", "currency": "EUR", "tax_included": None},
        {"name": "us", "currency": "USD", "tax_included": False},
    ]


def test_a_channel_that_closes_leaves_the_cached_list(aisle):
    server = open_shop(aisle)
    first = server.get(CHANNELS)
    assert "catalog-main" in first.headers["Surrogate-Key"].split()
    assert is_hit(server.get(CHANNELS))

    apply(aisle, pricing={"channels": DECLARED | {"us": {"currency": "USD"}}})
    wait_until(lambda: listed(server)[1] == ["de", "default"])
    assert server.get(CHANNELS, {"If-None-Match": first.headers["ETag"]}).status == 200


def test_records_have_no_channels(aisle):
    apply(aisle, catalog={"kind": "records"})
    aisle.run("import", aisle.write("rows.csv", csv_feed(2)))
    refusal = problem(aisle.serve().get(CHANNELS, bearer(aisle, "search")), 400)
    assert "holds records" in refusal["detail"]
