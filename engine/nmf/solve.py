"""`factorize`: checks the input, runs the loop, and decides when it is done."""

import time
from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import finite_range, one_of, real_array, real_number, valid_seed, whole_number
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
_MAX_ITERATIONS = 10**9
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
    max_seconds: float | None = None,
    snapshots: Collection[int] | None = None,
    progress: Progress = silent,
    on_iterate: Callable[[int, Floats, float], None] | None = None,
) -> Factorization:
    """Find W ≥ 0 and H ≥ 0 that make ‖A − WH‖ small, in the Frobenius norm.

    Each iteration updates H and then W. The problem is not convex, so the result depends on the
    start. One seed gives the same bits on any number of threads.

    Parameters
    ----------
    A : array-like of shape (m, n)
        Non-negative data, one sample a column. float32 stays float32; all else becomes float64.
    k : int
        The number of components, from 1 to the smaller of m and n.
    method : str, default "anls"
        A key of `METHODS`. "anls" [1] and "bpp" [2] solve each half-step exactly, by active set
        and by block pivoting. "hals" [3] is coordinate descent, and the fastest. "mu" [4] is
        multiplicative updates, "pg" [5] projected gradient and "als" [6] clipped least squares.
    seed : int, default 0
        From 0 to 2³² − 1. It draws the start, and the samples that revive a dead component.
    start : "random", "nndsvd" or a pair (W, H), default "random"
        "nndsvd" [7] starts from the leading singular vectors. A pair is copied, not changed.
    max_iterations : int, default 500
        Stop after this many iterations; 0 returns the start.
    target_error : float, optional
        Stop once ‖A − WH‖ / ‖A‖ is at most this.
    tolerance : float, optional
        Stop once a coordinate sweep over each factor would move WH by less than this share of
        the residual. The default is 1e-3, or 0 if there is a `target_error`.
    extrapolate : bool, optional
        Carry on past each step [8], undoing a step that raises the error. False gives the
        textbook method. The default is True for every method but "als".
    max_seconds : float, optional
        Stop after the first iteration that ends later than this.
    snapshots : collection of int, optional
        The iterations at which to keep W; 0 is the start.
    progress : callable, optional
        Called with the share done and a message at each iteration. It may raise to stop the work.
    on_iterate : callable, optional
        Called with the iteration's number (0 is the start), its W as a read-only array that may be
        kept, and its relative error. It may raise to stop the work.

    Returns
    -------
    Factorization
        W of shape (m, k), H of shape (k, n), the error and the time at each iteration, and the
        reason for stopping.

    Raises
    ------
    InputError
        If A or a starting factor is empty, has the wrong shape, or has negative, non-finite or
        masked entries; or if an option is unknown or out of range.

    References
    ----------
    [1] Kim and Park, 2008. [2] Kim and Park, 2011. [3] Gillis and Glineur, 2012.
    [4] Lee and Seung, 2001. [5] Lin, 2007. [6] Berry et al., 2007.
    [7] Boutsidis and Gallopoulos, 2008. [8] Ang and Gillis, 2019.

    Examples
    --------
    >>> f = factorize([[1, 2], [2, 4], [3, 6]], 1)
    >>> f.W.shape, f.H.shape, f.error < 1e-12
    ((3, 1), (1, 2), True)
    """
    began = time.perf_counter()
    data, largest = _checked(A, "A")
    k = whole_number(k, "k", 1, min(data.shape), ", the smaller side of A")
    rule = METHODS[one_of(method, "The method", METHODS)]
    rng = np.random.default_rng(valid_seed(seed))
    whole_number(max_iterations, "max_iterations", 0, _MAX_ITERATIONS)
    tolerance = _threshold(tolerance, "tolerance", TOLERANCE if target_error is None else 0.0)
    target_error = _threshold(target_error, "target_error", 0.0)
    max_seconds = _threshold(max_seconds, "max_seconds", np.inf)
    snapshots = _checked_snapshots(snapshots)
    if extrapolate is None:
        extrapolate = rule.extrapolates
    elif extrapolate not in (True, False):
        raise InputError(f"extrapolate is {extrapolate!r}; choose True, False or None.")

    # A power of two, so rescaling is exact; each factor takes half of it.
    exponent = int(np.frexp(largest)[1])
    shift = exponent // 2 if abs(exponent) > _SAFE_EXPONENT else 0
    data = _rescaled(data, -2 * shift)
    errors: list[float] = []
    seconds: list[float] = []
    saved: dict[int, Floats] = {}
    with serial_blas():
        w, h = _initial_factors(data, k, start, shift, rng)
        problem = Problem(data)
        stopping = Stopping(problem, tolerance, target_error, max_iterations, max_seconds)
        for count, current in enumerate(iterate(problem, w, h, rule.update, extrapolate, rng)):
            seconds.append(time.perf_counter() - began)
            reason = stopping.reason(count, current, seconds[-1])
            if reason and not rule.descends:
                current = stopping.best or current  # it may have wandered far from its best
            errors.append(np.sqrt(current.squared_error / (problem.squared_norm or 1)))
            if count in snapshots:
                saved[count] = _rescaled(current.w.T, shift)
            if on_iterate:
                seen = _rescaled(current.w.T, shift)
                seen.flags.writeable = False
                on_iterate(count, seen, float(errors[-1]))
            if reason:
                break
            progress(count / max_iterations, "Factorising")
    assert reason is not None  # the loop has no other way out
    W, H = _rescaled(current.w.T.copy(), shift), _rescaled(current.h, shift)
    return Factorization(W, H, np.array(errors), np.array(seconds), reason, saved)


