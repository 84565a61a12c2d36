"""Products of a thin factor with a sparse matrix, and entries of a product of two thin factors.

A factor is laid out so that its k values for one row of the matrix fill whole cache lines, and
each stored entry then costs one multiplication a line. Columns are summed in a fixed order, so
the result is the same on any thread count. Nothing is checked, the indices included.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernels.jit import kernel
from engine.kernels.simd import LINE_BYTES, aligned, load_line, store, total
from engine.kernels.threads import share_out

# Fetching a scattered row takes about as long as this many multiplications of a dense product.
GATHER_COST = 4
_1, _2, _3, _4 = map(np.uint64, (1, 2, 3, 4))  # unsigned indices skip the test for a negative one


class Pattern(NamedTuple):
    """The places of a matrix's entries: column j has `rows[starts[j] : starts[j + 1]]`."""

    starts: Ints
    rows: Ints


def interleave(factor: Floats) -> Floats:
    """Copy a k × m factor into slabs × m × width, a line's worth of components to a slab."""
    k, m = factor.shape
    width = LINE_BYTES // factor.itemsize
    slabs = aligned((-(-k // width), m, width), factor.dtype)
    _interleave(factor, slabs)
    return slabs


def multiply(slabs: Floats, k: int, pattern: Pattern, values: Floats) -> Floats:
    """Return `factor @ matrix` (k × n), where `slabs` is `interleave(factor)`."""
    product = np.empty((k, len(pattern.starts) - 1), slabs.dtype)
    _by_columns(partial(_multiply, slabs, *pattern, values, product), pattern, slabs)
    return product


def sample(left: Floats, right: Floats, pattern: Pattern) -> Floats:
    """Return the entries of `leftᵀ @ right` that `pattern` lists. Both come from `interleave`."""
    values = np.zeros(len(pattern.rows), left.dtype)
    _by_columns(partial(_sample, left, right, *pattern, values), pattern, left)
    return values


def _by_columns(work: Callable[[int, int], None], pattern: Pattern, slabs: Floats) -> None:
    """Share out by entries, since a few columns may hold most of them."""
    entries, columns = len(pattern.rows), len(pattern.starts) - 1

    def run(share: slice) -> None:
        bounds = np.array([share.start, share.stop], pattern.starts.dtype)
        begin, end = pattern.starts.searchsorted(bounds).tolist()
        work(begin, columns if share.stop == entries else end)

    share_out(run, entries, GATHER_COST * entries * len(slabs) * slabs.shape[2])


@kernel
def _interleave(factor: Floats, slabs: Floats) -> None:
    k, m = factor.shape
    width = LINE_BYTES // factor.itemsize
    for slab in range(len(slabs)):
        for top in range(0, m, 64):
            bottom = min(top + 64, m)
            if k < (slab + 1) * width:
                slabs[slab, top:bottom] = 0
            for lane in range(min(width, k - slab * width)):
                source = factor[slab * width + lane]
                for i in range(np.uint64(top), np.uint64(bottom)):
                    slabs[slab, i, lane] = source[i]


@kernel
def _multiply(
    slabs: Floats, starts: Ints, rows: Ints, values: Floats, product: Floats, begin: int, end: int
) -> None:
    width = LINE_BYTES // slabs.itemsize
    sums = np.empty((64, width), slabs.dtype)
    for slab in range(len(slabs)):
        factor = slabs[slab]
        for first in range(begin, end, len(sums)):
            count = min(len(sums), end - first)
            for j in range(count):
                at, stop = np.uint64(starts[first + j]), np.uint64(starts[first + j + 1])
                sum0 = sum1 = sum2 = sum3 = load_line(factor, 0) * 0
                while at + _3 < stop:  # four sums, so that none waits for the one before
                    sum0 += load_line(factor, rows[at] * width) * values[at]
                    sum1 += load_line(factor, rows[at + _1] * width) * values[at + _1]
                    sum2 += load_line(factor, rows[at + _2] * width) * values[at + _2]
                    sum3 += load_line(factor, rows[at + _3] * width) * values[at + _3]
                    at += _4
                for rest in range(at, stop):
                    sum0 += load_line(factor, rows[rest] * width) * values[rest]
                store(sums, j * width, (sum0 + sum1) + (sum2 + sum3))
            for lane in range(min(width, len(product) - slab * width)):
                target = product[slab * width + lane, first:]
                for j in range(count):
                    target[j] = sums[j, lane]


@kernel
def _sample(
    left: Floats, right: Floats, starts: Ints, rows: Ints, values: Floats, begin: int, end: int
) -> None:
    width = LINE_BYTES // left.itemsize
    for slab in range(len(left)):
        factor, other = left[slab], right[slab]
        for j in range(begin, end):
            column = load_line(other, j * width)
            for at in range(np.uint64(starts[j]), np.uint64(starts[j + 1])):
                values[at] += total(load_line(factor, rows[at] * width) * column)
