"""A summary's scores, with what each metric found in it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from evalkit.campaign import Campaign, TopicView
from evalkit.errors import InputError
from evalkit.explanations import marks
from evalkit.metrics.findings import Findings
from evalkit.metrics.notices import gathered, notify_doubts
from evalkit.metrics.protocol import Measure, Metric
from evalkit.rouge.hits import Match, Words, words_of
from evalkit.rouge.limits import TextError
from evalkit.scoring.chunks import in_order, plan_chunks, score_chunk
from evalkit.scoring.settings import Settings
from evalkit.scoring.signature import signature_of
lazy from evalkit.explanations.terminal import explanation_text
lazy from evalkit.markup import render


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Explanation(Findings):
    """Why a peer has its scores. Print it, or show it in a notebook."""

    topic: str
    system: str
    peer: Words
    sources: Sequence[str]
    measures: Sequence[Measure]
    settings: Settings

    @property
    def signature(self) -> str:
        """Every setting that can change a score."""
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
        title = f"System {self.system} on topic {self.topic}"
        shown = self.peer, self.measures, self.marking(mark)
        return explanation_text(title, self, *shown, width, colour)

    def to_html(self, mark: str | None = None) -> str:
        """As a notebook shows it."""
        values = {"explanation": self, "matches": self.marking(mark), "marks": marks}
        return render("evalkit.explanations", "explanation.html", **values)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self.to_html()


def explain_topic(one: Campaign, settings: Settings, quiet: bool = False) -> list[Explanation]:
    """An explanation for each peer of a campaign that has one topic."""
    plan_chunks(one)  # which refuses what is past the limits
    (topic,) = one.by_topic()
    measures: list[Measure] = []
    doubts: list[tuple[str, str]] = []
    by_metric = []
    for metric in settings.objects:
        with gathered.set(doubts):
            found = _findings(metric, one, topic)
        if found[0].scores:
            measures += metric.measures
        else:
            scored = score_chunk(one, [metric])
            measures += scored.columns
            doubts += scored.doubts
            columns = {kind.name: values.tolist() for kind, values in scored.columns.items()}
            scores = ({name: columns[name][at] for name in columns} for at in range(len(found)))
            found = list(map(or_, found, map(Findings, scores), strict=True))
        by_metric.append(found)
    notify_doubts([] if quiet else doubts)
    measures = in_order(measures, settings)
    explanations = []
    for system, peer, *own in zip(topic.systems, topic.peers, *by_metric, strict=True):
        all_found = vars(together := reduce(or_, own))
        read = (match.peer for matches in together.matches.values() for match in matches)
        all_found["scores"] = {m.name: together.scores.get(m.name, math.nan) for m in measures}
        explanation = Explanation(
            **all_found,
            topic=topic.name,
            system=system,
            peer=next(read, None) or words_of(peer, settings.analysis),
            sources=topic.sources,
            measures=measures,
            settings=settings,
        )
        explanations.append(explanation)
    return explanations


def _findings(metric: Metric, one: Campaign, topic: TopicView) -> list[Findings]:
    if not hasattr(metric, "explain"):
        return [Findings()] * len(topic.peers)
    try:
        return list(metric.explain(topic))
    except TextError as error:  # which counts the models, and then the peers
        peer = error.text - len(topic.models)
        name = one.model_name(error.text) if peer < 0 else one.peer_name(peer)
        raise InputError(f"{name} {error.problem}") from None
