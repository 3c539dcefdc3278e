"""Joining peers, models and sources by topic."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, compress, permutations, repeat
lazy from difflib import get_close_matches

import numpy as np

from evalkit.arrays import Bools, Ints, changes
from evalkit.campaign import Campaign, TopicTexts
from evalkit.errors import InputError, counted, notify, some
from evalkit.names import natural_order
from evalkit.readers.listing import Column, Listing, common_length

MOST_MODELS = 1_000  # of one topic
MOST_CELLS = 50_000_000  # systems times topics


def _check_filled(listing: Listing) -> None:
    if not (listing.topics and len(listing.topic)):
        raise InputError(f"{listing.source} holds no summaries: give at least one")


def _trimmed(listing: Listing, others: Sequence[Listing]) -> Listing:
    """Without the blank lines at its end that the other sides have no text for."""
    if not listing.columns:
        return listing
    columns = [column for side in (listing, *others) for column in side.columns]
    alike = {side.layout for side in others} == {listing.layout}
    common_length(columns, listing.layout if alike else "")
    named = [_last_line(side.topics) for side in others if not side.columns]
    keep = max(*named, *(column.filled for column in columns), 0)
    return replace(listing, topics=listing.topics[:keep])


def _last_line(topics: Sequence[str]) -> int:
    return max((int(t) for t in topics if t.isdecimal() and len(t) < 10), default=0)


def join(peers: Listing, expected: Listing | None = None, /, **others: Listing) -> Campaign:
    """Match the `models` and `sources` to the peers, and refuse what would make a score wrong.

    Without those, the topics that are `expected` tell how many blank lines at the end are peers.
    """
    whole, peers = peers, _trimmed(peers, list(others.values()) or [expected or peers])
    _check_filled(peers)
    _check_sorted_alike([peers, *others.values()])
    lost: set[str] = set()
    for side, listing in others.items():
        peers, lacking = _without_empty_cells(peers, listing, side)
        lost.update(lacking)
    topics = _topics(peers)
    if len(topics) * len(peers.names) > MOST_CELLS:
        raise InputError(
            f"{peers.source} has {len(peers.names):,} systems and {len(topics):,} topics, whose "
            f"product is past the limit of {MOST_CELLS:,}: score fewer systems at a time"
        )
    ours = _summaries(peers, ranks := _ranks(peers.topics, topics), "peers")
    theirs = {
        side: _matched(_trimmed(listing, [whole]), side, peers, topics, ranks, lost)
        for side, listing in others.items()
    }
    return Campaign(topics, ours, pyramids=None, **theirs)


def _without_empty_cells(peers: Listing, other: Listing, side: str) -> tuple[Listing, list[str]]:
    """The peers less those whose row of a table has nothing to score them against; their topics."""
    if other.layout != "records" or (filled := _has_text(other)).all():
        return peers, []
    empty = list(compress(other.topics, (~filled).tolist()))
    is_lost = (_ranks(peers.topics, empty) >= 0) & _has_text(peers)
    kept = peers.only(~is_lost.take(peers.topic, mode="clip"))
    if not (is_lost.any() and len(kept.topic)):
        return peers, []
    lost = list(compress(peers.topics, is_lost.tolist()))
    notify(f"left out for lack of {side}: {counted(len(lost), 'topic')}, {some(lost)}")
    return kept, lost


def _has_text(listing: Listing) -> Bools:
    return np.bincount(listing.topic, minlength=len(listing.topics))[: len(listing.topics)] > 0


def _topics(listing: Listing) -> Sequence[str]:
    """Those that have a text, in natural order."""
    used = _has_text(listing)
    topics = listing.topics if used.all() else list(compress(listing.topics, used.tolist()))
    return topics if listing.columns else natural_order(topics)


def _matched(
    listing: Listing, side: str, peers: Listing, topics: Sequence[str], ranks: Ints, lost: set[str]
) -> TopicTexts:
    """`ranks` are the places of the peers' own topics among `topics`, which lack the `lost`."""
    _check_filled(listing)
    if listing.texts is not peers.texts:  # or they are the same table's
        _check_order(peers, listing)
        _check_order(listing, peers)
    if listing.topics != peers.topics:
        ranks = _ranks(listing.topics, topics)
    theirs = _summaries(listing, ranks, side)
    counts = theirs.counts(len(topics))
    if missing := [topics[at] for at in np.flatnonzero(counts == 0).tolist()]:
        _refuse_unmatched(missing, peers, listing, side)
    if side == "models" and counts.max() > MOST_MODELS:
        raise InputError(
            f"topic {topics[int(counts.argmax())]} has {counts.max():,} models in "
            f"{listing.source}, past the limit of {MOST_MODELS:,}: check that each model names "
            "its own topic"
        )
    left = np.flatnonzero((ranks < 0) & _has_text(listing))
    if unused := [listing.topics[at] for at in left.tolist() if listing.topics[at] not in lost]:
        notify(f"no peer is given for {counted(len(unused), 'topic')} with {side}: {some(unused)}")
    return theirs


