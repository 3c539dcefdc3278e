"""Explaining and packing topics, in other processes where that pays."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain

import numpy as np
from markupsafe import Markup

from evalkit.arrays import Floats, portions
from evalkit.campaign import Campaign
from evalkit.explanations.asking import explain_chunk
from evalkit.metrics.protocol import Measure
from evalkit.metrics.table import runs_outside_code
from evalkit.parallel import cores, spread
from evalkit.report.page.packing import View, packed, views_of
from evalkit.report.page.selection import Selection
from evalkit.scoring.settings import Settings

_AT_ONCE = 1_000_000  # characters
_WORTH_A_PROCESS = 600_000
_MOST_PROCESSES = 4


@dataclass(frozen=True)
class PackedTopic:
    name: str
    json: Markup
    views: list[View]
    systems: Sequence[str]
    scores: dict[Measure, Floats]  # for each of those systems
    uncached: list[Measure]


@contextmanager
def explaining(selection: Selection, settings: Settings) -> Iterator[Iterator[PackedTopic]]:
    """The selected topics, in their order. Other processes go on while the caller does its part."""
    joined, topics, sizes = selection.joined, selection.topics, selection.sizes
    jobs, total = 1, int(sizes.sum())
    # A checkpoint uses the cores by itself, and a user's metric may not expect to be copied.
    if total > 2 * _WORTH_A_PROCESS and not any(map(runs_outside_code, settings.metrics)):
        jobs = min(total // _WORTH_A_PROCESS, cores(), _MOST_PROCESSES)
    budget = min(total // (2 * jobs) + int(sizes.max(initial=0)), _AT_ONCE)
    parts = [topics[:1], *(topics[1:][part] for part in portions(sizes[1:], budget))]
    place = {system: at for at, system in enumerate(joined.table.systems)}
    tasks = (
        (
            joined.chunk(selection.systems, part),
            [joined.table.topics[at] for at in part],
            place,
            settings,
        )
        for part in parts
        if part
    )
    with closing(spread(_pack, tasks, jobs)) as results:
        first = next(results, [])  # a single topic, for which the wait sets the others going
        yield chain(first, chain.from_iterable(results))


def _pack(
    chunk: Campaign, order: list[str], place: Mapping[str, int], settings: Settings
) -> list[PackedTopic]:
    found = {}
    for explained in explain_chunk(chunk, settings, quiet=True):
        topic, explanations = explained.topic, explained.explanations
        found[topic.name] = PackedTopic(
            topic.name,
            packed(explained, place, settings.analysis),
            [*views_of(answer) for answer in explained.answers],
            topic.systems,
            {
                kind: np.array([one.scores[kind.name] for one in explanations])
                for kind in explanations[0].measures
            },
            explained.uncached,
        )
    return [found[name] for name in order]
