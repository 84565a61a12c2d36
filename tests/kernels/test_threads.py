import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from engine import InputError
from engine.kernels import threads
from engine.kernels.threads import CORES, limit_cores, parallel_map, serial_blas, share_out
from engine.nmf import factorize


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def threads_at_work(expected):
    """How many threads a map uses. Each item waits until `expected` are running at once."""
    together = threading.Barrier(expected, timeout=20)

    def meet(_):
        together.wait()
        return threading.get_ident()

    return len(set(parallel_map(meet, range(8 * expected))))


@pytest.mark.parametrize("count", [1, 2, CORES + 3])
def test_limit_cores_sets_the_number_of_threads_and_restores_it(count):
    with limit_cores(count):
        assert threads_at_work(count) == count
        runs = []
        share_out(runs.append, 10 * count, operations=1e15)
        assert len(runs) == count
    assert threads_at_work(CORES) == CORES


def test_nested_maps_keep_their_order():
    table = parallel_map(lambda row: parallel_map(lambda n: row * n, range(20)), range(20))
    assert table == [[row * n for n in range(20)] for row in range(20)]


def test_a_failure_on_any_thread_reaches_the_caller():
    for bad in range(8):
        with pytest.raises(ZeroDivisionError):
            parallel_map(lambda n, bad=bad: 1 / (n - bad), range(8))


@pytest.mark.parametrize("count", [0, 1.5, "2"])
def test_limit_cores_refuses_what_is_no_count(count):
    with pytest.raises(InputError, match="number of cores"), limit_cores(count):
        pass


class FixedBlas:
    """A library that is found, but neither tells nor takes a limit."""

    num_threads = None


@pytest.mark.parametrize("libraries", [[], [FixedBlas()]], ids=["none", "fixed"])
def test_maps_work_with_a_blas_that_cannot_be_limited(libraries, monkeypatch):
    monkeypatch.setattr(threads._controllers()[0], "lib_controllers", libraries)
    with limit_cores(3):
        assert parallel_map(lambda n: np.ones(n) @ np.ones(n), range(9)) == list(range(9))
    assert not threads._blas_limit.holders


@pytest.fixture
def blas_on_three_threads():
    """Set by a thread that then ends, since a live one would keep others from changing it."""
    with serial_blas():
        pass  # loads every BLAS
    with ThreadPoolExecutor(1) as setter:
        limit = setter.submit(threadpool_limits, 3, "blas").result()
    try:
        if blas_threads() != {3}:
            pytest.skip("this BLAS takes no thread count, as Apple's Accelerate does not")
        yield
    finally:
        with limit:
            pass  # leaving restores the limit that was there before


class PausedFactorization:
    """A call of `factorize` that waits in its loop, on a thread that outlives the call."""

    def __init__(self, thread):
        inside, self.resume = threading.Event(), threading.Event()

        def pause(share, message):
            inside.set()
            assert self.resume.wait(60)

        self.call = thread.submit(factorize, np.eye(4) + 1, 2, "mu", progress=pause)
        assert inside.wait(120)

    def finish(self):
        self.resume.set()
        self.call.result()


@pytest.mark.usefixtures("blas_on_three_threads")
@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_overlapping_factorizations_give_blas_its_threads_back(order):
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        for pair in ((one, other), (other, one)):
            calls = [PausedFactorization(thread) for thread in pair]
            seen = [blas_threads()]
            for index in order:
                calls[index].finish()
                seen.append(blas_threads())
            assert seen == [{1}, {1}, {3}]


class PerThreadBlas:
    """Like MKL, whose limit holds only for the thread that set it."""

    def __init__(self):
        self.limits = {}

    @property
    def num_threads(self):
        return self.limits.get(threading.get_ident(), 3)

    def set_num_threads(self, count):
        self.limits[threading.get_ident()] = count


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_limit_for_each_thread_is_set_and_lifted_on_each(order, monkeypatch):
    blas = PerThreadBlas()
    monkeypatch.setattr(threads._controllers()[0], "lib_controllers", [blas])
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        calls = [PausedFactorization(thread) for thread in (one, other)]
        seen = [list(blas.limits.values())]
        for index in order:
            calls[index].finish()
            seen.append(list(blas.limits.values()))
    assert seen == [[1, 1], [3, 1] if order[0] == 0 else [1, 3], [3, 3]]


@pytest.mark.usefixtures("blas_on_three_threads")
def test_the_callers_own_limit_survives_nested_holds_and_a_failure():
    with threadpool_limits(2, "blas"):
        with pytest.raises(ZeroDivisionError), serial_blas():
            assert parallel_map(lambda _: blas_threads(), range(4)) == [{1}] * 4
            assert blas_threads() == {1}
            raise ZeroDivisionError
        assert blas_threads() == {2}
    assert blas_threads() == {3}
