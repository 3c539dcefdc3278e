"""The stand-ins beside the programs that they replace, and beside `rouge-score-rs`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import rouge_score_rs
from lxml import etree
from rouge_score import rouge_scorer as their_scorer
from rouge_score import scoring as their_scoring

from benchmarks import perl
from benchmarks.harness import DATA, Row, command, timed
from benchmarks.workloads import THEIR_NAMES, long_text, short_pairs
from evalkit.compat import rouge_scorer, scoring

NIST = "-n 4 -w 1.2 -m -2 4 -u -c 95 -r 1000 -f A -p 0.5 -t 0 -a -d"
FILES2ROUGE = "-c 95 -r 1000 -n 2 -m -z SPL"


def rows() -> Iterator[Row]:
    if not perl.missing():
        perl.home()
        with tempfile.TemporaryDirectory() as scratch:
            yield _nist(Path(scratch), "ROUGE", "duc2006", NIST, "nist/rougejk", "m.out")
            yield _nist(Path(scratch), "BE", "duc2006/be", "-m -a -d -3 HM", "simplejk", "m.hm.out")
            for count in (1, 100, 2000):
                yield _listed(Path(scratch), count)
    pairs = list(zip(*short_pairs(2000), strict=True))
    yield from _scorers("2,000 short pairs, stemmed", pairs, stem=True)
    yield from _scorers("2,000 short pairs", pairs, stem=False)
    yield from _scorers(
        "two texts of 2,000 words", [(long_text(2000, 1), long_text(2000, 2))], True
    )
    yield _aggregator(11_490)


def _nist(scratch: Path, what: str, folder: str, flags: str, stem: str, suffix: str) -> Row:
    """The script would take many minutes, so it is timed on a few of the evals."""
    root, line, few = DATA / folder, flags.split(), 2
    seconds, output = command("rouge155", *line, f"{stem}.in", cwd=root)
    config = etree.parse(root / f"{stem}.in")
    evals = config.findall("EVAL")
    for one in evals[few:]:
        config.getroot().remove(one)
    config.write(scratch / "few.xml")
    # Resampling has a cost for each system that does not grow with the evals: leave it out.
    slow, _ = timed(lambda: perl.run(*line, "-r", 1, scratch / "few.xml", cwd=root))
    return Row(
        f"rouge155: NIST's {what} run of DUC 2006",
        "command",
        seconds,
        "ROUGE-1.5.5",
        slow * len(evals) / few,
        output == (root / f"{stem}.{suffix}").read_text(),
        f"script scaled from {few} of {len(evals)} evals, less resampling; agrees with NIST's file",
    )


def _listed(scratch: Path, count: int) -> Row:
    for side, texts in zip("pm", short_pairs(count), strict=True):
        for at, text in enumerate(texts):
            (scratch / f"{side}{at}").write_text(text, "utf-8")
    (scratch / "list").write_text("".join(f"p{at} m{at}\n" for at in range(count)))
    line, repeats = [*FILES2ROUGE.split(), "list"], 3 if count <= 100 else 1
    seconds, ours = command("rouge155", *line, cwd=scratch, repeats=repeats)
    slow, theirs = timed(lambda: perl.run(*line, cwd=scratch).decode(), repeats)
    case = f"rouge155: a list of short pairs, {count:,} long"
    return Row(case, "command", seconds, "ROUGE-1.5.5", slow, ours == theirs)


def _scorers(case: str, pairs: list[tuple[str, str]], stem: bool) -> Iterator[Row]:
    def run(module) -> tuple[float, list]:
        scorer = module.RougeScorer(list(THEIR_NAMES), use_stemmer=stem)
        return timed(lambda: [scorer.score(model, peer) for peer, model in pairs])

    seconds, ours = run(rouge_scorer)
    for name, module in (("rouge-score", their_scorer), ("rouge-score-rs", rouge_score_rs)):
        slow, theirs = run(module)
        agree = all(
            np.allclose([tuple(one[name]) for name in THEIR_NAMES], list(own.values()), 0, 1e-12)
            for own, one in zip(ours, theirs, strict=True)
        )
        yield Row(f"rouge_scorer: {case}", "single call", seconds, name, slow, agree)


def _aggregator(pairs: int) -> Row:
    def run(module) -> tuple[float, dict]:
        aggregator = module.BootstrapAggregator()
        for values in np.random.default_rng(0).random((pairs, len(THEIR_NAMES), 3)).tolist():
            scores = (module.Score(*one) for one in values)
            aggregator.add_scores(dict(zip(THEIR_NAMES, scores, strict=True)))
        np.random.seed(0)
        return timed(aggregator.aggregate)

    (seconds, ours), (slow, theirs) = run(scoring), run(their_scoring)
    case = f"BootstrapAggregator: {pairs:,} pairs"
    return Row(case, "batch call", seconds, "rouge-score", slow, ours == theirs)
