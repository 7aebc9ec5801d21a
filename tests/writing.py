"""Writes of offers over HTTP."""

import json
from urllib.parse import quote

from harness import bearer


def json_lines(lines):
    """Text is a line as it stands."""
    return "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)


def line(op, source, key, offer=None, version=None):
    given = {"op": op, "source": source, "id": key, "version": version, "offer": offer}
    return {name: value for name, value in given.items() if value is not None}


class Writes:
    """One connection with a key, to one catalog."""

    def __init__(self, client, headers, catalog="main"):
        self.client = client
        self.headers = headers
        self.catalog = catalog
        self.base = f"/v1/catalogs/{catalog}"

    @classmethod
    def to(cls, aisle, server, catalog="main"):
        return cls(server.connect(), bearer(aisle, "admin"), catalog)

    def request(self, method, path, body=None):
        return self.client.request(method, self.base + path, body, self.headers)

    def send(self, method, source, key, offer=None, version=None):
        query = "" if version is None else f"?version={version}"
        return self.request(method, f"/offers/{source}/{quote(key, safe='')}{query}", offer)

    def one(self, op, source, key, offer=None, version=None):
        """The result of a write that has to be taken."""
        reply = self.send(op.upper(), source, key, offer, version)
        assert reply.status in (200, 201), reply.text
        return reply.json["result"]

    def bulk(self, lines):
        reply = self.request("POST", "/offers/bulk", json_lines(lines).encode())
        assert reply.status == 200, reply.text
        return reply.json

    def apply(self, lines):
        """By the single routes if there is one line."""
        if len(lines) > 1:
            assert self.bulk(lines) == {"applied": len(lines), "stale": 0, "errors": []}
            return
        (only,) = lines
        parts = (only.get(name) for name in ("op", "source", "id", "offer", "version"))
        assert self.one(*parts) != "stale"

    def get(self, source, key):
        reply = self.send("GET", source, key)
        assert reply.status in (200, 404), reply.text
        return reply.json if reply.status == 200 else None


class Clerk:
    """Makes random writes to a source of its own, with rising versions, and remembers them."""

    def __init__(self, rng, source, keys=40):
        self.rng = rng
        self.source = source
        self.keys = [f"k{number}" for number in range(keys)]
        self.version = 0
        self.acknowledged = ({}, {})  # the offers and the versions, by id
        self.sent = self.acknowledged  # the same with the request that is under way

    def next_line(self, offers, versions):
        rng = self.rng
        key = rng.choice(self.keys)
        versions[key] = self.version = self.version + 1
        op = rng.choice(("put", "patch", "patch", "patch", "delete")) if key in offers else "put"
        fields = {"title": f"lamp {self.version}", "price": f"{self.version}.50"}
        fields["stock"] = self.version
        if op == "delete":
            del offers[key]
            return line(op, self.source, key, version=self.version)
        if op == "patch":
            fields = dict(rng.sample(sorted(fields.items()), rng.choice((1, 1, 2))))
        offers[key] = offers.get(key, {}) | fields
        return line(op, self.source, key, fields, self.version)

    def write(self, writes):
        self.sent = tuple(map(dict, self.acknowledged))
        writes.apply([self.next_line(*self.sent) for _ in range(self.rng.choice((1, 1, 1, 3, 12)))])
        self.acknowledged = self.sent

    def assert_versions_hold(self, writes):
        versions = self.acknowledged[1]
        late = [line("put", self.source, key, {"title": "late"}, versions[key]) for key in versions]
        assert writes.bulk(late) == {"applied": 0, "stale": len(late), "errors": []}

    def assert_nothing_lost(self, exported):
        """A request that was cut off took effect as a whole, or not at all."""
        found = {
            offer["id"]: {name: offer[name] for name in ("title", "price", "stock")}
            for offer in exported
            if offer["source"] == self.source
        }
        if found != self.acknowledged[0] and found == self.sent[0]:
            self.acknowledged = self.sent
        self.sent = self.acknowledged
        assert found == self.acknowledged[0], "an acknowledged write was lost"
