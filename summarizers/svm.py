"""scikit-learn's support vector machines, fitted faster on sparse rows and kept as plain data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from evalkit.arrays import Floats
from evalkit.errors import check_choice

MOST_PRECOMPUTED = 16_000  # training rows: their kernel matrix takes 2 GB
_MOST_WITH_A_RARE_CLASS = 4_000
_RARE = 1 / 30
_CACHE_MB = 2000  # libsvm fills only what it needs, and each value that it forgets is slow
_ROWS_AT_A_TIME = 256


@dataclass(frozen=True)
class Kernel:
    """An RBF or polynomial kernel, with scikit-learn's parameters."""

    name: str
    gamma: float
    degree: int
    coef0: float

    def __post_init__(self) -> None:
        check_choice("kernel", self.name, ["rbf", "poly"])

    def __call__(self, rows: Any, columns: Any) -> Any:
        if self.name == "rbf":
            return rbf_kernel(rows, columns, self.gamma)
        return polynomial_kernel(rows, columns, self.degree, self.gamma, self.coef0)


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
        vectors = self.vectors if issparse(features) else self.vectors.toarray()
        sums = np.full(features.shape[0], self.intercept)
        for start in range(0, len(sums) if len(self.weights) else 0, _ROWS_AT_A_TIME):
            part = slice(start, start + _ROWS_AT_A_TIME)
            sums[part] += self.kernel(features[part], vectors) @ self.weights
        return sums.round(10)  # equal rows must tie, though BLAS sums each in its own order


def fit_svm(svm: Any, features: Any, targets: ArrayLike) -> KernelMachine:
    """Fit a copy of an `SVR` or two-class `SVC` whose `gamma` is `scale` or a number.

    libsvm is slow to work out kernel values of sparse rows, so it is handed them where they fit
    in memory. It takes the same steps either way.
    """
    rows = csr_array(features, dtype=float)
    gamma = _scale_gamma(rows) if svm.gamma == "scale" else float(svm.gamma)
    kernel = Kernel(svm.kernel, gamma, svm.degree, float(svm.coef0))
    if issparse(features) and _wants_matrix(svm, rows, targets):
        with config_context(assume_finite=True):
            fitted = clone(svm).set_params(kernel="precomputed").fit(kernel(rows, rows), targets)
    else:
        fitted = clone(svm).set_params(cache_size=_CACHE_MB).fit(features, targets)
    weights = csr_array(fitted.dual_coef_).toarray()[0]
    return KernelMachine(kernel, rows[fitted.support_], weights, float(fitted.intercept_[0]))


def _wants_matrix(svm: Any, rows: csr_array, targets: ArrayLike) -> bool:
    """Whether the kernel matrix fits, and the solver would read enough of it to repay its memory.

    It reads little for many draws from a few rows, or for a large set with one rare class.
    """
    size = rows.shape[0]
    repeats = len(np.unique(rows @ np.arange(rows.shape[1]))) < min(size / 10, 1000)
    rare = is_classifier(svm) and np.unique_counts(targets).counts.min() < _RARE * size
    return size <= (_MOST_WITH_A_RARE_CLASS if rare else MOST_PRECOMPUTED) and not repeats


def _scale_gamma(rows: csr_array) -> float:
    cells = rows.shape[0] * rows.shape[1]
    variance = rows.data @ rows.data / cells - (rows.data.sum() / cells) ** 2
    return float(1 / (rows.shape[1] * variance)) if variance > 0 else 1.0
