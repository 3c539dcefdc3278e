"""What the benchmark modules share. Each has a `rows()` that yields a `Row` for each case."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT.parent / "shared" / "data"

T = TypeVar("T")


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
