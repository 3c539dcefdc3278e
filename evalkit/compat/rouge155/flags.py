"""The script's command line."""

import getopt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evalkit.errors import InputError, check_choice
from evalkit.formats.rouge155_summaries import FORMATS
from evalkit.rouge.variants import BE_MODES, Variant
from evalkit.text.analysis import Analysis

_LETTERS = "ab:c:de:f:l:mn:p:r:st:uUw:xz:2:3:"
_WHOLE = re.compile(r"[-+]?[0-9]{1,18}")
_DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_MOST_RESAMPLES = 1_000_000
_LARGEST = 10**9


@dataclass(frozen=True)
class Flags:
    config: str
    system: str | None  # None for all of them
    list_format: str | None  # None where the configuration is XML
    metrics: dict[str, Variant]  # by their labels, in the order printed
    analysis: Analysis
    best_model: bool
    alpha: float
    counting: int  # -t: 0 averages scores, 1 pools counts, 2 prints counts
    resamples: int
    confidence: str  # as typed, since it is printed so
    details: bool


def parse_flags(arguments: Sequence[str]) -> Flags:
    """Read flags as getopt does: they may be run together, and the last of a kind wins."""
    try:
        found, operands = getopt.getopt(list(arguments), _LETTERS)
    except getopt.GetoptError as error:
        flag = ("-" if len(error.opt) == 1 else "--") + error.opt
        known = len(error.opt) == 1 and error.opt + ":" in _LETTERS
        problem = "needs a value" if known else "is not supported"
        raise InputError(f"the flag {flag} {problem}: see --help") from None
    given = {"-c": "95", "-f": "A", "-p": "0.5", "-r": "1000", "-t": "0"} | dict(found)
    check_choice("value of -f", given["-f"], "AB")
    check_choice("value of -t", given["-t"], "012")
    if "-z" in given:
        check_choice("value of -z", given["-z"].upper(), FORMATS)
    if "-l" in given and "-b" in given:
        raise InputError("-l and -b both limit the length: give one of them")
    _number(given, "-c", 0, 100)
    return Flags(
        *_operands(operands, given),
        list_format=given["-z"].upper() if "-z" in given else None,
        metrics=dict(_metrics(given)),
        analysis=Analysis(
            tokenizer="rouge155",
            stemmer="rouge155" if "-m" in given else None,
            drop_stop_words="-s" in given,
            sentences="lines",
            max_words=_whole(given, "-l", 0, _LARGEST) or None,
            max_bytes=_whole(given, "-b", 0, _LARGEST) or None,
        ),
        best_model=given["-f"] == "B",
        alpha=_number(given, "-p", 0, 1),
        counting=int(given["-t"]),
        resamples=_whole(given, "-r", 1, _MOST_RESAMPLES),
        confidence=given["-c"],
        details="-d" in given,
    )


def _operands(operands: list[str], given: dict[str, str]) -> tuple[str, str | None]:
    if not operands:
        raise InputError("no CONFIG is given: name the configuration file after the flags")
    config, *rest = operands
    for late in rest:
        if late.startswith("-"):
            raise InputError(f"{late} comes after {config}, where no flag is read: put it before")
    if len(rest) > 1:
        raise InputError(f"{rest[1]} is one argument too many: give CONFIG and one SYSTEM at most")
    if "-z" in given:
        return config, rest[0] if rest else "X"
    if "-a" in given:
        return config, None
    if not rest:
        raise InputError(f"no system is chosen: name one after {config}, or give -a for all")
    return config, rest[0]


def _metrics(given: dict[str, str]) -> Iterator[tuple[str, Variant]]:
    """Labels repeat the flags' values as typed: `-w 1.20` gives `ROUGE-W-1.20`."""
    for n in range(1, _whole(given, "-n", -_LARGEST, 100) + 1):
        yield f"ROUGE-{n}", Variant("n", n=n)
    if "-x" not in given and "-3" not in given:
        yield "ROUGE-L", Variant("l")
    if "-w" in given:
        yield f"ROUGE-W-{given['-w']}", Variant("w", weight=_number(given, "-w", 0.1, 5))
    if "-2" in given:
        words = _whole(given, "-2", -_LARGEST, _LARGEST)
        gap, label = (None, "*") if words < 0 else (words, given["-2"])
        if "-u" not in given:
            yield f"ROUGE-S{label}", Variant("s", gap=gap)
        if "-u" in given or "-U" in given:
            yield f"ROUGE-SU{label}", Variant("su", gap=gap)
    if "-3" in given:
        check_choice("value of -3", given["-3"], map(str.upper, BE_MODES))
        yield f"ROUGE-BE-{given['-3']}", Variant("be", mode=given["-3"].lower())


def _whole(given: dict[str, str], flag: str, low: int, high: int) -> int:
    """A flag's value, or 0 without the flag."""
    value = given.get(flag, "0")
    if not (_WHOLE.fullmatch(value) and low <= int(value) <= high):
        raise InputError(f"{flag} {value}: give a whole number from {max(low, 0)} to {high:,}")
    return int(value)


def _number(given: dict[str, str], flag: str, low: float, high: float) -> float:
    value = given[flag]
    if not (_DECIMAL.fullmatch(value) and low <= float(value) <= high):
        raise InputError(f"{flag} {value}: give a number from {low} to {high}")
    return float(value)
