"""How the package is handed tokens, offsets and sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from pyramid.overlap import Ints
from pyramid.scus import Span

_LONGEST_SENTENCE, _PIECE = 150, 50  # words
_LONGEST_FUNCTION_WORD = 4  # letters


class Tokenised(Protocol):
    """Many texts' words: text i is `ids[text_starts[i]:text_starts[i + 1]]` in `vocabulary`."""

    @property
    def ids(self) -> Ints: ...
    @property
    def text_starts(self) -> Ints: ...
    @property
    def vocabulary(self) -> list[str]: ...


@dataclass(frozen=True, eq=False)
class Language:
    """The caller's way to read one language.

    `words` gives a text's folded tokens, `spans` their offsets, and `tokenize` those of many texts.
    `function_words` are far fewer than `stop_words`, among which are `not`, `first` and `three`.
    `tidy` makes a stretch of text fit to be read as a label.
    """

    code: str
    words: Callable[[str], list[str]]
    spans: Callable[[str], list[Span]]
    tokenize: Callable[[Sequence[str]], Tokenised]
    sentences: Callable[[str], list[Span]]
    tidy: Callable[[str], str]
    stem: Callable[[str], str]
    stop_words: frozenset[str]
    function_words: frozenset[str]

    def is_function_word(self, word: str) -> bool:
        if self.function_words:
            return word in self.function_words
        # Without a list, length is the best guide: in any language the commonest words are short.
        return len(word) <= _LONGEST_FUNCTION_WORD and word.isascii() and word.isalpha()

    def short_sentences(self, text: str) -> list[Span]:
        """The sentences, with a run-on one in pieces."""
        found: list[Span] = []
        for start, end in self.sentences(text):
            if (
                end - start > 2 * _LONGEST_SENTENCE
                and len(self.words(text[start:end])) > _LONGEST_SENTENCE
            ):
                tokens = self.spans(text[start:end])[_PIECE::_PIECE]
                found += pairwise([start, *(start + first for first, _ in tokens), end])
            else:
                found.append((start, end))
        return found
