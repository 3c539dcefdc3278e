"""Plain, slow versions of AutoPan, to check the real one against."""

from fractions import Fraction

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from evalkit.metrics.pyramid_reading import reading_of
from evalkit.text.stems import stem, stop_words
from evalkit.text.tokens import words

ENGLISH = reading_of([]).language


def stems_of(text):
    return [stem(word) for word in words(text) if word not in stop_words()]


def all_matches(pyramid, peer, threshold):
    """{(SCU's place, start, end): weight × stems matched}, for windows that end in a match."""
    stems, matches = stems_of(peer), {}
    for place, scu in enumerate(pyramid.scus):
        for variant in {frozenset(stems_of(text)) for text in scu.variants}:
            hits = [at for at, one in enumerate(stems) if one in variant]
            enough = Fraction(str(threshold)) * len(variant)
            for start in hits:
                for last in hits:
                    if 0 <= last - start < 10 * len(variant):
                        held = len(variant.intersection(stems[start : last + 1]))
                        if held == len(variant) or held > enough:
                            key = place, start, last + 1
                            matches[key] = max(matches.get(key, 0), scu.weight * held)
    return matches


def brute_force(matches):
    """The greatest total, by trying each window, or none, for each SCU in turn."""

    def best(scus, taken):
        if not scus:
            return 0
        totals = [
            value + best(scus[1:], [*taken, (start, end)])
            for (scu, start, end), value in matches.items()
            if scu == scus[0] and all(end <= first or last <= start for first, last in taken)
        ]
        return max([best(scus[1:], taken), *totals])

    return best(sorted({scu for scu, _, _ in matches}), [])


def integer_optimum(matches):
    if not matches:
        return 0
    scus, starts, ends = np.array(list(matches)).T
    places = np.arange(ends.max())[:, None]
    uses = np.vstack([(starts <= places) & (places < ends), np.unique(scus)[:, None] == scus])
    solution = milp(
        -np.array(list(matches.values())),
        constraints=LinearConstraint(uses, ub=1),
        integrality=1,
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    return round(-solution.fun)


def total_of(windows, matches):
    """The worth of an assignment, which must be a valid one."""
    assert len({window.scu for window in windows}) == len(windows)
    covered = [at for window in windows for at in range(window.start, window.end)]
    assert len(covered) == len(set(covered))
    return sum(matches[window.scu, window.start, window.end] for window in windows)
