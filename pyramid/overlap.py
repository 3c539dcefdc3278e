"""Weighted overlap between the texts of many topics at once.

Words, pairs and runs of letters are all 32-bit codes. A code depends on nothing but what it spells,
and sums are taken in the order of the codes or in whole numbers, so a result is the same to the
last bit whatever else is in the batch. A matrix product would not promise that.
"""

from collections.abc import Iterable, Sized
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pyramid.scus import PyramidError

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

MOST_MEETINGS = 10_000_000
_LOW = (1 << 32) - 1
_GRAIN = 1 << 20


def lengths(items: Iterable[Sized]) -> Ints:
    return np.fromiter(map(len, items), np.int64)


def group_of(sizes: Ints) -> Ints:
    """For groups of these sizes laid end to end, the group of each member."""
    return np.arange(len(sizes)).repeat(sizes)


def starts_of(sizes: Ints) -> Ints:
    return sizes.cumsum() - sizes


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """`range(start, start + size)` for each start and size, end to end."""
    spread: Ints = (starts - starts_of(sizes)).repeat(sizes)
    spread += np.arange(len(spread))
    return spread


def firsts(values: Ints) -> Ints:
    """Where each run of equal values starts."""
    is_first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return is_first.nonzero()[0]


def earlier(owners: Ints, codes: Ints) -> Ints:
    """For each entry, the place of the last one before it with the same owner and code, or -1."""
    keys = owners << 32 | codes
    order = keys.argsort(kind="stable")
    same = np.flatnonzero(np.diff(keys[order]) == 0)
    places = np.full(len(keys), -1)
    places[order[same + 1]] = order[same]
    return places


@dataclass(frozen=True)
class Bags:
    """`size` bags: bag `owners[i]` holds `codes[i]`, `counts[i]` times. By bag, then by code."""

    size: int
    owners: Ints
    codes: Ints
    counts: Ints

    @classmethod
    def of(cls, size: int, owners: Ints, codes: Ints) -> Bags:
        keys = owners << 32 | codes
        keys.sort()
        starts = firsts(keys)
        counts, keys = np.append(starts[1:], len(keys)) - starts, keys[starts]
        return cls(size, keys >> 32, keys & _LOW, counts)

    def merged(self, groups: Ints, size: int) -> Bags:
        """A bag for each group. Its counts say how many of the group's bags hold each code."""
        return Bags.of(size, groups[self.owners], self.codes)

    def total(self, weights: Floats | Ints) -> Floats:
        """The sum over each bag of a weight for each of its entries."""
        return np.bincount(self.owners, weights, self.size).astype(np.float64)

    @cached_property
    def _keys(self) -> Ints:
        return np.append(self.owners << 32 | self.codes, np.iinfo(np.int64).max)

    def find(self, owners: Ints, codes: Ints) -> Ints:
        """The entry of each code in a bag, or -1."""
        keys = owners << 32 | codes
        places = self._keys.searchsorted(keys)
        return np.where(self._keys[places] == keys, places, -1)

    def count(self, owners: Ints, codes: Ints) -> Ints:
        counts: Ints = np.append(self.counts, 0)[self.find(owners, codes)]
        return counts


class Grid:
    """A cell for each peer and each item of its topic, such as each SCU, laid end to end."""

    def __init__(self, peer_topics: Ints, item_counts: Ints) -> None:
        self.sizes = item_counts[peer_topics]
        self.starts = starts_of(self.sizes)
        first_items = starts_of(item_counts)[peer_topics]
        self.peers, self.items = group_of(self.sizes), ranges(first_items, self.sizes)
        self._shifts = self.starts - first_items

    def cells(self, peers: Ints, items: Ints) -> Ints:
        return self._shifts[peers] + items


class Index:
    """Bags arranged to be looked up by topic and code. A topic's bags stand together."""

    def __init__(self, bags: Bags, bag_counts: Ints) -> None:
        self.bags, self.bag_counts = bags, bag_counts
        self.topics = group_of(bag_counts)[bags.owners]  # of each entry
        keys = self.topics << 32 | bags.codes
        self._order = keys.argsort(kind="stable")
        self._keys = keys[self._order]

    def meet(self, peer_topics: Ints, peers: Ints, codes: Ints) -> Meetings:
        """Where these codes, each in a peer, are in the bags of that peer's topic."""
        keys = peer_topics[peers] << 32 | codes
        starts = self._keys.searchsorted(keys)
        counts = self._keys.searchsorted(keys, "right") - starts
        if counts.sum() > MOST_MEETINGS:
            raise PyramidError(
                f"a peer's words meet those of the SCUs more than {MOST_MEETINGS:,} times, which "
                "is past the limit: shorten it with --max-words"
            )
        theirs, ours = group_of(counts), self._order[ranges(starts, counts)]
        grid = Grid(peer_topics, self.bag_counts)
        return Meetings(grid, grid.cells(peers[theirs], self.bags.owners[ours]), ours, theirs)


@dataclass(frozen=True)
class Meetings:
    """In `cells[i]`, entry `ours[i]` of an index has the code that a peer has at `theirs[i]`."""

    grid: Grid
    cells: Ints
    ours: Ints
    theirs: Ints

    def total(self, weights: Floats) -> Floats:
        """For each cell, the sum of a weight for each meeting."""
        return np.bincount(self.cells, weights, len(self.grid.items)).astype(np.float64)

    def best_window(self, weights: Floats, places: Ints, gaps: Ints, width: int) -> Floats:
        """For each cell, the most weight of distinct codes that lies within `width` places.

        `places` are those of the peers' codes, which came in order. `gaps` say how far back each
        code last stood.
        """
        order, heads = self._by_cell
        theirs = self.theirs[order]
        keys = (self.cells[order] << 32) + places[theirs]
        # A meeting counts in the windows that start within reach, and after the same code's last.
        since = keys.searchsorted(keys - np.minimum(gaps[theirs], width), "right")
        whole = (weights[order] * _GRAIN).round()
        steps = np.bincount(since, whole, len(keys) + 1)[:-1].astype(np.float64)
        steps[1:] -= whole[:-1]
        best = np.zeros(len(self.grid.items))
        best[keys[heads] >> 32] = np.maximum.reduceat(steps.cumsum(), heads)
        return best / _GRAIN

    @cached_property
    def _by_cell(self) -> tuple[Ints, Ints]:
        keys = np.sort(self.cells << 32 | np.arange(len(self.cells)))
        return keys & _LOW, firsts(keys >> 32)
