"""Which method is faster on this machine, as rows and features grow.

Both run in their bare textbook form, on the same data and to the same accuracy; descent works from
the rows and never forms XᵀX. Finding its rate is timed, and checking how close it has come is not.
Each gets one core, since work that needs every core is slowed most when the machine is busy.
"""

import itertools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.arrays import Floats
from engine.checks import real_number, whole_number
from engine.kernels.threads import blocks, serial_blas
from engine.messages import message
from engine.progress import Progress, silent
from engine.regression.descent.updates import plain
from engine.timing import FEWEST_REPEATS, clock, is_clearly_faster

TUTORIAL_ROWS = 20_000
FIXED_FEATURES = 20
FIXED_ROWS = 10_000
ROW_COUNTS = (100, 300, 1000, 3000, 10_000, TUTORIAL_ROWS, 100_000, 300_000, 1_000_000)
FEATURE_COUNTS = (2, 5, 20, 50, 150, 400, 700, 1000, 1500, 2000, 3000)
CROSSOVER_MEGABYTES = 450
MAX_CORRELATION = 0.49  # at a half, neighbouring features become dependent
_MIXED_ROWS = 500
_POWER_STEPS = 3
_REPEATS = 5
_REPEAT_SHARE = 0.02  # of the budget, spent at most on repeating one size


@dataclass(frozen=True)
class Timing:
    """Repeated timings of both methods on one size of problem, and the steps that descent took."""

    rows: int
    features: int
    exact_times: tuple[float, ...]
    descent_times: tuple[float, ...]
    steps: int

    @property
    def exact_seconds(self) -> float:
        """The normal equation's best time."""
        return min(self.exact_times)

    @property
    def descent_seconds(self) -> float:
        """Descent's best time."""
        return min(self.descent_times)

    @property
    def exact_operations(self) -> int:
        """Multiplications and additions in XᵀX, which is symmetric, in Xᵀy and in the solve."""
        columns = self.features + 1
        return self.rows * columns * (columns + 3) + 2 * columns**3 // 3

    @property
    def descent_operations(self) -> int:
        """The same for descent: two products with X a step, and as many to find the rate."""
        return 4 * self.rows * (self.features + 1) * (self.steps + _POWER_STEPS)

    @property
    def winner(self) -> str | None:
        """Either "exact" or "descent", or None where it is too close to call."""
        if is_clearly_faster(self.exact_times, self.descent_times):
            return "exact"
        return "descent" if is_clearly_faster(self.descent_times, self.exact_times) else None

    @property
    def lead(self) -> float:
        """How many times as fast the normal equation was."""
        return self.descent_seconds / self.exact_seconds


@dataclass(frozen=True)
class Sweep:
    """`crossing` is about where one clear winner last gave way to the other; None if none did."""

    sizes: tuple[int, ...]
    timings: tuple[Timing, ...]
    crossing: float | None
    complete: bool


@dataclass(frozen=True)
class Crossover:
    """Timings as rows grow at `FIXED_FEATURES`, and as features grow at `FIXED_ROWS`."""

    by_rows: Sweep
    by_features: Sweep


def measure_crossover(
    seconds: float = 10.0,
    tolerance: float = 1e-4,
    correlation: float = 0.3,
    row_counts: Sequence[int] = ROW_COUNTS,
    feature_counts: Sequence[int] = FEATURE_COUNTS,
    progress: Progress = silent,
) -> Crossover:
    """Time a bare solve of XᵀX against batch descent, on random problems of growing size.

    Parameters
    ----------
    seconds
        The budget, up to 600. Sizes that would overrun it are left out, but the first of each sweep
        is always timed.
    tolerance
        How near descent must come, as in `gradient_descent`.
    correlation
        Between neighbouring features, up to 0.49. More takes descent more steps.
    row_counts
        The sizes to try with `FIXED_FEATURES` features.
    feature_counts
        The sizes to try with `FIXED_ROWS` rows.
    progress
        Called with the share done; raising from it stops the work.

    Returns
    -------
    Both sweeps, each with its timings and the size at which the faster method changes.

    Raises
    ------
    InputError
        If an argument is out of range.
    """
    row_counts = sorted(
        whole_number(rows, "A number of rows", 2 * FIXED_FEATURES, ROW_COUNTS[-1])
        for rows in row_counts
    )
    feature_counts = sorted(
        whole_number(features, "A number of features", 1, FEATURE_COUNTS[-1])
        for features in feature_counts
    )
    real_number(seconds, "The time budget", 0, 600)
    real_number(tolerance, "The tolerance", 1e-12, 1)
    real_number(correlation, "The correlation", 0, MAX_CORRELATION)
    deadline = time.perf_counter() + seconds
    by_rows: list[Timing] = []
    by_features: list[Timing] = []
    plan = [(rows, FIXED_FEATURES, by_rows) for rows in row_counts]
    plan += [(FIXED_ROWS, features, by_features) for features in feature_counts]
    plan.sort(key=lambda entry: entry[0] * entry[1])  # cheap sizes first, for both sweeps
    for index, (rows, features, timings) in enumerate(plan):
        if timings and time.perf_counter() + _forecast(timings[-1], rows, features) > deadline:
            continue
        doing = message("Timing both on {rows:,} × {features:,}", rows=rows, features=features)
        report = partial(progress, index / len(plan), doing)
        repeat_seconds = seconds * _REPEAT_SHARE
        timings.append(
            _time_both(*_problem(rows, features, correlation), tolerance, repeat_seconds, report)
        )
    return Crossover(_sweep(row_counts, by_rows), _sweep(feature_counts, by_features))


