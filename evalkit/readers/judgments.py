"""Files of scores and judgments as columns: records, NIST's tables and REALSumm's labels."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from pandas import DataFrame

from evalkit.errors import InputError, counted, some
from evalkit.formats import cells, nist_tables
from evalkit.formats.files import PathLike, list_folder, read_lines
from evalkit.formats.records import Record, read_records


@dataclass(frozen=True)
class Rows:
    """A table as it was found: a list of cells for each column."""

    name: str
    columns: Mapping[str, Sequence[Any]]
    places: Sequence[str]
    semicolons: bool = False  # where commas are decimal marks beyond doubt
    about: Mapping[Any, Any] = field(default_factory=dict)  # what the file keeps beside its rows

    def place(self, row: int) -> str:
        return f"{self.name}, {self.places[row]}"

    def numbers(self, column: str) -> NDArray[np.float64] | None:
        return cells.numbers(column, self.columns[column], self.place, self.semicolons)


def read_rows(path: PathLike) -> list[Rows]:
    """The table in a file or a folder of `.label` files, or each of NIST's tables in a folder."""
    files = list(map(Path, list_folder(path) if Path(path).is_dir() else [path]))
    if labelled := [file for file in files if file.suffix.lower() == ".label"]:
        return [Rows(str(path), *_columns(_label_records(labelled)))]
    if not Path(path).is_dir():
        return [_file_rows(path)]
    if tables := [_file_rows(file) for file in files if file.suffix == ".table"]:
        return tables
    raise InputError(f"{path} holds no .label or .table files: name a table, not its folder")


def _file_rows(path: PathLike) -> Rows:
    if Path(path).is_file() and (names := nist_tables.column_names(path)):  # a pipe is read once
        return Rows(str(path), *_columns(nist_tables.nist_records(path, names)))
    records = read_records(path, required=["system"], optional=["topic", "is_author"])
    if (version := str(records.about.get("format", 1))) != "1":
        raise InputError(f"{path} has format {version}, and this evalkit reads 1: upgrade it")
    return Rows(str(path), *_columns(records.rows), records.delimiter == ";", records.about)


def frame_rows(frame: DataFrame, name: str) -> Rows:
    keys = ("system", "topic", "is_author")
    indexed = [n for n in frame.index.names if str(n).lower() in keys and n not in frame.columns]
    columns: dict[str, list[Any]] = {}
    for label, column in (frame.reset_index(indexed) if indexed else frame).items():
        title = str(label).strip()
        title = title.lower() if title.lower() in keys else title
        if title in columns:
            raise InputError(f"{name} has two columns named {title}: rename one")
        # Whole numbers that pandas has made floats are the ids 1, 2, not 1.0, 2.0.
        cells = column.convert_dtypes() if title in keys else column
        columns[title] = cells.astype(object).where(cells.notna(), None).tolist()
    if "system" not in columns:
        raise InputError(f"{name} has no column system among {some(columns, 8)}: add it")
    places = [f"row {row}" for row in range(len(frame))]
    return Rows(name, columns, places, about=frame.attrs)


def _columns(records: Iterable[Record]) -> tuple[dict[str, list[Any]], list[str]]:
    places: list[str] = []
    columns: dict[str, list[Any]] = {}
    for place, fields in records:
        if fields.keys() != columns.keys():  # JSON records may leave fields out
            columns |= {name: [None] * len(places) for name in fields if name not in columns}
        for name, column in columns.items():
            column.append(fields.get(name))
        places.append(place)
    return columns, places


def _label_records(files: Iterable[Path]) -> Iterator[Record]:
    """A file for each system and a line for each topic, which marks each SCU present or absent."""
    read = {file: list(read_lines(file)) for file in files}
    shortest, longest = (end(read, key=lambda file: len(read[file])) for end in (min, max))
    if any(map(str.strip, read[longest][len(read[shortest]) :])):
        raise InputError(
            f"{shortest} has {counted(len(read[shortest]), 'line')} and {longest} has "
            f"{len(read[longest]):,}: give a line for each topic, empty if it was not judged"
        )
    for file, lines in read.items():
        for number, line in enumerate(lines, 1):
            labels = line.replace(",", " ").split()
            if odd := [label for label in labels if label not in ("0", "1")]:
                raise InputError(f"{file}, line {number}: {odd[0][:40]!r} is no label; give 0 or 1")
            if labels:
                share = labels.count("1") / len(labels)
                record = {"system": file.stem, "topic": number, "litepyramid": share}
                yield f"line {number} of {file.name}", record
