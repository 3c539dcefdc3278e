"""`lexrank` and `textrank`: the sentences that a random walk over similar ones visits most.

All the topics of a batch form one graph, in which no edge joins two topics.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from evalkit.arrays import Floats, Ints, offsets, owners, portions
from evalkit.errors import InputError
from evalkit.text.analysis import Analysis
from evalkit.text.batch import tokenize
from summarizers.corpus import Corpus, Sentence, language_of
from summarizers.index import unit_rows
from summarizers.selection import best_first, select, split_by_topic
from summarizers.summarizer import Summarizer

MOST_SENTENCES = 10_000  # of a topic, since its graph may have an edge for each pair
_PAIRS_AT_A_TIME = 1 << 21
_DAMPING = 0.85
_STEPS = 60  # after which the error is below 0.85 ** 60


class _GraphRanker(Summarizer):
    repeat: float | None

    @abstractmethod
    def _edges(self, counts: csr_array, cosines: csr_array) -> csr_array:
        """The graph of sentences with these counts of terms and these tf-idf cosines."""

    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        sizes = np.array([len(topic.sentences) for topic in topics])
        if sizes.max() > MOST_SENTENCES:
            largest = topics[int(sizes.argmax())]
            raise InputError(
                f"topic {largest.name} has {sizes.max():,} sentences, and a graph "
                f"takes {MOST_SENTENCES:,} at most: split the topic, or use cover"
            )
        parts = portions(sizes**2, _PAIRS_AT_A_TIME)
        return [summary for part in parts for summary in self._batch(topics[part], sizes[part])]

    def _batch(self, topics: Corpus, sizes: Ints) -> Iterator[list[Sentence]]:
        counts = _term_counts(topics, sizes)
        cosines = _cosines(counts, sizes)
        ranks = split_by_topic(walk(self._edges(counts, cosines), sizes), topics)
        alike = cosines > (np.inf if self.repeat is None else self.repeat)
        for topic, own, first in zip(topics, ranks, offsets(sizes).tolist(), strict=False):
            repeats = partial(_repeats, alike, first)
            chosen = select(best_first(topic.sentences, own), topic.budget, repeats)
            yield sorted(chosen, key=lambda sentence: sentence.index)


class LexRank(_GraphRanker):
    """Erkan and Radev (2004). Sentences are joined where their tf-idf cosine passes `threshold`.

    With a `threshold` of `None`, each edge weighs its cosine, as in continuous LexRank. A sentence
    whose cosine with a chosen one passes `repeat` is left out, unless that is `None`.
    """

    def __init__(self, threshold: float | None = 0.1, repeat: float | None = 0.3) -> None:
        self.threshold = threshold
        self.repeat = repeat

    def _edges(self, counts: csr_array, cosines: csr_array) -> csr_array:
        return cosines if self.threshold is None else (cosines > self.threshold).astype(float)


class TextRank(_GraphRanker):
    """Mihalcea and Tarau (2004). An edge weighs the shared terms over the sum of the log lengths.

    `repeat` is as for `LexRank`.
    """

    def __init__(self, repeat: float | None = 0.3) -> None:
        self.repeat = repeat

    def _edges(self, counts: csr_array, cosines: csr_array) -> csr_array:
        logs = np.log(counts.sum(axis=1).clip(2))
        held = counts.sign()
        edges = held @ held.T
        rows = owners(np.diff(edges.indptr))
        edges.data *= (rows != edges.indices) / (logs[rows] + logs[edges.indices])
        return edges


def _repeats(alike: csr_array, first: int, sentence: Sentence, chosen: Sequence[Sentence]) -> bool:
    row = first + sentence.index
    neighbours = alike.indices[alike.indptr[row] : alike.indptr[row + 1]].tolist()
    return any(first + other.index in neighbours for other in chosen)


def _cosines(counts: csr_array, sizes: Ints) -> csr_array:
    """Of tf-idf vectors, with each topic's sentences as the documents of its idf."""
    holders = np.bincount(counts.indices)[counts.indices]
    among = np.repeat(np.repeat(sizes, sizes), np.diff(counts.indptr))
    weighted = counts.copy()
    weighted.data *= np.log((1 + among) / holders)
    vectors = unit_rows(weighted)
    return vectors @ vectors.T


def _term_counts(topics: Corpus, sizes: Ints) -> csr_array:
    """Sentences × content stems, where each topic has its own columns."""
    texts = [sentence.text for topic in topics for sentence in topic.sentences]
    tokens = tokenize(
        texts, Analysis(drop_stop_words=True, sentences="lines", language=language_of(topics))
    )
    rows = owners(tokens.lengths)
    terms, columns = np.unique(owners(sizes)[rows] * tokens.size + tokens.ids, return_inverse=True)
    return csr_array((np.ones(len(rows)), (rows, columns)), (len(texts), len(terms)))


def walk(edges: csr_array, sizes: Ints) -> Floats:
    """PageRank on symmetric edges. What a sentence without edges holds is shared in its topic."""
    topic, degrees = owners(sizes), edges.sum(axis=1)
    shares = np.divide(_DAMPING, degrees, out=np.zeros(len(topic)), where=degrees > 0)
    ranks = 1 / sizes[topic]
    for _ in range(_STEPS):
        ranks = edges @ (ranks * shares)
        ranks += ((1 - np.bincount(topic, ranks)) / sizes)[topic]
    return np.asarray(ranks * sizes[topic]).round(9) / sizes[topic]  # so that equals tie
