"""`evalkit.score`: read a campaign, score it in chunks, and gather the results."""

import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from typing import Any, Unpack

import numpy as np

from evalkit.campaign import Campaign
from evalkit.errors import check_whole, notify, some
from evalkit.formats.files import PathLike
from evalkit.metrics.notices import notify_doubts
from evalkit.parallel import on_cluster, spread
from evalkit.progress import progress_bar
from evalkit.readers.campaigns import read_texts
from evalkit.scoring.chunks import plan_chunks, score_chunk
from evalkit.scoring.scores import Scores
from evalkit.scoring.settings import Options, Settings
from evalkit.scoring.signature import resolve, signature_of
lazy from evalkit.readers.pyramids import check_pyramids, pyramids_in_memory, read_pyramids
lazy from pyramid.scus import Pyramid

type TopicPyramid = "PathLike | Pyramid | Iterable[str]"
type Pyramids = "TopicPyramid | Iterable[TopicPyramid] | Mapping[str, TopicPyramid]"
TopicModels = str | Iterable[str] | Mapping[str, str]
Peers = PathLike | Iterable[PathLike] | Mapping[Any, Iterable[str] | Mapping[Any, str]]
Models = PathLike | Iterable[PathLike | TopicModels] | Mapping[Any, TopicModels]


def score(
    *,
    peers: Peers,
    models: Models | None = None,
    sources: Models | None = None,
    pyramids: Pyramids | None = None,
    layout: str | None = None,
    topic_field: str | None = None,
    system_field: str | None = None,
    text_field: str | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool = True,
    **options: Unpack[Options],
) -> Scores:
    """Score every peer against the models (also called references) of its topic.

    Args:
        peers: A path, a list of texts (one system), `{system: [texts]}` or
            `{system: {topic: text}}`. Several files are a list of `pathlib.Path`s.
        models: A path, or a list or `{topic: ...}` of one text, several, or `{author: text}`.
        pyramids: A folder of `.pyr` files, a file of tab-separated SCUs, or `"auto"`. Or a
            list or `{topic: ...}` in which each topic has a `Pyramid` or a list of SCUs.
        layout: `duc`, `folders`, `single`, `lines` or `records`, where the names leave a doubt.
        topic_field, system_field, text_field: Other names for the fields of records. These and
            `layout` take `"A,B"` where the peers and the models differ.
        jobs: Processes to spread the work over; -1 for one on each core. By default the work
            stays in this process, on two threads. The results are the same.
        cluster: The address of a Dask scheduler, whose workers then do the work.
        progress: Whether a long run shows a bar, on a terminal.
        metrics: Such as `["rouge-2", "rouge-su4"]`. Default: ROUGE-1, 2, L and SU4.
        profile: `default`, `rouge155` or `rouge-score`. It sets the options that are not given:
            `stem`, `stopwords`, `max_words`, `max_bytes`, `multi_model`, `sentences`, `jackknife`.
        threshold, embeddings: AutoPan's share of stems, and SoftPan's neural model.
        resamples, seed: Of the intervals in `Scores.means`.
        signature: `Scores.signature` of an earlier run, whose settings are then used.

    Raises:
        InputError: With the file or item, the cause and the cure.
    """
    check_whole("jobs", 1 if jobs in (None, -1) else jobs, 1, 4096)
    settings = resolve(options, pyramids_kind(pyramids), has_models=models is not None)
    given = load_pyramids(pyramids)
    fields = {"topic_field": topic_field, "system_field": system_field, "text_field": text_field}
    campaign = read_texts(peers, models, sources, given or (), {"layout": layout, **fields})  # type: ignore[typeddict-item]
    with on_cluster(cluster) if cluster else nullcontext():
        return score_campaign(campaign, settings, given, -1 if cluster else jobs, progress)


def pyramids_kind(pyramids: object) -> str | None:
    if pyramids is None:
        return None
    return "auto" if isinstance(pyramids, str) and pyramids == "auto" else "given"


def load_pyramids(pyramids: Pyramids | None) -> Mapping[str, Pyramid] | None:
    """The pyramids by topic; None if there are none, or if they are to be built."""
    if pyramids_kind(pyramids) != "given":
        return None
    if isinstance(pyramids, str | os.PathLike):
        return read_pyramids(pyramids)
    return pyramids_in_memory(pyramids, "pyramids")


def score_campaign(
    campaign: Campaign,
    settings: Settings,
    pyramids: Mapping[str, Pyramid] | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> Scores:
    if pyramids is not None:
        check_pyramids(campaign.topics, pyramids)
    peers, plan = campaign.peers, plan_chunks(campaign)
    shape = len(peers.names), len(campaign.topics)
    values = np.full((len(settings.measures), *shape), np.nan)
    has_summary, is_author = np.zeros(shape, bool), np.zeros(shape, bool)
    has_summary[peers.name, peers.topic] = True
    doubts = []
    chunks = map(campaign.part, plan)
    tasks = ((chunk, settings, _for_topics(pyramids, chunk.topics)) for chunk in chunks)
    # Threads gain only on NumPy's share of the work, which is small for pyramids.
    jobs = jobs or (1 if len(plan) == 1 or settings.pyramids else None)
    with progress_bar(len(peers), "summaries", progress) as advance:
        for rows, scored in zip(plan, spread(score_chunk, tasks, jobs), strict=True):
            values[:, peers.name[rows], peers.topic[rows]] = scored.values
            is_author[peers.name[rows], peers.topic[rows]] = scored.is_author
            doubts += scored.doubts
            advance(rows.stop - rows.start)
    notify_doubts(doubts)
    # Human writers take turns at the topics by design, and are listed apart.
    lacking = np.flatnonzero(~has_summary.all(axis=1) & ~is_author.any(axis=1)).tolist()
    if lacking:
        names = [f"{peers.names[at]} has {has_summary[at].sum():,}" for at in lacking]
        notify(
            f"the means are not comparable: each is over the topics that its system has, "
            f"and of {shape[1]:,} topics {some(names)}"
        )
    values.flags.writeable = False
    about = settings, signature_of(settings), campaign.describe()
    systems, topics = list(peers.names), list(campaign.topics)
    return Scores(systems, topics, values, has_summary, is_author, *about, jobs or 1)


def _for_topics(
    pyramids: Mapping[str, Pyramid] | None, topics: Iterable[str]
) -> Mapping[str, Pyramid] | None:
    return pyramids and {name: pyramids[name] for name in topics if name in pyramids}
