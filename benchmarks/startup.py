"""Every command's start-up, beside a Python that does nothing."""

import subprocess
import sys
from collections.abc import Iterator

from benchmarks.harness import ROOT, Row, command, released, timed


def rows() -> Iterator[Row]:
    bare = timed(lambda: subprocess.run([sys.executable, "-c", ""], check=True), 5)[0]
    seconds, usage = command("--help", repeats=5)
    yield Row("evalkit --help", "command", seconds, "bare Python", bare)
    for line in usage.partition("Commands:\n")[2].splitlines():
        if not line.startswith("   "):
            name = line.split()[0]
            yield Row(f"evalkit {name} --help", "command", command(name, "--help", repeats=3)[0])
    demo = ["score", "--peers", "fixtures/peers", "--models", "fixtures/models"]
    seconds, before = (command(*demo, cwd=tree, repeats=9)[0] for tree in (ROOT, released()))
    note = f"{seconds - bare:.2f} s beyond Python's own start"
    yield Row("evalkit score, 30 summaries", "command", seconds, "0.1.0", before, note=note)
