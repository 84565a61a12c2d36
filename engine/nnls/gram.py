"""Exact non-negative least squares from AᵀA and AᵀB alone."""

import numpy as np

from engine.arrays import Floats
from engine.kernels.simd import aligned
from engine.kernels.threads import blocks, parallel_map
from engine.nnls import pivoting
from engine.nnls.coordinate import descend

# Problems solved together: enough to share factorisations, few enough to stay in the cache.
BLOCK_COLUMNS = 1536


def solve_gram(
    gram: Floats, cross: Floats, start: Floats, *, block_pivoting: bool = False, sweeps: int = 12
) -> Floats:
    """Minimise ½xᵀGx − cᵀx over x ≥ 0 for each column c of `cross` (k × n), from `start`.

    A sweep of coordinate descent costs a small part of a factorisation, so `sweeps` of them first
    guess which variables end above zero. Where G is singular to working precision, a slight pull
    toward that guess picks one of the equally good answers.
    """
    k, n = cross.shape
    guess = descend(gram, cross, start, sweeps)
    lengths = np.sqrt(gram.diagonal().astype(np.float64))
    scale = np.divide(1, lengths, out=np.zeros(k), where=lengths > 0)
    unit = np.zeros((k + -k % 4, k))
    unit[:k] = gram * scale * scale[:, None]
    np.fill_diagonal(unit, 1)
    pull = max(0.0, float(np.finfo(gram.dtype).eps) ** (2 / 3) - np.linalg.eigvalsh(unit[:k])[0])
    unit /= 1 + pull
    np.fill_diagonal(unit, 1)

    def finish(block: slice) -> None:
        factor = aligned((k * (k + 3) // 2, pivoting.WIDTH), unit.dtype)
        tiles = aligned((3, len(unit), pivoting.WIDTH), unit.dtype)
        x = np.multiply(guess[:, block].T, lengths, order="C")
        c = np.multiply(cross[:, block].T, scale / (1 + pull), order="C")
        if pull:
            c += pull / (1 + pull) * x
        if pivoting.solve(unit, c, x, block_pivoting, factor, tiles):
            raise ArithmeticError("the active-set method did not finish")
        np.multiply(x.T, scale[:, None], out=guess[:, block])

    parallel_map(finish, blocks(n, BLOCK_COLUMNS))
    return guess
