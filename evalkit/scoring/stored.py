"""Scores and judgments from whatever holds them: a file, a DataFrame, or `Scores` already."""

import os
from collections.abc import Sequence
from typing import Any

lazy from pandas import DataFrame

from evalkit.errors import InputError
from evalkit.readers.judgments import frame_rows, read_rows
from evalkit.scoring.gathering import gather
from evalkit.scoring.scores import Scores

type Stored = Scores | DataFrame | str | os.PathLike[str]


def read_scores(scores: Stored) -> Scores:
    """Read a table that `evalkit score` wrote, or any other with a column for each measure.

    Nothing that the table names is imported or downloaded.
    """
    table, *others = _read(scores, judgments=False)
    if others:
        raise InputError(f"{scores} holds several tables: name one, such as {table.name}")
    return table


def read_judgments(sources: Stored | Sequence[Stored]) -> list[Scores]:
    """One or more tables of human judgments."""
    listed: Sequence[Any] = sources if isinstance(sources, list | tuple) else [sources]
    if not listed:
        raise InputError("there are no judgments: give at least one table")
    return [table for source in listed for table in _read(source, judgments=True)]


def _read(source: Stored, judgments: bool) -> list[Scores]:
    if isinstance(source, Scores):
        return [source]
    if isinstance(source, str | os.PathLike):
        return [gather(rows, judgments) for rows in read_rows(source)]
    name = "the table of judgments" if judgments else "the table of scores"
    if not isinstance(source, DataFrame):
        raise InputError(f"{name} is a {type(source).__name__}: give Scores, a DataFrame or a path")
    return [gather(frame_rows(source, name), judgments)]
