"""The active-set solver's own record of its moves on one right-hand side."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats
from engine.nnls import active_set
from engine.nnls.gram import UnitGram

# A slope below this share of the steepest at x = 0 is rounding, and counts as zero.
_LEVEL = 1e-9


@dataclass(frozen=True)
class Trace:
    """One row a move, and one column a variable. Move 0 is the start.

    Attributes
    ----------
    passive : array of shape (moves, k)
        The variables that the move solved for. The others were held at zero.
    trial : array of shape (moves, k)
        The least squares solution on that set, which may have negative entries.
    x : array of shape (moves, k)
        The point after the move: `trial`, or as far toward it as x stays non-negative.
    gradient : array of shape (moves, k)
        Aᵀ(Ax − b), the slope of half the squared error along each variable.
    fitted : array of shape (moves, m)
        Ax.
    residual : array of shape (moves, m)
        b − Ax.
    """

    passive: Bools
    trial: Floats
    x: Floats
    gradient: Floats
    fitted: Floats
    residual: Floats

    @property
    def left(self) -> Bools:
        """The variables that each move sent back to zero, and so out of the passive set."""
        return np.asarray(self.passive & (self.trial <= 0) & (self.x == 0))

    @property
    def entered(self) -> Bools:
        """The variables that joined the passive set as each move began."""
        before = np.vstack([self.passive[:1], (self.passive & ~self.left)[:-1]])
        return np.asarray(self.passive & ~before)

    @property
    def conditions(self) -> Bools:
        """Moves × 3: whether x ≥ 0, the gradient is 0 where x > 0, and it is ≥ 0 where x = 0.

        These are the Karush-Kuhn-Tucker conditions. All three hold at a minimum, and only there.
        """
        level = (self.x == 0) | (self.gradient == 0)
        uphill = (self.x > 0) | (self.gradient >= 0)
        return np.asarray(np.stack([self.x >= 0, level, uphill]).all(axis=2).T)

    @property
    def squared_errors(self) -> Floats:
        """‖Ax − b‖² after each move."""
        return np.asarray(np.vecdot(self.residual, self.residual))


def trace(left: Floats, right: Floats, start: Floats, one_at_a_time: bool = True) -> list[Trace]:
    """Solve min ‖Ax − b‖ over x ≥ 0 from a start, and keep every move.

    Parameters
    ----------
    left : float64 array of shape (m, k)
        A, with independent columns. The values are the caller's to check.
    right : float64 array of shape (m, n)
        One b a column.
    start : float64 array of shape (k, n)
        One non-negative x a column.
    one_at_a_time : bool, default True
        Admit only the steepest variable, as Lawson and Hanson do; steepness is measured with A's
        columns at unit length. False admits all that would lower the error, as `nnls` does.

    Returns
    -------
    list of Trace
        One for each column of `right`. The last row of its `x` is the answer of `nnls`.
    """
    unit, k = UnitGram(left.T @ left), left.shape[1]
    rule = active_set.ONE_ENTERS if one_at_a_time else active_set.ALL_ENTER
    record = np.empty((active_set.most_rounds(k), 3, k))
    cross = left.T @ right
    c, scaled = unit.scaled(cross, start)
    traces = []
    for j, b in enumerate(right.T):
        # A problem on its own takes one factorisation a round.
        rounds = unit.solve(c[j : j + 1], scaled[j : j + 1], rule, record=record)
        first = start[:, j]
        moves = record[0 if first.any() else 1 : rounds]  # from zero, the first solves for nothing
        passive = np.vstack([first, moves[:, 0]]) > 0
        trial, x = (np.vstack([first, moves[:, part] * unit.scale]) for part in (1, 2))
        fitted = x @ left.T
        gradient = (fitted - b) @ left
        gradient[np.abs(gradient) <= _LEVEL * np.abs(cross[:, j]).max()] = 0
        traces.append(Trace(passive, trial, x, gradient, fitted, b - fitted))
    return traces
