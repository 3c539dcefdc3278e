"""Would a small entailment model earn its cost in SoftPan? It takes about ten minutes.

    python -m benchmarks.quality.pyramid_entailment

For the SCUs that count most in each DUC 2006 peer, the model judges whether the best sentence
entails the label, and its answer is one more feature. It is run here from its weights, in NumPy.
"""

import json
import time
from collections import defaultdict
from functools import cache

import numpy as np
from evalkit.scoring.pyramid_matches import match_scus
from huggingface_hub import hf_hub_download
from scipy.special import softmax
from tokenizers import Tokenizer, Truncation

from benchmarks.quality.pyramid_data import duc
from benchmarks.quality.pyramid_fit import Examples, cross_validated
from benchmarks.quality.pyramid_scores import lead, within_topics

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
ASKED = 16  # SCUs for each peer
_LAYERS, _HEADS, _WIDTH, _MIDDLE, _ENTAILS = 12, 6, 64, 256, 1
_LONGEST = 128  # up to here, DeBERTa's relative positions are plain differences


@cache
def _weights() -> dict[str, np.ndarray]:
    raw = np.fromfile(hf_hub_download(MODEL, "model.safetensors"), np.uint8)
    start = 8 + int(raw[:8].view("<u8")[0])
    return {
        name.removeprefix("deberta."): raw[start:][slice(*entry["data_offsets"])]
        .copy()
        .view("<f4")
        .reshape(entry["shape"])
        for name, entry in json.loads(bytes(raw[8:start])).items()
        if entry.get("dtype") == "F32"
    }


def _linear(x: np.ndarray, name: str) -> np.ndarray:
    flat = x.reshape(-1, x.shape[-1]) @ _weights()[f"{name}.weight"].T + _weights()[f"{name}.bias"]
    return flat.reshape(*x.shape[:-1], -1)


def _norm(x: np.ndarray, name: str) -> np.ndarray:
    x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-7)
    return x * _weights()[f"{name}.LayerNorm.weight"] + _weights()[f"{name}.LayerNorm.bias"]


def _gelu(x: np.ndarray) -> np.ndarray:
    return 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x)))


def _heads(x: np.ndarray, layer: int, role: str) -> np.ndarray:
    x = _linear(x, f"encoder.layer.{layer}.attention.self.{role}_proj")
    return x.reshape(*x.shape[:-1], _HEADS, _WIDTH).swapaxes(-2, -3)


@cache
def _positions(layer: int, role: str) -> np.ndarray:
    return _heads(_norm(_weights()["encoder.rel_embeddings.weight"], "encoder"), layer, role).mT


def _logits(ids: np.ndarray) -> np.ndarray:
    """DeBERTa's forward pass, for pairs of one length."""
    size = ids.shape[1]
    at, near = np.arange(size), slice(_MIDDLE - size, _MIDDLE + size)
    apart = at[:, None] - at + size
    x = _norm(_weights()["embeddings.word_embeddings.weight"][ids], "embeddings")
    for layer in range(_LAYERS):
        query, key, value = (_heads(x, layer, role) for role in ("query", "key", "value"))
        scores = query @ key.mT
        scores += (query @ _positions(layer, "key")[..., near])[..., at[:, None], apart]
        scores += (key @ _positions(layer, "query")[..., near])[..., at, apart]
        mixed = softmax(scores * (3 * _WIDTH) ** -0.5, axis=-1) @ value
        name = f"encoder.layer.{layer}"
        mixed = _linear(mixed.swapaxes(1, 2).reshape(x.shape), f"{name}.attention.output.dense")
        x = _norm(x + mixed, f"{name}.attention.output")
        inner = _gelu(_linear(x, f"{name}.intermediate.dense"))
        x = _norm(x + _linear(inner, f"{name}.output.dense"), f"{name}.output")
    return _linear(_gelu(_linear(x[:, 0], "pooler.dense")), "classifier")


def entailment(pairs: set[tuple[str, str]]) -> dict[tuple[str, str], float]:
    """For each (premise, hypothesis), the probability that the first entails the second."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_LONGEST)
    encode, by_length, found = tokenizer.compile().encode, defaultdict(dict), {}
    for pair in sorted(pairs):
        ids = list(encode(pair).ids)
        by_length[len(ids)][pair] = ids
    for group in by_length.values():
        ids = np.array(list(group.values()))
        logits = np.concatenate([_logits(ids[at : at + 8]) for at in range(0, len(ids), 8)])
        found |= zip(group, softmax(logits, axis=1)[:, _ENTAILS], strict=True)
    return found


def questions(kind: str) -> list[tuple[str, str] | None]:
    """What is asked about each SCU in each peer, in the order of `Examples`' cases."""
    asked = []
    for judged in duc():
        for peer in judged.topic.peers:
            scus = match_scus(
                peer=peer, pyramid=judged.built if kind == "built" else judged.pyramid
            ).scus
            chosen = sorted(scus, key=lambda scu: -scu.weight * scu.probability)[:ASKED]
            asked += [
                (peer[slice(*scu.span)], scu.label) if scu.span and scu in chosen else None
                for scu in scus
            ]
    return asked


def main() -> None:
    for kind in ("manual", "built"):
        asked, start = questions(kind), time.process_time()
        answers = entailment(set(filter(None, asked)))
        seconds = time.process_time() - start
        features = np.array([(1, answers[pair]) if pair else (0, 0) for pair in asked])
        start = time.process_time()
        examples = Examples(duc(), f"{kind}+embeddings")
        print(f"{kind}: {seconds / (time.process_time() - start):.0f} times the embeddings' CPU")
        (before,) = cross_validated([examples])
        examples.rows = np.insert(examples.rows, -1, features[examples.cases].T, axis=0)
        (after,) = cross_validated([examples])
        by_topic = [within_topics(scores, examples.truth) for scores in (before, after)]
        for name, scores, topics in zip(
            ("without", "with"), (before, after), by_topic, strict=True
        ):
            system = np.corrcoef(scores.mean(axis=0), examples.truth.mean(axis=0))[0, 1]
            print(f"  {name}: summary {topics.mean():.3f}, system {system:.3f}")
        print(f"  gain: {lead(by_topic[1], by_topic[0])}", flush=True)


if __name__ == "__main__":
    main()
