"""Writing files so that a failed run loses nothing."""

import ntpath
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any
from unicodedata import normalize

from evalkit.errors import InputError

_PathLike = str | os.PathLike[str]


def paths_in(given: object) -> list[Path]:
    """The paths in an argument that may be texts instead. A string in a list is a text."""
    if isinstance(given, list | tuple):
        return [Path(item) for item in given if isinstance(item, os.PathLike)]
    return [Path(given)] if isinstance(given, str | os.PathLike) else []


def check_output(output: _PathLike, inputs: Iterable[object]) -> None:
    """Before the work: refuse an output that cannot be written, or that is part of the input."""
    target = Path(output).resolve()
    _check_writable(output)
    for given in chain.from_iterable(map(paths_in, inputs)):
        if target.exists() and given.exists():
            source = given.resolve()
            if target.samefile(source) or (target.is_file() and source in target.parents):
                raise InputError(f"{output} is part of the input {given}: write somewhere else")


def _check_writable(output: _PathLike) -> None:
    try:
        target = Path(output).absolute()
        if target.is_file() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise InputError(f"{output} is read-only: write somewhere else, or allow writing to it")
        if target.is_file() or target.is_dir() or not target.exists():  # not a pipe or a device
            target = target.resolve()
            folder = next(filter(Path.exists, [target] * target.is_dir() + [*target.parents]))
            (trial := _draft_in(folder)).touch()
            trial.unlink()
    except OSError as error:
        raise InputError(
            f"cannot write {output} ({error.strerror}: {Path(error.filename).parent}): "
            "write somewhere else"
        ) from error


def _draft_in(folder: Path) -> Path:
    return folder / f".{os.urandom(8).hex()}.part"


def check_distinct(paths: Iterable[Path]) -> None:
    """Windows and macOS take names for the same that differ only in their case or accents' form."""
    seen: dict[str, Path] = {}
    for path in paths if sys.platform in ("win32", "darwin") else ():
        if (other := seen.setdefault(normalize("NFD", str(path)).casefold(), path)) != path:
            raise InputError(f"{other} and {path} would be one file here: rename a topic or system")


def file_in(folder: _PathLike, name: str, suffix: str = "") -> Path:
    """`folder/name + suffix`, where the name is a user's topic or system and may not be a path."""
    if (
        not name
        or name.startswith((".", "~$"))
        or name.endswith("~")
        or len(os.fsencode(name + suffix)) > 200
        or any(char in "/\\" or char < " " for char in name)
    ):
        raise InputError(
            f"{name!r} cannot be a file name in {folder}: "
            "use a short id without slashes, control characters, a leading dot or a final ~"
        )
    if sys.platform == "win32" and (":" in name or ntpath.isreserved(name + suffix)):
        raise InputError(
            f'{name!r} cannot be a file name on Windows: use an id without <>:"|?*, a final dot '
            "or space, or a device's name such as CON"
        )
    return Path(folder, name + suffix)


@contextmanager
def replacing(path: _PathLike, binary: bool = False) -> Iterator[IO[Any]]:
    """Open a new file that takes the place of `path` only once it is whole."""
    options: dict[str, Any] = (
        {"mode": "wb"}
        if binary
        else {"mode": "w", "encoding": "utf-8", "errors": "backslashreplace", "newline": ""}
    )
    target = Path(path)
    draft = None
    try:
        if target.exists() and not target.is_file():  # a pipe or a device has nothing to keep
            with target.open(**options) as file:
                yield file
            return
        target = target.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = _draft_in(target.parent)
        with draft.open(**options) as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
        draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if draft is not None:
            draft.unlink(missing_ok=True)
