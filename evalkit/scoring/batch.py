"""`evalkit.score`: read a campaign, score it in chunks, and gather the results."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from numbers import Integral
from typing import Any, Literal, Unpack

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign, TopicTexts
from evalkit.errors import InputError, check_whole, notify, some
from evalkit.formats.files import PathLike
from evalkit.metrics.notices import notify_doubts
from evalkit.metrics.protocol import Measure
from evalkit.metrics.table import runs_outside_code
from evalkit.parallel import cores, on_cluster, spread
from evalkit.progress import progress_bar
from evalkit.readers.campaigns import Reading, read_campaign
from evalkit.scoring.chunks import in_order, plan_chunks, score_chunk
from evalkit.scoring.scores import Scores
from evalkit.scoring.settings import Options, Settings
from evalkit.scoring.signature import settings_for, signature_of
lazy from pyramid.scus import Pyramid

type TopicPyramid = PathLike | Pyramid | Iterable[str]
type Pyramids = TopicPyramid | Iterable[TopicPyramid] | Mapping[str, TopicPyramid]
type TopicModels = str | Iterable[str] | Mapping[str, str]
type Peers = PathLike | Iterable[PathLike] | Mapping[Any, Iterable[str] | Mapping[Any, str]]
type Models = PathLike | Iterable[PathLike | TopicModels] | Mapping[Any, TopicModels]

_WORTH_A_PROCESS = 12_000_000  # characters: ROUGE takes twice as long on them as one does to start
_SLOWER = 16  # than ROUGE, are our metrics that are not vectorised
_MOST_AUTOMATIC = 8  # processes; more would wait for their texts


class TextOptions(Options, Reading, total=False):
    """The keywords that say how to read texts, and how to score them."""


def score(
    data: object = None,
    *,
    peers: Peers | None = None,
    models: Models | None = None,
    sources: Models | None = None,
    pyramids: Pyramids | None = None,
    jobs: int | Literal["auto"] | None = None,
    cluster: str | None = None,
    progress: bool = True,
    **options: Unpack[TextOptions],
) -> Scores:
    """Score every peer against the models (also called references) and sources of its topic.

    Each option of `evalkit score` is a keyword too, such as `metrics`, `profile` and `language`.
    `metrics` is a list of names and of your own functions.

    Args:
        data: A `Campaign`; or a table, whose columns `peers`, `models` and `sources` then name.
        peers: A path, a list of texts (one system), `{system: [texts]}` or
            `{system: {topic: text}}`. Several files are a list of `pathlib.Path`s.
        models: A path, or a list or `{topic: ...}` of one text, several, or `{author: text}`.
        sources: The documents that were summarised, in any form that `models` may have.
        pyramids: A folder of `.pyr` files, a file of SCUs, or `"auto"`. Or a list or
            `{topic: ...}` in which each topic has a `Pyramid` or a list of SCUs.
        jobs: Processes to spread the work over; -1 for one on each core, and `"auto"` to use
            them only where they pay. By default the work stays in this process.
        cluster: The address of a Dask scheduler, whose workers then do the work.
        progress: Whether a long run shows a bar, on a terminal.

    Raises:
        InputError: With the file or item, the cause and the cure.
    """
    check_whole("jobs", 1 if jobs in (None, -1, "auto") else jobs, 1, 4096)
    campaign, rest = read_with(data, peers, models, sources, pyramids, options)
    settings = settings_for(campaign, rest)
    return score_campaign(campaign, settings, jobs, progress, cluster)


def read_with(
    data: object, peers: object, models: object, sources: object, pyramids: object, options: Any
) -> tuple[Campaign, dict[str, Any]]:
    """The campaign, and the keywords that are not about reading it."""
    rest = dict(options)
    reading = {name: rest.pop(name) for name in options if name in Reading.__annotations__}
    inputs: dict[str, Any] = {"models": models, "sources": sources, "pyramids": pyramids}
    return read_campaign(data=data, peers=peers, **inputs, **reading), rest


def _workers(
    jobs: int | str | None, campaign: Campaign, settings: Settings, vectorised: bool
) -> int | None:
    """How many processes to use, or None for two threads, which gain only on NumPy's work."""
    if isinstance(jobs, Integral):
        return cores() if jobs == -1 else int(jobs)
    # A checkpoint uses the cores by itself, and a user's function may not expect to be copied.
    if jobs == "auto" and not any(map(runs_outside_code, settings.metrics)):
        size = sum(
            side.sizes().sum() for side in (campaign.peers, campaign.models, campaign.sources)
        )
        worthwhile = int(size) * (1 if vectorised else _SLOWER) // _WORTH_A_PROCESS
        if worthwhile > 1:
            return min(worthwhile, cores(), _MOST_AUTOMATIC)
    return None if vectorised else 1


def score_campaign(
    campaign: Campaign,
    settings: Settings,
    jobs: int | Literal["auto"] | None = None,
    progress: bool = False,
    cluster: str | None = None,
) -> Scores:
    peers, metrics, description = campaign.peers, settings.objects, campaign.describe()
    signature = signature_of(settings)
    vectorised = all(getattr(metric, "vectorised", False) for metric in metrics)
    if vectorised and "sources" not in settings.needs:
        campaign = replace(campaign, sources=TopicTexts.none())
    workers = _workers(jobs, campaign, settings, vectorised)
    shared_out = cluster or workers not in (None, 1)
    plan = plan_chunks(campaign, 8 * (workers or 4) if shared_out and not vectorised else 1)
    shape = len(peers.names), len(campaign.topics)
    columns: dict[Measure, Floats] = {}
    has_summary, is_author = np.zeros(shape, bool), np.zeros(shape, bool)
    has_summary[peers.name, peers.topic] = True
    doubts = []
    tasks = ((campaign.part(rows), metrics) for rows in plan)
    if cluster:
        results = on_cluster(score_chunk, tasks, cluster)
    else:
        results = spread(
            score_chunk, tasks, 1 if len(plan) == 1 else workers and min(workers, len(plan))
        )
    with closing(results), progress_bar(len(peers), "summaries", progress) as advance:
        for rows, scored in zip(plan, results, strict=True):
            cells = peers.name[rows], peers.topic[rows]
            columns = columns or {
                measure: np.full(shape, np.nan) for measure in in_order([*scored.columns], settings)
            }
            for odd in scored.columns.keys() ^ columns.keys():
                raise InputError(f"only some peers have {odd.name}: return the same keys for all")
            for measure, values in scored.columns.items():
                columns[measure][cells] = values
            is_author[cells] = scored.is_author
            doubts += scored.doubts
            advance(rows.stop - rows.start)
    notify_doubts(doubts)
    # Human writers take turns at the topics by design, and are listed apart.
    lacking = np.flatnonzero(~has_summary.all(axis=1) & ~is_author.any(axis=1)).tolist()
    if lacking:
        names = [f"{peers.names[at]} has {has_summary[at].sum():,}" for at in lacking]
        notify(
            f"of {shape[1]:,} topics {some(names)}: a mean is over the topics that its system has, "
            "so only systems with the same topics are ranked"
        )
    for values in columns.values():
        values.flags.writeable = False
    return Scores(
        list(peers.names),
        list(campaign.topics),
        {measure.name: values for measure, values in columns.items()},
        {measure.name: measure for measure in columns},
        has_summary,
        is_author,
        signature=signature,
        description=description,
        resamples=settings.resamples,
        seed=settings.seed,
        percentile_intervals=settings.intervals == "percentile",
    )
