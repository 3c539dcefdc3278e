"""Counting many short pairs that share no text.

Sorting a topic's words pays where a model serves many peers. Here it is quicker to compare each
word of a peer with all of its model's, which gives the masks of `single` for many pairs at once.
An array of masks has three axes: the peers' words, the limbs of a mask, and the pairs.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from evalkit.arrays import Floats, Ints, runs, sort_together
from evalkit.rouge.bitparallel import LIMB, Bits, carry, columns
from evalkit.rouge.pairs import Pairs
from evalkit.rouge.segments import similar_lengths
from evalkit.rouge.single import supports
from evalkit.rouge.variants import Variant
from evalkit.text.batch import Tokens

_LIMBS = np.array([1, 2, 4, 16])  # a model's masks have the fewest of these that hold it
_LONGEST = LIMB * int(_LIMBS[-1])
_FEWEST_PAIRS = 200  # to spread the cost of a few NumPy calls for each word
_PAIRS_AT_ONCE = 2048
_COMPARISONS_AT_ONCE = 1 << 20  # so that they stay in the cache
_COMPARISONS_IN_A_SORT = 100  # what one word costs the other way
_FULL = np.uint64((1 << LIMB) - 1)


def is_quicker(tokens: Tokens, pairs: Pairs, metrics: Sequence[Variant]) -> bool:
    lengths = tokens.lengths
    comparisons = lengths[pairs.peer] @ (lengths[pairs.model] + LIMB)
    traces_back = any(metric.needs_sentences for metric in metrics)  # which takes many more calls
    return bool(
        len(pairs) >= _FEWEST_PAIRS * (5 if traces_back else 1)
        and all(map(supports, metrics))
        and lengths.max() <= _LONGEST
        and comparisons < _COMPARISONS_IN_A_SORT * len(tokens.ids)
    )


def short_hits(tokens: Tokens, pairs: Pairs, metrics: Sequence[Variant]) -> Floats:
    """Metrics by pairs."""
    hits = np.zeros((len(metrics), len(pairs)))
    ids = np.zeros(len(tokens.ids) + _LONGEST, np.min_scalar_type(tokens.size + 1))
    ids[: len(tokens.ids)] = tokens.ids
    is_last = np.zeros(len(ids), bool)
    is_last[tokens.sentence_starts[1:] - 1] = True
    kinds = _LIMBS.searchsorted(-(-tokens.lengths[pairs.model] // LIMB))
    for kind in np.flatnonzero(np.bincount(kinds)):
        alike = np.flatnonzero(kinds == kind)
        for rows in similar_lengths(tokens.lengths[pairs.peer[alike]], _PAIRS_AT_ONCE):
            these = alike[rows]
            texts = pairs.peer[these], pairs.model[these]
            block = _Block(tokens, ids, is_last, *texts, int(_LIMBS[kind]))
            hits[:, these] = [block.hits(metric) for metric in metrics]
    return hits


def _up(bits: Bits, steps: int) -> Bits:
    """Shift whole masks toward the model's end. A spare bit may be left set."""
    moved = bits << steps
    moved[..., 1:, :] |= (bits[..., :-1, :] & _FULL) >> (LIMB - steps)
    return moved


def _count(bits: Bits) -> Ints:
    counts: Ints = np.bitwise_count(bits).sum(axis=0, dtype=np.int64)
    return counts


def _lowest(bits: Bits) -> Ints:
    """The number of each mask's lowest bit, which tells a unit from the others of its model."""
    below = np.bitwise_count(~bits & (bits - 1))
    lowest: Ints = below[0].astype(np.int64)
    for limb in range(1, len(bits)):
        lowest += below[limb] * (lowest == limb * (LIMB + 1))
    return lowest


