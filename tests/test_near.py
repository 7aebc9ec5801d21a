"""`near` and `radius`, against the haversine formula applied to every record."""

import json
from collections import Counter
from math import asin, cos, radians, sin, sqrt
from random import Random

import pytest

from harness import aisle_in, bearer, problem
from releasing import configure

BASE = "/v1/catalogs/main"
CENTRES = [(52.52, 13.405), (-16.5, 179.99), (0, -180), (90, 0), (-89.9, 45)]


def kilometres(one, other):
    north, east = (radians(b - a) for a, b in zip(one, other, strict=True))
    across = cos(radians(one[0])) * cos(radians(other[0]))
    return 2 * 6371.0088 * asin(sqrt(min(sin(north / 2) ** 2 + across * sin(east / 2) ** 2, 1)))


def make_stores():
    random = Random(8)

    def place():
        latitude, longitude = random.choice(CENTRES)
        latitude += random.uniform(-1, 1)
        latitude = min(abs(latitude), 180 - abs(latitude)) * (1 if latitude > 0 else -1)
        return round(latitude, 6), round((longitude + random.uniform(179, 181)) % 360 - 180, 6)

    return {f"{n:03}": [place() for _ in range(random.choice([0, 1, 1, 1, 2]))] for n in range(400)}


STORES = make_stores()


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Half are imported, with one place at most, and the rest are written."""
    with aisle_in(tmp_path_factory.mktemp("stores")) as aisle:
        place = {"type": "geo", "lat": "Latitude", "lon": "Longitude"}
        configure(aisle, catalog={"kind": "records", "fields": {"at": place}})
        rows, lines = ["id,Latitude,Longitude,size"], []
        for key, places in STORES.items():
            body = {"size": key[-1], "at": [f"{a}, {b}" for a, b in places]}
            if key < "200" and len(places) < 2:
                rows.append("{},{},{},{}".format(key, *(places or [("", "")])[0], key[-1]))
                continue
            if len(places) == 1:
                body["at"] = {"lat": places[0][0], "lng": places[0][1]}
            lines.append(json.dumps({"op": "put", "source": "all", "id": key, "offer": body}))
        aisle.run("import", aisle.write("all.csv", "\n".join(rows) + "\n"))
        aisle.run("write", "-", stdin="\n".join(lines))
        yield aisle, aisle.serve(), bearer(aisle, "admin")


def ask(served, path="search", **parameters):
    reply = served[1].post(f"{BASE}/{path}", parameters, served[2])
    assert reply.status == 200, reply.text
    return reply.json


def walk(served, **parameters):
    page = ask(served, **parameters, limit=70)
    hits = page["hits"]
    while page["next"]:
        page = ask(served, **parameters, limit=70, cursor=page["next"])
        hits += page["hits"]
    return hits


def distances(centre):
    placed = {key: places for key, places in STORES.items() if places}
    return {key: min(kilometres(centre, each) for each in places) for key, places in placed.items()}


@pytest.mark.parametrize("centre", CENTRES)
@pytest.mark.parametrize(("radius", "most"), [("60km", 60), ("40 mi", 64.37376), ("9000m", 9)])
def test_a_radius_keeps_exactly_the_near_ones(served, centre, radius, most):
    around = {"near": "{},{}".format(*centre), "radius": radius}
    expected = sorted((far, key) for key, far in distances(centre).items() if far <= most)
    answer = ask(served, **around, limit=1000, facets=["size"])
    assert [(hit["distance_km"], hit["id"]) for hit in answer["hits"]] == [
        (round(far, 3), key) for far, key in expected
    ]
    sizes = Counter(key[-1] for _, key in expected)
    assert {each["value"]: each["count"] for each in answer["facets"]["size"]} == sizes
    rows = ask(served, "aggregate", **around, group_by=["size"])["rows"]
    assert {row["size"]: row["count"] for row in rows} == sizes


def test_cursors_walk_by_distance_with_the_unplaced_last(served):
    far = distances(CENTRES[1])
    near = "{},{}".format(*CENTRES[1])
    unplaced = [key for key in STORES if key not in far]
    assert [hit["id"] for hit in walk(served, near=near)] == sorted(far, key=far.get) + unplaced
    hits = walk(served, near=near, sort=["size:asc", "distance:desc"])
    order = sorted(STORES, key=lambda key: (key[-1], -far.get(key, -1), key))
    assert [hit["id"] for hit in hits] == order
    assert {hit["id"] for hit in hits if "distance_km" not in hit} == set(unplaced)
    cursor = ask(served, near=near)["next"]
    problem(served[1].post(f"{BASE}/search", {"near": "1,2", "cursor": cursor}, served[2]), 400)


def test_the_command_takes_a_southern_place(served):
    far = distances(CENTRES[1])
    page = served[0].run("search", "--near", "-16.5,179.99", "--limit", "1").stdout
    assert page.splitlines()[1].split()[:2] == [min(far, key=far.get), f"{min(far.values()):.3f}"]


@pytest.mark.parametrize(
    ("parameters", "blamed"),
    [
        ({"near": "91,0"}, "near"),
        ({"near": "nan,0"}, "near"),
        ({"near": "1"}, "near"),
        ({"radius": "5km"}, "near"),
        ({"near": "1,2", "radius": "5"}, "radius"),
        ({"near": "1,2", "radius": "-5km"}, "radius"),
        ({"near": "1,2", "near_field": "size"}, "near_field"),
        ({"sort": "distance:asc"}, "sort"),
        ({"filter": "at = 5"}, "filter"),
    ],
)
def test_bad_parameters_are_named(served, parameters, blamed):
    reply = served[1].get(f"{BASE}/search", served[2], **parameters)
    assert problem(reply, 400)["parameter"] == blamed
