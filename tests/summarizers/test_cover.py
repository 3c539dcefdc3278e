import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array

from evalkit.errors import InputError
from summarizers import Cover, Document, load_model, read_corpus, train
from summarizers.cover import packing
from summarizers.cover.bigrams import bigrams
from summarizers.cover.odds import shipped_odds
from summarizers.cover.trimming import shorter_forms
from tests.summarizers.topics import index_of, topic_of


def test_features_worked_out_by_hand():
    topic = topic_of(
        "barn owls", "Barn owls hunt. Rain fell, barn owls hunt.", "Barn owls hunt. Bats said so."
    )
    (own,) = bigrams([topic])

    def of(bigram, *names):
        return [own.features[name][own.columns[bigram]] for name in names]

    # It stands twice at a sentence's start, and once after "fell".
    counts = np.exp(of("barn owl", "documents", "sentences", "contexts", "first sentences"))
    assert counts == pytest.approx([2, 3, 2, 1 + 2])
    assert of("barn owl", "in the query", "query words", "parted") == [1, 2, 0]
    assert of("fall barn", "in the query", "query words", "parted") == [0, 1, 1]
    assert of("bat say", "reporting", "place") == pytest.approx([1, math.log(2)])
    assert own.features.keys() == shipped_odds().features.keys()


@pytest.mark.parametrize("most_exact", [40, 6])
def test_the_program_finds_the_best_choice(most_exact, monkeypatch):
    monkeypatch.setattr(packing, "_MOST_EXACT", most_exact)
    random, shares = np.random.default_rng(0), []
    choices = np.array([*product([0, 1], repeat=9)])
    for _ in range(12):
        held, costs = random.poisson(0.3, (9, 20)), random.integers(2, 8, 9)
        values = random.random(20) * 0.3 ** np.c_[:3]
        rivals = random.random((2, 9)) < 0.3
        earned = ((choices @ held)[:, None] > np.c_[:3]).reshape(512, -1) @ values.ravel()
        allowed = (choices @ costs <= 14) & (choices @ rivals.T <= 1).all(axis=1)
        rows = packing.maximise_coverage(
            csr_array(held * 1.0), values, costs, csr_array(rivals * 1.0), 14
        )
        chosen = (2 ** (8 - rows)).sum()
        assert allowed[chosen]
        shares.append(earned[chosen] / earned[allowed].max())
    assert (min(shares) if most_exact > 9 else np.mean(shares)) >= 0.99


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("The dam burst, officials said on Tuesday.", ["The dam burst."]),
        ("Police said Friday that the dam had burst.", ["The dam had burst."]),
        ("However, the dam also leaked on Monday.", ["The dam leaked."]),
        ("According to the ministry, eBay sold it.", ["eBay sold it."]),
        ("Ann Roe, 45, was hurt.", ["Ann Roe was hurt."]),
        ("The dam (built in 1950) burst.", ["The dam (built in 1950) burst.", "The dam burst."]),
        (
            "The dam, which is old, has burst.",
            ["The dam, which is old, has burst.", "The dam has burst."],
        ),
    ],
)
def test_shorter_forms(text, forms):
    assert shorter_forms(text) == forms


@pytest.mark.parametrize(
    "text",
    [
        '"The dam is safe," the mayor said on Tuesday.',
        "The mayor took bribes, prosecutors said.",
        "The dam should be closed, the mayor said.",
        "Roe said that she was hurt.",
        "Nobody said that the dam was safe.",
        "The dam closed on Friday, May 2.",
        "The dam is not only old but also weak.",
        "If the rain has gone on for a week, with no pause at all.",
    ],
)
def test_what_would_change_its_meaning_stays(text):
    assert shorter_forms(text) == [text]


def test_trimming_can_be_turned_off():
    topic = topic_of("dam", "The dam burst, officials said.")
    assert Cover().predict([topic]) == ["The dam burst."]
    assert Cover(trim=False).predict([topic]) == ["The dam burst, officials said."]
    assert Cover().predict([replace(topic, budget=replace(topic.budget, size=3))]) == [
        "The dam burst."
    ]


def test_what_an_earlier_set_said_is_discounted():
    first, second = "Owls hunt voles near Elk River.", "Owls chase moths near Fox Creek."
    topic = topic_of("owls", first, second, words=6)
    for old, new in ("Hunt voles.", second), ("Chase moths.", first):
        assert Cover().predict([replace(topic, earlier=(Document(old),))]) == [new]


def test_spread_favours_what_many_documents_say():
    topic = topic_of("", "Owls hunt voles. Bats fly.", "Owls hunt.")
    (own,) = bigrams([topic])
    usual, wide = (Cover(spread)._chances(topic, index_of(topic), own) for spread in (1.5, 3))
    assert [*np.sign(wide - usual)] == [bigram == "owl hunt" for bigram in own.columns]


def test_training_replaces_the_shipped_weights(fixtures, tmp_path):
    def topic(name):  # whose model takes the last sentence, where news puts the least
        texts = [f"Owl{name} saw{at} mice{at} run{at}." for at in range(6)]
        return topic_of("", " ".join(texts), words=4, name=name, models={"A": texts[-1]})

    train([topic(name) for name in "abcdefghijklmnopqrstuvwx"], "cover", output=tmp_path / "model")
    assert load_model(tmp_path / "model").extract([topic("z")])[0][0].index == 5
    assert Cover().extract([topic("z")])[0][0].index < 5
    with pytest.raises(InputError, match="use it untrained"):
        Cover().fit([replace(read_corpus(fixtures / "duc")[0], models={"A": "Zebra."})])
