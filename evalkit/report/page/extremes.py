"""The worst summaries by each measure, among all topics; both ends of one that only describes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from evalkit.arrays import Floats
from evalkit.report.page.joined import Joined
from evalkit.scoring.scores import Scores
from evalkit.text.analysis import Analysis
from evalkit.text.cleaning import tidy

MOST_LISTED = 20
_EXCERPT = 200  # characters
_FOR_ALL_SYSTEMS = 400  # rows of one measure's list, which its systems share

type Cell = tuple[int, int]  # a system and a topic


@dataclass(frozen=True)
class Extremes:
    """By measure and end (`low` or `high`): the furthest summaries, with some of each system."""

    table: Scores
    cells: Mapping[str, Mapping[str, list[Cell]]]

    def rows(self, measure: str) -> dict[str, list[tuple[int, int, float]]]:
        return {
            end: [(*cell, float(self.table[measure][cell])) for cell in cells]
            for end, cells in self.cells.get(measure, {}).items()
        }

    @property
    def listed(self) -> list[Cell]:
        return sorted({*cells for ends in self.cells.values() for cells in ends.values()})

    def topics(self, measures: list[str]) -> Iterator[int]:
        """The topics at the heads of these measures' lists, which take turns. Worst ones first."""
        for count in (1, 2):
            ends = (self.cells.get(measure, {}) for measure in measures)
            lists = [*own.values() for own in ends if len(own) == count]
            yield from (cell[1] for turn in zip_longest(*lists) for cell in turn if cell)


def extremes(table: Scores) -> Extremes:
    signs = {True: {"low": 1}, False: {"high": -1}, None: {"low": 1, "high": -1}}
    cells = {
        measure: {
            end: _lowest(sign * values, table)
            for end, sign in signs[table.kinds[measure].higher_is_better].items()
        }
        for measure, values in table.columns.items()
    }
    return Extremes(table, cells if table.topics else {})


def _lowest(values: Floats, table: Scores) -> list[Cell]:
    topics = np.argsort(values, axis=1, kind="stable")[:, :MOST_LISTED]  # NaN goes last
    lowest = np.take_along_axis(values, topics, axis=1)
    order = np.argsort(lowest.ravel(), kind="stable")[: np.count_nonzero(~np.isnan(lowest))]
    system, place = np.unravel_index(order, lowest.shape)
    leads = np.cumsum(~table.authors[system]) <= MOST_LISTED
    kept = leads | (place < _FOR_ALL_SYSTEMS // len(values))
    return list(zip(system[kept].tolist(), topics[system, place][kept].tolist(), strict=True))


def excerpts(worst: Extremes, joined: Joined, analysis: Analysis) -> dict[str, str]:
    """How each listed summary begins, since the page may lack its topic."""
    cells, peers = [cell for cell in worst.listed if joined.rows[cell] >= 0], joined.campaign.peers
    texts = peers.store.take(peers.text[[joined.rows[cell] for cell in cells]])
    whole = (tidy(analysis.cleaned(text)) or "(empty)" for text in texts)
    return {
        f"{system},{topic}": text[:_EXCERPT] + "…" * (len(text) > _EXCERPT)
        for (system, topic), text in zip(cells, whole, strict=True)
    }
