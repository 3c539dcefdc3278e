"""The systems that others are measured against."""

from zlib import crc32

import numpy as np

from evalkit.arrays import Floats
from summarizers.corpus import Corpus, Sentence, Topic
from summarizers.selection import best_first, select
from summarizers.summarizer import Summarizer
from summarizers.targets import sentence_targets, su4_scores

_SHORTLIST = 100  # an oracle tries only the sentences that score best alone


class Lead(Summarizer):
    """The leading sentences: from the most recent document on, or as given where none is dated."""

    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        return [select(_newest_first(topic), topic.budget, patience=0) for topic in topics]


def _newest_first(topic: Topic) -> list[Sentence]:
    return sorted(topic.sentences, key=lambda sentence: topic.date_of(sentence), reverse=True)


class Random(Summarizer):
    """Sentences in a random order, which depends on `seed` and the topic's name alone."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        return [select(self._shuffled(topic), topic.budget) for topic in topics]

    def _shuffled(self, topic: Topic) -> list[Sentence]:
        random = np.random.default_rng([self.seed, crc32(topic.name.encode(errors="replace"))])
        return best_first(topic.sentences, random.random(len(topic.sentences)))


class Oracle(Summarizer):
    """Reads the models, and fills the budget greedily for the best SU4 F1 of the whole summary."""

    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        drafts = [*map(_Draft, topics, sentence_targets(topics), strict=False)]
        # All topics grow in step, so that each round is scored in one batch.
        while growing := [draft for draft in drafts if draft.left]:
            trials = [draft.trials() for draft in growing]
            scores = su4_scores([draft.topic for draft in growing], trials)
            for draft, own in zip(growing, scores, strict=True):
                draft.take(int(own.argmax()))
        return [draft.chosen for draft in drafts]


class _Draft:
    """An oracle's summary so far, and the sentences that may still join it."""

    def __init__(self, topic: Topic, targets: Floats) -> None:
        self.topic, self.room = topic, topic.budget.size
        self.chosen: list[Sentence] = []
        self.left = self._fitting(best_first(topic.sentences, targets))[:_SHORTLIST]

    def trials(self) -> list[str]:
        start = "".join(f"{sentence.text}\n" for sentence in self.chosen)
        return [start + sentence.text for sentence in self.left]

    def take(self, at: int) -> None:
        self.chosen.append(self.left.pop(at))
        self.room -= self.topic.budget.cost(self.chosen[-1])
        self.left = self._fitting(self.left)

    def _fitting(self, sentences: list[Sentence]) -> list[Sentence]:
        return [each for each in sentences if self.topic.budget.cost(each) <= self.room]
