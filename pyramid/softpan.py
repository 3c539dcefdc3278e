"""SoftPan: each SCU gets a probability of being present, and counts with it."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from pyramid.evidence import Evidence
from pyramid.language import Language
from pyramid.meaning import Embed, Meanings
from pyramid.overlap import Floats, Ints
from pyramid.reference import Reference
from pyramid.scus import Pyramid, PyramidError, Span

COEFFICIENTS = Path(__file__).with_name("coefficients.json")
MOST_CELLS = 10_000_000  # a peer's sentences × its pyramid's variants

# The sentences' odds combine as a norm of this order: the best leads, and the others add a little.
SHARPNESS = 2.5
_BATCH_CELLS = 200_000


@dataclass(frozen=True)
class SoftPanScore:
    """The score, and for each SCU its probability and the peer's sentence that best supports it."""

    softpan: float
    probabilities: Floats
    sentences: list[Span]
    best: Ints  # a place in `sentences`, or -1


@cache
def fitted() -> dict[str, dict[str, float]]:
    """The coefficient of each feature, for each kind of pyramid, with and without embeddings."""
    coefficients: dict[str, dict[str, float]] = json.loads(COEFFICIENTS.read_bytes())["kinds"]
    return coefficients


class SoftPan:
    """A pyramid, prepared for scoring peers."""

    def __init__(self, pyramid: Pyramid, language: Language, embed: Embed | None = None) -> None:
        self._reference = Reference(pyramid, language)
        self._meanings = Meanings(self._reference, embed) if embed else None
        # A built SCU is a clause and not one fact, so its evidence is weighed differently.
        self.kind = ("built" if pyramid.is_built else "manual") + ("+embeddings" if embed else "")
        self._weights = np.array([scu.weight for scu in pyramid.scus])

    def score(self, peers: Sequence[str]) -> Iterator[SoftPanScore]:
        pyramid = self._reference.pyramid
        for spans, evidence in self.batches(peers):
            present, best = probabilities(evidence, fitted()[self.kind])
            for sentences, row, places in zip(spans, present, best, strict=True):
                observed = math.fsum((row * self._weights).tolist())
                yield SoftPanScore(observed / pyramid.ideal_weight, row, sentences, places)

    def batches(self, peers: Sequence[str]) -> Iterator[tuple[list[list[Span]], Evidence]]:
        """The sentences and the evidence of as many peers at a time as fit in little memory."""
        spans: list[list[Span]] = []
        texts, cells = [], 0
        for number, peer in enumerate(peers, 1):
            distinct: dict[str, Span] = {}  # a repeated sentence is no further evidence
            for start, end in self._reference.language.short_sentences(peer) or [(0, 0)]:
                distinct.setdefault(peer[start:end], (start, end))
            spans.append(list(distinct.values()))
            texts.append(list(distinct))
            if (size := len(spans[-1]) * len(self._reference.variants)) > MOST_CELLS:
                raise PyramidError(
                    f"a peer of {len(spans[-1]):,} sentences against {self._reference.size:,} SCUs "
                    "is past SoftPan's limit: shorten it with --max-words"
                )
            cells += size
            if cells >= _BATCH_CELLS or number == len(peers):
                yield spans, Evidence(self._reference, texts, self._meanings)
                spans, texts, cells = [], [], 0


def probabilities(evidence: Evidence, coefficients: Mapping[str, float]) -> tuple[Floats, Ints]:
    """peers × SCUs: the probability, and the best sentence."""
    logits = np.full(evidence.counts.shape, coefficients["bias"])
    for name, coefficient in coefficients.items():
        if name != "bias":
            logits += coefficient * getattr(evidence, name)()
    powers = np.exp(SHARPNESS * logits) * evidence.counts
    for sentence, scu in evidence.copies:
        powers[sentence, scu] = np.inf
    peers = np.split(powers, evidence.starts[1:])
    odds = np.array([peer.sum(axis=0) for peer in peers]) ** (1 / SHARPNESS)
    best = np.array([peer.argmax(axis=0) for peer in peers])
    return 1 - 1 / (1 + odds), np.where(odds > 0, best, -1)
