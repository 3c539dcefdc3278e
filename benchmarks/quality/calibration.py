"""How often the tests reject a true null hypothesis, and how often the intervals hold the truth.

Run with `python -m benchmarks.quality.calibration [TRIALS]`.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from tabulate import tabulate

from benchmarks.simulated import campaign, effects
from evalkit.stats.bootstrap import correlation_interval
from evalkit.stats.differences import paired_differences
from evalkit.stats.levels import LEVELS, METHODS, Coefficient, correlation
from evalkit.stats.line import fit_line
from evalkit.stats.permutation import swap_p
from evalkit.stats.significance import correlation_p, holm, williams_p
from evalkit.study.plan import points

SYSTEMS, TOPICS = 25, 20
BIASES = (0, 0.3)

# One simulated study, from its random numbers, bias and seed: whether the event happened.
Trial = Callable[[np.random.Generator, float, int], bool]


def unrelated(coefficient, random, bias, _seed):
    x, y = (effects(random, SYSTEMS, TOPICS, bias) for _ in range(2))
    samples = (points(scores, coefficient.level) for scores in (x, y))
    return correlation_p(correlation(x, y, coefficient), *samples, coefficient.method) < 0.05


def swapped(coefficient, swap, random, bias, seed):
    tables = campaign(random, SYSTEMS, TOPICS, bias)
    return swap_p(*tables, coefficient, swap, 200, seed) < 0.05


def williams(coefficient, random, bias, _seed):
    samples = (points(v, coefficient.level) for v in campaign(random, SYSTEMS, TOPICS, bias))
    return williams_p(*samples, coefficient.method) < 0.05


def equal_systems(systems, topics, random, bias):
    scores = random.normal(size=(systems, topics)) + bias * random.normal(size=topics)
    return scores, *np.triu_indices(systems, 1)


def any_differ(systems, topics, random, bias, seed):
    found = paired_differences(*equal_systems(systems, topics, random, bias), 1000, seed)
    return holm(found.p).min() < 0.05


def difference_covered(topics, random, bias, seed):
    found = paired_differences(*equal_systems(2, topics, random, bias), 1000, seed)
    return found.low[0] <= 0 <= found.high[0]


def truth(coefficient, bias):
    """The correlation over endless systems and topics. All is normal, so it has a formula."""
    shared, own = {
        "system": (0.25, bias**2),
        "summary": (1.25, 1 + bias**2),
        "pooled": (1.5, 1 + 2 * bias**2),
    }[coefficient.level]
    r = shared / (shared + own)
    return {
        "pearson": r,
        "spearman": 6 / np.pi * np.arcsin(r / 2),
        "kendall": 2 / np.pi * np.arcsin(r),
    }[coefficient.method]


def covered(coefficient, random, bias, seed):
    if coefficient.level == "system" and not bias:
        return np.nan  # the truth is 1, which no sample with noise can reach
    x, _, y = campaign(random, SYSTEMS, TOPICS, bias)
    low, high = correlation_interval(x, y, coefficient, 1000, seed)
    return low <= truth(coefficient, bias) <= high


def prediction_covered(random, bias, _seed):
    x, _, y = (scores.mean(1) for scores in campaign(random, SYSTEMS, TOPICS, bias))
    _, low, high = fit_line(x[1:], y[1:]).predict(x[0])
    return low <= y[0] <= high


def cases() -> Iterator[tuple[str, Trial]]:
    every = {f"{lv} {m}": Coefficient(lv, m) for lv in LEVELS for m in METHODS}
    single = {name: c for name, c in every.items() if c.level != "summary"}
    for name, c in single.items():
        yield f"rejects: correlation, {name}", partial(unrelated, c)
    for name, c in every.items():
        yield f"rejects: two metrics, permutation, {name}", partial(swapped, c, "both")
    for name in ("summary pearson", "pooled pearson"):
        for swap in ("systems", "topics"):
            label = f"rejects: two metrics, --swap {swap}, {name}"
            yield label, partial(swapped, every[name], swap)
    for name, c in single.items():
        if c.method != "kendall":
            yield f"rejects: two metrics, Williams, {name}", partial(williams, c)
    yield "rejects: compare, 2 systems", partial(any_differ, 2, TOPICS)
    yield "rejects: compare, any pair of 12 systems", partial(any_differ, 12, TOPICS)
    for name, c in every.items():
        yield f"covers: correlation, {name}", partial(covered, c)
    for topics in (TOPICS, 100):
        yield f"covers: difference, {topics} topics", partial(difference_covered, topics)
    yield "covers: prediction", prediction_covered


def main(trials: int = 1000) -> None:
    rows = []
    for name, trial in cases():
        rates = []
        for bias in BIASES:
            random = np.random.default_rng(2006)
            rates.append(100 * np.mean([trial(random, bias, seed) for seed in range(trials)]))
        rows.append([name, *(None if np.isnan(rate) else rate for rate in rates)])
    headers = [f"% of {trials:,} studies", "independent errors", "system and topic biases"]
    print(tabulate(rows, headers, "pipe", floatfmt=".1f"))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
