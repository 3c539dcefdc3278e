"""Measures that describe a peer: its length, how it repeats itself, and how much it copies."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evalkit.arrays import Floats, Ints, offsets, owners, ranges
from evalkit.campaign import Campaign, Input, TopicView
from evalkit.metrics import notices
from evalkit.metrics.findings import Findings, Fragment, Passage
from evalkit.metrics.protocol import Measure
from evalkit.rouge.pooling import ratio
from evalkit.text.analysis import Analysis, prepare
from evalkit.text.batch import Tokens, tokenize_prepared
from evalkit.text.fragments import Copies, find_copies, numbered
lazy from evalkit.rouge.hits import words_of

_OF_THE_PEER = {
    "words": "The number of words in the peer.",
    "sentences": "The number of sentences in the peer.",
    "repetition": "The share of the peer's trigrams that repeat an earlier one.",
}
_ABOUT = _OF_THE_PEER | {
    "compression": "The number of words in the sources for each word of the peer.",
    "coverage": "The share of the peer's words that are in a source.",
    "density": "The mean length of the copied fragment that a word of the peer is in.",
    **{f"novel-{n}": f"The share of the peer's {n}-grams that no source has." for n in range(1, 5)},
}
_HOW_FOUND = "Each fragment is the longest run of words, from there on, that a source has too."


@dataclass(frozen=True)
class Descriptive:
    names: tuple[str, ...]
    analysis: Analysis

    vectorised = True

    @property
    def needs(self) -> list[Input]:
        return ["sources"] if set(self.names) - _OF_THE_PEER.keys() else []

    @property
    def measures(self) -> list[Measure]:
        return [Measure(name, None, _ABOUT[name], group="Description") for name in self.names]

    def signature(self) -> Mapping[str, str]:
        return {}

    @cached_property
    def _analyses(self) -> tuple[Analysis, Analysis]:
        """Every word counts as it is written, under any profile. Only peers are ever cut."""
        words = self.analysis.unicode.as_written
        return (
            words if "sentences" in self.names else replace(words, sentences="lines"),
            replace(words.whole, sentences="lines"),
        )

    def _tokens(self, peers: Sequence[str], sources: Sequence[str]) -> Tokens:
        """The peers, and then the sources."""
        of_peers, of_sources = self._analyses
        texts = [prepare(text, of_peers) for text in peers]
        texts += [prepare(text, of_sources) for text in sources]
        return tokenize_prepared(texts, of_sources)

    def score(self, chunk: Campaign) -> Floats:
        notices.review(chunk, self._analyses[0])
        peers, sources = chunk.peers, chunk.sources
        tokens = self._tokens(peers.texts(), sources.texts() if self.needs else [])
        words = tokens.lengths[: len(peers)]
        for row in np.flatnonzero(words == 0).tolist():
            notices.doubt(notices.EMPTY_PEER, chunk.peer_name(row))
        found: dict[str, Ints | Floats] = {"words": words}
        if "sentences" in self.names:
            found["sentences"] = np.bincount(tokens.sentence_texts, minlength=len(peers))
        if "repetition" in self.names:
            found["repetition"] = _repetition(tokens.part(0, len(peers)))
        if self.needs:
            lengths = tokens.lengths[len(peers) :]
            notices.check_usable(chunk, "source", sources.topic[lengths > 0])
            in_sources = np.bincount(sources.topic, lengths)[peers.topic]
            found["compression"] = ratio(in_sources, words) * (words > 0)
            found |= _copying(find_copies(tokens, peers.topic, sources.topic), words)
        return np.array([found[name][: len(peers)] for name in self.names], np.float64)

    def explain(self, topic: TopicView) -> Iterator[Findings]:
        peers, sources = topic.peers, topic.sources
        if not self.needs:
            yield from [Findings()] * len(peers)
            return
        tokens = self._tokens(peers, sources)
        copies = find_copies(tokens, np.zeros(len(peers), int), np.zeros(len(sources), int))
        spans = [
            words_of(text, self._analyses[at >= len(peers)]).spans
            for at, text in enumerate([*peers, *sources])
        ]

        def located(position: int, words: int) -> tuple[int, tuple[int, int]]:
            text = int(tokens.text_starts.searchsorted(position, "right")) - 1
            first = position - tokens.text_starts[text]
            return text, (int(spans[text][first, 0]), int(spans[text][first + words - 1, 1]))

        fragments: list[list[Fragment]] = [[] for _ in peers]
        for start, words, origin in copies.fragments.tolist():
            (peer, ours), (source, theirs) = located(start, words), located(origin, words)
            fragments[peer].append(Fragment(ours, words, Passage(source - len(peers), theirs)))
        yield from (Findings(fragments=own, notes={"Copying": _HOW_FOUND}) for own in fragments)


def _repetition(tokens: Tokens) -> Floats:
    trigrams = np.maximum(tokens.lengths - 2, 0)
    starts, text = ranges(tokens.text_starts[:-1], trigrams), owners(trigrams)
    kinds = text
    for step in range(3):
        kinds = numbered(kinds * tokens.size + tokens.ids[starts + step])
    # Kinds are numbered a text at a time, so a text's greatest is the count of all so far.
    so_far = np.append(0, np.maximum.accumulate(kinds) + 1)[offsets(trigrams)]
    shares: Floats = ratio(trigrams - np.diff(so_far), trigrams)
    return shares


def _copying(copies: Copies, words: Ints) -> dict[str, Floats]:
    peer = owners(words)
    start, length, _ = copies.fragments.T
    found = {
        "coverage": ratio(np.bincount(peer[start], length, len(words)), words),
        "density": ratio(np.bincount(peer[start], length**2, len(words)), words),
    }
    for n in range(1, 5):
        ngrams = np.maximum(words - n + 1, 0)
        copied = np.bincount(peer[copies.longest >= n], minlength=len(words))
        found[f"novel-{n}"] = ratio(ngrams - copied, ngrams)
    return found
