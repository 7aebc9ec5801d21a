"""Searches, writes, repricing, releases, events and deliveries, all at once on one server."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass

from busy_readers import Analyst, Editions, Shopper
from busy_shop import TILLS, TIMEOUT_SECONDS, Link, Shop, require
from busy_writers import Clerk, Pricer, Releaser, Tracker
from servers import Json
from workloads import workloads

SHOPPERS = 3
QUERIES = 200
POLL_SECONDS = 0.02
MOST_SECONDS_AHEAD = 10  # of the slowest role in haste, so that the work is bounded
ROUND_SECONDS = 35  # in which every role takes each of its steps


@dataclass
class Role:
    link: Link
    steps: Sequence[Callable[[], None]]
    seconds_per_step: float
    done: int = 0

    @property
    def reached(self) -> float:
        """How far into the day it is."""
        return self.done * self.seconds_per_step


class Day:
    def __init__(self, shop: Shop, port: int, seed: int) -> None:
        self.shop, self.port = shop, port
        self.is_over = threading.Event()
        mixes = workloads(shop.feed, seed)
        queries = mixes["text_products"][:QUERIES] + mixes["browse_products"][:QUERIES]
        editions = Editions()
        paces: list[tuple[Shopper | Analyst | Clerk | Pricer | Releaser | Tracker, float]] = [
            *((Shopper(Link(port), editions, queries, seed + n), 0.1) for n in range(SHOPPERS)),
            *((Clerk(self.admin(), shop, till), 0.25) for till in TILLS),
            (Analyst(self.admin(), editions), 0.5),
            (Tracker(self.admin(), shop), 0.5),
            (Pricer(self.admin()), 2),
            (Releaser(self.admin()), 5),
        ]
        self.roles = [Role(player.link, player.steps, pace) for player, pace in paces]

    def admin(self) -> Link:
        return Link(self.port, self.shop.key)

    @property
    def reached(self) -> float:
        return min(role.reached for role in self.roles)

    def share_of_plan(self, seconds: float) -> float:
        planned = sum(seconds / role.seconds_per_step for role in self.roles)
        return sum(role.done for role in self.roles) / planned

    def play(self, role: Role, haste: float) -> None:
        """A late step is not made up for. A failure ends the day for all."""
        due = time.monotonic()
        try:
            while not self.is_over.wait(due - time.monotonic()):
                if haste > 1 and role.reached > self.reached + MOST_SECONDS_AHEAD:
                    due = time.monotonic() + POLL_SECONDS
                    continue
                role.steps[role.done % len(role.steps)]()
                role.done += 1
                due = max(due + role.seconds_per_step / haste, time.monotonic())
        finally:
            self.is_over.set()
            role.link.connection.close()

    @contextmanager
    def running(self, haste: float = 1) -> Iterator[None]:
        """Leaving the block ends the day, and raises any role's failure."""
        with ThreadPoolExecutor(len(self.roles)) as threads:
            plays = [threads.submit(self.play, role, haste) for role in self.roles]
            try:
                yield
            finally:
                self.is_over.set()
        for play in plays:
            play.result()

    def wait_for(self, seconds: float) -> bool:
        """Until every role is so far into the day. False if it ended before."""
        while self.reached < seconds:
            if self.is_over.wait(POLL_SECONDS):
                return False
        return True

    def listed_prices(self, link: Link) -> dict[tuple[str, str], str]:
        pages = [link.get("/prices", channel="de", limit=1000)]
        while pages[-1]["next"]:
            pages.append(link.get("/prices", channel="de", limit=1000, cursor=pages[-1]["next"]))
        return {
            (one["source"], one["id"]): one["price"] for page in pages for one in page["prices"]
        }

    def close_books(self) -> Json:
        """The receiver has to end with the channel's prices, and the folder has to be sound."""
        link = self.admin()
        with closing(link.connection):
            listed = self.listed_prices(link).items()
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while (wrong := listed ^ self.shop.receiver.prices().items()) and (
                time.monotonic() < deadline
            ):
                time.sleep(POLL_SECONDS)
            require(not wrong, "the delivered prices to be those that are listed", wrong)
            status = link.get("/status")
        self.shop.run("verify")
        return {
            "requests": sum(role.link.requests for role in self.roles),
            "cache_hits": sum(role.link.cache_hits for role in self.roles),
            "changes": status["writes"]["changes"],
            "merges": status["writes"]["merges"],
            "releases": status["release"],
            "delivered_batches": self.shop.receiver.batches,
        }
