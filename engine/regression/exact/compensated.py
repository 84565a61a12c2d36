"""Arithmetic that keeps its rounding errors, in plain doubles.

A pair (high, low) stands for their exact sum. Products use Dekker's splitting, and matrix products
Ozaki's.
"""

import numpy as np

from engine.arrays import Floats

Pair = tuple[Floats, Floats]

EPSILON = float(np.finfo(np.float64).eps)

_DEKKER_SPLITTER = 2.0**27 + 1
# Two factors of this many bits multiply, and add up, within a double's 53.
_LEADING_BITS = 25


def two_sum(a: Floats, b: Floats) -> Pair:
    total = a + b
    from_b = total - a
    error = a - (total - from_b)
    error += b - from_b
    return total, error


def multiply(a: Pair, b: Pair) -> Pair:
    product = a[0] * b[0]
    (a_top, a_rest), (b_top, b_rest) = _halves(a[0]), _halves(b[0])
    error = ((a_top * b_top - product) + a_top * b_rest + a_rest * b_top) + a_rest * b_rest
    return product, error + (a[0] * b[1] + a[1] * b[0])


def power_of_two(sizes: Floats | float) -> Floats:
    """The next one above each size, or 1 for zero. Scaling by it rounds nothing."""
    return np.ldexp(1.0, np.frexp(sizes)[1])


def split(values: Pair, bound: Floats | float) -> Pair:
    """Move all but the leading bits, counted down from `bound`, to the low part.

    BLAS makes no rounding error on a product of two such high parts if it stays within the product
    of their bounds. What rounds is only the products with low parts, millions of times smaller.
    """
    shifter = power_of_two(bound) * (1.5 * 2.0 ** (52 - _LEADING_BITS))
    high = values[0] + shifter
    high -= shifter
    low = values[0] - high
    low += values[1]
    return high, low


def _halves(values: Floats) -> Pair:
    scaled = _DEKKER_SPLITTER * values
    top = scaled - (scaled - values)
    return top, values - top
