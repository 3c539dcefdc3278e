"""`cover` on an update topic, which it did not train on: `python -m benchmarks.quality.cover`."""

import sys

import numpy as np

import evalkit
from benchmarks.harness import DATA
from evalkit.tables import Table, write_table
from summarizers import Cover, read_corpus, summarize

UPDATE = DATA / "duc2007-update-sample"
SYSTEMS = {"lead": "lead", "classy": "classy", "cover": "cover", "untrimmed": Cover(trim=False)}


def recalls(peers: object, models: dict[str, dict[str, str]]) -> dict[str, float]:
    """Each system's mean ROUGE-2 recall. The humans are left out."""
    scores = evalkit.score(
        peers=peers,
        models=models,
        metrics=["rouge-2"],
        profile="rouge155",
        jackknife=True,
        max_words=100,
    )
    means = zip(scores.systems, np.nanmean(scores["rouge-2-r"], axis=1).tolist(), strict=True)
    authors = {author for own in models.values() for author in own}
    return {name: mean for name, mean in means if name not in authors}


def main() -> None:
    topics = read_corpus(UPDATE)
    models = {topic.name: dict(topic.models) for topic in topics}
    ours = recalls({name: summarize(topics, each) for name, each in SYSTEMS.items()}, models)
    rows = [*ours.items(), ("the best entry", max(recalls(UPDATE / "peers", models).values()))]
    write_table(Table(("system", "rouge-2-r"), rows), "markdown", sys.stdout)


if __name__ == "__main__":
    main()