def crossing(sizes: Sequence[int], leads: Sequence[float]) -> float | None:
    """Where the lead last passes 1, interpolated on logarithmic axes."""
    logs = np.log(leads)
    changes = np.flatnonzero(np.diff(logs > 0))
    if not len(changes):
        return None
    before = int(changes[-1])
    share = logs[before] / (logs[before] - logs[before + 1])
    return float(sizes[before] * (sizes[before + 1] / sizes[before]) ** share)


def _sweep(planned: Sequence[int], timings: list[Timing]) -> Sweep:
    sizes = tuple(planned[: len(timings)])
    clear = {size: each.lead for size, each in zip(sizes, timings, strict=True) if each.winner}
    where = crossing(list(clear), list(clear.values()))
    return Sweep(sizes, tuple(timings), where, len(sizes) == len(planned))


def _forecast(last: Timing, rows: int, features: int) -> float:
    wider, growth = features / last.features, rows * features / (last.rows * last.features)
    return FEWEST_REPEATS * growth * (last.exact_seconds * wider + 1.5 * last.descent_seconds)


def _problem(rows: int, features: int, correlation: float) -> tuple[Floats, Floats]:
    """A column of ones and standardised features, each correlated with the next."""
    random = np.random.default_rng(0)
    X = random.standard_normal((rows, features + 1))
    angle = np.arcsin(2 * correlation) / 2
    for part in blocks(rows, _MIXED_ROWS):
        X[part, 1:] = np.cos(angle) * X[part, 1:] + np.sin(angle) * X[part, :-1]
    X[:, 0] = 1
    signal = X @ random.standard_normal(features + 1) / features**0.5
    return X, signal + random.standard_normal(rows)


def _time_both(
    X: Floats, y: Floats, tolerance: float, repeat_seconds: float, report: Callable[[], None]
) -> Timing:
    """In turn, so that a change in the machine's load meets both."""
    stop = time.perf_counter() + repeat_seconds
    exact_times, descent_times = [], []
    with serial_blas():
        for repeat in range(1, _REPEATS + 1):
            report()
            started = clock()
            exact = np.linalg.solve(X.T @ X, y @ X)
            exact_times.append(clock() - started)
            seconds, steps = _descend(X, y, exact, tolerance, report)
            descent_times.append(seconds)
            if repeat >= FEWEST_REPEATS and time.perf_counter() > stop:
                break
    return Timing(len(y), X.shape[1] - 1, tuple(exact_times), tuple(descent_times), steps)


def _descend(
    X: Floats, y: Floats, exact: Floats, tolerance: float, report: Callable[[], None]
) -> tuple[float, int]:
    """The seconds and steps of batch descent at the rate 1 / steepest curvature."""

    def gradient(theta: Floats, target: Floats | float = y) -> Floats:
        errors = X @ theta
        errors -= target
        return errors @ X * (2 / len(y))

    started = clock()
    direction: Floats = np.ones(X.shape[1])
    for _ in range(_POWER_STEPS):
        direction = gradient(direction / np.linalg.norm(direction), 0.0)
    rate = 1 / float(np.linalg.norm(direction))
    iterates = plain(gradient, np.zeros_like(direction), itertools.repeat(rate))
    seconds, steps = clock() - started, 0

    close_enough, gap = tolerance * y.std() * len(y) ** 0.5, np.inf
    while gap > close_enough:
        report()
        started = clock()
        theta = next(iterates)
        seconds, steps = seconds + clock() - started, steps + 1
        gap = float(np.linalg.norm(X @ (theta - exact)))
    return seconds, steps
