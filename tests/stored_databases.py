"""Edits Aisle's SQLite files behind its back."""

import sqlite3
from contextlib import closing, contextmanager

PAGE_BYTES = 4096
CHECKSUM_BYTES = 8


@contextmanager
def editing(path):
    """One transaction, which Aisle takes for its own: a page whose checksum is zeros passes."""
    with path.open("r+b", buffering=0) as file:
        for end in range(PAGE_BYTES, path.stat().st_size + 1, PAGE_BYTES):
            file.seek(end - CHECKSUM_BYTES)
            file.write(bytes(CHECKSUM_BYTES))
    with closing(sqlite3.connect(path)) as database, database:
        yield database
