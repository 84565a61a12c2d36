"""Gradient descent on the mean squared error: θ ← θ − rate · gradient."""

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.checks import whole_number
from engine.errors import InputError
from engine.kernels.threads import blocks
from engine.progress import Progress, silent, stage
from engine.regression.checks import as_features, as_problem, require_between
from engine.regression.dependence import EPSILON
from engine.regression.landscape import Landscape, survey
from engine.regression.rates import Rates, learning_rates
from engine.regression.synthetic import MAX_SEED
from engine.regression.updates import METHODS, Gradient

StopReason = Literal["converged", "diverged", "step limit"]

MAX_STEPS = 1_000_000
MIN_RATE, MAX_RATE = 1e-300, 1e12
FULL_TOLERANCE = 1e-11
SAMPLED_TOLERANCE = 1e-3
_MAX_WORK = 5e10  # steps × multiplications a step
_DIVERGED = 1e8  # times the loss at the start
_ROUNDING_FLOOR = 1000 * EPSILON
_LONGEST_BURST = 512
_SHUFFLED_CELLS = 2**14
# Every one of the first steps, and then ever fewer.
_RECORDED = np.union1d(np.arange(100), np.geomspace(100, MAX_STEPS, 400).astype(int))


@dataclass(frozen=True)
class Descent:
    """`history` is the mean squared error at the start and after each step; it is always finite.

    `path` holds θ, intercept first and in the data's own units, after each of `path_steps`.
    `seconds` counts set-up and steps, and not the keeping of these records.
    """

    intercept: float
    coefficients: Floats
    history: Floats = field(repr=False)
    stop_reason: StopReason
    rate: float
    rates: Rates
    tolerance: float
    seconds: float
    path: Floats = field(repr=False)
    path_steps: Ints = field(repr=False)
    path_excess: Floats = field(repr=False)  # the loss above its least, free of cancellation
    landscape: Landscape = field(repr=False)

    @property
    def steps(self) -> int:
        return len(self.history) - 1

    def predict(self, X: ArrayLike) -> Floats:
        return as_features(X, len(self.coefficients)) @ self.coefficients + self.intercept


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    rate: float | None = None,
    steps: int = MAX_STEPS // 2,
    *,
    method: str = "batch",
    scale: bool = True,
    start: str = "zero",
    batch_size: int | None = None,
    tolerance: float | None = None,
    seed: int = 0,
    landscape: Landscape | None = None,
    progress: Progress = silent,
) -> Descent:
    """Take at most `steps` steps of one of `METHODS` from a "zero" or "random" `start`.

    A given `rate` is kept constant; by default it comes from the data's curvature. Descent has
    converged when its predictions are within `tolerance` standard deviations of y of the exact
    ones. `landscape` spares repeating `survey(X, y, scale)`.
    """
    X, y = as_problem(X, y)
    whole_number(steps, "The number of steps", 0, MAX_STEPS)
    whole_number(seed, "The seed", 0, MAX_SEED)
    if rate is not None:
        require_between(rate, "The learning rate", MIN_RATE, MAX_RATE)
    if tolerance is not None:
        require_between(tolerance, "The tolerance", 0, 1)
    if start not in ("zero", "random"):
        raise InputError(f"There is no start {start!r}; choose zero or random.")
    bowl = landscape or survey(X, y, scale, stage(progress, 0, 0.2))

    started = time.perf_counter()
    rates = learning_rates(bowl, X, method, batch_size)
    setup_seconds = bowl.setup_seconds + time.perf_counter() - started
    sampled, size = rates.rows_a_step < len(y), len(bowl.pull)
    if tolerance is None:
        tolerance = SAMPLED_TOLERANCE if sampled else FULL_TOLERANCE
    steps = min(steps, int(_MAX_WORK / (size * (size + 20 * sampled * rates.rows_a_step))))
    random = np.random.RandomState(seed)
    weights: Floats = np.zeros(size)
    if start == "random":
        column_sizes = np.sqrt(
            np.where(bowl.hessian.diagonal() > 0, bowl.hessian.diagonal() / 2, np.inf)
        )
        weights = random.randn(size) * (bowl.target_size or 1.0) / column_sizes
    gradient = _on_samples(bowl, X, y, rates.rows_a_step, random) if sampled else _on_all(bowl)
    first_rate, halving = (rates.default, rates.halving_step) if rate is None else (rate, np.inf)
    schedule = (first_rate / (1 + step / halving) for step in range(steps))
    walk = METHODS[method].update(gradient, weights, schedule)

    at_start = float(bowl.excess(weights))
    floor = _ROUNDING_FLOOR * max(bowl.target_size, at_start**0.5)
    near = max(tolerance * (bowl.target_spread or bowl.target_size), floor) ** 2
    far = np.inf if rates.limit is None else _DIVERGED * max(at_start, bowl.target_size**2)
    excess, path, seconds = _follow(walk, weights, bowl, near, far, steps, stage(progress, 0.2, 1))

    reason: StopReason = "converged" if excess[-1] <= near else "step limit"
    too_fast = rates.limit is not None and first_rate > rates.limit
    if reason != "converged" and (excess[-1] > far or (too_fast and excess[-1] > excess[0])):
        reason = "diverged"
    path_steps = np.append(_RECORDED[: len(path) - 1], len(excess) - 1)
    thetas = bowl.in_own_units(path)
    return Descent(
        intercept=float(thetas[-1, 0]),
        coefficients=thetas[-1, 1:],
        history=excess + bowl.exact.mean_squared_error,
        stop_reason=reason,
        rate=float(first_rate),
        rates=rates,
        tolerance=tolerance,
        seconds=setup_seconds + seconds,
        path=thetas,
        path_steps=path_steps,
        path_excess=excess[path_steps],
        landscape=bowl,
    )


