"""A disk that forgets all that was not synced, folders' names included. A kill cannot show that."""

import os
import shutil
import subprocess
from pathlib import Path

from harness import environment


class ForgetfulDisk:
    """Holds `aisle`'s data folder. Processes have to run with `env`."""

    def __init__(self, aisle):
        self.data = aisle.data
        self.synced = aisle.folder / "synced"
        library = aisle.folder / "synced_only.so"
        source = Path(__file__).with_name("synced_only.c")
        subprocess.run(
            [
                os.environ.get("CC", "cc"),
                "-shared",
                "-fPIC",
                "-D_GNU_SOURCE",
                "-o",
                library,
                source,
            ],
            check=True,
        )
        self.env = {
            "LD_PRELOAD": str(library),
            "SYNCED_FOLDER": str(self.synced),
            "ASAN_OPTIONS": environment()["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
        }
        self.data.mkdir(exist_ok=True)
        self.sync_all()

    def sync_all(self):
        self.synced.mkdir(exist_ok=True)
        paths = [self.data, *self.data.rglob("*")]
        subprocess.run(["sync", *paths], env=environment(self.env), check=True)

    def restore(self, path, identity):
        copy = self.synced / identity
        content = copy.read_bytes() if copy.exists() else b""
        if identity.startswith("file"):
            path.write_bytes(content)
            return
        path.mkdir()
        for line in content.decode().splitlines():
            inner, name = line.split(" ", 1)
            self.restore(path / name, inner)

    def lose_power(self):
        """Once no process is left."""
        (root,) = self.synced.glob(f"folder-{self.data.stat().st_ino}-*")
        shutil.rmtree(self.data)
        self.restore(self.data, root.name)
        shutil.rmtree(self.synced)
        self.sync_all()
