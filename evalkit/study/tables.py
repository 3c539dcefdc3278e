"""Whatever holds scores, as a `ScoreTable`; and the choice of its columns and systems."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
lazy from pandas import DataFrame

from evalkit.arrays import Bools
from evalkit.errors import InputError, some
from evalkit.names import Names, listed
from evalkit.readers.judgments import Rows
from evalkit.scoring.gathering import ScoreTable, read_score_tables, score_table
lazy from evalkit.scoring.scores import Scores

type Source = "Scores | DataFrame | ScoreTable | str | os.PathLike[str]"


def load_scores(source: Source) -> ScoreTable:
    """One table of metrics' scores."""
    table, *others = _load(source, judgments=False)
    if others:
        raise InputError(f"{source} holds several tables: name one, such as {table.name}")
    return table


def load_judgments(sources: Source | Sequence[Source]) -> list[ScoreTable]:
    """One or more tables of human judgments."""
    listed: Sequence[Any] = sources if isinstance(sources, list | tuple) else [sources]
    if not listed:
        raise InputError("there are no judgments: give at least one table")
    return [table for source in listed for table in _load(source, judgments=True)]


def _load(source: Source, judgments: bool) -> list[ScoreTable]:
    if isinstance(source, ScoreTable):
        return [source]
    if isinstance(source, str | os.PathLike):
        return read_score_tables(source, judgments)
    name = "the table of judgments" if judgments else "the table of scores"
    if isinstance(source, DataFrame):
        return [score_table(_frame_rows(source, name), judgments)]
    if not isinstance(source, Scores):
        kind = type(source).__name__
        raise InputError(f"{name} is a {kind}: give Scores, a DataFrame or a path")
    columns = {measure: source[measure] for measure in source.measures}
    systems, topics = tuple(source.systems), tuple(source.topics)
    return [ScoreTable(name, systems, topics, columns, source.is_author, {}, source.signature)]


def _frame_rows(frame: DataFrame, name: str) -> Rows:
    keys = ("system", "topic", "is_author")
    indexed = [n for n in frame.index.names if str(n).lower() in keys and n not in frame.columns]
    columns: dict[str, list[Any]] = {}
    for label, column in (frame.reset_index(indexed) if indexed else frame).items():
        title = str(label).strip()
        title = title.lower() if title.lower() in keys else title
        if title in columns:
            raise InputError(f"{name} has two columns named {title}: rename one")
        # Whole numbers that pandas has made floats are the ids 1, 2, not 1.0, 2.0.
        cells = column.convert_dtypes() if title in keys else column
        columns[title] = cells.astype(object).where(cells.notna(), None).tolist()
    if "system" not in columns:
        raise InputError(f"{name} has no column system among {some(columns, 8)}: add it")
    places = [f"row {row}" for row in range(len(frame))]
    return Rows(name, columns, places, signature=frame.attrs.get("signature"))


def choose(what: str, wanted: Names | None, known: Collection[str]) -> list[str]:
    """The wanted columns, or all. A metric such as `rouge-2` stands for its three measures."""
    if wanted is None:
        return list(known)
    chosen = []
    for name in [wanted] if isinstance(wanted, str) and wanted in known else listed(wanted):
        parts = [name] if name in known else [f"{name}-{part}" for part in "rpf"]
        if not (found := [part for part in parts if part in known]):
            raise InputError(f"there is no {what} {name!r}: choose from {some(known, 30)}")
        chosen += found
    if not chosen:
        raise InputError(f"no {what} is chosen: choose from {some(known, 30)}")
    return listed(chosen)


def choose_one(what: str, wanted: str | None, known: Collection[str]) -> str:
    """The wanted column, which may go unnamed where there is just one."""
    chosen = choose(what, None if wanted is None else [wanted], known)
    if len(chosen) > 1:
        raise InputError(f"name one {what}: choose from {some(chosen, 30)}")
    return chosen[0]


def kept_systems(known: Collection[str], systems: Names | None, exclude: Names | None) -> set[str]:
    """The systems that are asked for and not excluded."""
    kept = set(known) if systems is None else set(listed(systems))
    dropped = set(listed(() if exclude is None else exclude))
    if unknown := sorted((kept | dropped).difference(known)):
        raise InputError(f"there is no system {some(unknown)}: choose from {some(known, 30)}")
    if not kept - dropped:
        raise InputError("no system is left: include more, or exclude fewer")
    return kept - dropped


def only_systems(table: ScoreTable, kept: Collection[str]) -> ScoreTable:
    rows = np.array([system in kept for system in table.systems])
    if rows.all():
        return table
    return replace(
        table,
        systems=tuple(system for system in table.systems if system in kept),
        columns={name: values[rows] for name, values in table.columns.items()},
        is_author=table.is_author[rows],
        answers={name: counts[rows] for name, counts in table.answers.items()},
        ends={name: (low[rows], high[rows]) for name, (low, high) in table.ends.items()},
    )


def authors_note(table: ScoreTable, is_author: Bools, kept: bool) -> str:
    """Says what became of the human writers."""
    names = some([table.systems[row] for row in np.flatnonzero(is_author.any(1))], 10)
    if kept:
        return f"Human writers (is_author) are included: {names}."
    return f"Human writers (is_author) are left out: {names}. --authors includes them."
