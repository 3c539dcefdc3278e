"""One command's output as the next one's input, and commands run twice into one place."""

import json
import shutil

import pytest

import evalkit
import summarizers


def test_a_signature_repeats_a_cross_validation(run, fixtures):
    line = ["crossval", fixtures / "questions.json", "--systems", "random", "--folds", 2]
    line += ["--measures", "rouge-su4-f"]
    first = json.loads(run(*line, "--max-words", 12, "--seed", 5, "--format", "json").stdout)
    again = json.loads(run(*line, "--signature", first["signature"], "--format", "json").stdout)
    assert again == first


def test_a_table_of_several_measures_can_be_plotted(run, fixtures, tmp_path):
    line = ["crossval", fixtures / "questions.json", "--systems", "random,lead", "--folds", 2]
    run(*line, "--metrics", "rouge-1", "-o", tmp_path / "means.csv")
    run(
        "plot",
        "intervals",
        tmp_path / "means.csv",
        "--measure",
        "rouge-1-p",
        "-o",
        tmp_path / "a.svg",
    )
    assert "rouge-1-p" in (tmp_path / "a.svg").read_text()


def test_align_keeps_scu_marks_and_reads_every_peers_option(run, fixtures, tmp_path):
    duc, marked, ours = fixtures / "duc", tmp_path / "marked", tmp_path / "ours"
    for _ in range(2):
        run("align", "--docs", duc / "docs", "--peers", duc / "annotations", "-o", marked)
    for system in ("lead", "cover"):
        run("summarize", duc, "--system", system, "-o", ours)
    refusal = run("align", "--docs", duc / "docs", "--peers", ours, "-o", marked, code=2)
    assert "marks that would be lost" in refusal.stderr
    line = ["align", "--docs", marked, "--peers", ours / "lead", "--peers", ours / "cover"]
    rows = run(*line, "--evaluate", "--format", "csv").stdout.splitlines()
    assert [row.split(",")[0] for row in rows] == ["system", "cover", "lead"]
    first = min(marked.iterdir())
    shutil.copy(first, first.with_stem(first.stem + "a"))
    assert "are both for topic" in run(*line, code=2).stderr


def test_a_folder_among_documents_is_refused_and_notes_are_not(tmp_path):
    (tmp_path / "owls.txt").write_text("Owls hunt mice at night.")
    (tmp_path / "meta.json").write_text('{"by": "me"}')
    found = summarizers.summarize(tmp_path, "lead", query="owls")
    assert list(found.values()) == ["Owls hunt mice at night."]
    (tmp_path / "old").mkdir()
    with pytest.raises(evalkit.InputError, match="both documents"):
        summarizers.summarize(tmp_path, "lead", query="owls")


def test_a_document_of_one_string_is_one_paragraph():
    topic = summarizers.Topic("a", "owls", (summarizers.Document("Owls hunt mice."),))
    assert summarizers.summarize([topic], "lead") == {"a": "Owls hunt mice."}
    with pytest.raises(evalkit.InputError, match="wrap each"):
        summarizers.Topic("a", "owls", ("Owls hunt mice.",))


def test_a_report_does_not_take_the_place_of_a_table(run, fixtures, tmp_path):
    texts = ["--peers", fixtures / "peers", "--models", fixtures / "models"]
    assert ".html" in run("report", *texts, "-o", tmp_path / "scores.csv", code=2).stderr


def test_a_report_takes_a_table_of_texts_as_score_does(run, tmp_path):
    table, page = tmp_path / "runs.jsonl", tmp_path / "page.html"
    table.write_text(run("example").stdout)
    run("report", table, "--peers", "large,small", "--models", "reference", "-o", page)
    assert "large" in page.read_text() and "copier" not in page.read_text()
    wrong = run("report", table, "--peers", "larg", "--models", "reference", "-o", page, code=2)
    assert "has no field larg" in wrong.stderr
