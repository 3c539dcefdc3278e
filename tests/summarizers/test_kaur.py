from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalkit.errors import InputError, Notice
from summarizers import Document, Topic, read_corpus, train
from summarizers.kaur.estimators import label_sentences
from summarizers.kaur.marcu import core_extracts
from summarizers.targets import sentence_targets
from tests.summarizers import reference

SVMS = ["svr", "svc-threshold", "svc-top3", "svc-marcu", "svc-ouyang", "svc-balanced"]


def topic_of(sentences, *models, name="t"):
    models = {str(at): text for at, text in enumerate(models)}
    return Topic(name, "what", (Document(tuple(sentences)),), models=models)


@pytest.fixture(scope="module")
def real(data):
    return read_corpus(data / "bioasq" / "10B1_golden.json")


def test_targets_worked_by_hand():
    # "oak elm ash" has two words and three pairs; "oak elm" one of each, both shared.
    topic = topic_of(["oak elm", "fir yew", "oak elm ash"], "oak elm ash")
    assert sentence_targets([topic])[0] == pytest.approx([2 * 2 / (2 + 5), 0, 1])


def test_targets_equal_the_plain_version(real):
    for topic, targets in zip(real, sentence_targets(real), strict=True):
        assert targets == pytest.approx(reference.plain_targets(topic))


def test_labellings_worked_by_hand():
    # The targets are 0, 4/7, 1, 0 and 2/10.
    topic = topic_of(["fir yew", "oak elm", "oak elm ash", "box fir", "oak box fir"], "oak elm ash")
    assert label_sentences([topic], "threshold").tolist() == [0, 1, 1, 0, 1]
    assert label_sentences([topic], "top3").tolist() == [0, 1, 1, 0, 1]
    assert label_sentences([topic], "ouyang").tolist() == [0, -1, 1, 0, 0]
    assert label_sentences([topic], "marcu").tolist() == [0, 0, 1, 0, 0]


def test_marcu_labels_equal_the_plain_version(real):
    topics = [topic for topic in real if len(topic.sentences) < 25]
    assert [kept.tolist() for kept in core_extracts(topics)] == [*map(reference.marcu, topics)]


phrases = st.lists(st.sampled_from(["oak", "oaks", "elm", "ash", "the", "of"]), min_size=1).map(
    " ".join
)


@given(st.lists(phrases, min_size=1, max_size=6), phrases)
def test_marcu_with_ties_and_empty_vectors(sentences, model):
    topic = topic_of(sentences, model)
    assert core_extracts([topic])[0].tolist() == reference.marcu(topic)


@pytest.mark.parametrize("system", SVMS)
def test_same_sentences_as_plain_scikit_learn(system, real):
    training, test = real[:40], real[40:]
    assert train(training, system).predict(test) == reference.plain_summaries(
        system, training, test
    )


def test_balanced_regression_as_in_plain_scikit_learn(fixtures):
    topics = read_corpus(fixtures / "questions.json")
    training, test = topics[:2], topics[2:]
    expected = reference.plain_summaries("svr-balanced", training, test)
    assert train(training, "svr-balanced").predict(test) == expected


def test_the_seed_decides_the_draws(fixtures):
    topics = read_corpus(fixtures / "questions.json")
    first, again, other = (
        train(topics, "svc-balanced", seed=seed).decision_function(topics) for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("system", "model", "missing"),
    [
        ("svc-threshold", "no such words", "positive"),
        ("svc-balanced", "no such words", "positive"),
        ("svc-ouyang", "oak elm ash", "positive"),
        ("svc-top3", "oak elm", "negative"),
    ],
)
def test_a_single_class_is_refused(system, model, missing):
    with pytest.raises(InputError, match=f"no training sentence {missing}.*two classes"):
        train([topic_of(["oak elm", "fir yew"], model)], system)


def test_a_regressor_that_learns_nothing_says_so():
    topic = topic_of(["oak elm", "fir yew"], "no such words")
    with pytest.warns(Notice, match="learns nothing"):
        assert train([topic], "svr").predict([topic]) == ["oak elm\nfir yew"]


def test_topics_without_models_are_left_out_of_training(fixtures):
    topics = read_corpus(fixtures / "questions.json")
    with pytest.warns(Notice, match="1 topic without a model: q1"):
        system = train([replace(topics[0], models={}), *topics[1:]], "svr")
    assert "headache" not in system.vocabulary_.words
    with pytest.raises(InputError, match="no topic has a model"):
        train([replace(topics[0], models={})], "svr")
