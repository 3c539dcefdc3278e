"""The texts and their marks, packed a topic at a time: the page unpacks only the one on show."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
from markupsafe import Markup

from evalkit.arrays import Bools
from evalkit.campaign import Campaign
from evalkit.errors import InputError, counted, notify, some
from evalkit.explanations.explanation import Explanation, explain_topic
from evalkit.explanations.marks import hundredths, marks_of
from evalkit.explanations.rescoring import check_scores
from evalkit.markup import as_json
from evalkit.progress import progress_bar
from evalkit.report.page.ranking import rounded
from evalkit.report.standings import leading_measure
from evalkit.rouge.hits import Match, Words
from evalkit.rouge.variants import parse_variant
from evalkit.scoring.ranks import Standing
from evalkit.scoring.scores import Scores
from evalkit.scoring.settings import Settings
from evalkit.scoring.signature import signature_of

MOST_TOPICS = 200
MOST_SYSTEMS = 100
_BYTES_OF_A_SCORE = 12


@dataclass(frozen=True)
class PackedTexts:
    packed: list[Markup]  # the JSON of each topic
    data: dict[str, object]  # what the scripts need before they unpack one
    views: list[str]  # the models, and each method of finding SCUs
    notes: list[str]
    signature: str
    measures: list[str]


def summaries(
    campaign: Campaign, settings: Settings, table: Scores, leader: Standing, most: int, room: int
) -> PackedTexts:
    """As many topics as fit in `room` bytes. `table` has a row for each summary."""
    measure = leader.measure if leader.measure in table.columns else leading_measure(table, None)
    with_text = {*campaign.peers.names}, {*campaign.topics}
    systems = [table.systems[at] for at in leader.order if table.systems[at] in with_text[0]]
    columns = [at for at, topic in enumerate(table.topics) if topic in with_text[1]]
    for what, common, ours, theirs in (
        ("system", systems, table.systems, campaign.peers.names),
        ("topic", columns, table.topics, campaign.topics),
    ):
        if not common:
            raise InputError(
                f"the peers share no {what} with {table.name}: they have {some(theirs)}, and it "
                f"has {some(ours)}. Give the peers that were scored"
            )
    offered = list(islice(_by_interest(table, measure, columns), most))
    packed = dict(sorted(_packed(campaign, settings, table, offered, systems[:MOST_SYSTEMS], room)))
    (sample,) = explain_topic(campaign.part(slice(0, 1)), settings, quiet=True)
    metrics = [variant for name in sample.matches if (variant := parse_variant(name))]
    given = campaign.pyramids if isinstance(campaign.pyramids, Mapping) else None
    topics = [table.topics[column] for column in packed]
    data = {
        "topics": topics,
        "hasPyramid": [given is None or name in given for name in topics],
        "partial": len(packed) < len(table.topics),
        "metrics": [{"name": metric.name, "units": metric.units} for metric in metrics],
        "measures": list(sample.scores),
        "values": [
            [name, [rounded(row) for row in values[:, list(packed)].T.tolist()]]
            for name, values in table.columns.items()
        ],
        "notes": {"models": sample.notes.get("ROUGE", ""), **sample.notes},
    }
    notes = list(_selection(table, measure, len(packed), len(columns), len(systems)))
    for note in notes:
        notify(note)
    views = ["models"] * bool(metrics) + list(sample.verdicts)
    return PackedTexts(
        list(packed.values()), data, views, notes, signature_of(settings), list(sample.scores)
    )


def _packed(
    campaign: Campaign,
    settings: Settings,
    table: Scores,
    columns: Sequence[int],
    systems: list[str],
    room: int,
) -> Iterator[tuple[int, Markup]]:
    """The JSON of the table's topics at these columns, for as long as there is room."""
    numbers = {topic: at for at, topic in enumerate(campaign.topics)}
    places = {system: at for at, system in enumerate(table.systems)}
    kept = np.array([name in systems for name in campaign.peers.names])
    with progress_bar(len(columns), "topics") as advance:
        for column in columns:
            one = _topic(campaign, numbers[table.topics[column]], kept)
            # Marks more than double a text, so a topic that cannot fit is not even explained.
            if len(one.peers) and one.peers.sizes().sum() + one.models.sizes().sum() < room / 2:
                explanations = explain_topic(one, settings, quiet=True)
                check_scores(table, explanations)
                topic = as_json(_topic_data(explanations, places))
                room -= len(topic.encode(errors="replace")) + 100
                room -= _BYTES_OF_A_SCORE * len(table.systems) * len(table.columns)
                if room < 0:
                    return
                yield column, topic
            advance(1)


