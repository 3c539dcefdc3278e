"""`cover`: the sentences that hold the most weight of bigrams within the budget."""

import numpy as np
from scipy.sparse import csr_array

from evalkit.arrays import Bools, Floats, Ints
from evalkit.text.stems import stem
from summarizers.corpus import Sentence, Topic
from summarizers.duc.index import IndexedSummarizer, StemIndex
from summarizers.duc.reading import in_reading_order, stands_alone, topical_stems

_SHORTLIST = 150  # sentences; a longer list changes almost no summary
_MOST_ROUNDS = 10
_MOST_TRIED = 15  # of the chosen sentences, the latest, in a round of the search
# Every wire story has these, and no summary needs them.
_REPORTING = """say said tell told today yesterday
monday tuesday wednesday thursday friday saturday sunday"""


class Cover(IndexedSummarizer):
    """Weighted bigram coverage. It needs no training.

    A bigram's weight is its number of documents to the power `spread`, times the mean relevance of
    its sentences, times `stop_weight` for each stop word in it. A sentence's relevance is the root
    of its density of query words, over its place in its document to the power `lead`. Each time a
    summary holds a bigram again, it earns `repeat` times what it earned before.
    """

    def __init__(
        self, spread: float = 1.5, stop_weight: float = 0.7, lead: float = 0.2, repeat: float = 0.3
    ) -> None:
        self.spread = spread
        self.stop_weight = stop_weight
        self.lead = lead
        self.repeat = repeat

    def _summary(self, topic: Topic, index: StemIndex) -> list[Sentence]:
        held, weights = self._bigrams(index)
        costs = np.array([topic.budget.cost(sentence) for sentence in topic.sentences])
        rows = _shortlist(topic, index, held @ weights / costs, costs)
        if not len(rows):
            return []
        held = held[rows]
        used = np.unique(held.indices)
        texts = np.unique([topic.sentences[at].text for at in rows], return_inverse=True)[1]
        repeats = index.repeats(rows, rows)
        clashes = repeats | repeats.T | (texts == texts[:, None])
        chosen = maximise_coverage(
            held[:, used], weights[used], costs[rows], clashes, topic.budget.size, self.repeat
        )
        return in_reading_order([topic.sentences[at] for at in rows[chosen]], topic, index)

    def _bigrams(self, index: StemIndex) -> tuple[csr_array, Floats]:
        held, stems = index.ngrams(2)
        held = held[index.sentences]
        documents = (index.by_document(held) > 0).sum(axis=0)
        query_words = index.content[index.sentences] @ index.in_query
        density = (0.5 + query_words) / (1 + held.sum(axis=1))
        relevance = np.sqrt(density) / (1 + index.positions) ** self.lead
        reporting = set(map(stem, _REPORTING.split()))
        worth = np.where(index.is_stop, self.stop_weight, 1.0)
        worth[[each in reporting for each in index.stems]] = 0
        mean_relevance = relevance @ held / np.maximum(held.sum(axis=0), 1)
        return held, documents**self.spread * mean_relevance * worth[stems].prod(axis=1)


def _shortlist(topic: Topic, index: StemIndex, density: Floats, costs: Ints) -> Ints:
    """The densest sentences that are news. If enough of them stand alone, only those."""
    size = topic.budget.size
    ranked = np.argsort(-density, kind="stable")
    ranked = ranked[costs[ranked] <= size]
    most = max(_SHORTLIST, int(np.cumsum(costs[ranked]).searchsorted(4 * size)))
    ranked = ranked[: 8 * most]
    news = ranked[~index.repeats(ranked, index.earlier).any(axis=1)]
    topical = topical_stems(index)
    readable = news[[stands_alone(topic.sentences[at], topical) for at in news.tolist()]]
    return (readable if costs[readable].sum() >= size else news)[:most]


def maximise_coverage(
    held: csr_array,
    weights: Floats,
    costs: Ints,
    clashes: Bools,
    budget: int,
    repeat: float,
) -> list[int]:
    """Rows that hold much weight for their costs, no two of which clash. A row clashes with itself.

    A greedy choice is improved by taking out a row or two and filling up again, while that gains.
    """
    columns = np.split(held.indices, held.indptr[1:-1])

    def fill(kept: list[int], banned: list[int]) -> tuple[float, list[int]]:
        left, allowed = weights.copy(), np.ones(len(costs), bool)
        allowed[banned] = False
        chosen: list[int] = []
        value, room = 0.0, budget
        while allowed.any() or len(chosen) < len(kept):
            if len(chosen) < len(kept):
                row = kept[len(chosen)]
            else:
                row = int(np.where(allowed, held @ left / costs, -1).argmax())
            chosen.append(row)
            value += left[columns[row]].sum()
            left[columns[row]] *= repeat
            room -= costs[row]
            allowed &= ~clashes[row] & (costs <= room)
        return value, chosen

    value, chosen = fill([], [])
    for _ in range(_MOST_ROUNDS):
        # The last row was chosen to fit, so it is the first to give way to a longer one.
        *others, last = chosen[-_MOST_TRIED:]
        removals = [*(out for row in others for out in ([row], [row, last])), [last]]
        trials = (fill([row for row in chosen if row not in out], out) for out in removals)
        best, rows = max(trials, key=lambda trial: trial[0])
        if best <= value * (1 + 1e-9):
            break
        value, chosen = best, rows
    return chosen
