"""Plain text: a file for each summary, or a summary on each line."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from evalkit.errors import InputError, notify
from evalkit.formats.files import read_blocks, read_text
from evalkit.readers.filenames import duc_name, flat_names
from evalkit.readers.listing import Column, Listing, Row, from_columns
from evalkit.readers.locations import Location, contents, last_part
from evalkit.readers.lookalikes import markup_in, starts_a_table
from evalkit.texts import Texts
lazy from evalkit.formats import sgml

_HEAD = 10_000  # characters


def _summary(where: Location, path: str) -> str:
    text = read_text(path)
    if where.side == "sources" and text.lstrip()[:1] == "<" and sgml.is_sgml(text):
        stories = sgml.parse_articles(text, path)
        return "\n".join(paragraph for story in stories for paragraph in story.paragraphs)
    _check_plain(where, path, text[:_HEAD])
    return text


def _check_plain(where: Location, path: str, head: str) -> None:
    """Refuse to take markup or a table for words. A user who names the layout is only told."""
    is_page = path.lower().endswith((".html", ".htm", ".xml", ".sgml"))
    kind = (
        "markup"
        if is_page
        else markup_in(head) or (starts_a_table(head.split("\n", 5)[:5]) and "a table")
    )
    if kind and where.asked.layout:
        notify(f"{where} holds {kind}, which --layout {where.asked.layout} scores as it is")
    elif kind:
        cure = {
            "markup": "give plain text, or use `evalkit rouge155` for the SEE and ISI formats",
            "JSON": "give --layout records to read its fields",
            "a table": "give --layout records to read its fields",
        }.get(kind, "save it as plain text")
        raise InputError(
            f"{path} starts like {kind}, which would be scored as words: {cure}, "
            "or another --layout to score it as it is"
        )


def duc_rows(where: Location) -> Iterator[Row]:
    named = zip(map(duc_name, where.names), where.files, strict=True)
    return ((*name, _summary(where, path), path) for name, path in named if name)


def folder_rows(where: Location) -> Iterator[Row]:
    for owner, folder in zip(where.distinct(where.folders), where.folders, strict=True):
        files, deeper = contents(folder)
        if deeper or not files:
            problem = f"holds the folder {Path(deeper[0]).name}" if deeper else "is empty"
            raise InputError(f"{folder} {problem}: it should hold a TOPIC.txt for each topic")
        for path, author, topic in flat_files(replace(where, files=files)):
            yield f"{owner}.{author}" if author else owner, topic, _summary(where, path), path


def single_rows(where: Location) -> Iterator[Row]:
    if not where.is_folder:  # each file is one whole summary of the one topic
        return ((owner, "1", _summary(where, path), path) for owner, path in where.owners())
    system = last_part(where.given[0]) if where.side == "peers" else ""
    named = flat_files(where)
    return ((system or author, topic, _summary(where, path), path) for path, author, topic in named)


def flat_files(where: Location) -> list[tuple[str, str, str]]:
    """The path, author and topic of each file of one system, or of a folder of models."""
    named = flat_names(names := where.names, where.side, where.topics)
    files = zip(where.files, names, strict=True)
    return [(path, *named[name]) for path, name in files if name in named]


def line_blocks(
    where: Location, name: str, path: str, columns: list[Column]
) -> Iterator[list[str]]:
    """The lines of a file. Once they are all read, its column is added to `columns`."""
    length = filled = 0
    for lines in read_blocks(path):
        if not length:
            _check_plain(where, path, "\n".join(lines)[:_HEAD])
        if last := next((at for at in range(len(lines), 0, -1) if lines[at - 1].strip()), 0):
            filled = length + last
        length += len(lines)
        yield lines
    columns.append(Column(name, path, length, filled))


def line_listing(where: Location) -> Listing:
    columns: list[Column] = []
    files = (line_blocks(where, *file, columns) for file in where.flattened().owners())
    texts = Texts.gather(chain.from_iterable(chain.from_iterable(files)))
    return from_columns(str(where), "lines", columns, texts)
