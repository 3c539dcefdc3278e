"""A topic's sentences and questions as stems, and as matrices of their n-grams."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from evalkit.arrays import Bools, Floats, Ints, owners
from evalkit.text.analysis import Analysis
from evalkit.text.batch import tokenize
from evalkit.text.sentences import split_sentences
from evalkit.text.stems import stem, stop_words, terms_of
from evalkit.text.tokens import words
from summarizers.corpus import Corpus, Sentence, Topic, sentences_of
from summarizers.memo import once_per_topic
from summarizers.summarizer import Summarizer

_REPEAT = 2 / 3  # a sentence with this share of its content stems in another only repeats it
_KEYWORDS = 10
_CONJUNCTION = re.compile(r";|\b(?:and|or|but|as well as)\b")


@dataclass(frozen=True)
class StemIndex:
    """Each matrix has a row for each sentence, then each earlier sentence, then each question."""

    stems: list[str]
    is_stop: Bools  # for each stem
    ids: Ints  # the stem of each token
    rows: Ints  # the row of each token
    sentences: slice
    earlier: slice
    questions: slice
    documents: Ints  # of each sentence
    positions: Ints  # of each sentence in its document
    language: str | None
    asked: list[str]  # the questions
    has_query: bool  # if not, the topic's own keywords are its one question

    def stems_of(self, text: str) -> list[str]:
        return stems_of(text, self.language)

    def tally(self, text: str) -> Floats:
        """How often a text holds each stem."""
        counts = Counter(self.stems_of(text))
        return np.array([counts.get(each, 0) for each in self.stems], float)

    def ngrams(self, n: int) -> tuple[csr_array, Ints]:
        """Which rows hold each n-gram, as ones, and the n stems of each."""
        starts = np.flatnonzero(self.rows[n - 1 :] == self.rows[: max(len(self.rows) - n + 1, 0)])
        columns = firsts = np.zeros(len(starts), np.int64)
        for offset in range(n):
            keys = columns * len(self.stems) + self.ids[starts + offset]
            _, firsts, columns = np.unique(keys, return_index=True, return_inverse=True)
        held = _ones(self.rows[starts], columns, (self.questions.stop, len(firsts)))
        return held, self.ids[starts[firsts, None] + np.arange(n)]

    @cached_property
    def content(self) -> csr_array:
        """Which rows hold each stem, stop words apart."""
        kept = ~self.is_stop[self.ids]
        return _ones(self.rows[kept], self.ids[kept], (self.questions.stop, len(self.stems)))

    @cached_property
    def in_query(self) -> Floats:
        """One for each content stem of the title and the narrative."""
        return np.asarray(self.content[self.questions].sum(axis=0) > 0, dtype=float)

    @cached_property
    def idf(self) -> Floats:
        """Over the topic's own sentences: 1 for a stem that one holds, near 0 if all do."""
        holders = np.maximum(self.content[self.sentences].sum(axis=0), 1)
        return np.asarray(1 - np.log(holders) / (1 + np.log(self.sentences.stop)))

    @cached_property
    def vectors(self) -> csr_array:
        """Each row's content stems, weighted by idf, at unit length."""
        return unit_rows(self.content.multiply(self.idf))

    @cached_property
    def spread(self) -> Floats:
        """The share of the documents that hold each content stem."""
        return np.asarray((self.by_document(self.content[self.sentences]) > 0).mean(axis=0))

    @cached_property
    def centrality(self) -> Floats:
        """Each sentence's summed cosine with all the sentences."""
        vectors = self.vectors[self.sentences]
        return np.asarray(vectors @ vectors.sum(axis=0))

    def by_document(self, matrix: csr_array) -> csr_array:
        """The sums of the sentences' rows over each document."""
        count = self.sentences.stop
        return _ones(self.documents, np.arange(count), (self.documents[-1] + 1, count)) @ matrix

    def similarities(self, rows: Ints | slice, others: Ints | slice) -> Floats:
        return np.asarray((self.vectors[rows] @ self.vectors[others].T).toarray())

    def repeats(self, rows: Ints, others: Ints | slice) -> Bools:
        """Whether each of some rows says little that each of the others does not."""
        own = self.content[rows]
        shared = (own @ self.content[others].T).toarray()
        return np.asarray(shared >= _REPEAT * np.maximum(own.sum(axis=1), 1)[:, None])

    def is_redundant(self, sentence: Sentence, chosen: Sequence[Sentence]) -> bool:
        """Whether a sentence repeats one that is chosen, or one of an earlier set."""
        earlier = range(self.earlier.start, self.earlier.stop)
        known = np.array([*(other.index for other in chosen), *earlier], dtype=np.int64)
        same = any(other.text == sentence.text for other in chosen)
        return same or bool(self.repeats(np.array([sentence.index]), known).any())


