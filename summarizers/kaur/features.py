"""A sentence's tf-idf vector, and its cosine with the query's."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.feature_extraction.text import TfidfVectorizer

from evalkit.errors import InputError
from evalkit.text.languages import is_english
from evalkit.text.tokens import words
from summarizers.corpus import Corpus, language_of


@dataclass(frozen=True)
class Vocabulary:
    """The words of the training sentences, with their idf."""

    words: list[str]
    idf: NDArray[np.float64]

    def __post_init__(self) -> None:
        if not self.words or self.idf.shape != (len(set(self.words)),):
            raise ValueError("there must be an idf for each word")


def learn_features(topics: Corpus) -> tuple[Vocabulary, csr_array]:
    """The vocabulary of the topics' sentences, and their features under it."""
    vectorizer = _vectorizer(topics)
    try:
        vectors = vectorizer.fit_transform(_texts(topics))
    except ValueError as error:
        raise InputError(
            "no training sentence has a word of two letters: give real text"
        ) from error
    vocabulary = Vocabulary(vectorizer.get_feature_names_out().tolist(), vectorizer.idf_)
    return vocabulary, _with_cosines(vectors, vectorizer, topics)


def features(topics: Corpus, vocabulary: Vocabulary) -> csr_array:
    """A row for each sentence of the topics."""
    vectorizer = _vectorizer(topics).set_params(vocabulary=vocabulary.words)
    vectorizer.idf_ = vocabulary.idf
    return _with_cosines(vectorizer.transform(_texts(topics)), vectorizer, topics)


def _vectorizer(topics: Corpus) -> TfidfVectorizer:
    """scikit-learn's own tokens serve English only: in Chinese they would be whole clauses."""
    language = language_of(topics)
    return TfidfVectorizer(
        analyzer="word" if is_english(language) else partial(words, language=language)
    )


def _texts(topics: Corpus) -> list[str]:
    return [sentence.text for topic in topics for sentence in topic.sentences]


def _with_cosines(vectors: csr_array, vectorizer: TfidfVectorizer, topics: Corpus) -> csr_array:
    owners = np.repeat(np.arange(len(topics)), [len(topic.sentences) for topic in topics])
    queries = vectorizer.transform([topic.full_query for topic in topics])
    cosines = vectors.multiply(queries[owners]).sum(axis=1).reshape(-1, 1)
    return csr_array(hstack([vectors, csr_array(cosines)], format="csr"))
