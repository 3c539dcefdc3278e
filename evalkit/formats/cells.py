"""The cells of a table of scores, as numbers, ids and marks."""

import contextlib
import math
import re
from collections.abc import Callable, Sequence
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from evalkit.errors import InputError, notify

# Names a row for a message: `scores.csv, line 7`.
Place = Callable[[int], str]

_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "-", "–", "—", "."}
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}[,.][0-9]{3}")
_RATING = r"-?[0-9]++(?:\.[0-9]++)?"
_RATINGS = re.compile(rf"\[\s*{_RATING}(?:(?:,\s*|\s+){_RATING})*\s*\]")
_VERDICTS = dict.fromkeys(["true", "yes", "y", "pass", "correct"], True) | dict.fromkeys(
    ["false", "no", "n", "fail", "incorrect"], False
)
_MARKS = _VERDICTS | dict.fromkeys(["t", "1", "1.0"], True)
_MARKS |= dict.fromkeys(["f", "0", "0.0", *_MISSING], False)


def _text(cell: object) -> str:
    if isinstance(cell, list):
        return f"[{', '.join(map(str, cell))}]"
    return "" if cell is None else str(cell).strip()


def _number(text: str) -> float | None:
    if text.lower() in _MISSING:
        return math.nan
    if text.lower() in _VERDICTS:
        return float(_VERDICTS[text.lower()])
    if _RATINGS.fullmatch(text):  # several people's, in one cell
        return float(np.mean([float(rating) for rating in re.findall(_RATING, text)]))
    try:
        value = float(text.replace("−", "-").replace(",", ".").removesuffix("%"))
    except ValueError:
        return None
    return value / 100 if text.endswith("%") else value


def numbers(
    name: str, cells: Sequence[Any], place: Place, semicolons: bool = False
) -> NDArray[np.float64] | None:
    """A column's numbers, with NaN for missing ones; None for a column of something else."""
    values = None
    if isinstance(cells[0], str | float):
        with contextlib.suppress(ValueError, TypeError, OverflowError):
            values = np.fromiter(map(float, cells), float, len(cells))
    if values is None:
        values = _spelt_numbers(name, list(map(_text, cells)), place, semicolons)
    if values is not None and np.isinf(values).any():
        row = int(np.isinf(values).argmax())
        raise InputError(f"{place(row)}: {name} is infinite; give a number, or leave it empty")
    return values


def _spelt_numbers(
    name: str, texts: list[str], place: Place, semicolons: bool
) -> NDArray[np.float64] | None:
    read = {text: _number(text) for text in dict.fromkeys(texts)}
    found = [text for text, value in read.items() if value is not None and not math.isnan(value)]

    def refusal(text: str, cause: str) -> InputError:
        return InputError(f"{place(texts.index(text))}: {name} is {text[:40]!r}, {cause}")

    if words := [text for text, value in read.items() if value is None]:
        known = {text for text in found if text.lower() not in _VERDICTS}
        if sum(text in known for text in texts) >= sum(read[text] is None for text in texts):
            raise refusal(words[0], "not a number; give a number, or leave the cell empty")
        if found and not set(map(str.lower, found)) <= _VERDICTS.keys():
            notify(f"{place(texts.index(words[0]))}: {name} is mostly text, so it is left out")
        return None
    found = [text for text in found if not text.startswith("[")]
    commas = [text for text in found if "," in text]
    if commas and not semicolons and all(map(_GROUPED.fullmatch, commas)):
        raise refusal(commas[0], "whose comma may mark decimals or thousands; write it without one")
    points = [text for text in found if "." in text and _GROUPED.fullmatch(text)] if commas else []
    if points:
        raise refusal(points[0], f"beside {commas[0]!r}; use one decimal mark, and no other")
    return np.array([read[text] for text in texts], float)


def ids(name: str, cells: Sequence[Any], place: Place) -> list[str]:
    """A column of systems or topics, as typed."""
    texts = labels(cells)
    if "" in texts:
        raise InputError(f"{place(texts.index(''))}: no {name}; fill it in, or remove the row")
    return texts if "".join(texts).isascii() else [normalize("NFC", text) for text in texts]


def labels(cells: Sequence[Any]) -> list[str]:
    """A column of names that may be left empty."""
    with contextlib.suppress(TypeError):
        return list(map(str.strip, cells))
    return list(map(_text, cells))


def grades(cells: Sequence[Any]) -> list[str] | None:
    """A column of a few short words, such as good and bad, with "" where there is none."""
    texts = ["" if text.lower() in _MISSING else text.lower() for text in labels(cells)]
    words = set(texts) - {""}
    repeats = 2 * len(words) <= len(texts) or any(word in _VERDICTS for word in words)
    return texts if repeats and 1 < len(words) <= 10 and max(map(len, words)) < 30 else None


def marks(name: str, cells: Sequence[Any], place: Place) -> NDArray[np.bool_]:
    """A column of true and false."""
    read = [_MARKS.get(_text(cell).lower()) for cell in cells]
    if None in read:
        row = read.index(None)
        raise InputError(f"{place(row)}: {name} is {cells[row]!r}; give true or false")
    return np.array(read, bool)
