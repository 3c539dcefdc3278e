"""Recognising the layout of `--peers` and `--models` from the names on both sides."""

import re
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import replace
from os.path import commonprefix
from pathlib import Path

from evalkit.campaign import Campaign
from evalkit.errors import InputError, counted, notify, some
from evalkit.formats import bioasq, records
from evalkit.formats.files import read_lines
from evalkit.readers.filenames import duc_name
from evalkit.readers.listing import Column, Listing, numbered_topics, unequal
from evalkit.readers.sides import Location, column_lines, flat_files, open_source

LAYOUTS = ("duc", "folders", "single", "lines", "records")
FLAT = "flat"  # a folder of plain files, `single` or `lines`: only the other side can tell

# Summaries that all have as many lines as this, and the same number, may well not be summaries.
_SUSPICIOUS_LINES = 10
_SPLIT = re.compile(r"(?<![a-z])(test|val|dev|train|out|pred|hyp|gen|summaries|result)", re.I)
_RECORD = re.compile(r'\s*\{\s*"[^"]*"\s*:')


def own_layout(source: Location, asked: str | None) -> str:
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
        for path in replace(source, folders=source.folders[:1]).flattened().files[:1]:
            _check_plain(path)
        return "folders"
    ducview = ".pan" if source.side == "peers" else ".pyr"
    kinds = [_kind(name, ducview) for name in names]
    if len(set(kinds)) > 1:
        odd = next(at for at, kind in enumerate(kinds) if kind != kinds[0])
        raise _two_kinds(source, names[0], names[odd])
    if kinds[0] == "swapped":
        raise InputError(
            f"{source} cannot be the {source.side}: .pan files hold peers, .pyr files models"
        )
    if kinds[0] == "records" and _is_bioasq(source):
        return "bioasq"
    if kinds[0] == FLAT:
        _check_plain(source.files[0])
    return "lines" if kinds[0] == FLAT and not source.is_folder else kinds[0]


def separate_parts(source: Location) -> list[Location]:
    """The parts of peers in several layouts, such as DUC's files beside a system's folder."""
    if not source.folders:
        return []
    if source.is_folder:
        mixed = source.files and all(map(duc_name, source.names))
        return [replace(source, folders=[]), replace(source, files=[])] if mixed else []
    parts = [open_source(source.side, [path]) for path in source.given]
    layouts = {"mixed" if separate_parts(part) else own_layout(part, None) for part in parts}
    if layouts == {FLAT} or "lines" in layouts:
        return []
    return [piece for part in parts for piece in separate_parts(part) or [part]]


def _check_plain(path: str) -> None:
    """Refuse to take markup or JSON for words."""
    if path.lower().endswith((".html", ".htm", ".xml", ".sgml")):
        raise InputError(
            f"{path} is markup, whose tags would be scored as words: give plain text, or use "
            "`evalkit rouge155` for the SEE and ISI formats (--layout reads it as it is)"
        )
    # A pipe could not be read again.
    if Path(path).is_file() and _RECORD.match(next(read_lines(path), "")):
        raise InputError(
            f"{path} starts like JSON: give --layout records to read its fields, "
            "or another --layout to score it as it is"
        )


def _kind(name: str, ducview: str) -> str:
    lower = name.lower()
    if lower.endswith((".pan", ".pyr")):
        return "ducview" if lower.endswith(ducview) else "swapped"
    if lower.endswith(records.SUFFIXES):
        return "records"
    return "duc" if duc_name(name) else FLAT


def _is_bioasq(source: Location) -> bool:
    first = source.files[0]
    return source.side == "models" and first.lower().endswith(".json") and bioasq.is_bioasq(first)


def _check_fit(source: Location, layout: str) -> None:
    """Say what a chosen layout passes over, and refuse it if that is everything."""
    if layout == "lines":
        source = source.flattened()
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


