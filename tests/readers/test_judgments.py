import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalkit import InputError, Notice
from evalkit.readers.judgments import read_rows
from evalkit.scoring.gathering import gather, ratings
from evalkit.scoring.stored import read_judgments

NIST = """Topic
|   Assessor
|   |   Summarizer (human=A..J)
|   |   |   Quality Question Number
|   |   |   |   Quality Score (1 = worst)
|   |   |   |   |
D9901\tA\t01\t1\t3
D9901\tB\t01\t1\t4
D9901\tA\t01\t2\t5
D9901\tA\tC\t1\t1
"""


def read_score_tables(path, judgments=False):
    return [gather(rows, judgments) for rows in read_rows(path)]


@pytest.fixture
def read(tmp_path):
    def read(text, name="table.csv", judgments=True):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_score_tables(tmp_path / name, judgments)[0]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "system,topic,q\n01,NA,0.5\n01,1e3,\n1,NA,2\n",
        "My study\n\nSystem;Topic;q\n01;NA;0,5\n;;\n01;1e3;NA\n1;NA;2\n",
        "system\ttopic\tq\tcomment\n01\tNA\t50%\tfine\n01\t1e3\tn/a\t\n1\tNA\t2\tgood\n",
        ",system,topic,q,scus,q-low,q-high\n0,01,NA,.5,1,0,1\n1,01,1e3,-,1,0,1\n2,1,NA,2,1,0,1\n",
        '{"system":"01","topic":1e3}\n{"system":"01","topic":"NA","q":0.5,"ok":"good"}\n'
        '{"system":1,"topic":"NA","q":2,"ok":"poor"}\n',
    ],
)
def test_tables_as_people_save_them(read, text):
    table = read(text, "table.txt")
    assert (table.systems, table.topics) == (["01", "1"], ["1e3", "NA"])
    np.testing.assert_equal(dict(table.columns), {"q": np.array([[np.nan, 0.5], [np.nan, 2]])})


@pytest.mark.parametrize(
    "text, message",
    [
        ("system,q\na,1\nb,2\nc,3?\n", r"line 4: q is '3\?', not a number"),
        ("system,q\na,1\nb,inf\n", "line 3: q is infinite"),
        ('system,q\na,"1,234"\n', "decimals or thousands"),
        ("system;q\na;1.234\nb;0,5\n", "one decimal mark"),
        ("system,topic,q\na,1,1\nmean,,2\n", "line 3: no topic"),
        ("system,topic,q\na,1,1\na,1,2\n", "line 2 and line 3 are both for system a, topic 1"),
        ("system,topic,scus\na,1,1\n", "no scores"),
        ("system,q\n", "no rows"),
        ("system,q,is_author\na,1,maybe\n", "true or false"),
        ('{"format": 2, "rows": [{"system": "a", "q": 1}]}', "format 2"),
        (NIST + "D9902 A 2\n", "line 11: 3 cells"),
    ],
)
def test_mistakes_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "table.txt", judgments=False)


def test_people_are_averaged_and_questions_are_not(read):
    table = read(NIST)
    assert table.systems == ["1", "C"]
    assert table.is_author.tolist() == [[False], [True]]
    expected = {"quality-1": np.array([[3.5], [1]]), "quality-2": np.array([[5], [np.nan]])}
    np.testing.assert_equal(dict(table.columns), expected)
    assert list(read("system,aspect,score\na,focus,1\na,form,2\n").columns) == ["focus", "form"]
    queries = "system,topic,question,score\na,1,Why?,1\na,2,When?,2\n"
    assert list(read(queries).columns) == ["score"]
    with pytest.warns(Notice, match="line 2 and line 3"):
        assert read("system,q\na,1\na,2\n").columns["q"] == 1.5


def test_a_table_of_means_keeps_its_intervals(read):
    table = read("system,topics,q,q-low,q-high\nb,9,5,4,6\na,9,2,1,3\n")
    assert list(table.columns) == ["q"]
    assert table.ends["q"].tolist() == [[1, 3], [4, 6]]


def test_labels(tmp_path):
    (tmp_path / "a.label").write_text("1\t0\t0\t0\n\n1\t1\n")
    (tmp_path / "b.label").write_text("1\t1\t0\t0\n0\n0\t1\n\n")
    (table,) = read_score_tables(tmp_path)
    np.testing.assert_equal(table.columns["litepyramid"], [[0.25, np.nan, 1], [0.5, 0, 0.5]])
    (tmp_path / "c.label").write_text("1\n")
    with pytest.raises(InputError, match=r"c\.label has 1 line and .*b\.label has 4"):
        read_score_tables(tmp_path)


def test_nist_tables_as_they_are(data):
    folder = data / "duc2006" / "manual"
    tables = read_score_tables(folder)
    assert [name for table in tables for name in table.columns] == [
        "content-responsiveness",
        *(f"quality-{question}" for question in range(1, 6)),
        "overall-responsiveness",
    ]
    assert all(table.is_author.sum() == 200 for table in tables)
    (published,) = read_score_tables(folder / "2006_modified_scores.txt")
    assert published.columns["manpan2"].shape == (22, 20)
    assert not np.isnan(published.columns["manpan2"]).any()


