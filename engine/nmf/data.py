"""What `factorize` accepts, checked once: dense, sparse and masked matrices, and DataFrames."""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from engine.arrays import Bools, Floats
from engine.checks import finite_range, real_array
from engine.errors import InputError

if TYPE_CHECKING:  # SciPy's sparse package is slow to import, and dense data does without it
    from scipy.sparse import csc_array, csr_array

Sparse: TypeAlias = "csr_array[Any] | csc_array[Any]"
Values: TypeAlias = "Floats | Sparse"


@dataclass(frozen=True, eq=False)
class Data:
    """A non-negative matrix. `values` is zero at the `blanks`, the cells that are not known."""

    values: Values
    largest: float
    blanks: Sparse | None = None
    frame: Any = None  # the DataFrame that it came from, for its labels

    @property
    def shape(self) -> tuple[int, int]:
        m, n = self.values.shape
        return m, n

    @property
    def known(self) -> int:
        """How many cells are not blank."""
        return self.shape[0] * self.shape[1] - (0 if self.blanks is None else self.blanks.nnz)

    def scaled(self, exponent: int, dtype: type[np.floating[Any]] | None = None) -> Data:
        """The matrix times 2 ** `exponent`, which is exact, and then as `dtype`."""
        if not exponent and dtype in (None, self.values.dtype):
            return self

        def convert(entries: Floats) -> Floats:
            result = np.empty_like(entries, dtype)
            if exponent:
                return np.asarray(np.ldexp(entries, exponent, out=result))
            result[...] = entries
            return result

        old = self.values
        values = convert(old) if isinstance(old, np.ndarray) else _holding(old, convert(old.data))
        return replace(self, values=values, largest=float(np.ldexp(self.largest, exponent)))


def checked(matrix: Any, name: str) -> Data:
    """Check a user's matrix, which is never changed. Masked cells and a DataFrame's NaN are blank.

    Raises `InputError` unless it has two dimensions and a known cell, and is finite and
    non-negative.
    """
    if isinstance(matrix, Data):
        return matrix
    if hasattr(matrix, "tocsr"):
        return _checked_sparse(matrix, name)
    frame = blank = None
    if (pandas := sys.modules.get("pandas")) and isinstance(matrix, pandas.DataFrame):
        frame = matrix
        if frame.size and all(getattr(kind, "fill_value", 1) == 0 for kind in frame.dtypes):
            return replace(_checked_sparse(frame.sparse.to_coo(), name), frame=frame)
        blank = frame.isna().to_numpy(bool)
        matrix = frame.to_numpy()
    elif isinstance(matrix, np.ma.MaskedArray):
        matrix, blank = matrix.data, np.ma.getmaskarray(matrix)
    if blank is None or not blank.any():
        return Data(*checked_dense(matrix, name), frame=frame)
    if blank.all():
        raise InputError("{name} has only missing cells; give it some values.", name=name)
    matrix = np.array(matrix)
    matrix[blank] = 0
    return Data(*checked_dense(matrix, name), _pattern(blank), frame)


def checked_dense(matrix: Any, name: str) -> tuple[Floats, float]:
    """A matrix with every cell known, and its largest entry."""
    values = real_array(matrix, name)
    _check_shape(values.shape, name)
    return values, _largest(values, name)


def dense(values: Values) -> Floats:
    return values if isinstance(values, np.ndarray) else values.toarray()


def _checked_sparse(matrix: Any, name: str) -> Data:
    from scipy.sparse import csc_array, csr_array

    _check_shape(matrix.shape, name)
    values: Sparse = csc_array(matrix) if matrix.format == "csc" else csr_array(matrix)
    try:
        values.check_format()  # the kernels trust its indices
    except ValueError as error:
        raise InputError(f"{name} is a damaged sparse matrix ({error}); build it again.") from None
    values = _holding(values, real_array(values.data, name))
    if not values.has_canonical_format:
        values = values.copy()
        values.sum_duplicates()
    if not np.isfinite(values.data).all():
        row = values.tocoo().row[~np.isfinite(values.data)].min() + 1
        raise InputError(
            "{name} is missing or infinite in row {row:,}; mend or drop that row.",
            name=name,
            row=row,
        )
    return Data(values, _largest(values.data, name))


def _holding(matrix: Sparse, entries: Floats) -> Sparse:
    return type(matrix)((entries, matrix.indices, matrix.indptr), shape=matrix.shape)


def _pattern(blank: Bools) -> Sparse:
    from scipy.sparse import csr_array

    return csr_array(blank)


def _check_shape(shape: tuple[int, ...], name: str) -> None:
    if len(shape) != 2 or 0 in shape:
        raise InputError(f"{name} has shape {shape}; pass a matrix that is not empty.")


def _largest(entries: Floats, name: str) -> float:
    low, high = finite_range(entries, name)
    if low < 0:
        raise InputError(
            f"{name} has negative values, down to {low:g}; shift or clip them to zero."
        )
    return high
