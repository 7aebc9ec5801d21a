"""TLS, CORS, the audit log, and what a caller cannot make the server do."""

import http.client
import json
import re
import ssl
import subprocess
from contextlib import closing

import pytest

from harness import bearer, csv_feed, problem, wait_until
from stored_databases import editing
from web_server import Answer, web_server

MAIN = "/v1/catalogs/main"
SHOP = "https://shop.example"
PREFLIGHT = {
    "Access-Control-Request-Method": "POST",
    "Access-Control-Request-Headers": "authorization, content-type",
}
RATES = (
    "<Envelope><Cube><Cube time='2027-01-04'><Cube currency='USD' rate='1.25'/>"
    "</Cube></Cube></Envelope>"
)


@pytest.fixture(autouse=True)
def catalog(aisle):
    aisle.run("import", aisle.write("a.csv", csv_feed(2)))


def certificate(aisle, name):
    paths = aisle.folder / f"{name}.crt", aisle.folder / f"{name}.key"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes".split()
    request += ["-subj", "/CN=aisle", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(
        [*request, "-out", paths[0], "-keyout", paths[1]], check=True, capture_output=True
    )
    return paths


def test_tls(aisle):
    chain, key = certificate(aisle, "own")
    serve = ["serve", "--listen", "127.0.0.1:0", "--tls-cert", chain]
    assert "--tls-key" in aisle.run(*serve, status=2).stderr
    assert "PRIVATE KEY" in aisle.run(*serve, "--tls-key", chain, status=2).stderr
    other_key = certificate(aisle, "other")[1]
    assert "--tls-key" in aisle.run(*serve, "--tls-key", other_key, status=1).stderr
    process = aisle.start(*serve, "--tls-key", key)
    port = int(wait_until(lambda: re.search(r"https://127.0.0.1:(\d+)\D", process.stderr))[1])
    trust = ssl.create_default_context(cafile=chain)
    with closing(http.client.HTTPSConnection("127.0.0.1", port, context=trust)) as secure:
        for _ in range(2):
            secure.request("GET", f"{MAIN}/search")
            assert json.load(secure.getresponse())["total"] == 2
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as plain:
        plain.request("GET", "/healthz")
        with pytest.raises((http.client.HTTPException, ConnectionError)):
            plain.getresponse()
    assert process.stop() == 0


def test_cors_for_listed_origins(aisle):
    server = aisle.serve("--cors-origin", "HTTPS://Shop.example:443/", "--cors-origin", "http://b")
    allowed = server.request("OPTIONS", f"{MAIN}/search", headers=PREFLIGHT | {"Origin": SHOP})
    assert (allowed.status, allowed.headers["Access-Control-Allow-Origin"]) == (204, SHOP)
    assert allowed.headers["Access-Control-Allow-Headers"] == "authorization, content-type"
    assert "POST" in allowed.headers["Access-Control-Allow-Methods"]
    for path, status in (("search", 200), ("search", 200), ("status", 401), ("nothing", 404)):
        reply = server.get(f"{MAIN}/{path}", {"Origin": SHOP})
        assert reply.status == status
        assert reply.headers.get_all("Access-Control-Allow-Origin") == [SHOP]
    stranger = {"Origin": SHOP + ".test"}
    problem(server.request("OPTIONS", f"{MAIN}/search", headers=PREFLIGHT | stranger), 403)
    for headers in (stranger, None):
        reply = server.get(f"{MAIN}/search", headers)
        assert "Access-Control-Allow-Origin" not in reply.headers
        assert "Origin" in ",".join(reply.headers.get_all("Vary"))


def test_cors_is_off_unless_asked_for(aisle, server):
    assert "Access-Control-Allow-Origin" not in server.get("/healthz", {"Origin": SHOP}).headers
    problem(server.request("OPTIONS", f"{MAIN}/search", headers=PREFLIGHT | {"Origin": SHOP}), 405)
    reply = aisle.serve("--cors-origin", "*").get("/healthz", {"Origin": SHOP})
    assert reply.headers["Access-Control-Allow-Origin"] == "*"
    for flag, value in (("--cors-origin", "shop.example"), ("--allow-host", "http://a/b")):
        assert flag in aisle.run("serve", "--listen", "127.0.0.1:0", flag, value, status=2).stderr


def test_the_audit_log_has_changes_and_no_secrets(aisle, server, site):
    made = aisle.json("keys", "create", "--role", "admin", "--name", "deploys")
    admin = {"Authorization": f"Bearer {made['key']}"}
    url = site.page("/hush/feed.csv", csv_feed(1)).replace("//", "//me:hush@") + "?token=hush"
    aisle.run("import", url, "--catalog", "other")
    revision = aisle.json("apply", "-", stdin="api: {public: true}")["revision"]
    aisle.run("import", "--dry-run")
    aisle.run("sources", "list")
    rule = {"type": "discount", "percent": 5}
    assert server.request("PUT", f"{MAIN}/pricing/rules/sale", rule, admin).status == 201
    assert server.post(f"{MAIN}/pricing/preview", {"at": "2030-01-01"}, admin).status == 200
    assert server.post(f"{MAIN}/sources/a/import", {"dry_run": True}, admin).status == 200
    assert server.post(f"{MAIN}/sources/a/import", {"force": True}, admin).status == 200
    problem(server.post(f"{MAIN}/reindex", {"password": "hush"}, admin), 400)
    problem(server.post(f"{MAIN}/reindex", {}), 401)
    of_main = server.get(f"{MAIN}/audit", admin).json["entries"]
    aisle.run("keys", "revoke", made["key"])
    entries = aisle.json("audit")["entries"]
    assert [(entry["catalog"], entry["action"]) for entry in reversed(entries[:-1])] == [
        (None, f"keys create --role admin --name deploys (id {made['id']})"),
        ("other", f"import {site.url}/..."),
        ("main", f"apply - (revision {revision})"),
        ("main", f"PUT {MAIN}/pricing/rules/sale"),
        ("main", f'POST {MAIN}/sources/a/import {{"force":true}}'),
        (None, f"keys revoke {made['id']}"),
    ]
    assert entries[1]["who"] == f"key {made['id']} (deploys)"
    assert entries[0]["who"].startswith("user ")
    assert entries[0]["at"] >= made["created_at"]
    assert of_main == [entry for entry in entries[1:] if entry["catalog"] != "other"]
    tenant = bearer(aisle, "admin", "--catalog", "main")
    page = server.get(f"{MAIN}/audit", tenant, before=entries[2]["number"], limit=5).json
    assert page["entries"] == [entries[3], entries[6]]
    assert "keys revoke" in aisle.run("audit").stdout


def test_the_audit_log_keeps_each_catalogs_latest(aisle):
    with editing(aisle.data / "aisle.db") as control:
        insert = "INSERT INTO audit_log VALUES (NULL, 1, 'user old', 'busy', 'reindex', 'done')"
        control.executemany(insert, [()] * 10000)
    aisle.run("reindex", "--catalog", "busy", status=1)
    busy = aisle.json("audit", "--catalog", "busy", "--limit", 10000)["entries"]
    assert (len(busy), busy[0]["outcome"]) == (10000, "failed")
    (oldest,) = aisle.json("audit", "--before", busy[-1]["number"])["entries"]
    assert oldest["catalog"] == "main"


def test_a_callers_fetch_is_redirected_only_to_allowed_hosts(aisle, site):
    def moved(url):
        return Answer(status=302, headers={"Location": url})

    with web_server() as other:
        feed = site.page("/feed", moved(site.page("/near", moved(other.page("/f", csv_feed(1))))))
        rates = {"base": "EUR", "fetch": {"url": site.page("/r", moved(other.page("/r", RATES)))}}
        admin, server = bearer(aisle, "admin"), aisle.serve("--allow-host", "127.0.0.1")
        sources = {"a": {"path": str(aisle.folder / "a.csv")}, "far": {"url": feed}}
        aisle.run("apply", "-", stdin=json.dumps({"sources": sources, "pricing": {"rates": rates}}))
        assert "--allow-host" in server.post(f"{MAIN}/sources/far/import", {}, admin).text
        assert "--allow-host" in server.post(f"{MAIN}/pricing/rates/update", {}, admin).text
        assert (len(site.requests("/near")), other.log) == (1, [])
        server = aisle.serve("--allow-host", other.url.removeprefix("http://"))
        imported = server.post(f"{MAIN}/sources/far/import", {}, admin).json
        assert imported["sources"][0]["status"] == "released"
        assert "1.25" in server.post(f"{MAIN}/pricing/rates/update", {}, admin).text


def test_a_caller_names_no_file_variable_or_host(aisle, site):
    private = aisle.write("private.xml", RATES)
    out, url = aisle.folder / "out.jsonl", site.page("/hook", RATES)
    server = aisle.serve(env={"HUSH": "swordfish"})
    admin, replies = bearer(aisle, "admin") | {"If-Match": "*"}, []

    def send(method, path, body=None):
        replies.append(server.request(method, f"{MAIN}/{path}", body, admin))
        return replies[-1].status

    targets = [{"file": str(out)}, {"webhook": {"url": url + "?${HUSH}"}}]
    targets += [{"kafka": {"brokers": site.url.removeprefix("http://"), "topic": "t"}}]
    fetches = [{"path": str(private)}, {"url": url}, {"url": "${HUSH}"}]
    sections = [{"channels": {"us": {"currency": "EUR", "deliver": target}}} for target in targets]
    sections += [{"rates": {"base": "EUR", "fetch": fetch}} for fetch in fetches]
    for section in sections:
        assert send("PUT", "pricing", section) == 400
        assert "aisle apply" in replies[-1].text
        assert send("POST", "pricing/preview", {"pricing": section}) == 200
    zoned = {"channels": {"us": {"currency": "EUR", "time_zone": str(private)}}}
    assert send("PUT", "pricing", zoned) == 400
    assert "unknown time zone" in replies[-1].text
    for name, value in (("path", str(private)), ("url", url)):
        assert send("POST", "sources/a/import", {name: value}) == 400
        assert send("POST", "pricing/rates/update", {name: value}) == 400
    assert send("POST", "sources/private.xml/import") in (400, 404)
    assert send("POST", f"pricing/fixed-prices?encoding={private}", b"id,price\n") == 400
    rule = {"type": "discount", "percent": 5, "match": {"brand": "${HUSH}"}}
    assert send("POST", "pricing/rules", rule | {"id": "x"}) == 201
    assert send("PUT", "offers/a/9", {"title": "${HUSH}", "price": "1", "link": url}) == 201
    for path in ("config", "offers/a/9", "pricing/rates", "jobs", "audit"):
        assert send("GET", path) == 200
    aisle.run("jobs", "run")
    assert not any("swordfish" in reply.text or "1.25" in reply.text for reply in replies)
    assert (site.log, out.exists()) == ([], False)
