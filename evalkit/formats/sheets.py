"""Writing a sheet for people to edit, whose cells stay text."""

import csv
import io
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

lazy from xlsxwriter import Workbook

from evalkit.errors import InputError
from evalkit.formats.files import PathLike
from evalkit.names import guard_cell

type Sheet = Sequence[Sequence[str | int]]


def sheet_bytes(rows: Sheet, path: PathLike) -> bytes:
    """The rows in the format of the path's suffix. `read_records` gives the same cells back."""
    kind = Path(path).suffix.lower()
    if kind == ".xlsx":
        return _workbook(rows, path)
    if kind not in (".csv", ".tsv"):
        raise InputError(f"cannot write a table to {path}: end its name in .csv, .tsv or .xlsx")
    text = io.StringIO()
    writer = csv.writer(text, "excel" if kind == ".csv" else "excel-tab", quoting=csv.QUOTE_STRINGS)
    writer.writerows([guard_cell(c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # the mark tells Excel the encoding


def _workbook(rows: Sheet, path: PathLike) -> bytes:
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same rows, the same file
        sheet, as_text = book.add_worksheet(), book.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            for at, cell in enumerate(row):
                if isinstance(cell, int):
                    failed = sheet.write_number(number, at, cell)
                else:  # no string is run as a formula here, but readers take off an apostrophe
                    text = guard_cell(cell) if cell.startswith("'") else cell
                    failed = text and sheet.write_string(number, at, text, as_text)
                if failed:
                    raise InputError(
                        f"row {number + 1:,} of {path} is past Excel's limit of 1,048,576 rows, or "
                        "of 32,767 characters in a cell: write a .csv file"
                    )
    return file.getvalue()
