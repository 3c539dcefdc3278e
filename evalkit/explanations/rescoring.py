"""The texts behind a table of scores, with the settings under which they give those scores."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign
from evalkit.errors import InputError, counted
from evalkit.explanations.explanation import Explanation
from evalkit.metrics.table import DEFAULTS, family_of, named
from evalkit.scoring.scores import Scores
from evalkit.scoring.settings import Settings, known_measure, settings_from
from evalkit.scoring.signature import asked_for, parse_signature, pyramids_kind, with_signed

# How far a score may be off in a table with so many decimals. ROUGE-1.5.5 takes F from rounded
# figures, so its fifth decimal is not exact.
_ROUNDING = {3: 5.1e-4, 4: 5.1e-5}
_LEAST_ROUNDING = 2e-5


def settings_behind(
    table: Scores | None, campaign: Campaign, options: Mapping[str, Any]
) -> Settings:
    """The table's signature gives the settings, or else its columns the metrics.

    Which metrics to show is free, and so are versions, since the scores are checked anyway.
    """
    given, inputs = asked_for(options), campaign.inputs
    metrics, kind = given.pop("metrics", None), pyramids_kind(campaign.pyramids)
    known = _metrics_of(table or ())
    if signature := given.pop("signature", table and table.signature):
        given = with_signed(given, parse_signature(signature)[0])
        known = given["metrics"]
        kind = kind or ("auto" if given.get("pyramids") == "auto" and "models" in inputs else None)
    if kind:
        inputs.add("pyramids")
    needs = {name: set(Settings().needs_of(name)) for name in known if _may_show(name)}
    shown = [name for name in needs if needs[name] <= inputs] if metrics is None else []
    if metrics is None:  # an input that none of those needs brings its own
        idle = inputs.difference(*(needs[name] for name in shown))
        metrics = [*shown, *[*DEFAULTS[one] for one in DEFAULTS if one in idle]]
    elif kind and not any("pyramids" in needs.get(name, ()) for name in named(metrics)):
        of_pyramids = [name for name in needs if "pyramids" in needs[name]]
        metrics = [item or name for name, item in named(metrics).items()] + of_pyramids
    if not metrics:
        raise InputError("there is nothing to match the peers with: give --models or --sources")
    return settings_from(given | {"metrics": metrics, "pyramids": kind}, inputs)


def _may_show(name: str) -> bool:
    """A table can ask for no code to run, and a parser's output is not words to mark."""
    family = family_of(name)
    return family is not None and not family.runs_outside_code and not name.startswith("be-")


def _standard(column: str) -> str:
    """`ROUGE 2 R` and `rouge_2_r` are our `rouge-2-r`."""
    return re.sub(r"[\s_]+", "-", column.strip().lower())


def _metrics_of(columns: Iterable[str]) -> list[str]:
    """Another program's `words` or `coverage` need not be ours."""
    kinds = filter(None, map(known_measure, map(_standard, columns)))
    return [kind.metric or kind.name for kind in kinds if kind.higher_is_better is not None]


def checkable(table: Scores, measures: Iterable[str]) -> dict[str, str]:
    """The table's columns that are among these measures, each with its measure's name."""
    ours = {_standard(name): name for name in measures}
    return {name: ours[_standard(name)] for name in table if _standard(name) in ours}


def check_scores(table: Scores, explanations: Sequence[Explanation]) -> None:
    """Refuse to explain a table's scores by texts that have other scores. They are of one topic."""
    topic = explanations[0].topic
    row = {system: at for at, system in enumerate(table.systems)}
    cells = [row[one.system] for one in explanations], table.topics.index(topic)
    names = [f"system {one.system} on topic {topic}" for one in explanations]
    for column, measure in checkable(table, explanations[0].scores).items():
        ours = np.array([one.scores[measure] for one in explanations])
        check_same(table, column, table.columns[column][cells], ours, names)


def check_same(
    table: Scores, measure: str, given: Floats, ours: Floats, names: Sequence[str]
) -> None:
    rounded = (
        allowed
        for decimals, allowed in _ROUNDING.items()
        if np.allclose(given, given.round(decimals), rtol=0, atol=1e-12, equal_nan=True)
    )
    near = np.abs(given - ours) <= next(rounded, _LEAST_ROUNDING)
    wrong = np.flatnonzero(~np.isnan(given) & ~near)
    if len(wrong):
        at, cure = int(wrong[0]), "give the peers, models and pyramids that were scored"
        if not table.signature:
            cure += ", with that run's options or --signature (scores in JSON carry theirs)"
        more = f" (and {counted(len(wrong) - 1, 'more', 'more')} differ)" if len(wrong) > 1 else ""
        raise InputError(
            f"the texts do not give the scores in {table.name}: it has {measure} {given[at]:.5f} "
            f"for {names[at]}, and they give {ours[at]:.5f}{more}; {cure}"
        )
