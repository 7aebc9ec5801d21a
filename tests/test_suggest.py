"""/suggest and `aisle suggest`."""

import json
import random

import pytest

from harness import aisle_in, bearer, problem, wait_until
from steering import apply

SUGGEST = "/v1/catalogs/main/suggest"
KINDS = ("completions", "popular", "brands", "categories")

SHOP = """id,group_id,title,brand,category,price,cost,description
h1,h,Sony wireless headphones black,Sony,Audio > Headphones,100 EUR,secretive,
h2,h,Sony wireless headphones white,Sony,Audio > Headphones,100 EUR,,
h3,,Studio headphone,Sennheiser,Audio > Headphones,300 EUR,,
h4,,Gaming headset,Logitech,Audio > Headsets,50 EUR,,With a heavenly sound
s1,,Sony soundbar,Sony,Audio > Speakers,200 EUR,,
k1,,Heated blanket for winter,Beurer,Home > Bed & Bath,40 EUR,,
k2,,Heated towel rail KX.410-07,Beurer,Home > Bed & Bath,90 EUR,,
k3,,Wi-Fi heater,"<b>""Hot"" & Co</b>",Home > Heating,60 EUR,,
p1,,Phone 13 mini,Pear,Phones,700 EUR,,
"""
TOOLS = """id,title,brand,mpn,sku,price
1,Water pump 1/2 HP,Wayne,,,1 EUR
2,Water heater 40 gal.,Rheem,,,1 EUR
3,Copper pipe 1/2 in. x 10 ft.,Mueller,,,1 EUR
4,Steel pipe 1 1/4 in.,Mueller,,,1 EUR
5,Saw blade 12 in.,Diablo,,,1 EUR
6,Cord 120 V,Husky,,,1 EUR
7,"Bottle 1,5 l",Husky,,,1 EUR
8,Hammer drill DCD796B,Dewalt,,,1 EUR
9,Cordless drill,Dewalt,DCD771C2,77123456,1 EUR
10,Laptop,HP,,AB-100-7,1 EUR
11,Valve 3/8 in.,Wayne,,,1 EUR
"""
POPULAR = ["heated blanket", {"q": "Sony headphones", "weight": 9}, "heavy unicorn", "soundbar"]


def suggest(server, headers=None, **parameters):
    reply = server.get(SUGGEST, headers, **parameters)
    assert reply.status == 200, reply.text
    return reply.json


def values(answer, kind="completions"):
    return [each["value"] for each in answer[kind]]


def everything(answer):
    return [value for kind in KINDS for value in values(answer, kind)]


def assert_counts_are_those_of_searches(server, answer, **shared):
    for kind in KINDS:
        for each in answer[kind]:
            search = {"q": each["value"]}
            if field := {"brands": "brand", "categories": "category"}.get(kind):
                chosen = f"{field} = {json.dumps(each['value'])}"
                own = shared.get("filter")
                search = {"filter": f"({own}) AND {chosen}" if own else chosen}
            found = server.search(**shared | search)
            assert each["count"] == found["total"] > 0, (kind, each, shared)
            assert "relaxed" not in found


def open_shop(aisle, feed=SHOP, language="en", **section):
    aisle.run("import", aisle.write("shop.csv", feed), "--language", language)
    if section:
        apply(aisle, **section)
    return aisle.serve()


def of_titles(aisle, language, *titles):
    rows = "".join(f"{number},{title},1 EUR\n" for number, title in enumerate(titles))
    return open_shop(aisle, "id,title,price\n" + rows, language)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("suggest")) as aisle:
        yield open_shop(aisle, popular_queries=POPULAR)


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    """Among so many offers, few of the tools are in a sample of all."""
    filler = "".join(f"f{number},Filler,Acme,,,1 EUR\n" for number in range(3000))
    with aisle_in(tmp_path_factory.mktemp("tools")) as aisle:
        yield open_shop(aisle, TOOLS + filler)


def test_each_kind_is_suggested_with_its_count(shop):
    answer = suggest(shop, q="HEA")
    assert answer["completions"][0] == {
        "value": "headphones",
        "count": 2,
        "highlight": "<mark>hea</mark>dphones",
    }
    assert set(values(answer)) == {"headphones", "heated", "headset", "heater"}
    assert values(answer, "popular") == ["Sony headphones", "heated blanket"]
    assert values(answer, "categories") == [
        "Audio > Headphones",
        "Audio > Headsets",
        "Home > Heating",
    ]
    assert not answer["corrected"]
    assert values(suggest(shop, q="s"), "brands") == ["Sony", "Sennheiser"]
    assert values(suggest(shop, q="bath"), "categories") == ["Home > Bed & Bath"]


