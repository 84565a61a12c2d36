"""NNLS against SciPy where AᵀA is no help: wide, ill-conditioned and dependent columns."""

import multiprocessing
import time
from functools import partial

import numpy as np
import psutil
import scipy.optimize

from benchmarks.harness import Row, once
from engine.nnls import nnls

REPEATS = 7


def scipy_loop(A, B):
    return np.array([scipy.optimize.nnls(A, b, maxiter=100 * A.shape[1])[0] for b in B.T]).T


def blur(rng, m, k):
    return np.exp(-(np.subtract.outer(np.linspace(0, 1, m), np.linspace(0, 1, k)) ** 2) / 0.002)


MATRICES = {
    "normal entries": lambda rng, m, k: rng.standard_normal((m, k)),
    "uniform entries": lambda rng, m, k: rng.random((m, k)),
    "a Gaussian blur": blur,
    "rank 30": lambda rng, m, k: rng.standard_normal((m, 30)) @ rng.standard_normal((30, k)),
    "a repeated column": lambda rng, m, k: rng.random((m, k - 1)).take(range(-1, k - 1), axis=1),
}
CASES = (
    ("normal entries", 120, 2500, 1),
    ("uniform entries", 120, 2500, 1),
    ("normal entries", 100, 8000, 1),
    ("uniform entries", 100, 8000, 1),
    ("a Gaussian blur", 1000, 500, 1),
    ("a Gaussian blur", 300, 200, 100),
    ("rank 30", 1000, 500, 1),
    ("a repeated column", 256, 40, 1000),
    ("a repeated column", 20_000, 50, 1),
)


def problem(kind, m, k, n):
    rng = np.random.default_rng(0)
    return MATRICES[kind](rng, m, k), rng.random((m, n))


def keep_solving(solve, case, pipe):
    A, B = problem(*case)
    for rows in (3, 30):  # load the code of each route
        solve(A[:rows, :4].copy(), B[:rows, :1].copy())
    pipe.send(psutil.Process().memory_info().rss)
    while not pipe.poll():
        solve(A, B)


def megabytes(solve, case):
    """How far solving raises a new process's resident memory; tracemalloc cannot see SciPy's."""
    pipe, other_end = multiprocessing.Pipe()
    child = multiprocessing.get_context("spawn").Process(
        target=keep_solving, args=(solve, case, other_end)
    )
    child.start()
    before, watched, until = pipe.recv(), psutil.Process(child.pid), time.monotonic() + 0.5
    peak = before
    while time.monotonic() < until:
        peak = max(peak, watched.memory_info().rss)
    pipe.send(None)
    child.join()
    return (peak - before) / 1e6


def run():
    for kind, m, k, n in CASES:
        A, B = problem(kind, m, k, n)
        solvers = nnls, scipy_loop
        ours, theirs = (np.linalg.norm(A @ solve(A, B) - B) for solve in solvers)
        turns = [[once(partial(solve, A, B)) for solve in solvers] for _ in range(REPEATS)]
        seconds = np.median(turns, axis=0)
        memory = [megabytes(solve, (kind, m, k, n)) for solve in solvers]
        yield Row(
            f"`nnls`, {m:,} × {k:,}, {kind}" + f", {n:,} right-hand sides" * (n > 1),
            "Python",
            seconds[0],
            "SciPy",
            seconds[1],
            f"{memory[0]:.1f} MB against {memory[1]:.1f}; "
            f"residual {(ours - theirs) / np.linalg.norm(B):+.0e} of ‖B‖ from SciPy's",
        )
