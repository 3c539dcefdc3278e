"""The design page's new metric and new format each take one file and one row."""

import re
import sys
import types
from pathlib import Path

import evalkit
from evalkit.formats import records
from evalkit.metrics import table

PAGE = (Path(__file__).parent.parent / "docs" / "design.md").read_text()


def module_on_the_page(name, monkeypatch):
    monkeypatch.setitem(sys.modules, name, module := types.ModuleType(name))
    exec(re.search(rf'title="{name}.py"\n(.*?)```', PAGE, re.DOTALL)[1], vars(module))
    return module


def test_a_metric(monkeypatch, run, fixtures, tmp_path):
    names = vars(table) | vars(module_on_the_page("letters", monkeypatch))
    row = eval(re.search(r"`(Family\(.*)`(?= to)", PAGE)[1], names)
    monkeypatch.setattr(table, "FAMILIES", (row, *table.FAMILIES))
    assert evalkit.score_one(peer="Owls.", metrics="letters") == {"letters": 5}
    texts = ["--peers", fixtures / "peers", "--metrics", "letters"]
    run("score", *texts, "--per-summary", "-o", tmp_path / "scores.csv")
    assert evalkit.read_scores(tmp_path / "scores.csv").kinds["letters"].higher_is_better is None
    assert "letters" in run("explain", *texts, "--topic", "bees", "--system", "lead").stdout


def test_a_format(monkeypatch, tmp_path):
    for formats in (records.BINARY, records.FORMATS):
        monkeypatch.setitem(
            formats, ".toml", module_on_the_page("toml_files", monkeypatch).toml_records
        )
    path = tmp_path / "runs.toml"
    path.write_text('rows = [{system = "a", topic = "1", text = "Owls hunt.", grade = 4}]')
    assert evalkit.score(peers=path, metrics="words")["words"].item() == 2
    assert evalkit.read_scores(path)["grade"].item() == 4
