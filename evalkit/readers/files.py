"""Bytes to text, and the files of a folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bs4.dammit import EncodingDetector, UnicodeDammit

from evalkit.errors import InputError

PathLike = str | os.PathLike[str]

_BLOCK = 1 << 22
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "icon\r"}


def decode(raw: bytes, source: PathLike) -> str:
    """The text of UTF-8, Windows-1252 or marked UTF-16 bytes, with `\\n` for every line end."""
    marked = EncodingDetector.strip_byte_order_mark(raw)[1]
    encodings = [marked] if marked else ["utf-8", "windows-1252"]
    decoded = UnicodeDammit(raw, known_definite_encodings=encodings)
    text = decoded.unicode_markup or ""
    if "\0" in text or (text and decoded.original_encoding not in encodings):
        raise InputError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
    if "\r" in text:
        # A lone CR ends lines only in a file that knows no other line end.
        text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text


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
    with _reading(path), Path(path).open("rb") as file:
        while block := file.read(_BLOCK):
            # In UTF-16 the byte of `\n` may be half of another character, so it is read whole.
            wide = EncodingDetector.strip_byte_order_mark(block[:4])[1] not in (None, "utf-8")
            if text := decode(block + (file.read() if wide else file.readline()), path):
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
