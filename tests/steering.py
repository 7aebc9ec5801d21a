"""A small shop, and ways to steer its searches."""

import json

from harness import wait_until

SHOP = """id,group_id,title,brand,category,color,price,availability,cost
tv1,,Bravia television,Sony,Video > TV > LED,black,500.00 EUR,in_stock,300
tv2,,Oled television,LG,Video > TV > OLED,black,900.00 EUR,in_stock,850
tv3,,Small television,Sony,Video > TV > LED,white,100.00 EUR,in_stock,90
tv4,,Old television,Grundig,Video > TV,brown,50.00 EUR,out_of_stock,10
c1,cable,Hdmi cable short,Hama,Video > Cables,red,5.00 EUR,in_stock,1
c2,cable,Hdmi cable long,Hama,Video > Cables,blue,9.00 EUR,in_stock,2
m1,,Café machine,Krups,Kitchen,black,80.00 EUR,in_stock,40
"""


def open_shop(aisle):
    aisle.run("import", aisle.write("shop.csv", SHOP))
    return aisle


def apply(aisle, *arguments, status=0, pricing=None, **section):
    document = {"search": section} | ({"pricing": pricing} if pricing else {})
    path = aisle.write("search.json", json.dumps(document))
    return aisle.run("apply", path, *arguments, status=status)


def follow(aisle, server, rules=(), **section):
    """Applies the section, and waits until the server has it."""
    mark = f"mark{aisle.json('config')['revision']}"
    apply(aisle, rules=[*rules, {"id": mark, "query": mark, "redirect": "/"}], **section)
    wait_until(lambda: mark in server.search(q=mark).get("rules", []))


def ids(answer):
    return [hit["id"] for hit in answer["hits"]]


def walk(server, **search):
    """Every hit, by cursor."""
    page = server.search(**search)
    hits = page["hits"]
    while page["next"]:
        page = server.search(**search, cursor=page["next"])
        assert page["hits"]
        hits += page["hits"]
    return hits
