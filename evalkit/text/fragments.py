"""What peers copy from their sources: the extractive fragments of Grusky, Naaman and Artzi (2018).

Comparing each word of a peer with each of its source is quadratic. So all suffixes are sorted, by
doubling the length that is compared, and a peer's longest match is then a neighbour in that order.
"""

from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Ints, changes, owners, sort_together
from evalkit.text.batch import Tokens


@dataclass(frozen=True)
class Copies:
    longest: Ints  # for each word of the peers, the longest run from it that a source has
    fragments: Ints  # a row for each: its position, its length and its position in the sources


def numbered(keys: Ints) -> Ints:
    """Equal keys get equal numbers, from 0 and in the keys' order."""
    keys, order = sort_together(keys, np.arange(len(keys)))
    numbers = np.empty_like(keys)
    numbers[order] = np.cumsum(changes(keys)) - 1
    return numbers


def find_copies(tokens: Tokens, peers: Ints, sources: Ints) -> Copies:
    """`tokens` holds the peers and then the sources, whose topics are `peers` and `sources`."""
    # Each text ends in a word of its own, so that no match runs on into the next.
    texts = np.arange(len(tokens.lengths))
    text, ends = owners(tokens.lengths + 1), tokens.text_starts[1:] + texts
    ids = np.insert(tokens.ids, tokens.text_starts[1:], tokens.size + texts)
    ids += np.concatenate([peers, sources])[text] * (tokens.size + len(texts))
    in_peers = int(ends[len(peers) - 1]) + 1
    longest, origin = _longest_matches(ids, in_peers)
    fragments = np.array(_greedy(ids, in_peers, longest, origin), np.int64).reshape(-1, 3)
    fragments[:, ::2] -= text[fragments[:, ::2]]
    return Copies(np.delete(longest, ends[: len(peers)]), fragments)


def _ranks(ids: Ints, in_peers: int) -> list[Ints]:
    """For k = 0, 1, ...: how many runs of 2^k words sort before the one at each position.

    Equal runs that only peers have, or only sources, are not told apart any further.
    """
    levels, rank = [], np.zeros(len(ids), np.int64)
    undecided, keys = np.arange(len(ids)), ids
    while len(undecided):
        keys, undecided = sort_together(keys, undecided)
        before, rank = rank[undecided], rank.copy()
        starts = np.flatnonzero(changes(keys))
        sizes = np.diff(starts, append=len(keys))
        rank[undecided] = np.repeat(
            before[starts] + starts - before.searchsorted(before[starts]), sizes
        )
        levels.append(rank)
        shared = (undecided[starts] < in_peers) & (undecided[starts + sizes - 1] >= in_peers)
        undecided = undecided[np.repeat(shared, sizes)]
        keys = rank[undecided] * len(ids) + rank[undecided + (1 << (len(levels) - 1))]
    return levels


def _longest_matches(ids: Ints, in_peers: int) -> tuple[Ints, Ints]:
    """For each position in the peers, the length and the position of a longest match."""
    levels = _ranks(ids, in_peers)
    _, order = sort_together(levels[-1], np.arange(len(ids)))
    is_source = order >= in_peers
    sources, following = order[is_source], np.empty(in_peers, np.int64)
    following[order[~is_source]] = np.cumsum(is_source)[~is_source]
    here = np.arange(in_peers)
    theirs = sources.take([following - 1, following], mode="clip")
    lengths = np.zeros_like(theirs)
    for level, rank in reversed(list(enumerate(levels[:-1]))):
        lengths += (rank[here + lengths] == rank[theirs + lengths]) << level
    return lengths.max(axis=0), np.where(lengths[0] >= lengths[1], *theirs)


def _greedy(ids: Ints, in_peers: int, longest: Ints, origin: Ints) -> list[int]:
    """Each fragment's position, length and origin. The next one starts where it ends."""
    words, lengths, origins = ids.data, longest.data, origin.data  # quick to index one by one
    found: list[int] = []
    scanned: dict[bytes, tuple[int, int]] = {}
    at = 0
    while at < in_peers:
        if length := lengths[at]:
            place = origins[at]
            if length > 2 and _may_be_skipped(words, at, place, length):
                if (run := words[at : at + length].tobytes()) not in scanned:
                    scanned[run] = _scan(ids, in_peers, at, length)
                length, place = scanned[run]
            found += at, length, place
        at += length or 1
    return found


def _may_be_skipped(words: memoryview, at: int, place: int, length: int) -> bool:
    """The paper's scan goes on from the end of each match, and so misses one that starts inside."""
    first, before = words[at], words[place - 1]
    return first in (rest := words[at + 1 : at + length].tolist()) and any(
        word == first == words[place - step] and words[at + step - 1] == before
        for step, word in enumerate(rest, 1)
    )


def _scan(ids: Ints, in_peers: int, at: int, longest: int) -> tuple[int, int]:
    """The length and the position of the match that the paper's own scan finds."""
    words, best, origin, passed = ids.data, 0, 0, 0
    for place in (np.flatnonzero(ids[in_peers:] == ids[at]) + in_peers).tolist():
        if place >= passed:
            length = 1
            while words[at + length] == words[place + length]:
                length += 1
            passed = place + length
            if length > best:
                best, origin = length, place
            if best == longest:
                break
    return best, origin
