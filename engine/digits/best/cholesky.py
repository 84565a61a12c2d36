"""The normal equation for thousands of unknowns, given its Gram matrix."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import finite_range, real_array
from engine.errors import InputError
from engine.kernels.threads import blocks, parallel_map, serial_blas
from engine.messages import message
from engine.progress import Progress, silent
from engine.regression.exact.factorisation import triangular_inverse

_PANEL_ROWS = 256
_TILE_COLUMNS = 512


def solve_gram(
    gram: ArrayLike, moments: ArrayLike, ridge: float | Floats = 0.0, progress: Progress = silent
) -> Floats:
    """Solve (gram + ridge · I) θ = moments by Cholesky's factorisation.

    The work is cut into matrix products because SciPy's one call holds the GIL, which would stall
    every visitor, and cannot be stopped.

    Parameters
    ----------
    gram
        n × n. Only its upper triangle is read. A float32 or float64 array is overwritten.
    moments
        n, or n × targets.
    ridge
        One penalty, or one for each row.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    θ, shaped as `moments`: float32 if both arrays are, and otherwise float64.

    Raises
    ------
    InputError
        If the shapes differ, a moment is not finite, or the matrix is not positive definite.
    """
    gram, moments = real_array(gram, "gram"), real_array(moments, "moments")
    finite_range(moments, "moments")
    if moments.ndim not in (1, 2) or gram.shape != (len(moments), len(moments)):
        raise InputError(
            f"gram has shape {gram.shape} and moments {moments.shape}; "
            "give a square matrix, and moments with as many rows."
        )
    gram[np.diag_indices_from(gram)] += ridge
    panels = blocks(len(gram), _PANEL_ROWS)
    solution = moments.astype(np.result_type(gram, moments), order="C")
    inverses = []
    with serial_blas():
        for rows in panels:
            progress(rows.start / len(gram), message("Solving the normal equation"))
            above = gram[: rows.start, rows]
            corner = _inverse_factor(gram[rows, rows] - above.T @ above)
            tiles = range(rows.stop, len(gram), _TILE_COLUMNS)
            parallel_map(partial(_factor_tile, gram, rows, corner), tiles)
            solution[rows] = corner.T @ (solution[rows] - above.T @ solution[: rows.start])
            inverses.append(corner)
        for rows, corner in zip(panels[::-1], inverses[::-1], strict=True):
            below = slice(rows.stop, None)
            solution[rows] = corner @ (solution[rows] - gram[rows, below] @ solution[below])
    return solution


def _inverse_factor(block: Floats) -> Floats:
    try:
        return triangular_inverse(np.linalg.cholesky(block, upper=True))
    except np.linalg.LinAlgError:
        raise InputError("The features are dependent; use a larger ridge penalty.") from None


def _factor_tile(gram: Floats, rows: slice, corner: Floats, first: int) -> None:
    """Turn one tile right of the diagonal into its part of R, where RᵀR is the Gram matrix."""
    columns, done = slice(first, first + _TILE_COLUMNS), gram[: rows.start]
    gram[rows, columns] = corner.T @ (gram[rows, columns] - done[:, rows].T @ done[:, columns])
