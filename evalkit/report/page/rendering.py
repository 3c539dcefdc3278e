"""From the sections to HTML."""

import base64
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from markupsafe import Markup

from evalkit.errors import counted
from evalkit.markup import render, source_of
from evalkit.report.page.agreement import Agreement
from evalkit.report.page.extremes import MOST_LISTED, Extremes
from evalkit.report.page.ranking import GROUPS, MOST_ROWS, Board, headlines, parts_of
from evalkit.report.page.summaries import PackedTexts
from evalkit.scoring.scores import Scores
from evalkit.study.plan import UNITS
from evalkit.version import __version__

# Each may use those before it.
_SCRIPTS = "dom state controls leaderboard plots differences texts findings summaries lists start"


@dataclass(frozen=True)
class Page:
    title: str
    command: str | None
    table: Scores
    board: list[Board]
    leading: Board
    agreed: Agreement | None
    worst: Extremes
    excerpts: Mapping[str, str]
    texts: PackedTexts | None = None

    def to_html(self) -> str:
        """Its policy lets the browser run our one script, by its hash, and fetch nothing."""
        sources = (source_of(f"scripts/{name}.js") for name in _SCRIPTS.split())
        script = "\n".join(['"use strict";', *sources])
        return render(
            "evalkit.report",
            "page.html",
            **vars(self),
            description=_described(self.table),
            headlines=headlines(self.board),
            groups=GROUPS,
            shown=set(self.leading.standing.order[:MOST_ROWS]),
            data=self._data(),
            version=__version__,
            units=UNITS,
            style=Markup(source_of("page.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )

    def _data(self) -> dict[str, object]:
        topics = self.worst.table.topics
        return {
            "systems": self.table.systems,
            "order": self.leading.standing.order,
            "writers": self.leading.standing.writers,
            "leader": self.leading.measure,
            "measures": [
                one.data() | {"extremes": self.worst.rows(one.measure)} for one in self.board
            ],
            "parts": parts_of(self.board),
            "groups": GROUPS,
            "listed": {
                "topics": {at: topics[at] for _, at in self.worst.listed},
                "excerpts": self.excerpts,
                "most": MOST_LISTED,
            },
            "agreement": self.agreed and self.agreed.data,
            "texts": self.texts and self.texts.data,
        }


def _described(table: Scores) -> str:
    writers = int(table.authors.sum())
    counts = {"system": len(table.systems) - writers, "human writer": writers}
    counts["topic"] = len(table.topics)
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count)
