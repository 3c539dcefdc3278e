"""A summary's scores, with the hits and SCUs that they were counted from."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from evalkit.arrays import Ints
from evalkit.campaign import Campaign, Topic, same_text
from evalkit.errors import InputError
from evalkit.metrics.notices import is_wordless, notify_doubts
from evalkit.rouge.hits import Words, find_hits
from evalkit.rouge.limits import TextError
from evalkit.rouge.metrics import Metric
from evalkit.rouge.pairs import pair_up
from evalkit.scoring.chunks import plan_chunks, score_chunk
from evalkit.scoring.metrics import rouge_metrics
from evalkit.scoring.settings import Settings
from evalkit.scoring.signature import signature_of
lazy from evalkit.explanations.terminal import explanation_text
lazy from evalkit.report.notebook import explanation_html
lazy from evalkit.scoring.pyramid_matches import ScuMatch, match_topic
lazy from pyramid.scus import Pyramid


@dataclass(frozen=True, eq=False)
class Match:
    """One metric's hits between a peer and one model.

    `in_peer` and `in_model` have a row for each hit: the numbers of its first and last word.
    """

    metric: Metric
    author: str  # or the model's number, from 1
    peer: Words
    model: Words
    in_peer: Ints
    in_model: Ints
    peer_units: int
    model_units: int

    @property
    def hits(self) -> int:
        return len(self.in_model)

    def phrases(self) -> list[tuple[str, str]]:
        """Each hit in the peer's words and in the model's, in the model's order."""
        return [
            (self._phrase(self.peer, *ours), self._phrase(self.model, *theirs))
            for ours, theirs in zip(self.in_peer.tolist(), self.in_model.tolist(), strict=True)
        ]

    def _phrase(self, words: Words, first: int, last: int) -> str:
        chosen = sorted({first, last})
        if self.metric.kind == "n" and first < last:
            chosen = words.counted[slice(*words.counted.searchsorted([first, last + 1]))].tolist()
        return " ".join(words.text[start:end] for start, end in words.spans[chosen])


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """Why a peer has its scores. Print it, or show it in a notebook."""

    topic: str
    system: str
    peer: Words
    scores: dict[str, float]
    matches: dict[str, list[Match]]  # by metric: one for each model that the peer was scored on
    scus: list[ScuMatch]  # heaviest first; none without a pyramid
    settings: Settings

    @property
    def signature(self) -> str:
        return signature_of(self.settings)

    def marking(self, metric: str | None) -> list[Match]:
        """The matches of a metric, or of the first."""
        if metric is None:
            return next(iter(self.matches.values()), [])
        if metric not in self.matches:
            scored = ", ".join(self.matches) or "none"
            raise InputError(f"cannot mark {metric!r}: the ROUGE metrics scored here are {scored}")
        return self.matches[metric]

    def to_text(self, mark: str | None = None, width: int = 80, colour: bool = False) -> str:
        """As `evalkit explain` prints it, with the hits of the metric `mark` in brackets."""
        return explanation_text(self, mark, width, colour)

    def to_html(self, mark: str | None = None) -> str:
        """As a notebook shows it."""
        return explanation_html(self, mark)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self.to_html()


def explain_topic(
    one: Campaign, settings: Settings, pyramids: Mapping[str, Pyramid] | None, quiet: bool = False
) -> list[Explanation]:
    """An explanation for each peer of a campaign that has one topic."""
    plan_chunks(one)  # which refuses what is past the limits
    (topic,) = one.by_topic()
    metrics = rouge_metrics(settings.metrics)
    scores = [dict.fromkeys(settings.measures, math.nan) for _ in topic.peers]
    scus: list[list[ScuMatch]] = [[] for _ in topic.peers]
    if metrics:
        rouge = replace(settings, metrics=tuple(m.name for m in metrics), embeddings=None)
        scored = score_chunk(one, rouge, None)
        notify_doubts([] if quiet else scored.doubts)
        for own, values in zip(scores, scored.values.T.tolist(), strict=True):
            own.update(zip(rouge.measures, values, strict=True))
    if settings.pyramid_metrics:
        for at, match in enumerate(match_topic(topic, pyramids, settings)):
            if match is not None:
                scores[at] |= {name: getattr(match, name) for name in settings.pyramid_metrics}
                scus[at] = sorted(match.scus, key=lambda scu: -scu.weight)
    try:
        matched = list(_matches(topic, settings))
    except TextError as error:
        peer = error.text - len(topic.models)
        name = one.model_name(error.text) if peer < 0 else one.peer_name(peer)
        raise InputError(f"{name} {error.problem}") from None
    return [
        Explanation(topic.name, topic.systems[at], words, scores[at], matches, scus[at], settings)
        for at, (words, matches) in enumerate(matched)
    ]


def _matches(topic: Topic, settings: Settings) -> Iterator[tuple[Words, dict[str, list[Match]]]]:
    """Each peer's words and matches. As in scoring, its own and wordless models are left out."""
    metrics, count = rouge_metrics(settings.metrics), len(topic.models)
    pairs = pair_up(np.array([count]), np.array([len(topic.peers)]))
    words, hits = find_hits([*topic.models, *topic.peers], pairs, metrics, settings.analysis)
    usable = [at for at, model in enumerate(topic.models) if not is_wordless(model)]
    for at, (system, peer) in enumerate(zip(topic.systems, words[count:], strict=True)):
        matches: dict[str, list[Match]] = {metric.name: [] for metric in metrics}
        for model in usable:
            author, pair = topic.authors[model], at * count + model
            if author and author == system and same_text(peer.text, topic.models[model]):
                continue
            for metric, found in zip(metrics, hits, strict=True):
                rows = slice(found.starts[pair], found.starts[pair + 1])
                where = peer, words[model], found.in_peer[rows], found.in_model[rows]
                units = int(found.peer_units[pair]), int(found.model_units[pair])
                matches[metric.name].append(Match(metric, author or str(model + 1), *where, *units))
        yield peer, matches
