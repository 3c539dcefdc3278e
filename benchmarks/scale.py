"""A million pairs: time, memory, growth and `--jobs`. It needs 3 GB of temporary disk."""

import filecmp
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import psutil

from benchmarks.harness import ROOT, Row, released
from benchmarks.workloads import short_pairs

TENTH = 100_000
SIZES = {"small": 150_000, "large": 1_000_000}


def _write(folder: Path) -> None:
    """Numbered copies of 100,000 pairs, as lines and as JSON Lines."""
    peers, models = short_pairs(TENTH, seed=3, between=" ")
    for side, texts in (("peers", peers), ("models", models)):
        for size, pairs in SIZES.items():
            stem = folder / f"{side}-{size}"
            with (
                stem.with_suffix(".txt").open("w") as lines,
                stem.with_suffix(".jsonl").open("w") as records,
            ):
                for at in range(pairs):
                    text = f"{at} {texts[at % TENTH]}"
                    lines.write(text + "\n")
                    records.write(json.dumps({"topic": f"doc{at}", "text": text}) + "\n")


def _files(folder: Path, name: str) -> list[object]:
    return ["--peers", folder / f"peers-{name}", "--models", folder / f"models-{name}"]


def _score(*arguments: object, cwd: Path = ROOT) -> tuple[float, str]:
    """The time of a run, and the peak memory of all its processes together."""
    line = [sys.executable, "-m", "evalkit", "score", *map(str, arguments)]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(line, cwd=cwd, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            except psutil.Error:
                pass  # one ended between the two looks
            time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, line)
    return time.perf_counter() - start, f"peak {peak / 1e6:,.0f} MB"


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        _write(folder := Path(name))
        one, two = folder / "one.csv", folder / "two.csv"
        for size, pairs in SIZES.items():
            lines = _files(folder, f"{size}.txt")
            before = _score(*lines, "-o", one, cwd=released())[0]
            seconds, memory = _score(*lines, "-o", two)
            yield Row(f"{pairs:,} pairs of lines", "command", seconds, "0.1.0", before, note=memory)
        records = _files(folder, "large.jsonl")
        alone = _score(*records, "-o", one, "--jobs", 1)[0]
        seconds, memory = _score(*records, "-o", two, "--jobs", 2)
        same = filecmp.cmp(one, two, shallow=False)
        case = "1,000,000 pairs of JSON Lines, --jobs 2"
        yield Row(case, "command", seconds, "--jobs 1", alone, same, memory)
        sides = ("peers", "models")
        texts = {side: (folder / f"{side}-large.txt").read_text().splitlines() for side in sides}
        pd.DataFrame(texts).to_parquet(table := folder / "table.parquet")
        seconds, memory = _score(table, "--peers", "peers", "--models", "models", "-o", one)
        yield Row("1,000,000 rows of Parquet", "command", seconds, note=memory)
