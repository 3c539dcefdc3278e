"""The longest common subsequence, a whole column of its table at a time.

Bit i stands for word i of a model. Each word of a peer comes as a mask of the model's equal words.
A column has a 0 bit wherever the LCS grows (Crochemore et al., 2001; Hyyrö, 2004). The same code
runs on Python integers and on arrays that hold many comparisons side by side.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

Bits = Any  # a Python integer, or an array of unsigned integers or of Python integers

LIMB = 63  # bits in each 64-bit part of a long mask; the last bit holds the carry


def carry(total: Bits) -> None:
    """Complete the sums in an array whose columns are limbs."""
    for limb in range(1, total.shape[1]):
        total[:, limb] += total[:, limb - 1] >> LIMB


def columns(
    masks: Iterable[Bits], full: Bits, finish: Callable[[Bits], None] | None = None
) -> Iterable[Bits]:
    """The column after each word. `finish` completes a sum that is spread over several integers."""
    column = full
    for mask in masks:
        matched = column & mask
        total = column + matched
        if finish:
            finish(total)
        total |= column - matched
        total &= full
        yield (column := total)


def trace_back(masks: Sequence[Bits], full: Bits, smear: Callable[[Bits], Bits]) -> Bits:
    """The model's words on the LCS that ROUGE-1.5.5 and `rouge-score` choose.

    In each column, from the last, their walk climbs to the nearest row that matches or in which
    the LCS grows, and takes the word if it matches. `smear` sets all bits below the highest.
    """
    marks, ahead = full ^ full, full
    for mask, column in zip(masks[::-1], [*columns(masks, full)][::-1], strict=True):
        ahead = smear((mask | ~column) & ahead)
        taken = ahead & ~(ahead >> 1) & mask
        marks |= taken
        ahead ^= taken
    return marks
