"""Codes, units and languages, on small catalogs and on real ones."""

import pytest

from shopping import Shop, ranks_in_order
from test_feed_shared import CATALOGS

CODES = ["KX.410-07", "KX.410-08", "AB.123.45", "WH-1000XM5"]


@pytest.mark.parametrize("field", ["title", "mpn", "sku", "id"])
def test_a_code_is_found_however_it_is_punctuated(aisle, field):
    offers = [{"title": "Drill", field: code, "brand": code[-2:] + "x"} for code in CODES]
    shop = Shop(aisle, offers)
    for code, spellings in {
        "KX.410-07": ["kx41007", "410-07", "KX.410-07", "kx 410 07", "kx410-07", "41007"],
        "AB.123.45": ["AB12345", "ab-123-45"],
        "WH-1000XM5": ["xm5", "1000xm5", "wh1000xm5", "WH 1000 XM5"],
    }.items():
        for typed in spellings:
            assert [hit[field] for hit in shop.search(typed)["hits"]] == [code], typed
    assert shop.search("KX.410-09")["total"] == shop.search("kx41009")["total"] == 0


def test_a_code_comes_before_one_that_only_has_its_parts(aisle):
    ranks_in_order(aisle, "KX.410-07", ["Acme Drill KX.410-07", "KX.410-08 Drill, 07 Series"])


@pytest.mark.parametrize(
    "typed", ["036000291452", "0036000291452", "00036000291452", "36000291452", "0 36000 29145 2"]
)
def test_a_gtin_matches_however_it_is_padded(aisle, typed):
    offers = [{"title": "Tissues", "gtin": "0036000291452"}, {"title": "Pen", "gtin": "96385074"}]
    assert Shop(aisle, offers).titles(typed) == ["Tissues"]


SAME_AMOUNTS = [
    ["500ml", "500 ml", "500 ML", "0,5 l", "0.5L", "50 cl"],
    ["1,5 l", "1.5l", "1.50 Liters", "1500 ml"],
    ["128GB", "128 gb"],
    ['27"', "27 in.", "27-inch", "27in"],
    ["1-1/2 in.", "1 1/2 inch", '1.5"'],
    ["18-Volt", "18v"],
    ["10x20 cm", "100 mm x 200 mm", "10 × 20cm"],
]


def test_an_amount_equals_its_other_spellings_and_no_other_amount(aisle):
    others = ["Jug 250 ml, 500 pcs", "Jug 15 l", "Jug 1 l 5 pack"]
    shop = Shop(aisle, [f"Jug {amount}" for same in SAME_AMOUNTS for amount in same] + others)
    for same in SAME_AMOUNTS:
        for typed in same:
            found = shop.titles(f"jug {typed}", "--relax=false")
            assert sorted(found) == sorted(f"Jug {amount}" for amount in same), typed


@pytest.mark.parametrize(("language", "found"), [("en", "1500 W"), ("de", "1.5 W")])
def test_the_language_says_whether_a_comma_groups_digits(aisle, language, found):
    assert Shop(aisle, ["1500 W", "1.5 W"], language).titles("1,500 w") == [found]


UNSPACED = {
    "th": ("พัดลมตั้งโต๊ะ16นิ้วสีขาว", "หลอดไฟแอลอีดีแสงขาว", ["พัดลม", "พัดลมสีขาว", "16 นิ้ว"]),
    "zh": (
        "华为无线蓝牙耳机黑色",
        "蓝色无袖牙刷架",
        ["耳机", "蓝牙", "华为耳机", "耳", "无线 耳机"],
    ),
    "ja": (
        "軽量ワイヤレスイヤホン黒",
        "電気ケトル白",
        ["イヤホン", "ワイヤレス", "軽量イヤホン", "ｲﾔﾎﾝ"],
    ),
}


@pytest.mark.parametrize("language", UNSPACED)
def test_words_are_found_without_spaces(aisle, language):
    wanted, other, queries = UNSPACED[language]
    shop = Shop(aisle, [other, wanted, {"title": "X", "description": wanted}], language)
    for typed in queries:
        found = shop.titles(typed, "--relax=false")
        assert found[0] == wanted and other not in found, typed
    assert shop.titles(queries[0]) == [wanted, "X"]


def test_thai_is_found_in_any_order_of_its_marks_and_by_either_digits(aisle):
    standard, apart = "น้ำยาล้างจานกลิ่นมะนาว", "น\u0e4d\u0e49ายาล้างจานกล\u0e48\u0e34นมะนาว"
    shop = Shop(aisle, [standard, apart, "พัดลม ๑๖ นิ้ว"], "th")
    for typed in [standard, apart, "น้ำยา", "น\u0e4d\u0e49ายา", "น\u0e49\u0e4dา", "กลิ่น"]:
        assert sorted(shop.titles(typed, "--relax=false")) == sorted([standard, apart]), typed
    assert shop.titles("16 นิ้ว") == shop.titles("๑๖") == ["พัดลม ๑๖ นิ้ว"]


@pytest.mark.parametrize(
    ("language", "titles", "queries"),
    [
        ("ja", ["青森りんごジュース", "青森リンゴジュース"], ["りんご", "リンゴ", "じゅーす"]),
        ("zh", ["无线蓝牙耳机", "無線藍牙耳機"], ["耳机", "耳機", "藍牙耳機"]),
    ],
)
def test_a_word_is_found_in_the_languages_other_script(aisle, language, titles, queries):
    shop = Shop(aisle, [*titles, "電気"], language)
    for typed in queries:
        assert sorted(shop.titles(typed, "--relax=false")) == sorted(titles), typed


