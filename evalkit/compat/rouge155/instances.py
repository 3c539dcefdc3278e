"""What a run scores: each peer of each eval, and the texts of their files."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass

from evalkit.compat.rouge155.flags import Flags
from evalkit.errors import InputError, notify, some
from evalkit.formats.files import read_bytes
from evalkit.formats.rouge155_config import Eval, read_eval_list, read_eval_xml
from evalkit.formats.rouge155_summaries import summary_lines
from evalkit.metrics import notices
from evalkit.rouge.limits import MOST_CHARACTERS

_WORDLESS = "found no words in {count}, scored all the same as in the script: {names}"
_UNTAGGED = (
    "no line of {count} starts with the tags of a sentence, so they are scored as empty: {names}. "
    "Check the format, which for plain text is SPL"
)
_MARKED = (
    "the script takes a byte-order mark for text, which can change the scores of {count}: {names}. "
    "Save them without one"
)
_RETURNS = (
    "the script takes the CR of a line end for part of the relation, in {count}: {names}. "
    "Save them with LF line ends"
)
_ONE_LINE = (
    "the script ends no line at a CR, so it reads each of {count} as one line: {names}. "
    "Save them with LF line ends"
)
# To the script a byte above ASCII is like punctuation: no part of a word, but no white space.
_AS_ASCII = bytes(range(128)) + b"?" * 128


@dataclass(frozen=True)
class Instance:
    """A peer and its models, as numbers of files."""

    system: str
    name: str  # EVAL.SYSTEM
    peer: int
    models: tuple[int, ...]


@dataclass(frozen=True)
class Run:
    instances: list[Instance]  # by system and then name, which is the order that is resampled
    paths: list[str]
    texts: list[str]


def load_run(flags: Flags) -> Run:
    """Read the configuration, and once each the files that the chosen systems need."""
    if flags.list_format and flags.system is not None:
        evals = read_eval_list(flags.config, flags.list_format, flags.system)
    else:
        evals = read_eval_xml(flags.config)
    systems = _systems(evals, flags)
    files: dict[tuple[str, str], int] = {}
    instances = []
    for one in evals:
        if peers := [(system, path) for system, path in one.peers.items() if system in systems]:
            models = tuple(files.setdefault((path, one.form), len(files)) for path in one.models)
            for system, path in peers:
                peer = files.setdefault((path, one.form), len(files))
                instances.append(Instance(system, f"{one.name}.{system}", peer, models))
    instances.sort(key=lambda instance: (instance.system, instance.name))
    for form in sorted({form for _, form in files}):
        _check_format(form, flags)
    texts, found = [], []
    for path, form in files:
        raw = _read(path, flags)
        lines = _lines(raw, path, form)
        found += [(doubt, path) for doubt in _doubts(raw, lines, form, flags)]
        texts.append(_text(lines, form))
    notices.notify_doubts(found)
    return Run(instances, [path for path, _ in files], texts)


def _systems(evals: list[Eval], flags: Flags) -> set[str]:
    listed = {system for one in evals for system in one.peers}
    if not listed:
        raise InputError(f"{flags.config} lists no peers: give each EVAL a P for each system")
    if flags.system is not None and flags.system not in listed:
        raise InputError(
            f"{flags.config} has no system {flags.system!r}: choose from {some(sorted(listed))}"
        )
    systems = listed if flags.system is None else {flags.system}
    if partial := {system for one in evals for system in systems - one.peers.keys()}:
        notify(
            "a system that lacks some evals is averaged over those that it has: "
            + some(sorted(partial))
        )
    return systems


def _check_format(form: str, flags: Flags) -> None:
    for label, metric in flags.metrics.items():
        if metric.kind == "be" and form != "SIMPLE":
            raise InputError(f"-3 scores files in the format SIMPLE, not {form}: leave it out")
        if metric.kind != "be" and form == "SIMPLE":
            raise InputError(
                f"SIMPLE files hold Basic Elements, which have no {label}: "
                "give -3, without -n, -w or -2"
            )


def _read(path: str, flags: Flags) -> bytes:
    try:
        return read_bytes(path)
    except InputError as error:
        rule = " and ends at a space" if flags.list_format else ""
        raise InputError(
            f"{error} in {flags.config}, where a path starts from the working directory{rule}"
        ) from error


def _lines(raw: bytes, path: str, form: str) -> bytes:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{path} is UTF-16, which would be read as single letters: save as UTF-8")
    lines = summary_lines(raw, form)
    if len(lines) > MOST_CHARACTERS:
        raise InputError(f"{path} is past the limit of {MOST_CHARACTERS:,} bytes: cut it")
    return lines


def _text(lines: bytes, form: str) -> str:
    """A character for each byte, so that the engine measures and compares what the script does."""
    if form == "SIMPLE":
        # The space keeps the engine from dropping the CR.
        return lines.replace(b"\r\n", b"\r \n").decode("ascii", "surrogateescape")
    return lines.translate(_AS_ASCII).decode()


def _doubts(raw: bytes, lines: bytes, form: str, flags: Flags) -> Iterator[str]:
    """Where the script's number, which is kept, is probably not what its user wants."""
    limited = flags.analysis.max_bytes or flags.analysis.max_words
    if raw.startswith(codecs.BOM_UTF8) and (limited or form != "SPL"):
        yield _MARKED
    if b"\r\n" in raw and any(m.mode.startswith("hmr") for m in flags.metrics.values()):
        yield _RETURNS
    if b"\n" not in raw and b"\r" in raw.strip():
        yield _ONE_LINE
    text = lines.decode(errors="replace")
    if form in ("SEE", "ISI") and not lines and raw.strip():
        yield _UNTAGGED
    elif notices.is_wordless(text[:100]) and notices.is_wordless(text):
        yield _WORDLESS
    elif form != "SIMPLE":
        yield from (doubt for doubt, _ in notices.misread([text], flags.analysis))