@pytest.mark.parametrize(
    ("typed", "completions"),
    [
        ("sony hea", ["sony headphones"]),
        ("  Sony   HEA", ["sony headphones"]),
        ("heated b", ["heated blanket"]),
        ("heated be", ["heated bed", "heated beurer"]),
        ("heated ", ["heated towel", "heated blanket"]),
        ("blanket ", ["blanket heated", "blanket winter"]),
        ("blanket for w", ["blanket for winter"]),
        ("gaming ", ["gaming headset"]),
        ("heav", ["heavenly"]),
        ("kx", ["kx", "kx.410-07"]),
        ("KX410", ["kx.410-07"]),
        ("rail kx.41", ["rail kx.410-07"]),
        ("wi-f", ["wi-fi"]),
        ("phone 13 m", ["phone 13 mini"]),
        ("phone 1", ["phone 13"]),
        ("soundbar hea", []),
        ("fo", []),
        ("&", []),
    ],
)
def test_the_last_word_is_completed_among_the_earlier_ones(shop, typed, completions):
    found = values(suggest(shop, q=typed))
    assert (found[:1], sorted(found)) == (completions[:1], sorted(completions))


@pytest.mark.parametrize(
    ("typed", "completions"),
    [
        ("water ", {"water pump", "water heater"}),
        ("water h", {"water heater"}),
        ("pump h", set()),
        ("laptop h", {"laptop hp"}),
        ("pipe ", {"pipe 1/2 in", "pipe 1 1/4 in"}),
        ("pipe 1/", {"pipe 1/2 in"}),
        ("pipe 1 1/", {"pipe 1 1/4 in"}),
        ("pipe 10", {"pipe 10 ft"}),
        ("1/2", {"1/2 hp", "1/2 in"}),
        ("3/8", {"3/8 in"}),
        ("1/2 ", {"1/2 hp", "1/2 in"}),
        ("1/2 i", {"1/2 in"}),
        ("1/2 1/", set()),
        ("pump 12", set()),
        ("cord 1/2", set()),
        ("cord 12", {"cord 120 v"}),
        ("bottle 1.", {"bottle 1,5 l"}),
        ("dcd", {"dcd796b", "dcd771c2"}),
        ("dcd7", {"dcd796b", "dcd771c2"}),
        ("drill DCD77", {"drill dcd771c2"}),
        ("7712", {"77123456"}),
        ("ab-1", {"ab-100-7"}),
    ],
)
def test_measures_and_codes_are_completed_whole(tools, typed, completions):
    answer = suggest(tools, q=typed)
    assert set(values(answer)) == completions
    assert_counts_are_those_of_searches(tools, answer)


@pytest.mark.parametrize(
    ("typed", "kind", "value"),
    [
        ("hedph", "completions", "headphones"),
        ("sony wirle", "completions", "sony wireless"),
        ("wirless hea", "completions", "wireless headphones"),
        ("wirless hedph", "completions", "wireless headphones"),
        ("haedphnoe", "completions", "headphones"),
        ("senhei", "brands", "Sennheiser"),
        ("spaek", "categories", "Audio > Speakers"),
        ("sounb", "popular", "soundbar"),
    ],
)
def test_a_typo_is_tolerated_when_nothing_else_completes(shop, typed, kind, value):
    answer = suggest(shop, q=typed)
    assert (answer["corrected"], values(answer, kind)[:1]) == (True, [value])
    assert "<mark>" in answer[kind][0]["highlight"]
    assert_counts_are_those_of_searches(shop, answer)
    assert everything(suggest(shop, q=typed, relax="false")) == []


def test_a_word_that_completes_is_not_corrected(shop):
    assert not any("head" in value.lower() for value in everything(suggest(shop, q="heat")))
    assert everything(suggest(shop, q="kx.411")) == []


def test_without_text_the_top_ones_are_given(shop):
    answer = suggest(shop, limit=2)
    assert values(answer) == []
    assert values(answer, "popular") == ["Sony headphones", "heated blanket"]
    assert values(answer, "brands") == ["Beurer", "Sony"]
    assert values(answer, "categories") == ["Audio", "Home"]


def test_values_are_escaped(shop):
    (brand,) = suggest(shop, q="hot")["brands"]
    assert brand["value"] == '<b>"Hot" & Co</b>'
    assert brand["highlight"] == "&lt;b&gt;&quot;<mark>Hot</mark>&quot; &amp; Co&lt;/b&gt;"
    (typed,) = suggest(shop, q='<"gaming"> hea')["completions"][:1]
    assert typed["highlight"].startswith("&lt;&quot;<mark>gaming</mark>&quot;&gt;")


