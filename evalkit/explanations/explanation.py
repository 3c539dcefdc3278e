"""A summary's scores, with what each metric found in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evalkit.explanations import marks
from evalkit.explanations.shown import Shown
from evalkit.metrics.findings import Findings
from evalkit.metrics.protocol import Measure
from evalkit.rouge.hits import Words
from evalkit.scoring.settings import Settings
from evalkit.scoring.signature import signature_of
lazy from evalkit.explanations.records import record_of
lazy from evalkit.explanations.terminal import explanation_text
lazy from evalkit.markup import render


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Explanation(Findings):
    """Why a peer has its scores. Print it, show it in a notebook, or take it as data.

    Attributes:
        topic: The topic's name.
        system: The system's name.
        peer: Its `text`, and the `spans` of its words.
        sources: The texts of the topic's sources, which a `Passage` gives by number.
        measures: What each of the `scores` means.
    """

    topic: str
    system: str
    peer: Words
    sources: Sequence[str]
    measures: Sequence[Measure]
    settings: Settings

    @property
    def signature(self) -> str:
        """Every setting that can change a score."""
        return signature_of(self.settings)

    def to_text(self, mark: str | None = None, width: int = 80, colour: bool = False) -> str:
        """As `evalkit explain` prints it, with the hits of the metric `mark` in brackets."""
        return explanation_text(self._shown(mark), width, colour)

    def to_html(self, mark: str | None = None) -> str:
        """As a notebook shows it."""
        values = {"shown": self._shown(mark), "marks": marks}
        return render("evalkit.explanations", "explanation.html", **values)

    def to_dict(self) -> dict[str, Any]:
        """As `evalkit explain --format json` prints it."""
        names = {"topic": self.topic, "system": self.system, "signature": self.signature}
        return names | record_of(self, self.peer.text, self.sources)

    def _shown(self, mark: str | None) -> Shown:
        title, texts = f"System {self.system} on topic {self.topic}", (self.peer.text, self.sources)
        return Shown(title, self, self.measures, *texts, self.settings.analysis, mark)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self.to_html()
