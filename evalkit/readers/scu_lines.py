"""A line of tab-separated SCUs for each topic, as REALSumm has them."""

import re
from pathlib import Path

from evalkit.errors import InputError, notify
from evalkit.formats.files import read_lines
from evalkit.readers.lookalikes import is_token
from pyramid.scus import Pyramid, from_labels

_QUOTED = re.compile('"((?>(?:[^"]|"")*))"')
_OTHER_SEPARATOR = re.compile(r'[;|]|[.!?"],|[a-z],[A-Z"]')


class ScuLines(dict[str, Pyramid]):
    """Pyramids that meet their peers by line number alone, so the counts must agree."""

    source: str
    lines: int


def _label(cell: str) -> str:
    """A spreadsheet quotes a whole cell. Any other quotation mark is part of the SCU."""
    quoted = _QUOTED.fullmatch(cell := cell.strip())
    return quoted[1].replace('""', '"').strip() if quoted else cell


def read_scu_lines(path: Path) -> dict[str, Pyramid]:
    """A line of tab-separated SCUs for each topic. A blank line is a topic without a pyramid."""
    lines = list(read_lines(path))
    if lines and lines[0].lstrip().startswith(("<?xml", "<!DOCTYPE", "<pyramid", "<peerAnn")):
        raise InputError(f"{path} is XML, not tab-separated SCUs: a pyramid's name ends in .pyr")
    pyramids = ScuLines()
    pyramids.source, pyramids.lines = str(path), len(lines)
    rows = [[*filter(None, map(_label, line.split("\t")))] for line in lines]
    for number, labels in enumerate(_without_ids(rows, path), 1):
        if labels:
            pyramids[str(number)] = from_labels(labels)
    if not pyramids:
        raise InputError(f"{path} holds no SCUs: give a line of tab-separated SCUs for each topic")
    if not any("\t" in line for line in lines):
        if 2 * sum(bool(_OTHER_SEPARATOR.search(line)) for line in lines) > len(pyramids):
            raise InputError(f"{path} seems to part its SCUs by commas or semicolons: use tabs")
        notify(f"{path} has no tabs, so each line is read as a topic with one SCU")
    return pyramids


def _without_ids(rows: list[list[str]], path: Path) -> list[list[str]]:
    """A first cell that is its line's number is no SCU. Other ids and weights are refused."""
    filled = {number: row for number, row in enumerate(rows, 1) if row}
    if all(len(row) > 1 and row[0] == str(number) for number, row in filled.items()):
        rows = [row[1:] for row in rows]
    kept = list(filter(None, rows))
    has_phrases = not all(is_token(cell) for row in kept for cell in row)
    for at in (0, 1, -1) if has_phrases else ():
        column = [row[at] for row in kept if len(row) > 1]
        if 2 * len(column) > len(kept) and all(map(is_token, column)):
            raise InputError(
                f"{path} has a column of ids or weights, such as {column[0]!r}, among its SCUs: "
                "remove it, or give a table with the header topic, scu and weight"
            )
    return rows
