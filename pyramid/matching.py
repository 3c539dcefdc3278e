"""Both automatic methods on one pyramid, and what lies behind their scores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pyramid.autopan import AutoPan
from pyramid.language import Language
from pyramid.manual import unmarked_sentences
from pyramid.meaning import Embed
from pyramid.reference import Peers, Reference
from pyramid.scus import Annotation, Contributor, Pyramid, Span
from pyramid.softpan import SoftPan

LIKELY = 0.5


@dataclass(frozen=True)
class Verdict:
    """Whether a method finds an SCU in a peer, where it looked, and how sure it is if it says."""

    found: bool
    span: Span | None
    probability: float | None = None


@dataclass(frozen=True)
class ScuMatch:
    """One SCU in one peer. Spans are (start, end) in the characters of the peer as it was given.

    `probability` is SoftPan's, and `span` the sentence that best supports it. `window` is AutoPan's
    match. A span is None where there is nothing to point at.
    """

    uid: int
    label: str
    weight: int
    probability: float
    span: Span | None
    window: Span | None
    sempan: Verdict | None = None

    @property
    def found(self) -> bool:
        """Whether SoftPan holds the SCU more likely present than absent."""
        return self.probability >= LIKELY

    @property
    def verdicts(self) -> Mapping[str, Verdict]:
        return {
            "autopan": Verdict(self.window is not None, self.window),
            "softpan": Verdict(self.found, self.span, self.probability),
        } | ({"sempan": self.sempan} if self.sempan else {})


@dataclass(frozen=True)
class PeerMatch:
    """A peer's scores, the pyramid that it was scored against, and a match for each of its SCUs."""

    peer: str
    pyramid: Pyramid
    autopan1: float
    autopan2: float
    softpan: float
    scus: tuple[ScuMatch, ...]
    read: str = field(repr=False)  # the peer as it was matched, with the same offsets
    language: Language = field(repr=False, compare=False)
    sempan: float | None = None

    def annotation(self, method: str = "autopan") -> Annotation:
        """One method's matches, with each sentence that none touches as a non-matching unit."""
        found = {}
        for scu in self.scus:
            if (verdict := scu.verdicts[method]).found and verdict.span:
                name = "SemPan" if method == "sempan" else "SoftPan"
                comment = f"{name} {verdict.probability or scu.probability:.2f}"
                found[scu.uid] = (Contributor.at(self.peer, [verdict.span], comment),)
        rest = unmarked_sentences(Annotation(self.pyramid, self.read, found), self.language)
        unmatched = tuple(Contributor.at(self.peer, [span]) for span in rest)
        return Annotation(self.pyramid, self.peer, found, unmatched)


@dataclass(frozen=True)
class Matcher:
    """Pyramids of one language and one kind, prepared for each method when that is first used."""

    pyramids: tuple[Pyramid, ...]
    language: Language
    threshold: float
    embed: Embed | None

    @cached_property
    def reference(self) -> Reference:
        return Reference(self.pyramids, self.language)

    @cached_property
    def autopan(self) -> AutoPan:
        return AutoPan(self.reference, self.threshold)

    @cached_property
    def softpan(self) -> SoftPan:
        return SoftPan(self.reference, self.embed)

    def match(self, given: Sequence[str], peers: Peers) -> Iterator[PeerMatch]:
        """`given` holds the peers as they were before they were cleaned and cut."""
        methods = self.softpan.details(peers), self.autopan.scores(peers)
        for peer, text, topic, soft, auto in zip(
            given, peers.texts, peers.topics, *methods, strict=True
        ):
            pyramid, windows = self.pyramids[topic], self.autopan.spans(text, auto.windows)
            spans = [soft.sentences[at] if at >= 0 else None for at in soft.best.tolist()]
            present = soft.probabilities.tolist()
            scus = tuple(
                ScuMatch(scu.uid, scu.label, scu.weight, present[at], spans[at], windows.get(at))
                for at, scu in enumerate(pyramid.scus)
            )
            scores = auto.autopan1, auto.autopan2, soft.softpan
            yield PeerMatch(peer, pyramid, *scores, scus, text, self.language)
