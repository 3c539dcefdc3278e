"""Several tables of scores as one. Each may bring other systems, topics or measures."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations
from pathlib import Path

import numpy as np

from evalkit.errors import InputError, counted, notify, some
from evalkit.names import Names, listed, natural_order
from evalkit.scoring.scores import Scores
from evalkit.scoring.settings import Options
from evalkit.scoring.stored import Stored, read_scores, several
from evalkit.stats.arrays import Floats
from evalkit.study.choices import choose
from evalkit.study.ids import check_ids, placed

_HARMLESS = {"metrics", "resamples", "seed", "intervals", "unicode", "evalkit"}
# What a signature means by leaving a part out.
_UNSAID = {"language": "en", "segmented": "no", "strip-preambles": "no"}


def read_together(sources: Stored | Sequence[Stored], runs: bool = False) -> Scores:
    """One table from one or more.

    Two scores for one summary are an error, unless the tables are `runs`: then each table's
    system is a system of its own, named after the table.
    """
    tables = [*map(read_scores, several(sources))]
    if not tables:
        raise InputError("there are no scores: give at least one table")
    if len(tables) == 1:
        return tables[0]
    tables = [
        replace(table, name=f"table {at}") if table.name == Scores.name else table
        for at, table in enumerate(tables, 1)
    ]
    repeated: set[str] = set()
    for table, other in combinations(tables, 2):
        _check_alike(table, other, is_only_pair=len(tables) == 2)
        for measure, systems in _disagreements(table, other).items():
            if not runs:
                raise InputError(
                    f"{table.name} and {other.name} have different scores of {measure} for "
                    f"{some(systems)}: rename the measure or the system in one of them"
                )
            repeated.update(systems)
    return _joined(_told_apart(tables, repeated) if repeated else tables)


def turned(tables: list[Scores], lower_is_better: Names | None) -> list[Scores]:
    """The tables, with lower as the better direction of these measures."""
    if lower_is_better is None:
        return tables
    names = choose("measure", lower_is_better, [name for table in tables for name in table])

    def turn(table: Scores) -> Scores:
        kinds = {n: replace(table.kinds[n], higher_is_better=False) for n in table if n in names}
        return replace(table, kinds={**table.kinds, **kinds})

    return [*map(turn, tables)]


def _parts(table: Scores) -> dict[str, str]:
    return dict(part.partition(":")[::2] for part in (table.signature or "").split("|") if part)


def _check_alike(table: Scores, other: Scores, is_only_pair: bool) -> None:
    """Systems that were scored under different settings would differ by those alone."""
    if bool(table.topics) != bool(other.topics):
        raise InputError(
            f"only one of {table.name} and {other.name} has topics: give a row for each summary "
            "in both (evalkit score --per-summary)"
        )
    check_ids("topic", table, other, must_share=False)
    check_ids("topic", other, table, must_share=False)  # either may be the one that counts from 0
    if table.columns.keys().isdisjoint(other):
        check_ids("system", table, other, must_share=is_only_pair)
        return
    if not (table.signature and other.signature):
        return
    unsaid = _UNSAID | ({"embeddings": "none"} if "softpan" in {*table} & {*other} else {})
    ours, theirs = unsaid | _parts(table), unsaid | _parts(other)
    for key in sorted(ours.keys() & theirs.keys() - _HARMLESS):
        if ours[key] != theirs[key]:
            problem = (
                f"{table.name} was scored with {key} {ours[key]}, and {other.name} with "
                f"{theirs[key]}"
            )
            if key.replace("-", "_") in Options.__optional_keys__:
                raise InputError(f"{problem}: score them again with the same settings")
            notify(f"{problem}, which may change their scores")


def _disagreements(table: Scores, other: Scores) -> dict[str, list[str]]:
    """For each measure, the systems that have a summary with two different scores."""
    found = {}
    for name in filter(other.columns.__contains__, table):
        theirs = placed(other[name], other, table)
        differs = np.abs(theirs - table[name]) > 1e-9 * np.abs(theirs)
        if differs.any():
            found[name] = [table.systems[at] for at in np.flatnonzero(differs.any(axis=1))]
    return found


def _told_apart(tables: list[Scores], repeated: set[str]) -> list[Scores]:
    labels = [Path(table.name).stem for table in tables]
    if len(set(labels)) < len(labels):
        labels = [table.name for table in tables]
    new = [
        f"{label}:{min(repeated)}"
        for label, t in zip(labels, tables, strict=True)
        if min(repeated) in t.systems
    ]
    notify(f"systems with other scores in each file are named after it: {some(new)}")
    return [
        replace(table, systems=[f"{label}:{s}" if s in repeated else s for s in table.systems])
        for label, table in zip(labels, tables, strict=True)
    ]


def _joined(tables: list[Scores]) -> Scores:
    systems = natural_order({system for table in tables for system in table.systems})
    topics = natural_order({topic for table in tables for topic in table.topics})
    target = replace(tables[0], systems=systems, topics=topics)

    def overlaid(arrays: list[tuple[Floats, Scores]]) -> Floats:
        return reduce(np.fmax, (placed(values, table, target) for values, table in arrays))

    every = [table.kinds[name] for table in tables for name in table]
    kinds = {kind.name: kind for kind in every}
    # Higher is only what a table that does not know assumes.
    kinds |= {kind.name: kind for kind in every if not kind.higher_is_better}
    return Scores(
        systems,
        topics,
        {
            name: overlaid([(t[name], t) for t in tables if name in t.columns]).astype(
                np.float64, copy=False
            )
            for name in kinds
        },
        kinds,
        overlaid([(1.0 * table.has_summary, table) for table in tables]) > 0,
        overlaid([(1.0 * table.is_author, table) for table in tables]) > 0,
        name=" with ".join(table.name for table in tables),
        signature=_signature(tables),
        description=f"{counted(len(systems), 'system')}, {counted(len(topics), 'topic')}",
    )


def _signature(tables: list[Scores]) -> str | None:
    """One signature with all the tables' metrics, or each table's if they differ in more."""
    if not all(table.signature for table in tables):
        return None
    each = [*map(_parts, tables)]
    parts = {key: value for one in each for key, value in one.items()}
    whole = [_UNSAID | one for one in each]
    if any(parts[key] != one[key] for one in whole for key in (one.keys() & parts) - {"metrics"}):
        return "; ".join(dict.fromkeys(str(table.signature) for table in tables))
    parts["metrics"] = ",".join(listed(",".join(one.get("metrics", "") for one in each)))
    return "|".join(f"{key}:{value}" for key, value in parts.items())
