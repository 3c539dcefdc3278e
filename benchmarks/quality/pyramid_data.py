"""The public collections that have manual pyramid scores, in one shape."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from benchmarks.harness import DATA
from evalkit.arrays import Floats
from evalkit.campaign import TopicView
from evalkit.formats.files import read_lines, read_text
from evalkit.metrics.pyramid import built, language
from evalkit.readers.pyramids import read_annotations, read_pyramids
from pyramid.manual import manual_score
from pyramid.scus import Model, Pyramid


@dataclass(frozen=True)
class Judged:
    """A topic with its manual pyramid and modified scores. `holds` is peers × SCUs."""

    topic: TopicView
    pyramid: Pyramid
    scores: Floats
    holds: Floats

    @cached_property
    def built(self) -> Pyramid:
        return built(tuple(zip(self.topic.authors, self.topic.models, strict=True)))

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
            np.mean([manual_score(one, None, language()).manpan2 for one in annotations])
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
