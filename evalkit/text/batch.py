"""A whole batch of texts as integer arrays, with no Python work for each token."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, count
from operator import not_

import numpy as np

from evalkit.arrays import Bools, Ints, changes, offsets
from evalkit.text.analysis import Analysis, prepare
from evalkit.text.cleaning import suspects
from evalkit.text.languages import DOTLESS_I, is_english
from evalkit.text.narrowing import narrow_all
from evalkit.text.numbering import number_words
from evalkit.text.sentences import sentence_ends, sentence_per_line
from evalkit.text.tokens import blank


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
    for at in suspects(parts) if analysis.cleans else []:
        parts[at] = analysis.scored(parts[at])
    _narrow(parts, analysis, sentences)
    return _tokens(parts, analysis, as_written, find_ends=sentences == "auto")


def tokenize_prepared(
    texts: Sequence[str], analysis: Analysis, as_written: Bools | None = None
) -> Tokens:
    """`tokenize` for texts that are cleaned and cut already, and have a sentence a line."""
    parts = list(texts)
    _narrow(parts, analysis, "lines")
    return _tokens(parts, analysis, as_written)


def _narrow(parts: list[str], analysis: Analysis, sentences: str) -> None:
    """Replace the texts that need more than ASCII's rules, after finding their sentences."""
    places = list(compress(count(), map(not_, map(str.isascii, parts))))
    if analysis.language in DOTLESS_I:
        places = list(range(len(parts)))
    texts = [sentence_per_line(parts[at], sentences) for at in places]
    narrowed = narrow_all(texts, analysis.tokenizer, analysis.language)
    for at, text in zip(places, narrowed, strict=True):
        parts[at] = text


def _tokens(
    parts: list[str], analysis: Analysis, as_written: Bools | None, find_ends: bool = False
) -> Tokens:
    """Each part is a narrowed text, with a character for each byte."""
    whole = "\n".join(["", *parts, " " * 8])
    raw = blank(whole.encode("latin-1"))
    chars = np.frombuffer(raw, np.uint8)
    starts, ids, spell, size = number_words(raw)
    text_starts = starts.searchsorted(offsets(np.fromiter(map(len, parts), np.int64) + 1))
    breaks = text_starts
    if analysis.sentences != "none":
        stops = np.flatnonzero(chars == ord("\n"))
        if find_ends:
            stops = np.concatenate([stops, np.array(sentence_ends(whole), np.int64)])
        breaks = starts.searchsorted(_distinct(stops))
    if (terms := analysis.terms) is None:
        return Tokens(ids, text_starts, _distinct(breaks), size, spell)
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


def _distinct(values: Ints) -> Ints:
    values = np.sort(values)
    return values[changes(values)]


def _number(terms: list[str]) -> tuple[Ints, list[str]]:
    """Number terms in order of first appearance."""
    seen: dict[str, int] = {}
    firsts = np.fromiter(map(seen.setdefault, terms, count()), np.int64, len(terms))
    return np.cumsum(firsts == np.arange(len(terms)))[firsts] - 1, list(seen)
