"""Whether the marks add up to the scores: `python -m benchmarks.quality.explanations`."""

import sys
import warnings
from pathlib import Path

import evalkit
from benchmarks.harness import DATA
from evalkit.explanations.asking import explain_chunk
from evalkit.scoring.settings import Settings
from evalkit.tables import Table, write_table

METRICS = "rouge-1", "rouge-2", "rouge-l", "rouge-l-flat", "rouge-su4"
CAMPAIGNS = {
    "DUC 2006": (DATA / "duc2006/peers", DATA / "duc2006/models"),
    "REALSumm": (DATA / "realsumm/summaries", DATA / "realsumm/references.txt"),
}


def adding_up(peers: Path, models: Path) -> tuple[int, int]:
    """The recalls and precisions that were tried, and those that the located hits give."""
    campaign = evalkit.read_campaign(peers=peers, models=models)
    scores = evalkit.score(campaign, metrics=METRICS)
    equal = [
        sum(match.hits for match in matches) / max(sum(getattr(m, side) for m in matches), 1)
        == scores[f"{name}-{part}"][scores.systems.index(found.system), at]
        for at, topic in enumerate(explain_chunk(campaign, Settings(METRICS), quiet=True))
        for found in topic.explanations
        for name, matches in found.matches.items()
        for part, side in (("r", "model_units"), ("p", "peer_units"))
    ]
    return len(equal), sum(equal)


if __name__ == "__main__":
    warnings.simplefilter("ignore", evalkit.Notice)
    rows = [[name, *adding_up(*paths)] for name, paths in CAMPAIGNS.items()]
    write_table(
        Table(["campaign", "scores tried", "given by the hits"], rows), "markdown", sys.stdout
    )
