"""The order of hits, its weights and its explanation."""

import math
import subprocess
import sys

import pytest

from harness import BINARY, ENGINE
from shopping import Shop, ranks_in_order

LONG = "A sturdy piece for every kitchen, made to last for many years of daily use."

ORDERS = {
    "the title over the description": (
        "kettle",
        [
            {"title": "Brewmaster Deluxe Copper Whistling Kettle Stand Set", "description": LONG},
            {"title": "Teapot", "description": "Kettle kettle kettle"},
        ],
    ),
    "words together, then near, then reversed, then apart": (
        "cast iron pan",
        [
            "Acme Heavy Round Cast Iron Pan",
            "Acme Cast Heavy Iron Round Pan",
            "Iron Cast Acme Heavy Round Pan",
        ],
    ),
    "a whole title first": (
        "copper kettle",
        [
            "Copper Kettle",
            {"title": "Small Copper Kettle", "description": "A copper kettle", "popularity": 900},
        ],
    ),
    "a code before the titles that mention it": (
        "KX-4100",
        [{"title": "Cordless Drill", "mpn": "KX-4100"}, "KX-4100", "Chuck for KX-4100"],
    ),
    "the thing before its accessories": (
        "kettle",
        [
            "Acme Brewmaster Pro Stainless Steel Electric Kettle 1.7 l, Silver",
            "Kettle Descaler",
            "Filter for Kettle",
        ],
    ),
    "the thing before a colour": ("kettle", ["Acme Travel Kettle Black", "Acme Kettle Lid"]),
    "an accessory gains little by repeating the word": (
        "kettle",
        ["Acme Travel Kettle", "Kettle Lid for Every Kettle"],
    ),
    "the accessory when that is asked for": (
        "lid for kettle",
        ["Acme Steel Kettle Lid", "Acme Kettle with Lid"],
    ),
    "both things of a pair": ("kettle", ["Acme Kettle and Toaster", "Kettle and Toaster Cover"]),
    "the category knows what a thing is": (
        "kettle",
        [
            {"title": "Acme Kettle Deluxe Edition", "category": "Kitchen > Kettles"},
            {"title": "Acme Kettle Descaler", "category": "Kettles > Kettle Care"},
        ],
    ),
    "only the last of a list of levels is the category's name": (
        "kettle",
        [
            {"title": "Acme Travel Kettle", "categories": ["Kettles", "Travel"]},
            {"title": "Kettle Lid", "categories": ["Kettles", "Lids"]},
        ],
    ),
    "a brand's words are not the brand": (
        "bag",
        [{"title": "Beach Bag", "brand": "Acme"}, {"title": "Bag Hook", "brand": "Bag Works"}],
    ),
    "the word before others of its stem": ("flooring", ["Oak Flooring Underlay", "Oak Floor"]),
    "popularity among equals": (
        "kettle",
        [{"title": f"Kettle {name}1", "popularity": 12 - at} for at, name in enumerate("ABC")],
    ),
    "popularity does not beat the thing": (
        "kettle",
        ["Acme Kettle", {"title": "Kettle Lid", "popularity": 1_000_000}],
    ),
    "out of stock last": (
        "kettle",
        [
            {"title": "Teapot", "description": LONG + " Goes with a kettle."},
            {"title": "Kettle", "availability": "out_of_stock", "popularity": 99},
        ],
    ),
    "signs tell languages apart": ("c++ primer", ["C++ Primer, Fifth Edition", "C# Primer"]),
    "a size with its units between, and then turned": (
        "4x8 plywood",
        ["Sanded 4 ft. x 8 ft. Plywood", "Sanded 8 ft. x 4 ft. Plywood"],
    ),
    "a thing that runs on into its specifications": (
        "laptop",
        [
            'Acme 14" Laptop Intel Core i7 16GB RAM 512GB SSD Backlit Keyboard Windows 11 Home',
            "Laptop Bag",
        ],
    ),
    "a kit of the thing": (
        "drill",
        [
            "Acme 18V Lithium-Ion Cordless 1/2 in. Drill/Driver Kit with 2 Batteries and Charger",
            "Drill Bit",
        ],
    ),
    "the thing in another spelling before its accessories": (
        "chain saw",
        [
            "Acme 16 in. Electric Chain Saw",
            "Acme 18 in. 42cc 2-Cycle Easy Start Gas Chainsaw with Carrying Case",
            "Chain Saw Oil",
        ],
    ),
    "w/ is with": (
        "battery",
        ["Acme 18V Lithium Battery", "Acme Battery Charger", "Acme Drill 500 w/ Battery"],
    ),
    "a number that may be two comes behind one that is sure": (
        "3/4 in. pipe",
        ["Acme Straight Copper 3/4 in. Pipe", "PVC Schedule 40 3/4 in. Pipe"],
    ),
    "a version keeps its zero": ("python 3.10", ["Acme Guide to Python 3.10", "Acme Python 3.1"]),
}
BY_FULL_FORMULA = {
    "words together, then near, then reversed, then apart",
    "the thing in another spelling before its accessories",
}
EMBEDDED_ONLY = pytest.mark.embedded_only("relevance")


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, marks=EMBEDDED_ONLY) if case in BY_FULL_FORMULA else case
        for case in ORDERS
    ],
)
def test_order(aisle, case):
    ranks_in_order(aisle, *ORDERS[case])


