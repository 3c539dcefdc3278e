import json
from contextlib import suppress

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalkit.errors import InputError
from summarizers import Budget, read_corpus

RECORD = {"topic": "t", "query": "Why?", "documents": ["Owls hunt. Mice hide."]}


def lines(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_bioasq(fixtures):
    first, second, *rest = read_corpus(fixtures / "questions.json")
    assert (first.name, first.question_type, len(rest)) == ("q1", "factoid", 10)
    assert first.budget == Budget(3, "sentences", firm=False)
    places = [(each.index, each.document, each.position) for each in first.sentences]
    assert places == [(0, 0, 0), (1, 0, 1), (2, 1, 0), (3, 2, 0), (4, 3, 0)]
    assert first.documents[2].section == "title"
    assert list(second.models) == ["1", "2"]


def test_a_question_needs_its_body(tmp_path):
    path = lines(tmp_path / "q.json", {"questions": [{"id": "a", "snippets": [{"text": "So."}]}]})
    with pytest.raises(InputError, match='question a has no "body"'):
        read_corpus(path)


def test_json_lines(fixtures):
    ferry, clock = read_corpus(fixtures / "corpus.jsonl", max_words=20)
    assert (ferry.documents[1].name, ferry.documents[1].date.day) == ("courier", 10)
    assert (len(clock.sentences), len(clock.models), clock.budget) == (4, 2, Budget(20, "words"))


def test_one_text_in_place_of_a_list(tmp_path):
    record = {"topic": 7, "query": None, "documents": "Owls\0hunt.\n\n...", "models": "Owls."}
    (topic,) = read_corpus(lines(tmp_path / "c.jsonl", record))
    assert (topic.name, topic.query, topic.models) == ("7", "", {"1": "Owls."})
    assert [sentence.text for sentence in topic.sentences] == ["Owls hunt."]


def test_a_folder_of_text(fixtures):
    (topic,) = read_corpus(fixtures / "articles", query="Why?")
    assert (topic.name, topic.query, topic.budget) == ("articles", "Why?", Budget(250, "words"))
    assert topic.sentences[1].text == "Its members met in the school hall on Friday."
    assert "losses" in [each.name for each in read_corpus(fixtures / "articles")]
    with pytest.raises(InputError, match="give its folder"):
        read_corpus(fixtures / "articles" / "losses.txt")
    with pytest.raises(InputError, match="its own queries"):
        read_corpus(fixtures / "questions.json", query="Why?")


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (RECORD, "both line 1 and line 2"),
        ({"topic": "u", "query": ""}, "line 2: no field documents"),
        (RECORD | {"topic": None}, 'line 2: "topic"'),
        (RECORD | {"topic": "u", "documents": [3]}, 'line 2: "documents" holds 3'),
        (RECORD | {"topic": "u", "models": [None]}, 'line 2: "models" holds None'),
        (RECORD | {"topic": "u", "documents": [{"text": "", "date": "1/2/24"}]}, "date 1/2/24"),
    ],
)
def test_mistakes_name_their_line(second, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_corpus(lines(tmp_path / "c.jsonl", RECORD, second))


def test_a_folder_of_news_loses_its_datelines(tmp_path):
    (tmp_path / "story.txt").write_text("PORT AVERIL (AP) -- The ferry sailed at noon.")
    (topic,) = read_corpus(tmp_path, query="")
    assert topic.sentences[0].text == "The ferry sailed at noon."


@pytest.mark.filterwarnings("ignore:data has 1 empty cell")
def test_a_frame_with_any_columns():
    frame = pandas.DataFrame(
        {
            "id": ["b", "a"],
            "body": ["Owls hunt.<n>Mice hide", "Rain fell."],
            "gold": ["Owls do.", None],
        }
    ).assign(ask=["Who hunts?", None])
    options = {"sources": "body", "models": "gold", "queries": "ask", "topic_field": "id"}
    a, b = read_corpus(frame, **options)
    assert (a.name, a.query, a.models, b.query) == ("a", "", {}, "Who hunts?")
    assert [each.text for each in b.sentences] == ["Owls hunt.", "Mice hide"]
    assert [*b.models.values()] == ["Owls do."]
    with pytest.raises(InputError, match="give --sources"):
        read_corpus(frame)


def test_texts_in_memory():
    texts = ["Owls hunt. Mice hide.", "Rain fell."]
    for topics in read_corpus(texts), read_corpus(sources=texts):
        assert [(topic.name, len(topic.sentences)) for topic in topics] == [("1", 2), ("2", 1)]


def test_records_need_no_query_and_may_be_a_spreadsheet(tmp_path):
    (tmp_path / "c.csv").write_text("key,documents\nt,\"['Owls hunt.', 'Mice hide.']\"\n")
    (topic,) = read_corpus(tmp_path / "c.csv", topic_field="key")
    assert (topic.name, topic.query, len(topic.documents)) == ("t", "", 2)


def test_one_budget_only(fixtures):
    with pytest.raises(InputError, match="one of the two"):
        read_corpus(fixtures / "corpus.jsonl", max_words=9, max_sentences=1)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["text", "date", "name"]), inner)
    ),
    max_leaves=5,
)


@given(st.dictionaries(st.sampled_from([*RECORD, "models", "title", "type"]), values, max_size=2))
def test_any_record_gives_topics_or_a_clear_error(tmp_path_factory, fields):
    with suppress(InputError):
        (topic,) = read_corpus(lines(tmp_path_factory.getbasetemp() / "any.jsonl", RECORD | fields))
        assert all(len(each.text.splitlines()) == 1 for each in topic.sentences)
