"""The route that never forms AᵀA."""

import tracemalloc

import numpy as np
import pytest
import scipy.optimize

from engine import InputError
from engine.kernels.threads import limit_cores
from engine.nnls import nnls
from engine.nnls.qr import solve_qr


def graded(rng, m, k):
    rank = min(m, k)
    left, right = (np.linalg.qr(rng.standard_normal((side, rank))).Q for side in (m, k))
    return left * np.geomspace(1, 10.0 ** -rng.integers(4, 17), rank) @ right.T


def blur(rng, m, k):
    return np.exp(-(np.subtract.outer(np.linspace(0, 1, m), np.linspace(0, 1, k)) ** 2) / 0.02)


MATRICES = {
    "normal": lambda rng, m, k: rng.standard_normal((m, k)),
    "uniform": lambda rng, m, k: rng.random((m, k)),
    "graded": graded,
    "blur": blur,
    "powers": lambda rng, m, k: np.vander(np.linspace(0, 1, m), k),
    "low rank": lambda rng, m, k: rng.standard_normal((m, 3)) @ rng.standard_normal((3, k)),
    "ties": lambda rng, m, k: rng.integers(-1, 2, (m, k)).astype(float),
    "column scales": lambda rng, m, k: rng.standard_normal((m, k)) * 10.0 ** rng.integers(-8, 8, k),
}


def assert_optimal(A, B, X):
    """The Karush-Kuhn-Tucker conditions, to the rounding of the terms of AX − B."""
    norms = np.linalg.norm(A, axis=0)
    terms = np.linalg.norm(B, axis=0) + norms @ X
    gradient, rounding = A.T @ (A @ X - B), 1e-13 * np.outer(norms, terms)
    assert X.min() >= 0
    assert (gradient >= -rounding).all()
    assert (np.abs(gradient) <= rounding)[X > 0].all()


@pytest.mark.parametrize("kind", MATRICES)
def test_any_shape_is_optimal_and_no_worse_than_scipy(kind):
    rng = np.random.default_rng(0)
    for _ in range(100):
        m, k, n = (
            rng.integers(1, 50),
            rng.integers(1, rng.choice([12, 60, 400])),
            rng.choice([1, 9]),
        )
        A = MATRICES[kind](rng, m, k)
        B = A @ (rng.random((k, n)) - 0.7).clip(0)
        B += rng.choice([0, 1e-6, 1]) * rng.standard_normal((m, n))
        lengths = np.where(A.any(axis=0), np.linalg.norm(A, axis=0), 1)
        X, b = solve_qr(A, lengths, B) / lengths[:, None], B[:, 0]
        assert_optimal(A, B, X)
        peer = scipy.optimize.nnls(A, b, maxiter=100_000)[0]
        rounding = 1e-12 * (np.linalg.norm(b) + np.linalg.norm(A, axis=0) @ peer)
        assert np.linalg.norm(A @ X[:, 0] - b) <= np.linalg.norm(A @ peer - b) + rounding


@pytest.mark.parametrize("kind", ["normal", "uniform", "blur"])
@pytest.mark.parametrize("shape", [(120, 2500), (100, 8000)])
def test_a_wide_matrix_needs_less_memory_than_itself(kind, shape):
    rng = np.random.default_rng(0)
    A, B = MATRICES[kind](rng, *shape), rng.random((shape[0], 2))
    assert_optimal(A, B, nnls(A, B))
    tracemalloc.start()
    X = nnls(A, B)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < A.nbytes / 2
    assert np.count_nonzero(X, axis=0).max() <= len(A)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_scale_layout_and_empty_columns_do_not_matter(scale):
    rng = np.random.default_rng(0)
    A, B = rng.random((12, 40)), rng.random((12, 3), np.float32)
    A[:, 5] = B[:, 1] = 0
    A.flags.writeable = B.flags.writeable = False
    X = nnls(A, B)
    assert_optimal(A, B, X)
    np.testing.assert_allclose(nnls(np.asfortranarray(A * scale), B) * scale, X, atol=1e-12)
    np.testing.assert_allclose(nnls(A * scale, B.astype(float) * scale), X, atol=1e-12)


def test_a_fault_in_b_is_named():
    with pytest.raises(InputError, match="B is missing or infinite in row 2"):
        nnls(np.ones((2, 3)), [1, np.nan])


def test_the_answer_is_the_same_on_any_number_of_threads():
    rng = np.random.default_rng(0)
    A, B = rng.standard_normal((40, 600)), rng.standard_normal((40, 100))
    with limit_cores(1):
        alone = nnls(A, B)
    with limit_cores(5):
        assert np.array_equal(nnls(A, B), alone)
