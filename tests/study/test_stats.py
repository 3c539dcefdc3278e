import itertools
import tracemalloc

import numpy as np
import pytest
from scipy import stats

from evalkit.stats import arrays
from evalkit.stats.bootstrap import correlation_interval, multiplicities
from evalkit.stats.differences import paired_differences, sign_flip_p
from evalkit.stats.levels import LEVELS, METHODS, Coefficient, correlation, weighted
from evalkit.stats.permutation import swap_p
from evalkit.stats.significance import correlation_p, holm, williams_p
from tests.study import reference

every_coefficient = pytest.mark.parametrize(
    "level, method", list(itertools.product(LEVELS, METHODS))
)


@every_coefficient
@pytest.mark.parametrize("shape", [(2, 3), (5, 7), (33, 1), (20, 30), (260, 3)])
@pytest.mark.parametrize("ties, missing", [(False, 0), (True, 0.3)])
def test_estimates_equal_scipy(level, method, shape, ties, missing):
    x, y = arrays.shared(*reference.scores(*shape, ties=ties, missing=missing))
    expected = reference.correlation(x, y, level, method)
    found = correlation(x, y, Coefficient(level, method))
    assert found == pytest.approx(expected, abs=1e-10, nan_ok=True)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [31, 32, 64, 65, 512, 513, 8193, 150_001])
def test_long_samples_of_every_depth(method, size):
    x, y = reference.scores(size, 1)
    y = y.round(1)
    expected = reference.correlation(x, y, "pooled", method)
    assert correlation(x, y, Coefficient("pooled", method)) == pytest.approx(expected, abs=1e-12)


@every_coefficient
@pytest.mark.parametrize("shape, zero", [((4, 5), False), ((4, 5), True), ((255, 2), False)])
def test_weights_are_the_same_as_repeating_rows_and_columns(level, method, shape, zero):
    x, y = arrays.shared(*reference.scores(*shape, seed=3, ties=True, missing=0.25))
    random = np.random.default_rng(1)
    systems, topics = (multiplicities(random, 25, size) for size in x.shape)
    found = weighted(x, y, Coefficient(level, method, zero), systems, topics)
    expected = []
    for rows, columns in zip(systems.astype(int), topics.astype(int), strict=True):
        drawn = (v.repeat(rows, 0).repeat(columns, 1) for v in (x, y))
        expected.append(reference.correlation(*drawn, level, method, zero))
    assert found == pytest.approx(expected, abs=1e-5, nan_ok=True)


@every_coefficient
@pytest.mark.parametrize("scale, shift", [(1e-200, 0), (1e200, 0), (1, 1e6), (-1, 0)])
def test_units_do_not_matter(level, method, scale, shift):
    x, y = reference.scores(8, 6)
    coefficient = Coefficient(level, method)
    expected = np.sign(scale) * correlation(x, y, coefficient)
    assert correlation(x * scale + shift, y, coefficient) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [7, 12, 33, 34, 400])
@pytest.mark.parametrize("ties", [False, True])
def test_p_values_equal_scipy(method, size, ties):
    x, y = (v.ravel() for v in reference.scores(size, 1, seed=size, ties=ties))
    expected = reference.SCIPY[method](x, -y)
    found = correlation_p(expected.statistic, x, -y, method)
    assert found == pytest.approx(expected.pvalue, rel=1e-9, abs=0)


def test_perfect_agreement_has_no_p_of_zero():
    x = np.arange(4.0)
    assert correlation_p(1, x, x, "spearman") == pytest.approx(2 / 24)
    assert correlation_p(1, x, x, "kendall") == pytest.approx(2 / 24)
    assert 0 < correlation_p(1, x, x, "pearson") < 1e-300
    x = np.arange(40.0)
    expected = stats.kendalltau(x, x).pvalue
    assert correlation_p(1, x, x, "kendall") == pytest.approx(expected, rel=1e-9, abs=0)


def test_rounding_ties_means_but_keeps_small_values_apart():
    noisy = np.array([[0.1, 0.2, 0.3], [0.3, 0.2, 0.1], [0.1, 0.2, -0.3], [0, 0, 0]])
    assert len(set(noisy.mean(1))) == 4
    assert len(set(arrays.system_means(noisy))) == 2
    assert len(set(arrays.system_means(np.array([[1e-30], [1e-20], [1.0]])))) == 3


