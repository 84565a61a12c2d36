"""`nnls`: checks the input, and solves on the Gram form or, where that loses digits, by QR."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import finite_range, real_array
from engine.errors import InputError
from engine.kernels.matmul import multiply, pack
from engine.kernels.threads import blocks, parallel_map, serial_blas
from engine.nnls.gram import BLOCK_COLUMNS, solve_gram

# The Gram form loses about as many digits as this has; past it, 1e-8 could not be promised.
MAX_GRAM_CONDITION = 1e7
# An answer whose terms exceed its right-hand side by this factor may be fitting rounding errors.
_SUSPECT_CANCELLATION = 1e4
_EPS = float(np.finfo(np.float64).eps)
_COLD_SWEEPS = 16
_CACHED_COLUMNS = 256


def nnls(
    A: ArrayLike, B: ArrayLike, *, start: ArrayLike | None = None, block_pivoting: bool = False
) -> Floats:
    """Find the X ≥ 0 that minimises ‖AX − B‖, in the Frobenius norm.

    Each column of B is its own problem, solved exactly by the active-set method [1]. Columns with
    the same variables above zero share one factorisation [2].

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
    left, right = real_array(A, "A").astype(np.float64), real_array(B, "B")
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

    scales = np.abs(left).max(axis=0)[:, None]
    scales[scales == 0] = 1
    rows = np.ascontiguousarray(left.T / scales)  # so that no square overflows
    right, solution = right.reshape(len(left), -1), guess.reshape(len(rows), -1)
    with serial_blas():
        gram = rows @ rows.T
        by_gram = _is_well_conditioned(gram)

        def solve(block: slice) -> None:
            cross = _cross(rows, right[:, block])
            if not np.isfinite(cross).all():  # it is smaller than B, and shows any fault in it
                finite_range(right, "B")
                raise InputError("B is so large that its sums overflow; scale it down.")
            if by_gram:
                warm = np.multiply(solution[:, block], scales, order="C")
                found = solve_gram(
                    gram, cross, warm, block_pivoting=bool(block_pivoting), sweeps=_COLD_SWEEPS
                )
            else:
                found = _solve_by_qr(rows.T, right[:, block])
            np.divide(found, scales, out=solution[:, block])

        parallel_map(solve, blocks(right.shape[1], BLOCK_COLUMNS))
    return solution.reshape(shape)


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


def _solve_by_qr(left: Floats, right: Floats) -> Floats:
    """Column by column, on A's triangular factor: slower, but it never squares the condition.

    Rounding makes dependent columns look barely independent, and the active-set method may then
    weight them by 1e15 to fit that noise. A problem with such weights is solved again with a tiny
    ridge, and keeps the answer whose residual is smaller once its rounding is counted.
    """
    from scipy.optimize import nnls as lawson_hanson

    k = left.shape[1]
    q, r = np.linalg.qr(left)
    norms = np.linalg.norm(r, axis=0)
    with_ridge = np.vstack([r, np.diag(_EPS**0.5 * norms)])
    targets = right.T @ q
    solutions = np.array([lawson_hanson(r, b, maxiter=100 * k)[0] for b in targets])

    def residual_bound(x: Floats, b: Floats) -> float:
        return float(np.hypot.reduce(r @ x - b) + max(left.shape) * _EPS * (norms @ x))

    suspect = solutions @ norms / _SUSPECT_CANCELLATION > np.abs(targets).max(axis=1)
    for column in np.flatnonzero(suspect):
        b = targets[column]
        damped = lawson_hanson(with_ridge, np.pad(b, (0, k)), maxiter=100 * k)[0]
        if residual_bound(damped, b) < residual_bound(solutions[column], b):
            solutions[column] = damped
    return solutions.T