def test_only_what_passes_the_filter_is_suggested(shop):
    assert set(everything(suggest(shop, q="hea", filter="price < 45"))) == {
        "heated",
        "heated blanket",
    }
    assert values(suggest(shop, filter='brand = "Sony"'), "brands") == ["Sony"]
    assert suggest(shop, q="so", group="none")["brands"][0]["count"] == 3
    assert shop.post(SUGGEST, {"q": "hea", "filter": "price < 45"}).json["brands"] == []


def test_only_what_the_channel_sells_is_suggested(aisle):
    channels = {"audio": {"currency": "EUR", "public": True}, "trade": {"currency": "EUR"}}
    rules = [{"id": "a", "type": "deny", "channels": ["audio"], "match": {"category": ["Home"]}}]
    server = open_shop(
        aisle, pricing={"channels": channels, "rules": rules}, popular_queries=POPULAR
    )
    answer = suggest(server, q="hea", channel="audio")
    assert not any("heat" in value.lower() for value in everything(answer))
    assert "headset" in values(answer)
    assert_counts_are_those_of_searches(server, answer, channel="audio")
    assert everything(suggest(server, q="beur", channel="audio")) == []
    problem(server.get(SUGGEST, q="hea", channel="trade"), 401)


def test_deleted_offers_and_private_fields_suggest_nothing(aisle):
    filler = "".join(f"f{number},,Filler,Acme,Misc,1 EUR,,\n" for number in range(60))
    server = open_shop(aisle, SHOP + filler, popular_queries=["gaming"])
    assert {"logitech", "Logitech"} == set(everything(suggest(server, q="logi")))
    kept = "".join(line for line in SHOP.splitlines(True) if not line.startswith("h4"))
    aisle.run("import", aisle.write("shop.csv", kept + filler))
    wait_until(lambda: suggest(server)["release"] == 2)
    for typed in ("logi", "logt", "gam", "heaven", "secret", "secrt"):
        assert everything(suggest(server, q=typed)) == [], typed
    assert everything(suggest(server, q="s", filter="cost EXISTS")) == []
    assert "sony" in values(suggest(server, bearer(aisle, "admin"), q="s", filter="cost EXISTS"))


def test_counts_follow_rules_and_synonyms(aisle):
    rules = [
        {"id": "gone", "hide": ["shop/h4"]},
        {"id": "no-rails", "query": {"contains": ["heated"]}, "hide": ["shop/k2"]},
        {"id": "cheap", "category": ["Audio > Headphones"], "filter": "price < 200"},
        {"id": "pinned", "query": "soundbar", "pin": ["shop/p1"]},
    ]
    server = open_shop(aisle, rules=rules, synonyms=[["heater", "blanket"]])
    for typed in ("", "h", "s", "heated "):
        answer = suggest(server, q=typed, limit=20)
        assert everything(answer)
        assert_counts_are_those_of_searches(server, answer)
        assert not {"headset", "Logitech", "Audio > Headsets", "heated towel"} & {
            *everything(answer)
        }
    assert suggest(server, q="soundb")["completions"][0]["count"] == 2


def test_counts_are_those_of_searches_in_a_larger_catalog(aisle):
    rng = random.Random(5)
    words = ["".join(rng.choices("abst", k=rng.randint(4, 7))) for _ in range(400)]
    titles = [rng.sample(words, 3) for _ in range(1500)]
    rows = [
        f"{number},g{number // 2},{' '.join(title)},{rng.choice(words[:40])},"
        f"{rng.choice(words[:5])} > {rng.choice(words[:20])},{rng.randint(1, 99)} EUR\n"
        for number, title in enumerate(titles)
    ]
    server = open_shop(aisle, "id,group_id,title,brand,category,price\n" + "".join(rows))
    for title in rng.sample(titles, 25):
        typed = " ".join([*title[: rng.randint(0, 2)], title[2][: rng.randint(1, 3)]])
        assert values(suggest(server, q=typed)), typed
        shared = rng.choice([{}, {"group": "none"}, {"filter": "price < 30"}])
        answer = suggest(server, q=typed, relax="false", **shared)
        assert all(value.startswith(typed) for value in values(answer))
        assert_counts_are_those_of_searches(server, answer, **shared)


