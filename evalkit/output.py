"""Writing files so that a failed run loses nothing."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from evalkit.errors import InputError

_PathLike = str | os.PathLike[str]


def check_not_input(output: _PathLike, inputs: Iterable[object]) -> None:
    """Refuse an output that is one of the input paths, or an existing file inside one."""
    target = Path(output).resolve()
    for given in inputs:
        if isinstance(given, str | os.PathLike) and target.exists() and Path(given).exists():
            source = Path(given).resolve()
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
