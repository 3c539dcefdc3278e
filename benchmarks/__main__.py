"""`python -m benchmarks [NAME ...]`: time each feature beside its peer, and compare results."""

import compileall
import os
import platform
import sys
import warnings
from importlib import import_module

from tabulate import tabulate

from benchmarks.harness import DATA, ROOT, Row
from evalkit import Notice

NAMES = (
    "scoring",
    "pairs",
    "languages",
    "descriptive",
    "compat",
    "tables",
    "pyramids",
    "neural",
    "faithfulness",
    "study",
    "summarizers",
    "extracts",
    "alignment",
    "report",
    "startup",
    "scale",
)


def _time(seconds: float | None) -> str:
    if seconds is None:
        return ""
    value, unit = next(
        (seconds * scale, unit)
        for scale, unit in ((1, "s"), (1e3, "ms"), (1e6, "µs"))
        if seconds * scale >= 0.1 * min(scale, 10) or unit == "µs"
    )
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def _cells(row: Row) -> list[str]:
    ratio = row.peer_seconds and row.peer_seconds / row.seconds
    return [
        row.case,
        row.interface,
        _time(row.seconds),
        row.peer,
        _time(row.peer_seconds),
        "" if ratio is None else f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2g}×",
        "" if row.agree is None else "yes" if row.agree else "NO",
        row.note,
    ]


def main(names: list[str]) -> int:
    if not DATA.is_dir():
        sys.exit("The benchmarks need the public data in ../shared/data.")
    if not set(names) <= set(NAMES):
        sys.exit(f"Choose from {', '.join(NAMES)}.")
    warnings.simplefilter("ignore", Notice)
    for package in ("evalkit", "pyramid", "summarizers"):  # as an installation would
        compileall.compile_dir(ROOT / package, quiet=1)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    heads = ["case", "interface", "evalkit", "peer", "its time", "speed-up", "agree", "note"]
    disagreed = False
    for name in names or NAMES:
        rows = list(import_module(f"benchmarks.{name}").rows())
        disagreed |= any(row.agree is not None and not row.agree for row in rows)
        table = tabulate(map(_cells, rows), heads, "github", disable_numparse=True)
        print(f"\n### {name}\n\n{table}", flush=True)
    return int(disagreed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