@dataclass(frozen=True)
class _Block:
    """Some pairs whose texts are of like lengths, with the shortest peer first."""

    tokens: Tokens
    ids: Bits  # the tokens' ids, in as few bytes as hold them
    is_last: Bits  # of each token, in its sentence
    peers: Ints
    models: Ints
    limbs: int

    def hits(self, metric: Variant) -> Floats | Ints:
        masks = self._masks
        if metric.kind == "l-flat":
            steps = columns(masks, _FULL, lambda total: carry(total.T))
            return _count(deque(steps, maxlen=1).pop() ^ _FULL)
        if metric.kind == "l":
            return self._clipped(masks & self._union_marks())
        if metric.kind == "n":
            grams = masks  # an n-gram's mask marks where it ends
            for extra in range(1, metric.n):
                grams = _up(grams[:-1], 1) & masks[extra:]
            return self._clipped(grams)
        hits = self._skip_hits(metric.gap or 0)
        return hits + self._clipped(self._without_last_words()) if metric.kind == "su" else hits

    def _rows(self, values: Bits, texts: Ints, width: int, filler: int) -> Bits:
        rows = sliding_window_view(values, width)[self.tokens.text_starts[texts]]
        lengths = self.tokens.lengths[texts, None].astype(np.int16)
        rows[np.arange(width, dtype=np.int16) >= lengths] = filler
        return rows

    def _of_peers(self, values: Bits, filler: int) -> Bits:
        """Words by pairs."""
        width = max(int(self.tokens.lengths[self.peers].max()), 1)
        return self._rows(values, self.peers, width, filler).T

    def _of_models(self, values: Bits, filler: int) -> Bits:
        """Pairs by bits, with the filler in each limb's spare bit too."""
        rows = np.full((len(self.models), self.limbs, LIMB + 1), filler, values.dtype)
        given = self._rows(values, self.models, self.limbs * LIMB, filler)
        rows[..., :LIMB] = given.reshape(-1, self.limbs, LIMB)
        return rows.reshape(len(self.models), -1)

    def _packed(self, flags: Bits) -> Bits:
        """From flags whose last axis is bits, to masks whose last two are limbs and pairs."""
        packed = np.packbits(flags, bitorder="little").view("<u8")
        return packed.reshape(*flags.shape[:-1], self.limbs).swapaxes(-1, -2)

    @cached_property
    def _masks(self) -> Bits:
        size = self.tokens.size  # no word has this id, or the next
        ours, theirs = self._of_peers(self.ids, size), self._of_models(self.ids, size + 1)
        masks = np.zeros((len(ours), self.limbs, len(self.peers)), np.uint64)
        step, lengths = max(1, _COMPARISONS_AT_ONCE // theirs.size), self.tokens.lengths[self.peers]
        for at in range(0, len(ours), step):
            going = slice(lengths.searchsorted(at, "right"), None)  # the peers that have not ended
            equal = np.equal(ours[at : at + step, going, None], theirs[going], order="C")
            masks[at : at + step, :, going] = self._packed(equal)
        return masks

    def _nonzero(self, masks: Bits) -> tuple[Ints, Ints]:
        """The pair of each mask that has a bit, and where its limbs are in the flat array."""
        found, pairs = (
            np.flatnonzero(reduce(np.bitwise_or, masks.swapaxes(0, 1)) != 0),
            len(self.peers),
        )
        word = found // pairs  # several times quicker than divmod
        pair = found - word * pairs
        return pair, word * (self.limbs * pairs) + pair + np.arange(self.limbs)[:, None] * pairs

    def _clipped(self, masks: Bits) -> Floats:
        """Each of a unit's occurrences in the peer gets an equal part of its hits."""
        pair, places = self._nonzero(masks)
        bits = masks.take(places)
        unit = pair * (self.limbs * (LIMB + 1)) + _lowest(bits)
        parts = np.minimum(_count(bits) / np.bincount(unit)[unit], 1)
        return np.bincount(pair, parts, len(self.peers)).round()

    def _without_last_words(self) -> Bits:
        """ROUGE-SU does not count a text's last word."""
        ours, theirs = (self.tokens.lengths[texts] - 1 for texts in (self.peers, self.models))
        kept = (theirs - LIMB * np.arange(self.limbs)[:, None]).clip(0, LIMB).astype(np.uint64)
        masks = self._masks & ((np.uint64(1) << kept) - 1)
        masks[np.maximum(ours, 0), :, np.arange(len(ours))] = 0
        return masks

    def _skip_hits(self, gap: int) -> Floats:
        masks, pairs = self._masks, len(self.peers)
        steps, reach, found = range(1, gap + 2), np.zeros_like(masks), []
        for step in steps:
            reach |= _up(masks, step)
        for step in steps:
            pair, places = self._nonzero(reach[:-step] & masks[step:])
            found.append((pair, masks.take(places), masks[step:].take(places)))
        pair, first, second = (np.concatenate(part, axis=-1) for part in zip(*found, strict=True))
        in_model = np.zeros(len(pair), np.int64)
        for step in steps:
            in_model += _count(_up(first, step) & second)
        bits = self.limbs * (LIMB + 1)
        unit = (pair * bits + _lowest(first)) * bits + _lowest(second)
        unit, in_model = sort_together(unit, in_model)
        starts, in_peer = runs(unit)
        hits = np.minimum(in_model[starts], in_peer)
        return np.bincount(unit[starts] // bits**2, hits, pairs).astype(np.float64)

    def _union_marks(self) -> Bits:
        """`bitparallel.trace_back` for all the sentences of a model side by side.

        Only the bits that are `inner` carry into the next, and each peer sentence starts afresh.
        """
        inner = ~np.ascontiguousarray(self._packed(self._of_models(self.is_last, 0))) & _FULL
        ends = np.ascontiguousarray(self._of_peers(self.is_last, 0)) * _FULL
        column, stops = np.full_like(inner, _FULL), []
        for mask, end in zip(self._masks, ends, strict=True):
            matched = column & mask
            total = (column & inner) + (matched & inner)
            carry(total.T)
            column = (total | (column ^ matched)) & _FULL
            stops.append(mask | ~column)
            column |= end
        shifts = [(np.uint64(1), inner)]
        while len(shifts) < 6:
            shift, within = shifts[-1]
            shifts.append((shift + shift, within & (within >> shift)))

        def smear(bits: Bits) -> Bits:
            for shift, within in shifts:
                bits |= (bits >> shift) & within
            return bits

        runs_on = smear(inner & np.uint64(1 << (LIMB - 1)))  # into the next limb
        marks, ahead = np.zeros_like(inner), np.zeros_like(inner)
        for mask, stop, end in zip(self._masks[::-1], stops[::-1], ends[::-1], strict=True):
            ahead = smear((ahead | end) & stop)
            for limb in range(self.limbs - 1, 0, -1):
                ahead[limb - 1] |= runs_on[limb - 1] * (ahead[limb] & 1)
            above = ahead >> 1
            above[:-1] |= ahead[1:] << (LIMB - 1)
            taken = ahead & ~(above & inner) & mask
            marks |= taken
            ahead ^= taken
        return marks
