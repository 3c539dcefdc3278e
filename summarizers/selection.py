"""From a ranking of sentences to a summary that keeps to its budget."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from evalkit.arrays import Floats
from summarizers.corpus import Budget, Corpus, Sentence


def split_by_topic(values: Floats, topics: Corpus) -> list[Floats]:
    """Values for all the sentences of the topics, as an array for each topic."""
    return np.split(values, np.cumsum([len(topic.sentences) for topic in topics])[:-1])


def best_first(sentences: Sequence[Sentence], scores: ArrayLike) -> list[Sentence]:
    """Rank sentences by falling score. Of equals, the earlier comes first."""
    order = np.argsort(-np.asarray(scores, dtype=float), kind="stable")
    return [sentences[at] for at in order.tolist()]


def select(
    ranked: Iterable[Sentence],
    budget: Budget,
    redundant: Callable[[Sentence, Sequence[Sentence]], bool] | None = None,
    patience: int = 10,
) -> list[Sentence]:
    """Take whole sentences in order while they fit, less those `redundant` with the chosen ones.

    Up to `patience` sentences that are too long are passed over. To look further would fill the
    last few words with a poor fragment.
    """
    chosen: list[Sentence] = []
    room = budget.size
    for sentence in ranked:
        if budget.cost(sentence) > room:
            patience -= bool(chosen)
            if patience < 0:
                break
        elif redundant is None or not redundant(sentence, chosen):
            chosen.append(sentence)
            room -= budget.cost(sentence)
            if not room:
                break
    return chosen
