"""Kaur's experiment on BioASQ with a paired test of each claim, and `boosted` on each edition."""

import sys
from collections.abc import Iterator, Mapping

import evalkit
from benchmarks.harness import DATA
from evalkit.scoring.scores import Scores
from evalkit.study.comparisons import compare
from evalkit.tables import Table, write_table
from summarizers import Topic, crossval, read_corpus, summarize, train
from summarizers.systems import KAUR_SYSTEMS

MEASURE = "rouge-su4-f"
EDITIONS = {"8b": "8b_*.json", "10b": "10B*.json", "13b": "13b_*.json"}
# Each claim, as the pairs in which the first system should be ahead.
CLAIMS = {
    "classification beats regression": [("svc-threshold", "svr")],
    "threshold > Marcu > top-3": [("svc-threshold", "svc-marcu"), ("svc-marcu", "svc-top3")],
    "Ouyang's labels do worse than regression": [("svr", "svc-ouyang")],
    "balancing does not help": [("svr", "svr-balanced"), ("svc-threshold", "svc-balanced")],
}


def difference(scores: Scores, system: str, other: str) -> tuple[str, float]:
    """A paired difference with its interval, and its uncorrected p."""
    row = compare(scores, MEASURE, systems=[system, other], baseline=other, resamples=10_000).iloc[
        0
    ]
    return f"{row.difference:+.4f} ({row.low:+.4f} to {row.high:+.4f})", float(row.p)


def thesis() -> Iterator[Table]:
    result = crossval(DATA / "bioasq", [*KAUR_SYSTEMS, "boosted", "boosted-full"])
    means = result.scores.means().set_index("system")
    yield Table(
        ["system", "SU4 F1", "sd of folds", "low", "high"],
        [
            (system, mean, sd, *means.loc[system, [f"{MEASURE}-low", f"{MEASURE}-high"]])
            for system, _, mean, sd, _ in result.table().rows
        ],
    )
    baselines = [("lead", "svc-threshold"), ("svc-threshold", "random"), ("svr", "random")]
    yield Table(
        ["claim", "system", "other", "difference (95% interval)", "p"],
        [
            (claim, system, other, *difference(result.scores, system, other))
            for claim, pairs in {**CLAIMS, "(baselines)": baselines}.items()
            for system, other in pairs
        ],
    )


def gains(test: str, training: str, scores: Scores) -> list[object]:
    lead, own, full = (
        float(scores[MEASURE][scores.systems.index(system)].mean())
        for system in ("lead", "boosted", "boosted-full")
    )
    shown = [f"{mean:.4f} ({mean / lead - 1:+.1%})" for mean in (own, full)]
    gap, _ = difference(scores, "boosted", "lead")
    return [test, len(scores.topics), training, lead, *shown, gap]


def boosted_rows(editions: Mapping[str, list[Topic]]) -> Iterator[list[object]]:
    names = ["lead", "boosted", "boosted-full"]
    everything = read_corpus(DATA / "bioasq")
    for edition, topics in {"all": everything, **editions}.items():
        yield gains(edition, "its other 9 folds", crossval(topics, names).scores)
    for edition, topics in editions.items():
        others = [topic for own in editions.values() if own is not topics for topic in own]
        peers = {name: summarize(topics, train(others, name)) for name in names[1:]}
        scores = evalkit.score(
            peers={"lead": summarize(topics, "lead"), **peers},
            models={topic.name: topic.models for topic in topics},
            metrics=["rouge-su4"],
        )
        yield gains(edition, "the other editions", scores)


def main() -> None:
    editions = {
        name: [
            topic for file in sorted(DATA.glob(f"bioasq/{files}")) for topic in read_corpus(file)
        ]
        for name, files in EDITIONS.items()
    }
    columns = [
        "test",
        "questions",
        "trained on",
        "lead",
        "boosted",
        "boosted-full",
        "boosted − lead",
    ]
    for table in [*thesis(), Table(columns, boosted_rows(editions))]:
        write_table(table, "markdown", sys.stdout)
        print()


if __name__ == "__main__":
    main()
