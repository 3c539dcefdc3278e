import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

import evalkit
from evalkit import InputError, Notice
from evalkit.study.comparisons import compare
from evalkit.study.correlations import correlate
from evalkit.study.metric_comparisons import compare_metrics
from evalkit.study.regression import regress
from tests.study import reference
from tests.study.reference import frame

pytestmark = pytest.mark.filterwarnings("ignore::evalkit.Notice", "error::RuntimeWarning")

X, Y = reference.scores(8, 6)
SCORES, HUMAN = frame(m=X), frame(h=Y)


def pearson(scores, human, level, **options):
    return correlate(scores, human, levels=level, methods="pearson", **options).iloc[0]


def test_each_row_equals_scipy_whatever_the_order_of_rows():
    found = correlate(SCORES.sample(frac=1, random_state=0), HUMAN)
    assert ",".join(found.columns) == "metric,judgment,level,method,value,low,high,p,n"
    assert list(found.n) == [8] * 3 + [6] * 3 + [48] * 3
    for row in found.itertuples():
        assert row.value == pytest.approx(reference.correlation(X, Y, row.level, row.method))
        assert row.low < row.value <= row.high
    assert found.p[3:6].isna().all()


def test_p_is_scipys_where_points_are_independent():
    found = correlate(SCORES, HUMAN, levels="system", resamples=0)
    assert found.p[0] == pytest.approx(stats.pearsonr(X.mean(1), Y.mean(1)).pvalue)
    alone = correlate(frame(m=X.reshape(1, -1)), frame(h=Y.reshape(1, -1)), levels="pooled")
    expected = [test(X.ravel(), Y.ravel()).pvalue for test in reference.SCIPY.values()]
    assert list(alone.p) == pytest.approx(expected)


def test_an_interval_depends_on_the_seed_and_not_on_other_metrics():
    alone = correlate(SCORES, HUMAN)
    beside = correlate(frame(first=Y**2, m=X), HUMAN)
    assert list(beside[beside.metric == "m"].low) == list(alone.low)
    assert list(correlate(SCORES, HUMAN, seed=1).low) != list(alone.low)


def test_system_means_are_over_the_same_summaries():
    x, y = X.copy(), Y.copy()
    x[0, :3] = y[1, 2:] = y[7] = np.nan
    with pytest.warns(Notice, match="3 summaries judged but not scored"):
        found = pearson(frame(m=x), frame(h=y), "system")
    assert found.value == pytest.approx(
        reference.correlation(x + 0 * y, y + 0 * x, "system", "pearson")
    )
    assert found.n == 7


def test_constant_topics_are_left_out_or_count_as_zero():
    scores = frame(m=[[1, 0.3, 1], [2, 0.1 + 0.2, 2], [3, 0.3, 3]])
    human = frame(h=[[1, 1, 2], [2, 2, 2], [3, 3, 2]])
    with pytest.warns(Notice, match="leaves out 1 topic where the metric is constant"):
        skipped = correlate(scores, human, levels="summary")
    zero = correlate(scores, human, levels="summary", constant_topics="zero")
    assert [*skipped.value, *skipped.n] == pytest.approx([1] * 6)
    assert [*zero.value, *zero.n] == pytest.approx([0.5] * 3 + [2] * 3)


def test_an_undefined_result_is_empty_with_its_reason():
    with pytest.warns(Notice, match="no system-level correlation, as the metric is constant"):
        found = correlate(frame(m=np.full(X.shape, 0.1)), HUMAN)
    assert found[["value", "low", "high", "p"]].isna().all(axis=None)
    with pytest.warns(Notice, match="two systems always lie on a line"):
        assert np.isnan(pearson(SCORES, HUMAN, "system", systems="s0,s1").p)


def test_means_that_differ_by_rounding_are_ties():
    scores = frame(m=[[0.1, 0.2, 0.3], [0.3, 0.2, 0.1], [0.5, 0.5, 0.5], [0, 0, 0]])
    human = frame(h=np.repeat([[2], [3], [4], [1]], 3, axis=1))
    found = correlate(scores, human, levels="system", methods="kendall").iloc[0]
    assert found.value == pytest.approx(stats.kendalltau([2, 2, 5, 0], [2, 3, 4, 1]).statistic)


