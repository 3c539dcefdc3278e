"""The automatic pyramid scores: the bridge from evalkit's texts to the pyramid package."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign, TopicView
from evalkit.metrics import notices
from evalkit.metrics.findings import Findings
from evalkit.metrics.protocol import Measure
from evalkit.metrics.pyramid_reading import TopicReading, reading_for, reading_of
from evalkit.readers.pyramids import blaming
from evalkit.text.analysis import Analysis
from pyramid.building import BUILDER
from pyramid.language import Language
from pyramid.manual import own_model, pyramid_for
from pyramid.matching import Matcher, PeerMatch
from pyramid.reference import Peers
from pyramid.scus import Pyramid
from pyramid.softpan import COEFFICIENTS, SoftPanScore
lazy from evalkit.neural.embeddings import load_embedder

_ABOUT = {
    "autopan1": "The weight of the SCUs that AutoPan finds, over the most that as many could have.",
    "autopan2": "The weight of the SCUs that AutoPan finds, over that of an ideal summary.",
    "softpan": "The weight of each SCU times its chance of being there, over an ideal summary's.",
}
_HOW_FOUND = {
    "SoftPan": "SoftPan gives each SCU a chance of being present, and its score counts every "
    "chance by the SCU's weight. From 0.5 up, the SCU is shown as found.",
    "AutoPan": "AutoPan finds an SCU where a stretch of the peer holds nearly all of its stems, "
    "and its scores count the weights of those found.",
}


# A `Scorer` comes back with the same topic for each peer.
_remembered_pyramid = lru_cache(maxsize=4)(TopicReading.pyramid)
_remembered_matcher = lru_cache(maxsize=4)(Matcher)


class SoftMatch(NamedTuple):
    """SoftPan's findings in a peer, with the peer as it was read and the pyramid that it met."""

    pyramid: Pyramid
    language: Language
    text: str
    score: SoftPanScore


