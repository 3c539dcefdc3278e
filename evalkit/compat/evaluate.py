"""In place of Hugging Face's `evaluate.load("rouge").compute`."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from types import SimpleNamespace
from typing import Any

import numpy as np

from evalkit.arrays import Floats, offsets, portions
from evalkit.compat.rouge_scorer import RougeScorer, variants
from evalkit.compat.tokenizers import DefaultTokenizer
from evalkit.errors import InputError, notify
from evalkit.metrics import notices
from evalkit.readers.lookalikes import are_tokens
from evalkit.readers.memory import as_list, text_list
from evalkit.rouge.engine import count
from evalkit.rouge.limits import TextError
from evalkit.rouge.pairs import pair_up
from evalkit.rouge.pooling import measures

_TYPES = ("rouge1", "rouge2", "rougeL", "rougeLsum")
_CHUNK = 1 << 20  # characters


def compute(
    *,
    predictions: Iterable[str],
    references: Iterable[str | Sequence[str]],
    rouge_types: Iterable[str] | None = None,
    use_aggregator: bool = True,
    use_stemmer: bool = False,
    tokenizer: Callable[[str], list[str]] | None = None,
) -> dict[str, Any]:
    """The mean F of each ROUGE type, with the numbers of `rouge_score`.

    The mean is exact, where `evaluate` gives the median of randomly resampled means.

    Args:
        predictions: The summaries to score.
        references: For each prediction a text, or a list of them, of which the best F counts.
        rouge_types: By default `rouge1`, `rouge2`, `rougeL` and `rougeLsum`.
        use_aggregator: If false, each type has a list with every prediction's F.
        use_stemmer: Whether to stem words with Porter's algorithm.
        tokenizer: A function from a text to its tokens, in place of the default and its stemmer.
    """
    peers, given = text_list(predictions, "predictions"), as_list(references, "references")
    if not peers or len(peers) != len(given):
        raise InputError(
            f"there are {len(peers):,} predictions and {len(given):,} references: give the same "
            "number, and at least one"
        )
    models = [
        [each] if isinstance(each, str) else _several(each, at) for at, each in enumerate(given)
    ]
    names = (rouge_types,) if isinstance(rouge_types, str) else tuple(rouge_types or _TYPES)
    if tokenizer is None:
        sizes = [
            len(peer) + sum(map(len, own)) + 16 for peer, own in zip(peers, models, strict=True)
        ]
        chunks = portions(np.array(sizes), _CHUNK)
        table = np.hstack([_best_f(peers[at], models[at], names, use_stemmer) for at in chunks])
    else:
        scorer = RougeScorer(names, tokenizer=SimpleNamespace(tokenize=tokenizer))  # type: ignore[arg-type]
        scores = list(map(scorer.score_multi, models, peers, strict=True))
        table = np.array([[each[name].fmeasure for each in scores] for name in names])
    return dict(zip(names, (table.mean(axis=1) if use_aggregator else table).tolist(), strict=True))


def _several(references: object, at: int) -> list[str]:
    if not (texts := text_list(references, place := f"references[{at}]")):
        raise InputError(f"{place} is empty: give at least one text")
    if are_tokens(texts):
        notify("a list of references holds single words: if they are one text's tokens, join them")
    return texts


def _best_f(
    peers: list[str], models: list[list[str]], names: tuple[str, ...], use_stemmer: bool
) -> Floats:
    """Types by peers."""
    analysis, counts = DefaultTokenizer(use_stemmer).analysis, np.array(list(map(len, models)))
    texts = list(chain.from_iterable((*own, peer) for own, peer in zip(models, peers, strict=True)))
    pairs = pair_up(counts, np.ones_like(counts))
    kinds = {True: "a reference", False: "a prediction"}
    doubts = notices.misread(texts, analysis)
    notices.notify_doubts((doubt, kinds[bool(pairs.is_model[at])]) for doubt, at in doubts)
    try:
        counted, _ = count(texts, pairs, variants(names), analysis)
    except TextError as error:
        raise InputError(f"{kinds[bool(pairs.is_model[error.text])]} {error.problem}") from None
    every = np.array([measures(each)[2] for each in counted])
    best: Floats = np.maximum.reduceat(every, offsets(counts)[:-1], axis=1)
    return best
