"""Matching the systems and topics of two tables."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from evalkit.errors import InputError, some
from evalkit.readers.listing import numbered_topics
from evalkit.scoring.scores import Scores
from evalkit.stats.arrays import Floats, mean


def placed(values: Floats, source: Scores, target: Scores) -> Floats:
    """The source's values at the target's systems and topics; system means if either has none."""
    if source.topics and target.topics:
        values = _reindexed(values.T, source.topics, target.topics).T
    else:
        values = mean(values, 1)[:, None]
    return _reindexed(values, source.systems, target.systems)


def _reindexed(values: Floats, have: Sequence[str], want: Sequence[str]) -> Floats:
    row = {name: at for at, name in enumerate(have)}
    padded = np.vstack([values, np.full(values.shape[1], np.nan)])
    return padded[[row.get(name, -1) for name in want]]


def _loosely(name: str) -> str:
    """An id less what spreadsheets and people change: case, leading zeros, `.0`, a suffix."""
    name = re.sub(r"\.(0+|txt)$", "", unicodedata.normalize("NFKC", name).strip().casefold())
    return re.sub(r"(?<![0-9])0+(?=[0-9])", "", re.sub(r"[\s_]+", "-", name))


def check_ids(what: str, table: Scores, other: Scores, must_share: bool = True) -> None:
    """Refuse ids that look meant to match and do not. Judging only a part is usual, and fine."""
    ours, theirs = (t.systems if what == "system" else t.topics for t in (table, other))
    common = set(ours) & set(theirs)
    unjudged, unscored = ([name for name in side if name not in common] for side in (ours, theirs))

    def sides(left: Sequence[str], right: Sequence[str]) -> str:
        shown = [some(list(map(repr, names))) if names else "none" for names in (left, right)]
        return f"{table.name} has {shown[0]}, and {other.name} has {shown[1]}"

    loose = {_loosely(name): name for name in unscored}
    near = [name for name in unjudged if _loosely(name) in loose] if loose else []
    # Lines counted from 0 on one side and from 1 on the other mostly match, and all wrongly.
    shifted = what == "topic" and (
        [unjudged, unscored] == [["0"], [str(len(ours))]]
        or ("0" in unscored and list(ours) == numbered_topics(len(ours)))
    )
    if near or shifted or (must_share and not common):
        left = near or unjudged
        right = [loose[_loosely(name)] for name in near] or unscored
        cure = "number both from 1" if shifted and common else "spell them alike (ids are text)"
        raise InputError(f"the {what}s do not match: {sides(left, right)}; {cure}")
