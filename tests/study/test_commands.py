import csv
import io
import json
import subprocess
import sys

import pytest

from tests.study import reference
from tests.study.reference import frame


@pytest.fixture
def tables(tmp_path):
    x, y = reference.scores(12, 20)
    frame(**{"a_b&c": x, "noise": x[::-1, ::-1]}).to_csv(tmp_path / "scores.csv", index=False)
    frame(h=y).to_json(tmp_path / "human.jsonl", orient="records", lines=True)
    return tmp_path / "scores.csv", "--human", tmp_path / "human.jsonl"


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.mark.parametrize(
    "form, name, marked",
    [
        ("table", "a_b&c", "{}**"),
        ("markdown", r"a\_b\&c", "{}**"),
        ("latex", r"a\_b\&c", "${}^{{**\\dagger}}$"),
    ],
)
def test_the_grid_marks_significance(run, tables, form, name, marked):
    value = float(rows(run("correlate", *tables, "--format", "csv"))[0]["value"])
    lines = run("correlate", *tables, "--format", form).stdout.splitlines()
    first, second = (line for line in lines if "system" in line and "pearson" in line)
    assert name in first and marked.format(f"{value:.3f}") in first
    assert "noise" in second and "*" not in second


def test_versus_and_predict(run, tables):
    tested = rows(run("correlate", *tables, "--versus", "noise", "--format", "csv"))
    assert len(tested) == 9 and float(tested[3]["p"]) < 0.05
    assert "**" in run("correlate", *tables, "--versus", "noise").stdout
    assert "name one metric" in run("correlate", *tables, "--predict", code=2).stderr
    predicted = run("correlate", *tables, "--predict", "--metrics", "a_b&c", "--format", "csv")
    assert len(rows(predicted)) == 12 and "× a_b&c (12 systems" in predicted.stderr


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_names_and_signature_survive_from_score(run, tmp_path, suffix):
    names = ["=1+1", "<b>x</b>", "a|b"]
    peers = [
        {"system": name, "topic": topic, "text": "oak elm fir"[: 3 + 4 * at]}
        for at, name in enumerate(names)
        for topic in ("01", "NA")
    ]
    (tmp_path / "peers.json").write_text(json.dumps(peers))
    (tmp_path / "models.csv").write_text("topic,text\n01,oak elm fir\nNA,oak elm fir yew\n")
    scores = tmp_path / f"scores.{suffix}"
    sides = ["--peers", tmp_path / "peers.json", "--models", tmp_path / "models.csv"]
    run("score", *sides, "--per-summary", "-o", scores)
    found = json.loads(run("compare", scores, "--measure", "rouge-1-r", "--format", "json").stdout)
    assert {row[side] for row in found["rows"] for side in ("system", "other")} == set(names)
    assert bool(found["signature"]) == (suffix == "json")


def test_an_input_is_never_overwritten(run, tables):
    before = tables[2].read_text()
    run("correlate", *tables, "-o", tables[2], code=2)
    assert tables[2].read_text() == before


def test_the_commands_import_nothing_slow(tables):
    script = (
        "import sys; from evalkit.cli import main; main(sys.argv[1:], standalone_mode=False);"
        "assert not {'pandas', 'scipy'} & set(sys.modules)"
    )
    for arguments in (["correlate", *tables], ["compare", tables[0]]):
        subprocess.run([sys.executable, "-c", script, *arguments], check=True)