def test_authors_are_left_out_unless_asked_for():
    marked = SCORES.assign(is_author=SCORES.system == "s7")
    with pytest.warns(Notice, match="left out: s7"):
        found = pearson(marked, HUMAN, "system")
    assert found.equals(pearson(SCORES, HUMAN, "system", exclude="s7"))
    assert pearson(marked, HUMAN, "system", authors=True).n == 8
    assert pearson(SCORES, HUMAN.assign(is_author=marked.is_author), "system").n == 7
    assert "s7" not in set(compare(marked).other)


def test_a_table_without_topics_gives_the_system_level_alone():
    means = HUMAN.groupby("system")[["h"]].mean()
    found = correlate(SCORES, means)
    assert list(found.value) == pytest.approx(correlate(SCORES, HUMAN, levels="system").value)
    assert list(correlate(means, SCORES).value) == pytest.approx(found.value)
    mixed = correlate(SCORES, [means, frame(other=Y)])
    assert mixed.judgment.value_counts().to_dict() == {"other": 9, "h": 3}
    with pytest.raises(InputError, match="system level alone"):
        correlate(SCORES, means, levels="summary")


def test_answers_from_several_tables_weigh_the_same():
    two = pd.concat([frame(h=Y).assign(annotator=1), frame(h=Y**2).assign(annotator=2)])
    found = pearson(SCORES, [two, frame(h=-(Y**3))], "pooled")
    assert found.value == pytest.approx(pearson(SCORES, frame(h=Y + Y**2 - Y**3), "pooled").value)


@pytest.mark.parametrize(
    "ours, theirs, message",
    [
        (["a", "b", "c"], ["x", "y", "z"], "'a', 'b', 'c'.*'x', 'y', 'z'"),
        (["01", "02", "10"], [1, 2, 10], "'01', '02'.*'1', '2'"),
        (["A", "b", "c"], ["a", "b", "c"], "'A'.*'a'"),
        ([1, 2, 3], [0, 1, 2], "number both from 1"),
    ],
)
def test_ids_that_do_not_match_are_refused(ours, theirs, message):
    scores, human = (
        pd.DataFrame({"system": "s", "topic": ids, "value": [1, 2, 3]}) for ids in (ours, theirs)
    )
    with pytest.raises(InputError, match=message):
        correlate(scores, human)


