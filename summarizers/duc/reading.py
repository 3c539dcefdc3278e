"""What makes an extract readable: sentences that stand alone, in an order that follows."""

import re

import numpy as np

from summarizers.corpus import Sentence, Topic
from summarizers.duc.index import Index

_FEWEST_WORDS = 8
_WHOLE = re.compile(r"[.。।۔][\"'”’)]*$")
_LEANS_BACK = re.compile(
    r"[^\w$£€]|(?:He|She|They|It|His|Her|Their|Its|I|We|You|Our|My|This|That|These|Those|Such"
    r"|But|And|Or|So|Yet|However|Also|Still|Then|Nor|Others|Both|Here|Indeed|Thus"
    r"|Instead|Meanwhile|Moreover|In addition|As a result|For (?:example|instance)|The (?:same|other))\b"
)
_UNNAMED_SPEAKER = re.compile(r"\b(?:he|she|they) (?:said|says|added|adds|noted|told|wrote)\b")
_NOT_PROSE = re.compile(r"https?:|www\.|\.\.\.| \. \.|\b[A-Z]{3,} [A-Z]{2,} [A-Z]{3,}\b")


def stands_alone(sentence: Sentence) -> bool:
    """Whether a sentence is a whole statement that needs nothing from the one before it."""
    text = sentence.text
    return (
        sentence.length >= _FEWEST_WORDS
        and not text[0].islower()
        and _WHOLE.search(text[-6:]) is not None
        and text.count('"') % 2 == 0
        and text.count("“") == text.count("”")
        and text.count("(") == text.count(")")
        and not (
            _LEANS_BACK.match(text) or _UNNAMED_SPEAKER.search(text) or _NOT_PROSE.search(text)
        )
    )


def in_reading_order(sentences: list[Sentence], topic: Topic, index: Index) -> list[Sentence]:
    """The best opening, then the rest by the dates of their documents and as they stand there.

    A good opening has many query words and comes early in its document.
    """
    query_words = index.content @ index.in_query
    opening = max(sentences, key=lambda each: (1 + query_words[each.index]) / (1 + each.position))
    dates = [document.date.isoformat() if document.date else "" for document in topic.documents]
    return sorted(sentences, key=lambda each: (each != opening, dates[each.document], each.index))


def for_cohesion(sentences: list[Sentence], index: Index) -> list[Sentence]:
    """The first sentence, then each time the one most like the last."""
    ordered, left = sentences[:1], sentences[1:]
    while left:
        rows = np.array([sentence.index for sentence in left])
        ordered.append(left.pop(index.similarities(rows, np.array([ordered[-1].index])).argmax()))
    return ordered
