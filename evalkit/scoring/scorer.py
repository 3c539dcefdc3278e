"""Scoring one peer at a time: `evalkit.score_one`, and a `Scorer` that prepares its topic once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Unpack

from evalkit.campaign import Input, TopicView
from evalkit.errors import InputError
from evalkit.readers.memory import one_text, topic_models
from evalkit.rouge.elements import are_elements
from evalkit.scoring.settings import Options, Settings
from evalkit.scoring.signature import pyramids_kind, resolve, signature_of
lazy from evalkit.readers.campaigns import read_candidates
lazy from evalkit.readers.pyramids import load_pyramids
lazy from evalkit.scoring.batch import TopicModels, TopicPyramid, score_campaign
lazy from evalkit.scoring.scores import Scores


@dataclass(frozen=True)
class _Plan:
    """Settings, with all that follows from them worked out once."""

    settings: Settings
    prepare: Any  # the fast path, where one object scores all the metrics and has one
    measures: list[str]


def _plan(
    options: tuple[tuple[str, Any], ...],
    has_models: bool,
    has_sources: bool,
    pyramids: str | None,
    parsed: bool,
) -> _Plan:
    has: dict[Input, object] = {"models": has_models, "sources": has_sources, "pyramids": pyramids}
    settings = resolve(dict(options), [name for name in has if has[name]], pyramids, parsed)
    metric, *others = settings.objects
    prepare = None if others else getattr(metric, "prepare", None)
    return _Plan(settings, prepare, [measure.name for measure in metric.measures])


_remembered_plan = lru_cache(maxsize=64)(_plan)


class Scorer:
    """Scores any number of peers on one topic, whose texts it prepares once.

    It serves rewards and reranking. The other keywords are those of `evalkit.score`.

    Args:
        models: One text, several, or `{author: text}`.
        sources: One text, several, or `{name: text}`.
        pyramids: `"auto"`, a `Pyramid`, the path of one, or a list of SCUs.
    """

    def __init__(
        self,
        *,
        models: TopicModels | None = None,
        sources: TopicModels | None = None,
        pyramids: TopicPyramid | None = None,
        **options: Unpack[Options],
    ) -> None:
        if isinstance(metrics := options.get("metrics"), Iterable) and not isinstance(metrics, str):
            options["metrics"] = tuple(metrics)
        kind = pyramids_kind(pyramids)
        self._pyramids = load_pyramids(pyramids) if kind == "given" else None
        if self._pyramids is not None and len(self._pyramids) != 1:
            raise InputError("`pyramids` holds several pyramids: give this topic's alone")
        self._models, self._sources = _texts(models, "models"), _texts(sources, "sources")
        parsed = models is not None and are_elements(self._models[0])
        asked = tuple(options.items()), models is not None, sources is not None, kind, parsed
        try:
            self._plan = plan = _remembered_plan(*asked)
        except TypeError:  # a user's own metric or checker need not be hashable
            self._plan = plan = _plan(*asked)
        self._quick = plan.prepare and plan.prepare(
            TopicView("1", (), (), (), self._models, (), self._sources)
        )

    @property
    def signature(self) -> str:
        """Every setting that can change a score."""
        return signature_of(self._plan.settings)

    def score(self, peer: str) -> dict[str, float]:
        """Each measure's value for one peer."""
        one_text(peer, "peer")
        if self._quick and (values := self._quick(peer)) is not None:
            return dict(zip(self._plan.measures, values, strict=True))
        return {name: values.item() for name, values in self.score_many([peer]).columns.items()}

    def score_many(self, peers: Iterable[str]) -> Scores:
        """Score candidates in one batch, as the systems `1`, `2`, ... of one topic."""
        topic = next(iter(self._pyramids or ["1"]))
        campaign = read_candidates(topic, peers, self._models, self._sources)
        return score_campaign(replace(campaign, pyramids=self._pyramids), self._plan.settings)


def _texts(given: TopicModels | None, kind: str) -> list[str]:
    return [] if given is None else [text for _, text in topic_models(given, kind)]


def score_one(
    *,
    peer: str,
    models: TopicModels | None = None,
    sources: TopicModels | None = None,
    pyramids: TopicPyramid | None = None,
    **options: Unpack[Options],
) -> dict[str, float]:
    """Score one peer against its models (also called references) and sources.

    The result is `{measure: value}`, and the keywords are those of `Scorer`. When there are many
    peers, `evalkit.score` is several times faster for each.
    """
    return Scorer(models=models, sources=sources, pyramids=pyramids, **options).score(peer)
