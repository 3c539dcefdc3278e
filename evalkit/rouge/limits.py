"""The sizes past which the engine refuses a text, before it starts on the slow part."""

from collections.abc import Sequence

import numpy as np

from evalkit.errors import InputError
from evalkit.rouge.pairs import Pairs
from evalkit.rouge.variants import Variant
from evalkit.text.batch import Tokens

MOST_CHARACTERS = 2_000_000
MOST_WORDS = 200_000
MOST_SKIP_BIGRAMS = 50_000_000
MOST_WITH_ONE_WORD = 25_000_000  # skip-bigrams of a topic, which must be in memory together
# The words of a model's sentence times those of a peer's: a table that the trace-back keeps.
MOST_CELLS = {"l": 1_000_000_000, "w": 100_000_000}
# The sentences of a model times those of a peer.
MOST_SENTENCE_PAIRS = {"l": 1_000_000_000, "w": 25_000_000}
# The words of a model times those of a peer: the time that all their sentences take.
MOST_WEIGHTED_CELLS = 2_500_000_000


class TextError(InputError):
    """Something is wrong with one text of a batch. The caller knows its name."""

    def __init__(self, text: int, problem: str) -> None:
        super().__init__(text, problem)
        self.text, self.problem = text, problem

    def __str__(self) -> str:
        return f"a text {self.problem}"


def check_sizes(tokens: Tokens, pairs: Pairs, metrics: Sequence[Variant]) -> None:
    longest = int(tokens.lengths.argmax())
    words = int(tokens.lengths[longest])
    if words > MOST_WORDS:
        raise TextError(longest, f"has {words:,} words, past the limit of {MOST_WORDS:,}: cut it")
    for metric in metrics:
        if metric.kind in ("s", "su"):
            reach = words // 2 if metric.gap is None else min(metric.gap + 1, words // 2)
            if words * reach > MOST_SKIP_BIGRAMS:
                problem = f"has more than {MOST_SKIP_BIGRAMS:,} skip-bigrams under {metric.name}"
                raise TextError(longest, f"{problem}: choose a smaller gap")
        if metric.needs_sentences and words * words > MOST_SENTENCE_PAIRS[metric.kind]:
            _check_tables(tokens, pairs, metric)


def _check_tables(tokens: Tokens, pairs: Pairs, metric: Variant) -> None:
    longest = np.zeros_like(tokens.lengths)
    np.maximum.at(longest, tokens.sentence_texts, np.diff(tokens.sentence_starts))
    sentences = np.bincount(tokens.sentence_texts, minlength=len(longest))
    checks = [
        (longest, MOST_CELLS[metric.kind], "words in a sentence", "put a sentence on each line"),
        (sentences, MOST_SENTENCE_PAIRS[metric.kind], "sentences", "cut them"),
    ]
    if metric.kind == "w":
        checks.append((tokens.lengths, MOST_WEIGHTED_CELLS, "words", "cut them"))
    for sizes, limit, what, cure in checks:
        for pair in np.flatnonzero(sizes[pairs.peer] * sizes[pairs.model] > limit)[:1]:
            peer, model = int(pairs.peer[pair]), int(pairs.model[pair])
            raise TextError(
                peer,
                f"and its model have {sizes[peer]:,} and {sizes[model]:,} {what}, whose "
                f"product is past the limit of {limit:,} for {metric.name}: {cure}",
            )
