import csv
import io
import math
import shutil

import numpy as np
import pytest

import evalkit

METRICS = ["autopan1", "autopan2", "softpan"]


def rows(result):
    return {
        (row["system"], row["topic"]): row for row in csv.DictReader(io.StringIO(result.stdout))
    }


def test_written_pyramids_score_like_auto(fixtures, run, tmp_path):
    run("pyramid", "build", "--models", fixtures / "models", "-o", tmp_path)
    author = {"A": {path.name[:-6]: path.read_text() for path in fixtures.glob("models/*.A.txt")}}
    for peers in (fixtures / "peers", author):
        auto = evalkit.score(peers=peers, models=fixtures / "models", pyramids="auto")
        written = evalkit.score(peers=peers, models=tmp_path, pyramids=tmp_path)
        assert np.array_equal(auto.values, written.values)


def test_annotations_read_back_as_autopans_matches(fixtures, run, tmp_path):
    inputs = "--peers", fixtures / "peers", "--pyramids", fixtures / "pyramids", "--threshold", 0.6
    run("pyramid", "annotate", *inputs, "-o", tmp_path)
    manual = rows(run("pyramid", "score", tmp_path, "--format", "csv"))
    automatic = rows(run("score", *inputs, "--per-summary", "--format", "csv"))
    assert len(manual) == 30
    assert all(row["manpan2"] == automatic[key]["autopan2"] for key, row in manual.items())
    assert all(row["manpan1"] for row in manual.values())


@pytest.mark.parametrize("method", ["autopan", "softpan"])
def test_annotations_keep_their_spans(tmp_path, method):
    peer = "<t> Owls & bats\x0c hunt 🦉 mice. </t>\r\nSnow fell on <b>Oslo</b>.\nTea is hot."
    (tmp_path / "scus.txt").write_text("Bats hunt mice\tSnow fell on Oslo\tRain stopped")
    (path,) = evalkit.annotate(
        peers={"gpt-3.5": [peer]}, pyramids=tmp_path / "scus.txt", output=tmp_path, method=method
    )
    (read,) = evalkit.read_annotations(path)
    scus = evalkit.match_scus(peer=peer, pyramid=tmp_path / "scus.txt").scus
    assert (read.system, read.topic) == ("gpt-3.5", "1")
    assert {uid: found[0].spans[0] for uid, found in read.annotation.found.items()} == {
        scu.uid: scu.window if method == "autopan" else scu.span for scu in scus[:2]
    }
    assert [one.label for one in read.annotation.unmatched] == ["Tea is hot."]


def test_corrections_are_never_lost(fixtures, run, tmp_path):
    command = "pyramid", "build", "--models", fixtures / "models", "-o", tmp_path
    run(*command)
    run(*command)
    (tmp_path / "storm.pyr").write_text("corrected")
    assert "--overwrite" in run(*command, code=2).stderr
    assert (tmp_path / "storm.pyr").read_text() == "corrected"
    run(*command, "--overwrite")
    assert "storm" in evalkit.read_pyramids(tmp_path)


def test_an_input_is_never_overwritten(fixtures, run, tmp_path):
    folder = shutil.copytree(fixtures / "pyramids", tmp_path / "pyramids")
    result = run("pyramid", "build", "--models", folder, "-o", folder, "--overwrite", code=2)
    assert "part of the input" in result.stderr


def test_nothing_is_written_outside_the_folder(tmp_path):
    models = {"a": "Owls hunt.", "../x": "Mice hide."}
    with pytest.raises(evalkit.InputError, match="cannot be a file name"):
        evalkit.build_pyramids(models=models, output=tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_a_topic_without_a_pyramid_has_no_scores(fixtures):
    with pytest.warns(evalkit.Notice, match="1 of 6 topics"):
        scores = evalkit.score(peers=fixtures / "peers", pyramids=fixtures / "pyramids/storm.pyr")
    for metric in METRICS:
        assert [not math.isnan(value) for value in scores[metric][0]] == [
            topic == "storm" for topic in scores.topics
        ]


def test_every_interface_gives_the_same_scores(fixtures):
    peer, path = (
        (fixtures / "peers/abstract/storm.txt").read_text(),
        fixtures / "pyramids/storm.pyr",
    )
    batch = evalkit.score(peers=fixtures / "annotations", pyramids=fixtures / "pyramids")
    one, match = (
        evalkit.score_one(peer=peer, pyramids=path),
        evalkit.match_scus(peer=peer, pyramid=path),
    )
    place = batch.systems.index("abstract"), batch.topics.index("storm")
    for metric in METRICS:
        assert batch[metric][place] == one[metric] == getattr(match, metric) > 0


def test_a_length_limit_cuts_the_peer(fixtures):
    path, start = fixtures / "pyramids/storm.pyr", "Twelve fishing boats sank."
    limited = evalkit.score_one(peer=f"{start} Nobody died.", pyramids=path, max_words=4)
    assert limited == evalkit.score_one(peer=start, pyramids=path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either a pyramid"),
        ({"pyramid": ["x"], "models": "x"}, "either a pyramid"),
        ({"pyramid": []}, "no SCUs"),
        ({"pyramid": ["x", 1]}, r"pyramid\[1\]"),
        ({"pyramid": ["x"], "threshold": 2}, "threshold"),
    ],
)
def test_mistakes_in_a_call(arguments, message):
    with pytest.raises(evalkit.InputError, match=message):
        evalkit.match_scus(peer="Owls hunt.", **arguments)


