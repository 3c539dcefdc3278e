"""Word pieces and their vectors, for SoftPan's `--embeddings`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from evalkit.errors import InputError, notify
from evalkit.neural.checkpoints import EMBEDDER, Checkpoint, find_checkpoint
from evalkit.neural.encoder import load_encoder
from pyramid.meaning import Pieces

_FITTED_DIGEST = "98198f285e2f57e9"


@dataclass(frozen=True)
class Embedder:
    checkpoint: Checkpoint
    device: str

    @property
    def digest(self) -> str:
        return self.checkpoint.digest

    def __call__(self, texts: Sequence[str]) -> list[Pieces]:
        encoder = load_encoder(self.checkpoint, self.device)
        tokenizer, found = encoder.network.tokenizer, []
        unknown = tokenizer.unk_token  # it would match any other unknown piece
        for text in encoder(texts):
            spelt = tokenizer.convert_ids_to_tokens(text.ids)
            own = range(len(spelt))[text.own]
            kept = [at for at in own if any(map(str.isalnum, spelt[at])) and spelt[at] != unknown]
            found.append(Pieces([spelt[at] for at in kept], text.vectors[kept]))
        return found


def load_embedder(name: str, device: str = "auto") -> Embedder:
    if name.startswith("Xenova/"):
        raise InputError(
            f"{name} is for ONNX Runtime, which evalkit does not use: give the same network under "
            f"its own name, such as {EMBEDDER}"
        )
    return _embedder(find_checkpoint(name, device), device)


@lru_cache(maxsize=1)  # so that the notice is given once
def _embedder(checkpoint: Checkpoint, device: str) -> Embedder:
    if checkpoint.digest != _FITTED_DIGEST:
        notify(
            f"SoftPan's coefficients were fitted with {EMBEDDER}. With {checkpoint.name} its "
            "probabilities are not calibrated, and its agreement with people is not known"
        )
    return Embedder(checkpoint, device)
