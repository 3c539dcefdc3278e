"""The public collections that have manual pyramid scores, in one shape."""

import csv
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

import evalkit
from benchmarks.harness import DATA
from evalkit.arrays import Floats
from evalkit.campaign import TopicView
from evalkit.formats.files import read_lines, read_text
from evalkit.metrics.pyramid_reading import reading_of
from evalkit.readers.pyramids import read_annotations, read_pyramids
from pyramid.manual import manual_score
from pyramid.scus import Model, Pyramid


@dataclass(frozen=True)
class Judged:
    """A topic with its manual pyramid and modified scores. `holds` is peers × SCUs."""

    topic: TopicView
    pyramid: Pyramid
    scores: Floats
    holds: Floats | None

    @cached_property
    def built(self) -> Pyramid:
        return reading_of(self.topic.models).pyramid(self.topic.authors, self.topic.models)

    def labels(self, kind: str) -> Floats | None:
        """peers × SCUs, if known. A built SCU is present as far as the manual ones in it are."""
        if kind == "manual" or self.holds is None:
            return self.holds
        if self.overlap is None:
            return None
        return np.minimum(self.holds @ self.overlap / [scu.weight for scu in self.built.scus], 1)

    @cached_property
    def overlap(self) -> Floats | None:
        """manual SCUs × built SCUs: how many manual contributors, or parts of one, lie in each.

        None where the manual SCUs do not point into the models.
        """
        ours = {model.author: model for model in self.built.models}
        if ours.keys() != {model.author for model in self.pyramid.models}:
            return None
        in_built = np.full(len(self.built.text), -1)
        for place, scu in enumerate(self.built.scus):
            for contributor in scu.contributors:
                in_built[slice(*contributor.spans[0])] = place
        in_manual = np.full(len(self.pyramid.text), -1)
        for model in self.pyramid.models:
            in_manual[_solid(self.pyramid, model)] = in_built[
                _solid(self.built, ours[model.author])
            ]
        overlap = np.zeros((len(self.pyramid.scus), len(self.built.scus)))
        for row, scu in zip(overlap, self.pyramid.scus, strict=True):
            for contributor in scu.contributors:
                places = np.concatenate([in_manual[start:end] for start, end in contributor.spans])
                places = places[places >= 0]
                row += np.bincount(places, minlength=len(row)) / max(len(places), 1)
        return overlap


def scored(topics: Sequence[TopicView], **options: Any) -> dict[str, Floats]:
    """Each measure of `evalkit.score`, for the topics' peers end to end."""
    peers: dict[str, dict[str, str]] = defaultdict(dict)
    for topic in topics:
        for system, peer in zip(topic.systems, topic.peers, strict=True):
            peers[system][topic.name] = peer
    models = {topic.name: list(topic.models) for topic in topics}
    scores = evalkit.score(peers=peers, models=models, **options)
    rows, columns = (
        {name: at for at, name in enumerate(names)} for names in (scores.systems, scores.topics)
    )
    cells = [(rows[system], columns[topic.name]) for topic in topics for system in topic.systems]
    return {name: scores[name][*zip(*cells, strict=True)] for name in scores.measures}


def within_topics(ours: Iterable[Floats], theirs: Iterable[Floats]) -> Floats:
    """Pearson's r in each topic; NaN where all the peers have one score."""
    pairs = zip(ours, theirs, strict=True)
    return np.array(
        [np.corrcoef(a, b)[0, 1] if np.ptp(a) and np.ptp(b) else np.nan for a, b in pairs]
    )


def _solid(pyramid: Pyramid, model: Model) -> list[int]:
    """The offsets of a model's characters, less white space, which the builder changes."""
    return [at for at in range(model.start, model.end) if not pyramid.text[at].isspace()]


