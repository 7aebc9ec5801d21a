"""The parameter `highlight`, and what the command's page says of relaxing and scores."""

import csv
import html
import io
import random
import re

import pytest

from harness import aisle_in, bearer, problem
from steering import apply

HOSTILE = """<script>alert("x") Tom & Jerry's <mark>mug"""
FILLER = "Nothing of interest is said in this sentence. "
OFFERS = [
    {"title": "Running shoes for trail runners", "brand": "Trail Co", "category": "Sport > Shoes"},
    {"title": "Leather couch", "color": "Leather brown", "cost": "leather 5"},
    {"title": "Notebook sleeve"},
    {"title": "Rain coat"},
    {"title": "Valve KX.410-07 brass", "sku": "AB 1234", "gtin": "4006381333931"},
    {"title": "Oil 500 ml, tank 1,5 l"},
    {"title": "Cotton T-Shirt"},
    {"title": "Tee with shirt collar"},
    {"title": "Café crème"},
    {
        "title": html.escape(HOSTILE),
        "brand": '"Q" & <A>',
        "category": "Cups & <i",
        "note": "<img src=x> mug",
    },
    {"title": "Tent", "description": f"Poles. {FILLER * 9}Strong poles and pegs. {FILLER * 9}End."},
    {"title": "Pump XR200B"},
]


def open_shop(aisle, offers, language="en", **section):
    text = io.StringIO()
    names = ["id", "price", *dict.fromkeys(name for offer in offers for name in offer)]
    writer = csv.DictWriter(text, names)
    writer.writeheader()
    writer.writerows({"id": at, "price": "1 EUR"} | offer for at, offer in enumerate(offers))
    aisle.run("import", aisle.write("shop.csv", text.getvalue()), "--language", language)
    if section:
        apply(aisle, **section)
    return aisle.serve()


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    rules = [{"id": "pin", "query": "sleeve coat", "pin": ["shop/3", "shop/1"]}]
    synonyms = [["sofa", "couch"], {"from": "tee", "to": "t shirt"}]
    with aisle_in(tmp_path_factory.mktemp("highlights")) as aisle:
        yield open_shop(aisle, OFFERS, synonyms=synonyms, rules=rules)


def brief(marked):
    return marked.replace("<mark>", "[").replace("</mark>", "]")


def titles(server, **search):
    hits = server.search(highlight=True, **search)["hits"]
    return [brief(hit["highlight"]["title"]) for hit in hits]


def first(server, **search):
    return server.search(**search)["hits"][0]["highlight"]


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("run SHOE", "[Running] [shoes] for trail runners"),
        ("shoes for trail", "Running [shoes] [for] [trail] runners"),
        ("for runners", "Running shoes for trail [runners]"),
        ("lether", "[Leather] couch"),
        ("sofa", "Leather [couch]"),
        ("note book", "[Notebook] sleeve"),
        ("raincoat", "[Rain] [coat]"),
        ("brass unicorn valve", "[Valve] KX.410-07 [brass]"),
        ("kx41007", "Valve [KX.410-07] brass"),
        ("410-07", "Valve KX.[410-07] brass"),
        ("xr200", "Pump [XR200]B"),
        ("0.5l", "Oil [500 ml], tank 1,5 l"),
        ("1500ml", "Oil 500 ml, tank [1,5 l]"),
        ("oil 500", "[Oil] [500] ml, tank 1,5 l"),
        ("tshirt", "Cotton [T-Shirt]"),
        ("cafe", "[Café] crème"),
    ],
)
def test_exactly_what_matched_is_marked(shop, typed, title):
    assert titles(shop, q=typed)[0] == title


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("leather cou", "[Leather] [cou]ch"),
        ("runni", "[Runni]ng shoes for trail runners"),
        ("cre", "Café [crè]me"),
        ("kx41", "Valve [KX.41]0-07 brass"),
    ],
)
def test_of_a_prefix_only_the_typed_part_is_marked(shop, typed, title):
    assert titles(shop, q=typed, prefix=True) == [title]


def test_half_a_synonym_is_no_match(shop):
    assert sorted(titles(shop, q="tee")) == ["Cotton [T]-[Shirt]", "[Tee] with shirt collar"]


def test_the_usual_fields_are_there_whether_they_match_or_not(shop):
    assert first(shop, q="trail", highlight=True, fields=["price"]) == {
        "title": "Running shoes for <mark>trail</mark> runners",
        "brand": "<mark>Trail</mark> Co",
        "categories": ["Sport &gt; Shoes"],
    }
    assert titles(shop, limit=1) == [OFFERS[0]["title"]]
    for search in ({}, {"highlight": False}, {"highlight": "false"}):
        assert "highlight" not in shop.search(q="trail", **search)["hits"][0]


def test_fields_can_be_named(shop):
    assert first(shop, q="ab1234", highlight=["sku"]) == {"sku": "<mark>AB 1234</mark>"}
    assert first(shop, q="04006381333931", highlight="gtin,sku") == {
        "sku": "AB 1234",
        "gtin": "<mark>4006381333931</mark>",
    }
    assert first(shop, q="leather", highlight="true,color")["attributes"] == {
        "color": "<mark>Leather</mark> brown"
    }
    refused = problem(shop.post("/v1/catalogs/main/search", {"highlight": ["price"]}), 400)
    assert refused["parameter"] == "highlight"
    assert "did you mean color" in shop.search(highlight="colr")["warnings"][0]