@pytest.mark.parametrize("lines", ["a\tb\n", "title\n\nOwls\tMice\nSnow\tRain\n"])
def test_lines_of_scus_must_be_as_many_as_the_topics(tmp_path, lines):
    (tmp_path / "scus.txt").write_text(lines)
    with pytest.raises(evalkit.InputError, match=r"scus\.txt has . lines? and the peers have 2"):
        evalkit.annotate(peers=["Owls.", "Snow."], pyramids=tmp_path / "scus.txt", output=tmp_path)


def test_a_sentence_marker_is_no_unmarked_text(tmp_path):
    (tmp_path / "scus.txt").write_text("Owls hunt\tSnow fell")
    evalkit.annotate(
        peers=["<t> Owls hunt . </t>"], pyramids=tmp_path / "scus.txt", output=tmp_path
    )
    assert evalkit.manual_scores(tmp_path)["manpan1"][0] == 1


def test_topics_numbered_from_zero_are_not_shifted(tmp_path):
    (tmp_path / "scus.txt").write_text("Owls\tMice\nSnow\tRain\n")
    with pytest.raises(evalkit.InputError, match="topic 0"):
        evalkit.score(peers={"x": {0: "Owls.", 1: "Snow."}}, pyramids=tmp_path / "scus.txt")


def test_pyramids_may_be_lists_of_scus():
    scus, peer = ["Owls hunt", "Snow fell"], "Owls hunt."
    assert evalkit.score_one(peer=peer, pyramids=scus)["autopan2"] == 0.5
    listed = evalkit.score(peers=[peer, peer], pyramids=[scus, scus[:1]])
    named = evalkit.score(peers={"x": {"a": peer, "b": peer}}, pyramids={"a": scus, "b": scus[:1]})
    assert listed["autopan2"].tolist() == named["autopan2"].tolist() == [[0.5, 1]]
    for wrong in (scus, [scus], {"1": "Owls hunt"}, {"1": [None]}, 7, []):
        with pytest.raises(evalkit.InputError, match="pyramids"):
            evalkit.score(peers=[peer, peer], pyramids=wrong)


def test_a_pyramids_author_is_marked_without_models(fixtures):
    texts = {"A": {"storm": (fixtures / "models/storm.A.txt").read_text()}, "B": {"storm": "Rain."}}
    frame = evalkit.score(peers=texts, pyramids=fixtures / "pyramids").to_frame()
    assert list(frame["is_author"]) == [True, False]


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_files_become_a_table_and_the_same_files_again(fixtures, run, tmp_path, name):
    for kind, read in (
        ("pyramids", evalkit.read_pyramids),
        ("annotations", evalkit.read_annotations),
    ):
        table, again = tmp_path / f"{kind}-{name}", tmp_path / kind
        run("pyramid", "convert", fixtures / kind, "-o", table)
        run("pyramid", "convert", table, "-o", again)
        assert read(fixtures / kind) == read(table) == read(again)


def test_each_annotator_gets_a_file(fixtures, tmp_path):
    (peer,) = evalkit.read_annotations(fixtures / "annotations/storm.extract.pan")
    both = [peer._replace(annotator=name) for name in ("a.b", "c")]
    assert len(evalkit.write_annotations(both, tmp_path)) == 2
    assert evalkit.read_annotations(tmp_path) == both


def test_labels_from_a_sheet_score_the_same_as_files(run, tmp_path):
    (tmp_path / "labels.csv").write_text(
        "topic,system,scu,present\nt,a,=Owls hunt,1\nt,a,Snow fell,0\n"
    )
    run("pyramid", "convert", tmp_path / "labels.csv", "-o", tmp_path / "pans")
    with pytest.warns(evalkit.Notice, match="manpan1 is empty"):
        scores = [evalkit.manual_scores(tmp_path / name) for name in ("labels.csv", "pans")]
    assert scores[0].equals(scores[1])
    assert scores[0]["manpan2"][0] == 0.5


def test_a_table_of_texts_is_built_from_and_annotated(run, tmp_path):
    texts, scus, labels = (tmp_path / name for name in ("runs.csv", "scus.xlsx", "labels.tsv"))
    texts.write_text("gpt,reference\nOwls hunt mice.,Owls hunt mice. Snow fell early.\n")
    run("pyramid", "build", texts, "--models", "reference", "-o", scus)
    run("pyramid", "annotate", texts, "--peers", "gpt", "--pyramids", scus, "-o", labels)
    assert evalkit.manual_scores(labels)["manpan2"].tolist() == [0.5]
    assert ".xlsx" in run("pyramid", "convert", scus, "-o", tmp_path / "x.parquet", code=2).stderr


def test_a_system_that_skips_topics_is_listed_apart(fixtures, run, tmp_path):
    folder = shutil.copytree(fixtures / "annotations", tmp_path / "pans")
    for path in sorted(folder.glob("*.abstract.pan"))[1:]:
        path.unlink()
    means = evalkit.manual_scores(folder, means=True)
    assert means.iloc[-1][["system", "topics"]].tolist() == ["abstract", 1]
    assert means["is_comparable"].tolist() == [True] * 4 + [False]
    assert means["manpan2"].idxmax() == 4
    assert "listed apart" in run("pyramid", "score", folder, "--means").stdout
