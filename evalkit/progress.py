"""A progress bar for long runs."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from tqdm import tqdm


@contextmanager
def progress_bar(total: int, unit: str, show: bool = True) -> Iterator[Callable[[int], object]]:
    """Yield a function that advances the bar. It shows on a terminal only, after a second."""
    if not (show and sys.stderr and sys.stderr.isatty()):
        yield lambda done: None
        return
    with tqdm(total=total, unit=f" {unit}", delay=1, leave=False) as bar:
        yield bar.update
