"""Progress bars for the long stages inside `fit`, which has no argument to ask for them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from evalkit.progress import progress_bar

_shown = ContextVar("shown", default=False)


@contextmanager
def showing_stages(show: bool) -> Iterator[None]:
    token = _shown.set(show)
    try:
        yield
    finally:
        _shown.reset(token)


def stage(total: int, unit: str) -> AbstractContextManager[Callable[[int], object]]:
    """A `progress_bar` that shows only within `showing_stages`."""
    return progress_bar(total, unit, _shown.get())


def tracked[T](items: Sequence[T], unit: str) -> Iterator[T]:
    """The items, as a stage."""
    with stage(len(items), unit) as advance:
        for item in items:
            yield item
            advance(1)
