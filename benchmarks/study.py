"""Correlation studies beside nlpstats, and system comparison beside SciPy."""

import io
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
from nlpstats import correlations as nlpstats
from scipy import stats

import evalkit
from benchmarks.harness import Row, command, released, timed
from benchmarks.simulated import campaign, frame

_THEIR_LEVELS = {"system": "system", "summary": "input", "pooled": "global"}
_METHODS = ("pearson", "spearman", "kendall")
_SCRIPT = """
import sys, pandas
from nlpstats.correlations import bootstrap, correlate
x, y = (pandas.read_csv(p).pivot(index="system", columns="topic").values for p in sys.argv[1:])
bootstrap(x, y, "system", "pearson", "both", n_resamples=1000)
print(correlate(x, y, "system", "pearson"))
"""


def rows() -> Iterator[Row]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield from _correlations()
        yield from _large()
        yield from _comparisons()
        yield from _commands()
        yield from _defaults()


def _scaled(resamples: int) -> str:
    return "" if resamples == 1000 else f"peer timed on {resamples} resamples, and scaled"


def _correlations() -> Iterator[Row]:
    x, other, y = campaign(np.random.default_rng(0), 25, 100)
    one, two, human = frame(x=x), frame(x=x, other=other), frame(y=y)
    np.random.seed(0)
    for (level, theirs), method in product(_THEIR_LEVELS.items(), _METHODS):
        options = {"levels": level, "methods": method}
        count = 100 if level == "summary" else 1000
        seconds, found = timed(partial(evalkit.correlate, one, human, **options), 3)
        peer, expected = timed(
            partial(nlpstats.bootstrap, x, y, theirs, method, "both", n_resamples=count)
        )
        row = found.iloc[0]
        # The standard error of a 2.5% quantile is 2.7 sd / sqrt(resamples), more on a skewed side.
        error = 5 * 2.7 * np.std(expected.samples) * (1 / count + 1 / 1000) ** 0.5
        agree = abs(
            float(row.value) - nlpstats.correlate(x, y, theirs, method)
        ) < 1e-9 and np.allclose(
            [row.low, row.high], [expected.lower, expected.upper], rtol=0, atol=error
        )
        case = f"{level} {method}, 25 × 100"
        peer *= 1000 / count
        yield Row(
            f"bootstrap, {case}", "batch call", seconds, "nlpstats", peer, agree, _scaled(count)
        )
        count = 25 if level == "summary" else 250
        seconds, _ = timed(partial(evalkit.compare_metrics, two, human, **options), 3)
        test = partial(nlpstats.permutation_test, x, other, y, theirs, method, "both")
        peer = timed(partial(test, n_resamples=count))[0] * 1000 / count
        note = f"the two swap differently; {_scaled(count)}"
        yield Row(f"permutation, {case}", "batch call", seconds, "nlpstats", peer, None, note)


def _large() -> Iterator[Row]:
    x, _, y = campaign(np.random.default_rng(1), 100, 2000)
    scores, human = frame(x=x), frame(y=y)
    for level, method, count in (("summary", "spearman", 5), ("pooled", "kendall", 20)):
        theirs = _THEIR_LEVELS[level]
        seconds, found = timed(
            partial(evalkit.correlate, scores, human, levels=level, methods=method)
        )
        peer, _ = timed(
            partial(nlpstats.bootstrap, x, y, theirs, method, "both", n_resamples=count)
        )
        agree = bool(abs(found.value[0] - nlpstats.correlate(x, y, theirs, method)) < 1e-9)
        case = f"bootstrap, {level} {method}, 100 × 2,000"
        yield Row(
            case, "batch call", seconds, "nlpstats", peer * 1000 / count, agree, _scaled(count)
        )


def _comparisons() -> Iterator[Row]:
    def mean(gaps: np.ndarray, axis: int) -> np.ndarray:
        return gaps.mean(axis)

    def scipy_pair(gaps: np.ndarray) -> tuple[float, float]:
        options = {"n_resamples": 1000, "rng": 0, "vectorized": True}
        stats.permutation_test([gaps], mean, permutation_type="samples", **options)
        return stats.bootstrap([gaps], mean, method="percentile", **options).confidence_interval

    for systems, topics, sample in ((2, 100, 1), (35, 50, 40), (20, 11_490, 2)):
        x, _, _ = campaign(np.random.default_rng(2), systems, topics)
        pairs = list(combinations(range(systems), 2))
        seconds, found = timed(partial(evalkit.compare, frame(x=x)), 2)
        gaps = [x[a] - x[b] for a, b in pairs[:sample]]
        peer, ends = timed(lambda gaps=gaps: [scipy_pair(pair) for pair in gaps])
        error = 0.6 * np.std(gaps, axis=1, keepdims=True) / topics**0.5
        agree = bool(np.all(np.abs(found[["low", "high"]].values[:sample] - ends) < error))
        note = f"peer timed on {sample} of {len(pairs)} pairs"
        peer *= len(pairs) / sample
        yield Row(
            f"compare, {systems} × {topics:,}", "batch call", seconds, "SciPy", peer, agree, note
        )


def _commands() -> Iterator[Row]:
    x, _, y = campaign(np.random.default_rng(3), 25, 100)
    with tempfile.TemporaryDirectory() as folder:
        scores, human = Path(folder, "scores.csv"), Path(folder, "human.csv")
        frame(x=x).to_csv(scores, index=False)
        frame(y=y).to_csv(human, index=False)
        options = ("--levels", "system", "--methods", "pearson", "--format", "csv")
        seconds, out = command("correlate", scores, "--human", human, *options, repeats=3)
        script = [sys.executable, "-c", _SCRIPT, scores, human]
        peer, value = timed(lambda: float(subprocess.check_output(script)), 2)
        agree = bool(abs(pd.read_csv(io.StringIO(out)).value[0] - value) < 1e-9)
        yield Row("correlate, 25 × 100", "command", seconds, "nlpstats script", peer, agree)
        seconds, _ = command("correlate", scores, "--human", human, repeats=3)
        yield Row("correlate, all nine coefficients, 25 × 100", "command", seconds)
        yield Row("compare, 25 × 100", "command", command("compare", scores, repeats=3)[0])


def _defaults() -> Iterator[Row]:
    """All nine coefficients on many topics, beside the first release."""
    for topics in (2000, 10_000):
        x, _, y = campaign(np.random.default_rng(4), 20, topics)
        with tempfile.TemporaryDirectory() as folder:
            scores, human = Path(folder, "scores.csv"), Path(folder, "human.csv")
            frame(x=x).to_csv(scores, index=False)
            frame(y=y).to_csv(human, index=False)
            line = "correlate", scores, "--human", human, "--format", "csv"
            (seconds, ours), (peer, theirs) = command(*line), command(*line, cwd=released())
        tables = (pd.read_csv(io.StringIO(out))[["value", "low", "high"]] for out in (ours, theirs))
        agree = np.allclose(*tables, rtol=0, atol=0.002)
        yield Row(f"correlate, 20 × {topics:,}", "command", seconds, "evalkit 0.1.0", peer, agree)
