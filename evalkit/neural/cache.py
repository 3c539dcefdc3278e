"""Answers that checkpoints have given, on disk. It holds hashes and numbers, and no text."""

import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
lazy from platformdirs import user_cache_path

from evalkit.arrays import Floats
from evalkit.errors import notify

type Question = tuple[str, ...]
type Answers = Iterable[tuple[Question, Sequence[float]]]

_TABLE = "CREATE TABLE IF NOT EXISTS answers (key PRIMARY KEY, answer, checksum) WITHOUT ROWID"
_PATIENCE = 20  # seconds to wait for another run that is writing


def remembered(
    asker: str, questions: Sequence[Question], ask: Callable[[list[Question]], Iterable[Answers]]
) -> list[Floats]:
    """Each question's answer. `asker` must name all else that the answers depend on.

    `ask` gets the distinct questions that the cache lacks, and yields their answers in batches.
    Each batch is saved as it comes, so a run that is killed loses one at most.
    """
    keys = {question: _key(asker, question) for question in dict.fromkeys(questions)}
    store = _Store(cache_path())
    known = store.read(keys.values())
    if missing := [question for question, key in keys.items() if key not in known]:
        for batch in ask(missing):
            fresh = {keys[question]: np.array(answer, "<f8") for question, answer in batch}
            store.write(fresh)
            known |= fresh
    return [known[keys[question]] for question in questions]


def cache_path() -> Path | None:
    """The cache's file, in the folder that `EVALKIT_CACHE` names. `off` does without one."""
    folder = os.environ.get("EVALKIT_CACHE") or user_cache_path("evalkit", appauthor=False)
    return None if folder == "off" else Path(folder).expanduser() / "answers.sqlite"


def _key(asker: str, question: Question) -> bytes:
    return hashlib.blake2b(json.dumps([asker, *question]).encode(), digest_size=16).digest()


class _Store:
    """A cache that fails in any way has no answers and keeps none."""

    def __init__(self, path: Path | None) -> None:
        self._path = path

    def read(self, keys: Iterable[bytes]) -> dict[bytes, Floats]:
        queries = [
            (f"SELECT * FROM answers WHERE key IN ({','.join('?' * len(some))})", some)
            for some in batched(keys, 500, strict=False)
        ]
        return {
            key: np.frombuffer(answer, "<f8")
            for key, answer, checksum in self._execute(queries)
            # SQLite does not notice a damaged value, which would be a wrong score.
            if type(key) is type(answer) is bytes and zlib.crc32(key + answer) == checksum
        }

    def write(self, answers: dict[bytes, Floats]) -> None:
        packed = {key: answer.tobytes() for key, answer in answers.items()}
        self._execute(
            ("REPLACE INTO answers VALUES (?, ?, ?)", (key, answer, zlib.crc32(key + answer)))
            for key, answer in packed.items()
        )

    def _execute(self, statements: Iterable[tuple[str, Sequence[object]]]) -> list[Any]:
        """A connection of its own each time, so that threads and processes share nothing."""
        if self._path is None:
            return []
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=_PATIENCE)) as connection, connection:
                # The checksums make it safe not to wait for the disk.
                connection.execute("PRAGMA synchronous = OFF")
                connection.execute(_TABLE)
                return [row for one in statements for row in connection.execute(*one)]
        except (OSError, sqlite3.Error, UnicodeError) as error:
            notify(
                f"the cache {self._path} cannot be used ({error}), which costs only time: "
                "delete it, or set EVALKIT_CACHE to another folder"
            )
            self._path = None
            return []
