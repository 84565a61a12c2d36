"""ANLS on one digit's pictures, with every half-step and every move of the active set kept."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.checks import whole_number
from engine.digits.paper import load_pixels
from engine.digits.sampling import valid_digit
from engine.messages import message
from engine.nmf import factorize
from engine.nnls import nnls
from engine.nnls.trace import Trace, trace
from engine.progress import Progress, silent

COLUMNS = 100
MAX_K = 20
# Odd, so that the last solves for H, and its columns are the ones whose moves are traced.
HALF_STEPS = 31
_SEED = 0
_MOST_OPENING_MOVES = 6


@dataclass(frozen=True)
class HalfSteps:
    """Textbook ANLS from a random start. Odd half-steps solve for H, and even ones for W.

    Attributes
    ----------
    A : array of shape (m, n)
        One picture a column.
    W, H : arrays of shape (steps + 1, m, k) and (steps + 1, k, n)
        The factors at the start and after each half-step. W's columns are scaled to unit length
        and H's rows to match, which leaves WH as it was.
    errors : array of shape (steps + 1,)
        ‖A − WH‖ / ‖A‖ at the same moments.
    """

    A: Floats
    W: Floats
    H: Floats
    errors: Floats

    def restarted(self, step: int) -> int:
        """How many rows of H, zero before a half-step for W, were given new values for it."""
        dead, alive = ~self.H[step - 1].any(axis=1), self.H[step].any(axis=1)
        return 0 if step % 2 or not step else int(np.sum(dead & alive))

    def rebuilt(self, step: int, columns: int | None = None) -> Floats:
        """WH after a half-step, or its first `columns`."""
        return np.asarray(self.W[step] @ self.H[step][:, :columns])


def digit_matrix(dataset: str, digit: int, columns: int, progress: Progress = silent) -> Floats:
    """Return a digit's first training pictures, one a column, with ink from 0 to 1.

    Raises `InputError` if the data set is unknown or absent, or has fewer such pictures.
    """
    pixels, labels = load_pixels(dataset, "train", "moments", progress)
    found = np.flatnonzero(labels == valid_digit(digit))
    whole_number(columns, "The number of pictures", 1, len(found))
    return np.asarray(pixels[found[:columns]].T / 255)


def half_steps(dataset: str, digit: int, k: int, progress: Progress = silent) -> HalfSteps:
    """Take `HALF_STEPS` half-steps of ANLS on a digit's first `COLUMNS` training pictures.

    Parameters
    ----------
    dataset
        A key of `DATASETS`.
    digit
        From 0 to 9.
    k
        Basis images, from 1 to `MAX_K`.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Iterations of `factorize` with `method="anls"`, one at a time, and the H halfway through each.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or the digit or k is out of range.
    """
    whole_number(k, "k", 1, MAX_K)
    A = digit_matrix(dataset, digit, COLUMNS, progress)
    start = factorize(A, k, seed=_SEED, max_iterations=0)
    W, H, steps = start.W, start.H, []
    for step in range(HALF_STEPS + 1):
        progress(step / HALF_STEPS, message("Taking half-steps"))
        if step % 2:
            H = nnls(W, A, start=H)
        elif step:
            # A whole iteration, which finds this H again, and restarts any component that died.
            fit = factorize(A, k, "anls", _SEED, start=(W, H), max_iterations=1)
            W, H = fit.W, fit.H
        lengths = np.maximum(np.linalg.norm(W, axis=0), np.finfo(float).tiny)
        steps.append((W / lengths, H * lengths[:, None], np.linalg.norm(A - W @ H)))
    every_W, every_H, errors = map(np.array, zip(*steps, strict=True))
    return HalfSteps(A, every_W, every_H, errors / np.linalg.norm(A))


def column_moves(
    steps: HalfSteps, from_zero: bool = False, one_at_a_time: bool = True
) -> list[Trace]:
    """Solve the last half-step again, and keep the active set's moves on each column.

    A column starts from the weights of the column before it, or else `from_zero`. From zero and one
    at a time, variables seldom leave.
    """
    start = np.zeros_like(steps.H[-1]) if from_zero else np.roll(steps.H[-1], 1, axis=1)
    return trace(steps.W[-1], steps.A, start, one_at_a_time)


def opening_column(steps: HalfSteps) -> int:
    """The index of a column whose few moves plainly show a variable leave and another enter."""

    def merit(moves: Trace) -> tuple[bool, bool, float]:
        leaving = np.minimum(moves.x[0], -moves.trial)[moves.left].max(initial=0)
        plainness = min(leaving, moves.x[moves.entered].max(initial=0))
        return plainness > 0, len(moves.x) - 1 <= _MOST_OPENING_MOVES, plainness

    merits = [merit(moves) for moves in column_moves(steps)]
    return merits.index(max(merits))
