"""BERTScore (Zhang et al., 2020), with the defaults of its authors' `bert-score` package."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign, TopicView
from evalkit.errors import InputError
from evalkit.metrics import notices
from evalkit.metrics.protocol import Measure, recall_precision_f
from evalkit.neural.checkpoints import ENCODER, MULTILINGUAL_ENCODER, find_checkpoint
from evalkit.neural.greedy import GreedyMatcher
from evalkit.neural.languages import check_english
from evalkit.neural.layers import best_layer, full_name
from evalkit.text.analysis import Analysis
from evalkit.text.cleaning import tidy
from evalkit.text.languages import is_english

_NAME = re.compile(r"bertscore(?::(?P<checkpoint>.*?))??(?::(?P<layer>\d+))?(?P<bare>:no-space)?")


@dataclass(frozen=True)
class BertScore:
    """Its name is `bertscore[:CHECKPOINT][:LAYER][:no-space]`."""

    names: tuple[str, ...]
    analysis: Analysis
    jackknife: bool
    device: str

    needs = ("models",)

    def __post_init__(self) -> None:
        if len(self.names) > 1:
            raise InputError(
                f"{' and '.join(self.names)} would fill the same columns: score one in each run"
            )

    @property
    def measures(self) -> Sequence[Measure]:
        three = recall_precision_f("bertscore", "meaning")
        return [replace(measure, metric=self.names[0]) for measure in three]

    @property
    def _matcher(self) -> GreedyMatcher:
        parts = _NAME.fullmatch(self.names[0])
        assert parts is not None
        default = ENCODER if is_english(self.analysis.language) else MULTILINGUAL_ENCODER
        name = full_name(parts["checkpoint"] or default)
        layer = int(parts["layer"]) if parts["layer"] else best_layer(name)
        checkpoint = find_checkpoint(name, self.device)
        return GreedyMatcher(checkpoint, layer, not parts["bare"], self.device)

    def signature(self) -> Mapping[str, str]:
        matcher = self._matcher
        return {"encoder": f"{matcher.checkpoint.digest}+layer{matcher.layer}"}

    def score(self, chunk: Campaign) -> Floats:
        """A peer with no model but its writer's own has NaN."""
        notices.review(chunk, self.analysis)
        if self.names == ("bertscore",) and not self.analysis.language:
            check_english(ENCODER, chunk.models.texts())
        wordless = np.array(list(map(notices.is_wordless, chunk.models.texts())), bool)
        notices.check_usable(chunk, "model", chunk.models.topic[~wordless])
        for row in np.flatnonzero(wordless).tolist():
            notices.doubt(notices.WORDLESS_MODEL, chunk.model_name(row))
        peers = [peer for topic in chunk.by_topic() for peer in self._pairs(topic)]
        found = self._matcher([pair for pairs, _ in peers for pair in pairs])
        table, start = np.full((3, len(peers)), np.nan), 0
        for row, (pairs, jackknifed) in enumerate(peers):
            if not pairs:
                notices.doubt(notices.ONLY_ITSELF, chunk.peer_name(row))
                continue
            if not pairs[0][0].strip():
                notices.doubt(notices.EMPTY_PEER, chunk.peer_name(row))
            table[:, row] = _best(found[start : start + len(pairs)], jackknifed)
            start += len(pairs)
        return table

    def _pairs(self, topic: TopicView) -> Iterator[tuple[list[tuple[str, str]], bool]]:
        """Each peer with each of its models, and whether to leave them out in turn."""
        models = {
            at: self._read(text)
            for at, text in enumerate(topic.models)
            if not notices.is_wordless(text)
        }
        for at, peer in enumerate(map(self._read, topic.peers)):
            pairs = [(peer, models[other]) for other in topic.others(at) if other in models]
            yield pairs, self.jackknife and len(pairs) == len(models) > 1

    def _read(self, text: str) -> str:
        """White space is a token to some checkpoints, so a clean text keeps all of its own."""
        scored = self.analysis.scored(text)
        return scored if text.startswith(scored) else tidy(scored)


def _best(scores: Floats, jackknifed: bool) -> Floats:
    """Each measure takes its own best model. Without that one, it would take the second best."""
    ranked = np.sort(scores, axis=0)
    best: Floats = ranked[-1]
    return best - (best - ranked[-2]) / len(scores) if jackknifed else best
