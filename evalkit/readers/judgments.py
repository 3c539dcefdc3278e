"""Files of scores and judgments as columns: records, NIST's tables and REALSumm's labels."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalkit.errors import InputError, counted
from evalkit.formats import cells, nist_tables
from evalkit.formats.batches import Record, no_field
from evalkit.formats.files import PathLike, decoding, list_folder, read_lines, suffix
from evalkit.formats.literals import JsonNumber, parsed
from evalkit.formats.records import BINARY, read_records
from evalkit.readers.locations import last_part
from evalkit.readers.lookalikes import names_ids

PERSON = re.compile(r"(annotator|assessor|judge|rater|worker)([-_ ]?id)?")
QUESTION = re.compile(r"question|aspect|criterion|dimension|measure")

DIRECTIONS = "higher_is_better"

_RATING_TYPES = {JsonNumber, bool, type(None)}


@dataclass(frozen=True)
class Rows:
    """A table as it was found: a list of cells for each column."""

    name: str
    columns: Mapping[str, Sequence[Any]]
    places: Sequence[str]
    semicolons: bool = False  # where commas are decimal marks beyond doubt
    about: Mapping[Any, Any] = field(default_factory=dict)  # what the file keeps beside its rows
    scus: Sequence[str] = ()  # in a table of labels, the SCU that each row is about

    def place(self, row: int) -> str:
        return f"{self.name}, {self.places[row]}"

    def numbers(self, column: str) -> NDArray[np.float64] | None:
        return cells.numbers(column, self.columns[column], self.place, self.semicolons)


@dataclass(frozen=True)
class _Places(Sequence[str]):
    """Such as `line 7`, spelt out only for a message."""

    unit: str
    numbers: Sequence[int]

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, row: Any) -> Any:
        return f"{self.unit} {self.numbers[row]}"


def read_rows(
    source: object,
    *,
    topic_field: str | None = None,
    system_field: str | None = None,
    encoding: str | None = None,
    name: str = "the table",
    needs_system: bool = True,
) -> list[Rows]:
    """The table in a file, a data frame or a folder of `.label` files; or a folder's NIST tables.

    The fields that are named become the columns `topic` and `system`. Each rating is a row.
    """
    keys = {"topic": topic_field, "system": system_field or ("system" * needs_system)}
    with decoding(encoding):
        if not isinstance(source, str | os.PathLike):
            return [_table_rows(source, keys, name)]
        path = Path(source)
        files = list(map(Path, list_folder(path))) if path.is_dir() else [path]
        if labelled := [file for file in files if suffix(file) == ".label"]:
            return [_from_records(str(source), _label_records(labelled))]
        if not path.is_dir():
            return [_file_rows(source, keys)]
        if tables := [_file_rows(file, keys) for file in files if suffix(file) == ".table"]:
            return tables
    cure = "name a table, not its folder"
    if any(suffix(file) == ".pan" for file in files):
        cure = "make a table of its .pan files with evalkit pyramid convert"
    raise InputError(f"{source} holds no .label or .table files: {cure}")


def _file_rows(path: PathLike, keys: Mapping[str, str | None]) -> Rows:
    # A pipe can be read only once.
    may_be_nist = Path(path).is_file() and suffix(path) not in BINARY
    if may_be_nist and (names := nist_tables.column_names(path)):
        return _from_records(str(path), nist_tables.nist_records(path, names))
    return _table_rows(path, keys, str(path))


def _table_rows(table: object, keys: Mapping[str, str | None], name: str) -> Rows:
    required = list(filter(None, keys.values()))
    hint = (
        "; a table of texts goes to evalkit score first, and for judgments --system-field and "
        "--topic-field name other fields"
    )
    records = read_records(table, required, ["system", "topic", "is_author"], hint, name)
    if (version := str(records.about.get("format", 1))) != "1":
        raise InputError(f"{name} has format {version}, and this evalkit reads 1: upgrade it")
    about = records.about
    if isinstance(about.get("summaries"), dict):  # a table of means that keeps what they are of
        records = read_records(about["summaries"], required, ["topic"], hint, name)
    columns: dict[str, list[Any]] = {}
    numbers: list[int] = []
    for batch in records.batches:
        _extend(columns, len(numbers), records.columns(batch, floats=True))
        numbers += batch.numbers
    places: Sequence[str] = _Places(records.unit, numbers)
    renamed = {title: key for key, title in keys.items() if title}
    kept = [title for title in columns if title in renamed or title not in renamed.values()]
    columns = {renamed.get(title, title): columns[title] for title in kept}
    if {"topic", "scu", "present"} <= set(map(str.lower, columns)):
        return _label_rows(name, {title.lower(): columns[title] for title in columns}, places)
    if any(_is_nested(columns[title]) for title in columns if title != DIRECTIONS):
        rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
        rated = ((at, one) for at, row in zip(places, rows, strict=True) for one in _ratings(row))
        flat = _from_records(name, rated)
        columns, places = dict(flat.columns), list(flat.places)  # type: ignore[arg-type]
    if places and "topic" not in columns:
        _check_no_topics(name, columns)
    for title in [title for title in columns if re.search("[a-z]I[Dd]$", title)]:
        if not PERSON.fullmatch(title.lower()):
            del columns[title]
    return Rows(name, columns, places, records.delimiter == ";", about)


def _label_rows(name: str, columns: Mapping[str, Sequence[Any]], places: Sequence[str]) -> Rows:
    """A row for each peer and SCU. Its other numbers, such as the weight, are no judgments."""
    kept = [t for t in columns if t in ("system", "topic", "present") or PERSON.fullmatch(t)]
    uids = cells.labels(columns.get("uid", [""] * len(places)))
    scus = [uid or label for uid, label in zip(uids, cells.labels(columns["scu"]), strict=True)]
    return Rows(name, {title: columns[title] for title in kept}, places, scus=scus)


def _extend(columns: dict[str, list[Any]], length: int, more: Mapping[str, Sequence[Any]]) -> None:
    """Add some rows. JSON records may leave fields out."""
    if more.keys() != columns.keys():
        columns |= {name: [None] * length for name in more if name not in columns}
    nothing = [None] * len(next(iter(more.values())))
    for name, column in columns.items():
        column += more.get(name, nothing)


def _from_records(name: str, records: Iterable[Record]) -> Rows:
    columns: dict[str, list[Any]] = {}
    places: list[str] = []
    for place, fields in records:
        _extend(columns, len(places), {title: [cell] for title, cell in fields.items()})
        places.append(place)
    return Rows(name, columns, places)


def _is_nested(column: Sequence[Any]) -> bool:
    return any(isinstance(parsed(cell), list | dict) for cell in islice(filter(None, column), 20))


def _ratings(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A record that holds a list of ratings, or of raters, is a row for each rater."""
    keys = {
        key: record.pop(key)
        for key in ("system", "topic", "is_author", DIRECTIONS)
        if key in record
    }
    is_signed = any(PERSON.fullmatch(title.lower()) for title in record)
    rows: dict[int, dict[str, Any]] = defaultdict(dict, {0: {}})
    raters = 0
    for title, cell in record.items():
        match parsed(cell):
            case dict(parts):
                rows[0] |= {f"{title}.{key}": value for key, value in parts.items()}
            case [dict(), *_] as listed if not is_signed:
                prefix, raters = f"{title}." if raters else "", raters + 1
                for at, rater in enumerate(listed):
                    if isinstance(rater, dict):
                        rows[at] |= {prefix + key: value for key, value in rater.items()}
            case list(listed) if not is_signed and {*map(type, listed)} <= _RATING_TYPES:
                for at, rating in enumerate(listed):
                    rows[at][title] = rating
            case _:
                rows[0][title] = cell
    for at, row in rows.items():
        yield keys | ({"annotator": str(at + 1)} if raters or len(rows) > 1 else {}) | row


