"""Pyramid scores. No other program computes them, so the peer is our last release."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import evalkit
from benchmarks.harness import DATA, ROOT, Row, command, released, timed
from benchmarks.workloads import long_text, short_pairs

DUC = DATA / "duc2006"


def _commands(scratch: Path) -> Iterator[Row]:
    (scratch / "peers").mkdir()
    for pyramid in (DUC / "pyramids").iterdir():
        for path in (DUC / "peers").glob(f"{pyramid.stem}.*[0-9]"):
            shutil.copy(path, scratch / "peers")
    lines = scratch / "peers.txt", scratch / "models.txt"
    for path, texts in zip(lines, short_pairs(3_000, between=" "), strict=True):
        path.write_text("\n".join(texts))
    cases = {
        "3,000 short pairs, built pyramids": (lines[0], "auto", "--models", lines[1]),
        "700 peers of DUC 2006, manual pyramids": (scratch / "peers", DUC / "pyramids"),
    }
    for case, (peers, pyramids, *more) in cases.items():
        line = "score", "--peers", peers, "--pyramids", pyramids, *more
        before, _ = command(*line, cwd=released())
        yield Row(f"pyramid scores: {case}", "command", command(*line)[0], "evalkit 0.1.0", before)


def _calls() -> Iterator[Row]:
    peers, models = short_pairs(200)
    long = {"peer": long_text(20_000, 1), "models": long_text(20_000, 2)}
    cases = {
        "200 short pairs": [{"peer": a, "models": b} for a, b in zip(peers, models, strict=True)],
        "two texts of 20,000 words": [long],
    }

    def singly(calls: list[dict[str, str]], pyramids: str | None) -> object:
        return [evalkit.score_one(pyramids=pyramids, **texts) for texts in calls]

    for case, calls in cases.items():
        seconds, rouge = (timed(partial(singly, calls, kind))[0] for kind in ("auto", None))
        yield Row(f"built pyramids: {case}", "single call", seconds, "ROUGE", rouge)
    scorer = evalkit.Scorer(pyramids=ROOT / "fixtures" / "pyramids" / "storm.pyr")
    seconds, singly = timed(lambda: [scorer.score(peer)["softpan"] for peer in peers])
    at_once, scores = timed(lambda: scorer.score_many(peers))
    agree = singly == scores["softpan"].ravel().tolist()
    yield Row(
        "pyramid scores: a Scorer, 200 peers", "single call", seconds, "score_many", at_once, agree
    )


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        yield from _commands(Path(scratch))
    yield from _calls()
