"""Pyramids, their Summary Content Units, and annotated peers."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

Span = tuple[int, int]

# The comment of an SCU whose label the builder made from one of its contributors.
BUILT = "built automatically"

_DUC_NAME = re.compile(r"(D\d+(?:-[A-Z])?\.M\.\d+\.[A-Z])\.(\w+)")
_RULE = re.compile("-" * 10 + "+")
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class PyramidError(ValueError):
    """A pyramid or a peer that cannot be used. The message gives the cause and the cure."""


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of text: `text[start:end]`."""

    label: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Contributor:
    """The words by which one summary expresses an SCU, in one part or several."""

    label: str
    parts: tuple[Part, ...]
    comment: str = ""

    @classmethod
    def at(cls, text: str, spans: Iterable[Span], comment: str = "") -> Contributor:
        parts = tuple(Part(text[start:end], start, end) for start, end in spans)
        return cls("...".join(" ".join(part.label.split()) for part in parts), parts, comment)

    @property
    def spans(self) -> tuple[Span, ...]:
        return tuple((part.start, part.end) for part in self.parts)


@dataclass(frozen=True, slots=True)
class SCU:
    """A Summary Content Unit."""

    uid: int
    label: str
    contributors: tuple[Contributor, ...]
    comment: str = ""

    @property
    def weight(self) -> int:
        return len(self.contributors)

    @property
    def variants(self) -> tuple[str, ...]:
        return (self.label, *[contributor.label for contributor in self.contributors])

    @property
    def is_built(self) -> bool:
        """Whether its label is still the one that the builder made from a contributor."""
        return self.comment == BUILT and any(
            self.label in (one.comment, one.label)
            or self.label.casefold().endswith(one.label.casefold())
            for one in self.contributors
        )


@dataclass(frozen=True, slots=True)
class Model:
    """Where a model stands in its pyramid's text, and the name in its header."""

    name: str
    start: int
    end: int

    @property
    def author(self) -> str:
        duc = _DUC_NAME.fullmatch(self.name)
        return duc[2] if duc else self.name

    @property
    def duc_prefix(self) -> str | None:
        """`D0601.M.250.A`, if the model has one of DUC's names."""
        duc = _DUC_NAME.fullmatch(self.name)
        return duc[1] if duc else None

    def holds(self, contributor: Contributor) -> bool:
        return any(self.start <= (a + b) // 2 < self.end for a, b in contributor.spans[:1])


@dataclass(frozen=True)
class Pyramid:
    """A topic's SCUs. `text` holds the models, each after a header that `header` matches."""

    text: str
    header: str | None
    models: tuple[Model, ...]
    scus: tuple[SCU, ...]

    def text_of(self, model: Model) -> str:
        return self.text[model.start : model.end].strip()

    @cached_property
    def is_built(self) -> bool:
        """Whether most of its SCUs are still as the builder made them."""
        return 2 * sum(scu.is_built for scu in self.scus) > len(self.scus)

    @cached_property
    def _heaviest(self) -> list[int]:
        return [0, *accumulate(sorted((scu.weight for scu in self.scus), reverse=True))]

    @property
    def total_weight(self) -> int:
        return self._heaviest[-1]

    def max_weight(self, units: int) -> int:
        """Max(X): the summed weight of the X heaviest SCUs."""
        return self._heaviest[min(units, len(self.scus))]

    @property
    def ideal_weight(self) -> int:
        """The modified score's Max: X is the mean number of SCUs in a model, a half rounded up."""
        models = len(self.models)
        return self.max_weight(max(1, (2 * self.total_weight + models) // (2 * models)))

    def without(self, model: Model) -> Pyramid:
        """The pyramid of the other models, against which this model's author is scored."""
        scus = []
        for scu in self.scus:
            if kept := tuple(one for one in scu.contributors if not model.holds(one)):
                rest = replace(scu, contributors=kept)
                # A built label in the author's own words would give the SCU away.
                if scu.is_built and not rest.is_built:
                    rest = replace(rest, label=kept[0].comment or kept[0].label)
                scus.append(rest)
        others = tuple(other for other in self.models if other != model)
        return replace(self, models=others, scus=tuple(scus))


@dataclass(frozen=True)
class Annotation:
    """A peer, its contributors to each SCU that it holds (by uid), and its non-matching units."""

    pyramid: Pyramid
    text: str
    found: Mapping[int, tuple[Contributor, ...]]
    unmatched: tuple[Contributor, ...] = ()


def writable(text: str) -> str:
    """Text with a space for each character that XML or DUCView would drop, so that offsets hold."""
    return _NOT_XML.sub(" ", text)


def join_models(models: Iterable[tuple[str, str]]) -> Pyramid:
    """A pyramid of these (name, text) pairs that has no SCUs yet."""
    models = list(models)
    dashes = [len(run) for pair in models for run in _RULE.findall(" ".join(pair))]
    rule = "-" * (max(dashes, default=14) + 1)  # longer than any that the texts hold
    text, places = "", []
    for name, body in models:
        name = " ".join(name.split())
        text += f"{rule}\n{name}\n{rule}\n"
        places.append(Model(name, len(text), len(text) + len(body) + 1))
        text += body + "\n"
    return Pyramid(text, ruled_header(len(rule)), tuple(places), ())


def ruled_header(width: int) -> str:
    """The pattern of a name between two rules, as `join_models` writes it."""
    return rf"-{{{width}}}\n.*\n-{{{width}}}\n"


def from_labels(labels: Iterable[str]) -> Pyramid:
    """The pyramid of one model that is known only by its SCUs. Each has weight 1."""
    labels = list(labels)
    empty = join_models([("SCUs", "\n".join(labels))])
    scus, start = [], empty.models[0].start
    for uid, label in enumerate(labels, 1):
        scus.append(
            SCU(uid, label, (Contributor(label, (Part(label, start, start + len(label)),)),))
        )
        start += len(label) + 1
    return replace(empty, scus=tuple(scus))
