"""Queues, shedding, the cheaper plan and deadlines. unit/test_api_queue.c has the arithmetic."""

import itertools
import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from harness import aisle_in, bearer, problem, wait_until
from scraping import metrics
from steering import apply, ids
from web_server import web_server

MAIN = "/v1/catalogs/main"
FILLERS = 4000
KETTLES = 9
NUMBERS = itertools.count(1)
REVERSE = "function rerank(hits) return aisle.sort_by(hits, 'price', 'desc') end"


def costly(terms):
    """Each term is tried on each offer."""
    return {"filter": " OR ".join(f"regular_price={1000 + i}" for i in range(terms))}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    rows = [f"k{i},Steel kettle {'big ' * i},{10 + i}.00 EUR\n" for i in range(KETTLES)]
    rows += [f"{i},Mug,5.00 EUR\n" for i in range(FILLERS)]
    with aisle_in(tmp_path_factory.mktemp("shop")) as aisle, web_server() as site:
        aisle.run("import", aisle.write("shop.csv", "id,title,price\n" + "".join(rows)))
        hook = {"catalog": {"webhook": {"url": site.page("/alerts", "")}}}
        aisle.run("apply", aisle.write("hook.json", json.dumps(hook)))
        apply(aisle, plugins=[{"name": "dearest", "source": REVERSE}])
        aisle.site = site
        aisle.keys = [bearer(aisle, "search"), bearer(aisle, "search"), bearer(aisle, "admin")]
        yield aisle


@contextmanager
def serving(shop, *flags):
    """Each key has one worker."""
    server = shop.serve("--workers", 2, *flags)
    yield server
    server.stop()


@contextmanager
def flood(server, headers, connections=4):
    """Gives the last reply of each status."""
    replies, done = {}, threading.Event()

    def keep_asking(client):
        while not done.is_set():
            search = costly(500) | {"sort": f"uncached_{next(NUMBERS)}"}
            reply = client.post(f"{MAIN}/search", search, headers)
            replies[reply.status] = reply
            done.wait(0 if reply.status == 200 else 0.02)

    with ThreadPoolExecutor(connections) as pool:
        askers = [pool.submit(keep_asking, server.connect()) for _ in range(connections)]
        try:
            yield replies
        finally:
            done.set()
    for asker in askers:
        asker.result()


def gauge(server, name, lane="search"):
    return metrics(server)[f"aisle_lane_{name}"][f'lane="{lane}"']


def test_a_flood_is_shed_and_reported_while_other_keys_and_clients_are_served(shop):
    site, other, _ = shop.keys
    scraper = site | {"X-Forwarded-For": "192.0.2.1"}
    shopper = site | {"X-Forwarded-For": "192.0.2.1, 192.0.2.2"}
    with serving(shop, "--shed-ms", 1, "--trusted-proxy", "127.0.0.0/8") as server:
        with flood(server, scraper) as replies:
            wait_until(lambda: 429 in replies)
            assert server.get(f"{MAIN}/search", shopper, q="kettle").json["total"] == KETTLES
            assert server.get(f"{MAIN}/search", other, q="kettle").json["degraded"] is False
            (alert,) = wait_until(lambda: shop.site.requests("/alerts"))
        assert replies.keys() == {200, 429}
        assert "on average" in problem(replies[429], 429)["detail"]
        assert replies[429].headers["Retry-After"] == "1"
        event = json.loads(alert.body)
        assert (event["type"], event["data"]["client"]) == ("overload.shedding", "192.0.2.1")
        assert f"aisle_{event['data']['key_id']}_" in site["Authorization"]
        assert gauge(server, "trips_total") >= 3
        wait_until(lambda: server.get(f"{MAIN}/search", scraper, q="mug").status == 200)


def rest_of_walk(server, page, **search):
    """The ids from that page on. Every page has to be on its plan."""
    found, plan = ids(page), page["degraded"]
    while page["next"]:
        page = server.search(**search, cursor=page["next"])
        assert page["degraded"] is plan
        found += ids(page)
    return found


