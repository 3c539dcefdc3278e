"""Folders of plain files: a file for each topic, or for each system? The other side tells."""

import re
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from evalkit.campaign import Campaign
from evalkit.errors import InputError, counted, notify, some
from evalkit.readers.layouts import two_kinds
from evalkit.readers.listing import Column, Listing, numbered_topics, unequal
from evalkit.readers.locations import Location
from evalkit.readers.plain import flat_files, line_blocks

# Summaries that all have as many lines as this, and the same number, may well not be summaries.
_SUSPICIOUS_LINES = 10
_SPLIT = re.compile(r"(?<![a-z])(test|val|dev|train|out|pred|hyp|gen|summaries|result)", re.I)


def _line_counts(flat: Sequence[Location]) -> tuple[int, str | None]:
    """The files' number of lines or, if they have no one number, what differs."""
    columns: list[Column] = []
    for where, path in ((side, path) for side in flat for path in side.files):
        deque(line_blocks(where, "", path, columns), maxlen=0)
        if problem := unequal([columns[0], columns[-1]], "lines"):
            return 0, problem
    return max(column.filled for column in columns), unequal(columns, "lines")


def topics_of(side: Location | Listing, peer_topics: Collection[str] = ()) -> Collection[str]:
    if isinstance(side, Listing):
        return dict.fromkeys(side.topics)
    return {topic: None for _, _, topic in flat_files(replace(side, topics=peer_topics))}


def flat_layout(peers: Location | Listing, models: Location | Listing) -> str:
    """Whether flat folders hold a file for each topic (`single`) or each system (`lines`).

    A side that is a listing has been read already, so its topics are certain.
    """
    flat = [side for side in (peers, models) if isinstance(side, Location)]
    known = next((side for side in (peers, models) if isinstance(side, Listing)), None)
    ours = topics_of(peers)
    theirs = topics_of(models, ours)
    matched = sum(topic in theirs for topic in ours)
    named = matched == len(ours) and not (known and known.columns and len(theirs) != matched)
    is_corpus = flat[0] is peers and flat[0].side == "sources"  # whose topics may lack models
    if (named and not known) or (matched and is_corpus):
        return "single"
    if known and known.columns and not named:
        return _lines(flat)
    lines, uneven = _line_counts(flat)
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

    def alike(names: list[str]) -> int:
        return len(list(takewhile(lambda each: len(set(each)) == 1, zip(*names, strict=False))))

    def varying(names: list[str]) -> set[str]:
        start, end = alike(names), alike([name[::-1] for name in names])
        return {name[start : len(name) - end] for name in names}

    return len(ours) > 1 and varying(list(ours)) == varying(list(theirs))


def _lines(flat: Sequence[Location]) -> str:
    """`lines`, unless the models mix suffixes: `test.source` is as long as `test.target`."""
    for source in flat:
        suffixes = {name.rpartition(".")[2].lower(): name for name in source.names if "." in name}
        names = [name for suffix, name in suffixes.items() if len(suffix) > 1 and suffix.isalpha()]
        if source.side != "peers" and len(names) > 1:
            raise two_kinds(source, *names[:2])
    return "lines"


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
    ours = topics_of(peers)
    if parents[0] == parents[1] and peers.names == models.names:
        return peers, models
    if not set(ours) <= set(topics_of(models, ours)):
        return peers, models
    return replace(peers, given=[*parents[0]]), replace(models, given=[*parents[1]])
