"""Scoring annotated peers: the work of `evalkit pyramid score`."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields, replace
from statistics import fmean

import numpy as np
lazy import pandas as pd

from evalkit.errors import counted, notify
from evalkit.formats.files import PathLike
from evalkit.formats.scu_tables import AnnotatedPeer
from evalkit.metrics.pyramid import is_author
from evalkit.metrics.pyramid_reading import reading_for
from evalkit.pyramids.matches import pyramid_metric
from evalkit.readers.pyramids import read_annotations
from evalkit.scoring.ranks import Standing, like_with_like
from evalkit.tables import RULE, Table
from pyramid.manual import ManualScore, manual_score

COLUMNS = ("system", "topic", "annotator", *(field.name for field in fields(ManualScore)))
MEAN_COLUMNS = ("system", "topics", "manpan1", "manpan2")


def manual_table(
    annotations: PathLike | Iterable[PathLike],
    means: bool = False,
    language: str | None = None,
    is_for_people: bool = False,
) -> Table:
    """A row for each annotation, or with `means` for each system."""
    analysis, peers = (
        pyramid_metric("given", language=language).analysis,
        read_annotations(annotations),
    )
    scores = []
    for system, _, _, annotation in peers:
        reading = reading_for(annotation.pyramid, analysis)
        read = replace(annotation, text=reading.whole(annotation.text))
        scores.append(manual_score(read, system, reading.language))
    if undefined := sum(math.isnan(score.manpan1) for score in scores):
        notify(
            f"manpan1 is empty for {undefined:,} of {counted(len(peers), 'annotation')}, where "
            "non-matching text was left unmarked, and so is the mean of those systems"
        )
    if means:
        return _means(peers, scores, is_for_people)
    pairs = zip(peers, scores, strict=True)
    return Table(COLUMNS, [(*peer[:3], *astuple(score)) for peer, score in pairs])


def _means(
    peers: Sequence[AnnotatedPeer], scores: Sequence[ManualScore], is_for_people: bool
) -> Table:
    """Best first, but a system with other topics than the rest is listed apart."""
    found: dict[str, dict[str, list[ManualScore]]] = {
        peer.system: defaultdict(list) for peer in peers
    }
    for peer, score in zip(peers, scores, strict=True):
        if not math.isnan(score.manpan2):
            found[peer.system][peer.topic].append(score)
    rows = [
        (system, len(topics), *(_mean(topics.values(), name) for name in MEAN_COLUMNS[2:]))
        for system, topics in found.items()
    ]
    topics = {peer.topic for peer in peers}
    has_score = np.array([[topic in scored for topic in topics] for scored in found.values()])
    writers = {system for system, _, _, one in peers if is_author(one.pyramid, system, one.text)}
    is_writer, counts = np.array([system in writers for system in found]), has_score.sum(axis=1)
    mean, alike = np.array([row[-1] for row in rows]), like_with_like(has_score, counts, is_writer)
    standing = Standing("manpan2", True, mean, mean, mean, counts, is_writer, alike)
    notes = [standing.why_apart] if standing.apart else []
    if is_for_people:
        groups = filter(None, (standing.comparable, standing.apart, standing.writers))
        ruled = [row for group in groups for row in (RULE, *(rows[at] for at in group))]
        return Table(MEAN_COLUMNS, ruled[1:], notes)
    if standing.apart:
        marked = [(*rows[at], bool(alike[at])) for at in standing.order]
        return Table([*MEAN_COLUMNS, "is_comparable"], marked, notes)
    return Table(MEAN_COLUMNS, [rows[at] for at in standing.order])


def _mean(topics: Iterable[list[ManualScore]], name: str) -> float:
    means = [fmean(getattr(score, name) for score in annotators) for annotators in topics]
    return fmean(means) if means else math.nan


def manual_scores(
    annotations: PathLike | Iterable[PathLike], *, means: bool = False, language: str | None = None
) -> pd.DataFrame:
    """The manual pyramid scores of annotated peers.

    Args:
        annotations: `.pan` files, folders of them, or tables of presence labels.
        means: A row for each system, best first, and not for each annotation. If some systems have
            other topics than the rest, they come last, and the column `is_comparable` marks them.
        language: As in `evalkit.score`.
    """
    table = manual_table(annotations, means, language)
    return pd.DataFrame(list(table.rows), columns=list(table.columns))
