"""Inputs for the scoring benchmarks, made from the public data with fixed seeds."""

import random
import re
from functools import cache

from benchmarks.harness import DATA
from evalkit.formats.files import read_text
from evalkit.text.sentences import split_sentences

Pairs = tuple[list[str], list[str]]

# `rouge-score`'s names for our metrics.
THEIR_NAMES = {
    "rouge1": "rouge-1",
    "rouge2": "rouge-2",
    "rougeL": "rouge-l-flat",
    "rougeLsum": "rouge-l",
}


@cache
def articles() -> list[list[str]]:
    """The sentences of DUC 2006's news articles."""
    found = []
    for path in sorted((DATA / "duc2006" / "docs").glob("*/*")):
        body = read_text(path).partition("<TEXT>")[2]
        sentences = split_sentences(" ".join(re.sub("<[^>]*>", " ", body).split()))
        if len(sentences) >= 8:
            found.append(sentences)
    return found


def short_pairs(count: int, seed: int = 0, between: str = "\n") -> Pairs:
    """Peers and models of about 55 words, like a news test set's. No two texts are the same."""
    rng = random.Random(seed)

    def summary(passage: list[str]) -> str:
        chosen = (passage[at].split() for at in sorted(rng.sample(range(len(passage)), 3)))
        return between.join(
            " ".join([word for word in words[:-1] if rng.random() < 0.85] + words[-1:])
            for words in chosen
        )

    peers, models = [], []
    for _ in range(count):
        article = rng.choice(articles())
        start = rng.randrange(len(article) - 7)
        peers.append(summary(article[start : start + 8]))
        models.append(summary(article[start : start + 8]))
    return peers, models


def long_text(words: int, seed: int) -> str:
    """Whole articles, a sentence a line, to about this many words."""
    rng, lines, length = random.Random(seed), [], 0
    while length < words:
        for sentence in rng.choice(articles()):
            if length < words:
                lines.append(sentence)
                length += len(sentence.split())
    return "\n".join(lines)


def in_script(texts: list[str], first_letter: str) -> list[str]:
    """The same texts with their letters moved to another alphabet."""
    table = {ord("a") + at: ord(first_letter) + at for at in range(26)}
    # Punctuation goes: Unicode tokenizers differ on apostrophes and on marks within numbers.
    return [re.sub("[^a-z0-9\n]", " ", text.lower()).translate(table) for text in texts]


@cache
def duc() -> tuple[dict[str, dict[str, str]], dict[str, list[str]]]:
    """The 35 automatic systems of DUC 2006 by topic, and each topic's four models."""
    peers: dict[str, dict[str, str]] = {}
    models: dict[str, list[str]] = {}
    for path in sorted((DATA / "duc2006" / "peers").iterdir()):
        topic, *_, system = path.name.split(".")
        if system.isdigit():
            peers.setdefault(system, {})[topic] = read_text(path)
    for path in sorted((DATA / "duc2006" / "models").iterdir()):
        models.setdefault(path.name.split(".")[0], []).append(read_text(path))
    return peers, models
