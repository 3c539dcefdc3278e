"""How well SemPan agrees with people, and what it costs.

    python -m benchmarks.quality.sempan [agreement] [rivals] [cost] [contrasts] [languages]

With an empty cache, `agreement` takes about an hour on one core.
"""

import csv
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import evalkit
from benchmarks.quality.pyramid_data import COLLECTIONS, rated, scored
from benchmarks.quality.pyramid_scores import lead
from benchmarks.quality.sempan_fit import TOPICS, Cases, cases, cross_validated, pearsons, sample
from evalkit.arrays import Floats
from evalkit.neural.checker import load_checker
from evalkit.tables import Table, write_table
from pyramid.language import Language
from pyramid.scus import Pyramid
from pyramid.sempan_questions import Question
from pyramid.softpan import SoftPanScore

_COMPARED = "RoSE XSum", 60  # where asking everything is affordable
_FOREIGN_TOPICS = 70


def agreement() -> Table:
    """Pearson's r within topics, from a blend that never saw the topic."""
    rows = []
    for kind, sizes in TOPICS.items():
        found = [cases(name, kind) for name in COLLECTIONS]
        scores = cross_validated(found)
        ours = [pearsons(scores[one], one.truth) for one in found]
        soft = [pearsons(one.softpan, one.truth) for one in found]
        rows += [
            [f"{kind} SCUs: topics", *map(str, sizes.values())],
            ["softpan", *(f"{one.mean():.3f}" for one in soft)],
            ["sempan", *(lead(one, 0 * one).replace("+", "") for one in ours)],
            ["its gain", *map(lead, ours, soft, strict=True)],
            [
                "its mean, people's",
                *(f"{scores[c].mean():.2f}, {c.truth.mean():.2f}" for c in found),
            ],
        ]
    return Table(["", *COLLECTIONS], rows)


def rivals() -> Table:
    """Other metrics on the same topics. BERTScore reads only the short texts of RoSE."""
    rows = []
    for name, size in TOPICS["manual"].items():
        judged = sample(name, size)
        topics, truth = [one.topic for one in judged], np.array([one.scores for one in judged])
        runs = [scored(topics, stopwords=stopwords) for stopwords in ("keep", "drop")]
        best = max(_mean_r(run[one], truth) for run in runs for one in run if one.endswith("-r"))
        bert = scored(topics, metrics="bertscore") if name.startswith("RoSE") else {}
        each = ", ".join(f"{one} {_mean_r(values, truth):.3f}" for one, values in bert.items())
        rows.append([name, f"{best:.3f}", each])
    return Table(["", "the best ROUGE recall", "BERTScore"], rows)


def _mean_r(values: Floats, truth: Floats) -> float:
    return pearsons(values.reshape(truth.shape), truth).mean()


def everything(
    pyramid: Pyramid, language: Language, peer: str, soft: SoftPanScore
) -> Iterator[Question]:
    """The slow way: every SCU, against the whole peer."""
    for at, scu in enumerate(pyramid.scus):
        yield Question(at, " ".join(peer.split()), " ".join(scu.label.split()), (0, len(peer)))


def cost() -> Table:
    """Tokens beside those of asking everything. Neither side asks a question twice."""
    count, rows = load_checker().count_tokens, []
    for name in COLLECTIONS:
        judged = sample(name, min(TOPICS["manual"][name], 20))
        ours, all_of = (count(Cases(judged, "manual", *ask).pairs) for ask in ([], [everything]))
        peers = sum(len(one.scores) for one in judged)
        rows.append([name, f"{ours / peers:.0f} tokens a peer, {ours / all_of:.0%} of them all"])
    judged = sample(*_COMPARED)
    both = Cases(judged, "manual"), Cases(judged, "manual", everything)
    ours, all_of = (pearsons(cross_validated([one])[one], one.truth) for one in both)
    return Table(["", "cost"], [*rows, [f"r on {_COMPARED[0]}, less theirs", lead(ours, all_of)]])


def contrasts() -> Table:
    """How often the true one of two model-written peers has the higher score."""
    with Path(__file__).with_name("contrasts.tsv").open() as file:
        pairs = list(csv.DictReader(file, delimiter="\t"))
    scores = evalkit.score(
        peers={side: [pair[side] for pair in pairs] for side in ("false", "true")},
        pyramids=[[pair["scu"]] for pair in pairs],
        metrics="softpan,sempan",
    )
    kinds = np.array([pair["kind"] for pair in pairs])
    rows = []
    for name in ("softpan", "sempan"):
        wins = scores[name][1] > scores[name][0]
        rows.append(
            [name, *(f"{wins[kinds == k].sum()} of {sum(kinds == k)}" for k in np.unique(kinds))]
        )
    return Table(["", *np.unique(kinds)], rows)


def languages() -> Table:
    """Pearson's r with coverage over all the peers, since each topic has only two."""
    rows = []
    for code in ("de", "ru", "zh"):
        every = rated(f"multi-{code}", "coverage")
        chosen = np.random.default_rng(0).permutation(len(every))[:_FOREIGN_TOPICS]
        topics, ratings = zip(*(every[at] for at in chosen), strict=True)
        found = scored(topics, metrics="softpan,sempan", pyramids="auto", language=code)
        truth = np.concatenate(ratings)
        rows.append([code, *(f"{np.corrcoef(one, truth)[0, 1]:.3f}" for one in found.values())])
    return Table(["language", *found], rows)


def main() -> None:
    warnings.simplefilter("ignore", evalkit.Notice)
    for part in (agreement, rivals, cost, contrasts, languages):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            write_table(part(), "markdown", sys.stdout)
            print(flush=True)


if __name__ == "__main__":
    main()
