"""The reports of docs/events.md, worked out the slow and plain way."""

from decimal import ROUND_HALF_UP, Decimal

WEEK = 7 * 86400
CLICKS = ("click", "click_out")


def query_of(event):
    return " ".join(event.get("query", "").casefold().split())


def rate(count, out_of):
    if out_of == 0:
        return None
    return str((Decimal(count) / out_of).quantize(Decimal("0.000001"), ROUND_HALF_UP))


def of_type(events, *types):
    return [event for event in events if event["type"] in types]


def searches_of(events):
    return [event for event in of_type(events, "search") if query_of(event)]


def by_visitor(events, event):
    return [other for other in events if other.get("visitor", 0) == event.get("visitor")]


def tie(events, place):
    """The query and the search's id of the event at that place. Either may be None."""
    event, earlier = events[place], events[:place]
    for search in reversed(searches_of(events)):
        if search.get("search_id", search["id"]) == event.get("search_id"):
            return query_of(search), search["id"]
    if query := query_of(event):
        own = [
            other for other in by_visitor(searches_of(earlier), event) if query_of(other) == query
        ]
        if not any(query_of(search) == query for search in searches_of(events)):
            return None, None
        return query, own[-1]["id"] if own else None
    if event["type"] == "purchase" and event["of_product"]:
        for click in reversed(by_visitor(of_type(earlier, *CLICKS), event)):
            if click["of_product"] == event["of_product"] and event["time"] - click["time"] <= WEEK:
                found = tie(events, events.index(click))
                if found[0]:
                    return found
    return None, None


def grouped(events, key):
    names = {key(event) for event in events} - {None}
    return {name: [event for event in events if key(event) == name] for name in names}


def query_counts(query, searches):
    visitors = {search["visitor"] for search in searches if "visitor" in search}
    return {"query": query, "searches": len(searches), "visitors": len(visitors)}


def action_counts(events):
    return {f"{kind}s": len(of_type(events, kind)) for kind in (*CLICKS, "purchase")}


def top_queries(events):
    for query, searches in grouped(searches_of(events), query_of).items():
        empty = sum(search.get("results") == 0 for search in searches)
        yield query_counts(query, searches) | {"no_results": empty}


def no_results(events):
    empty = [search for search in searches_of(events) if search.get("results") == 0]
    return (query_counts(*group) for group in grouped(empty, query_of).items())


def by_query(events):
    actions = of_type(events, *CLICKS, "purchase")
    ties = {event["id"]: tie(events, events.index(event)) for event in actions}
    for query, searches in grouped(searches_of(events), query_of).items():
        tied = [event for event in actions if ties[event["id"]][0] == query]
        clicked, converted = (
            min(len({ties[event["id"]][1] or event["id"] for event in some}), len(searches))
            for some in (of_type(tied, *CLICKS), of_type(tied, "purchase"))
        )
        yield {
            "query": query,
            "searches": len(searches),
            **action_counts(tied),
            "clicked": clicked,
            "converted": converted,
            "click_through_rate": rate(clicked, len(searches)),
            "conversion_rate": rate(converted, len(searches)),
        }


def by_offers(events, heading, member):
    of_offers = of_type(events, "view", *CLICKS, "purchase")
    for name, own in grouped(of_offers, lambda event: event.get(member)).items():
        views, clicks = len(of_type(own, "view")), len(of_type(own, *CLICKS))
        yield {
            heading: name,
            "views": views,
            **action_counts(own),
            "click_through_rate": rate(clicks, views),
            "conversion_rate": rate(len(of_type(own, "purchase")), clicks),
        }


REPORTS = {
    "top-queries": top_queries,
    "no-results": no_results,
    "by-query": by_query,
    "by-category": lambda events: by_offers(events, "category", "of_category"),
    "by-merchant": lambda events: by_offers(events, "merchant", "source"),
}


def report(name, events):
    """`events` are in order of arrival, and have `of_product` and `of_category` filled in."""

    def order(row):
        label, first, *_ = row.values()
        return -first, label.encode()

    return sorted(REPORTS[name](sorted(events, key=lambda event: event["time"])), key=order)
