"""Gradient descent on the mean squared error: θ ← θ − rate · gradient."""

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.checks import finite_range, one_of, real_array, real_number, valid_seed, whole_number
from engine.errors import InputError
from engine.kernels.threads import blocks
from engine.messages import message
from engine.progress import Progress, silent, stage
from engine.regression.checks import as_flag, as_problem, finite_predictions
from engine.regression.descent.landscape import Landscape, loss_landscape
from engine.regression.descent.rates import MAX_RATE, MIN_RATE, Rates, check_method, rates_for
from engine.regression.descent.updates import METHODS, Gradient
from engine.regression.exact.compensated import EPSILON
from engine.stopping import StopReason

STARTS = ("zero", "random")
MAX_STEPS = 1_000_000
MAX_START = 1e60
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
class WorkedSteps:
    """Each of a descent's `path_steps` in numbers: `after = before − rates · directions`.

    These are the weights that descent works on, which are θ only if the features are not scaled.
    For batch descent a direction is the gradient. The start has a direction of zero.
    """

    before: Floats
    rates: Floats
    directions: Floats
    after: Floats


@dataclass(frozen=True)
class Descent:
    """The result of `gradient_descent`.

    Attributes
    ----------
    intercept
        With `coefficients`, θ after the last step, in the data's own units.
    history
        The mean squared error at the start and after each step; always finite.
    stop_reason
        Equal to "converged", "diverged" or "step limit".
    rate
        The learning rate of the first step; `rates` has the default and the limit.
    tolerance
        The one that decided convergence.
    seconds
        Set-up and steps, without the keeping of these records.
    path
        θ, intercept first, after each of `path_steps`.
    worked
        The update that led to each row of `path`.
    landscape
        The loss that was descended, with the exact solution.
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
    worked: WorkedSteps = field(repr=False)
    landscape: Landscape = field(repr=False)

    @property
    def steps(self) -> int:
        """How many steps were taken."""
        return len(self.history) - 1

    def predict(self, X: ArrayLike) -> Floats:
        """Evaluate the line where descent stopped. Arguments and errors are `Fit.predict`'s."""
        features = self.landscape.exact.products.new_features(X)
        with np.errstate(all="ignore"):
            return finite_predictions(features @ self.coefficients + self.intercept)


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    rate: float | None = None,
    steps: int = MAX_STEPS // 2,
    *,
    method: str = "batch",
    scale: bool = True,
    start: str | ArrayLike = "zero",
    batch_size: int | None = None,
    tolerance: float | None = None,
    seed: int = 0,
    landscape: Landscape | None = None,
    progress: Progress = silent,
) -> Descent:
    """Minimise the mean squared error of intercept + X · coefficients by gradient steps.

    Parameters
    ----------
    X
        Shape (rows, features) with up to 2,000 features, or (rows,) for one.
    y
        The target, shape (rows,).
    rate
        A constant learning rate. By default it comes from the data's curvature.
    steps
        The most to take, up to `MAX_STEPS`; fewer are allowed with many features.
    method
        "batch", "minibatch", "stochastic", "momentum" or "adam".
    scale
        Whether to descend on standardised features. θ is in the data's units either way.
    start
        "zero", "random", or θ in the data's own units, with the intercept first.
    batch_size
        The rows in a step of "minibatch", 32 by default. Other methods fix their own.
    tolerance
        Descent has converged when its predictions are within this many standard deviations of y of
        the exact ones. The default is 1e-11, or 1e-3 on sampled rows.
    seed
        For the random start and the shuffling of rows.
    landscape
        `loss_landscape(X, y, scale)`, to spare finding it again.
    progress
        Called with the share done; raising from it stops the work.

    Returns
    -------
    The last θ, the loss at every step, the path and why it stopped. Divergence is a stop reason and
    not an error.

    Raises
    ------
    InputError
        For what `loss_landscape` refuses, an invalid option, or a landscape of other rows or
        another `scale`.
    """
    whole_number(steps, "The number of steps", 0, MAX_STEPS)
    valid_seed(seed)
    if rate is not None:
        real_number(rate, "The learning rate", MIN_RATE, MAX_RATE)
    if tolerance is not None:
        real_number(tolerance, "The tolerance", 0, 1)
    if isinstance(start, str):
        one_of(start, "The start", STARTS)
    check_method(method, batch_size)
    if landscape is None:
        landscape = loss_landscape(X, y, scale, stage(progress, 0, 0.2))
        X, y = as_problem(X, y)
    elif landscape.scaled == as_flag(scale, "The scale option"):
        X, y = landscape.exact.products.own_rows(X, y, stage(progress, 0, 0.2))
    else:
        raise InputError(f"The landscape was made with scale={landscape.scaled}; pass the same.")

    started = time.perf_counter()
    rates = rates_for(landscape, X, method, batch_size)
    setup_seconds = landscape.setup_seconds + time.perf_counter() - started
    sampled, size = rates.rows_a_step < len(y), len(landscape.linear_term)
    if tolerance is None:
        tolerance = SAMPLED_TOLERANCE if sampled else FULL_TOLERANCE
    steps = min(steps, int(_MAX_WORK / (size * (size + 20 * sampled * rates.rows_a_step))))
    random = np.random.RandomState(seed)
    weights: Floats = np.zeros(size)
    if not isinstance(start, str):
        weights = landscape.as_weights(_checked_start(start, size))
    elif start == "random":
        squares = landscape.hessian.diagonal() / 2
        column_sizes = np.sqrt(np.where(squares > 0, squares, np.inf))
        weights = random.randn(size) * (landscape.target_size or 1.0) / column_sizes
    gradient = (
        _sampled_gradient(landscape, X, y, rates.rows_a_step, random)
        if sampled
        else _full_gradient(landscape)
    )
    first_rate, halving = (rates.default, rates.halving_step) if rate is None else (rate, np.inf)

    def rate_after(steps_taken: Any) -> Any:
        return first_rate / (1 + steps_taken / halving)

    iterates = METHODS[method].update(gradient, weights, map(rate_after, range(steps)))

    at_start = float(landscape.excess(weights))
    floor = _ROUNDING_FLOOR * max(landscape.target_size, at_start**0.5)
    low_enough = max(tolerance * (landscape.target_spread or landscape.target_size), floor) ** 2
    too_high = (
        np.inf if rates.limit is None else _DIVERGED * max(at_start, landscape.target_size**2)
    )
    excess, pairs, seconds = _iterate(
        iterates, weights, landscape, low_enough, too_high, steps, stage(progress, 0.2, 1)
    )

    too_fast = rates.limit is not None and first_rate > rates.limit
    if excess[-1] <= low_enough:
        reason = StopReason.CONVERGED
    elif excess[-1] > too_high or (too_fast and excess[-1] > excess[0]):
        reason = StopReason.DIVERGED
    else:
        reason = StopReason.STEP_LIMIT
    before, path = pairs[:, 0], pairs[:, 1]
    path_steps = np.append(_RECORDED[: len(path) - 1], len(excess) - 1)
    thetas = landscape.in_own_units(path)
    used = rate_after(np.maximum(path_steps - 1, 0))
    with np.errstate(over="ignore"):
        directions = (before - path) / used[:, None]
    return Descent(
        intercept=float(thetas[-1, 0]),
        coefficients=thetas[-1, 1:],
        history=excess + landscape.exact.mean_squared_error,
        stop_reason=reason,
        rate=float(first_rate),
        rates=rates,
        tolerance=tolerance,
        seconds=setup_seconds + seconds,
        path=thetas,
        path_steps=path_steps,
        path_excess=excess[path_steps],
        worked=WorkedSteps(before, used, directions, path),
        landscape=landscape,
    )


