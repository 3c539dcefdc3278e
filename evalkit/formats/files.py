"""Bytes to text, and the files of a folder."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
lazy import gzip
lazy import zlib

lazy import chardet

from evalkit.errors import InputError, notify, some

PathLike = str | os.PathLike[str]

_BLOCK = 1 << 16  # bytes: small enough to stay in the cache
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "icon\r"}
_ENCODINGS = [
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
]
_COMMONEST, _UNSURE = "Windows-1252", 0.05

# The encoding that the user named, and the files that were read in each encoding.
_DECODING: ContextVar[tuple[str | None, dict[str, dict[str, None]]]] = ContextVar("decoding")


@contextmanager
def decoding(encoding: str | None = None) -> Iterator[None]:
    """Within this, files that are not UTF-8 are read in `encoding`, and named in one notice."""
    is_outermost = _DECODING not in copy_context()
    outer, found = _DECODING.get((None, {}))
    try:
        "".encode(encoding or "utf-8")
    except LookupError, TypeError, ValueError:
        raise InputError(f"unknown encoding {encoding!r}: give one such as cp1250") from None
    with _DECODING.set((encoding or outer, found)):
        yield
    for name, paths in found.items() if is_outermost else ():
        doubt = "" if encoding else "; if that is wrong, give --encoding"
        notify(f"{some(paths, 3)}: not UTF-8, so read as {name}{doubt}")


def _utf8(raw: bytes) -> str | None:
    """Most files are UTF-8, and loading the detector takes longer than a small run."""
    try:
        return None if b"\0" in raw else raw.decode().removeprefix("\ufeff")
    except UnicodeDecodeError:
        return None


def _decode_other(raw: bytes, path: PathLike, after_utf8: bool = False) -> str:
    with decoding():
        named, found = _DECODING.get()
        if (after_utf8 and b"\0" not in raw) or (not named and _is_broken_utf8(raw)):
            raise InputError(
                f"{path} is UTF-8 with some bytes that are not, as when a text is cut inside a "
                "character or files are joined: mend it, for instance with `iconv -c -f UTF-8`"
            )
        encoding = named or _detected(raw)
        with suppress(UnicodeError):
            if encoding and not after_utf8 and "\0" not in (text := raw.decode(encoding)):
                found.setdefault(encoding, {})[str(path)] = None
                return text.removeprefix("\ufeff")
    cause = "has NUL bytes, and " * (b"\0" in raw) + f"is not text in {named or 'a known encoding'}"
    raise InputError(f"{path} {cause}: save it as UTF-8, or give its --encoding")


def _detected(raw: bytes) -> str | None:
    best, *others = chardet.detect_all(
        raw,
        ignore_threshold=True,
        max_bytes=len(raw),
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
    )
    # On a few words no guess is sure, and a near rival that is far more common is the better bet.
    near = [one["encoding"] for one in others if 4 * one["confidence"] > best["confidence"]]
    return _COMMONEST if best["confidence"] < _UNSURE and _COMMONEST in near else best["encoding"]


def _is_broken_utf8(raw: bytes) -> bool:
    """In any other encoding, all its sound characters would be garbled."""
    text = raw.decode(errors="replace")
    broken = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    # Windows' `ß“` is sound UTF-8 by chance, but its `Ã©` and `â€™` never are.
    sure = len(re.findall("[\xa0-\xff\u2000-\u206f]", text))
    return "\0" not in text and (sound > broken or sure >= broken)


def _with_newlines(text: str) -> str:
    """A lone CR ends lines only in a file that knows no other line end."""
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


@contextmanager
def reading(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}; check it") from error
    except (EOFError, zlib.error) as error:
        raise InputError(f"cannot unpack {path}: {error}; copy or compress it again") from error


def _open(path: PathLike) -> BufferedIOBase:
    return gzip.open(path) if str(path)[-3:].lower() == ".gz" else open(path, "rb")  # noqa: PTH123


def unpacked(name: str) -> str:
    """A file's name without `.gz`."""
    return name[:-3] if name[-3:].lower() == ".gz" else name


def suffix(path: PathLike) -> str:
    """`.csv` for `run.CSV` and for `run.csv.gz`."""
    return Path(unpacked(str(path))).suffix.lower()


def read_bytes(path: PathLike) -> bytes:
    with reading(path), open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs more)
        return file.read()


def read_text(path: PathLike) -> str:
    with reading(path), _open(path) as file:
        raw = file.read()
    text = _utf8(raw)
    return _with_newlines(_decode_other(raw, path) if text is None else text)


def read_blocks(path: PathLike) -> Iterator[list[str]]:
    """The lines of a file, without their ends, some at a time."""
    is_utf8 = False  # beyond doubt
    with reading(path), _open(path) as file:
        while block := file.read(_BLOCK) + file.readline():
            if (text := _utf8(block)) is None:  # all the rest, since more text is told better
                text = _decode_other(block + file.read(), path, is_utf8)
            is_utf8 = is_utf8 or len(text) != len(block)
            if lines := text and _with_newlines(text).split("\n"):
                yield lines if lines[-1] else lines[:-1]


def read_lines(path: PathLike) -> Iterator[str]:
    return chain.from_iterable(read_blocks(path))


def list_folder(folder: PathLike) -> list[os.DirEntry[str]]:
    """A folder's entries by name, less hidden files and what editors and desktops leave behind."""
    with reading(folder), os.scandir(folder) as entries:
        kept = [entry for entry in entries if not _is_clutter(entry.name)]
    return sorted(kept, key=lambda entry: entry.name)


def _is_clutter(name: str) -> bool:
    return (
        name.startswith((".", "~$"))
        or name.endswith("~")
        or name.lower() in _CLUTTER
        or (name.startswith("#") and name.endswith("#"))
    )
