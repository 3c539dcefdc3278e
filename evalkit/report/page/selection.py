"""Which texts go into the page, where not all can."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np

from evalkit.arrays import Ints
from evalkit.errors import counted
from evalkit.report.page.extremes import Extremes
from evalkit.report.page.joined import Joined
from evalkit.scoring.ranks import Standing

MOST_TOPICS = 200
MOST_SYSTEMS = 100


@dataclass(frozen=True)
class Selection:
    """Systems and topics of a table, in the order in which they are wanted."""

    joined: Joined
    measure: str
    systems: list[int]
    topics: list[int]
    sizes: Ints  # of those topics' texts

    def opening(self, shown: list[int]) -> str | None:
        """Among the topics with every measure, that on which the first two systems differ most."""
        table, pair = self.joined.table, np.ix_(self.systems[:2], shown)
        if not shown:
            return None
        filled = np.sum([~np.isnan(table[name][pair]) for name in table], axis=(0, 1))
        gaps = np.nan_to_num(np.ptp(table[self.measure][pair], axis=0))
        return table.topics[int(shown[np.lexsort((-gaps, -filled))[0]])]

    def remarks(self, shown: int) -> Iterator[str]:
        """Which texts are left out, and why."""
        table, has_text = self.joined.table, self.joined.rows >= 0
        topics, systems = (int(has_text.any(axis).sum()) for axis in (0, 1))
        if not shown:
            yield "No topic's texts fit in the report: evalkit explain shows any one."
        elif shown < topics:
            yield (
                f"The report holds the texts of {shown:,} of {counted(topics, 'topic')}: those "
                "with the worst summaries, those on which the systems differ most in "
                f"{self.measure}, and some drawn at random. The other {topics - shown:,} are left "
                "out, but count in every figure: evalkit explain shows any of them."
            )
        if systems > MOST_SYSTEMS:
            yield f"The report holds the texts of the first {MOST_SYSTEMS} of {systems:,} systems."
        lacking = {"topic": len(table.topics) - topics, "system": len(table.systems) - systems}
        for what, count in lacking.items():
            if count:
                yield f"No texts were given for {counted(count, what)} of {table.name}."


def select(joined: Joined, leader: Standing, worst: Extremes, most: int, room: int) -> Selection:
    table = joined.table
    measure = leader.measure if leader.measure in table.columns else table.leader
    systems = [at for at in leader.order if (joined.rows[at] >= 0).any()][:MOST_SYSTEMS]
    sizes = joined.sizes(systems)
    # Marks may double a text, so a topic that cannot fit is not even explained.
    offered = {*np.flatnonzero((sizes > 0) & (sizes < room / 2)).tolist()}
    topics = list(islice(_by_interest(worst, measure, offered), most))
    return Selection(joined, measure, systems, topics, sizes[topics])


def _by_interest(worst: Extremes, measure: str, offered: Collection[int]) -> Collection[int]:
    """In turns: the topic of a worst summary, one where systems differ most, and any one."""
    table = worst.table
    values = np.where(table.is_author, np.nan, table[measure])
    spread = np.nan_to_num(np.fmax.reduce(values) - np.fmin.reduce(values))
    orders = (
        worst.topics([measure]),
        worst.topics([name for name in table if name != measure]),
        np.argsort(-spread, kind="stable").tolist(),
        np.random.default_rng(0).permutation(len(table.topics)).tolist(),
    )
    turns = zip_longest(*(dict.fromkeys(at for at in order if at in offered) for order in orders))
    return dict.fromkeys(at for turn in turns for at in turn if at is not None)
