"""Input that could be scored without a word, and wrongly: it is read right, or refused."""

import gzip
import json
import unicodedata
import warnings

import numpy as np
import pandas as pd
import pytest

import evalkit
from evalkit import InputError, Notice

OWLS, MICE = "Owls hunt mice.", "Mice hide."


@pytest.mark.parametrize(
    "table",
    [
        "topic\ttext\n1\t{}\n",
        "Run 7\n\nTopic;Text\r\n1;{}\r\n",
        '"topic","text"\n1,"{}"',
        "text\n{}\n",
        "topic, text\n1, {}\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.filterwarnings("ignore::evalkit.Notice")
def test_a_table_saved_as_txt(write, rouge1, table, encoding):
    sides = {"p.txt": "Owls hunt.", "m.txt": "Snow fell."}
    write({name: table.format(text).encode(encoding) for name, text in sides.items()})
    assert rouge1(peers="p.txt", models="m.txt") == {"1": 0}


@pytest.mark.parametrize(
    "table", ["id\tsummary\n1\tA b.\n", "1\tA b.\n2\tC d.\n", "summary\nA b\n"]
)
def test_a_table_with_other_columns_is_not_scored_as_lines(write, table):
    write({"p.txt": table, "m.txt": table})
    with pytest.raises(InputError, match=r"no field text.*--text-field|no header: add the line"):
        evalkit.score(peers="p.txt", models="m.txt")


@pytest.mark.parametrize(
    "text",
    [
        "Owls, mice and the text, all hunt\nSo, it goes",
        "Owls hunt.\tMice hide.\nSnow fell.\tPipes burst.",
        "<gap> opens\n[Music] plays",
        '["Run," she said] and ran\n{curly} words',
        "source|said|subj\nowls|1,000|num",
        "1,000 owls hunt\n2,000 mice hide",
    ],
)
def test_prose_that_only_looks_odd_is_prose(write, rouge1, text):
    write({"p.txt": text, "m.txt": text, "p/t.txt": text, "m/t.txt": text})
    assert rouge1(peers="p.txt", models="m.txt") == {"1": 1, "2": 1}
    assert rouge1(peers="p", models="m") == {"t": 1}


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Výbor schválil změnu rozpočtu, řekl předseda."),
        ("cp1251", "Комитет одобрил изменение бюджета."),
        ("cp1252", "„Fuß“ war"),
        ("cp1252", "The café’s “menu” is naïve"),
        ("cp1250", "Děti šly do školy."),
        ("cp1253", "Η επιτροπή ενέκρινε τον προϋπολογισμό."),
        ("cp1254", "Başkan, komitenin bütçe değişikliğini onayladığını söyledi."),
        ("cp1255", "הוועדה אישרה את התקציב"),
        ("cp1256", "وافقت اللجنة على الميزانية"),
        ("cp1257", "Komitetas patvirtino biudžeto pakeitimą, sakė pirmininkas."),
        ("cp932", "委員会は予算を承認した。"),
        ("gbk", "委员会批准了预算。"),
        ("utf-16", "Owls hunt."),
        ("utf-16-le", "Owls hunt mice."),
    ],
)
def test_other_encodings_are_read_and_named(write, encoding, text):
    write({"p.txt": text.encode(encoding), "m.txt": text})
    with pytest.warns(Notice, match=r"p.txt: not UTF-8, so read as"):
        assert evalkit.read_campaign(peers="p.txt", models="m.txt").peers.texts() == [text]


def test_the_encoding_that_is_named_is_for_the_files_that_are_not_utf8(write, run):
    write({"p/a.txt": "Řeč".encode("cp852"), "p/b.txt": "Žár".encode("cp852")})
    write({"m/a.txt": "Řeč", "m/b.txt": "Žár"})
    line = "score", "--peers", "p", "--models", "m", "--metrics", "rouge-1", "--format", "csv"
    result = run(*line, "--per-summary", "--encoding", "cp852")
    assert result.stdout.count("1.0,1.0,1.0") == 2
    assert result.stderr.count("read as cp852") == 1
    assert "unknown encoding" in run(*line, "--encoding", "klingon", code=2).stderr
    assert "not text in ascii" in run(*line, "--encoding", "ascii", code=2).stderr


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "utf-32"])
@pytest.mark.filterwarnings("ignore::evalkit.Notice")
def test_a_file_with_only_a_byte_order_mark_is_empty(write, encoding):
    write({"p/t.txt": "".encode(encoding), "m/t.txt": OWLS})
    assert evalkit.read_campaign(peers="p", models="m").peers.texts() == [""]