def test_vietnamese_is_found_without_marks_and_exact_marks_come_first(aisle):
    watch, print_ = "Đồng hồ nam dây da chính hãng chống nước", "Đông Hồ"
    shop = Shop(aisle, [watch, print_], "vi")
    assert sorted(shop.titles("dong ho")) == sorted([watch, print_])
    assert shop.titles("đồng hồ") == shop.titles("ĐO\u0302\u0300NG HỒ") == [watch, print_]
    assert shop.titles("đông hồ") == [print_, watch]


def test_turkish_i_with_and_without_its_dot(aisle):
    shop = Shop(aisle, ["IŞIKLI AYAKKABI", "İpek Şal", "Kir Sökücü", "Kır Çiçeği", "IPHONE"], "tr")
    for typed in ["ışıklı", "isikli", "Işıklı", "ayakkabılar", "ayakkabi"]:
        assert shop.titles(typed, "--relax=false") == ["IŞIKLI AYAKKABI"], typed
    for typed in ["ipek", "İPEK", "IPEK"]:
        assert shop.titles(typed, "--relax=false") == ["İpek Şal"], typed
    assert shop.titles("iphone", "--relax=false") == ["IPHONE"]
    assert shop.titles("kır") == shop.titles("KIR") == ["Kır Çiçeği", "Kir Sökücü"]


@pytest.mark.parametrize("language", ["id", "ms"])
def test_indonesian_and_malay_stem_and_keep_the_whole_word_first(aisle, language):
    table = "Set Meja Makan Kayu Jati Minimalis Enam Kursi"
    shop = Shop(aisle, [table, "Kemeja", "Pembersih Lantai"], language)
    assert shop.titles("meja")[0] == table
    assert shop.titles("kemeja")[0] == "Kemeja"
    assert shop.titles("bersih", "--relax=false") == ["Pembersih Lantai"]


def test_german_compounds_are_split_by_the_catalogs_words(aisle):
    titles = ["Frische Milch", "Bio Hafermilch", "Milchreis", "Hafer", "Reis", "Preis", "Apfelsaft"]
    titles += ["Saft aus Äpfeln", "Erdbeersaft", "Erdbeeren", "Orangensaft", "Orange"]
    shop = Shop(aisle, titles, "de")
    assert shop.titles("milch") == ["Frische Milch", "Bio Hafermilch", "Milchreis"]
    assert shop.titles("reis") == ["Reis", "Milchreis"]
    assert {"Erdbeersaft", "Orangensaft"} < set(shop.titles("saft"))
    assert shop.titles("orangen") == ["Orange", "Orangensaft"]
    assert shop.titles("erdbeere") == ["Erdbeeren", "Erdbeersaft"]
    assert shop.titles("hafer milch")[0] == "Bio Hafermilch"
    assert shop.titles("reismilch", "--relax=false") == []
    assert shop.titles("milchhafer", "--relax=false") == []


def test_a_german_compound_finds_its_parts(aisle):
    shop = Shop(aisle, ["Orangensaft", "Saft aus Orangen", "Saft"], "de")
    assert shop.titles("orangensaft") == ["Orangensaft", "Saft aus Orangen"]


def test_german_umlauts_and_sharp_s_may_be_spelled_out(aisle):
    shop = Shop(aisle, ["Käse", "Soße", "Muesli", "Öl", "Feuer"], "de")
    for typed, title in [
        *((typed, "Käse") for typed in ["kaese", "kase", "KÄSE"]),
        *((typed, "Soße") for typed in ["sosse", "SOSSE", "soße"]),
        ("müsli", "Muesli"),
        ("oel", "Öl"),
        ("feuer", "Feuer"),
    ]:
        assert shop.titles(typed, "--relax=false") == [title], typed


def test_german_ranks_both_spellings_of_an_umlaut_alike_and_keeps_ice_from_iron(aisle):
    apples = ["Rote Äpfel aus der Region", "Apfel"]
    shop = Shop(aisle, [*apples, "Eis", "Eisen", "Eisenpfanne", "Pfanne"], "de")
    assert shop.titles("äpfel") == shop.titles("aepfel") == apples
    assert shop.titles("eis") == ["Eis"]
    assert shop.titles("eisen") == ["Eisen", "Eisenpfanne"]


REAL = {
    "dohome_th.json.gz": ("th", {"ประตู": "ประตู", "สีน้ำ": "สีน้ำ"}),
    "jd_zh_gbk.csv": ("zh", {"剪刀": "剪刀", "不锈钢": "不锈钢"}),
    "tiki_vi.csv.gz": ("vi", {"binh sua": "bình sữa", "nuoc rua": "nước rửa"}),
    "hepsiburada_tr.csv": ("tr", {"sampuan": "ampuan", "GÜNEŞ KREMİ": "güneş"}),
    "rewe_de.csv.gz": ("de", {"kaese": "käse", "honig": "honig", "1,5 l": "1,5"}),
    "brightdata_lazada.csv.gz": ("id", {"untuk": "untuk"}),
}


@pytest.mark.parametrize("name", REAL)
def test_the_first_hits_in_a_real_catalog_have_the_word(aisle, shared_data, name):
    language, queries = REAL[name]
    options = next(options for catalog, options, *_ in CATALOGS if catalog == name)
    aisle.run("import", shared_data / "catalogs" / name, *options.split(), "--language", language)
    for typed, expected in queries.items():
        found = aisle.json("search", "--limit=5", "--", typed)
        assert "relaxed" not in found
        assert [expected in hit["title"].lower() for hit in found["hits"]] == [True] * 5, typed
