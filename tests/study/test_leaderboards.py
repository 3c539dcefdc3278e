import json
import re

import numpy as np
import pytest

import evalkit
from evalkit.report.leaderboard import terminal_text
from tests.study.reference import frame

pytestmark = pytest.mark.filterwarnings("ignore::evalkit.Notice")
NAN = np.nan


def standing(*rows, measure="m"):
    return evalkit.read_scores(frame(**{measure: rows}).dropna()).standing(measure)


@pytest.mark.parametrize(
    "rows, ranks, apart, best",
    [
        ([[1, 5, 5], [NAN, 9, 9], [2, 5, 5]], {2: 1, 0: 2}, [1], [2]),
        ([[1, 5, NAN], [NAN, 9, 9], [2, 5, NAN]], {2: 1, 0: 2}, [1], [2]),  # as many, but others
        ([[1, 5, 5], [NAN, NAN, 9], [NAN, 9, 9]], {0: 1}, [2, 1], []),
        ([[1, 5, NAN], [NAN, 9, 9]], {}, [0, 1], []),
        ([[1, 2], [2, 1], [0, 0]], {0: 1, 1: 1, 2: 3}, [], [0, 1]),
    ],
)
def test_only_like_is_ranked_with_like(rows, ranks, apart, best):
    found = standing(*rows)
    assert (found.ranks, found.apart, found.best) == (ranks, apart, best)
    assert bool(found.why_apart) == bool(apart)


def test_a_measure_that_describes_ranks_nobody():
    found = standing([10, 20], [30, 40], measure="words")
    assert (found.order, found.ranks, found.best) == ([0, 1], {}, [])


@pytest.fixture
def skipping(tmp_path):
    """`skipper` has the highest mean, as it leaves out the hard topic."""
    texts = {"full": ["oak elm fir", "x"], "skipper": ["oak elm"], "weak": ["oak", "x"]}
    rows = [
        {"system": system, "topic": topic, "text": text}
        for system, some in texts.items()
        for topic, text in enumerate(some)
    ]
    (tmp_path / "peers.json").write_text(json.dumps(rows))
    (tmp_path / "models.csv").write_text("topic,text\n0,oak elm fir\n1,yew ash\n")
    sides = ["--peers", tmp_path / "peers.json", "--models", tmp_path / "models.csv"]
    return ["score", *sides, "--metrics", "rouge-1"]


@pytest.mark.parametrize("form", ["table", "markdown", "latex"])
def test_a_system_that_skips_a_topic_is_listed_apart(run, skipping, form):
    lines = run(*skipping, "--format", form).stdout.splitlines()
    rows = [line for line in lines if re.match(r"[\W\d]*(full|weak|skipper)\b", line)]
    assert [re.search("[a-z]+", row)[0] for row in rows] == ["full", "weak", "skipper"]
    assert re.match(r"\W*skipper\W+1\W", rows[2])
    assert "**" not in rows[2] and "mathbf" not in rows[2]


def test_a_table_of_means_says_which_are_comparable(run, skipping):
    rows = json.loads(run(*skipping, "--format", "json").stdout)["rows"]
    assert [row["is_comparable"] for row in rows] == [True, False, True]


def errors(peer):
    return 10.0 * len(peer)


errors.higher_is_better = False


def test_lower_can_be_better():
    scores = evalkit.score(peers={"long": ["oak elm"], "short": ["oak"]}, metrics=[errors])
    assert "ranked by errors (lower is better)" in (text := terminal_text(scores, "f", 80))
    assert re.search(r"1 +short +30\.00", text)
    assert "<b>30.00" in scores._repr_html_()


@pytest.mark.parametrize("width", [60, 80, 120])
def test_leaderboards_fit_the_terminal(width):
    names = ["words", "sentences", "repetition", "compression", "coverage", "density", "novel-1"]
    random = np.random.default_rng(0)
    table = frame(**{name: random.uniform(100, 900, (3, 8)) for name in names})
    scores = evalkit.read_scores(table.assign(system=table.system + "-with-a-long-name" * 3))
    text = terminal_text(scores, "f", width)
    assert max(map(len, text.splitlines())) <= width
    for name in names:
        mean, low, high = scores.intervals[name][0]
        assert name in text and f"{mean:.1f}" in text and f"{low:.1f}–{high:.1f}" in text
