"""One table with a column for each system, in every container."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import evalkit
from evalkit import InputError, Notice
from evalkit.formats import delimited, frames, json_records
from evalkit.readers.campaigns import read_sources

COLUMNS = {
    "id": [7, 10, 8],
    "document": ["Owls hunt mice at night.", 'Snow, "lots",\nfell.', "Très tôt."],
    "reference": ["Owls hunt mice.", "Snow fell.", "Très tôt."],
    "gpt-4.1": ["Owls hunt.", "Snow\tfell\nhard.", "Très tard."],
    "llama": ["Mice hunt owls.", None, "- tôt"],
}
SIDES = {"peers": ["gpt-4.1", "llama"], "models": "reference", "sources": "document"}


class Dataset:
    """As much of Hugging Face's as gives columns by name."""

    column_names = tuple(COLUMNS)

    def __len__(self):
        return 3

    def __getitem__(self, name):
        return COLUMNS[name]


def saved(name, method, **options):
    def save():
        getattr(pd.DataFrame(COLUMNS), method)(name, **options)
        return name

    return save


CONTAINERS = {
    "csv": saved("t.csv", "to_csv"),
    "tsv": saved("t.tsv", "to_csv", sep="\t", index=False),
    "gz": saved("t.csv.gz", "to_csv", index=False),
    "json": saved("t.json", "to_json", orient="records"),
    "json by columns": saved("t.json", "to_json"),
    "jsonl": saved("t.jsonl.gz", "to_json", orient="records", lines=True),
    "parquet": saved("t.parquet", "to_parquet"),
    "xlsx": saved("t.xlsx", "to_excel", startrow=2, startcol=1),
    "pandas": lambda: pd.DataFrame(COLUMNS).astype({"id": float}),
    "pandas with an index": lambda: pd.DataFrame(COLUMNS).convert_dtypes().set_index("id"),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "arrow": lambda: pa.table(COLUMNS),
    "dataset": Dataset,
    "dictionary": lambda: COLUMNS,
    "records": lambda: pd.DataFrame(COLUMNS).to_dict("records"),
}


def texts(campaign):
    return {
        topic.name: (
            dict(zip(topic.systems, topic.peers, strict=True)),
            topic.models,
            topic.sources,
        )
        for topic in campaign.by_topic()
    }


@pytest.mark.parametrize("container", CONTAINERS)
def test_every_container_gives_the_same_texts(write, monkeypatch, container):
    for module in (delimited, frames, json_records):
        monkeypatch.setattr(module, "BATCH", 2)
    monkeypatch.setattr(frames, "_FRAME_BATCH", 2)
    with pytest.warns(Notice, match="1 empty cell, left out as missing: 1 in llama"):
        read = evalkit.read_campaign(data=CONTAINERS[container](), topic_field="id", **SIDES)
    assert read.topics == ["7", "8", "10"]
    assert texts(read) == {
        str(topic): ({"gpt-4.1": gpt} | ({"llama": llama} if llama else {}), [model], [source])
        for topic, source, model, gpt, llama in zip(*COLUMNS.values(), strict=True)
    }


def test_the_command(write, run):
    line = "score", CONTAINERS["parquet"](), "--metrics", "rouge-1", "--per-summary"
    out = run(*line, "--predictions", "gpt-4.1,llama", "--references", "reference", "-o", "s.csv")
    assert "1 in llama" in out.stderr
    found = pd.read_csv("s.csv").set_index(["system", "topic"])["rouge-1-f"]
    assert found["gpt-4.1"].to_dict() == pytest.approx({1: 0.8, 2: 0.8, 3: 0.5})
    assert found["llama"].to_dict() == pytest.approx({1: 1, 3: 2 / 3})
    line = "score", CONTAINERS["csv"](), "--peers", "llama", "--models", "reference"
    assert "part of the input" in run(*line, "-o", "t.csv", code=2).stderr


@pytest.mark.parametrize("container", ["csv", "jsonl", "parquet", "xlsx", "polars"])
def test_a_wrong_column_lists_the_right_ones(write, container):
    with pytest.raises(
        InputError, match=r"no field gpt: .*id, document, reference, gpt-4.1, llama"
    ):
        evalkit.score(data=CONTAINERS[container](), peers="gpt,llama", models="reference")


def test_a_row_without_a_model_or_a_peer_is_left_out_aloud():
    data = {"a": ["One.", "Two.", " ", "NA"], "ref": ["One.", np.nan, "Three.", "Four."]}
    with pytest.warns(Notice) as notices:
        assert evalkit.read_campaign(data=data, peers="a", models="ref").topics == ["1"]
    assert [str(notice.message) for notice in notices] == [
        "data has 3 empty cells, left out as missing: 2 in a, 1 in ref",
        "left out for lack of models: 1 topic, 2",
        "no peer is given for 2 topics with models: 3, 4",
    ]


