"""`cover`: the sentences that are expected to hold the most of a model's bigrams."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from evalkit.arrays import Floats, Ints
from evalkit.text.languages import is_english
from summarizers.corpus import Corpus, Sentence, Topic
from summarizers.cover.bigrams import Bigrams, bigrams
from summarizers.cover.odds import BigramOdds, fit_odds, shipped_odds
from summarizers.cover.packing import maximise_coverage
from summarizers.cover.trimming import shorter_forms
from summarizers.index import IndexedSummarizer, StemIndex
from summarizers.reading import in_reading_order, stands_alone, topical_stems
from summarizers.targets import training_topics

_SHORTLIST = 200  # a longer list changes almost no summary
_MOST_OCCURRENCES = 4
_LEAST_VALUE = 0.005  # of a repeat
# On update sets, added to the log-odds: what is new opens a story.
_OPENING, _SAID_EARLIER = 0.5, -0.25


class Cover(IndexedSummarizer):
    """Weighted bigram coverage. It comes trained on DUC 2006, and `fit` learns its weights anew.

    A bigram's weight is the chance that a model holds it. Above their defaults, `spread` favours
    bigrams of many documents, `stop_weight` those with stop words, and `lead` those that come
    early. A bigram with an even chance earns `repeat` times as much each time that it comes again.
    With `trim`, a sentence may lose its attribution and its asides.
    """

    trains = comes_trained = True
    odds_: BigramOdds

    def __init__(
        self,
        spread: float = 1.5,
        stop_weight: float = 0.7,
        lead: float = 0.2,
        repeat: float = 0.3,
        trim: bool = True,
    ) -> None:
        self.spread = spread
        self.stop_weight = stop_weight
        self.lead = lead
        self.repeat = repeat
        self.trim = trim

    def fit(self, topics: Corpus, y: None = None) -> Self:
        self.odds_ = fit_odds(training_topics(topics))
        return self

    def _summary(self, topic: Topic, index: StemIndex) -> list[Sentence]:
        (own,) = bigrams([topic])
        chances = self._chances(topic, index, own)
        forms = self._candidates(topic, index, own.held @ chances)
        if not forms:
            return []
        held, costs = own.counts(index.stems_of(form.text) for form in forms), _costs(topic, forms)
        rows = _densest((held > 0) @ chances, costs, topic.budget.size, 1)
        forms = [forms[at] for at in rows]
        values = chances * np.minimum(2 * self.repeat * chances, 1) ** np.c_[:_MOST_OCCURRENCES]
        values[1:][values[1:] < _LEAST_VALUE] = 0
        chosen = maximise_coverage(
            held[rows], values, costs[rows], _rivals(forms, index), topic.budget.size
        )
        # Sentences of one word have no bigram, and so earn nothing.
        return in_reading_order([forms[at] for at in chosen] or forms[:1], topic, index)

    def _chances(self, topic: Topic, index: StemIndex, own: Bigrams) -> Floats:
        odds = (self.odds_ if self.is_fitted else shipped_odds(topic.language)).predict(own, index)
        features, usual = own.features, Cover()
        stops = features["stop word first"] + features["stop word second"]
        odds += (self.spread - usual.spread) * features["documents"]
        odds += np.log(max(self.stop_weight, 1e-9) / usual.stop_weight) * stops
        odds -= (self.lead - usual.lead) * features["place"]
        if topic.series or topic.earlier:
            odds += _OPENING * features["first sentences"] + _SAID_EARLIER * own.in_earlier
        return np.asarray(expit(odds))

    def _candidates(self, topic: Topic, index: StemIndex, gains: Floats) -> list[Sentence]:
        """The forms of the best sentences that are news. If enough stand alone, only those."""
        size = topic.budget.size
        ranked = _densest(gains, _costs(topic, topic.sentences), size, 2)
        news = ranked[~index.repeats(ranked, index.earlier).any(axis=1)]
        forms = [topic.sentences[at] for at in news]
        if self.trim and is_english(topic.language):
            forms = [each.reworded(text) for each in forms for text in shorter_forms(each.text)]
        forms = [form for form in forms if topic.budget.cost(form) <= size]
        topical = topical_stems(index)
        readable = [form for form in forms if stands_alone(form, topical, topic.language)]
        room = {form.index: topic.budget.cost(form) for form in readable}
        return readable if sum(room.values()) >= size else forms


def _costs(topic: Topic, sentences: Sequence[Sentence]) -> Ints:
    return np.array([*map(topic.budget.cost, sentences)])


def _densest(gains: Floats, costs: Ints, budget: int, times: int) -> Ints:
    """Some `times` the shortlist of the best for their costs, and more under a large budget."""
    ranked = np.lexsort((-gains / costs, costs > budget))
    return ranked[: times * max(_SHORTLIST, int(np.cumsum(costs[ranked]).searchsorted(4 * budget)))]


def _rivals(forms: list[Sentence], index: StemIndex) -> csr_array:
    """A row for each sentence and each pair that repeat each other, which marks all their forms."""
    sentences, of_form = np.unique([form.index for form in forms], return_inverse=True)
    texts = np.unique(
        [forms[at].text for at in np.unique(of_form, return_index=True)[1]], return_inverse=True
    )[1]
    repeats = index.repeats(sentences, sentences)
    first, second = np.nonzero(np.triu(repeats | repeats.T | (texts == texts[:, None])))
    return csr_array((of_form == first[:, None]) | (of_form == second[:, None]), dtype=float)
