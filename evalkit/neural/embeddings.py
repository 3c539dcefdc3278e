"""Word pieces and their vectors, for SoftPan's `--embeddings`."""

import threading
from collections.abc import Sequence
from functools import lru_cache

from evalkit.errors import InputError, notify
from evalkit.neural.checkpoints import EMBEDDER, Checkpoint, find_checkpoint
from evalkit.neural.encoder import encode
from evalkit.neural.network import load_network
from pyramid.meaning import Pieces, salience

_FITTED_DIGEST = "98198f285e2f57e9"
_MOST_REMEMBERED = 60_000  # vectors


class Embedder:
    """Texts that it saw lately are not run again."""

    def __init__(self, checkpoint: Checkpoint, device: str) -> None:
        self._checkpoint, self._device = checkpoint, device
        self.digest = checkpoint.digest
        self._seen: dict[str, Pieces] = {}
        self._remembered = 0
        self._turn = threading.Lock()
        if self.digest != _FITTED_DIGEST:
            notify(
                f"SoftPan's coefficients were fitted with {EMBEDDER}. With {checkpoint.name} its "
                "probabilities are not calibrated, and its agreement with people is not known"
            )

    def __call__(self, texts: Sequence[str]) -> list[Pieces]:
        network = load_network(self._checkpoint, self._device)
        with self._turn:
            if self._remembered > _MOST_REMEMBERED:
                self._seen, self._remembered = {}, 0
            new = [text for text in dict.fromkeys(texts) if text not in self._seen]
            for text, encoded in zip(new, encode(network, new), strict=True):
                spelt = network.spell(encoded.ids)
                # An unknown piece would match any other.
                kept = [
                    at
                    for at in range(len(spelt))[encoded.own]
                    if salience(spelt[at]) and spelt[at] not in ("[UNK]", "<unk>")
                ]
                self._seen[text] = Pieces([spelt[at] for at in kept], encoded.vectors[kept])
                self._remembered += len(kept) + 1
            return [self._seen[text] for text in texts]


_embedder = lru_cache(maxsize=1)(Embedder)


def load_embedder(name: str, device: str = "auto") -> Embedder:
    if name.startswith("Xenova/"):
        raise InputError(
            f"{name} is for ONNX Runtime, which evalkit does not use: give the same network under "
            f"its own name, such as {EMBEDDER}"
        )
    return _embedder(find_checkpoint(name, device), device)
