"""The stand-ins beside the originals, on many more cases than the tests run. It takes minutes."""

import random
import runpy
import subprocess
import tempfile
import warnings
from collections import Counter
from contextlib import chdir
from itertools import chain
from pathlib import Path

from click.testing import CliRunner
from rouge_score.rouge_scorer import RougeScorer

import evalkit
from benchmarks import perl
from benchmarks.harness import DATA, ROOT
from benchmarks.workloads import THEIR_NAMES
from evalkit.cli.rouge155 import command
from evalkit.compat import rouge_scorer
from evalkit.formats.files import read_lines

spread = runpy.run_path(str(ROOT / "tests/compat/spread.py"))
random_flags = spread["random_flags"]


def sl2003(rng: random.Random) -> list[object]:
    config = spread["sl2003_config"](rng, DATA, Path("config"), topics=25)
    return [*random_flags(rng), "-a", config]


def duc(rng: random.Random) -> list[object]:
    elements = rng.random() < 0.2
    config = spread["duc_list"](rng, DATA, Path("config"), elements, evals=4)
    return [*random_flags(rng, elements, scale=15), "-z", "SIMPLE" if elements else "SPL", config]


def odd_bytes(rng: random.Random) -> list[object]:
    form = rng.choice(["SPL", "SPL", "SEE", "ISI", "SIMPLE"])
    return [*random_flags(rng, form == "SIMPLE"), "-a", spread["odd_campaign"](rng, Path(), form)]


def outcome(arguments: list[object]) -> str:
    ours = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    try:
        return "same bytes" if perl.run(*arguments) == ours.stdout_bytes else "DIFFERENT"
    except subprocess.CalledProcessError:
        return "both refuse" if ours.exit_code == 2 else "DIFFERENT"


def realsumm(stem: bool) -> Counter[str]:
    ours, theirs = (one(list(THEIR_NAMES), stem) for one in (rouge_scorer.RougeScorer, RougeScorer))
    models = [
        text.replace("</t> <t>", "\n") for text in read_lines(DATA / "realsumm/references.txt")
    ]
    pairs = chain.from_iterable(
        zip(models, (text.replace(" . ", " .\n") for text in read_lines(file)), strict=True)
        for file in (DATA / "realsumm/summaries").iterdir()
    )
    return Counter("equal" if ours.score(*p) == theirs.score(*p) else "DIFFERENT" for p in pairs)


if __name__ == "__main__":
    warnings.simplefilter("ignore", evalkit.Notice)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for case, runs in ((sl2003, 100), (duc, 100), (odd_bytes, 500)):
            found = Counter(outcome(case(random.Random(1000 + seed))) for seed in range(runs))
            print(f"rouge155 on {case.__name__}: {dict(found)}")
    for stem in (False, True):
        print(f"rouge_scorer on REALSumm, stem={stem}: {dict(realsumm(stem))}")
