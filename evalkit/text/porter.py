"""Porter's stemmer, in the two dialects behind published ROUGE scores.

ROUGE-1.5.5's differs from the usual algorithm in step 4; NLTK's has amendments of its own.
"""

import re

# Porter's measure m counts vowel-consonant sequences. A `y` is a vowel after a consonant.
_ONSET = "(?>[^aeiou][^aeiouy]*+|)"
_VC = "[aeiouy][aeiou]*+[^aeiou][^aeiouy]*+"
_has_vowel = re.compile(_ONSET + "[aeiouy]").match
_m_above_0 = re.compile(_ONSET + _VC).match
_m_above_1 = re.compile(_ONSET + _VC + _VC).match
_SHORT = "[^aeiou][^aeiouy]*+[aeiouy][^aeiouwxy]"
_is_short = {
    False: re.compile(_SHORT).fullmatch,
    True: re.compile(_SHORT + "|[aeiou][^aeiou]").fullmatch,
}

_Rules = dict[str, list[tuple[str, str]]]


def _rules(listing: str) -> _Rules:
    """`suffix:replacement` pairs by their last two letters, the longest suffix first."""
    rules: _Rules = {}
    pairs = [rule.partition(":")[::2] for rule in listing.split()]
    for suffix, replacement in sorted(pairs, key=lambda pair: -len(pair[0])):
        rules.setdefault(suffix[-2:], []).append((suffix, replacement))
    return rules


_DERIVED = (
    "ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble alli:al entli:ent eli:e "
    "ousli:ous ization:ize ation:ate ator:ate alism:al iveness:ive fulness:ful ousness:ous "
    "aliti:al iviti:ive biliti:ble"
)
_STEP_2 = {False: _rules(_DERIVED + " logi:log"), True: _rules(_DERIVED + " fulli:ful")}
_FURTHER = "icate:ic ative alize:al iciti:ic ical:ic ful ness"
_STEP_3 = _rules(_FURTHER)
_ENDINGS = "al ance ence er ic able ible ant ement ou ism ate iti ous ive ize"
_STEP_4 = {False: _rules(_ENDINGS), True: _rules(_ENDINGS + " ment ent")}
_NLTK_IRREGULAR = {"skies": "sky", "dying": "die", "lying": "lie", "tying": "tie"} | {
    form: word
    for word in ("inning", "outing", "canning")
    for form in (word, word + "s")
} | {word: word for word in ("sky", "news", "howe", "proceed", "exceed", "succeed")}  # fmt: skip
# Most words have no suffix of steps 2 to 4, which one look at this tells.
_SUFFIX_ENDS = {
    end: tuple(suffix for suffix, _ in rules)
    for end, rules in _rules(f"{_DERIVED} logi fulli {_FURTHER} {_ENDINGS} ent sion tion").items()
}


def porter(word: str, nltk: bool = False) -> str:
    """The stem of a lower-case word, as ROUGE-1.5.5 finds it or as NLTK does by default."""
    if len(word) < 3:
        return word
    if nltk and word in _NLTK_IRREGULAR:
        return _NLTK_IRREGULAR[word]
    if word[-1] == "s":
        if word.endswith(("sses", "ies")) and not (nltk and len(word) == 4 and word[1] == "i"):
            word = word[:-2]
        elif word[-2] != "s":
            word = word[:-1]
    end = word[-2:]
    if end == "ed" or (end == "ng" and word[-3:] == "ing"):
        word = _drop_inflection(word, nltk)
        end = word[-2:]
    if end[-1] == "y":
        rest = word[:-1]
        if len(rest) > 1 and _ends_in_consonant(rest) if nltk else _has_vowel(rest):
            word = rest + "i"
            end = word[-2:]
    if end in _SUFFIX_ENDS and word.endswith(_SUFFIX_ENDS[end]):
        word = _drop_ending(_shorten_suffix(word, nltk), nltk)
        end = word[-2:]
    if end[-1] == "e":
        rest = word[:-1]
        if _m_above_0(rest) and not _is_short[nltk](rest):
            word = rest
            end = word[-2:]
    return word[:-1] if end == "ll" and _m_above_1(word) else word


def _shorten_suffix(word: str, nltk: bool) -> str:
    """Steps 2 and 3."""
    if nltk and word[-1] == "i":
        if word.endswith("logi") and _m_above_0(word[:-3]):
            word = word[:-1]
        elif word.endswith("alli") and _m_above_0(word[:-4]):
            word = word[:-2]  # and step 2 then sees what is left
    for step in (_STEP_2[nltk], _STEP_3):
        for suffix, replacement in step.get(word[-2:], ()):
            if word.endswith(suffix):
                if _m_above_0(rest := word[: -len(suffix)]):
                    word = rest + replacement
                break
    return word


def _ends_in_consonant(word: str) -> bool:
    before = word.rstrip("y")
    last_is_consonant = bool(before) and before[-1] not in "aeiou"
    return last_is_consonant == ((len(word) - len(before)) % 2 == 0)


def _drop_inflection(word: str, nltk: bool) -> str:
    """Step 1b: `-ed` and `-ing`."""
    if nltk and word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return word[:-1] if _m_above_0(word[:-3]) else word
    rest = word[:-2] if word[-1] == "d" else word[:-3]
    if not _has_vowel(rest):
        return word
    if rest.endswith(("at", "bl", "iz")) or _is_short[nltk](rest):
        return rest + "e"
    doubled = rest[-2:-1] == rest[-1] and rest[-1] not in ("lsz" if nltk else "lszy")
    return rest[:-1] if doubled and _ends_in_consonant(rest) else rest


def _drop_ending(word: str, nltk: bool) -> str:
    """Step 4. NLTK drops one ending at most; ROUGE-1.5.5 makes three passes."""
    for suffix, _ in _STEP_4[nltk].get(word[-2:], ()):
        if word.endswith(suffix):
            if _m_above_1(rest := word[: -len(suffix)]):
                word = rest
            if nltk:
                return word
            break
    if word.endswith("ment") and _m_above_1(word[:-4]):
        word = word[:-4]
    if word.endswith(("ent", "sion", "tion")) and _m_above_1(word[:-3]):
        word = word[:-3]
    return word
