"""A table of scores, joined to the texts that it scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evalkit.arrays import Ints
from evalkit.campaign import Campaign, TopicTexts
from evalkit.errors import InputError, some
from evalkit.scoring.scores import Scores


@dataclass(frozen=True)
class Joined:
    """A table with a row for each summary, and the campaign that has its texts."""

    table: Scores
    campaign: Campaign

    def __post_init__(self) -> None:
        for what, ours, theirs in (
            ("system", self.table.systems, self.campaign.peers.names),
            ("topic", self.table.topics, self.campaign.topics),
        ):
            if set(ours).isdisjoint(theirs):
                raise InputError(
                    f"the peers share no {what} with {self.table.name}: they have {some(theirs)}, "
                    f"and it has {some(ours)}. Give the peers that were scored"
                )

    @cached_property
    def rows(self) -> Ints:
        """For the table's systems by its topics, each peer's row in the campaign, or -1."""
        peers, table = self.campaign.peers, self.table
        system = _places(peers.names, table.systems)[peers.name]
        topic = _places(self.campaign.topics, table.topics)[peers.topic]
        rows, known = np.full(table.has_summary.shape, -1), (system >= 0) & (topic >= 0)
        rows[system[known], topic[known]] = np.flatnonzero(known)
        return rows

    def sizes(self, systems: Sequence[int]) -> Ints:
        """For each of the table's topics, the size of its texts. 0 if these systems have none."""
        campaign, rows = self.campaign, self.rows[systems]
        beside = sum(
            np.bincount(side.topic, side.sizes(), len(campaign.topics)).astype(np.int64)
            for side in (campaign.models, campaign.sources)
        )
        own = ((campaign.peers.sizes()[rows] + 1) * (rows >= 0)).sum(axis=0)
        whole: Ints = own + np.take(beside, campaign.peers.topic[rows.max(axis=0)])
        return np.where(own, whole, 0)

    def chunk(self, systems: Sequence[int], topics: Sequence[int]) -> Campaign:
        """These peers of the table, with all else that their topics have."""
        campaign, rows = self.campaign, np.sort(self.rows[np.ix_(systems, topics)], axis=None)
        kept = np.unique(campaign.peers.topic[rows := rows[rows >= 0]])

        def part(side: TopicTexts, rows: Ints) -> TopicTexts:
            topic = kept.searchsorted(side.topic[rows])
            return replace(side, name=side.name[rows], topic=topic, text=side.text[rows])

        models, sources = (
            part(side, np.flatnonzero(np.isin(side.topic, kept)))
            for side in (campaign.models, campaign.sources)
        )
        names = [campaign.topics[at] for at in kept.tolist()]
        whole = Campaign(names, part(campaign.peers, rows), models, sources, campaign.pyramids)
        return whole.part(slice(0, len(rows)))


def _places(names: Sequence[str], among: Sequence[str]) -> Ints:
    place = {name: at for at, name in enumerate(among)}
    return np.array([place.get(name, -1) for name in names], np.int64)
