"""Small NumPy idioms for arrays that hold many sequences end to end."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


def offsets(counts: Ints) -> Ints:
    """Where runs of these lengths start when laid end to end, and then where the last ends."""
    starts = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=starts[1:])
    return starts


def owners(counts: Ints) -> Ints:
    """The number of the run that each element is in."""
    return np.repeat(np.arange(len(counts)), counts)


def ranges(starts: Ints | int, counts: Ints) -> Ints:
    """`range(start, start + count)` for each start and count, end to end."""
    places = offsets(counts)
    spread: Ints = np.repeat(starts - places[:-1], counts)
    spread += np.arange(places[-1])
    return spread


def changes(values: Ints) -> Bools:
    """True at the first element of each run of equal values."""
    first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=first[1:])
    return first


def runs(values: Ints) -> tuple[Ints, Ints]:
    """The starts and lengths of the runs of equal values."""
    starts = np.flatnonzero(changes(values))
    return starts, np.diff(starts, append=len(values))


def portions(costs: Ints, budget: int) -> Iterator[slice]:
    """Consecutive slices that each cost at most the budget, or hold a single item."""
    spent, start = offsets(costs), 0
    while start < len(costs):
        end = max(int(spent.searchsorted(spent[start] + budget, "right")) - 1, start + 1)
        yield slice(start, end)
        start = end


def sort_together(keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    """Sort non-negative keys, and their values with them, by key and then by value."""
    bits = int(values.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits >= 64:
        order = np.lexsort((values, keys))
        return keys[order], values[order]
    packed = keys << bits
    packed |= values
    packed.sort()  # several times faster than argsort
    values = packed & ((1 << bits) - 1)
    packed >>= bits
    return packed, values
