"""A shop's database under random concurrent writes, and its comparison with `export`.

create_shop(database)
with Churn(database, announce=push_ids) as churn:
    churn.advance()     # between kills, restarts and the like
assert_in_step(aisle, database)
"""

import os
import random
import threading
import time
from contextlib import closing
from decimal import Decimal

from database_servers import DATABASE_ERRORS
from harness import wait_until

SEED = int(os.environ.get("AISLE_SEED", "1"))
BRANDS = 8
WORDS = ["red", "blue", "linen", "wool", "shirt", "café", "kettle", '27"', "l'été", "a\\b", "靴"]
FIELDS = ("title", "price", "stock", "brand", "images")
WATCH = {
    "products": "id",
    "images": "product_id",
    "brands": "SELECT id FROM products WHERE brand_id = $1",
}


def shop_query(database):
    gather = {"postgres": "array_agg", "mysql": "JSON_ARRAYAGG"}[database.kind]
    return f"""SELECT p.id, p.title, p.price, p.stock, b.name AS brand, p.updated_at,
        (SELECT {gather}(url ORDER BY url) FROM images i WHERE i.product_id = p.id) AS images
        FROM products p JOIN brands b ON b.id = p.brand_id WHERE p.stock >= 0"""


def shop_source(database, **settings):
    """The settings that all sources with a `query` share."""
    return {"url": database.url, "query": shop_query(database), "currency": "EUR"} | settings


def create_shop(database, count=200):
    moment = {"postgres": "timestamptz", "mysql": "datetime(6)"}[database.kind]
    brands = ", ".join(f"({i}, 'Brand {i}')" for i in range(BRANDS))
    products = ", ".join(f"({i}, 'Shirt {i}', 10.50, 5, {i % BRANDS})" for i in range(count))
    database.execute(
        "CREATE TABLE brands (id int PRIMARY KEY, name varchar(100) NOT NULL)",
        f"""CREATE TABLE products (id int PRIMARY KEY, title varchar(200), price decimal(10, 2),
            stock int, brand_id int, updated_at {moment} NOT NULL DEFAULT CURRENT_TIMESTAMP(6))""",
        "CREATE TABLE images (id int PRIMARY KEY, product_id int NOT NULL, url varchar(200))",
        "CREATE INDEX by_time ON products (updated_at, id)",
        "CREATE INDEX by_brand ON products (brand_id)",
        "CREATE INDEX by_product ON images (product_id)",
        f"INSERT INTO brands VALUES {brands}",
    )
    if count:
        database.execute(
            f"INSERT INTO products (id, title, price, stock, brand_id) VALUES {products}"
        )
    if database.kind == "postgres":
        database.execute("ALTER TABLE images REPLICA IDENTITY FULL")


