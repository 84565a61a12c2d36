import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from engine.kernels.threads import parallel_map, serial_blas


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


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
