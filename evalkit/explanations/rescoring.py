"""The texts behind a table of scores, with the settings under which they give those scores."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign
from evalkit.errors import InputError, counted
from evalkit.explanations.explanation import Explanation
from evalkit.readers.campaigns import read_texts
from evalkit.scoring.batch import load_pyramids, pyramids_kind
from evalkit.scoring.gathering import ScoreTable
from evalkit.scoring.metrics import DEFAULT_METRICS, PYRAMID_METRICS, metric_names, rouge_metrics
from evalkit.scoring.settings import Options, Settings
from evalkit.scoring.signature import parse_signature, resolve
lazy from evalkit.readers.pyramids import check_pyramids
lazy from pyramid.scus import Pyramid

_READING = ("layout", "topic_field", "system_field", "text_field")
# How far a score may be off in a table with so many decimals. ROUGE-1.5.5 takes F from rounded
# figures, so its fifth decimal is not exact.
_ROUNDING = {3: 5.1e-4, 4: 5.1e-5}
_LEAST_ROUNDING = 2e-5


class TextOptions(Options, total=False):
    """The keywords of `evalkit.score` that say how to read and score texts."""

    layout: str | None
    topic_field: str | None
    system_field: str | None
    text_field: str | None


@dataclass(frozen=True)
class Evidence:
    campaign: Campaign
    settings: Settings
    pyramids: Mapping[str, Pyramid] | None

    def rows(self, topic: int) -> slice:
        """Those of the campaign's peers that are on a topic."""
        return slice(*self.campaign.peers.topic.searchsorted([topic, topic + 1]).tolist())


def read_evidence(
    peers: object,
    models: object | None,
    pyramids: Any,
    table: ScoreTable | None,
    options: Mapping[str, Any],
) -> Evidence:
    """Read the texts. The table's signature gives the settings, or else its columns the metrics."""
    if models is None and pyramids in (None, "auto"):
        raise InputError("there is nothing to match the peers with: give --models")
    asked = {name: value for name, value in options.items() if value is not None}
    reading = {name: asked.pop(name, None) for name in _READING}
    settings = _settings(asked, pyramids_kind(pyramids), table, models is not None)
    given = load_pyramids(pyramids)
    campaign = read_texts(peers, models, None, given or (), reading)
    if given is not None:
        check_pyramids(campaign.topics, given)
    return Evidence(campaign, settings, given)


def _settings(
    asked: dict[str, Any], kind: str | None, table: ScoreTable | None, has_models: bool
) -> Settings:
    """Which metrics to show is free, whatever a signature says: no other score depends on it."""
    named = metric_names(asked.pop("metrics")) if "metrics" in asked else ()
    if table is not None and table.signature:
        asked.setdefault("signature", table.signature)
    if "signature" in asked:
        signed = resolve(asked, parse_signature(asked["signature"])[0].get("pyramids"))
        known = signed.metrics
        kind = kind or ("auto" if signed.pyramids == "auto" and has_models else None)
    else:
        signed, known = resolve(asked, kind), _metrics_of(table.columns if table else ())
    for metric in rouge_metrics(named):
        if metric.kind == "be":
            raise InputError(f"{metric.name} counts a parser's output, not words: choose a ROUGE")
        if not has_models:
            raise InputError(f"{metric.name} needs models: give --models, or only pyramid metrics")
    by_models = tuple(metric.name for metric in rouge_metrics(known) if metric.kind != "be")
    metrics = named or (by_models or DEFAULT_METRICS) * has_models
    if kind and not set(metrics) & set(PYRAMID_METRICS):
        metrics += tuple(name for name in known if name in PYRAMID_METRICS) or PYRAMID_METRICS
    embeddings = signed.embeddings if "softpan" in metrics else None
    return replace(signed, metrics=metrics, pyramids=kind, embeddings=embeddings)


def _standard(column: str) -> str:
    """`ROUGE 2 R` and `rouge_2_r` are our `rouge-2-r`."""
    return re.sub(r"[\s_]+", "-", column.strip().lower())


def _metrics_of(columns: Iterable[str]) -> tuple[str, ...]:
    names = [re.sub("-[rpf]$", "", _standard(column)) for column in columns]
    return tuple(dict.fromkeys(n for n in names if n in PYRAMID_METRICS or rouge_metrics([n])))


def checkable(table: ScoreTable, settings: Settings) -> dict[str, str]:
    """The table's columns that these settings score, each with the name of its measure."""
    return {name: _standard(name) for name in table.columns if _standard(name) in settings.measures}


def check_scores(table: ScoreTable, explanations: Sequence[Explanation]) -> None:
    """Refuse to explain a table's scores by texts that have other scores. They are of one topic."""
    topic, settings = explanations[0].topic, explanations[0].settings
    row = {system: at for at, system in enumerate(table.systems)}
    cells = [row[one.system] for one in explanations], table.topics.index(topic)
    names = [f"system {one.system} on topic {topic}" for one in explanations]
    for column, measure in checkable(table, settings).items():
        ours = np.array([one.scores[measure] for one in explanations])
        check_same(table, column, table.columns[column][cells], ours, names)


def check_same(
    table: ScoreTable, measure: str, given: Floats, ours: Floats, names: Sequence[str]
) -> None:
    rounded = (
        allowed
        for decimals, allowed in _ROUNDING.items()
        if np.allclose(given, given.round(decimals), rtol=0, atol=1e-12, equal_nan=True)
    )
    near = np.abs(given - ours) <= next(rounded, _LEAST_ROUNDING)
    wrong = np.flatnonzero(~np.isnan(given) & ~near)
    if len(wrong):
        at, cure = wrong[0], "give the peers, models and pyramids that were scored"
        if not table.signature:
            cure += ", with that run's options or --signature (scores in JSON carry theirs)"
        more = f" (and {counted(len(wrong) - 1, 'more', 'more')} differ)" if len(wrong) > 1 else ""
        raise InputError(
            f"the texts do not give the scores in {table.name}: it has {measure} {given[at]:.5f} "
            f"for {names[at]}, and they give {ours[at]:.5f}{more}; {cure}"
        )
