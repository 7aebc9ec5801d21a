"""What a hardware shop's customers type, against titles as its suppliers write them."""

import random

import pytest

from shopping import Shop

CORD = "Voltar 50 ft. 12-Gauge Heavy Duty Outdoor Extension Cord, Orange"
GRILL = "Emberly 4-Burner Propane Gas Grill in Stainless Steel w/ Side Shelf"
HOSE = "Raindance 5/8 in. x 50 ft. Garden Hose"
HEAT_GUN = "Torq 1500-Watt Dual Temperature Heat Gun"
SAW = "Torq 15 Amp 7-1/4 in. Corded Circular Saw"
FRIDGE = "Polaris 18 cu. ft. Top Freezer Refrigerator in White"
BULB = "Lumo 60-Watt Equivalent A19 LED Light Bulb (4-Pack)"
BIT = "Torq 1/8 in. Titanium Drill Bit"
CHAINSAW = "Torq 18 in. 42cc Gas Chainsaw"
DRILL = "Torq 20V Cordless Drill/Driver Kit TCD771C2"
PIPE = "PVC Schedule 40 3/4 in. Pipe"
SCREW = "Holdfast #8 1/2 in. Zinc Screw"
NAIL = "Holdfast 1½ in. Finish Nail"
VALVE = "Brass ¾ in. Ball Valve"
LINE = "Greenway .065 in. Trimmer Line"
WIRE = "Arco 0.080 in. Welding Rod"
STUD = "2 in. x 4 in. x 96 in. Whitewood Stud"
LOOSE = "Stud Finder with 2 Modes and 4 Lights"
VANITY = "Bathly 24 in. W x 18 in. D Vanity"
SWITCH = "Voltar 3-Way Rocker Switch"
FAUCET = "Bathly Two Handle Faucet"
LADDER = "Upright 6 ft. Step Ladder"
COOLER = "Polaris 12,000 BTU Window Air Conditioner"
HEATER = "Emberly 30K BTU Patio Heater"
TANK = "Emberly 40 Gal. Water Tank"
SHOWER = "Bathly Rain Showerhead with Swivel Head"
GOODS = [
    *(CORD, GRILL, HOSE, HEAT_GUN, SAW, FRIDGE, BULB, BIT, CHAINSAW, DRILL, PIPE, SCREW, NAIL),
    *(VALVE, LINE, WIRE, STUD, LOOSE, VANITY, SWITCH, FAUCET, LADDER, COOLER, HEATER, TANK, SHOWER),
    # Commoner words, each one letter from one of those.
    *(f"Cold Home Head Drill Stand N{number}" for number in range(15)),
]


@pytest.fixture
def ask(aisle):
    """The titles and the relaxation for a query."""
    Shop(aisle, GOODS)
    server = aisle.serve()

    def answer(q, **options):
        found = server.search(q=q, **options)
        return [hit["title"] for hit in found["hits"]], found.get("relaxed")

    return answer


def relaxes(ask, cases):
    for typed, title, meant, reason in cases:
        titles, relaxed = ask(typed)
        assert (titles[:1], relaxed) == ([title], {"q": meant, "reason": reason}), typed
        assert ask(typed, relax="false") == ([], None), typed


def test_a_real_word_is_not_blamed_for_an_unknown_one(ask):
    relaxes(
        ask,
        [
            ("xyz cord", CORD, "cord", "fewer_words"),
            ("bbq grill", GRILL, "grill", "fewer_words"),
            ("soaker hose", HOSE, "hose", "fewer_words"),
            ("heat shrinker", HEAT_GUN, "heat", "fewer_words"),
            ("cordless grill", GRILL, "grill", "fewer_words"),
            ("4 x 96 stud xyzzy", STUD, "4 x 96 stud", "fewer_words"),
        ],
    )
    steps = {"q": "grill", "reason": "fewer_words", "steps": ["typo", "fewer_words"]}
    assert ask("bbq grilll") == ([GRILL], steps)


def test_words_that_ran_together_or_apart_may_have_endings_and_typos(ask):
    relaxes(
        ask,
        [
            ("lightbulbs", BULB, "light bulbs", "split"),
            ("drillbits", BIT, "drill bits", "split"),
            ("gardenhoze", HOSE, "garden hose", "typo"),
            ("gradenhose", HOSE, "garden hose", "typo"),
            ("chian saw", CHAINSAW, "chainsaw", "typo"),
            ("rain showr head", SHOWER, "rain showerhead", "typo"),
            ("2x4stud", STUD, "2x4 stud", "split"),
            ("20vdrill", DRILL, "20v drill", "split"),
            ("40 galon tank", TANK, "40 gallon tank", "typo"),
            ("shower head", SHOWER, "showerhead", "joined"),
            ("2x4 white wood", STUD, "2x4 whitewood", "joined"),
        ],
    )


