"""An RBF SVM on more sparse rows than a kernel matrix has room for.

This is libsvm's method (sequential minimal optimisation with the second-order choice of pairs of
Fan, Chen and Lin, 2005), but each row of the kernel comes from an inverted index when it is needed.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import daxpy
from scipy.sparse import csr_array

from evalkit.arrays import Floats
from summarizers.stages import stage

KernelRow = Callable[[int], NDArray[np.float32]]

_CACHE_BYTES = 1 << 29
_LEAST_CURVATURE = 1e-12


def rbf_rows(vectors: csr_array, gamma: float) -> KernelRow:
    """A function that gives one row of the kernel matrix, in single precision as in libsvm."""
    size: int = vectors.shape[0]
    index = vectors.T.tocsr()
    holders, starts = index.indices.astype(np.intp), index.indptr.tolist()
    common = np.flatnonzero(np.diff(index.indptr) > size / 10)
    dense = dict(zip(common.tolist(), index[common].toarray(), strict=True))
    own = -gamma * np.asarray(vectors.multiply(vectors).sum(axis=1))

    @lru_cache(_CACHE_BYTES // (4 * size))
    def row(at: int) -> NDArray[np.float32]:
        exponents = own + own[at]
        part = slice(*vectors.indptr[at : at + 2])
        values = (2 * gamma * vectors.data[part]).tolist()
        for feature, value in zip(vectors.indices[part].tolist(), values, strict=True):
            if feature in dense:
                daxpy(dense[feature], exponents, a=value)
            else:
                held = slice(starts[feature], starts[feature + 1])
                np.add.at(exponents, holders[held], value * index.data[held])
        return np.asarray(np.exp(exponents, out=exponents), np.float32)

    return row


def solve(
    row: KernelRow, targets: Floats, least: Floats, most: Floats, epsilon: float, tolerance: float
) -> tuple[Floats, float]:
    """Each row's weight, between `least` and `most`, and the intercept.

    A classifier's targets are ±1 and its `epsilon` is 0. The weights always sum to 0: each step
    raises one and lowers another.
    """
    weights = np.zeros(len(targets))
    # The slope of the objective as each weight rises and as it falls; infinite at a bound.
    rising = np.where(most > 0, targets - epsilon, -np.inf)
    falling = np.where(least < 0, targets + epsilon, np.inf)
    gains, curvatures = np.empty_like(weights), np.empty_like(weights)

    def move(at: int, step: float, bound: float, slope: float) -> None:
        before = weights[at]
        after = weights[at] = bound if step == bound - before else before + step
        error = slope + epsilon * np.sign(before or step)
        rising[at] = error - (epsilon if after >= 0 else -epsilon) if after < most[at] else -np.inf
        falling[at] = error + (epsilon if after <= 0 else -epsilon) if after > least[at] else np.inf

    with stage(len(targets), "steps") as advance:  # it takes about a step a row
        while rising[up := int(rising.argmax())] - falling.min() >= tolerance:
            np.subtract(1, row(up), out=curvatures, dtype=float)
            np.maximum(curvatures, _LEAST_CURVATURE / 2, out=curvatures)
            np.subtract(rising[up], falling, out=gains)
            np.maximum(gains, 0, out=gains)
            gains *= gains
            gains /= curvatures
            down = int(gains.argmax())
            # The slope changes at 0, so a step stops there too.
            ceiling = 0 if weights[up] < 0 else most[up]
            floor = 0 if weights[down] > 0 else least[down]
            step = min(
                (rising[up] - falling[down]) / (2 * curvatures[down]),
                ceiling - weights[up],
                weights[down] - floor,
            )
            change = np.subtract(row(down), row(up), out=gains, dtype=float)
            daxpy(change, rising, a=step)
            daxpy(change, falling, a=step)
            move(up, step, ceiling, rising[up])
            move(down, -step, floor, falling[down])
            advance(1)

    free = (weights != 0) & (least < weights) & (weights < most)
    return weights, float(rising[free].mean() if free.any() else (rising.max() + falling.min()) / 2)
