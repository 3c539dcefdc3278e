"""Writing files so that a failed run loses nothing."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

from evalkit.errors import InputError

_PathLike = str | os.PathLike[str]


def paths_in(given: object) -> list[Path]:
    """The paths in an argument that may be texts instead. A string in a list is a text."""
    if isinstance(given, list | tuple):
        return [Path(item) for item in given if isinstance(item, os.PathLike)]
    return [Path(given)] if isinstance(given, str | os.PathLike) else []


def check_not_input(output: _PathLike, inputs: Iterable[object]) -> None:
    """Refuse an output that is one of the input paths, or an existing file inside one."""
    target = Path(output).resolve()
    for given in chain.from_iterable(map(paths_in, inputs)):
        if target.exists() and given.exists():
            source = given.resolve()
            if target.samefile(source) or (target.is_file() and source in target.parents):
                raise InputError(f"{output} is part of the input {given}: write somewhere else")


def file_in(folder: _PathLike, name: str, suffix: str = "") -> Path:
    """`folder/name + suffix`, where the name is a user's topic or system and may not be a path."""
    if (
        not name
        or name.startswith((".", "~$"))
        or name.endswith("~")
        or len(os.fsencode(name + suffix)) > 200
        or any(char in "/\\" or char < " " for char in name)
        or (os.name == "nt" and ":" in name)
    ):
        raise InputError(
            f"{name!r} cannot be a file name in {folder}: "
            "use a short id without slashes, control characters, a leading dot or a final ~"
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
        draft = target.with_name(f".{os.urandom(8).hex()}.part")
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
