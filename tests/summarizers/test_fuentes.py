"""The systems that the chapter compares with its own: chains, question answering, UAM, CLASSY."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.stats import chi2_contingency, norm

from summarizers import Classy, DefQa, Document, LexChain, QaSum, Uam, summarize
from summarizers.fuentes.classy import SHIPPED, signature_terms
from summarizers.fuentes.hmm import fit_hmm
from summarizers.fuentes.lexchain import chains
from summarizers.fuentes.qasum import fact_questions, passages
from summarizers.fuentes.uam import aims
from summarizers.nouns import names, nouns
from tests.summarizers.topics import index_of, stems_where, topic_of


def test_nouns_and_names():
    topic = topic_of("", "Rain flooded the broken dam at Elkton. Workers mended a gate.")
    index = index_of(topic)
    assert stems_where(names(topic, index), index) == {"elkton"}
    assert stems_where(nouns(topic, index), index) == {"dam", "elkton", "gate"}


def test_related_nouns_share_a_chain():
    topic = topic_of(
        "",
        "It is in Kenya. So is Ann Roe. It was in Kenya. It was a Kenyan.",
        "She is a Kenyan. We saw Ann Roe. It is a dam. It was the dam. It is a boat.",
    )
    index = index_of(topic)
    found = [stems_where(chain, index) for chain in chains(topic, index).T.toarray()]
    assert sorted(map(sorted, found)) == [["ann", "roe"], ["dam"], ["kenya", "kenyan"]]


def test_lexchain_takes_where_the_strong_chain_enters_each_document():
    first = "Nothing happened. Crews built the dam. Floods broke the dam."
    second = "Nobody came. Mayors toured the dam. Fish avoid the dam."
    assert LexChain().predict([topic_of("", first, second, words=8)]) == [
        "Crews built the dam.\nMayors toured the dam."
    ]


def test_names_come_before_nouns_and_the_focus_last():
    topic = topic_of(
        "What steps saved the dam at Elkton? Who paid?",
        "The steps saved a dam at Elkton. Roe paid.",
    )
    index = index_of(topic)
    what, who = fact_questions(topic, index)
    assert [index.stems[at] for at in what.keywords] == ["elkton", "dam", "save", "step"]
    assert (what.types, who.types) == (("who", "when", "where"), ("who",))


@pytest.mark.parametrize(
    ("documents", "found"),
    [
        (["The dam at Elkton fell. It is a dam. Rain came. So it is."], [0]),
        (["It is at Elkton. Rain came. It is a dam. So it is."], [0, 2]),  # a wider passage
        (["It is at Elkton.", "It is a dam. Rain came. So it is."], [0]),  # a keyword less
    ],
)
def test_retrieval_relaxes_proximity_and_then_drops_keywords(documents, found):
    topic = topic_of("Where is the dam at Elkton?", *documents)
    (question,) = fact_questions(topic, index_of(topic))
    assert np.flatnonzero(passages(question, index_of(topic))).tolist() == found


@pytest.mark.parametrize(("asked", "answer"), [("When", 1), ("Where", 2), ("Who", 3)])
def test_qasum_keeps_an_answer_of_the_right_type(asked, answer):
    texts = ["The dam burst very loudly.", "The dam burst in 1998.", "The dam burst near Elkton."]
    texts.append("The dam burst, Roe said.")
    topic = topic_of(f"{asked} did the dam burst?", *texts, words=5)
    assert QaSum().predict([topic]) == [texts[answer]]


@pytest.mark.parametrize(
    "definition",
    ["Blight is a fungus.", "Blight, a fungus, spread.", "Fungi called blight spread."],
)
def test_defqa_prefers_a_definition_of_the_title(definition):
    others = ["Blight killed pear trees.", "Pear trees feared blight.", "Frost is a risk."]
    topic = topic_of("Who pays?", *others, definition, title="blight", words=4)
    assert DefQa().predict([topic]) == [definition]


def test_uam_gives_each_aim_a_part_with_an_introduction():
    good, bad = "Dams benefit farmers downstream.", "Dams threaten salmon, a known danger."
    topic = topic_of("Give the drawbacks and advantages of dams.", f"Rain fell. {good}", bad)
    assert [aim.introduction for aim in aims(topic, index_of(topic))] == ["Problems", "Advantages"]
    two = replace(topic, budget=replace(topic.budget, size=2, unit="sentences"))
    assert Uam().predict([two]) == [f"Problems: {bad}\nAdvantages: {good}"]


def test_signature_terms_equal_scipys_test():
    random = np.random.default_rng(0)
    own, others = random.integers(1, 40, 80), random.integers(1, 300, 80)
    expected = [
        chi2_contingency([[a, own.sum() - a], [b, 20_000 - b]], False, 0).pvalue < 0.001
        and a / own.sum() > b / 20_000
        for a, b in zip(own, others, strict=True)
    ]
    assert 10 < sum(expected) < 70
    assert signature_terms(own * 1.0, others * 1.0, 20_000).tolist() == expected


def test_posteriors_equal_a_sum_over_all_paths():
    observed = np.random.default_rng(0).normal(size=7)
    paths, chances = np.array([*product([0, 1], repeat=7)]), []
    for path in paths:
        chance, state = 1.0, 0  # the start, and then two states for each summary sentence
        for at, taken in enumerate(path):
            entering = SHIPPED.entering[state]
            chance *= entering if taken else 1 - entering
            chance *= norm.pdf(observed[at], SHIPPED.means[taken], SHIPPED.deviation)
            before = min(path[:at].sum(), 3)
            state = 1 + 2 * before + taken
        chances.append(chance)
    assert SHIPPED.posteriors(observed) == pytest.approx(chances @ paths / sum(chances))


def test_the_hmm_is_fitted_by_counting():
    labels = [np.array([True, False]), np.array([True, False]), np.array([False, False])]
    hmm = fit_hmm([np.array([3.0, 0]), np.array([1.0, 0]), np.zeros(2)], labels)
    assert (hmm.means, hmm.entering[0]) == ([0, 2], (2 + 1) / (3 + 2))


def test_classy_compares_a_topic_with_the_others():
    common, own = "Officials said reports came today.", "Barn owls hunt meadow voles."
    topic = topic_of("", common, own, common, words=5)
    other = topic_of("", *[common] * 9, name="u")
    assert Classy().predict([topic]) == [common]
    assert summarize([topic, other], "classy")["t"] == own


def test_classy_takes_signature_terms_from_the_earlier_sets():
    texts = ("Crews mended piers.", "Owls hunt voles.")
    topic = topic_of("", *texts, words=3)
    for earlier, chosen in zip(("Piers. Piers.", "Voles. Voles."), texts, strict=True):
        assert Classy().predict([replace(topic, earlier=(Document(earlier),))]) == [chosen]
