"""`factorize`: checks the input, runs the loop, and decides when it is done."""

import time
from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import real_array, whole_number
from engine.errors import InputError
from engine.kernels.threads import serial_blas
from engine.nmf.loop import iterate
from engine.nmf.methods import METHODS
from engine.nmf.problem import Problem
from engine.nmf.result import Factorization
from engine.nmf.starts import STARTS
from engine.nmf.stopping import Stopping
from engine.progress import Progress, silent

TOLERANCE = 1e-3
# Data whose largest entry is within this many powers of two of 1 has squares that fit float32.
_SAFE_EXPONENT = 20


def factorize(
    A: ArrayLike,
    k: int,
    method: str = "anls",
    seed: int = 0,
    *,
    start: str | tuple[ArrayLike, ArrayLike] = "random",
    max_iterations: int = 500,
    target_error: float | None = None,
    tolerance: float | None = None,
    extrapolate: bool | None = None,
    max_seconds: float = np.inf,
    snapshots: Collection[int] = (),
    progress: Progress = silent,
) -> Factorization:
    """Find W ≥ 0 (m × k) and H ≥ 0 (k × n) that make ‖A − WH‖ small, for A ≥ 0 (m × n).

    `start` is "random", "nndsvd" or a pair (W, H). The loop stops once ‖A − WH‖ / ‖A‖ is at most
    `target_error`, or once one more coordinate sweep would move WH by less than `tolerance` times
    the residual (by default 1e-3, and 0 when there is a target). `extrapolate=False` gives the
    textbook method. float32 input stays float32.
    """
    began = time.perf_counter()
    data, peak = _checked(A, "A")
    k = whole_number(k, "k", 1, min(data.shape), ", the smaller side of A")
    rng = np.random.default_rng(whole_number(seed, "The seed", 0, 2**63))
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}; choose one of {', '.join(METHODS)}.")
    if tolerance is None:
        tolerance = TOLERANCE if target_error is None else 0.0
    for name, value in (("tolerance", tolerance), ("target_error", target_error or 0)):
        if not value >= 0:
            raise InputError(f"{name} is {value}; choose a number that is zero or more.")
    whole_number(max_iterations, "max_iterations", 0, 10**9)

    # A power of two, so rescaling is exact; each factor takes half of it.
    exponent = int(np.frexp(peak)[1])
    shift = exponent // 2 if abs(exponent) > _SAFE_EXPONENT else 0
    data = _shifted(data, -2 * shift)
    rule = METHODS[method]
    errors: list[float] = []
    seconds: list[float] = []
    kept: dict[int, Floats] = {}
    with serial_blas():
        w, h = _first_factors(data, k, start, shift, rng)
        problem = Problem(data)
        stopping = Stopping(problem, tolerance, target_error or 0, max_iterations, max_seconds)
        momentum = rule.extrapolates if extrapolate is None else extrapolate
        for count, current in enumerate(iterate(problem, w, h, rule.update, momentum, rng)):
            seconds.append(time.perf_counter() - began)
            reason = stopping.reason(count, current, seconds[-1])
            if reason and not rule.descends:
                current = stopping.best or current  # it may have wandered far from its best
            errors.append(np.sqrt(current.squared_error / (problem.total or 1)))
            if count in snapshots:
                kept[count] = _shifted(current.w.T, shift)
            if reason:
                break
            progress(count / max_iterations, "Factorising")
    assert reason is not None  # the loop has no other way out
    W, H = _shifted(current.w.T.copy(), shift), _shifted(current.h, shift)
    return Factorization(W, H, np.array(errors), np.array(seconds), reason, kept)


def _checked(values: ArrayLike, name: str) -> tuple[Floats, float]:
    """The matrix and its largest entry."""
    matrix = real_array(values, name)
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"{name} has shape {matrix.shape}; pass a matrix that is not empty.")
    low, high = matrix.min(), matrix.max()
    if not (np.isfinite(low) and np.isfinite(high)):
        raise InputError(f"{name} holds NaN or infinite values; remove or replace them.")
    if low < 0:
        raise InputError(
            f"{name} has negative values, down to {low:g}; shift or clip them to zero."
        )
    return matrix, float(high)


def _shifted(matrix: Floats, exponent: int) -> Floats:
    return np.ldexp(matrix, exponent) if exponent else matrix


def _first_factors(
    data: Floats,
    k: int,
    start: str | tuple[ArrayLike, ArrayLike],
    shift: int,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Wᵀ and H, as the loop's own copies."""
    m, n = data.shape
    if isinstance(start, str) and start in STARTS:
        w, h = STARTS[start].make(data, k, rng)
    elif isinstance(start, tuple | list) and len(start) == 2:
        w, h = (_shifted(_checked(factor, "The start")[0], -shift) for factor in start)
    else:
        raise InputError(
            f"That start is unknown; pass a pair (W, H) or one of {', '.join(STARTS)}."
        )
    if (w.shape, h.shape) != ((m, k), (k, n)):
        raise InputError(f"The start has shapes {w.shape} and {h.shape}; pass {m, k} and {k, n}.")
    if not data[0].any() and not data.any():
        w, h = 0 * w, 0 * h
    return np.array(w.T, data.dtype, order="C"), np.array(h, data.dtype, order="C")
