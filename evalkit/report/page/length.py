"""Score against length, so that a win by verbosity is seen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from evalkit.arrays import Floats
from evalkit.metrics.table import build
from evalkit.report.page.joined import Joined
from evalkit.scoring.chunks import plan_chunks, score_chunk
from evalkit.scoring.ranks import Standing
from evalkit.scoring.scores import Scores
from evalkit.scoring.settings import Settings
from evalkit.stats.arrays import mean
from evalkit.stats.levels import Coefficient, correlation

WORDS = "words"
_TELLING = 0.3  # a correlation from which length is worth a word
_UNLIKE = 1.2  # a ratio of lengths from which a lead may be owed to it


@dataclass(frozen=True)
class Length:
    """One measure against length. `warning` is empty unless length may explain the lead."""

    systems: list[tuple[int, float]]  # each with its mean length over the summaries that count
    tendency: str
    warning: str


def words_in(joined: Joined, settings: Settings) -> Floats:
    """Each peer's length, in the shape of the table."""
    campaign, metrics = replace(joined.campaign, pyramids=None), build([WORDS], {}, settings)
    scored = (score_chunk(campaign.part(rows), metrics) for rows in plan_chunks(campaign))
    words = np.concatenate([*one.columns.values() for one in scored])
    return np.where(joined.rows >= 0, words[joined.rows], np.nan)


def against_length(table: Scores, standing: Standing, words: Floats) -> Length:
    if (values := table[standing.measure]) is words:
        return Length([], "Choose another measure to see it against length.", "")
    words = np.where(np.isnan(values), np.nan, words)
    lengths = mean(words, 1).astype(float)
    systems = [at for at in standing.comparable if not np.isnan(lengths[at])]
    if len(systems) < 2:
        return Length([], "There are no two systems with the same topics to draw.", "")
    points = [(at, float(lengths[at])) for at in systems]
    if len(systems) < 3 or not table.topics:
        return Length(points, "", "")
    scores = np.where(np.isnan(words), np.nan, values)[systems]
    r = correlation(scores, words[systems], Coefficient("summary", "pearson"))
    if np.isnan(r):
        return Length(points, "", "")
    tendency = f"longer ones tend to be {'higher' if r > 0 else 'lower'} in {standing.measure}"
    if abs(r) < _TELLING:
        tendency = f"length says little about {standing.measure}"
    return Length(
        points,
        f"Among the summaries of one topic, {tendency}: the mean correlation is {r:z.2f}.",
        " ".join(_warnings(table, standing, dict(points), r)),
    )


def _warnings(
    table: Scores, standing: Standing, lengths: dict[int, float], r: float
) -> Iterator[str]:
    if abs(r) < _TELLING or len(standing.best) != 1 or standing.best[0] not in lengths:
        return
    own = lengths.pop(best := standing.best[0])
    others = float(np.mean(list(lengths.values())))
    length_pays = (r > 0) == standing.higher_is_better
    if own > _UNLIKE * others if length_pays else others > _UNLIKE * own:
        yield (
            f"Length may explain the lead: {table.systems[best]} writes {own:,.0f} words a "
            f"summary and the others {others:,.0f}, and {'longer' if length_pays else 'shorter'} "
            "summaries do better on this measure."
        )
