"""Where a checkpoint's files are, and what identifies them."""

import hashlib
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from importlib.util import find_spec
from pathlib import Path

lazy from huggingface_hub import snapshot_download

from evalkit.errors import InputError, needs_extra

CHECKER = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
MULTILINGUAL_CHECKER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
SMALL_CHECKER = "cross-encoder/nli-deberta-v3-xsmall"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
ENCODER = "FacebookAI/roberta-large"
MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"

# A repository's owner can change it at any time, which must not change a score.
REVISIONS = {
    CHECKER: "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
    MULTILINGUAL_CHECKER: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    SMALL_CHECKER: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    EMBEDDER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    ENCODER: "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    MULTILINGUAL_ENCODER: "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
}
CHECKER_DIGEST = "dab9739c90676e3d"  # which a copy in a folder has too

CACHE_ONLY = "cache"  # a device on which nothing runs, and for which nothing is downloaded
DEVICES = ("auto", "cpu", "cuda", "mps")

_WEIGHTS = "model*.safetensors"
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
# Every file that loading reads. Pickles and code are not among them.
_FILES = (
    _WEIGHTS,
    "model.safetensors.index.json",
    "config.json",
    *_VOCABULARIES,
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
)


class NotCached(InputError):
    """An answer needs a checkpoint to run, and the device is `CACHE_ONLY`."""


@dataclass(frozen=True)
class Checkpoint:
    """A checkpoint's files on this machine. `name` is what the user called it."""

    name: str
    folder: Path
    stamps: Hashable = None  # tells a folder from what it held before it was saved over

    @cached_property
    def digest(self) -> str:
        """A checksum of the weights, the configuration and the tokenizer."""
        whole = hashlib.sha256()
        for path in sorted({path for files in _FILES for path in self.folder.glob(files)}):
            with path.open("rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
        return whole.hexdigest()[:16]


def find_checkpoint(name: str, device: str = "auto") -> Checkpoint:
    """A folder, or a repository on the Hugging Face hub as `NAME` or `NAME@REVISION`."""
    if not all(map(find_spec, ("huggingface_hub", "torch", "transformers"))):
        raise (NotCached if device == CACHE_ONLY else InputError)(needs_extra(name, "neural"))
    if (folder := Path(name).expanduser()).is_dir():
        # A folder may be saved over between two calls, as in a training loop.
        stamps = frozenset((path, path.stat().st_mtime_ns) for path in folder.glob("*.*"))
        return _in_folder(name, folder.resolve(), stamps)
    return _on_hub(name, download=device != CACHE_ONLY)


@lru_cache(maxsize=16)
def _in_folder(name: str, folder: Path, stamps: Hashable = None) -> Checkpoint:
    if missing := _missing(folder):
        raise InputError(
            f"{name} has no {missing}: give a checkpoint that transformers has saved with its "
            "tokenizer. Weights are read from safetensors only, because a pickle can run code"
        )
    return Checkpoint(name, folder, stamps)


def _missing(folder: Path) -> str | None:
    for choices in ((_WEIGHTS,), ("config.json",), _VOCABULARIES):
        if not any(any(folder.glob(files)) for files in choices):
            return choices[0].replace("*", "")
    return None


@lru_cache(maxsize=16)
def _on_hub(name: str, download: bool) -> Checkpoint:
    repository, _, revision = name.partition("@")
    fetch = partial(
        snapshot_download,
        repository,
        revision=revision or REVISIONS.get(repository),
        allow_patterns=list(_FILES),
        ignore_patterns="*/*",
    )
    with suppress(OSError, ValueError):  # a copy on this machine needs no network
        return _in_folder(name, Path(fetch(local_files_only=True)))
    if not download:
        raise NotCached(f"{name} has not been downloaded")
    try:
        folder = fetch()
    except Exception as error:  # the hub's client passes on its HTTP library's own errors
        cause = str(error).strip().partition("\n")[0][:200]
        raise InputError(
            f"{name} is not a folder, and could not be fetched from the Hugging Face hub "
            f"({cause}). Check the name and the network. To work offline, run "
            f"`hf download {repository} --local-dir FOLDER` on a machine that is online, "
            "and give that folder"
        ) from error
    return _in_folder(name, Path(folder))
