"""Recognising the layout of `--peers` and `--models` from the names on both sides."""

import re
from collections import deque
from collections.abc import Collection, Sequence
from pathlib import Path

from evalkit.errors import InputError, counted, notify, some
from evalkit.readers import bioasq, records
from evalkit.readers.filenames import duc_name
from evalkit.readers.listing import Column, Listing, numbered_topics, unequal
from evalkit.readers.sources import Source, column_lines, flat_files

LAYOUTS = ("duc", "folders", "single", "lines", "records")
FLAT = "flat"  # a folder of plain files, `single` or `lines`: only the other side can tell

# Summaries that all have as many lines as this, and the same number, may well not be summaries.
_SUSPICIOUS_LINES = 10


def own_layout(source: Source, asked: str | None) -> str:
    """The layout that one side has, as far as its own names tell."""
    names = source.names
    if asked:
        _check_fit(source, asked)
        return "bioasq" if asked == "records" and _is_bioasq(source) else asked
    if source.folders:
        if source.files:
            raise InputError(
                f"{source} holds both folders ({Path(source.folders[0]).name}) and files "
                f"({some(names, 3)}): give --layout folders to read the folders, or single, lines "
                "or duc to read the files"
            )
        return "folders"
    ducview = ".pan" if source.side == "peers" else ".pyr"
    kinds = [_kind(name, ducview) for name in names]
    if len(set(kinds)) > 1:
        odd = next(at for at, kind in enumerate(kinds) if kind != kinds[0])
        raise InputError(
            f"{source} holds files of two kinds, such as {names[0]} and {names[odd]}: "
            f"move out what is not one of the {source.side}, or choose with --layout"
        )
    if kinds[0] == "swapped":
        raise InputError(
            f"{source} cannot be the {source.side}: .pan files hold peers, .pyr files models"
        )
    if kinds[0] == "records" and _is_bioasq(source):
        return "bioasq"
    return "lines" if kinds[0] == FLAT and not source.is_folder else kinds[0]


def _kind(name: str, ducview: str) -> str:
    lower = name.lower()
    if lower.endswith((".pan", ".pyr")):
        return "ducview" if lower.endswith(ducview) else "swapped"
    if lower.endswith(records.SUFFIXES):
        return "records"
    return "duc" if duc_name(name) else FLAT


def _is_bioasq(source: Source) -> bool:
    first = source.files[0]
    return source.side == "models" and first.lower().endswith(".json") and bioasq.is_bioasq(first)


def _check_fit(source: Source, layout: str) -> None:
    """Say what a chosen layout passes over, and refuse it if that is everything."""
    if layout == "folders":
        skipped = source.names
    else:
        skipped = [Path(folder).name for folder in source.folders]
        skipped += [name for name in source.names if layout == "duc" and not duc_name(name)]
    if len(skipped) == len(source.files) + len(source.folders):
        raise InputError(f"nothing in {source} has the layout {layout}: choose another --layout")
    if skipped:
        notify(f"the layout {layout} passes over {some(skipped)} in {source}")


def _line_counts(files: Sequence[str]) -> tuple[int, str | None]:
    """The files' number of lines or, if they have no one number, what differs."""
    columns: list[Column] = []
    for path in files:
        deque(column_lines("", path, columns), maxlen=0)
        if problem := unequal([columns[0], columns[-1]], "lines"):
            return 0, problem
    return max(column.filled for column in columns), unequal(columns, "lines")


def _topics(side: Source | Listing, peer_topics: Collection[str]) -> Collection[str]:
    if isinstance(side, Listing):
        return dict.fromkeys(side.topics)
    return {topic: None for _, _, topic in flat_files(side.files, side.side, peer_topics)}


def flat_layout(peers: Source | Listing, models: Source | Listing | None) -> str:
    """Whether flat folders hold a file for each topic (`single`) or each system (`lines`).

    A side that is a listing has been read already, so its topics are certain.
    """
    if models is None:
        return "single"
    flat = [side for side in (peers, models) if isinstance(side, Source)]
    known = next((side for side in (peers, models) if isinstance(side, Listing)), None)
    files = [path for side in flat for path in side.files]
    ours = _topics(peers, ())
    theirs = _topics(models, ours)
    matched = sum(topic in theirs for topic in ours)
    named = matched == len(ours) and not (known and known.columns and len(theirs) != matched)
    if named and not known and _line_counts(files[:1])[0] < _SUSPICIOUS_LINES:
        return "single"
    lines, uneven = _line_counts(files)
    if known and known.columns and not named:
        return "lines"
    if uneven or (known and set(known.topics) != set(numbered_topics(lines))):
        if matched or known:
            return "single"
        raise InputError(
            f"{peers} and {models} fit neither layout. As a file for each topic, no names match "
            f"({some(ours, 3)} against {some(theirs, 3)}); as a summary a line, {uneven}. "
            "Give a topic's files one name, or all files the same number of lines"
        )
    if named and lines == 1 == len(ours):
        return "single"  # the two readings pair the same texts
    if not matched and (known or (lines > 1 and not _numbers_pair_up(ours, theirs))):
        return "lines"
    raise InputError(
        f"{' and '.join(map(str, flat))} can be read in two ways: as one system with a file for "
        f"each topic (--layout single), or as a file for each system with a summary on each of "
        f"its {counted(lines, 'line')} (--layout lines). Choose one"
    )


def _numbers_pair_up(ours: Collection[str], theirs: Collection[str]) -> bool:
    """`doc1`, `doc2` against `ref1`, `ref2` may be topics under different names."""
    numbers = [{tuple(re.findall("[0-9]+", name)) for name in side} for side in (ours, theirs)]
    return numbers[0] == numbers[1] and len(numbers[0]) > 1
