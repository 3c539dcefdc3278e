"""Removing part of a text in place, so that everything else keeps its offset."""

import re

# Stands where two pieces of a word were joined. It is invisible, so tokens skip it.
GLUE = "\N{WORD JOINER}"


def blank_out(pattern: str, text: str, filler: str = " ") -> str:
    """Overwrite each match. Patterns are strings, since clean text never needs them compiled."""
    return re.sub(pattern, lambda found: filler * len(found[0]), text)


def overwrite(text: str, spans: list[tuple[int, int]], filler: str = " ") -> str:
    """Overwrite some stretches, which are in order and do not overlap."""
    pieces: list[str] = []
    at = 0
    for start, end in spans:
        pieces += text[at:start], filler * (end - start)
        at = end
    return "".join(pieces) + text[at:]


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def tidy(text: str) -> str:
    """A scored text, or a slice of one, without the blanks that keep its offsets."""
    lines = (" ".join(line.split()) for line in text.replace(GLUE, "").split("\n"))
    return "\n".join(filter(None, lines))
