"""What a terminal and a notebook show of an explanation, before either draws it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from evalkit.errors import InputError, counted
from evalkit.explanations import marks
from evalkit.explanations.marks import Pieces, pieces
from evalkit.metrics.findings import Findings
from evalkit.metrics.protocol import Measure
from evalkit.rouge.hits import Match
from evalkit.text.analysis import Analysis

_MOST_MODELS = 6  # in the table of hits

type Titled = tuple[str, Pieces]


@dataclass(frozen=True)
class Shown:
    """A peer's findings, with its texts as they are read."""

    title: str
    found: Findings
    measures: Sequence[Measure]
    given: str
    sources: Sequence[str]
    analysis: Analysis
    mark: str | None  # the metric whose hits are marked, or else the first

    @cached_property
    def peer(self) -> str:
        return self.analysis.unicode.cleaned(self.given)

    def _figure(self, measure: Measure) -> str:
        value = self.found.scores[measure.name]
        return "" if math.isnan(value) else f"{value:.{4 * (value % 1 > 0 or value <= 1)}f}"

    @cached_property
    def hits(self) -> list[list[str]]:
        """A head and a row for each metric that has matches: its measures, and hits by model."""
        rows: list[list[str]] = []
        for name, matches in self.found.matches.items():
            own, models = [m for m in self.measures if m.metric == name], matches[:_MOST_MODELS]
            heads = [one.label or one.name for one in own]
            rows = rows or [["metric", *heads, *(f"hits in {one.author}" for one in models)]]
            hits = (f"{one.hits:,}/{one.model_units:,}" for one in models)
            rows.append([name, *map(self._figure, own), *hits])
        return rows

    @cached_property
    def scores(self) -> list[tuple[str, str, str]]:
        """The other measures that have a value, each with what it says of itself."""
        return [
            (one.name, figure, one.about + " Lower is better." * (one.higher_is_better is False))
            for one in self.measures
            if one.metric not in self.found.matches and (figure := self._figure(one))
        ]

    @cached_property
    def texts(self) -> list[tuple[Titled, list[Titled]]]:
        """The peer beside its models, and then beside what it copied from its sources."""
        found = [*self._beside_models(), *self._beside_sources()]
        return found or [(("Peer", pieces(self.peer, [])), [])]

    def _beside_models(self) -> Iterator[tuple[Titled, list[Titled]]]:
        if matches := _marking(self.found.matches, self.mark):
            title = f"Peer, with its hits of {matches[0].metric.name}"
            peer = pieces(self.analysis.cleaned(self.given), marks.peer_spans(matches))
            yield (title, peer), list(map(self._model, matches))

    def _model(self, match: Match) -> Titled:
        hits = f"{match.hits:,} of {match.model_units:,} {match.metric.units}"
        spans = marks.hit_spans(match.model, match.in_model, match.metric)
        text = self.analysis.cleaned(match.model.text)
        return f"Model {match.author}: {hits}", pieces(text, spans)

    def _beside_sources(self) -> Iterator[tuple[Titled, list[Titled]]]:
        if fragments := self.found.fragments:
            title = f"Peer, with its {counted(len(fragments), 'copied fragment')}"
            runs = f"where it has the fragments of {marks.LONG_RUN} words or more"
            sources = [
                (f"Source {at + 1}, {runs}", copied)
                for at in sorted({one.origin.source for one in fragments})
                if (copied := marks.copied_from(at, self._sources[at], fragments))
            ]
            yield (title, pieces(self.peer, [one.span for one in fragments])), sources

    @cached_property
    def _sources(self) -> list[str]:
        return list(map(self.analysis.unicode.whole.cleaned, self.sources))

    @cached_property
    def claims(self) -> list[tuple[str, Pieces, str, list[str]]]:
        """Each sentence's verdict, its words, what its passages are to it, and the passages."""
        return [
            (
                f"{'yes' if claim.supported else 'NO':3} {marks.chance(claim.probability)}",
                marks.claim_pieces(self.peer, claim),
                "evidence" if claim.supported else "nearest",
                [
                    marks.quoted(self._sources[one.source], one.span)
                    for one in marks.passages_of(claim)
                ],
            )
            for claim in self.found.claims
        ]

    @cached_property
    def scus(self) -> list[tuple[int, str, list[str], list[str]]]:
        """Each SCU's weight and label, each method's verdict, and the words that express it."""
        return [
            (
                scu.weight,
                " ".join(scu.label.split()) or "(no label)",
                list(map(marks.said, verdicts)),
                marks.expressions(verdicts, self.peer),
            )
            for scu, *verdicts in zip(self.found.scus, *self.found.verdicts.values(), strict=True)
        ]


def _marking(matches: Mapping[str, list[Match]], metric: str | None) -> list[Match]:
    if metric is None:
        return next(iter(matches.values()), [])
    if metric not in matches:
        scored = ", ".join(matches) or "none"
        raise InputError(f"cannot mark {metric!r}: the metrics with hits to mark are {scored}")
    return matches[metric]
