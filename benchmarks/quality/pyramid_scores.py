"""How well each metric agrees with manual pyramid scores.

    python -m benchmarks.quality.pyramid_scores [--no-embeddings]

SoftPan's figures on DUC 2006 and REALSumm are from coefficients that never saw the topic.
"""

import sys
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.stats import spearmanr

import evalkit
from benchmarks.quality.pyramid_data import Judged, duc, realsumm
from benchmarks.quality.pyramid_fit import Examples, cross_validated, kinds
from evalkit.arrays import Floats
from evalkit.tables import Table, write_table
from pyramid.softpan import fitted

NAMES = ("DUC 2006", "REALSumm", "DUC 2007 sample")
ROUGE = ("rouge-1", "rouge-2", "rouge-l", "rouge-su4")


def scored(collection: Sequence[Judged], **options: object) -> dict[str, Floats]:
    """topics × systems for each measure, in the collection's own order."""
    topics = [one.topic for one in collection]
    peers = {
        system: {topic.name: topic.peers[at] for topic in topics}
        for at, system in enumerate(topics[0].systems)
    }
    models = {topic.name: list(topic.models) for topic in topics}
    scores = evalkit.score(peers=peers, models=models, **options)
    places = np.ix_(
        [scores.systems.index(system) for system in peers],
        [scores.topics.index(topic) for topic in models],
    )
    return {measure: scores[measure][places].T for measure in scores.measures}


def metrics(collections: Sequence[Sequence[Judged]]) -> Iterator[tuple[str, list[Floats]]]:
    for stopwords, note in (("keep", ""), ("drop", ", no stop words")):
        tables = [scored(one, metrics=ROUGE, stopwords=stopwords) for one in collections]
        for name in ROUGE:
            yield f"{name}-r{note}", [table[f"{name}-r"] for table in tables]
    manual = [{judged.topic.name: judged.pyramid for judged in one} for one in collections]
    for kind, pyramids in (("manual", manual), ("built", ["auto"] * len(collections))):
        pairs = zip(collections, pyramids, strict=True)
        tables = [scored(one, metrics=["autopan2"], pyramids=given) for one, given in pairs]
        yield f"autopan2, {kind}", [table["autopan2"] for table in tables]
    for kind in kinds():
        *seen, unseen = (Examples(one, kind) for one in collections)
        shipped = np.array(list(fitted()[kind].values()))
        yield f"softpan, {kind}", [*cross_validated(seen), unseen.scores(shipped)]


def within_topics(ours: Floats, theirs: Floats) -> Floats:
    """Pearson's r in each topic; NaN where all the peers have one score."""
    pairs = zip(ours, theirs, strict=True)
    return np.array(
        [np.corrcoef(a, b)[0, 1] if np.ptp(a) and np.ptp(b) else np.nan for a, b in pairs]
    )


def lead(ours: Floats, rival: Floats) -> str:
    """The mean difference over topics, with a 95% bootstrap interval."""
    gaps = (ours - rival)[~np.isnan(ours - rival)]
    means = np.random.default_rng(0).choice(gaps, (10_000, len(gaps))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{gaps.mean():+.3f} ({low:+.3f} to {high:+.3f})"


def main() -> None:
    collections = duc(), realsumm(), duc("duc2007-update-sample")
    truths = [np.array([judged.scores for judged in one]) for one in collections]
    rows, details, by_topic = [], [], {}
    for name, tables in metrics(collections):
        pairs = list(zip(tables, truths, strict=True))
        by_topic[name] = [within_topics(*pair) for pair in pairs]
        means = [(ours.mean(axis=0), theirs.mean(axis=0)) for ours, theirs in pairs]
        levels = [*map(np.nanmean, by_topic[name]), *(np.corrcoef(*pair)[0, 1] for pair in means)]
        rows.append([name, *(f"{value:.3f}" for value in levels)])
        if "pan" in name:
            figures = spearmanr(*means[0])[0], *(ours.mean() for ours in tables)
            details.append([name, *(f"{value:.3f}" for value in figures)])
    details.append(["manual score", "", *(f"{truth.mean():.3f}" for truth in truths)])
    columns = [f"{name}, {level}" for level in ("summary", "system") for name in NAMES]
    rouges = [values for name, values in by_topic.items() if name.startswith("rouge")]
    by_topic["the best ROUGE"] = [max(one, key=np.nanmean) for one in zip(*rouges, strict=True)]
    leads = []
    for name in (f"softpan, {kind}" for kind in kinds()):
        rival = name.partition("+")[0] if "+" in name else "the best ROUGE"
        leads.append(
            [name, rival, *map(lead, by_topic[name][:2], by_topic[rival][:2], strict=False)]
        )
    for table in (
        Table(["metric", *columns], rows),
        Table(["metric", "over", *NAMES[:2]], leads),
        Table(["metric", "DUC 2006, system, Spearman", *(f"{n}, mean" for n in NAMES)], details),
    ):
        write_table(table, "markdown", sys.stdout)
        print()


if __name__ == "__main__":
    main()
