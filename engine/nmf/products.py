"""All that differs between dense and sparse data: the product with a factor, and the residual."""

import numpy as np

from engine.arrays import Floats
from engine.kernels import matmul, sparse
from engine.kernels.threads import blocks
from engine.nmf.data import Sparse, Values

_BLOCK_ENTRIES = 1 << 18
_CALL_COST = 500_000  # what a sparse product costs however small, in cells of a dense one


class Cells:
    """Some cells of an m × n matrix, column by column."""

    def __init__(self, matrix: Sparse) -> None:
        self.matrix = matrix.tocsc()
        self.pattern = sparse.Pattern(self.matrix.indptr, self.matrix.indices)

    def fitted(self, fixed: Floats, x: Floats) -> Floats:
        """`fixedᵀ @ x` in these cells."""
        return sparse.sample(sparse.interleave(fixed), sparse.interleave(x), self.pattern)

    def fitted_cross(self, fixed: Floats, x: Floats) -> Floats:
        """`fixed` times the matrix that is `fixedᵀ @ x` in these cells and zero elsewhere."""
        slabs = sparse.interleave(fixed)
        values = sparse.sample(slabs, sparse.interleave(x), self.pattern)
        return sparse.multiply(slabs, len(fixed), self.pattern, values)


class DenseProducts:
    """`depth` is what an entry of `cross` costs, in multiplications."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self.depth = len(values)
        self._panels = matmul.pack(values)

    def cross(self, fixed: Floats) -> Floats:
        return matmul.multiply(fixed, self._panels, self.values.shape[1])

    def squared_norm(self) -> float:
        flat = self._panels.reshape(-1, self._panels[0].size)
        return float(np.vecdot(flat, flat).sum(dtype=np.float64))

    def squared_residual(self, fixed: Floats, x: Floats, blanks: Cells | None) -> float:
        """From the residual itself, a block of columns at a time."""
        m, n = self.values.shape
        total = 0.0
        for block in blocks(n, max(_BLOCK_ENTRIES // m, 16)):
            residual = fixed.T @ x[:, block] - self.values[:, block]
            if blanks:
                residual[blanks.matrix[:, block].toarray()] = 0
            total += float(np.vecdot(residual, residual).sum(dtype=np.float64))
        return total


class SparseProducts:
    """As `DenseProducts`, in time and memory that follow the stored entries."""

    def __init__(self, values: Sparse) -> None:
        self._stored = Cells(values)
        self.values = self._stored.matrix
        m, n = values.shape
        self.depth = min((sparse.GATHER_COST * values.nnz + _CALL_COST) // n, m)

    def cross(self, fixed: Floats) -> Floats:
        slabs = sparse.interleave(fixed)
        return sparse.multiply(slabs, len(fixed), self._stored.pattern, self.values.data)

    def squared_norm(self) -> float:
        return sum_of_squares(self.values.data)

    def squared_residual(self, fixed: Floats, x: Floats, blanks: Cells | None) -> float:
        """In double precision. The zeros' share is a difference, good to about 1e-16 ‖A‖²."""
        fixed, x = fixed.astype(np.float64), x.astype(np.float64)
        fitted = self._stored.fitted(fixed, x)
        on_zeros = float(np.vdot(fixed @ fixed.T, x @ x.T)) - sum_of_squares(fitted)
        if blanks:
            on_zeros -= sum_of_squares(blanks.fitted(fixed, x))
        return sum_of_squares(fitted - self.values.data) + max(on_zeros, 0)


def products(values: Values) -> DenseProducts | SparseProducts:
    return DenseProducts(values) if isinstance(values, np.ndarray) else SparseProducts(values)


def sum_of_squares(values: Floats) -> float:
    """Summed in double precision."""
    values = values.astype(np.float64, copy=False)
    return float(np.vdot(values, values))
