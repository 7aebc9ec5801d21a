"""Feeds that are sent over HTTP, and their previews."""

import gzip
import io
import json
import socket
import zipfile
from pathlib import Path
from urllib.parse import urlencode

import pytest

from harness import ROOT, aisle_in, bearer, csv_feed, problem, wait_until
from releasing import configure, feed, guards_of, states

GERMAN = "Artikel;Bezeichnung;Betrag;Farbe\nA1;Stuhl;2.450;Rot\nA2;Tisch;1.200;Rot\n"
GERMAN_MAP = {"id": "Artikel", "title": "Bezeichnung", "price": "Betrag"}


class Sender:
    def __init__(self, aisle, server, key, catalog="main"):
        self.aisle, self.server, self.key, self.catalog = aisle, server, key, catalog

    def request(self, action, body, source="acme", **options):
        if isinstance(options.get("map"), dict):
            options["map"] = json.dumps(options["map"])
        path = f"/v1/catalogs/{self.catalog}/sources/{source}/{action}?{urlencode(options)}"
        return self.server.post(path, body.encode() if isinstance(body, str) else body, self.key)

    def send(self, action, body, **options):
        reply = self.request(action, body, **options)
        assert reply.status == 200, reply.text
        return reply.json["sources"][0]

    def preview(self, body, **options):
        return self.send("preview", body, **options)

    def upload(self, body, outcome="released", **options):
        report = self.send("upload", body, **options)
        assert report["status"] == outcome, report
        return report


@pytest.fixture
def sender(aisle, server):
    return Sender(aisle, server, bearer(aisle, "admin"))


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with aisle_in(tmp_path_factory.mktemp("uploads")) as aisle:
        key = bearer(aisle, "admin")
        yield Sender(aisle, aisle.serve(), key)


def zipped(text):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("offers.csv", text)
    return packed.getvalue()


def test_previews_lead_from_a_file_that_fails_to_a_new_catalog(aisle, sender):
    first = sender.preview(GERMAN, file_name="möbel.csv")
    assert first["error"].startswith("möbel.csv:2: found no column for the id or the title")
    assert first["columns"][1:] == [
        {"name": "Bezeichnung", "gives": "attributes.bezeichnung", "samples": ["Stuhl", "Tisch"]},
        {"name": "Betrag", "gives": "attributes.betrag", "samples": ["2.450", "1.200"]},
        {"name": "Farbe", "gives": "attributes.farbe", "samples": ["Rot"]},
    ]
    options = {"map": GERMAN_MAP}
    for cause, remedy in [("could mean", {"locale": "de-DE"}), ("currency", {"currency": "EUR"})]:
        failed = sender.preview(GERMAN, **options)
        assert cause in failed["error"]
        assert [each["gives"] for each in failed["columns"][:3]] == list(GERMAN_MAP)
        options |= remedy
    good = sender.preview(GERMAN + "A3;;5;\n", **options)
    assert [offer["price"] for offer in good["first_offers"]] == ["2450.00", "1200.00"]
    assert [(row["line"], row["field"]) for row in good["rejected_rows"]] == [(4, "title")]
    assert states(aisle) == {}

    sender.upload(GERMAN, language="de", **options)
    assert sender.server.search(q="stuhl")["total"] == 1
    assert (states(aisle)["acme"]["from"], aisle.json("status")["language"]) == ([], "de")
    assert [each["action"].split()[1] for each in aisle.json("audit")["entries"][:-1]] == [
        "/v1/catalogs/main/sources/acme/upload"
    ]

    assert sender.preview(GERMAN)["remembered"] == options
    assert aisle.json("import", aisle.write("acme.csv", GERMAN))["sources"][0]["changed"] == 0
    assert "could mean" in sender.preview(GERMAN, locale="")["error"]
    assert sender.preview(GERMAN, map={"price": None})["columns"][2]["gives"] == "attributes.betrag"


def test_a_preview_tells_that_the_catalog_would_have_no_currency(shared):
    sender = Sender(shared.aisle, shared.server, shared.key, "unpriced")
    assert "no price names a currency" in sender.preview("id,title\n1,Mug\n")["error"]
    assert "currency" in problem(sender.request("upload", "id,title\n1,Mug\n"), 400)["detail"]


@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.encode()), zipped])
def test_packed_files_are_read(shared, pack):
    assert shared.preview(pack(csv_feed(7)))["offers"] == 7


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/fixtures/feeds").iterdir()), ids=lambda path: path.name
)
def test_a_preview_reads_each_dialect_as_the_command_does(shared, path):
    options = ("--source", "acme", "--currency", "EUR", "--dry-run")
    (expected,) = shared.aisle.json("import", path, *options)["sources"]
    preview = shared.preview(path.read_bytes(), currency="EUR", file_name=path.name)
    assert preview.items() >= expected.items()
    assert any(each["samples"] and "title" in (each["gives"] or "") for each in preview["columns"])


def test_20_mib_of_a_file_that_hardly_shrinks_are_enough_for_a_partial_preview(shared):
    rows = "".join(f"{i},Mug,5 EUR,{'x' * 8000}\n" for i in range(2700))
    packed = gzip.compress(f"id,title,price,note\n{rows}".encode(), compresslevel=0)
    part = shared.preview(packed[: 20 << 20], partial="true")
    assert (part.get("error"), part["rejected"]) == (None, 0)
    assert 200 < part["offers"] < 300


