"""Pyramid scores. No other program computes them, so the baseline is our own ROUGE."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import evalkit
from benchmarks.harness import DATA, ROOT, Row, command, timed
from benchmarks.workloads import long_text, short_pairs
from evalkit.neural.checkpoints import EMBEDDER

DUC = DATA / "duc2006"
METRICS = "autopan1,autopan2,softpan"


def _commands(scratch: Path) -> Iterator[Row]:
    peers = scratch / "peers"
    peers.mkdir()
    for pyramid in (DUC / "pyramids").iterdir():
        for path in (DUC / "peers").glob(f"{pyramid.stem}.*[0-9]"):
            shutil.copy(path, peers)
    rouge, _ = command("score", "--peers", DUC / "peers", "--models", DUC / "models", repeats=3)
    scoring = "score", "--peers", peers, "--metrics", METRICS, "--format", "csv", "--pyramids"
    manual = *scoring, DUC / "pyramids"
    cases = {
        "pyramids: building 50": (
            "pyramid",
            "build",
            "--models",
            DUC / "models",
            "-o",
            scratch / "built",
        ),
        "pyramid scores: 700 peers, manual pyramids": manual,
        "pyramid scores: the same at threshold 0.5": (*manual, "--threshold", 0.5),
        "pyramid scores: the same with embeddings": (*manual, "--embeddings", EMBEDDER),
        "pyramids: scoring 462 annotations": ("pyramid", "score", DUC / "annotations"),
        "pyramids: annotating 700 peers": (
            "pyramid",
            "annotate",
            "--peers",
            peers,
            "--pyramids",
            DUC / "pyramids",
            "-o",
            scratch / "annotated",
        ),
    }
    baseline = "ROUGE on all of DUC 2006"
    for case, line in cases.items():
        seconds, _ = command(*line, repeats=3 if line is manual else 1)
        yield Row(case, "command", seconds, baseline, rouge)
    seconds, auto = command(*scoring, "auto", "--models", DUC / "models")
    _, written = command(*scoring, scratch / "built")
    case, note = "pyramid scores: 700 peers, built pyramids", "agrees with the written files"
    yield Row(case, "command", seconds, baseline, rouge, auto == written, note)


def _calls() -> Iterator[Row]:
    peers, models = short_pairs(2_000)
    storm = ROOT / "fixtures" / "pyramids" / "storm.pyr"
    long_peer, long_model = long_text(20_000, 1), long_text(20_000, 2)
    cases = {
        ("2,000 short pairs", "batch call"): lambda **more: evalkit.score(
            peers=peers, models=models, **more
        ),
        ("200 short pairs", "single call"): lambda **more: [
            evalkit.score_one(peer=peer, models=model, **more)
            for peer, model in zip(peers[:200], models, strict=False)
        ],
        ("two texts of 20,000 words", "single call"): lambda **more: evalkit.score_one(
            peer=long_peer, models=long_model, **more
        ),
    }
    for (case, interface), work in cases.items():
        seconds, _ = timed(lambda work=work: work(pyramids="auto", metrics=METRICS))
        yield Row(f"built pyramids: {case}", interface, seconds, "ROUGE", timed(work)[0])
    scorer = evalkit.Scorer(pyramids=storm)
    seconds, singly = timed(lambda: [scorer.score(peer)["softpan"] for peer in peers[:200]])
    at_once, scores = timed(lambda: scorer.score_many(peers[:200]))
    agree = singly == scores["softpan"].ravel().tolist()
    yield Row(
        "pyramid scores: a Scorer, 200 peers", "single call", seconds, "score_many", at_once, agree
    )


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        yield from _commands(Path(scratch))
    yield from _calls()
