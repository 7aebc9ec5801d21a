"""Typos, split and joined words, fewer words, prefixes, synonyms and stop words."""

import pytest

from shopping import Shop

GOODS = [
    "Leather Belt",
    "Steel Bolt",
    "Steel Bolt Cutter",
    "Cordless Screwdriver",
    "Red Wool Scarf",
    "Blue Wool Sofa",
    "Red Silk Tie",
    "Sketchbook",
    "Garden Hose Reel",
    "USB C Lamp",
    "Wi-Fi Doorbell",
    "Oak Shelves",
    "Mark 7 Torch",
    {"title": "Sander", "mpn": "KX4100"},
]


@pytest.fixture
def shop(aisle):
    return Shop(aisle, GOODS)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("scraf", "scarf"),
        ("scaarf", "scarf"),
        ("scrf", "scarf"),
        ("skarf", "scarf"),
        ("csarf", "scarf"),
        ("scrwedrivre", "screwdriver"),
        ("cordlss skrewdriver", "cordless screwdriver"),
        ("RED wol scarff", None),
    ],
)
def test_typos_are_corrected(shop, typed, meant):
    assert shop.relaxed(typed) == ((meant, "typo") if meant else ("RED scarf", "fewer_words"))
    assert shop.titles(typed)[0] == shop.titles(meant or "scarf")[0]
    assert shop.titles(typed, "--relax=false") == []


@pytest.mark.parametrize("typed", ["tye", "skraf", "lethar", "kx4101", "kx410", "scarf1", "sketc"])
def test_too_many_typos_short_words_and_digits_are_not(shop, typed):
    assert (shop.titles(typed), shop.relaxed(typed)) == ([], None)


def test_the_correction_fits_the_other_words(shop):
    assert shop.relaxed("leather balt") == ("leather belt", "typo")
    assert shop.relaxed("balt steel") == ("bolt steel", "typo")
    assert shop.relaxed("balt") == ("bolt", "typo")
    assert shop.relaxed("leather bolt") == ("leather belt", "typo")


def test_a_word_is_not_corrected_into_another_of_the_query(aisle):
    assert Shop(aisle, ["Paper Towel"]).relaxed("towel dowel") == ("towel", "fewer_words")


def test_nothing_is_relaxed_while_something_matches(shop):
    assert (shop.titles("belt"), shop.relaxed("belt")) == (["Leather Belt"], None)


def test_a_filter_that_leaves_nothing_is_not_answered_with_other_words(shop):
    only_bolts = "--filter", 'title = "Steel Bolt"'
    assert shop.titles("belt", *only_bolts) == []
    assert shop.titles("steal", *only_bolts) == ["Steel Bolt"]


def test_a_word_that_is_gone_is_no_correction(aisle):
    filler = [f"Lamp {number}" for number in range(40)]
    assert Shop(aisle, ["Scarf", *filler]).relaxed("scarr") == ("scarf", "typo")
    assert Shop(aisle, ["Scary", *filler]).relaxed("scarr") == ("scary", "typo")


def test_a_merchants_typo_does_not_hide_the_real_thing(aisle):
    sloppy = {"title": "Seat", "description": "Fits any toliet"}
    shop = Shop(aisle, [sloppy, *(f"Toilet {number}" for number in range(30))])
    found = shop.search("toliet")
    assert (found["total"], found["hits"][0]["title"]) == (31, "Seat")
    assert found["relaxed"] == {"q": "toilet", "reason": "typo"}


@pytest.mark.parametrize(
    ("typed", "title", "relaxed"),
    [
        ("sketch book", "Sketchbook", ("sketchbook", "joined")),
        ("sketch-books", "Sketchbook", None),
        ("gardenhose", "Garden Hose Reel", ("garden hose", "split")),
        ("usbc", "USB C Lamp", ("usb c", "split")),
        ("usb-c", "USB C Lamp", None),
        ("wifi", "Wi-Fi Doorbell", None),
        ("wi fi door bell", "Wi-Fi Doorbell", ("wi fi doorbell", "joined")),
        ("mark7", "Mark 7 Torch", ("mark 7", "split")),
        ("belts", "Leather Belt", None),
        ("shelf", "Oak Shelves", None),
        ("the reel for a hose", "Garden Hose Reel", None),
        ('"mark 7"', "Mark 7 Torch", None),
    ],
)
def test_words_are_split_joined_and_inflected(shop, typed, title, relaxed):
    assert (shop.titles(typed), shop.relaxed(typed)) == ([title], relaxed)


def test_the_typed_spelling_comes_before_the_joined_one(aisle):
    shop = Shop(aisle, ["Acme Sketch Book", "Acme Sketchbook"])
    assert shop.titles("sketch book") == ["Acme Sketch Book", "Acme Sketchbook"]
    assert shop.relaxed("sketch book") is None


