import numpy as np
import pytest
import scipy.optimize
from hypothesis import given
from hypothesis import strategies as some

from engine import InputError
from engine.kernels.matmul import multiply, tile
from engine.nnls import nnls
from engine.nnls.gram import solve_gram

seeds = some.integers(0, 10**6)


def reference(A, B):
    return np.array([scipy.optimize.nnls(A, b, maxiter=10_000)[0] for b in B.T]).T


def problem(seed, m, k, n, signed=True):
    rng = np.random.default_rng(seed)
    draw = rng.standard_normal if signed else rng.random
    return draw((m, k)), draw((m, n))


@given(seeds, some.integers(1, 70), some.integers(1, 60), some.booleans(), some.booleans())
def test_agrees_with_scipy(seed, k, n, signed, block_pivoting):
    A, B = problem(seed, k + 5, k, n, signed)
    np.testing.assert_allclose(
        nnls(A, B, block_pivoting=block_pivoting), reference(A, B), atol=1e-9
    )


@given(seeds, some.integers(1, 30), some.booleans(), some.booleans())
def test_pivoting_alone_reaches_the_answer_from_any_start(seed, k, signed, block_pivoting):
    A, B = problem(seed, k + 2, k, 40, signed)
    start = np.random.default_rng(seed).standard_normal((k, 40)).clip(0)
    X = solve_gram(A.T @ A, A.T @ B, start, block_pivoting=block_pivoting, sweeps=0)
    np.testing.assert_allclose(X, reference(A, B), atol=1e-8)


@given(seeds, some.integers(1, 12), some.integers(2, 30), some.booleans())
def test_a_singular_gram_matrix_still_gives_the_least_residual(seed, m, k, block_pivoting):
    A, B = problem(seed, m, k, 20, signed=False)
    A[:, 1] = A[:, 0]
    A[:, -1] *= seed % 2
    best = np.linalg.norm(A @ reference(A, B) - B, axis=0)
    by_gram = solve_gram(A.T @ A, A.T @ B, np.zeros((k, 20)), block_pivoting=block_pivoting)
    for X in (by_gram, nnls(A, B)):
        assert X.min() >= 0
        np.testing.assert_allclose(np.linalg.norm(A @ X - B, axis=0), best, atol=1e-5)


def test_many_columns_that_share_passive_sets():
    A, B = problem(1, 12, 4, 4000, signed=False)
    np.testing.assert_allclose(nnls(A, np.asfortranarray(B)), reference(A, B), atol=1e-12)


def test_exact_zeros_in_the_answer_do_not_cycle():
    A, X = np.random.default_rng(0).random((50, 20)), problem(0, 20, 1, 300)[1].clip(0)
    np.testing.assert_allclose(nnls(A, A @ X), X, atol=1e-10)


def test_an_ill_conditioned_matrix_keeps_its_digits():
    A = np.vander(np.linspace(0, 1, 40), 10)
    X = np.random.default_rng(0).random((10, 3))
    np.testing.assert_allclose(nnls(A, A @ X), X, atol=1e-8)


@pytest.mark.parametrize("scale", [1e-200, 1e-12, 1e12, 1e200])
def test_scale_does_not_matter(scale):
    A, B = problem(2, 20, 6, 30)
    np.testing.assert_allclose(nnls(A * scale, B) * scale, reference(A, B), atol=1e-10)
    np.testing.assert_allclose(nnls(A * scale, B * scale), reference(A, B), atol=1e-10)


def test_vectors_lists_and_warm_starts_leave_inputs_alone():
    assert nnls([[1, 0], [0, 2]], [-1, 4]).tolist() == [0, 2]
    A, B = problem(3, 20, 6, 30)
    inputs = A, B, np.ones((6, 30))
    for array in inputs:
        array.flags.writeable = False
    np.testing.assert_allclose(nnls(A, B, start=inputs[2]), reference(A, B), atol=1e-10)


@pytest.mark.parametrize(
    ("A", "B", "cause"),
    [
        ([[np.nan]], [1], "NaN"),
        ([[0.0], [1.0]], [np.inf, 1], "infinite"),
        ([[1], [2]], [1, 2, 3], "shape"),
        ([], [], "shape"),
        ([["a"]], [1], "real numbers"),
        ([[1j]], [1], "real numbers"),
    ],
)
def test_bad_input(A, B, cause):
    with pytest.raises(InputError, match=cause):
        nnls(A, B)


@given(
    seeds,
    some.integers(1, 13),
    some.integers(1, 300),
    some.integers(1, 70),
    some.sampled_from("fd"),
)
def test_tiled_products_match_numpy_in_any_layout(seed, k, m, n, dtype):
    factor, matrix = (a.astype(dtype) for a in problem(seed, m, k, n, signed=False))
    for layout in (matrix, np.asfortranarray(matrix), matrix[::-1, ::2]):
        product = multiply(factor.T.copy(), tile(layout), layout.shape[1])
        np.testing.assert_allclose(product, factor.T @ layout, rtol=100 * np.finfo(dtype).eps)
