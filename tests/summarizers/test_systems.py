import warnings
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import config_context

from summarizers import SYSTEMS, Budget, Document, Topic, make_system, read_corpus

SOME = [
    "lead",
    "random",
    "oracle",
    "oracle-su4",
    "lexrank",
    "textrank",
    "svr",
    "boosted",
    "boosted-full",
]


@pytest.mark.filterwarnings("ignore::evalkit.errors.Notice")
@pytest.mark.parametrize("name", sorted(SYSTEMS.keys() - {"svc-ouyang", "svr-balanced"}))
def test_trained_on_news_it_keeps_to_any_corpus_s_budget(name, fixtures):
    news = read_corpus(fixtures / "duc", max_words=40)
    topics = news + read_corpus(fixtures / "questions.json", max_sentences=2)
    for topic, summary in zip(topics, make_system(name).fit(news).extract(topics), strict=True):
        assert 0 < sum(map(topic.budget.cost, summary)) <= topic.budget.size


@pytest.fixture(scope="module")
def trained(fixtures):
    topics = read_corpus(fixtures / "questions.json")
    return [make_system(name).fit(topics) for name in SOME]


texts = st.text("ab .?\n山²ªﾞé_", max_size=20) | st.text(max_size=8)
budgets = st.builds(Budget, st.integers(1, 4), st.sampled_from(["words", "sentences"]))


@given(st.lists(texts, max_size=4), texts, budgets)
def test_any_text_gives_a_summary_within_the_budget(trained, documents, query, budget):
    topic = Topic("t", query, tuple(Document((text,)) for text in documents), budget)
    for system in trained:
        with warnings.catch_warnings(action="error"):
            (summary,) = system.extract([replace(topic, models={"1": "a b"})])
        assert len(set(summary)) == len(summary)
        assert sum(map(budget.cost, summary)) <= budget.size


@pytest.mark.parametrize("name", ["svc-marcu", "boosted", "cover"])
def test_scikit_learns_pandas_output_changes_nothing(name, fixtures):
    topics = read_corpus(fixtures / "questions.json")[:4]
    with config_context(transform_output="pandas"):
        found = make_system(name).fit(topics).predict(topics)
    topics = [*map(replace, topics)]  # so that nothing is remembered
    assert found == make_system(name).fit(topics).predict(topics)
