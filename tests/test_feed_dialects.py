"""Each shop system's and portal's own kind of feed, read with no map."""

from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent / "fixtures/feeds"

# For each file, every offer that it gives, with the values that show its dialect. None: absent.
EXPECTED = {
    "shopify.csv": {
        "tee/Red%2FWhite/S": {
            "group_id": "tee", "title": "Tee", "description": "Soft & light", "brand": "Loom",
            "price": "20.00", "sale_price": "15.00", "gtin": "4006381333931", "stock": 3,
            "images": ["a.jpg", "b.jpg", "c.jpg"], "@size": "S", "@tags": ["cotton", "summer"],
            "@color": "Red/White",
        },
        "tee/100%25 Blue/M": {
            "title": "Tee", "categories": ["Shirts"], "price": "16.00", "sale_price": None,
            "availability": "out_of_stock", "gtin": None, "images": ["b.jpg", "a.jpg", "c.jpg"],
            "@color": "100% Blue", "@cost_per_item": None,
        },
        "mug": {"availability": "in_stock", "stock": None, "@title": None},
        "ski/166cm": {"availability": "backorder"},
        "ski/171cm": {"title": "Ski", "availability": "in_stock", "@title": "171cm"},
    },
    "woocommerce.csv": {
        "hood-red": {
            "group_id": "hood", "description": "Warm\nand soft", "price": "45.00",
            "sale_price": "40.00", "stock": 7, "categories": ["Clothing > Tops", "Hats, caps"],
            "images": ["red.jpg"], "@color": "Red", "@size": ["S", "M"], "@tags": ["wool", "new"],
        },
        "12": {
            "group_id": "hood", "sku": None, "availability": "backorder", "stock": None,
            "images": ["a.jpg", "b.jpg"], "@color": "Blue", "@size": "M",
        },
        "song": {"group_id": None, "related": ["hood-red"], "@download_1_url": None},
    },
    "magento.csv": {
        "J-S": {
            "group_id": "J", "title": "Jacket S", "description": "Lined", "brand": "Loom",
            "categories": ["Men > Coats/Jackets"], "sale_price": "45.00", "sale_ends": "2027-01-31",
            "images": ["/s.jpg", "/t.jpg"], "@size": "S", "@note": "Warm, dry",
            "@material": ["Wool", "Tex™"],
        },
        "J-M": {
            "price": "52.00", "availability": "out_of_stock", "images": ["/j.jpg"],
            "@color": "Red, dark", "@size": "M",
        },
        "ONLY": {"title": "Lesson", "categories": None},
    },
    "prestashop.csv": {
        "1": {
            "sku": "CH-1", "brand": "Oak", "categories": ["Home > Seats", "Sale"], "price": "99.99",
            "sale_price": "87.49", "sale_ends": "2027-12-31", "@height": "90",
            "images": ["http://a.example/1", "http://a.example/2"], "@tags": ["wood", "oak"],
        },
        "2": {"sale_price": "25.00", "availability": "out_of_stock"},
        "4": {"price": None},
    },
    "yandex.xml": {
        "1": {
            "group_id": "7", "categories": ["Дом > Кухня > Чайники"], "price": "1200.00",
            "sale_price": "900.00", "currency": "RUB", "availability": "out_of_stock",
            "images": ["a.jpg", "b.jpg"], "@объём": "1.7", "@объём_unit": "л", "@цвет": "белый",
        },
        "2": {"title": "Утюг Пар X1", "brand": "Пар", "mpn": "P-1", "categories": ["Петля"]},
    },
    "heureka.xml": {
        "A1": {
            "group_id": "A", "price": "1299.50", "categories": ["Dům > Konvice"], "brand": "Var",
            "availability": "in_stock", "images": ["a.jpg", "b.jpg"], "@barva": "bílá",
        },
        "A2": {"availability": "preorder", "@barva": "modrá", "@objem": "0,3 l", "@vzor": None},
    },
    "ceneo.xml": {
        "5": {
            "link": "https://sklep.example/5?a=1&b=2", "price": "129.00", "brand": "Volt",
            "categories": ["Komputery > Zasilacze"], "mpn": "V-65", "gtin": "4006381333931",
            "images": ["a.jpg", "b.jpg"], "stock": 4, "@moc": "65W",
        },
        "6": {"availability": "backorder"},
    },
    "skroutz.xml": {
        "8": {
            "price": "19.90", "categories": ["Ρούχα > Μπλούζες"], "availability": "backorder",
            "images": ["a.jpg", "b.jpg"], "@size": ["S", "M"],
        },
        "9": {"availability": "out_of_stock"},
    },
    "awin.csv": {
        "101": {
            "sku": "S-1", "link": "https://track.example/1", "categories": ["Sport > Shorts"],
            "price": "40.00", "sale_price": "30.00", "currency": "GBP", "@size": "M",
            "images": ["a.jpg", "b.jpg"],
        },
        "102": {"categories": ["Clothing"], "availability": "out_of_stock"},
    },
    "awin.xml": {
        "101": {
            "sku": "S-1", "title": "Shorts", "brand": "Acme", "link": "https://track.example/1",
            "categories": ["Sport > Shorts"], "price": "40.00", "sale_price": "30.00",
            "currency": "GBP", "images": ["a.jpg"],
        },
        "102": {"categories": ["Clothing"], "availability": "out_of_stock"},
    },
}  # fmt: skip


