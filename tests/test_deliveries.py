"""What is sent and when, and how it is configured and shown."""

import json
import time
from datetime import UTC, datetime

import pytest

from delivering import NO_KNIVES, Book, Receiver, deliver, lines_of, listed, sale, states, stock
from harness import bearer, problem, wait_until
from releasing import configure
from stored_databases import editing
from web_server import Answer

JOBS = "/v1/catalogs/main/jobs"


@pytest.fixture
def out(aisle):
    return aisle.folder / "de.jsonl"


def run(aisle, out, **options):
    """The lines that one `jobs run` adds."""
    before = len(lines_of(out))
    aisle.run("jobs", "run", **options)
    return lines_of(out)[before:]


def ids(items):
    return sorted(int(item["id"]) for item in items)


def test_only_changed_and_withdrawn_prices_are_sent(aisle, out):
    target = {"file": str(out), "batch_size": 7}
    stock(aisle, 300)
    deliver(aisle, target)
    assert states(aisle) == ["due"]
    assert ids(run(aisle, out)) == list(range(300))
    assert run(aisle, out) == []

    deliver(aisle, target, sale(50, match={"brand": ["Sony"]}), NO_KNIVES)
    sent = {item["id"]: item for item in run(aisle, out)}
    assert ids(sent.values()) == [i for i in range(300) if i % 10 < 2]
    common = {"source": "shop", "channel": "de", "currency": "EUR"}
    common["sequence"] = aisle.json("jobs")["jobs"][0]["sequence"]
    cheaper = {"id": "10", "price": "10.00", "regular_price": "20.00", "withdrawn": False}
    assert sent["10"] == common | cheaper
    assert sent["1"] == common | {
        "id": "1",
        "price": None,
        "regular_price": None,
        "withdrawn": True,
    }

    stock(aisle, 300, first=3, dearer={55})  # the knives 1 and 301 are not sold either way
    assert ids(run(aisle, out)) == [0, 2, 55, 300, 302]
    assert Book(lines_of(out)).prices == listed(aisle)
    causes = [(job["cause"], job["state"], job["done"]) for job in aisle.json("jobs")["jobs"]]
    assert causes == [("release", "done", 5), ("pricing", "done", 60), ("new target", "done", 300)]


def test_a_change_that_moves_no_price_makes_no_job_and_writes_no_ledger(aisle, out):
    stock(aisle, 50)
    deliver(aisle, {"file": str(out)})
    run(aisle, out)
    ledgers = set(aisle.data.rglob("*.ledger"))
    deliver(aisle, {"file": str(out)}, sale(5, channels=["kid"]), kid={"extends": "de"})
    aisle.run("reindex")
    assert run(aisle, out) == []
    assert len(aisle.json("jobs")["jobs"]) == 1
    assert states(aisle) == ["up_to_date"], "a child does not inherit the target"
    assert ledgers and set(aisle.data.rglob("*.ledger")) == ledgers


def test_odd_ids_missing_prices_and_another_currency(aisle, out):
    feed = 'id,title,price\n"a/""b""\\",A,5 EUR\nçay 茶,B,6 EUR\nfree,C,\n'
    aisle.run("import", aisle.write("odd.csv", feed))
    for currency in ("EUR", "USD", "JPY"):  # the same amounts each time
        channel = {"currency": currency, "deliver": {"file": str(out)}}
        rates = {"base": "EUR", "values": {"USD": "1", "JPY": "1"}}
        configure(aisle, pricing={"rates": rates, "channels": {"de": channel}})
        assert {item["id"] for item in run(aisle, out)} == {'a/"b"\\', "çay 茶"}
        assert Book(lines_of(out)).prices == listed(aisle)


def test_a_server_sends_a_campaigns_start_and_end_with_no_write(aisle, out):
    stock(aisle, 20)
    aisle.serve()
    start = int(time.time()) + 3
    starts, ends = (datetime.fromtimestamp(at, UTC).isoformat() for at in (start, start + 2))
    deliver(aisle, {"file": str(out)}, sale(50, match={"id": ["0"]}, starts=starts, ends=ends))
    wait_until(lambda: time.time() > start + 2 and states(aisle) == ["up_to_date"])
    sent = [item["price"] for item in lines_of(out) if item["id"] == "0"]
    assert sent[-2:] == ["5.00", "10.00"]
    assert aisle.json("jobs")["jobs"][0]["cause"] == "clock"
    assert len(lines_of(out)) == 19 + len(sent)


def test_a_changed_target_starts_afresh_and_a_removed_one_leaves_nothing(aisle, out):
    other = aisle.folder / "other.jsonl"
    stock(aisle, 40)
    deliver(aisle, {"file": str(out)})
    first = run(aisle, out)
    deliver(aisle, {"file": str(out), "parallel": 1})
    assert run(aisle, out) == []
    deliver(aisle, {"file": "${OUT}"})
    assert len(run(aisle, other, env={"OUT": str(other)})) == 40
    again = run(aisle, out, env={"OUT": str(out)})
    assert len(again) == 40
    assert again[0]["sequence"] > first[0]["sequence"]
    assert "the variable OUT is not set" in aisle.run("jobs", "run", status=1).stderr
    assert states(aisle) == ["failing"]
    assert run(aisle, out, env={"OUT": str(out)}) == []
    deliver(aisle, [])
    aisle.run("jobs", "run")
    assert not list(aisle.data.rglob("*.ledger"))


def flip_a_bit(ledgers):
    content = bytearray(ledgers[0].read_bytes())
    content[64] ^= 1
    ledgers[0].write_bytes(content)


def put_another_in_its_place(ledgers):
    ledgers.sort(key=lambda path: path.stat().st_size)
    ledgers[-1].write_bytes(ledgers[0].read_bytes())


