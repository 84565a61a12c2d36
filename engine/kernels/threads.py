"""Spreading work over the cores, with results that do not depend on how many there are."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from engine.checks import whole_number
from engine.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_MAX_CORES = 1024
_OPERATIONS_PER_HAND_OVER = 1.5e7


class _Pool:
    """The threads that join a caller, so that `cores` work in all."""

    def __init__(self, cores: int) -> None:
        self.cores = cores
        self.executor = ThreadPoolExecutor(cores)
        self.idle = threading.Semaphore(cores - 1)


_pool = _Pool(CORES)
_blas_lock = threading.Lock()
_blas_limit = ExitStack()
_blas_holders = 0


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
def _controller() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  # SciPy has a BLAS of its own, found only once loaded

    return ThreadpoolController()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Hold BLAS to one thread. The limit is process-wide, so overlapping holders are counted."""
    global _blas_holders
    with _blas_lock:
        if _blas_holders == 0:
            _blas_limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _blas_holders += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_holders -= 1
            if _blas_holders == 0:
                _blas_limit.close()


def blocks(count: int, size: int) -> list[slice]:
    """Cut `count` items into runs of at most `size`."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def share_out(work: Callable[[slice], None], count: int, operations: float) -> None:
    """Give each core a run of `count` items, as far as the arithmetic pays for a hand-over."""
    parts = min(_pool.cores, int(operations / _OPERATIONS_PER_HAND_OVER))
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

    The caller never queues for a helper, so maps may nest and one visitor cannot block another.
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

    def help_out() -> None:
        try:
            work()
        finally:
            pool.idle.release()

    with serial_blas():
        helpers: list[Future[None]] = []
        while len(helpers) < len(items) - 1 and pool.idle.acquire(blocking=False):
            helpers.append(pool.executor.submit(help_out))
        try:
            work(is_caller=True)
        finally:
            for helper in helpers:
                if helper.cancel():
                    pool.idle.release()
                else:
                    helper.result()
    progress(1.0, message)
    return [results[index] for index in range(len(items))]


def _take(waiting: deque[int]) -> int | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