def value_of(offer, name):
    found = offer.get("attributes", {}).get(name[1:]) if name[0] == "@" else offer.get(name)
    return None if found == [] else found


@pytest.mark.parametrize("name", EXPECTED)
def test_a_dialect_needs_no_map(aisle, name):
    report = aisle.json("import", FIXTURES / name, "--currency", "EUR")
    offers = {offer["id"]: offer for offer in aisle.export()}
    assert report["sources"][0]["rejected"] == 0
    assert offers.keys() == EXPECTED[name].keys()
    for key, expected in EXPECTED[name].items():
        assert {field: value_of(offers[key], field) for field in expected} == expected


def test_unpublished_offers_are_counted_aloud(aisle):
    result = aisle.run("import", FIXTURES / "shopify.csv", "--currency", "EUR")
    assert "shopify: left out 2 unpublished or draft offers" in result.stderr


def test_shopify_s_newer_headers_read_the_same(aisle):
    feed = aisle.write(
        "shop.csv",
        "Title,URL handle,Option1 name,Option1 value,Price,Compare-at price,Product image URL\n"
        "Tee,tee,Size,S,5.00,7.00,a.jpg\n,tee,,M,6.00,,\n",
    )
    aisle.run("import", feed, "--currency", "EUR")
    assert [(o["id"], o["title"], o["price"], o["images"]) for o in aisle.export()] == [
        ("tee/M", "Tee", "6.00", ["a.jpg"]),
        ("tee/S", "Tee", "7.00", ["a.jpg"]),
    ]


def test_a_map_of_type_and_parent_gives_a_translated_woocommerce_file_its_variations(aisle):
    feed = aisle.write(
        "shop.csv",
        "ID,Typ,Name,Preis,Kategorien,Eltern\n1,variable,Hemd,,Mode,\n2,variation,Hemd S,9,,id:1\n",
    )
    pairs = ["type=Typ", "parent=Eltern", "price=Preis", "categories=Kategorien"]
    aisle.run("import", feed, "--currency", "EUR", *(f"--map={pair}" for pair in pairs))
    assert [(o["id"], o["group_id"], o["categories"]) for o in aisle.export()] == [
        ("2", "1", ["Mode"])
    ]


def test_a_translated_published_column_of_woocommerce_is_no_attribute(aisle):
    rows = "1,variable,Hemd,,,1\n2,variation,Hemd S,9,id:1,1\n3,simple,Hut,5,,0\n"
    feed = aisle.write("shop.csv", f"ID,Typ,Name,Preis,Eltern,Sichtbar\n{rows}")
    pairs = ["type=Typ", "parent=Eltern", "price=Preis", "published=Sichtbar"]
    aisle.run("import", feed, "--currency", "EUR", *(f"--map={pair}" for pair in pairs))
    assert [offer["attributes"] for offer in aisle.export()] == [{"type": "variation"}]


def test_columns_called_type_and_parent_make_no_woocommerce_file(aisle):
    aisle.run("import", aisle.write("a.csv", "id,sku,type,parent,name,price\n1,S,a,b,Hat,5 EUR\n"))
    assert [offer["id"] for offer in aisle.export()] == ["1"]


def test_a_parent_may_be_many_chunks_from_its_variations(aisle):
    count = 6000
    rows = [f"{i + count},variation,V{i},5,id:{i},{'x' * 400}" for i in range(count)]
    rows += [f"{i},variable,P{i},,," for i in range(count)]
    rows.append(f"{3 * count},variation,Bad,ask,id:1,")
    feed = aisle.write("shop.csv", "ID,Type,Name,Regular price,Parent,Note\n" + "\n".join(rows))
    result = aisle.run("import", feed, "--currency", "EUR")
    assert f'shop.csv:{2 * count + 2}: price "ask"' in result.stderr
    assert {o["id"]: o["group_id"] for o in aisle.export()} == {
        str(i + count): str(i) for i in range(count)
    }


def test_magento_paths_may_have_bars_between_them(aisle):
    rows = ["A,,Saw,Shop/Tools|Shop/Garden/Wood", 'B,,Axe,"Shop/In|Out,Shop/Sale"']
    path = aisle.write("a.csv", "\n".join(["sku,store_view_code,name,categories", *rows]))
    aisle.run("import", path, "--currency=EUR")
    found = [offer["categories"] for offer in aisle.export()]
    assert found == [["Tools", "Garden > Wood"], ["In|Out", "Sale"]]
