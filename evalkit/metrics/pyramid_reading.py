"""How the pyramid package reads evalkit's texts: by the language of each topic."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from evalkit.text.analysis import Analysis
from evalkit.text.batch import Tokens, from_terms, tokenize_prepared
from evalkit.text.cleaning import tidy
from evalkit.text.guessing import guess_language
from evalkit.text.languages import OTHER, function_words, is_english
from evalkit.text.sentences import sentence_spans
from evalkit.text.stems import stop_words
from pyramid.building import build
from pyramid.language import Language
from pyramid.scus import Pyramid

_FEW_CHARACTERS = 3_000
_DEFAULT = Analysis()
_ENGLISH = re.compile(r"(?i)\b(?:the|of|to|and|for|with|from|has|have|are|were|that)\b")
_TWO_LETTERS = re.compile(r"(?<!\S)[A-Za-z][a-z](?= )")
# These say little in an English name, and nothing in a text too short to be known for foreign.
_PARTICLES = "de des du la le les el los las da di il der wa ya na"
_WRAP = re.compile(r"(?<=[\w,])[ \r]*\n(?=[a-z]+\b)")


@dataclass(frozen=True, eq=False)
class TopicReading:
    """The way to read the texts of the topics that are in one language."""

    analysis: Analysis
    language: Language

    def peer(self, text: str) -> str:
        """A peer as it is scored, with the offsets that it had."""
        return self._unwrapped(self.analysis.scored(text))

    def whole(self, text: str) -> str:
        """The same without any limit on its length."""
        return self._unwrapped(self.analysis.whole.scored(text))

    def pyramid(self, authors: Sequence[str], models: Sequence[str]) -> Pyramid:
        texts = [_without_wraps(self.whole(model)) for model in models]
        return build(zip(authors, texts, strict=True), self.language)

    def _unwrapped(self, text: str) -> str:
        if self.analysis.sentences != "split":
            return text
        pieces, at = [], 0
        for start, end in self.analysis.sentence_spans(text):
            pieces += [text[at:start], text[start:end].replace("\n", " ")]
            at = end
        return "".join(pieces) + text[at:]


def _without_wraps(model: str) -> str:
    """Where sentences start with a capital, a line that does not goes on from the one before."""
    return _WRAP.sub(" ", model) if model[:1].isupper() else model


def reading_of(models: Sequence[str], analysis: Analysis = _DEFAULT) -> TopicReading:
    """Where no language is named, the models tell it: `de` is no content word in French."""
    code = analysis.language or guess_language(*sorted(models))
    return _reading(analysis, code or (OTHER if _seems_foreign(" ".join(models)) else None))


def _seems_foreign(text: str) -> bool:
    """A headline or a small language gives too little for a guess, but it is still not English."""
    if _ENGLISH.search(text):
        return False
    return len(set(map(str.lower, _TWO_LETTERS.findall(text))) - stop_words()) > 1


def reading_for(pyramid: Pyramid, analysis: Analysis = _DEFAULT) -> TopicReading:
    return reading_of(list(map(pyramid.text_of, pyramid.models)), analysis)


@cache
def _reading(analysis: Analysis, code: str | None) -> TopicReading:
    analysis = replace(analysis.unicode, language=code)
    return TopicReading(analysis, _language(Analysis(analysis.tokenizer, language=code)))


@cache
def _language(analysis: Analysis) -> Language:
    code = "en" if is_english(analysis.language) else str(analysis.language)
    slight = function_words(code) or analysis.stop_words
    return Language(
        code,
        analysis.words,
        analysis.spans,
        partial(_tokenize, replace(analysis.as_written, sentences="none")),
        partial(sentence_spans, mode="auto", language=analysis.language),
        tidy,
        analysis.stem,
        analysis.stop_words,
        slight.union(_PARTICLES.split()) if code == "en" else slight,
    )


def _tokenize(analysis: Analysis, texts: Sequence[str]) -> Tokens:
    """For the few texts of a single call, arrays would cost more than they save."""
    if sum(map(len, texts)) < _FEW_CHARACTERS:
        return from_terms([[analysis.words(text)] for text in texts])
    return tokenize_prepared(texts, analysis)
