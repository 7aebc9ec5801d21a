"""Keys made, listed and revoked over HTTP."""

import pytest

from harness import aisle_in, bearer, csv_feed, problem
from releasing import configure
from replicating import eventually, start_replica

KEYS = "/v1/keys"
MAIN = "/v1/catalogs/main"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("keys")) as aisle:
        for catalog in ("main", "other"):
            aisle.run("import", aisle.write("acme.csv", csv_feed(3)), "--catalog", catalog)
        yield aisle, aisle.serve(), bearer(aisle, "admin", "--name", "owner")


def create(server, caller, **terms):
    reply = server.post(KEYS, {"role": "admin"} | terms, caller)
    assert reply.status == 201, reply.text
    return reply.json


def using(made):
    return {"Authorization": f"Bearer {made['key']}"}


def revoke(server, caller, key_id):
    return server.request("DELETE", f"{KEYS}/{key_id}", headers=caller)


def test_a_key_works_at_once_and_stops_at_once(shop):
    aisle, server, admin = shop
    terms = {"name": "shop", "catalogs": ["main"], "channels": ["*"], "sources": ["acme", "b"]}
    terms |= {"role": "search", "filter": 'id = "1"', "rate_limit": "100/s"}
    reply = server.post(KEYS, terms | {"expires": "2099-01-02"}, admin)
    made = reply.json
    assert (reply.status, reply.headers["Cache-Control"]) == (201, "no-store")
    assert made.items() >= (terms | {"expires_at": "2099-01-02T00:00:00Z"}).items()
    assert made["warnings"] == ['in the catalog main, the source "b" has no offers']
    assert server.get(f"{MAIN}/search", using(made)).json["total"] == 1

    listed = server.get(KEYS, admin).json
    assert listed["keys"] == aisle.json("keys", "list")["keys"]
    assert listed["current"] == listed["keys"][0]["id"]
    assert revoke(server, admin, made["id"]).json == {"id": made["id"], "revoked": True}
    problem(server.get(f"{MAIN}/search", using(made)), 401)
    problem(revoke(server, admin, made["id"]), 404)


def test_changes_are_audited_and_no_secret_is_kept(shop):
    aisle, server, admin = shop
    made = create(server, admin, name="deploys")
    secret = made["key"].split("_")[2]
    assert secret not in problem(revoke(server, admin, made["key"]), 404)["detail"]
    revoke(server, admin, made["id"])
    revoked, created = aisle.json("audit", "--limit=2")["entries"]
    assert revoked["action"] == f"DELETE {KEYS}/{made['id']}"
    assert created["action"] == f'POST {KEYS} {{"role":"admin","name":"deploys"}} (id {made["id"]})'
    assert (created["catalog"], created["who"].split()[-1]) == (None, "(owner)")
    assert not any(secret.encode() in file.read_bytes() for file in aisle.data.glob("aisle.db*"))
    assert secret not in server.process.stderr


@pytest.mark.parametrize(
    ("terms", "parameter"),
    [
        ({"role": None}, "role"),
        ({"role": "root"}, "role"),
        ({"role": "admin", "sources": ["acme"]}, "role"),
        ({"role": "write", "filter": "price < 5"}, "filter"),
        ({"filter": "price <"}, "filter"),
        ({"filter": "price < 5\0 AND stock > 1"}, "filter"),
        ({"catalogs": []}, "catalogs"),
        ({"catalogs": [" "]}, "catalogs"),
        ({"catalogs": ["../main"]}, "catalogs"),
        ({"channels": {"a": 1}}, "channels"),
        ({"sources": ["*"]}, "sources"),
        ({"name": "x" * 201}, "name"),
        ({"expires": "2001-01-01"}, "expires"),
        ({"expires": "9999999d"}, "expires"),
        ({"rate_limit": "fast"}, "rate_limit"),
        ({"catalog": "main"}, "catalog"),
    ],
)
def test_wrong_terms_are_named_and_make_no_key(shop, terms, parameter):
    _, server, admin = shop
    before = server.get(KEYS, admin).json
    refusal = problem(server.post(KEYS, {"role": "search"} | terms, admin), 400)
    assert refusal["parameter"] == parameter
    assert server.get(KEYS, admin).json == before


@pytest.mark.parametrize(
    ("term", "own", "within", "beyond"),
    [
        ("catalogs", ["main", "third"], [["main"], ["third", "main"]], [["other"], "main,other"]),
        ("expires", "2090-01-01", ["1h", "2090-01-01"], ["2090-01-01T00:00:01Z"]),
        ("rate_limit", "600/m", ["600/m", "10/s", "600/h"], ["11/s", "601/d"]),
    ],
)
def test_a_limited_key_never_sees_makes_or_revokes_a_wider_one(shop, term, own, within, beyond):
    _, server, admin = shop
    itself = create(server, admin, **{term: own})
    limited = using(itself)
    narrower = {create(server, limited, **{term: value})["id"] for value in within}
    for value in (None, *beyond):
        terms = {"role": "search", term: value}
        assert problem(server.post(KEYS, terms, limited), 403)["parameter"] == term
        wider = create(server, admin, **terms)
        problem(revoke(server, limited, wider["id"]), 404)
        assert wider["id"] not in server.get(KEYS, limited).text
        assert wider["id"] not in server.get(f"{MAIN}/audit", limited).text
        assert wider["id"] in server.get(f"{MAIN}/audit", admin).text
        assert revoke(server, admin, wider["id"]).status == 200

    assert {key["id"] for key in server.get(KEYS, limited).json["keys"]} >= narrower
    assert all(made in server.get(f"{MAIN}/audit", limited).text for made in narrower)
    for key_id in (*narrower, itself["id"]):
        assert revoke(server, limited, key_id).status == 200
    problem(server.get(KEYS, limited), 401)


def test_replicas_follow(aisle, cluster):
    aisle.run("import", aisle.write("acme.csv", csv_feed(3)))
    configure(aisle, catalog={"engine": cluster.engine()})
    admin, primary = bearer(aisle, "admin"), aisle.serve()
    replica = start_replica(aisle, cluster)
    problem(replica.post(KEYS, {"role": "search"}, admin), 421)

    made = create(primary, admin, role="search")
    eventually(lambda: replica.get(f"{MAIN}/search", using(made)).status == 200)
    revoke(primary, admin, made["id"])
    eventually(lambda: replica.get(f"{MAIN}/search", using(made)).status == 401)
