"""The automatic pyramid scores: the bridge from evalkit's texts to the pyramid package."""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign, TopicView
from evalkit.metrics.findings import Findings
from evalkit.metrics.protocol import Measure
from evalkit.readers.pyramids import blaming
from evalkit.text import tokens
from evalkit.text.analysis import Analysis
from evalkit.text.cleaning import clean
from evalkit.text.sentences import sentence_spans
from evalkit.text.stems import stop_words, terms_of
from pyramid.building import BUILDER, build
from pyramid.language import FUNCTION_WORDS, Language
from pyramid.manual import own_model, pyramid_for
from pyramid.matching import Matcher, PeerMatch
from pyramid.scus import Pyramid, Span
from pyramid.softpan import COEFFICIENTS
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


@cache
def language() -> Language:
    """Pyramid scores read text the same way under every profile."""
    stem = terms_of("rouge155", False).__getitem__
    return Language(
        tokens.words,
        tokens.spans,
        _sentences,
        stem,
        stop_words(),
        FUNCTION_WORDS,
        "en",
        lambda text: " ".join(text.split()),
    )


def _sentences(text: str) -> list[Span]:
    """A line may be a whole paragraph, so each is split further."""
    return [
        (line + start, line + end)
        for line, stop in sentence_spans(text, "lines")
        for start, end in sentence_spans(text[line:stop], "split")
    ]


def plain(text: str, sentences: str = "auto") -> str:
    """A text without sentence markers and, under `split`, hard wraps. Offsets are kept."""
    text = clean(text)
    if sentences != "split":
        return text
    pieces, at = [], 0
    for start, end in sentence_spans(text, "split"):
        pieces += [text[at:start], text[start:end].replace("\n", " ")]
        at = end
    return "".join(pieces) + text[at:]


@lru_cache(maxsize=4)
def built(models: tuple[tuple[str, str], ...], sentences: str = "auto") -> Pyramid:
    """The pyramid of some (author, text) pairs."""
    return build(((author, plain(text, sentences)) for author, text in models), language())


# A `Scorer` comes back with the same pyramid for each peer.
_matcher = lru_cache(maxsize=4)(Matcher)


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

    def matchers(self, topic: TopicView) -> Iterator[tuple[Matcher, list[int], list[str]]]:
        """The peers that have a pyramid, in groups that share one: their places and texts."""
        sentences, whole = self.analysis.sentences, topic.pyramid
        if self.pyramids == "auto":
            whole = built(tuple(zip(topic.authors, topic.models, strict=True)), sentences)
        if whole is None:
            return
        limit = Analysis(max_words=self.analysis.max_words, max_bytes=self.analysis.max_bytes)
        groups: dict[int, tuple[Pyramid, list[int], list[str]]] = {}
        for place, (system, peer) in enumerate(zip(topic.systems, topic.peers, strict=True)):
            peer = plain(peer, sentences)
            if (pyramid := pyramid_for(whole, system, peer, language())) is not None:
                _, places, texts = groups.setdefault(id(pyramid), (pyramid, [], []))
                places.append(place)
                texts.append(limit.scored(peer))
        embed = load_embedder(self.embeddings, self.device) if self.embeddings else None
        for pyramid, places, texts in groups.values():
            yield _matcher(pyramid, language(), self.threshold, embed), places, texts

    def score(self, chunk: Campaign) -> Floats:
        """A peer without a pyramid has NaN."""
        table, first = np.full((len(self.names), len(chunk.peers)), np.nan), 0
        methods = self._methods
        for topic in chunk.by_topic():
            with blaming(f"topic {topic.name}"):
                for matcher, places, texts in self.matchers(topic):
                    columns = {}
                    if "SoftPan" in methods:
                        columns["softpan"] = [one.softpan for one in matcher.softpan.score(texts)]
                    if "AutoPan" in methods:
                        scores = list(map(matcher.autopan.score, texts))
                        columns["autopan1"] = [one.autopan1 for one in scores]
                        columns["autopan2"] = [one.autopan2 for one in scores]
                    table[:, np.add(first, places)] = [columns[name] for name in self.names]
            first += len(topic.peers)
        return table

    def match(self, topic: TopicView) -> list[PeerMatch | None]:
        """Each peer's matches, or None where it has no pyramid."""
        found: dict[int, PeerMatch] = {}
        with blaming(f"topic {topic.name}"):
            for matcher, places, texts in self.matchers(topic):
                peers = [topic.peers[place] for place in places]
                found |= zip(places, matcher.match(peers, texts), strict=True)
        return [found.get(place) for place in range(len(topic.peers))]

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
        topic.pyramid is not None
        and own_model(topic.pyramid, system, plain(peer), language()) is not None
        for topic in chunk.by_topic()
        for system, peer in zip(topic.systems, topic.peers, strict=True)
    ]
