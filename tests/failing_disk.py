"""A disk on which chosen writes, syncs and renames fail, and one that is really full."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness import TIMEOUT_SECONDS, Result, environment

FOR_GOOD = sys.maxsize
IS_EXHAUSTIVE = "AISLE_EVERY_FAULT" in os.environ
CLEAR_ERROR = re.compile(r"(aisle-data|out\b).*(Input/output error|No space left on device)")
UNSHARE = ["unshare", "--map-root-user", "--mount"]

# The mount is the script's own and ends with it, so the folder is copied in and out.
ON_SMALL_DISK = """
folder=$1 copy=$2 room=$3; shift 3
mount -t tmpfs -o size=4m small "$folder" && cp -a "$copy/." "$folder" && cd "$folder" || exit 9
head -c "${room}K" /dev/zero >room; cat /dev/zero >filler 2>/dev/null; rm room
"$@"; status=$?
rm -r filler "$copy" && cp -a "$folder" "$copy" && exit $status
"""


def can_mount():
    trial = [*UNSHARE, "mount", "-t", "tmpfs", "small", Path(__file__).parent]
    return subprocess.run(trial, capture_output=True, check=False).returncode == 0


def run_with_room(aisle, kibibytes, arguments):
    """Runs a command while `aisle`'s folder is on a file system with only so much free."""
    copy = aisle.folder.with_name("copy")
    shutil.copytree(aisle.folder, copy)
    script = ["sh", "-c", ON_SMALL_DISK, "sh", aisle.folder, copy, str(kibibytes)]
    ended = subprocess.run(
        [*UNSHARE, *script, *aisle.command(*arguments)],
        env=environment(),
        capture_output=True,
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    shutil.rmtree(aisle.folder)
    copy.rename(aisle.folder)
    return Result(ended.returncode, ended.stdout, ended.stderr.decode())


class FailingDisk:
    def __init__(self, folder):
        self.library = folder / "failing_calls.so"
        self.log = folder / "calls"
        self.plan = folder / "plan"
        source = Path(__file__).with_name("failing_calls.c")
        options = ["-shared", "-fPIC", "-Wall", "-D_GNU_SOURCE"]
        subprocess.run(
            [os.environ.get("CC", "cc"), *options, "-o", self.library, source],
            check=True,
        )

    def fail(self, first=0, last=0, error=0):
        """The calls from `first` to `last`, also of a running process. They count from 1."""
        draft = self.plan.with_suffix(".draft")
        draft.write_text(f"{first} {last} {error}")
        draft.replace(self.plan)

    def env(self, first=0, last=0, error=0):
        """For a process that starts with those failures."""
        self.fail(first, last, error)
        return {
            "LD_PRELOAD": str(self.library),
            "CALLS_LOG": str(self.log),
            "FAILURE_PLAN": str(self.plan),
            "ASAN_OPTIONS": environment()["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
        }

    def calls(self):
        """Those of the last process, such as "sync /data/catalog.db-wal"."""
        return self.log.read_text().splitlines()
