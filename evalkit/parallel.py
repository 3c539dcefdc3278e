"""Running tasks here, on two threads, in other processes or on a cluster, with results in order."""

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from typing import Any
lazy import logging
lazy import multiprocessing
lazy from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
lazy from importlib import import_module
lazy from multiprocessing.pool import ThreadPool
lazy from pickle import PicklingError

import numpy as np
lazy import loky

from evalkit.errors import InputError, needs_extra, notify
from evalkit.signals import handling

type Tasks = Iterable[tuple[Any, ...]]

_THREADS = 2  # more would mostly wait for the interpreter's lock
_RESTARTS = 2  # after lost workers, for as long as no task is finished in between
_WAIT = 10  # seconds, for a cluster's scheduler and for its first worker
_LOST = (
    "a worker was lost again and again, as happens when memory runs out or a metric ends its "
    "process: use fewer workers, or --jobs 1 to see the cause"
)


def cores() -> int:
    """Those that this process may use, within a container's quota too."""
    return int(loky.cpu_count())


def spread[Result](
    work: Callable[..., Result], tasks: Tasks, jobs: int | None
) -> Generator[Result]:
    """Each task's result: from two threads if `jobs` is None, or else from so many processes."""
    if jobs == 1:
        return (_run(work, task) for task in tasks)
    return _in_threads(work, tasks) if jobs is None else _in_processes(work, tasks, jobs)


def _run[Result](work: Callable[..., Result], task: tuple[Any, ...]) -> Result:
    # Once it has freed a large block, glibc keeps NumPy's temporaries for reuse and stops asking
    # the system for fresh pages each time, which takes a fifth of the time. The block is untouched.
    np.empty(30 << 20, np.uint8)
    return work(*task)


def _ahead[Item](items: Iterable[Item], workers: int, waiting: deque[Item]) -> Iterator[Item]:
    """Make only a few items before they are needed, so that they need not all fit in memory."""
    for item in items:
        waiting.append(item)
        if len(waiting) > 2 * workers:
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()


def _in_threads[Result](work: Callable[..., Result], tasks: Tasks) -> Generator[Result]:
    with ThreadPoolExecutor(_THREADS) as pool:
        yield from pool.map(partial(_run, work), tasks, buffersize=2 * _THREADS)


def _remotely(work: Callable[..., Any], task: tuple[Any, ...]) -> tuple[Any, list[Any]]:
    """A worker's warnings go back with its result, to be shown or silenced where it is used."""
    with warnings.catch_warnings(record=True) as raised:
        return _run(work, task), [warning.message for warning in raised]


def _received(result: Any, raised: list[Any]) -> Any:
    for warning in raised:
        warnings.warn(warning, stacklevel=2)
    return result


class _Processes:
    """New ones for each run, so that none holds an older version of a user's module."""

    def __init__(self, work: Callable[..., Any], jobs: int) -> None:
        self._work, self._jobs = work, jobs
        self._start()

    def _start(self) -> None:
        share = str(max(cores() // self._jobs, 1))
        limits = {f"{library}_NUM_THREADS": share for library in ("OMP", "OPENBLAS", "MKL")}
        limits = {name: os.environ.get(name, share) for name, share in limits.items()}
        self._pool = loky.ProcessPoolExecutor(
            self._jobs, initializer=_end_with, initargs=(os.getpid(),), env=limits
        )

    def submit(self, task: tuple[Any, ...]) -> Any:
        # Workers that start here inherit this, and so print no traceback. Their parent stops them.
        with handling(signal.SIGINT, signal.SIG_IGN):
            try:
                return self._pool.submit(_remotely, self._work, task)
            except BrokenExecutor:
                self._start()
                return self._pool.submit(_remotely, self._work, task)

    def stop(self) -> None:
        self._pool.shutdown(kill_workers=True)


def _in_processes[Result](
    work: Callable[..., Result], tasks: Tasks, jobs: int
) -> Generator[Result]:
    processes = _Processes(work, jobs)
    waiting: deque[list[Any]] = deque()
    try:
        for first in _ahead(([task, processes.submit(task)] for task in tasks), jobs, waiting):
            restarts = 0
            while isinstance(error := first[1].exception(), BrokenExecutor):
                if (restarts := restarts + 1) > _RESTARTS:
                    raise InputError(_LOST) from error
                notify("a worker was lost, and its work is being done again")
                for entry in (first, *waiting):
                    if isinstance(entry[1].exception(), BrokenExecutor):
                        entry[1] = processes.submit(entry[0])
            if isinstance(error, PicklingError):
                raise InputError(
                    "a metric holds something that cannot be sent to another process, such as a "
                    "lock or a connection: name it as MODULE:FUNCTION, or use --jobs 1"
                ) from error
            yield _received(*first[1].result())
    finally:
        processes.stop()


def _end_with(parent: int) -> None:
    """A worker must not outlive a parent that was killed."""

    def watch() -> None:
        while os.getppid() == first:
            time.sleep(0.5)
        os._exit(1)

    first = parent if os.name == "posix" else os.getppid()
    threading.Thread(target=watch, daemon=True).start()


def on_cluster[Result](
    work: Callable[..., Result], tasks: Tasks, address: str
) -> Generator[Result]:
    """Each task's result, from the workers of a Dask scheduler, which makes up for lost ones."""
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise InputError(needs_extra("a cluster", "dask")) from error
    silent = f"no Dask scheduler answers at {address}"
    try:
        # Dask's own timeout does not cover a scheduler that accepts a connection and says nothing.
        with ThreadPool(1) as thread:
            connect = partial(distributed.Client, address, timeout=_WAIT, set_as_default=False)
            client = thread.apply_async(connect).get(2 * _WAIT)
    except (OSError, ValueError, multiprocessing.TimeoutError) as error:
        raise InputError(f"{silent}: start one, or check the address") from error
    with distributed.utils.silence_logging_cmgr(logging.CRITICAL), client:  # it logs tracebacks
        try:
            client.wait_for_workers(1, timeout=6 * _WAIT)
        except OSError as error:
            raise InputError(f"the scheduler at {address} has no workers: start some") from error
        # As a closure, a task is not searched for Dask's own keys and objects.
        futures = (client.submit(partial(_remotely, work, task), pure=False) for task in tasks)
        try:
            for future in _ahead(futures, sum(client.nthreads().values()), deque()):
                yield _received(*future.result())
        except distributed.KilledWorker as error:
            raise InputError(_LOST) from error
        except (OSError, distributed.CancelledError, distributed.client.ClosedClientError) as error:
            raise InputError(f"{silent} any more: start it again") from error
