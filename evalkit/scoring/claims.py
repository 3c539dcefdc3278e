"""`evalkit.check_claims`: the sentences of a whole run, each checked against its sources."""

from collections.abc import Iterator
from typing import Any, Unpack

lazy import pandas as pd

from evalkit.campaign import Campaign, TopicView
from evalkit.errors import InputError
from evalkit.metrics import notices
from evalkit.metrics.faithfulness import Faithfulness
from evalkit.metrics.findings import Claim
from evalkit.metrics.table import named
from evalkit.scoring.batch import Models, Peers, TextOptions, read_with
from evalkit.scoring.chunks import plan_chunks
from evalkit.scoring.signature import settings_for, signature_of
from evalkit.tables import Table

_COLUMNS = (
    *("system", "topic", "probability", "supported", "sentence", "unsourced", "evidence"),
    *("start", "end", "source"),
)


def check_claims(
    data: object = None,
    *,
    peers: Peers | None = None,
    sources: Models | None = None,
    **options: Unpack[TextOptions],
) -> pd.DataFrame:
    """List every sentence behind the `faithfulness` scores of a run, the least supported first.

    The arguments are those of `evalkit.score`.

    Returns:
        A row for each sentence: its `system` and `topic`; the `probability` that the sources
        support it, and whether it counts as `supported`; the `sentence`; its `unsourced` names and
        numbers; the `evidence`, which is its support or else the nearest passage; its `start` and
        `end` in the peer; and the `source` of the best evidence. `attrs["signature"]` has the
        settings.
    """
    table = claims_table(data, peers=peers, sources=sources, **options)
    frame = pd.DataFrame(list(table.rows), columns=list(table.columns))
    frame.attrs.update(table.about)
    return frame


def claims_table(
    data: object, peers: object, sources: object, models: object = None, **options: Any
) -> Table:
    """The rows of `check_claims`."""
    pyramids = options.pop("pyramids", None)
    campaign, rest = read_with(data, peers, models, sources, pyramids, options)
    if list(named(rest.get("metrics") or "faithfulness")) != ["faithfulness"]:
        raise InputError("only faithfulness scores each sentence: give --metrics faithfulness")
    settings = settings_for(campaign, rest | {"metrics": "faithfulness"})
    [metric] = settings.objects
    assert isinstance(metric, Faithfulness)
    doubts: list[tuple[str, str]] = []
    with notices.gathered.set(doubts):
        chunks = map(campaign.part, plan_chunks(campaign))
        rows = [row for chunk in chunks for row in _rows(chunk, metric)]
    notices.notify_doubts(doubts)
    rows.sort(key=lambda row: row[_COLUMNS.index("probability")])
    signature = signature_of(settings)
    return Table(_COLUMNS, rows, [f"Signature: {signature}"], {"signature": signature})


def in_brief(table: Table) -> Table:
    """Without the evidence, for which a terminal has no room."""
    kept = _COLUMNS.index("evidence")
    note = "evalkit explain shows the evidence, and so does --format csv or json."
    return Table(_COLUMNS[:kept], [row[:kept] for row in table.rows], [note, *table.notes])


def _rows(chunk: Campaign, metric: Faithfulness) -> Iterator[tuple[Any, ...]]:
    found = iter(metric.claims(chunk))
    for topic in chunk.by_topic():
        for system, peer in zip(topic.systems, topic.peers, strict=True):
            yield from ((system, topic.name, *_cells(claim, peer, topic)) for claim in next(found))


def _cells(claim: Claim, peer: str, topic: TopicView) -> tuple[object, ...]:
    best = [topic.documents[one.source] or str(one.source + 1) for one in claim.evidence[:1]]
    return (
        claim.probability,
        claim.supported,
        peer[slice(*claim.span)],
        "; ".join(peer[start:end] for start, end in claim.unsourced),
        " … ".join(topic.sources[one.source][slice(*one.span)] for one in claim.evidence),
        *claim.span,
        "".join(best),
    )
