"""Everything that can change a score, and the profiles that set it."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, TypedDict

from evalkit.campaign import Input
from evalkit.errors import InputError, check_choice, check_whole
from evalkit.metrics.protocol import Measure, Metric
from evalkit.metrics.table import DEFAULTS, Metrics, build, named
from evalkit.rouge.pooling import MULTI_MODEL
from evalkit.stats.means import check_resampling
from evalkit.text.analysis import Analysis
from evalkit.text.languages import is_english
lazy from evalkit.neural.checkpoints import CACHE_ONLY, DEVICES

PROFILES: dict[str, dict[str, Any]] = {
    "default": {},
    "rouge155": {"sentences": "lines"},
    "rouge-score": {"sentences": "lines", "stem": False, "multi_model": "best-f"},
}


class Options(TypedDict, total=False):
    """The keywords that set a `Settings`. None leaves the profile's value."""

    metrics: Metrics | None
    profile: str | None
    stem: bool | None
    stopwords: str | None
    max_words: int | None
    max_bytes: int | None
    multi_model: str | None
    sentences: str | None
    language: str | None
    segmented: bool | None
    strip_preambles: bool | None
    jackknife: bool | None
    threshold: float | None
    embeddings: str | os.PathLike[str] | None
    checker: Any
    device: str | None
    resamples: int | None
    seed: int | None
    signature: str | None


@dataclass(frozen=True)
class Settings:
    metrics: tuple[str, ...] = DEFAULTS["models"]
    own: Mapping[str, object] = field(default_factory=dict)  # those given as objects, by name
    profile: str = "default"
    stem: bool = True
    stopwords: str = "keep"
    max_words: int | None = None
    max_bytes: int | None = None
    multi_model: str = "pooled"
    sentences: str = "auto"
    language: str | None = None
    segmented: bool = False
    strip_preambles: bool = False
    jackknife: bool = False
    parsed: bool = False  # the texts are Basic Elements already
    pyramids: str | None = None  # `given` or `auto`
    threshold: float = 0.9  # AutoPan's
    embeddings: str | None = None  # SoftPan's checkpoint
    checker: Any = None  # a checkpoint or a function that judges entailment
    device: str = "auto"
    resamples: int = 1000
    seed: int = 0
    intervals: str | None = None  # `percentile`, which only a signature of 0.1.0 asks for

    def __post_init__(self) -> None:
        check_choice("stopwords", self.stopwords, ("keep", "drop"))
        check_choice("multi-model", self.multi_model, MULTI_MODEL)
        check_choice("sentences", self.sentences, ("auto", "lines", "split"))
        if self.device != "auto" and self.device != CACHE_ONLY:
            check_choice("device", self.device, DEVICES)
        for name in ("stem", "segmented", "strip_preambles", "jackknife"):
            if getattr(self, name) not in (True, False):
                raise InputError(f"{name} is {getattr(self, name)!r}: give True or False")
        for name in ("max_words", "max_bytes"):
            if getattr(self, name) is not None:
                check_whole(name, getattr(self, name), 1, 10**9)
        if self.profile != "default" and (self.segmented or not is_english(self.language)):
            raise InputError(
                f"the profile {self.profile} reads only ASCII letters, as English: leave out "
                f"--profile, or {'--segmented' if self.segmented else '--language'}"
            )
        check_resampling(self.resamples, self.seed)
        if self.max_words and self.max_bytes:
            raise InputError("max-words and max-bytes are both given: choose one limit")
        if not (isinstance(self.threshold, Real) and 0 < self.threshold <= 1):
            raise InputError(f"threshold is {self.threshold!r}: give a share above 0, up to 1")

    @cached_property
    def analysis(self) -> Analysis:
        stemmer = "nltk" if self.profile == "rouge-score" else "rouge155"
        tokenizer = "segmented" if self.segmented else "unicode"
        return Analysis(
            tokenizer if self.profile == "default" else self.profile,
            stemmer if self.stem else None,
            self.stopwords == "drop",
            self.sentences,
            self.max_words,
            self.max_bytes,
            self.language,
            self.strip_preambles,
        )

    @cached_property
    def objects(self) -> list[Metric]:
        """The objects that score `metrics`."""
        return build(self.metrics, self.own, self)

    @property
    def needs(self) -> set[Input]:
        return {*metric.needs for metric in self.objects}

    def needs_of(self, name: str) -> Collection[Input]:
        return build([name], self.own, self)[0].needs


def settings_from(given: Mapping[str, Any], inputs: Collection[Input]) -> Settings:
    """The profile with these changes. Pyramids add their metrics unless one is named."""
    check_choice("profile", profile := given.get("profile", "default"), PROFILES)
    metrics = given.get("metrics", [*DEFAULTS[one] for one in DEFAULTS if one in inputs])
    if "metrics" not in given and not metrics:
        raise InputError("there is nothing to score against: give --models or --sources")
    found = named(metrics)
    own = {name: item for name, item in found.items() if item is not None}
    settings = Settings(**{**PROFILES[profile], **given, "metrics": tuple(found), "own": own})
    if settings.pyramids and "pyramids" not in settings.needs:
        settings = replace(settings, metrics=settings.metrics + DEFAULTS["pyramids"])
    for lacking in sorted(settings.needs.difference(inputs)):
        name = next(name for name in settings.metrics if lacking in settings.needs_of(name))
        raise InputError(f"{name} needs {lacking}: give --{lacking}, or choose other metrics")
    if settings.pyramids == "auto" and "models" not in inputs:
        raise InputError("pyramids are built from the models: give --models")
    for option in ("embeddings", "checker"):
        if getattr(settings, option) and not any(getattr(m, option, 0) for m in settings.objects):
            raise InputError(f"none of {', '.join(settings.metrics)} uses --{option}: leave it out")
    return settings


def known_measure(column: str) -> Measure | None:
    """The built-in measure that a column of a table is, by its name."""
    for name in (column, column.rpartition("-")[0]):
        with suppress(InputError):  # as for rouge-0
            for metric in [] if ":" in name else build([name], {}, Settings()):
                if found := [measure for measure in metric.measures if measure.name == column]:
                    return found[0]
    return None
