"""From a checker's answers to the probability that people find a claim supported."""

from collections.abc import Sequence

import numpy as np
lazy from scipy.special import expit, logit

from evalkit.arrays import Bools, Floats
from evalkit.faithfulness.checking import SURE, Inquiry

THRESHOLD = 0.7  # the probability from which a claim counts as supported

# Of `features`, for the default checker: see `python -m benchmarks.quality.faithfulness fit`.
WEIGHTS = (0.78, 0.38, -0.8, -1.86, 0.37)
_SUREST = 1e-5  # no answer counts as nearer than this to 0 or 1


def pooled(answers: Floats) -> Floats:
    """A checkpoint's two answers as one, by their mean log odds: a wide passage can fool it."""
    mean: Floats = expit(logit(answers.clip(_SUREST, 1 - _SUREST)).mean(axis=0))
    return mean


def features(questions: Sequence[Inquiry], answers: Floats) -> Floats:
    """A row for each claim: 1, the checker's log odds, new words, any new number, and length.

    The checker counts for less as a claim has more new words, since it then rejects much that
    people accept.
    """
    odds = logit(pooled(answers))
    new_words = np.log1p([one.new_words for one in questions])
    new_number = [bool(one.numbers) for one in questions]
    length = np.log([one.words for one in questions])
    ones = np.ones(len(questions))
    return np.column_stack([ones, odds / (1 + new_words), new_words, new_number, length])


def are_certain(questions: Sequence[Inquiry], answers: Floats) -> Bools:
    """Whether each is a copied sentence, or a quotation that the checker accepts at once."""
    return np.array(
        [
            one.is_copy or (one.is_quote and first >= SURE)
            for one, first in zip(questions, answers[0], strict=True)
        ],
        bool,
    )


def calibrated(
    questions: Sequence[Inquiry], answers: Floats, weights: Sequence[float] = WEIGHTS
) -> Floats:
    """The probability of each claim, given the default checker's answers."""
    blended: Floats = expit(features(questions, answers) @ weights)
    return np.where(are_certain(questions, answers), 1, blended)
