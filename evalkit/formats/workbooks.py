"""Excel's and OpenDocument's workbooks as records."""

from collections.abc import Iterable
from typing import Any

lazy from python_calamine import CalamineError, CalamineWorkbook

from evalkit.errors import InputError, notify, some
from evalkit.formats.batches import Records, Wanted
from evalkit.formats.delimited import HEADER_WITHIN, no_header, row_batches
from evalkit.formats.files import PathLike, reading


def workbook_records(path: PathLike, wanted: Wanted) -> Records:
    """The first sheet that has a row with the required fields, from that row on."""
    try:
        with reading(path), open(path, "rb") as file:  # noqa: PTH123
            book = CalamineWorkbook.from_filelike(file)
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        ]
    except CalamineError as error:
        raise InputError(f"{path} cannot be read as a workbook ({error}): save it again") from error
    heads = [
        [_texts(row) for row in sheet.to_python(skip_empty_area=False, nrows=HEADER_WITHIN)]
        for sheet in sheets
    ]
    found = {
        sheet.name: (sheet, at)
        for sheet, head in zip(sheets, heads, strict=True)
        for at, row in reversed(list(enumerate(head)))
        if any(row) and wanted.is_header(row)
    }
    if not found:
        raise no_header(str(path), [row for head in heads for row in head if any(row)], wanted)
    (sheet, at), *others = found.values()
    if others:
        notify(f"{path} has such columns on the sheets {some(found)}: only the first is read")
    rows = enumerate(map(_texts, sheet.to_python(skip_empty_area=False)[at:]), at + 1)
    return Records(str(path), row_batches(rows, f"{path}, row"))


def _texts(row: Iterable[Any]) -> list[str]:
    """Cells as the same sheet saved as CSV would have them."""
    return [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
