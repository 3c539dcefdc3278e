"""Marcu's core extract: the sentences that together come closest to the models."""

from collections import Counter
from functools import cache

import numpy as np
from nltk.stem import PorterStemmer
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer

from evalkit.text.stems import stop_words
from evalkit.text.tokens import words
from summarizers.corpus import Corpus, Topic
from summarizers.memo import once_per_topic
from summarizers.stages import tracked

_DIGITS = 10  # cosines that agree so far are equal


@once_per_topic
def core_extracts(topics: Corpus) -> list[NDArray[np.bool_]]:
    """For each topic, which of its sentences are in its core extract."""
    stem = cache(PorterStemmer().stem)

    def stems(text: str) -> Counter[str]:
        return Counter(stem(word) for word in words(text) if word not in stop_words())

    return [_core([*map(stems, _texts(topic))]) for topic in tracked(topics, "topics")]


def _texts(topic: Topic) -> list[str]:
    return [*(sentence.text for sentence in topic.sentences), "\n".join(topic.models.values())]


def _core(texts: list[Counter[str]]) -> NDArray[np.bool_]:
    """The last text is the models. Idf comes from these texts, so no other topic sways a label."""
    vectors = DictVectorizer().fit_transform(texts)
    held = np.bincount(vectors.indices)
    vectors.data *= 1 + np.log((1 + len(texts)) / (1 + held[vectors.indices]))
    sentences, models = vectors[:-1], vectors[[-1]].toarray()[0]
    kept = np.ones(len(texts) - 1, bool)
    shared = sentences @ models / (np.linalg.norm(models) or 1)
    squares = np.asarray(sentences.multiply(sentences).sum(axis=1)).ravel()
    by_word = sentences.T
    while kept.sum() > 1:
        extract = by_word @ kept.astype(float)
        total, square = shared[kept].sum(), extract @ extract
        without = _cosine(total - shared, square - 2 * (sentences @ extract) + squares)
        worst = np.where(kept, without, -1).argmax()
        if without[worst] <= _cosine(total, square):
            break
        kept[worst] = False
    return kept


def _cosine(product: NDArray[np.float64], square: NDArray[np.float64]) -> NDArray[np.float64]:
    # No idf is below 1, so only an empty extract has a smaller square.
    return np.round(product / np.sqrt(np.maximum(square, 1)), _DIGITS)
