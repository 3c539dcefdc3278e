"""The settings under which texts give a table's scores again, and the check that they do."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign, Input
from evalkit.errors import InputError, counted, some
from evalkit.metrics.protocol import Measure, Metric
from evalkit.metrics.table import DEFAULTS, build, family_of, named, runs_outside_code
from evalkit.scoring.scores import Scores
from evalkit.scoring.settings import Settings, known_measure, settings_from
from evalkit.scoring.signature import (
    asked_for,
    parse_signature,
    pyramids_kind,
    signature_of,
    with_signed,
)
lazy from evalkit.neural.checkpoints import CACHE_ONLY, NotCached

# How far a score may be off in a table with so many decimals. ROUGE-1.5.5 takes F from rounded
# figures, so its fifth decimal is not exact.
_ROUNDING = {3: 5.1e-4, 4: 5.1e-5}
_LEAST_ROUNDING = 2e-5
_VERSIONS = ("unicode", "evalkit")  # parts of a signature that change no score by themselves


@dataclass(frozen=True)
class Rescoring:
    """Settings, and where they fall short of those that a table was scored with.

    Attributes:
        changes: The parts of its signature that are otherwise here, such as a matcher's version.
        cached: Its neural metrics that may only read the cache.
        absent: Those that cannot, since their checkpoints are not on this machine.
    """

    settings: Settings
    changes: Sequence[str]
    cached: Sequence[str]
    absent: Sequence[str]

    def differing(
        self, table: Scores, topic: str, systems: Sequence[str], found: Mapping[Measure, Floats]
    ) -> list[str]:
        """The measures on which these systems' scores on a topic are not the table's."""
        cells = list(map(table.systems.index, systems)), table.topics.index(topic)
        names = [f"system {system} on topic {topic}" for system in systems]
        ours = {kind.name: values for kind, values in found.items()}
        return [
            measure
            for column, measure in checkable(table, ours).items()
            if not self.agrees(table, column, table[column][cells], ours[measure], names)
        ]

    def agrees(
        self, table: Scores, measure: str, given: Floats, ours: Floats, names: Sequence[str]
    ) -> bool:
        """Scores that differ though no rule has changed are of other texts, which are refused."""
        rounded = (
            allowed
            for decimals, allowed in _ROUNDING.items()
            if np.allclose(given, given.round(decimals), rtol=0, atol=1e-12, equal_nan=True)
        )
        near = np.abs(given - ours) <= next(rounded, _LEAST_ROUNDING)
        wrong = np.flatnonzero(~np.isnan(given) & ~near)
        if not len(wrong) or self.changes:
            return not len(wrong)
        at, cure = int(wrong[0]), "give the texts and pyramids that were scored"
        if not table.signature:
            cure += ", with that run's options or --signature (scores in JSON carry theirs)"
        more = f" (and {counted(len(wrong) - 1, 'more', 'more')} differ)" if len(wrong) > 1 else ""
        raise InputError(
            f"the texts do not give the scores in {table.name}: it has {measure} {given[at]:.5f} "
            f"for {names[at]}, and they give {ours[at]:.5f}{more}; {cure}"
        )

    def for_marks(self, inputs: Collection[Input]) -> Rescoring:
        """Without the metrics that have no findings, and with what is copied from any sources."""
        settings, own = self.settings, self.settings.own
        kept = [
            name
            for name in settings.metrics
            if _may_show(name) or hasattr(own.get(name), "explain")
        ]
        kept += DEFAULTS["sources"] if "sources" in inputs else ()
        return replace(self, settings=replace(settings, metrics=tuple(dict.fromkeys(kept))))

    def about_differing(self, table: Scores, measures: Collection[str]) -> str:
        return (
            f"These texts do not give the scores of {table.name} in {some(measures)}. If they are "
            f"the texts that were scored, it is because the table has {'; '.join(self.changes)}."
        )

    def about_uncached(self, measures: Iterable[Measure]) -> list[str]:
        """A sentence, if these measures or any others lack their findings."""
        lacking = dict.fromkeys([*self.absent, *(one.metric or one.name for one in measures)])
        every = ",".join([*self.settings.metrics, *self.absent])
        remark = (
            f"The neural cache lacks findings of {some(lacking)}, and no checkpoint runs unless "
            f"it is asked for: add --metrics {every}, with the run's --checker if it had one."
        )
        return [remark] if lacking else []


def rescoring(table: Scores | None, campaign: Campaign, options: Mapping[str, Any]) -> Rescoring:
    """The table's signature gives the settings, or else its columns the metrics.

    Which metrics to show is free, and so are versions, since the scores are checked anyway.
    """
    given, inputs = asked_for(options), campaign.inputs
    asked = named(given.pop("metrics")) if "metrics" in given else {}
    kind, known = pyramids_kind(campaign.pyramids), _metrics_of(table or ())
    theirs: dict[str, str] = {}
    if signature := given.pop("signature", table and table.signature):
        signed, theirs = parse_signature(signature)
        given = with_signed(given, signed)
        known = given["metrics"]
        kind = kind or ("auto" if given.get("pyramids") == "auto" and "models" in inputs else None)
    if kind:
        inputs.add("pyramids")
    metrics = [item or name for name, item in asked.items()] + _unasked(asked, known, inputs)
    if not metrics and table is None:
        raise InputError("there is nothing to match the peers with: give --models or --sources")
    settings = settings_from(given | {"metrics": metrics or "words", "pyramids": kind}, inputs)
    unasked = [name for name in settings.metrics if name not in asked and runs_outside_code(name)]
    cached = {name: metric for name in unasked if (metric := _from_the_cache(name, settings))}
    absent = [name for name in unasked if name not in cached]
    kept = tuple(name for name in settings.metrics if name not in absent)
    settings = replace(settings, metrics=kept, own={**settings.own, **cached})
    ours = parse_signature(signature_of(settings))[1]
    changes = [
        f"{key} {theirs[key]}, where this is {value}"
        for key, value in ours.items()
        if key not in _VERSIONS and not _is_same(theirs.get(key, value), value)
    ]
    return Rescoring(settings, changes, list(cached), absent)


def _is_same(theirs: str, ours: str) -> bool:
    """A part may list the versions of several metrics, of which either side has only some."""
    one, other = set(theirs.split("+")), set(ours.split("+"))
    return one <= other or other <= one


def _unasked(asked: Collection[str], known: Iterable[str], inputs: set[Input]) -> list[str]:
    """A table's metrics that can be shown with these inputs, and the defaults of an idle input."""
    needs = {name: set(Settings().needs_of(name)) for name in known if _may_show(name)}
    shown = [name for name in needs if needs[name] <= inputs]
    if asked:  # pyramids always bring some metric, so let it be the table's
        of_pyramids = [name for name in shown if "pyramids" in needs[name]]
        return of_pyramids if set(asked).isdisjoint(of_pyramids) else []
    idle = inputs.difference(*(needs[name] for name in shown if not runs_outside_code(name)))
    return [*shown, *[*DEFAULTS[one] for one in DEFAULTS if one in idle]]


def _may_show(name: str) -> bool:
    """Only our own metrics that have findings: a table can ask for no user's code."""
    return (family := family_of(name)) is not None and hasattr(family.kind(), "explain")


def _from_the_cache(name: str, settings: Settings) -> Metric | None:
    """A neural metric that only a table names may neither run nor download its checkpoint."""
    try:
        (metric,) = build([name], {}, replace(settings, device=CACHE_ONLY))
        metric.signature()
    except NotCached:
        return None
    return metric


def _standard(column: str) -> str:
    """`ROUGE 2 R` and `rouge_2_r` are our `rouge-2-r`."""
    return re.sub(r"[\s_]+", "-", column.strip().lower())


def _metrics_of(columns: Iterable[str]) -> list[str]:
    """Another program's `words` or `coverage` need not be ours."""
    kinds = filter(None, map(known_measure, map(_standard, columns)))
    return [kind.metric or kind.name for kind in kinds if kind.higher_is_better is not None]


def checkable(table: Iterable[str], measures: Iterable[str]) -> dict[str, str]:
    """The table's columns that are among these measures, each with its measure's name."""
    ours = {_standard(name): name for name in measures}
    return {name: ours[_standard(name)] for name in table if _standard(name) in ours}
