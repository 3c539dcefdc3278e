"""How well annotators agree with each other."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from pandas import DataFrame

from evalkit.arrays import Ints
from evalkit.errors import InputError, check_choice, counted
from evalkit.names import Names
from evalkit.readers.judgments import read_rows
from evalkit.scoring.gathering import ratings
from evalkit.scoring.stored import Stored, several
from evalkit.stats.alpha import SCALES, Reliability
from evalkit.stats.means import FEWEST_TOPICS, check_resampling
from evalkit.study.choices import choose
from evalkit.study.results import Results, gathered

type Rating = tuple[str, str, float | str, str]  # of a system's summary of a topic, or of one SCU


@dataclass(frozen=True)
class Alpha:
    """Krippendorff's alpha, over the `n` summaries that have two ratings or more."""

    judgment: str
    scale: str
    alpha: float
    low: float
    high: float
    n: int
    reason: str


def agreement(
    human: Stored | Sequence[Stored],
    *,
    scale: str | None = None,
    judgments: Names | None = None,
    topic_field: str | None = None,
    system_field: str | None = None,
    encoding: str | None = None,
    resamples: int = 1000,
    seed: int = 0,
) -> DataFrame:
    """Krippendorff's alpha among the annotators of each judgment. Ratings may be missing.

    Args:
        human: A path or a data frame with a row for each annotator and summary; or a list of
            those, such as a file from each annotator.
        scale: `nominal`, `ordinal` or `interval`. By default words are nominal, whole numbers
            ordinal, and other numbers interval.
        judgments: The columns to use.

    Returns:
        The columns judgment, scale, alpha, low, high and n.
    """
    reading = {"topic_field": topic_field, "system_field": system_field, "encoding": encoding}
    return alphas(several(human), scale, judgments, resamples, seed, **reading).to_frame()


def alphas(
    sources: Sequence[object],
    scale: str | None,
    judgments: Names | None,
    resamples: int,
    seed: int,
    **reading: Any,
) -> Results[Alpha]:
    """The rows behind `agreement`, without pandas."""
    if scale is not None:
        check_choice("scale", scale, SCALES)
    check_resampling(resamples, seed)
    given = _read(sources, reading)
    chosen = choose("judgment", judgments, given)
    rows = [_alpha(name, given[name], scale, resamples, seed) for name in chosen]
    if not any(row.n for row in rows):
        raise InputError(
            "no summary has two ratings: give a row for each annotator and summary, with the "
            "columns system, topic and annotator, or give a file from each annotator"
        )
    method = ["Krippendorff's alpha: 1 is full agreement, and 0 is chance."]
    has_scus = any(scu for name in chosen for *_, scu in given[name][:1])
    units = "SCUs of each summary" if has_scus else "summaries"
    method.append(f"n counts the {units} with two ratings or more.")
    if resamples:
        method.append(f"Intervals are 95%, from {counted(resamples, 'resample')} (seed {seed}).")
    return Results(rows, method, gathered((row.judgment, row.reason) for row in rows), None)


def _read(sources: Sequence[object], reading: dict[str, Any]) -> dict[str, list[Rating]]:
    tables = [rows for one in sources for rows in read_rows(one, needs_system=False, **reading)]
    given: dict[str, list[Rating]] = defaultdict(list)
    for rows in tables:
        found = ratings(rows)
        if not (found.systems or found.topics):
            raise InputError(
                f"{rows.name} does not say what was rated: name that column with --topic-field"
            )
        systems = np.array(found.systems or [""], object)[found.system].tolist()
        topics = np.array(found.topics or [""], object)[found.topic].tolist()
        numbers = {name: values.tolist() for name, values in found.columns.items()}
        for name, values in (numbers | found.grades).items():
            rated = zip(systems, topics, values, rows.scus or [""] * len(values), strict=True)
            given[name] += [one for one in rated if one[2] == one[2] != ""]  # nor NaN
    if not given:
        raise InputError("there are no ratings: give a table with a column of them")
    return given


def _alpha(name: str, given: list[Rating], scale: str | None, resamples: int, seed: int) -> Alpha:
    is_words = any(isinstance(rating, str) for _, _, rating, _ in given)
    system, topic, value, scu = (np.array([one[at] for one in given]) for at in range(4))
    unordered = is_words and scale not in (None, "nominal")
    if is_words:
        scale, value = scale or "nominal", 1.0 * _numbered(value)
    scale = scale or ("interval" if (value % 1).any() else "ordinal")
    system, topic = _numbered(system), _numbered(topic)
    unit = _numbered(_numbered(system * len(given) + topic) * len(given) + _numbered(scu))
    kept = np.bincount(unit)[unit] > 1
    _, first, unit = np.unique(unit[kept], return_index=True, return_inverse=True)
    if unordered or not len(first):
        cause = "words have no order (number them)" if unordered else "no summary has two ratings"
        return Alpha(name, scale, math.nan, math.nan, math.nan, len(first), f"no alpha, as {cause}")
    reliability = Reliability(value[kept], unit, scale)
    # Annotators may disagree about a whole topic or a whole system, so those are resampled too.
    groups = [np.arange(len(first)), *(_numbered(one[kept][first]) for one in (topic, system))]
    usable = [group for group in groups if group.max() + 1 >= FEWEST_TOPICS]
    alpha, (low, high) = reliability.alpha, reliability.interval(usable, resamples, seed)
    reason = ""
    if math.isnan(alpha):
        reason = "no alpha, as every rating is the same"
    elif resamples and not high - low > 1e-9:
        low = high = math.nan
        reason = f"no interval, as that needs {FEWEST_TOPICS} summaries and some disagreement"
    return Alpha(name, scale, alpha, low, high, len(first), reason)


def _numbered(values: NDArray[Any]) -> Ints:
    return np.unique(values, return_inverse=True)[1]
