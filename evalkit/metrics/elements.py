"""Basic Elements: heads with their modifiers, counted as ROUGE counts n-grams."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign
from evalkit.errors import InputError
from evalkit.metrics import notices
from evalkit.metrics.protocol import Measure
from evalkit.metrics.rouge import Rouge
from evalkit.rouge.elements import are_elements
from evalkit.text.analysis import Analysis
from evalkit.text.cleaning import tidy
from evalkit.text.guessing import guess_language
from evalkit.text.languages import is_english
from evalkit.texts import Texts
lazy from evalkit.text.dependencies import parse, parser_version

_LONGEST = 5_000  # characters of a sentence, since the parser's memory grows with them


@dataclass(frozen=True)
class BasicElements:
    names: tuple[str, ...]
    analysis: Analysis
    multi_model: str
    jackknife: bool
    parsed: bool  # the texts are files of elements already, as NIST's are
    metrics: tuple[str, ...]  # all those of the run

    needs = ("models",)

    @property
    def _counter(self) -> Rouge:
        return Rouge(self.names, self.analysis, self.multi_model, self.jackknife)

    @property
    def measures(self) -> list[Measure]:
        return self._counter.measures

    def signature(self) -> Mapping[str, str]:
        return {} if self.parsed else {"parser": parser_version()}

    def score(self, chunk: Campaign) -> Floats:
        if self.parsed and self.names != self.metrics:
            raise InputError(
                "these are files of Basic Elements, and only the be-* metrics read those: "
                "score the summaries themselves in a separate run"
            )
        return self._counter.score(chunk if self.parsed else self._parse(chunk))

    def _parse(self, chunk: Campaign) -> Campaign:
        """The chunk with each text's elements in its place."""
        analysis, models = self.analysis.unicode, chunk.models.texts()
        if not is_english(analysis.language or guess_language(*models)):
            raise InputError(
                f"{self.names[0]} parses only English, and the models are in another language: "
                "choose a ROUGE, or give files of head|modifier|relation lines"
            )
        notices.review(chunk, analysis)
        by_text = []
        for texts, name in ((chunk.peers.texts(), chunk.peer_name), (models, chunk.model_name)):
            for row, text in enumerate(texts):
                if are_elements(text):
                    raise InputError(
                        f"{name(row)} is a list of Basic Elements, and the first model is plain "
                        "text: give all the peers and models in one form"
                    )
                text = analysis.scored(text)
                by_text.append([tidy(text[slice(*span)]) for span in analysis.sentence_spans(text)])
                if max(map(len, by_text[-1]), default=0) > _LONGEST:
                    raise InputError(
                        f"{name(row)} has a sentence past the parser's limit of {_LONGEST:,} "
                        "characters: put a sentence on each line"
                    )
        found = parse(sentence for own in by_text for sentence in own)
        store = Texts(["".join(found[sentence] for sentence in own) for own in by_text])
        peers, rest = np.split(np.arange(len(by_text)), [len(chunk.peers)])
        return replace(
            chunk,
            peers=replace(chunk.peers, text=peers, store=store),
            models=replace(chunk.models, text=rest, store=store),
        )
