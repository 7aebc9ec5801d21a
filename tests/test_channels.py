"""What shoppers see of a channel."""

import random
import time
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from harness import bearer, wait_until

CATALOG = "/v1/catalogs/main"
FEED = """id,group_id,title,category,price
tv,,Television,TV,100.00 EUR
knife,,Knife,Kitchen > Knives,30.00 EUR
s,shirt,Shirt,Clothes,20.00 EUR
m,shirt,Shirt,Clothes,22.00 EUR
ask,,Piano,Music,
"""
PRICING = """
pricing:
  rates: {base: EUR, values: {JPY: 162.35}}
  channels:
    jp: {currency: JPY, public: true, ending: {step: 10, remainder: 0}}
    acme: {extends: jp}
  rules:
    - {id: no-knife, type: deny, channels: [jp], match: {category: ["Kitchen > Knives"]}}
    - {id: tv-week, type: discount, percent: 90, channels: jp, match: {category: TV}}
    - {id: all-year, type: discount, percent: 5, channels: jp, match: {category: TV}}
    - {id: contract, type: price, amount: 1000, channels: [acme], match: {id: [m, ask]}}
"""


@pytest.fixture
def shop(aisle):
    aisle.run("import", aisle.write("shop.csv", FEED))
    aisle.run("apply", aisle.write("pricing.yaml", PRICING))
    return aisle


def prices(answer):
    return [(hit["id"], hit["price"]) for hit in answer["hits"]]


def test_every_read_uses_the_channels_prices_and_range(shop):
    server = shop.serve()
    answer = server.search(channel="jp", sort="price:asc", facets=["price", "category"])
    assert prices(answer) == [("tv", "1624"), ("s", "3250"), ("ask", None)]
    assert (answer["hits"][0]["regular_price"], answer["hits"][0]["currency"]) == ("16240", "JPY")
    assert answer["facets"]["price"] == {"min": "1624", "max": "3580"}
    assert [value["value"] for value in answer["facets"]["category"]] == ["Clothes", "Music", "TV"]
    assert prices(server.search(channel="jp", filter="price > 3300")) == [("m", "3580")]
    product = server.get(f"{CATALOG}/products/{answer['hits'][1]['product']}", channel="jp").json
    assert [offer["price"] for offer in product["offers"]] == ["3250", "3580"]
    assert server.get(f"{CATALOG}/offers/shop/tv", channel="jp").json["price"] == "1624"
    assert server.get(f"{CATALOG}/offers/shop/knife", channel="jp").status == 404
    exported = {offer["id"]: offer["price"] for offer in shop.export("--channel", "acme")}
    assert exported == {"ask": "1000", "m": "1000", "s": "3250", "tv": "1624"}


def test_a_channel_that_is_not_public_needs_a_key(shop):
    server = shop.serve()
    key = bearer(shop, "search", "--channel", "acme")
    product = server.search(q="shirt")["hits"][0]["product"]
    for path in ("search", "offers/shop/m", f"products/{product}"):
        assert server.get(f"{CATALOG}/{path}", channel="acme").status == 401
        assert server.get(f"{CATALOG}/{path}", key, channel="acme").status == 200
    assert server.post(f"{CATALOG}/multi-search", {"searches": [{"channel": "acme"}]}).status == 401
    assert "acme" not in server.get(f"{CATALOG}/search", channel="acne").text
    cursor = server.get(f"{CATALOG}/search", key, channel="acme", limit=1).json["next"]
    assert server.get(f"{CATALOG}/search", channel="acme", cursor=cursor).status == 401


@pytest.mark.embedded_only("cursors")
def test_a_cursor_keeps_the_rules_of_its_first_page(shop):
    server = shop.serve()
    parameters = {"channel": "jp", "sort": "price:asc", "limit": 1}
    cursor = server.search(**parameters)["next"]
    shop.run("apply", shop.write("pricing.yaml", PRICING.replace("162.35", "200")))
    wait_until(lambda: prices(server.search(**parameters)) == [("tv", "2000")])
    assert prices(server.search(**parameters, cursor=cursor)) == [("s", "3250")]