def test_an_unknown_word_may_be_the_start_of_one_unless_it_is_alone(ask):
    relaxes(
        ask,
        [
            ("ext cord", CORD, "extension cord", "prefix"),
            ("circ saw", SAW, "circular saw", "prefix"),
            ("white refrig", FRIDGE, "white refrigerator", "prefix"),
            ("refrig valve", VALVE, "valve", "fewer_words"),
        ],
    )
    assert ask("refrig") == ([], None)
    assert ask("refrig", prefix="true") == ([FRIDGE], None)


def test_a_code_with_another_suffix_is_near_and_says_so(ask):
    relaxes(
        ask,
        [
            ("tcd771c9", DRILL, "tcd771c", "fewer_words"),
            ("tcd771b", DRILL, "tcd771", "fewer_words"),
            ("TCD771C2-UK", DRILL, "TCD771C2", "fewer_words"),
        ],
    )
    assert ask("771c2") == ([DRILL], None)
    assert ask("tcd772c2") == ask("c2") == ([], None)


SPELLINGS = {
    PIPE: ["3/4 in. pipe", "schedule 40 pipe", "schedule 40 3/4", '¾" pipe'],
    SCREW: ["1/2 in screw", "#8 screw", "#8 1/2 in.", "½ inch screw", "half inch screw"],
    NAIL: ["1-1/2 in. nail", "1.5 nail", "1 ½in", "1½"],
    VALVE: ["3/4 valve", '.75" valve'],
    LINE: ["0.065 line", ".065", "065 line"],
    WIRE: [".08 rod", "0.080", ".080 in"],
    STUD: ["2x4", "2x4s", "2x4's", "2 x 4 stud", "2x4x96", "2 by 4", "2x4x96 in"],
    VANITY: ["24x18 vanity", "24 in. w x 18 in. d"],
    SWITCH: ["three way switch", "three-way"],
    FAUCET: ["2 handle faucet", "2-handle"],
    LADDER: ["six foot ladder"],
    CORD: ["12 awg cord", "12ga", "12 gauge"],
    FRIDGE: ["18 cu ft", "18cuft", "18 cubic feet", "18 cu.ft. refrigerator"],
    COOLER: ["12k btu", "12k air conditioner", "12000btu"],
    HEATER: ["30000 btu", "30k heater"],
    GRILL: ["grill w/ shelf", "grill w/shelf", "grill with shelf"],
}


def test_sizes_and_numbers_are_found_however_they_are_written(ask):
    for title, spellings in SPELLINGS.items():
        for typed in spellings:
            assert ask(typed) == ([title], None), typed
    assert ask("8.5 screw", relax="false") == ask("65 line", relax="false") == ([], None)
    assert ask("2x4 finder")[0] == [LOOSE]


def test_any_jumble_of_such_pieces_finds_the_title_that_it_is(aisle):
    pieces = (
        "1 2 40 0 .5 3/4 ½ ⁄ x k w/ w/o # in cu ft s - . / % tcd saw two น \u0e49 \u0e4d า ๖ り"
    )
    chance = random.Random(5)
    titles = {
        "saw " + "".join(chance.choices([*pieces.split(), *" " * 8], k=8)).strip()
        for _ in range(150)
    }
    Shop(aisle, [{"title": title, "id": f"n{at}"} for at, title in enumerate(sorted(titles))])
    server = aisle.serve()
    for at, title in enumerate(sorted(titles)):
        found = server.search(q=title, relax="false", filter=f'id = "n{at}"', highlight="title")
        assert found["total"] == 1, title
        assert server.search(q=title + "q zzz")["relaxed"]["reason"] == "fewer_words", title


def test_rules_fire_past_stop_words_and_on_corrected_words(aisle):
    rules = [
        {"id": "exact", "query": "garden hose", "redirect": "/hoses"},
        {"id": "swap", "query": {"contains": "ladder"}, "replace_words": "stud finder"},
        {"id": "cheap", "query": {"contains": "cheap"}, "remove_words": True},
    ]
    shop = Shop(aisle, [HOSE, LADDER, LOOSE], rules=rules, stop_words=["buy", "new"])
    for typed in ["buy garden hose", "garden new hose", "gardn hose", "buy gardenhose"]:
        found = shop.search(typed)
        assert (found["redirect"], found["total"]) == ("/hoses", 1), typed
    assert "rules" not in shop.search("gardn hose", "--relax=false")
    assert shop.search("laddre")["rewritten"] == "stud finder"
    assert shop.search("cheap laddre")["rewritten"] == "laddre"
