"""What a token is, under each of the three tokenizers.

`unicode`: runs of letters, digits and their marks, after NFKC and case-folding; one character
in scripts without spaces. `rouge155`: runs of ASCII letters and digits, lower-cased.
`rouge-score`: the same, after Unicode lower-casing (so the Kelvin sign is a `k`).
"""

import re
import unicodedata
from functools import cache, partial

# Bytes above ASCII are parts of tokens: only the `unicode` tokenizer lets them come this far.
_BLANK = bytes(
    ord(chr(byte).lower()) if chr(byte).isalnum() and byte < 128
    else byte if byte >= 128 or chr(byte) == "\n"
    else ord(" ")
    for byte in range(256)
)  # fmt: skip
_UNSPACED = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F), (0xA9E0, 0xA9FF), (0xAA60, 0xAA7F),  # Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x3005, 0x30FF), (0x31F0, 0x31FF), (0x1AFF0, 0x1B16F),  # kana, iteration marks
    (0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x3FFFF),  # Han
)  # fmt: skip
_CLOSE, _MARK = "\1", "\2"


class _Classes(dict[int, str]):
    """A `str.translate` table that blanks separators and tags what needs its neighbours."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        category = unicodedata.category(char)[0]
        if category == "M":
            char = _MARK + char
        elif category not in "LN":
            char = char if char == "\n" else " "
        elif any(low <= code <= high for low, high in _UNSPACED):
            char = f" {char}{_CLOSE}"
        self[code] = char
        return char


_CLASSES = _Classes()
_LOOSE_MARKS = re.compile(f"{_MARK}(?<![^\0\2-/:-`{{-\x7f]{_MARK}).(?:{_MARK}.)*")  # after no token
_CLOSED_MARKS = re.compile(f"{_CLOSE}((?:{_MARK}.)+)")


@cache
def _needing_care() -> re.Pattern[str]:
    """`str.translate` is slow, so it is spared ASCII and the letters of the commonest alphabets."""
    plain = "".join(chr(code) for code in range(0x80, 0x800) if _CLASSES[code] == chr(code))
    return re.compile(f"[^\0-\x7f{plain}][^a-z{plain}]*")


def _fold(text: str, tokenizer: str) -> str:
    if tokenizer == "unicode":
        return unicodedata.normalize("NFKC", text).casefold()
    return text.lower() if tokenizer == "rouge-score" else text


def narrow(text: str, tokenizer: str) -> bytes:
    """A text as bytes in which everything beyond ASCII is part of a token."""
    if text.isascii():
        return text.encode()
    text = _fold(text, tokenizer)
    if tokenizer != "unicode":
        return text.encode("ascii", "replace")
    text = text.replace(_CLOSE, " ").replace(_MARK, " ")
    text = _needing_care().sub(lambda run: run[0].translate(_CLASSES), text)
    if _MARK in text:
        text = _CLOSED_MARKS.sub(r"\1 ", _LOOSE_MARKS.sub("", text)).replace(_MARK, "")
    return text.encode()


def blank(narrowed: bytes) -> bytes:
    """Lower-case the tokens and put spaces between them. Line ends stay."""
    return narrowed.translate(_BLANK)


def spaced(text: str, tokenizer: str = "unicode") -> str:
    """One text's tokens, with only spaces and its line ends between them."""
    return blank(narrow(text, tokenizer)).decode()


def words(text: str, tokenizer: str = "unicode") -> list[str]:
    """The tokens of a text, folded but not stemmed."""
    return spaced(text, tokenizer).split()


_PIECE = re.compile("[^\0-/:-@\\[-`{-\x7f]+")  # all but ASCII's separators


def spans(text: str, tokenizer: str = "unicode") -> list[tuple[int, int]]:
    """Where each of `words(text)` stands in the text as given."""
    if text.isascii():
        return [piece.span() for piece in _PIECE.finditer(text)]
    found = []
    for piece in _PIECE.finditer(text):
        if piece[0].isascii():
            found.append(piece.span())
        else:
            found += _spans_in(piece[0], piece.start(), tokenizer)
    return found


def _spans_in(piece: str, offset: int, tokenizer: str) -> list[tuple[int, int]]:
    """Folding changes lengths, so tokens are sought in a copy folded a cluster at a time."""
    fold = partial(_fold, tokenizer=tokenizer)
    clusters: list[str] = []
    for char in piece:
        last = clusters[-1] if clusters else ""
        if last and fold(last + char) != fold(last) + fold(char):
            clusters[-1] += char
        else:
            clusters.append(char)
    folded, places, at = [], [], offset
    for cluster in clusters:
        folded.append(fold(cluster).lower() if cluster.isascii() else fold(cluster))
        places += [(at, at + len(cluster))] * len(folded[-1])
        at += len(cluster)
    copy, found, cursor = "".join(folded), [], 0
    for word in words(piece, tokenizer):
        start = copy.find(word, cursor)
        if start < 0:  # marks that normalising moves across clusters
            found.append((places[min(cursor, len(places) - 1)][0], at))
        else:
            cursor = start + len(word)
            found.append((places[start][0], places[cursor - 1][1]))
    return found
