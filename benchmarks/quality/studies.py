"""Correlations with human judgments on DUC 2006 and REALSumm, through the commands.

Run with `python -m benchmarks.quality.studies`.
"""

import tempfile
from pathlib import Path

from benchmarks.harness import DATA, command

GRID = ("--levels", "system,summary", "--format", "markdown")


def duc(folder: Path) -> str:
    data, scores, manual = DATA / "duc2006", folder / "duc.csv", folder / "manual.csv"
    sides = ("--peers", data / "peers", "--models", data / "models")
    command("score", *sides, "--pyramids", data / "pyramids", "--per-summary", "-o", scores)
    command("pyramid", "score", data / "annotations", "-o", manual)
    return command(
        *("correlate", scores, "--human", manual, "--human", data / "manual" / "content.table"),
        *("--metrics", "autopan1,autopan2,softpan,rouge-2-r,rouge-su4-r"),
        *("--judgments", "manpan2,content-responsiveness", *GRID),
    )[1]


def realsumm(folder: Path) -> str:
    data, scores = DATA / "realsumm", folder / "realsumm.csv"
    sides = ("--peers", data / "summaries", "--models", data / "references.txt")
    command("score", *sides, "--per-summary", "-o", scores)
    metrics = ("--metrics", "rouge-1-r,rouge-2-r,rouge-su4-r")
    return command("correlate", scores, "--human", data / "labels", *metrics, *GRID)[1]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print("REALSumm\n\n" + realsumm(Path(folder)))
        print("DUC 2006\n\n" + duc(Path(folder)))


if __name__ == "__main__":
    main()
