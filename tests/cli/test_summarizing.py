import csv
import io
import json
import shutil
import subprocess
import sys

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
