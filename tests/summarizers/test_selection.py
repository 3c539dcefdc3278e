from dataclasses import replace
from datetime import date

import pytest
from rouge_score.rouge_scorer import RougeScorer
from sklearn.base import clone

from evalkit.errors import InputError
from summarizers import SYSTEMS, Budget, Document, Lead, Oracle, Random, Topic, read_corpus
from summarizers.selection import best_first, select
from summarizers.systems import name_of

TEXTS = ("One two three.", "One two three four five.", "One.", "One two.")
TOPIC = Topic("t", "", (Document(TEXTS),))


def indexes(sentences):
    return [sentence.index for sentence in sentences]


def test_ties_keep_their_order():
    assert indexes(best_first(TOPIC.sentences, [0, 1, 0, 1])) == [1, 3, 0, 2]


def test_selection_under_each_budget():
    assert indexes(select(TOPIC.sentences, Budget(2, "sentences"))) == [0, 1]
    assert indexes(select(TOPIC.sentences, Budget(6, "words"))) == [0, 2, 3]
    assert indexes(select(TOPIC.sentences, Budget(6, "words"), patience=0)) == [0]
    assert indexes(select(TOPIC.sentences, Budget(2, "words"), patience=0)) == [2]


def test_redundant_sentences_cost_nothing():
    def longer(sentence, chosen):
        return any(sentence.length > other.length for other in chosen)

    assert indexes(select(TOPIC.sentences, Budget(2, "sentences"), longer)) == [0, 2]


@pytest.mark.parametrize("size", [0, -1, 2.5, "3"])
def test_a_budget_is_a_whole_number(size):
    with pytest.raises(InputError, match="whole number"):
        Budget(size, "words")


def test_lead_takes_the_newest_document_first():
    assert Lead().predict([TOPIC]) == ["\n".join(TEXTS[:3])]
    documents = (
        Document(("Undated.",)),
        Document(("Old.", "Older."), date=date(2001, 1, 9)),
        Document(("New.", "Newer."), date=date(2001, 2, 1)),
    )
    assert Lead().predict([Topic("t", "", documents)]) == ["New.\nNewer.\nOld."]


def test_random_depends_on_the_seed_and_not_on_other_topics(fixtures):
    topics = read_corpus(fixtures / "questions.json")
    assert Random().predict(topics)[5:] == Random().predict(topics[5:])
    assert Random().predict(topics) != Random(seed=1).predict(topics)


def test_oracle_scores_the_whole_summary():
    texts = ("Owls hunt mice at night.", "Owls hunt mice at night!", "Bats fly.", "Rain fell.")
    model = {"A": "Owls hunt mice at night. Bats fly."}
    topic = Topic("t", "Who?", (Document(texts),), Budget(2, "sentences"), models=model)
    tight = replace(topic, budget=Budget(4, "words"))
    assert [*map(indexes, Oracle().extract([topic, tight]))] == [[0, 2], [2, 3]]
    with pytest.raises(InputError, match="without a model"):
        Oracle().predict([TOPIC])


def test_the_oracle_of_news_stops_when_nothing_gains():
    texts = ("Rain fell.", "Bats fly.", "Owls hunt mice at night.")
    topic = Topic("t", "", (Document(texts),), models={"A": "Owls hunt mice at night. Bats fly."})
    assert indexes(Oracle().extract([topic])[0]) == [1, 2]
    assert indexes(Oracle("su4").extract([topic])[0]) == [2, 1, 0]


def test_the_oracle_of_news_equals_a_plain_version(fixtures):
    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)
    for topic in read_corpus(fixtures / "questions.json"):
        model = topic.models["1"]

        def merit(chosen, topic=topic, model=model):
            text = " ".join(topic.sentences[at].text for at in sorted(chosen))
            return sum(each.fmeasure for each in scorer.score(model, text).values())

        chosen = []
        for _ in range(3):
            trials = [[*chosen, at] for at in range(len(topic.sentences)) if at not in chosen]
            chosen = max([chosen, *trials], key=merit)
        (found,) = Oracle().extract([replace(topic, query="", models={"1": model})])
        assert indexes(found) == sorted(chosen)


@pytest.mark.parametrize("name", SYSTEMS)
def test_every_system_is_an_estimator_that_knows_its_name(name):
    assert name_of(clone(SYSTEMS[name])) == name
