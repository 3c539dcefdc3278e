"""Removing what a generator leaves in its output, so that only the summary's words are scored.

Everything is overwritten in place, since explanations mark the text as it was given.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from evalkit.text.cleaning.blanks import tidy
lazy from evalkit.text.cleaning import markdown, markers, subwords

__all__ = ["clean", "is_suspect", "steps", "suspects", "tidy"]

# Clean text has none of these. Each starts with one fixed character, for which a search is quick.
_SIGNS = {
    first: re.compile(f"{re.escape(first)}(?:{rest})")
    for first, rest in {
        "\n": r" *+(?:[-+>=|*_•◦▪‣●]|\(?(?:\d\d?\d?|[aAiI])(?:[.)）．、:\\\ufe0f]| [-.] )"
        r"|[HDSTP]-\d|PRED |SENT |\d+ \||assistant\s|model\r?\n|A(?:ssistant|SSISTANT):)",
        "\t": r"[-+>*•\d]",
        "<": r"[^\s\d]|0x|2[a-z]",
        "#": r"#|(?<!\S#) ",
        "*": r"\S",
        "_": r"\w|(?<=\w_)",
        "`": r"``|(?<![`\w]`)[^\s`][^\n`]{0,500}+`(?![`\w])",
        "~": "~",
        "{": r'\s*+"',
        "@": "@|start|end",
        "&": r"#\w+;|[A-Za-z][a-z]+;",
        "\\": "[nr]",
        "-": "[lrLR][rscRSC][bB]-",
        "2": "(?<=[ (]2)[.)] ",
        **dict.fromkeys("[\x1b▁Ġ￭◁①", ""),
    }.items()
}


def is_suspect(text: str) -> bool:
    """Whether a text may hold something to remove."""
    text = "\n" + text
    for first, sign in _SIGNS.items():  # noqa: SIM110 (`any` takes half as long again)
        if first in text and sign.search(text):
            return True
    return False


def suspects(texts: Sequence[str]) -> list[int]:
    """The texts that may hold something to remove, found by searching all of them at once."""
    whole = "\n".join(["", *texts])
    signs = (sign for first, sign in _SIGNS.items() if first in whole)
    places = [found.start() for sign in signs for found in sign.finditer(whole)]
    if not places:
        return []
    ends = list(accumulate([len(text) + 1 for text in texts]))
    return sorted({bisect_right(ends, at) for at in places})


def steps(text: str, language: str | None = None) -> Iterator[tuple[str, str]]:
    """Each kind of thing that is removed, in the plural, and the text after that."""
    rules: tuple[tuple[str, str, Callable[[str], str]], ...] = (
        ("reasoning", "<[◁", markers.without_reasoning),
        ("chat roles and prompts", "<[:\n", markers.without_prompts),
        ("JSON's keys", "{", markers.without_keys),
        ("sentence markers", "<\\", markers.without_sentence_markers),
        ("special tokens", "<[_@", markers.without_tokens),
        ("tags", "<", markers.without_tags),
        ("subword marks", "<@#▁Ġ￭", subwords.joined),
        ("escape codes", "&-\x1b", markers.without_escapes),
        ("Markdown's marks", "[<#*_`~>=|" + markdown.BULLETS, markdown.without_marks),
        (
            "list numbers",
            ".)）．、:-①\ufe0f",
            lambda text: markdown.without_numbers(text, language),
        ),
    )
    for kind, signs, rule in rules:
        if any(map(text.__contains__, signs)) and (cleaned := rule(text)) != text:
            yield kind, (text := cleaned)


def clean(text: str, language: str | None = None) -> str:
    """The text with blanks in place of all that is not the summary's own words."""
    if is_suspect(text):
        for _, cleaned in steps(text, language):
            text = cleaned
    return text
