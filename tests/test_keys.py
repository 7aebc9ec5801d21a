"""Keys, roles and the routes that need them."""

import fcntl
import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import bearer, problem, wait_until

MAIN = "/v1/catalogs/main"


@pytest.fixture(autouse=True)
def catalog(aisle):
    aisle.run("import", aisle.write("a.csv", "id,title,price,cost\n1,Shirt,10 EUR,4\n"))


def make_private(aisle):
    aisle.run("apply", "-", stdin="api: {public: false}")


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


@pytest.mark.parametrize("scheme", ["", "Token "])
def test_a_key_without_bearer_is_not_taken_for_no_key(aisle, server, scheme):
    key = aisle.json("keys", "create", "--role", "search")["key"]
    refused = problem(server.get(f"{MAIN}/search", {"Authorization": scheme + key}), 401)
    assert "`Bearer` before it" in refused["detail"]


def test_names_that_the_catalog_lacks_are_warned_of(aisle):
    def said(*terms):
        return aisle.run("keys", "create", "--role", "search", *terms).stderr

    assert '"cots", which no offer has; did you mean cost?' in said("--filter", "NOT cots > 3")
    assert 'no channel "acme"' in said("--channel", "acme")
    assert 'the source "b" has no offers' in said("--source", "a,b")
    assert 'no catalog "mian"' in said("--catalog", "main,mian")
    assert "warning" not in said("--filter", "cost > 3", "--channel", "default,*", "--source", "a")


def test_an_explanation_leaves_out_a_boost_by_a_private_field(aisle):
    rules = "[{id: dear, boost: cost > 3}, {id: cheap, boost: {filter: price < 20, by: 3}}]"
    aisle.run("apply", "-", stdin=f"search: {{rules: {rules}}}")
    server = aisle.serve()
    of_shopper, of_admin = (
        server.get(f"{MAIN}/search", key, q="shirt", explain="true").json["hits"][0]["explain"]
        for key in ({}, bearer(aisle, "admin"))
    )
    of_admin["factors"].remove({"name": "dear", "factor": 2})
    assert of_shopper["factors"] == of_admin["factors"]
    assert {"name": "cheap", "factor": 3} in of_shopper["factors"]
    assert of_shopper["score"] == pytest.approx(of_admin["score"] / 2, rel=1e-4)


def test_a_refusal_names_the_role_to_use(aisle, server):
    write = bearer(aisle, "write")
    assert "--role admin" in problem(server.get(f"{MAIN}/status", write), 403)["detail"]


def test_a_keys_terms_are_listed(aisle):
    terms = ["--catalog", "main,other", "--channel", "a", "--channel", "b,c", "--source", "s"]
    terms += ["--filter", "price < 5", "--expires", "2099-01-02", "--rate-limit", "5/m"]
    made = aisle.json("keys", "create", "--role", "search", *terms)
    aisle.run("keys", "create", "--role", "admin", "--catalog", "main")
    first, second = aisle.json("keys", "list")["keys"]
    assert first | {"key": made["key"]} == made
    assert (first["catalogs"], first["channels"]) == (["main", "other"], ["a", "b", "c"])
    assert (first["sources"], first["filter"], first["rate_limit"]) == (["s"], "price < 5", "5/m")
    assert first["expires_at"] == "2099-01-02T00:00:00Z"
    assert (second["catalog"], second["channels"], second["expires_at"]) == ("main", None, None)
    assert "2099-01-02" in aisle.run("keys", "list").stdout


def test_wrong_terms_make_no_key(aisle):
    for role, flag, value in [
        ("admin", "--channel", "a"),
        ("admin", "--source", "a"),
        ("write", "--filter", "price < 5"),
        ("search", "--filter", "price <"),
        ("search", "--channel", ","),
        ("search", "--source", "*"),
        ("search", "--expires", "2001-01-01"),
        ("search", "--expires", "soon"),
        ("search", "--rate-limit", "100"),
        ("search", "--rate-limit", "0/s"),
    ]:
        aisle.run("keys", "create", "--role", role, flag, value, status=2)
    assert aisle.json("keys", "list")["keys"] == []


def test_a_rate_limit_is_its_keys_own_and_outlasts_other_changes(aisle, server):
    hourly, other = (bearer(aisle, "search", "--rate-limit", "3/h") for _ in range(2))
    assert [server.get(f"{MAIN}/search", hourly).status for _ in range(3)] == [200] * 3
    brisk = bearer(aisle, "search", "--rate-limit", "2/s")
    wait_until(lambda: server.get(f"{MAIN}/search", brisk).status == 429)
    wait_until(lambda: server.get(f"{MAIN}/search", brisk).status == 200)
    refused = server.get(f"{MAIN}/search", hourly)
    problem(refused, 429)
    (seconds,) = refused.headers.get_all("Retry-After")
    assert 900 < int(seconds) <= 1200
    assert server.get(f"{MAIN}/search", other).status == 200


def test_a_write_key_writes_only_to_its_sources(aisle, server):
    key, shirt = bearer(aisle, "write", "--source", "mine"), {"title": "Hat", "price": "1.00"}
    assert server.request("PUT", f"{MAIN}/offers/mine/1", shirt, key).status == 201
    for method in ("PUT", "PATCH", "DELETE"):
        body = None if method == "DELETE" else shirt
        problem(server.request(method, f"{MAIN}/offers/a/1", body, key), 403)
    lines = [json.dumps({"op": "delete", "source": name, "id": "1"}) for name in ("a", "mine")]
    report = server.post(f"{MAIN}/offers/bulk", "\n".join(lines).encode(), key).json
    assert (report["applied"], [error["line"] for error in report["errors"]]) == (1, [1])
    assert [offer["title"] for offer in aisle.export()] == ["Shirt"]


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
