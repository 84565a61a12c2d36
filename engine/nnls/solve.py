"""`nnls`: checks the input, and solves on the Gram form or, where that does not pay, by QR."""

from contextlib import nullcontext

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
_SAFE_SQUARES = 1e-250, 1e250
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
    left: Floats = real_array(A, "A").astype(np.float64, copy=False)
    right = real_array(B, "B")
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
    left, lengths, peaks = _measured(left)
    gram_pays = k <= m and (k <= _VARIABLES_PER_PROBLEM * right.shape[1] or m >= _TALL * k)
    # Both routes find the weights of A's columns at unit length.
    with serial_blas() if gram_pays else nullcontext():  # once, since each change takes time
        if gram_pays and (gram := _accurate_gram(left, lengths)) is not None:
            if start is not None:
                solution *= peaks
                solution *= lengths[:, None]
            rows = np.divide(left.T, lengths[:, None], order="C")
            _solve_by_gram(rows, gram, right, solution, bool(block_pivoting))
        else:
            finite_range(right, "B")
            solution = solve_qr(left, lengths, right)
    solution /= lengths[:, None]
    solution /= peaks
    return solution.reshape(shape)


def _measured(left: Floats) -> tuple[Floats, Floats, Floats]:
    """A, its columns' lengths, and what they were divided by if their squares were out of range."""
    peaks: Floats = np.ones((1, 1))
    squares = np.einsum("ij,ij->j", left, left)
    if squares.max() > _SAFE_SQUARES[1] or left[:, squares < _SAFE_SQUARES[0]].any():
        peaks = np.maximum(np.abs(left).max(axis=0), np.finfo(float).tiny)[:, None]
        left = np.divide(left, peaks.T, order="C")
        squares = np.einsum("ij,ij->j", left, left)
    squares[squares == 0] = 1
    return left, np.sqrt(squares), peaks


def _accurate_gram(left: Floats, lengths: Floats) -> Floats | None:
    """AᵀA for columns of unit length, or None if it is too ill-conditioned to solve on."""
    gram: Floats = left.T @ left / lengths / lengths[:, None]
    used = gram.diagonal() > 0
    spectrum = np.linalg.eigvalsh(gram[used][:, used])
    return gram if not used.any() or spectrum[0] * MAX_GRAM_CONDITION > spectrum[-1] else None


def _solve_by_gram(
    rows: Floats, gram: Floats, right: Floats, solution: Floats, block_pivoting: bool
) -> None:
    """Turn the guess in `solution` into the answer. `rows` is Aᵀ."""

    def solve(block: slice) -> None:
        cross = _cross(rows, right[:, block])
        if not np.isfinite(cross).all():  # it is smaller than B, and shows any fault in it
            finite_range(right, "B")
            raise InputError("B is so large that its sums overflow; scale it down.")
        solution[:, block] = solve_gram(
            gram, cross, solution[:, block], block_pivoting=block_pivoting, sweeps=COLD_SWEEPS
        )

    parallel_map(solve, blocks(right.shape[1], BLOCK_COLUMNS))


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
