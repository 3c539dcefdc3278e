"""The systems that others are measured against."""

from zlib import crc32

import numpy as np

from summarizers.corpus import Corpus, Sentence, Topic
from summarizers.selection import best_first, select
from summarizers.summarizer import Summarizer
from summarizers.targets import sentence_targets


class Lead(Summarizer):
    """The leading sentences: from the most recent document on, or as given where none is dated."""

    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        return [select(_newest_first(topic), topic.budget, patience=0) for topic in topics]


def _newest_first(topic: Topic) -> list[Sentence]:
    dates = [document.date.isoformat() if document.date else "" for document in topic.documents]
    return sorted(topic.sentences, key=lambda sentence: dates[sentence.document], reverse=True)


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
    """The sentences with the best SU4 F1 against the models: what a perfect ranker would take."""

    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        return [
            select(best_first(topic.sentences, targets), topic.budget)
            for topic, targets in zip(topics, sentence_targets(topics), strict=True)
        ]
