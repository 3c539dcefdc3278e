"""Every summariser on DUC 2006, and the chapter's findings: `python -m benchmarks.quality.duc`.

With `--fit`, it fits again what `cover` and `classy` ship. Names of systems limit the first table.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
from scipy.stats import permutation_test

import evalkit
from benchmarks.harness import DATA
from evalkit.formats.files import read_text
from evalkit.formats.scu import find_scu_files, read_scu
from evalkit.scoring.scores import Scores
from evalkit.tables import Table, write_table
from evalkit.text.tokens import words
from summarizers import Classy, Cover, Topic, held_out_summaries, read_corpus
from summarizers.cover.odds import SHIPPED
from summarizers.fuentes.qasum import fact_questions, passages
from summarizers.index import indexes
from summarizers.systems import DUC_SYSTEMS

DUC = DATA / "duc2006"
MEASURES = ("rouge-2-r", "rouge-su4-r", "autopan1", "autopan2")
ENTRIES = {"NIST's baseline": "1", "the best entry": "24"}
# Each finding, as the system that should be ahead, the other, and the measure.
FINDINGS = [
    *(("lexchain", other, f"autopan{n}") for other in ("qasum", "defqa") for n in (1, 2)),
    *(("uam-svm", "uam", measure) for measure in MEASURES[:2]),
]


def scored(topics: list[Topic], names: list[str]) -> Scores:
    peers = held_out_summaries(topics, names)
    for name, number in ENTRIES.items():
        files = (DUC / "peers").glob(f"*.{number}")
        peers[name] = {path.name.partition(".")[0]: read_text(path) for path in files}
    return evalkit.score(
        peers=peers,
        models=DUC / "models",
        pyramids=DUC / "pyramids",
        metrics=["rouge-2", "rouge-su4", "autopan1", "autopan2"],
        profile="rouge155",
        jackknife=True,
        max_words=250,
    )


def finding(name: str, measure: str, ours: np.ndarray, theirs: np.ndarray) -> tuple[object, ...]:
    """Two means over the same topics, and a two-sided paired permutation test."""
    differences = (ours - theirs)[~np.isnan(ours)]
    test = permutation_test([differences], np.mean, permutation_type="samples", rng=0)
    return name, measure, len(differences), np.nanmean(ours), np.nanmean(theirs), test.pvalue


def retrieval(topics: list[Topic]) -> Iterator[tuple[float, float]]:
    """On each topic, the F of QAsum's retrieval and of as many random sentences.

    Copeck's relevant sentences are those with an SCU. Ours is one if it is the end of one of those,
    since we drop datelines.
    """
    files = find_scu_files(DUC / "scu-marked")
    topics = [topic for topic in topics if topic.name in files]
    for topic, index in zip(topics, indexes(topics), strict=True):
        marked: dict[str, list[str]] = {}
        for sentence in read_scu(files[topic.name]).sentences:
            if sentence.scus:
                marked.setdefault(sentence.document, []).append("".join(words(sentence.text)))
        relevant = np.array(
            [
                any(
                    text.endswith("".join(words(sentence.text)))
                    for text in marked.get(topic.documents[sentence.document].name, ())
                )
                for sentence in topic.sentences
            ]
        )
        found = np.any([passages(each, index) for each in fact_questions(topic, index)], axis=0)
        size = (found.sum() + sum(map(len, marked.values()))) / 2
        yield (found & relevant).sum() / size, found.sum() * relevant.mean() / size


def tables(topics: list[Topic], names: list[str]) -> Iterator[Table]:
    scores = scored(topics, names)

    def of(system: str, measure: str) -> np.ndarray:
        return scores[measure][scores.systems.index(system)]

    rows = [
        (name, *(np.nanmean(of(name, each)) for each in MEASURES)) for name in [*names, *ENTRIES]
    ]
    yield Table(("system", *MEASURES), rows)
    findings = [
        finding(f"{first} against {second}", measure, of(first, measure), of(second, measure))
        for first, second, measure in FINDINGS
        if first in names and second in names
    ]
    by_topic = np.array([*retrieval(topics)])
    findings.append(finding("qasum's retrieval against chance", "F", *by_topic.T))
    yield Table(("finding", "measure", "topics", "first", "second", "p"), findings)


def main(arguments: list[str]) -> None:
    topics = read_corpus(DUC)
    if arguments == ["--fit"]:
        odds = asdict(Cover().fit(topics).odds_)
        SHIPPED.write_text(json.dumps(odds, ensure_ascii=False) + "\n", "utf-8")
        print(f"Wrote {SHIPPED}. For summarizers/fuentes/classy.py: {Classy().fit(topics).hmm_}")
        return
    for table in tables(topics, arguments or ["lead", "lexrank", "textrank", *DUC_SYSTEMS]):
        write_table(table, "markdown", sys.stdout)
        print()


if __name__ == "__main__":
    main(sys.argv[1:])
