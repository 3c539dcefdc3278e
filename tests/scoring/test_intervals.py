import numpy as np
import pytest
from scipy import stats

import evalkit
from evalkit.stats.means import mean_interval, percentile_interval


@pytest.mark.parametrize("topics", [6, 7, 30, 9000])
def test_symmetric_scores_have_students_interval(topics):
    scores = np.linspace(2, 3, topics)
    expected = stats.t.interval(0.95, topics - 2, scores.mean(), stats.sem(scores))
    assert mean_interval(scores) == pytest.approx(expected, abs=0.002 * stats.sem(scores))


@pytest.mark.parametrize("topics", [6, 10, 50])
@pytest.mark.parametrize("shape", [(1.5, 12), (5, 5), (12, 1.5)])
def test_intervals_hold_the_mean_of_skewed_scores(topics, shape):
    samples = np.random.default_rng(0).beta(*shape, (1500, topics))
    low, high = np.array([*map(mean_interval, samples)]).T
    truth = shape[0] / sum(shape)
    assert 0.93 <= np.mean((low <= truth) & (truth <= high)) <= 0.985
    assert low.min() >= 0 and high.max() <= 1


@pytest.mark.parametrize("scores", [[0.3], [0.1, 0.2, 0.3, 0.4, 0.5], [0.0] * 8])
def test_few_or_equal_scores_have_no_interval(scores):
    assert np.isnan(mean_interval(np.array(scores))).all()


def test_a_missing_interval_has_its_reason():
    scores = evalkit.score(peers=["oak elm", "fir"], models=["oak", "fir yew"])
    assert scores.means()["rouge-1-f-low"].isna().all()
    assert "needs 6 topics" in scores.how_averaged


def test_the_first_releases_signature_repeats_its_intervals(fixtures):
    texts = {"peers": fixtures / "peers", "models": fixtures / "models"}
    new = evalkit.score(**texts, metrics="rouge-2", profile="rouge155")
    with pytest.warns(evalkit.Notice, match="0.1.0"):
        old = evalkit.score(**texts, signature=new.signature.replace(evalkit.__version__, "0.1.0"))
    row = old["rouge-2-f"][0]
    assert tuple(old.intervals["rouge-2-f"][0, 1:]) == percentile_interval(row, 1000, 0)
    assert evalkit.score(**texts, signature=old.signature).means().equals(old.means())
    assert not new.means().equals(old.means())


def test_percentile_intervals_are_those_that_0_1_0_gave():
    scores = np.random.default_rng(1).beta(1, 6, 9000)
    assert percentile_interval(scores[:30], 1000, 0) == pytest.approx(
        (0.1101730502762, 0.205325235212), abs=1e-12
    )
    assert percentile_interval(scores, 200, 3) == pytest.approx(
        (0.1413993567805, 0.1464173771576), abs=1e-12
    )
