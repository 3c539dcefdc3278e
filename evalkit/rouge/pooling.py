"""From counts to recall, precision and F.

Everything here is arithmetic without branches, so that it serves one summary's numbers and
arrays of many summaries alike.
"""

from collections.abc import Sequence
from typing import Any

Number = Any  # a float, or an array with an element for each summary
Counts = tuple[Number, Number, Number]  # hits, the model's total, the peer's total
Measures = tuple[Number, Number, Number]  # recall, precision, F

MULTI_MODEL = ("pooled", "best-recall", "best-f")


def ratio(part: Number, total: Number) -> Number:
    """A zero total, which can have no part, gives 0."""
    return part / (total + (total == 0))


def f_measure(recall: Number, precision: Number, alpha: float = 0.5) -> Number:
    return ratio(precision * recall, (1 - alpha) * precision + alpha * recall)


def measures(counts: Counts, weight: float = 1.0) -> Measures:
    """`weight` is ROUGE-W's, whose root is taken of both ratios."""
    hits, model_total, peer_total = counts
    recall, precision = ratio(hits, model_total), ratio(hits, peer_total)
    if weight != 1:
        recall, precision = recall ** (1 / weight), precision ** (1 / weight)
    return recall, precision, f_measure(recall, precision)


def pooled(by_model: Sequence[Counts]) -> Counts:
    hits, model_total, peer_total = by_model[0]
    for counts in by_model[1:]:
        hits = hits + counts[0]
        model_total = model_total + counts[1]
        peer_total = peer_total + counts[2]
    return hits, model_total, peer_total


def best(by_model: Sequence[Counts], merits: Sequence[Number]) -> Counts:
    """The counts of the model with the greatest merit, the first on a tie."""
    held = (*by_model[0], merits[0])
    for counts, merit in zip(by_model[1:], merits[1:], strict=True):
        wins = merit > held[3]
        held = tuple(
            new * wins + old * (1 - wins) for new, old in zip((*counts, merit), held, strict=True)
        )
    return held[0], held[1], held[2]


def recall_merit(counts: Counts, weight: float = 1.0) -> Number:
    """ROUGE-W weights the model's total twice, but ranks models by the total weighted once."""
    return ratio(counts[0], counts[1] if weight == 1 else counts[1] ** (1 / weight))


def combine(
    by_model: Sequence[Counts], multi_model: str, weight: float = 1.0, jackknife: bool = False
) -> Measures:
    """A peer's score, from its counts against each of its models."""
    if len(by_model) == 1:
        return measures(by_model[0], weight)
    if jackknife:
        rounds = [
            combine([*by_model[:out], *by_model[out + 1 :]], multi_model, weight)
            for out in range(len(by_model))
        ]
        recall, precision, f = pooled(rounds)
        return recall / len(rounds), precision / len(rounds), f / len(rounds)
    if multi_model == "pooled":
        return measures(pooled(by_model), weight)
    if multi_model == "best-recall":
        merits = [recall_merit(counts, weight) for counts in by_model]
    else:
        merits = [measures(counts, weight)[2] for counts in by_model]
    return measures(best(by_model, merits), weight)
