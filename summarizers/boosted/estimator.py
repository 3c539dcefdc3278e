"""Choose the sentences, and how many, that make the expected ROUGE-SU4 F1 greatest.

Boosted trees tell how much of each sentence a model will repeat. That gives each unit a chance of
being in a model, and a summary its expected hits. A unit counts once, so redundancy earns nothing.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.special import expit

from evalkit.arrays import Floats, Ints
from evalkit.errors import InputError
from summarizers.boosted.features import Profile, profiles
from summarizers.boosted.learners import Linear, Trees, fit_logistic, fit_ridge, fit_trees
from summarizers.boosted.units import SEAM, Units, length_in_units
from summarizers.corpus import Corpus, Sentence, Topic
from summarizers.index import stems_of
from summarizers.memo import once_per_topic
from summarizers.selection import split_by_topic
from summarizers.summarizer import Summarizer
from summarizers.targets import training_topics, usable_models

_UNITS_DRAWN = 500  # from each topic, so that large topics do not outweigh the rest


class Boosted(Summarizer):
    """Gradient boosting over position, query overlap, centrality and question type.

    A summary ends where another sentence would lower its expected F1, unless `fill_budget` is set.
    """

    trains = True
    trees_: Trees
    trend_: Linear  # averaged with the trees, which alone are unsteady on few topics
    odds_: Linear  # that a model holds a unit
    length_: Linear  # of a topic's models

    def __init__(self, fill_budget: bool = False, seed: int = 0) -> None:
        self.fill_budget = fill_budget
        self.seed = seed

    def fit(self, topics: Corpus, y: None = None) -> Self:
        topics = training_topics(topics)
        seen = profiles(topics)
        shares, lengths = zip(*_outcomes(topics), strict=True)
        random = np.random.default_rng(self.seed)
        drawn = [random.permutation(len(share))[:_UNITS_DRAWN] for share in shares]
        in_models = np.concatenate([s[rows] for s, rows in zip(shares, drawn, strict=True)])
        features = np.vstack([profile.sentences for profile in seen])
        if len(features) < 2 or not in_models.any() or in_models.min() == 1:
            raise InputError(
                "boosted must see both words that the models repeat and words that they do not: "
                "train on more topics"
            )
        precisions = [
            share @ profile.units.holders / profile.units.lengths
            for profile, share in zip(seen, shares, strict=True)
        ]
        # Squared, since a sentence that a model takes whole is worth more than two half taken.
        targets = np.concatenate(precisions) ** 2
        self.trees_ = fit_trees(features, targets, self.seed)
        self.trend_ = fit_ridge(features, targets, penalty=500)
        evidence = [
            _evidence(profile.units, own, rows)
            for profile, own, rows in zip(seen, self._precisions(topics), drawn, strict=True)
        ]
        self.odds_ = fit_logistic(np.vstack(evidence), in_models)
        hints = np.array([profile.topic for profile in seen])
        self.length_ = fit_ridge(hints, np.log(lengths), penalty=30)
        return self

    def _precisions(self, topics: Corpus) -> list[Floats]:
        """The share of each sentence that a model is expected to repeat."""
        features = np.vstack([profile.sentences for profile in profiles(topics)])
        squares = (self.trees_.predict(features) + self.trend_.predict(features)) / 2
        return split_by_topic(np.sqrt(squares.clip(0.01, 1)), topics)

    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        return list(
            map(self._summary, topics, profiles(topics), self._precisions(topics), strict=True)
        )

    def _summary(self, topic: Topic, profile: Profile, precisions: Floats) -> list[Sentence]:
        units = profile.units
        chances = expit(self.odds_.predict(_evidence(units, precisions, slice(None))))
        total = float(np.exp(self.length_.predict(profile.topic)))  # a model's units, and ours
        costs = np.array([*map(topic.budget.cost, topic.sentences)])
        by_sentence = units.holders.T.tocsr()
        chosen: list[Sentence] = []
        room = topic.budget.size if topic.budget.firm or self.fill_budget else np.inf
        hits = reached = 0.0
        while True:
            gains = by_sentence @ chances
            expected = 2 * (hits + gains) / (total + units.lengths)
            expected[(gains == 0) | (costs > room)] = 0
            best = int(expected.round(10).argmax())
            if expected[best] <= (0 if self.fill_budget else reached):
                return chosen
            chosen.append(topic.sentences[best])
            room, hits, reached = room - int(costs[best]), hits + gains[best], expected[best]
            total += units.lengths[best] + SEAM
            chances[by_sentence.indices[slice(*by_sentence.indptr[best : best + 2])]] = 0


@once_per_topic
def _outcomes(topics: Corpus) -> Sequence[tuple[Floats, float]]:
    """For each topic, the share of its models that hold each unit, and their mean length."""
    outcomes = []
    for topic, profile in zip(topics, profiles(topics), strict=True):
        models = [stems_of(model, topic.language) for model in usable_models(topic)]
        # The seam keeps a one-word answer from dragging down a mean of logarithms.
        length = sum(map(length_in_units, models)) / len(models) + SEAM
        outcomes.append((profile.units.share_in(models), length))
    return outcomes


def _evidence(units: Units, precisions: Floats, rows: Ints | slice) -> Floats:
    """Some units' own features, and the best and the total precision of their sentences."""
    holding, starts = precisions[units.holders.indices], units.holders.indptr[:-1]
    best, total = np.maximum.reduceat(holding, starts), np.add.reduceat(holding, starts)
    return np.column_stack([units.features[rows], np.log(best[rows]), np.log(total[rows])])
