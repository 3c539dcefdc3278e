"""Fit SoftPan's coefficients again, and write them to pyramid/coefficients.json.

    python -m benchmarks.quality.pyramid_fit [--no-embeddings]

The loss is, summed over DUC 2006 and REALSumm: minus the mean correlation within a topic, the log
loss of single SCUs, and the squared error of the mean score.
"""

import json
import sys
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.quality.pyramid_data import Judged, duc, realsumm
from evalkit.arrays import Bools, Floats
from evalkit.metrics.pyramid import language, plain
from evalkit.neural.checkpoints import EMBEDDER
from evalkit.neural.embeddings import load_embedder
from evalkit.output import replacing
from pyramid.softpan import COEFFICIENTS, SHARPNESS, SoftPan, fitted

_MANUAL = (
    "variant_share core_share scu_mass context_mass sentence_length pyramid_size several_models"
)
_BUILT = "variant_share context_mass sentence_relevance rivals lateness pyramid_size"
FEATURES = {
    "manual": f"{_MANUAL} gram_mass".split(),
    "built": f"{_BUILT} gram_share pair_mass peer_recall".split(),
    "manual+embeddings": f"{_MANUAL} variant_meaning peer_best_meaning".split(),
    "built+embeddings": f"{_BUILT} gram_share context_meaning peer_meaning_precision".split(),
}
FOLDS = 10

_LOG_LOSS, _CALIBRATION, _RIDGE = 0.7, 5.0, 1.5e-4
_COPY = 30  # a logit that is as good as certain


