"""Whole builds of a catalog's index in a real OpenSearch node."""

import json
import os
import shutil
import subprocess

import pytest

from database_servers import NOBODY
from harness import BINARY, aisle_in, environment
from opensearch_servers import new_folder
from publishing import assert_equals_export, connect, stock
from releasing import configure

URLS = ["http://127.0.0.1:9200"]


@pytest.fixture
def shop(aisle, cluster):
    stock(aisle, 400)
    connect(aisle, cluster)
    return aisle


@pytest.mark.parametrize(
    ("engine", "words"),
    [
        ({"type": "solr", "urls": URLS}, "catalog.engine.type"),
        ({}, "list at least one node"),
        ({"urls": ["node1:9200"]}, "must start with https:// or http://"),
        ({"urls": "http://127.0.0.1:1,http://127.0.0.1:2"}, "a URL of its own"),
        ({"urls": ["http://ann:hunter2@127.0.0.1"]}, "would be stored"),
        ({"urls": URLS, "username": "ann", "password": "hunter2"}, "write ${NAME}"),
        ({"urls": URLS, "api_key": "${hunter2"}, "write ${NAME}"),
        ({"urls": URLS, "username": "ann"}, "both username and password"),
        ({"urls": URLS, "username": "a", "password": "${P}", "api_key": "${K}"}, "not both"),
        ({"urls": URLS, "prefix": "Shop*"}, "cannot start an index's name"),
        ({"urls": URLS, "keep_indexes": 1}, "catalog.engine.keep_indexes"),
        ({"urls": URLS, "timeout": "soon"}, "such as 30s"),
    ],
)
def test_wrong_settings_are_refused_and_no_secret_is_shown(aisle, engine, words):
    settings = json.dumps({"catalog": {"engine": {"type": "opensearch"} | engine}})
    refused = aisle.run("apply", "-", stdin=settings, status=1)
    assert words in refused.stderr
    assert "hunter2" not in refused.stderr + refused.stdout


def test_wrong_usage_says_the_way_out(aisle):
    stock(aisle, 2)
    for flags in ([], ["--finish"], ["--slice", "1/2"]):
        assert "set catalog.engine" in aisle.run("publish", *flags, status=2).stderr
    for wrong in ("0/4", "5/4", "4", "1/5000", "a/b"):
        assert "I from 1 to N" in aisle.run("publish", "--slice", wrong, status=2).stderr
    assert "by itself" in aisle.run("publish", "--slice", "1/2", "--finish", status=2).stderr


def test_naming_a_cluster_and_back_is_the_whole_migration(aisle, cluster):
    stock(aisle, 40)
    expected = aisle.json("search", "shirt", "--sort", "price")["hits"]
    configure(aisle, catalog={"engine": cluster.engine()})
    assert_equals_export(aisle, cluster)
    assert aisle.json("search", "shirt", "--sort", "price")["hits"] == expected
    for engine, leaves in (
        (cluster.engine(shards=2), False),
        (cluster.engine() | {"prefix": "other"}, True),
        ({"type": "embedded"}, True),
    ):
        report = configure(aisle, "--dry-run", catalog={"engine": engine})
        assert (f"delete {cluster.alias}.control" in json.dumps(report)) == leaves
    configure(aisle, catalog={"engine": {"type": "embedded"}})
    cluster.drop(cluster.prefix)
    assert aisle.json("search", "shirt", "--sort", "price")["hits"] == expected


def test_an_index_goes_live_with_its_settings_and_old_ones_are_pruned(shop, cluster):
    connect(shop, cluster, shards=2, replicas=1)
    strangers = [f"{cluster.alias}.000002", f"{cluster.alias}.notes", f"{cluster.alias}2.000001"]
    first = shop.json("publish")
    assert (first["action"], first["written"], first["offers"]) == ("built", 200, 400)
    settings = cluster.call("GET", f"/{cluster.alias}/_settings")[first["index"]]["settings"][
        "index"
    ]
    assert (settings["number_of_shards"], settings["number_of_replicas"]) == ("2", "1")
    assert not {"refresh_interval", "translog"} & set(settings)
    assert shop.json("publish")["action"] == "none"

    for name in strangers:
        cluster.call("PUT", f"/{name}")
    second, third = shop.json("publish", "--full"), shop.json("publish", "--full")
    assert (third["previous"], third["pruned"]) == (second["index"], 1)
    assert cluster.indexes() == [strangers[0], second["index"], third["index"]]
    assert cluster.live_index() == third["index"]
    assert all(cluster.request("GET", f"/{name}").status == 200 for name in strangers)
    assert_equals_export(shop, cluster)


