"""A checkpoint in memory: its tokenizer, and its network run on batches of like length."""

import math
import multiprocessing
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import torch
lazy import transformers

from evalkit.errors import InputError, check_choice
from evalkit.neural.checkpoints import CACHE_ONLY, DEVICES, Checkpoint, NotCached
from evalkit.progress import progress_bar
lazy from evalkit.neural.kernels import speed_up

type Row = Mapping[str, Sequence[int]]  # a tokenizer's output for one input

# Tokens in a batch. A processor is fastest while a layer's values fit in its cache.
_CPU_BATCH, _GPU_BATCH = 1024, 16_384
_MOST_PADDING = 0.1
_USUAL_LIMIT = 512
# Threads take turns: a batch already uses every core, and a tokenizer has state.
_TURN = threading.RLock()


class Network:
    """With `classifies` it gives each input's logits, and otherwise each token's vector."""

    def __init__(
        self, checkpoint: Checkpoint, device: str, classifies: bool, layer: int | None
    ) -> None:
        self.name, self._device, self._classifies = checkpoint.name, device, classifies
        self.tokens = 0  # how many have been through the network
        with self._blamed():
            self.tokenizer = _load_tokenizer(checkpoint)
            self._network = _load_network(checkpoint, classifies, layer).to(device)
        speed_up(self._network, device)
        self.config = self._network.config
        self.limit = _limit(self.tokenizer, self.config)

    def tokenize(self, *sides: Sequence[str], **options: Any) -> list[dict[str, Any]]:
        """Each text, or each pair of texts, whole."""
        if not sides[0]:
            return []
        # Half of a surrogate pair, which JSON can hold, is not text to a tokenizer.
        texts = [[text.encode(errors="replace").decode() for text in side] for side in sides]
        with _TURN:
            columns = self.tokenizer(*texts, verbose=False, **options)
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def run(self, rows: Sequence[Row]) -> Iterator[dict[int, NDArray[np.float32]]]:
        """The outputs of one batch at a time, by their places in `rows`."""
        sizes = [len(row["input_ids"]) for row in rows]
        most = _CPU_BATCH if self._device == "cpu" else _GPU_BATCH
        with progress_bar(sum(sizes), "tokens", not multiprocessing.parent_process()) as advance:
            for places in batches(sizes, most):
                tokens = sum(sizes[at] for at in places)
                with _TURN:
                    outputs = self._forward([rows[at] for at in places])
                    self.tokens += tokens
                advance(tokens)
                yield {
                    at: output if self._classifies else output[: sizes[at]].copy()
                    for at, output in zip(places, outputs, strict=True)
                }

    def _forward(self, rows: list[Row]) -> NDArray[np.float32]:
        with self._blamed(), torch.inference_mode():
            inputs = self.tokenizer.pad(rows, padding_side="right", return_tensors="pt")
            outputs: NDArray[np.float32] = self._network(**inputs.to(self._device))[0].cpu().numpy()
        if not np.isfinite(outputs).all():
            raise InputError(f"{self.name} gives values that are not numbers: is it damaged?")
        return outputs

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # transformers' errors share no narrower class
            cause = str(error).strip().partition("\n")[0][:300]
            raise InputError(
                f"{self.name} cannot be run on the {self._device} ({cause}): give another device, "
                "or a checkpoint that transformers loads without remote code"
            ) from error


def load_network(
    checkpoint: Checkpoint, device: str, *, classifies: bool = False, layer: int | None = None
) -> Network:
    """The process's one copy of a network. `layer` is the last one to load and run."""
    if device == CACHE_ONLY:
        raise NotCached(f"the cache lacks some answers of {checkpoint.name}")
    with _TURN:
        return _loaded(checkpoint, _choose(device), classifies, layer)


_loaded = lru_cache(maxsize=3)(Network)  # a checker, BERTScore's encoder and SoftPan's


def batches(sizes: Sequence[int], most: int) -> Iterator[list[int]]:
    """Places, longest first, in groups of at most `most` tokens that need little padding."""
    batch: list[int] = []
    tokens = 0
    for at in sorted(range(len(sizes)), key=lambda at: -sizes[at]):
        padded = (len(batch) + 1) * sizes[batch[0]] if batch else 0
        if padded > min(most, (1 + _MOST_PADDING) * (tokens + sizes[at])):
            yield batch
            batch, tokens = [], 0
        batch.append(at)
        tokens += sizes[at]
    if batch:
        yield batch


def windows(size: int, most: int, overlap: int) -> list[tuple[int, int]]:
    """The fewest spans of like length that cover `size` tokens, each sharing `overlap` or more."""
    count = max(1, math.ceil((size - overlap) / (most - overlap)))
    length = min(size, math.ceil((size + (count - 1) * overlap) / count))
    starts = [at * (size - length) // max(count - 1, 1) for at in range(count)]
    return [(start, start + length) for start in starts]


def _choose(device: str) -> str:
    check_choice("device", device, DEVICES)
    here = [one for one in ("cuda", "mps", "cpu") if getattr(torch, one).is_available()]
    if device not in ("auto", *here):
        raise InputError(f"PyTorch finds no {device} device here: give --device {here[0]}")
    return here[0] if device == "auto" else device


def _load_tokenizer(checkpoint: Checkpoint) -> Any:
    return transformers.AutoTokenizer.from_pretrained(checkpoint.folder, trust_remote_code=False)


def _load_network(checkpoint: Checkpoint, classifies: bool, layer: int | None) -> Any:
    config = transformers.AutoConfig.from_pretrained(checkpoint.folder, trust_remote_code=False)
    if layer is not None:
        if layer > config.num_hidden_layers:
            raise InputError(f"{checkpoint.name} has only {config.num_hidden_layers} layers")
        config.num_hidden_layers = layer
    kind: Any = transformers.AutoModel
    if classifies:
        kind = transformers.AutoModelForSequenceClassification
    with _quiet():
        network, loading = kind.from_pretrained(
            checkpoint.folder,
            config=config,
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
    # transformers fills in missing weights at random. An encoder's pooler is never read.
    if missing := [key for key in loading["missing_keys"] if classifies or "pooler" not in key]:
        raise InputError(
            f"{checkpoint.name} lacks the weights {min(missing)}: give a checkpoint that was "
            f"trained {'for entailment' if classifies else 'as a text encoder'}"
        )
    return network.get_encoder() if config.is_encoder_decoder and not classifies else network


@contextmanager
def _quiet() -> Iterator[None]:
    """Without transformers' bar, and its report on the layers that we leave out."""
    logging: Any = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def _limit(tokenizer: Any, config: Any) -> int:
    """The most tokens in one input. A tokenizer that states none has a huge number there."""
    positions = getattr(config, "max_position_embeddings", 0)
    if tokenizer.model_max_length > 1e6:
        return min(_USUAL_LIMIT, positions) if positions > 0 else _USUAL_LIMIT
    return int(min(tokenizer.model_max_length, positions if positions > 0 else 1e6))
