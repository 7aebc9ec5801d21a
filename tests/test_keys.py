"""Keys, roles and the routes that need them."""

import fcntl
import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import bearer, problem, wait_until

MAIN = "/v1/catalogs/main"
SHOPPERS_ROUTES = (
    "/search",
    "/multi-search",
    "/suggest",
    "/facets/{field}",
    "/offers",
    "/offers/lookup",
    "/offers/{source}/{id}",
    "/products/{product}",
)


@pytest.fixture(autouse=True)
def catalog(aisle):
    aisle.run("import", aisle.write("a.csv", "id,title,price,cost\n1,Shirt,10 EUR,4\n"))


def make_private(aisle):
    aisle.run("apply", "-", stdin="api: {public: false}")


def catalog_routes(server):
    routes = [route for route in server.get("/").json["routes"] if "{catalog}" in route["path"]]
    assert len(routes) >= 8
    for route in routes:
        path = re.sub(r"\{\w+}", "x", route["path"].replace("{catalog}", "main"))
        yield route["method"], path, route["path"].endswith(SHOPPERS_ROUTES)


def test_a_key_is_shown_once_and_stored_hashed(aisle):
    made = aisle.json("keys", "create", "--role", "write", "--name", "till")
    (listed,) = aisle.json("keys", "list")["keys"]
    assert (listed["id"], listed["role"], listed["name"]) == (made["id"], "write", "till")
    secret = made["key"][-32:]
    assert secret not in aisle.run("keys", "list").stdout + str(listed)
    assert not any(secret.encode() in path.read_bytes() for path in aisle.data.glob("*.db*"))


@pytest.mark.parametrize("arguments", [[], ["create"], ["create", "--role", "god"], ["revoke"]])
def test_wrong_usage(aisle, arguments):
    aisle.run("keys", *arguments, status=2)


def test_a_running_server_follows_keys_and_settings(aisle, server):
    made = aisle.json("keys", "create", "--role", "search")
    headers = {"authorization": f"bearer {made['key']}"}
    assert server.get(f"{MAIN}/search").status == 200
    make_private(aisle)
    wait_until(lambda: server.get(f"{MAIN}/search").status == 401)
    assert server.get(f"{MAIN}/search", headers).status == 200
    aisle.run("keys", "revoke", made["id"])
    wait_until(lambda: server.get(f"{MAIN}/search", headers).status == 401)
    aisle.run("keys", "revoke", made["id"], status=1)


def test_no_route_of_a_private_catalog_is_open(aisle):
    make_private(aisle)
    server = aisle.serve()
    for method, path, _ in catalog_routes(server):
        reply = server.request(method, path)
        problem(reply, 401)
        assert reply.headers["WWW-Authenticate"].startswith("Bearer")
    assert server.get("/healthz").status == 200


def test_all_but_shoppers_reads_need_more_than_a_search_key(aisle, server):
    search, write = bearer(aisle, "search"), bearer(aisle, "write")
    for method, path, is_shoppers in catalog_routes(server):
        if not is_shoppers:
            problem(server.request(method, path), 401)
            problem(server.request(method, path, headers=search), 403)
    assert "--role admin" in problem(server.get(f"{MAIN}/status", write), 403)["detail"]


def test_a_wrong_key_is_refused_even_where_none_is_needed(aisle, server):
    right = bearer(aisle, "admin")["Authorization"]
    for wrong in (right[:-1], right[:-1] + "x", right + "0", right[:25], "Bearer"):
        problem(server.get(f"{MAIN}/search", {"Authorization": wrong}), 401)


def test_a_key_made_for_one_catalog_opens_no_other(aisle, server):
    aisle.run("import", "a.csv", "--catalog", "other")
    headers = bearer(aisle, "admin", "--catalog", "other")
    assert server.get("/v1/catalogs/other/status", headers).json["catalog"] == "other"
    problem(server.get(f"{MAIN}/status", headers), 403)


@pytest.mark.parametrize("role", [None, "search", "write", "admin"])
def test_only_an_admin_key_sees_private_fields(aisle, server, role):
    headers = role and bearer(aisle, role)
    offer = server.get(f"{MAIN}/offers/a/1", headers).json
    found = server.get(f"{MAIN}/search", headers, filter="cost > 0").json
    assert ("cost" in offer["attributes"]) == (found["total"] == 1) == (role == "admin")


def test_the_configuration_comes_as_json_or_yaml(aisle, server):
    make_private(aisle)
    admin = bearer(aisle, "admin")
    assert server.get(f"{MAIN}/config", admin).json == aisle.json("config")
    reply = server.get(f"{MAIN}/config", admin | {"Accept": "application/yaml"})
    assert reply.headers["Content-Type"] == "application/yaml"
    assert reply.text == aisle.run("config").stdout


def niceness_of_threads(server):
    threads = os.listdir(f"/proc/{server.process.popen.pid}/task")
    return [os.getpriority(os.PRIO_PROCESS, int(thread)) for thread in threads]


def test_slow_calls_queue_while_searches_go_on(aisle, server):
    admin, calls = bearer(aisle, "admin"), 34
    folder = os.open(next(aisle.data.glob("catalogs/*")), os.O_RDONLY)
    with ThreadPoolExecutor(calls) as pool:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)  # as a command that is committing a release does
            slow = [
                pool.submit(server.connect().post, f"{MAIN}/reindex", {}, admin)
                for _ in range(calls)
            ]
            refused = wait_until(lambda: [call for call in slow if call.done()])[0].result()
            problem(refused, 503)
            assert refused.headers["Retry-After"]
            assert server.search()["release"] == 1
            lowered = min(os.nice(0) + 10, 19)
            wait_until(lambda: niceness_of_threads(server).count(lowered) >= 2)
        finally:
            os.close(folder)
    done = [call.result().status for call in slow].count(200)
    assert done >= 30
    assert server.search()["release"] == 1 + done