def test_a_campaign_starts_and_ends_with_no_write(shop):
    server = shop.serve()
    start = int(time.time()) + 2
    starts, ends = (datetime.fromtimestamp(at, UTC).isoformat() for at in (start, start + 1))
    rule = f'    - {{id: flash, type: discount, percent: 50, starts: "{starts}", ends: "{ends}"}}\n'
    shop.run(
        "apply",
        shop.write("pricing.yaml", PRICING + rule + "    - {id: up, type: markup, percent: 100}\n"),
    )
    wait_until(lambda: server.search(q="knife")["hits"][0]["regular_price"] == "60.00")
    while time.time() < start + 1.2:
        before = time.time()
        price = server.search(q="knife")["hits"][0]["price"]
        if int(before) == int(time.time()):
            assert price == ("30.00" if int(before) == start else "60.00")
        time.sleep(0.02)
    assert prices(server.search(q="knife")) == [("knife", "60.00")]


def test_explain_tells_each_step_and_why_rules_lost(shop):
    told = shop.json("explain", "shop/tv", "--channel", "acme")
    steps = [(step["step"], step["value"]) for step in told["steps"]]
    assert steps == [
        ("feed", "100.00"),
        ("rate", "16235.0000"),
        ("rounding", "16235"),
        ("ending", "16240"),
        ("discount", "1624"),
    ]
    assert [(rule["id"], rule["outcome"]) for rule in told["rules"]] == [
        ("tv-week", "won"),
        ("all-year", "lost"),
    ]
    assert "it gives 15428, which does not beat rule tv-week" in told["rules"][1]["reason"]
    assert "hidden by rule no-knife" in shop.run("explain", "shop/knife", "--channel", "jp").stdout
    assert "SOURCE/ID" in shop.run("explain", "tv", status=2).stderr


def test_a_missing_rate_hides_offers_and_is_reported(shop):
    shop.run("apply", shop.write("pricing.yaml", PRICING.replace("JPY: 162.35", "USD: 1.1")))
    assert (
        "channel jp: 3 hidden for want of a rate, such as from EUR to JPY"
        in shop.run("prices").stderr
    )
    assert prices(shop.json("search", "--channel", "jp")) == [("ask", None)]


@pytest.mark.parametrize("direction", ["asc", "desc"])
@pytest.mark.parametrize("group", ["none", "product"])
def test_a_sort_by_price_skips_only_blocks_that_cannot_matter(aisle, direction, group):
    """Prices rise with the category, so that blocks differ; sales and ties cut across them."""
    rng, offers = random.Random(1), []
    for source, count in (("first", 4500), ("second", 4000)):
        rows = ["id,group_id,title,category,price,sale_price"]
        for number in range(count):
            price = 2 + number // 40
            sale = 1 if rng.random() < 0.0005 else ""
            rows.append(f"{number},g{number // 3},Mug,c{number:04},{price}.05,{sale}")
            paid = (Decimal(sale or f"{price}.05") * Decimal("1.5")).quantize(
                Decimal("0.01"), "ROUND_HALF_UP"
            )
            offers.append((paid if direction == "asc" else -paid, source, str(number), number // 3))
        aisle.run("import", aisle.write(f"{source}.csv", "\n".join(rows)), "--currency", "EUR")
    aisle.run(
        "apply", aisle.write("up.yaml", "pricing: {rules: [{id: up, type: markup, percent: 50}]}")
    )
    best = {}
    for _, source, name, product in sorted(offers):
        best.setdefault((source, name if group == "none" else product), (source, name))
    server, found, cursor = aisle.serve(), [], None
    for _ in range(12):
        answer = server.search(sort=f"price:{direction}", group=group, limit=150, cursor=cursor)
        found += [(hit["source"], hit["id"]) for hit in answer["hits"]]
        cursor = answer["next"]
    assert (answer["total"], found) == (len(best), list(best.values())[: 12 * 150])