def ask_until(server, is_degraded, **search):
    """The search and its answer. Each try differs from the others, so that none is cached."""

    def ask():
        asked = search | {"facet_limit": next(limits)}
        answer = server.search(**asked)
        return answer["degraded"] is is_degraded and (asked, answer)

    limits = iter(range(11, 500) if is_degraded else range(500, 1000))
    return wait_until(ask)


def test_the_cheaper_plan_is_exact_keeps_walks_whole_and_ends_by_itself(shop):
    search = {"q": "steel kettle", "limit": 2, "facets": ["price"]}
    cheapest_first = [f"k{i}" for i in range(KETTLES)]
    with serving(shop, "--degrade-ms", 1, "--shed-ms", 0) as server:
        full = server.search(**search)
        with flood(server, {}):
            _, cheap = ask_until(server, True, **search)
            misspelt, uncorrected = ask_until(server, True, q="kettel", facets=["price"])
            why = json.dumps(ask_until(server, True, **search, explain=True)[1]["hits"])
            assert rest_of_walk(server, full, **search) == cheapest_first[::-1]
        assert (cheap["total"], cheap["facets"]) == (full["total"], full["facets"])
        assert (cheap["hits"][0]["price"], uncorrected["total"]) == ("10.00", 0)
        ask_until(server, False, **search)
        assert rest_of_walk(server, cheap, **search) == cheapest_first
        corrected = server.search(**misspelt)  # neither the answer nor its facets were cached
        assert (corrected["total"], corrected["facets"]) == (KETTLES, full["facets"])
        assert "proximity" not in why
        assert "proximity" in json.dumps(server.search(**search, explain=True)["hits"])
        assert metrics(server)["aisle_degraded_total"][""] >= 3


def test_a_full_queue_refuses_one_key_but_neither_its_exports_nor_other_keys(shop):
    _, other, admin = shop.keys
    with serving(shop, "--queue", 0) as server:
        with flood(server, admin, connections=2) as replies:
            wait_until(lambda: 429 in replies)
            for i in range(1, 6):
                assert server.get(f"{MAIN}/search", other, limit=i).status == 200
                assert server.get(f"{MAIN}/search", admin, slice=f"0/{i}").status == 200
                assert server.get(f"{MAIN}/prices", admin, limit=i).status == 200
        assert "is full" in problem(replies[429], 429)["detail"]
        assert gauge(server, "admitted_total", "export") == 10
        assert metrics(server)["aisle_lane_refused_total"]['lane="search",reason="full"'] > 0


def test_a_deadline_stops_the_engine_and_goes_into_the_slow_query_log(shop):
    with serving(shop, "--deadline-ms", 5, "--slow-ms", 1) as server:
        key = shop.keys[0]["Authorization"].split()[1]
        search = costly(2900)
        search["filter"] = f'title = "{key}" OR {search["filter"]}'
        reply = server.post(f"{MAIN}/search", search, shop.keys[0])
        assert "deadline" in problem(reply, 503)["detail"]
        assert metrics(server)["aisle_queries_stopped_total"][""] == 1
    (line,) = [json.loads(line) for line in server.process.stderr.splitlines() if "slow" in line]
    assert (line["request_id"], line["status"]) == (reply.headers["X-Request-Id"], 503)
    assert "regular_price=1000" in line["parameters"]["filter"]
    assert key.split("_")[2] not in server.process.stderr


def test_sigterm_fails_readiness_and_lets_the_requests_under_way_finish(shop):
    server = shop.serve("--drain-delay", 600, "--drain-timeout", 600)
    assert server.get("/readyz").json == {"status": "ready"}
    unfinished = server.connect().connection
    unfinished.request("POST", f"{MAIN}/search", b"{", {"Content-Length": 2})
    server.process.popen.send_signal(signal.SIGTERM)
    wait_until(lambda: server.get("/readyz").status == 503)
    still_served = server.get(f"{MAIN}/search")
    assert (still_served.status, still_served.headers["Connection"]) == (200, "close")

    def is_refused():
        try:
            return not server.get("/healthz")
        except ConnectionError:
            return True

    server.process.popen.send_signal(signal.SIGTERM)  # ends the delay
    wait_until(is_refused)
    unfinished.send(b"}")
    assert json.load(unfinished.getresponse())["total"] == KETTLES + FILLERS
    assert server.process.wait() == 0
