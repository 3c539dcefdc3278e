"""What a token is, under each tokenizer.

`unicode`: runs of letters, digits and their marks, after `characters.fold`. Scripts without spaces
are cut into words by a dictionary, but Han and kana into characters unless the language is named.
`segmented`: the same, with nothing cut. `rouge155`: runs of ASCII letters and digits, lower-cased.
`rouge-score`: the same, after Unicode lower-casing (so the Kelvin sign is a `k`).
"""

import re
import unicodedata
from functools import cache, partial

lazy from icu4py.breakers import WordBreaker

from evalkit.text.characters import HAN, SOUTH_EAST_ASIAN, fold
from evalkit.text.languages import DOTLESS_I, HAN_WORDS

# Bytes above ASCII are parts of tokens: only the Unicode tokenizers let them come this far.
_BLANK = bytes(
    ord(chr(byte).lower()) if chr(byte).isalnum() and byte < 128
    else byte if byte >= 128 or chr(byte) == "\n"
    else ord(" ")
    for byte in range(256)
)  # fmt: skip
_CLOSE, _MARK = "\1", "\2"


class _Classes(dict[int, str]):
    """A `str.translate` table that blanks separators and tags what needs its neighbours."""

    def __init__(self, han_apart: bool) -> None:
        self._han_apart = han_apart

    def __missing__(self, code: int) -> str:
        char = chr(code)
        category = unicodedata.category(char)[0]
        if category == "M":
            char = _MARK + char
        elif category not in "LN":
            char = char if char == "\n" else " "
        elif self._han_apart and code >= 0x3000 and re.match(f"[{HAN}]", char):
            char = f" {char}{_CLOSE}"
        self[code] = char
        return char


_CLASSES = {han_apart: _Classes(han_apart) for han_apart in (False, True)}
_LOOSE_MARKS = re.compile(f"{_MARK}(?<![^\0\2-/:-`{{-\x7f]{_MARK}).(?:{_MARK}.)*")  # after no token
_CLOSED_MARKS = re.compile(f"{_CLOSE}((?:{_MARK}.)+)")


@cache
def _needing_care() -> re.Pattern[str]:
    """`str.translate` is slow, so it is spared ASCII and the letters of the commonest alphabets."""
    plain = "".join(filter(str.isalnum, map(chr, range(0x80, 0x800))))
    return re.compile(f"[^\0-\x7f{plain}][^a-z{plain}]*")


@cache
def unspaced_runs(with_han: bool) -> re.Pattern[str]:
    letters = SOUTH_EAST_ASIAN + HAN * with_han
    return re.compile(f"([{letters}][{letters}\u0300-\u036f]*)")


def segment(text: str, with_han: bool) -> str:
    """Put spaces between the words of scripts that have none, by ICU's dictionaries."""
    pieces = unspaced_runs(with_han).split(text)
    if len(pieces) > 1:
        pieces[1::2] = " ".join(WordBreaker("\n".join(pieces[1::2]), "und")).split("\n")
    return " ".join(pieces)


def _fold(text: str, tokenizer: str, language: str | None) -> str:
    if tokenizer == "rouge155":
        return text
    return text.lower() if tokenizer == "rouge-score" else fold(text, language)


def narrow(text: str, tokenizer: str, language: str | None = None) -> bytes:
    """A text as bytes in which everything beyond ASCII is part of a token."""
    if text.isascii() and language not in DOTLESS_I:
        return text.encode()
    text = _fold(text, tokenizer, language)
    if tokenizer.startswith("rouge"):
        return text.encode("ascii", "replace")
    cuts, han_words = tokenizer == "unicode", language in HAN_WORDS
    classes = _CLASSES[cuts and not han_words]
    text = text.replace(_CLOSE, " ").replace(_MARK, " ")
    text, rare = _needing_care().subn(lambda run: run[0].translate(classes), text)
    if _MARK in text:
        text = _CLOSED_MARKS.sub(r"\1 ", _LOOSE_MARKS.sub("", text)).replace(_MARK, "")
    if rare and cuts and not text.isascii():
        text = segment(text, han_words)
    return text.encode()


def blank(narrowed: bytes) -> bytes:
    """Lower-case the tokens and put spaces between them. Line ends stay."""
    return narrowed.translate(_BLANK)


def spaced(text: str, tokenizer: str = "unicode", language: str | None = None) -> str:
    """One text's tokens, with only spaces and its line ends between them."""
    return narrow(text, tokenizer, language).translate(_BLANK).decode()


def words(text: str, tokenizer: str = "unicode", language: str | None = None) -> list[str]:
    """The tokens of a text, folded but not stemmed."""
    return spaced(text, tokenizer, language).split()


_PIECE = re.compile("[^\0-/:-@\\[-`{-\x7f]+")  # all but ASCII's separators


def spans(
    text: str, tokenizer: str = "unicode", language: str | None = None
) -> list[tuple[int, int]]:
    """Where each of `words(text)` stands in the text as given."""
    if text.isascii():
        return [piece.span() for piece in _PIECE.finditer(text)]
    found = []
    for piece in _PIECE.finditer(text):
        if piece[0].isascii():
            found.append(piece.span())
        else:
            found += _spans_in(piece[0], piece.start(), tokenizer, language)
    return found


def _spans_in(
    piece: str, offset: int, tokenizer: str, language: str | None
) -> list[tuple[int, int]]:
    """Folding changes lengths, so tokens are sought in a copy folded a cluster at a time."""
    folding = partial(_fold, tokenizer=tokenizer, language=language)
    clusters = list(piece)
    folded = [char.lower() for char in clusters]
    if "".join(folded) != folding(piece):
        clusters = []
        for char in piece:
            last = clusters[-1] if clusters else ""
            is_mark = unicodedata.combining(char) and not folding(char)
            if last and (is_mark or folding(last + char) != folding(last) + folding(char)):
                clusters[-1] += char
            else:
                clusters.append(char)
        folded = [one.lower() if one.isascii() else one for one in map(folding, clusters)]
    places, at = [], offset
    for cluster, copied in zip(clusters, folded, strict=True):
        places += [(at, at + len(cluster))] * len(copied)
        at += len(cluster)
    copy, found, cursor = "".join(folded), [], 0
    for word in words(piece, tokenizer, language):
        start = copy.find(word, cursor)
        if start < 0:  # marks that normalising moves across clusters
            found.append((places[min(cursor, len(places) - 1)][0], at))
        else:
            cursor = start + len(word)
            found.append((places[start][0], places[cursor - 1][1]))
    return found
