"""The report, plots and explanations. No other package makes them, so baselines are plain ones."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import evalkit
from benchmarks.harness import DATA, ROOT, Row, command, timed

DUC = DATA / "duc2006"
FIXTURES = ROOT / "fixtures"

_PLAIN_PLOT = """
import sys, pandas, matplotlib.pyplot as plt
means = pandas.read_csv(sys.argv[1]).groupby("system")["rouge-2-r"].agg(["mean", "sem"])
means = means.sort_values("mean")
plt.errorbar(means["mean"], means.index, xerr=1.96 * means["sem"], fmt="o")
plt.savefig(sys.argv[2])
"""
_CLICKS = {
    "sort the leaderboard": "#board th:not([hidden], .current)[data-column] button",
    "open a pair of systems": "#matrix td.higher",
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
        page = Path(scratch, "report.html")
        yield _report("fixtures", FIXTURES, "auto", FIXTURES / "judgments.csv", page)
        yield _report("DUC 2006, built pyramids", DUC, "auto", DUC / "manual", page)
        yield _report("DUC 2006, its pyramids", DUC, DUC / "pyramids", DUC / "manual", page)
        yield from _in_browser(page)
        yield _large_report(page)
        yield _plot(Path(scratch))
    yield from _explanations()


def _texts(folder: Path) -> list[object]:
    return ["--peers", folder / "peers", "--models", folder / "models"]


def _size(page: Path) -> str:
    return f"{page.stat().st_size / 1e6:.1f} MB"


def _report(name: str, folder: Path, pyramids: object, human: Path, page: Path) -> Row:
    texts, scores = [*_texts(folder), "--pyramids", pyramids], page.with_name("scores.json")
    scoring, _ = command("score", *texts, "--per-summary", "-o", scores)
    studying, _ = command("correlate", scores, "--human", human, "--levels", "system,summary")
    seconds, _ = command("report", scores, *texts, "--human", human, "-o", page)
    note = f"{_size(page)}; the baseline has every interval, but no tests, plots or marks"
    baseline = "our score, then correlate"
    return Row(f"report, {name}", "command", seconds, baseline, scoring + studying, note=note)


def _in_browser(file: Path) -> Iterator[Row]:
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        return
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        yield Row("DUC 2006's report: load", "browser", timed(lambda: page.goto(file.as_uri()))[0])
        for action, selector in _CLICKS.items():
            seconds = page.locator(selector).first.evaluate(_CLICK)
            yield Row(f"DUC 2006's report: {action}", "browser", seconds)


def _large_report(page: Path) -> Row:
    """REALSumm's summaries, repeated to the size of the usual test set."""

    def repeated(file: Path) -> list[str]:
        return (file.read_text("utf-8").splitlines() * 115)[:11_490]

    folder = DATA / "realsumm"
    peers = {file.stem: repeated(file) for file in sorted((folder / "summaries").iterdir())[:10]}
    texts = {"peers": peers, "models": repeated(folder / "references.txt")}
    scores = evalkit.score(**texts)
    seconds, _ = timed(lambda: evalkit.write_report(scores, output=page, **texts))
    note = f"{_size(page)}, with the texts of 200 topics"
    return Row("report, 10 systems × 11,490 topics", "batch call", seconds, note=note)


def _plot(scratch: Path) -> Row:
    scores, file = scratch / "scores.csv", scratch / "plot.pdf"
    command("score", *_texts(DUC), "--per-summary", "-o", scores)
    seconds, _ = command("plot", "intervals", scores, "--measure=rouge-2-r", "-o", file, repeats=2)
    line = [sys.executable, "-c", _PLAIN_PLOT, scores, file]
    plain, _ = timed(lambda: subprocess.run(line, check=True), 2)
    note = "the baseline's intervals are not resampled"
    return Row("plot, DUC 2006", "command", seconds, "pandas and pyplot", plain, note=note)


def _explanations() -> Iterator[Row]:
    from rouge_score.rouge_scorer import RougeScorer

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
