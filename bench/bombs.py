"""The time and memory that it takes to refuse feeds which are made to exhaust both."""

import gzip
import os
import subprocess
import time
import zipfile
from collections.abc import Iterable, Iterator
from itertools import repeat
from pathlib import Path

from servers import BenchError, Json, failure, say

MIB = 1 << 20
HEADER = b"id,title,price\n"
ITEM_START = b"<rss><channel><item><id>1</id><title>"
ITEM_END = b"</title></item></channel></rss>"


def endless(start: bytes, piece: bytes, mib: int, end: bytes = b"") -> Iterator[bytes]:
    yield start
    yield from repeat(piece * (MIB // len(piece)), mib)
    yield end


def with_entities(declared: str, used: bytes) -> list[bytes]:
    return [f"<!DOCTYPE rss [{declared}]>".encode(), ITEM_START, used, ITEM_END]


def feeds() -> Iterator[tuple[str, Iterable[bytes], str]]:
    """Each one's name, its contents unpacked, and words that its refusal has to have."""
    laughs = "".join(f"<!ENTITY e{i + 1} '{f'&e{i};' * 10}'>" for i in range(9))
    long_entity = f"<!ENTITY e '{'a' * 100_000}'>"
    yield "nested_entities.xml", with_entities(f"<!ENTITY e0 'a'>{laughs}", b"&e9;"), "entity"
    yield "long_entity.xml", with_entities(long_entity, b"&e;" * 100_000), "entity"
    yield "blank_lines.csv.gz", endless(HEADER, b"\n", 512), "200 times"
    yield "equal_rows.csv.gz", endless(HEADER, b"1,Shirt,10 EUR\n", 512), "200 times"
    yield "equal_rows.csv.zip", endless(HEADER, b"1,Shirt,10 EUR\n", 512), "200 times"
    yield "long_row.csv", endless(HEADER + b"1,", b"a", 300, b",1 EUR\n"), "1 MiB"
    yield "long_element.xml", endless(ITEM_START, b"a", 300, ITEM_END), "1 MiB"
    yield "long_string.json", endless(b'[{"id": 1, "title": "', b"a", 300, b'"}]'), "1 MiB"
    yield "deep.xml", [ITEM_START, b"<x>" * 100_000, b"</x>" * 100_000, ITEM_END], "over 64"
    yield "deep.json", [b'[{"a":', b"[" * 100_000, b"]" * 100_000, b"}]"], "over 64"
    attributes = "".join(f" a{i}=''" for i in range(90_000))
    yield "wide.xml", [ITEM_START, f"<x{attributes}/>".encode(), ITEM_END], "2,000"
    columns = "".join(f",c{i}" for i in range(90_000))
    yield "wide.csv", [f"id,title{columns}\n1,A{columns}\n".encode()], "50,000"


def save(path: Path, pieces: Iterable[bytes]) -> None:
    if path.suffix == ".zip":
        with (
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed,
            packed.open(path.stem, "w") as member,
        ):
            member.writelines(pieces)
    else:
        with gzip.open(path, "wb", 6) if path.suffix == ".gz" else path.open("wb") as file:
            file.writelines(pieces)


def refusal(binary: Path, feed: Path, words: str) -> Json:
    log = feed.with_name("log")
    start = time.monotonic()
    with log.open("wb") as out:
        command = [str(binary), "--data", str(feed.with_name("data")), "import", str(feed)]
        process = subprocess.Popen(command, stdout=out, stderr=out)
        _, ending, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - start
    process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode != 1:
        raise failure(f"{feed.name} was not refused", log)
    if words not in log.read_text():
        raise BenchError(f"{feed.name} was refused for another cause: {log.read_text()}")
    return {"seconds": seconds, "peak_mib": usage.ru_maxrss / 1024}


def measure(binary: Path, scratch: Path) -> Json:
    figures = {}
    for name, pieces, words in feeds():
        say(name)
        save(scratch / name, pieces)
        figures[name] = refusal(binary, scratch / name, words)
        (scratch / name).unlink()
    worst = {key: max(each[key] for each in figures.values()) for key in ("seconds", "peak_mib")}
    return {"feeds": figures, "worst": worst}
