"""`nnls`: checks the input, and solves on the Gram form or, where that does not pay, by QR."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import finite_range, real_array
from engine.errors import InputError
from engine.kernels.matmul import multiply, pack
from engine.kernels.threads import blocks, parallel_map, serial_blas
from engine.nnls.gram import BLOCK_COLUMNS, COLD_SWEEPS, solve_gram
from engine.nnls.qr import solve_qr

# The Gram form loses about as many digits as this has; past it, 1e-8 could not be promised.
MAX_GRAM_CONDITION = 1e7
# Forming and checking AᵀA pays if enough right-hand sides share it, or if it is far smaller than A.
_VARIABLES_PER_PROBLEM = 8
_TALL = 20
_CACHED_COLUMNS = 256


def nnls(
    A: ArrayLike, B: ArrayLike, *, start: ArrayLike | None = None, block_pivoting: bool = False
) -> Floats:
    """Find the X ≥ 0 that minimises ‖AX − B‖, in the Frobenius norm.

    Each column of B is its own problem, solved exactly by the active-set method [1]. Columns with
    the same variables above zero share one factorisation [2]. A wide or ill-conditioned A, or a
    large one with few right-hand sides, is solved without forming AᵀA; `start` and
    `block_pivoting` then have no effect.

    Parameters
    ----------
    A : array-like of shape (m, k)
        Any real matrix. If its columns are dependent, the result is one of the best X.
    B : array-like of shape (m, n) or (m,)
        The right-hand sides, one a column.
    start : array-like with the shape of X, optional
        A guess at X, which only saves time. Negative entries count as zero.
    block_pivoting : bool, default False
        Exchange all variables that violate the optimality conditions at once [3].

    Returns
    -------
    X : float64 array of shape (k, n), or (k,) if B is a vector

    Raises
    ------
    InputError
        If an array holds anything but finite real numbers or has masked entries, if A is empty,
        if the shapes do not match, or if `block_pivoting` is neither true nor false.

    References
    ----------
    [1] Lawson and Hanson, Solving Least Squares Problems, 1974.
    [2] Van Benthem and Keenan, Fast algorithm for the solution of large-scale
        non-negativity-constrained least squares problems, 2004.
    [3] Kim and Park, Fast nonnegative matrix factorization: an active-set-like method and
        comparisons, 2011.

    Examples
    --------
    >>> nnls([[1, 0], [0, 2]], [-1, 4])
    array([0., 2.])
    """
    if block_pivoting not in (True, False):
        raise InputError(f"block_pivoting is {block_pivoting!r}; choose True or False.")
    left, right = real_array(A, "A").astype(np.float64, copy=False), real_array(B, "B")
    if left.ndim != 2 or right.ndim not in (1, 2) or len(left) != len(right) or not left.size:
        raise InputError(
            f"A has shape {left.shape} and B {right.shape}; "
            "pass a non-empty m × k matrix and an m × n matrix or a vector of length m."
        )
    finite_range(left, "A")
    shape = (left.shape[1], *right.shape[1:])
    guess = np.zeros(shape) if start is None else _checked_start(start, shape)
    if not right.size:
        return guess

    (m, k), right = left.shape, right.reshape(len(left), -1)
    solution = guess.reshape(k, -1)
    gram_pays = k <= m and (k <= _VARIABLES_PER_PROBLEM * right.shape[1] or m >= _TALL * k)
    if not (gram_pays and _solve_by_gram(left, right, solution, bool(block_pivoting))):
        finite_range(right, "B")
        solution = solve_qr(left, right)
    return solution.reshape(shape)


def _solve_by_gram(left: Floats, right: Floats, solution: Floats, block_pivoting: bool) -> bool:
    """Turn the guess in `solution` into the answer, unless AᵀA is too ill-conditioned for it."""
    scales = np.maximum(left.max(axis=0), -left.min(axis=0))[:, None]
    scales[scales == 0] = 1
    rows = np.divide(left.T, scales, order="C")  # so that no square overflows

    def solve(block: slice) -> None:
        cross = _cross(rows, right[:, block])
        if not np.isfinite(cross).all():  # it is smaller than B, and shows any fault in it
            finite_range(right, "B")
            raise InputError("B is so large that its sums overflow; scale it down.")
        warm = np.multiply(solution[:, block], scales, order="C")
        found = solve_gram(gram, cross, warm, block_pivoting=block_pivoting, sweeps=COLD_SWEEPS)
        np.divide(found, scales, out=solution[:, block])

    with serial_blas():
        gram = rows @ rows.T
        if not _is_well_conditioned(gram):
            return False
        parallel_map(solve, blocks(right.shape[1], BLOCK_COLUMNS))
    return True


def _checked_start(start: ArrayLike, shape: tuple[int, ...]) -> Floats:
    guess = real_array(start, "start")
    if guess.shape != shape:
        raise InputError(f"start has shape {guess.shape}; pass one of shape {shape}.")
    finite_range(guess, "start")
    return np.maximum(guess, 0, dtype=np.float64)


def _cross(rows: Floats, right: Floats) -> Floats:
    parts = (right[:, block] for block in blocks(right.shape[1], _CACHED_COLUMNS))
    return np.hstack(
        [multiply(rows, pack(p.astype(np.float64, copy=False)), p.shape[1]) for p in parts]
    )


def _is_well_conditioned(gram: Floats) -> bool:
    used = gram.diagonal() > 0
    norms = np.sqrt(gram.diagonal()[used])
    spectrum = np.linalg.eigvalsh(gram[used][:, used] / norms / norms[:, None])
    return not used.any() or bool(spectrum[0] * MAX_GRAM_CONDITION > spectrum[-1])
