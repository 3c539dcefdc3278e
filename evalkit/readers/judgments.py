"""Files of scores and judgments: records, NIST's tables and REALSumm's labels."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from evalkit.errors import InputError, counted, some
from evalkit.formats.files import PathLike, list_folder, read_lines
from evalkit.formats.records import read_records
from evalkit.scoring.gathering import Rows, ScoreTable, score_table

_DUC_ROW = re.compile(r"\s*[Dd][0-9]{3,4}\S*\s+\S+\s+\S")
_NIST_KEYS = {
    "topic": "topic",
    "docset": "topic",
    "summarizer": "system",
    "peer": "system",
    "assessor": "annotator",
    "selector": "selector",
    "question": "question",
}
# The published pyramid scores have no header of their own.
_PYRAMID_COLUMNS = [
    *("topic", "system", "manpan2", "scus", "repetitions", "annotator", "creator-id"),
    *(f"quality-{question}" for question in range(1, 6)),
    "content-responsiveness",
]


def read_score_tables(path: PathLike, judgments: bool = False) -> list[ScoreTable]:
    """The table in a file or a folder of `.label` files, or each of NIST's tables in a folder."""
    if not Path(path).is_dir():
        found = [_label_rows(path, [Path(path)]) if _is_labels(path) else _file_rows(path)]
    else:
        files = [Path(entry.path) for entry in list_folder(path) if entry.is_file()]
        if labelled := list(filter(_is_labels, files)):
            found = [_label_rows(path, labelled)]
        else:
            found = [_file_rows(file) for file in files if file.suffix == ".table"]
    if not found:
        raise InputError(f"{path} holds no .label or .table files: name a table, not its folder")
    return [score_table(rows, judgments) for rows in found]


def _file_rows(path: PathLike) -> Rows:
    if not Path(path).is_file():  # a pipe can be read only once
        return _record_rows(path)
    head = [line for line in islice(read_lines(path), 30) if line.strip()]
    header = []
    for line in head:
        if _DUC_ROW.match(line):
            break
        header.append(line)
    if header and re.fullmatch(r"\s*(\|\s*){2,}", header[-1]):
        return _duc_rows(path, _nist_columns(path, header))
    width = len(_PYRAMID_COLUMNS)
    if head and not header and len(_duc_cells(head[0], width)) == width:
        return _duc_rows(path, _PYRAMID_COLUMNS)
    return _record_rows(path)


def _record_rows(path: PathLike) -> Rows:
    records = read_records(path, required=["system"], optional=["topic", "is_author"])
    if (version := str(records.about.get("format", 1))) != "1":
        raise InputError(f"{path} has format {version}, and this evalkit reads 1: upgrade it")
    places: list[str] = []
    columns: dict[str, list[Any]] = {}
    for place, fields in records.rows:
        if fields.keys() != columns.keys():  # JSON records may leave fields out
            columns |= {name: [None] * len(places) for name in fields if name not in columns}
        for name, column in columns.items():
            column.append(fields.get(name))
        places.append(place)
    signature = records.about.get("signature")
    signature = signature if isinstance(signature, str) else None
    return Rows(str(path), columns, places, records.delimiter == ";", signature)


def _nist_columns(path: PathLike, header: Sequence[str]) -> list[str]:
    """Column names from a staircase: each line has a bar for every column before its own."""
    titles = {line.count("|"): line.replace("|", "").partition("(")[0] for line in header[:-1]}
    names = []
    for at in range(header[-1].count("|")):
        words = titles.get(at, "").lower().split()
        keys = [_NIST_KEYS[word] for word in words if word in _NIST_KEYS]
        plain = "-".join(word for word in words if word != "score")
        names.append(keys[0] if keys and "score" not in words else plain or f"column-{at + 1}")
    if not {"topic", "system"} <= set(names) or len(set(names)) < len(names):
        raise InputError(
            f"{path} has the columns {some(names, 8)}: give NIST's table as it came, "
            "with one Topic and one Summarizer"
        )
    return names


def _duc_rows(path: PathLike, names: Sequence[str]) -> Rows:
    places: list[str] = []
    rows: list[list[str]] = []
    for number, line in enumerate(read_lines(path), 1):
        if line.strip() and (rows or _DUC_ROW.match(line)):
            places.append(f"line {number}")
            rows.append(_duc_cells(line, len(names)))
            if len(rows[-1]) != len(names):
                raise InputError(
                    f"{path}, line {number}: {counted(len(rows[-1]), 'cell')} where there are "
                    f"{len(names)} columns; give every cell, with NA for a missing one"
                )
    columns = {name: [row[at] for row in rows] for at, name in enumerate(names)}
    # In DUC's tables `01` is system 1, and letters are the people who wrote the models.
    systems = columns["system"] = [re.sub("^0+(?=[0-9])", "", name) for name in columns["system"]]
    columns["is_author"] = [str(len(name) == 1 and name.isalpha()) for name in systems]
    return Rows(str(path), columns, places)


def _duc_cells(line: str, width: int) -> list[str]:
    """Any white space parts cells, but only tabs can leave one empty."""
    cells = line.split()
    return line.split("\t")[:width] if len(cells) < width <= line.count("\t") + 1 else cells


def _is_labels(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".label"


def _label_rows(path: PathLike, files: Iterable[Path]) -> Rows:
    """A file for each system and a line for each topic, which marks each SCU present or absent."""
    read = {file: list(read_lines(file)) for file in files}
    shortest, longest = (end(read, key=lambda file: len(read[file])) for end in (min, max))
    if any(map(str.strip, read[longest][len(read[shortest]) :])):
        raise InputError(
            f"{shortest} has {counted(len(read[shortest]), 'line')} and {longest} has "
            f"{len(read[longest]):,}: give a line for each topic, empty if it was not judged"
        )
    places = []
    columns: dict[str, list[Any]] = {"system": [], "topic": [], "litepyramid": []}
    for file, lines in read.items():
        for number, line in enumerate(lines, 1):
            labels = line.replace(",", " ").split()
            if odd := [label for label in labels if label not in ("0", "1")]:
                raise InputError(f"{file}, line {number}: {odd[0][:40]!r} is no label; give 0 or 1")
            if labels:
                places.append(f"line {number} of {file.name}")
                columns["system"].append(file.stem)
                columns["topic"].append(number)
                columns["litepyramid"].append(labels.count("1") / len(labels))
    return Rows(str(path), columns, places)
