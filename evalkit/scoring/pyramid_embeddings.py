"""The `[neural]` extra: a sentence-embedding model, run by ONNX Runtime."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
lazy from huggingface_hub import hf_hub_download

from evalkit.errors import InputError, notify
from pyramid.meaning import Pieces, salience

FITTED_MODEL = "Xenova/all-MiniLM-L6-v2"
_FITTED_DIGEST = "759c3cd2"
_GRAPHS = ("onnx/model.onnx", "model.onnx")
_LONGEST = 256  # word pieces of a sentence; the rest is matched by its words alone
_BATCH_PIECES = 1024
_MOST_REMEMBERED = 60_000  # vectors


class Embedder:
    """A model from a folder or the Hugging Face hub. Texts that it saw lately are not run again."""

    def __init__(self, name: str) -> None:
        try:
            import huggingface_hub  # noqa: F401 (part of the extra, though a folder needs none)
            import onnxruntime
            from tokenizers import Tokenizer, Truncation
        except ImportError as error:
            raise InputError(
                f"embeddings need the extra summary-evalkit[neural] ({error}): "
                "run pip install '.[neural]' in evalkit's folder"
            ) from error
        self._name = name
        graph, vocabulary = _find(name)
        with graph.open("rb") as file:
            self.digest = hashlib.file_digest(file, "sha256").hexdigest()[:8]
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # Idle threads would spin on the cores that NumPy needs between two batches.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(vocabulary))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_LONGEST)
            self._tokenizer = tokenizer.compile()
        except Exception as error:  # ONNX Runtime's errors share no narrower class
            raise self._unusable(error) from error
        self._seen: dict[str, Pieces] = {}
        self._remembered = 0
        if self.digest != _FITTED_DIGEST:
            notify(
                f"SoftPan's coefficients were fitted with {FITTED_MODEL}. With {name} its "
                "probabilities are not calibrated, and its agreement with people is not known"
            )

    def __call__(self, texts: Sequence[str]) -> list[Pieces]:
        if self._remembered > _MOST_REMEMBERED:
            self._seen, self._remembered = {}, 0
        # Texts of one length go together: there is no padding to waste time or to change a vector.
        by_length = defaultdict(list)
        for text in dict.fromkeys(texts):
            if text not in self._seen:
                ids = list(self._tokenizer.encode(text.encode(errors="replace").decode()).ids)
                by_length[len(ids)].append((text, ids))
        for length, group in by_length.items():
            step = _BATCH_PIECES // max(length, 1)
            for start in range(0, len(group), step):
                self._run(group[start : start + step])
        return [self._seen[text] for text in texts]

    def _run(self, batch: Sequence[tuple[str, list[int]]]) -> None:
        ids = np.array([row for _, row in batch], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        try:
            feed = {one.name: given[one.name] for one in self._session.get_inputs()}
            states = self._session.run(None, feed)[0]
        except Exception as error:
            raise self._unusable(error) from error
        if states.shape[:-1] != ids.shape:
            raise self._unusable("it gives no vector for each token")
        states /= np.linalg.norm(states, axis=-1, keepdims=True)
        for (text, row), vectors in zip(batch, states, strict=True):
            spelt = [self._tokenizer.id_to_token(piece) or "" for piece in row]
            # The ends are the model's own markers, and an unknown piece would match any other.
            kept = [
                at
                for at in range(1, len(row) - 1)
                if salience(spelt[at]) and spelt[at] not in ("[UNK]", "<unk>")
            ]
            self._seen[text] = Pieces([spelt[at] for at in kept], vectors[kept])
            self._remembered += len(kept) + 1

    def _unusable(self, cause: object) -> InputError:
        return InputError(
            f"{self._name} cannot be used for embeddings ({str(cause).strip()[:200]}): "
            f"give a sentence-embedding model in ONNX, such as {FITTED_MODEL}"
        )


def _find(name: str) -> tuple[Path, Path]:
    """The model's graph and its tokenizer."""
    folder = Path(name)
    if folder.is_dir():
        graphs = [folder / graph for graph in _GRAPHS if (folder / graph).is_file()]
        if not graphs or not (folder / "tokenizer.json").is_file():
            raise InputError(
                f"{name} is not a model: it needs tokenizer.json and {' or '.join(_GRAPHS)}"
            )
        return graphs[0], folder / "tokenizer.json"
    try:
        return Path(hf_hub_download(name, _GRAPHS[0])), Path(
            hf_hub_download(name, "tokenizer.json")
        )
    except Exception as error:  # the hub's client passes on its HTTP library's own errors
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"{name} is no folder, and the Hugging Face hub gave no {_GRAPHS[0]} and "
            f"tokenizer.json for it ({cause}): check the name and the network, or give a folder"
        ) from error


load_embedder = lru_cache(maxsize=1)(Embedder)
