"""Runs one OpenSearch node on loopback from a scratch folder."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from servers import HOST, BenchError, Json, call, first_answer, free_port, running

VERSION = "3.5"
HEAP = "-Xms4g -Xmx4g"
NOBODY = 65534
POLL_SECONDS = 0.2


def home_in(prefix: Path) -> Path:
    home = prefix.resolve() / "libexec/opensearch"
    if not home.is_dir():
        raise BenchError(f"{prefix} is not a conda environment with OpenSearch: no {home}")
    return home


def prepare(folder: Path, home: Path) -> None:
    """Gives the node its own copy of everything that it writes."""
    (home / "plugins").mkdir(exist_ok=True)  # it has to exist, and packages hold no empty folder
    shutil.copytree(home / "config", folder / "config")
    for name in ("data", "logs", "tmp"):
        (folder / name).mkdir()
    options = folder / "config/jvm.options"
    options.write_text(options.read_text().replace("logs/", f"{folder}/logs/"))


def unprivileged(folder: Path) -> Json:
    """OpenSearch refuses to run as root. Hands the folder over, and returns options for Popen."""
    if os.geteuid() != 0:
        return {}
    folder.parent.chmod(0o711)
    for path in (folder, *folder.rglob("*")):
        os.chown(path, NOBODY, NOBODY)
    return {"user": NOBODY, "group": NOBODY, "extra_groups": []}


@contextmanager
def node(prefix: Path, scratch: Path, more: Json | None = None) -> Iterator[int]:
    """Yields the node's port. `more` are further settings."""
    home, folder, log = home_in(prefix), scratch / "opensearch", scratch / "opensearch.log"
    port = free_port()
    prepare(folder, home)
    settings = {
        "discovery.type": "single-node",
        "network.host": HOST,
        "http.port": port,
        "path.data": folder / "data",
        "path.logs": folder / "logs",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
    } | (more or {})
    environment = os.environ | {
        "OPENSEARCH_JAVA_HOME": str(prefix.resolve() / "lib/jvm"),
        "OPENSEARCH_JAVA_OPTS": HEAP,
        "OPENSEARCH_PATH_CONF": str(folder / "config"),
        "OPENSEARCH_TMPDIR": str(folder / "tmp"),
    }
    command = [str(home / "bin/opensearch"), *(f"-E{k}={v}" for k, v in settings.items())]
    health = "/_cluster/health?wait_for_status=yellow&timeout=120s"
    with running(command, log, cwd=folder, env=environment, **unprivileged(folder)) as process:
        first_answer(process, log, lambda: call(port, "GET", health), POLL_SECONDS)
        yield port
