"""CSV and TSV as records, as people really save them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import batched, chain
from typing import Any

from evalkit.errors import InputError
from evalkit.formats.batches import BATCH, Batch, Records, Wanted, header_names, no_field
from evalkit.formats.files import PathLike, suffix
from evalkit.names import unguard_cell

HEADER_WITHIN = 30  # lines

_DELIMITERS = ",\t;|"
_LONGEST_CELL = 1 << 26
# Many TSV files are written without quoting, and then a text may just start with a quotation.
_QUOTATION = re.compile(r'(?<![^\t])"(?>(?:[^"\t]|"")*)"[^\t]+')


def delimited_records(
    path: PathLike, head: Sequence[str], rest: Iterator[str], wanted: Wanted
) -> Records:
    """The header is the first line of `head` that has all the required fields."""
    lines = [(at, line) for at, line in enumerate(head) if not re.fullmatch(r"\s*|sep=.\s*", line)]
    for at, line in lines:
        if found := [each for each in readings(line) if wanted.is_header(each[1])]:
            delimiter, cells = found[0]
            if len(cells) == 1 and suffix(path) != ".csv":
                delimiter = "\t"
            rows = _rows(path, chain(head[at:], rest), at, delimiter)
            return Records(str(path), row_batches(rows, f"{path}, line"), "line", delimiter)
    raise no_header(str(path), [readings(line)[0][1] for _, line in lines], wanted)


def readings(line: str) -> list[tuple[str, list[str]]]:
    """A line's cells under each delimiter, with the most cells first."""
    plain = [line[:100_000].replace("\r", " ")]
    found = [(d, next(csv.reader(plain, delimiter=d, skipinitialspace=True))) for d in _DELIMITERS]
    return sorted(found, key=lambda reading: -len(reading[1]))


def no_header(name: str, rows: Sequence[Sequence[str]], wanted: Wanted) -> InputError:
    """Lists the first row that is more than a title."""
    named = [[cell.strip()[:40] for cell in row if cell.strip()] for row in rows]
    first = next((row for row in named[:5] if len(row) > 1), named[0] if named else [])
    return no_field(
        name, wanted.lacking(first) or wanted.required or wanted.optional, first, wanted.hint
    )


def row_batches(rows: Iterator[tuple[int, list[Any]]], place: str) -> Iterator[Batch]:
    """From numbered rows, of which the first is the header."""
    number, header = next(rows)
    names = header_names(list(map(unguard_cell, header)), f"{place} {number}")
    columns = {name: at for at, name in enumerate(names) if name}
    # In a table of one column, a blank row is an empty cell and keeps its place.
    kept = (
        row for row in rows if row[1] != header and (len(names) < 2 or any(map(str.strip, row[1])))
    )
    for some in batched(kept, BATCH, strict=False):
        numbers, cells = zip(*some, strict=True)
        yield Batch(list(columns), partial(_column, columns, cells), numbers)


def _column(columns: dict[str, int], rows: Iterable[list[str]], name: str) -> list[str]:
    at = columns[name]
    return [unguard_cell(cell) if (cell := row[at])[:1] == "'" else cell for row in rows]


def _rows(
    path: PathLike, lines: Iterator[str], skipped: int, delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    width = done = 0

    def tab_lines() -> Iterator[str]:
        for at, line in enumerate(lines):
            if '"' in line and at == done and line.count("\t") == width - 1:
                line = _QUOTATION.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', line)
            yield line + "\n"

    fed = tab_lines() if delimiter == "\t" else (line + "\n" for line in lines)
    # Strict, or a quote left open would swallow the rows after it without a word.
    reader = csv.reader(fed, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        header = next(reader)
        width = max((at for at, name in enumerate(header, 1) if name.strip()), default=0)
        done = reader.line_num
        yield skipped + 1, header
        for cells in reader:
            if delimiter == "\t" and reader.line_num > done + 1 and _swallows_rows(cells):
                raise csv.Error("a quote that opens here takes in the rows after it")
            if len(cells) != len(header):
                cells = _fitted(cells, width, len(header))
            number, done = skipped + done + 1, reader.line_num
            yield number, cells
    except csv.Error as error:
        raise InputError(
            f"{path}, line {skipped + done + 1}: {error}; give every cell, put one that holds "
            f"{delimiter!r}, quotes or line ends within quotes, and double the quotes inside it"
        ) from error


def _fitted(cells: list[str], width: int, most: int) -> list[str]:
    """A row may differ from the header in its empty cells at the end, and in nothing else."""
    if not any(map(str.strip, cells)):
        return [""] * most
    if len(cells) < width or any(map(str.strip, cells[most:])):
        raise csv.Error(f"{len(cells)} cells under a header of {width}")
    return cells


def _swallows_rows(cells: list[str]) -> bool:
    """Whether the lines inside a quoted cell are rows like this one, and not a text's lines."""
    first, *others = (line.split("\t") for line in "\t".join(cells).split("\n"))
    return len(first) > 1 and all(
        len(row) == len(first) and _shape(row[0]) == _shape(first[0]) for row in others
    )


def _shape(cell: str) -> tuple[bool, bool]:
    return cell[-1:].isdigit(), " " in cell