PIECES = [*',;\t\n|"{}[]: 01-.%', "system", "topic", "question", "is_author", "D0601", "q", "nan"]


@pytest.mark.filterwarnings("ignore::evalkit.Notice")
@given(
    st.sampled_from(["", "system,topic,q\n", "system;q\na;", '{"system":"a","q":', NIST]),
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join),
    st.sampled_from(["any.txt", "any.label"]),
)
def test_any_file_gives_a_table_or_a_clear_error(tmp_path_factory, start, rest, name):
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(start + rest)
    with contextlib.suppress(InputError):
        (table,) = read_score_tables(path, judgments=True)
        assert {values.shape for values in table.columns.values()} == {table.is_author.shape}


def test_booleans_and_lists_of_ratings_are_judgments(read):
    table = read(
        '{"system":"a","ok":true,"q":[1,2,6]}\n{"system":"b","ok":false,"q":[4]}', "t.jsonl"
    )
    assert {name: found.ravel().tolist() for name, found in table.columns.items()} == {
        "ok": [1, 0],
        "q": [3, 4],
    }


@pytest.mark.parametrize("title", ["ArticleID", "doc_id", "Story", "Nr."])
def test_topics_under_another_name(write, title):
    write({"h.csv": f"{title},System,CoherenceRating\n7,a,2\n7,b,4\n7,c,3\n"})
    with pytest.raises(InputError, match=f"--topic-field {title}"):
        read_judgments("h.csv")
    (table,) = read_judgments("h.csv", topic_field=title)
    assert (table.topics, table.measures) == (["7"], ["CoherenceRating"])
    assert table["CoherenceRating"].ravel().tolist() == [2, 4, 3]


def test_a_column_that_crosses_the_systems_names_topics_and_a_row_number_does_not(read):
    with pytest.raises(InputError, match="--topic-field Story"):
        read("System,Story,q\na,7,1\nb,7,1\na,8,2\nb,8,5\n")
    assert read("id,system,q,r\n1,a,5,1\n2,b,5,2\n").measures == ["q", "r"]
    assert read("system,topic,BatchID,q\na,1,9,5\n").measures == ["q"]


@pytest.mark.parametrize("name", ["h.jsonl", "h.parquet", "h.csv", "h.xlsx", None])
def test_raters_nested_as_in_summeval(write, name):
    experts, turkers = [{"relevance": 1}, {"relevance": 2}], [{"relevance": 5}] * 3
    record = {"id": "dm-7", "model_id": "M1", "references": ["Owls hunt.", "Mice hide."]}
    frame = pd.DataFrame([record | {"expert_annotations": experts, "turker_annotations": turkers}])
    frame.to_json("h.jsonl", orient="records", lines=True)
    frame.to_parquet("h.parquet"), frame.to_csv("h.csv"), frame.to_excel("h.xlsx")
    fields = {"topic_field": "id", "system_field": "model_id"}
    (table,) = read_judgments(name or frame, **fields)
    assert (table.systems, table.topics) == (["M1"], ["dm-7"])
    assert {name: table[name].item() for name in table} == {
        "relevance": 1.5,
        "turker_annotations.relevance": 5,
    }
    (rows,) = read_rows(name or frame, **fields)
    np.testing.assert_equal(ratings(rows).columns["relevance"], [1, 2, np.nan])


def test_yes_and_no_are_numbers_and_other_words_are_named(read):
    assert read("system,ok\na,Yes\nb,no\nc,\n")["ok"][:2].ravel().tolist() == [1, 0]
    with pytest.warns(Notice, match="holds words: ok"):
        assert read("system,ok,q\na,yes,1\nb,no,2\nc,unsure,3\n").measures == ["q"]


def test_ratings_need_no_system(write):
    write({"h.csv": "A study\nitem,rater,grade\n1,x,good\n1,y,bad\n2,x,good\n2,y,\n"})
    rated = ratings(*read_rows("h.csv", topic_field="item", needs_system=False))
    assert (rated.topic.tolist(), rated.grades) == (
        [0, 0, 1, 1],
        {"grade": ["good", "bad", "good", ""]},
    )


def test_directions_and_comparable_systems_are_kept_in_the_rows(read):
    told = '"{""errors"": false}"'
    table = read(
        f"system,errors,is_comparable,higher_is_better\nb,1,false,{told}\na,2,true,{told}\n",
        judgments=False,
    )
    assert (table.measures, table.kinds["errors"].higher_is_better) == (["errors"], False)
    assert table.is_comparable.tolist() == [True, False]
    with pytest.raises(InputError, match="higher_is_better is 'down'"):
        read("system,errors,higher_is_better\na,1,down\n", judgments=False)


def test_a_column_named_judge_is_a_score_unless_it_may_name_people(read):
    table = "system,judge,q\na,1,5\nb,2,4\n"
    assert read(table, judgments=False).measures == ["q", "judge"]
    assert read(table.replace("a,1", "a,0.5")).measures == ["q", "judge"]
    with pytest.warns(Notice, match="who judged"):
        assert read(table).measures == ["q"]
