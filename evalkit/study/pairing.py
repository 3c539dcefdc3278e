"""Lining up metrics and judgments by system and topic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from evalkit.errors import InputError, counted, notify, some
from evalkit.names import Names, natural_order
from evalkit.scoring.ranks import SIGNS
from evalkit.scoring.scores import Scores
from evalkit.scoring.stored import Stored, read_judgments
from evalkit.stats.arrays import Floats, divide, mean, shared, tie_noise
from evalkit.study.choices import authors_note, choose, choose_control, kept_systems
from evalkit.study.ids import check_ids, placed
from evalkit.study.merging import read_together, turned


class Choices(TypedDict, total=False):
    """The keywords of `line_up`, which each study of metrics passes on."""

    metrics: Names | None
    judgments: Names | None
    systems: Names | None
    exclude: Names | None
    authors: bool
    control: str | None
    lower_is_better: Names | None
    topic_field: str | None
    system_field: str | None
    encoding: str | None


@dataclass(frozen=True)
class Study:
    """Metrics and judgments as arrays over the same systems and topics.

    The judgments in `by_system`, or all if there are no `topics`, have one value for each system.
    `signs` is 1 for each metric on which higher is better, -1 where lower is, and 0 for one that
    only describes. Lower is better on the judgments in `penalties`, such as counts of errors.
    `control` is the name and scores of a measure to hold fixed.
    """

    systems: Sequence[str]
    topics: Sequence[str]
    metrics: Mapping[str, Floats]
    judgments: Mapping[str, Floats]
    by_system: frozenset[str]
    notes: tuple[str, ...]
    signature: str | None
    signs: Mapping[str, int]
    penalties: frozenset[str] = frozenset()
    control: tuple[str, Floats] | None = None

    @property
    def lower_is_better(self) -> list[str]:
        return [*(name for name in self.metrics if self.signs[name] < 0), *sorted(self.penalties)]

    def metric_for(self, metric: str, judgment: str) -> Floats:
        """A metric's scores in the shape of a judgment's."""
        return self._shaped(self.metrics[metric], judgment)

    def _shaped(self, scores: Floats, judgment: str) -> Floats:
        return mean(scores, 1)[:, None] if judgment in self.by_system else scores

    def paired(self, *metrics: str, judgment: str) -> list[Floats]:
        """The metrics, the judgment and any control, over the summaries that all of them have."""
        control = [self._shaped(self.control[1], judgment)] if self.control else []
        scores = (self.metric_for(metric, judgment) for metric in metrics)
        return shared(*scores, self.judgments[judgment], *control)


def line_up(
    scores: Stored | Sequence[Stored],
    human: Stored | Sequence[Stored],
    *,
    metrics: Names | None = None,
    judgments: Names | None = None,
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
    control: str | None = None,
    lower_is_better: Names | None = None,
    **reading: str | None,
) -> Study:
    """Read both sides, match their ids, and keep the chosen columns and systems.

    `reading` has the keywords of `read_judgments`.
    """
    table, *judged = turned(
        [read_together(scores), *read_judgments(human, **reading)], lower_is_better
    )
    metrics = choose("metric", metrics, table.columns)
    if control is not None:
        control, metrics = choose_control(control, metrics, table)
    known = dict.fromkeys(name for t in judged for name in t.columns)
    if judgments is None and any(map(_has_gaps_in_manpan1, judged)):
        notify("manpan1 is left out, since some annotations have none: --judgments can name it")
        del known["manpan1"]
    judgments = choose("judgment", judgments, known)
    judged = [t for t in judged if not t.columns.keys().isdisjoint(judgments)]
    everyone = dict.fromkeys(system for t in (table, *judged) for system in t.systems)
    kept = kept_systems(everyone, systems, exclude)
    table, *judged = (t.only_systems(kept) for t in (table, *judged))
    is_author = table.is_author.copy()
    for other in judged:
        _match("system", table, other)
        if table.topics and other.topics:
            _match("topic", table, other)
        is_author |= placed(np.where(other.is_author, 1.0, np.nan), other, table) > 0

    def usable(values: Floats) -> Floats:
        marked = is_author if values.shape == is_author.shape else is_author.any(1, keepdims=True)
        return values if authors or not marked.any() else np.where(marked, np.nan, values)

    if not authors and is_author.all():
        raise InputError("every row is a human writer's (is_author): --authors includes them")
    with_topics = {n for t in judged for n in t.columns if t.topics and table.topics}
    return Study(
        table.systems,
        table.topics,
        {name: usable(table.columns[name]) for name in metrics},
        {name: usable(_merged(name, judged, table)) for name in judgments},
        frozenset(judgments) - with_topics,
        (authors_note(table, is_author, authors),) if is_author.any() else (),
        table.signature,
        {name: SIGNS[table.kinds[name].higher_is_better] for name in table},
        frozenset(n for t in judged for n in t if t.kinds[n].higher_is_better is False),
        None if control is None else (control, table[control]),
    )


def _has_gaps_in_manpan1(table: Scores) -> bool:
    """The few summaries that have it would give each system a mean over other topics."""
    if not {"manpan1", "manpan2"} <= table.columns.keys():
        return False
    return bool((np.isnan(table.columns["manpan1"]) & ~np.isnan(table.columns["manpan2"])).any())


def _merged(name: str, judged: Sequence[Scores], target: Scores) -> Floats:
    """The mean of all the answers to one question, from all the tables that ask it."""
    tables = [table for table in judged if name in table.columns]
    names = some([table.name for table in tables])
    if len({bool(table.topics) for table in tables}) > 1:
        raise InputError(f"{name} is in {names}, with topics and without: rename one column")
    values = np.stack([placed(table.columns[name], table, target) for table in tables], axis=-1)
    if len(tables) == 1 and name not in tables[0].answers:
        return values[..., 0]
    answers = [t.answers.get(name, np.ones(t.is_author.shape)).astype(float) for t in tables]
    weights = np.stack([placed(a, t, target) for a, t in zip(answers, tables, strict=True)], -1)
    weights[np.isnan(values)] = 0
    if (np.count_nonzero(weights, axis=-1) > 1).any():
        notify(
            f"{name} is in {names}: the answers are averaged; "
            "rename a column if they are to different questions"
        )
    means, sizes = (
        divide(np.nansum(v * weights, -1), weights.sum(-1)).ravel() for v in (values, abs(values))
    )
    return tie_noise(means, sizes).reshape(values.shape[:-1])


def _match(what: str, table: Scores, other: Scores) -> None:
    check_ids(what, table, other)
    ours, theirs = (t.systems if what == "system" else t.topics for t in (table, other))
    if unscored := natural_order(set(theirs) - set(ours)):
        unjudged = natural_order(set(ours) - set(theirs))
        also = f" (and it lacks {some(unjudged)})" if unjudged else ""
        notify(
            f"{other.name} has {counted(len(unscored), what)} without scores in {table.name}, "
            f"left out: {some(unscored)}{also}"
        )
