"""Names of systems and topics: their order, and how they stay text in a spreadsheet."""

import re
from collections.abc import Iterable

_DIGITS = re.compile(r"([0-9]+)")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def natural_key(name: str) -> tuple[str, str]:
    """A sort key under which `2` precedes `10`, and numbers precede letters."""
    return _DIGITS.sub(_padded, name), name


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(24)


def natural_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=natural_key)


def guard_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unguard_cell(text: str) -> str:
    """Undo `guard_cell`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