def test_the_least_useful_words_are_dropped(shop):
    assert shop.relaxed("wool scarf xyzzy") == ("wool scarf", "fewer_words")
    assert shop.titles("red wool sofa") == ["Blue Wool Sofa"]
    assert shop.titles("silk sofa") == ["Blue Wool Sofa"]
    assert shop.titles("xyzzy plugh") == []
    assert shop.titles("for xyzzy") == []
    assert shop.relaxed("mark 7 inch torch") == ("mark 7 torch", "fewer_words")


def test_the_threshold_is_a_setting_and_exact_matches_stay_first(aisle):
    exact = {"title": "Strap", "description": "Not quite a steel belt, but nearly as strong as one"}
    shop = Shop(aisle, [exact, "Steel Bolt", "Leather Belt", "Steel Sink"])
    assert shop.titles("steel belt") == ["Strap"]
    shop.configure(relax={"below": 2})
    assert shop.titles("steel belt") == ["Strap", "Steel Bolt"]
    shop.configure(relax={"below": 2, "typos": False})
    assert shop.titles("steel belt") == ["Strap", "Leather Belt"]
    assert shop.relaxed("steel belt")[1] == "fewer_words"
    shop.configure(relax={"below": 2, "typos": False, "fewer_words": False})
    assert shop.titles("steel belt") == ["Strap"]


def test_a_relaxed_search_pages_slices_and_counts_like_any(aisle):
    offers = [{"title": f"Wool Scarf {number}", "color": f"c{number % 3}"} for number in range(25)]
    Shop(aisle, offers)
    server = aisle.serve()
    search = {"q": "wooll scarf xyzzy", "limit": 10, "facets": "color"}
    pages = [server.search(**search)]
    while pages[-1]["next"]:
        pages.append(server.search(**search, cursor=pages[-1]["next"]))
    assert len({hit["id"] for page in pages for hit in page["hits"]}) == 25
    assert [value["count"] for value in pages[0]["facets"]["color"]] == [9, 8, 8]
    assert sum(server.search(**search, slice=f"{part}/40")["total"] for part in range(40)) == 25


@pytest.mark.parametrize(
    ("typed", "titles"),
    [
        ("sk", ["Sketchbook"]),
        ("steel bolt c", ["Steel Bolt Cutter"]),
        ("shelve", ["Oak Shelves"]),
        ("shelv", ["Oak Shelves"]),
        ("cordles", ["Cordless Screwdriver"]),
        ("kx41", ["Sander"]),
        ("kx-41", ["Sander"]),
        ("scerwd", ["Cordless Screwdriver"]),
        ("sk ", []),
    ],
)
def test_prefix_completes_the_last_word(shop, typed, titles):
    assert shop.titles(typed, "--prefix") == titles


def test_a_whole_word_comes_before_those_that_it_starts(aisle):
    shop = Shop(aisle, ["Acme Steel Pan", "Acme Panel"])
    assert shop.titles("pan", "--prefix") == ["Acme Steel Pan", "Acme Panel"]


def test_synonyms_go_one_way_or_both_and_may_be_phrases(aisle):
    titles = ["Grey Sofa", "Grey Couch", "Tee", "T Shirt", "Fridge", "Ice Box", "Box of Nails"]
    shop = Shop(aisle, titles)
    release = shop.search("sofa")["release"]
    shop.configure(
        synonyms=[["sofa", "couch"], {"from": "tee", "to": ["t shirt"]}, "fridge, ice box"]
    )
    assert shop.search("sofa")["release"] == release
    assert shop.titles("grey sofas") == ["Grey Sofa", "Grey Couch"]
    assert shop.titles("Couch", "--relax=false") == ["Grey Couch", "Grey Sofa"]
    assert shop.titles("coutch") == ["Grey Couch", "Grey Sofa"]
    assert shop.titles("tee") == ["Tee", "T Shirt"]
    assert shop.titles("t-shirt") == ["T Shirt"]
    assert shop.titles("fridge") == ["Fridge", "Ice Box"]
    assert shop.titles("ice box") == ["Ice Box", "Fridge"]
    assert "Fridge" not in shop.titles("box")
    shop.configure(synonyms=["settee, divan => sofa"])
    assert (shop.titles("divan"), shop.relaxed("divan")) == (["Grey Sofa"], None)


@pytest.mark.parametrize("entry", [["sofa"], {"from": "a"}, {"from": "a", "into": "b"}, ["a", "!"]])
def test_a_wrong_synonym_is_named(shop, entry):
    assert "search.synonyms[1]: " in shop.configure(synonyms=[["a", "b"], entry], status=1).stderr


def test_stop_words_are_left_out_unless_they_are_all(aisle):
    shop = Shop(aisle, ["Wool Scarf", "Cheap Trick"], stop_words=["cheap", "Buy"])
    assert shop.titles("buy cheap scarf", "--relax=false") == ["Wool Scarf"]
    assert shop.titles("cheap") == ["Cheap Trick"]
