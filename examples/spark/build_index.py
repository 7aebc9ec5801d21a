"""Turns a Spark table into a feed, imports it, and fills one index from several Spark tasks.

The program and the work folder need the same paths on the driver and on every executor.
docs/spark.md has the steps.
"""

import argparse
import json
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, SparkSession  # type: ignore[import-not-found, unused-ignore]

Report = dict[str, Any]


class AisleError(Exception):
    """In a task, it makes Spark try the task again. A slice carries on where it stopped."""


@dataclass(frozen=True)
class Aisle:
    program: str
    data: Path
    catalog: str

    def run(self, *arguments: str) -> Report:
        command = [self.program, "--data", str(self.data), "--catalog", self.catalog, *arguments]
        ended = subprocess.run([*command, "--json"], capture_output=True, text=True, check=False)
        if ended.returncode != 0:
            said = ended.stderr or ended.stdout
            raise AisleError(f"aisle {arguments[0]} ended with {ended.returncode}: {said}")
        return dict(json.loads(ended.stdout))


def read_offers(spark: SparkSession, count: int) -> DataFrame:
    """Invented offers, three to a product. Put your own query here."""
    return spark.range(count).selectExpr(
        "concat('offer-', id) AS id",
        "concat('shirt-', id DIV 3) AS group_id",
        "concat(elt(CAST(id DIV 3 % 2 AS INT) + 1, 'Linen', 'Wool'), ' shirt ', id DIV 3) AS title",
        "array('Clothing > Shirts') AS categories",
        "CAST(9.99 + id % 90 AS DECIMAL(12, 2)) AS price",
        "'EUR' AS currency",
        "elt(CAST(id % 3 AS INT) + 1, 'S', 'M', 'L') AS size",
        "id % 7 AS stock",
    )


def import_offers(aisle: Aisle, offers: DataFrame, feed: Path) -> Report:
    """The partitions' folders give each offer its size."""
    offers.write.partitionBy("size").json(f"file://{feed}", mode="overwrite", compression="gzip")
    imported = aisle.run("import", str(feed), "--source", "warehouse")
    if any(source["status"] == "held" for source in imported["sources"]):
        raise AisleError("the import is held for review; see `aisle review`")
    return imported


def share(aisle: Aisle, copy: Path) -> Aisle:
    """SQLite cannot share a database between machines, so the tasks read a copy of the folder.
    Nothing may write to it meanwhile: under a server, take a file system's snapshot instead."""
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(aisle.data, copy)
    return replace(aisle, data=copy)


def fill_index(spark: SparkSession, aisle: Aisle, slices: int) -> list[Report]:
    """One task for each slice. No offer passes through Spark: each task reads the data folder."""
    parts = [f"{number}/{slices}" for number in range(1, slices + 1)]
    tasks = spark.sparkContext.parallelize(parts, slices)
    return list(tasks.map(lambda part: aisle.run("publish", "--slice", part)).collect())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--aisle", default="aisle", help="the program; default: that on the path")
    parser.add_argument("--data", type=Path, required=True, help="Aisle's data folder")
    parser.add_argument("--catalog", default="main", help="default: main")
    parser.add_argument("--work", type=Path, required=True, help="replaces feed and copy in it")
    parser.add_argument("--slices", type=int, default=4, help="default: 4")
    parser.add_argument("--offers", type=int, default=10_000, help="default: 10000")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    program = shutil.which(arguments.aisle)
    if program is None:
        sys.exit(f"found no program {arguments.aisle}; name it with --aisle")
    aisle = Aisle(str(Path(program).absolute()), arguments.data.absolute(), arguments.catalog)
    work = arguments.work.absolute()
    with SparkSession.builder.appName("aisle-index").getOrCreate() as spark:
        offers = read_offers(spark, arguments.offers)
        imported = import_offers(aisle, offers, work / "feed")
        slices = fill_index(spark, share(aisle, work / "copy"), arguments.slices)
    finished = aisle.run("publish", "--finish")
    print(json.dumps({"import": imported, "slices": slices, "finish": finished}, indent=1))


if __name__ == "__main__":
    try:
        main()
    except AisleError as problem:
        sys.exit(str(problem))
