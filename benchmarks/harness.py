"""What the benchmark modules share. Each has a `rows()` that yields a `Row` for each case."""

import atexit
import compileall
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT.parent / "shared" / "data"
RELEASE = "6e6fc36"  # version 0.1.0, which some targets are ratios to


@dataclass(frozen=True)
class Row:
    """Our time beside a peer's, from the same run."""

    case: str
    interface: str  # command, batch call or single call
    seconds: float
    peer: str = ""  # the fastest other program, or a stated plain baseline
    peer_seconds: float | None = None
    agree: bool | None = None  # None where the two do not compute the same thing
    note: str = ""


def timed[T](work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The least wall time of some work, and its result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def command(*arguments: object, cwd: Path = ROOT, repeats: int = 1) -> tuple[float, str]:
    """The least wall time of `evalkit ARGUMENTS`, start-up included, and its output."""
    line = [sys.executable, "-m", "evalkit", *map(str, arguments)]
    return timed(
        lambda: subprocess.run(line, cwd=cwd, check=True, capture_output=True, text=True).stdout,
        repeats,
    )


@cache
def released() -> Path:
    """A copy of the last release. Run it with `command(..., cwd=released())`."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    subprocess.run(["git", "archive", "-o", folder / "release.tar", RELEASE], cwd=ROOT, check=True)
    shutil.unpack_archive(folder / "release.tar", folder)
    compileall.compile_dir(folder, quiet=1)
    return folder
