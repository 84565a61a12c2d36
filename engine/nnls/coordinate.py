"""Coordinate descent on the Gram form: the HALS update, and the exact solvers' first guess."""

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.kernels.jit import kernel
from engine.kernels.simd import VECTOR_BYTES, aligned, load, maximum, store
from engine.kernels.threads import share_out

_ROWS_AT_ONCE = 4
_SINGLE, _DOUBLE = np.dtype(np.float32), np.dtype(np.float64)


def kernel_arrays(gram: Floats, cross: Floats, start: Floats) -> tuple[Floats, Floats, Floats]:
    """Return a problem in Gram form as the kernels need it, copying only where needed.

    The arrays come back C-contiguous, as float32 if all three were and as float64 otherwise.
    Raises `InputError` unless they are k × k, k × n and k × n, since kernels check no bounds.
    """
    if cross.ndim != 2 or gram.shape != (len(cross), len(cross)) or start.shape != cross.shape:
        raise InputError(
            f"gram, cross and start have shapes {gram.shape}, {cross.shape} and {start.shape}; "
            "pass k × k, k × n and k × n."
        )
    dtype = _SINGLE if gram.dtype == cross.dtype == start.dtype == _SINGLE else _DOUBLE
    return (
        np.ascontiguousarray(gram, dtype),
        np.ascontiguousarray(cross, dtype),
        np.ascontiguousarray(start, dtype),
    )


def coordinate_descent(gram: Floats, cross: Floats, start: Floats, sweeps: int) -> Floats:
    """Lower ½xᵀGx − cᵀx over x ≥ 0 for each column c of `cross`, by cyclic coordinate descent.

    Parameters
    ----------
    gram : array of shape (k, k)
        G = AᵀA. A variable whose diagonal entry is zero keeps its starting value.
    cross : array of shape (k, n)
        AᵀB, one problem a column.
    start : array of shape (k, n)
        The non-negative point to start from. It is not changed.
    sweeps : int
        How many times each variable is set to its best value, given the others.

    Returns
    -------
    array of shape (k, n)
        The point reached: float32 if all three arrays are, and float64 otherwise.

    Raises
    ------
    InputError
        If the shapes do not match. The values are the caller's to check.
    """
    gram, cross, start = kernel_arrays(gram, cross, start)
    result = np.empty_like(start)
    k, n = cross.shape
    padded = k + -k % _ROWS_AT_ONCE

    def sweep(columns: slice) -> None:
        work = aligned((2, padded, VECTOR_BYTES // gram.itemsize), gram.dtype)
        work.fill(0)
        _sweep(gram, cross, start, sweeps, columns.start, columns.stop, work, result)

    share_out(sweep, n, sweeps * k * k * n)
    return result


@kernel
def _sweep(
    gram: Floats,
    cross: Floats,
    start: Floats,
    sweeps: int,
    begin: int,
    end: int,
    work: Floats,
    result: Floats,
) -> None:
    k, n = cross.shape
    x, c = work[0], work[1]
    padded, width = x.shape
    coupling, inverse = np.zeros((padded, padded), gram.dtype), np.zeros(padded, gram.dtype)
    for i in range(k):
        inverse[i] = 1 / gram[i, i] if gram[i, i] > 0 else 0
        for j in range(k):
            coupling[i, j] = gram[i, j] * inverse[i]
    for first in range(begin, end, width):
        used = min(width, end - first)
        for i in range(k):
            if used == width:
                store(x, i * width, load(start, i * n + first))
                store(c, i * width, load(cross, i * n + first) * inverse[i])
            else:
                for lane in range(used):
                    x[i, lane] = start[i, first + lane]
                    c[i, lane] = cross[i, first + lane] * inverse[i]
        for _ in range(sweeps):
            for i in range(0, k, _ROWS_AT_ONCE):
                at0, at1, at2, at3 = i * width, (i + 1) * width, (i + 2) * width, (i + 3) * width
                step0, step1, step2, step3 = load(c, at0), load(c, at1), load(c, at2), load(c, at3)
                for j in range(k):
                    row = load(x, j * width)
                    step0 -= row * coupling[i, j]
                    step1 -= row * coupling[i + 1, j]
                    step2 -= row * coupling[i + 2, j]
                    step3 -= row * coupling[i + 3, j]
                # The four steps were found together, so each is corrected for those before it.
                step0 = maximum(step0, 0 - load(x, at0))
                step1 -= step0 * coupling[i + 1, i]
                step1 = maximum(step1, 0 - load(x, at1))
                step2 = step2 - step0 * coupling[i + 2, i] - step1 * coupling[i + 2, i + 1]
                step2 = maximum(step2, 0 - load(x, at2))
                step3 = step3 - step0 * coupling[i + 3, i] - step1 * coupling[i + 3, i + 1]
                step3 = maximum(step3 - step2 * coupling[i + 3, i + 2], 0 - load(x, at3))
                store(x, at0, load(x, at0) + step0)
                store(x, at1, load(x, at1) + step1)
                store(x, at2, load(x, at2) + step2)
                store(x, at3, load(x, at3) + step3)
        for i in range(k):
            if used == width:
                store(result, i * n + first, load(x, i * width))
            else:
                for lane in range(used):
                    result[i, first + lane] = x[i, lane]
