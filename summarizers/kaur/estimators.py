"""The thesis's regressor and classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
lazy from sklearn.svm import SVC, SVR

from evalkit.errors import InputError, check_choice, notify
from summarizers.corpus import Corpus, Sentence
from summarizers.kaur.features import Vocabulary, features, learn_features
from summarizers.selection import best_first, select, split_by_topic
from summarizers.summarizer import Summarizer
from summarizers.svm import KernelMachine, fit_svm
from summarizers.targets import sentence_targets, training_topics
lazy from summarizers.kaur.marcu import core_extracts

_DRAWS = 1000  # from each bin or class
_BINS = 10
_LEFT_OUT = -1
_RULES = {
    "threshold": "positive where SU4 F1 is above 0.1",
    "top3": "positive for each topic's three best sentences",
    "marcu": "positive in each topic's core extract",
    "ouyang": "positive where SU4 F1 is above 0.7, negative where it is below 0.3",
}


class _SvmRanker(Summarizer):
    trains = True
    vocabulary_: Vocabulary
    machine_: KernelMachine

    def decision_function(self, topics: Corpus) -> NDArray[np.float64]:
        """The score of every sentence of the topics, in order."""
        return self.machine_.decide(features(topics, self.vocabulary_))

    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        scores = split_by_topic(self.decision_function(topics), topics)
        return [
            select(best_first(topic.sentences, own), topic.budget)
            for topic, own in zip(topics, scores, strict=True)
        ]

    def _learn(self, svm: Any, topics: Corpus, rows: NDArray[np.intp], y: NDArray[Any]) -> Self:
        vocabulary, vectors = learn_features(topics)
        self.machine_ = fit_svm(svm, vectors[rows], y[rows])
        self.vocabulary_ = vocabulary
        return self


class SvrSummarizer(_SvmRanker):
    """Ranks sentences by their predicted ROUGE-SU4 F1.

    `balanced` trains on 1,000 draws, made with `seed`, from each tenth of the range 0 to 1.
    """

    def __init__(self, balanced: bool = False, seed: int = 0) -> None:
        self.balanced = balanced
        self.seed = seed

    def fit(self, topics: Corpus, y: None = None) -> Self:
        topics, svm = training_topics(topics), SVR()
        targets = np.concatenate(sentence_targets(topics))
        if np.ptp(targets) <= 2 * svm.epsilon:
            notify(
                f"the SVR learns nothing: every sentence's SU4 F1 is within its margin of "
                f"{svm.epsilon} from one value, so it takes sentences in their given order"
            )
        bins = np.minimum(targets * _BINS, _BINS - 1).astype(int)
        rows = _draw(bins, self.seed) if self.balanced else np.arange(len(targets))
        return self._learn(svm, topics, rows, targets)


class SvcSummarizer(_SvmRanker):
    """Ranks sentences by a classifier's decision value.

    `labelling` is `threshold`, `top3`, `marcu` or `ouyang`. `balanced` trains on 1,000 draws, made
    with `seed`, from each class.
    """

    def __init__(self, labelling: str = "threshold", balanced: bool = False, seed: int = 0) -> None:
        self.labelling = labelling
        self.balanced = balanced
        self.seed = seed

    def fit(self, topics: Corpus, y: None = None) -> Self:
        topics = training_topics(topics)
        classes = label_sentences(topics, self.labelling)
        rows = np.flatnonzero(classes != _LEFT_OUT)
        for label, name in enumerate(["negative", "positive"]):
            if label not in classes:
                raise InputError(
                    f"the {self.labelling} labelling ({_RULES[self.labelling]}) makes no training "
                    f"sentence {name}, and a classifier needs two classes: use another labelling "
                    "or more topics"
                )
        if self.balanced:
            rows = rows[_draw(classes[rows], self.seed)]
        return self._learn(SVC(), topics, rows, classes)


def label_sentences(topics: Corpus, labelling: str) -> NDArray[np.int64]:
    """The class of every sentence of the topics: 1, 0, or -1 for one that is left out."""
    check_choice("labelling", labelling, _RULES)
    if labelling == "marcu":
        return np.concatenate(core_extracts(topics)).astype(np.int64)
    by_topic = sentence_targets(topics)
    if labelling == "top3":
        ranks = [np.argsort(-targets, kind="stable").argsort() for targets in by_topic]
        return (np.concatenate(ranks) < 3).astype(np.int64)
    targets = np.concatenate(by_topic)
    if labelling == "threshold":
        return (targets > 0.1).astype(np.int64)
    return np.select([targets > 0.7, targets < 0.3], [1, 0], _LEFT_OUT)


def _draw(groups: NDArray[np.int64], seed: int) -> NDArray[np.intp]:
    """Equally many rows from each group that has any, with replacement."""
    random = np.random.default_rng(seed)
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    return np.concatenate([random.choice(rows, _DRAWS) for rows in members])
