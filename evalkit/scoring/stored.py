"""Scores and judgments from whatever holds them: a file, a DataFrame, or `Scores` already."""

import os
from collections.abc import Sequence
from typing import Any, cast

lazy from pandas import DataFrame

from evalkit.errors import InputError
from evalkit.readers.judgments import read_rows
from evalkit.scoring.gathering import gather
from evalkit.scoring.scores import Scores

type Stored = Scores | DataFrame | str | os.PathLike[str]


def several(sources: Stored | Sequence[Stored]) -> list[Stored]:
    """One table or a list of them, as a list."""
    return list(sources) if isinstance(sources, list | tuple) else [cast("Stored", sources)]


def read_scores(scores: Stored) -> Scores:
    """Read a table that `evalkit score` wrote, or any other with a column for each measure.

    Nothing that the table names is imported or downloaded.
    """
    table, *others = _read(scores, False)
    if others:
        raise InputError(f"{scores} holds several tables: name one, such as {table.name}")
    return table


def read_judgments(
    sources: Stored | Sequence[Stored],
    *,
    topic_field: str | None = None,
    system_field: str | None = None,
    encoding: str | None = None,
) -> list[Scores]:
    """One or more tables of human judgments."""
    if not (listed := several(sources)):
        raise InputError("there are no judgments: give at least one table")
    reading = {"topic_field": topic_field, "system_field": system_field, "encoding": encoding}
    return [table for source in listed for table in _read(source, True, **reading)]


def _read(source: Stored, judgments: bool, **reading: Any) -> list[Scores]:
    if isinstance(source, Scores):
        return [source]
    name = "the table of judgments" if judgments else "the table of scores"
    return [gather(rows, judgments) for rows in read_rows(source, name=name, **reading)]
