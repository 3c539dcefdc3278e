"""Scoring a campaign a chunk at a time. A chunk is plain data, so any process can take it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Bools, Floats, Ints, changes, portions
from evalkit.campaign import Campaign, TopicTexts
from evalkit.errors import InputError
from evalkit.metrics import notices
from evalkit.metrics.protocol import Measure, Metric
from evalkit.rouge.limits import MOST_CHARACTERS
from evalkit.scoring.settings import Settings
lazy from evalkit.metrics.pyramid import pyramid_authors

_CHUNK = 1 << 21  # characters: enough to spread NumPy's overhead, in about 60 MB
_MOST_IN_A_TOPIC = 10 * MOST_CHARACTERS  # of its models, and of its sources


@dataclass(frozen=True)
class Scored:
    columns: dict[Measure, Floats]  # a value for each peer
    is_author: Bools
    doubts: list[tuple[str, str]]  # a kind of doubt, and the name of a text


def plan_chunks(campaign: Campaign, fewest: int = 1) -> list[slice]:
    """The rows of the peers in each chunk. A topic with many peers may span several."""
    peers, models = campaign.peers, campaign.models
    for side, name in ((peers, campaign.peer_name), (models, campaign.model_name)):
        for row in np.flatnonzero(side.sizes() > MOST_CHARACTERS)[:1].tolist():
            raise InputError(
                f"{name(row)} is past the limit of {MOST_CHARACTERS:,} characters: "
                "check the layout, or cut it"
            )
    is_first = changes(peers.topic)
    # Models are read once for a topic, but every pair with them takes some memory too.
    costs = peers.sizes() + 16 + _sizes(campaign, models, "models") // np.where(is_first, 1, 16)
    if len(campaign.sources):
        costs += _sizes(campaign, campaign.sources, "sources") * is_first
    # Chunks of one size, and an even number of them, keep two cores busy to the end. Two threads
    # hinder each other least with one chunk each, so a modest campaign has just two.
    total = int(costs.sum())
    number = (
        1 if total < _CHUNK // 8 else 2 if total < 6 * _CHUNK else 2 * math.ceil(total / _CHUNK / 2)
    )
    slack = min(int(costs.max()), _CHUNK // 8)
    return list(portions(costs, total // max(number, fewest) + slack + 1))


def _sizes(campaign: Campaign, side: TopicTexts, kind: str) -> Ints:
    """For each peer, the size of its topic's models or sources."""
    by_topic = np.bincount(side.topic, side.sizes() + 16, len(campaign.topics)).astype(np.int64)
    if by_topic.max() > _MOST_IN_A_TOPIC:
        raise InputError(
            f"the {kind} of topic {campaign.topics[int(by_topic.argmax())]} are together past "
            f"the limit of {_MOST_IN_A_TOPIC:,} characters: give fewer"
        )
    return by_topic[campaign.peers.topic]


def score_chunk(chunk: Campaign, metrics: Sequence[Metric]) -> Scored:
    columns: dict[Measure, Floats] = {}
    doubts: list[tuple[str, str]] = []
    with notices.gathered.set(doubts):
        for metric in metrics:
            found = metric.score(chunk)
            columns |= found if isinstance(found, Mapping) else _checked(found, metric, chunk)
    is_author = chunk.own_models >= 0
    if isinstance(chunk.pyramids, Mapping):
        is_author |= pyramid_authors(chunk)
    return Scored(columns, is_author, doubts)


def _checked(found: Floats, metric: Metric, chunk: Campaign) -> dict[Measure, Floats]:
    """NaN stands for a peer that has no score, as where a topic has no pyramid."""
    found, measures = np.asarray(found, np.float64), metric.measures
    if found.shape != (len(measures), len(chunk.peers)) or np.isinf(found).any():
        raise InputError(
            f"{type(metric).__name__}.score gave an array of shape {found.shape}: return finite "
            f"numbers for {len(measures)} measures by {len(chunk.peers):,} peers"
        )
    return dict(zip(measures, found, strict=True))


def in_order(measures: Sequence[Measure], settings: Settings) -> list[Measure]:
    """As their metrics were asked for. Two columns cannot have one name."""
    names = ["system", "topic", "topics", "is_author"]
    for measure in measures:
        if measure.name in names:
            raise InputError(f"two columns would be called {measure.name}: rename your own metric")
        names += measure.name, f"{measure.name}-low", f"{measure.name}-high"
    place = {name: at for at, name in enumerate(settings.metrics)}
    return sorted(measures, key=lambda one: place.get(one.metric or one.name, len(place)))
