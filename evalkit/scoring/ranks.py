"""The order and ranks of the systems on one measure, which every view shares."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalkit.arrays import Bools, Floats, Ints

SIGNS = {True: 1, False: -1, None: 0}  # by a measure's `higher_is_better`


@dataclass(frozen=True)
class Standing:
    """The systems on one measure. Only means over the very same topics are ranked.

    The others are `apart`. Human writers have no rank either, nor has a system without scores.
    """

    measure: str
    higher_is_better: bool | None  # a measure that only describes ranks nobody
    mean: Floats
    low: Floats
    high: Floats
    topics: Ints
    is_author: Bools
    is_comparable: Bools

    @cached_property
    def order(self) -> list[int]:
        """Best first; then the systems that are apart, by their topics; then the human writers."""
        merit = np.nan_to_num(SIGNS[self.higher_is_better] * self.mean.round(12), nan=-np.inf)
        is_apart = ~self.is_comparable & ~self.is_author
        keys = np.where(is_apart, -self.topics, -merit), is_apart, self.is_author
        order: list[int] = np.lexsort(keys).tolist()
        return order

    @property
    def scored(self) -> list[int]:
        return [at for at in self.order if not np.isnan(self.mean[at])]

    @property
    def comparable(self) -> list[int]:
        """The systems whose means are over the same topics, best first."""
        return [at for at in self.order if self.is_comparable[at]]

    @property
    def apart(self) -> list[int]:
        """The systems that have other topics than those, or none. Show each with its count."""
        return [at for at in self.order if not (self.is_comparable[at] or self.is_author[at])]

    @property
    def writers(self) -> list[int]:
        return [at for at in self.order if self.is_author[at]]

    @cached_property
    def ranks(self) -> dict[int, int]:
        """Equal means share a rank."""
        if self.higher_is_better is None:
            return {}
        means = self.mean.round(12).tolist()
        first: dict[float, int] = {}
        return {at: first.setdefault(means[at], rank) for rank, at in enumerate(self.comparable, 1)}

    @cached_property
    def best(self) -> list[int]:
        """The systems to set in bold. It takes two for one to be the best."""
        return [at for at, rank in self.ranks.items() if rank == 1 and len(self.ranks) > 1]

    @property
    def why_apart(self) -> str:
        """A sentence for the foot of a table or plot, if any system is apart."""
        if not self.apart:
            return ""
        if not self.comparable:
            return "No two systems have the same topics, so their means cannot be compared."
        if len(self.comparable) == 1:
            return (
                "Only one system has all these topics, so its place says nothing: the means of the "
                "others cannot be compared with it. evalkit compare tests pairs on shared topics."
            )
        return "The systems listed apart have other topics, so their means cannot be compared."


def like_with_like(has_score: Bools, topics: Ints, is_author: Bools) -> Bools:
    """Which systems to rank: those with the most topics, and the same ones.

    `has_score` is systems by topics. In a table of means it has one column, and only the counts in
    `topics` tell systems apart.
    """
    entered = np.flatnonzero(has_score.any(axis=1) & ~is_author)
    fullest = entered[topics[entered] == topics[entered].max(initial=0)].tolist()
    sets = {at: np.packbits(has_score[at]).tobytes() for at in fullest}
    chosen = np.zeros(len(has_score), bool)
    for commonest, _ in Counter(sets.values()).most_common(1):
        chosen[[at for at in fullest if sets[at] == commonest]] = True
    # One system stands for the whole only if it lacks nothing that another has.
    if chosen.sum() == 1 and (has_score[entered] & ~has_score[chosen]).any():
        chosen[:] = False
    return chosen
