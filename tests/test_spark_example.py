"""examples/spark, on a local Spark from $AISLE_SPARK or build/spark, which ./run test makes."""

import json
import os
import subprocess
from pathlib import Path

from database_servers import do_without, find_program
from harness import BINARY, ROOT, TIMEOUT_SECONDS, environment

OFFERS = 3000
# On loopback, and for a quick start.
SUBMIT = """--master local[4] --conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1
    --driver-java-options '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' pyspark-shell"""
SEARCHES = [
    {"q": "linen shirt", "facets": "size,price,category"},
    {"filter": 'size = "M" AND stock > 2', "sort": "price:desc", "group": "none"},
]


def run_example(aisle):
    python = Path(os.environ.get("AISLE_SPARK", ROOT / "build/spark")) / "bin/python"
    if not python.exists():
        do_without("Spark", f"there is no {python}; ./run test installs pyspark there")
    find_program("Spark", "java")
    variables = {"PYSPARK_PYTHON": str(python), "PYSPARK_SUBMIT_ARGS": SUBMIT}
    variables |= {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_DIRS": str(aisle.folder)}
    command = [python, ROOT / "examples/spark/build_index.py", "--aisle", BINARY, "--work", "."]
    command += ["--data", aisle.data, "--slices", "4", "--offers", str(OFFERS)]
    options = {"cwd": aisle.folder, "env": environment(variables), "timeout": 2 * TIMEOUT_SECONDS}
    ended = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert ended.returncode == 0, ended.stderr[-4000:]
    return json.loads(ended.stdout)


def answers(aisle):
    server = aisle.serve()
    found = [server.search(**search) for search in SEARCHES]
    server.stop()
    return [(answer["total"], answer["hits"], answer.get("facets")) for answer in found]


def test_four_spark_tasks_build_the_index_that_one_process_does(aisle, cluster):
    config = {"catalog": {"engine": cluster.engine(full_builds="manual")}}
    aisle.run("apply", aisle.write("aisle.yaml", json.dumps(config)))
    report = run_example(aisle)
    assert [part["written"] > 0 for part in report["slices"]] == [True] * 4
    assert sum(part["written"] for part in report["slices"]) == OFFERS // 3
    assert report["finish"]["written"] == 0, "the slices left something to repair"
    assert cluster.indexes() == [cluster.live_index()]
    sliced, documents, found = cluster.live_index(), cluster.documents(), answers(aisle)
    assert sum(count for count, _ in documents.values()) == OFFERS
    assert all(total > 0 for total, _, _ in found)

    aisle.run("publish", "--full")
    whole = cluster.live_index()
    assert whole != sliced
    assert cluster.documents() == documents
    mappings = cluster.call("GET", f"/{sliced},{whole}/_mapping")
    assert mappings[sliced] == mappings[whole]
    assert answers(aisle) == found
