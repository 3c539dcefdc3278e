"""From peers, models, sources and pyramids, as paths or as Python objects, to a campaign."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TypedDict, Unpack

from evalkit.campaign import Campaign
from evalkit.errors import InputError
from evalkit.readers.flat_folders import as_folders, check_not_lines, flat_layout, topics_of
from evalkit.readers.joining import join, models_alone
from evalkit.readers.layouts import own_layout, read_as, separate_parts
from evalkit.readers.listing import Listing, Side, from_rows, merged
from evalkit.readers.locations import Asked, Location, locate
from evalkit.readers.memory import models_in_memory, peers_in_memory, text_list
lazy from evalkit.readers.pyramids import check_pyramids, load_pyramids


class Reading(TypedDict, total=False):
    """How to read the texts. Give one value, or `"A,B"` or `"A,B,C"` where the sides differ."""

    layout: str | None
    topic_field: str | None
    system_field: str | None
    text_field: str | None


def read_campaign(
    *,
    peers: object,
    models: object = None,
    sources: object = None,
    pyramids: object = None,
    **reading: Unpack[Reading],
) -> Campaign:
    """Read the texts and the pyramids, and join them by topic. The keywords are `score`'s."""
    if pyramids is None:
        return read_texts(peers, models, sources, (), reading)
    if isinstance(pyramids, str) and pyramids == "auto":
        if models is None:
            raise InputError("pyramids are built from the models: give --models")
        return replace(read_texts(peers, models, sources, (), reading), pyramids="auto")
    known = load_pyramids(pyramids)
    campaign = read_texts(peers, models, sources, known, reading)
    check_pyramids(campaign.topics, known)
    return replace(campaign, pyramids=known)


def read_texts(
    peers: object, models: object, sources: object, topics: Collection[str], reading: Reading
) -> Campaign:
    """Where the peers come alone, the `topics` that are expected help to recognise their layout."""
    given: dict[Side, object] = {"models": models, "sources": sources}
    given = {side: texts for side, texts in given.items() if texts is not None}
    asked = _asked(reading, ["peers", *given])
    ours = _open("peers", peers, asked["peers"])
    if isinstance(ours, Location) and (parts := separate_parts(ours)):
        ours = merged(str(ours), (read_as(own_layout(part), part) for part in parts))
    lone = isinstance(ours, Listing) and len(ours.topics) == 1
    theirs = {
        side: _open(side, [texts] if lone and _is_prose(texts) else texts, asked[side])
        for side, texts in given.items()
    }
    for side, other in theirs.items():
        if isinstance(ours, Location) and isinstance(other, Location) and _share(ours, other):
            ours, theirs[side] = replace(ours, shared=True), replace(other, shared=True)
    if topics and not theirs:
        ours, _ = _read_both(ours, from_rows("", "memory", (("", t, "", "") for t in topics)))
    read: dict[str, Listing] = {}
    for side, other in theirs.items():
        ours, read[side] = _read_both(ours, other)
    campaign = join(listing := _read(ours), **read)
    layouts = {side.layout for side in (listing, *read.values())}
    if "models" in read and not reading.get("layout") and layouts <= {"single", "folders"}:
        check_not_lines(campaign, f"{listing.source} and {read['models'].source}")
    return campaign


def read_models(models: object, **reading: Unpack[Reading]) -> Campaign:
    """Models alone, as a campaign whose peers are those models."""
    asked = _asked(reading, ["peers", "models"])["models"]
    return models_alone(_read(_open("models", models, asked)))


def read_candidates(
    topic: str, peers: object, models: Sequence[str], sources: Sequence[str] = ()
) -> Campaign:
    """One topic, whose list of peers are the systems `1`, `2`, ..."""
    numbered = enumerate(text_list(peers, "peers"), 1)
    ours = from_rows("peers", "memory", ((str(at), topic, text, "") for at, text in numbered))
    given = {"models": models, "sources": sources}
    return join(ours, **{s: models_in_memory({topic: given[s]}, s) for s in given if given[s]})


def _read(side: Location | Listing) -> Listing:
    return side if isinstance(side, Listing) else read_as(own_layout(side), side)


def _read_both(ours: Location | Listing, theirs: Location | Listing) -> tuple[Listing, Listing]:
    """A flat folder is read last, since its layout depends on the other side."""
    if isinstance(ours, Location) and isinstance(theirs, Location) and ours.asked.layout != "lines":
        ours, theirs = as_folders(ours, theirs)
    layout, flat = _layout(ours)
    if not flat:
        ours = read_as(layout, ours)
    if isinstance(theirs, Location) and theirs.side == "sources":
        theirs = replace(theirs, topics=set(topics_of(ours)))
    their_layout, also_flat = _layout(theirs)
    by_name = their_layout in ("single", "folders")
    if not by_name:
        theirs = read_as(their_layout, theirs)
    if also_flat or (flat and not by_name):
        layout = their_layout = flat_layout(ours, theirs)
    ours = read_as(layout, ours)
    if isinstance(theirs, Location):
        theirs = replace(theirs, topics=set(ours.topics))
    return ours, read_as(their_layout, theirs)


def _layout(side: Location | Listing) -> tuple[str, bool]:
    """A side's own layout, and whether the other side may yet show it to be `lines`."""
    if isinstance(side, Listing):
        return "read", False
    found = own_layout(side)
    return found, found == "single" and not side.asked.layout


def _share(ours: Location, theirs: Location) -> bool:
    return ours.asked.text_field != theirs.asked.text_field and any(
        Path(one).samefile(other) for one in ours.files for other in theirs.files
    )


def _asked(reading: Mapping[str, object], sides: Sequence[Side]) -> dict[Side, Asked]:
    """One value is for every side. Several go to the sides in turn."""
    if unknown := reading.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    by_side: dict[Side, dict[str, str | None]] = {side: {} for side in sides}
    for name in (field.name for field in fields(Asked)):
        if not isinstance(value := reading.get(name) or "", str):
            raise InputError(f"{name} is {value!r}: give a string, as 'A,B' where the sides differ")
        parts = [part.strip() or None for part in value.split(",")]
        if len(parts) > max(2, len(sides)):
            raise InputError(f"{name} {value!r}: give one value, or one for each side")
        for side, part in zip(sides, parts * 3 if len(parts) == 1 else parts, strict=False):
            by_side[side][name] = part
    return {side: Asked(**values) for side, values in by_side.items()}


def _is_prose(models: object) -> bool:
    """A lone string is a path, unless it has words, no look of a path, and names no file."""
    return (
        isinstance(models, str)
        and (len(models.split()) > 1 or not models.isascii())
        and not re.search(r"^\S*[/\\]|\.[A-Za-z]\w{0,6}$", models)
        and not os.path.exists(models)  # noqa: PTH110 (Path.exists raises on a long text)
    )


def _open(side: Side, given: object, asked: Asked) -> Location | Listing:
    if isinstance(given, str | os.PathLike):
        if not os.fspath(given):
            raise InputError(f"the path of the {side} is empty: name a file or a folder")
        return locate(side, [Path(given)], asked)
    if isinstance(given, list | tuple) and given and all(isinstance(p, os.PathLike) for p in given):
        return locate(side, [Path(path) for path in given], asked)
    return peers_in_memory(given) if side == "peers" else models_in_memory(given, side)
