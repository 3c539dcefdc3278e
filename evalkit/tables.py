"""Tables in the five output formats. Users' text stays text in each."""

import csv
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO

lazy from tabulate import SEPARATING_LINE, tabulate

from evalkit.names import guard_cell


@dataclass(frozen=True)
class Marked:
    """A number as it is to be printed, with a raised mark and what follows, such as an interval."""

    number: str
    mark: str = ""
    after: str = ""
    bold: bool = False


RULE: Sequence[object] = ()  # in place of a row: a line across a table that people read


@dataclass(frozen=True)
class Table:
    """Rows of text, numbers and booleans. `None` and NaN are empty cells.

    `notes` follow a table that people read; `about` holds the other keys of its JSON form,
    and `appendix` any long ones, which follow the rows. With a `caption`, which the `signature`
    ends, its LaTeX form is a float that is ready for a paper.
    """

    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
    notes: Sequence[str] = ()
    about: Mapping[str, object] = field(default_factory=dict)
    caption: str = ""
    signature: str | None = None
    appendix: Mapping[str, object] = field(default_factory=dict)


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
    out.write("\n ]")
    for key, value in table.appendix.items():
        out.write(f",\n {encode(key)}: {encode(value)}")
    out.write("\n}\n")


_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# Stars after a number are significance marks: they cannot open emphasis.
_MARKDOWN = re.compile(r"[\\`_<>|&~$]|\](?=[(\[:])|(?<![0-9*])\*|\*(?=\**[^*\s])")
_LATEX = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "×": r"$\times$", "–": "--"}
    | {"†": r"$\dagger$", "‡": r"$\ddagger$", "↓": r"$\downarrow$"}
)
_RAISED = str.maketrans({"†": r"\dagger", "‡": r"\ddagger"})
_NUMERIC = re.compile(r"[-+]?[0-9]*\.?[0-9]|$")
_WIDEST_COLUMN = 55  # characters that fit one column of a two-column paper, and twice that a page


def escape(text: str, form: str) -> str:
    """Text as it must be written to show as itself in a terminal, Markdown or LaTeX."""
    text = _CONTROL.sub(lambda char: ascii(char[0])[1:-1], text)
    if form == "markdown":
        return _MARKDOWN.sub(r"\\\g<0>", text)
    return text.translate(_LATEX) if form == "latex" else text


def decimals_for(values: Iterable[float]) -> int:
    """For a column of numbers: four for shares, and about four digits for any other size."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0)
    if not largest or 0.001 <= largest < 10:
        return 4
    return min(max(3 - math.floor(math.log10(largest)), 0), 12)


def _marked(cell: Marked, form: str, mark_width: int) -> str:
    if form == "latex":
        number = rf"\mathbf{{{cell.number}}}" if cell.bold else cell.number
        mark = cell.mark and f"^{{{cell.mark.translate(_RAISED)}}}"
        return f"${number}{mark}$" + (cell.after and f" ${cell.after}$")
    if form == "markdown":
        mark = cell.mark.replace("*", r"\*") if cell.bold else cell.mark
        return f"{f'**{cell.number}**' if cell.bold else cell.number}{mark} {cell.after}".strip()
    # Padded, so that the numbers of a column stand under each other.
    return f"{cell.number}{cell.mark:{mark_width or ''}}" + (cell.after and f" {cell.after:>14}")


def _column(cells: Sequence[object], form: str) -> list[str]:
    mark_width = max((len(cell.mark) for cell in cells if isinstance(cell, Marked)), default=0)

    def shown(cell: object) -> str:
        if _is_empty(cell):
            return ""
        if isinstance(cell, bool):
            return "yes" if cell else "no"
        if isinstance(cell, float):
            return f"{cell:z.4f}"
        if isinstance(cell, Marked):
            return _marked(cell, form, mark_width)
        return escape(str(cell), form)

    return list(map(shown, cells))


def _is_number(cell: object) -> bool:
    return _is_empty(cell) or isinstance(cell, Marked) or bool(_NUMERIC.match(str(cell)))


def _for_reading(table: Table, form: str) -> str:
    given = list(table.rows)
    columns = list(zip(*filter(None, given), strict=True))
    filled = zip(*(_column(cells, form) for cells in columns), strict=True)
    rows = [list(next(filled)) if row else [] for row in given]
    right = [at > 0 and all(map(_is_number, cells)) for at, cells in enumerate(columns)]
    heads = [escape(column, form) for column in table.columns]
    if form == "latex":
        return _latex(table, heads, rows, right or [False] * len(heads))
    body = tabulate(
        [row or SEPARATING_LINE for row in rows if row or form == "table"],
        heads,
        tablefmt="simple" if form == "table" else "pipe",
        disable_numparse=True,
        preserve_whitespace=True,
        colalign=["right" if is_right else "left" for is_right in right] or None,
    )
    notes = [escape(note, form) for note in [table.caption] * bool(table.caption) + [*table.notes]]
    if table.signature:  # as code, where nothing needs a backslash
        notes[0] += f" Signature: `{escape(table.signature, 'table').replace('`', '%60')}`"
    between = "\n" if form == "table" else "\n\n"
    return "\n\n".join([body, between.join(notes)]).rstrip("\n") + "\n"


def _latex(table: Table, heads: list[str], rows: list[list[str]], right: list[bool]) -> str:
    """With the rules of the package booktabs. Notes are comments."""

    def line(cells: list[str]) -> str:
        return " & ".join(cells) + r" \\" if cells else r"\midrule"

    alignment = "".join("r" if is_right else "l" for is_right in right)
    lines = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        *map(line, [heads, [], *rows]),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    packages = "booktabs"
    if table.caption:
        printed = ([re.sub(r"\\[a-z]+|[${}^\\]", "", cell) for cell in row] for row in rows if row)
        width = sum(max(map(len, cells)) + 2 for cells in zip(table.columns, *printed, strict=True))
        if width > 1.6 * _WIDEST_COLUMN:
            lines = [r"\resizebox{\textwidth}{!}{%", *lines[:-1], lines[-1] + "}"]
            packages += ",graphicx"
        kind = "table*" if width > _WIDEST_COLUMN else "table"
        caption = escape(table.caption, "latex")
        if table.signature:  # TeX needs spaces to break it at, and a signature ignores them
            caption += " Signature: " + escape(re.sub("([|,])", r"\1 ", table.signature), "latex")
        closing = rf"\caption{{{caption}}}", rf"\end{{{kind}}}"
        lines = [rf"\begin{{{kind}}}[t]", r"\centering", r"\small", *lines, *closing]
    notes = [rf"Needs \usepackage{{{packages}}}.", *table.notes]
    return "\n".join([*lines, *(f"% {escape(note, 'table')}" for note in notes)]) + "\n"
