import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from sklearn.decomposition import non_negative_factorization
from threadpoolctl import threadpool_limits

from engine import InputError
from engine.kernels import threads
from engine.kernels.threads import limit_cores, parallel_map
from engine.nmf import METHODS, STARTS, factorize

every_method = pytest.mark.parametrize("method", METHODS)
DESCENDING = [name for name, method in METHODS.items() if method.descends]


def matrix(seed=0, m=20, n=30, rank=4, noise=0.1):
    rng = np.random.default_rng(seed)
    W, H = rng.standard_normal((m, rank)).clip(0), rng.standard_normal((rank, n)).clip(0)
    return W @ H + noise * rng.random((m, n))


def wide_matrix():
    return matrix(m=260, n=4000, rank=30).astype("f")


def error(A, f):
    A = A.astype(float)
    return np.linalg.norm(A - f.W.astype(float) @ f.H) / np.linalg.norm(A)


@every_method
@settings(max_examples=15)
@given(
    some.integers(0, 999),
    some.integers(1, 12),
    some.sampled_from("fd"),
    some.sampled_from(list(STARTS)),
    some.booleans(),
)
def test_factors_are_non_negative_and_history_is_true(method, seed, k, dtype, start, extrapolate):
    A = matrix(seed).astype(dtype)
    A.flags.writeable = False
    f = factorize(A, k, method, seed, start=start, extrapolate=extrapolate, max_iterations=30)
    assert f.W.shape == (20, k) and f.H.shape == (k, 30)
    assert f.W.dtype == f.H.dtype == A.dtype
    assert f.W.min() >= 0 and f.H.min() >= 0
    assert f.history[-1] == pytest.approx(error(A, f), rel=1e-3)
    if METHODS[method].descends:
        assert np.diff(f.history).max() <= (1e-5 if dtype == "f" else 1e-12)


@pytest.mark.parametrize("method", ["anls", "bpp", "hals", "pg"])
@settings(max_examples=8)
@given(some.integers(0, 999))
def test_converged_means_the_kkt_conditions_hold(method, seed):
    A = matrix(seed)
    f = factorize(A, 3, method, tolerance=1e-6, max_iterations=5000)
    assert f.stop_reason == "converged"
    residual = f.W @ f.H - A
    assert np.abs(np.minimum(f.W, residual @ f.H.T)).max() < 1e-4
    assert np.abs(np.minimum(f.H, f.W.T @ residual)).max() < 1e-4


@pytest.mark.parametrize("method", DESCENDING)
def test_as_good_as_scikit_learn(method):
    A = matrix()
    W, H, _ = non_negative_factorization(A, n_components=4, max_iter=5000, tol=1e-5, random_state=0)
    peer = np.linalg.norm(A - W @ H) / np.linalg.norm(A)
    assert error(A, factorize(A, 4, method, max_iterations=3000)) < 1.01 * peer


def test_textbook_multiplicative_step():
    A, W, H = matrix(), matrix(1, 20, 3), matrix(2, 3, 30)
    f = factorize(A, 3, "mu", start=(W, H), max_iterations=1)
    H = H * (W.T @ A) / (W.T @ W @ H)
    np.testing.assert_allclose(f.H, H)
    np.testing.assert_allclose(f.W, W * (A @ H.T) / (W @ H @ H.T))


@every_method
@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize("start", STARTS)
def test_empty_lines_duplicates_and_k_above_the_rank(method, dtype, start):
    A = matrix(rank=2, noise=0).astype(dtype)
    A[3], A[:, 5], A[:, 7] = 0, 0, A[:, 6]
    f = factorize(A, 8, method, start=start)
    assert error(A, f) < (0.01 if METHODS[method].descends else 0.5)
    assert np.abs(f.W[3] @ f.H).max() < 1e-3


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", "fd")
def test_als_does_not_overflow_far_above_the_rank(dtype):
    for seed in range(30):
        A = matrix(seed, 40, 40, rank=2, noise=0).astype(dtype)
        assert np.isfinite(factorize(A, 30, "als", seed).history).all()


@every_method
def test_degenerate_matrices(method):
    f = factorize(np.zeros((4, 5)), 2, method)
    assert not (f.W @ f.H).any() and f.error == 0
    assert factorize([[4]], 1, method).error < 1e-6
    A = matrix()
    best = np.sqrt(1 - np.linalg.norm(A, 2) ** 2 / np.linalg.norm(A) ** 2)
    assert factorize(A, 1, method).error == pytest.approx(best, rel=1e-4)


