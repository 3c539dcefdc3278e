"""`classy` (CLASSY04): signature terms, a hidden Markov model, and a pivoted QR decomposition."""

from collections import Counter
from collections.abc import Mapping
from typing import Self

import numpy as np
from scipy.linalg import qr
from scipy.special import xlogy

from evalkit.arrays import Bools, Floats
from summarizers.corpus import Corpus, Sentence, Topic
from summarizers.fuentes.hmm import Hmm, fit_hmm
from summarizers.index import StemIndex, indexes, unit_rows
from summarizers.selection import select
from summarizers.summarizer import Summarizer
from summarizers.targets import sentence_targets, training_topics

# Fitted on DUC 2006 by `python -m benchmarks.quality.duc --fit`.
SHIPPED = Hmm(
    [0.1313, 0.0486, 0.1198, 0.0397, 0.0934, 0.0425, 0.1184, 0.0432, 0.1266],
    [-0.0645, 1.2056],
    0.9603,
)

_SIGNIFICANT = 10.83  # the log-likelihood ratio at p = 0.001
_FEWEST_TERMS = 10
_SURPLUS = 2  # times the budget, for the decomposition to choose from
_IN_SUMMARY = 0.05  # of the training sentences


class Classy(Summarizer):
    """It comes trained on DUC 2006, and does not read the query.

    A topic's words are compared with those of the other topics that are summarised with it or,
    after `fit`, with those of the training topics.
    """

    trains = comes_trained = compares_topics = True
    hmm_: Hmm
    background_: dict[str, int]

    def fit(self, topics: Corpus, y: None = None) -> Self:
        topics = training_topics(topics)
        observed, labels = [], []
        for index, others, targets in zip(
            indexes(topics), _backgrounds(topics), sentence_targets(topics), strict=True
        ):
            observed += _documents(_observations(index, others), index)
            labels += _documents(targets >= np.quantile(targets, 1 - _IN_SUMMARY), index)
        self.hmm_, self.background_ = fit_hmm(observed, labels), dict(_counts(topics))
        return self

    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        if self.is_fitted:
            total = float(sum(self.background_.values()))
            backgrounds = [(_of(index, self.background_), total) for index in indexes(topics)]
        else:
            backgrounds = _backgrounds(topics)
        return list(map(self._summary, topics, indexes(topics), backgrounds, strict=True))

    def _summary(
        self, topic: Topic, index: StemIndex, others: tuple[Floats, float]
    ) -> list[Sentence]:
        hmm = self.hmm_ if self.is_fitted else SHIPPED
        documents = _documents(_observations(index, others), index)
        chances = np.concatenate([*map(hmm.posteriors, documents)])
        ranked = np.argsort(-chances, kind="stable")
        costs = np.cumsum([topic.budget.cost(topic.sentences[at]) for at in ranked])
        best, rest = np.split(ranked, [costs.searchsorted(_SURPLUS * topic.budget.size) + 1])
        terms = unit_rows(index.content[best])
        matrix = terms[:, np.unique(terms.indices)].toarray().T * chances[best]
        order = [*best[qr(matrix, mode="r", pivoting=True)[1]], *rest]
        return select((topic.sentences[at] for at in order), topic.budget, index.is_redundant)


def signature_terms(own: Floats, others: Floats, others_total: float) -> Bools:
    """The terms whose counts are far higher in a topic than elsewhere, by Dunning's test.

    With nothing to compare with, each term is expected as often as any other.
    """
    if not others_total:
        others, others_total = own.sum() * (own > 0), own.sum() * np.count_nonzero(own)
    table = np.array([[own, own.sum() - own], [others, others_total - others]])
    expected = table.sum(axis=0) * table.sum(axis=1, keepdims=True) / max(table[..., :1].sum(), 1)
    ratios = 2 * (xlogy(table, table) - xlogy(table, expected)).sum(axis=(0, 1))
    ratios[own <= expected[0, 0]] = 0
    # A short text has few significant terms, and then its most telling ones serve.
    least = min(_SIGNIFICANT, np.sort(ratios)[-_FEWEST_TERMS:].min(initial=np.inf))
    return np.asarray((ratios > 0) & (ratios >= least))


def _observations(index: StemIndex, others: tuple[Floats, float]) -> Floats:
    """log(1 + each sentence's signature terms), standardised within the topic."""
    signature = signature_terms(_frequencies(index, index.earlier.stop), *others)
    observed = np.log1p(index.content[index.sentences] @ signature.astype(float))
    return np.asarray((observed - observed.mean()) / (observed.std() or 1))


def _frequencies(index: StemIndex, rows: int) -> Floats:
    """How often the first rows hold each content stem."""
    counts = np.bincount(index.ids[index.rows < rows], minlength=len(index.stems))
    return np.where(index.is_stop, 0.0, counts)


def _counts(topics: Corpus) -> Counter[str]:
    counts = Counter[str]()
    for index in indexes(topics):
        own = zip(index.stems, _frequencies(index, index.sentences.stop).tolist(), strict=True)
        counts.update({stem: int(count) for stem, count in own if count})
    return counts


def _of(index: StemIndex, counts: Mapping[str, int]) -> Floats:
    return np.array([counts.get(stem, 0) for stem in index.stems], float)


def _backgrounds(topics: Corpus) -> list[tuple[Floats, float]]:
    """For each topic, how often the other stories hold each of its stems, and their length."""
    stories: dict[str, list[Topic]] = {}
    for topic in topics:
        stories.setdefault(topic.story, []).append(topic)
    everything, by_story = _counts(topics), {name: _counts(own) for name, own in stories.items()}
    total = everything.total()
    return [
        (_of(index, everything) - _of(index, own), total - own.total())
        for index, own in zip(indexes(topics), (by_story[t.story] for t in topics), strict=True)
    ]


def _documents[T: (Floats, Bools)](values: T, index: StemIndex) -> list[T]:
    return np.split(values, np.flatnonzero(np.diff(index.documents)) + 1)
