"""Running tasks on one core, on two threads, or in other processes, with results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np

Result = TypeVar("Result")

_THREADS = 2  # more would mostly wait for the interpreter's lock


def core_count(jobs: int | None) -> int:
    cores = os.cpu_count() or 1
    return min(cores, _THREADS) if jobs is None else cores if jobs == -1 else jobs


def spread(
    work: Callable[..., Result], tasks: Iterable[tuple[Any, ...]], jobs: int | None
) -> Iterator[Result]:
    """Each task's result. Only a few tasks are made ahead, so they need not all fit in memory."""
    if jobs is None:
        return _in_threads(work, tasks)
    if jobs == 1:
        return (_run(work, task) for task in tasks)
    from joblib import Parallel, delayed

    parallel = Parallel(jobs, return_as="generator", batch_size=1, max_nbytes=None)
    results: Iterator[Result] = parallel(delayed(_run)(work, task) for task in tasks)
    return results


def _run(work: Callable[..., Result], task: tuple[Any, ...]) -> Result:
    # Once it has freed a large block, glibc keeps NumPy's temporaries for reuse and stops asking
    # the system for fresh pages each time, which takes a fifth of the time. The block is untouched.
    np.empty(30 << 20, np.uint8)
    return work(*task)


def _in_threads(work: Callable[..., Result], tasks: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
    waiting: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(core_count(None))
    try:
        for task in tasks:
            waiting.append(pool.submit(_run, work, task))
            if len(waiting) > 2 * _THREADS:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
