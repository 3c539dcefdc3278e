"""`cover` on data that its parameters were not chosen on: `python -m benchmarks.quality.cover`."""

import sys
from pathlib import Path

import numpy as np

import evalkit
from benchmarks.harness import DATA
from evalkit.tables import Table, write_table
from summarizers.corpora import read_corpus
from summarizers.corpus import Topic
from summarizers.running import summaries_by_topic
from summarizers.systems import make_system

SYSTEMS = ("lead", "semsum", "cover")
DUC, UPDATE = DATA / "duc2006", DATA / "duc2007-update-sample"


def recalls(topics: list[Topic], peers: object, limit: int) -> dict[str, float]:
    """Each system's mean ROUGE-2 recall. The humans are left out."""
    models = {topic.name: topic.models for topic in topics}
    scores = evalkit.score(
        peers=peers,
        models=models,
        metrics=["rouge-2"],
        profile="rouge155",
        jackknife=True,
        max_words=limit,
    )
    means = np.nanmean(scores["rouge-2-r"], axis=1).tolist()
    authors = {author for own in models.values() for author in own}
    return {
        name: mean for name, mean in zip(scores.systems, means, strict=True) if name not in authors
    }


def row(case: str, topics: list[Topic], limit: int, entries: Path | None) -> list[object]:
    ours = recalls(topics, {n: summaries_by_topic(make_system(n), topics) for n in SYSTEMS}, limit)
    best = None
    if entries:
        files = [path for topic in topics for path in entries.glob(f"{topic.name}.*")]
        best = max(recalls(topics, files, limit).values())
    return [case, len(topics), *(ours[name] for name in SYSTEMS), best]


def main() -> None:
    full, short = read_corpus(DUC), read_corpus(DUC, max_words=100)
    rows = [
        row("DUC 2006, odd topics (chosen on)", full[::2], 250, DUC / "peers"),
        row("DUC 2006, even topics", full[1::2], 250, DUC / "peers"),
        row("DUC 2006, even topics, 100 words", short[1::2], 250, None),
        row("DUC 2007 update sample", read_corpus(UPDATE), 100, UPDATE / "peers"),
    ]
    write_table(Table(("data", "topics", *SYSTEMS, "best entry"), rows), "markdown", sys.stdout)


if __name__ == "__main__":
    main()