def test_where_the_noun_comes_first_the_thing_does(aisle):
    ranks_in_order(
        aisle, "kompor", ["Kompor Gas Dua Tungku Hitam", "Tutup Kompor - Kompor Gas"], "id"
    )


def test_a_kind_of_the_thing_comes_before_what_is_made_with_it(aisle):
    milk = "Bauernhof Frische Haltbare Vollmilch 3,5% Fett 1 l"
    others = ["Milch Schokolade", "Duschcreme Milch & Honig 300 ml"]
    found = Shop(aisle, [*others, milk, "Voll Korn"], "de").titles("milch")
    assert (found[0], len(found)) == (milk, 3)


def test_weights_change_the_order_without_a_new_release(aisle):
    shop = Shop(aisle, ["Acme Kettle", {"title": "Kettle Lid", "popularity": 5000}])
    before = shop.search("kettle")
    shop.configure(ranking={"popularity": 5})
    after = shop.search("kettle")
    assert after["release"] == before["release"]
    assert after["hits"] == before["hits"][::-1]
    assert "from 0.001 to 1000" in shop.configure(ranking={"title": 0}, status=1).stderr
    assert "title" in shop.configure(ranking={"titel": 1}, status=1).stderr


def test_an_explanation_adds_up_to_the_score(aisle):
    offers = [
        {"title": "Copper Kettle", "popularity": 30, "description": "A kettle"},
        {"title": "Lid for Kettle", "color": "Copper"},
        {"title": "Jug", "brand": "Copper", "description": "No kettle", "stock": 0},
        {"title": "Copper Boiler", "availability": "out_of_stock"},
    ]
    shop = Shop(aisle, offers, synonyms=[["kettle", "boiler"]])
    hits = shop.search("copper kettle", "--explain")["hits"]
    for why in (hit["explain"] for hit in hits):
        words = sum(word["score"] for word in why["words"])
        factors = math.prod(factor["factor"] for factor in why["factors"])
        assert why["score"] == pytest.approx(words * factors, rel=1e-4)
    scores = [hit["explain"]["score"] for hit in hits]
    assert scores == sorted(scores, reverse=True)
    fields = {hit["title"]: [word["field"] for word in hit["explain"]["words"]] for hit in hits}
    assert fields["Lid for Kettle"] == ["attributes", "title"]
    assert fields["Jug"] == ["brand", "description"]
    named = {hit["title"]: {each["name"] for each in hit["explain"]["factors"]} for hit in hits}
    proximity = {"proximity"} if ENGINE == "embedded" else set()
    assert named["Copper Kettle"] == {"thing", "popularity", "whole_title"} | proximity
    assert named["Lid for Kettle"] == {"companion"}
    assert {"synonym", "out_of_stock"} <= named["Copper Boiler"]
    assert "explain" not in shop.search("copper kettle")["hits"][0]


@pytest.mark.slow
def test_public_judgments_score_at_least_the_target(shared_data):
    script = shared_data.parent / "relevance.py"
    printed = subprocess.check_output([sys.executable, script, BINARY], text=True)
    assert float(printed.split()[-1]) >= 0.80
