"""Matching by meaning: each word piece meets the other text's most alike, by their embeddings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyramid.language import FUNCTION_WORDS
from pyramid.overlap import Bags, Floats, Ints, group_of, lengths
from pyramid.reference import Reference

# Cosines of unrelated words, and of a word with itself in another sentence.
_UNRELATED, _SAME = 0.25, 0.85


@dataclass(frozen=True)
class Pieces:
    """A text's word pieces, and a unit vector for each in its context."""

    spelt: Sequence[str]
    vectors: NDArray[np.float32]


Embed = Callable[[Sequence[str]], list[Pieces]]


@dataclass(frozen=True)
class Likeness:
    """How much of each of the pyramid's texts (columns) is found in each part of the peers (rows).

    A window is a sentence and the one before it. `precision` looks the other way: how much of each
    peer is found in the models.
    """

    sentence: Floats
    window: Floats
    peer: Floats
    precision: Floats


def salience(piece: str) -> float:
    """Punctuation and function words have none, and the later pieces of a word have half."""
    if piece in FUNCTION_WORDS or not any(map(str.isalnum, piece)):
        return 0.0
    return 0.5 if piece.startswith("##") else 1.0


class Meanings:
    """The embedded pieces of a pyramid's texts."""

    def __init__(self, reference: Reference, embed: Embed) -> None:
        self._embed, self._size = embed, len(reference.texts)
        texts = embed(reference.texts)
        spelt = [piece for text in texts for piece in text.spelt]
        numbers = {piece: at for at, piece in enumerate(dict.fromkeys(spelt))}
        keys = np.array([numbers[piece] for piece in spelt], np.int64)
        self._owners = group_of(lengths(text.spelt for text in texts))
        idf = reference.idf(Bags.of(self._size, self._owners, keys), len(numbers))
        weights = idf[keys] * np.array(list(map(salience, spelt)))
        self._weights = weights / np.bincount(self._owners, weights)[self._owners]
        self._vectors = np.concatenate([text.vectors for text in texts]).T.copy()
        self._models_start = int(self._owners.searchsorted(len(reference.variants)))

    def likeness(self, sentences: Sequence[str], previous: Ints, starts: Ints) -> Likeness:
        """`previous` gives each sentence's neighbour, and `starts` each peer's first sentence."""
        found = np.zeros((len(sentences), len(self._weights)), np.float32)
        matched, words = np.zeros((2, len(sentences)))
        # A product for each sentence, so that the other peers cannot change its last bits.
        for at, text in enumerate(self._embed(sentences)):
            cosines = text.vectors @ self._vectors
            weights = np.array(list(map(salience, text.spelt)))
            found[at] = cosines.max(axis=0, initial=0)
            matched[at] = weights @ cosines[:, self._models_start :].max(axis=1, initial=0)
            words[at] = weights.sum()
        found = np.clip((found - _UNRELATED) / (_SAME - _UNRELATED), 0, 1)
        return Likeness(
            self._shares(found),
            self._shares(np.maximum(found, found[previous])),
            self._shares(np.maximum.reduceat(found, starts)),
            np.add.reduceat(matched, starts) / np.maximum(np.add.reduceat(words, starts), 1),
        )

    def _shares(self, found: NDArray[np.float32]) -> Floats:
        rows = [np.bincount(self._owners, row * self._weights, self._size) for row in found]
        return np.array(rows, np.float64)
