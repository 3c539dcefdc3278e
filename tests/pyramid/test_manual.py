import csv
import io
import math
from dataclasses import replace

import pytest

from evalkit import Notice, manual_scores, read_annotations, read_pyramids
from pyramid.manual import manual_score, pyramid_for
from pyramid.scus import SCU, Contributor, Model, Pyramid
from tests.pyramid.reference import ENGLISH


def test_a_half_is_rounded_up():
    one = Contributor("x", ())
    scus = tuple(SCU(uid, "x", (one,) * weight) for uid, weight in enumerate([1, 2, 1, 1], 1))
    # 5 contributors over 2 models are 2.5 units, and `round` would make that 2.
    assert Pyramid("", None, (Model("A", 0, 0), Model("B", 0, 0)), scus).ideal_weight == 4


def test_worked_scores(fixtures):
    (peer,) = read_annotations(fixtures / "annotations/storm.extract.pan")
    # Weights 3 3 3 2 2 2 2 1 1 over 3 models. Two SCUs (3 + 2) and one non-matching unit.
    score = manual_score(peer.annotation, peer.system, ENGLISH)
    assert (score.manpan1, score.manpan2, score.scus, score.repetitions) == (5 / 9, 5 / 15, 2, 0)

    twice = replace(
        peer.annotation, found={**peer.annotation.found, 2: peer.annotation.found[2] * 2}
    )
    score = manual_score(twice, peer.system, ENGLISH)
    assert (score.manpan1, score.manpan2, score.repetitions) == (5 / 11, 5 / 15, 1)

    unmarked = manual_score(replace(peer.annotation, unmatched=()), peer.system, ENGLISH)
    assert math.isnan(unmarked.manpan1)

    empty = replace(peer.annotation, text="", found={}, unmatched=())
    score = manual_score(empty, peer.system, ENGLISH)
    assert (score.manpan1, score.manpan2) == (0, 0)


def test_an_author_is_known_by_name_and_text(fixtures):
    pyramid = read_pyramids(fixtures / "pyramids")["storm"]
    text = (fixtures / "models/storm.A.txt").read_text()
    others = pyramid_for(pyramid, "A", text, ENGLISH)
    assert [model.author for model in others.models] == ["B", "C"]
    assert [scu.weight for scu in others.scus] == [2, 2, 2, 1, 1, 1, 2, 1]
    assert pyramid_for(pyramid, "B", text, ENGLISH) is pyramid
    assert pyramid_for(pyramid, "A", "A storm came.", ENGLISH) is pyramid


def test_system_means(fixtures):
    rows = manual_scores(fixtures / "annotations")
    means = manual_scores(fixtures / "annotations", means=True).set_index("system")
    assert list(means["topics"]) == [6] * 5
    assert list(means["manpan2"]) == pytest.approx(
        sorted(rows.groupby("system")["manpan2"].mean())[::-1]
    )


@pytest.mark.parametrize(
    ("folder", "table", "count"),
    [
        ("duc2006", "manual/2006_modified_scores.txt", 462),
        ("duc2007-update-sample", "2007_modified_scores.txt", 72),
    ],
)
def test_published_scores(data, run, folder, table, count):
    output = run("pyramid", "score", data / folder / "annotations", "--format", "csv").stdout
    ours = sorted(
        (row["topic"], int(row["system"]), float(row["manpan2"]), row["scus"], row["repetitions"])
        for row in csv.DictReader(io.StringIO(output))
    )
    lines = [line.split() for line in (data / folder / table).read_text().splitlines()]
    theirs = sorted((line[0], int(line[1]), float(line[2]), *line[3:5]) for line in lines if line)
    assert len(ours) == len(theirs) == count
    for one, other in zip(ours, theirs, strict=True):
        assert (*one[:2], *one[3:]) == (*other[:2], *other[3:])
        assert one[2] == pytest.approx(other[2], abs=5.001e-5)


def test_no_system_mean_from_the_few_original_scores(data):
    with pytest.warns(Notice, match="manpan1 is empty"):
        means = manual_scores(sorted((data / "duc2006/annotations").glob("*.10.pan")), means=True)
    assert means["topics"][0] == 20
    assert math.isnan(means["manpan1"][0])