def _topics(side: Location | Listing, peer_topics: Collection[str]) -> Collection[str]:
    if isinstance(side, Listing):
        return dict.fromkeys(side.topics)
    return {topic: None for _, _, topic in flat_files(side.files, side.side, peer_topics)}


def flat_layout(peers: Location | Listing, models: Location | Listing | None) -> str:
    """Whether flat folders hold a file for each topic (`single`) or each system (`lines`).

    A side that is a listing has been read already, so its topics are certain.
    """
    if models is None:
        return "single"
    flat = [side for side in (peers, models) if isinstance(side, Location)]
    known = next((side for side in (peers, models) if isinstance(side, Listing)), None)
    ours = _topics(peers, ())
    theirs = _topics(models, ours)
    matched = sum(topic in theirs for topic in ours)
    named = matched == len(ours) and not (known and known.columns and len(theirs) != matched)
    if named and not known:
        return "single"
    if known and known.columns and not named:
        return _lines(flat)
    lines, uneven = _line_counts([path for side in flat for path in side.files])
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
    if not matched and (known or (lines > 1 and not _pair_up(ours, theirs))):
        return _lines(flat)
    raise _two_ways(" and ".join(map(str, flat)), lines, "single")


def _two_ways(where: str, lines: int, layout: str) -> InputError:
    return InputError(
        f"{where} can be read in two ways: with a file for each summary (--layout {layout}), or "
        f"with a summary on each of a file's {counted(lines, 'line')} (--layout lines). Choose one"
    )


def _pair_up(ours: Collection[str], theirs: Collection[str]) -> bool:
    """`doc1`, `doc2` against `ref1`, `ref2` may be topics under different names."""

    def varying(names: list[str]) -> set[str]:
        start = len(commonprefix(names))  # noqa: RUF071 (letters are meant)
        end = len(commonprefix([name[::-1] for name in names]))  # noqa: RUF071
        return {name[start : len(name) - end] for name in names}

    return len(ours) > 1 and varying(list(ours)) == varying(list(theirs))


def _lines(flat: Sequence[Location]) -> str:
    """`lines`, unless the models mix suffixes: `test.source` is as long as `test.target`."""
    for source in flat:
        suffixes = {name.rpartition(".")[2].lower(): name for name in source.names if "." in name}
        names = [name for suffix, name in suffixes.items() if len(suffix) > 1 and suffix.isalpha()]
        if source.side == "models" and len(names) > 1:
            raise _two_kinds(source, *names[:2])
    return "lines"


def _two_kinds(source: Location, one: str, other: str) -> InputError:
    return InputError(
        f"{source} holds files of two kinds, such as {one} and {other}: "
        f"move out what is not one of the {source.side}, or choose with --layout"
    )


def check_not_lines(campaign: Campaign, where: str) -> None:
    """Doubt files that all have many lines, and as many, above all if named like `test.txt`."""
    for topic in campaign.by_topic():
        counts = {text.rstrip().count("\n") + 1 for text in (*topic.peers, *topic.models)}
        if min(counts) < _SUSPICIOUS_LINES or min(counts) < 0.99 * max(counts):
            return
    if any(map(_SPLIT.search, campaign.topics)):
        raise _two_ways(where, max(counts), "single, or folders")
    notify(
        f"each file in {where} is read as one summary of {max(counts):,} lines; "
        "if each line is a summary, give --layout lines"
    )


def as_folders(peers: Location, models: Location) -> tuple[Location, Location]:
    """Lists of files that are named alike on both sides stand for the folders that they are in."""
    parents = [{Path(path).parent for path in side.files} for side in (peers, models)]
    if peers.is_folder or models.is_folder or len(peers.files) < 2 or {*map(len, parents)} != {1}:
        return peers, models
    ours = _topics(peers, ())
    if parents[0] == parents[1] and peers.names == models.names:
        return peers, models
    if not set(ours) <= set(_topics(models, ours)):
        return peers, models
    return replace(peers, given=[*parents[0]]), replace(models, given=[*parents[1]])
