"""Scores by system and topic: the result of a run, or a table of scores or judgments as read."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from evalkit.arrays import Bools, Floats, Ints
from evalkit.errors import counted
from evalkit.metrics.protocol import Measure
from evalkit.scoring.ranks import Standing, like_with_like
from evalkit.scoring.settings import known_measure
from evalkit.stats.means import FEWEST_TOPICS, check_resampling, mean_interval, percentile_interval
lazy from evalkit.markup import render

_ROWS_AT_ONCE = 1 << 12
_MOST_IN_A_NOTEBOOK = 60  # rows


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """Every measure for every summary. `scores["rouge-2-r"]` is an array of systems by topics.

    It holds NaN where a system has no summary, and for pyramid scores where a topic has no pyramid.
    A table of means that was read from a file has no topics, and arrays of one column.

    Attributes:
        systems: Their names, in natural order.
        topics: Their names, in natural order.
        has_summary: A boolean array of systems by topics.
        is_author: The same, for the peers that are one of their topic's models.
        signature: Every setting that can change a score, where that is known.
        description: What was read, such as `45 systems, 50 topics, 4 models each`.
    """

    systems: list[str]
    topics: list[str]
    columns: Mapping[str, Floats]
    kinds: Mapping[str, Measure]
    has_summary: Bools
    is_author: Bools
    _: KW_ONLY
    name: str = "the table of scores"  # in messages
    signature: str | None = None
    description: str = ""
    resamples: int = 1000
    seed: int = 0
    percentile_intervals: bool = False  # to repeat a signature of evalkit 0.1.0
    # The rows behind each value: different people's answers, or in a table of means its topics.
    answers: Mapping[str, Ints] = field(default_factory=dict)
    ends: Mapping[str, Floats] = field(default_factory=dict)  # a table of means has its own
    is_comparable: Bools | None = None  # and may say which systems had the same topics

    @property
    def measures(self) -> list[str]:
        """The names of the columns."""
        return list(self.columns)

    @property
    def values(self) -> Floats:
        """One array of measures by systems by topics."""
        return np.stack(list(self.columns.values()))

    @property
    def authors(self) -> Bools:
        """For each system, whether it is a human who wrote some of the models."""
        return np.asarray(self.is_author.any(axis=1))

    def __getitem__(self, measure: str) -> Floats:
        if measure not in self.columns:
            raise KeyError(f"no measure {measure!r}: these scores have {', '.join(self.columns)}")
        return self.columns[measure]

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __repr__(self) -> str:
        metrics = dict.fromkeys(self.kinds[name].metric or name for name in self)
        return f"<Scores: {self.description}; {', '.join(metrics)}>"

    def _repr_html_(self) -> str:
        leader = self.standing(self.leader)
        return render(
            "evalkit.scoring",
            "scores.html",
            scores=self,
            leader=leader,
            standings=[self.standing(one.name) for group in self.groups.values() for one in group],
            shown=leader.order[:_MOST_IN_A_NOTEBOOK],
        )

    def only(self, measures: Iterable[str]) -> Scores:
        return replace(self, columns={name: self.columns[name] for name in measures})

    def only_systems(self, kept: Collection[str]) -> Scores:
        if (rows := np.array([system in kept for system in self.systems])).all():
            return self
        return replace(
            self,
            systems=[system for system in self.systems if system in kept],
            columns={name: values[rows] for name, values in self.columns.items()},
            has_summary=self.has_summary[rows],
            is_author=self.is_author[rows],
            answers={name: counts[rows] for name, counts in self.answers.items()},
            ends={name: ends[rows] for name, ends in self.ends.items()},
            is_comparable=None if self.is_comparable is None else self.is_comparable[rows],
        )

    def resampled(self, resamples: int | None, seed: int | None) -> Scores:
        """What is not asked for stays, so that intervals are those of the run."""
        resamples = self.resamples if resamples is None else resamples
        check_resampling(resamples, seed := self.seed if seed is None else seed)
        return replace(self, resamples=resamples, seed=seed)

    @property
    def groups(self) -> dict[str, list[Measure]]:
        """The measures that are shown together, by their title."""
        groups: dict[str, list[Measure]] = {}
        for name in self:
            groups.setdefault(self.kinds[name].group or name, []).append(self.kinds[name])
        return groups

    @property
    def leader(self) -> str:
        """The measure to rank by: the first F, or else the first that can be ranked."""

        def handicap(name: str) -> tuple[bool, bool, bool]:
            describes = self.kinds[name].higher_is_better is None
            return bool(np.isnan(self[name]).all()), describes, not name.endswith("-f")

        return min(self, key=handicap)

    @cached_property
    def intervals(self) -> dict[str, Floats]:
        """For each measure, systems by (mean, low, high)."""
        found = {name: np.array([*map(self._averaged, self[name])]) for name in self}
        for name in found.keys() & self.ends.keys():
            found[name][:, 1:] = self.ends[name]
        return found

    def _averaged(self, row: Floats) -> tuple[float, float, float]:
        if not len(scores := row[~np.isnan(row)]):
            return np.nan, np.nan, np.nan
        if not (self.resamples and self.topics):
            return scores.mean(), np.nan, np.nan
        if self.percentile_intervals:
            return scores.mean(), *percentile_interval(scores, self.resamples, self.seed)
        return scores.mean(), *mean_interval(scores)

    @property
    def how_averaged(self) -> str:
        if not self.topics:
            return "Means and 95% intervals are the table's own." if self.ends else ""
        if not self.resamples:
            return "Means over topics."
        if self.percentile_intervals:
            return f"Means over topics, with intervals from {counted(self.resamples, 'resample')}."
        if len(self.topics) < FEWEST_TOPICS:
            return f"Means over topics. An interval needs {FEWEST_TOPICS} topics or more."
        if any(np.isnan(at[~np.isnan(at[:, 0])]).any() for at in self.intervals.values()):
            return f"Means over topics. A 95% interval needs {FEWEST_TOPICS} scores, not all equal."
        return "Means over topics, with 95% intervals."

    def topic_counts(self, measure: str) -> Ints:
        """How many topics are behind each system's mean."""
        if not self.topics and measure in self.answers:
            return self.answers[measure][:, 0]
        return np.asarray((~np.isnan(self[measure])).sum(axis=1))

    def standing(self, measure: str) -> Standing:
        mean, low, high = self.intervals[measure].T
        direction, topics = self.kinds[measure].higher_is_better, self.topic_counts(measure)
        has_score = ~np.isnan(self[measure])
        if self.is_comparable is not None:
            has_score &= self.is_comparable[:, None]
        alike = like_with_like(has_score, topics, self.authors)
        return Standing(measure, direction, mean, low, high, topics, self.authors, alike)

    def means(self) -> pd.DataFrame:
        """A row for each system: its mean of each measure, with the ends of the 95% interval."""
        columns, rows = self.mean_rows()
        return pd.DataFrame(rows, columns=columns)

    def to_frame(self) -> pd.DataFrame:
        """A row for each summary."""
        if not self.topics:
            return self.means()
        frame = pd.DataFrame(self.summary_columns() | self._direction_column)
        frame.attrs.update(self.about.items())
        return frame

    def summary_columns(self) -> dict[str, NDArray[Any]]:
        system, topic = np.nonzero(self.has_summary)
        return {
            "system": np.array(self.systems, object)[system],
            "topic": np.array(self.topics, object)[topic],
            **{name: values[system, topic] for name, values in self.columns.items()},
            "is_author": self.is_author[system, topic],
        }

    @property
    def about(self) -> dict[str, object]:
        """What a file or a DataFrame keeps beside the rows. The name of ours tells a direction."""
        about: dict[str, object] = {"signature": self.signature, "read": self.description}
        if own := [self.kinds[name] for name in self if self.is_own(name)]:
            about["measures"] = {
                kind.name: {"higher_is_better": kind.higher_is_better, "about": kind.about}
                for kind in own
            }
        return about

    def is_own(self, measure: str) -> bool:
        """Whether a measure is the user's own, and not one that evalkit has."""
        return (known := known_measure(measure)) is None or known.group != self.kinds[measure].group

    @property
    def _direction_column(self) -> dict[str, str]:
        """CSV has nothing but rows, so each row tells any direction that a name does not."""
        usual = {name: (known_measure(name) or Measure(name)).higher_is_better for name in self}
        told = {name: self.kinds[name].higher_is_better for name in self}
        unusual = {name: told[name] for name in self if told[name] != usual[name]}
        return {"higher_is_better": json.dumps(unusual, ensure_ascii=False)} if unusual else {}

    def mean_rows(self) -> tuple[list[str], list[list[object]]]:
        """The columns and rows of `means`, as plain values."""
        counts = {
            self.kinds[name].counted_in: self.topic_counts(name) for name in self.measures[::-1]
        }
        topics = counts.pop("topics", self.has_summary.sum(axis=1))
        columns: dict[str, list[object]] = {"system": [*self.systems], "topics": topics.tolist()}
        for name, found in self.intervals.items():
            columns.update(
                zip((name, f"{name}-low", f"{name}-high"), found.T.tolist(), strict=True)
            )
        columns |= {name: count.tolist() for name, count in counts.items()}
        columns["is_author"] = self.authors.tolist()
        if (standing := self.standing(self.leader)).apart:
            columns["is_comparable"] = standing.is_comparable.tolist()
        columns |= {key: [cell] * len(topics) for key, cell in self._direction_column.items()}
        return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]

    def summary_rows(self) -> tuple[list[str], Iterator[list[object]]]:
        """The columns of `to_frame`, and its rows as plain values, made as they are needed."""
        last = self._direction_column

        def rows() -> Iterator[list[object]]:
            for at, system in enumerate(self.systems):
                present = np.flatnonzero(self.has_summary[at])
                for part in np.split(present, range(_ROWS_AT_ONCE, len(present), _ROWS_AT_ONCE)):
                    arrays = *self.columns.values(), self.is_author
                    cells = (values[at, part].tolist() for values in arrays)
                    for topic, *values in zip(part.tolist(), *cells, strict=True):
                        yield [system, self.topics[topic], *values, *last.values()]

        return ["system", "topic", *self.measures, "is_author", *last], rows()
