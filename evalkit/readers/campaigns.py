"""From peers, models, sources and pyramids, as paths or as Python objects, to a campaign."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Unpack

from evalkit.campaign import Campaign
from evalkit.errors import InputError
from evalkit.formats.files import decoding
from evalkit.readers.flat_folders import check_not_lines
from evalkit.readers.joining import join, without_peers
from evalkit.readers.listing import Listing, from_rows
from evalkit.readers.locations import Location
from evalkit.readers.memory import models_in_memory, text_list
from evalkit.readers.sides import Reading as Reading
from evalkit.readers.sides import given_sides, open_sides, read_both, read_side, share_records
lazy from evalkit.readers.pyramids import check_pyramids, load_pyramids


def read_campaign(
    data: object = None,
    *,
    peers: object = None,
    models: object = None,
    sources: object = None,
    pyramids: object = None,
    **reading: Unpack[Reading],
) -> Campaign:
    """Read the texts and the pyramids, and join them by topic.

    Args:
        data: A table, whose columns `peers`, `models` and `sources` then name: a path, a pandas or
            Polars frame, or a Hugging Face `Dataset`. It may also be a `Campaign`.
        peers: A path, a list of texts (one system), `{system: [texts]}` or
            `{system: {topic: text}}`. Several files are a list of `pathlib.Path`s.
        models: A path, or a list or `{topic: ...}` of one text, several, or `{author: text}`.
        sources: The documents that were summarised, in the forms of `models`, or DUC's `docs/`.
        pyramids: A folder of `.pyr` files, a file or table of SCUs, or `"auto"`. Or a list or
            `{topic: ...}` in which each topic has a `Pyramid` or a list of SCUs.
        **reading: `layout`, `topic_field`, `system_field`, `text_field` and `encoding` are as the
            options of those names. `predictions` and `references` stand for `peers` and `models`.
    """
    is_auto = isinstance(pyramids, str) and pyramids == "auto"
    with decoding(reading.get("encoding")):
        known = None if pyramids is None or is_auto else load_pyramids(pyramids)
        campaign = read_texts(peers, models, sources, known or (), reading, data)
    if is_auto and not len(campaign.models):
        raise InputError("pyramids are built from the models: give --models")
    if known:
        check_pyramids(campaign.topics, known)
    return replace(campaign, pyramids="auto" if is_auto else known or campaign.pyramids)


def read_texts(
    peers: object,
    models: object,
    sources: object,
    topics: Collection[str],
    reading: Reading,
    data: object = None,
) -> Campaign:
    """Where the peers come alone, the `topics` that are expected help to recognise their layout."""
    given = given_sides(reading, peers=peers, models=models, sources=sources)
    if isinstance(data, Campaign):
        if given:
            raise InputError(f"a Campaign holds its own texts: leave out {' and '.join(given)}")
        return data
    with decoding(reading.get("encoding")):
        sides = open_sides(data, given, reading)
        if (ours := sides.pop("peers", None)) is None:
            raise InputError("there is nothing to score: give --peers")
        for side, other in sides.items():
            if (
                isinstance(ours, Location)
                and isinstance(other, Location)
                and share_records(ours, other)
            ):
                ours, sides[side] = replace(ours, shared=True), replace(other, shared=True)
        expected = from_rows("", "memory", (("", topic, "", "") for topic in topics))
        if topics and not sides:
            ours, _ = read_both(ours, expected)
        read: dict[str, Listing] = {}
        for side, other in sides.items():
            ours, read[side] = read_both(ours, other)
        campaign = join(listing := read_side(ours), expected, **read)
    layouts = {side.layout for side in (listing, *read.values())}
    if "models" in read and not reading.get("layout") and layouts <= {"single", "folders"}:
        check_not_lines(campaign, f"{listing.source} and {read['models'].source}")
    return campaign


def read_models(models: object = None, data: object = None, **reading: Unpack[Reading]) -> Campaign:
    """Models alone, as a campaign whose peers are those models."""
    with decoding(reading.get("encoding")):
        sides = open_sides(data, given_sides(reading, models=models), reading)
        if "models" not in sides:
            raise InputError("there are no models: give --models")
        return without_peers(read_side(sides["models"]), "models")


def read_sources(
    sources: object, models: object = None, data: object = None, **reading: Unpack[Reading]
) -> Campaign:
    """A corpus, as a campaign whose peers are its sources. A topic may lack models."""
    with decoding(reading.get("encoding")):
        sides = open_sides(data, given_sides(reading, models=models, sources=sources), reading)
        if "sources" not in sides:
            raise InputError("there are no sources: give --sources")
        if "models" not in sides:
            return without_peers(read_side(sides["sources"]), "sources")
        ours, theirs = sides["sources"], sides["models"]
        if (
            isinstance(ours, Location)
            and isinstance(theirs, Location)
            and share_records(ours, theirs)
        ):
            theirs = replace(theirs, shared=True)
        ours, theirs = read_both(ours, theirs)
        return without_peers(ours, "sources", theirs)


def read_candidates(
    topic: str, peers: object, models: Sequence[str], sources: Sequence[str] = ()
) -> Campaign:
    """One topic, whose list of peers are the systems `1`, `2`, ..."""
    numbered = enumerate(text_list(peers, "peers"), 1)
    ours = from_rows("peers", "memory", ((str(at), topic, text, "") for at, text in numbered))
    given = {"models": models, "sources": sources}
    return join(ours, **{s: models_in_memory({topic: given[s]}, s) for s in given if given[s]})
