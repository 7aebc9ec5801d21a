"""/categories and `aisle categories`."""

import gzip
import hashlib
import json
import re
import time
from xml.etree import ElementTree

import pytest

from caches import CATALOG, apply, count, instant, is_hit
from category_model import walk
from harness import aisle_in, bearer, problem, wait_until
from steering import open_shop
from writing import Writes, line

TREE = f"{CATALOG}/categories"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("categories")) as aisle:
        channels = {"jp": {"currency": "JPY", "public": True}, "b2b": {"currency": "EUR"}}
        rates = {"base": "EUR", "values": {"JPY": "100"}}
        apply(open_shop(aisle), pricing={"rates": rates, "channels": channels})
        yield aisle, aisle.serve()


def slugs_of(aisle, paths):
    rows = [{"id": at, "title": "Thing", "categories": [path]} for at, path in enumerate(paths)]
    aisle.run("import", aisle.write("a.json", json.dumps(rows)), "--currency", "EUR", "--force")
    return {node["path"]: node["slug"] for node in walk(aisle.json("categories")["categories"])}


def test_a_node_has_its_names_and_figures(shop):
    answer = shop[1].get(TREE).json
    kitchen, video = answer.pop("categories")
    cables, television = video["children"]

    assert answer == {"release": 1, "channel": "default", "currency": "EUR"}
    assert [kitchen["count"], video["count"], television["count"]] == [1, 5, 4]
    assert cables == {
        "name": "Cables",
        "slug": "video--cables",
        "path": "Video > Cables",
        "breadcrumbs": [
            {"name": "Video", "slug": "video"},
            {"name": "Cables", "slug": "video--cables"},
        ],
        "page": None,
        "count": 1,
        "price_range": {"min": "5.00", "max": "9.00"},
        "brands": [{"value": "Hama", "count": 1}],
        "children": [],
    }


def test_depth_and_brand_limit_cut_the_tree(shop):
    kitchen, video = shop[1].get(TREE, depth=1, brand_limit=1).json["categories"]

    assert kitchen["children"] == []
    assert "children" not in video
    assert video["brands"] == [{"value": "Sony", "count": 2}]
    for wrong in ({"depth": 0}, {"depth": 17}, {"brand_limit": 21}):
        assert problem(shop[1].get(TREE, **wrong), 400)["parameter"] in wrong


def test_one_category_comes_with_its_children(shop):
    video = shop[1].get(f"{TREE}/video", channel="jp").json

    assert (video["currency"], video["price_range"]) == ("JPY", {"min": "500", "max": "90000"})
    assert [node["name"] for node in walk([video])] == ["Video", "Cables", "TV"]
    assert len(list(walk([shop[1].get(f"{TREE}/video", depth=2).json]))) == 5
    assert "children" not in shop[1].get(f"{TREE}/video--tv", depth=0).json
    problem(shop[1].get(f"{TREE}/tv"), 404)


def test_a_key_sees_only_its_channels_and_offers(shop):
    aisle, server = shop
    sony = bearer(aisle, "search", "--filter", 'brand = "Sony"', "--channel", "b2b")
    answer = server.get(TREE, sony).json

    assert answer["channel"] == "b2b"
    assert [node["name"] for node in walk(answer["categories"])] == ["Video", "TV", "LED"]
    problem(server.get(f"{TREE}/kitchen", sony), 404)
    problem(server.get(TREE, sony, channel="jp"), 403)
    problem(server.get(TREE, channel="b2b"), 401)


def test_the_tree_is_cached_as_json_and_as_xml(shop):
    for format_name in ("json", "xml"):
        first, second = (shop[1].get(TREE, format=format_name, channel="jp") for _ in range(2))
        assert (is_hit(first), is_hit(second), first.body) == (False, True, second.body)
    assert ElementTree.fromstring(second.body).findtext("categories/item/slug") == "kitchen"


def test_a_compressed_tree_is_the_same_tree(shop):
    aisle = shop[0]
    server = aisle.serve("--cache-mb", "0")
    for options in ({}, {}, {"brand_limit": 1}, {"brand_limit": 2}, {"format": "xml"}):
        packed = server.get(TREE, {"Accept-Encoding": "gzip"}, **options).body
        assert gzip.decompress(packed) == shop[1].get(TREE, **options).body


