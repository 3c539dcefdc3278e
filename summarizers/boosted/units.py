"""A topic's units, the words and skip-bigrams that ROUGE-SU4 counts, and who holds each."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from evalkit.arrays import Floats, Ints, owners
from evalkit.text.stems import stem, stop_words

_REACH = 5  # a skip-bigram has at most four words between its two
# The skip-bigrams that span the boundary of two sentences.
SEAM = _REACH * (_REACH + 1) // 2


@dataclass(frozen=True)
class Units:
    terms: dict[str, int]  # numbered from 0
    keys: Ints  # of the distinct units, rising
    holders: csr_array  # units × sentences, 1 where the sentence holds the unit
    lengths: Floats  # of the sentences, in units
    features: NDArray[np.float32]  # a row for each unit

    def share_in(self, models: Sequence[Sequence[str]]) -> Floats:
        """The share of the models that hold each unit."""
        found = (np.isin(self.keys, _keys([model], self.terms)[0]) for model in models)
        return sum(found, np.zeros(len(self.keys))) / len(models)


@cache
def stop_stems(language: str | None) -> frozenset[str]:
    return frozenset(stem(word, language) for word in stop_words(language))


def length_in_units(text: Sequence[str]) -> int:
    return max(1, sum(max(len(text) - distance, 0) for distance in range(_REACH + 1)))


def find_units(texts: Sequence[Sequence[str]], query: Sequence[str], stop: Set[str]) -> Units:
    """The units of a topic's sentences, which are given as stems."""
    terms = {term: at for at, term in enumerate(dict.fromkeys(chain.from_iterable(texts)))}
    occurring, sentences = _keys(texts, terms)
    keys, units = np.unique(occurring, return_inverse=True)
    holders = csr_array((np.ones(len(units)), (units, sentences)), (len(keys), len(texts)))
    holders.data[:] = 1
    held = np.diff(holders.indptr)

    first, second = np.divmod(keys, len(terms) + 1)
    is_word = second == len(terms)
    ends = np.array([first, np.where(is_word, first, second)])
    asked = np.array([*map(set(query).__contains__, terms)], bool)[ends].sum(axis=0)
    stops = np.array([*map(stop.__contains__, terms)], bool)[ends].sum(axis=0)
    spread = np.log(held[is_word])[ends]
    columns = [
        *(is_word, asked, stops, asked * stops, is_word * asked, is_word * stops),
        *(spread.min(axis=0), spread.max(axis=0), np.log(held), held / len(texts)),
        np.full(len(keys), np.log(len(texts))),
    ]
    lengths = np.array([*map(length_in_units, texts)], float)
    return Units(terms, keys, holders, lengths, np.array(columns, np.float32).T)


def _keys(texts: Sequence[Sequence[str]], terms: dict[str, int]) -> tuple[Ints, Ints]:
    """A number for each occurrence of a unit of these terms, and the text that it is in."""
    ids = np.array([terms.get(term, -1) for text in texts for term in text], np.int64)
    text = owners(np.array([*map(len, texts)]))
    base, known = len(terms) + 1, ids >= 0
    keys, places = [(ids * base + len(terms))[known]], [text[known]]
    for distance in range(1, _REACH + 1):
        head, tail = slice(-distance), slice(distance, None)
        paired = (text[head] == text[tail]) & known[head] & known[tail]
        keys.append((ids[head] * base + ids[tail])[paired])
        places.append(text[head][paired])
    return np.concatenate(keys), np.concatenate(places)