class IndexedSummarizer(Summarizer):
    """A system that summarises a topic at a time, from its index."""

    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        return list(map(self._summary, topics, indexes(topics), strict=True))

    @abstractmethod
    def _summary(self, topic: Topic, index: StemIndex) -> list[Sentence]: ...


def stems_of(text: str, language: str | None) -> list[str]:
    return [*map(terms_of("rouge155", False, language).__getitem__, words(text, language=language))]


def unit_rows(matrix: csr_array) -> csr_array:
    norms = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    return csr_array(matrix.multiply(1 / np.where(norms > 0, norms, 1)[:, None]))


def _ones(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    matrix = csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
    matrix.data[:] = 1
    return matrix


def questions_of(topic: Topic) -> list[str]:
    """The narrative's sentences, split at conjunctions, each with the title's words."""
    parts = (
        part
        for text in split_sentences(topic.query, topic.language)
        for part in _CONJUNCTION.split(text)
    )
    asked = [f"{part.strip()} {topic.title}".strip() for part in parts if part.strip(" ,")]
    return asked or [topic.title]


@once_per_topic
def indexes(topics: Corpus) -> list[StemIndex]:
    return [_index(topic) for topic in topics]


def _index(topic: Topic) -> StemIndex:
    known = [
        sentence.text
        for sentence in (*topic.sentences, *sentences_of(topic.earlier, topic.language))
    ]
    texts = [*known, *questions_of(topic)]
    tokens = tokenize(texts, Analysis(stemmer=None, sentences="lines", language=topic.language))
    # Sorted, so that sums and ties do not depend on how the batch numbered its words.
    stems, stem_of = np.unique(
        np.array([stem(word, topic.language) for word in tokens.vocabulary], object),
        return_inverse=True,
    )
    is_stop = np.ones(len(stems), bool)
    stops = stop_words(topic.language)
    is_stop[stem_of[[word not in stops for word in tokens.vocabulary]]] = False
    ids, rows, count = stem_of[tokens.ids], owners(tokens.lengths), len(topic.sentences)
    documents = np.array([sentence.document for sentence in topic.sentences])
    content = (rows < count) & ~is_stop[ids]
    has_query = bool(np.isin(ids[rows >= len(known)], ids[content]).any())
    if not has_query:
        keywords = _keywords(ids[content], documents[rows[content]])
        ids = np.concatenate([ids[rows < len(known)], keywords])
        rows = np.concatenate([rows[rows < len(known)], np.full(len(keywords), len(known))])
    return StemIndex(
        stems.tolist(),
        is_stop,
        ids,
        rows,
        slice(0, count),
        slice(count, len(known)),
        slice(len(known), len(texts) if has_query else len(known) + 1),
        documents,
        np.array([sentence.position for sentence in topic.sentences]),
        topic.language,
        texts[len(known) :] if has_query else [""],
        has_query,
    )


def _keywords(ids: Ints, documents: Ints) -> Ints:
    """The repeated stems that are frequent in the most documents."""
    (stems, _), counts = np.unique([ids, documents], axis=1, return_counts=True)
    best = np.argsort(-np.bincount(stems, np.log1p(counts)), kind="stable")[:_KEYWORDS]
    uses = np.bincount(ids)[best]
    return np.asarray(best[uses >= uses.max(initial=1).clip(max=2)])
