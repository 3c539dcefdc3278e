"""Which texts a checkpoint can read. On others it would still give numbers, which mean nothing."""

from collections import Counter
from collections.abc import Sequence

from evalkit.errors import InputError
from evalkit.text.guessing import guess_language
from evalkit.text.languages import LANGUAGES, OTHER, is_english

# The languages of the multilingual checker's training pairs, as its card lists them.
_CHECKED = "ar bn de en es fa fr he hi id it ja ko mr nl pl ps pt ru sv sw ta tr uk ur vi zh"
_SAMPLED = 200


def check_has_checker(language: str | None) -> None:
    if not is_english(language) and language not in _CHECKED.split():
        raise InputError(
            f"no default checker knows the language {language}: give --checker an entailment "
            f"checkpoint that does. The defaults know {', '.join(_CHECKED.split())}"
        )


def check_english(name: str, texts: Sequence[str]) -> None:
    """For a checkpoint that knows only English, refuse texts that are mostly not."""
    guesses = Counter(map(guess_language, texts[:: len(texts) // _SAMPLED + 1]))
    if 2 * guesses[None] < guesses.total():
        del guesses[None]
        [(code, _)] = guesses.most_common(1)
        seeming = "another language" if code == OTHER else LANGUAGES[str(code)]
        raise InputError(
            f"the texts seem to be in {seeming}, and {name} knows only English: give --language "
            f"{'CODE' if code == OTHER else code}, or --language en if they are English"
        )
