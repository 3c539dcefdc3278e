"""The bridge from evalkit's text to the pyramid package: a topic's automatic pyramid scores."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Topic
from evalkit.neural.embeddings import load_embedder
from evalkit.readers.pyramids import blaming
from evalkit.scoring.settings import Settings
from evalkit.text import tokens
from evalkit.text.analysis import Analysis, blank_markers, cut
from evalkit.text.sentences import sentence_spans
from evalkit.text.stems import stop_words, terms_of
from pyramid.autopan import AutoPan
from pyramid.building import BUILDER, build
from pyramid.language import Language
from pyramid.manual import own_model, pyramid_for
from pyramid.scus import Pyramid, Span
from pyramid.softpan import COEFFICIENTS, SoftPan


@cache
def language() -> Language:
    """Pyramid scores read text the same way under every profile."""
    stem = terms_of("rouge155", False).__getitem__
    return Language(tokens.words, tokens.spans, _sentences, stem, stop_words())


def _sentences(text: str) -> list[Span]:
    """A line may be a whole paragraph, so each is split further."""
    return [
        (line + start, line + end)
        for line, stop in sentence_spans(text, "lines")
        for start, end in sentence_spans(text[line:stop], "split")
    ]


def plain(text: str, sentences: str = "auto") -> str:
    """A text without sentence markers and, under `split`, hard wraps. Offsets are kept."""
    text = blank_markers(text)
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


@dataclass(frozen=True)
class Matcher:
    """A pyramid, prepared for each method when that is first used."""

    pyramid: Pyramid
    threshold: float
    embeddings: str | None

    @cached_property
    def autopan(self) -> AutoPan:
        return AutoPan(self.pyramid, language(), self.threshold)

    @cached_property
    def softpan(self) -> SoftPan:
        embed = load_embedder(self.embeddings) if self.embeddings else None
        return SoftPan(self.pyramid, language(), embed)


# A `Scorer` comes back with the same pyramid for each peer.
_matcher = lru_cache(maxsize=4)(Matcher)


def matchers(
    topic: Topic, pyramids: Mapping[str, Pyramid] | None, settings: Settings
) -> Iterator[tuple[Matcher, list[int], list[str]]]:
    """The topic's peers that have a pyramid, in groups that share one: their places and texts."""
    if pyramids is None:
        whole = built(tuple(zip(topic.authors, topic.models, strict=True)), settings.sentences)
    elif topic.name in pyramids:
        whole = pyramids[topic.name]
    else:
        return
    limit = Analysis(max_words=settings.max_words, max_bytes=settings.max_bytes)
    groups: dict[int, tuple[Pyramid, list[int], list[str]]] = {}
    for place, (system, peer) in enumerate(zip(topic.systems, topic.peers, strict=True)):
        peer = plain(peer, settings.sentences)
        if (pyramid := pyramid_for(whole, system, peer, language())) is not None:
            _, places, texts = groups.setdefault(id(pyramid), (pyramid, [], []))
            places.append(place)
            texts.append(cut(peer, limit))
    for pyramid, places, texts in groups.values():
        yield _matcher(pyramid, settings.threshold, settings.embeddings), places, texts


def pyramid_scores(
    topics: Sequence[Topic],
    pyramids: Mapping[str, Pyramid] | None,
    settings: Settings,
    metrics: Sequence[str],
) -> Floats:
    """peers × metrics, NaN without a pyramid. `pyramids=None` builds them from the models."""
    table = np.full((sum(len(topic.peers) for topic in topics), len(metrics)), np.nan)
    first = 0
    for topic in topics:
        rows = table[first : first + len(topic.peers)]
        first += len(rows)
        with blaming(f"topic {topic.name}"):
            for matcher, places, texts in matchers(topic, pyramids, settings):
                columns = {}
                if "softpan" in metrics:
                    columns["softpan"] = [one.softpan for one in matcher.softpan.score(texts)]
                if {"autopan1", "autopan2"} & set(metrics):
                    scores = list(map(matcher.autopan.score, texts))
                    columns["autopan1"] = [one.autopan1 for one in scores]
                    columns["autopan2"] = [one.autopan2 for one in scores]
                rows[places] = np.transpose([columns[name] for name in metrics])
    return table


def pyramid_authors(topics: Sequence[Topic], pyramids: Mapping[str, Pyramid]) -> list[bool]:
    """For each peer, whether it is one of its pyramid's models."""
    return [
        topic.name in pyramids
        and own_model(pyramids[topic.name], system, plain(peer), language()) is not None
        for topic in topics
        for system, peer in zip(topic.systems, topic.peers, strict=True)
    ]


def pyramid_signature(settings: Settings, metrics: Sequence[str]) -> str:
    """The versions of the builder, the matchers, the coefficients and the neural model in use."""
    parts = [BUILDER] if settings.pyramids == "auto" else []
    if {"autopan1", "autopan2"} & set(metrics):
        parts.append("windows1")
    if "softpan" in metrics:
        parts.append(f"soft-{zlib.crc32(b''.join(COEFFICIENTS.read_bytes().split())):08x}")
    if settings.embeddings:
        parts.append(f"weights-{load_embedder(settings.embeddings).digest}")
    return "+".join(parts)