def test_the_public_channels_get_their_trees_ahead(aisle):
    server = open_shop(aisle).serve()
    wait_until(lambda: count(server, "category_trees") == 1)
    channels = {"a": {"currency": "EUR"}, "b": {"currency": "EUR", "public": True}}
    apply(aisle, pricing={"channels": channels})
    wait_until(lambda: count(server, "category_trees") == 2)

    assert server.get(TREE, channel="b").status == 200
    assert count(server, "category_trees") == 2


def test_the_command_prints_the_same_tree(shop):
    aisle, server = shop
    table = aisle.run("categories", "video>TV").stdout

    assert aisle.json("categories", "--depth", "2") == server.get(TREE, depth=2).json
    assert re.search(r"Video > TV > LED +2 +100.00 +500.00 +video--tv--led +Sony\n", table)
    assert "no category with products" in aisle.run("categories", "toys", status=1).stderr


def test_slugs_are_safe_distinct_and_the_same_in_every_release(aisle):
    alike = ["a b", "a-b", "a > b", "a_b", "a & b", "a--b", "C", "C++", "C#", "Café", "Cafe"]
    others = ["Men's Shoes", "Телевизоры", "电视", "テレビ", "هواتف", "🎁", "🎈", "x " * 80 + "y"]
    first = slugs_of(aisle, alike + others)
    taken = first["C++"].replace("-", " ")
    second = slugs_of(aisle, [taken, "c++", "CAFÉ", "A B"])

    assert all(re.fullmatch(r"[a-z0-9]+(--?[a-z0-9]+)*", slug) for slug in first.values())
    assert len({*first.values(), second[taken]}) == len(first) + 1
    assert max(map(len, first.values())) <= 100
    assert [first["a b"], first["a > b"], first["Cafe"]] == ["a-b", "a--b", "cafe"]
    assert first["C++"] == "c-" + hashlib.blake2b(b"c++", digest_size=16).hexdigest()[:12]
    stems = [first[path][:-13] for path in ("Café", *others[:4])]
    assert stems == ["cafe", "mens-shoes", "televizory", "dian-shi", "terebi"]
    assert [second[path] for path in ("c++", "CAFÉ", "A B")] == [
        first[path] for path in ("C++", "Café", "a b")
    ]
    assert aisle.json("categories", "old-name" + first["Café"][-13:])["slug"] == first["Café"]


def test_the_tree_follows_writes_and_campaigns_through_the_cache(aisle):
    server = open_shop(aisle).serve()
    writes = Writes.to(aisle, server)

    def roots():
        nodes = server.get(TREE).json["categories"]
        return {node["name"]: (node["count"], node["price_range"]["max"]) for node in nodes}

    assert roots() == {"Kitchen": (1, "80.00"), "Video": (5, "900.00")}
    toy = {"title": "Kite", "category": "Toys", "price": "8.00"}
    writes.apply([line("delete", "shop", "m1"), line("put", "shop", "t1", toy)])
    assert roots() == {"Toys": (1, "8.00"), "Video": (5, "900.00")}

    starts = int(time.time()) + 1
    sale = {"id": "sale", "type": "discount", "percent": "50", "starts": instant(starts)}
    recall = {"id": "recall", "hide": "shop/tv2", "starts": instant(starts)}
    apply(aisle, pricing={"rules": [sale]}, search={"rules": [recall]})
    after = wait_until(lambda: (seen := roots())["Toys"] == (1, "4.00") and seen)
    assert after["Video"] == (4, "250.00")
    assert time.time() >= starts


def test_more_channels_than_are_kept_each_get_their_own_tree(aisle):
    names = [f"c{number}" for number in range(300)]
    rules = [
        {"id": name, "type": "price", "amount": f"{at + 1}.00", "channels": [name]}
        for at, name in enumerate(names)
    ]
    rules.append({"id": "no", "type": "deny", "channels": names[::3], "match": {"brand": ["LG"]}})
    channels = {name: {"currency": "EUR"} for name in names}
    apply(open_shop(aisle), pricing={"channels": channels, "rules": rules})
    server, admin = aisle.serve("--cache-mb", "0"), bearer(aisle, "admin")

    for at in (*range(300), *range(5)):
        video = server.get(TREE, admin, channel=names[at]).json["categories"][1]
        assert (video["count"], video["price_range"]["min"]) == (5 - (at % 3 == 0), f"{at + 1}.00")
    assert count(server, "category_trees") <= 257
