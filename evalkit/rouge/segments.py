"""Sentences, or whole texts, reduced to the words that an LCS can depend on."""

from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Bools, Ints, offsets, owners, runs
from evalkit.rouge.matching import Overlap


@dataclass(frozen=True)
class Segments:
    """Segment i is the tokens at `positions[starts[i]:starts[i] + lengths[i]]`; none is empty."""

    positions: Ints
    starts: Ints
    lengths: Ints
    text: Ints
    topic: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Ints | Bools | slice) -> Segments:
        parts = (self.starts, self.lengths, self.text, self.topic)
        return Segments(self.positions, *(part[chosen] for part in parts))

    def topic_starts(self, topics: int) -> Ints:
        return offsets(np.bincount(self.topic, minlength=topics))


def whole_texts(overlap: Overlap) -> tuple[Segments, Segments]:
    """The shared words of each model and of each peer: no other word changes an LCS's length."""
    texts = _segments(overlap, overlap.shared, overlap.text)
    is_model = overlap.pairs.is_model[texts.text]
    return texts[is_model], texts[~is_model]


def sentences(overlap: Overlap, gaps_in_models: bool) -> tuple[Segments, Segments]:
    """The shared words of each sentence of the models and of the peers.

    A word that matches nothing still steers the trace-back, but a run of them does no more than
    one. So the first of each run stays: in peers always, and in models where they break runs.
    """
    sentence = owners(np.diff(overlap.tokens.sentence_starts))
    kept = overlap.slot >= 0
    gap = kept[:-1] & (sentence[1:] == sentence[:-1])
    if not gaps_in_models:
        gap &= np.repeat(~overlap.pairs.is_model, overlap.tokens.lengths)[1:]
    kept[1:] |= gap
    found = _segments(overlap, np.flatnonzero(kept), sentence)
    is_model = overlap.pairs.is_model[found.text]
    return found[is_model], found[~is_model]


def _segments(overlap: Overlap, positions: Ints, segment_of: Ints) -> Segments:
    starts, lengths = runs(segment_of[positions])
    text = overlap.text[positions[starts]]
    return Segments(positions, starts, lengths, text, overlap.pairs.topic[text])


def similar_lengths(lengths: Ints, most: int) -> list[Ints]:
    """Indices in blocks of up to `most`, within which padding to the longest wastes little."""
    order = np.argsort(lengths.astype(np.min_scalar_type(lengths.max())), kind="stable")
    ordered, blocks, start = lengths[order], [], 0
    while start < len(order):
        alike = int(ordered.searchsorted(2 * ordered[start] + 32, "right"))
        end = min(start + most, alike)
        blocks.append(order[start:end])
        start = end
    return blocks