def test_uploads_meet_the_guards(shared):
    shared.upload(feed(100), source="guarded")
    assert guards_of(shared.preview(feed(10), source="guarded")) == ["max_drop"]
    assert guards_of(shared.upload(feed(10), "held", source="guarded")) == ["max_drop"]
    assert guards_of(shared.upload(feed(101), "held", source="guarded", hold="true")) == ["hold"]
    shared.upload(feed(10), source="guarded", force="true")


def test_a_large_file_is_previewed_from_its_start_and_leaves_nothing_behind(aisle, sender):
    offers = [{"id": i, "title": "Mug", "price": "5 EUR", "note": "x" * 9000} for i in range(900)]
    whole = json.dumps(offers).encode()
    sender.upload(whole)
    start = whole[: 5 << 20]
    assert sender.preview(start)["status"] == "failed"
    part = sender.preview(start, partial="true")
    assert (part["status"], part["removed"]) == ("released", 0)
    assert 0 < part["offers"] < 300

    def spooled():
        links = Path(f"/proc/{sender.server.process.popen.pid}/fd").iterdir()
        return [link for link in links if "/upload-" in str(link.resolve())]

    with socket.create_connection((sender.server.host, sender.server.port)) as broken:
        broken.sendall(request_head(sender.key, len(whole)) + start)
        wait_until(spooled)
        assert list(aisle.data.rglob("upload-*")) == []
    wait_until(lambda: not spooled())
    assert states(aisle)["acme"]["offers"] == 900


def request_head(key, length):
    lines = ["POST /v1/catalogs/main/sources/acme/upload HTTP/1.1", "Host: aisle"]
    lines += [f"Authorization: {key['Authorization']}", f"Content-Length: {length}", "", ""]
    return "\r\n".join(lines).encode()


@pytest.mark.parametrize(("role", "mebibytes"), [("admin", 2048), ("write", 1)])
def test_a_body_past_the_limit_is_refused_before_it_is_sent(shared, role, mebibytes):
    with socket.create_connection((shared.server.host, shared.server.port), 60) as connection:
        connection.sendall(request_head(bearer(shared.aisle, role), (mebibytes << 20) + 1))
        connection.shutdown(socket.SHUT_WR)
        answer = connection.makefile().read()
    assert answer.startswith("HTTP/1.1 413")
    assert f"over {mebibytes} MiB" in answer


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("path", "other.csv"),
        ("url", "http://127.0.0.1/feed.csv"),
        ("role", "supplement"),
        ("file_name", "feeds/other.csv"),
        ("record_path", "${SECRET}"),
        ("map", '{"title": "\\u0024{SECRET}"}'),
        ("map", "title=Name"),
        ("map", '{"title": []}'),
        ("currency", "euros"),
        ("allow_free", "perhaps"),
    ],
)
def test_wrong_options_are_refused(shared, name, value):
    for action in ("preview", "upload"):
        refusal = problem(shared.request(action, csv_feed(1), **{name: value}), 400)
        assert refusal["parameter"] == name


def test_a_scheduled_source_keeps_its_feed_and_its_state(aisle, sender, site):
    source = {"url": site.page("/acme.csv", feed(10)), "schedule": "monthly"}
    webhook = {"url": site.page("/hook", "")}
    configure(aisle, catalog={"currency": "EUR", "webhook": webhook}, sources={"acme": source})
    before = wait_until(lambda: (state := states(aisle)["acme"])["offers"] and state)

    sender.upload("colour\nred\n", "failed", locale="de-DE")
    assert states(aisle)["acme"] == before
    assert site.requests("/hook") == []

    assert "has a feed of its own" in sender.upload(feed(11))["messages"][0]
    assert aisle.json("config")["sources"]["acme"] == source
    assert sender.send("import", b"")["offers"] == 10


def test_rules_and_supplements_apply_and_a_live_source_is_refused(aisle, sender):
    sources = {
        "acme": {"rules": [{"set": {"brand": "Acme"}}]},
        "extra": {"role": "supplement"},
        "shop": {"type": "postgres", "url": "${UNSET}", "query": "SELECT 1", "watch": {"a": "id"}},
    }
    configure(aisle, catalog={"currency": "EUR"}, sources=sources)
    sender.upload(csv_feed(1))
    sender.upload("id,color\n0,Red\n", source="extra")
    sender.upload(csv_feed(1, title="Mug"))
    (offer,) = aisle.export()
    assert (offer["title"], offer["brand"], offer["attributes"]) == (
        "Mug 0",
        "Acme",
        {"color": "Red"},
    )
    refusal = problem(sender.request("upload", csv_feed(1), source="shop"), 409)
    assert "takes no file" in refusal["detail"]


def test_a_form_is_refused_and_not_read_as_rows(aisle):
    headers = bearer(aisle, "admin") | {"Content-Type": "multipart/form-data; boundary=cut"}
    body = f"--cut\r\nContent-Disposition: form-data; name=file\r\n\r\n{feed(20)}\r\n--cut--\r\n"
    path = "/v1/catalogs/main/sources/acme/upload"
    assert (
        "--data-binary" in problem(aisle.serve().post(path, body.encode(), headers), 400)["detail"]
    )
    assert "no offers yet" in aisle.run("search", status=1).stderr
