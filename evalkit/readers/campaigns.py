"""From `peers` and `models`, as paths or as Python objects, to a campaign."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from evalkit.arrays import Ints, changes
from evalkit.campaign import Campaign, Summaries
from evalkit.errors import InputError, check_choice, counted, notify, some
from evalkit.names import natural_order
from evalkit.readers import sources
from evalkit.readers.layouts import FLAT, LAYOUTS, flat_layout, own_layout
from evalkit.readers.listing import Listing, Side, common_length, from_rows
from evalkit.readers.memory import models_in_memory, peers_in_memory, text_list
from evalkit.readers.sources import Source, open_source
from evalkit.readers.summary_records import Fields

MOST_MODELS = 1_000  # of one topic
MOST_CELLS = 50_000_000  # systems times topics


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
    if isinstance(ours, Listing) and len(ours.topics) == 1 and _is_prose(models):
        models = [models]
    theirs = None if models is None else _open("models", models)
    same = isinstance(ours, Source) and isinstance(theirs, Source) and ours.files == theirs.files
    if same and fields[0].text != fields[1].text:
        fields = [replace(side, both_sides=True) for side in fields]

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
    if isinstance(theirs, Source):
        theirs = _read(theirs, model_layout, set(ours.topics), fields[1])
    return join(ours, theirs)


def read_models(
    models: object,
    *,
    layout: str | None = None,
    topic_field: str | None = None,
    system_field: str | None = None,
    text_field: str | None = None,
) -> Campaign:
    """Models alone, as a campaign whose peers are those models."""
    theirs = _open("models", models)
    found = _layout(theirs, _two(layout, "layout")[1])
    fields = _fields(topic_field, system_field, text_field)[1]
    listing = _read(theirs, "single" if found == FLAT else found, (), fields)
    listing = _trimmed(listing, listing)
    _check_filled(listing)
    topics = natural_order(listing.topics)
    side = _summaries(listing, _ranks(listing.topics, topics), "models")
    return Campaign(topics, side, side)


def read_candidates(topic: str, peers: object, models: Sequence[str]) -> Campaign:
    """One topic, whose list of peers are the systems `1`, `2`, ..."""
    numbered = enumerate(text_list(peers, "peers"), 1)
    ours = from_rows("peers", "memory", ((str(at), topic, text, "") for at, text in numbered))
    return join(ours, models_in_memory({topic: models}) if models else None)


def _two(value: str | None, what: str) -> tuple[str | None, str | None]:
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
        and len(models.split()) > 1
        and not re.search(r"^\S*[/\\]|\.\w{1,7}$", models)
        and not os.path.exists(models)  # noqa: PTH110 (Path.exists raises on a long text)
    )


def _open(side: Side, given: object) -> Source | Listing:
    if isinstance(given, str | os.PathLike):
        if not os.fspath(given):
            raise InputError(f"the path of the {side} is empty: name a file or a folder")
        return open_source(side, [Path(given)])
    if isinstance(given, list | tuple) and given and all(isinstance(p, os.PathLike) for p in given):
        return open_source(side, [Path(path) for path in given])
    return peers_in_memory(given) if side == "peers" else models_in_memory(given)


def _layout(side: Source | Listing | None, asked: str | None) -> str:
    if asked:
        check_choice("layout", asked, LAYOUTS)
    return own_layout(side, asked) if isinstance(side, Source) else "memory"


def _bare(topics: Collection[str]) -> Listing:
    return from_rows("the pyramids", "memory", (("", topic, "", "") for topic in topics))


def _read(
    source: Source | Listing, layout: str, topics: Collection[str], fields: Fields
) -> Listing:
    if isinstance(source, Listing):
        return source
    if layout == "records":
        return sources.read_summary_records(source, fields)
    if layout in ("single", "folders"):
        return (sources.read_single if layout == "single" else sources.read_folders)(source, topics)
    return {
        "duc": sources.read_duc,
        "lines": sources.read_summary_lines,
        "ducview": sources.read_ducview,
        "bioasq": sources.read_bioasq,
    }[layout](source)


def _check_filled(listing: Listing) -> None:
    if not listing.topics:
        raise InputError(f"{listing.source} holds no summaries: give at least one")


def _trimmed(listing: Listing, other: Listing | None) -> Listing:
    """Without the blank lines at its end that the other side has no text for."""
    if not listing.columns:
        return listing
    columns = [*listing.columns, *(other.columns if other else ())]
    common_length(columns, listing.layout if other and other.layout == listing.layout else "")
    keep = max(column.filled for column in columns)
    if other is None or not other.columns:
        keep = max(keep, len((other or listing).topics))
    return replace(listing, topics=listing.topics[:keep])


def join(peers: Listing, models: Listing | None) -> Campaign:
    """Match the two sides by topic, and refuse what would make a score wrong."""
    peers, models = _trimmed(peers, models), models and _trimmed(models, peers)
    _check_filled(peers)
    topics = peers.topics if peers.columns else natural_order(peers.topics)
    if len(topics) * len(peers.names) > MOST_CELLS:
        raise InputError(
            f"{peers.source} has {len(peers.names):,} systems and {len(topics):,} topics, whose "
            f"product is past the limit of {MOST_CELLS:,}: score fewer systems at a time"
        )
    ours = _summaries(peers, _ranks(peers.topics, topics), "peers")
    if models is None:
        return Campaign(topics, ours, _summaries(from_rows("", "", ()), np.zeros(0, int), "models"))
    _check_filled(models)
    theirs = _summaries(models, ranks := _ranks(models.topics, topics), "models")
    counts = theirs.counts(len(topics))
    if not counts.all():
        _refuse_unmatched(
            [topics[at] for at in np.flatnonzero(counts == 0).tolist()], peers, models
        )
    if counts.max() > MOST_MODELS:
        raise InputError(
            f"topic {topics[int(counts.argmax())]} has {counts.max():,} models in {models.source}, "
            f"past the limit of {MOST_MODELS:,}: check that each model names its own topic"
        )
    if unused := [models.topics[at] for at in np.flatnonzero(ranks < 0).tolist()]:
        notify(f"no peer is given for {counted(len(unused), 'topic')} with models: {some(unused)}")
    return Campaign(topics, ours, theirs)


def _ranks(names: Sequence[str], order: Sequence[str]) -> Ints:
    """Where each name stands in `order`, or -1."""
    if names == order:
        return np.arange(len(order))
    rank = dict(zip(order, range(len(order)), strict=True))
    return np.array([rank.get(name, -1) for name in names], np.int64)


def _summaries(listing: Listing, topic_ranks: Ints, side: Side) -> Summaries:
    # Of models that tie the first counts, so an order that the user gave is kept.
    keeps_order = side == "models" and listing.layout in ("memory", "records", "lines", "bioasq")
    names = natural_order(listing.names)
    name = _ranks(listing.names, names)[listing.name]
    topic = np.append(topic_ranks, -1).take(listing.topic, mode="clip")  # less trimmed rows
    key = topic * len(names) + name
    rows = np.argsort(key, kind="stable")
    rows = rows[topic[rows] >= 0]
    repeats = ~changes(key[rows])
    if side == "models" and "" in names:
        repeats &= name[rows] != names.index("")
    for at in np.flatnonzero(repeats)[:1]:
        first, second = rows[at - 1], rows[at]
        raise InputError(
            f"topic {listing.topics[listing.topic[first]]} has two {side} by {names[name[first]]}, "
            f"in {listing.place(first)} and {listing.place(second)}: remove or rename one"
        )
    if keeps_order:
        rows = np.argsort(topic, kind="stable")[len(topic) - len(rows) :]
    return Summaries(names, name[rows], topic[rows], rows, listing.texts)


def _refuse_unmatched(missing: list[str], peers: Listing, models: Listing) -> None:
    from difflib import get_close_matches

    candidates = models.topics[:20_000]
    shown = []
    for topic in missing[:3]:
        nearest = get_close_matches(topic, candidates, n=1, cutoff=0.4)
        shown.append(f"{topic} (nearest: {nearest[0]})" if nearest else topic)
    more = f" and {len(missing) - 3:,} more" if len(missing) > 3 else ""
    raise InputError(
        f"{models.source} has no model for {counted(len(missing), 'topic')} of {peers.source}: "
        f"{', '.join(shown)}{more}. Its topics are {some(models.topics)}. "
        "Give the two sides the same topic names, or remove those peers"
    )
