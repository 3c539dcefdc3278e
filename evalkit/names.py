"""Names of systems and topics: their order, lists of them, and their guard in a spreadsheet."""

import re
from collections.abc import Iterable

type Names = str | Iterable[str]

_DIGITS = re.compile(r"([0-9]+)")
_COMMA = re.compile(r",(?![^()]{0,200}+\))")  # but not within brackets, as in `gpt (t=0, p=1)`
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def natural_key(name: str) -> str:
    """A sort key under which `2` precedes `10`, and numbers precede letters."""
    parts = _DIGITS.split(name)
    for at in range(1, len(parts), 2):
        parts[at] = parts[at].zfill(24)
    return f"{''.join(parts)}\0{name}"


def natural_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=natural_key)


def listed(names: Names) -> list[str]:
    """Names without repeats. A string is a comma-separated list, as in a command."""
    several = isinstance(names, Iterable) and not isinstance(names, str)
    items = map(str, names) if several else map(str.strip, _COMMA.split(str(names)))
    return [name for name in dict.fromkeys(items) if name]


def guard_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unguard_cell(text: str) -> str:
    """Undo `guard_cell`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
