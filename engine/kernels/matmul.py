"""Products of a thin factor with a wide matrix that is laid out for them once.

BLAS rearranges the wide matrix on every call, which for a thin factor costs more than the
arithmetic. Each entry is summed in a fixed order, so the result is the same on any thread count.
"""

import numpy as np

from engine.arrays import Floats
from engine.kernels.jit import kernel
from engine.kernels.simd import LANE_BYTES, aligned, load, store
from engine.kernels.threads import share_out

_ROWS_AT_ONCE = 5
_DEPTH = 128  # rows of a tile that stay in the first-level cache


def tile(matrix: Floats) -> Floats:
    """Cut an m × n matrix into upright strips one vector wide: strips × m × lanes, zero-padded."""
    m, n = matrix.shape
    width = LANE_BYTES // matrix.itemsize
    tiles = aligned((-(-n // width), m, width), matrix.dtype)
    tiles[-1] = 0
    by_rows = abs(matrix.strides[1]) <= abs(matrix.strides[0])
    _fill(matrix if by_rows else matrix.T, by_rows, tiles)
    return tiles


def multiply(factor: Floats, tiles: Floats, columns: int) -> Floats:
    """`factor @ matrix`, for a C-contiguous factor and a tiled matrix with that many columns."""
    product = np.empty((len(factor), columns), factor.dtype)

    def fill(strips: slice) -> None:
        sums = aligned((len(factor) + _ROWS_AT_ONCE, tiles.shape[2]), factor.dtype)
        _multiply(factor, tiles, strips.start, strips.stop, sums, product)

    share_out(fill, len(tiles), len(factor) * tiles.size)
    return product


@kernel
def _fill(source: Floats, by_rows: bool, tiles: Floats) -> None:
    width = LANE_BYTES // source.itemsize
    rows, columns = source.shape
    if by_rows:
        for top in range(0, rows, 8):
            for strip in range(len(tiles)):
                first = strip * width
                for i in range(top, min(top + 8, rows)):
                    for lane in range(min(width, columns - first)):
                        tiles[strip, i, lane] = source[i, np.uint64(first + lane)]
    else:
        for strip in range(len(tiles)):
            first = strip * width
            for j in range(columns):
                for lane in range(min(width, rows - first)):
                    tiles[strip, j, lane] = source[np.uint64(first + lane), j]


@kernel
def _multiply(
    factor: Floats, tiles: Floats, begin: int, end: int, sums: Floats, product: Floats
) -> None:
    k, n = product.shape
    _, m, width = tiles.shape
    for strip in range(begin, end):
        for i in range(len(sums)):
            store(sums, i * width, 0)
        for top in range(0, m, _DEPTH):
            for i in range(0, k, _ROWS_AT_ONCE):
                # Past the last row, that row is summed again and thrown away.
                i1, i2, i3, i4 = (
                    min(i + 1, k - 1),
                    min(i + 2, k - 1),
                    min(i + 3, k - 1),
                    min(i + 4, k - 1),
                )
                sum0 = sum1 = sum2 = sum3 = sum4 = load(tiles, 0) * 0
                for j in range(np.uint64(top), np.uint64(min(top + _DEPTH, m))):
                    row = load(tiles, (strip * m + np.int64(j)) * width)
                    sum0 += row * factor[i, j]
                    sum1 += row * factor[i1, j]
                    sum2 += row * factor[i2, j]
                    sum3 += row * factor[i3, j]
                    sum4 += row * factor[i4, j]
                at = i * width
                for part in (sum0, sum1, sum2, sum3, sum4):
                    store(sums, at, load(sums, at) + part)
                    at += width
        first = strip * width
        for i in range(k):
            if first + width <= n:
                store(product, i * n + first, load(sums, i * width))
            else:
                for lane in range(n - first):
                    product[i, first + lane] = sums[i, lane]