@every_method
def test_dead_components_are_revived(method):
    A, W, H = matrix(), matrix(1, 20, 4), matrix(2, 4, 30)
    W[:, 1:], H[1:] = 0, 0
    f = factorize(A, 4, method, start=(W, H))
    assert f.W.any(axis=0).all() and f.H.any(axis=1).all()
    assert f.error < 0.15
    assert not W[:, 1:].any()


@every_method
@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize("scale", [1e-30, 1e-12, 1e-5, 1e5, 1e12, 1e30])
def test_scale_does_not_matter(method, dtype, scale):
    A = (matrix() * scale).astype(dtype)
    plain = factorize(matrix(), 4, method, max_iterations=10)
    assert error(A, factorize(A, 4, method, max_iterations=10)) == pytest.approx(
        plain.error, rel=0.02
    )


@every_method
def test_one_seed_gives_one_result_on_any_number_of_threads(method):
    A = wide_matrix()
    results = []
    for count in (1, 3):
        with limit_cores(count), threadpool_limits(count):
            results.append(factorize(A, 45, method, seed=7, max_iterations=3))
    assert np.array_equal(results[0].W, results[1].W) and np.array_equal(results[0].H, results[1].H)
    assert not np.array_equal(results[0].W, factorize(A, 45, method, seed=8, max_iterations=3).W)


def test_the_matrix_of_the_thread_test_is_large_enough_to_be_shared(monkeypatch):
    tasks = []

    def counting_map(function, items):
        tasks.append(len(items))
        return parallel_map(function, items)

    monkeypatch.setattr(threads, "parallel_map", counting_map)
    for count in (1, 3):
        with limit_cores(count):
            factorize(wide_matrix(), 45, "hals", max_iterations=1)
        assert max(tasks, default=1) == count


def test_stop_reasons_and_snapshots():
    A = matrix()
    f = factorize(A, 4, target_error=0.1)
    assert f.stop_reason == "target_error" and error(A, f) <= 0.1 < f.history[-2]
    f = factorize(A, 4, "mu", max_iterations=3, snapshots=[0, 3, 9])
    assert (f.stop_reason, f.iterations, list(f.snapshots)) == ("max_iterations", 3, [0, 3])
    assert np.array_equal(f.snapshots[3], f.W)
    assert factorize(A, 4, max_seconds=0).stop_reason == "max_seconds"
    assert factorize(A, 8, "als").stop_reason == "stalled"


def test_an_exact_product_is_recovered_to_full_precision():
    A = matrix(noise=0)
    assert error(A, factorize(A, 4, target_error=1e-10)) <= 1e-10


@pytest.mark.parametrize(
    ("A", "options", "cause"),
    [
        (-np.eye(3), {}, "negative"),
        ([[np.nan, 1], [1, 1]], {}, "missing or infinite in row 1"),
        ([[np.inf, 1], [1, 1]], {}, "infinite"),
        (np.empty((0, 3)), {}, "empty"),
        ([1, 2, 3], {}, "matrix"),
        (np.eye(3), {"k": 4}, "from 1 to 3"),
        (np.eye(3), {"k": 1.5}, "whole number"),
        (np.eye(3), {"method": "svd"}, "anls, bpp"),
        (np.eye(3), {"start": "zero"}, "nndsvd"),
        (np.eye(3), {"start": (np.eye(3), np.eye(3))}, "shapes"),
        (np.eye(3), {"target_error": -1}, "target_error is -1"),
        (np.eye(3), {"tolerance": "tight"}, "tolerance is tight"),
        (np.eye(3), {"max_seconds": np.nan}, "max_seconds is nan"),
        (np.eye(3), {"method": ["hals"]}, "anls, bpp"),
        (np.eye(3), {"start": None}, "pair"),
        (np.eye(3), {"extrapolate": "no"}, "True, False or None"),
        (np.eye(3), {"snapshots": 5}, "list of iterations"),
        (np.eye(3), {"snapshots": [0.5]}, "whole number"),
        (np.eye(3), {"seed": -1}, "seed"),
        (np.ma.masked_all((3, 3)), {}, "only missing cells"),
        (np.ma.array([[1, np.nan], [1, 1]], mask=np.eye(2)), {}, "infinite in row 1"),
        (np.eye(3), {"sparsity": -1}, "sparsity is -1"),
        (np.eye(3), {"precision": "half"}, "full, mixed"),
        (list(np.ma.masked_equal(np.eye(3), 0)), {}, "A has masked"),
        (np.eye(2), {"start": (np.ma.masked_equal(np.eye(2), 0), np.eye(2))}, "W has masked"),
        (np.eye(2), {"start": (np.eye(2), np.ma.masked_equal(np.eye(2), 0))}, "H has masked"),
    ],
)
def test_bad_input(A, options, cause):
    with pytest.raises(InputError, match=cause):
        factorize(A, **{"k": 2} | options)
