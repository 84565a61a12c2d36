import threading

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from engine.kernels.threads import CORES, limit_cores, parallel_map, serial_blas, share_out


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


def test_overlapping_blas_limits_restore_the_original():
    with serial_blas():
        pass  # loads every BLAS
    with threadpool_limits(2):
        first, second = serial_blas(), serial_blas()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == {2}