@pytest.mark.parametrize("damage", [flip_a_bit, put_another_in_its_place])
def test_resend_sends_everything_and_replaces_a_damaged_ledger(aisle, out, damage):
    stock(aisle, 100)
    deliver(aisle, {"file": str(out)})
    run(aisle, out)
    aisle.run("jobs", "resend", "--channel", "de")
    assert len(run(aisle, out)) == 100
    assert run(aisle, out) == []
    damage(list(aisle.data.rglob("*.ledger")))
    deliver(aisle, {"file": str(out)}, sale(10))
    assert "aisle jobs resend --channel de" in aisle.run("jobs", "run", status=1).stderr
    aisle.run("jobs", "resend")
    assert Book(run(aisle, out)).prices == listed(aisle)
    assert '"fr"' in aisle.run("jobs", "resend", "--channel", "fr", status=1).stderr


@pytest.mark.parametrize(("left", "kept"), [('{"source":"sh', []), ('{"so', []), ("7", [7])])
def test_half_a_line_is_cut_off_but_other_text_is_kept(aisle, out, left, kept):
    stock(aisle, 3)
    deliver(aisle, {"file": str(out)})
    out.write_text(f"1\n{left}")
    aisle.run("jobs", "run")
    assert lines_of(out)[:-3] == [1, *kept]
    assert Book(lines_of(out)[-3:]).prices == listed(aisle)


def test_a_finished_job_calls_the_catalogs_webhook_once(aisle, out, site):
    stock(aisle, 30)
    hook = site.page("/alerts", "", Answer(status=400))
    configure(aisle, catalog={"webhook": {"url": hook}})
    deliver(aisle, {"file": str(out)})
    run(aisle, out)
    run(aisle, out)
    (call,) = (json.loads(request.body) for request in site.requests("/alerts"))
    assert call["type"] == "job.finished"
    assert call["data"] == {"catalog": "main", "job": aisle.json("jobs")["jobs"][0]}
    deliver(aisle, {"file": str(out)}, sale(10))
    assert len(run(aisle, out)) == 30
    assert "400" in aisle.json("jobs")["jobs"][0]["webhook_error"]


def test_old_jobs_are_pruned(aisle, out):
    stock(aisle, 5)

    def job_after(percent, statement):
        with editing(next(aisle.data.rglob("jobs.db"))) as database:
            database.execute(statement)
        deliver(aisle, {"file": str(out)}, sale(percent))
        return [job["id"] for job in aisle.json("jobs", "run")["jobs"]]

    deliver(aisle, {"file": str(out)})
    run(aisle, out)
    assert job_after(1, "UPDATE jobs SET finished_at = finished_at - 29 * 86400") == [2, 1]
    assert job_after(2, "UPDATE jobs SET finished_at = finished_at - 2 * 86400") == [3, 2]
    assert job_after(3, "UPDATE sqlite_sequence SET seq = 1001") == [1002, 3]


def test_the_routes_show_what_the_command_does_and_need_an_admin_key(aisle, site):
    receiver = Receiver(site, "/secret-path")
    stock(aisle, 60)
    deliver(aisle, receiver.target())
    admin, writer = bearer(aisle, "admin"), bearer(aisle, "write")
    server = aisle.serve()
    aisle.run("jobs", "run")  # waits for the server
    assert receiver.prices == listed(aisle)
    assert server.get(JOBS, headers=admin).json == aisle.json("jobs")
    job = server.get(f"{JOBS}/1", headers=admin).json
    assert job == aisle.json("jobs", "show", 1)
    assert len(job["tasks"]) > 1
    assert sum(task["done"] for task in job["tasks"]) == 60
    for page in (aisle.run("jobs").stdout, aisle.run("jobs", "show", 1).stdout):
        assert site.url in page
        assert "secret-path" not in page
    problem(server.get(JOBS), 401)
    problem(server.post(f"{JOBS}/resend", {}, writer), 403)
    problem(server.get(f"{JOBS}/9", headers=admin), 404)
    problem(server.get(JOBS, headers=admin, limit="many"), 400)
    assert server.post(f"{JOBS}/resend", {"channel": "de"}, admin).status == 202
    wait_until(lambda: len(receiver.items) == 120)


def kafka(**settings):
    return {"kafka": {"brokers": "127.0.0.1:1", "topic": "prices", "settings": settings}}


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ({}, "exactly one of file, webhook and kafka"),
        ({"file": "/a.jsonl"} | kafka(), "exactly one of"),
        ({"file": "prices.jsonl"}, "start it with /"),
        ({"file": "/prices.db"}, "end it with .jsonl"),
        ([{"file": "/a.jsonl"}, {"file": "/a.jsonl"}], "are the same"),
        ([{"webhook": {"url": "shop.example"}}], "[0].webhook.url"),
        ({"webhook": {"url": "${URL}", "secret": "whsec_!"}}, "base64"),
        ({"file": "/a.jsonl", "batch_size": 0}, "batch_size"),
        ({"kafka": {"brokers": "127.0.0.1:1", "topic": "a b"}}, "cannot name a topic"),
        (kafka(acks=0), "each price was stored"),
        (kafka(**{"topic.acks": 0}), "each price was stored"),
        (kafka(**{"plugin.library.paths": "x"}), "run other code"),
    ],
)
def test_a_wrong_target_is_refused(aisle, target, message):
    pricing = {"channels": {"de": {"currency": "EUR", "deliver": target}}}
    refused = aisle.run("apply", "-", stdin=json.dumps({"pricing": pricing}), status=None)
    assert refused.status != 0
    assert "channels.de.deliver" in refused.stderr
    assert message in refused.stderr
