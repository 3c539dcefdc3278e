"""What SoftPan compares: the starts of stems, pairs of nearby ones, and runs of four letters."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from pyramid.language import FUNCTION_WORDS, NUMBERS, Language
from pyramid.overlap import Bags, Ints, group_of, lengths

_PAIR_REACH = 4


class Term(NamedTuple):
    """A word's two keys, and how much it says.

    The keys are the first four and five letters of the stem, which join words that a stemmer
    leaves apart: `Russia` meets `Russian` twice, and `bury` meets `burial` once.
    """

    short: str
    long: str
    weight: float
    is_content: bool


def term_of(word: str, language: Language) -> Term:
    return _term(word, language.stem(word), word in language.stop_words)


@lru_cache(maxsize=1 << 16)
def _term(word: str, stem: str, is_stop_word: bool) -> Term:
    stem = NUMBERS.get(word, stem)
    weight = (min(len(stem), 10) / 5) ** 0.3  # longer words are rarer
    # A space keeps the long key of a short word apart from its short key.
    if word in FUNCTION_WORDS:
        return Term(stem, f"{stem} ", 0.1 * weight, False)
    if stem.isdigit():
        return Term(stem, f"{stem} ", 2 * weight, True)
    return Term(stem[:4], f"{stem[:5]} ", 0.7 * weight if is_stop_word else weight, True)


class Phrases:
    """A batch of tokenised phrases, with each token's two keys and its weight."""

    def __init__(
        self, words: Sequence[Sequence[str]], language: Language, known: Phrases | None = None
    ) -> None:
        """Keys are numbered as in `known`, if that is given, and those that it lacks are -1."""
        self.words = words
        self.sizes = lengths(words)
        self._owners = group_of(self.sizes)
        places = {word: at for at, word in enumerate(dict.fromkeys(chain.from_iterable(words)))}
        tokens = np.fromiter(map(places.__getitem__, chain.from_iterable(words)), np.int64)
        terms = [term_of(word, language) for word in places]
        spelt = [key for term in terms for key in term[:2]]
        self._numbers: dict[str, int] = (
            known._numbers if known else {key: at for at, key in enumerate(dict.fromkeys(spelt))}
        )
        keys = [self._numbers.get(key, -1) for key in spelt]
        self.keys = np.array(keys, np.int64).reshape(-1, 2)[tokens]
        self.weights = np.array([term.weight for term in terms])[tokens]
        self.is_content = np.array([term.is_content for term in terms], bool)[tokens]

    def terms(self) -> Bags:
        return Bags.of(len(self.sizes), self._owners.repeat(2), self.keys.ravel())

    def pairs(self) -> tuple[Ints, Ints]:
        """The phrase and a code for each two nearby content words, in either order."""
        owners, keys = self._owners[self.is_content], self.keys[self.is_content, 0]
        phrases, codes = [], []
        for gap in range(1, _PAIR_REACH + 1):
            low, high = np.minimum(keys[gap:], keys[:-gap]), np.maximum(keys[gap:], keys[:-gap])
            near = (owners[gap:] == owners[:-gap]) & (low >= 0)
            phrases.append(owners[gap:][near])
            codes.append((low << 32 | high)[near])
        return np.concatenate(phrases), np.concatenate(codes)

    def grams(self, phrases: int) -> tuple[Ints, Ints]:
        """The phrase and a code for each run of four characters in the first few phrases."""
        texts = [f" {' '.join(words)} ".encode("utf-16-le") for words in self.words[:phrases]]
        owners = group_of(lengths(texts) // 2)
        codes: Ints = np.ndarray(len(owners), "<i8", b"".join(texts) + bytes(8), strides=2)
        whole = owners[3:] == owners[:-3]
        return owners[3:][whole], codes[:-3][whole]


class Codes:
    """Numbers for the pairs or grams that a pyramid holds."""

    def __init__(self, codes: Ints) -> None:
        ordered = np.sort(np.append(codes, np.iinfo(np.int64).max))
        self._known = ordered[np.append(True, ordered[1:] != ordered[:-1])]
        self.size = len(self._known)

    def bags(self, size: int, owners: Ints, codes: Ints) -> Bags:
        places = self._known.searchsorted(codes)
        return Bags.of(size, owners, np.where(self._known[places] == codes, places, -1))
