"""Why an iterative solver stopped. NMF and gradient descent share these words."""

from enum import StrEnum

from engine.messages import message


class StopReason(StrEnum):
    """Each member equals the text that the manual lists for it."""

    CONVERGED = "converged"
    DIVERGED = "diverged"
    TARGET_ERROR = "target_error"
    STALLED = "stalled"
    STEP_LIMIT = "step limit"
    MAX_ITERATIONS = "max_iterations"
    MAX_SECONDS = "max_seconds"

    @property
    def explanation(self) -> str:
        """The reason as a sentence for a table or a report."""
        return _EXPLANATIONS[self]


_EXPLANATIONS = {
    StopReason.CONVERGED: message("Converged: no small change would lower the error"),
    StopReason.DIVERGED: message("Diverged: the error grew without bound"),
    StopReason.TARGET_ERROR: message("Reached the target error"),
    StopReason.STALLED: message("Stalled: the error stopped falling short of a stationary point"),
    StopReason.STEP_LIMIT: message("Used all its steps"),
    StopReason.MAX_ITERATIONS: message("Used all its iterations"),
    StopReason.MAX_SECONDS: message("Used all its time"),
}
