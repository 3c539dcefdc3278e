"""In place of `rouge_score.rouge_scorer`. A target is a model, and a prediction is a peer."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from evalkit.compat import scoring, tokenizers
from evalkit.compat.scoring import Score
from evalkit.errors import InputError, check_choice
from evalkit.metrics import notices
from evalkit.readers.memory import check_text
from evalkit.rouge import single
from evalkit.rouge.engine import count_tokens
from evalkit.rouge.lcs import union_marks
from evalkit.rouge.matching import Overlap
from evalkit.rouge.pairs import pair_up
from evalkit.rouge.pooling import Counts, combine
from evalkit.rouge.variants import Variant
from evalkit.text.analysis import sentence_terms
from evalkit.text.batch import from_terms
from evalkit.text.sentences import sentence_per_line

_METRICS = {f"rouge{n}": Variant("n", n=n) for n in range(1, 10)} | {
    "rougeL": Variant("l-flat"),
    "rougeLsum": Variant("l"),
}


class RougeScorer(scoring.BaseScorer):
    """Scores `rouge1` to `rouge9`, `rougeL` and `rougeLsum`, with the numbers of `rouge_score`.

    `rougeLsum` takes each line for a sentence; `split_summaries` finds sentences with evalkit's
    splitter instead. A `tokenizer` replaces the default one, and its stemmer too.
    """

    def __init__(
        self,
        rouge_types: Iterable[str],
        use_stemmer: bool = False,
        split_summaries: bool = False,
        tokenizer: tokenizers.Tokenizer | None = None,
    ) -> None:
        self.rouge_types = rouge_types
        self._tokenizer = tokenizer or tokenizers.DefaultTokenizer(use_stemmer)
        self._split_summaries = split_summaries

    def score(self, target: str | bytes, prediction: str | bytes) -> dict[str, Score]:
        """Each type's precision, recall and F."""
        return self._score([_text(prediction, "prediction"), _text(target, "target")])

    def score_multi(
        self, targets: Iterable[str | bytes], prediction: str | bytes
    ) -> dict[str, Score]:
        """For each type, the score against the target with the best F; the first on a tie."""
        several = [targets] if isinstance(targets, str | bytes) else targets
        models = [_text(target, "target") for target in several]
        if not models:
            raise InputError("targets is empty: give at least one")
        return self._score([_text(prediction, "prediction"), *models])

    def _score(self, texts: list[str]) -> dict[str, Score]:
        """The first text is the peer, and the others are its models."""
        names = tuple(self.rouge_types)
        metrics = variants(names)
        by_sentence = texts
        if self._split_summaries and "rougeLsum" in names:
            by_sentence = list(map(sentence_per_line, texts))
        short = max(map(len, texts)) <= single.MOST_CHARACTERS
        if type(self._tokenizer) is tokenizers.DefaultTokenizer:
            analysis = self._tokenizer.analysis
            if found := list(notices.misread(texts, analysis)):
                notices.notify_doubts((d, "a target" if at else "a prediction") for d, at in found)
            counts = _count(
                [sentence_terms(text, analysis) for text in by_sentence], metrics, short
            )
        else:
            counts = self._count_custom(texts, by_sentence, metrics, short)
        scores = {}
        for name, by_model in zip(names, counts, strict=True):
            recall, precision, f = combine(by_model, "best-f")
            scores[name] = Score(precision, recall, f)
        return scores

    def _count_custom(
        self, texts: list[str], by_sentence: list[str], metrics: list[Variant], short: bool
    ) -> list[Sequence[Counts]]:
        """Another tokenizer may find other tokens in a whole text than in its sentences."""
        tokenize = self._tokenizer.tokenize
        counts: dict[Variant, Sequence[Counts]] = {}
        if flat := [metric for metric in metrics if not metric.needs_sentences]:
            terms = [[list(tokenize(text))] for text in texts]
            counts.update(zip(flat, _count(terms, flat, short), strict=True))
        if union := [metric for metric in metrics if metric.needs_sentences]:
            terms = [
                [tokens for line in text.split("\n") if line and (tokens := list(tokenize(line)))]
                for text in by_sentence
            ]
            counts.update(zip(union, _count(terms, union, short), strict=True))
        return [counts[metric] for metric in metrics]


def lcs_ind(ref: Sequence[str], can: Sequence[str]) -> list[int]:
    """The indices of the tokens of `ref` that are on its longest common subsequence with `can`."""
    overlap = Overlap(from_terms([[ref], [can]]), pair_up(np.array([1]), np.array([1])))
    return sorted(union_marks(overlap)[1].tolist())


@lru_cache(maxsize=64)
def variants(names: tuple[str, ...]) -> list[Variant]:
    for name in names:
        check_choice("rouge type", name, _METRICS)
    return [_METRICS[name] for name in names]


def _text(text: str | bytes, what: str) -> str:
    return text.decode() if isinstance(text, bytes) else check_text(text, what)


def _count(
    texts: Sequence[single.Sentences], metrics: list[Variant], short: bool
) -> list[Sequence[Counts]]:
    """For each metric, the counts of the first text against each of the others."""
    peer, *models = texts
    if short:
        by_model = [single.ModelMasks(model).count(peer, metrics) for model in models]
        return list(zip(*by_model, strict=True))
    pairs = pair_up(np.array([len(models)]), np.array([1]))
    counts = count_tokens(from_terms([*models, peer]), pairs, metrics)
    return [list(zip(*(part.tolist() for part in one), strict=True)) for one in counts]
