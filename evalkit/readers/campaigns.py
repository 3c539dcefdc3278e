"""From `peers` and `models`, as paths or as Python objects, to a campaign."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from evalkit.campaign import Campaign
from evalkit.errors import InputError, check_choice
from evalkit.readers import sides
from evalkit.readers.joining import join, models_alone
from evalkit.readers.layouts import (
    FLAT,
    LAYOUTS,
    as_folders,
    check_not_lines,
    flat_layout,
    own_layout,
    separate_parts,
)
from evalkit.readers.listing import Listing, Side, from_rows, merged
from evalkit.readers.memory import models_in_memory, peers_in_memory, text_list
from evalkit.readers.sides import Location, open_source
from evalkit.readers.summary_records import Fields


def read_campaign(
    peers: object,
    models: object | None,
    *,
    layout: str | None = None,
    topic_field: str | None = None,
    system_field: str | None = None,
    text_field: str | None = None,
    topics: Collection[str] | None = None,
) -> Campaign:
    """Read both sides and join them. An option is one value, or `A,B` for peers and models.

    Without models, `topics` (those that have a pyramid) help to recognise the peers' layout.
    """
    asked = _two(layout, "layout")
    fields = _fields(topic_field, system_field, text_field)
    ours = _open("peers", peers)
    if isinstance(ours, Location) and not asked[0] and (parts := separate_parts(ours)):
        ours = merged(str(ours), (_read_alone(part, None, fields[0]) for part in parts))
    elif isinstance(ours, Listing) and len(ours.topics) == 1 and _is_prose(models):
        models = [models]
    theirs = None if models is None else _open("models", models)
    if isinstance(ours, Location) and isinstance(theirs, Location):
        if fields[0].text != fields[1].text and _same_files(ours.files, theirs.files):
            fields = [replace(side, both_sides=True) for side in fields]
        if asked[0] != "lines":
            ours, theirs = as_folders(ours, theirs)

    peer_layout = _layout(ours, asked[0])
    model_layout = _layout(theirs, asked[1])
    if peer_layout != FLAT:
        ours = _read(ours, peer_layout, (), fields[0])
    if theirs is not None and model_layout not in (FLAT, "single", "folders"):
        theirs = _read(theirs, model_layout, (), fields[1])
    if FLAT in (peer_layout, model_layout):
        if model_layout in ("single", "folders"):
            peer_layout = "single"
        else:
            other = theirs or (_bare(topics) if topics else None)
            peer_layout = model_layout = flat_layout(ours, other)
    ours = _read(ours, peer_layout, (), fields[0])
    if isinstance(theirs, Location):
        theirs = _read(theirs, model_layout, set(ours.topics), fields[1])
    campaign = join(ours, theirs)
    if theirs and not any(asked) and {ours.layout, theirs.layout} <= {"single", "folders"}:
        check_not_lines(campaign, f"{ours.source} and {theirs.source}")
    return campaign


def _same_files(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    return any(Path(one).samefile(other) for one in ours for other in theirs)


def read_models(
    models: object,
    *,
    layout: str | None = None,
    topic_field: str | None = None,
    system_field: str | None = None,
    text_field: str | None = None,
) -> Campaign:
    """Models alone, as a campaign whose peers are those models."""
    fields = _fields(topic_field, system_field, text_field)[1]
    return models_alone(_read_alone(_open("models", models), _two(layout, "layout")[1], fields))


def _read_alone(side: Location | Listing, asked: str | None, fields: Fields) -> Listing:
    found = _layout(side, asked)
    return _read(side, "single" if found == FLAT else found, (), fields)


def read_candidates(topic: str, peers: object, models: Sequence[str]) -> Campaign:
    """One topic, whose list of peers are the systems `1`, `2`, ..."""
    numbered = enumerate(text_list(peers, "peers"), 1)
    ours = from_rows("peers", "memory", ((str(at), topic, text, "") for at, text in numbered))
    return join(ours, models_in_memory({topic: models}) if models else None)


def _two(value: str | None, what: str) -> tuple[str | None, str | None]:
    if not isinstance(value, str | None):
        raise InputError(f"{what} is {value!r}: give a string, as 'A,B' where the sides differ")
    parts = [part.strip() or None for part in (value or "").split(",")]
    if len(parts) > 2:
        raise InputError(f"{what} {value!r}: give one value, or two for the peers and the models")
    return parts[0], parts[-1]


def _fields(topic: str | None, system: str | None, text: str | None) -> list[Fields]:
    named = _two(topic, "topic field"), _two(system, "system field"), _two(text, "text field")
    return [Fields(topic, system, text) for topic, system, text in zip(*named, strict=True)]


def _is_prose(models: object) -> bool:
    """A lone string is a path, unless it has words, no look of a path, and names no file."""
    return (
        isinstance(models, str)
        and (len(models.split()) > 1 or not models.isascii())
        and not re.search(r"^\S*[/\\]|\.[A-Za-z]\w{0,6}$", models)
        and not os.path.exists(models)  # noqa: PTH110 (Path.exists raises on a long text)
    )


def _open(side: Side, given: object) -> Location | Listing:
    if isinstance(given, str | os.PathLike):
        if not os.fspath(given):
            raise InputError(f"the path of the {side} is empty: name a file or a folder")
        return open_source(side, [Path(given)])
    if isinstance(given, list | tuple) and given and all(isinstance(p, os.PathLike) for p in given):
        return open_source(side, [Path(path) for path in given])
    return peers_in_memory(given) if side == "peers" else models_in_memory(given)


def _layout(side: Location | Listing | None, asked: str | None) -> str:
    if asked:
        check_choice("layout", asked, LAYOUTS)
    return own_layout(side, asked) if isinstance(side, Location) else "memory"


def _bare(topics: Collection[str]) -> Listing:
    return from_rows("the pyramids", "memory", (("", topic, "", "") for topic in topics))


def _read(
    source: Location | Listing, layout: str, topics: Collection[str], fields: Fields
) -> Listing:
    if isinstance(source, Listing):
        return source
    if layout == "records":
        return sides.read_summary_records(source, fields)
    if layout == "lines":
        return sides.read_summary_lines(source.flattened())
    if layout in ("single", "folders"):
        return (sides.read_single if layout == "single" else sides.read_folders)(source, topics)
    return {
        "duc": sides.read_duc,
        "ducview": sides.read_ducview,
        "bioasq": sides.read_bioasq,
    }[layout](source)
