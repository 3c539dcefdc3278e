"""Whether marks add up, and how large reports are: `python -m benchmarks.quality.explanations`."""

import sys
import tempfile
import warnings
from pathlib import Path

import evalkit
from benchmarks.harness import DATA
from evalkit.explanations.explanation import explain_topic
from evalkit.explanations.rescoring import read_evidence
from evalkit.tables import Table, write_table

DUC, REALSUMM = DATA / "duc2006", DATA / "realsumm"
METRICS = "rouge-1,rouge-2,rouge-l,rouge-l-flat,rouge-su4"
# Peers, models, pyramids and judgments.
CAMPAIGNS = {
    "DUC 2006": (DUC / "peers", DUC / "models", DUC / "pyramids", DUC / "manual"),
    "DUC 2006, built pyramids": (DUC / "peers", DUC / "models", "auto", DUC / "manual"),
    "REALSumm": tuple(REALSUMM / n for n in ("summaries", "references.txt", "SCUs.txt", "labels")),
}


def adding_up(peers: Path, models: Path) -> tuple[int, int]:
    """The recalls and precisions that were tried, and those that the located hits give."""
    scores = evalkit.score(peers=peers, models=models, metrics=METRICS)
    evidence = read_evidence(peers, models, None, None, {"metrics": METRICS})
    equal = []
    for topic in range(len(scores.topics)):
        one = evidence.campaign.part(evidence.rows(topic))
        for found in explain_topic(one, evidence.settings, None):
            for name, matches in found.matches.items():
                for part, side in (("r", "model_units"), ("p", "peer_units")):
                    hits = sum(match.hits for match in matches)
                    units = sum(getattr(match, side) for match in matches)
                    score = scores[f"{name}-{part}"][scores.systems.index(found.system), topic]
                    equal.append(hits / max(units, 1) == score)
    return len(equal), int(sum(equal))


def page(peers: Path, models: Path, pyramids: Path | str, human: Path) -> tuple[int, str]:
    """The topics whose texts are in the full report, and its size."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "report.html")
        evalkit.write_report(
            output=file, peers=peers, models=models, pyramids=pyramids, human=human
        )
        raw = file.read_bytes()
    return raw.count(b'<script type="application/json" class="topic">'), f"{len(raw) / 1e6:.1f}"


if __name__ == "__main__":
    warnings.simplefilter("ignore", evalkit.Notice)
    columns = ["campaign", "scores tried", "given by the hits", "topics in the report", "MB"]
    rows = [[name, *adding_up(*paths[:2]), *page(*paths)] for name, paths in CAMPAIGNS.items()]
    write_table(Table(columns, rows), "markdown", sys.stdout)
