"""Exact non-negative least squares from AᵀA and AᵀB alone."""

import numpy as np

from engine.arrays import Floats
from engine.kernels.simd import aligned
from engine.kernels.threads import blocks, parallel_map
from engine.nnls import active_set
from engine.nnls.coordinate import coordinate_descent, kernel_arrays

# Problems solved together: enough to share factorisations, few enough to stay in the cache.
BLOCK_COLUMNS = 1536
# Damping lifts the smallest eigenvalue of the unit-diagonal G to this power of the precision.
_LEAST_EIGENVALUE_POWER = 2 / 3


def solve_gram(
    gram: Floats, cross: Floats, start: Floats, *, block_pivoting: bool = False, sweeps: int = 12
) -> Floats:
    """Minimise ½xᵀGx − cᵀx over x ≥ 0 for each column c of `cross`.

    Where G is singular to working precision, a small proximal term, damping · ‖x − guess‖², picks
    one of the equally good answers. The objective still ends no higher than at `start`.

    Parameters
    ----------
    gram : array of shape (k, k)
        G = AᵀA.
    cross : array of shape (k, n)
        AᵀB, one problem a column.
    start : array of shape (k, n)
        A non-negative first guess. It is not changed.
    block_pivoting : bool, default False
        Exchange all violating variables at once, instead of following the active-set rule.
    sweeps : int, default 12
        Sweeps of coordinate descent that first guess which variables end above zero. Each costs
        a small part of a factorisation.

    Returns
    -------
    array of shape (k, n)
        The minimisers: float32 if all three arrays are, and float64 otherwise.

    Raises
    ------
    InputError
        If the shapes do not match. The values are the caller's to check, as `nnls` does.
    ArithmeticError
        If the active-set method has not finished after 30k + 100 rounds.
    """
    gram, cross, start = kernel_arrays(gram, cross, start)
    k, n = cross.shape
    guess = coordinate_descent(gram, cross, start, sweeps)
    norms = np.sqrt(gram.diagonal().astype(np.float64))
    scale = np.divide(1, norms, out=np.zeros(k), where=norms > 0)
    normalised = np.zeros((k + -k % 4, k))
    normalised[:k] = gram * scale * scale[:, None]
    np.fill_diagonal(normalised, 1)
    least_eigenvalue = float(np.finfo(gram.dtype).eps) ** _LEAST_EIGENVALUE_POWER
    damping = max(0.0, least_eigenvalue - np.linalg.eigvalsh(normalised[:k])[0])
    normalised /= 1 + damping
    np.fill_diagonal(normalised, 1)

    def finish(block: slice) -> None:
        factor = aligned((k * (k + 3) // 2, active_set.WIDTH), normalised.dtype)
        work = aligned((3, len(normalised), active_set.WIDTH), normalised.dtype)
        x = np.multiply(guess[:, block].T, norms, order="C")
        c = np.multiply(cross[:, block].T, scale / (1 + damping), order="C")
        if damping:
            c += damping / (1 + damping) * x
        if active_set.solve(normalised, c, x, block_pivoting, factor, work):
            raise ArithmeticError("the active-set method did not finish")
        np.multiply(x.T, scale[:, None], out=guess[:, block])

    parallel_map(finish, blocks(n, BLOCK_COLUMNS))
    return guess
