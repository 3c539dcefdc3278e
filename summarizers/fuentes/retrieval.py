"""`lexsum` and `semsum` (Fuentes, 2008): sentences retrieved by the n-grams of the questions."""

from collections.abc import Iterator

import numpy as np

from evalkit.arrays import Floats, Ints
from summarizers.corpus import Sentence, Topic
from summarizers.index import IndexedSummarizer, StemIndex
from summarizers.reading import for_cohesion
from summarizers.selection import select

MOST_RETRIEVED = 250
_LONGEST_NGRAM = 4
_RANK_WEIGHT = 0.1  # on update sets


def relevance(index: StemIndex) -> Floats:
    """The share of a question's n-gram weight that each sentence holds, averaged over questions.

    An n-gram weighs the idf of its content words. A long one brings all those inside it as well,
    so it counts for more than its words would apart.
    """
    idf = np.where(index.is_stop, 0, index.idf)
    shared, whole = [], []
    for n in range(1, _LONGEST_NGRAM + 1):
        held, stems = index.ngrams(n)
        asked = held[index.questions].multiply(idf[stems].sum(axis=1) / n)
        shared.append((held[index.sentences] @ asked.T).toarray())
        whole.append(asked.sum(axis=1))
    return np.asarray((sum(shared) / np.maximum(sum(whole), 1e-9)).mean(axis=1))


def retrieve(index: StemIndex) -> tuple[Ints, Floats]:
    """The candidates, most relevant first, and their relevance. If none is relevant, any are."""
    scores = relevance(index)
    ranked = np.argsort(-scores, kind="stable")[:MOST_RETRIEVED]
    if scores.any():
        ranked = ranked[scores[ranked] > 0]
    return ranked, scores[ranked]


class LexSum(IndexedSummarizer):
    """The candidates by relevance, each after its predecessor if that is a candidate too."""

    follows_query = True

    def _summary(self, topic: Topic, index: StemIndex) -> list[Sentence]:
        ranked = retrieve(index)[0].tolist()
        candidates = set(ranked)
        chosen: list[Sentence] = []
        room = topic.budget.size
        for sentence in (topic.sentences[at] for at in ranked):
            cost = topic.budget.cost(sentence)
            if cost > room or index.is_redundant(sentence, chosen):
                continue
            before = topic.sentences[sentence.index - 1]
            place = len(chosen)
            if sentence.position and before in chosen:
                place = chosen.index(before) + 1
            elif (
                sentence.position
                and before.index in candidates
                and cost + topic.budget.cost(before) <= room
                and not index.is_redundant(before, [*chosen, sentence])
            ):
                chosen.append(before)
                place += 1
                room -= topic.budget.cost(before)
            chosen.insert(place, sentence)
            room -= cost
        return chosen


class SemSum(IndexedSummarizer):
    """The candidates by relevance and centrality, and against redundancy.

    After each choice, the share `drop` of them that overlap most with what is said goes, and as
    many of the least relevant. An update also counts the earlier sets as said, heeds the
    retrieval rank, and is reordered for cohesion.
    """

    follows_query = True

    def __init__(self, drop: float = 0.15) -> None:
        self.drop = drop

    def _summary(self, topic: Topic, index: StemIndex) -> list[Sentence]:
        update = bool(topic.series or topic.earlier)
        ranked = (topic.sentences[at] for at in self._ranking(index, update))
        chosen = select(ranked, topic.budget, index.is_redundant)
        return for_cohesion(chosen, index) if update else chosen

    def _ranking(self, index: StemIndex, update: bool) -> Iterator[int]:
        rows, relevant = retrieve(index)
        graph = index.similarities(rows, rows)
        np.fill_diagonal(graph, 0)
        merit = (_scaled(relevant) + _scaled(graph.sum(axis=1))) / 2
        overlap = index.similarities(rows, index.earlier).max(axis=1, initial=0)
        decay = 1 - np.arange(len(rows)) / len(rows)
        waiting = np.ones(len(rows), bool)
        live = np.empty(0, np.int64)  # kept in order of relevance
        while waiting.any():
            if not len(live):  # the dropped ones return if the summary still has room
                live = np.flatnonzero(waiting)
            scores = merit * (1 - overlap)
            if update:
                scores = (1 - _RANK_WEIGHT) * scores + _RANK_WEIGHT * decay
            best = live[scores[live].argmax()]
            yield int(rows[best])
            waiting[best] = False
            overlap = np.maximum(overlap, graph[best])
            live = live[live != best]
            dropped = int(self.drop * len(live))
            live = np.sort(live[np.argsort(-overlap[live], kind="stable")[dropped:]])
            live = live[: max(len(live) - dropped, 0)]


def _scaled(values: Floats) -> Floats:
    return values / values.max() if values.any() else values
