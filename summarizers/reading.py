"""What makes an extract readable: sentences that stand alone, in an order that follows."""

import re
from collections.abc import Set

import numpy as np

from evalkit.text.stems import stem
from summarizers.corpus import Sentence, Topic
from summarizers.index import StemIndex, stems_of

_FEWEST_WORDS = 8
_FEWEST_TOPICAL = 2
_TOPICAL = 0.4  # of the documents
_STOP = re.compile(r"[.。।۔][\"'”’)]*$")
_LEANS_BACK = re.compile(
    r"[^\w$£€]|(?:He|She|They|It|His|Her|Their|Its|I|We|You|Our|My|This|That|These|Those|Such"
    r"|But|And|Or|So|Yet|However|Also|Still|Then|Nor|Others|Both|Here|Indeed|Thus|Instead"
    r"|Meanwhile|Moreover|Another|In addition|As a result|For (?:example|instance)"
    r"|The (?:same|other))\b"
)
_DEFINITE = re.compile(
    r"The ([a-z]+)(?=,| (?:is|are|was|were|has|have|had|will|would|could|also|said|\w+ed|\w+ly) )"
)
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
_NOBODY_KNOWN = re.compile(
    r"\b(?:I|we|us|our|my|me|you|your)\b|\b(?:he|she|they) (?:said|says|added|noted|told|wrote)\b"
    r"|^(?:.[^A-Z]*|(?:As|At|For|In|On|With) [^,]*), s?he\b"
)
_NOT_PROSE = re.compile(
    r"https?:|www\.|[0-9]{3}-[0-9]{3}-[0-9]{4}|\.\.\.| \. \."  # addresses and leaders
    r"|\b[A-Z]{3,} [A-Z]{2,} [A-Z]{3,}\b|^[A-Z][A-Z ]+s?:|^\w+\.? [0-9, ]+(?:--|:)"  # headings
)


def stands_alone(sentence: Sentence, topical: Set[str], language: str | None = None) -> bool:
    """Whether a sentence is a whole statement on the topic that needs nothing from the one before.

    `topical` holds the stems that a reader knows from the topic: "The virus" may open a sentence
    on a virus, where "The men" leaves the reader asking who.
    """
    text = sentence.text
    if sentence.length < _FEWEST_WORDS or not _is_whole(text) or _NOT_PROSE.search(text):
        return False
    if _LEANS_BACK.match(text) or _NOBODY_KNOWN.search(_QUOTED.sub("", text)):
        return False
    definite = _DEFINITE.match(text)
    if definite and sentence.position and stem(definite[1]) not in topical:
        return False
    return len(topical & set(stems_of(text, language))) >= _FEWEST_TOPICAL


def _is_whole(text: str) -> bool:
    return (
        not text[0].islower()
        and _STOP.search(text[-6:]) is not None
        and text.count('"') % 2 == 0
        and text.count("“") == text.count("”")
        and text.count("(") == text.count(")")
    )


def topical_stems(index: StemIndex) -> set[str]:
    """The content stems of the query, and those that many of the documents hold."""
    known = np.flatnonzero((index.in_query > 0) | (index.spread >= _TOPICAL))
    return {index.stems[at] for at in known.tolist()}


def in_reading_order(sentences: list[Sentence], topic: Topic, index: StemIndex) -> list[Sentence]:
    """The best opening, then the rest by the dates of their documents and as they stand there.

    A good opening has many query words and comes early in its document.
    """
    query_words = index.content @ index.in_query
    opening = max(sentences, key=lambda each: (1 + query_words[each.index]) / (1 + each.position))
    return sorted(sentences, key=lambda each: (each != opening, topic.date_of(each), each.index))


def for_cohesion(sentences: list[Sentence], index: StemIndex) -> list[Sentence]:
    """The first sentence, then each time the one most like the last."""
    ordered, left = sentences[:1], sentences[1:]
    while left:
        rows = np.array([sentence.index for sentence in left])
        ordered.append(left.pop(index.similarities(rows, np.array([ordered[-1].index])).argmax()))
    return ordered
