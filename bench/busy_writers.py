"""Changes to the busy shop. Each has to be served once it is answered.

They keep to a fixed set of offers and let their events expire, so nothing has cause to grow.
"""

import json
import random
import time
from decimal import Decimal
from itertools import islice

from busy_readers import check_season, read_season
from busy_shop import (
    DISCOUNTS,
    TILL_OFFERS,
    TILL_STOCK,
    Link,
    Shop,
    pricing,
    require,
    season_feed,
    season_prices,
)
from servers import Json
from workloads import rows

CHANGING_OFFERS = 1000
EVENTS_PER_BATCH = 10
EVENT_LIFE_SECONDS = 120
SECONDS_PER_DAY = 86400


class Clerk:
    """The only writer of its till."""

    def __init__(self, link: Link, shop: Shop, till: str) -> None:
        self.link, self.till, self.rng = link, till, random.Random(till)
        self.stock = dict.fromkeys(map(str, range(TILL_OFFERS)), TILL_STOCK // TILL_OFFERS)
        self.titles = [(row["id"], row["title"]) for row in islice(rows(shop.feed), 0, None, 7)]
        self.titles = self.rng.sample(self.titles, min(len(self.titles), CHANGING_OFFERS))
        self.steps = [self.move_stock, self.replace_offer, self.patch_feed]

    def write(self, source: str, changes: list[tuple[str, str, Json | None]]) -> None:
        lines = [
            {"op": op, "source": source, "id": name} | ({"offer": offer} if offer else {})
            for op, name, offer in changes
        ]
        body = "\n".join(map(json.dumps, lines)).encode()
        answer = self.link.ask("POST", "/offers/bulk", body)
        require(answer["applied"] == len(lines), "every line to apply", answer)

    def check_till(self) -> None:
        hits = self.link.search(filter=f'source = "{self.till}"', limit=100)["hits"]
        served = {hit["id"]: hit["stock"] for hit in hits}
        require(served == self.stock, f"what was written, {self.stock}", served)

    def move_stock(self) -> None:
        giver, taker = self.rng.sample(sorted(self.stock), 2)
        count = self.rng.randint(0, self.stock[giver])
        self.stock[giver] -= count
        self.stock[taker] += count
        self.write(self.till, [("patch", n, {"stock": self.stock[n]}) for n in (giver, taker)])
        self.check_till()

    def replace_offer(self) -> None:
        old = self.rng.choice(sorted(self.stock))
        new = self.rng.choice(sorted({*map(str, range(2 * TILL_OFFERS))} - self.stock.keys()))
        self.stock[new] = self.stock.pop(old)
        offer = {"title": f"lamp {self.rng.randrange(100)}", "price": "5.00"}
        self.write(
            self.till, [("delete", old, None), ("put", new, offer | {"stock": self.stock[new]})]
        )
        self.check_till()

    def patch_feed(self) -> None:
        changes: list[tuple[str, str, Json | None]] = []
        for name, title in self.rng.sample(self.titles, 20):
            number = self.rng.randrange(5, 900)
            patches: list[Json] = [{"price": f"{number}.99"}, {"title": f"{title} {number}"}]
            patches += [{"stock": number, "availability": "in_stock"}] * 2
            changes.append(("patch", name, self.rng.choice(patches)))
        self.write("shop", changes)


class Pricer:
    def __init__(self, link: Link) -> None:
        self.link, self.rng = link, random.Random(0)
        self.discount = DISCOUNTS[0]
        self.steps = [self.edit_rule, self.edit_channels, self.edit_rule, self.edit_search_rule]

    def edit_rule(self) -> None:
        self.discount = self.rng.choice([other for other in DISCOUNTS if other != self.discount])
        self.link.ask("PATCH", "/pricing/rules/sale", {"percent": self.discount})
        check_season(read_season(self.link, "de"), (self.discount,))

    def edit_channels(self) -> None:
        markup = self.rng.randrange(1, 50)
        self.link.ask("PUT", "/pricing", pricing(self.discount, markup))
        check_season(read_season(self.link, f"customer-{markup}"), (-markup,))

    def edit_search_rule(self) -> None:
        boost = {"filter": 'color = "Black"', "by": self.rng.randrange(2, 9)}
        self.link.ask("PUT", "/search/rules/black", {"boost": boost})


class Releaser:
    """The only maker of releases."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.served = [0]  # the editions that a rollback goes through
        self.made = 0
        self.steps = [self.upload, self.approve, self.roll_back, self.reindex, self.approve]
        self.steps += [self.go_back_and_forth, self.import_feed]

    def check(self) -> None:
        edition = check_season(read_season(self.link, "default"), (0,))
        require(edition == self.served[-1], f"edition {self.served[-1]}", edition)

    def send(self, option: str, outcome: str) -> None:
        self.made += 1
        path = f"/sources/season/upload?{option}=true"
        (report,) = self.link.ask("POST", path, season_feed(self.made))["sources"]
        require(report["status"] == outcome, outcome, report)

    def upload(self) -> None:
        self.send("force", "released")
        self.served = [self.served[-1], self.made]
        self.check()

    def approve(self) -> None:
        self.send("hold", "held")
        self.check()
        reviewed = self.link.get("/sources/season")["snapshot"]
        self.link.ask("POST", "/sources/season/approve", {"snapshot": reviewed})
        self.served = [self.served[-1], self.made]
        self.check()

    def roll_back(self) -> None:
        self.link.ask("POST", "/releases/rollback", {"source": "season"})
        self.served.pop()
        self.check()

    def go_back_and_forth(self) -> None:
        release = self.link.search(limit=1)["release"]
        self.link.ask("POST", "/releases/rollback", {})
        latest = self.served.pop()
        self.check()
        self.link.ask("POST", "/releases/rollback", {"release": release})
        self.served.append(latest)
        self.check()

    def reindex(self) -> None:
        self.link.ask("POST", "/reindex", {})
        self.check()

    def import_feed(self) -> None:
        """Which overrules the clerks' patches."""
        (report,) = self.link.ask("POST", "/sources/shop/import", {})["sources"]
        require(report["status"] in ("released", "unchanged"), "an import", report)


class Tracker:
    """Sends events that are about to expire."""

    def __init__(self, link: Link, shop: Shop) -> None:
        self.link, self.shop, self.rng = link, shop, random.Random(0)
        self.batches = 0
        self.steps = [self.send] * 20 + [self.learn, self.expire]

    def send(self) -> None:
        self.batches += 1
        visitor = f"visitor-{self.batches}"
        at = int(time.time()) - SECONDS_PER_DAY + EVENT_LIFE_SECONDS
        shared = {"visitor": visitor, "time": at, "source": "season"}
        events = [
            shared | {"id": f"{visitor}-{n}", "type": "purchase", "offer": name, "amount": "2.50"}
            for n, name in enumerate(self.rng.sample(sorted(season_prices(0)), EVENTS_PER_BATCH))
        ]
        answer = self.link.ask("POST", "/events", {"events": events})
        require(answer["accepted"] == len(events), "every event to be taken", answer)
        asked = {"from": "events", "filter": f'visitor = "{visitor}"', "sum": ["amount"]}
        sums = [
            Decimal(row["sum_amount"]) for row in self.link.ask("POST", "/aggregate", asked)["rows"]
        ]
        require(sums == [Decimal("2.50") * len(events)], "each event to count once", sums)

    def learn(self) -> None:
        self.link.ask("POST", "/popularity/update", {})
        report = self.link.get("/reports/by-merchant")
        require(report["rows"][0]["purchases"] % EVENTS_PER_BATCH == 0, "whole batches", report)

    def expire(self) -> None:
        self.shop.run("events", "expire")
