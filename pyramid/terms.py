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
    """A word's keys, and how much it says. `crash` meets `crashes` twice, and `crass` once."""

    short: str
    long: str
    weight: float
    is_content: bool


def term_of(word: str, language: Language) -> Term:
    return _term(word, language.stem(word), word in language.stop_words)


K = dict(fw=0.1, sw=0.7, dig=1.5, ln=0.3, a=4, b=5)


@lru_cache(maxsize=1 << 16)
def _term(word: str, stem: str, is_stop_word: bool) -> Term:
    stem = NUMBERS.get(word, stem)
    weight = (min(len(stem), 10) / 5) ** K["ln"]
    if word in FUNCTION_WORDS:
        return Term(stem, f"{stem} ", K["fw"] * weight, False)
    if stem.isdigit():
        return Term(stem, f"{stem} ", K["dig"] * weight, True)
    return Term(
        stem[: K["a"]], f"{stem[: K['b']]} ", K["sw"] * weight if is_stop_word else weight, True
    )


class Phrases:
    """A batch of tokenised phrases, with each token's keys."""

    def __init__(
        self,
        words: Sequence[Sequence[str]],
        keys: dict[str, int],
        language: Language,
        learn: bool = False,
    ) -> None:
        """With `learn`, new keys are added to `keys`. Otherwise they are -1."""
        self.words = words
        self.sizes = lengths(words)
        self.owners = group_of(self.sizes)
        numbers = {word: at for at, word in enumerate(dict.fromkeys(chain.from_iterable(words)))}
        tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(words)), np.int64)
        terms = [term_of(word, language) for word in numbers]
        spelt = [key for term in terms for key in term[:2]]
        known = [keys.setdefault(key, len(keys)) if learn else keys.get(key, -1) for key in spelt]
        self.keys = np.array(known, np.int64).reshape(-1, 2)[tokens]
        self.weights = np.array([term.weight for term in terms])[tokens]
        self.is_content = np.array([term.is_content for term in terms], bool)[tokens]

    def terms(self) -> Bags:
        return Bags.of(len(self.sizes), self.owners.repeat(2), self.keys.ravel())

    def pairs(self) -> tuple[Ints, Ints]:
        """The phrase and a code for each two nearby content words, in either order."""
        owners, keys = self.owners[self.is_content], self.keys[self.is_content, 0]
        phrases, codes = [], []
        for gap in range(1, _PAIR_REACH + 1):
            low, high = np.minimum(keys[gap:], keys[:-gap]), np.maximum(keys[gap:], keys[:-gap])
            near = (owners[gap:] == owners[:-gap]) & (low >= 0)
            phrases.append(owners[gap:][near])
            codes.append((low << 32 | high)[near])
        return np.concatenate(phrases), np.concatenate(codes)

    def grams(self) -> tuple[Ints, Ints]:
        """The phrase and a code for each run of four characters, spaces included."""
        texts = [f" {' '.join(words)} ".encode("utf-16-le") for words in self.words]
        owners = group_of(lengths(texts) // 2)
        codes = np.ndarray(len(owners), "<i8", b"".join(texts) + bytes(8), strides=2)
        whole = owners[3:] == owners[:-3]
        return owners[3:][whole], codes[:-3][whole]


class Codes:
    """Numbers for the pairs or grams that a pyramid holds."""

    def __init__(self, codes: Ints) -> None:
        self._known = np.unique(np.append(codes, np.iinfo(np.int64).max))
        self.size = len(self._known)

    def bags(self, size: int, owners: Ints, codes: Ints) -> Bags:
        places = self._known.searchsorted(codes)
        return Bags.of(size, owners, np.where(self._known[places] == codes, places, -1))
