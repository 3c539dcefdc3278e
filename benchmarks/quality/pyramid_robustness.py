"""SoftPan with built pyramids, on texts made to fool it and in other languages.

python -m benchmarks.quality.pyramid_robustness
"""

import random
import re
import sys
import warnings
from collections.abc import Callable
from dataclasses import replace

import numpy as np

import evalkit
from benchmarks.quality.pyramid_data import COLLECTIONS, rated, scored
from evalkit.arrays import Floats
from evalkit.campaign import TopicView
from evalkit.tables import Table, write_table
from evalkit.text.cleaning import clean
from evalkit.text.stems import stop_words
from evalkit.text.tokens import words

LANGUAGES = {
    "de": ("multi-de", "coverage"),
    "ru": ("multi-ru", "coverage"),
    "zh": ("multi-zh", "coverage"),
    "es": ("basse-es", "relevance"),
}


def softpan(topics: list[TopicView], **options: object) -> Floats:
    return scored(topics, metrics="softpan", pyramids="auto", **options)["softpan"]


def tricks() -> Table:
    rng = random.Random(0)

    def heap(text: str, dropped: frozenset[str] = frozenset()) -> str:
        kept = [word for word in words(clean(text)) if word not in dropped]
        return " ".join(rng.sample(kept, len(kept)))

    makers: dict[str, Callable[[str, str], str]] = {
        "a real summary": lambda peer, _: peer,
        "without its punctuation": lambda peer, _: re.sub(r"[.,;:!?]+(\s+|$)|\n", " ", clean(peer)),
        "with its words shuffled": lambda peer, _: heap(peer),
        "a model": lambda _, model: model,
        "a model with its words shuffled": lambda _, model: heap(model),
        "a bag of a model's content words": lambda _, model: heap(model, stop_words()),
    }
    columns = []
    for load in COLLECTIONS.values():
        topics = [
            replace(
                one.topic,
                systems=list(makers),
                peers=[make(peer, one.topic.models[0]) for make in makers.values()],
            )
            for one in load()[:100]
            for peer in [rng.choice(one.topic.peers)]
        ]
        columns.append(softpan(topics).reshape(-1, len(makers)).mean(axis=0))
    rows = [[name, *map("{:.2f}".format, row)] for name, *row in zip(makers, *columns, strict=True)]
    return Table(["mean score of", *COLLECTIONS], rows)


def languages() -> Table:
    """Pearson's r over all the summaries, since three of the collections have two systems."""
    columns = []
    for code, collection in LANGUAGES.items():
        topics, ratings = map(list, zip(*rated(*collection), strict=True))
        truth = np.concatenate(ratings)
        rouge = {
            name: np.corrcoef(values, truth)[0, 1]
            for name, values in scored(topics, stem=False).items()
        }
        strangers = [
            replace(topic, systems=other.systems, peers=other.peers)
            for topic, other in zip(topics, topics[7:] + topics[:7], strict=True)
        ]
        columns.append(
            [
                *(max(r for name, r in rouge.items() if name[-1] == end) for end in "rf"),
                *(np.corrcoef(softpan(topics, language=one), truth)[0, 1] for one in (code, None)),
                *(softpan(strangers, language=one).mean() for one in (code, None)),
            ]
        )
    names = ["best ROUGE recall, no language", "best ROUGE F, no language"] + [
        f"{what}, {how}"
        for what in ("softpan", "mean score of another topic's summaries")
        for how in ("language named", "language guessed")
    ]
    rows = [[name, *map("{:.3f}".format, row)] for name, *row in zip(names, *columns, strict=True)]
    return Table(["", *(folder for folder, _ in LANGUAGES.values())], rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore", evalkit.Notice)
    for table in (tricks, languages):
        write_table(table(), "markdown", sys.stdout)
        print()
