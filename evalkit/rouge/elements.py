"""Basic Elements: the `head|modifier|relation` lines that a parser made of a summary."""

from evalkit.errors import InputError
from evalkit.text.porter import porter
from evalkit.text.stems import base_forms

# For each mode: the fields that make a unit, and the test that keeps a line.
_MODES = {
    "h": (1, lambda modifier, relation: modifier == "nil"),
    "hm": (2, lambda modifier, relation: modifier != "nil"),
    "hm1": (2, lambda modifier, relation: True),
    "hmr": (3, lambda modifier, relation: relation != "nil"),
    "hmr1": (3, lambda modifier, relation: modifier != "nil"),
    "hmr2": (3, lambda modifier, relation: True),
}


def _stem_phrase(phrase: str) -> str:
    if len(phrase) < 4:
        return phrase
    return " ".join([base_forms().get(word) or porter(word) for word in phrase.split(" ")])


def elements(text: str, mode: str, stem: bool) -> list[str]:
    """The units of a Basic Elements file."""
    width, keeps = _MODES[mode]
    units = []
    for line in text.lower().split("\n"):
        if not line.strip():
            continue
        fields = line.rstrip("\r").split("|")
        if len(fields) < 3:
            raise InputError(
                f"{line[:60]!r} is not a Basic Element: be-{mode} scores files of "
                "head|modifier|relation lines, not summaries"
            )
        if keeps(fields[1], fields[2]):
            if stem:
                fields[:2] = map(_stem_phrase, fields[:2])
            units.append("|".join(fields[:width]))
    return units
