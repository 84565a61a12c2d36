"""`factorize`: checks the input, runs the loop, and decides when it is done."""

import time
from collections.abc import Callable, Collection
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import one_of, real_number, valid_seed, whole_number
from engine.errors import InputError
from engine.kernels.threads import serial_blas
from engine.messages import message
from engine.nmf.data import Data, Sparse, checked, checked_dense
from engine.nmf.loop import in_mixed_precision, iterate
from engine.nmf.methods import METHODS
from engine.nmf.result import Factorization, labelled
from engine.nmf.starts import STARTS
from engine.nmf.stopping import Stopping
from engine.progress import Progress, silent

TOLERANCE = 1e-3
_MAX_ITERATIONS = 10**9
# Data whose largest entry is within this many powers of two of 1 has squares that fit float32.
_SAFE_EXPONENT = 20
_MAX_SPARSITY = 100
_PRECISIONS = ("full", "mixed")
_MIXED_FROM_ENTRIES = 200_000  # below this, a sparse matrix's factors fit the cache anyway


def factorize(
    A: "ArrayLike | Sparse | Data",
    k: int,
    method: str = "anls",
    seed: int = 0,
    *,
    sparsity: float = 0.0,
    start: str | tuple[ArrayLike, ArrayLike] = "random",
    max_iterations: int = 500,
    target_error: float | None = None,
    tolerance: float | None = None,
    extrapolate: bool | None = None,
    precision: str | None = None,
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
    A : array-like, SciPy sparse matrix, masked array or DataFrame, of shape (m, n)
        Non-negative data, one sample a column. float32 stays float32; all else becomes float64.
        A sparse matrix is never made dense. Masked cells and a DataFrame's NaN are missing: they
        count in no error, and WH estimates them.
    k : int
        The number of components, from 1 to the smaller of m and n.
    method : str, default "anls"
        A key of `METHODS`. "anls" [1] and "bpp" [2] solve each half-step exactly, by active set
        and by block pivoting. "hals" [3] is coordinate descent, and the fastest. "mu" [4] is
        multiplicative updates, "pg" [5] projected gradient and "als" [6] clipped least squares.
    seed : int, default 0
        From 0 to 2³² − 1. It draws the start, and the samples that revive a dead component.
    sparsity : float, default 0
        Makes each sample use fewer components [9], by adding `sparsity` · Σⱼ‖hⱼ‖₁² to ‖A − WH‖²,
        as if W's columns had unit length. At any scale of A, 0.01 is mild and 1 leaves most
        samples one component. The errors that are reported leave the penalty out.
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
    precision : "full" or "mixed", optional
        "mixed" works on float64 data in float32, until the error or an iteration's gain is too
        small for that. The default is "mixed" for sparse data of 200,000 entries or more.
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
        reason for stopping. If A is a DataFrame, W and H are DataFrames with its labels.

    Raises
    ------
    InputError
        If A or a starting factor is empty, has the wrong shape, or has negative or non-finite
        entries; if a starting factor is masked; or if an option is unknown or out of range.

    References
    ----------
    [1] Kim and Park, 2008. [2] Kim and Park, 2011. [3] Gillis and Glineur, 2012.
    [4] Lee and Seung, 2001. [5] Lin, 2007. [6] Berry et al., 2007.
    [7] Boutsidis and Gallopoulos, 2008. [8] Ang and Gillis, 2019. [9] Kim and Park, 2007.

    Examples
    --------
    >>> f = factorize([[1, 2], [2, 4], [3, 6]], 1)
    >>> f.W.shape, f.H.shape, f.error < 1e-12
    ((3, 1), (1, 2), True)
    """
    began = time.perf_counter()
    data = checked(A, "A")
    k = whole_number(k, "k", 1, min(data.shape), ", the smaller side of A")
    rule = METHODS[one_of(method, "The method", METHODS)]
    rng = np.random.default_rng(valid_seed(seed))
    sparsity = real_number(sparsity, "sparsity", 0, _MAX_SPARSITY)
    whole_number(max_iterations, "max_iterations", 0, _MAX_ITERATIONS)
    tolerance = _threshold(tolerance, "tolerance", TOLERANCE if target_error is None else 0.0)
    target_error = _threshold(target_error, "target_error", 0.0)
    max_seconds = _threshold(max_seconds, "max_seconds", np.inf)
    snapshots = _checked_snapshots(snapshots)
    if extrapolate is None:
        extrapolate = rule.extrapolates
    elif extrapolate not in (True, False):
        raise InputError(f"extrapolate is {extrapolate!r}; choose True, False or None.")
    if precision is None:
        is_large = getattr(data.values, "nnz", 0) >= _MIXED_FROM_ENTRIES
        precision = "mixed" if is_large else "full"
    one_of(precision, "The precision", _PRECISIONS)

    # A power of two, so rescaling is exact; each factor takes half of it.
    exponent = int(np.frexp(data.largest)[1])
    shift = exponent // 2 if abs(exponent) > _SAFE_EXPONENT else 0
    data = data.scaled(-2 * shift)
    dtype = data.values.dtype

    def returned(factor: Floats) -> Floats:
        return _rescaled(factor.astype(dtype, copy=False), shift)

    errors: list[float] = []
    seconds: list[float] = []
    saved: dict[int, Floats] = {}
    with serial_blas():
        is_mixed = precision == "mixed" and dtype == np.float64
        first = np.float32 if is_mixed else dtype
        w, h = [np.array(f, first, order="C") for f in _initial_factors(data, k, start, shift, rng)]
        run = partial(
            iterate, sparsity=sparsity, update=rule.update, extrapolate=extrapolate, rng=rng
        )
        iterates = in_mixed_precision(run, data, w, h) if is_mixed else run(data, w, h)
        stopping = Stopping(tolerance, target_error, max_iterations, max_seconds)
        for count, current in enumerate(iterates):
            seconds.append(time.perf_counter() - began)
            reason = stopping.reason(count, current, seconds[-1])
            if reason and not rule.descends:
                current = stopping.best or current  # it may have wandered far from its best
            errors.append(np.sqrt(current.squared_error / (current.problem.squared_norm or 1)))
            if count in snapshots:
                saved[count] = returned(current.w.T)
            if on_iterate:
                seen = returned(current.w.T)
                seen.flags.writeable = False
                on_iterate(count, seen, float(errors[-1]))
            if reason:
                break
            progress(count / max_iterations, message("Factorising"))
    assert reason is not None  # the loop has no other way out
    W, H = returned(current.w.T.copy()), returned(current.h)
    if data.frame is not None:
        W, H = labelled(W.T, data.frame, data.frame.index).T, labelled(H, data.frame)
    missing = 0 if data.blanks is None else data.blanks.nnz
    return Factorization(
        W, H, np.array(errors), np.array(seconds), reason, saved, sparsity, missing
    )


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
    data: Data,
    k: int,
    start: str | tuple[ArrayLike, ArrayLike],
    shift: int,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Wᵀ and H."""
    m, n = data.shape
    if isinstance(start, str):
        w, h = STARTS[one_of(start, "The start", STARTS)].make(data.values, k, rng)
        if data.blanks is not None:
            w = w * (m * n / data.known)  # the start took the blanks for zeros
    elif isinstance(start, tuple | list) and len(start) == 2:
        w = _rescaled(checked_dense(start[0], "The start's W")[0], -shift)
        h = _rescaled(checked_dense(start[1], "The start's H")[0], -shift)
    else:
        raise InputError(
            f"That start is unknown; pass a pair (W, H) or one of {', '.join(STARTS)}."
        )
    if (w.shape, h.shape) != ((m, k), (k, n)):
        raise InputError(f"The start has shapes {w.shape} and {h.shape}; pass {m, k} and {k, n}.")
    if not data.largest:
        w, h = 0 * w, 0 * h
    if data.blanks is not None:  # a line with no known cell would keep its arbitrary start
        w, h = w * (data.blanks.sum(axis=1) < n)[:, None], h * (data.blanks.sum(axis=0) < m)
    return w.T, h
