"""How the package is handed tokens and offsets, and the English words that its rules know."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from pyramid.scus import Span

_LONGEST_SENTENCE, _PIECE = 150, 50  # words


@dataclass(frozen=True)
class Language:
    """The caller's tokenizer. `spans` gives the offsets of the folded tokens that `words` gives."""

    words: Callable[[str], list[str]]
    spans: Callable[[str], list[Span]]
    sentences: Callable[[str], list[Span]]
    stem: Callable[[str], str]
    stop_words: frozenset[str]
    function_words: frozenset[str]
    code: str
    tidy: Callable[[str], str]

    def short_sentences(self, text: str) -> list[Span]:
        """The sentences, with a run-on one in pieces: it would share words with every SCU."""
        found: list[Span] = []
        for start, end in self.sentences(text):
            cuts = [start, end]
            if (
                end - start > _LONGEST_SENTENCE
                and len(self.words(text[start:end])) > _LONGEST_SENTENCE
            ):
                tokens = self.spans(text[start:end])[_PIECE::_PIECE]
                cuts[1:1] = [start + first for first, _ in tokens]
            found += pairwise(cuts)
        return found


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Far fewer than SMART's stop words, among which are `not`, `first` and `three`.
FUNCTION_WORDS = _listed(
    """a about also am an and are as at be been being but by can could did do does for from had
    has have having he her him his i in into is it its may might of on or our s she so such t
    than that the their them then there these they this those to was we were which who whom whose
    will with would you"""
)
_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {word: str(value) for value, word in enumerate(_NUMBER_WORDS.split(), 1)}
