"""`evalkit.explain`."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Unpack

from evalkit.errors import InputError, notify, some
from evalkit.explanations.explanation import Explanation, explain_topic
from evalkit.explanations.rescoring import TextOptions, check_scores, checkable, read_evidence
from evalkit.formats.files import PathLike
from evalkit.readers.memory import check_text
from evalkit.scoring.batch import Models, Peers, load_pyramids
lazy from evalkit.study.tables import Source, load_scores
lazy from pyramid.scus import Pyramid


def explain(
    *,
    peer: str | None = None,
    peers: Peers | None = None,
    models: Models | None = None,
    pyramids: PathLike | Mapping[str, Pyramid] | None = None,
    topic: str | None = None,
    system: str | None = None,
    scores: Source | None = None,
    **options: Unpack[TextOptions],
) -> Explanation:
    """Show what one summary matched and missed.

    Give one `peer` and its `models`, as to `score_one`; or `peers` and `models`, as to `score`,
    with a `topic` and a `system` where there are several. With `scores`, the settings come from
    their signature, and texts that do not give those scores are refused.
    """
    if (peer is None) == (peers is None):
        raise InputError("give either one text as peer, or a campaign's as peers")
    if peer is not None:
        if (given := load_pyramids(pyramids)) is not None:
            pyramids, topic = given, list(given)[_place("topic", topic, list(given))]
        topic = "1" if topic is None else str(topic)
        peers = {"peer" if system is None else system: {topic: check_text(peer, "peer")}}
        models = None if models is None else {topic: models}
    table = None
    if scores is not None:
        table = load_scores(scores)
    evidence = read_evidence(peers, models, pyramids, table, options)
    campaign = evidence.campaign
    number = _place("topic", topic, campaign.topics)
    rows, topic = evidence.rows(number), campaign.topics[number]
    systems = [campaign.peers.names[at] for at in campaign.peers.name[rows]]
    row = rows.start + _place("system", system, systems, f" on topic {topic}")
    if evidence.pyramids is not None and topic not in evidence.pyramids:
        notify(f"topic {topic} has no pyramid: those that have are {some(evidence.pyramids)}")
    one = campaign.part(slice(row, row + 1))
    (found,) = explain_topic(one, evidence.settings, evidence.pyramids)
    if table is not None and table.topics and checkable(table, evidence.settings):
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