@dataclass
class _Group:
    """Peers whose pyramids can be matched together. `places` count the peers of all the topics."""

    pyramids: list[Pyramid] = field(default_factory=list)
    topics: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    places: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class PyramidScores:
    names: tuple[str, ...]
    analysis: Analysis
    pyramids: str | None  # `given`, or `auto` to build them from the models
    threshold: float
    embeddings: str | None
    device: str

    needs = ("pyramids",)

    @property
    def measures(self) -> list[Measure]:
        return [
            Measure(
                name,
                about=_ABOUT[name],
                group="Pyramid scores",
                leads=name == self.names[-1],
                counted_in="pyramid-topics",
            )
            for name in self.names
        ]

    @property
    def _methods(self) -> list[str]:
        return [method for method in _HOW_FOUND if method.lower() in " ".join(self.names)]

    def signature(self) -> Mapping[str, str]:
        versions = [BUILDER] if self.pyramids == "auto" else []
        if "AutoPan" in self._methods:
            versions.append("windows2")
        if "SoftPan" in self._methods:
            versions.append(f"soft-{zlib.crc32(b''.join(COEFFICIENTS.read_bytes().split())):08x}")
        if self.embeddings:
            versions.append(f"weights-{load_embedder(self.embeddings, self.device).digest}")
        return {
            "threshold": str(self.threshold),
            "embeddings": self.embeddings or "none",
            "matcher": "+".join(versions),
        }

    def _groups(self, topics: Sequence[TopicView]) -> dict[tuple[Language, bool], _Group]:
        groups: dict[tuple[Language, bool], _Group] = defaultdict(_Group)
        build = _remembered_pyramid if len(topics) == 1 else TopicReading.pyramid
        firsts = accumulate((len(topic.peers) for topic in topics), initial=0)
        for first, topic in zip(firsts, topics, strict=False):
            if self.pyramids == "auto":
                reading = reading_of(topic.models, self.analysis)
                with blaming(f"topic {topic.name}"):
                    whole = build(reading, tuple(topic.authors), tuple(topic.models))
            elif topic.pyramid is not None:
                reading, whole = reading_for(topic.pyramid, self.analysis), topic.pyramid
            else:
                continue
            group = groups[reading.language, whole.is_built]
            authors = {model.author for model in whole.models}
            for place, (system, peer) in enumerate(zip(topic.systems, topic.peers, strict=True)):
                uncut = reading.whole(peer) if system in authors else peer
                if (pyramid := pyramid_for(whole, system, uncut, reading.language)) is None:
                    continue
                if not group.pyramids or group.pyramids[-1] is not pyramid:
                    group.pyramids.append(pyramid)
                group.topics.append(len(group.pyramids) - 1)
                group.texts.append(reading.peer(peer))
                group.places.append(first + place)
        return groups

    def batches(self, topics: Sequence[TopicView]) -> Iterator[tuple[Matcher, Peers, list[int]]]:
        """The peers that have a pyramid, some at a time, with their places among all the peers."""
        embed = load_embedder(self.embeddings, self.device) if self.embeddings else None
        for (language, _), group in self._groups(topics).items():
            if group.pyramids:
                kind = _remembered_matcher if len(group.pyramids) == 1 else Matcher
                matcher = kind(tuple(group.pyramids), language, self.threshold, embed)
                places = iter(group.places)
                for peers in matcher.reference.batches(group.texts, group.topics):
                    yield matcher, peers, list(islice(places, len(peers.texts)))

    def _each[T](
        self,
        topics: Sequence[TopicView],
        find: Callable[[Matcher, Peers, list[int]], Iterable[T]],
        missing: T,
    ) -> list[T]:
        """What is found for each peer."""
        names = [topic.name for topic in topics for _ in topic.peers]
        found = [missing] * len(names)
        for matcher, peers, places in self.batches(topics):
            with blaming(
                f"topic {names[places[0]]}"
            ):  # a peer past the limit is alone in its batch
                for place, one in zip(places, find(matcher, peers, places), strict=True):
                    found[place] = one
        return found

    def score(self, chunk: Campaign) -> Floats:
        """A peer without a pyramid has NaN."""
        notices.review(chunk, self.analysis.unicode)

        def rows(matcher: Matcher, peers: Peers, _: list[int]) -> Iterable[tuple[float, ...]]:
            columns = {}
            if "SoftPan" in self._methods:
                columns["softpan"] = matcher.softpan.scores(peers).tolist()
            if "AutoPan" in self._methods:
                scores = list(matcher.autopan.scores(peers))
                columns["autopan1"] = [one.autopan1 for one in scores]
                columns["autopan2"] = [one.autopan2 for one in scores]
            return zip(*(columns[name] for name in self.names), strict=True)

        return np.array(self._each(list(chunk.by_topic()), rows, (np.nan,) * len(self.names))).T

    def soft(self, topics: Sequence[TopicView]) -> list[SoftMatch | None]:
        """SoftPan's findings for each peer, or None where it has no pyramid."""

        def matches(matcher: Matcher, peers: Peers, _: list[int]) -> Iterator[SoftMatch | None]:
            scores = matcher.softpan.details(peers)
            for topic, text, score in zip(peers.topics, peers.texts, scores, strict=True):
                yield SoftMatch(matcher.pyramids[topic], matcher.language, text, score)

        return self._each(topics, matches, None)

    def match(self, topic: TopicView) -> list[PeerMatch | None]:
        """Each peer's matches, or None where it has no pyramid."""

        def matches(
            matcher: Matcher, peers: Peers, places: list[int]
        ) -> Iterator[PeerMatch | None]:
            return matcher.match([topic.peers[place] for place in places], peers)

        return self._each([topic], matches, None)

    def explain(self, topic: TopicView) -> Iterator[Findings]:
        methods = self._methods
        for match in self.match(topic):
            scus = sorted(match.scus, key=lambda scu: -scu.weight) if match else []
            verdicts = [scu.verdicts for scu in scus]
            yield Findings(
                scores={name: getattr(match, name, np.nan) for name in self.names},
                scus=scus,
                verdicts={one: [of[one.lower()] for of in verdicts] for one in methods},
                notes={method: _HOW_FOUND[method] for method in methods},
            )


def pyramid_authors(chunk: Campaign) -> list[bool]:
    """For each peer, whether it is one of its pyramid's models."""
    return [
        topic.pyramid is not None and is_author(topic.pyramid, system, peer)
        for topic in chunk.by_topic()
        for system, peer in zip(topic.systems, topic.peers, strict=True)
    ]


def is_author(pyramid: Pyramid, system: str, peer: str) -> bool:
    if all(model.author != system for model in pyramid.models):
        return False
    reading = reading_for(pyramid)
    return own_model(pyramid, system, reading.whole(peer), reading.language) is not None
