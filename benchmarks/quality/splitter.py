"""The sentence splitter against NIST's segmentation of DUC summaries."""

from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

from benchmarks.harness import DATA
from evalkit.formats.files import read_text
from evalkit.text.sentences import sentence_spans


def boundary_f1(paths: Iterable[Path], lower: bool) -> float:
    """Each file's lines are joined by spaces, and the joins must be found again."""
    agreed = total = 0
    for path in paths:
        text = read_text(path).lower() if lower else read_text(path)
        lines = [line.strip() for line in text.split("\n") if line.strip()]
        theirs = {end - 1 for end in accumulate(len(line) + 1 for line in lines[:-1])}
        ours = {end for _, end in sentence_spans(" ".join(lines))[:-1]}
        agreed += 2 * len(ours & theirs)
        total += len(ours) + len(theirs)
    return agreed / total


if __name__ == "__main__":
    for folder in ("duc2006/models", "duc2007-update-sample/models"):
        paths = sorted((DATA / folder).iterdir())
        print(
            f"{folder}: {boundary_f1(paths, False):.3f}, lower-cased {boundary_f1(paths, True):.3f}"
        )
