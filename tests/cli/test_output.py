"""Where results go, on any system."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import evalkit
from evalkit.cli.common import reporting
from evalkit.output import check_distinct, file_in, replacing


def test_an_output_that_cannot_be_written_is_refused_before_the_work(run, tmp_path):
    (kept := tmp_path / "kept.csv").write_text("old")
    kept.chmod(0o444)
    absent = ["score", "--peers", tmp_path / "absent", "--metrics", "words", "-o"]
    assert "kept.csv is read-only" in run(*absent, kept, code=2).stderr
    assert "Not a directory" in run(*absent, kept / "scores.csv", code=2).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_sigterm_removes_a_half_written_file(tmp_path):
    with pytest.raises(SystemExit), reporting(), replacing(tmp_path / "scores.csv"):
        signal.raise_signal(signal.SIGTERM)
    assert not list(tmp_path.iterdir())


def test_redirected_output_is_utf_8_whatever_the_console_has(tmp_path):
    (tmp_path / "texts.jsonl").write_text('{"topic": 1, "system": "é北", "text": "Owls."}')
    line = "-m evalkit score --peers texts.jsonl --metrics words --format json"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output(
        [sys.executable, *line.split()], cwd=tmp_path, env=environment
    )
    assert json.loads(printed.decode())["rows"][0]["system"] == "é北"


def test_without_standard_streams(monkeypatch, fixtures, tmp_path):
    from evalkit.cli import main

    monkeypatch.setattr(sys, "stderr", None)
    monkeypatch.setattr(sys, "stdout", None)
    line = ["score", "--peers", fixtures / "peers", "--metrics", "words", "--format", "csv"]
    main(map(str, line), standalone_mode=False)
    main(map(str, [*line, "-o", tmp_path / "scores.csv"]), standalone_mode=False)
    assert evalkit.read_scores(tmp_path / "scores.csv").measures == ["words"]


@pytest.mark.parametrize("name", ["CON", "nul", "a:b", "why?", 'a"b', "a|b", "end."])
def test_names_that_windows_forbids(monkeypatch, name):
    assert file_in("out", name) == Path("out", name)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(evalkit.InputError, match="on Windows"):
        file_in("out", name)


def test_names_that_differ_in_case_alone(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(evalkit.InputError, match="would be one file"):
        check_distinct([Path("Storm.pyr"), Path("bees.pyr"), Path("storm.pyr")])
