"""Running tasks on one core, on two threads, or in other processes, with results in order."""

import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np
lazy from joblib import Parallel, delayed, parallel_config

from evalkit.errors import InputError, needs_extra

_THREADS = 2  # more would mostly wait for the interpreter's lock


def spread[Result](
    work: Callable[..., Result], tasks: Iterable[tuple[Any, ...]], jobs: int | None
) -> Iterator[Result]:
    """Each task's result. Only a few tasks are made ahead, so they need not all fit in memory."""
    if jobs is None:
        return _in_threads(work, tasks)
    if jobs == 1:
        return (_run(work, task) for task in tasks)
    parallel = Parallel(jobs, return_as="generator", batch_size=1, max_nbytes=None)
    with _workers_ignore_ctrl_c():
        results: Iterator[Result] = parallel(delayed(_run)(work, task) for task in tasks)
    return results


@contextmanager
def _workers_ignore_ctrl_c() -> Iterator[None]:
    """Processes started here inherit this, and so print no traceback. Their parent stops them."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Within this, tasks that would go to other processes go to a Dask cluster."""
    try:
        client_of = import_module("distributed").Client
    except ImportError as error:
        raise InputError(needs_extra("a cluster", "dask")) from error
    try:
        client = client_of(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
    with client, parallel_config(backend="dask"):
        yield


def _run[Result](work: Callable[..., Result], task: tuple[Any, ...]) -> Result:
    # Once it has freed a large block, glibc keeps NumPy's temporaries for reuse and stops asking
    # the system for fresh pages each time, which takes a fifth of the time. The block is untouched.
    np.empty(30 << 20, np.uint8)
    return work(*task)


def _in_threads[Result](
    work: Callable[..., Result], tasks: Iterable[tuple[Any, ...]]
) -> Iterator[Result]:
    waiting: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(_THREADS)
    try:
        for task in tasks:
            waiting.append(pool.submit(_run, work, task))
            if len(waiting) > 2 * _THREADS:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
