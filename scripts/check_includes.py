"""Checks that each folder of src/ includes only from itself and the folders before it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ORDER = (
    "base sandbox model text query store feed pricing index opensearch search navigation "
    "algolia analytics events publishing release sync jobs replica backup api cli"
).split()
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])(.*?)[">]')


def faults_in(path: Path, folder: str) -> Iterator[str]:
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if not (include := INCLUDE.match(line)):
            continue
        quote, header = include.groups()
        used = header.split("/")[0]
        if quote == '"' and (used not in ORDER or ".." in header):
            yield f'{path}:{number}: name "{header}" by its path from src/'
        elif used in ORDER and ORDER.index(used) > ORDER.index(folder):
            yield f"{path}:{number}: {folder}/ may not use {used}/, which comes after it"


def faults(sources: Path) -> Iterator[str]:
    for path in sorted(sources.rglob("*.[ch]")):
        folder = path.relative_to(sources).parts[0]
        if folder in ORDER:
            yield from faults_in(path, folder)
        else:
            yield f"{path}: its folder has no place in ORDER, in {Path(__file__).name}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