@pytest.mark.parametrize(
    "cell",
    [
        (OWLS, MICE),
        [OWLS, None, MICE, float("nan")],
        [np.str_(OWLS), np.str_(MICE)],
        np.array([OWLS, None, MICE], object),
        [np.array([OWLS, MICE], object)],
        {"A": OWLS, "B": MICE},
        [{"text": OWLS, "score": -0.5}, {"summary_text": MICE}],
        json.dumps([OWLS, MICE]),
    ],
)
def test_the_texts_in_a_cell_that_pandas_wrote(write, cell):
    pd.DataFrame({"topic": [1], "text": [cell]}).to_csv("m.csv")
    assert evalkit.read_campaign(peers=["x"], models="m.csv").models.texts() == [OWLS, MICE]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ({"summary": OWLS, "lang": "en"}, r"keys summary, lang.*\.summary"),
        ({"error": "Rate limit reached"}, "keys error"),
        ([101, 2023], "a number"),
        ("['Owls hunt.' ... 'Mice hide.']", "not a text"),
        (b"Owls hunt.", "not a text"),
        ([None, OWLS, pd.NA], "not a text"),
        ((OWLS, object), "not a text"),
        ("[Choice(text='Owls hunt.')]", "not a text"),
        (["Owls", "hunt"], "list of tokens"),
    ],
)
def test_a_cell_whose_texts_are_in_doubt(write, cell, message):
    pd.DataFrame({"topic": [1], "text": [cell]}).to_csv("m.csv")
    with pytest.raises(InputError, match=f"m.csv, line 2: text .*{message}"):
        evalkit.score(peers=["x"], models="m.csv")


@pytest.mark.parametrize(
    "text",
    [
        "(Reuters) Owls hunt (again)",
        '("Run")',
        "[Music]",
        "('Tis so, he said)",
        "f(x=1) is 2.",
        "{a} b {c}",
    ],
)
def test_a_text_in_brackets_is_a_text(text):
    read = evalkit.read_campaign(data={"a": [text], "b": [OWLS]}, peers="a", models="b")
    assert read.peers.texts() == [text]


@pytest.mark.parametrize(
    "tokens",
    [
        ["Owls", "hunt"],
        ["▁Ow", "ls", " hunt", "in", "New York", "."],
        ["Совы", "охотятся"],
        ["北京", "今天", "下", "大雪", "。"],
        ["コンピューター", "が", "壊れた"],
        ["นกฮูก", "ล่า", "หนู"],
    ],
)
def test_a_list_of_tokens_is_refused(write, tokens):
    write({"m.jsonl": json.dumps({"topic": 1, "text": tokens})})
    for models in ([tokens], {1: tokens}, "m.jsonl"):
        with pytest.raises(InputError, match="list of tokens"):
            evalkit.score(peers=[OWLS], models=models)
    with pytest.raises(InputError, match="list of tokens"):
        evalkit.score_one(peer=OWLS, models=tokens)


@pytest.mark.parametrize(
    "models",
    [
        ["北京今天下大雪", "北京下雪了"],
        ["下雪。", "大雪。"],
        ["นกฮูกล่าหนูตอนกลางคืน", "หนูซ่อนตัวจากนกฮูก"],
        ["Paris", "the capital"],
        {"A": "yes", "B": "no"},
    ],
)
def test_short_or_unspaced_models_are_models(models):
    assert len(evalkit.read_campaign(peers=[OWLS], models=[models]).models) == 2


