"""The hits that are shown must be the hits that were counted."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalkit.rouge import hits as module
from evalkit.rouge.engine import count
from evalkit.rouge.hits import find_hits
from evalkit.rouge.limits import TextError
from evalkit.rouge.pairs import pair_up
from evalkit.rouge.variants import parse_variant
from evalkit.text.analysis import Analysis, sentence_terms

NAMES = ["1", "2", "3", "l", "l-flat", "s*", "su2", "w-1"]
METRICS = [parse_variant(f"rouge-{name}") for name in NAMES]
PIECES = ["oak", "Oaks", "elm", "the", "theory", "of", "É", "e\u0301", "山", "½", "😀", "ß"]
GAPS = [" ", " ", " ", ". ", "\n", "<n>", " </t> <t> ", "。", "\r\n", "-", ""]

texts = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(GAPS)), max_size=14).map(
    lambda parts: "".join(map("".join, parts))
)
analyses = st.builds(
    lambda limit, **rest: Analysis(**limit, **rest),
    st.sampled_from([{}, {}, {"max_words": 5}, {"max_bytes": 17}]),
    tokenizer=st.sampled_from(["unicode", "rouge155", "rouge-score"]),
    stemmer=st.sampled_from(["rouge155", None]),
    drop_stop_words=st.booleans(),
    sentences=st.sampled_from(["auto", "lines", "split"]),
)


def pairs_of(models, peers):
    return pair_up(np.array([models]), np.array([peers]))


def marked(peer, model, name, **settings):
    metric = parse_variant(name)
    words, (hits,) = find_hits([model, peer], pairs_of(1, 1), [metric], Analysis(**settings))
    return hits.in_peer.tolist(), hits.in_model.tolist(), words


@given(st.lists(texts, min_size=4, max_size=4), analyses)
def test_the_hits_add_up_to_the_engines_counts(batch, analysis):
    pairs = pairs_of(2, 2)
    counts, lengths = count(batch, pairs, METRICS, analysis)
    words, found = find_hits(batch, pairs, METRICS, analysis)
    assert [len(one.counted) for one in words] == lengths.tolist()
    for metric, hits, (number, in_model, in_peer) in zip(METRICS, found, counts, strict=True):
        if metric.kind == "w":  # whose count loses the last run of some sentences
            assert (np.diff(hits.starts) >= number).all()
        else:
            assert np.diff(hits.starts).tolist() == number.tolist(), metric.name
        assert hits.model_units.tolist() == in_model.tolist()
        assert hits.peer_units.tolist() == in_peer.tolist()


@given(st.lists(texts, min_size=2, max_size=2), analyses.filter(lambda a: not a.max_bytes))
def test_each_hit_joins_equal_terms_and_uses_each_unit_once(batch, analysis):
    words, found = find_hits(batch, pairs_of(1, 1), METRICS, analysis)
    terms = [
        dict(zip(one.counted.tolist(), sum(sentence_terms(one.text, analysis), []), strict=True))  # noqa: RUF017
        for one in words
    ]
    for hits in found:
        sides = hits.in_model.tolist(), hits.in_peer.tolist()
        spelled = [[[terms[at][word] for word in unit] for unit in sides[at]] for at in (0, 1)]
        assert spelled[0] == spelled[1]
        for side in sides:
            assert max(Counter(map(tuple, side)).values(), default=1) == 1


def test_a_repeated_word_is_marked_as_often_as_it_counts():
    in_peer, in_model, _ = marked("oak oak oak elm", "ash oak oak", "rouge-1")
    assert (in_peer, in_model) == ([[0, 0], [1, 1]], [[1, 1], [2, 2]])


def test_a_bigram_reaches_over_dropped_stop_words():
    in_peer, in_model, words = marked(
        "oak of the elm", "the oak elm", "rouge-2", drop_stop_words=True
    )
    assert (in_peer, in_model) == ([[0, 3]], [[1, 2]])
    assert words[1].counted.tolist() == [0, 3]


@pytest.mark.parametrize("name", ["rouge-l", "rouge-l-flat", "rouge-w-1.2"])
def test_the_peers_marks_of_a_subsequence_keep_its_order(name):
    in_peer, _, _ = marked("elm fir oak elm", "oak elm", name)
    assert in_peer == [[2, 2], [3, 3]]


def test_the_runs_of_marks_give_the_weighted_hits():
    batch, metric = ["oak elm fir ash", "oak elm yew ash"], parse_variant("rouge-w-2")
    ((weighted, _, _),), _ = count(batch, pairs_of(1, 1), [metric], Analysis())
    assert marked(batch[1], batch[0], metric.name)[1] == [[0, 0], [1, 1], [3, 3]]
    assert weighted.tolist() == [2**2 + 1**2]


def test_offsets_hold_past_markers_and_astral_characters():
    in_peer, _, (_, peer) = marked("<t> 😀 Café </t><t> 山 </t>", "cafe\u0301 山", "rouge-1")
    assert [peer.text[slice(*peer.spans[first])] for first, _ in in_peer] == ["Café", "山"]


def test_too_many_hits_are_refused(monkeypatch):
    monkeypatch.setattr(module, "MOST_HITS", 5)
    with pytest.raises(TextError, match="too many to show"):
        marked("a b c d e", "a b c d e", "rouge-s*")
