"""The one table of metrics. A new one is a file in this package, and a row here."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from evalkit.errors import InputError
from evalkit.metrics.protocol import Metric
from evalkit.metrics.rouge import Rouge, rouge_name
from evalkit.names import listed
lazy from evalkit.metrics.bertscore import BertScore
lazy from evalkit.metrics.descriptive import Descriptive
lazy from evalkit.metrics.elements import BasicElements
lazy from evalkit.metrics.faithfulness import Faithfulness
lazy from evalkit.metrics.function import Functions, name_of
lazy from evalkit.metrics.pyramid import PyramidScores
lazy from evalkit.metrics.sempan import SemPan

type Metrics = str | Iterable[str | Callable[..., Any] | Metric]


@dataclass(frozen=True)
class Family:
    """A row of the table.

    Attributes:
        listing: Its names, as a message lists them.
        standard: The standard spelling of a name, or None if it is not one of these.
        kind: Gives the class, which is imported only then.
        runs_outside_code: It imports a user's module or loads a checkpoint, so only the user may
            ask for it, and never a signature or a file.
    """

    listing: str
    standard: Callable[[str], str | None]
    kind: Callable[[], Any]
    runs_outside_code: bool = False


def _like(pattern: str) -> Callable[[str], str | None]:
    return lambda name: name if re.fullmatch(pattern, name) else None


def _faithfulness(name: str) -> str | None:
    return "faithfulness" if name in ("faithfulness", "faithfulness-min") else None


FAMILIES = (
    Family(
        "rouge-N, rouge-l, rouge-l-flat, rouge-sD, rouge-suD, rouge-w-W",
        rouge_name,
        lambda: Rouge,
    ),
    Family("be-hm and the other modes", _like("be-(h|hm1?|hmr[12]?)"), lambda: BasicElements),
    Family("autopan1, autopan2, softpan", _like("autopan[12]|softpan"), lambda: PyramidScores),
    Family(
        "words, sentences, repetition, compression, coverage, density, novel-1 to novel-4",
        _like("words|sentences|repetition|compression|coverage|density|novel-[1-4]"),
        lambda: Descriptive,
    ),
    Family("sempan", _like("sempan"), lambda: SemPan, runs_outside_code=True),
    Family(
        "bertscore, bertscore:CHECKPOINT",
        _like("bertscore(:.+)?"),
        lambda: BertScore,
        runs_outside_code=True,
    ),
    Family("faithfulness", _faithfulness, lambda: Faithfulness, runs_outside_code=True),
    # Last, since a name of ours may have a colon too.
    Family("MODULE:FUNCTION", _like(r"[\w.]+:[\w.]+"), lambda: Functions, runs_outside_code=True),
)

# What each input brings where no metric is named.
DEFAULTS = {
    "models": ("rouge-1", "rouge-2", "rouge-l", "rouge-su4"),
    "pyramids": ("autopan1", "autopan2", "softpan"),
    "sources": ("words", "compression", "coverage", "density", "novel-2"),
}


def family_of(name: str) -> Family | None:
    return next((family for family in FAMILIES if family.standard(name)), None)


def runs_outside_code(name: str) -> bool:
    return (family := family_of(name)) is not None and family.runs_outside_code


def named(given: Metrics) -> dict[str, object]:
    """The standard name of each metric, with the user's own function or object if it is one."""
    found: dict[str, object] = {}
    items = listed(given) if isinstance(given, str) else given
    for item in items if isinstance(items, Iterable) else [items]:
        if isinstance(item, str) or not (callable(item) or isinstance(item, Metric)):
            if name := str(item).strip():
                found.setdefault(_standard(name), None)
        elif found.setdefault(name := name_of(item), item) is not item:
            raise InputError(f"two of the metrics are called {name}: give each its own __name__")
    if not found:
        raise InputError("no metric is named: give at least one, such as rouge-2")
    return found


def _standard(name: str) -> str:
    spelt = name if ":" in name else name.lower()
    for family in FAMILIES:
        if standard := family.standard(spelt):
            return standard
    listing = ", ".join(family.listing for family in FAMILIES)
    raise InputError(f"unknown metric {name!r}: choose from {listing}")


def build(names: Sequence[str], own: Mapping[str, object], settings: object) -> list[Metric]:
    """An object for each family among the names, and the user's own objects."""
    theirs = {name: item for name in names if isinstance(item := own.get(name), Metric)}
    families: dict[Any, list[str]] = {}
    for name in names:
        if name not in theirs and (family := family_of(name)):
            families.setdefault(family.kind(), []).append(name)
    ours = [
        kind(tuple(asked), *(getattr(settings, one.name) for one in fields(kind)[1:] if one.init))
        for kind, asked in families.items()
    ]
    return [*ours, *theirs.values()]
