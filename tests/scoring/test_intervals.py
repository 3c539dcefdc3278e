import numpy as np
import pytest
from scipy import stats

from evalkit.stats.means import mean_intervals


@pytest.mark.parametrize("topics", [30, 9000])
def test_intervals_agree_with_scipy(topics):
    scores = np.random.default_rng(1).beta(1, 6, topics)
    mean, *ends = mean_intervals(scores[None], 3000, seed=0)[0]
    theirs = stats.bootstrap(
        [scores], np.mean, n_resamples=3000, method="percentile", batch=200, rng=0
    )
    assert mean == scores.mean()
    assert ends == pytest.approx(theirs.confidence_interval, abs=0.25 * theirs.standard_error)


def test_a_row_depends_on_its_own_topics_and_the_seed_alone():
    scores = np.random.default_rng(1).random((3, 5000))
    scores[1, ::2] = np.nan
    found = mean_intervals(scores, 200, seed=0)
    assert found[1] == pytest.approx(mean_intervals(scores[1:2, 1::2], 200, seed=0)[0], abs=1e-14)
    assert (found == mean_intervals(scores, 200, seed=0, jobs=2)).all()
    assert (found[:, 1] != mean_intervals(scores, 200, seed=1)[:, 1]).all()


def test_constant_and_missing_scores():
    found = mean_intervals(np.array([[0.1] * 7, [np.nan] * 7]), 100, seed=0)
    assert found[0, 0] == found[0, 1] == found[0, 2]
    assert np.isnan(found[1]).all()
    assert np.isnan(mean_intervals(np.ones((1, 3)), 0, seed=0)[0, 1:]).all()
