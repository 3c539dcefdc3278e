"""Giving equal words equal numbers, with no Python work for each. They are read as integers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evalkit.arrays import Ints, ranges

type Keys = NDArray[np.uint64]

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LONGEST_PACKED = 32  # bytes
_BLOCK = 1 << 18  # bytes, whose temporary arrays stay in the cache


class Numbered(NamedTuple):
    starts: Ints  # for each word, the position just before it
    ids: Ints
    spell: Callable[[], list[str]]  # gives the word of each id
    size: int


def number_words(raw: bytes) -> Numbered:
    """The words between the blanks of `raw`, which has one blank before them and eight after."""
    chars = np.frombuffer(raw, np.uint8)
    eights = np.ndarray((len(raw) - 8,), "<u8", raw, offset=1, strides=(1,))
    starts, keys, long, lengths = _find_words(raw, eights)
    ids, distinct = _number_keys(keys)
    first, twins = starts[long], np.arange(len(long))
    for low, high in ((8, 16), (16, _LONGEST_PACKED)):
        these = np.flatnonzero((lengths > low) & (lengths <= high))
        begin, length = first[these], lengths[these]
        columns = [eights[begin + np.minimum(offset, length - 8)] for offset in range(0, high, 8)]
        twins[these] = these[_twins([*columns, length.view(np.uint64)])]
    seen: dict[bytes, int] = {}
    for at in np.flatnonzero(lengths > _LONGEST_PACKED).tolist():
        twins[at] = seen.setdefault(raw[first[at] + 1 : first[at] + 1 + lengths[at]], at)
    is_example = twins == np.arange(len(long))
    ids[long] = np.cumsum(is_example)[twins] + (len(distinct) - 1)
    first, lengths = first[is_example], lengths[is_example]

    def spell() -> list[str]:
        short = np.zeros((len(distinct), 2), "<u8")
        short[:, 0], short[:, 1] = distinct, ord(" ")
        longer = chars[ranges(first + 1, lengths + 1)]
        return (short.tobytes().translate(None, b"\0") + longer.tobytes()).decode().split()

    return Numbered(starts, ids, spell, len(distinct) + len(first))


def _find_words(raw: bytes, eights: Keys) -> tuple[Ints, Keys, Ints, Ints]:
    """Each word's start and its bytes as a key; then the words too long for one, and how long."""
    chars, at, found = np.frombuffer(raw, np.uint8), 0, 0
    starts = np.empty(len(raw) // 2, np.int64)  # pages that are never written cost nothing
    keys, long, long_lengths = np.empty(len(starts), np.uint64), [], []
    while at < len(raw) - 1:
        end = raw.find(b" ", min(at + _BLOCK, len(raw) - 1))
        in_word = chars[at : end + 1] > ord(" ")
        edges = np.flatnonzero(in_word[1:] != in_word[:-1])
        lengths, here = edges[1::2] - edges[::2], slice(found, found + len(edges) // 2)
        too_long = np.flatnonzero(lengths > 8)
        long.append(too_long + found)
        long_lengths.append(lengths[too_long])
        # Shifting drops the bytes past a word's end, and all those of a long word.
        spare = (64 - 8 * lengths).view(np.uint64)
        np.left_shift(eights[np.add(edges[::2], at, out=starts[here])], spare, out=keys[here])
        at, found = end, here.stop
    return starts[:found], keys[:found], np.concatenate(long), np.concatenate(long_lengths)


def _number_keys(keys: Keys) -> tuple[Ints, Keys]:
    """A number for each key but 0, and the key of each number. `keys` becomes the numbers.

    Keys meet in a hash table, and the few that find their place taken are sorted.
    """
    bits = min(len(keys).bit_length() + 1, 18)
    table, numbers = np.zeros(1 << bits, np.uint64), np.zeros(1 << bits, np.int64)
    blocks = [slice(at, at + _BLOCK // 4) for at in range(0, len(keys) + 1, _BLOCK // 4)]

    def places(block: slice) -> Ints:
        return ((keys[block] * _MIXER) >> (64 - bits)).view(np.int64)

    for block in blocks:
        table[places(block)] = keys[block]
    table[0] = 0
    taken = np.flatnonzero(table != 0)
    numbers[taken] = np.arange(len(taken))
    ids, lost, lost_keys = keys.view(np.int64), [], []
    for block in blocks:
        place = places(block)
        these = np.flatnonzero(table.take(place, mode="wrap") != keys[block]) + block.start
        lost.append(these)
        lost_keys.append(keys[these])
        numbers.take(place, mode="wrap", out=ids[block])
    others, inverse = np.unique(np.concatenate(lost_keys), return_inverse=True)
    ids[np.concatenate(lost)] = inverse + len(taken)
    return ids, np.concatenate([table[taken], others])


def _twins(columns: list[Keys]) -> Ints:
    """For each row, the index of one equal row, the same for all that are equal.

    Rows meet in a hash table and are compared in full; those that only collided go round again.
    """
    hashes = columns[0] * _MIXER
    for column in columns[1:]:
        hashes = (hashes ^ (hashes >> 29) ^ column) * _MIXER
    rows = np.arange(len(hashes))
    twins = rows
    while len(rows):
        bits = min(len(rows).bit_length() + 1, 18)
        buckets = (hashes >> (64 - bits)).view(np.int64)
        table = np.empty(1 << bits, np.int64)
        table[buckets] = rows
        found = table[buckets]
        first_round = len(rows) == len(twins)
        differs = np.zeros(len(rows), bool)
        for column in columns:
            differs |= column[found] != (column if first_round else column[rows])
        if first_round:
            twins = found
        else:
            twins[rows] = found
        again = np.flatnonzero(differs)
        rows, hashes = rows[again], hashes[again]
        hashes = (hashes ^ (hashes >> 29)) * _MIXER
    return twins
