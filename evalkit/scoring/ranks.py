"""The order and ranks of the systems on one measure, which every view shares."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalkit.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Standing:
    """The systems on one measure. Human writers have no rank, nor has a system without scores."""

    measure: str
    higher_is_better: bool | None  # a measure that only describes ranks nobody
    mean: Floats
    low: Floats
    high: Floats
    topics: Ints
    is_author: Bools

    @cached_property
    def order(self) -> list[int]:
        """Best first, with the human writers after the systems."""
        sign = {True: 1, False: -1, None: 0}[self.higher_is_better]
        merit = np.nan_to_num(sign * self.mean.round(12), nan=-np.inf)
        order: list[int] = np.lexsort((-merit, self.is_author)).tolist()
        return order

    @property
    def scored(self) -> list[int]:
        return [at for at in self.order if not np.isnan(self.mean[at])]

    @cached_property
    def ranks(self) -> dict[int, int]:
        """Equal means share a rank."""
        if self.higher_is_better is None:
            return {}
        means = self.mean.round(12).tolist()
        first: dict[float, int] = {}
        ranked = enumerate([at for at in self.scored if not self.is_author[at]], 1)
        return {at: first.setdefault(means[at], rank) for rank, at in ranked}
