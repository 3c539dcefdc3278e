"""Fit SoftPan's coefficients again, and write them to pyramid/coefficients.json.

    python -m benchmarks.quality.pyramid_fit [--embeddings]

The loss is, summed over the five collections: minus the mean correlation within a topic, the errors
of the scores and of their mean, and the log loss of single SCUs where people's labels are known.
With embeddings, a second fit on a sample of the topics weighs the first one's logit against the
features of meaning. Each fit also prints its agreement on each collection when that is left out.
"""

import json
import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.quality.pyramid_data import COLLECTIONS, Judged, within_topics
from evalkit.arrays import Floats, Ints
from evalkit.neural.checkpoints import EMBEDDER
from evalkit.output import replacing
from evalkit.pyramids.matches import pyramid_metric
from pyramid.softpan import COEFFICIENTS, fitted

_BOTH = """least_share missing_names bigram_mass gram_mass lateness pyramid_size
several:context_mass several:scattered_context several:relevance bias"""
FEATURES = {
    "manual": f"""close_share core_share own_share word_share several:word_share missing_mass rivals
        few_scus {_BOTH}""".split(),
    "built": f"""far_share root_word_share scu_mass pair_share recall mean_share
        several:missing_names {_BOTH}""".split(),
}
MEANING = ["variant_meaning", "context_meaning", "meaning_precision"]

_SAMPLE = dict(zip(COLLECTIONS, (40, 250, 120, 12, 10), strict=True))  # topics, with embeddings
_LOG_LOSS, _ERROR, _MEAN_ERROR, _RIDGE = 0.2, 0.5, 5.0, 3e-4
_TOLERATED = 0.03  # past this, the error of a collection's mean soon outweighs the rest


@dataclass(frozen=True)
class Examples:
    """A collection's cells that are in doubt: `rows` is features × cells."""

    rows: Floats
    peers: Ints
    weights: Floats  # what each cell adds to its peer's score if its SCU is present
    labels: Floats | None
    certain: Floats  # each peer's score from the other cells
    truth: Floats  # topics × systems

    @classmethod
    def of(cls, collection: Sequence[Judged], kind: str, embeddings: str | None = None) -> Self:
        features = FEATURES[kind] + (MEANING if embeddings else [])
        pyramids = [one.built if kind == "built" else one.pyramid for one in collection]
        pairs = zip(collection, pyramids, strict=True)
        topics = [replace(one.topic, pyramid=pyramid) for one, pyramid in pairs]
        parts = []
        for matcher, peers, places in pyramid_metric("given", embeddings=embeddings).batches(
            topics
        ):
            evidence = matcher.softpan.evidence(peers)
            grid, is_copy = evidence.grid, np.zeros(len(evidence.counts))
            is_copy[evidence.copies] = 1
            ideal = np.array([pyramid.ideal_weight for pyramid in matcher.pyramids])
            weights = matcher.reference.scu_weights[grid.items] / ideal[peers.topics[grid.peers]]
            doubtful = weights * (1 - is_copy) * evidence.counts * evidence.order
            owners = np.array(places)[grid.peers]
            parts.append([owners, weights * is_copy, doubtful, *map(evidence.feature, features)])
        table = np.concatenate(parts, axis=1)
        table = table[:, table[0].argsort(kind="stable")]
        owners, kept = table[0].astype(np.int64), table[2] > 0
        known = [one.labels(kind) for one in collection]
        labels = None if known[0] is None else np.concatenate(known, axis=None)[kept]
        truth = np.array([one.scores for one in collection])
        certain = np.bincount(owners, table[1])
        return cls(table[3:, kept], owners[kept], table[2, kept], labels, certain, truth)

    def scores(self, coefficients: Floats) -> Floats:
        found = np.bincount(
            self.peers, expit(coefficients @ self.rows) * self.weights, self.truth.size
        )
        return (self.certain + found).reshape(self.truth.shape)

    def loss(self, coefficients: Floats) -> tuple[float, Floats]:
        """The loss, and its gradient."""
        logits, scores = coefficients @ self.rows, self.scores(coefficients)
        (ours, spread), (theirs, _) = _standardised(scores), _standardised(self.truth)
        pearson, errors = (ours * theirs).sum(axis=1, keepdims=True), scores - self.truth
        topics, mean = np.count_nonzero(np.ptp(self.truth, axis=1)), errors.mean()
        excess = (mean / _TOLERATED) ** 2
        loss = (
            _ERROR * (errors**2).mean()
            + _MEAN_ERROR * mean**2 * (1 + excess)
            - pearson.sum() / topics
        )
        by_score = (pearson * ours - theirs) / spread / topics
        by_score += 2 * (_ERROR * errors + _MEAN_ERROR * mean * (1 + 2 * excess)) / errors.size
        present = expit(logits)
        by_logit = by_score.ravel()[self.peers] * self.weights * present * (1 - present)
        if self.labels is not None:
            weights = _LOG_LOSS * self.weights / self.truth.size
            loss += weights @ (np.logaddexp(0, logits) - self.labels * logits)
            by_logit += weights * (present - self.labels)
        return loss, self.rows @ by_logit