class Examples:
    """A collection's features. A case is an SCU in a peer, and has a row for each sentence."""

    def __init__(
        self, collection: Sequence[Judged], kind: str, features: Sequence[str] = ()
    ) -> None:
        embed = load_embedder(EMBEDDER) if kind.endswith("embeddings") else None
        columns, boosts, cases, peers, weights, labels = [], [], [], [], [], []
        self.truth = np.array([one.scores for one in collection])
        size = self.truth.shape[1]
        for number, one in enumerate(collection):
            pyramid = one.built if kind.startswith("built") else one.pyramid
            scu_weights = np.array([scu.weight for scu in pyramid.scus])
            first = number * size
            texts = list(map(plain, one.topic.peers))
            for _, evidence in SoftPan(pyramid, language(), embed).batches(texts):
                counts = evidence.counts.copy()
                boost = np.zeros(counts.shape)
                for cell in evidence.copies:
                    counts[cell], boost[cell] = True, _COPY
                values = [getattr(evidence, name)() for name in features or FEATURES[kind]]
                columns.append(
                    [np.broadcast_to(value, counts.shape)[counts] for value in [*values, 1]]
                )
                boosts.append(boost[counts])
                sentences, scus = counts.nonzero()
                peer = evidence.starts.searchsorted(sentences, "right") - 1 + first - number * size
                cases.append(sum(map(len, weights)) + peer * len(scu_weights) + scus)
                first += len(evidence.starts)
            peers.append(np.arange(number * size, first).repeat(len(scu_weights)))
            weights.append(np.tile(scu_weights / pyramid.ideal_weight, size))
            if pyramid is one.pyramid:
                labels.append(one.holds.ravel())
            elif one.overlap is not None:  # a built SCU is present as far as those inside it are
                labels.append(np.minimum(one.holds @ one.overlap / scu_weights, 1).ravel())
        self.rows = np.concatenate(columns, axis=1)
        self.boosts, self.cases = np.concatenate(boosts), np.concatenate(cases)
        self.peers, self.weights = np.concatenate(peers), np.concatenate(weights)
        self.labels = np.concatenate(labels) if labels else None

    def _forward(self, coefficients: Floats) -> tuple[Floats, Floats, Floats]:
        """Each case's logit, each row's part in it, and topics × systems of scores."""
        powers = np.exp(np.minimum(SHARPNESS * (coefficients @ self.rows + self.boosts), 500))
        sums = np.bincount(self.cases, powers, len(self.peers)) + 1e-30
        logits = np.log(sums) / SHARPNESS
        scores = np.bincount(self.peers, expit(logits) * self.weights).reshape(self.truth.shape)
        return logits, powers / sums[self.cases], scores

    def scores(self, coefficients: Floats) -> Floats:
        return self._forward(coefficients)[2]

    def loss(self, coefficients: Floats, topics: Bools) -> tuple[float, Floats]:
        """The loss on some of the topics, and its gradient."""
        logits, parts, scores = self._forward(coefficients)
        present, size = expit(logits), scores.shape[1]
        share = topics / topics.sum()
        (ours, spread), (theirs, _) = _standardised(scores), _standardised(self.truth)
        pearson = (ours * theirs).sum(axis=1, keepdims=True)
        error = share @ (scores - self.truth).mean(axis=1)
        loss = _CALIBRATION * error**2 - share @ pearson.ravel()
        by_score = (pearson * ours - theirs) / spread + 2 * _CALIBRATION * error / size
        by_logit = (by_score * share[:, None]).ravel()[self.peers] * self.weights
        by_logit *= present * (1 - present)
        if self.labels is not None:
            weights = self.weights * share[self.peers // size]
            weights *= _LOG_LOSS / weights.sum()
            loss += weights @ (np.logaddexp(0, logits) - self.labels * logits)
            by_logit += weights * (present - self.labels)
        return loss, self.rows @ (by_logit[self.cases] * parts)


def _standardised(scores: Floats) -> tuple[Floats, Floats]:
    centred = scores - scores.mean(axis=1, keepdims=True)
    spread = np.linalg.norm(centred, axis=1, keepdims=True) + 1e-12
    return centred / spread, spread


def fit(collections: Sequence[Examples], held_out: int | None = None) -> Floats:
    """The coefficients, the bias last, from all topics but those of one fold."""
    topics = [np.arange(len(one.truth)) % FOLDS != held_out for one in collections]
    rows = np.concatenate([one.rows[:, ::10] for one in collections], axis=1)
    # The features are strongly correlated: the search is quick only once they are whitened.
    moments = rows @ rows.T / rows.shape[1] + 1e-3 * np.eye(len(rows))
    whiten = np.linalg.inv(np.linalg.cholesky(moments)).T
    ridge = np.append(np.full(len(rows) - 1, _RIDGE), 0)

    def loss(point: Floats) -> tuple[float, Floats]:
        coefficients = whiten @ point
        total, gradient = ridge @ coefficients**2, 2 * ridge * coefficients
        for examples, kept in zip(collections, topics, strict=True):
            value, slope = examples.loss(coefficients, kept)
            total, gradient = total + value, gradient + slope
        return total, whiten.T @ gradient

    start = np.linalg.solve(whiten, [3, *[0] * (len(rows) - 2), -3])
    return whiten @ minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x


def cross_validated(collections: Sequence[Examples]) -> list[Floats]:
    """For each collection, topics × systems: scores by coefficients that never saw the topic."""
    scores = [np.zeros(one.truth.shape) for one in collections]
    for fold in range(FOLDS):
        coefficients = fit(collections, fold)
        for table, examples in zip(scores, collections, strict=True):
            table[fold::FOLDS] = examples.scores(coefficients)[fold::FOLDS]
    return scores


def kinds() -> list[str]:
    """Those that the command line asks for."""
    return [kind for kind in FEATURES if not ("--no-embeddings" in sys.argv and "+" in kind)]


def main() -> None:
    found = dict(fitted())
    for kind in kinds():
        coefficients = fit([Examples(duc(), kind), Examples(realsumm(), kind)]).round(3).tolist()
        found[kind] = dict(zip([*FEATURES[kind], "bias"], coefficients, strict=True))
        print(kind, found[kind], flush=True)
    with replacing(COEFFICIENTS) as file:
        file.write(json.dumps({"format": 1, "kinds": found}, indent=2) + "\n")


if __name__ == "__main__":
    main()
