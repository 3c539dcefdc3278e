"""From the sections to HTML."""

import base64
import hashlib
from dataclasses import dataclass

from markupsafe import Markup

from evalkit.errors import counted
from evalkit.markup import render, source_of
from evalkit.report.page.agreement import Agreement
from evalkit.report.page.ranking import Board
from evalkit.report.page.summaries import PackedTexts
from evalkit.scoring.scores import Scores
from evalkit.study.plan import UNITS
from evalkit.study.results import stars
from evalkit.version import __version__

_MOST_ROWS = 500
_SCRIPTS = ("dom", "leaderboard", "differences", "texts", "cards", "summaries", "start")


@dataclass(frozen=True)
class Page:
    title: str
    command: str | None
    table: Scores
    board: list[Board]
    leading: Board
    averaging: str
    agreed: Agreement | None
    texts: PackedTexts | None = None

    def to_html(self) -> str:
        """Its policy lets the browser run our one script, by its hash, and fetch nothing."""
        script = "\n".join(['"use strict";', *(source_of(f"{name}.js") for name in _SCRIPTS)])
        data = {
            "systems": self.table.systems,
            "leader": self.board.index(self.leading),
            "columns": [column.data() for column in self.board],
            "texts": self.texts and self.texts.data,
        }
        return render(
            "evalkit.report",
            "page.html",
            **vars(self),
            description=_described(self.table),
            shown=self.leading.standing.order[:_MOST_ROWS],
            data=data,
            version=__version__,
            stars=stars,
            units=UNITS,
            style=Markup(source_of("page.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def _described(table: Scores) -> str:
    writers = int(table.is_author.any(axis=1).sum())
    counts = {"system": len(table.systems) - writers, "human writer": writers}
    counts["topic"] = len(table.topics)
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count)
