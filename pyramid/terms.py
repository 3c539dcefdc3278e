"""What is compared: stems, the starts of stems, pairs of nearby ones, and runs of letters."""

import copy
import re
import struct
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, repeat
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np

from pyramid.language import Language
from pyramid.overlap import Bools, Floats, Ints, earlier, group_of, lengths, ranges, starts_of

_PAIR_REACH = 4
_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(value) for value, word in enumerate(_NUMBER_WORDS.split(), 1)}
# In these scripts one character says as much as two or three letters.
_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_DENSE = re.compile(f"{_HAN.pattern}|[\uac00-\ud7a3]")  # and Hangul

type Entries = tuple[Ints, Ints]  # each code's text, and the codes


class Term(NamedTuple):
    """A word's two keys, and how much it says.

    The keys are the first four and five letters of the stem, which join words that a stemmer
    leaves apart: `Russia` meets `Russian` twice, and `bury` meets `burial` once.
    """

    short: str
    long: str
    weight: float
    is_content: bool


@lru_cache(maxsize=1 << 16)
def term_of(word: str, language: Language) -> Term:
    stem = _NUMBERS.get(word) or language.stem(word)
    letters = 2 if _DENSE.match(word) else 1
    weight = (min(letters * len(stem), 10) / 5) ** 0.3  # longer words are rarer
    # A space keeps the long key of a short word apart from its short key.
    if language.is_function_word(word):
        return Term(stem, f"{stem} ", weight, False)
    if stem.isdigit():
        return Term(stem, f"{stem} ", 2 * weight, True)
    if word in language.stop_words:
        weight *= 0.7
    if han := _HAN.findall(stem):  # each character has a meaning, and word ends are uncertain
        return Term(han[0], han[-1], weight, True)
    return Term(stem[: 4 // letters], f"{stem[: 5 // letters]} ", weight, True)


@lru_cache(maxsize=1 << 16)
def _row(word: str, language: Language) -> bytes:
    """What `Phrases` needs to know of a word, as seven floats."""
    term = term_of(word, language)
    codes = map(crc32, map(str.encode, (word, language.stem(word), term.short, term.long)))
    return struct.pack("7d", *codes, term.weight, term.is_content, word in language.stop_words)


@lru_cache(maxsize=1 << 16)
def _grams(word: str) -> bytes:
    if _DENSE.match(word):  # three for each character, as its letters would give
        runs = [*word, *(char * 2 for char in word), *map("".join, pairwise(f"{word} "))]
    else:
        padded = f" {word} "
        runs = [padded[at : at + 4] for at in range(max(1, len(word) - 1))]
    return struct.pack(f"{len(runs)}q", *map(crc32, map(str.encode, runs)))


def _mixed(one: Ints, other: Ints) -> Ints:
    """A code for two codes in this order."""
    return ((one * 0x3C6EF35F >> 7) + other * 0x2545F491) >> 5 & 0xFFFFFFFF


class Phrases:
    """A batch of texts as arrays with an item for each token. `owners` gives each token's text."""

    def __init__(self, texts: Sequence[str], language: Language) -> None:
        tokens = language.tokenize(texts)
        self.size, self._vocabulary = len(texts), tokens.vocabulary
        self._ids, self.owners = tokens.ids, group_of(np.diff(tokens.text_starts))
        rows = b"".join(map(_row, self._vocabulary, repeat(language)))
        table = np.frombuffer(rows).reshape(-1, 7).T
        self._words, self._stems, self._short, self._long = table[:4].astype(np.int64)
        self._weights, (self._is_content, self._is_stop) = table[4], table[5:].astype(bool)

    def only(self, kept: Bools) -> Self:
        """The same texts with only these tokens."""
        part = copy.copy(self)
        part._ids, part.owners = self._ids[kept], self.owners[kept]
        return part

    @property
    def is_content(self) -> Bools:
        return np.asarray(self._is_content[self._ids])

    @property
    def keys(self) -> Ints:
        """Each token's long key."""
        return self._long[self._ids]

    def spelt(self) -> list[bytes]:
        """Each text's words, such that one text is `in` another if its words stand there."""
        whole = self._words[self._ids].astype(np.uint32).tobytes()
        ends = 4 * self.owners.searchsorted(np.arange(self.size + 1))
        return [whole[start:end] for start, end in pairwise(ends.tolist())]

    def stems(self) -> Entries:
        """The stems of the words that are not stop words, in order."""
        kept = ~self._is_stop[self._ids]
        return self.owners[kept], self._stems[self._ids[kept]]

    def terms(self) -> tuple[Ints, Ints, Ints, Floats]:
        """For both keys of each content word: its text, code, place among the tokens and weight."""
        places = np.flatnonzero(self.is_content)
        ids = self._ids[places]
        codes = np.column_stack([self._short[ids], self._long[ids]]).ravel()
        places = places.repeat(2)
        return self.owners[places], codes, places, self._weights[ids].repeat(2) / 2

    def bigrams(self) -> tuple[Ints, Ints]:
        """For each two neighbours with a content word: the first one's place, and a code."""
        keys, is_content = self.keys, self.is_content
        places = np.flatnonzero((np.diff(self.owners) == 0) & (is_content[1:] | is_content[:-1]))
        return places, _mixed(keys[places], keys[places + 1])

    def pairs(self) -> Entries:
        """Each two nearby content words, in either order."""
        is_content = self.is_content
        owners, keys = self.owners[is_content], self._short[self._ids[is_content]]
        texts, codes = [], []
        for gap in range(1, _PAIR_REACH + 1):
            near = np.flatnonzero(owners[gap:] == owners[:-gap])
            one, other = keys[near], keys[near + gap]
            texts.append(owners[near])
            codes.append(_mixed(np.minimum(one, other), np.maximum(one, other)))
        return np.concatenate(texts), np.concatenate(codes)

    def grams(self) -> Entries:
        """Each run of four letters in a content word."""
        grams = list(map(_grams, self._vocabulary))
        counts, codes = lengths(grams) // 8, np.frombuffer(b"".join(grams), np.int64)
        is_content = self.is_content
        ids = self._ids[is_content]
        owners = self.owners[is_content].repeat(counts[ids])
        return owners, codes[ranges(starts_of(counts)[ids], counts[ids])]

    def repeats(self, length: int) -> Bools:
        """The tokens in a run of this many that has stood earlier in their text."""
        words, is_repeat = self._words[self._ids], np.zeros(len(self._ids), bool)
        starts = np.flatnonzero(self.owners[length - 1 :] == self.owners[: 1 - length])
        codes = words[starts]
        for step in range(1, length):
            codes = _mixed(codes, words[starts + step])
        again = starts[earlier(self.owners[starts], codes) >= 0]
        is_repeat[again[:, None] + np.arange(length)] = True
        return is_repeat
