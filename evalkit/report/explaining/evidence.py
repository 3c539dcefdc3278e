"""The texts behind a table of scores, with the settings under which they give those scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign
from evalkit.errors import InputError, counted, some
from evalkit.readers.campaigns import read_campaign
from evalkit.readers.score_tables import ScoreTable
from evalkit.report.explaining.explanation import Explanation
from evalkit.scoring.batch import load_pyramids, pyramids_kind
from evalkit.scoring.metrics import DEFAULT_METRICS, PYRAMID_METRICS, metric_names, rouge_metrics
from evalkit.scoring.settings import Options, Settings
from evalkit.scoring.signature import parse_signature, resolve

if TYPE_CHECKING:
    from pyramid.scus import Pyramid

_READING = ("layout", "topic_field", "system_field", "text_field")
_ROUNDING = 5.1e-4  # a table may have been saved with three decimals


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
    pyramids: "Mapping[str, Pyramid] | None"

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
    campaign = read_campaign(peers, models, topics=given, **reading)
    if given is not None and given.keys().isdisjoint(campaign.topics):
        raise InputError(
            f"no topic has a pyramid: the peers' topics are {some(campaign.topics)}, and the "
            f"pyramids' {some(given)}. Give them the same names"
        )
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


def _metrics_of(columns: Iterable[str]) -> tuple[str, ...]:
    names = [name[:-2] if name.endswith(("-r", "-p", "-f")) else name for name in columns]
    return tuple(dict.fromkeys(n for n in names if n in PYRAMID_METRICS or rouge_metrics([n])))


def check_scores(table: ScoreTable, explanations: Sequence[Explanation]) -> None:
    """Refuse to explain a table's scores by texts that have other scores. They are of one topic."""
    topic, settings = explanations[0].topic, explanations[0].settings
    row = {system: at for at, system in enumerate(table.systems)}
    rows, column = [row[one.system] for one in explanations], table.topics.index(topic)
    for measure in settings.measures:
        if measure in table.columns:
            ours = np.array([one.scores[measure] for one in explanations])
            names = [f"system {one.system} on topic {topic}" for one in explanations]
            check_same(table, measure, table.columns[measure][rows, column], ours, names)


def check_same(
    table: ScoreTable, measure: str, given: Floats, ours: Floats, names: Sequence[str]
) -> None:
    wrong = np.flatnonzero(~np.isnan(given) & ~(np.abs(given - ours) <= _ROUNDING))
    if len(wrong):
        at, cure = wrong[0], "give the peers, models and pyramids that were scored"
        if not table.signature:
            cure += ", with that run's options or --signature (scores in JSON carry theirs)"
        more = f" (and {counted(len(wrong) - 1, 'more', 'more')} differ)" if len(wrong) > 1 else ""
        raise InputError(
            f"the texts do not give the scores in {table.name}: it has {measure} {given[at]:.4f} "
            f"for {names[at]}, and they give {ours[at]:.4f}{more}; {cure}"
        )
