"""From hits to marks on a text, and the words in which every view speaks of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Bools, Ints, ranges
from evalkit.explanations.explanation import Explanation, Match
from evalkit.rouge.hits import Words
from evalkit.rouge.metrics import Metric
from evalkit.scoring.settings import Settings
lazy from evalkit.scoring.pyramid_matches import ScuMatch

HOW_FOUND = {
    "SoftPan": "SoftPan gives each SCU a chance of being present, and its score counts every "
    "chance by the SCU's weight. From 0.5 up, the SCU is shown as found.",
    "AutoPan": "AutoPan finds an SCU where a stretch of the peer holds nearly all of its stems, "
    "and its scores count the weights of those found.",
}


@dataclass(frozen=True)
class Marks:
    """For each word: whether it is in a hit, and whether an n-gram runs on from it to the next."""

    marked: Bools
    joined: Bools


def marks_of(words: Words, units: Ints, metric: Metric) -> Marks:
    marked, joined = np.zeros((2, len(words.spans)), bool)
    marked[units] = True
    if metric.n > 1:
        joined[ranges(units[:, 0], units[:, 1] - units[:, 0])] = True
        marked[words.counted] |= joined[words.counted]
    return Marks(marked, joined)


def pieces(words: Words, units: Ints, metric: Metric) -> list[tuple[str, bool]]:
    """The whole text, in stretches that are marked or not. An n-gram is one stretch."""
    marks, text = marks_of(words, units, metric), words.text
    inside = np.zeros(len(text) + 2, bool)
    for at in np.flatnonzero(marks.marked | marks.joined).tolist():
        start, end = words.spans[at]
        inside[1 + start : 1 + (words.spans[at + 1, 1] if marks.joined[at] else end)] = True
    edges = [0, *np.flatnonzero(inside[1:] != inside[:-1]).tolist(), len(text)]
    stretches = [(text[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1)]
    return [stretch for stretch in stretches if stretch[0]]


def peer_pieces(explanation: Explanation, matches: Sequence[Match]) -> list[tuple[str, bool]]:
    """The peer, marked wherever it matches any model."""
    if not matches:
        return [(explanation.peer.text, False)]
    units = np.concatenate([match.in_peer for match in matches])
    return pieces(explanation.peer, units, matches[0].metric)


def unit_name(metric: Metric) -> str:
    """What a metric counts, in the plural."""
    if metric.kind == "n":
        return {1: "words", 2: "bigrams", 3: "trigrams"}.get(metric.n, f"{metric.n}-grams")
    return {"s": "skip-bigrams", "su": "skip-bigrams and words"}.get(metric.kind, "words in order")


def how_counted(settings: Settings) -> str:
    """What a reader must know to get from the marks to the scores."""
    said = ["Words match by their stems." if settings.stem else "Words are not stemmed."]
    if settings.stopwords == "drop":
        said.append("Stop words do not count.")
    if limit := settings.max_words or settings.max_bytes:
        said.append(f"Only the first {limit:,} {'words' if settings.max_words else 'bytes'} count.")
    said.append("What one text repeats counts only as often as the other has it.")
    said.append(
        {
            "pooled": "Recall is the sum of the models' hits over the sum of their units.",
            "best-recall": "Only the model that gives the best recall counts.",
            "best-f": "Only the model that gives the best F counts.",
        }[settings.multi_model]
    )
    if settings.jackknife:
        said.append("Scores are means over rounds that each leave out one model.")
    if any(name.startswith("rouge-w") for name in settings.metrics):
        said.append("ROUGE-W then weights each run of hits by its length.")
    return " ".join(said)


def scu_methods(settings: Settings) -> list[str]:
    """Those of `HOW_FOUND` that were scored."""
    scored = " ".join(settings.pyramid_metrics)
    return [method for method in HOW_FOUND if method.lower() in scored]


def hundredths(scu: ScuMatch) -> int:
    """SoftPan's chance, rounded down so that no missed SCU shows 0.50."""
    return math.floor(100 * scu.probability)


def verdict(scu: ScuMatch, method: str) -> str:
    if method == "AutoPan":
        return "found" if scu.window else "missed"
    return f"{'found' if scu.found else 'missed':6} {hundredths(scu) / 100:.2f}"


def support(scu: ScuMatch, methods: Sequence[str], peer: str) -> str:
    """The words of the peer in which one of these methods found an SCU."""
    spans = {"SoftPan": scu.span if scu.found else None, "AutoPan": scu.window}
    return next((" ".join(peer[slice(*span)].split()) for m in methods if (span := spans[m])), "")
