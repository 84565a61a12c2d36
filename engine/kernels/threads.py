"""Spreading work over the cores, with results that do not depend on how many there are."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import LibController, ThreadpoolController

from engine.checks import whole_number
from engine.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_MAX_CORES = 1024
_MIN_OPERATIONS_PER_TASK = 1.5e7


class _Pool:
    """The threads that join a caller, so that `cores` work in all."""

    def __init__(self, cores: int) -> None:
        self.cores = cores
        self.executor = ThreadPoolExecutor(cores)
        self.idle = threading.Semaphore(cores - 1)


_pool = _Pool(CORES)


@contextmanager
def limit_cores(n: int) -> Iterator[None]:
    """Make the maps that start within the block use `n` threads, the caller's among them.

    `n` may exceed the machine's cores. The setting is process-wide: blocks may nest, but must not
    overlap on different threads. Raises `InputError` unless `n` is from 1 to 1,024.
    """
    global _pool
    previous, _pool = _pool, _Pool(whole_number(n, "The number of cores", 1, _MAX_CORES))
    try:
        yield
    finally:
        _pool = previous  # a map still running keeps its pool, whose threads end when it is dropped


@cache
def _controllers() -> tuple[ThreadpoolController, ThreadpoolController]:
    """One for every BLAS, and one for no library at all."""
    import scipy.linalg  # noqa: F401  # SciPy has a BLAS of its own, found only once loaded

    controller = ThreadpoolController()
    return controller.select(user_api="blas"), controller.select(user_api=[])


def _set_blas_threads(counts: dict[LibController, int]) -> None:
    # Once a thread sets OpenBLAS's limit, threadpoolctl ignores all others until that thread
    # leaves a `limit` block. A block over no library gives up the claim and restores nothing.
    if counts:
        with _controllers()[1].limit():
            for library, count in counts.items():
                library.set_num_threads(count)


class _BlasLimit:
    """The threads that hold BLAS to one thread, and the limits that are owed back.

    OpenBLAS has one limit for the process, which the last holder restores. MKL has one for each
    thread, which each holder restores; it shows itself by not reaching a later holder's thread.
    """

    def __init__(self) -> None:
        self.holders: dict[int, dict[LibController, int]] = {}
        self._lock = threading.Lock()
        self._owed: dict[LibController, int] = {}
        self._per_thread: set[LibController] = set()

    def acquire(self, thread: int) -> None:
        libraries = _controllers()[0].lib_controllers
        with self._lock:
            lowered = {blas: count for blas in libraries if (count := blas.num_threads or 1) > 1}
            _set_blas_threads(dict.fromkeys(lowered, 1))
            self._per_thread = self._per_thread.union(lowered) if self.holders else set()
            self.holders[thread] = lowered

    def release(self, thread: int) -> None:
        with self._lock:
            self._owed |= self.holders.pop(thread)
            due = [blas for blas in self._owed if blas in self._per_thread or not self.holders]
            _set_blas_threads({blas: self._owed.pop(blas) for blas in due})


_blas_limit = _BlasLimit()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Hold BLAS to one thread within the block. Blocks may nest, and overlap on any threads.

    A limit that another thread holds through threadpoolctl takes precedence.
    """
    thread = threading.get_ident()
    if thread in _blas_limit.holders:
        yield
        return
    _blas_limit.acquire(thread)
    try:
        yield
    finally:
        _blas_limit.release(thread)


def blocks(count: int, size: int) -> list[slice]:
    """Cut `count` items into runs of at most `size`."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def share_out(work: Callable[[slice], None], count: int, operations: float) -> None:
    """Call `work` on slices that together cover `count` items, at most one slice a core.

    `operations` estimates the multiplications in all; a small job stays on this thread. The slices
    depend on the number of cores, so the result for an item must not depend on its slice.
    """
    parts = min(_pool.cores, int(operations / _MIN_OPERATIONS_PER_TASK))
    if parts > 1:
        parallel_map(work, blocks(count, -(-count // parts)))
    else:
        work(slice(0, count))


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    progress: Progress = silent,
    message: str = "",
) -> list[Result]:
    """Apply `function` to each item, on this thread and on whichever cores are idle.

    Returns the results in the order of `items`. BLAS is held to one thread meanwhile, and
    `progress` is called with `message` on this thread only. An error in either callback stops the
    map and is raised here. The caller never queues for a worker, so maps may nest and one visitor
    cannot block another.
    """
    items, pool = list(items), _pool
    waiting = deque(range(len(items)))
    results: dict[int, Result] = {}

    def work(is_caller: bool = False) -> None:
        try:
            while (index := _take(waiting)) is not None:
                results[index] = function(items[index])
                if is_caller:
                    progress(len(results) / len(items), message)
        finally:
            waiting.clear()  # a failure stops the other threads too

    def work_in_pool() -> None:
        try:
            with serial_blas():
                work()
        finally:
            pool.idle.release()

    with serial_blas():
        workers: list[Future[None]] = []
        while len(workers) < len(items) - 1 and pool.idle.acquire(blocking=False):
            workers.append(pool.executor.submit(work_in_pool))
        try:
            work(is_caller=True)
        finally:
            for worker in workers:
                if worker.cancel():
                    pool.idle.release()
                else:
                    worker.result()
    progress(1.0, message)
    return [results[index] for index in range(len(items))]


def _take(waiting: deque[int]) -> int | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