def test_a_row_for_each_system():
    data = {"id": [1, 1, 2, 2], "llm": [*"abab"], "out": [*"WXYZ"], "ref": [*"UUVV"]}
    fields = {"topic_field": "id", "system_field": "llm"}
    assert texts(evalkit.read_campaign(data=data, peers="out", models="ref", **fields)) == {
        "1": ({"a": "W", "b": "X"}, ["U"], []),
        "2": ({"a": "Y", "b": "Z"}, ["V"], []),
    }
    with pytest.raises(InputError, match="two peers by out, in data, row 1 and data, row 2"):
        evalkit.read_campaign(data=data, peers="out", models="ref", topic_field="id")


CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Frost came early this year."},
    {"role": "assistant", "content": "A draft."},
    {"role": "assistant", "content": "Frost came."},
]
PARTS = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Frost came."}]
NESTED = {
    "doc_id": 0,
    "target": "Frost came early.",
    "filtered_resps": ["Frost came."],
    "resps": [["Frost came."]],
    "response": {"body": {"choices": [{"message": CHAT[-1]}]}},
    "messages": CHAT,
    "reply": {"role": "assistant", "content": PARTS},
    "shared": [{"from": "human", "value": "Hi there."}, {"from": "gpt", "value": "Frost came."}],
}


@pytest.mark.parametrize("name", ["t.jsonl", "t.csv", "t.parquet"])
@pytest.mark.parametrize(
    "field",
    [
        *("filtered_resps", "resps", "messages", "messages.-1.content", "reply", "shared"),
        *("response.body.choices.0.message.content", "response.body.choices.0.message"),
    ],
)
def test_nested_texts(write, rouge1, name, field):
    write({"t.jsonl": json.dumps(NESTED)})
    pd.DataFrame([NESTED]).to_csv("t.csv")
    pd.DataFrame([NESTED]).to_parquet("t.parquet")
    assert rouge1(data=name, peers=field, models="target", topic_field="doc_id") == {"0": 0.8}
    fields = {"text_field": f"{field},target", "topic_field": "doc_id"}
    assert rouge1(peers=name, models=name, **fields) == {"0": 0.8}


def test_mistakes_in_nested_texts():
    read = evalkit.read_campaign(data=[NESTED], peers="target", sources="messages")
    assert read.sources.texts() == ["Frost came early this year."]
    with pytest.raises(
        InputError, match=r"its fields are .*response.body.choices.0.message.content"
    ):
        evalkit.read_campaign(data=[NESTED], peers="response.choices.0.text")
    with pytest.raises(InputError, match="no message by the assistant"):
        evalkit.read_campaign(data={"chat": [CHAT[:2]]}, peers="chat")
    with pytest.raises(InputError, match="holds 2 texts"):
        evalkit.read_campaign(data={"best": [["Owls hunt.", "Mice hide."]]}, peers="best")
    with pytest.raises(InputError, match="holds a number"):
        evalkit.read_campaign(data=[NESTED], peers="doc_id")


def test_a_folder_of_peers_beside_a_tables_columns(write):
    write({f"out/lead/{topic}.txt": "Lead." for topic in (7, 8, 10)} | {"gpt-4.1/x": ""})
    sides = {"peers": "out,gpt-4.1", "models": "reference", "topic_field": "id"}
    read = evalkit.read_campaign(data=CONTAINERS["csv"](), **sides)
    assert texts(read)["8"] == ({"gpt-4.1": "Très tard.", "lead": "Lead."}, ["Très tôt."], [])


def test_a_corpus_has_no_peers(write):
    with pytest.warns(Notice, match="1 in llama"):
        corpus = read_sources("document", "llama", data=COLUMNS)
    assert [topic.models for topic in corpus.by_topic()] == [["Mice hunt owls."], [], ["- tôt"]]
    write({"s/a.txt": "U", "s/b.txt": "V", "m/a.txt": "W", "s.txt": "U\nV\n\n"})
    assert [topic.models for topic in read_sources("s", "m").by_topic()] == [["W"], []]
    assert read_sources("s.txt").topics == ["1", "2"]


def test_a_campaign_is_data_too():
    campaign = evalkit.read_campaign(predictions=["Owls hunt."], references=["Owls hunt mice."])
    assert evalkit.score(campaign, metrics="rouge-1")["rouge-1-f"] == 0.8
    assert evalkit.read_campaign(data=campaign, pyramids="auto").pyramids == "auto"
    with pytest.raises(InputError, match="leave out peers"):
        evalkit.score(campaign, peers=["Snow."])


@pytest.mark.parametrize("name", ["t.parquet", "t.xlsx"])
def test_a_damaged_file(write, name):
    write({name: "a,b\n1,2\n"})
    with pytest.raises(InputError, match=f"{name} cannot be read as"):
        evalkit.read_campaign(data=name, peers="a")
    with pytest.raises(InputError, match="cannot read no"):
        evalkit.read_campaign(data=f"no{name}", peers="a")


def test_ids_that_do_not_name_the_topics(write, run):
    with pytest.warns(Notice, match="to name them by id"):
        assert evalkit.read_campaign(COLUMNS, peers="reference").topics == ["1", "2", "3"]
    write({f"out/{row}.txt": "Lead." for row in (1, 2)} | {"a.txt": "x", "b.txt": "y"})
    table = {"id": ["b", "a"], "ref": ["One.", "Two."]}
    assert evalkit.read_campaign(table, peers="out", models="ref").models.texts() == table["ref"]
    with pytest.raises(InputError, match="--topic-field id"), pytest.warns(Notice):
        evalkit.read_campaign(table | {"id": [2, 1]}, peers="out", models="ref")
    globbed = run("score", "--peers", "a.txt", "b.txt", "--models", "a.txt", code=2)
    assert "repeat the option" in globbed.stderr


