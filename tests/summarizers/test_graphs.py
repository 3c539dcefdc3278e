import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from evalkit.errors import InputError
from summarizers import Budget, LexRank, TextRank, graphs
from tests.summarizers.topics import topic_of

WORDS = "oak elm ash fir yew box fig bay gum haw nut pea rye hop ivy rue".split()  # noqa: SIM905


def plain_ranks(system, texts):
    """The papers' formulas, and the stationary distribution by linear algebra."""
    bags = [Counter(text) for text in texts]
    idf = {
        word: math.log((1 + len(bags)) / sum(word in b for b in bags)) for t in texts for word in t
    }
    vectors = np.array([[bag[word] * idf[word] for word in idf] for bag in bags])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    if isinstance(system, TextRank):
        edges = np.array(
            [
                [(a is not b) * len({*a} & {*b}) / math.log(len(a) * len(b)) for a in texts]
                for b in texts
            ]
        )
    else:
        edges = vectors @ vectors.T
        edges = edges if system.threshold is None else 1.0 * (edges > system.threshold)
    edges[edges.sum(axis=1) == 0] = 1
    steps = edges / edges.sum(axis=1, keepdims=True)
    return np.linalg.solve(np.eye(len(bags)) - 0.85 * steps.T, np.ones(len(bags)))


@pytest.mark.parametrize(
    "system", [LexRank(0.1, None), LexRank(None, None), TextRank(None)], ids=str
)
def test_a_batch_equals_the_papers_formulas(system):
    random = np.random.default_rng(0)
    corpus = [
        [
            random.choice(WORDS, random.integers(2, 6)).tolist()
            for _ in range(random.integers(3, 12))
        ]
        for _ in range(30)
    ]
    topics = [
        replace(topic_of("", *map(" ".join, texts)), budget=Budget(2, "sentences"))
        for texts in corpus
    ]
    for texts, summary in zip(corpus, system.extract(topics), strict=True):
        ranks, chosen = plain_ranks(system, texts), [each.index for each in summary]
        assert chosen == sorted(chosen)
        assert sorted(ranks[chosen]) == pytest.approx(sorted(ranks)[-2:], abs=1e-3)


@pytest.mark.parametrize("kind", [LexRank, TextRank])
def test_a_repeat_is_passed_over(kind):
    topic = topic_of("", "Owls hunt voles.", "Owls hunt voles!", "Rain fell hard.", words=6)
    assert kind().predict([topic]) == ["Owls hunt voles.\nRain fell hard."]
    assert kind(repeat=None).predict([topic]) == ["Owls hunt voles.\nOwls hunt voles!"]


def test_a_huge_topic_is_refused(monkeypatch):
    monkeypatch.setattr(graphs, "MOST_SENTENCES", 2)
    with pytest.raises(InputError, match="topic t has 3 sentences"):
        LexRank().predict([topic_of("", "Owls hunt. Mice hide. Rain fell.")])
