import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import KFold

from evalkit.errors import InputError, Notice
from summarizers import (
    Document,
    Lead,
    SvrSummarizer,
    crossval,
    held_out_summaries,
    read_corpus,
)
from summarizers.validation import assign_folds
from tests.summarizers.reference import su4_f

TRAINED = ["svr", "svc-threshold", "svc-top3", "svc-marcu", "svc-ouyang", "boosted"]


@pytest.fixture(scope="module")
def topics(fixtures):
    return read_corpus(fixtures / "questions.json")


def test_no_fold_sees_its_test_questions_nor_does_its_idf(topics):
    marked = [
        replace(topic, documents=(*topic.documents, Document((f"Only in mark{topic.name}.",))))
        for topic in topics
    ]
    tested = []

    class Watched(SvrSummarizer):
        def _choose(self, test):
            training = [topic for topic in marked if topic not in test]
            idf = dict(zip(self.vocabulary_.words, self.vocabulary_.idf, strict=True))
            assert {word for word in idf if word.startswith("markq")} == {
                f"mark{topic.name}" for topic in training
            }
            sentences = sum(len(topic.sentences) for topic in training)
            assert idf[f"mark{training[0].name}"] == pytest.approx(
                1 + math.log((1 + sentences) / 2)
            )
            tested.extend(topic.name for topic in test)
            return super()._choose(test)

    held_out_summaries(marked, [Watched()], folds=4)
    assert sorted(tested) == sorted(topic.name for topic in topics)


@pytest.mark.parametrize("system", TRAINED)
def test_a_summary_depends_on_neither_its_models_nor_its_fold_mates(system, data):
    topics = read_corpus(data / "bioasq" / "10B1_golden.json")[:50]
    fold_of = assign_folds(topics, 2, 0)
    watched = [topic.name for topic in topics if fold_of[topic.name] == 0][::2]

    def spoilt(topic):
        if fold_of[topic.name] == 1:
            return topic
        documents = topic.documents if topic.name in watched else topic.documents[-2:] * 9
        changed = replace(topic, documents=documents)
        return replace(changed, models={"1": changed.sentences[-1].text})

    before, after = (
        held_out_summaries(corpus, [system], folds=2)[system]
        for corpus in (topics, [*map(spoilt, topics)])
    )
    assert [before[name] for name in watched] == [after[name] for name in watched]
    # The same change does reach the fold that trains on it.
    assert any(before[name] != after[name] for name, fold in fold_of.items() if fold == 1)


def test_the_table_equals_a_plain_version(topics):
    scores = np.array(
        [su4_f(" ".join(s.text for s in t.sentences[:3]), t.models.values()) for t in topics]
    )
    means = [
        scores[test].mean() for _, test in KFold(5, shuffle=True, random_state=7).split(topics)
    ]
    (row,) = crossval(topics, ["lead"], folds=5, seed=7).means().to_dict("records")
    assert row == {
        "system": "lead",
        "measure": "rouge-su4-f",
        "mean": pytest.approx(scores.mean()),
        "sd": pytest.approx(np.std(means, ddof=1)),
        "folds": 5,
    }


def test_metrics_may_read_the_sources(topics):
    means = crossval(topics, ["lead"], folds=2, metrics="coverage").means()
    assert means["mean"].tolist() == [1]


def test_a_series_stays_in_one_fold(topics):
    chained = [replace(topic, series=str(at // 3)) for at, topic in enumerate(topics)]
    folds = list(assign_folds(chained, 4, 0).values())
    assert folds[::3] == folds[1::3] == folds[2::3]
    assert sorted(folds[::3]) == [0, 1, 2, 3]


def test_topics_without_models_or_snippets(topics):
    corpus = [replace(topics[0], models={"1": "?!"}), replace(topics[1], documents=()), *topics[2:]]
    with pytest.warns(Notice) as notices:
        result = crossval(corpus, {"first": Lead(), "second": "boosted"}, folds=2)
    told = [str(notice.message) for notice in notices]
    assert "left out 1 topic without a model: q1" in told
    assert sum("without snippets" in message for message in told) == 1
    assert result.scores.topics[0] == "q2"
    assert result.scores["rouge-su4-f"][:, 0].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 13}, "13 folds of 12 topics"),
        ({"systems": ["lead", Lead()]}, "a name of its own"),
        ({"systems": "svm"}, "unknown system 'svm'"),
        ({"measures": "rouge-2"}, "choose from rouge-2-r"),
        ({"systems": "svc-top3", "profile": "perl"}, "unknown profile"),
    ],
)
def test_mistakes(options, message, topics):
    with pytest.raises(InputError, match=message):
        crossval(topics, **options)
