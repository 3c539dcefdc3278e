"""From the arguments to the sides: which is a path, a column or a text, and in what layout."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TypedDict, get_args

from evalkit.errors import InputError
from evalkit.readers.flat_folders import as_folders, flat_layout, topics_of
from evalkit.readers.joining import check_same_rows
from evalkit.readers.layouts import own_layout, read_as, separate_parts
from evalkit.readers.listing import Listing, Side, merged
from evalkit.readers.locations import Asked, Location, locate
from evalkit.readers.memory import by_label, models_in_memory, peers_in_memory
lazy from evalkit.readers.tables import same_field, table_sides


class Reading(TypedDict, total=False):
    """How to read the texts. A layout or field is one value, or one for each side: `"A,B"`."""

    predictions: object
    references: object
    layout: str | None
    topic_field: str | None
    system_field: str | None
    text_field: str | None
    encoding: str | None


def given_sides(reading: Reading, **sides: object) -> dict[Side, object]:
    if unknown := reading.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    for side, alias in (("peers", "predictions"), ("models", "references")):
        if (texts := reading.get(alias)) is not None:
            if sides.get(side) is not None:
                raise InputError(f"{alias} is another name for {side}: give one of the two")
            sides[side] = texts
    return {side: sides[side] for side in get_args(Side) if sides.get(side) is not None}


def open_sides(
    data: object, given: Mapping[Side, object], reading: Reading
) -> dict[Side, Location | Listing]:
    """Each side as a location that is still to be read, or as a listing."""
    asked = asked_by_side(reading, list(given))
    if data is None:
        parts = {side: [texts] for side, texts in by_label(given).items()}
    else:
        parts = table_sides(data, given, asked)
    sides: dict[Side, Location | Listing] = {}
    for side, found in parts.items():
        peers = sides.get("peers")
        if isinstance(peers, Listing) and len(peers.topics) == 1 and _is_prose(found[0]):
            found = [found]
        opened = [_open(side, texts, asked[side]) for texts in found]
        source = " and ".join(o.source if isinstance(o, Listing) else str(o) for o in opened)
        if side == "peers" and isinstance(last := opened[-1], Location):
            opened[-1:] = separate_parts(last) or [last]
        sides[side] = opened[0]
        if len(opened) > 1:
            check_same_rows(listings := list(map(read_side, opened)))
            sides[side] = merged(source, listings)
    return sides


def read_side(side: Location | Listing) -> Listing:
    return side if isinstance(side, Listing) else read_as(own_layout(side), side)


def read_both(ours: Location | Listing, theirs: Location | Listing) -> tuple[Listing, Listing]:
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


def share_records(ours: Location, theirs: Location) -> bool:
    """Whether two sides are in the same records, where they must be in different fields."""
    if not (ours.files and any(Path(ours.files[0]).samefile(other) for other in theirs.files)):
        return False
    fields = {(side.asked.text_field or "text").casefold() for side in (ours, theirs)}
    # Authors may be scored against each other, since each one's own model is then left out.
    if len(fields) == 1 and ours.asked.system_field != "author" and own_layout(ours) == "records":
        raise same_field(str(ours), min(fields), theirs.side)
    return len(fields) > 1


def asked_by_side(reading: Mapping[str, object], sides: Sequence[Side]) -> dict[Side, Asked]:
    """One value is for every side. Several go to the sides in turn."""
    by_side: dict[Side, dict[str, str | None]] = {side: {} for side in sides}
    for name in (field.name for field in fields(Asked)):
        if not isinstance(value := reading.get(name) or "", str):
            raise InputError(f"{name} is {value!r}: give a string, as 'A,B' where the sides differ")
        parts = [part.strip() or None for part in value.split(",")]
        if len(parts) > max(2, len(sides)):
            raise InputError(f"{name} {value!r}: give one value, or one for each side")
        if sides == ["models"]:
            parts = parts[-1:]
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
    if isinstance(given, Listing):
        return given
    if isinstance(given, str | os.PathLike):
        if not os.fspath(given):
            raise InputError(f"the path of the {side} is empty: name a file or a folder")
        return locate(side, [Path(given)], asked)
    if isinstance(given, list | tuple) and given and all(isinstance(p, os.PathLike) for p in given):
        return locate(side, [Path(path) for path in given], asked)
    return peers_in_memory(given) if side == "peers" else models_in_memory(given, side)
