"""A long pooled sample as a small table of binned ranks, whose cells are points with weights."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from evalkit.arrays import Ints, runs
from evalkit.stats.arrays import Floats, Terms, blocks, ranks, varies
from evalkit.stats.long_sample import rank_terms, running

BINS = 64  # on each side

_RESAMPLES_AT_ONCE = 128
_POINTS_AT_ONCE = 1024


@dataclass(frozen=True)
class Binned:
    """The cells that hold any summary, and for each batch of resamples their weights."""

    cells: Ints
    weights: list[Floats]

    def terms(self, method: str) -> Terms:
        terms = rank_terms(1.0 * (self.cells // BINS), 1.0 * (self.cells % BINS), method)
        return np.concatenate([terms(partial(w.take, axis=0)) for w in self.weights], axis=1)


def binned(x: Floats, y: Floats, systems: Floats, topics: Floats) -> Binned:
    """Systems × topics arrays, under a row of weights of each kind for each resample."""
    rows, columns = np.nonzero(~np.isnan(x))
    a, b = (_bins(scores[rows, columns]) for scores in (x, y))
    order = np.argsort(cell := a * BINS + b)
    cell, rows, columns = cell[order], rows[order], columns[order]
    cells, place = np.unique(cell, return_inverse=True)
    pieces = [(some, *runs(place[some])) for some in blocks(len(cell), 1, _POINTS_AT_ONCE)]
    found = []
    for batch in blocks(len(systems), 1, _RESAMPLES_AT_ONCE):
        by_system, by_topic = (w[batch].T.astype(np.float32, order="C") for w in (systems, topics))
        found.append(totals := np.zeros((len(cells), by_system.shape[1]), np.float32))
        for some, starts, lengths in pieces:
            weights = by_system.take(rows[some], axis=0)
            weights *= by_topic.take(columns[some], axis=0)
            before, first = running(weights), place[some.start]
            totals[first : first + len(starts)] += before[starts + lengths] - before[starts]
    return Binned(cells, [*found])


def _bins(values: Floats) -> Ints:
    ranked = ranks(values[:, None] * varies(values, None))[:, 0]
    return ((ranked - 1) * BINS // len(values)).astype(np.int64)
