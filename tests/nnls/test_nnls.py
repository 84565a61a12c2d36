import numpy as np
import pytest
import scipy.optimize
from hypothesis import given
from hypothesis import strategies as some

from engine import InputError
from engine.kernels.threads import limit_cores
from engine.nnls import nnls
from engine.nnls.coordinate import coordinate_descent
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
        ([[np.nan]], [1], "A is missing or infinite in row 1"),
        ([[0.0], [1.0]], [np.inf, 1], "B is missing or infinite in row 1"),
        ([[1]] * 4, [1e308] * 4, "overflow"),
        (np.ma.masked_equal([[1], [9]], 9), [1, 2], "A has masked"),
        ([[1], [2]], np.ma.masked_equal([1, 9], 9), "B has masked"),
        ([[1], [2]], [1, 2, 3], "shape"),
        ([], [], "shape"),
        ([["a"]], [1], "real numbers"),
        ([[1j]], [1], "real numbers"),
    ],
)
def test_bad_input(A, B, cause):
    with pytest.raises(InputError, match=cause):
        nnls(A, B)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"start": np.ma.masked_equal([1, 9], 9)}, "start has masked"),
        ({"start": [1, -np.inf]}, "start is missing or infinite in row 2"),
        ({"start": [1, 2, 3]}, "shape"),
        ({"start": "zero"}, "real numbers"),
        ({"block_pivoting": "no"}, "True or False"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(InputError, match=cause):
        nnls(np.eye(2), [1, 2], **options)


def test_a_mask_that_hides_nothing_is_accepted():
    assert nnls(np.ma.array(np.eye(2), mask=False), np.ma.array([1, -2])).tolist() == [1, 0]


@pytest.mark.parametrize("dtypes", ["lll", "ddl", "ldd", "dld", "ffl", "ddf", "BBB"])
def test_the_gram_solvers_do_not_truncate_integers(dtypes):
    arrays = [[2, 1], [1, 2]], [[1, 3], [1, 0]], [[0, 0], [0, 0]]
    gram, cross, start = (np.array(a, t, order="F") for a, t in zip(arrays, dtypes, strict=True))
    for X in (solve_gram(gram, cross, start), coordinate_descent(gram, cross, start, 50)):
        np.testing.assert_allclose(X, [[1 / 3, 1.5], [1 / 3, 0]], atol=1e-14)


def test_the_gram_solvers_refuse_shapes_that_do_not_match():
    with pytest.raises(InputError, match="shapes"):
        solve_gram(np.eye(2), np.ones((3, 4)), np.ones((3, 4)))
    with pytest.raises(InputError, match="shapes"):
        coordinate_descent(np.eye(2), np.ones((2, 4)), np.ones((2, 3)), 1)


def low_rank(rng, m, k):
    return rng.standard_normal((m, k // 2)) @ rng.standard_normal((k // 2, k))


DEPENDENT = {
    "copies": lambda rng, m, k: rng.random((m, k))[:, rng.integers(0, k, k + 1)],
    "opposites": lambda rng, m, k: np.kron([1, -3], rng.standard_normal((m, k))),
    "one-hot": lambda rng, m, k: np.c_[np.ones(m), np.eye(k)[rng.integers(0, k, m)]],
    "integers": lambda rng, m, k: rng.integers(-3, 4, (m, 3)) @ rng.integers(-3, 4, (3, k)),
    "low rank": low_rank,
    "partly low rank": lambda rng, m, k: np.c_[low_rank(rng, m, k), rng.standard_normal((m, 2))],
}


@pytest.mark.parametrize("kind", DEPENDENT)
def test_dependent_columns_meet_the_optimality_conditions(kind):
    """The problem is convex, so the Karush-Kuhn-Tucker conditions prove a minimum."""
    rng = np.random.default_rng(0)
    for _ in range(300):
        m, k = rng.integers(2, 30), rng.integers(4, 16)
        A, B = DEPENDENT[kind](rng, m, k), rng.standard_normal((m, 8))
        X = nnls(A, B)
        gradient = A.T @ (A @ X - B)
        assert X.min() >= 0
        assert gradient.min() > -1e-7
        assert np.abs(gradient[X > 0]).max(initial=0) < 1e-7


def test_large_weights_that_the_problem_needs_are_kept():
    np.testing.assert_allclose(nnls([[1, -1], [0, 1e-10]], [0, 1]), [1e10, 1e10])


def test_the_answer_is_the_same_on_any_number_of_threads():
    A, B = problem(4, 60, 40, 7000, signed=False)
    with limit_cores(1):
        alone = nnls(A, B)
    with limit_cores(5):
        assert np.array_equal(nnls(A, B), alone)
