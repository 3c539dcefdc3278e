"""Fit SemPan's blend again, and write it to pyramid/sempan_blend.json.

    python -m benchmarks.quality.sempan_fit

The loss is, summed over the collections: minus the mean correlation within a topic, the log loss
of single SCUs where people's labels are known, and the squared error of the mean score.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.quality.pyramid_data import COLLECTIONS, Judged
from evalkit.arrays import Bools, Floats
from evalkit.metrics.pyramid import PyramidScores
from evalkit.neural.checker import load_checker
from evalkit.output import replacing
from evalkit.text.analysis import Analysis
from pyramid.sempan import BLEND, FEATURES, by_scu, features, kind_of, settled
from pyramid.sempan_questions import Question, questions

# The checker takes about a second for each peer on one core, so each collection is sampled.
TOPICS = {
    "manual": dict(zip(COLLECTIONS, (50, 90, 60, 9, 20), strict=True)),
    "built": dict(zip(COLLECTIONS, (30, 150, 80, 5, 6), strict=True)),
}
FOLDS = 5

_LOG_LOSS, _CALIBRATION, _RIDGE = 0.7, 5.0, 1e-3
# The collections hold few denials, so they alone would not teach that a firm "no" must count.
_LEAST_CHECKER = {"manual": 0.12, "built": 0.05}
_LEAST = {"softpan": 0, "checker_above_0": 0, "unasked_softpan": 0.5}


def sample(name: str, size: int) -> list[Judged]:
    """Topics in the order of their names' hashes, but for those where people tied every peer."""
    varied = [one for one in COLLECTIONS[name]() if np.ptp(one.scores) > 0]
    return sorted(varied, key=lambda one: hashlib.sha256(one.topic.name.encode()).digest())[:size]


class Cases:
    """Some topics' features. A case is an SCU in a peer."""

    def __init__(
        self,
        judged: Sequence[Judged],
        kind: str,
        ask: Callable[..., Iterable[Question]] = questions,
    ) -> None:
        pyramids = "auto" if kind == "built" else "given"
        softpan = PyramidScores(("softpan",), Analysis(), pyramids, 0.9, None, "auto")
        matches = softpan.soft([replace(one.topic, pyramid=one.pyramid) for one in judged])
        asked = [list(ask(*match)) for match in matches]
        self.pairs = [(one.premise, one.claim) for some in asked for one in some]
        self.kind = kind_of(matches[0].pyramid)
        self.truth = np.array([one.scores for one in judged])
        self.softpan = np.reshape([match.score.softpan for match in matches], self.truth.shape)
        self._soft = np.concatenate([match.score.probabilities for match in matches])
        self._asked, self._pyramids = asked, [match.pyramid for match in matches]
        self._weights = np.array(
            [scu.weight / one.ideal_weight for one in self._pyramids for scu in one.scus]
        )
        self._peers = np.repeat(range(len(matches)), [len(one.scus) for one in self._pyramids])
        self._labels = None
        if kind == "manual" and judged[0].holds is not None:
            self._labels = np.concatenate([one.holds.ravel() for one in judged])

    @cached_property
    def _evidence(self) -> tuple[Floats, Floats]:
        """The features, and the probabilities that need no blend. The checker runs here."""
        given = np.split(load_checker()(self.pairs), np.cumsum([*map(len, self._asked)])[:-1])
        answers = np.concatenate([*map(by_scu, self._pyramids, self._asked, given, strict=True)])
        return features(self._pyramids[0], self._soft, answers), settled(self._soft, answers)

    def _present(self, coefficients: Floats) -> Floats:
        rows, fixed = self._evidence
        return np.where(np.isnan(fixed), expit(coefficients @ rows), fixed)

    def scores(self, coefficients: Floats) -> Floats:
        """Topics by systems."""
        weighted = self._present(coefficients) * self._weights
        return np.bincount(self._peers, weighted).reshape(self.truth.shape)

    def loss(self, coefficients: Floats, topics: Bools) -> float:
        scores, truth = self.scores(coefficients)[topics], self.truth[topics]
        loss = _CALIBRATION * (scores - truth).mean() ** 2 - pearsons(scores, truth).mean()
        if self._labels is not None:
            present = self._present(coefficients).clip(1e-4, 1 - 1e-4)
            errors = -self._labels * np.log(present) - (1 - self._labels) * np.log1p(-present)
            weights = self._weights * topics[self._peers // scores.shape[1]]
            loss += _LOG_LOSS * np.average(errors, weights=weights)
        return loss


def pearsons(scores: Floats, truth: Floats) -> Floats:
    """Each topic's correlation. A metric that ties every peer gets 0."""
    ours, theirs = (one - one.mean(axis=1, keepdims=True) for one in (scores, truth))
    spreads = np.linalg.norm(ours, axis=1) * np.linalg.norm(theirs, axis=1)
    return (ours * theirs).sum(axis=1) / (spreads + 1e-12)


def fit(collections: Sequence[Cases], held_out: int | None = None) -> Floats:
    """The coefficients, from all topics but those of one fold."""

    def loss(point: Floats) -> float:
        losses = (
            one.loss(point, np.arange(len(one.truth)) % FOLDS != held_out) for one in collections
        )
        return sum(losses) + _RIDGE * point @ point

    least = _LEAST | {"checker": _LEAST_CHECKER[collections[0].kind.partition(",")[0]]}
    bounds = [(least.get(name), None) for name in FEATURES]
    start = [0.6, 0.2, 0, 0, 1, 0]
    return minimize(loss, start, bounds=bounds, options={"ftol": 1e-6}).x


def by_kind(collections: Iterable[Cases]) -> dict[str, list[Cases]]:
    groups: dict[str, list[Cases]] = {}
    for one in collections:
        groups.setdefault(one.kind, []).append(one)
    return groups


def cross_validated(collections: Iterable[Cases]) -> dict[Cases, Floats]:
    """Each collection's scores, by a blend that never saw the topic."""
    scores = {}
    for group in by_kind(collections).values():
        for fold in range(FOLDS):
            coefficients = fit(group, fold)
            for one in group:
                table = scores.setdefault(one, np.zeros(one.truth.shape))
                table[fold::FOLDS] = one.scores(coefficients)[fold::FOLDS]
    return scores


@cache
def cases(name: str, kind: str) -> Cases:
    return Cases(sample(name, TOPICS[kind][name]), kind)


def main() -> None:
    groups = by_kind(cases(name, kind) for kind in TOPICS for name in COLLECTIONS)
    found = {
        kind: dict(zip(FEATURES, fit(group).round(3).tolist(), strict=True))
        for kind, group in groups.items()
    }
    with replacing(BLEND) as file:
        file.write(json.dumps(found, indent=2) + "\n")


if __name__ == "__main__":
    main()
