"""Folding away the differences between characters that do not make another word."""

import re
import unicodedata
from functools import cache

from evalkit.text.languages import DOTLESS_I

# The scripts that are written without spaces, as ranges for a regular expression.
HAN = (
    "\u3005-\u30ff\u31f0-\u31ff\U0001aff0-\U0001b16f"  # kana, iteration marks
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
)
SOUTH_EAST_ASIAN = (
    "\u0e00-\u0eff"  # Thai, Lao
    "\u1000-\u109f\ua9e0-\ua9ff\uaa60-\uaa7f"  # Myanmar
    "\u1780-\u17ff"  # Khmer
)

# Unicode's Default_Ignorable_Code_Point: soft hyphens, joiners, direction marks and the like.
_INVISIBLE = (
    "\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff"
    # The other format characters.
    "\u0600-\u0605\u06dd\u070f\u0890\u0891\U000110bd\U000110cd\U00013430-\U0001343f"
)
# Marks that a writer may add or leave out.
_OPTIONAL = (
    "\u0610-\u061a\u0640\u064b-\u0652\u0656-\u065f\u0670"  # Arabic's vowels and its stretching line
    "\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed\u08d3-\u08ff"  # the Quran's signs
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew's points and accents
    "\u0730-\u074a\u0951\u0952\u20e3"  # Syriac's points, Vedic accents, an emoji's keycap
)
# Stress in Cyrillic, and the dot that case-folding leaves of `İ`.
_AFTER_A_LETTER = "(?<=[\u0400-\u04ff])[\u0300\u0301]|(?<=i)\u0307"
_RESPELT = (
    ("ё", "е"),
    ("ѐ", "е"),
    ("ٱ", "ا"),
    # NFKC takes these vowels of Thai and Lao apart, and no dictionary has them so.
    ("\u0e4d\u0e32", "\u0e33"),
    ("\u0ecd\u0eb2", "\u0eb3"),
)


@cache
def _droppable() -> re.Pattern[str]:
    """One class finds every text that needs more than NFKC and case-folding."""
    respelt = "".join(old[0] for old, _ in _RESPELT)
    return re.compile(f"[{_INVISIBLE}{_OPTIONAL}{respelt}\u0300\u0301\u0307]")


def _casefold(text: str, language: str | None) -> str:
    text = unicodedata.normalize("NFKC", text)
    return (text.replace("I", "ı") if language in DOTLESS_I else text).casefold()


def fold(text: str, language: str | None = None) -> str:
    """NFKC and case-folding, less invisible characters and optional marks."""
    folded = _casefold(text, language)
    if not _droppable().search(folded):
        return folded
    # Invisible characters go first, since one may stand between a letter and its accent.
    folded = _casefold(re.sub(f"[{_INVISIBLE}]+", "", text), language)
    folded = re.sub(_AFTER_A_LETTER, "", re.sub(f"[{_OPTIONAL}]+", "", folded))
    for old, new in _RESPELT:
        folded = folded.replace(old, new)
    return folded
