"""The development scripts and benchmarks still work, and their checks can fail."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from harness import BINARY, ROOT, TIMEOUT_SECONDS


def python(*arguments):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {"AISLE": str(BINARY)},
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
        check=False,
    )


@pytest.mark.parametrize(
    ("path", "include", "complaint"),
    [
        ("model/a.c", '"base/slice.h"', ""),
        ("model/a.c", "<json-c/json.h>", ""),
        ("model/a.c", '"store/files.h"', "a.c:1: model/ may not use store/"),
        ("model/a.h", "<cli/table.h>", "a.h:1: model/ may not use cli/"),
        ("model/a.c", '"base/../cli/table.h"', "by its path from src/"),
        ("extras/a.c", "<stdio.h>", "has no place in ORDER"),
    ],
)
def test_the_order_of_folders_is_checked(aisle, path, include, complaint):
    aisle.write(f"src/{path}", f"#include {include}\n")
    result = python(ROOT / "scripts/check_includes.py", aisle.folder / "src")
    assert result.returncode == (1 if complaint else 0)
    assert complaint in result.stderr


@pytest.mark.slow
def test_the_resource_benchmark_runs_on_its_generated_feed():
    result = python(ROOT / "bench", "resources", "--offers", 2000)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["offers"] == 2000


def race(tmp_path, peer, offers=1000, **figures):
    path = tmp_path / f"{peer}.json"
    path.write_text(json.dumps({"aisle": {"offers": offers}, peer: {"version": "1.2.3"}} | figures))
    return path


def test_the_chart_draws_leads_to_scale_and_names_losses(tmp_path):
    ahead = race(tmp_path, "opensearch", lead={"import": 4, "text_offers": 16})
    behind = race(tmp_path, "tantivy", lead={"import": 0.25, "disk": 0.999})
    chart = ElementTree.fromstring(python(ROOT / "scripts/draw_leads.py", ahead, behind).stdout)
    four, sixteen = chart.findall("{*}rect[@class='ahead']")
    quarter, _ = chart.findall("{*}rect[@class='behind']")
    width = float(four.get("width"))
    assert float(sixteen.get("width")) == pytest.approx(2 * width, abs=0.3)
    assert float(quarter.get("x")) == pytest.approx(float(four.get("x")) - width, abs=0.3)
    assert "0.99×, Aisle loses" in [text.text for text in chart.findall("{*}text")]
    assert "Over tantivy 1.2: import: 0.25×" in chart.findtext("{*}desc")


@pytest.mark.parametrize(
    ("figures", "complaint"),
    [({}, "both sides"), ({"offers": 5, "lead": {"import": 2}}, "different numbers of offers")],
)
def test_the_chart_refuses_races_that_do_not_go_together(tmp_path, figures, complaint):
    races = race(tmp_path, "opensearch", lead={"import": 4}), race(tmp_path, "tantivy", **figures)
    result = python(ROOT / "scripts/draw_leads.py", *races)
    assert (result.returncode, result.stdout) == (1, "")
    assert complaint in result.stderr