@pytest.mark.parametrize("peers", [{"a": {"x": "Owls hunt.", "y": "Snow."}}, "a"])
def test_a_row_without_a_model_is_left_out_wherever_its_peers_are(write, peers):
    write({"t.csv": "topic,m,d\nx,Owls hunt.,Owls.\ny,,Snow.\n", "a/x.txt": "A", "a/y.txt": "B"})
    with pytest.warns(Notice) as notices:
        assert evalkit.read_campaign("t.csv", peers=peers, models="m", sources="d").topics == ["x"]
    assert [str(one.message) for one in notices[1:]] == ["left out for lack of models: 1 topic, y"]


@pytest.mark.parametrize("options", [{}, {"system_field": "llm"}])
def test_a_row_for_each_system_needs_its_topics(write, options):
    write({"t.csv": "id,llm,p,m\nx,a,A.,Owls.\nx,b,B.,Owls.\ny,a,C.,Snow.\ny,b,D.,Snow.\n"})
    with pytest.raises(InputError, match="give --topic-field id, and --system-field"):
        evalkit.read_campaign("t.csv", peers="p", models="m", **options)


def test_a_column_with_a_comma_in_its_name(write, rouge1):
    write({"t.csv": '"gpt (t=0, p=1)","llama, big",m\nOwls hunt.,Snow.,Owls hunt.\n'})
    assert rouge1(data="t.csv", peers="gpt (t=0, p=1)", models="m") == {"1": 1}
    with pytest.raises(InputError, match="rename the field 'llama, big'"):
        rouge1(data="t.csv", peers="llama, big", models="m")


def test_an_error_of_excel_is_a_missing_summary(write, rouge1):
    write({"t.csv": "p,m\n#NAME?,Snow fell.\nOwls hunt.,Owls hunt.\n"})
    with pytest.warns(Notice):
        assert rouge1(data="t.csv", peers="p", models="m") == {"2": 1}


@pytest.mark.parametrize(
    "thought", [{"type": "thinking", "thinking": "Be brief."}, {"thought": True, "text": "Hm, so."}]
)
def test_the_parts_of_a_message_without_its_thoughts(rouge1, thought):
    row = {"p": [thought, {"type": "text", "text": "Owls hunt."}], "m": "Owls hunt."}
    assert rouge1(data=[row], peers="p", models="m") == {"1": 1}


def test_json_that_pandas_split(write, rouge1):
    pd.DataFrame({"p": ["Owls hunt."], "m": ["Owls fly."]}).to_json("t.json", orient="split")
    assert rouge1(data="t.json", peers="p", models="m") == {"1": 0.5}


@pytest.mark.parametrize("side", ["peers", "models"])
def test_a_file_beside_a_column_must_have_the_same_rows(write, side):
    write({"t.csv": "id,p,m\nx,Owls.,Owls hunt.\ny,Snow.,Snow fell.\n", "short.txt": "Snow.\n"})
    write({"turned.csv": "id,text\ny,Snow.\nx,Owls.\n"})
    sides = {"peers": "p", "models": "m"}
    for file, cure in {"short.txt": "same number", "turned.csv": "--topic-field id"}.items():
        with pytest.raises(InputError, match=cure):
            evalkit.read_campaign("t.csv", **sides | {side: [sides[side], file]})


@pytest.mark.parametrize(
    ("peers", "cure"),
    [("ids.txt", "add the line topic"), ("log.txt", "decoder's log"), ("a,b", "once for each")],
)
def test_what_is_almost_a_table_is_told_the_cure(write, peers, cure):
    write({"ids.txt": "1\tOwls.\n2\tSnow.\n", "log.txt": "S-0\tCold.\nH-0\t-0.4\tFrost.\n"})
    with pytest.raises(InputError, match=cure):
        evalkit.read_campaign(peers=peers, models=["Owls hunt.", "Snow fell."])


@pytest.mark.parametrize("side", ["peers", "models", "sources"])
def test_tables_matched_by_position_must_be_sorted_alike(write, side):
    rows = [f"q{at},Owls hunt {at}.\n" for at in range(600)]
    orders = {"a": rows, "same": rows, "turned": rows[::-1]}
    write({f"{name}.csv": "".join(["id,text\n", *order]) for name, order in orders.items()})

    def read(other):
        sides = dict.fromkeys(["peers", "models"], ["Owls hunt."] * 600)
        if side == "sources":
            return evalkit.read_campaign(**sides | {"models": "a.csv", "sources": other})
        return evalkit.read_campaign(**sides | {side: [Path("a.csv"), Path(other)]})

    assert len(read("same.csv").topics) == 600
    with pytest.raises(InputError, match="id in different orders: give --topic-field id"):
        read("turned.csv")
