"""A store of texts that moves to a temporary file when it outgrows memory."""

import weakref
from array import array
from collections.abc import Iterable
from contextlib import suppress
from itertools import batched, chain, islice
from typing import IO
lazy import tempfile

import numpy as np

from evalkit.arrays import Ints, offsets
from evalkit.errors import InputError

_IN_MEMORY = 1 << 24  # characters
_AT_ONCE = 1 << 8


class Texts:
    """Texts in any order come back by number, so a file of records need not be sorted."""

    def __init__(self, texts: list[str] | None = None) -> None:
        """Hold a list that is in memory anyway."""
        self._held = texts or []
        self._file: IO[bytes] | None = None
        self._sizes: Ints | None = None
        self._starts = np.zeros(1, np.int64)

    @classmethod
    def gather(cls, texts: Iterable[str]) -> Texts:
        store, characters, rest = cls(), 0, iter(texts)
        while characters < _IN_MEMORY and (some := list(islice(rest, 64))):
            store._held += some
            characters += sum(map(len, some))
        if characters >= _IN_MEMORY:
            try:
                store._spill(rest)
            except OSError as error:  # the readers report their own files' errors
                raise InputError(
                    f"cannot keep the texts in the temporary folder {tempfile.gettempdir()}: "
                    f"{error.strerror}; make room there, or name another folder in TMPDIR"
                ) from error
        return store

    def _spill(self, rest: Iterable[str]) -> None:
        self._file = file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the store)
        weakref.finalize(self, _discard, file)
        texts, self._held, sizes = chain(self._held, rest), [], array("q")
        for some in batched(texts, _AT_ONCE, strict=False):
            joined = "".join(some)
            raw = joined.encode(errors="surrogatepass")
            file.write(raw)
            sizes.extend(map(len if len(raw) == len(joined) else _size, some))
        file.flush()
        self._sizes = np.asarray(sizes)
        self._starts = offsets(self._sizes)

    def sizes(self) -> Ints:
        """Each text's size: in characters, or in bytes once they are in a file."""
        if self._sizes is None:
            self._sizes = np.fromiter(map(len, self._held), np.int64, len(self._held))
        return self._sizes

    def take(self, numbers: Ints) -> list[str]:
        if not len(numbers):
            return []
        if self._file is None:
            if (np.diff(numbers) == 1).all():
                return self._held[numbers[0] : numbers[-1] + 1]
            return list(map(self._held.__getitem__, numbers.tolist()))
        starts, ends = self._starts[numbers], self._starts[numbers + 1]
        low, high = int(starts.min()), int(ends.max())
        raws: Iterable[bytes]
        if high - low <= 8 * int((ends - starts).sum()):  # near enough for one read
            places = map(slice, (starts - low).tolist(), (ends - low).tolist(), strict=False)
            if (span := _read(self._file, low, high)).isascii():
                return list(map(span.decode().__getitem__, places))
            raws = map(span.__getitem__, places)
        else:
            spans = zip(starts.tolist(), ends.tolist(), strict=True)
            raws = (_read(self._file, start, end) for start, end in spans)
        return [raw.decode("utf-8", "surrogatepass") for raw in raws]


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # a write that failed is tried again
        file.close()


def _size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="surrogatepass"))


def _read(file: IO[bytes], start: int, end: int) -> bytes:
    file.seek(start)
    return file.read(end - start)
