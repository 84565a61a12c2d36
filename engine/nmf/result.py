"""What a factorisation returns."""

from dataclasses import dataclass

from engine.arrays import Floats
from engine.stopping import StopReason


@dataclass(frozen=True)
class Factorization:
    """A ≈ WH. `history` and `seconds` hold ‖A − WH‖ / ‖A‖ and the clock at the start and after
    each iteration; `snapshots` holds W at the iterations that were asked for."""

    W: Floats
    H: Floats
    history: Floats
    seconds: Floats
    stop_reason: StopReason
    snapshots: dict[int, Floats]

    @property
    def iterations(self) -> int:
        return len(self.history) - 1

    @property
    def error(self) -> float:
        return float(self.history[-1])
