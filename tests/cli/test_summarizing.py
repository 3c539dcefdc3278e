import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from evalkit.cli.summarizing import EPILOG
from summarizers import SYSTEMS


@pytest.fixture
def questions(fixtures):
    return fixtures / "questions.json"


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_train_summarize_and_score(run, questions, tmp_path):
    model, peers = tmp_path / "model", tmp_path / "peers"
    run("train", questions, "--system", "svc-threshold", "-o", model)
    run("summarize", questions, "--model", model, "-o", peers)
    run("summarize", questions, "--system", "lead", "--max-sentences", 2, "-o", peers)
    assert (peers / "lead" / "q1.txt").read_text() == (
        "We enrolled 212 adults at nine clinics.\nHalf of them were given a placebo.\n"
    )
    lead, svc = rows(run("score", "--peers", peers, "--models", questions, "--format", "csv"))
    assert (lead["system"], svc["system"], svc["topics"]) == ("lead", "svc-threshold", "12")
    assert float(svc["rouge-su4-r"]) > float(lead["rouge-su4-r"])


def test_crossval_agrees_with_score_and_feeds_compare(run, questions, tmp_path):
    scores, peers = tmp_path / "scores.csv", tmp_path / "peers"
    options = ["--metrics", "rouge-2", "--no-stem", "--max-words", 20, "--format", "csv"]
    saving = ["--scores", scores, "--peers", peers]
    table = rows(
        run("crossval", questions, "--systems", "svr,lead", "--folds", 3, *options, *saving)
    )
    assert list(table[0]) == ["system", "measure", "mean", "sd", "folds"]
    assert len(table) == 6
    scored = rows(run("score", "--peers", peers, "--models", questions, *options))
    means = {row["system"]: row for row in scored}
    for row in table:
        assert float(row["mean"]) == pytest.approx(float(means[row["system"]][row["measure"]]))
    assert all(len(file.read_text().split()) <= 20 for file in peers.glob("*/*.txt"))
    (pair,) = rows(run("compare", scores, "--measure", "rouge-2-f", "--format", "csv"))
    first, second = (float(means[pair[side]]["rouge-2-f"]) for side in ("system", "other"))
    assert float(pair["difference"]) == pytest.approx(first - second)


ARTICLES = [
    (
        "Owls hunt voles. Voles hide from owls. Rain fell. Owls nest in barns.",
        "Owls nest in barns.",
    ),
    ("The dam burst. Water rose fast. The town fled. Nobody was hurt.", "The town fled the dam."),
]


@pytest.mark.parametrize("layout", ["table", "lines", "files", "records"])
def test_any_layout_that_score_reads(layout, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for side, texts in zip(("article", "gold"), zip(*ARTICLES, strict=True), strict=True):
        Path(f"{side}.txt").write_text("\n".join(texts))
        Path(side).mkdir()
        records = [{"topic": name, "text": text} for name, text in zip("ab", texts, strict=True)]
        Path(f"{side}.jsonl").write_text("\n".join(map(json.dumps, records)))
        for record in records:
            Path(side, record["topic"] + ".txt").write_text(record["text"])
    Path("news.csv").write_text("\n".join(map(",".join, [("article", "gold"), *ARTICLES])))
    *sources, models = {
        "table": ["news.csv", "--sources", "article", "gold"],
        "lines": ["--sources", "article.txt", "gold.txt"],
        "files": ["article", "gold"],
        "records": ["article.jsonl", "gold.jsonl"],
    }[layout]
    run("summarize", *sources, "--system", "lead", "-o", "out")
    assert min(Path("out/lead").iterdir()).read_text().split("\n")[2:] == ["Rain fell.", ""]
    run("train", *sources, "--models", models, "--system", "svc-top3", "-o", "model")
    options = ["--models", models, "--metrics", "rouge-1", "--format", "csv"]
    table = rows(run("crossval", *sources, *options, "--systems", "lead", "--folds", 2))
    (scored,) = rows(run("score", *sources[:1] * (layout == "table"), "--peers", "out", *options))
    # The leads hold 1 of the first model's 4 words, and all 5 of the second's.
    assert float(table[0]["mean"]) == float(scored["rouge-1-r"]) == (1 / 4 + 1) / 2


def test_a_missing_query_is_told(run, fixtures):
    result = run("summarize", fixtures / "articles", "--system", "lexsum")
    assert "their own commonest words took its place" in result.stderr


def test_a_folder_and_a_query(run, fixtures):
    options = ["--query", "What happened to the price of honey?", "--max-sentences", 1]
    result = run("summarize", fixtures / "articles", "--system", "lexsum", *options)
    assert result.stdout == "The price of honey has doubled.\n"


def test_questions_without_answers_or_snippets(run, tmp_path):
    asked = [{"id": "a", "body": "Why?", "snippets": [{"text": "Because."}]}, {"id": "b"}]
    (tmp_path / "q.json").write_text(json.dumps({"questions": asked}))
    result = run("summarize", tmp_path / "q.json", "--system", "lead", "-o", tmp_path / "out")
    assert "an empty summary for 1 topic without snippets or other text: b" in result.stderr
    assert [file.read_text() for file in sorted(tmp_path.glob("out/lead/*"))] == ["Because.\n", ""]


def test_an_id_cannot_leave_the_folder(run, tmp_path):
    records = [{"topic": name, "query": "", "documents": ["Owls hunt."]} for name in ("a", "../x")]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, records)))
    run("summarize", tmp_path / "c.jsonl", "--system", "lead", "-o", tmp_path / "out", code=2)
    assert [file.name for file in tmp_path.iterdir()] == ["c.jsonl"]


def test_inputs_are_never_written_to(run, fixtures, questions, tmp_path):
    copy = shutil.copy(questions, tmp_path)
    run("train", tmp_path, "--system", "svr", "-o", copy, code=2)
    run("crossval", copy, "--systems", "lead", "--scores", copy, code=2)
    assert (tmp_path / "questions.json").read_bytes() == questions.read_bytes()
    folder = shutil.copytree(fixtures / "articles", tmp_path / "articles")
    run("summarize", folder, "--query", "", "--system", "lead", "-o", folder, code=2)
    assert not (folder / "lead").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["summarize"], "either --system"),
        (["summarize", "--system", "svr"], "must be trained first"),
        (["summarize", "--model", __file__], "not a trained system's file"),
        (["train", "--system", "lead", "-o", "unwritten"], "needs no training"),
        (["crossval", "--systems", "mlsum"], "mlsum, fold 1: "),
    ],
)
def test_mistakes(arguments, message, run, questions):
    assert message in run(*arguments, questions, code=2).stderr


def test_the_help_names_every_system():
    named = EPILOG.replace(",", " ").replace(".", " ").split()
    assert [name for name in SYSTEMS if name not in named and not name.startswith("mlsum-")] == []


def test_help_loads_no_learner():
    code = (
        "import sys, summarizers, evalkit.cli.train, evalkit.cli.summarize, evalkit.cli.crossval;"
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_table_needs_its_column_and_a_folder(run, tmp_path):
    (table := tmp_path / "t.csv").write_text("id,article\n1,Owls hunt.\n")
    line = "summarize", table, "--system", "lead"
    assert "id, article; give --sources" in run(*line, code=2).stderr
    (usual := tmp_path / "usual.csv").write_text("topic,text\n1,Owls hunt.\n")
    assert run("summarize", usual, "--system", "lead").stdout == "Owls hunt.\n"
    refused = run(*line, "--sources", "article", "-o", tmp_path / "out.csv", code=2)
    assert "go to a folder" in refused.stderr and not (tmp_path / "out.csv").exists()
