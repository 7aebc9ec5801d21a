"""A shop of equal kettles, and shortcuts for the events that make some of them popular."""

import itertools
import time
from datetime import UTC, datetime

from harness import bearer
from releasing import configure, send

CATALOG = "/v1/catalogs/main"
DAY = 86400
START = int(time.time()) - 30 * DAY
KETTLES = "id,title,price\n" + "".join(f"{id},Kettle,10 EUR\n" for id in "abcd")
NUMBERS = itertools.count()


def day(number):
    return datetime.fromtimestamp(START + number * DAY, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def event(kind, visitor, on=0, **members):
    named = {"visitor": visitor} if visitor else {}
    return {"id": f"e{next(NUMBERS)}", "type": kind, "time": day(on), **named, **members}


def clicks(offer, visitors, on=0):
    return [event("click", f"v{i}", on, offer=f"acme/{offer}") for i in range(visitors)]


def ids(answer):
    return "".join(hit["id"] for hit in answer["hits"])


def popularity(answer):
    return {hit["id"]: hit["popularity"] for hit in answer["hits"] if "popularity" in hit}


class Shop:
    """Its server computes nothing by itself, unless the settings give a schedule."""

    def __init__(self, aisle, feed=KETTLES, **settings):
        self.aisle = aisle
        self.configure(**settings)
        send(aisle, feed)
        self.key = bearer(aisle, "admin")
        self.server = aisle.serve()

    def configure(self, listed=(), **settings):
        section = {"popularity": {"schedule": "never"} | settings, "popular_queries": listed}
        configure(self.aisle, search=section)

    def call(self, method, path, body=None):
        reply = self.server.request(method, CATALOG + path, body, self.key)
        assert reply.status // 100 == 2, reply.text
        return reply.json if reply.body else None

    def post(self, events):
        answer = self.call("POST", "/events", {"events": events})
        assert answer["errors"] == []
        return answer

    def update(self, events=(), on=0):
        if events:
            self.post(events)
        return self.call("POST", "/popularity/update", {"at": day(on)})

    def search(self, **parameters):
        return self.server.search(**parameters)

    def suggest(self, kind, typed):
        answer = self.server.get(f"{CATALOG}/suggest", q=typed).json
        return [each["value"] for each in answer[kind]]
