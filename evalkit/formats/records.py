"""The table of tabular formats. Each becomes the same records, whatever it holds."""

import os
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import chain, islice

from evalkit.errors import InputError
from evalkit.formats.files import PathLike, read_lines, suffix
lazy from evalkit.formats import delimited, frames, json_records, workbooks
lazy from evalkit.formats.batches import Records, Wanted, no_field


def _text_records(path: PathLike, wanted: Wanted) -> Records:
    """JSON or delimited text, whichever its content is."""
    lines = read_lines(path)
    head = list(islice(lines, delimited.HEADER_WITHIN))
    first = next((line.strip() for line in head if line.strip()), "")
    if not first:
        raise InputError(f"{path} is empty: give a file with records")
    is_json = suffix(path) in (".json", *json_records.LINE_SUFFIXES)
    if is_json or (first[0] in "[{" and suffix(path) not in (".csv", ".tsv")):
        return json_records.json_records(path, first, chain(head, lines))
    return delimited.delimited_records(path, head, lines, wanted)


def _workbook_records(path: PathLike, wanted: Wanted) -> Records:
    return workbooks.workbook_records(path, wanted)


type _Reader = Callable[[PathLike, Wanted], Records]

BINARY: dict[str, _Reader] = {
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], _workbook_records),
    ".parquet": lambda path, wanted: frames.parquet_records(path),
}
FORMATS = BINARY | dict.fromkeys(
    [".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".jl"], _text_records
)


def is_table(path: PathLike) -> bool:
    """Whether a file's suffix is that of a tabular format."""
    return suffix(path) in FORMATS


def read_records(
    table: object,
    required: Collection[str] = (),
    optional: Collection[str] = (),
    hint: str = "",
    name: str = "data",
) -> Records:
    """Open a file of records, or a data frame that messages call `name`.

    The fields in `required` and `optional` are found whatever their case, and may be dotted paths.
    `hint` ends the message about a missing one.
    """
    wanted = Wanted(required, optional, hint)
    if isinstance(table, str | os.PathLike):
        records = FORMATS.get(suffix(table), _text_records)(table, wanted)
    else:
        records = frames.frame_records(table, name)
    if (first := next(records.batches, None)) is None:
        return replace(records, wanted=wanted)
    if missing := [each for each in required if not first.has(each)]:
        raise no_field(records.name, missing, first.fields(), hint)
    return replace(records, batches=chain([first], records.batches), wanted=wanted, first=first)