class Writer:
    """One connection's transactions. It notes the products and brands that they may change."""

    def __init__(self, churn, seed):
        self.churn = churn
        self.random = random.Random(seed)
        self.products, self.brands = set(), set()
        self.cursor = None

    def product(self):
        self.products.add(chosen := self.random.randrange(self.churn.keys))
        return chosen

    def title(self):
        return " ".join(self.random.sample(WORDS, 3))

    def price(self):
        return Decimal(self.random.randrange(100, 99999)) / 100

    def update(self, assignment, *values, where="id", key=None):
        self.cursor.execute(
            f"UPDATE products SET {assignment}, updated_at = CURRENT_TIMESTAMP(6) "
            f"WHERE {where} = %s",
            (*values, self.product() if key is None else key),
        )

    def touch(self, key, where="id"):
        if self.churn.touches:
            self.update("stock = stock", where=where, key=key)

    def insert(self):
        self.cursor.execute(
            "INSERT INTO products (id, title, price, stock, brand_id) VALUES (%s, %s, %s, 1, %s)",
            (self.product(), self.title(), self.price(), self.random.randrange(BRANDS)),
        )

    def edit(self):
        self.update("title = %s, brand_id = %s", self.title(), self.random.randrange(BRANDS))

    def reprice(self):
        """A stock below zero takes the product out of the query."""
        lowest = -1 if self.churn.removes else 0
        self.update("price = %s, stock = %s", self.price(), self.random.randrange(lowest, 9))

    def delete(self):
        self.cursor.execute("DELETE FROM products WHERE id = %s", (self.product(),))

    def change_key(self):
        self.update("id = %s", self.product())

    def rename_brand(self):
        self.brands.add(brand := self.random.randrange(BRANDS))
        name = f"Brand {self.random.randrange(10**6)}"
        self.cursor.execute("UPDATE brands SET name = %s WHERE id = %s", (name, brand))
        self.touch(brand, where="brand_id")

    def change_image(self):
        """Adds one, or else removes it or gives it to another product."""
        image, owner = self.random.randrange(self.churn.keys), self.product()
        self.cursor.execute("SELECT product_id FROM images WHERE id = %s FOR UPDATE", (image,))
        before = self.cursor.fetchone()
        if not before:
            url = f"https://shop.example/{image}.jpg"
            self.cursor.execute("INSERT INTO images VALUES (%s, %s, %s)", (image, owner, url))
        elif self.random.random() < 0.5:
            self.cursor.execute("DELETE FROM images WHERE id = %s", (image,))
        else:
            self.cursor.execute("UPDATE images SET product_id = %s WHERE id = %s", (owner, image))
        for product in (owner, *(before or ())):
            self.products.add(product)
            self.touch(product)

    def transact(self, is_late):
        steps = [self.insert, self.edit, self.reprice, self.change_image] * 3 + [self.rename_brand]
        if self.churn.removes:
            steps += [self.delete, self.delete, self.change_key]
        if is_late:
            steps = [self.edit, self.reprice]
        self.cursor.execute("BEGIN")
        try:
            for step in self.random.choices(steps, k=self.random.randint(1, 3)):
                step()
        except DATABASE_ERRORS:  # a key that is taken, or a deadlock
            self.cursor.execute("ROLLBACK")
            return
        if is_late:
            time.sleep(self.churn.late_seconds)
        self.cursor.execute("COMMIT" if self.random.random() < 0.95 else "ROLLBACK")
        self.churn.commits += 1

    def announce(self):
        """Also after a lost connection, when the commit may or may not have happened."""
        for brand in self.brands:
            self.cursor.execute("SELECT id FROM products WHERE brand_id = %s", (brand,))
            self.products.update(row[0] for row in self.cursor.fetchall())
        if self.products and self.churn.announce:
            self.churn.announce([str(product) for product in sorted(self.products)])
        self.products, self.brands = set(), set()

    def work(self, is_late):
        while True:
            try:
                with closing(self.churn.database.connect()) as connection:
                    self.cursor = connection.cursor()
                    self.announce()
                    while not self.churn.ending.wait(0.005):
                        self.transact(is_late)
                        self.announce()
                    return
            except DATABASE_ERRORS:  # the server is being restarted
                if self.churn.abandoned.wait(0.05):
                    return


class Churn:
    """Writes from several threads while it is entered. One holds each transaction open for
    `late_seconds`. `announce(ids)` is called from all of them, after each commit. With `touches`, a
    change of a child row sets its products' `updated_at`. Without `removes`, no offer goes."""

    def __init__(
        self, database, announce=None, *, touches=False, removes=True, late_seconds=0.4, keys=300
    ):
        self.database, self.announce, self.keys = database, announce, keys
        self.touches, self.removes, self.late_seconds = touches, removes, late_seconds
        self.commits = 0
        self.failures = []
        self.ending, self.abandoned = threading.Event(), threading.Event()
        self.threads = [threading.Thread(target=self.work, args=(i,)) for i in range(4)]

    def work(self, number):
        try:
            Writer(self, f"{SEED}/{number}").work(is_late=number == 0)
        except Exception as failure:
            self.failures.append(failure)

    def advance(self, commits=60):
        """Waits for that many more transactions."""
        goal = self.commits + commits
        wait_until(lambda: self.commits >= goal or self.failures)

    def __enter__(self):
        print(f"AISLE_SEED={SEED}")
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, kind, *_):
        self.ending.set()
        if kind:
            self.abandoned.set()
        for thread in self.threads:
            thread.join()
        if self.failures and not kind:
            raise self.failures[0]


def stored_offers(database, fields=FIELDS, where="stock >= 0"):
    """What the catalog should hold, by id. It is worked out here, and not by the shop's query."""
    brands = dict(database.rows("SELECT id, name FROM brands"))
    images = {}
    for product, url in sorted(database.rows("SELECT product_id, url FROM images")):
        images.setdefault(product, []).append(url)
    offers = {}
    for key, title, price, stock, brand in database.rows(
        f"SELECT id, title, price, stock, brand_id FROM products WHERE {where}"
    ):
        values = (title, str(price), stock, brands[brand], images.get(key))
        offer = dict(zip(FIELDS, values, strict=True))
        offers[str(key)] = {field: offer[field] for field in fields}
    return offers


def exported_offers(aisle, fields=FIELDS):
    if aisle.run("export", status=None).status != 0:  # there is no release yet
        return {}
    return {
        offer["id"]: {
            field: offer.get(field) if offer.get(field) != [] else None for field in fields
        }
        for offer in aisle.export()
    }


def assert_in_step(aisle, database, fields=FIELDS, where="stock >= 0", seconds=30):
    """Waits until `export` equals the database, row for row."""
    expected = stored_offers(database, fields, where)
    deadline = time.monotonic() + seconds
    while (found := exported_offers(aisle, fields)) != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    assert found == expected
