"""/openapi.json: it has every route, with the parameters and answers that the server really has."""

import json
import os
import re
import subprocess
import sys

import jsonschema_rs
import pytest

from harness import ROOT, aisle_in, bearer

OFFERS = [
    {"id": "A1", "title": "Shirt", "brand": "Sony", "price": "12", "sale_price": "9"},
    {"id": "A2", "title": "Red shirt", "price": "8", "color": ["Red", "Blue"], "stock": 2},
    {"id": "A3", "title": "TV", "gtin": "4006381333931", "category": "TV > LED"},
]
# It has no URL, delivery target, webhook or live source, so no request makes the server call out.
CONFIG = """
pricing:
  rates: {base: EUR, values: {USD: "1.1"}}
  channels: {us: {currency: USD}}
  rules: [{id: summer, type: discount, percent: "10"}]
search: {rules: [{id: summer, query: sale, pin: acme/A1}]}
api: {versions: {v1: {deprecated: 2027-01-01}}}
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("shop")) as aisle:
        feeds = [aisle.write(f"{name}.json", json.dumps(OFFERS)) for name in ("acme", "spare")]
        aisle.run("import", *feeds, "--currency", "EUR")
        aisle.run("apply", aisle.write("shop.yaml", CONFIG))
        aisle.run("pages", "put", "tv", "-", stdin="{title: TVs, category: TV, status: published}")
        yield aisle, aisle.serve(), bearer(aisle, "admin")


def operations_of(document):
    return {
        (method.upper(), path): operation
        for path, item in document["paths"].items()
        for method, operation in item.items()
    }


def test_every_route_is_described(served):
    server = served[1].connect()
    described = operations_of(server.get("/openapi.json").json)
    listed = {(route["method"], route["path"]) for route in server.get("/v1").json["routes"]}
    assert listed - set(described) == set(), "add these to src/api/openapi.yaml"
    assert len({operation["operationId"] for operation in described.values()}) == len(listed)
    for (_, path), operation in described.items():
        in_path = [each["name"] for each in operation["parameters"] if each.get("in") == "path"]
        assert in_path == re.findall(r"{(\w+)}", path)


def test_every_reference_leads_somewhere(served):
    reply = served[1].connect().get("/openapi.json")
    for kind, name in set(re.findall(r'"\$ref":"#/components/(\w+)/([^"]+)"', reply.text)):
        assert name in reply.json["components"][kind]


def test_the_described_parameters_are_those_that_each_route_takes(served):
    """A route that is sent an unknown parameter lists its own."""
    _, first, admin = served
    server = first.connect()
    for (method, path), operation in operations_of(server.get("/openapi.json").json).items():
        if "{catalog}" not in path:
            continue
        target = re.sub(r"{\w+}", "1", path.replace("{catalog}", "main"))
        detail = server.request(method, f"{target}?zzzzzzzz=1", headers=admin).json["detail"]
        taken = re.search(r"this takes none|the parameters are (.*)", detail)
        assert taken, f"{method} {path}: {detail}"
        body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
        names = {each["name"] for each in operation["parameters"] if each.get("in") == "query"}
        names |= set(body.get("schema", {}).get("properties", ()))
        assert names == set(re.findall(r"\w+", taken[1] or "")), f"{method} {path}"


def test_good_requests_get_the_described_answers(served):
    """Few random requests are good ones."""
    _, first, admin = served
    server = first.connect()
    document = server.get("/openapi.json").json
    product = server.search()["hits"][0]["product"]
    parts = {"catalog": "main", "source": "acme", "id": "A1", "field": "brand", "product": product}
    rich = "q=shirts&facets=price,color&variants=color&explain=true&highlight=true&fields=absent"
    queries = {"search": rich, "suggest": "q=s", "lookUpOffers": "gtins=4006381333931&limit=1"}
    unanswered = set()
    for (method, path), operation in operations_of(document).items():
        content = operation["responses"].get("200", {}).get("content", {})
        if method != "GET" or "application/json" not in content:
            continue
        name = operation["operationId"]
        target = path.replace("rules/{id}", "rules/summer").format(
            **parts, name="by-query", slug="tv", version=1, job=1, number=1
        )
        reply = server.get(f"{target}?{queries.get(name, '')}", admin)
        if reply.status == 200:
            schema = content["application/json"]["schema"] | {"components": document["components"]}
            jsonschema_rs.validate(schema, reply.json)
        else:
            unanswered.add(name)
    assert unanswered == {"getJob", "getDeadLetter"}


@pytest.mark.slow
def test_schemathesis_finds_no_failure_and_no_mismatch(served):
    """AISLE_FUZZ='--phases examples,coverage,fuzzing,stateful -n 100' looks harder."""
    aisle, server, admin = served
    command = [sys.executable, "-m", "schemathesis.cli", "--no-color"]
    command += ["--config-file", ROOT / "tests/schemathesis.toml"]
    command += ["run", f"{server.url}/openapi.json", "--seed", os.environ.get("AISLE_SEED", "1")]
    command += ["--header", f"Authorization: {admin['Authorization']}"]
    command += os.environ.get("AISLE_FUZZ", "--phases examples,fuzzing -n 5").split()
    hooks = str(ROOT / "tests/schemathesis_hooks.py")
    variables = os.environ | {"SCHEMATHESIS_HOOKS": hooks, "no_proxy": server.host}
    ended = subprocess.run(
        command, cwd=aisle.folder, env=variables, capture_output=True, text=True, check=False
    )
    print(ended.stdout, ended.stderr, server.process.stderr[-2000:])
    assert ended.returncode == 0
    count = len(operations_of(server.connect().get("/openapi.json").json))
    assert re.search(r"Tested: (\d+)", ended.stdout)[1] == str(count - 1)  # all but the description