@pytest.mark.parametrize("level, theirs", [("system", "system"), ("pooled", "global")])
def test_intervals_and_williams_agree_with_nlpstats(level, theirs):
    nlpstats = pytest.importorskip("nlpstats.correlations")
    x, other, y = reference.scores(25, 12, count=3)
    np.random.seed(0)
    expected = nlpstats.bootstrap(x, y, theirs, "pearson", "both", n_resamples=2000)
    found = correlation_interval(x, y, Coefficient(level, "pearson"), 2000, 0)
    assert found == pytest.approx((expected.lower, expected.upper), abs=0.02)
    samples = [v.mean(1) if level == "system" else v.ravel() for v in (x, other, y)]
    for method in ("pearson", "spearman"):
        expected = nlpstats.williams_test(x, other, y, theirs, method).pvalue
        assert williams_p(*samples, method) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("level", ["summary", "pooled"])
@pytest.mark.parametrize("swap, axis", [("systems", 0), ("topics", 1)])
def test_swapping_equals_trying_every_swap(level, swap, axis):
    tables = reference.scores(5, 4, count=3)
    x, other, y = (stats.zscore(v, axis=0 if level == "summary" else None) for v in tables)
    gaps = []
    for swapped in itertools.product([False, True], repeat=x.shape[axis]):
        where = np.expand_dims(swapped, 1 - axis)
        a, b = (
            reference.correlation(np.where(where, *pair), y, level, "pearson")
            for pair in ((other, x), (x, other))
        )
        gaps.append(abs(a - b))
    found = swap_p(tables[0] * 100, *tables[1:], Coefficient(level, "pearson"), swap, 1000, 0)
    assert found == np.mean(np.array(gaps) >= gaps[0] - 1e-12)


@every_coefficient
def test_swapping_finds_a_better_metric_and_not_a_rescaled_one(level, method):
    x, y = reference.scores(20, 15)
    noise = np.random.default_rng(5).normal(size=x.shape)
    coefficient = Coefficient(level, method)
    assert swap_p(x, noise, y, coefficient, "both", 200, 0) < 0.05
    assert swap_p(x, 100 * x + 3, y, coefficient, "both", 200, 0) == 1


@pytest.mark.parametrize("level", LEVELS)
def test_swapping_keeps_its_size_when_metrics_favour_systems(level):
    random = np.random.default_rng(0)
    p = []
    for seed in range(200):
        x, other, y = (
            v + random.normal(size=(15, 1)) for v in reference.scores(15, 20, seed, count=3)
        )
        p.append(swap_p(x, other, y, Coefficient(level, "pearson"), "both", 199, seed))
    assert 0.01 <= np.mean(np.array(p) <= 0.05) <= 0.09


def test_sign_flips_are_exact_for_few_topics():
    gaps = np.random.default_rng(0).integers(-2, 5, size=(20, 14)).astype(float)
    assert sign_flip_p(gaps / 10, 1000, 0) == pytest.approx(list(map(reference.sign_flip_p, gaps)))


@pytest.mark.parametrize("topics, largest", [(20, 4), (60, 2), (60, 300)])
def test_sign_flips_are_accurate_far_into_the_tail(topics, largest):
    random = np.random.default_rng(0)
    signs = np.where(random.random((40, topics)) < np.linspace(0.5, 1, 40)[:, None], 1, -1)
    gaps = signs * np.ceil(largest * random.random(signs.shape) ** 3)
    exact = np.array(list(map(reference.sign_flip_p, gaps)))
    assert exact.min() < 1e-5
    assert sign_flip_p(gaps / 7, 1000, 0) == pytest.approx(exact, rel=0.25, abs=0)


def test_difference_intervals_agree_with_scipy():
    x, _ = reference.scores(2, 80, missing=0.1)
    gaps = (x[0] - x[1])[~np.isnan(x[0] - x[1])]
    expected = stats.bootstrap([gaps], np.mean, method="percentile", rng=0).confidence_interval
    found = paired_differences(x, np.array([0]), np.array([1]), 5000, 0)
    assert (found.low[0], found.high[0]) == pytest.approx(tuple(expected), abs=0.03)
    assert (found.mean[0], found.topics[0]) == pytest.approx((gaps.mean(), len(gaps)))


def test_holm():
    found = holm(np.array([0.04, 0.01, np.nan, 0.03, 0.5]))
    assert found == pytest.approx([0.09, 0.04, np.nan, 0.09, 0.5], nan_ok=True)


@every_coefficient
def test_memory_does_not_grow_with_resamples_times_summaries(level, method):
    x, y = reference.scores(40, 2000)
    tracemalloc.start()
    correlation_interval(x, y, Coefficient(level, method), 300, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes * 300
