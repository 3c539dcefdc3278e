"""Reading one side of a campaign from files, once its layout is known."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from evalkit.errors import InputError, some
from evalkit.formats import bioasq
from evalkit.formats.files import list_folder, read_lines, read_text
from evalkit.readers.filenames import duc_name, flat_names, is_about_the_folder, without_suffix
from evalkit.readers.listing import Column, Listing, Row, Side, from_columns, from_rows
from evalkit.readers.summary_records import Fields, record_rows
from evalkit.texts import Texts
lazy from evalkit.readers.pyramids import ducview_models, ducview_peers


@dataclass(frozen=True)
class Location:
    """What `--peers` or `--models` names: the files and folders given, or those in one folder."""

    side: Side
    given: Sequence[Path]
    files: Sequence[str]
    folders: Sequence[str]

    def __str__(self) -> str:
        return some(self.given, 3)

    @property
    def is_folder(self) -> bool:
        return len(self.given) == 1 and self.given[0].is_dir()

    def flattened(self) -> Location:
        """Itself or, if it has only folders, the files in those."""
        inside = [
            path for folder in self.folders if not self.files for path in _contents(folder)[0]
        ]
        return replace(self, files=inside, folders=[]) if inside else self

    @property
    def names(self) -> list[str]:
        return _base_names(self.files)


def _base_names(paths: Sequence[str]) -> list[str]:
    return [path.rpartition(os.sep)[2] for path in paths]


def _contents(folder: str | Path) -> tuple[list[str], list[str]]:
    entries = [entry for entry in list_folder(folder) if not is_about_the_folder(entry.name)]
    folders = [entry.path for entry in entries if entry.is_dir()]
    return [entry.path for entry in entries if not entry.is_dir()], folders


def open_source(side: Side, given: Sequence[Path]) -> Location:
    for path in given:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a text given as a path)
            raise InputError(
                f"the {side} {str(path)[:200]!r} are no file or folder: check the path "
                "(in Python, texts go in a list)"
            )
    if len(given) == 1 and given[0].is_dir():
        files, folders = _contents(given[0])
        if not files and not folders:
            raise InputError(f"{given[0]} holds no summaries: give the folder of the {side}")
        return Location(side, given, files, folders)
    folders = [str(path) for path in given if path.is_dir()]
    return Location(side, given, [str(path) for path in given if not path.is_dir()], folders)


def _folder_name(folder: str | Path) -> str:
    return Path(os.path.abspath(folder)).name  # noqa: PTH100 (a link keeps its own name)


def read_duc(source: Location) -> Listing:
    named = zip(map(duc_name, source.names), source.files, strict=True)
    rows = ((*name, read_text(path), path) for name, path in named if name)
    return from_rows(str(source), "duc", rows)


def read_folders(source: Location, topics: Collection[str]) -> Listing:
    def rows() -> Iterator[Row]:
        for owner, folder in zip(
            _distinct_names(source.folders, source), source.folders, strict=True
        ):
            files, deeper = _contents(folder)
            if deeper or not files:
                problem = f"holds the folder {Path(deeper[0]).name}" if deeper else "is empty"
                raise InputError(f"{folder} {problem}: it should hold a TOPIC.txt for each topic")
            for path, author, topic in flat_files(files, source.side, topics):
                yield f"{owner}.{author}" if author else owner, topic, read_text(path), path

    return from_rows(str(source), "folders", rows())


def flat_files(
    files: Sequence[str], side: Side, topics: Collection[str]
) -> list[tuple[str, str, str]]:
    """The path, author and topic of each file of one system, or of a folder of models."""
    names = _base_names(files)
    named = flat_names(names, side, topics)
    return [(path, *named[name]) for path, name in zip(files, names, strict=True) if name in named]


def read_single(source: Location, topics: Collection[str]) -> Listing:
    if source.is_folder:
        system = _folder_name(source.given[0]) if source.side == "peers" else ""
        named = flat_files(source.files, source.side, topics)
        rows = ((system or author, topic, read_text(path), path) for path, author, topic in named)
    else:  # each file is one whole summary of the one topic
        owned = zip(_owners(source), source.files, strict=True)
        rows = ((owner, "1", read_text(path), path) for owner, path in owned)
    return from_rows(str(source), "single", rows)


def _owners(source: Location) -> list[str]:
    """Systems or authors that are named by their files. A lone file of models names nobody."""
    if source.side == "models" and len(source.files) == 1:
        return [""]
    return _distinct_names(source.files, source, without_suffix)


def _distinct_names(
    paths: Sequence[str], source: Location, shorten: Callable[[str], str] = str
) -> list[str]:
    """The last parts of paths or, as for `a/out.txt` and `b/out.txt`, what tells them apart."""
    whole = [_folder_name(path) for path in paths]
    short, parents = list(map(shorten, whole)), [_folder_name(Path(path).parent) for path in paths]
    both = [f"{parent}-{name}" for parent, name in zip(parents, short, strict=True)]
    for names in (short, whole, parents if len(set(whole)) == 1 else both, list(paths)):
        if len(set(names)) == len(names):
            return names
    raise InputError(f"one path is given twice among the {source.side}, {source}: give it once")


def column_lines(name: str, path: str, columns: list[Column]) -> Iterator[str]:
    """The lines of a file. Once they are all read, its column is added to `columns`."""
    length = filled = 0
    for length, line in enumerate(read_lines(path), 1):
        if line and not line.isspace():
            filled = length
        yield line
    columns.append(Column(name, path, length, filled))


def read_summary_lines(source: Location) -> Listing:
    columns: list[Column] = []
    owned = zip(_owners(source), source.files, strict=True)
    texts = Texts.gather(chain.from_iterable(column_lines(*file, columns) for file in owned))
    return from_columns(str(source), "lines", columns, texts)


def read_ducview(source: Location) -> Listing:
    read = ducview_peers if source.side == "peers" else ducview_models
    found = read([Path(path) for path in source.files])
    return from_rows(str(source), "ducview", ((*row, str(source)) for row in found))


def read_bioasq(source: Location) -> Listing:
    answers = bioasq.ideal_answers([Path(path) for path in source.files])
    # Their numbers name no author: a system called `1` did not write them.
    rows = (("", topic, text, str(source)) for _, topic, text in answers)
    return from_rows(str(source), "bioasq", rows)


def read_summary_records(source: Location, fields: Fields) -> Listing:
    owned = zip(source.files, _owners(source), strict=True)
    rows = chain.from_iterable(record_rows(*file, source.side, fields) for file in owned)
    return from_rows(str(source), "records", rows)
