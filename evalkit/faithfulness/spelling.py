"""Text as a checker saw it in training. Many systems' output is tokenised and in lower case."""

import re
from collections import Counter
from collections.abc import Collection

from evalkit.text.cleaning import tidy

_QUOTES = re.compile(r"`` ?| ?''")
_NEEDLESS_SPACE = re.compile(
    r" (?=[,.;:!?%)](?!\w)|n['’]t\b|['’] ?(?:s|re|ve|ll|d|m)\b)|(?<=[($£€`]) |(?<= ’) (?=s\b)"
)
_LETTERS = re.compile(r"[^\W\d_]+")
_WITHIN_A_SENTENCE = re.compile(r"(?<=[\w,;][ -])[^\W\d_]+")
_COMPOUND = re.compile(r"\b(\w++)-(?=(\w+))")
_PARTED = re.compile(r"\b(\w++) - (?=(\w+))")


def plain(text: str) -> str:
    """On one line, and without the spaces that a tokeniser puts around punctuation."""
    text = _QUOTES.sub('"', tidy(text).replace("\n", " "))
    return _NEEDLESS_SPACE.sub("", text).replace("`", "'")


class Spelling:
    """How some sources write their names and their compounds."""

    def __init__(self, text: str, function_words: Collection[str]) -> None:
        written = set(_LETTERS.findall(text))
        self._capitals = {
            lower: word
            for word, _ in reversed(Counter(_WITHIN_A_SENTENCE.findall(text)).most_common())
            if (lower := word.lower()) not in written and lower not in function_words
        }
        self._compounds = set(_COMPOUND.findall(text.lower()))

    def restore(self, claim: str) -> str:
        """`a 25 - year - old from leeds` as `A 25-year-old from Leeds`, if the sources agree."""
        claim = _LETTERS.sub(lambda word: self._capitals.get(word[0], word[0]), claim)
        claim = _PARTED.sub(self._joined, claim)
        return claim[:1].upper() + claim[1:] if claim.partition(" ")[0].islower() else claim

    def _joined(self, parted: re.Match[str]) -> str:
        is_compound = (parted[1].lower(), parted[2].lower()) in self._compounds
        return f"{parted[1]}-" if is_compound else parted[0]
