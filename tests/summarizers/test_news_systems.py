from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.svm import SVC

import evalkit
from evalkit.errors import InputError
from summarizers.corpus import Budget, Document
from summarizers.duc import read_duc
from summarizers.fuentes.examples import model_labels, peer_labels
from summarizers.fuentes.mlsum import MlSum, mapping_convergence
from summarizers.fuentes.retrieval import LexSum, SemSum, relevance, retrieve
from summarizers.index import indexes, questions_of
from summarizers.reading import stands_alone
from summarizers.systems import DUC_SYSTEMS as SYSTEMS
from summarizers.validation import held_out_summaries
from tests.summarizers.topics import topic_of


@pytest.fixture(scope="module")
def topics(fixtures):
    return read_duc(fixtures / "duc")


@pytest.fixture(scope="module")
def systems(topics):
    return {name: clone(system).fit(topics) for name, system in SYSTEMS.items()}


@pytest.mark.parametrize(
    "budget", [Budget(30, "words"), Budget(70, "words"), Budget(2, "sentences")]
)
def test_summaries_are_whole_distinct_sentences_within_the_budget(topics, systems, budget):
    topics = [replace(topic, budget=budget) for topic in topics]
    for name, system in systems.items():
        for topic, summary in zip(topics, system.extract(topics), strict=True):
            assert budget.size / 3 < sum(map(budget.cost, summary)) <= budget.size, name
            assert len({each.index for each in summary}) == len(summary), name
            if not name.startswith(("uam", "cover")):  # which add introductions, and trim
                assert set(summary) <= set(topic.sentences), name


def test_a_summary_depends_on_neither_models_nor_later_sets(topics, systems):
    alone = replace(topics[2], models={})
    for system in systems.values():
        assert system.predict([alone]) == system.predict(topics)[2:3]


def test_updates_leave_out_what_the_earlier_sets_said(topics, systems):
    update = replace(topics[3], budget=Budget(250, "words"))
    for name, system in systems.items():
        assert "cracked two piers" not in system.predict([update])[0], name
    assert "cracked two piers" in SemSum().predict([replace(update, earlier=())])[0]


TEXT = st.lists(st.sampled_from(["Owls", "hunt", "the", "and", "mice.", "?", "山", "$"])).map(
    " ".join
)


@settings(max_examples=25)
@given(TEXT, st.lists(TEXT, max_size=3), st.integers(1, 20), st.lists(TEXT, max_size=1))
def test_any_topic_gets_a_summary_within_its_budget(systems, query, documents, words, earlier):
    earlier = tuple(Document((text,)) for text in earlier)
    topic = topic_of(query, *documents, words=words, earlier=earlier)
    for name in SYSTEMS.keys() - {name for name in SYSTEMS if "-" in name}:
        assert len(systems[name].predict([topic])[0].split()) <= words


def test_questions_are_split_at_conjunctions_and_get_the_title():
    topic = topic_of("Name causes and cures. Who pays?", title="blight")
    assert questions_of(topic) == ["Name causes blight", "cures. blight", "Who pays? blight"]


def test_a_long_shared_ngram_outweighs_its_words_apart():
    topic = topic_of("barn owl nests", "Nests owl barn.", "Barn owl nests.", "Mice hide.")
    # The three stems have one idf. In its units: 3 for the words, 2 for bigrams, 1 for the trigram.
    assert relevance(indexes([topic])[0]) == pytest.approx([3 / 6, 1, 0])


def test_at_most_250_sentences_are_retrieved():
    topic = topic_of("owls", *(f"Owls number {count}." for count in range(300)))
    assert len(retrieve(indexes([topic])[0])[0]) == 250


def test_lexsum_puts_a_retrieved_predecessor_first():
    text = "Rain fell hard. Owls like dusk best. Barn owls hunt voles. Sleet came next."
    topic = topic_of("barn owls hunt voles", text, "Hawks hunt voles daily.", words=8)
    assert LexSum().predict([topic]) == ["Owls like dusk best.\nBarn owls hunt voles."]


