import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalkit.arrays import sort_together
from evalkit.rouge import lcs, ngrams, short, single, weighted
from evalkit.rouge.engine import count_tokens
from evalkit.rouge.pairs import pair_up
from evalkit.rouge.variants import parse_variant
from evalkit.text.batch import from_terms
from tests.rouge import reference

NAMES = ["1", "2", "3", "4", "s0", "s2", "su4", "s*", "su*", "l", "l-flat", "w-1.2", "w-2"]
METRICS = [parse_variant(f"rouge-{name}") for name in NAMES]

texts = st.lists(st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=9), max_size=4)
topics = st.tuples(st.lists(texts, min_size=1, max_size=3), st.lists(texts, min_size=1, max_size=3))


def check_batch(campaign, metrics):
    everything = [text for models, peers in campaign for text in models + peers]
    sizes = np.array([[len(models), len(peers)] for models, peers in campaign])
    tokens, pairs = from_terms(everything), pair_up(*sizes.T)
    counts = count_tokens(tokens, pairs, metrics)
    for metric, found in zip(metrics, counts, strict=True):
        expected = [
            reference.counts(peer, model, metric)
            for models, peers in campaign
            for peer in peers
            for model in models
        ]
        np.testing.assert_allclose(np.transpose(found), expected, rtol=1e-13, err_msg=metric.name)
        if single.supports(metric) and tokens.lengths.max() <= short._LONGEST:
            assert short.short_hits(tokens, pairs, [metric]).tolist() == [found[0].tolist()]


def random_text(rng, lengths, vocabulary):
    return [[str(rng.randrange(vocabulary)) for _ in range(length)] for length in lengths]


@settings(max_examples=60, deadline=None)
@given(st.lists(topics, min_size=1, max_size=3))
def test_a_batch_equals_the_reference(campaign):
    check_batch(campaign, METRICS)


@settings(max_examples=150)
@given(texts, texts)
def test_a_single_pair_equals_the_reference(peer, model):
    metrics = [metric for metric in METRICS if single.supports(metric)]
    expected = [reference.counts(peer, model, metric) for metric in metrics]
    assert single.ModelMasks(model).count(peer, metrics) == expected


@pytest.mark.parametrize("length", [15, 16, 17, 32, 33, 63, 64, 65, 126, 127, 257, 505, 1009])
def test_sentences_at_the_edge_of_each_lane_width(length):
    rng = random.Random(length)
    models = [random_text(rng, [length], 4), random_text(rng, [3, length, 40], 12)]
    peers = [random_text(rng, [70], 4), random_text(rng, [5, 30, 2], 16)]
    metrics = [parse_variant(name) for name in ("rouge-l", "rouge-l-flat", "rouge-w-1.2")]
    check_batch([(models, peers)], metrics)
    expected = [reference.counts(peers[1], models[1], metric) for metric in metrics[:2]]
    assert single.ModelMasks(models[1]).count(peers[1], metrics[:2]) == expected


@pytest.mark.parametrize("seed", range(6))
def test_short_pairs_whose_sentences_cross_limbs(seed):
    rng = random.Random(seed)

    def text():
        lengths = rng.choices([1, 2, 20, 43, 62, 63, 64, 70], k=rng.randrange(4))
        return random_text(rng, lengths, rng.choice([3, 15, 60]))

    metrics = [*filter(single.supports, METRICS), parse_variant("rouge-s15")]
    check_batch([([text()], [text()]) for _ in range(8)], metrics)


def test_work_taken_in_small_turns_gives_the_same_counts(monkeypatch):
    monkeypatch.setattr(ngrams, "_SKIP_BIGRAMS_AT_ONCE", 50)
    monkeypatch.setattr(lcs, "_CELLS_AT_ONCE", 60)
    monkeypatch.setattr(lcs, "_BLOCK_BYTES", 256)
    monkeypatch.setattr(weighted, "_PAIRS_AT_ONCE", 40)
    monkeypatch.setattr(weighted, "_CELLS_AT_ONCE", 900)
    rng = random.Random(0)

    def some_texts():
        return [random_text(rng, rng.choices(range(1, 25), k=7), 30) for _ in range(3)]

    check_batch([(some_texts(), some_texts()) for _ in range(2)], METRICS)


def test_keys_too_wide_to_pack_still_sort():
    keys, values = sort_together(np.array([1 << 62, 5, 5]), np.array([1, 9, 7]))
    assert (keys.tolist(), values.tolist()) == ([5, 5, 1 << 62], [7, 9, 1])
