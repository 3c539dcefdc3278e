"""ROUGE-L for a batch: the bit-parallel LCS, run across many pairs of sentences at once.

Each model sentence is a lane, an integer with a bit for each word. A few lanes of one topic make
a tile, whose masks for a word are one row of a table, so a single lookup serves them all.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from evalkit.arrays import Floats, Ints, changes, offsets, owners, portions, ranges, runs
from evalkit.rouge.bitparallel import LIMB, Bits, carry, columns, trace_back
from evalkit.rouge.matching import Overlap
from evalkit.rouge.segments import Segments, sentences, similar_lengths, whole_texts

_MOST_LIMBS = 16  # beyond this, Python's own integers are faster
_BLOCK_BYTES = 1 << 17  # of one column, so that the arithmetic stays in the cache
_CELLS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class _Lanes:
    """How model segments of up to `bits` words are held."""

    bits: int
    dtype: type
    limbs: int = 1

    @property
    def full(self) -> Bits:
        ones = (1 << (LIMB if self.limbs > 1 else self.bits)) - 1
        return ones if self.dtype is object else self.dtype(ones)


def _by_width(models: Segments, use_limbs: bool) -> Iterator[tuple[_Lanes, Segments]]:
    kinds = [_Lanes(16, np.uint16), _Lanes(32, np.uint32), _Lanes(64, np.uint64)]
    if use_limbs:
        kinds = [kinds[-1]] + [_Lanes(LIMB * n, np.uint64, n) for n in (2, 4, 8, _MOST_LIMBS)]
    while kinds[-1].bits < models.lengths.max(initial=0):
        kinds.append(_Lanes(kinds[-1].bits * 4, object))
    width = np.searchsorted([kind.bits for kind in kinds], models.lengths)
    for at in np.flatnonzero(np.bincount(width)):
        yield kinds[at], models[width == at]


@dataclass(frozen=True)
class _Tiles:
    """A row for each tile and peer segment of its topic, by tile and then by peer."""

    lanes: _Lanes
    table: Bits
    models: Segments
    first_lane: Ints  # of each tile, in `models`
    tile: Ints  # of each row
    table_row: Ints
    peers: Segments

    def blocks(self, words: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Some rows, and where in the table each of their words is, padded at the front."""
        most = _BLOCK_BYTES // (self.table.shape[1] * self.table.itemsize)
        if self.lanes.dtype is object:
            most = max(1, 8 * _BLOCK_BYTES // (self.lanes.bits * self.table.shape[1]))
        for block in similar_lengths(self.peers.lengths, most):
            longest = int(self.peers.lengths[block[-1]])
            step = max(1, min(most * 256, _CELLS_AT_ONCE) // longest)
            for rows in np.split(block, range(step, len(block), step)):
                lengths = self.peers.lengths[rows]
                back = np.arange(-lengths[-1], 0)[:, None]
                places = words.take(self.peers.starts[rows] + lengths + back, mode="clip")
                places *= back >= -lengths
                places += self.table_row[rows]
                yield rows, places


def _local_slots(overlap: Overlap, positions: Ints) -> Ints:
    """Each token's row within a tile's table. Row 0 is the blank mask of an unshared word."""
    slots = overlap.slot[positions]
    first = overlap.slot_starts[overlap.pairs.topic][overlap.text[positions]]
    return np.maximum(slots - first + 1, 0)


def _tiles(
    overlap: Overlap, words: Ints, lanes: _Lanes, models: Segments, peers: Segments, across: int
) -> Iterator[_Tiles]:
    lane = ranges(0, runs(models.topic)[1]) % across
    first_lane = np.append(np.flatnonzero(lane == 0), len(models))
    topic = models.topic[first_lane[:-1]]
    heights = np.diff(overlap.slot_starts)[topic] + 1
    peer_starts = peers.topic_starts(len(overlap.slot_starts) - 1)
    partners = np.diff(peer_starts)[topic]
    costs = (heights + 4 * partners) * across * -(-lanes.bits // 64)
    for part in portions(costs, _CELLS_AT_ONCE):
        firsts = first_lane[part.start : part.stop + 1]
        chosen = slice(firsts[0], firsts[-1])
        these, bases = models[chosen], offsets(heights[part])
        bit = ranges(0, these.lengths)
        width = across * lanes.limbs
        corner = np.repeat(bases[:-1], np.diff(firsts)) * width + lane[chosen] * lanes.limbs
        cell = np.repeat(corner, these.lengths) + words[ranges(these.starts, these.lengths)] * width
        table: Bits = np.zeros(bases[-1] * width, lanes.dtype)
        if lanes.dtype is object:
            for at, shift in zip(cell.tolist(), bit.tolist(), strict=True):
                table[at] |= 1 << shift
        else:
            if lanes.limbs > 1:
                cell, bit = cell + bit // LIMB, bit % LIMB
            np.add.at(table, cell, lanes.dtype(1) << bit.astype(lanes.dtype))
        tile = owners(partners[part])
        rows = peers[ranges(peer_starts[topic[part]], partners[part])]
        table = table.reshape(-1, width)
        yield _Tiles(lanes, table, these, firsts[:-1] - firsts[0], tile, bases[tile], rows)


def flat_lengths(overlap: Overlap) -> Floats:
    """For each pair, the length of the LCS of the two whole texts."""
    hits, share = np.zeros(len(overlap.pairs)), overlap.pairs.share
    all_models, peers = whole_texts(overlap)
    words = _local_slots(overlap, peers.positions)
    for lanes, models in _by_width(all_models, use_limbs=True):
        for tiles in _tiles(overlap, words, lanes, models, peers, across=1):
            pair = share[tiles.peers.text] + share[tiles.models.text][tiles.tile]
            for rows, places in tiles.blocks(words):
                masks = (tiles.table.take(step, axis=0) for step in places)
                steps = columns(masks, lanes.full, carry if lanes.limbs > 1 else None)
                last = deque(steps, maxlen=1).pop()
                hits[pair[rows]] = np.bitwise_count(last ^ lanes.full).sum(axis=1)
    return hits


def _smear(bits: Bits, width: int) -> Bits:
    for power in range((width - 1).bit_length()):
        bits |= bits >> (1 << power)
    return bits


def _set_bits(marks: Bits, lanes: _Lanes) -> Ints:
    """The set bits, numbered through the whole array."""
    if lanes.dtype is object:
        raw = b"".join(mark.to_bytes(lanes.bits // 8, "little") for mark in marks.flat)
    else:
        raw = marks.astype(marks.dtype.newbyteorder("<")).tobytes()
    return np.flatnonzero(np.unpackbits(np.frombuffer(raw, np.uint8), bitorder="little").view(bool))


def union_marks(overlap: Overlap) -> tuple[Ints, Ints]:
    """The pair and position of each model word on an LCS with some sentence of the peer."""
    share = overlap.pairs.share
    pairs, positions = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    all_models, peers = sentences(overlap, gaps_in_models=False)
    words = _local_slots(overlap, peers.positions)
    for lanes, models in _by_width(all_models, use_limbs=False):
        usual = len(models) // int(changes(models.topic).sum())
        across = 1 if lanes.dtype is object else min(1 << (usual.bit_length() - 1), 16)
        smear = partial(_smear, width=int(models.lengths.max()))
        for tiles in _tiles(overlap, words, lanes, models, peers, across):
            marks: Bits = np.zeros((len(tiles.tile), across), lanes.dtype)
            for rows, places in tiles.blocks(words):
                marks[rows] = trace_back(tiles.table.take(places, axis=0), lanes.full, smear)
            firsts = np.flatnonzero(changes(tiles.tile) | changes(tiles.peers.text))
            found = _set_bits(np.bitwise_or.reduceat(marks, firsts, axis=0), lanes)
            # Both are powers of two.
            lane, bit = found >> (lanes.bits.bit_length() - 1), found & (lanes.bits - 1)
            row = lane >> (across.bit_length() - 1)
            model = tiles.first_lane[tiles.tile[firsts]][row] + (lane & (across - 1))
            pairs.append(share[tiles.peers.text[firsts]][row] + share[tiles.models.text][model])
            positions.append(models.positions[tiles.models.starts[model] + bit])
    return np.concatenate(pairs), np.concatenate(positions)
