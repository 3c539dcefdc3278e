"""Weighted rank correlations of one long sample, such as all summaries pooled.

The sample is sorted once. Weights are points × resamples, so that moving a point moves a whole row.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from evalkit.arrays import Ints
from evalkit.stats.arrays import Floats, Terms, blocks

# Gives the weights of the listed points, as points × resamples.
Weigh = Callable[[Ints], Floats]

_RUN = 32  # points that one small matrix product handles
_MOST_BRANCHES = 16


def rank_terms(x: Floats, y: Floats, method: str) -> Callable[[Weigh], Terms]:
    """Prepare a sample, and return the function from weights to Spearman's or Kendall's terms."""
    return (_spearman if method == "spearman" else _kendall)(x, y)


def _edges(*keys: Floats) -> Ints:
    """Where each run of equal points starts, and where the last one ends."""
    changes = np.logical_or.reduce([key[1:] != key[:-1] for key in keys])
    return np.flatnonzero(np.concatenate([[True], changes, [True]]))


def running(weights: Floats) -> Floats:
    """Row i is the total of the rows before i. As a matrix product this beats `np.cumsum`."""
    count, width = weights.shape
    whole = count - count % _RUN
    totals = np.empty((count + 1, width), weights.dtype)
    totals[0] = 0
    runs = totals[1 : whole + 1].reshape(-1, _RUN, width)
    np.matmul(np.tri(_RUN, dtype=weights.dtype), weights[:whole].reshape(runs.shape), out=runs)
    runs[1:] += np.cumsum(runs[:-1, -1:], axis=0)
    totals[whole + 1 :] = totals[whole] + np.cumsum(weights[whole:], axis=0)
    return totals


def _dot(a: Floats, b: Floats) -> Floats:
    """The products summed down each column, in pieces short enough for single precision."""
    pieces = [np.einsum("ij,ij->j", a[rows], b[rows]) for rows in blocks(len(a), 1, 1024)]
    total: Floats = np.sum(pieces, axis=0, dtype=float)
    return total


def _spearman(x: Floats, y: Floats) -> Callable[[Weigh], Terms]:
    by_x = np.argsort(x)
    x, y = x[by_x], y[by_x]
    by_y = np.argsort(y)
    x_edges, y_edges = _edges(x), _edges(y[by_y])
    x_group = np.searchsorted(x[x_edges[:-1]], x)
    y_group = np.searchsorted(y[by_y[y_edges[:-1]]], y)

    def centred_ranks(weights: Floats, edges: Ints, group: Ints) -> Floats:
        below = running(weights)[edges]
        doubled: Floats = below[:-1] + below[1:]
        doubled -= below[-1]
        return doubled[group]

    def terms(weigh: Weigh) -> Terms:
        weights = weigh(by_x)
        a = centred_ranks(weights, x_edges, x_group)
        b = centred_ranks(weights[by_y], y_edges, y_group)
        weighted = weights * a
        return np.stack([_dot(weighted, b), _dot(weighted, a), _dot(weights * b, b)])

    return terms


def _kendall(x: Floats, y: Floats) -> Callable[[Weigh], Terms]:
    by_x = np.lexsort((y, x))
    x, y = x[by_x], y[by_x]
    by_y = np.argsort(y, kind="stable")
    discordant = _inversions(by_y)
    ties = [
        _tied_pairs(np.arange(len(x)), _edges(x)),
        _tied_pairs(by_y, _edges(y[by_y])),
        _tied_pairs(np.arange(len(x)), _edges(x, y)),
    ]

    def terms(weigh: Weigh) -> Terms:
        weights = weigh(by_x)
        pairs = (weights.sum(0).astype(float) ** 2 - _dot(weights, weights)) / 2
        in_x, in_y, in_both = (tied(weights) for tied in ties)
        cross = pairs - in_x - in_y + in_both - 2 * discordant(weights)
        return np.stack([cross, pairs - in_x, pairs - in_y])

    return terms


def _tied_pairs(order: Ints, edges: Ints) -> Callable[[Floats], Floats]:
    """The function from weights to the weight of the pairs of points within the same run."""
    sizes = np.diff(edges)
    points = order[np.repeat(sizes > 1, sizes)]
    edges = np.concatenate([[0], np.cumsum(sizes[sizes > 1])])

    def tied(weights: Floats) -> Floats:
        if not len(points):
            return np.zeros(weights.shape[1])
        weights = weights[points]
        groups = np.diff(running(weights)[edges], axis=0).astype(float)
        return (_dot(groups, groups) - _dot(weights, weights)) / 2

    return tied


def _inversions(order: Ints) -> Callable[[Floats], Floats]:
    """The function from weights to the weight of the pairs that `order` puts the other way round.

    This is a merge sort of several branches at a time. At each level the points fall into groups
    by their number, and a group into branches; a pair counts at the level where its branches part.
    """
    count = len(order)
    runs = math.ceil(count / _RUN)
    depth = math.ceil(math.log(runs, _MOST_BRANCHES))
    branches = math.ceil(runs ** (1 / max(depth, 1)))
    levels = []
    group, branch = _RUN, 1
    while branch < max(count, 2):
        group = min(group, runs * _RUN)
        # Points added to fill the last group come last in both orders, so they invert nothing.
        filled = np.concatenate([order, np.arange(count, math.ceil(count / group) * group)])
        points = filled[np.argsort(filled // group, kind="stable")]
        labels = (points % group // branch).astype(np.int8).reshape(-1, group // _RUN, _RUN)
        levels.append((np.minimum(points, count - 1).reshape(labels.shape), labels))
        group, branch = group * branches, group

    def inverted(weights: Floats) -> Floats:
        total: Floats = np.sum([_parted(weights, *level) for level in levels], axis=0)
        return total

    return inverted


def _parted(weights: Floats, points: Ints, labels: NDArray[np.int8]) -> Floats:
    """The weight of the pairs in a group whose earlier point has the higher label.

    `points` and `labels` are groups × runs × points of a run.
    """
    groups, runs, _ = labels.shape
    width, kind = weights.shape[1], weights.dtype
    branches = np.arange(labels.max() + 1 if runs > 1 else 0, dtype=np.int8)[:, None]
    earlier = np.tri(_RUN, k=-1, dtype=bool)
    points, labels = points.reshape(-1, _RUN), labels.reshape(-1, _RUN)
    total = np.zeros(width)
    by_branch = np.empty((len(labels), len(branches), width), kind)
    for some in blocks(len(labels), _RUN * max(width, _RUN), 1 << 16):
        label, weight = labels[some], weights[points[some]]
        higher = ((label[:, None] > label[:, :, None]) & earlier).astype(kind)
        total += np.einsum("rpw,rpw->w", higher @ weight, weight)
        np.matmul((label[:, None] == branches).astype(kind), weight, out=by_branch[some])
    if runs > 1:
        # Between runs, the total of each run's points in each branch is all that matters.
        above = np.tri(len(branches), k=-1, dtype=kind).T @ by_branch
        before = running(above.reshape(len(labels), -1))[:-1].reshape(groups, runs, -1)
        before -= before[:, :1].copy()
        total += _dot(before.reshape(-1, width), by_branch.reshape(-1, width))
    return total
