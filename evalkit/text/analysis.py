"""The settings that turn a text into terms, and the steps that come before tokens."""

import re
from dataclasses import dataclass
from itertools import islice

from evalkit.text.sentences import SPLITTER, needs_splitting, sentence_per_line
from evalkit.text.stems import terms_of
from evalkit.text.tokens import spaced

MARKERS = re.compile("<(?:/?t|n|q)>")
_WORD = re.compile(r"\S+")
# ROUGE-1.5.5 knows ASCII white space only, and takes the indent of a line for a word.
_ROUGE155_WORD = re.compile(r"\S+|^[^\S\n]+(?=\S)", re.ASCII | re.MULTILINE)


@dataclass(frozen=True)
class Analysis:
    """How a text becomes sentences of terms."""

    tokenizer: str = "unicode"  # or `rouge155`, `rouge-score`
    stemmer: str | None = "rouge155"  # or `nltk`
    drop_stop_words: bool = False
    sentences: str = "auto"  # or `lines`, `split`
    max_words: int | None = None
    max_bytes: int | None = None

    def signature(self) -> dict[str, str]:
        """The versions of the rules that can change a term or a boundary."""
        return {"splitter": SPLITTER}

    @property
    def cuts_sentences_alone(self) -> bool:
        """ROUGE-1.5.5's byte limit for ROUGE-L and ROUGE-W holds each sentence alone."""
        return self.tokenizer == "rouge155" and self.max_bytes is not None


def blank_markers(text: str) -> str:
    """Turn `<t>`, `</t>`, `<n>` and `<q>` into as many line ends, so that offsets hold."""
    return MARKERS.sub(lambda marker: "\n" * len(marker[0]), text) if "<" in text else text


def cut(text: str, analysis: Analysis, sentences_alone: bool = False) -> str:
    """The start of a text that fits the length limit."""
    if analysis.max_words is not None:
        word = _ROUGE155_WORD if analysis.tokenizer == "rouge155" else _WORD
        last = next(islice(word.finditer(text), analysis.max_words - 1, None), None)
        return text[: last.end()] if last else text
    if analysis.max_bytes is None:
        return text
    room, end = analysis.max_bytes, 0
    for line in text.split("\n"):
        raw = line.encode(errors="replace")
        if analysis.tokenizer != "rouge155":
            raw = raw.removesuffix(b"\r")
        if len(raw) >= room:
            return text[: end + len(raw[:room].decode(errors="ignore"))]
        room -= 0 if sentences_alone else len(raw)
        end += len(line) + 1
    return text


def prepare(text: str, analysis: Analysis, sentences_alone: bool = False) -> str:
    """The text that is tokenised: within its limit, and a sentence a line."""
    if analysis.tokenizer == "unicode":
        text = blank_markers(text)
    split = needs_splitting(text, analysis.sentences)
    text = cut(text, analysis, sentences_alone)
    return sentence_per_line(text) if split else text


def sentence_terms(text: str, analysis: Analysis) -> list[list[str]]:
    """The terms of one text, by sentence. For many texts, `batch.tokenize` is faster."""
    lines = spaced(prepare(text, analysis), analysis.tokenizer).split("\n")
    if not (analysis.stemmer or analysis.drop_stop_words):
        return [terms for line in lines if (terms := line.split())]
    term = terms_of(analysis.stemmer, analysis.drop_stop_words).__getitem__
    return [terms for line in lines if (terms := [*filter(None, map(term, line.split()))])]
