"""How much arithmetic an iteration of each NMF solver takes, from the sizes alone."""

import math


def multiplications(method: str, m: int, n: int, k: int) -> float:
    """Estimate the multiplications in one iteration of `method` on an m × n matrix.

    Every solver forms WᵀA, AHᵀ, WᵀW and HHᵀ. They differ in what they then spend on each column of
    H and each row of W.
    """
    products = 2 * m * n * k + (m + n) * k**2
    return products + n * _update(method, m, k) + m * _update(method, n, k)


def _update(method: str, depth: int, k: int) -> float:
    """In passes over the k × k Gram matrix. A solver that is not listed counts as one pass."""
    # Twelve sweeps that guess the passive set, a Cholesky factor, its solves and the check.
    exact = 12 + k / 6 + 2
    hals = min(1 + math.isqrt(depth // k), 20)
    # Armijo's rule tries about two lengths for each of ten steps.
    passes = {"anls": exact, "bpp": exact, "hals": hals, "pg": 21}
    return passes.get(method, 1) * k**2
