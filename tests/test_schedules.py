"""What `serve` imports and withdraws by itself."""

import json
import os
import threading
import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from harness import wait_until
from stored_databases import editing
from test_sources import configure, feed, statuses
from web_server import Answer

OFTEN = "every 1s"
SELDOM = "every 3650d"


def offers(server, catalog="main"):
    reply = server.get(f"/v1/catalogs/{catalog}/search", group="none")
    return reply.json["total"] if reply.status == 200 else 0


def logged(server, words):
    return wait_until(lambda: words in server.process.stderr, 60)


def pretend_last_import_was(aisle, when):
    with editing(next(aisle.data.rglob("catalog.db"))) as database:
        database.execute(
            "UPDATE sources SET checked_at = :at, confirmed_at = :at", {"at": int(when.timestamp())}
        )


def test_schedules_follow_the_configuration_of_every_catalog(aisle, server, site):
    url = site.page("/a", feed(3), feed(4))
    configure(aisle, a={"url": url, "schedule": OFTEN})
    logged(server, "main/a released: offers 4, added 1")
    path = aisle.write("b.csv", feed(2))
    configure(aisle, "--catalog", "other", b={"path": str(path), "schedule": OFTEN})
    wait_until(lambda: (offers(server), offers(server, "other")) == (4, 2))

    def pass_two_turns():
        turns = server.process.stderr.count("other/b")
        wait_until(lambda: server.process.stderr.count("other/b") >= turns + 2)

    configure(aisle, a={"url": url})
    pass_two_turns()
    before = len(site.log)
    pass_two_turns()
    assert len(site.log) == before


def test_a_silent_or_broken_source_delays_no_other(aisle, site):
    silent = {"url": site.page("/silent", site.silence), "schedule": OFTEN, "timeout": "1h"}
    configure(
        aisle,
        **{f"a{i}": silent for i in range(20)},
        broken={"url": f"{site.url}/absent", "schedule": OFTEN},
        good={"url": site.page("/good", feed(3), feed(4)), "schedule": OFTEN},
    )
    server = aisle.serve()
    logged(server, "main/good released: offers 4")
    logged(server, f"main/broken failed: {site.url}/absent: the server answered 404")
    assert len(site.requests("/silent")) == 20
    server.stop()
    assert statuses(aisle)["a0"] == "absent"  # stopping is not the source's failure


def test_missed_times_are_caught_up_once_in_the_sources_zone(aisle, site):
    now = datetime.now(ZoneInfo("Asia/Tokyo"))
    daily = {"schedule": f"{now - timedelta(hours=1):%H:%M}"}
    configure(
        aisle,
        tokyo={"url": site.page("/tokyo", feed()), "time_zone": "Asia/Tokyo"} | daily,
        utc={"url": site.page("/utc", feed())} | daily,
        clock={"url": site.page("/clock", feed()), "schedule": OFTEN},
    )
    aisle.run("import")
    for downtime, expected in [(timedelta(hours=2), [2, 1]), (timedelta(days=9), [3, 2])]:
        pretend_last_import_was(aisle, now - downtime)
        server = aisle.serve()
        wait_until(lambda log=server.process: log.stderr.count("main/clock") >= 3)
        server.stop()
        assert [len(site.requests(path)) for path in ("/tokyo", "/utc")] == expected


def test_one_of_two_servers_runs_the_schedules_until_it_stops(aisle, site):
    configure(aisle, a={"url": site.page("/a", feed()), "schedule": OFTEN})
    first = aisle.serve()
    logged(first, "main/a released")
    second = aisle.serve()
    seen = len(site.log)
    wait_until(lambda: len(site.log) >= seen + 2)
    assert "main/a" not in second.process.stderr
    first.stop()
    logged(second, "main/a unchanged")


def test_a_download_gives_way_to_an_import_that_overtook_it(aisle, site):
    overtaken = threading.Event()

    def late(_request):
        overtaken.wait(60)
        return feed(4)

    configure(
        aisle,
        a={"url": site.page("/a", late, feed(5)), "schedule": SELDOM},
        clock={"url": site.page("/clock", feed(1)), "schedule": OFTEN},
    )
    server = aisle.serve()
    wait_until(lambda: site.requests("/a"))
    aisle.run("import", "--source", "a")
    overtaken.set()
    turns = server.process.stderr.count("main/clock")
    wait_until(lambda: server.process.stderr.count("main/clock") >= turns + 2)
    assert (offers(server), len(site.requests("/a"))) == (6, 2)


def test_offers_expire_with_no_import_and_the_webhook_is_told(aisle, site):
    configure(
        aisle,
        webhook={"url": site.page("/hook", "")},
        a={"path": str(aisle.write("a.csv", feed(3))), "expire_after": "2s"},
        b={"path": str(aisle.write("b.csv", feed(1)))},
    )
    aisle.run("import")
    server = aisle.serve()
    logged(server, "main/a expired")
    wait_until(lambda: offers(server) == 1)
    (call,) = site.requests("/hook")
    assert json.loads(call.body)["data"]["sources"][0]["status"] == "expired"


def test_after_downtime_a_source_may_renew_its_offers_before_they_expire(aisle, site):
    def slow(_request):
        time.sleep(0.5)
        return Answer(status=304)

    url = site.page("/a", Answer(feed(), headers={"ETag": "1"}), slow)
    configure(aisle, a={"url": url, "schedule": "daily", "expire_after": "36h"})
    aisle.run("import")
    pretend_last_import_was(aisle, datetime.now().astimezone() - timedelta(days=2))
    server = aisle.serve()
    logged(server, "main/a unchanged")
    assert "expired" not in server.process.stderr


def test_a_server_stops_while_an_import_is_stuck(aisle):
    pipe = aisle.folder / "stuck.csv"
    os.mkfifo(pipe)
    configure(aisle, a={"path": str(pipe), "schedule": SELDOM})
    server = aisle.serve()
    with pipe.open("w"):  # which waits for the import to open it
        server.stop()
    assert "runs again at the next start" in server.process.stderr
    pipe.unlink()
    pipe.write_text(feed())
    logged(aisle.serve(), "main/a released")
