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

# Clean text is told by having none of these. A search for one character is very quick.
_SIGNS = (*"<[#*_`~\\\t\x1b▁Ġ￭◁、", "@@", "b-", "B-", "2. ", "2) ")
_ENTITY = re.compile("&[#\\w]+;")
_LINE_START = re.compile(
    r"\n *+(?:[-+>=|•◦▪‣●]|\(?(?:\d{1,3}|[aAi])[.)）．]|[HDSTP]-\d|PRED |SENT |\d+ \|)"
)


def is_suspect(text: str) -> bool:
    """Whether a text may hold something to remove."""
    return bool(
        any(map(text.__contains__, _SIGNS))
        or _LINE_START.search("\n" + text)
        or ("&" in text and _ENTITY.search(text))
    )


def suspects(texts: Sequence[str]) -> list[int]:
    """The texts for which `is_suspect` holds, found by searching all of them at once."""
    whole = "\n".join(["", *texts])
    places = [found.start() for found in _LINE_START.finditer(whole)]
    if "&" in whole:
        places += [found.start() for found in _ENTITY.finditer(whole)]
    for sign in _SIGNS:
        at = -1
        while (at := whole.find(sign, at + 1)) >= 0:
            places.append(at)
    if not places:
        return []
    ends = list(accumulate(len(text) + 1 for text in texts))
    return sorted({bisect_right(ends, at) for at in places})


def steps(text: str, language: str | None = None) -> Iterator[tuple[str, str]]:
    """Each kind of thing that is removed, in the plural, and the text after that."""
    rules: tuple[tuple[str, str, Callable[[str], str]], ...] = (
        ("reasoning", "<[◁", markers.without_reasoning),
        ("chat roles and prompts", "<[", markers.without_prompts),
        ("sentence markers", "<\\", markers.without_sentence_markers),
        ("special tokens", "<[_@", markers.without_tokens),
        ("tags", "<", markers.without_tags),
        ("subword marks", "<@#▁Ġ￭", subwords.joined),
        ("escape codes", "&-\x1b", markers.without_escapes),
        ("Markdown's marks", "[<#*_`~>=|" + markdown.BULLETS, markdown.without_marks),
        ("list numbers", ".)）．、", lambda text: markdown.without_numbers(text, language)),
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
