"""The alternating loop that every method shares, with extrapolation (Ang and Gillis, 2019)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.kernels.jit import kernel
from engine.nmf.data import Data
from engine.nmf.methods import Update
from engine.nmf.problem import HalfStep, Problem

# Momentum grows while it helps. When it overshoots it is cut, and the value that failed becomes a
# ceiling that lifts only slowly.
_FIRST_MOMENTUM = 0.4
_GROWTH = 1.05
_CEILING_GROWTH = 1.01
_CUT = 0.5


@dataclass(frozen=True)
class Iterate:
    """An iteration's factors, the half-step that gave W, ‖A − WH‖², and what is lowered."""

    problem: Problem
    w: Floats  # Wᵀ
    h: Floats
    for_w: HalfStep
    squared_error: float
    objective: float


def iterate(
    data: Data,
    w: Floats,
    h: Floats,
    sparsity: float,
    update: Update,
    extrapolate: bool,
    rng: np.random.Generator,
) -> Iterator[Iterate]:
    """Yield the start and then every iteration's factors, without end.

    `w` is Wᵀ (k × m) and `h` is H (k × n); `update` is applied to H and then to W.
    With `extrapolate`, a step that raises the error is undone, and the same iterate is yielded
    again. `rng` picks the samples that revive dead components.
    """
    problem = Problem(data, sparsity)
    w, h = (np.ascontiguousarray(factor, data.values.dtype) for factor in (w, h))
    for_w, w = problem.for_w.prepare(h, w, rng)
    h = for_w.fixed
    current = _measured(problem, for_w, w)
    w_ahead, h_ahead = w, h
    momentum, ceiling = _FIRST_MOMENTUM, 1.0
    extrapolating = False  # the first step, away from an arbitrary start, is no guide to the second
    while True:
        yield current
        for_h, h_ahead = problem.for_h.prepare(w_ahead, h_ahead, rng)
        h_new = update(for_h.gram, for_h.cross, h_ahead, problem.for_h.products.depth)
        h_ahead = _extrapolated(h, h_new, momentum) if extrapolating else h_new
        for_w, w_ahead = problem.for_w.prepare(h_ahead, for_h.fixed, rng)
        w_new = update(for_w.gram, for_w.cross, w_ahead, problem.for_w.products.depth)
        reached = _measured(problem, for_w, w_new)
        if extrapolating and reached.objective > current.objective:
            # Go back and take a plain step, so the error that is reported never rises.
            w_ahead, h_ahead = w, h = current.w, current.h
            momentum, ceiling, extrapolating = momentum * _CUT, momentum, False
            continue
        current = reached
        w_ahead = _extrapolated(w, w_new, momentum) if extrapolating else w_new
        h_ahead = for_w.fixed
        w, h, extrapolating = w_new, h_new, extrapolate
        momentum, ceiling = min(momentum * _GROWTH, ceiling), min(ceiling * _CEILING_GROWTH, 1.0)


def in_mixed_precision(
    run: Callable[[Data, Floats, Floats], Iterator[Iterate]], data: Data, w: Floats, h: Floats
) -> Iterator[Iterate]:
    """Follow `run` in single precision while that shows the error falling, and then in double."""
    previous = None
    for current in run(data.scaled(0, np.float32), w, h):
        problem = current.problem
        undone = previous is current
        gain = abs(previous.objective - current.objective) if previous and not undone else np.inf
        is_close = current.squared_error <= problem.least_trusted
        if is_close or gain <= problem.eps * problem.squared_norm:
            break
        yield (previous := current)
    yield from run(data, current.w, current.h)


def _measured(problem: Problem, for_w: HalfStep, w: Floats) -> Iterate:
    error = problem.squared_error(for_w, w)
    return Iterate(problem, w, for_w.fixed, for_w, error, problem.objective(for_w, w, error))


@kernel
def _extrapolated(old: Floats, new: Floats, momentum: float) -> Floats:
    """Carry on past `new` in the direction from `old`, but not below zero."""
    ahead = np.empty_like(new)
    weight, zero = np.float32(momentum), np.float32(0)  # so that float32 factors stay float32
    for i in range(new.shape[0]):
        for j in range(new.shape[1]):
            ahead[i, j] = max(new[i, j] + weight * (new[i, j] - old[i, j]), zero)
    return ahead
