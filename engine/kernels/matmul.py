"""Products of a thin factor with a wide matrix that is packed for them once.

BLAS packs the wide matrix on every call, which for a thin factor costs more than the
arithmetic. Each entry is summed in a fixed order, so the result is the same on any thread count.
"""

import numpy as np

from engine.arrays import Floats
from engine.kernels.jit import kernel
from engine.kernels.simd import VECTOR_BYTES, aligned, load, store
from engine.kernels.threads import share_out

_ROWS_AT_ONCE = 5
_BLOCK_ROWS = 128  # rows of a panel that stay in the first-level cache


def pack(matrix: Floats) -> Floats:
    """Copy a non-empty m × n matrix, in any layout, into the form that `multiply` reads.

    The result is panels × m × width: each panel holds as many columns as fill one SIMD vector,
    and the last is padded with zeros.
    """
    m, n = matrix.shape
    width = VECTOR_BYTES // matrix.itemsize
    panels = aligned((-(-n // width), m, width), matrix.dtype)
    panels[-1] = 0
    by_rows = abs(matrix.strides[1]) <= abs(matrix.strides[0])
    _pack(matrix if by_rows else matrix.T, by_rows, panels)
    return panels


def multiply(factor: Floats, panels: Floats, columns: int) -> Floats:
    """Return `factor @ matrix` (k × n), where `panels` is `pack(matrix)` and `columns` is n.

    `factor` (k × m) must be C-contiguous and of the matrix's dtype. Nothing is checked.
    """
    product = np.empty((len(factor), columns), factor.dtype)

    def fill(run: slice) -> None:
        sums = aligned((len(factor) + _ROWS_AT_ONCE, panels.shape[2]), factor.dtype)
        _multiply(factor, panels, run.start, run.stop, sums, product)

    share_out(fill, len(panels), len(factor) * panels.size)
    return product


@kernel
def _pack(source: Floats, by_rows: bool, panels: Floats) -> None:
    width = VECTOR_BYTES // source.itemsize
    rows, columns = source.shape
    if by_rows:
        for top in range(0, rows, 8):
            for panel in range(len(panels)):
                first = panel * width
                for i in range(top, min(top + 8, rows)):
                    for lane in range(min(width, columns - first)):
                        panels[panel, i, lane] = source[i, np.uint64(first + lane)]
    else:
        for panel in range(len(panels)):
            first = panel * width
            for j in range(columns):
                for lane in range(min(width, rows - first)):
                    panels[panel, j, lane] = source[np.uint64(first + lane), j]


@kernel
def _multiply(
    factor: Floats, panels: Floats, begin: int, end: int, sums: Floats, product: Floats
) -> None:
    k, n = product.shape
    _, m, width = panels.shape
    for panel in range(begin, end):
        for i in range(len(sums)):
            store(sums, i * width, 0)
        for top in range(0, m, _BLOCK_ROWS):
            for i in range(0, k, _ROWS_AT_ONCE):
                # Past the last row, that row is summed again and thrown away.
                i1, i2, i3, i4 = (
                    min(i + 1, k - 1),
                    min(i + 2, k - 1),
                    min(i + 3, k - 1),
                    min(i + 4, k - 1),
                )
                sum0 = sum1 = sum2 = sum3 = sum4 = load(panels, 0) * 0
                for j in range(np.uint64(top), np.uint64(min(top + _BLOCK_ROWS, m))):
                    row = load(panels, (panel * m + np.int64(j)) * width)
                    sum0 += row * factor[i, j]
                    sum1 += row * factor[i1, j]
                    sum2 += row * factor[i2, j]
                    sum3 += row * factor[i3, j]
                    sum4 += row * factor[i4, j]
                at = i * width
                for part in (sum0, sum1, sum2, sum3, sum4):
                    store(sums, at, load(sums, at) + part)
                    at += width
        first = panel * width
        for i in range(k):
            if first + width <= n:
                store(product, i * n + first, load(sums, i * width))
            else:
                for lane in range(n - first):
                    product[i, first + lane] = sums[i, lane]