def _checked_start(start: ArrayLike, size: int) -> Floats:
    theta = real_array(start, "The start")
    if theta.shape != (size,):
        raise InputError(f"The start has shape {theta.shape}; give {size} values, intercept first.")
    if max(map(abs, finite_range(theta, "The start"))) > MAX_START:
        raise InputError(
            "The start has values beyond {most:g}; choose a nearer one.", most=MAX_START
        )
    return theta


def _iterate(
    iterates: Iterator[Floats],
    start: Floats,
    landscape: Landscape,
    low_enough: float,
    too_high: float,
    steps: int,
    progress: Progress,
) -> tuple[Floats, Floats, float]:
    """The excess loss at each step, the recorded steps and the last, and the seconds of stepping.

    A step is recorded as a pair: the weights before it and after it.
    Steps are taken in bursts and judged afterwards, so that judging neither slows nor is timed.
    """
    excesses, recorded = [], []
    burst, last, taken, seconds, elapsed = start[None], np.array([start, start]), 0, 0.0, 0.0
    with np.errstate(all="ignore"):
        while len(burst):
            excess = landscape.excess(burst)
            ended = ~((excess > low_enough) & (excess <= too_high) & np.isfinite(excess))
            count = len(burst)
            if ended.any():
                count = int(ended.argmax()) + int(np.isfinite(excess[ended.argmax()]))
            seconds += elapsed * count / len(burst)
            excesses.append(excess[:count])
            wanted = _RECORDED[slice(*np.searchsorted(_RECORDED, [taken, taken + count]))]
            trail = np.vstack([last[1], burst[:count]])
            recorded.append(trail[(wanted - taken)[:, None] + [0, 1]])
            last = trail[-2:] if count else last
            taken += count
            if ended.any():
                break
            progress(taken / (steps + 1), message("Descending"))
            started = time.perf_counter()
            following = list(itertools.islice(iterates, min(max(taken, 16), _LONGEST_BURST)))
            elapsed = time.perf_counter() - started
            burst = np.array(following)
    before_last = np.concatenate(recorded)[: np.searchsorted(_RECORDED, taken - 1)]
    return np.concatenate(excesses), np.concatenate([before_last, [last]]), seconds


def _full_gradient(landscape: Landscape) -> Gradient:
    hessian, linear_term = landscape.hessian, landscape.linear_term
    return lambda weights: hessian.dot(weights) - linear_term


def _sampled_gradient(
    landscape: Landscape, X: Floats, y: Floats, size: int, random: np.random.RandomState
) -> Gradient:
    def batches() -> Iterator[tuple[Floats, Floats, Floats]]:
        chunk = size * max(_SHUFFLED_CELLS // (size * len(landscape.linear_term)), 1)
        while True:
            order = random.permutation(len(y))
            for part in blocks(len(y), chunk):
                columns, target = landscape.columns(X[order[part]]), y[order[part]]
                # A short last batch gets a short step, so that every row counts the same.
                weighted = columns * (2 / size)
                for rows in blocks(len(target), size):
                    yield columns[rows], target[rows], weighted[rows]

    stream = batches()

    def gradient(weights: Floats) -> Floats:
        columns, target, weighted = next(stream)
        slope: Floats = (columns.dot(weights) - target).dot(weighted)
        return slope

    return gradient
