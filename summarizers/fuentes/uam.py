"""`uam` and `uam-svm` (UAM-Titech06): a part of the summary for each aim of the query."""

from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np

from evalkit.arrays import Floats
from summarizers.corpus import Sentence, Topic
from summarizers.fuentes.mlsum import MlSum
from summarizers.index import IndexedSummarizer, StemIndex
from summarizers.selection import best_first, select

# Each aim's introduction, and the words that ask for it or tell of it.
_AIMS = {
    "Advantages": "advantage benefit pros important value success successful achievement",
    "Problems": "problem disadvantage drawback cons risk threat danger challenge trouble setback",
    "Causes": "cause reason why factor because blame",
    "Effects": "effect impact consequence result affect outcome aftermath damage toll",
    "Measures": "measure step effort action method procedure prevent combat solution program",
    "Treatments": "treatment treat therapy drug cure",
    "Reactions": "reaction react response respond criticism critic protest",
    "Arguments": "argument debate controversy theory perspective argue opponent",
    "Trends": "trend prevalence increase decrease decline growth frequency",
    "Developments": "development discovery research progress advance",
    "Laws": "law legal policy regulation rule ban",
}
_MOST_AIMS = 4
_WORDS_FOR_AN_AIM = 50  # of the budget, at least
_PASSAGES = 25  # in an aim's document set


@dataclass(frozen=True)
class Aim:
    introduction: str
    likeness: Floats  # of each sentence to the aim's document set


def aims(topic: Topic, index: StemIndex) -> list[Aim]:
    """The aims that the query names, in its order. Its other words are the background.

    A query that names none has one aim, with no introduction.
    """
    content, vectors = index.content[index.sentences], index.vectors[index.sentences]
    query = index.stems_of(topic.query)
    cues = {name: index.stems_of(listed) for name, listed in _AIMS.items()}
    named = dict.fromkeys(name for stem in query for name in cues if stem in cues[name])
    told = {name: (index.tally(_AIMS[name]) > 0) * index.idf for name in named}
    told = {name: weights for name, weights in told.items() if (content @ weights).any()}
    background = content @ (index.in_query * index.idf * (sum(told.values()) == 0))
    size = topic.budget.size // (_WORDS_FOR_AN_AIM if topic.budget.unit == "words" else 1)
    found = []
    for name in [*told][: min(_MOST_AIMS, max(size, 1))] or [""]:
        # A document set is the sentences that have both the background and the aim.
        scores = (background + 0.1) * (content @ told[name] if told else 1)
        rows = np.argsort(-scores, kind="stable")[: min(_PASSAGES, np.count_nonzero(scores))]
        found.append(Aim(name, vectors @ vectors[rows].sum(axis=0) / max(len(rows), 1)))
    return found


def in_parts(topic: Topic, index: StemIndex, rankings: dict[str, list[Sentence]]) -> list[Sentence]:
    """Take each aim's best sentence in turn, and put each part after its introduction."""
    turns = zip_longest(*([(name, each) for each in own] for name, own in rankings.items()))
    aim_of: dict[Sentence, str] = {}
    for name, sentence in filter(None, chain.from_iterable(turns)):
        aim_of.setdefault(sentence, name)
    budget, words = topic.budget, len(rankings) * (topic.budget.unit == "words")
    if "" in rankings or budget.size <= words:
        return select(aim_of, budget, index.is_redundant)
    chosen = select(aim_of, replace(budget, size=budget.size - words), index.is_redundant)
    summary = []
    for name in rankings:
        part = [sentence for sentence in chosen if aim_of[sentence] == name]
        summary += [*(first.reworded(f"{name}: {first.text}") for first in part[:1]), *part[1:]]
    return summary


class Uam(IndexedSummarizer):
    """Ranks the sentences for each aim by their likeness to its document set."""

    english_only = follows_query = True

    def _summary(self, topic: Topic, index: StemIndex) -> list[Sentence]:
        found = aims(topic, index)
        rankings = {aim.introduction: best_first(topic.sentences, aim.likeness) for aim in found}
        return in_parts(topic, index, rankings)


class UamSvm(MlSum):
    """`Uam`, but each sentence goes to the aim that it is most like, and `MlSum` ranks them."""

    english_only = follows_query = True

    def _summary(self, topic: Topic, index: StemIndex) -> list[Sentence]:
        found = aims(topic, index)
        nearest = np.argmax([aim.likeness / (aim.likeness.mean() or 1) for aim in found], axis=0)
        ranked = best_first(topic.sentences, self._decisions(topic))
        rankings = {
            aim.introduction: [each for each in ranked if nearest[each.index] == at]
            for at, aim in enumerate(found)
        }
        return in_parts(topic, index, rankings)
