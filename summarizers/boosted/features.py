"""What is known of a sentence: its position, query overlap, centrality, form and question type.

No feature names a word of any field, and none draws on another topic.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from evalkit.arrays import Floats
from summarizers.boosted.units import Units, find_units, stop_stems
from summarizers.corpus import Corpus, Topic
from summarizers.index import stems_of
from summarizers.memo import once_per_topic
from summarizers.stages import tracked

_TYPES = ("yesno", "factoid", "list", "summary")
_CUES = [
    re.compile(cue)
    for cue in (
        r"\b(?:is|are) (?:an?|the)\b",  # a definition
        r"\b(?:is|are)\b",
        r"\b(?:was|were)\b",
        r"\b(?:we|our|this study)\b",
        r"\b(?:conclu|suggest|indicat|summary)",
        r"\b(?:aim|purpose|objective|investigat|whether|unclear|unknown)",
        r"\(",
        r"[%=]",
        r"\.$",
    )
]

Items = frozenset[Hashable]


@dataclass(frozen=True)
class Profile:
    """All that `Boosted` sees of a topic."""

    sentences: Floats  # a row of features for each
    topic: Floats  # features of the whole, which hint at its models' length
    units: Units


@once_per_topic
def profiles(topics: Corpus) -> list[Profile]:
    return [_profile(topic) for topic in tracked(topics, "topics")]


def _profile(topic: Topic) -> Profile:
    texts = [stems_of(sentence.text, topic.language) for sentence in topic.sentences]
    query, stop = stems_of(topic.full_query, topic.language), stop_stems(topic.language)
    asked = frozenset(query) - stop
    units = find_units(texts, query, stop)
    kind = [topic.question_type == name for name in _TYPES]
    sources = {document.name or at for at, document in enumerate(topic.documents)}
    whole = [len(texts), len(sources), sum(map(len, texts)) / len(texts), len(query), *kind]
    compared = _compare(texts, query, stop)
    features = np.column_stack(
        [
            compared,
            compared - compared.mean(axis=0),
            np.array(_positions(topic)),
            [
                _form(s.text, own, asked, stop)
                for s, own in zip(topic.sentences, texts, strict=True)
            ],
            np.tile(whole, (len(texts), 1)),
        ]
    )
    # Logarithms keep a few long sentences and large topics from swaying the linear part.
    tamed = np.round(np.sign(features) * np.log1p(np.abs(features)), 6)
    return Profile(tamed, np.array([*np.log([len(texts), units.lengths.mean()]), *kind]), units)


def _compare(texts: Sequence[Sequence[str]], query: Sequence[str], stop: Items) -> Floats:
    """Each sentence's length, and how it compares with the query and with the other sentences."""
    terms, asked = [frozenset(text) - stop for text in texts], frozenset(query) - stop
    pairs: list[Items] = [frozenset(pairwise(text)) for text in texts]
    asked_pairs = frozenset(pairwise(query))
    even, early = np.ones(len(texts)), 1 / np.arange(1, len(texts) + 1)
    return np.column_stack(
        [
            [*map(len, texts)],
            [len(own & asked) / (len(asked) or 1) for own in terms],
            [len(own & asked) / (len(own) or 1) for own in terms],
            [len(own & asked_pairs) / (len(asked_pairs) or 1) for own in pairs],
            _centrality(terms, even),
            _centrality(terms, early),
            _centrality([own - asked for own in terms], even),
            _centrality(pairs, even),
            _centrality(pairs, early),
        ]
    )


def _centrality(sentences: Sequence[Items], weights: Floats) -> Floats:
    """The share of each sentence's items that another holds, as a weighted mean over the others."""
    held: dict[Hashable, float] = {}
    for items, weight in zip(sentences, weights.tolist(), strict=True):
        for item in items:
            held[item] = held.get(item, 0) + weight
    means = [sum(map(held.__getitem__, items)) / (len(items) or 1) for items in sentences]
    others = np.maximum(means - weights, 0)
    return np.asarray(others / np.maximum(weights.sum() - weights, weights.min()))


def _positions(topic: Topic) -> list[list[float]]:
    sizes = Counter(sentence.document for sentence in topic.sentences)
    snippets = Counter(document.name for document in topic.documents if document.name)
    return [
        [
            sentence.index,
            sentence.index / len(topic.sentences),
            1 / (1 + sentence.index),
            sentence.document,
            sentence.position,
            sizes[sentence.document] - sentence.position,
            snippets.get(topic.documents[sentence.document].name, 1),
            topic.documents[sentence.document].section == "title",
        ]
        for sentence in topic.sentences
    ]


def _form(text: str, terms: Sequence[str], asked: Items, stop: Items) -> list[float]:
    size, lowered = len(terms) or 1, text.lower()
    return [
        next((at for at, term in enumerate(terms) if term in asked), 100),
        len(asked.intersection(terms[:5])),
        sum(map(stop.__contains__, terms)) / size,
        sum(map(str.isdigit, terms)) / size,
        text.count(",") / size,
        text[0].isupper(),
        *(cue.search(lowered) is not None for cue in _CUES),
    ]
