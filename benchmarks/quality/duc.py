"""Every summariser on DUC 2006, in one table: `python -m benchmarks.quality.duc`."""

import sys

import numpy as np

import evalkit
from benchmarks.harness import DATA
from evalkit.formats.files import read_text
from evalkit.tables import Table, write_table
from summarizers.corpora import read_corpus
from summarizers.systems import DUC_SYSTEMS as SYSTEMS
from summarizers.validation import held_out_summaries

DUC = DATA / "duc2006"
MEASURES = ("rouge-2-r", "rouge-su4-r", "autopan2", "softpan")
ENTRIES = {"NIST's baseline (1)": "1", "the best entry (24)": "24"}
PUBLISHED = {
    "lead": "0.050 / 0.098 (NIST's baseline)",
    "lexsum": "0.076 / 0.131 (the thesis's entry)",
    "semsum": "0.076 / 0.131 (the thesis's entry)",
    "mlsum": "0.071 / 0.131 (on DUC 2005)",
    "NIST's baseline (1)": "0.050 / 0.098",
    "the best entry (24)": "0.095 / 0.155",
}


def main() -> None:
    names = ["lead", *SYSTEMS, "svr", "svc-threshold"]
    peers = held_out_summaries(read_corpus(DUC), names, progress=True)
    for name, number in ENTRIES.items():
        files = (DUC / "peers").glob(f"*.{number}")
        peers[name] = {path.name.partition(".")[0]: read_text(path) for path in files}
    scores = evalkit.score(
        peers=peers,
        models=DUC / "models",
        pyramids=DUC / "pyramids",
        metrics=["rouge-2", "rouge-su4", "autopan2", "softpan"],
        profile="rouge155",
        jackknife=True,
        max_words=250,
    )
    rows = []
    for name in peers:
        at = list(scores.systems).index(name)
        means = [float(np.nanmean(scores[measure][at])) for measure in MEASURES]
        rows.append((name, *means, PUBLISHED.get(name)))
    columns = ("system", "ROUGE-2", "SU4", "AutoPan2", "SoftPan", "published ROUGE-2 / SU4")
    write_table(Table(columns, rows), "markdown", sys.stdout)


if __name__ == "__main__":
    main()
