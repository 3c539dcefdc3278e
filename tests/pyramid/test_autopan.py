import random

import pytest

from evalkit import match_scus, read_annotations
from pyramid import assignment
from pyramid.assignment import Window, assign
from pyramid.autopan import AutoPan
from pyramid.reference import Reference
from pyramid.scus import SCU, Contributor, Model, Pyramid
from tests.pyramid.reference import (
    ENGLISH,
    all_matches,
    brute_force,
    integer_optimum,
    stems_of,
    total_of,
)

TREES = stems_of("oak elm ash fir yew birch pine larch alder beech maple")


def pyramid_of(*scus):
    """Each SCU is its contributors' labels, of which the first is its own."""
    units = (
        SCU(uid, labels[0], tuple(Contributor(label, ()) for label in labels))
        for uid, labels in enumerate(scus, 1)
    )
    return Pyramid("", None, (Model("A", 0, 0),), tuple(units))


def autopan(pyramid, peer, threshold=0.9):
    reference = Reference([pyramid], ENGLISH)
    (score,) = AutoPan(reference, threshold).scores(*reference.batches([peer], [0]))
    return score


def found(scu, peer, threshold=0.9):
    return bool(autopan(pyramid_of([scu]), peer, threshold).windows)


def test_a_match_needs_strictly_more_than_the_threshold():
    assert not found(" ".join(TREES[:10]), " ".join(TREES[:9]))
    assert found(" ".join(TREES), " ".join(TREES[:10]))
    assert not found("oak elm", "oak", 0.5)
    assert found("oak elm", "elm oak", 1)


def test_stems_match_in_any_order_across_sentences_without_stop_words():
    assert found("The children walked", "He walks. It is a child.")
    assert not found("of the", "of the")


def test_a_window_is_at_most_ten_times_the_variant():
    assert found("oak elm", "oak " + "moss " * 18 + "elm")
    assert not found("oak elm", "oak " + "moss " * 19 + "elm")


def test_worked_scores():
    pyramid = pyramid_of(["oak elm", "oak elm"], ["elm fir"], ["yew pine"], ["larch beech"])
    score = autopan(pyramid, "oak elm fir moss yew pine")
    # `elm` serves the heavier SCU. Six stems at two a contributor are three units: Max is 4.
    assert [window.scu for window in score.windows] == [0, 2]
    assert (score.autopan1, score.autopan2) == (3 / 4, 3 / 5)


def test_windows_point_into_the_peer_as_given():
    peer = "<t> Très tôt , the ﬁre spread . </t> <t> Owls hunt mice . </t>"
    scus = match_scus(peer=peer, pyramid=["Fire spread", "Mice hunted by owls", "Snow"]).scus
    windows = [scu.window and peer[slice(*scu.window)] for scu in scus]
    assert windows == ["ﬁre spread", "Owls hunt mice", None]


@pytest.mark.parametrize("steps", [0, assignment._MOST_STEPS])
def test_the_assignment_equals_brute_force(steps, monkeypatch):
    monkeypatch.setattr(assignment, "_MOST_STEPS", steps)
    rng = random.Random(steps)
    for _ in range(400 if steps else 60):
        matches = {}
        for start in rng.choices(range(20), k=rng.randrange(14)):
            matches[rng.randrange(5), start, start + rng.randint(1, 6)] = rng.randint(1, 9)
        windows = [Window(end, start, scu, value) for (scu, start, end), value in matches.items()]
        assert total_of(assign(windows), matches) == brute_force(matches)


def test_random_texts_equal_brute_force():
    rng = random.Random(1)

    def text(most):
        return " ".join(rng.choices(TREES[:7], k=rng.randint(1, most)))

    for _ in range(200):
        pyramid = pyramid_of(*([text(4) for _ in range(rng.randint(1, 3))] for _ in range(3)))
        peer, threshold = text(9), rng.choice([0.3, 0.5, 0.9, 1])
        matches = all_matches(pyramid, peer, threshold)
        windows = autopan(pyramid, peer, threshold).windows
        assert total_of(windows, matches) == brute_force(matches)


@pytest.mark.parametrize(("threshold", "every"), [(0.9, 4), (0.5, 40)])
def test_duc_equals_an_integer_programme(data, threshold, every):
    for peer in read_annotations(sorted((data / "duc2006/annotations").iterdir())[::every]):
        pyramid, text = peer.annotation.pyramid, peer.annotation.text
        matches = all_matches(pyramid, text, threshold)
        windows = autopan(pyramid, text, threshold).windows
        assert total_of(windows, matches) == integer_optimum(matches)


@pytest.mark.parametrize("threshold", [0.5, 0.9])
def test_a_repeated_sentence_counts_each_scu_once(threshold):
    pyramid = pyramid_of(["oak elm"], ["elm ash"], ["oak ash fir"], ["larch beech"])
    score = autopan(pyramid, "Oak elm ash fir. " * 1000, threshold)
    assert score.autopan2 == 3 / 4


def test_a_long_unspaced_text_is_matched():
    text = "".join(random.Random(0).choices([chr(0x4E00 + at) for at in range(900)], k=6_000))
    for scus in ({"pyramid": [text]}, {"models": text}):
        assert match_scus(peer=text, **scus).autopan2 == 1


def test_of_equal_totals_the_one_with_more_stems_wins():
    scus = [["oak elm", "oak elm"], ["oak elm ash fir"]]
    for order in (scus, scus[::-1]):
        (window,) = autopan(pyramid_of(*order), "oak elm ash fir").windows
        assert (window.start, window.end) == (0, 4)
