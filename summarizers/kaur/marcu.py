"""Marcu's core extract: the sentences that together come closest to the models."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from evalkit.arrays import Bools, Floats
from evalkit.text.languages import is_english
from evalkit.text.stems import stem, stop_words
from evalkit.text.tokens import words
from summarizers.corpus import Corpus, Topic, language_of
from summarizers.memo import once_per_topic
from summarizers.stages import tracked

_DIGITS = 10  # cosines that agree so far are equal


@once_per_topic
def core_extracts(topics: Corpus) -> list[Bools]:
    """For each topic, which of its sentences are in its core extract."""
    language = language_of(topics)
    stemmer = (
        cache(PorterStemmer().stem) if is_english(language) else partial(stem, language=language)
    )
    return [_core(topic, stemmer) for topic in tracked(topics, "topics")]


def _core(topic: Topic, stemmer: Callable[[str], str]) -> Bools:
    """Idf comes from the topic's sentences and models, so no other topic sways a label."""
    texts = [*(sentence.text for sentence in topic.sentences), "\n".join(topic.models.values())]
    tokens, stops = partial(words, language=topic.language), stop_words(topic.language)
    stems = [[stemmer(word) for word in tokens(text) if word not in stops] for text in texts]
    # The last row only keeps the vocabulary from being empty.
    counts = CountVectorizer(analyzer=list).fit_transform([*stems, [""]])[:-1]
    vectors = TfidfTransformer(norm=None).fit_transform(counts)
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


def _cosine(product: Floats, square: Floats) -> Floats:
    # No idf is below 1, so only an empty extract has a smaller square.
    return np.asarray(product / np.sqrt(np.maximum(square, 1))).round(_DIGITS)