def _follow(
    walk: Iterator[Floats],
    start: Floats,
    bowl: Landscape,
    near: float,
    far: float,
    steps: int,
    progress: Progress,
) -> tuple[Floats, Floats, float]:
    """The excess loss at each step, the recorded weights and the last, and the seconds of stepping.

    Steps are taken in bursts and judged afterwards, so that judging neither slows nor is timed.
    """
    excesses, recorded = [], []
    burst, last, taken, seconds, elapsed = start[None], start, 0, 0.0, 0.0
    with np.errstate(all="ignore"):
        while len(burst):
            excess = bowl.excess(burst)
            ended = ~((excess > near) & (excess <= far) & np.isfinite(excess))
            count = len(burst)
            if ended.any():
                count = int(ended.argmax()) + int(np.isfinite(excess[ended.argmax()]))
            seconds += elapsed * count / len(burst)
            excesses.append(excess[:count])
            wanted = _RECORDED[slice(*np.searchsorted(_RECORDED, [taken, taken + count]))]
            recorded.append(burst[wanted - taken])
            last = burst[count - 1] if count else last
            taken += count
            if ended.any():
                break
            progress(taken / (steps + 1), "Descending")
            started = time.perf_counter()
            following = list(itertools.islice(walk, min(max(taken, 16), _LONGEST_BURST)))
            elapsed = time.perf_counter() - started
            burst = np.array(following)
    before_last = np.concatenate(recorded)[: np.searchsorted(_RECORDED, taken - 1)]
    return np.concatenate(excesses), np.vstack([before_last, last]), seconds


def _on_all(bowl: Landscape) -> Gradient:
    hessian, pull = bowl.hessian, bowl.pull
    return lambda weights: hessian.dot(weights) - pull


def _on_samples(
    bowl: Landscape, X: Floats, y: Floats, size: int, random: np.random.RandomState
) -> Gradient:
    def batches() -> Iterator[tuple[Floats, Floats, Floats]]:
        stretch = size * max(_SHUFFLED_CELLS // (size * len(bowl.pull)), 1)
        while True:
            order = random.permutation(len(y))
            for part in blocks(len(y), stretch):
                columns, target = bowl.columns(X[order[part]]), y[order[part]]
                # A short last batch gets a short step, so that every row counts the same.
                weighted = columns * (2 / size)
                for rows in blocks(len(target), size):
                    yield columns[rows], target[rows], weighted[rows]

    supply = batches()

    def gradient(weights: Floats) -> Floats:
        columns, target, weighted = next(supply)
        slope: Floats = (columns.dot(weights) - target).dot(weighted)
        return slope

    return gradient