def test_semsum_prefers_the_central_of_equally_relevant_sentences():
    lone, central = "Owls admire distant comets.", "Owls catch meadow voles."
    others = "Owls patrol meadow hedges. Owls swallow voles whole. Owls catch moths rarely."
    assert SemSum().predict([topic_of("owls", lone, central, others, words=4)]) == [central]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Barn owls hunt voles over the meadows at night.", True),
        ("The owls are known to hunt voles at night.", True),
        ('Wardens say "we count the owls and the voles" each year.', True),
        ("The men are known to count owls and voles.", False),
        ("But barn owls hunt voles over the meadows at night.", False),
        ("Barn owls hunt voles over the meadows, she said.", False),
        ("At night we see the barn owls hunt voles.", False),
        ('Barn owls hunt voles over the meadows at night."', False),
        ("Barn owls hunt voles over the meadows at night", False),
        ("There has been some progress in the past few months.", False),
        ("As the warden of Elk River, he counts owls and voles.", False),
        ("Send questions on owls and voles to the desk at 555-555-0100.", False),
        ("May 2 -- Barn owls hunt voles over the meadows.", False),
        ("Owls hunt voles.", False),
    ],
)
def test_sentences_that_stand_alone(text, expected):
    sentence = topic_of("", f"Rain fell. {text}").sentences[1]
    assert stands_alone(sentence, {"owl", "vole"}) is expected


def test_mlsums_examples(topics):
    def openings(flags):
        return [topics[1].sentences[at].text[:17] for at in np.flatnonzero(flags)]

    labels = peer_labels(topics)[1]
    assert openings(labels.holds_scu) == [
        "The farm ministry",
        "The fungal blight",
        "Scientists at Eas",
    ]
    assert openings(labels.in_weak_peer) == [
        "The valley is als",
        "The farm ministry",
        "Smoke hung over t",
    ]
    # "Growers will receive 40 crowns" holds only 7 of its model sentence's 12 words.
    assert openings(model_labels(topics)[1]) == [
        "A fungal blight h",
        "The farm ministry",
        "Scientists at Eas",
    ]


def test_mapping_convergence_moves_the_border_up_to_the_positives():
    def column(*values):
        return np.array(values, float)[:, None]

    svm = SVC(kernel="poly", degree=1, gamma=1, C=1000)
    machine = mapping_convergence(svm, column(10, 11), column(0), column(4, 6.5, 8, 9.5))
    # The border moves from 5 to 7, 8.25 and 9, where it stays.
    assert (machine.decide(column(8.9, 9.1)) > 0).tolist() == [False, True]


def test_mlsum_says_what_it_lacks(topics):
    with pytest.raises(InputError, match="mlsum-models-auto"):
        MlSum().fit(topics[2:])
    with pytest.raises(InputError, match="no positives"):
        MlSum("models", "auto").fit([replace(topics[0], models={})])


def test_train_then_summarize(run, fixtures, topics, systems, tmp_path):
    run("train", fixtures / "duc", "--system", "mlsum-poly2", "-o", tmp_path / "model")
    run("summarize", fixtures / "duc", "--model", tmp_path / "model", "-o", tmp_path)
    written = (tmp_path / "mlsum-poly2/D9903-B.txt").read_text()
    assert written.strip() == systems["mlsum-poly2"].predict(topics)[3]


def test_without_a_query_the_topics_keywords_lead():
    texts = ("Rain fell hard. Owls hunt voles.", "Sleet came next. Owls hunt mice.")
    for query in ("", "zebras"):
        assert LexSum().predict([topic_of(query, *texts, words=3)])[0].startswith("Owls hunt")


def test_quality_on_four_topics_of_duc_2006(data):
    """`benchmarks.quality.duc` has the figures. This only catches a system that has broken."""
    topics = read_duc(data / "duc2006")[::13]
    systems = ["lead", "lexsum", "semsum", "lexchain", "qasum", "defqa", "uam", "classy", "lexrank"]
    scores = evalkit.score(
        peers=held_out_summaries(topics, [*systems, "textrank", "cover"], folds=2),
        models={topic.name: topic.models for topic in topics},
        metrics=["rouge-2"],
    )
    means = dict(zip(scores.systems, scores["rouge-2-r"].mean(axis=1), strict=True))
    assert means.pop("lead") + 0.01 < min(means.values())
    assert means["cover"] == max(means.values()) > 0.1
