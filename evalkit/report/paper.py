"""The table for a paper: systems by measures, with the best in bold."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from evalkit.errors import counted, notify
from evalkit.scoring.ranks import Standing
from evalkit.scoring.scores import Scores
from evalkit.tables import RULE, Marked, Table, decimals_for


def paper_table(
    scores: Scores,
    leader: str,
    marks: Mapping[tuple[str, str], str] | None = None,
    about_marks: str = "",
) -> Table:
    """In the order of `leader`. `marks` are by system and measure, as the caption says."""
    first = scores.standing(leader)
    standings = [scores.standing(measure) for measure in scores]
    columns = [("System", [*scores.systems]), *_count_columns(standings)]
    columns += [(_head(scores, one), _cells(scores, one, marks or {})) for one in standings]
    heads, cells = zip(*columns, strict=True)
    rows: list[Sequence[object]] = []
    for part in filter(None, (first.comparable, first.apart, first.writers)):
        rows += [RULE, *([column[at] for column in cells] for at in part)]
    if not scores.signature:
        notify(f"{scores.name} has no signature for the caption: save the scores as .json for one")
    caption = _caption(scores, standings, about_marks)
    return Table(heads, rows[1:], caption=caption, signature=scores.signature)


def _count_columns(standings: Sequence[Standing]) -> list[tuple[str, list[object]]]:
    """The topics behind each row, unless the caption can say so. Measures may differ in them."""
    counts = np.array([one.topics for one in standings])
    if not np.ptp(counts) and not any(one.apart for one in standings):
        return []
    spans = zip(counts.min(axis=0).tolist(), counts.max(axis=0).tolist(), strict=True)
    return [("Topics", [f"{low:,}" + f"–{high:,}" * (low < high) for low, high in spans])]


def _head(scores: Scores, standing: Standing) -> str:
    kind = scores.kinds[standing.measure]
    is_part = kind.label in ("recall", "precision", "F")
    name = f"{kind.group} {kind.label[0].upper()}" if is_part else kind.name
    return name + " ↓" * (standing.higher_is_better is False)


def _is_share(scores: Scores, measure: str) -> bool:
    """Papers give shares times 100, and leave lengths and ratings as they are."""
    return not (np.abs(scores[measure]) > 1).any()


def _cells(
    scores: Scores, standing: Standing, marks: Mapping[tuple[str, str], str]
) -> list[object]:
    is_share = _is_share(scores, standing.measure)
    means = (standing.mean * (100 if is_share else 1)).tolist()
    decimals = decimals_for(means)
    decimals = 2 if is_share or decimals == 4 else decimals
    return [
        None
        if math.isnan(mean)
        else Marked(
            f"{mean:z.{decimals}f}",
            marks.get((system, standing.measure), ""),
            bold=at in standing.best,
        )
        for at, (system, mean) in enumerate(zip(scores.systems, means, strict=True))
    ]


def _caption(scores: Scores, standings: Sequence[Standing], about_marks: str) -> str:
    opening = "Means over topics"
    if not _count_columns(standings):
        opening = f"Means over {counted(int(standings[0].topics[0]), 'topic')}"
    unscaled = [measure for measure in scores if not _is_share(scores, measure)]
    if len(unscaled) < len(standings):
        opening += ", times 100" + f" (except {', '.join(unscaled)})" * bool(unscaled)
    apart = dict.fromkeys(scores.systems[at] for one in standings for at in one.apart)
    writers = [scores.systems[at] for at in standings[0].writers]
    sentences = [
        f"{opening}.",
        "The best is in bold." * any(one.best for one in standings),
        "↓: lower is better." * any(one.higher_is_better is False for one in standings),
        about_marks,
        f"Not ranked where their topics differ from the others': {', '.join(apart)}." * bool(apart),
        f"Human writers, not ranked: {', '.join(writers)}." * bool(writers),
    ]
    return " ".join(filter(None, sentences))
