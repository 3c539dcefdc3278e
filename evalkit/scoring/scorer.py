"""Scoring one peer at a time: `evalkit.score_one`, and a `Scorer` that prepares its models once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Unpack

from evalkit.errors import InputError
from evalkit.metrics import notices
from evalkit.readers.memory import check_text, topic_models
from evalkit.rouge import single
from evalkit.rouge.metrics import Metric
from evalkit.rouge.pooling import combine
from evalkit.scoring.metrics import rouge_metrics
from evalkit.scoring.settings import Options, Settings
from evalkit.scoring.signature import resolve, signature_of
from evalkit.text.analysis import Analysis, sentence_terms
lazy from evalkit.readers.campaigns import read_candidates
lazy from evalkit.scoring.batch import (
    TopicModels,
    TopicPyramid,
    load_pyramids,
    pyramids_kind,
    score_campaign,
)
lazy from evalkit.scoring.scores import Scores

_MOST_MODELS = 32  # with more, the batch engine is faster even for one peer


@dataclass(frozen=True)
class _Plan:
    """Settings, with all that follows from them worked out once."""

    settings: Settings
    analysis: Analysis
    metrics: list[Metric]
    measures: tuple[str, ...]
    is_quick: bool


@lru_cache(maxsize=64)
def _plan(options: tuple[tuple[str, Any], ...], pyramids: str | None, has_models: bool) -> _Plan:
    settings = resolve(dict(options), pyramids, has_models)
    metrics, analysis = rouge_metrics(settings.metrics), settings.analysis
    by_sentence = any(metric.needs_sentences for metric in metrics)
    is_quick = (
        not settings.pyramids
        and all(map(single.supports, metrics))
        and not (by_sentence and analysis.cuts_sentences_alone)
    )
    analysis = analysis if by_sentence else replace(analysis, sentences="lines")
    return _Plan(settings, analysis, metrics, settings.measures, is_quick)


class Scorer:
    """Scores any number of peers against one topic's models, which it prepares once.

    For rewards and reranking. `models` is one text, several, or `{author: text}`. `pyramids` is
    `"auto"`, a `Pyramid`, the path of one or a list of SCUs. The other keywords are those of
    `evalkit.score`.
    """

    def __init__(
        self,
        *,
        models: TopicModels | None = None,
        pyramids: TopicPyramid | None = None,
        **options: Unpack[Options],
    ) -> None:
        if not isinstance(metrics := options.get("metrics"), str | None):
            options["metrics"] = tuple(metrics)
        kind, self._pyramids = None, None
        if pyramids is not None:
            kind, self._pyramids = pyramids_kind(pyramids), load_pyramids(pyramids)
            if self._pyramids is not None and len(self._pyramids) != 1:
                raise InputError("`pyramids` holds several pyramids: give this topic's alone")
        self._plan = plan = _plan(tuple(options.items()), kind, models is not None)
        if isinstance(models, str):
            self._texts = [models]
        else:
            self._texts = (
                [] if models is None else [text for _, text in topic_models(models, "models")]
            )
        self._models: list[single.ModelMasks] = []
        few = plan.is_quick and len(self._texts) <= _MOST_MODELS
        if few and max(map(len, self._texts)) <= single.MOST_CHARACTERS:
            for at, text in enumerate(self._texts, 1):
                if (terms := self._terms(text, f"model {at}")) is not None:
                    self._models.append(single.ModelMasks(terms))
            if not self._models:
                raise InputError(notices.no_usable_model("the topic"))
            if len(self._models) < len(self._texts):
                wordless = [
                    at for at, text in enumerate(self._texts, 1) if notices.is_wordless(text)
                ]
                notices.notify_doubts((notices.WORDLESS_MODEL, f"model {at}") for at in wordless)

    @property
    def signature(self) -> str:
        return signature_of(self._plan.settings)

    def score(self, peer: str) -> dict[str, float]:
        """Each measure's value for one peer."""
        plan, settings = self._plan, self._plan.settings
        if len(check_text(peer, "peer")) > single.MOST_CHARACTERS or not self._models:
            values = self.score_many([peer]).values.ravel().tolist()
        else:
            if (terms := self._terms(peer, "the peer")) is None:
                notices.notify_doubts([(notices.EMPTY_PEER, "the peer")])
            by_model = [model.count(terms or [], plan.metrics) for model in self._models]
            values = []
            for metric, *counts in zip(plan.metrics, *by_model, strict=True):
                values += combine(counts, settings.multi_model, metric.weight, settings.jackknife)
        return dict(zip(plan.measures, values, strict=True))

    def score_many(self, peers: Iterable[str]) -> Scores:
        """Score candidates in one batch, as the systems `1`, `2`, ... of one topic."""
        topic = next(iter(self._pyramids or ["1"]))
        campaign = read_candidates(topic, peers, self._texts)
        return score_campaign(campaign, self._plan.settings, self._pyramids)

    def _terms(self, text: str, name: str) -> list[list[str]] | None:
        """A text's sentences of terms, or None if it has no words."""
        analysis = self._plan.analysis
        if analysis.tokenizer != "unicode" and ("<" in text or not text.isascii()):
            notices.notify_doubts((doubt, name) for doubt, _ in notices.misread([text], analysis))
        terms = sentence_terms(text, analysis)
        return terms if terms or not notices.is_wordless(text) else None


def score_one(
    *,
    peer: str,
    models: TopicModels | None = None,
    pyramids: TopicPyramid | None = None,
    **options: Unpack[Options],
) -> dict[str, float]:
    """Score one peer against its models (also called references): `{measure: value}`.

    `models` is one text, several, or `{author: text}`. The other keywords are those of
    `evalkit.score`, which is several times faster for each pair when there are many.
    """
    return Scorer(models=models, pyramids=pyramids, **options).score(peer)
