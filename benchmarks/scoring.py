"""ROUGE from the command line, beside `rouge-score` and the Perl script."""

import csv
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from nltk.tokenize.punkt import PunktSentenceTokenizer
from rouge_score.rouge_scorer import RougeScorer

from benchmarks import perl
from benchmarks.harness import DATA, Row, command, timed
from benchmarks.pairs import ALL, close
from benchmarks.workloads import THEIR_NAMES, articles, duc, short_pairs
from evalkit.text.sentences import split_sentences

DUC = ["--peers", DATA / "duc2006/peers", "--models", DATA / "duc2006/models"]
DUC_SUMMARIES = 1950


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _commands(Path(folder))
    yield _splitting()


def _per_summary(*arguments: object) -> dict[tuple[str, str], dict[str, str]]:
    output = command("score", *arguments, "--per-summary", "--format", "csv")[1]
    return {(row["system"], row["topic"]): row for row in csv.DictReader(output.splitlines())}


def _commands(folder: Path) -> Iterator[Row]:
    peers, models = duc()
    sample = [(system, topic) for system in list(peers)[::5] for topic in list(models)[::10]]
    scaled = f"the peer's time is scaled up from {len(sample)} summaries"
    flags = [
        *DUC,
        "--profile",
        "rouge-score",
        "--stem",
        "--metrics",
        ",".join(THEIR_NAMES.values()),
    ]
    scorer = RougeScorer(ALL, use_stemmer=True)
    slow, found = timed(lambda: [scorer.score_multi(models[t], peers[s][t]) for s, t in sample])
    ours = _per_summary(*flags)
    agree = close(
        [[float(ours[key][f"{name}-f"]) for name in THEIR_NAMES.values()] for key in sample],
        [[one[name].fmeasure for name in ALL] for one in found],
    )
    seconds = command("score", *flags, repeats=3)[0]
    slow *= DUC_SUMMARIES / len(sample)
    yield Row(
        "DUC 2006; 1, 2, L, flat L; stemmed", "command", seconds, "rouge-score", slow, agree, scaled
    )
    if not perl.missing():
        yield from _beside_perl(folder, sample, scaled)
    yield Row("DUC 2006; defaults", "command", command("score", *DUC, repeats=3)[0])
    for side, texts in zip(("peers", "models"), short_pairs(5_000, seed=1), strict=True):
        (folder / side).mkdir()
        for at, text in enumerate(texts):
            (folder / side / f"{at}.txt").write_text(text)
    seconds = command(
        "score", "--peers", folder / "peers", "--models", folder / "models", repeats=3
    )[0]
    yield Row("10,000 small files; defaults", "command", seconds)


def _beside_perl(folder: Path, sample: list[tuple[str, str]], note: str) -> Iterator[Row]:
    lines = [
        [*DUC[1].glob(f"{topic}.*.{system}"), *sorted(DUC[3].glob(f"{topic}.*"))]
        for system, topic in sample
    ]
    (folder / "list").write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
    perl.home()
    for names, theirs in (
        ("1,2,l", ["-n", "2"]),
        ("1,2,l,su4", ["-n", "2", "-2", "4", "-u"]),
        ("w-1.2", ["-x", "-w", "1.2"]),
    ):
        metrics = [f"rouge-{name}" for name in names.split(",")]
        flags = [*DUC, "--profile", "rouge155", "--metrics", ",".join(metrics)]
        line = [*theirs, "-m", "-d", "-z", "SPL", "list"]
        slow, output = timed(lambda line=line: perl.run(*line, cwd=folder).decode())
        ours = _per_summary(*flags)
        found = re.findall(r"(\S+) Eval (\d+)\.X R:(\S+)", output)
        recalls = [float(ours[sample[int(at) - 1]][f"{name.lower()}-r"]) for name, at, _ in found]
        agree = len(found) == len(sample) * len(metrics)
        agree &= close(recalls, [float(recall) for *_, recall in found], 0.5001e-5)
        seconds = command("score", *flags, repeats=3)[0]
        case = f"DUC 2006; {names.upper().replace(',', ', ')}; stemmed"
        yield Row(
            case, "command", seconds, "ROUGE-1.5.5", slow * DUC_SUMMARIES / len(sample), agree, note
        )


def _splitting() -> Row:
    texts = [" ".join(article) for article in articles()]
    seconds = timed(lambda: [split_sentences(text) for text in texts], 3)[0]
    punkt = PunktSentenceTokenizer()
    slow = timed(lambda: [punkt.tokenize(text) for text in texts], 3)[0]
    return Row(f"splitting {len(texts):,} articles", "single call", seconds, "NLTK's Punkt", slow)
