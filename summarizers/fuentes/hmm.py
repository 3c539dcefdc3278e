"""CLASSY's hidden Markov model of which sentences of a document are in a summary.

The states form a chain: before the first summary sentence, the first, after the first, the second,
and so on. Odd states are summary sentences. The last pair repeats as often as a document needs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Bools, Floats

STATES = 8  # that emit, after the start


@dataclass(frozen=True)
class Hmm:
    entering: list[float]  # the chance that a summary sentence is next: at the start, then by state
    means: list[float]  # of the observation, outside the summary and in it
    deviation: float

    def posteriors(self, observed: Floats) -> Floats:
        """The probability that each sentence of a document is in the summary."""
        steps = np.zeros((STATES + 1, STATES))
        for state, chance in enumerate(self.entering, -1):
            steps[state, [_next(state, False), _next(state, True)]] = 1 - chance, chance
        means = np.resize(self.means, STATES)
        emitted = np.exp(-0.5 * ((observed[:, None] - means) / self.deviation) ** 2) + 1e-100
        forward, backward = np.empty_like(emitted), np.ones_like(emitted)
        reached = steps[-1]
        for at, chances in enumerate(emitted):
            forward[at] = reached * chances / (reached @ chances)
            reached = forward[at] @ steps[:-1]
        for at in range(len(emitted) - 1, 0, -1):
            ahead = steps[:-1] @ (emitted[at] * backward[at])
            backward[at - 1] = ahead / ahead.sum()
        both = forward * backward
        return np.asarray(both[:, 1::2].sum(axis=1) / both.sum(axis=1))


def _next(state: int, in_summary: bool) -> int:
    """The state after this one, where the start is -1."""
    following = state + state % 2 + in_summary
    return following - 2 if following >= STATES else following


def fit_hmm(observed: Sequence[Floats], labels: Sequence[Bools]) -> Hmm:
    """The most likely parameters, for documents whose summary sentences are known."""
    counts = np.ones((STATES + 1, 2))
    for document in labels:
        state = -1
        for in_summary in document.tolist():
            counts[state + 1, int(in_summary)] += 1
            state = _next(state, in_summary)
    values, classes = np.concatenate(observed), np.concatenate(labels).astype(int)
    means = np.bincount(classes, values, 2) / np.bincount(classes, minlength=2).clip(1)
    deviation = max(float(np.std(values - means[classes])), 0.01)
    entering = counts[:, 1] / counts.sum(axis=1)
    return Hmm(entering.round(4).tolist(), means.round(4).tolist(), round(deviation, 4))
