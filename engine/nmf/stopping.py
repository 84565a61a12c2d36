"""When to stop. The tests mean the same for every method and at every scale of the data."""

from dataclasses import dataclass

from engine.nmf.loop import Iterate
from engine.stopping import StopReason

# A fit within this many roundings of the data is as exact as it can be.
_EXACT_ROUNDINGS = 16
_PATIENCE = 40


@dataclass
class Stopping:
    """The stopping rules of one run; `best` is the iterate with the least objective so far."""

    tolerance: float
    target_error: float
    max_iterations: int
    max_seconds: float
    _previous: Iterate | None = None
    best: Iterate | None = None
    _best_at: int = 0

    def reason(self, count: int, current: Iterate, seconds: float) -> StopReason | None:
        """Why to stop at iteration `count`, or None to go on. Call it for each iterate in turn."""
        previous, self._previous = self._previous, current
        if self.best is None or current.objective < self.best.objective:
            self.best, self._best_at = current, count
        if self.target_error and self._on_target(current):
            return StopReason.TARGET_ERROR
        if self._is_stationary(current, previous):
            return StopReason.CONVERGED
        if count >= self.max_iterations:
            return StopReason.MAX_ITERATIONS
        if self.tolerance and count - self._best_at >= _PATIENCE:
            return StopReason.STALLED
        return StopReason.MAX_SECONDS if seconds >= self.max_seconds else None

    def _on_target(self, current: Iterate) -> bool:
        target = self.target_error**2 * current.problem.squared_norm
        if abs(current.squared_error - target) > current.problem.noise:
            return current.squared_error < target
        return current.problem.exact_squared_error(current.w, current.h) <= target

    def _is_stationary(self, current: Iterate, previous: Iterate | None) -> bool:
        problem = current.problem
        if current.objective <= (_EXACT_ROUNDINGS * problem.eps) ** 2 * problem.squared_norm:
            return True
        if not self.tolerance or previous is None or previous is current:
            return False
        allowed = self.tolerance**2 * current.squared_error * problem.known_share
        # The measure costs half an iteration, so it waits until an iteration gains little.
        if abs(previous.objective - current.objective) > 4 * allowed + problem.noise:
            return False
        remaining = allowed - current.for_w.stationarity(current.w)
        return (
            remaining >= 0
            and problem.for_h.half_step(current.w, current.h).stationarity(current.h) <= remaining
        )
