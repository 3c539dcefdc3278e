"""What comparisons of systems come to, in words."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from evalkit.errors import some
from evalkit.scoring.scores import Scores
from evalkit.stats.significance import LEVEL

_MOST_NAMED = 6


@dataclass(frozen=True)
class Comparison:
    """The mean of `system` less `other`, over the `topics` that both have. `p` is Holm's.

    Attributes:
        wins: The topics on which `system` is the better one. None if the measure only describes.
        detectable: The true difference that these topics would show four times in five.
        fails: `system` is worse by more than a given margin, beyond chance.
        sign: 1 if higher is better, -1 if lower is, and 0 if the measure only describes.
    """

    system: str
    other: str
    measure: str
    difference: float
    low: float
    high: float
    p: float
    wins: int | None
    ties: int | None
    losses: int | None
    detectable: float
    fails: bool
    reason: str
    topics: int
    sign: int

    def lead(self, system: str) -> float:
        """How far one of the two is ahead of the other."""
        return self.difference * (self.sign or 1) * (1 if system == self.system else -1)

    def outcome(self, system: str) -> int:
        """1 if one of the two is significantly ahead, -1 if it is behind, and otherwise 0."""
        return (1 if self.lead(system) > 0 else -1) * (self.p < LEVEL)


def verdict(
    rows: Sequence[Comparison], table: Scores, baseline: str | None, control: str | None
) -> str:
    """The conclusion from one measure's rows: how each system stands to the baseline or leader."""
    measure, sign = rows[0].measure, rows[0].sign
    opening = f"On {measure}"
    if sign < 0 or (sign and table.is_own(measure)):
        opening += f" (where {'lower' if sign < 0 else 'higher'} counts as better)"
    opening += f" with {control} held fixed, " if control else ", "
    standing = table.standing(measure)
    comparable = [table.systems[at] for at in standing.comparable]
    if baseline is not None:
        sentences = _against(rows, baseline)
    elif len(comparable) < 2 or not sign:
        sentences = _all_pairs(rows)
    else:
        sentences = _about_leader(rows, _leader(rows, comparable), bool(standing.apart))
    if apart := [table.systems[at] for at in standing.apart]:
        sentences.append(
            f"{_names(apart)} {_verb(apart, 'lacks', 'lack')} some topics, and missing summaries "
            "do not count against a system."
        )
    return opening + " ".join(sentences)


def gate_verdict(rows: Sequence[Comparison], margin: float) -> str:
    beyond = f"worse than {rows[0].other} by more than {margin:g}, beyond chance"
    if failed := [row for row in rows if row.fails]:
        systems, measures = {row.system: 0 for row in failed}, {row.measure: 0 for row in failed}
        on = _names(measures).replace(" and ", " or " if len(systems) > 1 else " and ")
        return f"FAIL: {_names(systems)} {_verb(systems, 'is', 'are')} {beyond}, on {on}."
    return f"PASS: no system is {beyond}."


def _leader(rows: Sequence[Comparison], comparable: Sequence[str]) -> str:
    """By the differences and not the means, since a control may have changed the order."""
    lead = dict.fromkeys(comparable, 0.0)
    for row in rows:
        if row.system in lead and row.other in lead and not math.isnan(row.difference):
            lead[row.system] += row.lead(row.system)
            lead[row.other] += row.lead(row.other)
    return max(lead, key=lambda system: round(lead[system], 12))


def _grouped(rows: Sequence[Comparison], anchor: str) -> dict[int | None, dict[str, Comparison]]:
    """The systems that meet one system, best first, by their outcome; None if untested."""
    groups: dict[int | None, dict[str, Comparison]] = defaultdict(dict)
    met = {row.other: row for row in rows if row.system == anchor}
    met |= {row.system: row for row in rows if row.other == anchor}
    for name in sorted(met, key=lambda name: -np.nan_to_num(met[name].lead(name))):
        groups[None if math.isnan(met[name].p) else met[name].outcome(name)][name] = met[name]
    return groups


def _against(rows: Sequence[Comparison], baseline: str) -> list[str]:
    groups = _grouped(rows, baseline)
    words = ("better", "worse") if rows[0].sign else ("higher", "lower")
    sentences = [
        f"{_names(names)} {_verb(names, 'is', 'are')} {word} than {baseline}."
        for names, word in zip((groups[1], groups[-1]), words, strict=True)
        if names
    ]
    return sentences + _undecided(groups, baseline)


def _about_leader(rows: Sequence[Comparison], leader: str, some_apart: bool) -> list[str]:
    groups = _grouped(rows, leader)
    if not (groups[0] or groups[1] or groups[None]):
        return [f"{leader} is the best: it is significantly better than {_names(groups[-1])}."]
    among = " among the systems with the same topics" * some_apart
    tied = [name for name, row in groups[0].items() if row.difference == 0]
    beaten = f"significantly better than {_names(groups[-1])}" if groups[-1] else ""
    if tied:
        sentences = [f"{_names([leader, *tied])} tie for the lead{among}."]
        sentences += [f"{leader} is {beaten}."] * bool(beaten)
    elif beaten:
        sentences = [f"{leader} leads{among}, and is {beaten}."]
    elif not groups[0]:
        sentences = [f"{leader} leads{among}."]
    else:
        sentences = [f"no system is clearly the best: {leader} leads{among}, perhaps by chance."]
    if names := groups[1]:
        sentences.append(
            f"On the topics that they share, {_names(names)} {_verb(names, 'is', 'are')} better."
        )
    return sentences + _undecided(groups, leader)


def _all_pairs(rows: Sequence[Comparison]) -> list[str]:
    """Where no system can lead, since the measure only describes or all have other topics."""
    if len(rows) == 1:
        return _against(rows, rows[0].other)
    word = "better" if rows[0].sign else "higher"
    behind = defaultdict(list)
    for row in rows:
        if outcome := row.outcome(row.system):
            winner, loser = (row.system, row.other)[::outcome]
            behind[winner].append(loser)
    if behind:
        ahead = sorted(behind, key=lambda name: -len(behind[name]))[:_MOST_NAMED]
        return [f"{name} is {word} than {_names(behind[name])}." for name in ahead]
    return [f"no two systems can be told apart{_could_have_shown(rows)}."]


def _undecided(groups: dict[int | None, dict[str, Comparison]], anchor: str) -> list[str]:
    sentences = []
    if level := groups[0]:
        shown = _could_have_shown(level.values())
        sentences.append(f"{_names(level)} cannot be told apart from {anchor}{shown}.")
    if untested := groups[None]:
        causes = {row.reason.partition(", ")[2] for row in untested.values()}
        cause = f", {min(causes)}" if len(causes) == 1 and min(causes) else ""
        sentences.append(f"{_names(untested)} could not be tested against {anchor}{cause}.")
    return sentences


def _could_have_shown(rows: Collection[Comparison]) -> str:
    if all(row.difference == 0 == row.detectable for row in rows):
        return ": their scores are the same"
    if not (sizes := [row.detectable for row in rows if row.detectable > 0]):
        return ": these topics are too few to show any difference"
    span = " to ".join(
        dict.fromkeys(f"{float(f'{size:.2g}'):g}" for size in (min(sizes), max(sizes)))
    )
    return f": these topics could have shown a difference of about {span}"


def _names(names: Collection[str]) -> str:
    if len(names) > _MOST_NAMED:
        return some(names, _MOST_NAMED - 1)
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def _verb(names: Collection[str], one: str, several: str) -> str:
    return one if len(names) == 1 else several
