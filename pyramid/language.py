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

COORDINATORS = _listed("and but or")
RELATIVES = _listed("which who that")
SUBORDINATORS = _listed(
    """after although because before despite if including since though unless until when where
    whereas while whom whose"""
)
DETERMINERS = _listed("a an the this these those his her its their our my your")
PRONOUNS = _listed("he she it they we i you there")
PREPOSITIONS = _listed(
    """about against among as at between by during for from in into of on over through to under
    with without"""
)
ADVERBS = _listed("also already even however later never not now often only still then")
AUXILIARIES = _listed(
    "are can cannot could did do does had has have is may might must should was were will would"
)
# Finite verbs that no ending gives away.
VERBS = _listed(
    """allow allows ate became become becomes began begin begins believe believes blew bought bring
    brings broke brought built came caught chose come comes contain contains continue continues
    create creates drew drove fell felt fled flew fought found gave get gets give gives goes got
    grew held hit include includes involve involves keep keeps kept knew led left lost made make
    makes meant met occur occurs paid prevent prevents provide provides put ran reduce reduces
    remain remains require requires rose said sank saw say says seek seeks sent shot shows sold
    sought spent spoke stole stood struck suggest suggests take takes taught tells thought threw
    told took want wants went withdrew won wore wrote"""
)
