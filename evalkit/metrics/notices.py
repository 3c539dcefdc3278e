"""Texts that score, but perhaps not as their owner expects."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar

import numpy as np

from evalkit.arrays import Ints
from evalkit.campaign import Campaign
from evalkit.errors import InputError, counted, notify, some
from evalkit.text.analysis import Analysis
from evalkit.text.cleaning import clean, is_suspect, steps, suspects
from evalkit.text.cleaning.preambles import with_preambles
from evalkit.text.guessing import guess_language
from evalkit.text.languages import LANGUAGES, OTHER
from evalkit.text.tokens import words
lazy from evalkit.text.cleaning.markers import log_line

_SAMPLED = 15  # texts, to guess the language of many

EMPTY_PEER = "{count} without words scored 0: {names}"
WORDLESS_MODEL = "{count} without words left out: {names}"
ONLY_ITSELF = "{count} left unscored, having no model but the same summary: {names}"
FOREIGN = (
    "this profile keeps only ASCII letters and digits, and drops most of {count}: {names}. "
    "The profile `default` reads every script"
)
MARKED = (
    "this profile counts the letters of markers such as <t> as words, in {count}: {names}. "
    "The profile `default` removes them"
)
PREAMBLE = (
    "a preamble such as 'Here is a summary:' or a closing offer of help seems to be scored in "
    "{peers}: {names}. Give --strip-preambles to remove them"
)
STRIPPED = "removed a preamble or a closing offer of help from {peers}: {names}"

# While a chunk is scored, perhaps in another process, its doubts are gathered here.
gathered: ContextVar[list[tuple[str, str]] | None] = ContextVar("gathered", default=None)


def doubt(kind: str, name: str) -> None:
    """Note a doubt about a text. `kind` is a message with places for `{count}` and `{names}`.

    `{peers}` and `{models}` count the texts under those words.
    """
    if (doubts := gathered.get()) is None:
        notify_doubts([(kind, name)])
    else:
        doubts.append((kind, name))


def review(chunk: Campaign, analysis: Analysis) -> tuple[list[str], list[str]]:
    """Say what this reading removes from a chunk's texts, and which options they seem to need.

    The peers and the models come back cleaned, to be read by `analysis.after_cleaning`.
    """
    peers, models = chunk.peers.texts(), chunk.models.texts()
    if not analysis.is_a_programs:
        for at in suspects(peers):
            peers[at] = _cleaned_aloud(peers[at], "peers", chunk.peer_name(at), analysis)
        for at in suspects(models):
            models[at] = _cleaned_aloud(models[at], "models", chunk.model_name(at), analysis)
    for at in with_preambles(peers, at_a_glance=not analysis.strip_preambles):
        doubt(STRIPPED if analysis.strip_preambles else PREAMBLE, chunk.peer_name(at))
    suggest_language(models or peers, analysis)
    return peers, models


def review_one(text: str, side: str, name: str, analysis: Analysis) -> str:
    """`review` for one of the `peers` or the `models` of a single call."""
    if not analysis.is_a_programs and is_suspect(text):
        text = _cleaned_aloud(text, side, name, analysis)
    if side == "peers" and with_preambles([text], at_a_glance=not analysis.strip_preambles):
        doubt(STRIPPED if analysis.strip_preambles else PREAMBLE, name)
    return text


def _cleaned_aloud(text: str, side: str, name: str, analysis: Analysis) -> str:
    """Only what would have changed the words is spoken of: a bullet goes in silence."""
    if line := log_line(text):
        raise InputError(
            f"{name} has a line of a decoder's log ({line.strip()!r}), whose numbers and order are "
            "not the summary's: give the texts alone, in the order of their ids. From fairseq, "
            "run: grep ^D- LOG | sort -V | cut -f3"
        )
    for kind, cleaned in steps(text, analysis.language):
        is_custom = side == "models" and kind == "sentence markers"  # as CNN/DailyMail comes
        if not is_custom and words(cleaned) != words(text):
            doubt(f"removed {kind} from {{{side}}}: {{names}}", name)
        text = cleaned
    return text


def suggest_language(texts: Sequence[str], analysis: Analysis) -> None:
    """Name the language of most of these texts, unless it is English or one was given."""
    if analysis.language or analysis.is_a_programs:
        return
    sample = texts[:: len(texts) // _SAMPLED + 1]
    for code, _ in Counter(map(guess_language, sample)).most_common(1):
        if code and code != OTHER:
            doubt(
                f"the texts seem to be in {LANGUAGES[code]}: give --language {code} "
                f'(language="{code}") to read them by its rules for words, stems and sentences',
                code,
            )


def is_wordless(text: str) -> bool:
    """In any script, and with stop words kept: a profile that drops them all still scores it."""
    return not words(clean(text))


def misread(texts: Sequence[str], analysis: Analysis) -> Iterator[tuple[str, int]]:
    """The doubt about, and the number of, each text that an ASCII profile reads badly."""
    if not analysis.is_a_programs:
        return
    for at in [at for at, text in enumerate(texts) if "<" in text or not text.isascii()]:
        if "<" in (text := texts[at]) and _has_markers(text):
            yield MARKED, at
        if not text.isascii() and _mostly_foreign(text):
            yield FOREIGN, at


def _has_markers(text: str) -> bool:
    return any(kind.endswith(("markers", "tokens", "reasoning")) for kind, _ in steps(text))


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
        count, peers, models = (counted(len(these), noun) for noun in ("text", "peer", "model"))
        notify(kind.format(count=count, peers=peers, models=models, names=some(these)))
