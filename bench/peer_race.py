"""Aisle against one peer: one feed, the same requests, this machine, and one side at a time."""

import statistics
from dataclasses import replace
from pathlib import Path

import meilisearch_side
import opensearch_node
from aisle_side import Aisle
from opensearch_side import OpenSearch
from peer_install import program_in
from race import Race
from servers import BenchError, Json, call, say
from tantivy_side import Tantivy
from workloads import Query, workloads

Mixes = dict[str, list[Query]]
LEAST_SHARE_OF_MATCHES = 0.9
MOST_SHARE_OF_MATCHES = 1.5  # Aisle searches more fields, and Meilisearch does not stem


def run_aisle(binary: Path, race: Race, mixes: Mixes) -> Json:
    aisle = Aisle(binary, race.scratch)
    figures = aisle.load(race.feed)
    with aisle.serving(mixes["text_offers"][0]):
        return figures | race.drive_all(aisle, mixes)


def run_opensearch(prefix: Path, race: Race, mixes: Mixes) -> Json:
    with opensearch_node.node(prefix, race.scratch) as port:
        peer = OpenSearch(port)
        figures = {"version": call(port, "GET", "/")["version"]["number"]}
        return figures | peer.load(race.feed, race.scratch) | race.drive_all(peer, mixes)


def run_meilisearch(prefix: Path, race: Race, mixes: Mixes) -> Json:
    with meilisearch_side.server(program_in(prefix, "meilisearch"), race.scratch) as peer:
        figures = peer.load(race.feed, race.scratch)
        figures |= race.drive_all(peer, {n: mix for n, mix in mixes.items() if not mix[0].grouped})
        peer.group_by_product()
        return figures | race.drive_all(
            peer, {n: mix for n, mix in mixes.items() if mix[0].grouped}
        )


def run_tantivy(prefix: Path, race: Race, mixes: Mixes) -> Json:
    peer = Tantivy(program_in(prefix, "python"), race.scratch)
    figures = peer.load(race.feed, race.scratch)
    for name, queries in mixes.items():
        say(f"tantivy: {name}, {peer.warm_up_s} + {race.seconds} s")
        figures[name] = peer.drive(queries, race.seconds)
    return figures


PEERS = {"opensearch": run_opensearch, "meilisearch": run_meilisearch, "tantivy": run_tantivy}


def mixes_for(peer: str, race: Race) -> Mixes:
    """From Python, tantivy's facets cost a second search. So it is also raced without them."""
    mixes = workloads(race.feed, race.seed)
    if peer != "tantivy":
        return mixes
    texts = mixes["text_offers"]
    return {"text_offers": texts, "text_no_facets": [replace(query, facets=()) for query in texts]}


def share_of_matches(ours: Json, theirs: Json, peer: str) -> float:
    """The median of Aisle's text matches over the peer's. Fails unless both found much alike."""
    if ours["offers"] != theirs["offers"]:
        raise BenchError(f"Aisle holds {ours['offers']} offers, and {peer} {theirs['offers']}")
    # OpenSearch's total counts offers even where its hits are products.
    exact = ["browse_offers"] if peer == "opensearch" else ["browse_offers", "browse_products"]
    if any(ours[mix]["totals"] != theirs[mix]["totals"] for mix in exact if mix in ours):
        raise BenchError("the two sides disagree on category page totals")
    pairs = zip(ours["text_offers"]["totals"], theirs["text_offers"]["totals"], strict=True)
    share: float = statistics.median(max(a, 1) / max(b, 1) for a, b in pairs)
    if share < LEAST_SHARE_OF_MATCHES:
        raise BenchError(f"Aisle matches far fewer offers than {peer}")
    if share > MOST_SHARE_OF_MATCHES:
        raise BenchError(f"{peer} matches far fewer offers than Aisle")
    return share


def lead(ours: Json, theirs: Json, mixes: Mixes) -> Json:
    """How many times better Aisle is."""
    ratios = {
        "import": theirs["import_s"] / ours["import_s"],
        "disk": theirs["disk_mb"] / ours["disk_mb"],
    }
    return ratios | {mix: ours[mix]["per_s"] / theirs[mix]["per_s"] for mix in mixes}


def measure(binary: Path | None, race: Race, peer: str, prefix: Path | None) -> Json:
    """The figures of each side that is given and, with both, Aisle's lead."""
    mixes = mixes_for(peer, race)
    sides: Json = {}
    if binary:
        say("Aisle: importing")
        sides["aisle"] = run_aisle(binary, race, mixes)
    if prefix:
        say(f"{peer}: importing")
        sides[peer] = PEERS[peer](prefix, race, mixes)
    compared: Json = {}
    if binary and prefix:
        compared["share_of_matches"] = share_of_matches(sides["aisle"], sides[peer], peer)
        compared["lead"] = lead(sides["aisle"], sides[peer], mixes)
    for side in sides.values():
        for name in mixes:
            side[name]["mean_matches"] = statistics.mean(side[name].pop("totals"))
    return sides | compared
