"""Basic Elements: the `head|modifier|relation` lines that a parser made of a summary."""

import re
from collections.abc import Callable
from functools import lru_cache

from evalkit.errors import InputError
from evalkit.text.porter import porter
from evalkit.text.stems import base_forms

# For each mode: the fields that make a unit, and the test that keeps a line. ROUGE-1.5.5 tests
# the modifier's stem in two modes and its word in one, which matters to anyone called Nils.
_MODES: dict[str, tuple[int, Callable[[str, str, str], bool]]] = {
    "h": (1, lambda modifier, stem, relation: stem == "nil"),
    "hm": (2, lambda modifier, stem, relation: stem != "nil"),
    "hm1": (2, lambda modifier, stem, relation: True),
    "hmr": (3, lambda modifier, stem, relation: relation != "nil"),
    "hmr1": (3, lambda modifier, stem, relation: modifier != "nil"),
    "hmr2": (3, lambda modifier, stem, relation: True),
}
_SPACE = re.compile(r"\s+", re.ASCII)
_ELEMENT = re.compile(r"^[^|\n]*[^|\s]\|[^|\n]+\|[^|\s]", re.MULTILINE)


@lru_cache(maxsize=1 << 17)
def _stem_phrase(phrase: str) -> str:
    if len(phrase) < 4:
        return phrase
    words = _SPACE.split(phrase)
    return " ".join([base_forms().get(word) or porter(word) for word in words]).rstrip(" ")


def are_elements(text: str) -> bool:
    """Whether most of a text's lines are Basic Elements."""
    return "|" in text and 2 * len(_ELEMENT.findall(text)) > text.strip().count("\n") + 1


def elements(text: str, mode: str, stem: bool) -> list[str]:
    """The units of a Basic Elements file."""
    width, keeps = _MODES[mode]
    units = []
    for line in text.lower().split("\n"):
        if not line.strip():
            continue
        fields = line.rstrip("\r").rstrip("|").split("|")
        if len(fields) != 3:
            raise InputError(f"{line[:60]!r} is not a Basic Element: give head|modifier|relation")
        head, modifier, relation = fields
        if stem:
            fields = [_stem_phrase(head), _stem_phrase(modifier), relation]
        if keeps(modifier, fields[1], relation):
            units.append("|".join(fields[:width]))
    return units