@pytest.mark.parametrize(
    "content",
    [
        '["Owls hunt.", "Mice hide."]',
        "['Owls hunt.']",
        '[\n {"text": "Owls hunt."}\n]',
        '\n{"summary": "Owls hunt."}',
        "<!DOCTYPE html><html><body>Owls hunt.</body></html>",
        "<P>Owls hunt.</P>",
        r"{\rtf1\ansi Owls hunt.}",
        "topic\ttext\nc\tOwls hunt.",
    ],
)
@pytest.mark.parametrize("place", ["p/two/b.txt", "m/b.txt"])
def test_markup_anywhere_in_a_folder(write, content, place):
    write({f"{folder}/{topic}.txt": OWLS for folder in ("p/one", "p/two", "m") for topic in "ab"})
    write({place: content})
    with pytest.raises(InputError, match=f"{place} starts like"):
        evalkit.score(peers="p", models="m")
    with pytest.warns(Notice, match="scores as it is"):
        evalkit.score(peers="p", models="m", layout="folders,single")


def test_scus_with_a_column_of_ids(write):
    write({"scus.txt": "1\tOwls hunt mice.\tBees buzz.\n2\tSnow fell.\n"})
    found = evalkit.read_pyramids("scus.txt")
    assert [scu.label for scu in found["1"].scus] == ["Owls hunt mice.", "Bees buzz."]
    for lines in ("0\tOwls hunt.\n1\tSnow fell.", "storm\tOwls hunt.", "Owls hunt.\t3"):
        write({"scus.txt": lines})
        with pytest.raises(InputError, match="ids or weights"):
            evalkit.read_pyramids("scus.txt")


def test_one_field_as_two_sides_and_one_option_twice(write, run):
    write({"run.csv": f"topic,text,gold\n1,{OWLS},{MICE}\n"})
    both = "score", "--peers", "run.csv", "--models", "./run.csv"
    for line in (
        both,
        (*both, "--text-field", "gold,Gold"),
        ("score", "run.csv", "--peers", "text,gold", "--models", "GOLD"),
        ("score", "run.csv", "--peers", "text", "--sources", "text"),
    ):
        assert "scored against itself" in run(*line, code=2).stderr
    twice = run(*both, "--text-field", "text", "--text-field", "gold", code=2)
    assert "give it once, as text,gold" in twice.stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.jsonl", '{"topic": 1, "text": "a"}\n{"topic": 2, "text": "a", "text": "b"}'),
        ("p.json", '[{"topic": 1, "text": "a", "more": {"text": 1, "text": 2}}]'),
    ],
)
def test_a_key_twice(write, name, content):
    write({name: content})
    with pytest.raises(InputError, match="the key 'text' twice"):
        evalkit.read_campaign(peers=name)


def test_tables_without_topics_are_matched_by_position_only_where_nothing_else_could(write, rouge1):
    write({"p.txt": f"{MICE}\nSnow.\n", "m.csv": f"id,summary\nb,{MICE}\na,{OWLS}\n"})
    assert rouge1(peers="p.txt", models="m.csv", text_field="summary") == {"1": 1, "2": 0}
    write({"p.csv": f"id,summary\na,{OWLS}\nb,{MICE}\n", "short.txt": MICE})
    with pytest.raises(InputError, match="--topic-field id"):
        rouge1(peers="p.csv", models="m.csv", text_field="summary")
    with pytest.raises(InputError, match=r"has 1 item but m.csv has 2"):
        rouge1(peers="short.txt", models="m.csv", text_field="summary")


def test_an_empty_cell_keeps_its_place_in_a_column(write, rouge1):
    write({"p.csv": f'text\n""\n{MICE}\n'})
    with pytest.warns(Notice):
        assert rouge1(peers="p.csv", models=[OWLS, MICE]) == {"1": 0, "2": 1}


def test_a_series_names_its_topics(rouge1):
    peers = pd.Series([OWLS, "Snow.", MICE], index=[1, 3, 2])
    models = pd.Series([OWLS, MICE, MICE], index=[1, 3, 2])
    expected = {"1": 1, "2": 1, "3": 0}
    for given in (models, models.sort_index(), models.to_dict(), models.tolist()):
        assert rouge1(peers=peers, models=given) == expected
        assert rouge1(peers={"one": peers}, models=given) == expected
    frame = pd.DataFrame({"p": peers, "m": models})
    assert rouge1(data=frame, peers="p", models="m") == expected


