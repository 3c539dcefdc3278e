"""Which language a text seems to be in, from its script and its function words.

It errs toward English, whose names are full of `de`, `la` and `van`.
"""

import unicodedata
from collections import Counter
from functools import cache

from evalkit.text.languages import OTHER, function_words, word_lists
from evalkit.text.tokens import words

_SAMPLE = 600  # characters of each text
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


def guess_language(*texts: str) -> str | None:
    """The language of some texts together, or None if that is English or cannot be told."""
    sample = " ".join([text[:_SAMPLE] for text in texts])
    if 300 * sample.count(" the ") > len(sample) or 300 * sample.count(" and ") > len(sample):
        return None
    if sample.isascii():
        return None if _telling().keys().isdisjoint(sample.lower().split()) else _by_words(sample)
    return _by_script(sample) or _by_words(sample)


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


def _by_script(sample: str) -> str | None:
    """None where most letters are Latin."""
    if 4 * len(sample.encode("ascii", "ignore")) > 3 * len(sample):
        return None
    scripts: Counter[str] = Counter()
    for char, count in Counter(sample).items():
        if char.isalpha():
            scripts[_script(char)] += count
    latin = scripts.pop("LATIN", 0) + scripts.pop("FULLWIDTH", 0) + scripts.pop("MATHEMATICAL", 0)
    if 2 * scripts.total() <= latin or not scripts:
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
