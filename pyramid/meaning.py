"""Matching by meaning: each word piece meets the other text's most alike, by their embeddings."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyramid.overlap import Floats, Ints, group_of, lengths
from pyramid.reference import Contexts, Peers, Reference

# Cosines of unrelated words, and of a word with itself in another sentence.
_UNRELATED, _SAME = 0.25, 0.85


@dataclass(frozen=True)
class Pieces:
    """A text's word pieces, and a unit vector for each in its context."""

    spelt: Sequence[str]
    vectors: NDArray[np.float32]


Embed = Callable[[Sequence[str]], list[Pieces]]


class Likeness(NamedTuple):
    """For each peer in turn, how much of each variant and of each model sentence is found in it.

    `precision` looks the other way: how much of each peer is found in the models. `best` gives
    the peer's sentence that is most like each variant, or -1.
    """

    variants: Floats
    sentences: Floats
    precision: Floats
    best: Ints


class Meanings:
    """Embeds one topic at a time, since vectors take far more memory than words."""

    def __init__(self, reference: Reference, contexts: Contexts, embed: Embed) -> None:
        self._reference, self._contexts, self._embed = reference, contexts, embed

    def likeness(self, peers: Peers) -> Likeness:
        pairs = zip(peers.topics.tolist(), peers.texts, strict=True)
        found = [
            one
            for topic, group in groupby(pairs, lambda pair: pair[0])
            for one in self._in_topic(topic, [peer for _, peer in group])
        ]
        return Likeness(*map(np.concatenate, zip(*found, strict=True)))

    def _in_topic(self, topic: int, peers: Sequence[str]) -> Iterator[Likeness]:
        reference, contexts, language = self._reference, self._contexts, self._reference.language
        size = int(reference.variant_counts[topic])
        first = reference.variant_counts[:topic].sum()
        texts = reference.variant_texts[first : first + size]
        first = contexts.counts[:topic].sum()
        texts += contexts.texts[first : first + contexts.counts[topic]]
        split = [
            [language.tidy(peer[start:end]) for start, end in language.short_sentences(peer)]
            for peer in peers
        ]
        embedded = self._embed([*texts, *chain.from_iterable(split)])
        ours, theirs = embedded[: len(texts)], iter(embedded[len(texts) :])
        owners = group_of(lengths(text.spelt for text in ours))
        weights = self._weights(ours, size)
        weights /= (np.bincount(owners, weights) + 1e-9)[owners]
        vectors = np.concatenate([text.vectors for text in ours]).T.copy()
        models_start = owners.searchsorted(size)
        for peer in split:
            found, matched, words = np.zeros(len(owners)), 0.0, 0.0
            most, best, seen = np.zeros(size), np.full(size, -1), set()
            # A product for each sentence, so that the other peers cannot change its last bits.
            for at, (sentence, text) in enumerate(zip(peer, theirs, strict=False)):
                if sentence in seen:
                    continue
                seen.add(sentence)
                cosines, salience = text.vectors @ vectors, self._salience(text.spelt)
                here = (cosines.max(axis=0, initial=0) - _UNRELATED) / (_SAME - _UNRELATED)
                found = np.maximum(found, here := here.clip(0, 1))
                shares = np.bincount(owners, here * weights, len(texts))[:size]
                most, best = np.maximum(most, shares), np.where(shares > most, at, best)
                matched += salience @ cosines[:, models_start:].max(axis=1, initial=0)
                words += salience.sum()
            shares = np.bincount(owners, found * weights, len(texts))
            yield Likeness(shares[:size], shares[size:], np.array([matched / max(words, 1)]), best)

    def _salience(self, pieces: Sequence[str]) -> Floats:
        """Function words have none, and the later pieces of a word have half."""
        slight = self._reference.language.function_words
        return np.array(
            [0 if one in slight else 0.5 if "##" in one else 1.0 for one in pieces], float
        )

    def _weights(self, texts: Sequence[Pieces], variants: int) -> Floats:
        """Each piece's salience times its idf over the variants, which come first."""
        holders = Counter(piece for text in texts[:variants] for piece in set(text.spelt))
        spelt = [piece for text in texts for piece in text.spelt]
        counts = np.array([holders[piece] or 1 for piece in spelt])
        return self._salience(spelt) * np.log((variants + 1) / (counts + 0.5))