def test_a_rollback_gives_the_alias_back_to_the_kept_index(aisle, cluster):
    configure(aisle, catalog={"engine": cluster.engine()})
    stock(aisle, 400)
    first = cluster.live_index()
    stock(aisle, 400, "Blouse")
    assert cluster.live_index() != first
    aisle.run("rollback")
    assert (cluster.live_index(), len(cluster.indexes())) == (first, 2)
    assert_equals_export(aisle, cluster)


def test_another_folders_index_is_replaced_only_on_request_and_never_deleted(
    shop, cluster, tmp_path
):
    theirs = shop.json("publish")["index"]
    original, search = shop.serve(), "/v1/catalogs/main/search?group=none"
    assert original.get(search).json["total"] == 400
    with aisle_in(tmp_path / "other") as other:
        stock(other, 10)
        connect(other, cluster)
        for flags in ([], ["--full"], ["--slice", "1/1"]):
            assert "--take-over" in other.run("publish", *flags, status=1).stderr
        assert cluster.indexes() == [theirs]
        assert other.json("search", "--group", "none")["total"] == 10
        assert other.serve().get(search).json["total"] == 10
        other.run("publish", "--take-over")
        other.run("publish", "--full")
        assert theirs in cluster.indexes()
        assert original.get(f"{search}&limit=1").json["total"] == 400
        assert_equals_export(other, cluster)


def test_an_index_with_the_name_of_the_alias_is_left_alone(aisle, cluster):
    cluster.call("PUT", f"/{cluster.alias}")
    stock(aisle, 2)
    connect(aisle, cluster)
    assert "another catalog.engine.prefix" in aisle.run("publish", status=1).stderr


def test_slices_at_once_build_what_one_process_does(shop, cluster):
    running = [shop.start("publish", "--slice", f"{i}/4") for i in (1, 2, 2, 4)]
    assert [process.wait() for process in running] == [0] * 4, [p.stderr for p in running]
    assert "3/4 is missing;" in shop.run("publish", "--finish", status=1).stderr
    assert (cluster.live_index(), len(cluster.indexes())) == (None, 1)
    assert shop.json("publish", "--slice", "3/4")["written"] > 0
    assert shop.json("publish", "--slice", "3/4")["written"] == 0
    finished = shop.json("publish", "--finish")
    assert (finished["written"], finished["offers"]) == (0, 400)
    assert_equals_export(shop, cluster)

    for late in (["--slice", "2/4"], ["--finish"]):
        assert shop.json("publish", *late)["action"] == "none"
    assert cluster.indexes() == [finished["index"]]
    shop.run("publish", "--full")
    assert cluster.documents() == cluster.documents(finished["index"])


def test_finishing_refuses_slices_of_another_release_and_sends_live_changes(shop, cluster):
    assert "no slice is done" in shop.run("publish", "--finish", status=1).stderr
    shop.run("publish", "--slice", "1/3")
    stock(shop, 390)
    shop.run("publish", "--slice", "2/3")
    refused = shop.run("publish", "--finish", status=1).stderr
    assert "1/3 is of release 1, 3/3 is missing" in refused
    shop.run("publish", "--slice", "1/3")
    shop.run("publish", "--slice", "3/3")
    change = {"op": "patch", "source": "acme", "id": "s7", "offer": {"price": "1.00"}}
    shop.run("write", "-", stdin=json.dumps(change), status=None)
    assert shop.json("publish", "--finish")["written"] == 1
    assert_equals_export(shop, cluster)


def test_a_slice_runs_from_a_copy_that_it_cannot_write_to(shop, cluster):
    folder = new_folder()
    try:
        shutil.copy(BINARY, folder / "aisle")
        copy = shutil.copytree(shop.data, folder / "a copy?")
        for path in (copy, *copy.rglob("*")):
            path.chmod(0o555)
        command = [folder / "aisle", "--data", copy, "publish", "--slice", "1/1"]
        user = {"user": NOBODY} if os.geteuid() == 0 else {}
        ended = subprocess.run(command, env=environment(), capture_output=True, check=False, **user)
        assert (ended.returncode, ended.stderr) == (0, b"")
    finally:
        for path in folder.rglob("*"):
            path.chmod(0o755)
        shutil.rmtree(folder)
    assert shop.json("publish", "--finish")["written"] == 0
