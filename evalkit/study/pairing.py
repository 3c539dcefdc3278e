"""Lining up metrics and judgments by system and topic."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evalkit.errors import InputError, counted, notify, some
from evalkit.names import Names
from evalkit.readers.listing import numbered_topics
from evalkit.scoring.scores import Scores
from evalkit.scoring.stored import Stored, read_judgments, read_scores
from evalkit.stats.arrays import Floats, divide, mean, shared, tie_noise
from evalkit.study.choices import authors_note, choose, kept_systems


@dataclass(frozen=True)
class Study:
    """Metrics and judgments as arrays over the same systems and topics.

    The judgments in `by_system`, or all if there are no `topics`, have one value for each system.
    """

    systems: Sequence[str]
    topics: Sequence[str]
    metrics: Mapping[str, Floats]
    judgments: Mapping[str, Floats]
    by_system: frozenset[str]
    notes: tuple[str, ...]
    signature: str | None

    def metric_for(self, metric: str, judgment: str) -> Floats:
        """A metric's scores in the shape of a judgment's."""
        scores = self.metrics[metric]
        return mean(scores, 1)[:, None] if judgment in self.by_system else scores

    def paired(self, *metrics: str, judgment: str) -> list[Floats]:
        """The metrics and then the judgment, over the summaries that all of them have."""
        return shared(*(self.metric_for(m, judgment) for m in metrics), self.judgments[judgment])


def line_up(
    scores: Stored,
    human: Stored | Sequence[Stored],
    *,
    metrics: Names | None = None,
    judgments: Names | None = None,
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
) -> Study:
    """Read both sides, match their ids, and keep the chosen columns and systems."""
    table, judged = read_scores(scores), read_judgments(human)
    metrics = choose("metric", metrics, table.columns)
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
        _check_ids("system", table, other, table.systems, other.systems)
        if table.topics and other.topics:
            _check_ids("topic", table, other, table.topics, other.topics)
        is_author |= _placed(np.where(other.is_author, 1.0, np.nan), other, table) > 0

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
    )


def _has_gaps_in_manpan1(table: Scores) -> bool:
    """The few summaries that have it would give each system a mean over other topics."""
    if not {"manpan1", "manpan2"} <= table.columns.keys():
        return False
    return bool((np.isnan(table.columns["manpan1"]) & ~np.isnan(table.columns["manpan2"])).any())


def _placed(values: Floats, source: Scores, target: Scores) -> Floats:
    """The source's values at the target's systems and topics; system means if either has none."""
    if source.topics and target.topics:
        values = _reindexed(values.T, source.topics, target.topics).T
    else:
        values = mean(values, 1)[:, None]
    return _reindexed(values, source.systems, target.systems)


def _reindexed(values: Floats, have: Sequence[str], want: Sequence[str]) -> Floats:
    row = {name: at for at, name in enumerate(have)}
    padded = np.vstack([values, np.full(values.shape[1], np.nan)])
    return padded[[row.get(name, -1) for name in want]]


def _merged(name: str, judged: Sequence[Scores], target: Scores) -> Floats:
    """The mean of all the answers to one question, from all the tables that ask it."""
    tables = [table for table in judged if name in table.columns]
    names = some([table.name for table in tables])
    if len({bool(table.topics) for table in tables}) > 1:
        raise InputError(f"{name} is in {names}, with topics and without: rename one column")
    values = np.stack([_placed(table.columns[name], table, target) for table in tables], axis=-1)
    if len(tables) == 1 and name not in tables[0].answers:
        return values[..., 0]
    answers = [t.answers.get(name, np.ones(t.is_author.shape)).astype(float) for t in tables]
    weights = np.stack([_placed(a, t, target) for a, t in zip(answers, tables, strict=True)], -1)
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


def _loosely(name: str) -> str:
    """An id less what spreadsheets and people change: case, leading zeros, `.0`, a suffix."""
    name = re.sub(r"\.(0+|txt)$", "", unicodedata.normalize("NFKC", name).strip().casefold())
    return re.sub(r"(?<![0-9])0+(?=[0-9])", "", re.sub(r"[\s_]+", "-", name))


def _check_ids(
    what: str, table: Scores, other: Scores, ours: Sequence[str], theirs: Sequence[str]
) -> None:
    """Refuse ids that look meant to match and do not. Judging only a part is usual, and fine."""
    common = set(ours) & set(theirs)
    unjudged, unscored = ([name for name in side if name not in common] for side in (ours, theirs))

    def sides(left: Sequence[str], right: Sequence[str]) -> str:
        shown = [some(list(map(repr, names))) if names else "none" for names in (left, right)]
        return f"{table.name} has {shown[0]}, and {other.name} has {shown[1]}"

    loose = {_loosely(name): name for name in unscored}
    near = [name for name in unjudged if _loosely(name) in loose] if loose else []
    # Lines counted from 0 on one side and from 1 on the other mostly match, and all wrongly.
    shifted = what == "topic" and (
        [unjudged, unscored] == [["0"], [str(len(ours))]]
        or ("0" in unscored and list(ours) == numbered_topics(len(ours)))
    )
    if near or shifted or not common:
        left = near or unjudged
        right = [loose[_loosely(name)] for name in near] or unscored
        cure = "number both from 1" if shifted and common else "spell them alike (ids are text)"
        raise InputError(f"the {what}s do not match: {sides(left, right)}; {cure}")
    if unscored:
        also = f" (and it lacks {some(unjudged)})" if unjudged else ""
        notify(
            f"{other.name} has {counted(len(unscored), what)} without scores in {table.name}, "
            f"left out: {some(unscored)}{also}"
        )
