"""Aisle's benchmarks. Each prints one JSON object; docs/benchmarks.md explains the figures."""

import argparse
import json
import os
import signal
import sys
import tempfile
from pathlib import Path

import bombs
import cached_answers
import categories
import cluster
import daily_sums
import deliveries
import many_sources
import meilisearch_side
import opensearch_node
import overload
import peer_install
import peer_race
import pricing
import replication
import resources
import scale
import shapes
import shoppers_typing
import soak
import stores
import writes
from generated_feed import COLUMNS, write_feed
from race import Race
from servers import BenchError, Json, say
from workloads import rows

BINARY = Path(os.environ.get("AISLE", Path(__file__).resolve().parent.parent / "build/aisle"))


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    feed = common.add_mutually_exclusive_group()
    feed.add_argument("--offers", type=positive, default=1_000_000, help="default: 1000000")
    feed.add_argument("--feed", type=Path, metavar="FILE", help="instead of a generated feed")
    common.add_argument("--seed", type=int, default=1, help="of the feed and the searches")

    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    names = parser.add_subparsers(dest="name", required=True)
    names.add_parser("resources", parents=[common], help="memory to import, and time to start")
    names.add_parser("deliveries", parents=[common], help="sending changed prices to a file")
    names.add_parser("categories", parents=[common], help="the tree, idle and after changes")
    names.add_parser("bombs", help="time and memory to refuse hostile feeds")
    sources = names.add_parser("sources", parents=[common], help="many small sources against one")
    sources.add_argument("--each", type=positive, default=500, help="offers a source; default: 500")
    sources.add_argument("--seconds", type=positive, default=2, help="for each turn; default: 2")
    typing = names.add_parser("typing", parents=[common], help="typos, prefixes and /suggest")
    typing.add_argument("--seconds", type=positive, default=4, help="for each turn; default: 4")
    cache = names.add_parser("cache", parents=[common], help="cached answers against /healthz")
    cache.add_argument("--seconds", type=positive, default=2, help="for each turn; default: 2")
    chain = names.add_parser("stores", help="a store's category page against the plain one")
    chain.add_argument("--offers", type=positive, default=100_000, help="default: 100000")
    chain.add_argument("--stores", type=positive, default=500, help="default: 500")
    chain.add_argument("--percent", type=positive, default=60, help="a store lists; default: 60")
    chain.add_argument("--seconds", type=positive, default=3, help="for each turn; default: 3")
    chain.set_defaults(feed=None, seed=1)
    day = names.add_parser("soak", help="whether memory, handles or disk grow under mixed use")
    day.add_argument("--offers", type=positive, default=100_000, help="default: 100000")
    day.add_argument("--seconds", type=positive, default=1200, help="default: 1200")
    day.set_defaults(feed=None, seed=1)
    follow = names.add_parser("replication", parents=[common], help="PostgreSQL commit to search")
    follow.add_argument("--rate", type=positive, default=2000, help="changes/s; default: 2000")
    follow.add_argument("--seconds", type=positive, default=10, help="for each kind; default: 10")
    flood = names.add_parser("overload", parents=[common], help="one key floods, another shops")
    flood.add_argument("--seconds", type=positive, default=60, help="of the flood; default: 60")
    race = names.add_parser("race", parents=[common], help="import and search against a peer")
    race.add_argument("--seconds", type=positive, default=15, help="for each mix; default: 15")
    race.add_argument("--peer", choices=peer_race.PEERS, help="default: opensearch")
    race.add_argument("--only", choices=("aisle", *peer_race.PEERS), help="run just one side")
    for name, kind in (("meilisearch", "conda"), ("tantivy", "virtual")):
        explained = f"a {kind} environment that has it; default: install one"
        race.add_argument(f"--{name}", type=Path, metavar="PREFIX", help=explained)
    sizes = names.add_parser("scale", parents=[common], help="ten times the offers")
    large = sizes.add_mutually_exclusive_group()
    large.add_argument("--large-offers", type=positive, help="default: ten times --offers")
    large.add_argument("--large-feed", type=Path, metavar="FILE", help="goes with --feed")
    sizes.add_argument("--seconds", type=positive, default=5, help="for each turn; default: 5")
    forms = names.add_parser("shapes", help="large offers, and 5,000 different attributes")
    forms.add_argument("--offers", type=positive, default=200_000, help="default: 200000")
    forms.add_argument("--seed", type=int, default=1, help="of the feeds and the searches")
    forms.add_argument("--seconds", type=positive, default=5, help="for each mix; default: 5")
    prices = names.add_parser("pricing", parents=[common], help="20 channels and 1,000 rules")
    prices.add_argument("--only", choices=("aisle",), help="leave out OpenSearch")
    live = names.add_parser("writes", parents=[common], help="patches, and search during writes")
    live.add_argument("--seconds", type=positive, default=5, help="for each turn; default: 5")
    live.add_argument("--only", choices=("aisle",), help="leave out OpenSearch")
    sums = names.add_parser("aggregate", help="daily sums against PostgreSQL and OpenSearch")
    sums.add_argument("--rows", type=positive, default=10_000_000, help="default: 10000000")
    sums.add_argument("--only", choices=("aisle",), help="leave out OpenSearch")
    remote = names.add_parser("cluster", parents=[common], help="on OpenSearch, against it alone")
    remote.add_argument("--seconds", type=positive, default=2, help="for each turn; default: 2")
    remote.set_defaults(only=None)
    for with_peer in (race, prices, live, sums, remote):
        with_peer.add_argument(
            "--opensearch",
            type=Path,
            metavar="PREFIX",
            help="a conda environment with OpenSearch; default: install one with micromamba",
        )
    arguments = parser.parse_args()
    if arguments.name == "scale" and (arguments.feed is None) != (arguments.large_feed is None):
        sizes.error("--feed and --large-feed go together")
    if arguments.name == "race" and arguments.only in peer_race.PEERS:
        if arguments.peer not in (None, arguments.only):
            race.error(f"--only {arguments.only} is no side of a race with {arguments.peer}")
        arguments.peer = arguments.only
    return arguments


