"""The systems that others are measured against."""

from zlib import crc32

import numpy as np

from summarizers.corpus import Corpus, Sentence, Topic
from summarizers.selection import best_first, select
from summarizers.summarizer import Summarizer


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
