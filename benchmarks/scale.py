"""A million pairs: time, memory, growth and `--jobs`. It needs 3 GB of temporary disk."""

import filecmp
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.harness import ROOT, Row
from benchmarks.workloads import short_pairs

TENTH = 100_000


def _write(folder: Path) -> None:
    """Ten numbered copies of 100,000 pairs, as lines and as JSON Lines."""
    peers, models = short_pairs(TENTH, seed=3, between=" ")
    for side, texts in (("peers", peers), ("models", models)):
        for size, copies in (("small", 1), ("large", 10)):
            stem = folder / f"{side}-{size}"
            with (
                stem.with_suffix(".txt").open("w") as lines,
                stem.with_suffix(".jsonl").open("w") as records,
            ):
                for at in range(copies * TENTH):
                    text = f"{at} {texts[at % TENTH]}"
                    lines.write(text + "\n")
                    records.write(json.dumps({"topic": f"doc{at}", "text": text}) + "\n")


def _score(folder: Path, name: str, output: str, *flags: str) -> tuple[float, str]:
    """The time of a run, and the peak memory of all its processes together."""
    paths = ["--peers", folder / f"peers-{name}", "--models", folder / f"models-{name}"]
    line = [sys.executable, "-m", "evalkit", "score", *paths, "-o", folder / output, *flags]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(line, cwd=ROOT, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            except psutil.Error:
                pass  # one ended between the two looks
            time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, line)
    return time.perf_counter() - start, f"peak {peak / 1e6:,.0f} MB"


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        _write(folder := Path(name))
        for suffix, layout in (("txt", "a summary a line"), ("jsonl", "JSON Lines")):
            small = _score(folder, f"small.{suffix}", "small.csv")[0]
            one, memory = _score(folder, f"large.{suffix}", "one.csv", "--jobs", "1")
            case = f"1,000,000 pairs, {layout}, with intervals"
            yield Row(
                case, "command", one, note=f"{memory}; {one / small:.1f} times the time of 100,000"
            )
            two, memory = _score(folder, f"large.{suffix}", "two.csv", "--jobs", "2")
            same = filecmp.cmp(folder / "one.csv", folder / "two.csv", shallow=False)
            yield Row("the same with --jobs 2", "command", two, "--jobs 1", one, same, memory)
        seconds, memory = _score(folder, "large.txt", "each.csv", "--per-summary")
        yield Row("1,000,000 pairs, --per-summary to CSV", "command", seconds, note=memory)