@pytest.mark.parametrize(
    ("language", "titles", "typed", "completions"),
    [
        ("vi", ["Đồng hồ nam", "Cá đóng hộp"], "dong h", {"đồng hồ", "đóng hộp"}),
        ("vi", ["Đồng hồ nam", "Cá đóng hộp"], "do", {"đồng", "đóng"}),
        ("de", ["Große Mütze", "Fußball"], "mue", {"mütze"}),
        ("de", ["Große Mütze", "Fußball"], "fuss", {"fußball"}),
        ("de", ["Große Mütze", "Fußball"], "grosse m", {"große mütze"}),
        ("tr", ["IŞIKLI Ayna", "İnce Kazak"], "isikli a", {"ışıklı ayna"}),
        ("tr", ["IŞIKLI Ayna", "İnce Kazak"], "ayna is", {"ayna ışıklı"}),
        ("tr", ["Isana Pamuk", "Isıtıcı"], "ısana", {"Isana"}),
        ("tr", ["Isana Pamuk", "Isıtıcı"], "is", {"Isana", "ısıtıcı"}),
        ("tr", ["PHILIPS Ütü", "Ayna"], "philips u", {"PHILIPS ütü"}),
        ("tr", ["Philips Ütü", "Ayna"], "PHILIPS Ü", {"philips ütü"}),
        ("tr", ["Kırmızı Ütü", "Ayna"], "KIRMIZI Ü", {"kırmızı ütü"}),
        ("el", ["Καφές φίλτρου"], "καφ", {"καφές"}),
        ("zh", ["蓝牙耳机", "蓝牙音箱", "耳环"], "蓝牙耳", {"蓝牙耳机"}),
        ("ja", ["ワイヤレスイヤホン"], "ワイヤレスイヤホ", {"ワイヤレスイヤホン"}),
        ("th", ["โทรศัพท์มือถือ", "รองเท้า"], "โทรศั", {"โทรศัพท์"}),
        ("th", ["น้ำตาล", "รองเท้า"], "น้", {"น้ำตาล"}),
    ],
)
def test_completions_are_spelled_as_in_the_catalog(aisle, language, titles, typed, completions):
    server = of_titles(aisle, language, *titles)
    answer = suggest(server, q=typed)
    assert set(values(answer)) == completions
    assert_counts_are_those_of_searches(server, answer)


def test_typed_marks_come_first_and_unspaced_text_goes_on(aisle):
    server = of_titles(aisle, "vi", "Đồng hồ", "Đồng hồ nam", "Cá đóng hộp", "蓝牙耳机")
    assert values(suggest(server, q="đó"))[0] == "đóng"
    assert any(value.startswith("蓝牙耳") for value in values(suggest(server, q="蓝牙")))


@pytest.mark.parametrize(
    ("parameters", "blamed"),
    [
        ({"limit": 0}, "limit"),
        ({"limit": 51}, "limit"),
        ({"q": "a " * 33}, "q"),
        ({"q": "a" * 1025}, "q"),
        ({"filter": "price <"}, "filter"),
        ({"sort": "price"}, "sort"),
    ],
)
def test_wrong_parameters_are_named(shop, parameters, blamed):
    assert problem(shop.get(SUGGEST, **parameters), 400)["parameter"] == blamed


def test_any_text_within_the_limits_is_answered(shop):
    rng = random.Random(1)
    parts = ["sony", "hea", "wirless", "sonysoundbar", " ", " ", "-", '"', "+", "1", "ß", "耳", "ั"]
    texts = ["".join(rng.choices(parts, k=rng.randint(1, 8))) for _ in range(150)]
    for typed in [*texts, "sony " * 32, "sonysoundbar " * 31 + "x", "é" * 512, "\u200b", "*"]:
        suggest(shop, q=typed)


@pytest.mark.parametrize("entry", ["", {"q": "a", "weight": -1}, {"text": "a"}, ["a"], None])
def test_a_wrong_popular_query_is_refused(aisle, entry):
    assert (
        "search.popular_queries[1]" in apply(aisle, popular_queries=["a", entry], status=1).stderr
    )


def test_the_command_lists_them(aisle):
    server = open_shop(aisle, popular_queries=POPULAR)
    page = aisle.run("suggest", "sony", "hea").stdout
    assert ["sony", "headphones", "1"] in [line.split() for line in page.splitlines()]
    assert "Popular query" in page
    printed = aisle.json("suggest", "hea", "--limit", "2")
    assert everything(printed) == everything(suggest(server, q="hea", limit=2))
    assert "typo corrected" in aisle.run("suggest", "hedph").stdout
    assert "Nothing matches" in aisle.run("suggest", "zzz").stdout
