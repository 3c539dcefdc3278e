"""NIST's tables of judgments, and the published pyramid scores, as records."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from evalkit.errors import InputError, counted, some
from evalkit.formats.batches import Record
from evalkit.formats.files import PathLike, read_lines

_DUC_ROW = re.compile(r"\s*[Dd][0-9]{3,4}\S*\s+\S+\s+\S")
_NIST_KEYS = {
    "topic": "topic",
    "docset": "topic",
    "summarizer": "system",
    "peer": "system",
    "assessor": "annotator",
    "selector": "selector",
    "question": "question",
}
# The published pyramid scores have no header of their own.
_PYRAMID_COLUMNS = [
    *("topic", "system", "manpan2", "scus", "repetitions", "annotator", "creator-id"),
    *(f"quality-{question}" for question in range(1, 6)),
    "content-responsiveness",
]


def column_names(path: PathLike) -> list[str] | None:
    """The columns of one of NIST's tables; None for any other file."""
    head = [line for line in islice(read_lines(path), 30) if line.strip()]
    header = list(takewhile(lambda line: not _DUC_ROW.match(line), head))
    if header and re.fullmatch(r"\s*(\|\s*){2,}", header[-1]):
        return _nist_columns(path, header)
    width = len(_PYRAMID_COLUMNS)
    if head and not header and len(_duc_cells(head[0], width)) == width:
        return _PYRAMID_COLUMNS
    return None


def _nist_columns(path: PathLike, header: Sequence[str]) -> list[str]:
    """Column names from a staircase: each line has a bar for every column before its own."""
    titles = {line.count("|"): line.replace("|", "").partition("(")[0] for line in header[:-1]}
    names = []
    for at in range(header[-1].count("|")):
        words = titles.get(at, "").lower().split()
        keys = [_NIST_KEYS[word] for word in words if word in _NIST_KEYS]
        plain = "-".join(word for word in words if word != "score")
        names.append(keys[0] if keys and "score" not in words else plain or f"column-{at + 1}")
    if not {"topic", "system"} <= set(names) or len(set(names)) < len(names):
        raise InputError(
            f"{path} has the columns {some(names, 8)}: give NIST's table as it came, "
            "with one Topic and one Summarizer"
        )
    return names


def nist_records(path: PathLike, names: Sequence[str]) -> Iterator[Record]:
    started = False
    for number, line in enumerate(read_lines(path), 1):
        if line.strip() and (started := started or bool(_DUC_ROW.match(line))):
            if len(cells := _duc_cells(line, len(names))) != len(names):
                raise InputError(
                    f"{path}, line {number}: {counted(len(cells), 'cell')} where there are "
                    f"{len(names)} columns; give every cell, with NA for a missing one"
                )
            row = dict(zip(names, cells, strict=True))
            # `01` is system 1, and letters are the people who wrote the models.
            name = row["system"] = re.sub("^0+(?=[0-9])", "", row["system"])
            yield f"line {number}", row | {"is_author": str(len(name) == 1 and name.isalpha())}


def _duc_cells(line: str, width: int) -> list[str]:
    """Any white space parts cells, but only tabs can leave one empty."""
    cells = line.split()
    return line.split("\t")[:width] if len(cells) < width <= line.count("\t") + 1 else cells
