"""Tables in the five output formats. Users' text stays text in each."""

import csv
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO

lazy from tabulate import tabulate

from evalkit.names import guard_cell


class Latex(str):
    """A cell that is LaTeX already, and is not escaped."""


@dataclass(frozen=True)
class Table:
    """Rows of text, numbers and booleans. `None` and NaN are empty cells.

    `notes` follow a table that people read; `about` holds the other keys of its JSON form.
    """

    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
    notes: Sequence[str] = ()
    about: Mapping[str, object] = field(default_factory=dict)


def write_table(table: Table, form: str, out: IO[str]) -> None:
    """Write a table. CSV and JSON keep full precision and go out a row at a time."""
    if form == "csv":
        _write_csv(table, out)
    elif form == "json":
        _write_json(table, out)
    else:
        out.write(_for_reading(table, form))


def _is_empty(cell: object) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def _csv_cell(cell: object) -> object:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else cell
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return guard_cell(cell) if isinstance(cell, str) else cell


def _write_csv(table: Table, out: IO[str]) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(guard_cell, table.columns))
    writer.writerows(map(_csv_cell, row) for row in table.rows)


def _write_json(table: Table, out: IO[str]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    out.write("{\n")
    for key, value in table.about.items():
        out.write(f" {encode(key)}: {encode(value)},\n")
    out.write(' "rows": [')
    for number, row in enumerate(table.rows):
        cells = (None if _is_empty(cell) else cell for cell in row)
        out.write(",\n  " if number else "\n  ")
        out.write(encode(dict(zip(table.columns, cells, strict=True))))
    out.write("\n ]\n}\n")


_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# Stars after a number are significance marks: they cannot open emphasis.
_MARKDOWN = re.compile(r"[\\`_<>|&~$]|\](?=[(\[:])|(?<![0-9*])\*|\*(?=\**[^*\s])")
_LATEX = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "×": r"$\times$", "–": "--"}
)
_NUMERIC = re.compile(r"[-+]?[0-9]*\.?[0-9]|$")


def escape(text: str, form: str) -> str:
    """Text as it must be written to show as itself in a terminal, Markdown or LaTeX."""
    if isinstance(text, Latex):
        return text
    text = _CONTROL.sub(lambda char: ascii(char[0])[1:-1], text)
    if form == "markdown":
        return _MARKDOWN.sub(r"\\\g<0>", text)
    return text.translate(_LATEX) if form == "latex" else text


def _shown(cell: object, form: str) -> str:
    if _is_empty(cell):
        return ""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{cell:.4f}"
    return escape(cell if isinstance(cell, str) else str(cell), form)


def _for_reading(table: Table, form: str) -> str:
    rows = [[_shown(cell, form) for cell in row] for row in table.rows]
    aligned = [
        "right" if at and all(_NUMERIC.match(row[at]) for row in rows) else "left"
        for at in range(len(table.columns))
    ]
    body = tabulate(
        rows,
        [escape(column, form) for column in table.columns],
        tablefmt={"table": "simple", "markdown": "pipe", "latex": "latex_raw"}[form],
        disable_numparse=True,
        colalign=aligned if rows else None,
    )
    if form == "latex":
        notes = [f"% {escape(note, 'table')}" for note in table.notes]
    elif form == "markdown":
        notes = [f"\n{escape(note, form)}" for note in table.notes]
    else:
        notes = [""] * bool(table.notes) + [escape(note, form) for note in table.notes]
    return "\n".join([body, *notes]) + "\n"
