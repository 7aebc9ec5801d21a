import math
import random
import statistics

import pytest

from steering import apply, ids, open_shop

JUDGMENTS = "query,id,rating\noled,tv2,3\noled,tv1,1\nkrups,m1,2\nkrups,tv1,0\nzzzz,tv3,1\n"
OLED = 3 / (3 + 1 / math.log2(3))


@pytest.fixture
def shop(aisle):
    return open_shop(aisle)


def evaluate(shop, text, *arguments):
    return shop.json("evaluate", shop.write("judgments.csv", text), *arguments)


def test_the_measures_of_a_small_example(shop):
    report = evaluate(shop, JUDGMENTS + "cable,c1,0\n")
    assert report["ndcg"] == pytest.approx((OLED + 1 + 0) / 3)
    assert (report["recall"], report["zero_result_rate"]) == (0.5, 0.25)
    assert report["by_query"][3] == {"query": "cable", "ndcg": None, "recall": None, "total": 1}
    page = shop.run("evaluate", "judgments.csv").stdout
    assert f"{report['ndcg']:.4f}" in page.splitlines()[1]
    assert page.index("zzzz") < page.index("oled")


@pytest.mark.parametrize("depth", [3, 10])
def test_ndcg_follows_its_definition_on_random_judgments(aisle, depth):
    chance = random.Random(depth)
    words = ["lamp", "desk", "chair", "sofa", "oak", "pine"]
    rows = "".join(f"{i},{' '.join(chance.sample(words, 3))},1 EUR\n" for i in range(40))
    aisle.run("import", aisle.write("a.csv", "id,title,price\n" + rows))
    judged = [(q, str(chance.randrange(50)), chance.randrange(4)) for q in words for _ in range(30)]
    labels = {q: {offer: rating for query, offer, rating in judged if query == q} for q in words}

    def dcg(gains):
        return sum(gain / math.log2(place + 2) for place, gain in enumerate(gains[:depth]))

    expected = statistics.mean(
        dcg([gains.get(hit, 0) for hit in ids(aisle.json("search", q))])
        / dcg(sorted(gains.values(), reverse=True))
        for q, gains in labels.items()
    )
    text = "query,id,rating\n" + "".join(f"{q},{offer},{rating}\n" for q, offer, rating in judged)
    report = evaluate(aisle, text, "--k", depth)
    assert report["ndcg"] == pytest.approx(expected, abs=1e-12)
    assert set(report["missing"]) == {offer for _, offer, _ in judged if int(offer) >= 40}
    assert report["replaced"] == len(judged) - sum(map(len, labels.values()))


@pytest.mark.parametrize(
    "text",
    [
        JUDGMENTS.replace("query,id,rating", "Search Term,Product_ID,GRADE"),
        "\ufeffRatings of May\n\n" + JUDGMENTS.replace(",", ";").replace("3\n", "3,0\r\n;;\n", 1),
        JUDGMENTS.replace(",3", ",3E+00"),
        JUDGMENTS.replace(",", "\t").encode("utf-16"),
        "id,query,docid,rating,final_rating,Source\n"
        + "".join(
            f"7,{q},{offer},9,{rating},Shop\n"
            for q, offer, rating in (row.split(",") for row in JUDGMENTS.split()[1:])
        ),
    ],
)
def test_judgments_as_people_save_them(shop, text):
    assert evaluate(shop, text) == evaluate(shop, JUDGMENTS)


def test_spaces_do_not_split_a_query(shop):
    report = evaluate(shop, "query,id,rating\noled lg,tv2,1\noled\u00a0 lg ,tv1,1\n")
    assert (report["queries"], report["recall"]) == (1, 0.5)


def test_a_product_has_the_best_rating_of_its_offers(shop):
    text = "query,id,rating\nshort,c2,3\nshort,c1,1\nhdmi,cable,1\nhdmi,c1,\n"
    report = evaluate(shop, text)
    assert (report["ndcg"], report["missing"], report["unrated"]) == (1, [], 1)
    report = evaluate(shop, text, "--group", "none")
    assert report["by_query"][0]["ndcg"] == pytest.approx(1 / (3 + 1 / math.log2(3)))
    assert report["missing"] == ["cable"]
    assert "1 judged id" in shop.run("evaluate", "judgments.csv", "--group", "none").stdout


def test_an_id_of_two_sources_needs_its_source(shop):
    shop.run("import", shop.write("other.csv", "id,title,price\nm1,Mug,1 EUR\n"))
    path = shop.write("judgments.csv", JUDGMENTS)
    assert "--source" in shop.run("evaluate", path, status=2).stderr
    assert evaluate(shop, JUDGMENTS, "--source", "shop")["recall"] == 0.5


def test_a_change_is_compared_before_and_after_it_is_applied(shop):
    rules = "rules: [{id: a, query: zzzz, pin: shop/tv3}, {id: b, hide: shop/m1}]"
    tried = evaluate(shop, JUDGMENTS, "--config", shop.write("bare.yaml", rules))
    assert [entry["change"] for entry in tried["by_query"]] == [0, -1, 1]
    assert (tried["helped"], tried["hurt"]) == (1, 1)
    assert tried["baseline"]["ndcg"] == evaluate(shop, JUDGMENTS)["ndcg"]
    whole = shop.write("whole.yaml", f"search: {{{rules}}}")
    assert evaluate(shop, JUDGMENTS, "--config", whole) == tried
    assert "search" not in shop.json("config")

    shop.run("apply", whole)
    assert evaluate(shop, JUDGMENTS, "--against", 0) == tried
    page = shop.run("evaluate", "judgments.csv", "--against", 0).stdout
    assert page.index("Helped") < page.index("zzzz") < page.index("Hurt") < page.index("krups")
    apply(shop)
    assert evaluate(shop, JUDGMENTS, "--against", 2)["baseline"]["ndcg"] == tried["ndcg"]


def test_refused_queries_and_failed_plugins_are_warned_of(shop):
    apply(shop, plugins=[{"name": "p", "source": "function rewrite() error('no') end"}])
    report = evaluate(shop, f"query,id,rating\n{'a ' * 600},m1,1\nkrups,m1,1\n")
    assert report["zero_result_rate"] == 0.5
    assert "counts as finding nothing" in report["warnings"][0]
    assert "the plugin p was skipped" in report["warnings"][1]


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("query,id\na,b\n", [], "found no header"),
        ("query,id,rating\n", [], "no row has a rating"),
        ("query,id,rating\n\na,b,good\n", [], 'j.csv:3: the rating "good"'),
        ("query,id,rating\na,b,NaN\n", [], "no number from 0 up"),
        ("query,id,rating\na,b,-1\n", [], "no number from 0 up"),
        ("query,id,rating\n,b,1\n", [], "the query is missing"),
        ("query,id,rating\na,,1\n", [], "the id is missing"),
        ("query,id,rating\na,b,2,5\n", [], "more cells than the header"),
        (JUDGMENTS, ["--against", 9], "no revision 9"),
        (JUDGMENTS, ["--k", 0], "from 1 to 1000"),
        (JUDGMENTS, ["--channel", "nowhere"], "nowhere"),
        (JUDGMENTS, ["--config", "wrong.yaml"], "wrong.yaml: search.rules"),
    ],
)
def test_wrong_input_is_named(shop, text, arguments, message):
    shop.write("wrong.yaml", "search: {rules: [{id: a}]}")
    assert message in shop.run("evaluate", shop.write("j.csv", text), *arguments, status=2).stderr
