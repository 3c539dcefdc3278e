"""`tokens.narrow` for many texts at once, by a table that learns from it a character at a time."""

import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

from evalkit.arrays import offsets
from evalkit.text.languages import HAN_WORDS
from evalkit.text.tokens import blank, narrow, segment, spaced, unspaced_runs

_UNKNOWN, _IN_CONTEXT, _BETWEEN = 0, 1, "\3"


@cache
def _table(tokenizer: str, language: str | None) -> NDArray[np.uint32]:
    """By code point, what a character becomes, if that is one other and the same everywhere."""
    return np.zeros(0x110000, np.uint32)


def _becomes(char: str, tokenizer: str, language: str | None) -> int:
    pieces = unicodedata.normalize("NFKD", char)
    if not pieces or unicodedata.category(pieces[0])[0] == "M" or "\u1160" <= pieces[0] <= "\u11ff":
        return _IN_CONTEXT  # a mark, or a part of a Hangul syllable
    after = spaced(f"a{char}a", tokenizer, language)[1:-1]
    if language in HAN_WORDS and unspaced_runs(True).fullmatch(after.strip()):
        after = after.strip()  # and `segment` finds the words later
    elif after.isspace():
        after = after[0]
    return ord(after) if len(after) == 1 else _IN_CONTEXT


def narrow_all(texts: list[str], tokenizer: str, language: str | None) -> list[str]:
    """Each text's tokens between spaces and line ends, with a character for each byte of UTF-8."""
    if not texts:
        return []
    table = _table(tokenizer, language)
    plain = [text.replace("ß", "ss") for text in texts] if tokenizer == "unicode" else texts
    codes = np.frombuffer(" ".join([*plain, ""]).encode("utf-32-le", "surrogatepass"), "<u4")
    folded = table.take(codes)
    if len(unknown := np.flatnonzero(folded == _UNKNOWN)):
        for code in np.flatnonzero(np.bincount(codes[unknown])).tolist():
            table[code] = _becomes(chr(code), tokenizer, language)
        folded = table.take(codes)
    starts = offsets(np.fromiter(map(len, plain), np.int64) + 1)
    is_hard = np.logical_or.reduceat(folded == _IN_CONTEXT, starts[:-1])
    folded[starts[1:] - 1] = ord(_BETWEEN)
    if is_hard.any():
        folded = folded[np.repeat(~is_hard, np.diff(starts))]
    whole = str(folded.astype("<u4", copy=False).data, "utf-32-le")
    if language in HAN_WORDS and tokenizer == "unicode":
        whole = segment(whole, with_han=True)
    easy = iter(whole.encode().decode("latin-1").split(_BETWEEN))
    return [
        blank(narrow(text, tokenizer, language)).decode("latin-1") if hard else next(easy)
        for text, hard in zip(texts, is_hard.tolist(), strict=True)
    ]
