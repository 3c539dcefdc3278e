"""The languages that have rules of their own, and what each one gets."""

import re
from functools import cache
from pathlib import Path

from evalkit.errors import InputError

OTHER = "und"  # ISO 639's code for a language that is not named

_NAMES = """af:Afrikaans ar:Arabic bg:Bulgarian bn:Bengali br:Breton ca:Catalan cs:Czech da:Danish
de:German el:Greek en:English eo:Esperanto es:Spanish et:Estonian eu:Basque fa:Persian fi:Finnish
fr:French ga:Irish gl:Galician gu:Gujarati ha:Hausa he:Hebrew hi:Hindi hr:Croatian hu:Hungarian
hy:Armenian id:Indonesian it:Italian ja:Japanese km:Khmer ko:Korean ku:Kurdish la:Latin lo:Lao
lt:Lithuanian lv:Latvian mr:Marathi ms:Malay my:Burmese ne:Nepali nl:Dutch no:Norwegian pl:Polish
pt:Portuguese ro:Romanian ru:Russian sk:Slovak sl:Slovenian so:Somali sr:Serbian st:Sesotho
sv:Swedish sw:Swahili ta:Tamil th:Thai tl:Tagalog tr:Turkish uk:Ukrainian ur:Urdu vi:Vietnamese
yi:Yiddish yo:Yoruba zh:Chinese zu:Zulu"""
LANGUAGES = dict(entry.partition(":")[::2] for entry in _NAMES.split()) | {
    OTHER: "another language"
}
_OTHER_SPELLINGS = {"nb": "no", "nn": "no", "fil": "tl"} | {
    name.lower(): code for code, name in LANGUAGES.items()
}

RIGHT_TO_LEFT = frozenset({"ar", "fa", "he", "ur", "yi"})
DOTLESS_I = frozenset({"tr"})  # `I` is the capital of `ı`
HAN_WORDS = frozenset({"zh", "ja"})  # Han and kana are cut into words, not characters
SOUTH_EAST_ASIAN_WORDS = frozenset({"km", "lo", "my", "th"})  # cut into words, named or not
# `3.` is `third`.
DOTTED_ORDINALS = frozenset(
    {"cs", "da", "de", "et", "eu", "fi", "hr", "hu", "lv", "no", "pl", "sk", "sl", "sr", "tr"}
)


def standard_code(given: object) -> str:
    """The code of a language that is given as `pt`, `pt-BR` or `Portuguese`."""
    spelt = re.split("[-_]", str(given).strip().lower())[0]
    if (code := _OTHER_SPELLINGS.get(spelt, spelt)) not in LANGUAGES:
        known = ", ".join(code for code in LANGUAGES if code != OTHER)
        raise InputError(
            f"unknown language {given!r}: choose from {known}; or {OTHER} for any other, "
            "which turns the English rules off"
        )
    return code


def is_english(language: str | None) -> bool:
    """Text is read as English unless another language is named."""
    return language is None or language == "en"


@cache
def word_lists(name: str) -> dict[str, frozenset[str]]:
    """A data file whose lines are a language's code and then words."""
    lists: dict[str, frozenset[str]] = {}
    for line in (Path(__file__).with_name("data") / name).read_text("utf-8").splitlines():
        if not line.startswith("#"):
            code, *words = line.split()
            lists[code] = lists.get(code, frozenset()).union(words)
    return lists


def function_words(language: str | None) -> frozenset[str]:
    """A language's commonest articles, pronouns, auxiliaries and the like, as tokens spell them."""
    return word_lists("function-words.txt").get(language or "en", frozenset())
