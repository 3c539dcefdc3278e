"""How often the tests reject a true null hypothesis, and how often the intervals hold the truth.

Real scores are made null by shuffling the names of systems and topics in the judgments, or by
drawing two systems from one. Run with `python -m benchmarks.quality.calibration [TRIALS]`.
"""

import sys
import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from tabulate import tabulate

import evalkit
from benchmarks.harness import DATA
from benchmarks.simulated import frame
from evalkit.stats.adjustment import adjusted_differences
from evalkit.stats.differences import sign_flip_test
from evalkit.stats.means import mean_interval
from evalkit.study.comparisons import comparisons
from evalkit.study.correlations import correlations
from evalkit.study.entrants import entrants
from evalkit.study.metric_comparisons import contests
from evalkit.study.pairing import Study, line_up
from evalkit.study.plan import Plan

ROSE, DUC = DATA / "judged" / "rose-cnndm", DATA / "duc2006"
COLLECTIONS = {
    "RoSE CNN/DM": (ROSE / "peers.jsonl", ROSE / "models.jsonl", ROSE / "judgments.csv"),
    "DUC 2006": (DUC / "peers", DUC / "models", DUC / "manual" / "content.table"),
}
MEASURE, RIVAL = "rouge-2-r", "rouge-1-f"

type Rates = Iterator[tuple[str, float]]


def shuffled(study: Study, random: np.random.Generator) -> Study:
    [(name, judged)] = study.judgments.items()
    systems, topics = map(random.permutation, judged.shape)
    return replace(study, judgments={name: judged[systems][:, topics]})


def of_correlations(study: Study, random: np.random.Generator, trials: int) -> Rates:
    """Without intervals, which can only raise a p: the default rejects no more often than this."""
    one = replace(study, metrics={MEASURE: study.metrics[MEASURE]})
    plan = Plan("system,pooled", resamples=0)
    found = [correlations(shuffled(one, random), plan).rows for _ in range(trials)]
    for rows in zip(*found, strict=True):
        yield f"rejects: {rows[0].level} {rows[0].method}", np.mean([r.p < 0.05 for r in rows])


def of_contests(study: Study, random: np.random.Generator, trials: int) -> Rates:
    two = replace(study, metrics={name: study.metrics[name] for name in (MEASURE, RIVAL)})
    plan = Plan(methods="pearson", resamples=99)
    found = [contests(shuffled(two, random), plan, None, "both").rows for _ in range(trials)]
    for rows in zip(*found, strict=True):
        yield f"rejects: --versus, {rows[0].level}", np.mean([row.p < 0.05 for row in rows])
        if (level := rows[0].level) != "summary":
            yield f"rejects: Williams, {level}", np.mean([row.williams < 0.05 for row in rows])


def of_intervals(study: Study, random: np.random.Generator, trials: int) -> Rates:
    """The truth is the mean over all topics. An interval that is withheld counts as a miss."""
    scores = study.metrics[MEASURE]
    for topics in (6, 10, 50):
        first = random.integers(len(scores), size=10 * trials)
        second = (first + random.integers(1, len(scores), len(first))) % len(scores)
        drawn = random.integers(scores.shape[1], size=(len(first), topics))
        a, b = scores[first[:, None], drawn], scores[second[:, None], drawn]
        truth = scores.mean(1)[first]
        low, high = np.array([*map(mean_interval, a)]).T
        yield f"covers: mean, {topics} topics", np.mean((low <= truth) & (truth <= high))
        truth -= scores.mean(1)[second]
        low, high, _ = sign_flip_test(a - b, 1000, 0)
        yield f"covers: difference, {topics} topics", np.mean((low <= truth) & (truth <= high))


def of_the_gate(study: Study, random: np.random.Generator, trials: int) -> Rates:
    """Two equal systems, each of which gets a real system's summary at random on each topic."""
    scores, failed = study.metrics[MEASURE], []
    for seed in range(trials):
        topics = random.choice(scores.shape[1], 50, replace=False)
        field = entrants(frame(m=random.permuted(scores[:, topics], axis=0)[:2]), baseline="0")
        failed.append(not comparisons(field, 1000, seed, 0).findings["passed"])
    yield "fails: the gate, on an equal system", np.mean(failed)


def of_the_control(paths: tuple, random: np.random.Generator, trials: int) -> Rates:
    """One real system against itself, cut shorter on one side than on the other."""
    topics = [*evalkit.read_campaign(peers=paths[0], models=paths[1]).by_topic()][:500]
    words = [topic.peers[1].split() for topic in topics]
    longest = np.median([*map(len, words)])
    cuts = (np.arange(4, 21) * longest // 20).astype(int)
    peers = {str(cut): [" ".join(text[:cut]) for text in words] for cut in cuts}
    models = [list(topic.models) for topic in topics]
    scores = evalkit.score(peers=peers, models=models, metrics="rouge-2,words")
    found = []
    for _ in range(trials):
        chosen = random.choice(len(topics), 50, replace=False)
        cells = np.stack([random.integers(0, 11, 50), random.integers(6, 17, 50)]), chosen
        pair = scores[MEASURE][cells], scores["words"][cells]
        plain = sign_flip_test(pair[0][:1] - pair[0][1:], 200, 0)[2]
        found.append([plain[0], adjusted_differences(*pair, np.array([0]), np.array([1])).p[0]])
    rates = np.mean(np.array(found) < 0.05, axis=0)
    yield "rejects: length alone, without --control", rates[0]
    yield "rejects: length alone, --control words", rates[1]


def rates(paths: tuple, trials: int) -> dict[str, float]:
    scores = evalkit.score(peers=paths[0], models=paths[1], metrics="rouge-1,rouge-2")
    writers = [name for name, is_one in zip(scores.systems, scores.authors, strict=True) if is_one]
    study, random = line_up(scores, paths[2], exclude=writers), np.random.default_rng(2006)
    checks = of_correlations, of_contests, of_intervals, of_the_gate
    found = {name: rate for check in checks for name, rate in check(study, random, trials)}
    return found | dict(of_the_control(paths, random, trials))


def main(trials: int = 1000) -> None:
    warnings.simplefilter("ignore", evalkit.Notice)
    found = [rates(paths, trials) for paths in COLLECTIONS.values()]
    rows = [[name, *(100 * one[name] for one in found)] for name in found[0]]
    print(tabulate(rows, [f"% of {trials:,} trials", *COLLECTIONS], "pipe", floatfmt=".1f"))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
