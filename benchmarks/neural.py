"""BERTScore beside `bert-score`, and SemPan with an empty cache and a full one."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np

from benchmarks.harness import DATA, ROOT, Row, command
from evalkit.neural.checkpoints import find_checkpoint

_ENCODER = "FacebookAI/roberta-base"
_TOPICS = 6

# Each side runs in a process of its own, for its peak memory. A first call loads the checkpoint.
_RUN = """
import json, resource, sys, time
folder, peers, models = json.load(sys.stdin)
{}
score(["Owls hunt."], ["Owls fly."])
start = time.process_time()
found = score(peers, models)
seconds = time.process_time() - start
print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10, found]))
"""
_OURS = """
import evalkit
def score(peers, models):
    scores = evalkit.score(peers=peers, models=models, metrics=f"bertscore:{folder}:10")
    return [scores[f"bertscore-{part}"][0].tolist() for part in "prf"]
"""
_THEIRS = """
import bert_score, transformers
scorer = bert_score.BERTScorer(folder, num_layers=10)
scorer._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
def score(peers, models):
    return [part.tolist() for part in scorer.score(peers, models)]
"""


@contextmanager
def _empty_cache() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, EVALKIT_CACHE=folder):
        yield folder


def _texts(name: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    with (DATA / "judged/rose-cnndm" / f"{name}.jsonl").open() as file:
        for record in map(json.loads, file):
            found.setdefault(record["topic"], []).append(record["text"])
    return dict(list(found.items())[:_TOPICS])


def _bertscore() -> Row:
    models = _texts("models")
    pairs = [(peer, models[topic][0]) for topic, some in _texts("peers").items() for peer in some]
    given = json.dumps([str(find_checkpoint(_ENCODER).folder), *zip(*pairs, strict=True)])
    with _empty_cache():
        ours, theirs = (
            json.loads(
                subprocess.check_output(
                    [sys.executable, "-c", _RUN.format(side)],
                    input=given,
                    text=True,
                    cwd=ROOT,
                    stderr=subprocess.DEVNULL,
                )
            )
            for side in (_OURS, _THEIRS)
        )
    gap = np.abs(np.subtract(ours[2], theirs[2])).max()
    note = f"CPU time; {ours[1]:,} MB against {theirs[1]:,}; greatest difference {gap:.0e}"
    case = f"BERTScore with roberta-base, {len(pairs)} CNN/DM peers"
    return Row(case, "batch call", ours[0], "bert-score", theirs[0], gap < 1e-5, note)


def _repeated() -> Row:
    line = "score --peers fixtures/peers --pyramids fixtures/pyramids --metrics sempan".split()  # noqa: SIM905
    with _empty_cache():
        (first, before), (second, after) = command(*line), command(*line)
    case = "SemPan on the 30 peers of the fixtures, repeated"
    return Row(case, "command", second, "its first run", first, before == after)


def rows() -> Iterator[Row]:
    yield _bertscore()
    yield _repeated()
