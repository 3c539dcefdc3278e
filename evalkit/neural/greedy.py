"""BERTScore's greedy matching of two texts' token vectors (Zhang et al., 2020)."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Floats
from evalkit.neural.cache import Answers, Question, remembered
from evalkit.neural.checkpoints import Checkpoint
from evalkit.neural.encoder import Encoded, load_encoder

_GROUP = 40_000  # characters whose vectors are held at once: enough to sort into even batches
_BLOCK = 1024  # rows of cosines at once
_NONE = (0.0, 0.0, 0.0)  # the scores where either text is empty


@dataclass(frozen=True)
class GreedyMatcher:
    """Called with (peer, model) pairs, it gives a row of recall, precision and F for each."""

    checkpoint: Checkpoint
    layer: int
    leading_space: bool
    device: str

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        asker = f"bertscore 1 {self.checkpoint.digest} {self.layer} {self.leading_space}"
        stripped = [(peer.strip(), model.strip()) for peer, model in pairs]
        return np.reshape(remembered(asker, stripped, self._ask), (-1, 3))

    def _ask(self, pairs: list[Question]) -> Iterator[Answers]:
        encoder = load_encoder(self.checkpoint, self.device, self.layer)
        tokenizer = encoder.network.tokenizer
        markers = {tokenizer.cls_token_id, tokenizer.sep_token_id} - {None}
        # These tokenizers spell a word differently when no space comes before it.
        by_bytes = type(tokenizer).__name__ in ("RobertaTokenizer", "GPT2Tokenizer")
        space = " " if by_bytes and self.leading_space else ""
        for group, texts in _groups(pairs):
            encoded = dict(zip(texts, encoder([space + text for text in texts]), strict=True))
            yield [
                (pair, _match(encoded[pair[0]], encoded[pair[1]], markers) if all(pair) else _NONE)
                for pair in group
            ]


def _groups(pairs: list[Question]) -> Iterator[tuple[list[Question], list[str]]]:
    """Runs of pairs, each with its distinct texts."""
    group: list[Question] = []
    texts: dict[str, None] = {}
    size = 0
    for number, pair in enumerate(pairs, 1):
        group.append(pair)
        if all(pair):
            size += sum(len(text) for text in pair if text not in texts)
            texts |= dict.fromkeys(pair)
        if size > _GROUP or number == len(pairs):
            yield group, list(texts)
            group, texts, size = [], {}, 0


def _match(peer: Encoded, model: Encoded, markers: Collection[int]) -> tuple[float, float, float]:
    """The tokenizer's markers are not scored themselves, but another token may match one."""
    in_peer, in_model = (~np.isin(text.ids, list(markers)) for text in (peer, model))
    if not (in_peer.any() and in_model.any()):
        return _NONE
    best_of_peer, best_of_model = np.empty(len(in_peer)), np.full(len(in_model), -1.0)
    for start in range(0, len(in_peer), _BLOCK):
        cosines = peer.vectors[start : start + _BLOCK] @ model.vectors.T
        best_of_peer[start : start + _BLOCK] = cosines.max(axis=1)
        np.maximum(best_of_model, cosines.max(axis=0), out=best_of_model)
    # Rounding can take a token's cosine with itself just past 1.
    recall, precision = min(best_of_model[in_model].mean(), 1), min(best_of_peer[in_peer].mean(), 1)
    return recall, precision, 2 * recall * precision / (recall + precision or np.inf)
