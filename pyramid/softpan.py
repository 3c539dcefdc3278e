"""SoftPan: each SCU gets a probability of being present, and counts with it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from pyramid.evidence import Evidence
from pyramid.meaning import Embed, Meanings
from pyramid.overlap import Bags, Floats, Ints, firsts, group_of, lengths, starts_of
from pyramid.reference import Contexts, Peers, Reference
from pyramid.scus import Span
from pyramid.terms import Phrases
from pyramid.weights import Weights

COEFFICIENTS = Path(__file__).with_name("coefficients.json")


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
    """Pyramids that are all built or all manual, prepared for scoring peers."""

    def __init__(self, reference: Reference, embed: Embed | None = None) -> None:
        self._reference, self._contexts = reference, Contexts(reference)
        self._weights = Weights(reference, self._contexts)
        self._meanings = Meanings(reference, self._contexts, embed) if embed else None
        # A built SCU is in a model's own words, so its evidence is weighed differently.
        is_built = reference.pyramids[0].is_built
        self._kind = ("built" if is_built else "manual") + ("+embeddings" if embed else "")
        self._ideal = np.array([pyramid.ideal_weight for pyramid in reference.pyramids])

    def evidence(self, peers: Peers) -> Evidence:
        return Evidence(self._reference, self._contexts, self._weights, peers, self._meanings)

    def scores(self, peers: Peers) -> Floats:
        return self._scored(peers, self.evidence(peers))[0]

    def _scored(self, peers: Peers, evidence: Evidence) -> tuple[Floats, Floats]:
        present, grid = probabilities(evidence, fitted()[self._kind]), evidence.grid
        observed = np.bincount(grid.peers, present * self._reference.scu_weights[grid.items])
        return observed / self._ideal[peers.topics], present

    def details(self, peers: Peers) -> Iterator[SoftPanScore]:
        """The scores with what lies behind them, which takes longer."""
        scores, present = self._scored(peers, evidence := self.evidence(peers))
        spans = list(map(self._reference.language.short_sentences, peers.texts))
        best = self._best_sentences(peers, spans)
        if self._meanings:
            best = np.where((best < 0) & (present > 0), evidence.most_alike(), best)
        start = 0
        for score, sentences, topic in zip(scores.tolist(), spans, peers.topics, strict=True):
            cells = slice(start, start := start + self._reference.scu_counts[topic])
            yield SoftPanScore(score, present[cells], sentences, best[cells])

    def _best_sentences(self, peers: Peers, spans: list[list[Span]]) -> Ints:
        """For each cell, the first of the sentences with most of the SCU's terms."""
        pairs = zip(peers.texts, spans, strict=True)
        texts = [peer[start:end] for peer, sentences in pairs for start, end in sentences]
        held = Bags.of(len(texts), *Phrases(texts, self._reference.language).terms()[:2])
        counts, terms = lengths(spans), self._weights.scu_terms
        owners = group_of(counts)[held.owners]
        meetings = terms.index.meet(peers.topics, owners, held.codes)
        places = (held.owners - starts_of(counts)[owners])[meetings.theirs]
        best = np.full(len(meetings.grid.items), -1)
        met = Bags.of(len(best), meetings.cells, places)
        masses = np.bincount(met.find(meetings.cells, places), terms.weights[meetings.ours])
        chosen = np.lexsort((-masses, met.owners))[firsts(met.owners)]
        best[met.owners[chosen]] = met.codes[chosen]
        return best


def probabilities(evidence: Evidence, coefficients: Mapping[str, float]) -> Floats:
    """A probability for each cell."""
    logits = sum(value * evidence.feature(name) for name, value in coefficients.items())
    present: Floats = evidence.counts * evidence.order / (1 + np.exp(-logits))
    present[evidence.copies] = 1
    return present
