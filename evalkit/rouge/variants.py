"""The variants of ROUGE, and the names that they go by."""

import re
from dataclasses import dataclass
from typing import Literal

from evalkit.errors import InputError

BE_MODES = ("h", "hm", "hm1", "hmr", "hmr1", "hmr2")

_LONGEST_NGRAM = 100
_HEAVIEST = 5.0


@dataclass(frozen=True)
class Variant:
    kind: Literal["n", "s", "su", "l", "l-flat", "w", "be"]
    n: int = 1
    gap: int | None = None  # the most words between a skip-bigram's two; None for any number
    weight: float = 1.0
    mode: str = ""  # of Basic Elements

    @property
    def name(self) -> str:
        if self.kind == "be":
            return f"be-{self.mode}"
        if self.kind in ("s", "su"):
            return f"rouge-{self.kind}{'*' if self.gap is None else self.gap}"
        if self.kind == "w":
            return f"rouge-w-{self.weight!r}".removesuffix(".0")
        return f"rouge-{self.n if self.kind == 'n' else self.kind}"

    @property
    def units(self) -> str:
        """What it counts, in the plural."""
        if self.kind == "n":
            return {1: "words", 2: "bigrams", 3: "trigrams"}.get(self.n, f"{self.n}-grams")
        others = {"s": "skip-bigrams", "su": "skip-bigrams and words", "be": "Basic Elements"}
        return others.get(self.kind, "words in order")

    @property
    def needs_sentences(self) -> bool:
        return self.kind in ("l", "w")


def parse_variant(name: str) -> Variant | None:
    """The metric of this name, if it is one of ROUGE's."""
    if name == "rouge-l":
        return Variant("l")
    if name == "rouge-l-flat":
        return Variant("l-flat")
    if name.startswith("be-") and name[3:] in BE_MODES:
        return Variant("be", mode=name[3:])
    if found := re.fullmatch(r"rouge-([0-9]{1,9})", name):
        if not 1 <= int(found[1]) <= _LONGEST_NGRAM:
            raise InputError(f"{name}: choose an N from 1 to {_LONGEST_NGRAM}")
        return Variant("n", n=int(found[1]))
    if found := re.fullmatch(r"rouge-(su?)([0-9]{1,9}|\*)", name):
        gap = None if found[2] == "*" else int(found[2])
        return Variant("su" if found[1] == "su" else "s", gap=gap)
    if found := re.fullmatch(r"rouge-w(?:-([0-9]+(?:\.[0-9]+)?))?", name):
        weight = float(found[1] or 1.2)
        if not 1 <= weight <= _HEAVIEST:
            raise InputError(f"{name}: choose a weight from 1 to {_HEAVIEST:g}")
        return Variant("w", weight=weight)
    return None
