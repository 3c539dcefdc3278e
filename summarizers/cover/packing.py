"""The coverage problem as an integer program, after Gillick and Favre (2009)."""

import numpy as np
from scipy.optimize import LinearConstraint, linprog, milp
from scipy.sparse import block_array, csr_array

from evalkit.arrays import Floats, Ints

_MOST_EXACT = 40  # rows, or all that the relaxation uses if that is more
# The search ends once no choice can earn 1% more. A limit in seconds would make the summary depend
# on the machine, and HiGHS's presolver writes to standard output.
_OPTIONS = {"mip_rel_gap": 0.01, "node_limit": 200, "presolve": False}


def maximise_coverage(
    held: csr_array, values: Floats, costs: Ints, rivals: csr_array, budget: int
) -> Ints:
    """The rows of `held`, a count of each column, that earn the most within the budget.

    The k-th occurrence of a column earns `values[k - 1]`, and no more than the one before. Each
    row of `rivals` marks rows of which one at most is taken. Of many rows, the relaxed problem
    picks those that could matter, and branch and bound then chooses among them.
    """
    rows = np.arange(len(costs))
    if len(rows) > _MOST_EXACT:
        gains, matrix, limits = _program(held, values, costs, rivals, budget)
        relaxed = linprog(-gains, matrix, limits, bounds=(0, 1))
        losses = relaxed.lower.marginals[rows]
        most = max(_MOST_EXACT, np.count_nonzero(relaxed.x[rows]))
        rows = np.sort(np.lexsort((losses.round(9), -relaxed.x[rows].round(9)))[:most])
    gains, matrix, limits = _program(held[rows], values, costs[rows], rivals[:, rows], budget)
    solved = milp(
        -gains,
        constraints=LinearConstraint(matrix, ub=limits),
        bounds=(0, 1),
        integrality=np.arange(len(gains)) < len(rows),
        options=_OPTIONS,
    )
    return np.asarray(rows[solved.x[: len(rows)] > 0.5])


def _program(
    held: csr_array, values: Floats, costs: Ints, rivals: csr_array, budget: int
) -> tuple[Floats, csr_array, Floats]:
    """Gains and constraints over a variable for each row, then for each occurrence of a column."""
    totals = held.sum(axis=0)
    alone = (held > 0).sum(axis=0) == 1  # such a column's value simply belongs to its row
    reached = np.arange(len(values))[:, None] < totals
    own = (held > 0) @ np.where(alone, (values * reached).sum(axis=0), 0)
    shared = np.flatnonzero(~alone & (totals > 0))
    levels, columns = np.nonzero((reached & (values > 0))[:, shared])
    counted = csr_array(
        (np.ones(len(columns)), (columns, np.arange(len(columns)))), (len(shared), len(columns))
    )
    rivals = rivals[rivals.sum(axis=1) > 1]
    matrix = block_array(
        [[-held[:, shared].T, counted], [rivals, None], [csr_array(costs[None]), None]]
    )
    limits = np.concatenate([np.zeros(len(shared)), np.ones(rivals.shape[0]), [budget]])
    return np.concatenate([own, values[levels, shared[columns]]]), matrix, limits
