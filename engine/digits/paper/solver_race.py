"""NMF solvers timed on one matrix of pictures, one after another and from one start."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.arrays import Floats
from engine.checks import one_of
from engine.digits.paper.operations import multiplications
from engine.digits.paper.subspaces import as_ink
from engine.digits.paper.training import Recipe, training_pixels
from engine.errors import InputError
from engine.messages import message
from engine.nmf import METHODS, STARTS, Factorization, factorize
from engine.progress import Progress, silent
from engine.timing import CLEAR_RATIO

SNAPSHOTS = (0, 1, 2, 3, 5, 10, 20, 50, 100, 200)
MAX_SECONDS = 2.0
TIMINGS = 5
RACE_MEGABYTES = 150  # the working memory of `race_solvers`
_FINISH_MARGIN = 1.005
_EXACT = 1e-4  # errors below this are all as good as zero in float32
_CONTENDER = 4  # a solver that is more times slower than this is not timed again
_REPEAT_SECONDS = 0.5  # nor one that took longer than this, more than once


@dataclass(frozen=True)
class Race:
    """Solvers on one matrix of `shape`.

    Every run has all of `SNAPSHOTS`: past its stop, they are the W that it returned. `timings`
    holds each measurement of the seconds to the finish, for the solvers that got there.
    """

    runs: dict[str, Factorization]
    shape: tuple[int, int]
    timings: dict[str, list[float]]

    @property
    def finish(self) -> float:
        """An error that counts as done: just above the lowest that any solver reached."""
        return max(_FINISH_MARGIN * min(run.error for run in self.runs.values()), _EXACT)

    def errors(self, method: str) -> Floats:
        """Return the error at the start and after each step that `method` really took.

        A method whose error can rise ends by going back to its best iterate, which is no step.
        """
        history = self.runs[one_of(method, "The method", self.runs)].history
        went_back = not METHODS[method].descends and history[-1] in history[:-1]
        return history[:-1] if went_back else history

    def iterations_to_finish(self, method: str) -> int | None:
        """Return the iteration at which `method` first reached `finish`, if it ever did."""
        reached = np.flatnonzero(self.errors(method) <= self.finish)
        return int(reached[0]) if len(reached) else None

    def multiplications_to_finish(self, method: str) -> float | None:
        """Estimate the work of those iterations. No load on the machine changes it."""
        iterations, k = self.iterations_to_finish(method), self.runs[method].W.shape[1]
        return None if iterations is None else iterations * multiplications(method, *self.shape, k)

    def seconds_to_finish(self, method: str) -> float:
        """Return the median of the `timings` of `method`; infinity if it never finished."""
        return float(np.median(self.timings.get(one_of(method, "The method", self.runs), math.inf)))

    @property
    def fastest(self) -> list[str]:
        """The solver with the least median time, and then all that are too close to it to call.

        A lead is clear if it is a quarter or more, and every timing beat all of the other's.
        """
        first, *others = sorted(self.timings, key=self.seconds_to_finish)
        return [first] + [
            other
            for other in others
            if self.seconds_to_finish(other) < CLEAR_RATIO * self.seconds_to_finish(first)
            or min(self.timings[other]) <= max(self.timings[first])
        ]

    @property
    def fewest_iterations(self) -> list[str]:
        """The solvers that reached the finish in the fewest iterations."""
        counts = {method: self.iterations_to_finish(method) or 0 for method in self.timings}
        return [method for method, count in counts.items() if count == min(counts.values())]


def race_solvers(
    recipe: Recipe,
    label: int | None,
    methods: Sequence[str],
    start: str = "random",
    extrapolate: bool = True,
    k: int | None = None,
    progress: Progress = silent,
) -> Race:
    """Time NMF solvers on one class's pictures, one after another and from one start.

    Each runs for at most `MAX_SECONDS` and the last of `SNAPSHOTS` iterations. Those that finish
    near the first are then run to the finish again, in turn, for `TIMINGS` timings in all.

    Parameters
    ----------
    recipe
        The data, k and the seed. Its method is unused.
    label
        A class, counted from 0, or None for the pictures of all classes together.
    methods
        Keys of `engine.nmf.METHODS`, at least one.
    start
        A key of `engine.nmf.STARTS`.
    extrapolate
        False gives the textbook methods.
    k
        In place of the recipe's k, which is held to what one class allows.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Each solver's factorisation, with its history, snapshots and timings.

    Raises
    ------
    InputError
        If the data set is unknown or absent, the class, a method or the start is unknown, or k is
        more than the pictures.
    """
    methods = list(dict.fromkeys(one_of(method, "The method", METHODS) for method in methods))
    if not methods:
        raise InputError(f"There is no solver to race; choose from {', '.join(METHODS)}.")
    one_of(start, "The start", STARTS)
    groups = training_pixels(recipe, progress)
    pixels = np.concatenate(groups) if label is None else groups[recipe.data.valid_class(label)]
    data, k = as_ink(pixels).T, recipe.k if k is None else k
    first = factorize(data, k, seed=recipe.seed, start=start, max_iterations=0)
    solve = partial(
        factorize,
        data,
        k,
        seed=recipe.seed,
        start=(first.W, first.H),
        extrapolate=None if extrapolate else False,
    )
    runs: dict[str, Factorization] = {}

    def report(share: float, _: str) -> None:
        words = message("Running {solver}", solver=METHODS[methods[len(runs)]].label)
        progress(0.8 * (len(runs) + share) / len(methods), words)

    for method in methods:
        factorize(data[:, :50], min(k, 3), method, max_iterations=2)  # compiling is not raced
        run = solve(
            method,
            max_iterations=SNAPSHOTS[-1],
            max_seconds=MAX_SECONDS,
            snapshots=SNAPSHOTS,
            progress=report,
        )
        runs[method] = replace(run, snapshots={n: run.snapshots.get(n, run.W) for n in SNAPSHOTS})
    race = Race(runs, (len(data), len(pixels)), {})
    arrivals = {m: n for m in methods if (n := race.iterations_to_finish(m)) is not None}
    timings = {method: [float(runs[method].seconds[n])] for method, n in arrivals.items()}
    for turn in range(1, TIMINGS):
        best = min(map(min, timings.values()))
        for method, seconds in timings.items():
            progress(0.8 + 0.2 * turn / TIMINGS, message("Timing them again"))
            if min(seconds) <= min(_CONTENDER * best, np.inf if turn == 1 else _REPEAT_SECONDS):
                seconds.append(float(solve(method, max_iterations=arrivals[method]).seconds[-1]))
    return replace(race, timings=timings)
