"""What a factorisation returns."""

from dataclasses import dataclass

from engine.arrays import Floats
from engine.stopping import StopReason


@dataclass(frozen=True)
class Factorization:
    """A ≈ WH, and how it was reached.

    Attributes
    ----------
    W, H : arrays of shape (m, k) and (k, n)
        The non-negative factors: a component is a column of W and a row of H.
    history : array of shape (iterations + 1,)
        ‖A − WH‖ / ‖A‖ at the start and after each iteration. The last entry is that of W and H.
    seconds : array of shape (iterations + 1,)
        The time since the call began, at the same moments.
    stop_reason : StopReason
        Equal to "converged", "target_error", "stalled", "max_iterations" or "max_seconds".
    snapshots : dict from int to array of shape (m, k)
        W at each iteration that was asked for and reached.
    """

    W: Floats
    H: Floats
    history: Floats
    seconds: Floats
    stop_reason: StopReason
    snapshots: dict[int, Floats]

    @property
    def iterations(self) -> int:
        """How many iterations ran, counting those whose extrapolation was undone."""
        return len(self.history) - 1

    @property
    def error(self) -> float:
        """The relative error, ‖A − WH‖ / ‖A‖, or 0 if A is zero."""
        return float(self.history[-1])
