"""The result of a run."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy import pandas as pd

from evalkit.arrays import Bools, Floats
from evalkit.scoring.settings import Settings
from evalkit.stats.means import mean_intervals
lazy from evalkit.report.notebook import scores_html

_ROWS_AT_ONCE = 1 << 12


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """Every measure for every summary. `scores["rouge-2-r"]` is an array of systems by topics.

    It holds NaN where a system has no summary, and for pyramid scores where a topic has no pyramid.
    """

    systems: list[str]
    topics: list[str]
    values: Floats  # measures by systems by topics
    has_summary: Bools  # systems by topics
    is_author: Bools  # systems by topics: the peer is one of the topic's models
    settings: Settings
    signature: str
    description: str  # what was read, such as `45 systems, 50 topics, 4 models each`
    jobs: int = 1  # for the intervals

    @property
    def measures(self) -> list[str]:
        return list(self.settings.measures)

    @property
    def authors(self) -> list[bool]:
        """For each system, whether it is a human who wrote some of the models."""
        return [bool(row.any()) for row in self.is_author]

    def __getitem__(self, measure: str) -> Floats:
        if measure not in self.measures:
            raise KeyError(f"no measure {measure!r}: these scores have {', '.join(self.measures)}")
        by_system: Floats = self.values[self.measures.index(measure)]
        return by_system

    def __iter__(self) -> Iterator[str]:
        return iter(self.measures)

    def __repr__(self) -> str:
        return f"<Scores: {self.description}; {', '.join(self.settings.metrics)}>"

    def _repr_html_(self) -> str:
        return scores_html(self)

    def means(self) -> pd.DataFrame:
        """A row for each system: its mean of each measure, with the ends of the 95% interval."""
        columns, rows = self.mean_rows()
        return pd.DataFrame(rows, columns=columns)

    def to_frame(self) -> pd.DataFrame:
        """A row for each summary."""
        system, topic = np.nonzero(self.has_summary)
        columns = {
            "system": np.array(self.systems, object)[system],
            "topic": np.array(self.topics, object)[topic],
            **dict(zip(self.measures, self.values[:, system, topic], strict=True)),
            "is_author": self.is_author[system, topic],
        }
        return pd.DataFrame(columns)

    @cached_property
    def intervals(self) -> Floats:
        """Measures by systems by (mean, low, high)."""
        rows = self.values.reshape(-1, len(self.topics))
        found = mean_intervals(rows, self.settings.resamples, self.settings.seed, self.jobs)
        return found.reshape(len(self.values), len(self.systems), 3)

    def topic_counts(self, measure: str) -> list[int]:
        """How many topics are behind each system's mean."""
        counts: list[int] = (~np.isnan(self[measure])).sum(axis=1).tolist()
        return counts

    def mean_rows(self) -> tuple[list[str], list[list[object]]]:
        """The columns and rows of `means`, as plain values."""
        by_pyramid = self.settings.pyramid_metrics
        by_models = [measure for measure in self.measures if measure not in by_pyramid]
        topics = self.topic_counts(by_models[0]) if by_models else self.has_summary.sum(1).tolist()
        columns: dict[str, list[object]] = {"system": [*self.systems], "topics": [*topics]}
        for measure, found in zip(self.measures, self.intervals, strict=True):
            names = (measure, f"{measure}-low", f"{measure}-high")
            columns.update(zip(names, found.T.tolist(), strict=True))
        if by_pyramid:
            columns["pyramid-topics"] = [*self.topic_counts(by_pyramid[-1])]
        columns["is_author"] = [*self.authors]
        return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]

    def summary_rows(self) -> tuple[list[str], Iterator[list[object]]]:
        """The columns of `to_frame`, and its rows as plain values, made as they are needed."""

        def rows() -> Iterator[list[object]]:
            for at, system in enumerate(self.systems):
                present = np.flatnonzero(self.has_summary[at])
                for part in np.split(present, range(_ROWS_AT_ONCE, len(present), _ROWS_AT_ONCE)):
                    cells = self.values[:, at, part].T.tolist(), self.is_author[at, part].tolist()
                    for topic, values, is_author in zip(part.tolist(), *cells, strict=True):
                        yield [system, self.topics[topic], *values, is_author]

        return ["system", "topic", *self.measures, "is_author"], rows()
