"""What a metric can show of why a peer has its scores. The views draw each kind that is there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

lazy from evalkit.rouge.hits import Match
lazy from pyramid.matching import ScuMatch, Verdict

type Span = tuple[int, int]  # the start and end, in the characters of a text as it was given


@dataclass(frozen=True)
class Passage:
    """A stretch of one of a topic's sources, which are numbered from 0."""

    source: int
    span: Span


@dataclass(frozen=True)
class Fragment:
    """A run of the peer's words that is copied from a source."""

    span: Span
    words: int
    origin: Passage


@dataclass(frozen=True)
class Claim:
    """One sentence of a peer, checked against the sources.

    Attributes:
        probability: That the sources support it.
        supported: Whether that reaches the recommended threshold.
        evidence: The sentences of the sources that best cover it, best first: its support, or
            else the nearest passage. It is empty if no source shares a word with it.
        unsourced: Its names and numbers that no source has, as spans of the peer.
    """

    span: Span
    probability: float
    supported: bool
    evidence: tuple[Passage, ...]
    unsourced: tuple[Span, ...]


@dataclass(frozen=True)
class Findings:
    """One metric's findings in one peer.

    Attributes:
        scores: The values of its measures, if finding the rest gave them anyway.
        matches: By metric, the hits against each model that the peer was scored on.
        scus: The SCUs of the peer's pyramid, heaviest first.
        verdicts: By method, a verdict on each of those SCUs.
        fragments: What the peer copies from the sources.
        claims: The peer's sentences, each checked against the sources.
        notes: By the title of a method, how a reader gets from its findings to its scores.
    """

    scores: Mapping[str, float] = field(default_factory=dict)
    matches: Mapping[str, list[Match]] = field(default_factory=dict)
    scus: Sequence[ScuMatch] = ()
    verdicts: Mapping[str, Sequence[Verdict]] = field(default_factory=dict)
    fragments: Sequence[Fragment] = ()
    claims: Sequence[Claim] = ()
    notes: Mapping[str, str] = field(default_factory=dict)

    def __or__(self, other: Findings) -> Findings:
        """The findings of two metrics together."""
        both = {
            name: {**ours, **theirs} if isinstance(ours, Mapping) else ours or theirs
            for (name, ours), theirs in zip(vars(self).items(), vars(other).values(), strict=True)
        }
        return Findings(**both)  # type: ignore[arg-type]
