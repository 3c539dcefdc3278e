"""Texts that score, but perhaps not as their owner expects."""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar

import numpy as np

from evalkit.arrays import Ints
from evalkit.campaign import Campaign
from evalkit.errors import InputError, counted, notify, some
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

# While a chunk is scored, perhaps in another process, its doubts are gathered here.
gathered: ContextVar[list[tuple[str, str]] | None] = ContextVar("gathered", default=None)


def doubt(kind: str, name: str) -> None:
    """Note a doubt about a text. `kind` is a message with places for `{count}` and `{names}`."""
    if (doubts := gathered.get()) is None:
        notify_doubts([(kind, name)])
    else:
        doubts.append((kind, name))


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


def none_usable(topic: str, kind: str) -> str:
    return f"{topic} has no {kind} with words in it: give it one, or leave the topic out"


def check_usable(chunk: Campaign, kind: str, topics: Ints) -> None:
    """`topics` are those of the models, or the sources, that have words."""
    if not (usable := np.bincount(topics, minlength=len(chunk.topics))).all():
        raise InputError(none_usable(f"topic {chunk.topics[int(usable.argmin())]}", kind))


def notify_doubts(found: Iterable[tuple[str, str]]) -> None:
    """One notice for each kind of doubt, which names the first few texts."""
    names: dict[str, dict[str, None]] = {}
    for kind, name in found:
        names.setdefault(kind, {})[name] = None
    for kind, these in names.items():
        notify(kind.format(count=counted(len(these), "text"), names=some(these)))
