"""Plain text: a file for each summary, or a summary on each line."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from evalkit.errors import InputError
from evalkit.formats.files import read_lines, read_text
from evalkit.readers.filenames import duc_name, flat_names
from evalkit.readers.listing import Column, Listing, Row, from_columns
from evalkit.readers.locations import Location, contents, last_part
from evalkit.texts import Texts


def duc_rows(where: Location) -> Iterator[Row]:
    named = zip(map(duc_name, where.names), where.files, strict=True)
    return ((*name, read_text(path), path) for name, path in named if name)


def folder_rows(where: Location) -> Iterator[Row]:
    for owner, folder in zip(where.distinct(where.folders), where.folders, strict=True):
        files, deeper = contents(folder)
        if deeper or not files:
            problem = f"holds the folder {Path(deeper[0]).name}" if deeper else "is empty"
            raise InputError(f"{folder} {problem}: it should hold a TOPIC.txt for each topic")
        for path, author, topic in flat_files(replace(where, files=files)):
            yield f"{owner}.{author}" if author else owner, topic, read_text(path), path


def single_rows(where: Location) -> Iterator[Row]:
    if not where.is_folder:  # each file is one whole summary of the one topic
        return ((owner, "1", read_text(path), path) for owner, path in where.owners())
    system = last_part(where.given[0]) if where.side == "peers" else ""
    named = flat_files(where)
    return ((system or author, topic, read_text(path), path) for path, author, topic in named)


def flat_files(where: Location) -> list[tuple[str, str, str]]:
    """The path, author and topic of each file of one system, or of a folder of models."""
    named = flat_names(names := where.names, where.side, where.topics)
    files = zip(where.files, names, strict=True)
    return [(path, *named[name]) for path, name in files if name in named]


def column_lines(name: str, path: str, columns: list[Column]) -> Iterator[str]:
    """The lines of a file. Once they are all read, its column is added to `columns`."""
    length = filled = 0
    for length, line in enumerate(read_lines(path), 1):
        if line and not line.isspace():
            filled = length
        yield line
    columns.append(Column(name, path, length, filled))


def line_listing(where: Location) -> Listing:
    columns: list[Column] = []
    files = where.flattened().owners()
    texts = Texts.gather(chain.from_iterable(column_lines(*file, columns) for file in files))
    return from_columns(str(where), "lines", columns, texts)
