"""Weighted overlap between many bags of keys at once.

Each sum is taken in the order of its own keys, so that it is the same to the last bit whatever
else is in the batch. A matrix product would not promise that.
"""

from collections.abc import Iterable, Sized
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

_MOST_MEETINGS = 1 << 20  # of a key in a bag with the same key in the index, held at one time
_SHIFT = 32


def lengths(items: Iterable[Sized]) -> Ints:
    return np.fromiter(map(len, items), np.int64)


def group_of(sizes: Ints) -> Ints:
    """For groups of these sizes laid end to end, the group of each member."""
    return np.arange(len(sizes)).repeat(sizes)


@dataclass(frozen=True)
class Bags:
    """`size` bags: bag `owners[i]` holds `keys[i]`, `counts[i]` times. Sorted by bag, then key."""

    size: int
    owners: Ints
    keys: Ints
    counts: Ints

    @classmethod
    def of(cls, size: int, owners: Ints, keys: Ints) -> Bags:
        """A negative key is one that the index does not know, and is left out."""
        packed = (owners << _SHIFT | keys)[keys >= 0]
        packed.sort()
        edges = np.ones(len(packed) + 1, bool)
        np.not_equal(packed[1:], packed[:-1], out=edges[1:-1])
        starts = edges.nonzero()[0]
        packed = packed[starts[:-1]]
        return cls(size, packed >> _SHIFT, packed & (1 << _SHIFT) - 1, starts[1:] - starts[:-1])

    def merged(self, groups: Ints, size: int) -> Bags:
        """A bag for each group. Its counts say how many of the group's bags hold each key."""
        return Bags.of(size, groups[self.owners], self.keys)

    def taken(self, bags: Ints) -> Bags:
        """These bags, in this order."""
        starts = self.owners.searchsorted(bags)
        sizes = self.owners.searchsorted(bags, "right") - starts
        entries = _ranges(starts, sizes)
        return Bags(len(bags), group_of(sizes), self.keys[entries], self.counts[entries])

    def total(self, weights: Floats) -> Floats:
        """The sum over each bag of a weight for each of its entries."""
        return np.bincount(self.owners, weights, self.size).astype(np.float64)


class Index:
    """Bags with a weight for each entry, arranged to be looked up by key."""

    def __init__(self, bags: Bags, weights: Floats, keys: int) -> None:
        order = bags.keys.argsort()
        self._size = bags.size
        self._owners, self._weights = bags.owners[order], weights[order]
        self._counts = np.bincount(bags.keys, minlength=keys)
        self._starts = self._counts.cumsum() - self._counts
        self._totals = np.maximum(bags.total(weights), 1e-12)

    def mass(self, bags: Bags) -> Floats:
        """bags × indexed bags: the summed weight of the keys that the two share."""
        counts = self._counts[bags.keys]
        cuts = [0, len(counts)]
        if counts.sum() > _MOST_MEETINGS:
            spent = counts.cumsum()
            full = spent.searchsorted(np.arange(0, spent[-1], _MOST_MEETINGS))
            cuts = [*bags.owners.searchsorted(bags.owners[full]).tolist(), len(counts)]
        found = np.zeros(bags.size * self._size)
        for start, end in pairwise(cuts):
            entries = _ranges(self._starts[bags.keys[start:end]], counts[start:end])
            cells = (bags.owners[start:end] * self._size).repeat(counts[start:end])
            cells += self._owners[entries]
            found += np.bincount(cells, self._weights[entries], len(found))
        return found.reshape(bags.size, self._size)

    def share(self, bags: Bags) -> Floats:
        """`mass`, as a share of each indexed bag's whole weight."""
        return self.mass(bags) / self._totals


def _ranges(starts: Ints, sizes: Ints) -> Ints:
    spread: Ints = (starts - sizes.cumsum() + sizes).repeat(sizes)
    spread += np.arange(len(spread))
    return spread
