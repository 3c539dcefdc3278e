"""Agreement among annotators, and of metrics with them: alpha, AUC, marks and honest p-values."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import evalkit
from evalkit import InputError, agreement, correlate
from evalkit.study.correlations import correlations
from evalkit.study.pairing import line_up
from evalkit.study.plan import Plan
from tests.study import reference
from tests.study.reference import frame

pytestmark = pytest.mark.filterwarnings("ignore::evalkit.Notice", "error::RuntimeWarning")
SCALES = ["nominal", "ordinal", "interval"]

# Krippendorff's own example in "Computing Krippendorff's alpha-reliability" (2011); 0 is missing.
EXAMPLE = pd.DataFrame(
    [
        (topic, annotator, int(rating))
        for annotator, row in enumerate(
            ["123321412000", "123322412503", "033323422510", "123324412510"]
        )
        for topic, rating in enumerate(row)
        if rating != "0"
    ],
    columns=["topic", "annotator", "rating"],
)


@pytest.mark.parametrize("scale, alpha", [*zip(SCALES, [0.743, 0.815, 0.849], strict=True)])
def test_alpha_with_missing_ratings(scale, alpha):
    row = agreement(EXAMPLE, scale=scale).iloc[0]
    assert (round(row.alpha, 3), row.n) == (alpha, 11)
    assert row.low < row.alpha < row.high <= 1


@pytest.mark.parametrize("scale", SCALES)
def test_alpha_equals_the_krippendorff_package(data, scale):
    krippendorff = pytest.importorskip("krippendorff")
    path = data / "judged" / "basse-es" / "judgments.csv"
    table = pd.read_csv(path)
    found = agreement(path, scale=scale, resamples=0)
    assert len(found) == 5
    for row in found.itertuples():
        ratings = table.pivot(index="annotator", columns=["system", "topic"], values=row.judgment)
        expected = krippendorff.alpha(ratings.to_numpy(), level_of_measurement=scale)
        assert row.alpha == pytest.approx(expected, abs=1e-12)


def test_words_and_a_file_from_each_annotator(run, tmp_path):
    words = EXAMPLE.assign(
        rating=np.array(["", "bad", "poor", "fair", "good", "best"])[EXAMPLE.rating]
    )
    for annotator, rows in words.groupby("annotator"):
        rows.drop(columns="annotator").to_csv(tmp_path / f"{annotator}.csv", index=False)
    lines = run("agreement", *tmp_path.iterdir(), "--format", "csv").stdout.splitlines()
    assert lines[0] == "judgment,scale,alpha,low,high,n"
    assert lines[1].startswith("rating,nominal,0.743")


def test_alpha_says_when_it_is_undefined():
    with pytest.raises(InputError, match="no summary has two ratings"):
        agreement(EXAMPLE[EXAMPLE.annotator == 0])
    with pytest.warns(evalkit.Notice, match="every rating is the same"):
        assert agreement(EXAMPLE.assign(rating=3)).alpha.isna().all()


def test_auc_equals_scikit_learns():
    x, y = reference.scores(8, 12, ties=True)
    found = correlate(frame(m=x), frame(h=y > 0)).query("method == 'auc'").set_index("level")
    by_topic = [
        roc_auc_score(b > 0, a) for a, b in zip(x.T, y.T, strict=True) if np.ptp(1 * (b > 0))
    ]
    assert found.value.to_dict() == pytest.approx(
        {"summary": np.mean(by_topic), "pooled": roc_auc_score(y.ravel() > 0, x.ravel())}
    )
    assert (found.low < found.value).all() and (found.value < found.high).all()
    with pytest.raises(InputError, match="yes-or-no"):
        correlate(frame(m=x), frame(h=y), methods="auc")


def test_the_marks_go_to_the_metrics_that_no_other_beats():
    good, twin, y = reference.scores(20, 30, count=3)
    part = np.where(np.arange(30) < 20, twin, np.nan)
    noise = np.random.default_rng(1).normal(size=y.shape)
    scores = frame(good=good, part=part, errors=-twin, noise=noise, words=y)
    study = line_up(scores, frame(h=y), lower_is_better="errors")
    rows = correlations(study, Plan("pooled", "pearson")).rows
    assert [row.metric for row in rows if row.is_unbeaten] == ["good", "part", "errors"]
    assert [row.metric for row in rows if row.stars] == ["good", "part", "errors"]
    tested = evalkit.compare_metrics(
        frame(a=good, b=-good), frame(h=y), lower_is_better="b", resamples=0
    )
    assert (tested.difference == 0).all()


def test_a_judgment_may_have_the_name_of_a_measure_that_describes():
    good, y = reference.scores(20, 30)
    scores = frame(good=good, noise=good[::-1, ::-1], coverage=good)
    found = correlate(scores, frame(coverage=y), levels="pooled", methods="pearson")
    assert found.attrs["unbeaten"] == [0]


def test_a_star_never_contradicts_its_interval():
    x, y, *others = reference.scores(7, 8, count=8)
    tables = frame(**{f"m{at}": scores for at, scores in enumerate([x, *others])}), frame(h=y)
    found, by_formula = correlate(*tables), correlate(*tables, resamples=0)
    holds_zero = (found.low <= 0) & (found.high >= 0)
    assert (holds_zero & (by_formula.p < 0.05)).any() and (found.p < 0.05).any()
    assert not (holds_zero & (found.p < 0.05)).any()
    assert found.p[~holds_zero].equals(by_formula.p[~holds_zero])


def test_pooled_p_holds_its_level_where_systems_and_topics_differ():
    random = np.random.default_rng(0)
    x, y = (v + random.normal(size=30) for v in reference.scores(8, 30))
    study, plan = line_up(frame(m=x), frame(h=y)), Plan("pooled", resamples=0)
    found = []
    for _ in range(300):
        study.judgments["h"][:] = y[random.permutation(8)][:, random.permutation(30)]
        found.append([row.p < 0.05 for row in correlations(study, plan).rows])
    assert np.all((np.mean(found, 0) > 0.01) & (np.mean(found, 0) <= 0.07))


def test_a_metric_that_is_only_length_agrees_no_more_with_length_held_fixed():
    random = np.random.default_rng(0)
    words = random.normal(size=(12, 1)) + random.normal(size=(12, 40))
    x, y = words + random.normal(0, 0.5, (2, 12, 40)) + random.normal(0, 0.3, (2, 12, 1))
    tables = [frame(m=x), frame(words=words)], frame(h=y)
    assert (correlate(*tables, metrics="m").low > 0.1).all()
    held = correlate(*tables, control="words")
    assert len(held) == 9 and (held.low < 0).all() and (held.high > 0).all()


def test_a_table_of_labels_is_rated_scu_by_scu():
    scus = EXAMPLE.assign(present=1 * (EXAMPLE.rating > 2)).drop(columns="rating")
    labels = scus.assign(system="a", topic=scus.topic // 4, scu=scus.topic % 4, weight=2)
    found = agreement(labels, resamples=0)
    assert found.equals(agreement(scus, resamples=0)) and list(found.judgment) == ["present"]
    shares = labels.groupby(["system", "topic"], as_index=False).present.mean()
    found = correlate(shares, labels, levels="pooled", methods="pearson", resamples=0)
    assert list(found.judgment) == ["present"] and found.value[0] == pytest.approx(1)


def test_two_systems_leave_a_control_nothing_within_a_topic():
    m, h, words = np.random.default_rng(0).integers(0, 4, (3, 2, 40))
    options = {"control": "words", "methods": "pearson", "resamples": 0}
    found = correlate(frame(m=m, words=words), frame(h=h), **options).set_index("level").value
    assert np.isnan(found["summary"]) and not np.isnan(found["pooled"])


def test_a_grade_is_the_same_in_any_case():
    grades = pd.DataFrame(
        {"topic": list("112233"), "q": ["Good", "good", "bad", "BAD", "good", "good"]}
    )
    assert agreement(grades, resamples=0).alpha.tolist() == [1]


def test_annotations_are_sent_to_convert(fixtures):
    with pytest.raises(InputError, match="pyramid convert"):
        agreement(fixtures / "duc" / "annotations")
