"""Installs the peers into the scratch folder. micromamba and pip keep the downloads."""

import shutil
import sys
from pathlib import Path

from servers import BenchError, failure, running, say

REQUIREMENTS = Path(__file__).with_name("requirements.txt")


def run_step(command: list[str], scratch: Path) -> None:
    log = scratch / "install.log"
    with running(command, log) as process:
        if process.wait() != 0:
            raise failure(f"{' '.join(command[:3])} failed", log)


def from_conda_forge(name: str, version: str, scratch: Path) -> Path:
    """Returns the environment, which a server's unprivileged user can read too."""
    if shutil.which("micromamba") is None:
        raise BenchError(
            f"{name} is installed with micromamba, which is not on the path. Install that, name "
            f"a conda environment that has {name} with --{name}, or use --only aisle"
        )
    say(f"installing {name} {version} from conda-forge")
    prefix = scratch / f"{name}-environment"
    options = ["--yes", "--prefix", str(prefix), "--override-channels", "--channel", "conda-forge"]
    run_step(["micromamba", "create", *options, f"{name}={version}"], scratch)
    return prefix


def from_pypi(scratch: Path) -> Path:
    """Returns a virtual environment with the benchmarks' requirements."""
    say(f"installing bench/{REQUIREMENTS.name}")
    prefix = scratch / "python-environment"
    run_step([sys.executable, "-m", "venv", str(prefix)], scratch)
    run_step([str(prefix / "bin/pip"), "install", "--requirement", str(REQUIREMENTS)], scratch)
    return prefix


def program_in(prefix: Path, name: str) -> Path:
    program = prefix.absolute() / "bin" / name
    if not program.is_file():
        raise BenchError(f"{prefix} is not an environment with {name}: no {program}")
    return program
