"""Count one short pair in Python integers, in less time than a batch takes to set up.

Each word of the model has a mask of its positions. A peer's unit is then a few bit operations
away from the mask of all its occurrences in the model.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, repeat

from evalkit.rouge.bitparallel import columns, trace_back
from evalkit.rouge.ngrams import unit_total
from evalkit.rouge.pooling import Counts
from evalkit.rouge.variants import Variant

Sentences = Sequence[Sequence[str]]

# Masks grow with the text, so past this the batch engine is faster even for one pair.
MOST_CHARACTERS = 6_000
_WIDEST_GAP = 15


def supports(metric: Variant) -> bool:
    if metric.kind in ("s", "su"):
        return metric.gap is not None and metric.gap <= _WIDEST_GAP
    return metric.kind in ("n", "l", "l-flat")


def _masks(sentences: Sentences, guard: int) -> dict[str, int]:
    masks: dict[str, int] = {}
    bit = 1
    for sentence in sentences:
        for word in sentence:
            masks[word] = masks[word] | bit if word in masks else bit
            bit += bit
        bit <<= guard
    return masks


def _clipped(occurrences: Iterable[int], free: int) -> int:
    """The units that find an occurrence of their own among the free ones."""
    hits = 0
    for mask in occurrences:
        if mask := mask & free:
            free ^= mask & -mask
            hits += 1
    return hits


class ModelMasks:
    """A model, prepared once for any number of peers."""

    def __init__(self, sentences: Sentences) -> None:
        self.sentences = sentences
        self.length = sum(map(len, sentences))
        self.masks = _masks(sentences, guard=0)

    def count(self, peer: Sentences, metrics: Sequence[Variant]) -> list[Counts]:
        masks = list(map(self.masks.get, chain.from_iterable(peer), repeat(0)))
        shared, full = list(filter(None, masks)), (1 << self.length) - 1
        counts = []
        for metric in metrics:
            if metric.kind == "n":
                grams = masks if metric.n > 1 else shared
                for extra in range(1, metric.n):
                    pairs = zip(grams, masks[extra:], strict=False)
                    grams = [gram and (gram + gram) & word for gram, word in pairs]
                hits = _clipped(filter(None, grams), full)
            elif metric.kind == "l" and len(peer) * len(self.sentences) > 1:
                hits = self._union_hits(peer)
            elif metric.kind in ("l", "l-flat"):
                last = deque(chain([full], columns(shared, full)), maxlen=1).pop()
                hits = self.length - last.bit_count()
            else:
                hits = self._skip_hits(masks, metric.gap or 0)
                if metric.kind == "su":
                    hits += _clipped(filter(None, masks[:-1]), full >> 1)
            counts.append((hits, unit_total(self.length, metric), unit_total(len(masks), metric)))
        return counts

    def _skip_hits(self, masks: list[int], gap: int) -> int:
        """Occurrences at each distance get a field of their own; a product copies a mask to all."""
        field = self.length + gap + 1
        as_second = sum(1 << (field * step) for step in range(gap + 1))
        as_first = sum(2 << ((field + 1) * step) for step in range(gap + 1))
        seconds = [mask and mask * as_second for mask in masks]
        occurrences = [
            first & second
            for at, mask in enumerate(masks, 1)
            if mask and (first := mask * as_first)
            for second in seconds[at : at + gap + 1]
            if second
        ]
        return _clipped(filter(None, occurrences), (1 << (field * (gap + 1))) - 1)

    @cached_property
    def _guarded(self) -> tuple[dict[str, int], int, list[tuple[int, int]]]:
        """All sentences in one integer, with a spare bit after each to stop carries and shifts."""
        full = 0
        for sentence in reversed(self.sentences):
            full = (full << (len(sentence) + 1)) | ((1 << len(sentence)) - 1)
        shifts: list[tuple[int, int]] = []
        within = full & (full >> 1)
        while within:
            shifts.append((shift := 1 << len(shifts), within))
            within &= within >> shift
        return _masks(self.sentences, guard=1), full, shifts

    def _union_hits(self, peer: Sentences) -> int:
        table, full, shifts = self._guarded

        def smear(bits: int) -> int:
            for shift, within in shifts:
                bits |= (bits >> shift) & within
            return bits

        marks = 0
        shared: list[int] = []
        for sentence in peer:
            masks = list(map(table.get, sentence, repeat(0)))
            # A run of unshared words steers the trace-back no more than its first does.
            kept = [mask for mask, last in zip(masks, [0, *masks], strict=False) if mask or last]
            marks |= trace_back(kept, full, smear)
            shared += filter(None, kept)
        return _clipped(shared, marks)
