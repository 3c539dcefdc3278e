import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array
from sklearn.svm import SVC, SVR

from summarizers import svm
from summarizers.svm import fit_svm


def problem(size, seed=0):
    """Sparse rows with a few common features, as text has."""
    random = np.random.default_rng(seed)
    rows = random_array((size, 300), density=0.02, rng=random).toarray()
    rows[:, :3] = random.random((size, 3)) * (random.random((size, 3)) < 0.5)
    return csr_array(rows), rows[:, :20].sum(axis=1) + random.normal(0, 0.2, size)


def plain(learner, rows, y, test):
    learner.fit(rows, y)
    return getattr(learner, "decision_function", learner.predict)(test)


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("learner", [SVR(), SVC(), SVC(kernel="poly", degree=2, coef0=1)], ids=str)
def test_decisions_equal_scikit_learns(learner, dense):
    (rows, y), (test, _) = problem(300), problem(50, seed=1)
    y = y > 1 if isinstance(learner, SVC) else y
    rows, test = (rows.toarray(), test.toarray()) if dense else (rows, test)
    ours = fit_svm(learner, rows, y).decide(test)
    assert ours == pytest.approx(plain(learner, rows, y, test), abs=1e-8)


@pytest.mark.parametrize(
    "learner", [SVR(), SVR(C=0.01), SVR(epsilon=9), SVC(), SVC(C=0.01), SVC(C=20)], ids=str
)
def test_many_rows_give_scikit_learns_decisions_too(learner, monkeypatch):
    monkeypatch.setattr(svm, "MOST_PRECOMPUTED", 10)
    (rows, y), (test, _) = problem(300), problem(50, seed=9)
    y = y > 1 if isinstance(learner, SVC) else y
    ours = fit_svm(learner, rows, y).decide(test)
    assert ours == pytest.approx(plain(learner, rows, y, test), abs=1e-8)


@pytest.mark.parametrize(
    ("limit", "above"), [("MOST_PRECOMPUTED", 0.5), ("_MOST_WITH_A_RARE_CLASS", 0.98)]
)
def test_many_rows_need_no_kernel_matrix(limit, above, monkeypatch):
    monkeypatch.setattr(svm, limit, 200)
    rows, y = problem(2000)
    tracemalloc.start()
    fit_svm(SVC(), rows, y > np.quantile(y, above))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 2000  # an eighth of the matrix
