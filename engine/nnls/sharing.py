"""What solving right-hand sides together saves: their groups, and three ways timed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.nnls import active_set
from engine.nnls.coordinate import coordinate_descent
from engine.nnls.gram import COLD_SWEEPS, NO_RECORD, UnitGram
from engine.timing import clock, is_clearly_faster

REPEATS = 9


@dataclass(frozen=True)
class Way:
    """One way to solve all the problems: its factorisations, and the seconds of each repeat."""

    factorisations: int
    seconds: Floats

    @property
    def median(self) -> float:
        return float(np.median(self.seconds))

    def speed_up(self, other: "Way") -> float | None:
        """How many times as fast as `other` this is, or None if that is too close to call."""
        ours, theirs = self.seconds.tolist(), other.seconds.tolist()
        if not (is_clearly_faster(ours, theirs) or is_clearly_faster(theirs, ours)):
            return None
        return other.median / self.median


@dataclass(frozen=True)
class Sharing:
    """The answers' passive sets, and what it took to find them.

    Attributes
    ----------
    passive : array of shape (k, n)
        The entries of X that are above zero.
    groups : list of arrays
        The columns that end on each different passive set, the largest group first.
    in_turn, side_by_side, grouped : Way
        One problem after another; one to a SIMD lane; and that with shared factorisations.
    """

    passive: Bools
    groups: Sequence[Ints]
    in_turn: Way
    side_by_side: Way
    grouped: Way


def measure_sharing(left: Floats, right: Floats) -> Sharing:
    """Solve min ‖AX − B‖ over X ≥ 0 in three ways, taking turns, `REPEATS` times each.

    All run the compiled active-set solver on one thread, from the guess that `nnls` starts from.
    The products and the guess are the same for all, and are not timed.

    Parameters
    ----------
    left : float64 array of shape (m, k)
        A, with independent columns. The values are the caller's to check.
    right : float64 array of shape (m, n)
        B. `nnls` groups at most `BLOCK_COLUMNS` columns at once; here all n are one block.
    """
    gram, cross = left.T @ left, left.T @ right
    unit = UnitGram(gram)
    c, guess = unit.scaled(cross, coordinate_descent(gram, cross, 0 * cross, COLD_SWEEPS))
    scratch = unit.scratch()
    ways = (active_set.solve_in_turn, False), (active_set.solve, False), (active_set.solve, True)
    counts, seconds = [0] * len(ways), np.empty((len(ways), 1 + REPEATS))
    for repeat in range(1 + REPEATS):  # the first may compile, and is not counted
        for way, (solve, share) in enumerate(ways):
            x, began = guess.copy(), clock()
            counts[way] = solve(unit.matrix, c, x, active_set.ALL_ENTER, share, *scratch, NO_RECORD)
            seconds[way, repeat] = clock() - began
    _, group, sizes = np.unique(x > 0, axis=0, return_inverse=True, return_counts=True)
    groups = [np.flatnonzero(group == index) for index in np.argsort(-sizes, kind="stable")]
    return Sharing(x.T > 0, groups, *map(Way, counts, seconds[:, 1:]))
