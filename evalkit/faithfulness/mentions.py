"""Numbers, dates and names: the details that a summary most often makes up."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal

from evalkit.text.analysis import Analysis
from evalkit.text.languages import is_english

type Span = tuple[int, int]
type Value = Decimal | str  # a number; or a word for a place in an order, a weekday or a month

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_COUNTS = (
    {word: at for at, word in enumerate(f"{_UNITS}|{_TEENS}".split("|"), 1)}
    | {word: 10 * at for at, word in enumerate(_TENS.split("|"), 2)}
    | {"zero": 0, "nil": 0, "dozen": 12}
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SHORT_SCALES = {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9, "tn": 12}
# `March` and `May` are other words too, unless they have a capital.
_DATES = (
    "monday|tuesday|wednesday|thursday|friday|saturday|sunday|january|february|(?-i:March)|april"
    "|(?-i:May)|june|july|august|september|october|november|december"
)
_SHORT_DATES = re.compile(
    r"\b(?:Mon|Tues?|Wed|Thu(?:rs)?|Fri|Sat|Sun|"
    r"Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sept?|Oct|Nov|Dec|ma(?:y|rch))\b"
)

_DIGITS = r"(?P<digits>\d+(?:[.,]\d+|[\u00a0\u202f]\d{3}(?!\d))*)"
_SCALE, _SUFFIX = "|".join(_SCALES), "|".join([*_SHORT_SCALES, "st", "nd", "rd", "th"])
_COUNT = rf"(?P<count>(?:{_TENS})[- ](?:{_UNITS})|{'|'.join(_COUNTS)}|an?(?= (?:{_SCALE})\b))"
_IN_ANY_LANGUAGE = re.compile(_DIGITS)
_IN_ENGLISH = re.compile(
    rf"(?:{_DIGITS}|\b{_COUNT}\b)(?:[ -]?(?P<scale>{_SCALE})\b| ?(?P<suffix>{_SUFFIX})\b)?"
    rf"|\b(?P<word>{'|'.join(_ORDINALS)}|{_DATES})s?\b",
    re.IGNORECASE | re.ASCII,
)
_THOUSANDS = re.compile(r"(?<=\d)[,\s](?=\d{3}(?!\d))")
_DOTTED = re.compile(r"\b(?:[^\W\d_]\.){2,}")
_COMMON_ENDINGS = ("s", "ly", "ed", "ing", "ion", "ment", "ity", "ive", "ce", "ure", "al", "ic")


def values_in(text: str, language: str | None) -> set[Value]:
    """All the numbers and dates that a source can be read to give."""
    values: set[Value] = set()
    for found in _numbers(text, language):
        values |= _readings(found)
        if (word := (found.groupdict().get("word") or "").lower()) in _ORDINALS:
            values.add(Decimal(_ORDINALS.index(word) + 1))
    return values | {short[:3].lower() for short in _SHORT_DATES.findall(text)}


def unsourced_numbers(claim: str, values: set[Value], language: str | None) -> list[Span]:
    """The claim's numbers and dates that are not among these, however they are written."""
    return [
        found.span()
        for found in _numbers(claim, language)
        # `one` is a pronoun too. A table may give `2.4` under a heading that says `millions`.
        if found[0].lower() != "one" and values.isdisjoint(_readings(found, bare=True))
    ]


def initialisms(text: str) -> set[str]:
    """`U.S.` as the token that `US` is."""
    return {letters.replace(".", "").casefold() for letters in _DOTTED.findall(text)}


def unsourced_names(
    claim: str, is_sourced: Callable[[str], bool], analysis: Analysis
) -> list[Span]:
    """Runs of capitalised words that no source has."""
    names: list[Span] = []
    spans, words = analysis.spans(claim), analysis.words(claim)
    capitals = [claim[start].isupper() for start, _ in spans]
    if len(words) > 5 and all(capitals):  # a headline's capitals tell nothing
        return names
    for at, (word, (start, end)) in enumerate(zip(words, spans, strict=True)):
        if not capitals[at] or len(word) < 2 or is_sourced(word):
            continue
        opens = not at or not re.search(r"[^.:!?\s\"“]\s*\Z", claim[spans[at - 1][0] : start])
        is_common = word in analysis.stop_words and not claim[start:end].isupper()
        if is_common or re.fullmatch(_DATES, claim[start:end], re.IGNORECASE):
            continue
        # The first word has a capital anyway, and so has every German noun.
        in_a_run = any(capitals[at + 1 : at + 2]) or (at > 1 and capitals[at - 1] and not opens)
        may_be_common = opens and (
            not is_english(analysis.language) or word.endswith(_COMMON_ENDINGS)
        )
        if (may_be_common or analysis.language == "de") and not in_a_run:
            continue
        if names and claim[names[-1][1] : start] in (" ", "-", "'", "’"):
            start = names.pop()[0]
        names.append((start, end))
    return names


def _numbers(text: str, language: str | None) -> Iterator[re.Match[str]]:
    return (_IN_ENGLISH if is_english(language) else _IN_ANY_LANGUAGE).finditer(text)


def _readings(found: re.Match[str], bare: bool = False) -> set[Value]:
    """`5m` may be metres or millions. With `bare`, `5 million` is also read as 5."""
    parts = {name: part.lower() for name, part in found.groupdict().items() if part}
    if word := parts.get("word"):
        return {word if word in _ORDINALS else word[:3]}
    if count := parts.get("count"):
        number = Decimal(sum(_COUNTS.get(word, 1) for word in re.split("[- ]", count)))
    elif found.re is _IN_ENGLISH:
        digits = _THOUSANDS.sub("", parts["digits"])
        if not re.fullmatch(r"\d+(?:\.\d+)?", digits):
            return {digits}
        number = Decimal(digits)
    else:  # which mark is the decimal point differs between languages
        return {re.sub(r"[.,\s](?=\d{3}(?!\d))", "", parts["digits"]).replace(",", ".")}
    if scale := parts.get("scale"):
        return {number.scaleb(_SCALES[scale]), *([number] if bare else [])}
    if (suffix := parts.get("suffix")) in _SHORT_SCALES:
        return {number, number.scaleb(_SHORT_SCALES[suffix])}
    return {number, _ORDINALS[int(number) - 1]} if suffix and 1 <= number <= 10 else {number}
