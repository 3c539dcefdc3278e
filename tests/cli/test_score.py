import csv
import io
import json
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import evalkit
from evalkit.formats.records import read_records
from evalkit.output import file_in, replacing

COMMAND = [sys.executable, "-m", "evalkit"]
NAMES = ["=1+1", "<b>x</b>", "a_b&c", "a|b", "'=x", "1e3"]


@pytest.fixture
def campaign(fixtures):
    return ["score", "--peers", str(fixtures / "peers"), "--models", str(fixtures / "models")]


@pytest.fixture
def oddly_named(tmp_path):
    rows = [json.dumps({"topic": "1", "system": name, "text": "oak"}) for name in NAMES]
    (tmp_path / "p.jsonl").write_text("\n".join(rows))
    (tmp_path / "m.txt").write_text("oak")
    return ["score", "--peers", tmp_path / "p.jsonl", "--models", tmp_path / "m.txt"]


def test_csv_and_json_hold_the_frames_at_full_precision(run, campaign, fixtures):
    scores = evalkit.score(peers=fixtures / "peers", models=fixtures / "models")
    exact = {name: float for name in scores.means() if name.startswith("rouge")}
    for flags, frame in (([], scores.means()), (["--per-summary"], scores.to_frame())):
        result = run(*campaign, *flags, "--format", "csv")
        assert pd.read_csv(io.StringIO(result.stdout), converters=exact).equals(frame)
        assert scores.signature in result.stderr
        whole = json.loads(run(*campaign, *flags, "--format", "json").stdout)
        assert (whole["rows"], whole["signature"]) == (frame.to_dict("records"), scores.signature)
    assert ",".join(scores.means()).startswith(
        "system,topics,rouge-1-r,rouge-1-r-low,rouge-1-r-high,"
    )
    assert ",".join(scores.to_frame()).endswith("rouge-su4-p,rouge-su4-f,is_author")


def test_the_table_of_duc_2006(run, data):
    duc = data / "duc2006"
    lines = run("score", "--peers", duc / "peers", "--models", duc / "models").stdout.splitlines()
    assert lines[0] == "Read 45 systems, 50 topics, 4 models each."
    assert max(map(len, lines)) <= 80
    assert lines[6].split()[:4] == ["1", "24", "50", "0.4098"]
    assert sorted(line.split()[0] for line in lines[42:52]) == [*"ABCDEFGHIJ"]


def test_long_names_fit_a_terminal(run, tmp_path):
    (tmp_path / f"{'long' * 20}.txt").write_text("oak\nelm\n")
    path = next(tmp_path.iterdir())
    assert max(map(len, run("score", "--peers", path, "--models", path).stdout.splitlines())) <= 80


def test_the_printed_signature_repeats_the_run(run, campaign):
    first = run(*campaign, "--no-stem", "--jackknife", "--seed", 3, "--max-words", 12).stdout
    assert run(*campaign, "--signature", first[first.index("Signature") :]).stdout == first


def test_names_stay_text(run, oddly_named, tmp_path):
    run(*oddly_named, "-o", tmp_path / "out.csv")
    cells = [row[0] for row in csv.reader((tmp_path / "out.csv").read_text().splitlines())]
    assert "'=1+1" in cells
    rows = read_records(tmp_path / "out.csv", ["system"]).rows
    assert sorted(row["system"] for _, row in rows) == sorted(NAMES)
    markdown = run(*oddly_named, "--format", "markdown").stdout
    assert all(name in markdown for name in (r"\<b\>x\</b\>", r"a\_b\&c", r"a\|b", " 1e3 "))
    latex = run(*oddly_named, "--format", "latex").stdout
    assert all(name in latex for name in (r"\textless{}b", r"a\_b\&c", r"a\textbar{}b"))


def test_a_mistake_exits_with_2_and_keeps_the_old_output(run, campaign, tmp_path):
    (old := tmp_path / "old.csv").write_text("old")
    result = run(*campaign, "--metrics", "bleu", "-o", old, code=2)
    assert result.stderr.startswith("Error: unknown metric 'bleu'")
    assert (old.read_text(), result.stdout) == ("old", "")


def test_an_input_is_never_overwritten(run, oddly_named, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "m.txt")
    assert "part of the input" in run(*oddly_named, "-o", tmp_path / "link", code=2).stderr
    assert (tmp_path / "m.txt").read_text() == "oak"


def test_an_interrupted_write_leaves_the_old_file_alone(tmp_path):
    (old := tmp_path / "old").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(old) as file:
        file.write("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["../x", "a/b", "a\\b", "..", "", "a\0", "x" * 300])
def test_an_id_cannot_leave_the_output_folder(name):
    with pytest.raises(evalkit.InputError):
        file_in("out", name, ".txt")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("flags", [[], ["-o", "/dev/full"]])
def test_a_full_disk(campaign, flags):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*COMMAND, *campaign, *flags], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1 and "No space left" in done.stderr


@pytest.mark.parametrize("stop", ["pipe", "ctrl-c"])
def test_a_closed_pipe_and_ctrl_c_leave_no_traceback(tmp_path, stop):
    (path := tmp_path / "many.txt").write_text("oak elm\n" * 20_000)
    line = [
        *COMMAND,
        "score",
        "--peers",
        path,
        "--models",
        path,
        "--per-summary",
        "--format",
        "csv",
    ]
    with subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        process.stdout.readline()
        if stop == "pipe":
            process.stdout.close()
        else:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        assert process.stderr.read().strip() in ("", "Aborted!")
    assert process.returncode != 0


@pytest.mark.parametrize("helping", [True, False])
def test_nothing_slow_is_imported(campaign, helping):
    line = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "evalkit",
        *(["--help"] if helping else campaign),
    ]
    report = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    loaded = {row.rpartition("|")[2].strip() for row in report.splitlines()}
    slow = {"pandas", "scipy", "nltk", "sklearn", "matplotlib", "jinja2", "joblib", "onnxruntime"}
    assert "click" in loaded
    assert not loaded & (slow | ({"numpy"} if helping else set()))
