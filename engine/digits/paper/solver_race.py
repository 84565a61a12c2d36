"""NMF solvers timed on one digit's pictures, one after another and from one start."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.checks import one_of
from engine.digits.paper.subspaces import as_ink
from engine.digits.paper.training import Recipe, training_pixels
from engine.digits.sampling import valid_digit
from engine.errors import InputError
from engine.nmf import METHODS, STARTS, Factorization, factorize
from engine.progress import Progress, silent

SNAPSHOTS = (0, 1, 2, 3, 5, 10, 20, 50, 100, 200)
MAX_SECONDS = 2.0
RACE_MEGABYTES = 60  # the working memory of `race_solvers`
_FINISH_MARGIN = 1.005


@dataclass(frozen=True)
class Race:
    """Every run has all of `SNAPSHOTS`: past its stop, they are its last W."""

    runs: dict[str, Factorization]
    examples: int

    @property
    def finish(self) -> float:
        """An error that counts as done: just above the lowest that any solver reached."""
        return _FINISH_MARGIN * min(run.error for run in self.runs.values())

    def seconds_to_finish(self, method: str) -> float:
        """Return when `method`, a key of `runs`, first reached `finish`; infinity if never."""
        run = self.runs[one_of(method, "The method", self.runs)]
        return float(run.seconds[run.history <= self.finish].min(initial=np.inf))

    @property
    def winner(self) -> str:
        return min(self.runs, key=self.seconds_to_finish)


def race_solvers(
    recipe: Recipe,
    digit: int,
    methods: Sequence[str],
    start: str = "random",
    extrapolate: bool = True,
    progress: Progress = silent,
) -> Race:
    """Time NMF solvers on one digit's pictures, one after another and from one start.

    Each runs for at most `MAX_SECONDS` and the last of `SNAPSHOTS` iterations.

    Parameters
    ----------
    recipe
        The data, k and the seed. Its method is unused.
    digit
        From 0 to 9.
    methods
        Keys of `engine.nmf.METHODS`, at least one.
    start
        A key of `engine.nmf.STARTS`.
    extrapolate
        False gives the textbook methods.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Each solver's factorisation, with its history and snapshots.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or the digit, a method or the start is unknown.
    """
    methods = list(dict.fromkeys(one_of(method, "The method", METHODS) for method in methods))
    if not methods:
        raise InputError(f"There is no solver to race; choose from {', '.join(METHODS)}.")
    one_of(start, "The start", STARTS)
    digit = valid_digit(digit)
    data = as_ink(training_pixels(recipe, progress)[digit]).T
    first = factorize(data, recipe.k, seed=recipe.seed, start=start, max_iterations=0)
    runs: dict[str, Factorization] = {}

    def report(share: float, message: str) -> None:
        progress((len(runs) + share) / len(methods), f"Running {METHODS[methods[len(runs)]].label}")

    for method in methods:
        factorize(data[:, :50], 3, method, max_iterations=2)  # compiling is not part of the race
        run = factorize(
            data,
            recipe.k,
            method,
            recipe.seed,
            start=(first.W, first.H),
            extrapolate=None if extrapolate else False,
            max_iterations=SNAPSHOTS[-1],
            max_seconds=MAX_SECONDS,
            snapshots=SNAPSHOTS,
            progress=report,
        )
        runs[method] = replace(run, snapshots={n: run.snapshots.get(n, run.W) for n in SNAPSHOTS})
    return Race(runs, data.shape[1])
