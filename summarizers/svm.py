"""scikit-learn's support vector machines, fitted faster on sparse rows and kept as plain data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, issparse
from sklearn import config_context
from sklearn.base import clone, is_classifier

from evalkit.arrays import Floats
from evalkit.errors import check_choice
from summarizers.smo import rbf_rows, solve
from summarizers.stages import stage

MOST_PRECOMPUTED = 16_000  # training rows: their kernel matrix takes 2 GB
_BLOCK = 1 << 19  # kernel values at a time, which stay in the processor's cache


@dataclass(frozen=True)
class Kernel:
    """An RBF or polynomial kernel, with scikit-learn's parameters."""

    name: str
    gamma: float
    degree: int
    coef0: float

    def __post_init__(self) -> None:
        check_choice("kernel", self.name, ["rbf", "poly"])

    def blocks(self, rows: csr_array, columns: csr_array) -> Iterator[Floats]:
        """The kernel matrix of two sets of vectors, a few rows at a time."""
        # A few features, such as "the", make most of a sparse product's work. BLAS takes those.
        held = np.bincount(columns.indices, minlength=columns.shape[1])
        common = held > columns.shape[0] / 20
        dense_columns = columns[:, common].toarray().T
        rare_rows, rare_columns = rows[:, ~common], columns[:, ~common].T.tocsr()
        common_rows = rows[:, common]
        row_halves, column_halves = _squared_norms(rows) / 2, _squared_norms(columns) / 2
        step = min(max(16, _BLOCK // (columns.shape[0] + 1)), 1024)
        for start in range(0, rows.shape[0], step):
            part = slice(start, start + step)
            block = common_rows[part].toarray() @ dense_columns
            if rare_columns.nnz:
                block += (rare_rows[part] @ rare_columns).toarray()
            if self.name == "poly":
                yield (self.gamma * block + self.coef0) ** self.degree
            else:
                block -= row_halves[part, None]
                block -= column_halves
                block *= 2 * self.gamma
                yield np.exp(block, out=block)


@dataclass(frozen=True)
class KernelMachine:
    """A fitted `SVR` or two-class `SVC`."""

    kernel: Kernel
    vectors: csr_array  # the support vectors
    weights: Floats
    intercept: float

    def __post_init__(self) -> None:
        if self.weights.shape != self.vectors.shape[:1]:
            raise ValueError("there must be a weight for each support vector")

    def decide(self, features: Any) -> Floats:
        """The prediction or decision value of each row, dense or sparse."""
        blocks = self.kernel.blocks(csr_array(features), self.vectors)
        sums = np.concatenate([np.empty(0), *(block @ self.weights for block in blocks)])
        # Equal rows must tie, though BLAS sums each in its own order.
        return np.asarray(sums + self.intercept).round(10)


def fit_svm(svm: Any, features: Any, targets: ArrayLike) -> KernelMachine:
    """Fit a copy of an `SVR` or two-class `SVC` whose `gamma` is `scale` or a number.

    libsvm is slow to work out kernel values of sparse rows, so it is handed them where they fit
    in memory. It takes the same steps either way.
    """
    rows = csr_array(features, dtype=float)
    gamma = _scale_gamma(rows) if svm.gamma == "scale" else float(svm.gamma)
    kernel = Kernel(svm.kernel, gamma, svm.degree, float(svm.coef0))
    slow_in_libsvm = issparse(features) and not _mostly_repeats(rows)
    if slow_in_libsvm and rows.shape[0] <= MOST_PRECOMPUTED:
        with config_context(assume_finite=True), stage(rows.shape[0], "sentences") as advance:
            gram = _gram(kernel, rows, advance)
            fitted = clone(svm).set_params(kernel="precomputed").fit(gram, targets)
    elif slow_in_libsvm and kernel.name == "rbf" and not getattr(svm, "class_weight", None):
        return _fit_many_rows(svm, kernel, rows, np.asarray(targets))
    else:
        fitted = clone(svm).fit(features, targets)
    weights = csr_array(fitted.dual_coef_).toarray()[0]
    return KernelMachine(kernel, rows[fitted.support_], weights, float(fitted.intercept_[0]))


def _mostly_repeats(rows: csr_array) -> bool:
    """Many draws from a few rows need few of their kernel values."""
    return bool(len(np.unique(rows @ np.arange(rows.shape[1]))) < min(rows.shape[0] / 10, 1000))


def _fit_many_rows(svm: Any, kernel: Kernel, rows: csr_array, y: NDArray[Any]) -> KernelMachine:
    """What scikit-learn fits with `shrinking=False`."""
    # libsvm breaks ties towards the last row, and its positive class is scikit-learn's first.
    rows, y, limit = rows[::-1], y[::-1], np.full(len(y), float(svm.C))
    row = rbf_rows(rows, kernel.gamma)
    if is_classifier(svm):
        first = y == y.min()
        weights, intercept = solve(row, 2.0 * first - 1, -limit * ~first, limit * first, 0, svm.tol)
        weights, intercept = -weights, -intercept
    else:
        weights, intercept = solve(row, y, -limit, limit, svm.epsilon, svm.tol)
    support = np.flatnonzero(weights)
    return KernelMachine(kernel, rows[support], weights[support], intercept)


def _gram(kernel: Kernel, rows: csr_array, advance: Callable[[int], object]) -> Floats:
    gram = np.empty((rows.shape[0], rows.shape[0]))
    done = 0
    for block in kernel.blocks(rows, rows):
        gram[done : done + len(block)] = block
        done += len(block)
        advance(len(block))
    if kernel.name == "rbf":
        np.fill_diagonal(gram, 1)  # exactly, as in libsvm
    return gram


def _squared_norms(rows: csr_array) -> Floats:
    return np.asarray(rows.multiply(rows).sum(axis=1))


def _scale_gamma(rows: csr_array) -> float:
    cells = rows.shape[0] * rows.shape[1]
    variance = rows.data @ rows.data / cells - (rows.data.sum() / cells) ** 2
    return float(1 / (rows.shape[1] * variance)) if variance > 0 else 1.0
