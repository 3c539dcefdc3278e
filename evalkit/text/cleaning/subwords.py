"""Joining the pieces of words that were never decoded."""

import re
from functools import cache

from evalkit.text.cleaning.blanks import GLUE, blank_out, has_words

# subword-nmt's, WordPiece's and OpenNMT's. Gigaword writes digits as `#`: `the ##th` is two words.
_JOINERS = (
    r"(?<=[^\s@])@@(?: |$)|(?<=[^\s#])(?!(?<=\b(?:the|his|her|its)) ##(?:st|nd|rd|th|s)\b) ##(?=\w)"
    r"| ?￭ ?"
)
_BYTES = r"<0x[\dA-F]{2}>(?: ?<0x[\dA-F]{2}>)*"


def joined(text: str) -> str:
    text = blank_out(_JOINERS, text, GLUE)
    if "</w>" in text:
        return text.replace(" ", GLUE).replace("</w>", "    ")
    if "▁" in text and (text.lstrip().startswith("▁") or _marks_words("▁", text)):
        text = text.replace(" ", GLUE).replace("▁", " ")
    elif "Ġ" in text and _marks_words("Ġ", text):
        return _from_byte_pieces(text)
    return re.sub(_BYTES, _from_byte_names, text)


def _marks_words(mark: str, text: str) -> bool:
    """Whether it starts about as many pieces as start a word. `Ġ` is also a Maltese letter."""
    marked = [piece.startswith(mark) for piece in text.split() if has_words(piece)][1:]
    if text.count(mark) > 1:
        return sum(marked) >= 0.3 * len(marked)
    return marked in ([True], [False, True])


def _from_byte_names(names: re.Match[str]) -> str:
    """SentencePiece spells out what it has no piece for."""
    raw = bytes.fromhex("".join(re.findall(r"x(..)", names[0])))
    return raw.decode(errors="replace").ljust(len(names[0]), GLUE)


@cache
def _byte_of() -> dict[str, int]:
    """GPT-2 writes a byte as itself if that is visible, and numbers the others from U+0100."""
    visible = [byte for byte in range(256) if chr(byte).isprintable() and byte != ord(" ")]
    others = sorted(set(range(256)).difference(visible))
    return {chr(byte): byte for byte in visible} | {chr(c): b for c, b in enumerate(others, 256)}


def _from_byte_pieces(text: str) -> str:
    """The text as it is, unless all of it decodes."""

    def decoded(word: re.Match[str]) -> str:
        meant = bytes(_byte_of()[char] for char in word[0] if char != " ").decode()
        if not "".join(meant.split()).isprintable():
            raise ValueError(meant)
        return meant.ljust(len(word[0]), GLUE)

    try:
        return re.sub("[^\n][^ĠĊ\n]*", decoded, text)
    except KeyError, ValueError:
        return text
