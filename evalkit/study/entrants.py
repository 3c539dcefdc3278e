"""The systems and measures that a comparison is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evalkit.errors import InputError, some
from evalkit.names import Names
from evalkit.scoring.scores import Scores
from evalkit.scoring.stored import Stored
from evalkit.study.choices import authors_note, choose, choose_control, kept_systems
from evalkit.study.merging import read_together, turned


@dataclass(frozen=True)
class Entrants:
    """`table` has only the systems that take part. `notes` say who was left out."""

    table: Scores
    measures: list[str]
    baseline: str | None
    control: str | None
    notes: list[str]


def entrants(
    scores: Stored | Sequence[Stored],
    measure: Names | None = None,
    *,
    baseline: str | None = None,
    control: str | None = None,
    lower_is_better: Names | None = None,
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
) -> Entrants:
    """Read the tables and apply the choices of `compare`."""
    [table] = turned([read_together(scores, runs=True)], lower_is_better)
    if not table.topics:
        raise InputError(
            f"{table.name} has only each system's means, and systems are compared topic by topic: "
            "run evalkit score again with --per-summary, or give a table with a topic column"
        )
    measures = choose(
        "measure", _main_measures(table) if measure is None else measure, table.columns
    )
    if control is not None:
        control, measures = choose_control(control, measures, table)
    kept = kept_systems(table.systems, systems, exclude)
    if baseline is not None:
        baseline = str(baseline)
        kept |= kept_systems(table.systems, [baseline], None)
    table = table.only(dict.fromkeys([*measures, control or measures[0]])).only_systems(kept)
    notes = [authors_note(table, table.is_author, authors)] if table.is_author.any() else []
    if notes and not authors:
        columns = {name: np.where(table.is_author, np.nan, table[name]) for name in table}
        has_other = (table.has_summary & ~table.is_author).any(axis=1)
        table = replace(table, columns=columns, is_author=np.zeros_like(table.is_author))
        table = table.only_systems({table.systems[at] for at in np.flatnonzero(has_other)})
    if len(table.systems) < 2 or (baseline is not None and baseline not in table.systems):
        raise InputError(
            f"{table.name} leaves {some(table.systems) or 'no system'} to compare: give two "
            "systems or more, the baseline among them" + "".join(f". {note}" for note in notes)
        )
    return Entrants(table, measures, baseline, control, notes)


def _main_measures(table: Scores) -> list[str]:
    """The measures that rank, with F alone standing for a metric's recall and precision."""
    chosen = []
    for group in table.groups.values():
        ranking = [one for one in group if one.higher_is_better is not None]
        chosen += [one.name for one in [one for one in ranking if one.label == "F"] or ranking]
    return chosen or table.measures