def _check_no_topics(name: str, columns: Mapping[str, Sequence[Any]]) -> None:
    """A table of systems must have no column that tells topics apart under another name."""
    if "system" not in columns:
        raise no_field(name, ["topic"], columns, "; name one with --topic-field")
    systems = cells.labels(columns["system"])
    titles = [
        t for t in columns if not (PERSON.fullmatch(t.lower()) or QUESTION.fullmatch(t.lower()))
    ]
    for title in titles if len(titles) > 2 else ():
        values = cells.labels(columns[title])
        pairs = set(zip(values, systems, strict=True))
        is_shared = len(set(values)) < len(pairs)  # by systems, as a topic is
        is_crossed = len(pairs) == len(systems) > len(set(systems)) and len(pairs) == len(
            set(values)
        ) * len(set(systems))
        leads = titles.index(title) < titles.index("system")
        is_topic = names_ids(title) or is_crossed or (leads and len(set(values)) == 1)
        if title not in ("system", "is_author", "topics", DIRECTIONS) and is_shared and is_topic:
            raise InputError(
                f"{name} has no column topic, and {title} seems to name the topics: give "
                f"--topic-field {title}, or remove that column if it does not"
            )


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
                record = {
                    "system": Path(last_part(file)).stem,
                    "topic": number,
                    "litepyramid": share,
                }
                yield f"line {number} of {file.name}", record
