"""ROUGE-W as ROUGE-1.5.5 computes it, which is not the formula of Lin's paper.

Its table holds floats, so it is filled an anti-diagonal at a time, across many pairs of sentences.
"""

import numpy as np

from evalkit.arrays import Bools, Floats, Ints, changes, offsets, portions, ranges
from evalkit.rouge.matching import Overlap
from evalkit.rouge.segments import Segments, sentences, similar_lengths
from evalkit.text.batch import Tokens

_PAIRS_AT_ONCE = 1 << 19
_CELLS_AT_ONCE = 1 << 22
_LEFT, _UP, _MATCH = 0, 1, 2


def powers(bases: Ints | Floats, weight: float) -> Floats:
    """By the C library's `pow`, as in Perl: NumPy's own can differ in the last bit."""
    return np.array([base**weight for base in bases.tolist()], np.float64)


def weighted_totals(tokens: Tokens, weight: float) -> Floats:
    """Each text's total as a model: its sentences' lengths weighted, summed and weighted again."""
    weighted = powers(np.diff(tokens.sentence_starts), weight)
    return powers(np.bincount(tokens.sentence_texts, weighted, len(tokens.lengths)), weight)


def weighted_marks(overlap: Overlap, weight: float) -> tuple[Ints, Ints]:
    """The pair and position of each model word on a weighted LCS with a sentence of the peer."""
    share, size = overlap.pairs.share, max(len(overlap.text), 1)
    models, peers = sentences(overlap, gaps_in_models=True)
    peer_starts = peers.topic_starts(len(overlap.slot_starts) - 1)
    partners = np.diff(peer_starts)[models.topic]
    run_weights = powers(np.arange(models.lengths.max(initial=0) + 2), weight)
    slots = overlap.slot[models.positions].astype(np.int32)
    marks = [np.zeros(0, np.int64)]
    for part in portions(partners, _PAIRS_AT_ONCE):
        model = np.repeat(np.arange(part.start, part.stop), partners[part])
        peer = ranges(peer_starts[models.topic[part]], partners[part])
        found = []
        for block in _blocks(models.lengths[model], peers.lengths[peer]):
            these, those = models[model[block]], peers[peer[block]]
            steps = _fill(_padded(slots, these, -1), _padded(slots, those, -2), run_weights)
            lane, word = _walk(steps, these.lengths, those.lengths)
            pair = share[these.text] + share[those.text]
            found.append(pair[lane] * size + models.positions[these.starts[lane] + word])
        union = np.sort(np.concatenate(found))
        marks.append(union[changes(union)])
    pair, position = np.divmod(np.concatenate(marks), size)
    return pair, position


def _blocks(heights: Ints, widths: Ints) -> list[Ints]:
    """Pairs of sentences whose tables are of about one shape."""
    blocks = []
    for band in similar_lengths(heights, max(len(heights) // 12, 4096)):
        for alike in similar_lengths(widths[band], 2048):
            block = band[alike]
            height, width = int(heights[block].max()), int(widths[block].max())
            step = max(1, _CELLS_AT_ONCE // (height * width))
            blocks += np.split(block, range(step, len(block), step))
    return blocks


def _padded(slots: np.ndarray, segments: Segments, blank: int) -> np.ndarray:
    """Words down, segments across. Unshared words and padding are `blank`."""
    down = np.arange(segments.lengths.max())[:, None]
    words = slots.take(segments.starts + down, mode="clip")
    return np.asarray(np.where((down < segments.lengths) & (words >= 0), words, blank))


def _fill(model: np.ndarray, peer: np.ndarray, run_weights: Floats) -> np.ndarray:
    """The step that the trace-back takes from each cell, by model word, peer word and lane."""
    (height, lanes), width = model.shape, len(peer)
    steps = np.empty((height * width, lanes), np.uint8)
    backwards = peer[::-1].copy()
    # The last three anti-diagonals, indexed by model word from 1. Cells off the table stay 0.
    values = [np.zeros((height + 1, lanes)) for _ in range(3)]
    streaks = [np.zeros((height + 1, lanes), np.int32) for _ in range(3)]
    for diagonal in range(height + width - 1):
        low, high = max(0, diagonal - width + 1), min(height, diagonal + 1)
        before, last, current = (values[(diagonal + turn) % 3] for turn in range(3))
        up, left, cells = last[low:high], last[low + 1 : high + 1], current[low + 1 : high + 1]
        step = (up >= left).view(np.uint8)
        np.maximum(up, left, out=cells)
        facing = backwards[width - 1 - diagonal + low : width - 1 - diagonal + high]
        equal = np.flatnonzero(model[low:high] == facing)
        streak = streaks[diagonal % 3][low:high].ravel()[equal]
        grown = before[low:high].ravel()[equal] + run_weights[streak + 1] - run_weights[streak]
        cells.ravel()[equal] = grown
        new_streaks = streaks[(diagonal + 2) % 3][low + 1 : high + 1]
        new_streaks.fill(0)
        new_streaks.ravel()[equal] = streak + 1
        step.ravel()[equal] = _MATCH
        steps[low * (width - 1) + diagonal :: max(width - 1, 1)][: high - low] = step
    return steps.reshape(height, width, lanes)


def _walk(steps: np.ndarray, heights: Ints, widths: Ints) -> tuple[Ints, Ints]:
    """The lane and model word of each match on the way back from the sentences' ends."""
    _, width, lanes = steps.shape
    flat = steps.ravel()
    lane, row, column = np.arange(lanes), heights - 1, widths - 1
    found_lanes, found_rows = [], []
    while len(lane):
        step = flat[(row * width + column) * lanes + lane]
        matched = np.flatnonzero(step == _MATCH)
        found_lanes.append(lane[matched])
        found_rows.append(row[matched])
        row = row - (step != _LEFT)
        column = column - (step != _UP)
        inside = np.flatnonzero((row | column) >= 0)
        lane, row, column = lane[inside], row[inside], column[inside]
    return np.concatenate(found_lanes), np.concatenate(found_rows)


def weighted_hits(
    overlap: Overlap, pair: Ints, position: Ints, is_hit: Bools, weight: float
) -> Floats:
    """Each pair's sum of weighted runs of hits.

    A run is closed by a hit that no mark follows. A mark that is no hit closes nothing, so its
    run carries on to the next, or is lost at the end of the sentence.
    """
    order = np.argsort(pair * len(overlap.text) + position)
    pair, position, is_hit = pair[order], position[order], is_hit[order]
    sentence = overlap.tokens.sentence_starts.searchsorted(position, "right")
    opens = changes(pair) | changes(sentence)
    closes = is_hit.copy()
    closes[:-1] &= opens[1:] | (np.diff(position) > 1)
    opens[1:] |= closes[:-1]
    so_far = offsets(is_hit.astype(np.int64))
    lengths = (so_far[1:] - np.maximum.accumulate(so_far[:-1] * opens))[closes]
    run_weights = powers(np.arange(lengths.max(initial=0) + 1), weight)
    return np.bincount(pair[closes], run_weights[lengths], len(overlap.pairs)).astype(np.float64)
