"""`evalkit.explain`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Unpack

import numpy as np

from evalkit.errors import InputError, notify, some
from evalkit.explanations.asking import explain_chunk
from evalkit.explanations.explanation import Explanation
from evalkit.explanations.rescoring import Rescoring, checkable, rescoring
from evalkit.readers.memory import one_text
from evalkit.scoring.batch import Models, Peers, Pyramids, TextOptions, read_with
from evalkit.scoring.scores import Scores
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

    Give one `peer` with its `models` or `sources`, as to `score_one`; or a campaign, as to `score`,
    with a `topic` and a `system` where there are several. With `scores`, the settings come from
    their signature, and texts that do not give those scores are refused. Their neural metrics are
    explained from the cache: a checkpoint runs only for a metric that `metrics` names.
    """
    if (peer is None) == (peers is None and data is None):
        raise InputError("give either one text as peer, or a campaign's as peers")
    if peer is not None:
        if pyramids_kind(pyramids) == "given":
            given = load_pyramids(pyramids)
            pyramids, topic = given, list(given)[_place("topic", topic, list(given))]
        topic = "1" if topic is None else str(topic)
        peers = {"peer" if system is None else system: {topic: one_text(peer, "peer")}}
        models, sources = (None if one is None else {topic: one} for one in (models, sources))
    table = None if scores is None else read_scores(scores)
    campaign, rest = read_with(data, peers, models, sources, pyramids, options)
    again = rescoring(table, campaign, rest)
    number = _place("topic", topic, campaign.topics)
    rows, topic = campaign.peers.rows(number, number), campaign.topics[number]
    systems = [campaign.peers.names[at] for at in campaign.peers.name[rows]]
    row = rows.start + _place("system", system, systems, f" on topic {topic}")
    if isinstance(campaign.pyramids, Mapping) and topic not in campaign.pyramids:
        notify(f"topic {topic} has no pyramid: those that have are {some(campaign.pyramids)}")
    (explained,) = explain_chunk(campaign.part(slice(row, row + 1)), again.settings)
    (found,) = explained.explanations
    for remark in again.about_uncached(explained.uncached):
        notify(remark)
    return found if table is None else _checked(found, table, again)


def _checked(found: Explanation, table: Scores, again: Rescoring) -> Explanation:
    """With the table's scores on the measures that were not worked out again."""
    checked = checkable(table, found.scores)
    if not (table.topics and checked):
        lack = "other metrics" if table.topics else "only means"
        notify(f"this summary was not checked against {table.name}, which has {lack}")
    if not table.topics:
        return found
    topic = _place("topic", found.topic, table.topics, f" in {table.name}")
    system = _place("system", found.system, table.systems, f" in {table.name}")
    ours = {kind: np.array([found.scores[kind.name]]) for kind in found.measures}
    if differing := again.differing(table, found.topic, [found.system], ours):
        notify(f"{again.about_differing(table, differing)} Today's scores are shown.")
    others = [name for name in table if name not in checked]
    return replace(
        found,
        scores={**found.scores, **{name: float(table[name][system, topic]) for name in others}},
        measures=[*found.measures, *map(table.kinds.__getitem__, others)],
    )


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