def _by_interest(table: Scores, measure: str, columns: Sequence[int]) -> Iterator[int]:
    """In turns: the topic on which the systems differ most, and one drawn at random."""
    values = np.where(table.is_author, np.nan, table.columns[measure])[:, columns]
    spread = np.nan_to_num(np.fmax.reduce(values) - np.fmin.reduce(values))
    orders = np.argsort(-spread, kind="stable"), np.random.default_rng(0).permutation(len(columns))
    return map(columns.__getitem__, dict.fromkeys(np.stack(orders, axis=1).ravel().tolist()))


def _selection(table: Scores, measure: str, shown: int, topics: int, systems: int) -> Iterator[str]:
    if not shown:
        yield "No topic's texts fit in the report: evalkit explain shows any one."
    elif shown < topics:
        yield (
            f"The report holds the texts of {shown:,} of {counted(topics, 'topic')}: half are "
            f"those on which the systems differ most in {measure}, and half are drawn at "
            "random. evalkit explain shows any other."
        )
    if systems > MOST_SYSTEMS:
        yield f"The report holds the texts of the best {MOST_SYSTEMS} of {systems:,} systems."
    for what, given, scored in (
        ("topic", topics, table.topics),
        ("system", systems, table.systems),
    ):
        if given < len(scored):
            yield f"No texts were given for {counted(len(scored) - given, what)} of {table.name}."


def _topic(campaign: Campaign, topic: int, systems: Bools) -> Campaign:
    one = campaign.part(campaign.peers.rows(topic, topic))
    peers, rows = one.peers, systems[one.peers.name]
    kept = replace(peers, name=peers.name[rows], topic=peers.topic[rows], text=peers.text[rows])
    return replace(one, peers=kept)


def _topic_data(explanations: Sequence[Explanation], place: dict[str, int]) -> dict[str, object]:
    """Peers refer to models, pyramids and labels by number, so that each is stored once."""
    models: dict[int, Match] = {}
    for match in chain.from_iterable(one.marking(None) for one in explanations):
        models.setdefault(id(match.model), match)
    labels: dict[str, int] = {}
    pyramids: dict[tuple[tuple[int, int], ...], int] = {}
    peers = []
    for one in explanations:
        scus = tuple((labels.setdefault(scu.label, len(labels)), scu.weight) for scu in one.scus)
        peers.append(
            {
                "system": place[one.system],
                **_text_data(one.peer),
                "scores": rounded(one.scores.values()),
                "models": [list(models).index(id(match.model)) for match in one.marking(None)],
                "matches": [list(map(_match_data, matches)) for matches in one.matches.values()],
                "pyramid": pyramids.setdefault(scus, len(pyramids)),
                **_scu_data(one),
            }
        )
    return {
        "models": [{"author": one.author, **_text_data(one.model)} for one in models.values()],
        "peers": peers,
        "labels": list(labels),
        "pyramids": list(pyramids),
    }


def _text_data(words: Words) -> dict[str, object]:
    """`steps` lead from each start or end of a word to the next, in characters."""
    skipped = np.ones(len(words.spans), bool)
    skipped[words.counted] = False
    steps = np.diff(words.spans.ravel(), prepend=0).tolist()
    return {"text": words.text, "steps": steps, "skipped": _bits(skipped)}


def _match_data(match: Match) -> list[object]:
    """Hits, the model's units, each side's marked words, and for n-grams each side's joins."""
    peer = marks_of(match.peer, match.in_peer, match.metric)
    model = marks_of(match.model, match.in_model, match.metric)
    masks = [peer.marked, model.marked, *[peer.joined, model.joined] * (match.metric.n > 1)]
    return [match.hits, match.model_units, *map(_bits, masks)]


def _scu_data(explanation: Explanation) -> dict[str, object]:
    """Many SCUs point at the same sentence, so each has the number of its span, or -1 for none."""
    spans: dict[tuple[int, int], int] = {}

    def numbered(span: tuple[int, int] | None) -> int:
        return -1 if span is None else spans.setdefault(span, len(spans))

    scus = explanation.scus
    return {
        "chances": [hundredths(scu.probability) for scu in scus],
        "found": _bits(np.array([scu.found for scu in scus], bool)),
        "SoftPan": [numbered(scu.span) for scu in scus],
        "AutoPan": [numbered(scu.window) for scu in scus],
        "spans": list(spans),
    }


def _bits(mask: Bools) -> str:
    return base64.b64encode(np.packbits(mask).tobytes().rstrip(b"\0")).decode().rstrip("=")
