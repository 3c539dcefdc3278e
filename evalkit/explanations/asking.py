"""Asking each metric what it finds in the peers of a chunk."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from evalkit.campaign import Campaign, TopicView
from evalkit.errors import InputError
from evalkit.explanations.explanation import Explanation
from evalkit.metrics.findings import Findings
from evalkit.metrics.notices import gathered, notify_doubts
from evalkit.metrics.protocol import Measure, Metric
from evalkit.rouge.hits import words_of
from evalkit.rouge.limits import TextError
from evalkit.scoring.chunks import in_order, plan_chunks, score_chunk
from evalkit.scoring.settings import Settings
lazy from evalkit.neural.checkpoints import NotCached


@dataclass(frozen=True)
class Answer:
    """One metric's findings in a topic's peers, or None if the neural cache lacks them."""

    measures: Sequence[Measure]
    findings: list[Findings] | None


@dataclass(frozen=True)
class ExplainedTopic:
    topic: TopicView
    answers: list[Answer]
    explanations: list[Explanation]

    @property
    def uncached(self) -> list[Measure]:
        return [*answer.measures for answer in self.answers if answer.findings is None]


def explain_chunk(chunk: Campaign, settings: Settings, quiet: bool = False) -> list[ExplainedTopic]:
    """An explanation of each peer, by topic."""
    plan_chunks(chunk)  # which refuses what is past the limits
    topics = list(chunk.by_topic())
    doubts: list[tuple[str, str]] = []
    with gathered.set(doubts):
        by_metric = [
            _answers(metric, chunk, topics, None if quiet else doubts)
            for metric in settings.objects
        ]
    notify_doubts([] if quiet else doubts)
    return [
        ExplainedTopic(topic, answers, list(_together(topic, answers, settings)))
        for topic, *answers in zip(topics, *by_metric, strict=True)
    ]


def _answers(
    metric: Metric,
    chunk: Campaign,
    topics: Sequence[TopicView],
    doubts: list[tuple[str, str]] | None,
) -> list[Answer]:
    """Where findings come without scores, the whole chunk is scored at once, which is quicker.

    It is scoring that raises doubts, so if those are wanted a quick metric is scored anyway.
    """
    found = [_findings(metric, chunk, at, topic) for at, topic in enumerate(topics)]
    has_scores = all(one.scores for own in found for one in own or ())
    if None in found or (
        has_scores and (doubts is None or not getattr(metric, "vectorised", False))
    ):
        return [Answer(metric.measures, own) for own in found]
    scored = score_chunk(chunk, [metric])
    if doubts is not None:
        doubts += scored.doubts
    names = [measure.name for measure in scored.columns]
    rows = zip(*(values.tolist() for values in scored.columns.values()), strict=True)
    scores = (dict(zip(names, row, strict=True)) for row in rows)
    return [
        Answer(list(scored.columns), [replace(one, scores=next(scores)) for one in own or ()])
        for own in found
    ]


def _findings(metric: Metric, chunk: Campaign, at: int, topic: TopicView) -> list[Findings] | None:
    if not hasattr(metric, "explain"):
        return [Findings()] * len(topic.peers)
    try:
        return list(metric.explain(topic))
    except TextError as error:  # which counts the models, and then the peers
        one, peer = chunk.part(chunk.peers.rows(at, at)), error.text - len(topic.models)
        name = one.model_name(error.text) if peer < 0 else one.peer_name(peer)
        raise InputError(f"{name} {error.problem}") from None
    except NotCached:
        return None


def _together(
    topic: TopicView, answers: Sequence[Answer], settings: Settings
) -> Iterator[Explanation]:
    given = [answer for answer in answers if answer.findings is not None]
    measures = in_order([*answer.measures for answer in given], settings)
    by_metric = (answer.findings or () for answer in given)
    for system, peer, *own in zip(topic.systems, topic.peers, *by_metric, strict=True):
        found = reduce(or_, own, Findings())
        read = (match.peer for matches in found.matches.values() for match in matches)
        scores = {one.name: found.scores.get(one.name, math.nan) for one in measures}
        yield Explanation(
            **vars(replace(found, scores=scores)),
            topic=topic.name,
            system=system,
            peer=next(read, None) or words_of(peer, settings.analysis),
            sources=topic.sources,
            measures=measures,
            settings=settings,
        )
