"""A vector for each token of a text, however long the text is."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from evalkit.neural.checkpoints import Checkpoint
from evalkit.neural.network import Network, Row, load_network, windows

_MOST_REMEMBERED = 64 << 20  # bytes


@dataclass(frozen=True)
class Encoded:
    """A text's tokens, with the markers that the tokenizer puts around it."""

    ids: list[int]
    vectors: NDArray[np.float32]  # of unit length
    own: slice  # the tokens between the markers


class Encoder:
    """A network's vectors. Texts that it saw lately are not run again."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._recent: OrderedDict[str, Encoded] = OrderedDict()
        self._bytes = 0
        self._turn = threading.Lock()

    def __call__(self, texts: Sequence[str]) -> list[Encoded]:
        with self._turn:
            new = [text for text in dict.fromkeys(texts) if text not in self._recent]
            for text, encoded in zip(new, _encode(self.network, new), strict=True):
                self._recent[text] = encoded
                self._bytes += encoded.vectors.nbytes
            for text in texts:
                self._recent.move_to_end(text)
            found = [self._recent[text] for text in texts]
            while self._bytes > _MOST_REMEMBERED:
                self._bytes -= self._recent.popitem(last=False)[1].vectors.nbytes
            return found


_encoder = lru_cache(maxsize=2)(Encoder)


def load_encoder(checkpoint: Checkpoint, device: str, layer: int | None = None) -> Encoder:
    return _encoder(load_network(checkpoint, device, layer=layer))


def _encode(network: Network, texts: Sequence[str]) -> list[Encoded]:
    """A text past the network's limit is read in overlapping windows.

    Each token then has its vector from the window in which it is farthest from an edge.
    """
    whole = network.tokenize(texts, return_special_tokens_mask=True)
    owns = [_own(row.pop("special_tokens_mask")) for row in whole]
    rows: list[Row] = []
    targets = []  # for each row: its text, and where its vectors go, from and to which of them
    for at, (row, own) in enumerate(zip(whole, owns, strict=True)):
        size, length = own.stop - own.start, len(row["input_ids"])
        room = network.limit - (length - size)
        spans = windows(size, room, overlap=room // 4)
        middles = [own.start + (a[1] + b[0]) // 2 for a, b in pairwise(spans)]
        for (start, end), kept in zip(spans, pairwise([0, *middles, length]), strict=True):
            rows.append({key: _window(column, own, start, end) for key, column in row.items()})
            targets.append((at, kept[0], slice(kept[0] - start, kept[1] - start)))
    parts: list[dict[int, NDArray[np.float32]]] = [{} for _ in texts]
    for batch in network.run(rows):
        for place, vectors in batch.items():
            at, first, taken = targets[place]
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            parts[at][first] = vectors[taken]
    return [
        Encoded(row["input_ids"], np.concatenate([part[first] for first in sorted(part)]), own)
        for row, part, own in zip(whole, parts, owns, strict=True)
    ]


def _own(markers: list[int]) -> slice:
    if 0 not in markers:
        return slice(0, 0)
    return slice(markers.index(0), len(markers) - markers[::-1].index(0))


def _window(column: list[int], own: slice, start: int, end: int) -> list[int]:
    return column[: own.start] + column[own.start + start : own.start + end] + column[own.stop :]