@pytest.mark.parametrize(
    "options",
    [
        {"levels": "topic"},
        {"methods": []},
        {"metrics": "n"},
        {"exclude": "s9"},
        {"resamples": -1},
        {"seed": 0.5},
        {"constant_topics": "drop"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        correlate(SCORES, HUMAN, **options)


def test_scores_and_their_frame_give_the_same(fixtures):
    scores = evalkit.score(peers=fixtures / "peers", models=fixtures / "models")
    found = correlate(scores, fixtures / "judgments.csv", metrics="rouge-2")
    assert set(found.metric) == {"rouge-2-r", "rouge-2-p", "rouge-2-f"}
    assert found.attrs["signature"] == scores.signature
    assert found.equals(correlate(scores.to_frame(), fixtures / "judgments.csv", metrics="rouge-2"))


def test_realsumm_rouge_2_recall(data):
    folder = data / "realsumm"
    scores = evalkit.score(
        peers=folder / "summaries", models=folder / "references.txt", metrics=["rouge-2"]
    )
    found = pearson(scores, folder / "labels", "system", metrics="rouge-2-r")
    assert (found.value, found.n) == pytest.approx((0.96, 25), abs=0.01)


def test_metrics_are_compared_on_the_topics_that_both_have():
    other = X**3
    other[:, 0] = 1
    found = compare_metrics(frame(a=X, b=other), HUMAN, versus="a", levels="summary").iloc[0]
    a, b = (reference.correlation(v[:, 1:], Y[:, 1:], "summary", "pearson") for v in (X, other))
    assert (found.metric, found.other, found.n) == ("b", "a", 5)
    assert found.difference == pytest.approx(b - a)


def test_too_few_systems_to_swap_is_said():
    with pytest.warns(Notice, match="cannot fall below 0.05 with 5 systems"):
        compare_metrics(frame(a=X[:5], b=Y[:5] ** 3), frame(h=Y[:5]), levels="summary")


def test_compare_corrects_exact_p_values():
    x = np.array([np.arange(8) + 0.5, np.zeros(8), np.zeros(8)])
    found = compare(frame(m=x))
    assert (
        ",".join(found.columns)
        == "system,other,measure,difference,low,high,p,wins,ties,losses,detectable"
    )
    assert list(found.difference) == [4, 4, 0]
    assert list(found.p) == [3 * 2 / 256, 3 * 2 / 256, 1]
    against = compare(frame(m=x), "m", baseline="s0")
    assert against[["system", "other", "difference", "p"]].values.tolist() == [
        ["s1", "s0", -4, 2 * 2 / 256],
        ["s2", "s0", -4, 2 * 2 / 256],
    ]


def test_clear_differences_survive_the_correction_for_many_pairs():
    x = np.random.default_rng(0).normal(size=(40, 50)) + np.arange(40)[:, None] / 4
    found = compare(frame(m=x))
    assert (found[found.difference < -2].p < 0.001).all()
    assert found.p.min() > 0


def test_compare_says_what_it_cannot_test():
    with pytest.warns(Notice, match="s0 and s1: no difference, as they share no topic"):
        found = compare(frame(m=[[1, np.nan], [np.nan, 2], [3, 5]]))
    assert list(found.difference) == pytest.approx([np.nan, -2, -3], nan_ok=True)
    assert found.p.isna().all()
    with pytest.warns(Notice, match="no difference can reach"):
        compare(SCORES)
    with pytest.raises(InputError, match="--per-summary"):
        compare(SCORES.groupby("system")[["m"]].mean())


def test_regression_predicts_unjudged_systems_from_the_judged_topics():
    y = Y.copy()
    y[7] = y[:, 5] = np.nan
    found = regress(SCORES, frame(h=y))
    x, judged = X[:, :5].mean(1), Y[:7, :5].mean(1)
    line = stats.linregress(x[:7], judged)
    assert (found.slope, found.intercept, found.r) == pytest.approx(line[:3])
    design, new = np.c_[np.ones(7), x[:7]], np.array([1, x[7]])
    variance = np.linalg.lstsq(design, judged)[1][0] / 5
    variance *= 1 + new @ np.linalg.inv(design.T @ design) @ new
    middle = line.intercept + line.slope * x[7]
    row = found.to_frame().iloc[7]
    assert np.isnan(row.judged)
    assert (row.low, row.high) == pytest.approx(stats.t.interval(0.95, 5, middle, variance**0.5))
    with pytest.raises(InputError, match="three judged systems"):
        regress(SCORES, HUMAN, systems="s0,s1")


@settings(max_examples=25)
@given(
    arrays(
        float,
        st.tuples(st.just(3), st.integers(1, 5), st.integers(1, 4)),
        elements=st.sampled_from([np.nan, 0, 0.3, 0.1 + 0.2, 1, -2]),
        fill=st.nothing(),
    ),
    st.sampled_from(["skip", "zero"]),
)
def test_any_small_study_gives_sound_results_or_a_clear_error(values, constant_topics):
    scores, human = frame(a=values[0], b=values[1]), frame(h=values[2])
    options = {"resamples": 20, "constant_topics": constant_topics}
    for study in (
        lambda: correlate(scores, human, **options),
        lambda: compare_metrics(scores, human, **options),
        lambda: compare(scores, "a", resamples=20),
    ):
        try:
            found = study()
        except InputError:
            continue
        assert found.p.dropna().between(0, 1, inclusive="right").all()
        if found.get("value", found.get("difference")).isna().any():
            assert any(": no " in note for note in found.attrs["notes"])


def test_judgments_from_0_on_some_of_the_topics_are_refused():
    def table(topics, column):
        rows = [(system, topic, system * topic) for system in range(4) for topic in topics]
        return pd.DataFrame(rows, columns=["system", "topic", column])

    with pytest.raises(evalkit.InputError, match="number both from 1"):
        evalkit.correlate(table(range(1, 21), "metric"), table(range(10), "human"))


def test_manpan1_with_gaps_is_used_only_when_named():
    rows = [(at, "t", at, at / 2 if at else None, at / 3) for at in range(5)]
    table = pd.DataFrame(rows, columns=["system", "topic", "metric", "manpan1", "manpan2"])
    tables = table[["system", "topic", "metric"]], table.drop(columns="metric")
    options = {"levels": "system", "resamples": 0}
    with pytest.warns(evalkit.Notice, match="manpan1 is left out"):
        assert set(evalkit.correlate(*tables, **options).judgment) == {"manpan2"}
    assert set(evalkit.correlate(*tables, judgments="manpan1", **options).judgment) == {"manpan1"}
