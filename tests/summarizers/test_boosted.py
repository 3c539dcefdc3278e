from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor

from evalkit.errors import InputError
from summarizers import Budget, Document, Lead, Topic, read_corpus, train
from summarizers.boosted.learners import trees_of
from summarizers.boosted.units import find_units
from tests.summarizers.reference import su4_f


@pytest.fixture(scope="module")
def topics(fixtures):
    return read_corpus(fixtures / "questions.json")


def test_trees_as_data_predict_as_scikit_learns():
    random = np.random.default_rng(0)
    features = random.random((600, 5)).round(1)
    boosting = GradientBoostingRegressor(n_estimators=20, min_samples_leaf=60, random_state=0)
    boosting.fit(features, features[:, 0] * features[:, 3] + random.random(600))
    assert trees_of(boosting).predict(features) == pytest.approx(boosting.predict(features))


def test_units_worked_by_hand():
    units = find_units([["oak", "elm", "oak"], ["elm", "ash"]], ["ash"], set())
    # oak, elm, oak-elm, elm-oak, oak-oak; then elm, ash, elm-ash
    assert units.holders.sum(axis=0).tolist() == [5, 3]
    assert len(units.keys) == 7
    assert units.lengths.tolist() == [6, 3]
    shares = units.share_in([["elm", "fir", "ash"], ["fir"]])
    assert (shares @ units.holders).tolist() == [0.5, 1.5]


def test_a_repeated_sentence_is_taken_once(topics):
    text = topics[0].sentences[2].text
    topic = replace(topics[0], documents=(Document((text,)),) * 3)
    assert train(topics, "boosted-full").predict([topic]) == [text]


def test_the_length_follows_the_models(topics):
    def lengths(system, corpus):
        return [len(summary) for summary in train(corpus, system).extract(corpus)]

    wordy = [
        replace(topic, models={"1": " ".join(each.text for each in topic.sentences[:4])})
        for topic in topics
    ]
    assert np.mean(lengths("boosted", topics)) < 2
    assert np.mean(lengths("boosted", wordy)) > 3
    assert max(lengths("boosted", read_corpus(wordy, max_sentences=3))) == 3
    assert set(lengths("boosted-full", topics)) == {3}


def test_a_budget_in_words(topics):
    tight = [replace(topic, budget=Budget(12, "words")) for topic in topics]
    for summary in train(topics, "boosted-full").predict(tight):
        assert 0 < len(summary.split()) <= 12


def test_models_that_share_no_word_are_refused():
    topic = Topic("t", "", (Document(("Oak elm.", "Fir yew.")),), models={"1": "box"})
    with pytest.raises(InputError, match="more topics"):
        train([topic], "boosted")


def test_beats_lead_on_an_edition_that_it_never_saw(data):
    system = train(read_corpus(data / "bioasq" / "8b_sample.json")[:150], "boosted")
    test = read_corpus(data / "bioasq" / "10B2_golden.json")
    models = [topic.models.values() for topic in test]
    ours, lead = (
        sum(map(su4_f, each.predict(test), models, strict=True)) for each in (system, Lead())
    )
    assert ours > 1.1 * lead
