"""Fonts for names in any script: matplotlib's own, and installed ones for what that lacks."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from matplotlib.font_manager import FontEntry, findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font

from evalkit.errors import notify, some

_OWN = "DejaVu Sans"


def beyond_own_font(texts: Iterable[str]) -> set[str]:
    """The characters of these texts that matplotlib's own font lacks."""
    chars = {char for text in texts if not text.isascii() for char in text if char.isprintable()}
    return chars and chars - _drawn_by(FT2Font(fontManager.findfont(_OWN)), chars)


def families_for(texts: Iterable[str]) -> list[str]:
    """The families that draw these texts, in the order in which to try them."""
    families, lacking = [_OWN], beyond_own_font(texts)
    for entry in _installed() if lacking else ():
        with suppress(OSError, RuntimeError):  # it was removed, or FreeType cannot read it
            if drawn := _drawn_by(FT2Font(entry.fname, face_index=entry.index), lacking):
                families.append(entry.name)
                lacking -= drawn
        if not lacking:
            return families
    if lacking:
        notify(f"no installed font has {some(sorted(lacking))}: install one, such as Noto Sans")
    return families


def _drawn_by(font: FT2Font, chars: set[str]) -> set[str]:
    return {char for char in chars if font.get_char_index(ord(char))}


@cache
def _installed() -> list[FontEntry]:
    """The regular faces, plain sans-serif ones first. Matplotlib's own list may be out of date."""
    for path in set(findSystemFonts()) - {entry.fname for entry in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):
            fontManager.addfont(path)
    regular = [
        entry
        for entry in fontManager.ttflist
        if (entry.style, entry.weight) == ("normal", 400) and "Last Resort" not in entry.name
    ]
    return sorted(regular, key=lambda one: ("Sans" not in one.name, "Mono" in one.name, one.name))
