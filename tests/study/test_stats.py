import itertools
import tracemalloc

import numpy as np
import pytest
from scipy import stats

from evalkit.stats import arrays
from evalkit.stats.bootstrap import interval, multiplicities, resampled_correlations
from evalkit.stats.differences import paired_differences, sign_flip_test
from evalkit.stats.levels import LEVELS, METHODS, Coefficient, correlation, weighted
from evalkit.stats.permutation import swap_p
from evalkit.stats.significance import correlation_p, effective_points, holm, williams_p
from evalkit.stats.student import SMALLEST, t_p
from tests.study import reference

every_coefficient = pytest.mark.parametrize(
    "level, method", list(itertools.product(LEVELS, METHODS))
)


def correlation_interval(x, y, coefficient, resamples, seed):
    return interval(resampled_correlations(x, y, [coefficient], resamples, seed)[0])


def sign_flip_p(gaps, resamples, seed):
    return sign_flip_test(gaps, resamples, seed)[2]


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
@pytest.mark.parametrize("size", [10, 12, 33, 34, 400])
@pytest.mark.parametrize("ties", [False, True])
def test_p_values_equal_scipy(method, size, ties):
    x, y = (v.ravel() for v in reference.scores(size, 1, seed=size, ties=ties))
    expected = reference.SCIPY[method](x, -y)
    found = correlation_p(expected.statistic, x, -y, method)
    assert found == pytest.approx(expected.pvalue, rel=1e-9, abs=0)


@pytest.mark.parametrize("method", ["spearman", "kendall"])
@pytest.mark.parametrize("size, ties", [(4, False), (5, False), (5, True)])
def test_rank_p_values_are_exact_for_few_points(method, size, ties):
    x, y = (v.ravel() for v in reference.scores(size, 1, seed=size, ties=ties))
    value = reference.coefficient(x, y, method)
    every = [reference.coefficient(x, np.array(o), method) for o in itertools.permutations(y)]
    assert correlation_p(value, x, y, method) == pytest.approx(
        np.mean(np.abs(every) >= abs(value) - 1e-12)
    )


def test_spearmans_p_for_nine_points_is_the_published_one():
    x = np.arange(9.0)  # 0.700 is the tables' critical value at 0.05, and 0.683 is not
    assert correlation_p(0.7, x, x, "spearman") < 0.05 < correlation_p(41 / 60, x, x, "spearman")


def test_effective_points_give_the_variance_under_shuffled_names():
    random = np.random.default_rng(0)
    x, y = (v + random.normal(size=12) for v in reference.scores(6, 12))
    shuffled = [y[random.permutation(6)][:, random.permutation(12)].ravel() for _ in range(5000)]
    variance = np.mean(stats.pearsonr(x.ravel(), shuffled, axis=1).statistic ** 2)
    assert 1 / (effective_points(x, y) - 1) == pytest.approx(variance, rel=0.06)
    assert effective_points(x[:1], y[:1]) == 12


@pytest.mark.parametrize("method", ["spearman", "kendall", "auc"])
def test_binned_resamples_follow_the_exact_ones(method):
    x, y = arrays.shared(*reference.scores(10, 1000, missing=0.1))
    y = np.where(np.isnan(y), y, y > 1) if method == "auc" else y
    coefficient = Coefficient("pooled", method)
    streams = zip(np.random.default_rng(0).spawn(2), x.shape, strict=True)
    exact = weighted(x, y, coefficient, *(multiplicities(r, 40, size) for r, size in streams))
    found = resampled_correlations(x, y, [coefficient], 40, 0)[0]
    assert 0 < np.abs(found - exact).max() < 0.06 * exact.std()


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_partial_correlations_are_those_of_residuals(level, method):
    tables = reference.scores(9, 7, count=3)
    samples = {
        "system": [[v.mean(1) for v in tables]],
        "summary": zip(*(v.T for v in tables), strict=True),
        "pooled": [[v.ravel() for v in tables]],
    }[level]
    expected = []
    for sample in samples:
        x, y, z = stats.rankdata(sample, axis=1) if method == "spearman" else sample
        left = [v - np.polyval(np.polyfit(z, v, 1), z) for v in (x, y)]
        expected.append(np.corrcoef(left)[0, 1])
    found = correlation(*tables[:2], Coefficient(level, method), tables[2])
    assert found == pytest.approx(np.mean(expected))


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
    expected = nlpstats.bootstrap(x, y, theirs, "pearson", "both", n_resamples=1000)
    found = correlation_interval(x, y, Coefficient(level, "pearson"), 2000, 0)
    assert found == pytest.approx((expected.lower, expected.upper), abs=0.03)
    samples = [v.mean(1) if level == "system" else v.ravel() for v in (x, other, y)]
    expected = nlpstats.williams_test(x, other, y, theirs, "pearson").pvalue
    assert williams_p(*samples, "pearson", len(samples[0])) == pytest.approx(expected, abs=1e-9)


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
    observed = gaps[0] * (np.sqrt(4 / 5) if swap == "systems" else 1)
    assert found == np.mean(np.array(gaps) >= observed - 1e-12)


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


@pytest.mark.parametrize("topics", [6, 9, 40])
def test_a_differences_interval_has_what_its_test_accepts(topics):
    gaps = np.random.default_rng(0).exponential(size=(300, topics)).round(1) - 0.6
    low, high, p = sign_flip_test(gaps, 1000, 0)
    excludes = (low > 0) | (high < 0)
    assert excludes[p < 0.05].all() and 0 < np.sum(p < 0.05) < 300
    assert np.mean(excludes != (p < 0.05)) <= 0.03 * (topics > 15)
    if topics <= 15:
        assert (sign_flip_p(gaps - low[:, None] + 1e-4, 1000, 0) < 0.05).all()
        assert (sign_flip_p(gaps - low[:, None] - 1e-4, 1000, 0) >= 0.05).all()


@pytest.mark.parametrize("freedom", [0.3, 1, 2.5, 8, 100, 1e4, 1e6])
def test_students_p_equals_scipys(freedom):
    for t in (0, 1e-9, 0.3, -1, 1.7, 1.75, 2, 5, 30, 1e4):
        expected = max(2 * stats.t.sf(abs(t), freedom), SMALLEST)
        assert t_p(t, freedom) == pytest.approx(expected, rel=1e-8, abs=0)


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
