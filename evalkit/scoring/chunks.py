"""Scoring a campaign a chunk at a time. A chunk is plain data, so any process can take it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Bools, Floats, Ints, changes, offsets, portions
from evalkit.campaign import Campaign, same_text
from evalkit.errors import InputError
from evalkit.metrics import notices
from evalkit.rouge.engine import count
from evalkit.rouge.limits import MOST_CHARACTERS, TextError
from evalkit.rouge.metrics import Metric
from evalkit.rouge.pairs import Pairs, pair_up
from evalkit.rouge.pooling import Counts, combine
from evalkit.scoring.metrics import measures_of, rouge_metrics
from evalkit.scoring.settings import Settings
lazy from evalkit.scoring.pyramid_metrics import pyramid_authors, pyramid_scores
lazy from pyramid.scus import Pyramid

_CHUNK = 1 << 21  # characters: enough to spread NumPy's overhead, in about 60 MB
_MOST_IN_MODELS = 10 * MOST_CHARACTERS  # of one topic


@dataclass(frozen=True)
class Scored:
    values: Floats  # measures by peers
    is_author: Bools
    doubts: list[tuple[str, str]]  # a kind of doubt, and the name of a text


def plan_chunks(campaign: Campaign) -> list[slice]:
    """The rows of the peers in each chunk. A topic with many peers may span several."""
    peers, models = campaign.peers, campaign.models
    for side, name in ((peers, campaign.peer_name), (models, campaign.model_name)):
        for row in np.flatnonzero(side.sizes() > MOST_CHARACTERS)[:1]:
            raise InputError(
                f"{name(row)} is past the limit of {MOST_CHARACTERS:,} characters: "
                "check the layout, or cut it"
            )
    by_topic = np.bincount(models.topic, models.sizes() + 16, len(campaign.topics)).astype(np.int64)
    if by_topic.max() > _MOST_IN_MODELS:
        raise InputError(
            f"the models of topic {campaign.topics[int(by_topic.argmax())]} are together past "
            f"the limit of {_MOST_IN_MODELS:,} characters: give fewer"
        )
    # Models are read once for a topic, but every pair with them takes some memory too.
    with_models = by_topic[peers.topic] // np.where(changes(peers.topic), 1, 16)
    costs = peers.sizes() + 16 + with_models
    # Chunks of one size, and an even number of them, keep two cores busy to the end. Two threads
    # hinder each other least with one chunk each, so a modest campaign has just two.
    total = int(costs.sum())
    number = (
        1 if total < _CHUNK // 8 else 2 if total < 6 * _CHUNK else 2 * math.ceil(total / _CHUNK / 2)
    )
    return list(portions(costs, total // number + min(int(costs.max()), _CHUNK // 8) + 1))


def score_chunk(
    chunk: Campaign, settings: Settings, pyramids: Mapping[str, Pyramid] | None
) -> Scored:
    pairs = pair_up(*(side.counts(len(chunk.topics)) for side in (chunk.models, chunk.peers)))
    # A text's row among the models, or among the peers.
    row = np.where(pairs.is_model, np.cumsum(pairs.is_model), np.cumsum(~pairs.is_model)) - 1
    in_order = np.empty(len(row), object)
    in_order[pairs.is_model] = np.fromiter(chunk.models.texts(), object)
    in_order[~pairs.is_model] = np.fromiter(chunk.peers.texts(), object)
    texts: list[str] = in_order.tolist()

    def name(text: int) -> str:
        return (chunk.model_name if pairs.is_model[text] else chunk.peer_name)(row[text])

    own = _own_models(chunk, pairs, row, texts)
    is_author = np.bincount(row[pairs.peer[own]], minlength=len(chunk.peers)) > 0
    values: dict[str, Floats] = {}
    found: list[tuple[str, int]] = []
    if metrics := rouge_metrics(settings.metrics):
        try:
            counts, lengths = count(texts, pairs, metrics, settings.analysis)
        except TextError as error:
            raise InputError(f"{name(error.text)} {error.problem}") from None
        wordless = lengths == 0
        wordless[wordless] = [notices.is_wordless(texts[at]) for at in np.flatnonzero(wordless)]
        _check_models(chunk, pairs, wordless)
        used = np.flatnonzero(~own & ~wordless[pairs.model])
        models = np.bincount(row[pairs.peer[used]], minlength=len(chunk.peers))
        for metric, counted in zip(metrics, counts, strict=True):
            scores = _combine(counted, used, models, is_author, metric, settings)
            values.update(zip(measures_of(metric.name), scores, strict=True))
        for at in np.flatnonzero(wordless).tolist():
            found.append((notices.WORDLESS_MODEL if pairs.is_model[at] else notices.EMPTY_PEER, at))
        found += [(notices.ONLY_ITSELF, at) for at in np.flatnonzero(~pairs.is_model)[models == 0]]
        if metrics[0].kind != "be":
            found += notices.misread(texts, settings.analysis)
    if names := settings.pyramid_metrics:
        topics = list(chunk.by_topic())
        scores = pyramid_scores(topics, pyramids, settings, names)
        if pyramids:
            is_author |= pyramid_authors(topics, pyramids)
        values.update(zip(names, scores.T, strict=True))
    table = np.array([values[measure] for measure in settings.measures])
    return Scored(table, is_author, [(doubt, name(at)) for doubt, at in found])


def _own_models(chunk: Campaign, pairs: Pairs, row: Ints, texts: list[str]) -> Bools:
    """The pairs of a human's summary with itself: the same name and the same text."""
    systems = {name: number for number, name in enumerate(chunk.peers.names) if name}
    as_system = np.array([systems.get(author, -1) for author in chunk.models.names], np.int64)
    own: Bools = as_system[chunk.models.name][row[pairs.model]] == chunk.peers.name[row[pairs.peer]]
    for pair in np.flatnonzero(own):
        own[pair] = same_text(texts[pairs.peer[pair]], texts[pairs.model[pair]])
    return own


def _check_models(chunk: Campaign, pairs: Pairs, wordless: Bools) -> None:
    usable = np.bincount(pairs.topic[pairs.is_model & ~wordless], minlength=len(chunk.topics))
    if not usable.all():
        raise InputError(notices.no_usable_model(f"topic {chunk.topics[int(usable.argmin())]}"))


def _combine(
    counts: Counts, used: Ints, models: Ints, is_author: Bools, metric: Metric, settings: Settings
) -> Floats:
    """Recall, precision and F by peer. Peers with as many models are pooled together."""
    scores = np.full((3, len(models)), np.nan)
    first = offsets(models)
    # An author is scored once against the others, which is already a round of the jackknife.
    kinds = 2 * models + (~is_author & settings.jackknife)
    for kind in np.flatnonzero(np.bincount(kinds)[2:]).tolist():
        number, jackknife = divmod(kind + 2, 2)
        peers = np.flatnonzero(kinds == kind + 2)
        chosen = (used[first[peers] + model] for model in range(number))
        by_model = [(counts[0][pair], counts[1][pair], counts[2][pair]) for pair in chosen]
        scores[:, peers] = combine(by_model, settings.multi_model, metric.weight, bool(jackknife))
    return scores
