"""Exact non-negative least squares from AᵀA and AᵀB alone."""

import numpy as np

from engine.arrays import Floats
from engine.kernels.simd import aligned
from engine.kernels.threads import blocks, parallel_map
from engine.nnls import active_set
from engine.nnls.coordinate import coordinate_descent, kernel_arrays

# Problems solved together: enough to share factorisations, few enough to stay in the cache.
BLOCK_COLUMNS = 1536
# Sweeps of coordinate descent for a first guess where there may be no good start.
COLD_SWEEPS = 16
# Damping lifts the smallest eigenvalue of the unit-diagonal G to this power of the precision.
_LEAST_EIGENVALUE_POWER = 2 / 3
NO_RECORD = np.empty((0, 3, 0))


class UnitGram:
    """G as the active-set kernel needs it: with a unit diagonal, and damped if it is singular."""

    def __init__(self, gram: Floats) -> None:
        k = len(gram)
        self.norms = np.sqrt(gram.diagonal().astype(np.float64))
        self.scale = np.divide(1, self.norms, out=np.zeros(k), where=self.norms > 0)
        self.matrix = np.zeros((k + -k % 4, k))
        self.matrix[:k] = gram * self.scale * self.scale[:, None]
        np.fill_diagonal(self.matrix, 1)
        least_eigenvalue = float(np.finfo(gram.dtype).eps) ** _LEAST_EIGENVALUE_POWER
        self.damping = max(0.0, least_eigenvalue - np.linalg.eigvalsh(self.matrix[:k])[0])
        self.matrix /= 1 + self.damping
        np.fill_diagonal(self.matrix, 1)

    def scaled(self, cross: Floats, guess: Floats) -> tuple[Floats, Floats]:
        """The kernel's c and x, one problem a row. Its x times `scale` is the caller's again."""
        x = np.multiply(guess.T, self.norms, order="C")
        c = np.multiply(cross.T, self.scale / (1 + self.damping), order="C")
        if self.damping:
            c += self.damping / (1 + self.damping) * x
        return c, x

    def scratch(self) -> tuple[Floats, Floats]:
        """The kernel's `factor` and `work`."""
        (padded, k), dtype = self.matrix.shape, self.matrix.dtype
        factor = aligned((k * (k + 3) // 2, active_set.WIDTH), dtype)
        return factor, aligned((3, padded, active_set.WIDTH), dtype)

    def solve(
        self, c: Floats, x: Floats, rule: int, share: bool = True, record: Floats = NO_RECORD
    ) -> int:
        """Run `active_set.solve`, which changes `x`, and return its count of factorisations."""
        factorisations = active_set.solve(self.matrix, c, x, rule, share, *self.scratch(), record)
        if factorisations < 0:
            raise ArithmeticError("the active-set method did not finish")
        return factorisations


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
    guess = coordinate_descent(gram, cross, start, sweeps)
    unit = UnitGram(gram)
    rule = active_set.BLOCK_PIVOTING if block_pivoting else active_set.ALL_ENTER

    def finish(block: slice) -> None:
        c, x = unit.scaled(cross[:, block], guess[:, block])
        unit.solve(c, x, rule)
        np.multiply(x.T, unit.scale[:, None], out=guess[:, block])

    parallel_map(finish, blocks(cross.shape[1], BLOCK_COLUMNS))
    return guess
