"""The report, plots and explanations. No other package makes them, so baselines are plain ones."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

lazy from playwright.sync_api import sync_playwright
lazy from rouge_score.rouge_scorer import RougeScorer

import evalkit
from benchmarks.harness import DATA, ROOT, Row, command, released, timed

DUC = DATA / "duc2006"

_PLAIN_PLOT = """
import sys, pandas, matplotlib.pyplot as plt
means = pandas.read_csv(sys.argv[1]).groupby("system")["rouge-2-r"].agg(["mean", "sem"])
means = means.sort_values("mean")
plt.errorbar(means["mean"], means.index, xerr=1.96 * means["sem"], fmt="o")
plt.savefig(sys.argv[2])
"""
_CLICKS = {
    "choose a measure": "#board th:not([hidden], .current)[data-measure] button",
    "choose a pair of systems": "#matrix td.worse",
    "open another topic": "#apart .chip:last-child",
}
# The time from a click until the page is laid out again.
_CLICK = """(element) => {
  const start = performance.now();
  element.click();
  document.body.getBoundingClientRect();
  return (performance.now() - start) / 1000;
}"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        duc, large = Path(scratch, "duc.html"), Path(scratch, "large.html")
        yield _duc_report(duc)
        yield _large_report(large)
        yield from _in_browser({"DUC 2006": duc, "5 systems × 10,000 topics": large})
        yield _plot(Path(scratch))
    yield from _explanations()


def _texts(folder: Path) -> list[object]:
    return ["--peers", folder / "peers", "--models", folder / "models"]


def _size(page: Path) -> str:
    return f"{page.stat().st_size / 1e6:.1f} MB"


def _duc_report(page: Path) -> Row:
    """With its pyramids and judgments. Each release reports on its own scores."""
    texts, scores = [*_texts(DUC), "--pyramids", DUC / "pyramids"], page.with_name("scores.json")
    seconds = []
    for tree in (released(), ROOT):
        command("score", *texts, "--per-summary", "-o", scores, cwd=tree)
        report = "report", scores, *texts, "--human", DUC / "manual", "-o", page
        seconds.append(command(*report, cwd=tree)[0])
    before, now = seconds
    return Row("report, DUC 2006", "command", now, "evalkit 0.1.0", before, note=_size(page))


def _in_browser(files: dict[str, Path]) -> Iterator[Row]:
    if not (chromium := shutil.which("chromium")):
        return
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        for name, file in files.items():
            yield Row(
                f"{name}: open the page", "browser", timed(partial(page.goto, file.as_uri()))[0]
            )
            for action, selector in _CLICKS.items():
                yield Row(
                    f"{name}: {action}", "browser", page.locator(selector).first.evaluate(_CLICK)
                )


def _large_report(page: Path) -> Row:
    """REALSumm's texts, repeated to the size of a usual test set."""

    def repeated(file: Path) -> list[str]:
        return file.read_text("utf-8").splitlines() * 100

    folder = DATA / "realsumm"
    texts = {
        "peers": {file.stem: repeated(file) for file in sorted(folder.glob("summaries/*"))[:5]},
        "models": repeated(folder / "references.txt"),
        "sources": repeated(folder / "documents.txt"),
    }
    scores = evalkit.score(**texts)
    seconds, _ = timed(lambda: evalkit.write_report(scores, output=page, **texts))
    note = f"{_size(page)}, with the texts of 200 topics"
    return Row("report, 5 systems × 10,000 topics", "batch call", seconds, note=note)


def _plot(scratch: Path) -> Row:
    scores, file = scratch / "scores.csv", scratch / "plot.pdf"
    command("score", *_texts(DUC), "--per-summary", "-o", scores)
    seconds, _ = command("plot", "intervals", scores, "--measure=rouge-2-r", "-o", file, repeats=2)
    line = [sys.executable, "-c", _PLAIN_PLOT, scores, file]
    plain, _ = timed(lambda: subprocess.run(line, check=True), 2)
    note = "the baseline's intervals are not resampled"
    return Row("plot, DUC 2006", "command", seconds, "pandas and pyplot", plain, note=note)


def _explanations() -> Iterator[Row]:
    peer = (DUC / "peers" / "D0601.M.250.A.24").read_text("utf-8")
    models = [file.read_text("utf-8") for file in sorted(DUC.glob("models/D0601.*"))]
    options = {"profile": "rouge-score", "stem": True, "metrics": "rouge-1,rouge-2,rouge-l"}
    seconds, ours = timed(lambda: evalkit.explain(peer=peer, models=models, **options), 10)
    scorer = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)
    plain, theirs = timed(lambda: scorer.score_multi(models, peer), 5)
    agree = abs(ours.scores["rouge-l-f"] - theirs["rougeLsum"].fmeasure) < 1e-9
    note = "rouge-score gives the scores alone"
    yield Row("explain a DUC peer", "single call", seconds, "rouge-score", plain, agree, note)

    seconds, text = command("explain", *_texts(DUC), "--topic=D0601", "--system=24", repeats=3)
    plain, table = command("score", *_texts(DUC), "--per-summary", "--format=csv", repeats=3)
    agree = f"{float(re.search(r'^24,D0601,([^,]+)', table, re.M)[1]):.4f}" in text
    yield Row("explain a DUC peer", "command", seconds, "our score, on all peers", plain, agree)
