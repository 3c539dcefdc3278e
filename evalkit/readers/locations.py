"""A location: the files and folders of one side, with all that is known about how to read them."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evalkit.errors import InputError, some
from evalkit.formats.files import PathLike, list_folder, unpacked
from evalkit.readers.filenames import is_about_the_folder, without_suffix
from evalkit.readers.listing import Side, composed


@dataclass(frozen=True)
class Asked:
    """What the user said about one side. None leaves the usual name, or the layout open."""

    layout: str | None = None
    topic_field: str | None = None
    system_field: str | None = None
    text_field: str | None = None


@dataclass(frozen=True)
class Location:
    """The files and folders that were given, or those in the one folder that was."""

    side: Side
    given: Sequence[Path]
    files: Sequence[str]
    folders: Sequence[str]
    asked: Asked
    topics: Collection[str] = ()  # the peers', once they are read
    shared: bool = False  # whether its records hold another side too, in another field

    def __str__(self) -> str:
        return some(self.given, 3)

    @property
    def is_folder(self) -> bool:
        return len(self.given) == 1 and self.given[0].is_dir()

    @property
    def names(self) -> list[str]:
        return [composed(unpacked(path.rpartition(os.sep)[2])) for path in self.files]

    def flattened(self) -> Location:
        """Itself or, if it has only folders, the files in those."""
        inside = [path for folder in self.folders if not self.files for path in contents(folder)[0]]
        return replace(self, files=inside, folders=[]) if inside else self

    def owners(self) -> list[tuple[str, str]]:
        """Each file, after the system or author that it names. A lone model names nobody."""
        if self.side != "peers" and len(self.files) == 1:
            return [("", self.files[0])]
        return list(zip(self.distinct(self.files, without_suffix), self.files, strict=True))

    def distinct(self, paths: Sequence[str], shorten: Callable[[str], str] = str) -> list[str]:
        """The last parts of paths or, as for `a/out.txt` and `b/out.txt`, what tells them apart."""
        whole = [last_part(path) for path in paths]
        short, parents = list(map(shorten, whole)), [last_part(Path(path).parent) for path in paths]
        both = [f"{parent}-{name}" for parent, name in zip(parents, short, strict=True)]
        for names in (short, whole, parents if len(set(whole)) == 1 else both, list(paths)):
            if len(set(names)) == len(names):
                return names
        raise InputError(f"one path is given twice among the {self.side}, {self}: give it once")


def locate(side: Side, given: Sequence[Path], asked: Asked) -> Location:
    for path in given:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a text given as a path)
            cure = "check the path (in Python, texts go in a list)"
            if re.fullmatch(r"[^\s,]+(,[^\s,]+)+", str(path)):
                cure = f"give --{side} once for each path, or name the table that has these columns"
            raise InputError(f"the {side} {str(path)[:200]!r} are no file or folder: {cure}")
    if len(given) == 1 and given[0].is_dir():
        files, folders = contents(given[0])
        if not files and not folders:
            raise InputError(f"{given[0]} holds no summaries: give the folder of the {side}")
        return Location(side, given, files, folders, asked)
    folders = [str(path) for path in given if path.is_dir()]
    files = [str(path) for path in given if not path.is_dir()]
    return Location(side, given, files, folders, asked)


def contents(folder: str | Path) -> tuple[list[str], list[str]]:
    entries = [entry for entry in list_folder(folder) if not is_about_the_folder(entry.name)]
    folders = [entry.path for entry in entries if entry.is_dir()]
    return [entry.path for entry in entries if not entry.is_dir()], folders


def last_part(path: PathLike) -> str:
    name = Path(os.path.abspath(path)).name  # noqa: PTH100 (a link keeps its own name)
    return composed(unpacked(name))
