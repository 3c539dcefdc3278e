"""From hits to marks on a text, and the words in which every view speaks of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Bools, Ints, ranges
from evalkit.rouge.hits import Match, Words
from evalkit.rouge.variants import Variant
lazy from pyramid.matching import Verdict


@dataclass(frozen=True)
class Marks:
    """For each word: whether it is in a hit, and whether an n-gram runs on from it to the next."""

    marked: Bools
    joined: Bools


def marks_of(words: Words, units: Ints, metric: Variant) -> Marks:
    marked, joined = np.zeros((2, len(words.spans)), bool)
    marked[units] = True
    if metric.n > 1:
        joined[ranges(units[:, 0], units[:, 1] - units[:, 0])] = True
        marked[words.counted] |= joined[words.counted]
    return Marks(marked, joined)


def pieces(words: Words, units: Ints, metric: Variant) -> list[tuple[str, bool]]:
    """The whole text, in stretches that are marked or not. An n-gram is one stretch."""
    marks, text = marks_of(words, units, metric), words.text
    inside = np.zeros(len(text) + 2, bool)
    for at in np.flatnonzero(marks.marked | marks.joined).tolist():
        start, end = words.spans[at]
        inside[1 + start : 1 + (words.spans[at + 1, 1] if marks.joined[at] else end)] = True
    edges = [0, *np.flatnonzero(inside[1:] != inside[:-1]).tolist(), len(text)]
    stretches = [(text[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1)]
    return [stretch for stretch in stretches if stretch[0]]


def peer_pieces(peer: Words, matches: Sequence[Match]) -> list[tuple[str, bool]]:
    """The peer, marked wherever it matches any model."""
    if not matches:
        return [(peer.text, False)]
    return pieces(peer, np.concatenate([match.in_peer for match in matches]), matches[0].metric)


def hundredths(probability: float) -> int:
    """Rounded down, so that no missed SCU shows 0.50."""
    return math.floor(100 * probability)


def said(verdict: Verdict) -> str:
    word = "found" if verdict.found else "missed"
    if verdict.probability is None:
        return word
    return f"{word:6} {hundredths(verdict.probability) / 100:.2f}"


def support(verdicts: Sequence[Verdict], peer: str) -> str:
    """The words of the peer in which one of the methods found an SCU."""
    spans = (verdict.span for verdict in verdicts if verdict.found and verdict.span)
    return " ".join(peer[slice(*next(spans, (0, 0)))].split())
