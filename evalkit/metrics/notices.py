"""Texts that score, but perhaps not as their owner expects."""

from collections.abc import Iterable, Iterator

from evalkit.errors import counted, notify, some
from evalkit.text.analysis import MARKERS, Analysis, blank_markers
from evalkit.text.tokens import words

EMPTY_PEER = "{count} without words scored 0: {names}"
WORDLESS_MODEL = "{count} without words left out: {names}"
ONLY_ITSELF = "{count} left unscored, having no model but the same summary: {names}"
FOREIGN = (
    "this profile keeps only ASCII letters and digits, and drops most of {count}: {names}. "
    "The profile `default` reads every script"
)
MARKED = (
    "this profile counts the letters of markers such as <t> as words, in {count}: {names}. "
    "The profile `default` takes them for sentence ends"
)


def is_wordless(text: str) -> bool:
    """In any script, and with stop words kept: a profile that drops them all still scores it."""
    return not words(blank_markers(text))


def misread(texts: list[str], analysis: Analysis) -> Iterator[tuple[str, int]]:
    """The doubt about, and the number of, each text that an ASCII profile reads badly."""
    if analysis.tokenizer == "unicode":
        return
    for at, text in enumerate(texts):
        if "<" in text and MARKERS.search(text):
            yield MARKED, at
        if not text.isascii() and _mostly_foreign(text):
            yield FOREIGN, at


def _mostly_foreign(text: str) -> bool:
    plain = text.encode("ascii", "ignore")
    if len(plain) > 0.9 * len(text) and len(text) > 40:
        return False  # English with a few curly quotes, told at once
    return sum(map(str.isalnum, text)) > 2 * sum(map(str.isalnum, plain.decode()))


def no_usable_model(topic: str) -> str:
    return f"{topic} has no model with words in it: give it one, or leave the topic out"


def notify_doubts(found: Iterable[tuple[str, str]]) -> None:
    """One notice for each kind of doubt, which names the first few texts."""
    names: dict[str, dict[str, None]] = {}
    for doubt, name in found:
        names.setdefault(doubt, {})[name] = None
    for doubt, these in names.items():
        notify(doubt.format(count=counted(len(these), "text"), names=some(these)))
