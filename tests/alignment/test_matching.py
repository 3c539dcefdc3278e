from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalkit.alignment.matching import match_sentences
from tests.alignment.reference import plain_matches

SOURCES = [
    "Barn owls hunt voles over the wet meadows at night.",
    "Field mice hide under the hedge by day.",
    "The warden of the north reserve counted forty nests last spring in the old barns.",
    "The warden of the north reserve retires in June after thirty years of work.",
    "Nobody saw it.",
    "Barn owls hunt voles over the wet meadows at dusk.",
]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("field mice hide under the hedge by day", [(1, 1, 1)]),
        ("Field mice hide under the", [(1, 1, 5 / 8)]),
        ("Small field mice hiding under the hedges.", [(1, 6 / 7, 6 / 8)]),
        (SOURCES[0], [(0, 1, 1), (5, 0.9, 0.9)]),
        ("Barn owls hunt voles over the wet meadows.", [(0, 1, 0.8), (5, 1, 0.8)]),
        (
            "Field mice hide under the hedge by day, but the warden of the north reserve retires "
            "in June after thirty years of work.",
            [(3, 14 / 23, 1), (1, 8 / 23, 1)],
        ),
        ("Nobody saw it!", [(4, 1, 1)]),
        ("Field mice hide.", []),
        ("The warden of the north reserve", []),
        ("Day by hedge the under hide mice field.", []),
        ("Herons stand in the river for hours.", []),
        ("", []),
    ],
)
def test_worked_cases(sentence, expected):
    assert list(map(astuple, match_sentences([sentence], SOURCES)[0])) == expected


def test_a_score_equal_to_the_threshold_counts():
    sentence = ["a b c d e f g x y z"]
    assert match_sentences(sentence, ["a b c d e f g h i j"])[0][0].score == 0.7
    assert match_sentences(sentence, ["a b c d e f g h i j"], 0.71) == [[]]


def test_other_scripts_and_empty_sides():
    assert match_sentences(["山很高水很深"], ["天很蓝", "那里山很高水很深"])[0][0].source == 1
    assert match_sentences(SOURCES[:1], []) == [[]]
    assert match_sentences([], []) == []


TEXTS = st.lists(st.lists(st.sampled_from("abcde"), max_size=16).map(" ".join), max_size=8)


@given(TEXTS, TEXTS, st.sampled_from([0.3, 0.7, 1]))
def test_equals_the_plain_version(sentences, sources, threshold):
    sentences = [*sentences, *sources[:2], " ".join(sources[:3])]
    found = [list(map(astuple, each)) for each in match_sentences(sentences, sources, threshold)]
    assert found == plain_matches(sentences, sources, threshold)