@cache
def duc(folder: str = "duc2006") -> list[Judged]:
    """A peer that was annotated twice has the mean of the two."""
    annotated = defaultdict(lambda: defaultdict(list))
    for peer in read_annotations(DATA / folder / "annotations"):
        annotated[peer.topic][peer.system].append(peer.annotation)
    judged = []
    for name, pyramid in read_pyramids(DATA / folder / "pyramids").items():
        systems, prefix = annotated[name], pyramid.models[0].duc_prefix
        peers = [read_text(DATA / folder / "peers" / f"{prefix}.{system}") for system in systems]
        authors = [model.author for model in pyramid.models]
        topic = TopicView(name, [*systems], peers, authors, [*map(pyramid.text_of, pyramid.models)])
        scores = [
            np.mean(
                [manual_score(one, None, reading_of([]).language).manpan2 for one in annotations]
            )
            for annotations in systems.values()
        ]
        holds = [
            np.mean([[scu.uid in one.found for scu in pyramid.scus] for one in annotations], axis=0)
            for annotations in systems.values()
        ]
        judged.append(Judged(topic, pyramid, np.array(scores), np.array(holds)))
    return judged


@cache
def realsumm() -> list[Judged]:
    folder = DATA / "realsumm"
    systems = sorted(path.stem for path in (folder / "summaries").iterdir())
    peers = [[*read_lines(folder / "summaries" / f"{system}.summary")] for system in systems]
    labels = [[*read_lines(folder / "labels" / f"{system}.label")] for system in systems]
    models = [*read_lines(folder / "references.txt")]
    judged = []
    for at, (name, pyramid) in enumerate(read_pyramids(folder / "SCUs.txt").items()):
        topic = TopicView(name, systems, [lines[at] for lines in peers], ["model"], [models[at]])
        holds = np.array([lines[at].split() for lines in labels], float)
        judged.append(Judged(topic, pyramid, holds.mean(axis=1), holds))
    return judged


def _records(folder: str, name: str) -> Iterator[dict[str, Any]]:
    path = DATA / "judged" / folder / f"{name}.jsonl"
    return map(json.loads, read_lines(path) if path.exists() else ())


def rated(folder: str, judgment: str) -> list[tuple[TopicView, Floats]]:
    """The topics of a collection under `judged/`, each with its peers' mean ratings."""
    ratings = defaultdict(list)
    for row in csv.DictReader(read_lines(DATA / "judged" / folder / "judgments.csv")):
        if row[judgment]:
            ratings[row["topic"], row["system"]].append(float(row[judgment]))
    peers: dict[str, dict[str, str]] = defaultdict(dict)
    for peer in _records(folder, "peers"):
        if (peer["topic"], peer["system"]) in ratings:
            peers[peer["topic"]][peer["system"]] = peer["text"]
    topics = []
    for record in _records(folder, "models"):
        name, text = record["topic"], record["text"]
        models, systems = [text] if isinstance(text, str) else text, sorted(peers[name])
        authors = [f"model {at}" for at in range(1, len(models) + 1)]
        topic = TopicView(name, systems, [peers[name][one] for one in systems], authors, models)
        topics.append((topic, np.array([np.mean(ratings[name, one]) for one in systems])))
    return topics


@cache
def _judged(folder: str, judgment: str, scus: str) -> list[Judged]:
    pyramids = read_pyramids(DATA / "judged" / folder / scus)
    labels = {(one["topic"], one["system"]): one["labels"] for one in _records(folder, "labels")}
    judged = []
    for topic, scores in rated(folder, judgment):
        holds = [labels[topic.name, system] for system in topic.systems] if labels else None
        judged.append(Judged(topic, pyramids[topic.name], scores, holds and np.array(holds, float)))
    return judged


COLLECTIONS: dict[str, Callable[[], list[Judged]]] = {
    "REALSumm": realsumm,
    "RoSE XSum": partial(_judged, "rose-xsum", "acu", "SCUs.txt"),
    "RoSE CNN/DM": partial(_judged, "rose-cnndm", "acu", "SCUs.txt"),
    "TAC 2008": partial(_judged, "tac2008", "manpan2", "pyramids"),
    "DUC 2006": duc,
}
