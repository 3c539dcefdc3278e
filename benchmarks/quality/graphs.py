"""`lexrank` and `textrank` beside sumy's: `python -m benchmarks.quality.graphs [summeval] [duc]`.

sumy takes some minutes on DUC 2006.
"""

import sys

import evalkit
from benchmarks.harness import DATA
from benchmarks.sumy_peer import SUMY, summeval, sumy_summary
from evalkit.tables import Table, write_table
from summarizers import read_corpus, summarize

NIST = {"profile": "rouge155", "jackknife": True, "max_words": 250}
CASES = {
    "summeval": (summeval, ("rouge-1-f", "rouge-2-f", "rouge-l-f"), {}),
    "duc": (lambda: read_corpus(DATA / "duc2006"), ("rouge-1-r", "rouge-2-r", "rouge-su4-r"), NIST),
}


def table(case: str) -> Table:
    read, measures, settings = CASES[case]
    topics = read()
    peers = {name: summarize(topics, name) for name in ("lead", *SUMY)}
    for name in SUMY:
        peers[f"sumy's {name}"] = {topic.name: sumy_summary(name, topic) for topic in topics}
    models = {topic.name: topic.models for topic in topics}
    scores = evalkit.score(
        peers=peers, models=models, metrics=[m[:-2] for m in measures], **settings
    )
    rows = [
        (name, *(scores[measure][scores.systems.index(name)].mean() for measure in measures))
        for name in peers
    ]
    return Table((case, *measures), rows)


if __name__ == "__main__":
    for case in sys.argv[1:] or CASES:
        write_table(table(case), "markdown", sys.stdout)
        print()
