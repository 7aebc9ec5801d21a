"""Runs a PostgreSQL server on loopback, from a temporary folder."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from servers import HOST, BenchError, failure, free_port, running

NOBODY = 65534


class Postgres:
    """A server with its default durability. It does not run as root, so then as `nobody`."""

    def __init__(self, folder: Path) -> None:
        installed = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")))
        if not (found := installed[-1] if installed else shutil.which("initdb")):
            raise BenchError("PostgreSQL's initdb is not installed")
        self.programs = Path(found).resolve().parent
        self.folder, self.log, self.port = folder, folder / "log", free_port()
        self.url = f"postgres://bench@{HOST}:{self.port}/postgres"
        self.psql = [str(self.programs / "psql"), "-qAtX", "-vON_ERROR_STOP=1", self.url]
        self.options: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:
            os.chown(folder, NOBODY, NOBODY)
            self.options |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        initdb = [str(self.programs / "initdb"), "-NUbench", "-Atrust", "-EUTF8", "--no-locale"]
        with running([*initdb, "data"], self.log, **self.options) as process:
            if process.wait() != 0:
                raise failure("initdb failed", self.log)

    @contextmanager
    def serving(self, *settings: str) -> Iterator[None]:
        place = ["-Ddata", f"-h{HOST}", f"-p{self.port}", "-k", ""]
        sizes = ["--shared_buffers=512MB", "--max_wal_size=4GB"]
        command = [str(self.programs / "postgres"), *place, *sizes, *settings]
        with running(command, self.log, **self.options) as process:
            while subprocess.run(
                [self.programs / "pg_isready", "-qd", self.url], check=False
            ).returncode:
                if process.poll() is not None:
                    raise failure("PostgreSQL did not start", self.log)
                time.sleep(0.05)
            yield

    def execute(self, statement: str, **options: Any) -> str:
        ended = subprocess.run(
            [*self.psql, "-c", statement], capture_output=True, check=False, **options
        )
        if ended.returncode != 0:
            raise BenchError(ended.stderr.decode())
        return str(ended.stdout.decode())


@contextmanager
def new_postgres() -> Iterator[Postgres]:
    """Not in the scratch folder, which only its owner may enter."""
    with tempfile.TemporaryDirectory(prefix="aisle-bench-") as folder:
        yield Postgres(Path(folder))
