"""The settings that turn a text into terms, and the steps that come before tokens."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
lazy from importlib import metadata

from evalkit.text import tokens
from evalkit.text.characters import HAN
from evalkit.text.cleaning import clean
from evalkit.text.cleaning.blanks import GLUE
from evalkit.text.guessing import is_foreign
from evalkit.text.languages import HAN_WORDS, SOUTH_EAST_ASIAN_WORDS, is_english
from evalkit.text.sentences import sentence_per_line, sentence_spans
from evalkit.text.stems import Terms, stem, stemming_library, stop_words, terms_of
lazy from evalkit.text import cutting
lazy from evalkit.text.cleaning.preambles import body, without_preambles

# In the signature. Change it with any rule that can move a token or a boundary. `rules1` is what
# the two programs' profiles still do under `lines` and `split`.
RULES = "rules2"


@dataclass(frozen=True)
class Analysis:
    """How a text becomes sentences of terms."""

    tokenizer: str = "unicode"  # or `segmented`, `rouge155`, `rouge-score`
    stemmer: str | None = "rouge155"  # or `nltk`; either means Snowball's outside English
    drop_stop_words: bool = False
    sentences: str = "auto"  # or `lines`, `split`; `none` where no metric needs them
    max_words: int | None = None
    max_bytes: int | None = None
    language: str | None = None
    strip_preambles: bool = False
    is_clean: bool = False  # the texts have been through `cleaning.clean` already

    def signature(self) -> dict[str, str]:
        """The versions of the rules that can change a term or a boundary."""
        as_before = self.is_a_programs and self.sentences != "auto" and not self.strip_preambles
        parts = {"splitter": "rules1" if as_before else RULES}
        if self.language and not is_english(self.language):
            libraries = ["stopwordsiso", *filter(None, [stemming_library(self.language)])]
            if self.language in HAN_WORDS | SOUTH_EAST_ASIAN_WORDS:
                libraries.append("icu4py")
            parts["words"] = "+".join(f"{name}-{metadata.version(name)}" for name in libraries)
        return parts

    @cached_property
    def is_a_programs(self) -> bool:
        """Whether text is read as ROUGE-1.5.5 or `rouge-score` reads it: ASCII, and uncleaned."""
        return self.tokenizer in ("rouge155", "rouge-score")

    @property
    def cuts_sentences_alone(self) -> bool:
        """ROUGE-1.5.5's byte limit for ROUGE-L and ROUGE-W holds each sentence alone."""
        return self.tokenizer == "rouge155" and self.max_bytes is not None

    @cached_property
    def unicode(self) -> Analysis:
        """How every metric but ROUGE reads: as the default profile does, under any profile."""
        return replace(
            self,
            tokenizer="unicode" if self.is_a_programs else self.tokenizer,
            stemmer="rouge155",
            drop_stop_words=False,
            sentences="split" if self.sentences == "split" else "auto",
        )

    @cached_property
    def whole(self) -> Analysis:
        """How a source is read: nothing is cut from either end."""
        return replace(self, max_words=None, max_bytes=None, strip_preambles=False)

    @cached_property
    def after_cleaning(self) -> Analysis:
        return replace(self, is_clean=True)

    @cached_property
    def cleans(self) -> bool:
        return not (self.is_a_programs or self.is_clean)

    @cached_property
    def as_written(self) -> Analysis:
        """With no word stemmed or dropped."""
        return replace(self, stemmer=None, drop_stop_words=False)

    @cached_property
    def assumes_english(self) -> bool:
        """Whether English stems or stop words would be used only because no language is named."""
        return not (self.language or self.is_a_programs or self == self.as_written)

    def for_topic(self, models: Sequence[str]) -> Analysis:
        """English stems would make `mais` the same as `mai`, so other languages are spared them."""
        if self.assumes_english and is_foreign(*map(self.whole.cleaned, models)):
            return self.as_written
        return self

    def cleaned(self, text: str) -> str:
        """The text with blanks in place of what is not scored, and not yet cut."""
        if self.cleans:
            text = clean(text, self.language)
        if self.language in HAN_WORDS and self.tokenizer == "unicode" and " " in text:
            text = _without_letter_spacing(text)
        return without_preambles(text) if self.strip_preambles else text

    def scored(self, text: str, sentences_alone: bool = False) -> str:
        """The text as it is scored: cleaned and cut. What is left keeps its offsets."""
        cleaned = self.cleaned(text)
        if self.max_words:
            return cutting.first_words(cleaned, self.max_words, self.tokenizer, self.spans)
        if self.max_bytes and cleaned != text:
            return cutting.first_tidy_bytes(cleaned, self.max_bytes)
        if self.max_bytes:
            return cutting.first_bytes(text, self.max_bytes, self.tokenizer, sentences_alone)
        return cleaned

    def as_asked(self, text: str) -> str:
        """The text as it was given, less only what an option asks to remove."""
        if not (self.max_words or self.max_bytes or self.strip_preambles):
            return text
        text, whole = text[: len(self.scored(text))], text
        if not self.strip_preambles:
            return text
        start, end = body(self.whole.cleaned(whole))
        return re.sub(r"\A[*_]*\s+", "", text[start:end].rstrip())  # the end of `**Summary:**`

    def words(self, text: str) -> list[str]:
        """The tokens of a text, folded but not stemmed."""
        return tokens.words(text, self.tokenizer, self.language)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where each of its `words` stands."""
        return tokens.spans(text, self.tokenizer, self.language)

    def sentence_spans(self, text: str) -> list[tuple[int, int]]:
        return sentence_spans(text, self.sentences, self.language)

    def stem(self, word: str) -> str:
        return stem(word, self.language)

    @property
    def stop_words(self) -> frozenset[str]:
        return stop_words(self.language)

    @property
    def terms(self) -> Terms | None:
        """From a word to its term, unless each word is its own."""
        if self.stemmer or self.drop_stop_words:
            return terms_of(self.stemmer, self.drop_stop_words, self.language)
        return None


def _without_letter_spacing(text: str) -> str:
    """BERT's decoder puts a space after every Han character, and those are no word boundaries."""
    if re.search(f"[{HAN}]{{2}}", text):
        return text
    return re.sub(f"(?<=[{HAN}]) (?=[{HAN}])", GLUE, text)


def prepare(text: str, analysis: Analysis, sentences_alone: bool = False) -> str:
    """The text that is tokenised: as it is scored, and a sentence a line."""
    text = analysis.scored(text, sentences_alone)
    return sentence_per_line(text, analysis.sentences, analysis.language)


def sentence_terms(text: str, analysis: Analysis) -> list[list[str]]:
    """The terms of one text, by sentence. For many texts, `batch.tokenize` is faster."""
    text = tokens.spaced(prepare(text, analysis), analysis.tokenizer, analysis.language)
    lines = [text] if analysis.sentences == "none" else text.split("\n")
    if (table := analysis.terms) is None:
        return [terms for line in lines if (terms := line.split())]
    term = table.__getitem__
    return [terms for line in lines if (terms := [*filter(None, map(term, line.split()))])]
