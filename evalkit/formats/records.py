"""Records: the rows of CSV, TSV, JSON and JSON Lines files, as people really save them."""

import csv
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from evalkit.errors import InputError, some
from evalkit.formats.files import PathLike, read_lines
from evalkit.names import unguard_cell

type Record = tuple[str, dict[str, Any]]  # its place, such as `line 7`, and its fields

SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".jl")

_DELIMITERS = ",\t;|"
_HEADER_WITHIN = 30  # lines
_LONGEST_CELL = 1 << 26
# Many TSV files are written without quoting, and then a text may just start with a quotation.
_QUOTATION = re.compile(r'(?<![^\t])"(?>(?:[^"\t]|"")*)"[^\t]+')


class JsonNumber(str):
    """A JSON number as it was typed, so that an id such as `1e3` or `1.10` keeps its spelling."""


_JSON = json.JSONDecoder(parse_int=JsonNumber, parse_float=JsonNumber)


@dataclass(frozen=True)
class Records:
    """`rows` yields each record once.

    Cells of CSV and TSV are text. In JSON, numbers are `JsonNumber`s and the rest is as parsed.
    `about` has the other keys of a JSON object whose `rows` are the records.
    """

    rows: Iterator[Record]
    delimiter: str | None  # None for JSON
    about: Mapping[str, Any]


def read_records(
    path: PathLike, required: Collection[str] = (), optional: Collection[str] = (), hint: str = ""
) -> Records:
    """Open a file of records, telling its kind from its content.

    The fields named in `required` and `optional` are found whatever their case, and come out
    spelt as asked. The header of a table is the first line that has all the required fields.
    `hint` ends the message about a missing one.
    """
    lines = read_lines(path)
    head = list(islice(lines, _HEADER_WITHIN))
    first = next((line.strip() for line in head if line.strip()), "")
    if not first:
        raise InputError(f"{path} is empty: give a file with records")
    known = {name.casefold(): name for name in (*required, *optional)}
    if first[0] in "[{" and Path(path).suffix.lower() not in (".csv", ".tsv"):
        items, about = _json_items(path, first, chain(head, lines))
        return Records(_json_rows(path, items, required, known, hint), None, about)
    at, delimiter = _find_header(path, head, required, hint)
    return Records(_table_rows(path, chain(head[at:], lines), at, delimiter, known), delimiter, {})


def parse_json(text: str, path: PathLike, first_line: int = 1) -> Any:
    try:
        return _JSON.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{path}, {place}: not valid JSON ({error.msg}); mend it") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply: give flat records") from error


def _json_items(
    path: PathLike, first: str, lines: Iterator[str]
) -> tuple[Iterable[tuple[str, Any]], dict[str, Any]]:
    try:
        opening = parse_json(first, path)
    except InputError:
        opening = None
    one_a_line = isinstance(opening, dict) and not isinstance(opening.get("rows"), list)
    if one_a_line or (Path(path).suffix.lower() in (".jsonl", ".ndjson") and first[0] == "{"):
        return _json_lines(path, lines), {}
    whole = parse_json("\n".join(lines), path)
    about: dict[str, Any] = {}
    if isinstance(whole, dict):
        about = whole if isinstance(whole.get("rows"), list) else {"rows": [whole]}
        whole = about.pop("rows")
    return ((f"record {at}", item) for at, item in enumerate(whole, 1)), about


def _json_lines(path: PathLike, lines: Iterator[str]) -> Iterator[tuple[str, Any]]:
    for at, line in enumerate(lines, 1):
        try:  # on a line that is just its record, this takes half the time of `parse_json`
            item, end = _JSON.raw_decode(line)
        except ValueError, RecursionError:
            end = -1
        if end == len(line):
            yield f"line {at}", item
        elif line.strip():
            yield f"line {at}", parse_json(line, path, at)


def _json_rows(
    path: PathLike,
    items: Iterable[tuple[str, Any]],
    required: Collection[str],
    known: Mapping[str, str],
    hint: str,
) -> Iterator[Record]:
    plain: set[str] = set()  # keys that need no respelling
    needed = set(required)
    for place, item in items:
        if not isinstance(item, dict):
            raise InputError(f"{path}, {place}: not an object; give one with named fields")
        if not plain.issuperset(item):
            names = _respell(list(item), known, f"{path}, {place}")
            plain.update(key for key, name in zip(item, names, strict=True) if key == name)
            item = dict(zip(names, item.values(), strict=True))
        if not needed.issubset(item):
            missing = some(sorted(needed - set(item)))
            raise InputError(
                f"{path}, {place}: no field {missing} among {some(item, 8)}; add it{hint}"
            )
        yield place, item


def _respell(names: list[str], known: Mapping[str, str], place: str) -> list[str]:
    names = [known.get(name.strip().casefold(), name.strip()) for name in names]
    if twice := {name for name in names if name and names.count(name) > 1}:
        raise InputError(f"{place}: two fields are named {some(sorted(twice))}; rename one")
    return names


def _find_header(
    path: PathLike, head: list[str], required: Collection[str], hint: str
) -> tuple[int, str]:
    """The header's line, and the delimiter that gives it the most cells."""
    needed = {name.casefold() for name in required}
    for at, line in enumerate(head):
        if re.fullmatch(r"\s*|sep=.\s*", line):  # Excel's hint is not a header
            continue
        readings = []
        for delimiter in _DELIMITERS:
            plain = line[:100_000].replace("\r", " ")
            cells = next(csv.reader([plain], delimiter=delimiter, skipinitialspace=True))
            if needed <= {cell.strip().casefold() for cell in cells}:
                readings.append((len(cells), delimiter))
        if readings:
            width, delimiter = max(readings, key=lambda reading: reading[0])
            return at, "\t" if width == 1 and Path(path).suffix.lower() == ".tsv" else delimiter
    raise InputError(
        f"{path} has no header with {some(required)} (it starts {head[0][:80]!r}): "
        f"name the columns in its first line{hint}"
    )


def _table_rows(
    path: PathLike, lines: Iterator[str], skipped: int, delimiter: str, known: Mapping[str, str]
) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    width = done = 0

    def feed() -> Iterator[str]:
        for at, line in enumerate(lines):
            if delimiter == "\t" and at == done and line.count("\t") == width - 1:
                line = _QUOTATION.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', line)
            yield line + "\n"

    # Strict, or a quote left open would swallow the rows after it without a word.
    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
    place = f"line {skipped + 1}"
    try:
        header = next(reader)
        names = _respell(list(map(unguard_cell, header)), known, f"{path}, {place}")
        width = max((at for at, name in enumerate(names, 1) if name), default=0)
        while True:
            done = reader.line_num
            place = f"line {skipped + done + 1}"
            if (cells := next(reader, None)) is None:
                return
            if delimiter == "\t" and any("\n" in cell and "\t" in cell for cell in cells):
                raise csv.Error("a quote that opens here takes in the rows after it")
            if cells == header or not any(map(str.strip, cells)):
                continue
            if len(cells) < width or any(map(str.strip, cells[len(names) :])):
                raise InputError(
                    f"{path}, {place}: {len(cells)} cells under a header of {width}; "
                    f"give every cell, and put quotes around any that holds {delimiter!r}"
                )
            named = zip(names, cells, strict=False)
            yield place, {name: unguard_cell(cell) for name, cell in named if name}
    except csv.Error as error:
        raise InputError(
            f"{path}, {place}: {error}; put a cell that holds quotes or line ends within quotes, "
            "and double the quotes inside it"
        ) from error
