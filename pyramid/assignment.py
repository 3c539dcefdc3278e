"""The most valuable set of windows that do not overlap and use each SCU at most once."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

lazy import numpy as np
lazy from scipy.optimize import Bounds, LinearConstraint, milp
lazy from scipy.sparse import csc_array

_MOST_STEPS = 20_000  # of the dynamic programme in one group, before the general solver takes over


class Window(NamedTuple):
    """The peer's stems `start:end`, and what it is worth to match them to an SCU."""

    end: int
    start: int
    scu: int
    value: int


def assign(windows: Iterable[Window]) -> list[Window]:
    """An optimal assignment, in the order of the text."""
    chosen = []
    for group in _groups(sorted(windows)):
        chosen += _each_at_its_best(group) or _branch_and_bound(group) or _integer_programme(group)
    return sorted(chosen)


def _groups(windows: Sequence[Window]) -> Iterator[list[Window]]:
    """Split windows where they are linked neither by overlap nor by an SCU."""
    leaders = {window.scu: window.scu for window in windows}

    def leader(scu: int) -> int:
        while leaders[scu] != scu:
            leaders[scu] = leaders[leaders[scu]]
            scu = leaders[scu]
        return scu

    reach = None  # of the later windows, the one that starts first
    for window in reversed(windows):
        if reach and reach.start < window.end:
            leaders[leader(window.scu)] = leader(reach.scu)
        if not reach or window.start < reach.start:
            reach = window
    groups = defaultdict(list)
    for window in windows:
        groups[leader(window.scu)].append(window)
    yield from groups.values()


def _best_values(windows: Iterable[Window]) -> dict[int, int]:
    best: dict[int, int] = {}
    for window in windows:
        best[window.scu] = max(window.value, best.get(window.scu, 0))
    return best


def _each_at_its_best(windows: Sequence[Window]) -> list[Window] | None:
    """If one sweep gives every SCU its best value, that is optimal. It settles repetitive text."""
    wanted = _best_values(windows)
    chosen: list[Window] = []
    for window in windows:
        if wanted.get(window.scu) == window.value and not (
            chosen and window.start < chosen[-1].end
        ):
            chosen.append(window)
            del wanted[window.scu]
    return None if wanted else chosen


def _schedule(windows: Sequence[Window]) -> tuple[int, list[Window]]:
    """Weighted interval scheduling, which may use an SCU twice. Windows come sorted."""
    ends = [window.end for window in windows]
    best = [0]
    for _, start, _, value in windows:
        best.append(max(best[-1], best[bisect_right(ends, start)] + value))
    chosen, at = [], len(windows)
    while at:
        if best[at] == best[at - 1]:
            at -= 1
        else:
            chosen.append(windows[at - 1])
            at = bisect_right(ends, windows[at - 1].start)
    return best[-1], chosen


def _branch_and_bound(windows: list[Window]) -> list[Window] | None:
    """Schedule, and branch on an SCU that was used twice. None if that takes too long."""
    best: list[Window] = []
    most, steps, pending = 0, 0, [windows]
    while pending:
        allowed = pending.pop()
        steps += len(allowed)
        if steps > _MOST_STEPS:
            return None
        total, chosen = _schedule(allowed)
        if total <= most:
            continue
        uses = Counter(window.scu for window in chosen)
        repeated = [window for window in chosen if uses[window.scu] > 1]
        if not repeated:
            most, best = total, chosen
            continue
        # The SCU's one window either ends by the first of its uses, or after it.
        scu = max(repeated, key=lambda window: window.value).scu
        cut = min(window.end for window in repeated if window.scu == scu)
        pending.append([one for one in allowed if one.scu != scu or one.end > cut])
        pending.append([one for one in allowed if one.scu != scu or one.end <= cut])
    return best


def _integer_programme(windows: Sequence[Window]) -> list[Window]:
    ends, starts, scus, values = np.array(windows).T
    # Windows that overlap share the start of one of them, so only starts need a constraint.
    points = np.unique(starts)
    rows = [
        [*range(first, last), len(points) + scu]
        for first, last, scu in zip(*points.searchsorted([starts, ends]), scus, strict=True)
    ]
    columns = np.cumsum([0, *map(len, rows)])
    uses = csc_array((np.ones(columns[-1]), np.concatenate(rows), columns))
    solution = milp(
        -values,
        constraints=LinearConstraint(uses, ub=1),
        integrality=1,
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    return [window for window, used in zip(windows, solution.x, strict=True) if used > 0.5]
