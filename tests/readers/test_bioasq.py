import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalkit.errors import InputError
from evalkit.formats.bioasq import is_bioasq, read_questions


def write(path, *questions, encoding="utf-8"):
    path.write_text(json.dumps({"questions": questions}, ensure_ascii=False), encoding)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_ideal_answers_as_a_list_a_text_or_missing(encoding, tmp_path):
    path = write(
        tmp_path / "q.json",
        {"id": "a", "ideal_answer": ["Café.", " ", "Tea."]},
        {"id": 7, "ideal_answer": "Milk."},
        {"id": "c", "snippets": None},
        encoding=encoding,
    )
    assert is_bioasq(path)
    found = {question.id: question.ideal_answers for question in read_questions([path])}
    assert found == {"a": ("Café.", "Tea."), "7": ("Milk.",), "c": ()}


def test_a_folder_in_natural_order(tmp_path):
    for name in ("10", "2"):
        write(tmp_path / f"{name}.json", {"id": name})
    (tmp_path / "README.txt").write_text("notes")
    (tmp_path / "._2.json").write_bytes(b"\0")
    assert [question.id for question in read_questions([tmp_path])] == ["2", "10"]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"id": "a"}, "both .*question 1 and .*question 2"),
        ({"body": "Why?"}, 'question 2 has no "id"'),
        ({"id": "b", "ideal_answer": [42]}, '"ideal_answer" is not text'),
        ({"id": "b", "snippets": ["Owls hunt."]}, "question 2, snippet 1"),
        ("Why?", "question 2 is not an object"),
    ],
)
def test_mistakes_name_their_place(question, message, tmp_path):
    with pytest.raises(InputError, match=message):
        list(read_questions([write(tmp_path / "q.json", {"id": "a"}, question)]))


def test_the_public_files(data):
    assert sum(bool(each.ideal_answers) for each in read_questions([data / "bioasq"])) == 1132


keys = st.sampled_from(["body", "type", "snippets", "text", "document", "ideal_answer"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner),
    max_leaves=5,
)


@given(st.dictionaries(keys, values, max_size=2))
def test_any_question_is_read_or_clearly_refused(tmp_path_factory, fields):
    path = write(tmp_path_factory.getbasetemp() / "any.json", {"id": "a", **fields})
    with suppress(InputError):
        (question,) = read_questions([path])
        texts = [question.body, *question.ideal_answers, *(s.text for s in question.snippets)]
        assert all(type(text) is str for text in texts)
