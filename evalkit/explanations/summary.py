"""`evalkit.explain`."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Unpack

from evalkit.errors import InputError, notify, some
from evalkit.explanations.explanation import Explanation, explain_topic
from evalkit.explanations.rescoring import check_scores, checkable, settings_behind
from evalkit.readers.memory import check_text
from evalkit.scoring.batch import Models, Peers, Pyramids, TextOptions, read_with
from evalkit.scoring.signature import pyramids_kind
lazy from evalkit.readers.pyramids import load_pyramids
lazy from evalkit.scoring.stored import Stored, read_scores


def explain(
    data: object = None,
    *,
    peer: str | None = None,
    peers: Peers | None = None,
    models: Models | None = None,
    sources: Models | None = None,
    pyramids: Pyramids | None = None,
    topic: str | None = None,
    system: str | None = None,
    scores: Stored | None = None,
    **options: Unpack[TextOptions],
) -> Explanation:
    """Show what one summary matched and missed.

    Give one `peer` and its `models`, as to `score_one`; or `peers` and `models`, as to `score`,
    with a `topic` and a `system` where there are several. With `scores`, the settings come from
    their signature, and texts that do not give those scores are refused.
    """
    if (peer is None) == (peers is None and data is None):
        raise InputError("give either one text as peer, or a campaign's as peers")
    if peer is not None:
        if pyramids_kind(pyramids) == "given":
            given = load_pyramids(pyramids)
            pyramids, topic = given, list(given)[_place("topic", topic, list(given))]
        topic = "1" if topic is None else str(topic)
        peers = {"peer" if system is None else system: {topic: check_text(peer, "peer")}}
        models, sources = (None if one is None else {topic: one} for one in (models, sources))
    table = None if scores is None else read_scores(scores)
    campaign, rest = read_with(data, peers, models, sources, pyramids, options)
    settings = settings_behind(table, campaign, rest)
    number = _place("topic", topic, campaign.topics)
    rows, topic = campaign.peers.rows(number, number), campaign.topics[number]
    systems = [campaign.peers.names[at] for at in campaign.peers.name[rows]]
    row = rows.start + _place("system", system, systems, f" on topic {topic}")
    if isinstance(campaign.pyramids, Mapping) and topic not in campaign.pyramids:
        notify(f"topic {topic} has no pyramid: those that have are {some(campaign.pyramids)}")
    one = campaign.part(slice(row, row + 1))
    (found,) = explain_topic(one, settings)
    if table is not None and table.topics and checkable(table, found.scores):
        _place("topic", found.topic, table.topics, f" in {table.name}")
        _place("system", found.system, table.systems, f" in {table.name}")
        check_scores(table, [found])
    elif table is not None:
        lack = "other metrics" if table.topics else "only means"
        notify(f"this summary was not checked against {table.name}, which has {lack}")
    return found


def _place(what: str, name: str | None, known: Sequence[str], where: str = "") -> int:
    """Where a topic or a system stands among the others. The only one need not be named."""
    if name is None and len(known) == 1:
        return 0
    if name is None:
        raise InputError(f"name a {what} (--{what}): choose from {some(known, 12)}")
    if (name := str(name)) not in known:
        near = get_close_matches(name, known[:20_000], n=1) if len(known) > 12 else []
        hint = f"the nearest is {near[0]}" if near else f"choose from {some(known, 12)}"
        raise InputError(f"there is no {what} {name!r}{where}: {hint}")
    return known.index(name)