def feed_from(given: Path | None, generated: Path, offers: int, seed: int) -> Path:
    if given is None:
        say(f"generating {offers:,} offers")
        write_feed(generated, offers, seed)
        return generated
    if not {"id", "title", "product_type", "price"} <= next(rows(given), {}).keys():
        raise BenchError(f"{given} has to be a CSV file of offers with {', '.join(COLUMNS)}")
    return given


def choose_feed(arguments: argparse.Namespace, scratch: Path) -> Path:
    return feed_from(arguments.feed, scratch / "feed.csv", arguments.offers, arguments.seed)


def find_peer(name: str, given: Path | None, scratch: Path) -> Path:
    """Its environment. A wrong one fails now, not after Aisle's half of the race."""
    if name == "opensearch":
        prefix = given or peer_install.from_conda_forge(name, opensearch_node.VERSION, scratch)
        opensearch_node.home_in(prefix)
    elif name == "meilisearch":
        prefix = given or peer_install.from_conda_forge(name, meilisearch_side.VERSION, scratch)
        peer_install.program_in(prefix, name)
    else:
        prefix = given or peer_install.from_pypi(scratch)
        peer_install.program_in(prefix, "python")
    return prefix


def run_race(arguments: argparse.Namespace, scratch: Path) -> Json:
    peer, prefix = arguments.peer or "opensearch", None
    if arguments.only != "aisle":
        prefix = find_peer(peer, getattr(arguments, peer), scratch)
    race = Race(choose_feed(arguments, scratch), scratch, arguments.seed, arguments.seconds)
    return peer_race.measure(BINARY if arguments.only != peer else None, race, peer, prefix)


def run_scale(arguments: argparse.Namespace, scratch: Path) -> Json:
    race = Race(choose_feed(arguments, scratch), scratch, arguments.seed, arguments.seconds)
    offers = arguments.large_offers or 10 * arguments.offers
    large = feed_from(arguments.large_feed, scratch / "large.csv", offers, arguments.seed)
    return scale.measure(BINARY, race, large)


def run(arguments: argparse.Namespace, scratch: Path) -> Json:
    if arguments.name == "race":
        return run_race(arguments, scratch)
    if arguments.name == "scale":
        return run_scale(arguments, scratch)
    if arguments.name == "shapes":
        return shapes.measure(BINARY, scratch, arguments.offers, arguments.seed, arguments.seconds)
    if arguments.name == "bombs":
        return bombs.measure(BINARY, scratch)
    if arguments.name == "sources":
        race = Race(choose_feed(arguments, scratch), scratch, arguments.seed, arguments.seconds)
        return many_sources.measure(BINARY, race, arguments.each)
    if arguments.name == "typing":
        race = Race(choose_feed(arguments, scratch), scratch, arguments.seed, arguments.seconds)
        return shoppers_typing.measure(BINARY, race)
    if arguments.name == "overload":
        race = Race(choose_feed(arguments, scratch), scratch, arguments.seed, arguments.seconds)
        return overload.measure(BINARY, race)
    if arguments.name == "cache":
        race = Race(choose_feed(arguments, scratch), scratch, arguments.seed, arguments.seconds)
        return cached_answers.measure(BINARY, race)
    if arguments.name == "categories":
        return categories.measure(BINARY, choose_feed(arguments, scratch), scratch, arguments.seed)
    if arguments.name == "stores":
        race = Race(choose_feed(arguments, scratch), scratch, arguments.seed, arguments.seconds)
        return stores.measure(BINARY, race, arguments.stores, arguments.percent)
    if arguments.name == "soak":
        feed = choose_feed(arguments, scratch)
        return soak.measure(BINARY, feed, scratch, arguments.seed, arguments.seconds)
    if arguments.name == "resources":
        return resources.measure(BINARY, choose_feed(arguments, scratch), scratch, arguments.seed)
    if arguments.name == "deliveries":
        return deliveries.measure(BINARY, choose_feed(arguments, scratch), scratch, arguments.seed)
    if arguments.name == "replication":
        feed = choose_feed(arguments, scratch)
        return replication.measure(BINARY, feed, scratch, arguments.rate, arguments.seconds)
    prefix = None
    if arguments.only != "aisle":
        prefix = find_peer("opensearch", arguments.opensearch, scratch)
    if arguments.name == "aggregate":
        return daily_sums.measure(BINARY, scratch, arguments.rows, prefix)
    if arguments.name == "pricing":
        feed = choose_feed(arguments, scratch)
        return pricing.measure(BINARY, feed, scratch, arguments.seed, prefix)
    race = Race(choose_feed(arguments, scratch), scratch, arguments.seed, arguments.seconds)
    if arguments.name == "cluster" and prefix:
        return cluster.measure(BINARY, race, prefix)
    return writes.measure(BINARY, race, prefix)


def main() -> None:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that servers are stopped too
    try:
        with tempfile.TemporaryDirectory(prefix="aisle-bench-") as scratch:
            print(json.dumps(run(arguments, Path(scratch)), indent=1))
    except (BenchError, OSError, UnicodeError) as problem:
        sys.exit(f"bench: {problem}")
    except KeyboardInterrupt:
        sys.exit("bench: interrupted")


if __name__ == "__main__":
    main()
