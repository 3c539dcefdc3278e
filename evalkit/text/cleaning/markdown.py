"""Markdown's marks. A parser would lose the offsets, and take `1984. It was cold` for a list."""

import re

from evalkit.text.cleaning.blanks import GLUE, blank_out, overwrite
from evalkit.text.guessing import guess_language
from evalkit.text.languages import DOTTED_ORDINALS

BULLETS = "-+*•◦▪‣●"

_ADDRESS = r"\( ?(?:<[^<>\n]*+>|(?:[^()\s]|\([^()\s]*+\)){0,2000}+)(?: +\"[^\"\n]*+\")? ?\)"
_LINK = rf"(!?\[)(?:[^\[\]\n]|\[[^\[\]\n]*+\]){{0,500}}+(\]{_ADDRESS})"
_DEFINITION = r"(?m)^ {0,3}\[([^\[\]\n^]++)\]: +<?(?:https?://|www\.|/)\S*+.*"
_WHOLE = (
    r"(?m)^[ \t]*+(?:`{3,}|~{3,})(?:[\w+-]*+[ \t\r]*+$)?"  # a fence, with the name of its language
    r"|<(?:https?://|mailto:)[^\s<>]++>|\[\^[\w-]++\]:?"  # an address by itself; a footnote's mark
    r"|^[ \t]*+(?:[-*_=|:][ \t]*+){3,}+\r?$"  # a rule, or what is under a heading or a table's head
)
_LINE_MARKS = rf"(?m)^(?:[ \t]*+(?:>(?= |>)|#{{1,6}}(?= )|[{BULLETS}](?= )(?: +\[[ xX]\])?))++"
_EMPHASIS = (
    r"(?<![\w*])(\*{2,3}|~~)(?=[^\s*])[^\n]{1,500}?(?<=[^\s*])(\1)(?!\*)",
    r"(?<=[^\W\d])(\*\*)[^\W\d]++(\1)(?!\*)",  # within a word, where stars may also hide letters
    r"(?<![\w*])(\*|_{1,3}+|`)(?=[^\s*_])[^\n*_`]{1,500}+(?<=\S)(\1)(?!\w)",
)
# At the start of a line; or after a sentence, where a list was flattened into one line.
_ITEM = (
    r"(?m)(?:^(?P<line>[ \t]*+)|(?<=[.!?:;] )|(?<=[.!?:;]  )|(?<=[。：；]))"
    r"(?P<mark>\(?(?P<number>\d{1,3}|[a-zA-Z]|[ivxIVX]{2,4})"
    r"(?:\.\d\.?|(?:\\?\.|[)）])(?=\s|[^\0-\x7f]|(?<=\d.)[A-Z][a-z])|[、．](?!\d)|\ufe0f\u20e3"
    r"|(?P<weak>(?<=\d)(?::| [-.]))(?= \D)))"
)
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_COUNTINGS = [
    {name: place for place, name in enumerate(names, 1)}
    for names in (
        map(str, range(1, 200)),
        _ROMAN,
        map(str.upper, _ROMAN),
        _LETTERS,
        _LETTERS.upper(),
    )
]


def without_marks(text: str) -> str:
    if "[" in text:
        for label in {*re.findall(_DEFINITION, text)}:
            text = text.replace(f"][{label}]", "]".ljust(len(label) + 3))
        text = blank_out(_DEFINITION, text)
        text = re.sub(_LINK, _without_groups, text)
    text = blank_out(_LINE_MARKS, blank_out(_WHOLE, text))
    if any(map(text.__contains__, "*_`~")):
        for pattern in _EMPHASIS:
            text = re.sub(pattern, _without_groups, text)
    return text


def _without_groups(found: re.Match[str]) -> str:
    """Blank the marks on both sides of some words. Those within a word join it."""
    text, (start, end) = found.string, found.span()
    opening = GLUE if text[start - 1 : start].strip() else " "
    closing = GLUE if text[end : end + 1].strip() else " "
    if found[2].startswith("]") and text[end : end + 1] == "[":
        closing = " "  # between two links
    inner = text[found.end(1) : found.start(2)]
    return opening * len(found[1]) + inner + closing * len(found[2])


def without_numbers(text: str, language: str | None) -> str:
    """A number is a list's if it counts on from the one before. Any other is a word."""
    if "①" in text and "②" in text:
        text = blank_out("[①-⑳]", text)
    items = [item for item in re.finditer(_ITEM, text) if not item["mark"][-1].isdigit()]
    if not items:
        return text
    marks = sorted({item.span("mark") for one in _COUNTINGS for item in _listed(items, one)})
    may_be_ordinals = len(marks) == 1 or (
        marks and text[slice(*marks[0])].strip("()")[0] not in "1ai"
    )
    if may_be_ordinals and (language or guess_language(text)) in DOTTED_ORDINALS:
        return text  # `3. Mai`
    return overwrite(text, marks)


def _listed(items: list[re.Match[str]], place_of: dict[str, int]) -> list[re.Match[str]]:
    listed: list[re.Match[str]] = []
    reached, numbers = 0, "1" in place_of
    for item in items:
        name = str(int(item["number"])) if item["number"].isdigit() else item["number"]
        place, starts_line = place_of.get(name, 0), item["line"] is not None
        if not place or not (numbers or starts_line or item["mark"].endswith(")")):
            continue  # letters within a line are initials
        if listed and not starts_line and (place == 1 or _before(item) in ":："):
            continue  # `Dead: 1. Hurt: 2.`
        # A list may go on from one that the prompt began, or from one that was cut off.
        opens = not listed and numbers and (_opens(item) or (starts_line and place == 2))
        if place in (1, reached + 1) or opens or (listed and starts_line and place <= reached + 2):
            listed.append(item)
            reached = max(reached, place)
    if len(listed) == 1:
        return (
            listed
            if numbers and reached == 1 and not listed[0]["weak"] and _opens(listed[0])
            else []
        )
    return listed if numbers or reached > 1 else []


def _opens(item: re.Match[str]) -> bool:
    """Whether it starts the text, or the line after a lead-in."""
    return item["line"] is not None and _before(item) in ":："


def _before(item: re.Match[str]) -> str:
    """The last character before it that is not blank, if there is one."""
    return item.string[max(item.start() - 200, 0) : item.start()].rstrip()[-1:]
