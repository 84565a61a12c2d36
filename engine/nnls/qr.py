"""Lawson and Hanson's method on a QR factorisation of the passive columns alone.

It never forms AᵀA, so it loses no digits to it, and its memory follows A's smaller side. Columns
enter by Gram-Schmidt and leave by Givens rotations. The kernels scale columns to unit length.
"""

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.kernels.jit import kernel, vector_kernel
from engine.kernels.threads import blocks, parallel_map, serial_blas

_EPS = float(np.finfo(np.float64).eps)
_TINY = float(np.finfo(np.float64).tiny)
# Reading all of A is the main cost, so each pass keeps a shortlist: the steepest column of each
# run of neighbours. It serves until its best slope, for the residual's size, is this much less.
_RUN = 16
_SHORTEST_LIST = 16
_STALE = 0.5
# A tall A is first reduced to its triangular factor if this many right-hand sides share the cost.
_PROBLEMS_TO_REDUCE = 8
_ENTRIES_PER_VARIABLE = 100
# A thread takes as many right-hand sides at once as make this many cells of A.
_CELLS_PER_TASK = 1 << 20


def solve_qr(left: Floats, lengths: Floats, right: Floats) -> Floats:
    """Minimise ‖AX − B‖ over X ≥ 0, for A = `left` / `lengths` (m × k) and B = `right` (m × n).

    `left` is float64, and `lengths` are its columns', or 1 for a column of zeros. The values are
    the caller's to check, as `nnls` does. Raises `ArithmeticError` if some column of X is
    unfinished after 100k variables have entered.
    """
    (m, k), n = left.shape, right.shape[1]
    noise, q = (8 + m**0.5) * _EPS, None
    if m > 2 * k and n >= max(_PROBLEMS_TO_REDUCE, k / _PROBLEMS_TO_REDUCE):
        with serial_blas():
            q, left = np.linalg.qr(left)
    left, solutions = np.ascontiguousarray(left), np.zeros((n, k))

    def solve(block: slice) -> None:
        targets = np.array(right[:, block].T, np.float64, order="C")
        sizes = np.maximum(np.abs(targets).max(axis=1, keepdims=True), _TINY)
        targets /= sizes
        if not _solve(
            left, 1 / lengths, targets if q is None else targets @ q, noise, solutions[block]
        ):
            raise ArithmeticError("the active-set method did not finish")
        solutions[block] *= sizes

    parallel_map(solve, blocks(n, max(1, _CELLS_PER_TASK // (m * k))))
    return solutions.T


@kernel
def _solve(a: Floats, inverse_norms: Floats, targets: Floats, noise: float, out: Floats) -> bool:
    """Fill each row of `out`, zero so far, with the weights of A's unit columns for a target."""
    m, k = a.shape
    most, listed = min(m, k), min(k, max(_SHORTEST_LIST, k // _RUN))
    # Q has one vector a row, R is packed column by column, and d is Qᵀb.
    q, r = np.empty((most, m)), np.empty(most * (most + 1) // 2)
    d, z, cosines, sines = np.empty(most), np.empty(most), np.empty(most), np.empty(most)
    passive, barred, descent = np.empty(most, np.int64), np.empty(k, np.bool_), np.empty(k)
    shortlist, columns = np.empty(listed, np.int64), np.empty((listed, m))
    for place in range(listed):
        shortlist[place] = -1
    for problem in range(len(targets)):
        residual, x = targets[problem], out[problem]
        length = np.sqrt(_dot(residual, residual))
        rounding, entries, stale = _EPS * length, 0, np.inf
        size = int(np.int64(0))  # for a plain 0, Numba would compile each step a second time
        _bar(passive, size, barred)
        while size < most and length > 4 * rounding:
            place, slope = _steepest(shortlist, columns, barred, residual)
            if slope <= max(stale, noise) * length:
                _project_out(q, size, residual, d)  # or its drift would drown the small slopes
                _list_steepest(a, inverse_norms, residual, barred, descent, shortlist, columns)
                place, slope = _steepest(shortlist, columns, barred, residual)
                if slope <= noise * length:
                    break
                stale = _STALE * slope / length
            barred[shortlist[place]] = True
            if not _append(columns[place], q, r, d, z, size, residual, noise * length, rounding):
                continue
            passive[size] = shortlist[place]
            size += 1
            while True:
                leaving = _walk(r, d, z, passive, size, x)
                if leaving < 0:
                    break
                _remove(leaving, q, r, d, passive, size, residual, cosines, sines)
                size -= 1
            _bar(passive, size, barred)
            length, entries = np.sqrt(_dot(residual, residual)), entries + 1
            if entries > _ENTRIES_PER_VARIABLE * k:
                return False
    return True


@kernel
def _bar(passive: Ints, size: int, barred: Bools) -> None:
    """Only the passive variables may not enter; those refused before get another chance."""
    for j in range(len(barred)):
        barred[j] = False
    for i in range(size):
        barred[passive[i]] = True


@vector_kernel
def _dot(u: Floats, v: Floats) -> float:
    total = 0.0
    for i in range(len(u)):
        total += u[i] * v[i]
    return total


@vector_kernel
def _list_steepest(
    a: Floats,
    inverse_norms: Floats,
    residual: Floats,
    barred: Bools,
    descent: Floats,
    shortlist: Ints,
    columns: Floats,
) -> None:
    """Put the steepest variable of each run in `shortlist`, and its unit column in `columns`."""
    m, k = a.shape
    for j in range(k):
        descent[j] = 0
    for i in range(0, m - 3, 4):
        r0, r1, r2, r3 = residual[i], residual[i + 1], residual[i + 2], residual[i + 3]
        for j in range(k):
            descent[j] += r0 * a[i, j] + r1 * a[i + 1, j] + r2 * a[i + 2, j] + r3 * a[i + 3, j]
    for i in range(m - m % 4, m):
        for j in range(k):
            descent[j] += residual[i] * a[i, j]
    for place in range(len(shortlist)):
        best, steepest = shortlist[place], 0.0
        for j in range(place * k // len(shortlist), (place + 1) * k // len(shortlist)):
            if descent[j] * inverse_norms[j] > steepest and not barred[j]:
                best, steepest = j, descent[j] * inverse_norms[j]
        if best != shortlist[place]:
            shortlist[place] = best
            for i in range(m):
                columns[place, i] = a[i, best] * inverse_norms[best]


@vector_kernel
def _steepest(
    shortlist: Ints, columns: Floats, barred: Bools, residual: Floats
) -> tuple[int, float]:
    """The place in the shortlist whose variable lowers the error fastest, and how fast."""
    best, steepest = 0, 0.0
    for place in range(len(shortlist)):
        if shortlist[place] >= 0 and not barred[shortlist[place]]:
            slope = 0.0
            for i in range(len(residual)):
                slope += columns[place, i] * residual[i]
            if slope > steepest:
                best, steepest = place, slope
    return best, steepest


@vector_kernel
def _project_out(q: Floats, size: int, v: Floats, shares: Floats) -> None:
    """Take from `v` its part along each of Q's first `size` vectors, and add that to `shares`."""
    for j in range(size):
        share = 0.0
        for i in range(len(v)):
            share += q[j, i] * v[i]
        for i in range(len(v)):
            v[i] -= share * q[j, i]
        shares[j] += share


@vector_kernel
def _back_substitute(r: Floats, right: Floats, size: int, z: Floats) -> None:
    for j in range(size):
        z[j] = right[j]
    for j in range(size - 1, -1, -1):
        top = j * (j + 1) // 2
        z[j] = value = z[j] / r[top + j]
        for i in range(j):
            z[i] -= value * r[np.uint64(top + i)]


@kernel
def _append(
    column: Floats,
    q: Floats,
    r: Floats,
    d: Floats,
    z: Floats,
    size: int,
    residual: Floats,
    slope_noise: float,
    least_gain: float,
) -> bool:
    """Add a column to the factorisation, unless what it would gain is only rounding."""
    v, shares = q[size], r[size * (size + 1) // 2 :]
    for i in range(len(v)):
        v[i] = column[i]
    for j in range(size):
        shares[j] = 0
    _project_out(q, size, v, shares)
    if _dot(v, v) < 0.5:  # digits have cancelled, and a second pass restores the right angles
        _project_out(q, size, v, shares)
    # A dependent column looks independent by the rounding of the sum that makes it from the others.
    # Admitted, it would get a weight near 1e15 to fit that noise.
    _back_substitute(r, shares, size, z)
    terms = 1.0
    for j in range(size):
        terms += abs(z[j])
    slope, length = _dot(v, residual), np.sqrt(_dot(v, v))
    if slope <= slope_noise * terms or slope <= least_gain * length:
        return False
    shares[size], d[size] = length, slope / length
    for i in range(len(v)):
        v[i] /= length
        residual[i] -= slope / length * v[i]
    return True


@kernel
def _walk(r: Floats, d: Floats, z: Floats, passive: Ints, size: int, x: Floats) -> int:
    """Move x toward the passive set's minimum. Return the place of what stopped it, or else −1."""
    _back_substitute(r, d, size, z)
    step, leaving = 1.0, -1
    for i in range(size):
        reach = x[passive[i]] / (x[passive[i]] - z[i])
        if z[i] < 0 and reach <= step:
            step, leaving = reach, i
    for i in range(size):
        moved = (1 - step) * x[passive[i]] + step * z[i]
        x[passive[i]] = moved if moved > 0 and i != leaving else 0.0
    return leaving


@vector_kernel
def _remove(
    leaving: int,
    q: Floats,
    r: Floats,
    d: Floats,
    passive: Ints,
    size: int,
    residual: Floats,
    cosines: Floats,
    sines: Floats,
) -> None:
    """Close the gap that a column leaves in R, and rotate R back to a triangle."""
    for j in range(leaving, size - 1):
        old, new = (j + 1) * (j + 2) // 2, j * (j + 1) // 2
        for i in range(leaving):
            r[new + i] = r[old + i]
        upper = r[old + leaving]
        for i in range(leaving, j):
            lower = r[old + i + 1]
            r[new + i] = cosines[i] * upper + sines[i] * lower
            upper = cosines[i] * lower - sines[i] * upper
        lower = r[old + j + 1]
        r[new + j] = length = np.sqrt(upper * upper + lower * lower)
        cosines[j], sines[j] = cosine, sine = upper / length, lower / length
        d[j], d[j + 1] = cosine * d[j] + sine * d[j + 1], cosine * d[j + 1] - sine * d[j]
        for i in range(len(residual)):
            upper, lower = q[j, i], q[j + 1, i]
            q[j, i], q[j + 1, i] = cosine * upper + sine * lower, cosine * lower - sine * upper
        passive[j] = passive[j + 1]
    for i in range(len(residual)):
        residual[i] += d[size - 1] * q[size - 1, i]