def _standardised(scores: Floats) -> tuple[Floats, Floats]:
    centred = scores - scores.mean(axis=1, keepdims=True)
    spread = np.sqrt((centred**2).sum(axis=1, keepdims=True) + 1e-4)
    return centred / spread, spread


def fit(collections: Sequence[Examples], start: Floats | None = None) -> Floats:
    """The coefficients. Without `start`, the bias is the last."""
    rows = np.concatenate([one.rows[:, ::10] for one in collections], axis=1)
    # The features are strongly correlated: the search is quick only once they are whitened.
    moments = rows @ rows.T / rows.shape[1] + 3e-3 * np.eye(len(rows))
    whiten = np.linalg.inv(np.linalg.cholesky(moments)).T
    ridge = _RIDGE * (np.ptp(rows, axis=1) > 0)

    def loss(point: Floats) -> tuple[float, Floats]:
        coefficients = whiten @ point
        total, gradient = ridge @ coefficients**2, 2 * ridge * coefficients
        for examples in collections:
            value, slope = examples.loss(coefficients)
            total, gradient = total + value, gradient + slope
        return total, whiten.T @ gradient

    first = np.linalg.solve(whiten, [3, *[0] * (len(rows) - 2), -3] if start is None else start)
    return whiten @ minimize(loss, first, jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x


def fit_meaning(collections: Sequence[Examples], by_words: Floats) -> Floats:
    """All the coefficients, from a fit of only a scale for `by_words`, a bias and the meanings."""
    size = len(by_words)
    basis = np.eye(size + len(MEANING))[size - 2 :]
    basis[0, :size] = by_words
    few = [replace(one, rows=basis @ one.rows) for one in collections]
    return fit(few, np.eye(len(basis))[0]) @ basis


def others[T](items: Sequence[T], left_out: int) -> list[T]:
    return [item for at, item in enumerate(items) if at != left_out]


def _agreement(examples: Examples, coefficients: Floats) -> float:
    return float(np.nanmean(within_topics(examples.scores(coefficients), examples.truth)))


def main() -> None:
    found, collections = dict(fitted()), [load() for load in COLLECTIONS.values()]
    for kind, features in FEATURES.items():
        examples = [Examples.of(collection, kind) for collection in collections]
        shipped = fit(examples).round(3)
        found[kind] = dict(zip(features, shipped.tolist(), strict=True))
        unseen = [fit(others(examples, at)) for at in range(len(examples))]
        print(kind, np.round(list(map(_agreement, examples, unseen, strict=True)), 3), flush=True)
        if "--embeddings" in sys.argv:
            samples = map(random.Random(0).sample, collections, _SAMPLE.values(), strict=True)
            examples = [Examples.of(sample, kind, EMBEDDER) for sample in samples]
            both = fit_meaning(examples, shipped).round(3).tolist()
            found[f"{kind}+embeddings"] = dict(zip(features + MEANING, both, strict=True))
            gains = [
                _agreement(one, fit_meaning(others(examples, at), by_words))
                - _agreement(one, np.append(by_words, np.zeros(len(MEANING))))
                for at, (one, by_words) in enumerate(zip(examples, unseen, strict=True))
            ]
            print("  gain from embeddings, on the samples", np.round(gains, 3), flush=True)
    with replacing(COEFFICIENTS) as file:
        file.write(json.dumps({"format": 1, "kinds": found}, indent=2) + "\n")


if __name__ == "__main__":
    main()
