"""A content unit, and how some words of a sentence become one."""

import re
from typing import NamedTuple

from pyramid.scus import Span

_PAIRS = ("()", "[]", "“”", "«»", "（）", "「」", "《》", "‘’", '""', "''")
PAIRED = re.compile(f"[{re.escape(''.join(_PAIRS))}]")


class Clause(NamedTuple):
    """A unit's place in its sentence, and a label that can be read without the sentence."""

    span: Span
    label: str
    is_statement: bool


def widened(text: str, start: int, end: int) -> Span:
    """A stretch of text, with the quotation mark or bracket beside it that it leaves open."""
    if PAIRED.search(text, start, end):
        for opening, closing in map(tuple, _PAIRS):
            opened, closed = text.count(opening, start, end), text.count(closing, start, end)
            if opened % 2 if opening == closing else opened != closed:
                if text[end : end + 1] == closing:
                    end += 1
                elif start and text[start - 1] == opening:
                    start -= 1
    return start, end


def capitalised(label: str) -> str:
    """A first word such as `iPhone` stays as it is."""
    return label[0].upper() + label[1:] if label.partition(" ")[0].islower() else label
