"""How well each metric agrees with people's pyramid scores, within topics.

    python -m benchmarks.quality.pyramid_scores

"Unseen" figures are from coefficients that were fitted on the other four collections.
"""

import sys
import warnings
from collections.abc import Sequence

import numpy as np

import evalkit
from benchmarks.quality.pyramid_data import COLLECTIONS, scored, within_topics
from benchmarks.quality.pyramid_fit import FEATURES, Examples, fit, others
from evalkit.arrays import Floats
from evalkit.tables import Table, write_table
from pyramid.softpan import fitted


def lead(ours: Floats, rival: Floats) -> str:
    """The mean difference over topics, with a 95% bootstrap interval."""
    gaps = (ours - rival)[~np.isnan(ours - rival)]
    means = np.random.default_rng(0).choice(gaps, (2_000, len(gaps))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{gaps.mean():+.3f} ({low:+.3f} to {high:+.3f})"


def main() -> None:
    warnings.simplefilter("ignore", evalkit.Notice)
    collections = [load() for load in COLLECTIONS.values()]
    truths = [np.array([one.scores for one in collection]) for collection in collections]
    rows: list[list[str]] = []

    def add(name: str, tables: Sequence[Floats]) -> list[Floats]:
        by_topic = list(map(within_topics, tables, truths, strict=True))
        rows.append([name, *(f"{np.nanmean(one):.3f}" for one in by_topic)])
        return by_topic

    rouges, autopans = [], []
    for collection, truth in zip(collections, truths, strict=True):
        topics = [one.topic for one in collection]
        recalls = [
            np.reshape(values, truth.shape)
            for stopwords in ("keep", "drop")
            for measure, values in scored(topics, stopwords=stopwords).items()
            if measure.endswith("-r")
        ]
        rouges.append(
            max(recalls, key=lambda ours, truth=truth: np.nanmean(within_topics(ours, truth)))
        )
        given = {one.topic.name: one.pyramid for one in collection}
        autopans.append(scored(topics, metrics="autopan2", pyramids=given)["autopan2"])
    best = add("the best ROUGE recall", rouges)
    add("autopan2, manual", [np.reshape(a, b.shape) for a, b in zip(autopans, truths, strict=True)])
    for kind in FEATURES:
        examples = [Examples.of(collection, kind) for collection in collections]
        unseen = [one.scores(fit(others(examples, at))) for at, one in enumerate(examples)]
        shipped = [one.scores(np.array([*fitted()[kind].values()])) for one in examples]
        add(f"softpan, {kind}, as shipped", shipped)
        by_topic = add(f"softpan, {kind}, unseen", unseen)
        rows.append(["  over the best ROUGE", *map(lead, by_topic, best, strict=True)])
        for name, tables in (("as shipped", shipped), ("unseen", unseen)):
            rows.append([f"  mean score, {name}", *(f"{table.mean():.3f}" for table in tables)])
    rows.append(["people's mean score", *(f"{truth.mean():.3f}" for truth in truths)])
    write_table(Table(["", *COLLECTIONS], rows), "markdown", sys.stdout)


if __name__ == "__main__":
    main()
