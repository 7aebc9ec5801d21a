"""What shoppers' typing costs: typos, unfinished words and suggestions."""

import http.client
import json
import random
import statistics
import string
import time
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlencode

from aisle_side import Aisle
from race import Race
from servers import HOST, BenchError, Json, call, say
from workloads import Query, workloads

TURNS = 3
CHECKED_QUERIES = 500
TYPED_QUERIES = 500
TWO_TYPO_LETTERS = 9  # so that eight are left after a deletion
SHARE_WITH_TWO_TYPOS = 0.25
LEAST_SHARE_CORRECTED = 0.8


@dataclass
class Shopper:
    """The race's searches, as a shop would send them."""

    aisle: Aisle
    port: int
    prefix: bool = False
    warm_up_s: int = 1

    def request(self, query: Query) -> tuple[str, Json]:
        path, body = self.aisle.request(query)
        return path, body | {"relax": True, "prefix": self.prefix}

    def total(self, answer: Json) -> int:
        return self.aisle.total(answer)


def slip(word: str, rng: random.Random) -> str:
    """Inserts, deletes, changes or swaps. No word is left too short to be corrected."""
    at, letter = rng.randrange(len(word)), rng.choice(string.ascii_lowercase)
    swap = min(at, len(word) - 2)
    slips = [
        word[:at] + letter + word[at:],
        word[:at] + word[at + 1 :],
        word[:at] + letter + word[at + 1 :],
        word[:swap] + word[swap + 1] + word[swap] + word[swap + 2 :],
    ]
    return rng.choice([each for each in slips if each != word and len(each) >= 4])


def misspell(query: Query, rng: random.Random) -> Query:
    words = query.text.split()
    at = rng.randrange(len(words))
    meant = words[at]
    words[at] = slip(meant, rng)
    if len(meant) >= TWO_TYPO_LETTERS and rng.random() < SHARE_WITH_TWO_TYPOS:
        twice = slip(words[at], rng)
        words[at] = twice if twice != meant else words[at]
    return replace(query, text=" ".join(words))


def cut_short(query: Query, rng: random.Random) -> Query:
    last = query.text.split()[-1]
    return replace(query, text=query.text[: len(query.text) - rng.randrange(len(last))])


def check_corrections(shopper: Shopper, meant: list[Query], typed: list[Query]) -> Json:
    """A typo may also make another word of the catalog, or be nearer to one."""
    corrected = as_meant = 0
    for right, wrong in zip(meant, typed, strict=True):
        answer = call(shopper.port, "POST", *shopper.request(wrong))
        if answer.get("relaxed", {}).get("reason") == "typo" and answer["total"] > 0:
            corrected += 1
            expected = call(shopper.port, "POST", *shopper.request(right))
            as_meant += answer["total"] == expected["total"]
    if corrected < LEAST_SHARE_CORRECTED * len(typed):
        raise BenchError(f"only {corrected} of {len(typed)} misspelt queries were corrected")
    return {"corrected": corrected / len(typed), "as_meant": as_meant / len(typed)}


def time_suggestions(port: int, queries: list[Query]) -> Json:
    """One request for each key that is pressed, timed by the client."""
    texts = [query.text[: at + 1] for query in queries for at in range(len(query.text))]
    times, completed = [], 0
    with closing(http.client.HTTPConnection(HOST, port)) as link:
        for text in [texts[0], *texts]:
            start = time.perf_counter()
            link.request("GET", f"/v1/catalogs/main/suggest?{urlencode({'q': text})}")
            reply = link.getresponse()
            body = reply.read()
            times.append((time.perf_counter() - start) * 1e3)
            if reply.status != 200:
                raise BenchError(f"/suggest for {text!r}: {reply.status} {body[:300]!r}")
            completed += bool(json.loads(body)["completions"])
    percentiles = statistics.quantiles(times[1:], n=100)
    return {
        "requests": len(texts),
        "completed": completed / len(times),
        "first_ms": times[0],
        "p50_ms": percentiles[49],
        "p99_ms": percentiles[98],
    }


def measure(binary: Path, race: Race) -> Json:
    rng = random.Random(race.seed)
    aisle = Aisle(binary, race.scratch)
    shopper = Shopper(aisle, aisle.port)
    correct = workloads(race.feed, race.seed)["text_products"]
    misspelt = [misspell(query, rng) for query in correct]
    mixes = {
        "correct": (shopper, correct),
        "misspelt": (shopper, misspelt),
        "prefix": (replace(shopper, prefix=True), [cut_short(query, rng) for query in correct]),
    }
    rates: dict[str, list[float]] = {name: [] for name in mixes}
    say("importing")
    figures: Json = {"offers": aisle.load(race.feed)["offers"]}
    with aisle.serving(correct[0]):
        shares = check_corrections(shopper, correct[:CHECKED_QUERIES], misspelt[:CHECKED_QUERIES])
        for turn in range(TURNS):
            say(f"searching, turn {turn + 1} of {TURNS}")
            for name, mix in mixes.items():
                rates[name].append(race.drive(*mix)["per_s"])
        say("suggesting")
        figures["suggest"] = time_suggestions(aisle.port, correct[:TYPED_QUERIES])
        figures["suggest_misspelt"] = time_suggestions(aisle.port, misspelt[:TYPED_QUERIES])
    for name, measured in rates.items():
        rate = statistics.median(measured)
        figures[name] = {"per_s": rate, "ratio": rate / statistics.median(rates["correct"])}
    figures["misspelt"] |= shares
    return figures
