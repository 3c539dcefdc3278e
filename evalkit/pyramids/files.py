"""The work of `evalkit pyramid`: scoring annotations, and writing first passes for a person."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, fields, replace
from pathlib import Path
from statistics import fmean
from typing import Unpack

lazy import pandas as pd

from evalkit.errors import InputError, check_choice, counted, notify, some
from evalkit.formats.files import PathLike, read_bytes
from evalkit.metrics.pyramid import built, language, plain
from evalkit.output import check_not_input, replacing
from evalkit.progress import progress_bar
from evalkit.pyramids.matches import pyramid_metric
from evalkit.readers.campaigns import Reading, read_campaign, read_models
from evalkit.readers.pyramids import blaming, pan_path, pyr_path, read_annotations
from evalkit.scoring.batch import Pyramids
from evalkit.scoring.signature import pyramids_kind
from pyramid.ducview import annotation_xml, pyramid_xml
from pyramid.manual import ManualScore, manual_score
from pyramid.scus import Pyramid

COLUMNS = ("system", "topic", "annotator", *(field.name for field in fields(ManualScore)))
MEAN_COLUMNS = ("system", "topics", "manpan1", "manpan2")


def manual_rows(
    annotations: PathLike | Iterable[PathLike], means: bool = False
) -> tuple[Sequence[str], list[tuple[object, ...]]]:
    """The columns and rows of `evalkit pyramid score`."""
    peers = read_annotations(annotations)
    scores = [
        manual_score(
            replace(peer.annotation, text=plain(peer.annotation.text)), peer.system, language()
        )
        for peer in peers
    ]
    if undefined := sum(math.isnan(score.manpan1) for score in scores):
        notify(
            f"manpan1 is empty for {undefined:,} of {counted(len(peers), 'annotation')}, where "
            "non-matching text was left unmarked, and so is the mean of those systems"
        )
    if not means:
        return COLUMNS, [
            (peer.system, peer.topic, peer.annotator, *astuple(score))
            for peer, score in zip(peers, scores, strict=True)
        ]
    systems: dict[str, dict[str, list[ManualScore]]] = defaultdict(lambda: defaultdict(list))
    for peer, score in zip(peers, scores, strict=True):
        systems[peer.system][peer.topic].append(score)
    return MEAN_COLUMNS, [
        (system, len(topics), *(_mean(topics.values(), name) for name in MEAN_COLUMNS[2:]))
        for system, topics in systems.items()
    ]


def _mean(topics: Iterable[list[ManualScore]], name: str) -> float:
    return fmean(fmean(getattr(score, name) for score in annotators) for annotators in topics)


def manual_scores(
    annotations: PathLike | Iterable[PathLike], *, means: bool = False
) -> pd.DataFrame:
    """The manual scores of `.pan` files, or folders of them: a row for each, or for each system."""
    columns, rows = manual_rows(annotations, means)
    return pd.DataFrame(rows, columns=list(columns))


def build_pyramids(
    *,
    models: object,
    output: PathLike | None = None,
    overwrite: bool = False,
    sentences: str | None = None,
    **reading: Unpack[Reading],
) -> dict[str, Pyramid]:
    """Build each topic's pyramid from its models and, given `output`, write `TOPIC.pyr` there.

    `models`, `sentences`, `layout` and the `_field` keywords are those of `evalkit.score`.
    """
    mode = pyramid_metric("auto", sentences=sentences).analysis.sentences
    campaign = read_models(models, **reading)
    pyramids = {}
    with progress_bar(len(campaign.topics), "topics") as advance:
        for topic in campaign.by_topic():
            with blaming(f"topic {topic.name}"):
                pyramid = built(tuple(zip(topic.authors, topic.models, strict=True)), mode)
            if not pyramid.scus:
                raise InputError(f"topic {topic.name} has no model with words: give it one")
            pyramids[topic.name] = pyramid
            advance(1)
    if output is not None:
        files = {pyr_path(output, topic): pyramid_xml(one) for topic, one in pyramids.items()}
        _write(files, overwrite, [models])
    return pyramids


def annotate(
    *,
    peers: object,
    pyramids: Pyramids,
    output: PathLike,
    models: object | None = None,
    method: str = "autopan",
    overwrite: bool = False,
    threshold: float | None = None,
    embeddings: PathLike | None = None,
    sentences: str | None = None,
    **reading: Unpack[Reading],
) -> list[Path]:
    """Write a `.pan` file for each peer that has a pyramid, and return their paths.

    `method` is `autopan` or `softpan`. The other keywords are those of `evalkit.score`.
    """
    check_choice("method", method, ("autopan", "softpan"))
    given = {"threshold": threshold, "sentences": sentences, "embeddings": embeddings}
    metric = pyramid_metric(pyramids_kind(pyramids), **given)
    campaign = read_campaign(peers=peers, models=models, pyramids=pyramids, **reading)
    files = {}
    with progress_bar(len(campaign.topics), "topics") as advance:
        for topic in campaign.by_topic():
            for system, match in zip(topic.systems, metric.match(topic), strict=True):
                if match is not None:
                    path = pan_path(output, system, topic.name, match.pyramid)
                    files[path] = annotation_xml(match.annotation(method))
            advance(1)
    _write(files, overwrite, [peers, pyramids, models])
    return list(files)


def _write(files: Mapping[Path, bytes], overwrite: bool, sources: Sequence[object]) -> None:
    """Write all the files or none. One that differs may hold a person's corrections."""
    there = {path: read_bytes(path) == content for path, content in files.items() if path.exists()}
    changed = [path for path, is_same in there.items() if not is_same]
    for path in changed:
        check_not_input(path, sources)
    if changed and not overwrite:
        raise InputError(
            f"{some(changed, 3)} would be replaced, with any corrections made there: "
            "write to another folder, or give --overwrite"
        )
    for path, content in files.items():
        if not there.get(path):
            with replacing(path, binary=True) as file:
                file.write(content)
