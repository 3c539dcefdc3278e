"""One table in each container, and `compat.compute` beside the package that `evaluate` wraps."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean

import pandas as pd
from rouge_score.rouge_scorer import RougeScorer

import evalkit
from benchmarks.harness import Row, timed
from benchmarks.workloads import short_pairs
from evalkit.compat import compute

ROWS = 100_000
SIDES = {"peers": "summary", "models": "reference", "topic_field": "id"}


def write_tables(folder: Path, rows: int) -> None:
    """`table.jsonl` and `table.parquet`, in which no two texts are the same."""
    peers, models = short_pairs(20_000, seed=3, between=" ")
    columns = {"id": ["doc"], "summary": peers, "reference": models}
    frame = pd.DataFrame(
        {
            name: [f"{texts[at % len(texts)]} {at}" for at in range(rows)]
            for name, texts in columns.items()
        }
    )
    frame.to_json(folder / "table.jsonl", orient="records", lines=True)
    frame.to_parquet(folder / "table.parquet")


def _containers() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        write_tables(folder := Path(name), ROWS)
        (json_seconds, theirs), (seconds, ours) = (
            timed(partial(evalkit.read_campaign, folder / file, **SIDES), repeats=3)
            for file in ("table.jsonl", "table.parquet")
        )
        same = ours.topics == theirs.topics and ours.peers.texts() == theirs.peers.texts()
    case = f"reading {ROWS:,} rows of Parquet"
    yield Row(case, "batch call", seconds, "the same as JSON Lines", json_seconds, same)


def _compute() -> Iterator[Row]:
    peers, models = short_pairs(1000, seed=4, between="\n")
    names = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
    for stem in (False, True):
        work = partial(compute, predictions=peers, references=models, use_stemmer=stem)
        seconds, means = timed(work, repeats=3)
        oracle = RougeScorer(names, use_stemmer=stem)
        slow, scores = timed(partial(list, map(oracle.score, models, peers, strict=True)))
        gap = max(abs(means[name] - fmean(s[name].fmeasure for s in scores)) for name in names)
        case = f"compat.compute, 1,000 pairs{', stemmed' * stem}"
        yield Row(case, "batch call", seconds, "rouge-score", slow, gap < 1e-12)


def rows() -> Iterator[Row]:
    yield from _containers()
    yield from _compute()
