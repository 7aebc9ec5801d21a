"""Every route, tried by every kind of caller."""

import re

import pytest

from harness import aisle_in, bearer, problem, wait_until

# The least that each route needs. Those without a slash in front are under /v1/catalogs/{catalog}/.
ROUTES = {
    "anyone": """
        GET /
        GET /admin
        GET /assets/{folder}/{file}
        GET /v1
        GET /healthz
        GET /readyz
        GET /metrics
        GET /openapi.json
    """,
    "search": """
        GET POST search
        POST multi-search
        POST events
        GET POST suggest
        GET POST facets/{field}
        GET offers
        POST offers/lookup
        GET offers/{source}/{id}
        GET products/{product}
        GET channels
        GET categories
        GET categories/{slug}
        GET pages
        GET pages/{slug}
        POST /1/indexes/*/queries
        POST /1/indexes/{index}/query
        POST /1/indexes/{index}/facets/{field}/query
    """,
    "write": """
        PUT PATCH DELETE offers/{source}/{id}
        POST offers/bulk
    """,
    "admin": """
        GET /v1/catalogs
        GET POST /v1/keys
        DELETE /v1/keys/{key}
        POST aggregate
        GET reports/{name}
        PUT PATCH DELETE pages/{slug}
        POST pages/{slug}/preview
        GET PUT search/synonyms
        GET POST search/rules
        GET PUT PATCH DELETE search/rules/{id}
        GET status
        GET traffic
        GET config
        GET audit
        GET plugins
        POST reindex
        GET sources
        GET DELETE sources/{source}
        GET sources/{source}/rejected
        POST sources/{source}/import
        POST sources/{source}/upload
        POST sources/{source}/preview
        POST sources/{source}/approve
        POST sources/{source}/reject
        GET DELETE sources/{source}/dead-letters
        POST sources/{source}/dead-letters/replay
        GET DELETE sources/{source}/dead-letters/{number}
        POST sources/{source}/dead-letters/{number}/replay
        GET releases
        POST releases/rollback
        GET prices
        GET prices/summary
        GET prices/{source}/{id}
        GET jobs
        GET jobs/{job}
        POST jobs/resend
        GET popularity
        POST popularity/update
        GET PUT pricing
        GET POST pricing/rules
        GET PUT PATCH DELETE pricing/rules/{id}
        GET pricing/versions
        GET pricing/versions/{version}
        POST pricing/versions/{version}/restore
        POST pricing/preview
        GET pricing/rates
        POST pricing/rates/update
        POST pricing/rates/approve
        GET POST DELETE pricing/fixed-prices
        GET pricing/fixed-prices/export
    """,
}

# How each caller is refused, by what the route needs. None lets it in.
LEVELS = ("anyone", "search", "write", "admin")
REFUSALS = {
    "no key": (None, None, 401, 401),
    "search": (None, None, 403, 403),
    "write": (None, None, None, 403),
    "admin": (None, None, None, None),
    "expired": (None, 401, 401, 401),
    "another catalog's": (None, 403, 403, 403),
}


def tabled_routes():
    for level, lines in ROUTES.items():
        for *methods, path in map(str.split, lines.strip().splitlines()):
            whole = path if path.startswith("/") else "/v1/catalogs/{catalog}/" + path
            yield from ((method, whole, level) for method in methods)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("routes")) as aisle:
        keys = {"no key": None, "expired": bearer(aisle, "admin", "--expires", "1s")}
        keys |= {role: bearer(aisle, role) for role in ("search", "write", "admin")}
        keys["another catalog's"] = bearer(aisle, "admin", "--catalog", "other")
        feed = aisle.write("a.csv", "id,title,price\n1,Shirt,10 EUR\n")
        for catalog in ("open", "closed", "other"):
            aisle.run("import", feed, "--catalog", catalog)
        aisle.run("apply", "-", "--catalog", "closed", stdin="api: {public: false}")
        server = aisle.serve()
        wait_until(lambda: server.get("/v1/catalogs/open/status", keys["expired"]).status == 401)
        yield server, keys


def test_the_table_has_every_route(served):
    listed = [(route["method"], route["path"]) for route in served[0].get("/v1").json["routes"]]
    assert sorted(listed) == sorted((method, path) for method, path, _ in tabled_routes())


def assert_algolia_route_refuses(server, pattern, catalog, key, refusal):
    """These take the key in a header of their own, and may name the catalog in the body."""
    body = {"requests": [{"indexName": catalog}]} if "*" in pattern else {}
    secret = key["Authorization"].removeprefix("Bearer ") if key else "public"
    path = pattern.format(index=catalog, field="brand")
    reply = server.post(path, body, {"X-Algolia-API-Key": secret})
    assert reply.status == (refusal or 200), (path, reply.text)


@pytest.mark.parametrize("catalog", ["open", "closed"])
@pytest.mark.parametrize("caller", REFUSALS)
def test_each_route_lets_in_only_its_callers(served, catalog, caller):
    server, keys = served
    for method, pattern, level in tabled_routes():
        refusal = REFUSALS[caller][LEVELS.index(level)]
        if (caller, catalog, level) == ("no key", "closed", "search"):
            refusal = 401
        if caller == "another catalog's" and re.match(r"/v1/(catalogs$|keys)", pattern):
            refusal = None  # it gets only what is its own
        if pattern.startswith("/1/"):
            assert_algolia_route_refuses(server, pattern, catalog, keys[caller], refusal)
            continue
        path = pattern.replace("{catalog}", catalog).replace("{folder}/{file}", "shared/base.css")
        path = re.sub(r"\{\w+}", "1", path)
        # Whoever is let in is then told of the parameter, so nothing changes.
        query = "" if level == "anyone" else "?unheard_of=1"
        reply = server.request(method, path + query, headers=keys[caller])
        assert reply.status == (refusal or (400 if query else 200)), (method, path, reply.text)
        if refusal:
            problem(reply, refusal)
        if refusal == 401:
            assert reply.headers["WWW-Authenticate"].startswith("Bearer")
