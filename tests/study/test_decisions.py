"""From scores to a verdict: several files and measures, a control, the gate, a paper's table."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evalkit
from evalkit import InputError, compare
from tests.study.reference import frame

pytestmark = pytest.mark.filterwarnings("ignore::evalkit.Notice", "error::RuntimeWarning")

NOISE = np.random.default_rng(0).normal(0, 0.02, (3, 30))
# s0 and s1 are alike, and s2 is lower by 0.1.
M = NOISE - NOISE.mean(1, keepdims=True) + [[0.501], [0.5], [0.4]]


def verdict(*arguments, **options):
    return compare(*arguments, **options).attrs["verdict"]


def errors(peer):
    return float(len(peer))


errors.higher_is_better = False


@pytest.fixture
def llms(run, tmp_path):
    table = [
        "score",
        Path(evalkit.__file__).with_name("data") / "llms.jsonl",
        "--peers",
        "large,small,chatty",
        "--models",
    ]
    run(*table, "reference", "--metrics", "rouge-1,words", "-o", tmp_path / "scores.json")
    return tmp_path / "scores.json"


def test_two_plain_commands_end_in_a_verdict(run, llms):
    last = run("compare", llms).stdout.splitlines()[-1]
    assert last.startswith("On rouge-1-f, large is the best")


def test_wins_ties_and_losses_follow_the_direction():
    table = frame(m=[[1, 2, 3, 4, 5, 6], [0, 0, 0, 4, 5, 7]])
    assert compare(table)[["wins", "ties", "losses"]].values.tolist() == [[3, 2, 1]]
    turned = compare(table, lower_is_better="m")
    assert turned[["wins", "ties", "losses"]].values.tolist() == [[1, 2, 3]]


def test_the_verdict_names_who_differs_and_what_could_have_shown():
    assert "s0 leads, and is significantly better than s2. s1 cannot be" in verdict(frame(m=M))
    assert "s2 is the best" in verdict(frame(m=M), lower_is_better="m")
    assert "no system is clearly the best" in verdict(frame(m=M[:2]))
    assert "s0 and s1 are better than s2." in verdict(frame(m=M), baseline="s2")
    assert "s0 and s1 tie for the lead" in verdict(frame(m=M[[0, 0, 2]]))
    assert "scores are the same" in verdict(frame(m=M[[0, 0]]))
    assert "too few to show any" in verdict(frame(m=M[:, :4]))


def test_a_system_that_skips_topics_never_leads():
    skipping = M + np.array([[0], [0], [0.3]])
    skipping[2, :10] = np.nan
    said = verdict(frame(m=skipping))
    assert "s0 leads" in said and "s2 lacks some topics" in said and "s2 is the best" not in said


def test_a_measure_that_describes_has_no_stars_and_no_best(run, llms):
    shown = run("compare", llms, "--measure", "words").stdout
    assert "*" not in shown.partition("\n\n")[0] and "chatty is higher than large" in shown
    assert "best" not in shown and "better" not in shown
    gate = ["--baseline", "large", "--fail-if-worse", "0"]
    assert "only describes" in run("compare", llms, "--measure", "words", *gate, code=2).stderr


def test_the_detectable_difference_is_found_four_times_in_five():
    gaps = np.random.default_rng(1).normal(size=(2, 60))
    size = compare(frame(m=gaps)).detectable[0]
    critical, error = stats.t.ppf(0.975, 59), stats.sem(gaps[0] - gaps[1])
    assert stats.nct.sf(critical, 59, size / error) == pytest.approx(0.8, abs=0.005)


def test_each_measure_is_tested_as_it_would_be_alone():
    table = frame(m=M, other=M[::-1])
    both = compare(table, "m,other")
    assert both[:3].equals(compare(table, "m")) and both.equals(compare(table))
    assert len(both.attrs["verdict"].splitlines()) == 2


@pytest.mark.parametrize("margin, code", [(0, 1), (0.05, 1), (0.1, 0), (0.2, 0)])
def test_the_gate(run, tmp_path, margin, code):
    frame(m=M).to_csv(tmp_path / "s.csv", index=False)
    gate = ["--baseline", "s1", "--fail-if-worse", margin]
    last = run("compare", tmp_path / "s.csv", *gate, code=code).stdout.splitlines()[-1]
    assert last.startswith("FAIL: s2 is" if code else "PASS")
    found = compare(frame(m=M), baseline="s1", fail_if_worse=margin)
    assert (list(found.fails), found.attrs["passed"]) == ([False, bool(code)], not code)


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_a_users_direction_survives_a_file_and_turns_the_gate(run, tmp_path, suffix):
    peers = {name: [name * count for count in range(2, 10)] for name in ("ab", "abcdef")}
    pd.DataFrame(peers).to_csv(tmp_path / "runs.csv", index=False)
    path = tmp_path / f"scores.{suffix}"
    metric = ["--metrics", "tests.study.test_decisions:errors"]
    run(
        "score", tmp_path / "runs.csv", "--peers", "ab,abcdef", *metric, "--per-summary", "-o", path
    )
    run("compare", path, "--baseline", "ab", "--fail-if-worse", "0", code=1)
    run("compare", path, "--baseline", "abcdef", "--fail-if-worse", "0")
    evalkit.read_scores(path).to_frame().to_csv(tmp_path / "again.csv", index=False)
    assert "ab is the best" in verdict(tmp_path / "again.csv")


@pytest.mark.parametrize(
    "scores, options, message",
    [
        (M, {"baseline": None}, "give --baseline"),
        (M, {"fail_if_worse": -1}, "0 or more"),
        (M, {"fail_if_worse": np.nan}, "0 or more"),
        (M, {"fail_if_worse": 2}, "such as 0.02"),
        (M, {"resamples": 0}, "--resamples"),
        (M, {"resamples": 10}, "--resamples"),
        (M[:, :4], {}, "cannot tell whether s"),
        (M[:, :6], {}, "6 topics are too few for 2 tests"),
    ],
)
def test_a_gate_that_could_not_fail_is_refused(scores, options, message):
    with pytest.raises(InputError, match=message):
        compare(frame(m=scores), **{"baseline": "s1", "fail_if_worse": 0, **options})


def test_the_gate_seldom_fails_an_equal_system():
    random = np.random.default_rng(0)
    tables = (frame(m=random.beta(2, 8, (3, 20))) for _ in range(100))
    passed = [compare(t, baseline="s0", fail_if_worse=0).attrs["passed"] for t in tables]
    assert np.mean(passed) >= 0.95


def lengthy(random, topics, gain=0.0):
    words = random.lognormal(np.log([[50], [90]]), 0.3, (2, topics)).round()
    noise = random.normal(0, 0.1, topics) + random.normal(0, 0.04, (2, topics))
    return frame(m=1 - np.exp(-words / 60) + noise + [[gain], [0]], words=words)


def test_a_difference_in_length_alone_is_not_found_with_length_held_fixed():
    random = np.random.default_rng(0)
    found = [compare(lengthy(random, 100), control="words").p[0] < 0.05 for _ in range(100)]
    assert np.mean(found) <= 0.07
    assert compare(lengthy(random, 100)).p[0] < 0.001


def test_a_real_difference_is_found_behind_one_in_length():
    table = lengthy(np.random.default_rng(2), 200, gain=0.05)
    row = compare(table, control="words").iloc[0]
    assert 0 < row.low < 0.05 < row.high and row.p < 0.05
    assert "s1 is the best" in verdict(table) and "s0 is the best" in verdict(
        table, control="words"
    )


def test_a_control_that_tells_all_or_nothing():
    same = compare(frame(m=M, words=np.tile(np.arange(30), (3, 1))), control="words")
    assert list(same.difference) == pytest.approx(compare(frame(m=M)).difference)
    fixed = compare(frame(m=M, words=np.repeat([[10], [20], [30]], 30, 1)), control="words")
    assert fixed.p.isna().all() and "too far apart in words" in str(fixed.attrs["notes"])
    with pytest.raises(InputError, match="add it to the --metrics"):
        compare(frame(m=M), control="words")


def test_files_may_bring_systems_topics_or_measures():
    whole = frame(m=M, other=M**2)
    for parts in (
        [whole[whole.system == "s0"], whole[whole.system != "s0"]],
        [whole[whole.topic < "t2"], whole[whole.topic >= "t2"]],
        [whole.drop(columns="other"), whole.drop(columns="m")],
        [whole, whole[whole.system == "s0"]],
    ):
        assert compare(parts).equals(compare(whole))


def test_two_runs_of_one_system_are_named_after_their_files(tmp_path):
    paths = [tmp_path / "old.csv", tmp_path / "new.csv"]
    for path, row in zip(paths, M[1:], strict=True):
        frame(m=[row]).to_csv(path, index=False)
    assert "new:s0 is worse than old:s0" in verdict(paths, baseline="old:s0")
    with pytest.raises(InputError, match="different scores of m"):
        evalkit.correlate(paths, frame(h=M))


def test_files_scored_with_other_settings_are_refused():
    def scored(system, **options):
        return evalkit.score(peers={system: ["oaks grow"]}, models=["an oak grows"], **options)

    with pytest.raises(InputError, match="stem yes, and table 2 with no"):
        compare([scored("a"), scored("b", stem=False)])
    for name, value in {"language": "de", "segmented": True, "strip_preambles": True}.items():
        with pytest.raises(InputError, match=f"scored with {name.replace('_', '-')}"):
            compare([scored("a"), scored("b", **{name: value})])
    assert len(compare([scored("a"), scored("b", language="en")], "rouge-1-f")) == 1
    apart = [scored(system, metrics="rouge-1") for system in "ab"]
    apart.append(scored("a", metrics="words", language="de"))
    assert compare(apart).attrs["signature"] == f"{apart[0].signature}; {apart[2].signature}"
    joined = compare([scored("a", metrics="rouge-1"), scored("b", metrics="rouge-1,rouge-2")])
    assert joined.attrs["signature"] == scored("c", metrics="rouge-1,rouge-2").signature


def test_the_table_for_a_paper(run, llms):
    scores = evalkit.read_scores(llms)
    chatty, large, small = (f"{100 * mean:.2f}" for mean in scores["rouge-1-f"].mean(1))
    options = "compare", llms, "--measure", "rouge-1-f,words", "--baseline", "chatty", "--format"
    latex, markdown = (run(*options, form).stdout for form in ("latex", "markdown"))
    assert rf"large & $\mathbf{{{large}}}^{{\dagger}}$ & ${scores['words'][1].mean():.2f}$" in latex
    assert f"chatty & ${chatty}$ &" in latex and rf"small & ${small}^{{\ddagger}}$" in latex
    assert all(word in latex for word in (r"\toprule", r"\bottomrule", r"\caption{", "stem:yes"))
    assert f"**{large}**†" in markdown and markdown.count("**") == 2
    assert f"`{scores.signature}`" in markdown
    assert "large is better" in json.loads(run(*options, "json").stdout)["verdict"]


def test_there_is_one_control():
    table = frame(m=M, words=NOISE[::-1], other=NOISE)
    assert compare(table, "m", control=["words"]).equals(compare(table, "m", control="words"))
    with pytest.raises(InputError, match="give one measure"):
        compare(table, "m", control="words,other")


@pytest.mark.parametrize("step", [1, -1])
def test_a_filtered_frame_is_not_paired_with_the_next_row(step):
    rows = pd.DataFrame({key: [f"Owls hunt {at}." for at in range(8)] for key in "abm"})
    parts = {"a": rows, "b": rows.drop(index=3)}
    scores = [evalkit.score(data=part, peers=name, models="m") for name, part in parts.items()]
    with pytest.raises(InputError, match="number both from 1"):
        compare(scores[::step])
