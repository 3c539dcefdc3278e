"""Cutting a text to a number of words or bytes."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from evalkit.text.characters import HAN, SOUTH_EAST_ASIAN
from evalkit.text.cleaning.blanks import GLUE

type Spans = Callable[[str], list[tuple[int, int]]]

_WORD = re.compile(r"\S+")
# ROUGE-1.5.5 knows ASCII white space only, and takes the indent of a line for a word.
_ROUGE155_WORD = re.compile(r"\S+|^[^\S\n]+(?=\S)", re.ASCII | re.MULTILINE)
_UNSPACED = f"[{HAN}{SOUTH_EAST_ASIAN}]"


def first_words(text: str, limit: int, tokenizer: str, spans: Spans) -> str:
    """A word is what stands between white space; in scripts that have none, a token."""
    if tokenizer == "unicode" and not text.isascii() and re.search(_UNSPACED, text):
        ends = _token_ends(text, spans)
    else:
        word = _ROUGE155_WORD if tokenizer == "rouge155" else _WORD
        ends = map(re.Match.end, word.finditer(text))
    return text[: next(islice(ends, limit - 1, None), None)]


def _token_ends(text: str, spans: Spans) -> Iterator[int]:
    for piece in _WORD.finditer(text):
        tokens = spans(piece[0])
        if re.search(_UNSPACED, piece[0]):
            yield from (piece.start() + end for _, end in tokens)
        elif tokens:
            yield piece.end()


def first_bytes(text: str, limit: int, tokenizer: str, sentences_alone: bool = False) -> str:
    """Line ends are not counted. With `sentences_alone`, each line has the whole limit."""
    room, end = limit, 0
    for line in text.split("\n"):
        raw = line.encode(errors="replace")
        if tokenizer != "rouge155":
            raw = raw.removesuffix(b"\r")
        if len(raw) >= room:
            return text[: end + len(raw[:room].decode(errors="ignore"))]
        room -= 0 if sentences_alone else len(raw)
        end += len(line) + 1
    return text


def first_tidy_bytes(text: str, limit: int) -> str:
    """`first_bytes` for a text with blanks, which count as they would once tidied away."""
    room, end = limit, 0
    for piece in re.finditer(rf"[^\s{GLUE}]+", text):
        gap = text[end : piece.start()].replace(GLUE, "")
        room -= bool(end and gap and "\n" not in gap)
        raw = piece[0].encode(errors="replace")
        if len(raw) >= room:
            return text[: piece.start() + len(raw[:room].decode(errors="ignore"))]
        room, end = room - len(raw), piece.end()
    return text
