"""Bytes to text, and the files of a folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
lazy import logging

from evalkit.errors import InputError

PathLike = str | os.PathLike[str]

_BLOCK = 1 << 16  # bytes: small enough to stay in the cache
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "icon\r"}


@cache
def _dammit() -> ModuleType:
    """Loaded with the first file: it takes longer than scoring a thousand texts in memory."""
    logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # `decode` says it better
    return import_module("bs4.dammit")


def _marked_encoding(raw: bytes) -> str | None:
    encoding: str | None = _dammit().EncodingDetector.strip_byte_order_mark(raw[:4])[1]
    return encoding


def decode(raw: bytes, source: PathLike, before: set[str] | None = None) -> str:
    """The text of UTF-8, Windows-1252 or marked UTF-16 bytes, with `\\n` for every line end.

    `before` gathers the encodings of a file's blocks, which must agree.
    """
    marked = _marked_encoding(raw)
    encodings = [marked] if marked else ["utf-8", "windows-1252"]
    decoded = _dammit().UnicodeDammit(raw, known_definite_encodings=encodings)
    text: str = decoded.unicode_markup or ""
    guessed = decoded.contains_replacement_characters or decoded.original_encoding not in encodings
    if "\0" in text or (text and guessed):
        raise InputError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
    if not text.isascii():
        before = set() if before is None else before
        before.add(decoded.original_encoding)
        if len(before) > 1 or ("windows-1252" in before and _is_broken_utf8(raw)):
            raise InputError(
                f"{source} is UTF-8 with some bytes that are not, as when a text is cut inside a "
                "character or files are joined: mend it, for instance with `iconv -c -f UTF-8`"
            )
    if "\r" in text:
        # A lone CR ends lines only in a file that knows no other line end.
        text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text


def _is_broken_utf8(raw: bytes) -> bool:
    """Read as Windows-1252, all its sound characters would be garbled."""
    text = raw.decode(errors="replace")
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd")


@contextmanager
def _reading(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from error


def read_bytes(path: PathLike) -> bytes:
    with _reading(path), open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs more)
        return file.read()


def read_text(path: PathLike) -> str:
    return decode(read_bytes(path), path)


def read_lines(path: PathLike) -> Iterator[str]:
    """The lines of a file, without their ends, read a block at a time."""
    encodings: set[str] = set()
    with _reading(path), Path(path).open("rb") as file:
        while block := file.read(_BLOCK):
            # In UTF-16 the byte of `\n` may be half of another character, so it is read whole.
            wide = _marked_encoding(block) not in (None, "utf-8")
            if text := decode(block + (file.read() if wide else file.readline()), path, encodings):
                yield from text.removesuffix("\n").split("\n")


def list_folder(folder: PathLike) -> list[os.DirEntry[str]]:
    """A folder's entries by name, less hidden files and what editors and desktops leave behind."""
    with _reading(folder), os.scandir(folder) as entries:
        kept = [entry for entry in entries if not _is_clutter(entry.name)]
    return sorted(kept, key=lambda entry: entry.name)


def _is_clutter(name: str) -> bool:
    return (
        name.startswith((".", "~$"))
        or name.endswith("~")
        or name.lower() in _CLUTTER
        or (name.startswith("#") and name.endswith("#"))
    )
