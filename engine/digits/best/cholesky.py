"""The normal equation for thousands of unknowns, given its Gram matrix."""

from functools import partial

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.kernels.threads import blocks, parallel_map, serial_blas
from engine.progress import Progress, silent
from engine.regression.triangles import inverse

_PANEL_ROWS = 256
_TILE_COLUMNS = 512


def solve_gram(
    gram: Floats, moments: Floats, ridge: float | Floats = 0.0, progress: Progress = silent
) -> Floats:
    """Solve (gram + ridge · I) θ = moments by Cholesky, in their own precision.

    For callers that form the Gram matrix themselves, with any number of targets. Only its upper
    triangle is read, and it is overwritten. The work is cut into matrix products because SciPy's
    one call holds the GIL, which would stall every visitor, and cannot be stopped.
    """
    gram[np.diag_indices_from(gram)] += ridge
    panels = blocks(len(gram), _PANEL_ROWS)
    solution = moments.copy()
    inverses = []
    with serial_blas():
        for rows in panels:
            progress(rows.start / len(gram), "Solving the normal equation")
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
        return inverse(np.linalg.cholesky(block, upper=True))
    except np.linalg.LinAlgError:
        raise InputError("The features are dependent; use a larger ridge penalty.") from None


def _factor_tile(gram: Floats, rows: slice, corner: Floats, first: int) -> None:
    """Turn one tile right of the diagonal into its part of R, where RᵀR is the Gram matrix."""
    columns, done = slice(first, first + _TILE_COLUMNS), gram[: rows.start]
    gram[rows, columns] = corner.T @ (gram[rows, columns] - done[:, rows].T @ done[:, columns])
