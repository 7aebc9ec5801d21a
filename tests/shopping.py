"""Small catalogs for the tests of what searches find, and in which order."""

import json


class Shop:
    """Offers are titles, or dictionaries of fields. Their ids run against the order given, so that
    no test passes by a tie."""

    def __init__(self, aisle, offers, language="en", **search):
        self.aisle = aisle
        rows = [{"title": offer} if isinstance(offer, str) else offer for offer in offers]
        lines = [
            json.dumps({"id": "id-" + "z" * (len(rows) - at), "price": "10.00 EUR"} | row)
            for at, row in enumerate(rows)
        ]
        aisle.run("import", aisle.write("shop.jsonl", "\n".join(lines)), "--language", language)
        if search:
            self.configure(**search)

    def configure(self, status=0, **search):
        document = self.aisle.write("search.json", json.dumps({"search": search}))
        return self.aisle.run("apply", document, status=status)

    def search(self, q, *options):
        return self.aisle.json("search", *options, "--", q)

    def titles(self, q, *options):
        return [hit["title"] for hit in self.search(q, *options)["hits"]]

    def relaxed(self, q, *options):
        """The text that was searched instead and the reason, or None."""
        relaxed = self.search(q, *options).get("relaxed")
        return relaxed and (relaxed["q"], relaxed["reason"])


def ranks_in_order(aisle, q, offers, language="en"):
    titles = [offer if isinstance(offer, str) else offer["title"] for offer in offers]
    found = Shop(aisle, offers, language).titles(q)
    assert found == titles, found
