"""The public entrance: checked arrays in, exact solutions out."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import real_array
from engine.errors import InputError
from engine.kernels.matmul import multiply, tile
from engine.kernels.threads import blocks, parallel_map, serial_blas
from engine.nnls.gram import BLOCK_COLUMNS, solve_gram

# The Gram form loses about as many digits as this has; past it, 1e-8 could not be promised.
MAX_GRAM_CONDITION = 1e7
_COLD_SWEEPS = 16
_CACHED_COLUMNS = 256


def nnls(
    A: ArrayLike, B: ArrayLike, *, start: ArrayLike | None = None, block_pivoting: bool = False
) -> Floats:
    """The X ≥ 0 (k × n) that minimises ‖AX − B‖, for A (m × k) and B (m × n, or one vector).

    `start` is a guess at X, which only saves time. The answer is in double precision.
    """
    left, right = real_array(A, "A").astype(np.float64), real_array(B, "B")
    if left.ndim != 2 or right.ndim not in (1, 2) or len(left) != len(right) or not left.size:
        raise InputError(
            f"A has shape {left.shape} and B {right.shape}; "
            "pass a non-empty m × k matrix and an m × n matrix or a vector of length m."
        )
    shape = (left.shape[1], *right.shape[1:])
    guess = np.zeros(shape) if start is None else np.maximum(real_array(start, "start"), 0)
    if guess.shape != shape:
        raise InputError(f"start has shape {guess.shape}; pass one of shape {shape}.")
    _require_finite(left, guess)
    if not right.size:
        return guess

    peaks = np.abs(left).max(axis=0)[:, None]
    peaks[peaks == 0] = 1
    rows = np.ascontiguousarray(left.T / peaks)  # so that no square overflows
    right, solution = (
        right.reshape(len(left), -1),
        guess.reshape(len(rows), -1).astype(np.float64, copy=False),
    )
    with serial_blas():
        gram = rows @ rows.T
        by_gram = _is_well_conditioned(gram)

        def solve(block: slice) -> None:
            cross = _cross(rows, right[:, block])
            _require_finite(cross)
            if by_gram:
                warm = np.multiply(solution[:, block], peaks, order="C")
                found = solve_gram(
                    gram, cross, warm, block_pivoting=block_pivoting, sweeps=_COLD_SWEEPS
                )
            else:
                found = _solve_orthogonally(rows.T, right[:, block])
            np.divide(found, peaks, out=solution[:, block])

        parallel_map(solve, blocks(right.shape[1], BLOCK_COLUMNS))
    return solution.reshape(shape)


def _require_finite(*arrays: Floats) -> None:
    if not all(np.isfinite(array).all() for array in arrays):
        raise InputError("The input holds NaN or infinite values; remove or replace them.")


def _cross(rows: Floats, right: Floats) -> Floats:
    parts = (right[:, block] for block in blocks(right.shape[1], _CACHED_COLUMNS))
    return np.hstack(
        [multiply(rows, tile(p.astype(np.float64, copy=False)), p.shape[1]) for p in parts]
    )


def _is_well_conditioned(gram: Floats) -> bool:
    used = gram.diagonal() > 0
    lengths = np.sqrt(gram.diagonal()[used])
    spectrum = np.linalg.eigvalsh(gram[used][:, used] / lengths / lengths[:, None])
    return not used.any() or bool(spectrum[0] * MAX_GRAM_CONDITION > spectrum[-1])


def _solve_orthogonally(left: Floats, right: Floats) -> Floats:
    """Column by column, on A's triangular factor: slower, but it never squares the condition."""
    from scipy.optimize import nnls as lawson_hanson

    q, r = np.linalg.qr(left)
    limit = 100 * left.shape[1]
    return np.array([lawson_hanson(r, b, maxiter=limit)[0] for b in right.T @ q]).T