def _checked(values: ArrayLike, name: str) -> tuple[Floats, float]:
    """The matrix and its largest entry."""
    matrix = real_array(values, name)
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"{name} has shape {matrix.shape}; pass a matrix that is not empty.")
    low, high = finite_range(matrix, name)
    if low < 0:
        raise InputError(
            f"{name} has negative values, down to {low:g}; shift or clip them to zero."
        )
    return matrix, high


def _threshold(value: float | None, name: str, default: float) -> float:
    return default if value is None else real_number(value, name, 0, np.inf)


def _checked_snapshots(snapshots: Collection[int] | None) -> Collection[int]:
    if snapshots is None:
        return ()
    if isinstance(snapshots, range):  # whole numbers already, and perhaps too many to list
        return snapshots
    if not np.iterable(snapshots):
        raise InputError(f"snapshots is {snapshots!r}; pass a list of iterations.")
    return {whole_number(count, "A snapshot", 0, _MAX_ITERATIONS) for count in snapshots}


def _rescaled(matrix: Floats, exponent: int) -> Floats:
    return np.ldexp(matrix, exponent) if exponent else matrix


def _initial_factors(
    data: Floats,
    k: int,
    start: str | tuple[ArrayLike, ArrayLike],
    shift: int,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Wᵀ and H, as the loop's own copies."""
    m, n = data.shape
    if isinstance(start, str):
        w, h = STARTS[one_of(start, "The start", STARTS)].make(data, k, rng)
    elif isinstance(start, tuple | list) and len(start) == 2:
        w = _rescaled(_checked(start[0], "The start's W")[0], -shift)
        h = _rescaled(_checked(start[1], "The start's H")[0], -shift)
    else:
        raise InputError(
            f"That start is unknown; pass a pair (W, H) or one of {', '.join(STARTS)}."
        )
    if (w.shape, h.shape) != ((m, k), (k, n)):
        raise InputError(f"The start has shapes {w.shape} and {h.shape}; pass {m, k} and {k, n}.")
    if not data[0].any() and not data.any():
        w, h = 0 * w, 0 * h
    return np.array(w.T, data.dtype, order="C"), np.array(h, data.dtype, order="C")