def test_a_repeated_attribute_is_a_list_and_a_private_one_is_left_out(aisle):
    feed = '{"id": 1, "title": "Bag", "price": "1 EUR", "tag": ["red", "bag"], "cost": "bag"}\n'
    aisle.run("import", aisle.write("shop.jsonl", feed))
    server = aisle.serve()
    for headers in (None, bearer(aisle, "admin")):
        found = server.get(
            "/v1/catalogs/main/search", headers, q="bag", highlight="attributes,cost"
        )
        assert found.json["hits"][0]["highlight"] == {
            "attributes": {"tag": ["red", "<mark>bag</mark>"]}
        }


def test_text_stays_text(shop):
    marked = first(shop, q="script mug q jerrys", highlight="true,note")
    assert marked == {
        "title": "&lt;<mark>script</mark>&gt;alert(&quot;x&quot;) Tom &amp; "
        "<mark>Jerry&#39;s</mark> &lt;mark&gt;<mark>mug</mark>",
        "brand": "&quot;<mark>Q</mark>&quot; &amp; &lt;A&gt;",
        "categories": ["Cups &amp; &lt;i"],
        "attributes": {"note": "&lt;img src=x&gt; <mark>mug</mark>"},
    }


def test_a_description_is_cut_around_its_best_match(shop):
    snippet = brief(first(shop, q="pegs poles", highlight=True)["description"])
    assert re.fullmatch(r"….* Strong \[poles] and \[pegs]\. .*…", snippet)
    assert f" {re.sub(r'[][…]', '', snippet)} " in OFFERS[10]["description"]
    assert 120 < len(snippet) < 170
    assert re.fullmatch(r"Poles\. .*…", first(shop, q="tent", highlight=True)["description"])
    assert re.fullmatch(
        r"….{120,} \[End]\.", brief(first(shop, q="end", highlight=True)["description"])
    )


def test_pinned_hits_are_marked_by_their_text(shop):
    assert titles(shop, q="sleeve coat", match="any") == [
        "Rain [coat]",
        "Leather couch",
        "Notebook [sleeve]",
    ]


@pytest.mark.parametrize(
    ("language", "others", "typed", "title"),
    [
        ("de", ["Milch", "Voll"], "milch", "Frische Voll[milch]"),
        ("de", ["Schuh", "Lauf"], "schuh", "Lauf[schuhe]"),
        ("de", ["Kinder", "Mütze"], "muetze", "Kinder[mütze]"),
        ("de", [], "lederjacke", "[Jacke] aus [Leder]"),
        ("de", [], "fussball", "[Fußball]"),
        ("vi", [], "dong ho", "[Đồng] [hồ] nam"),
        ("tr", [], "ışık", "[IŞIK] ayna"),
        ("zh", [], "耳机", "无线蓝牙[耳机]黑色"),
        ("zh", [], "机", "手[机]"),
        ("ja", [], "イヤホン", "ワイヤレス[イヤホン]ケース"),
        ("th", [], "มือถือ", "เคสโทรศัพท์[มือถือ]สีดำ"),
    ],
)
def test_other_languages(aisle, language, others, typed, title):
    offers = [{"title": text} for text in (re.sub(r"[][]", "", title), *others)]
    assert title in titles(open_shop(aisle, offers, language), q=typed)


def test_whatever_the_text_only_marks_are_added(aisle):
    rng = random.Random(3)
    parts = [
        *"<>&\"' -./",
        " ",
        " ",
        "mug",
        "Größe",
        "amp",
        "lt",
        "4x8",
        "1,5 l",
        "耳机",
        "มือ",
        "İ",
        "ﬁ",
    ]
    texts = [f"a{''.join(rng.choices(parts, k=rng.choice((5, 20, 150))))}z" for _ in range(40)]
    server = open_shop(aisle, [{"title": text[:150], "description": text} for text in texts], "de")
    marks = 0
    for _ in range(40):
        typed = " ".join(rng.choices(parts[9:], k=3))
        for hit in server.search(q=typed, match="any", prefix=True, highlight=True)["hits"]:
            for name in ("title", "description"):
                marked = hit["highlight"][name]
                assert re.fullmatch(r"(?:[^<>\"']|<mark>[^<>\"']+</mark>)*", marked)
                shown = html.unescape(re.sub("</?mark>", "", marked))
                assert shown == hit[name] if name == "title" else shown.strip("…") in hit[name]
                marks += marked.count("<mark>")
    assert marks > 100


def test_the_command_shows_relaxing_scores_and_highlights(aisle):
    aisle.run("import", aisle.write("shop.csv", "id,title,price\n1,Leather couch,1 EUR\n"))
    page = aisle.run("search", "lether", "couch", "--explain", "--highlight", "title").stdout
    assert 'Showing "leather couch" (a typo corrected)' in page
    assert "  title: <mark>Leather</mark> <mark>couch</mark>\n" in page
    why = aisle.json("search", "lether", "couch", "--explain")["hits"][0]["explain"]
    assert re.search(r'\+ [\d.]+ +"couch" in title \(exact\)', page)
    assert why["factors"]
    for factor in why["factors"]:
        assert re.search(rf"x [\d.]+ +{factor['name']}\n", page)
    assert f"  = {why['score']:.4g}\n" in page
    assert '"couch" (fewer words)' in aisle.run("search", "unicorn", "couch").stdout
