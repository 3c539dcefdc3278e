"""Our Basic Elements beside NIST's, on DUC 2006: `python -m benchmarks.quality.elements`."""

import sys
import warnings

import evalkit
from benchmarks.harness import DATA
from evalkit.tables import Table, write_table

DUC = DATA / "duc2006"
UNPARSED = "11,17"  # most of NIST's files for these are empty


def main() -> None:
    warnings.simplefilter("ignore", evalkit.Notice)
    options = {"metrics": "be-hm", "jackknife": True}
    ours = evalkit.score(peers=DUC / "peers", models=DUC / "models", **options)
    theirs = evalkit.score(peers=DUC / "be/BEpeers", models=DUC / "be/BEmodels", **options)
    people = DUC / "manual/2006_modified_scores.txt"
    rows = []
    for name, scores, other, judgment, systems in (
        ("ours with NIST's, 35 systems", ours, theirs, "be-hm-r", {}),
        ("the same with the 10 writers", ours, theirs, "be-hm-r", {"authors": True}),
        ("the 33 that NIST parsed", ours, theirs, "be-hm-r", {"exclude": UNPARSED}),
        ("ours with the pyramid scores", ours, people, "manpan2", {}),
        ("NIST's with the pyramid scores", theirs, people, "manpan2", {}),
    ):
        found = evalkit.correlate(
            scores,
            other,
            metrics="be-hm-r",
            judgments=judgment,
            levels="system,summary",
            methods="pearson,spearman",
            resamples=0,
            **systems,
        )
        rows.append([name, *found["value"]])
    columns = ["be-hm-r", *(f"{row.level}, {row.method}" for row in found.itertuples())]
    write_table(Table(columns, rows), "markdown", sys.stdout)


if __name__ == "__main__":
    main()
