"""In place of `rouge_score.scoring`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from evalkit.arrays import Floats
from evalkit.errors import InputError
from evalkit.rouge.pooling import f_measure

_DRAWS_AT_ONCE = 1 << 18


class Score(NamedTuple):
    precision: float
    recall: float
    fmeasure: float


class AggregateScore(NamedTuple):
    """The ends of a confidence interval, and the median of the resampled means."""

    low: Score
    mid: Score
    high: Score


class BaseScorer(ABC):
    @abstractmethod
    def score(self, target: str, prediction: str) -> dict[str, Score]:
        """Each type of score for a prediction (a peer) against a target (a model)."""


def fmeasure(precision: float, recall: float) -> float:
    """The harmonic mean."""
    return float(f_measure(recall, precision))


class BootstrapAggregator:
    """Collects the scores of many pairs, and resamples their means.

    Like the original it draws from NumPy's global generator, and the same numbers: after
    `numpy.random.seed`, the two give the same result.
    """

    def __init__(self, confidence_interval: float = 0.95, n_samples: int = 1000) -> None:
        if not 0 <= confidence_interval <= 1:
            raise InputError(f"confidence_interval is {confidence_interval}: give one from 0 to 1")
        if n_samples < 1:
            raise InputError(f"n_samples is {n_samples}: give 1 or more")
        self._confidence_interval = confidence_interval
        self._n_samples = n_samples
        self._scores: dict[str, list[Score]] = {}

    def add_scores(self, scores: Mapping[str, Score]) -> None:
        """Add one pair's scores, by type."""
        for name, score in scores.items():
            self._scores.setdefault(name, []).append(score)

    def aggregate(self) -> dict[str, AggregateScore]:
        """The interval of each type's mean."""
        tail = (1 - self._confidence_interval) / 2
        result = {}
        for name, scores in self._scores.items():
            means = _resampled_means(np.array(scores, np.float64), self._n_samples)
            rows = np.percentile(means, 100 * np.array([tail, 0.5, 1 - tail]), axis=0)
            result[name] = AggregateScore(*(type(scores[0])(*row) for row in rows))
        return result


def _resampled_means(values: Floats, resamples: int) -> Floats:
    size, sums = len(values), []
    step = max(_DRAWS_AT_ONCE // size, 1)
    for done in range(0, resamples, step):
        drawn = np.random.randint(size, size=(min(step, resamples - done), size))
        # With the pairs on the first axis, many sums advance together, each in the order drawn.
        sums.append(values.take(drawn.T, axis=0).sum(axis=0))
    means: Floats = np.concatenate(sums) / size
    return means
