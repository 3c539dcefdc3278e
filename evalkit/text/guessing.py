"""Which language a text seems to be in, from its script and its function words.

It errs toward English, whose names are full of `de`, `la` and `van`.
"""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

from evalkit.text.languages import OTHER, function_words, word_lists
from evalkit.text.tokens import words

_SAMPLE = 600  # characters of each text
_ENGLISH = (" the ", " and ", "The ", " that ", " with ", " said")
_LATIN = frozenset({"LATIN", "FULLWIDTH", "MATHEMATICAL"})
# The languages of a script, by the first word of its letters' Unicode names.
_SCRIPTS = {
    "CYRILLIC": "ru uk bg sr", "ARABIC": "ar fa ur", "DEVANAGARI": "hi mr ne", "GREEK": "el",
    "HEBREW": "he", "BENGALI": "bn", "TAMIL": "ta", "GUJARATI": "gu", "ARMENIAN": "hy",
    "HANGUL": "ko", "CJK": "zh", "HIRAGANA": "ja", "KATAKANA": "ja", "THAI": "th", "LAO": "lo",
    "KHMER": "km", "MYANMAR": "my",
}  # fmt: skip
# Other languages' function words that English has too, as it may have any very short one.
_WEAK = """ale ali all ama art bat bin bio cha con dal dan das dei del della dem den der des die din
door dos era est han hat hay hun las les los man mar med men met mint mot nes par para per plus pour
pre pro sem sen sin son ten till tot under van var vid von war yang"""
# English function words that other languages have too.
_SHARED = "a am an as at by do for had he her i in is of on over s so t to was"


def is_foreign(*texts: str) -> bool:
    """Whether some texts together are clearly not in English. This runs on every topic."""
    sample, english = _sample(texts), 0
    for sign in _ENGLISH:
        if (english := english + sample.count(sign)) * 300 > len(sample):
            return False
    if _other_scripts(sample):
        return True
    held = set(sample.lower().split())
    telling, english = held & _telling().keys(), len(held & _only_english())
    if len(telling) < 2 and sample.isascii():
        return False
    return sum(map(_weight, telling)) >= 12 + 12 * english or _by_words(sample) is not None


def guess_language(*texts: str) -> str | None:
    """The language of some texts together, or None if that is English or cannot be told."""
    if not is_foreign(*texts):
        return None
    sample = _sample(texts)
    return _by_script(sample) or _by_words(sample) or OTHER


def _sample(texts: Sequence[str]) -> str:
    return texts[0][:_SAMPLE] if len(texts) == 1 else " ".join([one[:_SAMPLE] for one in texts])


@cache
def _telling() -> dict[str, list[str]]:
    """The languages of each function word that English does not use as one."""
    languages: dict[str, list[str]] = {}
    for code, listed in word_lists("function-words.txt").items():
        for word in listed - function_words("en"):
            languages.setdefault(word, []).append(code)
    return languages


@cache
def _weight(word: str) -> int:
    return 1 if word.isascii() and (len(word) < 3 or word in _WEAK.split()) else 3


@cache
def _only_english() -> frozenset[str]:
    return function_words("en").difference(_SHARED.split())


@cache
def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def _other_scripts(sample: str) -> list[str]:
    """The scripts of some of the letters that are not Latin, if those are a third or more."""
    if 4 * len(sample.encode("ascii", "ignore")) > 3 * len(sample):
        return []
    scripts = [*map(_script, filter(str.isalpha, sample[:: len(sample) // 30 + 1]))]
    others = [script for script in scripts if script not in _LATIN]
    return others if 3 * len(others) > len(scripts) else []


def _by_script(sample: str) -> str | None:
    if not (scripts := Counter(_other_scripts(sample))):
        return None
    if 10 * (scripts["HIRAGANA"] + scripts["KATAKANA"]) > scripts.total():
        return "ja"
    first, *others = _SCRIPTS.get(max(sorted(scripts), key=scripts.__getitem__), OTHER).split()
    if not others:
        return first
    held = set(words(sample))
    return max([first, *others], key=lambda code: len(held & function_words(code)))


def _by_words(sample: str) -> str | None:
    held, evidence = set(words(sample)), Counter[str]()
    for word in held & _telling().keys():
        for code in _telling()[word]:
            evidence[code] += _weight(word)
    english = len(held & _only_english())
    accented = sum(not word.isascii() and word in sample for word in held)  # not in a Name
    if evidence:
        best = max(word_lists("function-words.txt"), key=evidence.__getitem__)
        if evidence[best] + min(accented, 2) >= 5 + 6 * english:
            return best
    return OTHER if not english and accented >= max(4, len(held) / 4) else None
