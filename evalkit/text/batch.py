"""A whole batch of texts as integer arrays, with no Python work for each token."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, count
from operator import not_

import numpy as np
from numpy.typing import NDArray

from evalkit.arrays import Bools, Ints, changes, offsets, ranges
from evalkit.text.analysis import Analysis, prepare
from evalkit.text.cleaning import suspects
from evalkit.text.languages import DOTLESS_I, is_english
from evalkit.text.sentences import sentence_ends, sentence_per_line
from evalkit.text.tokens import blank, narrow

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LONGEST_PACKED = 32


@dataclass(frozen=True)
class Tokens:
    """Text i is `ids[text_starts[i]:text_starts[i + 1]]`; sentences likewise, none empty.

    Equal terms have equal ids, all below `size`. The ids mean nothing outside their batch.
    """

    ids: Ints
    text_starts: Ints
    sentence_starts: Ints
    size: int
    spell: Callable[[], list[str]]

    @cached_property
    def vocabulary(self) -> list[str]:
        """The term of each id."""
        return self.spell()

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.text_starts)

    @property
    def sentence_texts(self) -> Ints:
        """The text of each sentence."""
        return self.text_starts.searchsorted(self.sentence_starts[:-1], "right") - 1

    def part(self, start: int, stop: int) -> Tokens:
        """Some of the texts, with the same ids."""
        low, high = self.text_starts[start], self.text_starts[stop]
        breaks = self.sentence_starts
        breaks = breaks[(breaks >= low) & (breaks <= high)] - low
        starts = self.text_starts[start : stop + 1] - low
        return Tokens(self.ids[low:high], starts, breaks, self.size, self.spell)


def tokenize(texts: Sequence[str], analysis: Analysis, as_written: Bools | None = None) -> Tokens:
    """The terms of all the texts: cleaned, cut, split into sentences, tokenised, and stemmed.

    The texts that are `as_written` have no word stemmed or dropped.
    """
    parts, sentences = list(texts), analysis.sentences
    is_plain = is_english(analysis.language) and sentences != "split"
    if analysis != analysis.whole or not is_plain:
        return tokenize_prepared([prepare(text, analysis) for text in texts], analysis, as_written)
    # Most texts are clean ASCII, and all of those are searched for sentence ends at once.
    for at in [] if analysis.is_a_programs else suspects(parts):
        parts[at] = analysis.scored(parts[at])
    for at in _beyond_ascii(parts):
        lines = sentence_per_line(parts[at], sentences)
        parts[at] = blank(narrow(lines, analysis.tokenizer)).decode("latin-1")
    return _tokens(parts, analysis, as_written, find_ends=sentences == "auto")


def tokenize_prepared(
    texts: Sequence[str], analysis: Analysis, as_written: Bools | None = None
) -> Tokens:
    """`tokenize` for texts that are cleaned and cut already, and have a sentence a line."""
    parts = list(texts)
    for at in range(len(parts)) if analysis.language in DOTLESS_I else _beyond_ascii(parts):
        parts[at] = narrow(parts[at], analysis.tokenizer, analysis.language).decode("latin-1")
    return _tokens(parts, analysis, as_written)


def _beyond_ascii(texts: list[str]) -> Iterator[int]:
    return compress(count(), map(not_, map(str.isascii, texts)))


def _tokens(
    parts: list[str], analysis: Analysis, as_written: Bools | None, find_ends: bool = False
) -> Tokens:
    """Each part is a narrowed text, with a character for each byte."""
    whole = "\n".join(["", *parts, " " * 8])
    raw = blank(whole.encode("latin-1"))
    chars = np.frombuffer(raw, np.uint8)
    starts, ends = _edges(chars)
    ids, examples = _number_words(raw, starts, ends)
    text_starts = starts.searchsorted(offsets(np.fromiter(map(len, parts), np.int64) + 1))
    stops = np.flatnonzero(chars == ord("\n"))
    if find_ends:
        stops = np.concatenate([stops, np.array(sentence_ends(whole), np.int64)])
    breaks = starts.searchsorted(stops)
    starts, ends = starts[examples], ends[examples]

    def spell() -> list[str]:
        with_gaps = ranges(starts, ends - starts + 1)
        return chars[with_gaps].tobytes().decode().split()

    if (terms := analysis.terms) is None:
        return Tokens(ids, text_starts, _distinct(breaks), len(examples), spell)
    words = spell()
    if as_written is None or not as_written.any():
        numbers, vocabulary = _number(terms.of(words))
    else:
        ids += len(words) * np.repeat(as_written, np.diff(text_starts))
        numbers, vocabulary = _number(terms.of(words) + words)
    ids = numbers[ids]
    if analysis.drop_stop_words and "" in vocabulary:
        gone = vocabulary.index("")
        kept = np.flatnonzero(ids != gone)
        ids, text_starts, breaks = (
            ids[kept],
            kept.searchsorted(text_starts),
            kept.searchsorted(breaks),
        )
        ids -= ids > gone
        del vocabulary[gone]
    return Tokens(ids, text_starts, _distinct(breaks), len(vocabulary), lambda: vocabulary)


def from_terms(texts: Sequence[Sequence[Sequence[str]]]) -> Tokens:
    """The arrays for texts that are given as sentences of terms."""
    ids, vocabulary = _number(list(chain.from_iterable(chain.from_iterable(texts))))
    breaks = np.cumsum([0, *map(len, chain.from_iterable(texts))])
    text_starts = breaks[np.cumsum([0, *map(len, texts)])]
    return Tokens(ids, text_starts, _distinct(breaks), len(vocabulary), lambda: vocabulary)


def _edges(chars: NDArray[np.uint8]) -> tuple[Ints, Ints]:
    """Where the tokens start and end."""
    in_token = chars > ord(" ")
    edges = np.flatnonzero(in_token[1:] != in_token[:-1])
    return edges[::2] + 1, edges[1::2] + 1


def _distinct(values: Ints) -> Ints:
    values = np.sort(values)
    return values[changes(values)]


def _number(terms: list[str]) -> tuple[Ints, list[str]]:
    """Number terms in order of first appearance."""
    seen: dict[str, int] = {}
    firsts = np.fromiter(map(seen.setdefault, terms, count()), np.int64, len(terms))
    return np.cumsum(firsts == np.arange(len(terms)))[firsts] - 1, list(seen)


def _number_words(raw: bytes, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """An id for each token, and an example of each id. Tokens are compared 8 bytes at a time."""
    eights = np.ndarray((len(raw) - 7,), "<u8", raw, strides=(1,))
    lengths = ends - starts
    long = np.flatnonzero(lengths > 8)
    keys = eights[starts]
    keys <<= np.uint8(64) - 8 * lengths.astype(np.uint8)  # to drop the bytes past a token's end
    keys[long] = 0
    twins = _twins([keys])
    for low, high in ((8, 16), (16, _LONGEST_PACKED)):
        these = long[(lengths[long] > low) & (lengths[long] <= high)]
        first, last = starts[these], ends[these] - 8
        columns = [eights[np.minimum(first + offset, last)] for offset in range(0, high, 8)]
        twins[these] = these[_twins([*columns, lengths[these].view(np.uint64)])]
    these = long[lengths[long] > _LONGEST_PACKED]
    seen: dict[bytes, int] = {}
    twins[these] = [seen.setdefault(raw[starts[at] : ends[at]], at) for at in these.tolist()]
    examples = np.flatnonzero(twins == np.arange(len(twins)))
    numbers = np.empty_like(twins)
    numbers[examples] = np.arange(len(examples))
    return numbers[twins], examples


def _twins(columns: list[NDArray[np.uint64]]) -> Ints:
    """For each row, the index of one equal row, the same for all that are equal.

    Rows meet in a hash table and are compared in full; those that only collided go round again.
    """
    hashes = columns[0] * _MIXER
    for column in columns[1:]:
        hashes = (hashes ^ (hashes >> 29) ^ column) * _MIXER
    rows = np.arange(len(hashes))
    twins = rows
    while len(rows):
        bits = min(len(rows).bit_length() + 1, 18)
        buckets = (hashes >> (64 - bits)).view(np.int64)
        table = np.empty(1 << bits, np.int64)
        table[buckets] = rows
        found = table[buckets]
        first_round = len(rows) == len(twins)
        differs = np.zeros(len(rows), bool)
        for column in columns:
            differs |= column[found] != (column if first_round else column[rows])
        if first_round:
            twins = found
        else:
            twins[rows] = found
        again = np.flatnonzero(differs)
        rows, hashes = rows[again], hashes[again]
        hashes = (hashes ^ (hashes >> 29)) * _MIXER
    return twins