def test_a_series_that_only_counts_its_rows(write, rouge1):
    texts = pd.Series([OWLS, "Snow."])
    assert rouge1(peers=texts, models=texts) == {"1": 1, "2": 1}
    for models in (texts[::-1], {1: "Snow.", 0: OWLS}):
        assert rouge1(peers=texts, models=models) == {"0": 1, "1": 1}
    with pytest.raises(InputError, match="reset_index"):
        rouge1(peers=pd.concat([texts, texts]), models=[OWLS] * 4)
    write({"m.txt": f"{OWLS}\nSnow."})
    with pytest.raises(InputError, match="tolist"):
        rouge1(peers=texts.set_axis([2, 1]), models="m.txt")


def test_a_path_is_no_text(fixtures):
    path = str(fixtures / "models/storm.A.txt")
    for models in (path, [path], {"A": path}, "models/mistyped.txt"):
        with pytest.raises(InputError, match="name of a file"):
            evalkit.score_one(peer=OWLS, models=models)
    with pytest.raises(InputError, match="name of a file"):
        evalkit.score_one(peer=path, models=OWLS)
    for text in ("and/or", "See notes.txt", "Node.js"):
        assert evalkit.score_one(peer=text, models=text)["rouge-1-f"] == 1


def test_names_composed_and_decomposed(write, rouge1):
    apart = unicodedata.normalize("NFD", "café")
    write({f"p/{apart}.txt": OWLS, "m/café.A.txt": OWLS, "m.csv": f"topic,text\n{apart},{OWLS}"})
    for models in ("m", "m.csv", {"café": OWLS}):
        assert rouge1(peers="p", models=models) == {"café": 1}


def test_a_tsv_cell_with_a_tab_and_a_newline(write):
    texts = ["Owls\thunt\nmice.", "Snow\nfell\ttoday.", 'He said "no".']
    pd.DataFrame({"topic": [1, 2, 3], "text": texts}).to_csv("p.tsv", sep="\t", index=False)
    assert evalkit.read_campaign(peers="p.tsv").peers.texts() == texts


def test_compressed_files(write):
    files = {"bart.txt.gz": OWLS, "p/a.txt.gz": OWLS, "m.jsonl.gz": json.dumps({"text": MICE})}
    write({name: gzip.compress(text.encode()) for name, text in files.items()})
    read = evalkit.read_campaign(peers="bart.txt.gz", models="m.jsonl.gz")
    assert (read.peers.names, read.models.texts()) == (["bart"], [MICE])
    assert evalkit.read_campaign(peers="p").topics == ["a"]
    write({"cut.txt.gz": gzip.compress(OWLS.encode())[:-9], "not.txt.gz": OWLS})
    for name in ("cut.txt.gz", "not.txt.gz"):
        with pytest.raises(InputError, match=name):
            evalkit.read_campaign(peers=name)


def test_a_bioasq_submission(write, rouge1):
    golden = [{"id": "q", "ideal_answer": [OWLS], "snippets": [{"text": MICE}]}]
    write({"gold.json": json.dumps({"questions": golden})})
    write({"run.json": json.dumps({"questions": [{"id": "q", "ideal_answer": OWLS}]})})
    with warnings.catch_warnings(action="error"):
        assert rouge1(peers="run.json", models="gold.json") == {"q": 1}
    assert evalkit.read_campaign(peers="run.json", sources="gold.json").sources.texts() == [MICE]


@pytest.mark.parametrize("spell", [repr, json.dumps, lambda texts: repr((*texts, None))])
def test_models_that_came_back_from_a_csv_file_as_one_string(spell):
    cell = spell(["Owls hunt.", "Bees buzz."])
    assert evalkit.score_one(peer="Owls hunt.", models=cell)["rouge-1-p"] == 0.5
    scores = evalkit.score(peers=["Owls hunt."] * 2, models=[cell, '("Owls") hunt.'])
    assert scores["rouge-1-p"].tolist() == [[0.5, 1]]
