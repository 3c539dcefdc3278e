"""Everything that can change a score, and the profiles that set it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypedDict

from evalkit.errors import InputError, check_choice, check_whole
from evalkit.rouge.pooling import MULTI_MODEL
from evalkit.scoring.metrics import (
    DEFAULT_METRICS,
    PYRAMID_METRICS,
    measures_of,
    metric_names,
    rouge_metrics,
)
from evalkit.text.analysis import Analysis

PROFILES: dict[str, dict[str, Any]] = {
    "default": {},
    "rouge155": {"sentences": "lines"},
    "rouge-score": {"sentences": "lines", "stem": False, "multi_model": "best-f"},
}
MOST_RESAMPLES = 100_000


class Options(TypedDict, total=False):
    """The keywords that set a `Settings`. None leaves the profile's value."""

    metrics: str | Iterable[str] | None
    profile: str | None
    stem: bool | None
    stopwords: str | None
    max_words: int | None
    max_bytes: int | None
    multi_model: str | None
    sentences: str | None
    jackknife: bool | None
    threshold: float | None
    embeddings: str | os.PathLike[str] | None
    resamples: int | None
    seed: int | None
    signature: str | None


@dataclass(frozen=True)
class Settings:
    metrics: tuple[str, ...] = DEFAULT_METRICS
    profile: str = "default"
    stem: bool = True
    stopwords: str = "keep"
    max_words: int | None = None
    max_bytes: int | None = None
    multi_model: str = "pooled"
    sentences: str = "auto"
    jackknife: bool = False
    pyramids: str | None = None  # `given` or `auto`
    threshold: float = 0.9  # AutoPan's
    embeddings: str | None = None  # SoftPan's neural model
    resamples: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("stopwords", self.stopwords, ("keep", "drop"))
        check_choice("multi-model", self.multi_model, MULTI_MODEL)
        check_choice("sentences", self.sentences, ("auto", "lines", "split"))
        for name in ("stem", "jackknife"):
            if getattr(self, name) not in (True, False):
                raise InputError(f"{name} is {getattr(self, name)!r}: give True or False")
        for name in ("max_words", "max_bytes"):
            if getattr(self, name) is not None:
                check_whole(name, getattr(self, name), 1, 10**9)
        check_whole("resamples", self.resamples, 0, MOST_RESAMPLES)
        check_whole("seed", self.seed, 0, 2**64)
        if self.max_words and self.max_bytes:
            raise InputError("max-words and max-bytes are both given: choose one limit")
        if not (isinstance(self.threshold, Real) and 0 < self.threshold <= 1):
            raise InputError(f"threshold is {self.threshold!r}: give a share above 0, up to 1")
        if self.pyramid_metrics and not self.pyramids:
            raise InputError(f"{self.pyramid_metrics[0]} needs pyramids: give --pyramids")
        if self.embeddings and "softpan" not in self.metrics:
            raise InputError("embeddings serve softpan alone: give --pyramids, and score softpan")

    @property
    def analysis(self) -> Analysis:
        stemmer = "nltk" if self.profile == "rouge-score" else "rouge155"
        return Analysis(
            "unicode" if self.profile == "default" else self.profile,
            stemmer if self.stem else None,
            self.stopwords == "drop",
            self.sentences,
            self.max_words,
            self.max_bytes,
        )

    @property
    def pyramid_metrics(self) -> tuple[str, ...]:
        return tuple(name for name in self.metrics if name in PYRAMID_METRICS)

    @property
    def measures(self) -> tuple[str, ...]:
        return tuple(measure for name in self.metrics for measure in measures_of(name))


def settings_from(given: dict[str, Any], pyramids: str | None, has_models: bool) -> Settings:
    """The profile with these changes. Pyramids add their metrics unless some are named."""
    profile = given.get("profile", "default")
    check_choice("profile", profile, PROFILES)
    metrics = metric_names(given.get("metrics", DEFAULT_METRICS if has_models else PYRAMID_METRICS))
    if pyramids and not set(metrics) & set(PYRAMID_METRICS):
        metrics = metric_names(metrics + PYRAMID_METRICS)
    if not has_models and pyramids != "given":
        raise InputError("there is nothing to score against: give --models")
    if not has_models and (needy := rouge_metrics(metrics)):
        raise InputError(f"{needy[0].name} needs models: give --models, or only pyramid metrics")
    values: dict[str, Any] = {"metrics": metrics, "pyramids": pyramids}
    return Settings(**PROFILES[profile] | given | values)
