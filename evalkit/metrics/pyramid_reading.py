"""How the pyramid package reads evalkit's texts: by the language of each topic."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from evalkit.text.analysis import Analysis
from evalkit.text.batch import tokenize_prepared
from evalkit.text.cleaning import tidy
from evalkit.text.guessing import guess_language
from evalkit.text.languages import function_words, is_english
from evalkit.text.sentences import sentence_spans
from pyramid.building import build
from pyramid.language import Language
from pyramid.scus import Pyramid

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


def reading_of(models: Sequence[str], analysis: Analysis = Analysis()) -> TopicReading:  # noqa: B008
    """Where no language is named, the models tell it: `de` is no content word in French."""
    return _reading(analysis, analysis.language or guess_language(*sorted(models)))


def reading_for(pyramid: Pyramid, analysis: Analysis = Analysis()) -> TopicReading:  # noqa: B008
    return reading_of(list(map(pyramid.text_of, pyramid.models)), analysis)


@cache
def _reading(analysis: Analysis, code: str | None) -> TopicReading:
    analysis = replace(analysis.unicode, language=code)
    return TopicReading(analysis, _language(Analysis(analysis.tokenizer, language=code)))


@cache
def _language(analysis: Analysis) -> Language:
    code = analysis.language
    return Language(
        "en" if code is None or is_english(code) else code,
        analysis.words,
        analysis.spans,
        partial(tokenize_prepared, analysis=analysis.as_written),
        partial(sentence_spans, mode="auto", language=code),
        tidy,
        analysis.stem,
        analysis.stop_words,
        function_words(code) or analysis.stop_words,
    )
