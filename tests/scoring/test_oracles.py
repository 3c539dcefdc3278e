"""The profiles against the programs whose numbers they promise."""

import re
from collections import defaultdict

import numpy as np
import pytest

import evalkit
from benchmarks.quality.exactness import CAMPAIGNS, differences

NIST_METRICS = ["rouge-1", "rouge-2", "rouge-3", "rouge-4", "rouge-l", "rouge-w-1.2", "rouge-su4"]
pytestmark = pytest.mark.filterwarnings("ignore::evalkit.Notice")


def test_every_summary_equals_nist(data):
    duc = data / "duc2006"
    scores = evalkit.score(
        peers=duc / "peers",
        models=duc / "models",
        metrics=NIST_METRICS,
        profile="rouge155",
        jackknife=True,
    )
    rounds = defaultdict(list)
    pattern = r"^(\w+) (\S+) Eval (D\d+)\S+ R:(\S+) P:(\S+)"
    output = (duc / "nist" / "rougejk.m.out").read_text()
    for system, metric, topic, recall, precision in re.findall(pattern, output, re.MULTILINE):
        rounds[f"{metric.lower()}-r", system, topic].append(float(recall))
        rounds[f"{metric.lower()}-p", system, topic].append(float(precision))
    assert len(rounds) == 1950 * 14
    ours = [scores[m][scores.systems.index(s), scores.topics.index(t)] for m, s, t in rounds]
    # NIST rounds each turn of the jackknife to five decimals.
    np.testing.assert_allclose(ours, [np.mean(found) for found in rounds.values()], 0, 0.5001e-5)
    assert [s for s, human in zip(scores.systems, scores.authors, strict=True) if human] == [
        *"ABCDEFGHIJ"
    ]


@pytest.mark.parametrize("stem", [False, True])
@pytest.mark.parametrize(("campaign", "every"), [("REALSumm", 3), ("DUC 2006", 61)])
def test_the_rouge_score_profile_equals_that_package(data, campaign, every, stem):
    """The package is slow, so it sees a sample here."""
    assert np.max(differences(**CAMPAIGNS[campaign], stem=stem, every=every)) <= 1e-12


def test_default_equals_rouge155_on_plain_ascii(data):
    given = {"peers": data / "duc2006" / "peers", "models": data / "duc2006" / "models"}
    default, perl = (evalkit.score(**given, profile=name) for name in ("default", "rouge155"))
    differs = ~np.isclose(default["rouge-su4-r"], perl["rouge-su4-r"], 0, 0, equal_nan=True)
    assert [default.topics[at] for at in np.flatnonzero(differs.any(axis=0))] == ["D0614"]