def without_peers(lead: Listing, side: str, models: Listing | None = None) -> Campaign:
    """A campaign whose peers stand for its models or its sources. A topic may lack `models`."""
    lead, models = _trimmed(lead, [models or lead]), models and _trimmed(models, [lead])
    _check_filled(lead)
    topics = _topics(lead)
    sides = {side: _summaries(lead, _ranks(lead.topics, topics), side)}
    if models:
        if models.texts is not lead.texts:
            _check_order(lead, models)
            _check_order(models, lead)
        sides["models"] = _summaries(models, _ranks(models.topics, topics), "models")
        if not len(sides["models"]):
            _refuse_unmatched(list(topics), lead, models, "models")
    return Campaign(topics, sides[side], pyramids=None, **sides)


def check_same_rows(parts: Sequence[Listing]) -> None:
    """Refuse parts of one side, such as a column and a file, whose rows may be of other topics."""
    for one, other in permutations(parts, 2):
        _check_order(one, other)
    if columns := [column for part in parts for column in part.columns]:
        common_length(columns, "records")


def _check_sorted_alike(listings: Sequence[Listing]) -> None:
    """Tables that are matched by position must have the ids that they share in one order."""
    first: dict[str, Column] = {}
    for column in (column for listing in listings for column in listing.columns):
        for name, ids in column.ids.items():
            other = first.setdefault(name, column)
            ids, theirs = ids[: len(other.ids[name])], other.ids[name][: len(ids)]
            # Ids that repeat, such as a run's, are no topics.
            moved = ids[ids != theirs]
            if np.isin(moved, theirs).any() and len(np.unique(ids)) == len(ids):
                raise InputError(
                    f"{other.place} and {column.place} have their {name} in different orders: "
                    f"give --topic-field {name}, or sort them alike"
                )


def _check_order(ordered: Listing, other: Listing) -> None:
    """Refuse texts in order that the other side would meet in another order."""
    if ordered.columns and not other.columns and "0" in other.topics:
        raise InputError(
            f"{other.source} counts its topics from 0, but those of {ordered.source} are its lines "
            "or items, from 1: number them from 1, or name the topics on both sides"
        )
    for column in (column for column in ordered.columns if column.others):
        theirs = {name: ids for each in other.columns for name, ids in each.others.items()}
        known = set(chain(*theirs.values()) if other.columns else other.topics)
        # A column that both tables have, or ids that the other side knows, should match the rows.
        keys = [name for name, ids in column.others.items() if name in theirs or known & ids]
        if keys:
            raise InputError(
                f"{column.place} has no field topic, and its rows may not be in the order of "
                f"{other.source}: give --topic-field, such as --topic-field {keys[0]}"
            )


def _ranks(names: Sequence[str], order: Sequence[str]) -> Ints:
    """Where each name stands in `order`, or -1."""
    if names == order:
        return np.arange(len(order))
    rank = dict(zip(order, range(len(order)), strict=True))
    return np.fromiter(map(rank.get, names, repeat(-1)), np.int64, len(names))


def _summaries(listing: Listing, topic_ranks: Ints, side: str) -> TopicTexts:
    # Of models that tie the first counts, so an order that the user gave is kept.
    keeps_order = side != "peers" and listing.layout not in ("duc", "folders", "single", "ducview")
    names = natural_order(listing.names)
    name = _ranks(listing.names, names)[listing.name]
    topic = np.append(topic_ranks, -1).take(listing.topic, mode="clip")  # less trimmed rows
    key = topic * len(names) + name
    rows = np.argsort(key, kind="stable")
    rows = rows[topic[rows] >= 0]
    repeats = ~changes(key[rows])
    if side == "sources":  # a collection may hold an article twice
        repeats[:] = False
    elif side == "models" and "" in names:
        repeats &= name[rows] != names.index("")
    for at in np.flatnonzero(repeats)[:1]:
        cure = ", or give --topic-field or --system-field" * (listing.layout == "records")
        first, (one, other) = rows[at], listing.text[rows[at - 1 : at + 1]].tolist()
        raise InputError(
            f"topic {listing.topics[listing.topic[first]]} has two {side} by {names[name[first]]}, "
            f"in {listing.place(one)} and {listing.place(other)}: remove or rename one{cure}"
        )
    if keeps_order:
        rows = np.argsort(topic, kind="stable")[len(topic) - len(rows) :]
    return TopicTexts(
        names, name[rows], topic[rows], listing.text[rows].astype(np.int64), listing.texts
    )


def _refuse_unmatched(missing: list[str], peers: Listing, models: Listing, side: str) -> None:
    candidates = models.topics[:20_000]
    shown = []
    for topic in missing[:3]:
        nearest = get_close_matches(topic, candidates, n=1, cutoff=0.4)
        shown.append(f"{topic} (nearest: {nearest[0]})" if nearest else topic)
    more = f" and {len(missing) - 3:,} more" if len(missing) > 3 else ""
    raise InputError(
        f"{models.source} has no {side[:-1]} for {counted(len(missing), 'topic')} of "
        f"{peers.source}: {', '.join(shown)}{more}. Its topics are {some(models.topics)}. "
        "Give the two sides the same topic names, or remove those peers"
    )
