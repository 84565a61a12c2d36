"""What a factorisation returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.nmf.data import checked
from engine.nmf.transform import weights
from engine.stopping import StopReason


@dataclass(frozen=True, repr=False)
class Factorization:
    """A ≈ WH, and how it was reached.

    Attributes
    ----------
    W, H : arrays of shape (m, k) and (k, n)
        The non-negative factors: a component is a column of W and a row of H. They are
        DataFrames if A was one.
    history : array of shape (iterations + 1,)
        ‖A − WH‖ / ‖A‖ at the start and after each iteration. The last entry is that of W and H.
    seconds : array of shape (iterations + 1,)
        The time since the call began, at the same moments.
    stop_reason : StopReason
        Equal to "converged", "target_error", "stalled", "max_iterations" or "max_seconds".
    snapshots : dict from int to array of shape (m, k)
        W at each iteration that was asked for and reached.
    sparsity : float
        The weight of the penalty on H.
    missing : int
        How many cells of A were missing. They count in neither ‖A − WH‖ nor ‖A‖.
    """

    W: Floats
    H: Floats
    history: Floats
    seconds: Floats
    stop_reason: StopReason
    snapshots: dict[int, Floats]
    sparsity: float = 0.0
    missing: int = 0

    @property
    def iterations(self) -> int:
        """How many iterations ran, counting those whose extrapolation was undone."""
        return len(self.history) - 1

    @property
    def error(self) -> float:
        """The relative error, ‖A − WH‖ / ‖A‖, or 0 if A is zero."""
        return float(self.history[-1])

    def transform(self, B: Any) -> Floats:
        """Find the weights of new samples: the H ≥ 0 that minimises ‖B − WH‖ for this W.

        The answer is exact, and has the same penalty as the factorisation had.

        Parameters
        ----------
        B : of shape (m, samples) or (m,)
            Anything that `factorize` takes, or one sample as a vector. If both A and B have
            labels, B's rows are matched to A's by them.

        Returns
        -------
        H : of shape (k, samples) or (k,)
            In W's precision, and with B's labels if it has any.

        Raises
        ------
        InputError
            If B has other rows than A, or negative or non-finite entries.
        """
        if hasattr(B, "to_frame"):
            labels: Any = self.transform(B.to_frame())
            return labels.squeeze(axis=1)  # type: ignore[no-any-return]
        if getattr(B, "ndim", 0) == 1 or (isinstance(B, list) and B and np.isscalar(B[0])):
            return self.transform((B if hasattr(B, "ndim") else np.array(B)).reshape(-1, 1))[:, 0]
        if hasattr(B, "reindex") and hasattr(self.W, "index"):
            B = _in_order(B, self.W.index)
        data, W = checked(B, "B"), np.asarray(self.W)
        H = weights(W, data, self.sparsity).astype(W.dtype, copy=False)
        return H if data.frame is None else labelled(H, data.frame)

    def __repr__(self) -> str:
        (m, k), n = self.W.shape, self.H.shape[1]
        missing = f" with {self.missing:,} missing" if self.missing else ""
        return (
            f"Factorization of {m:,} × {n:,}{missing} into W ({m:,} × {k}) and H ({k} × {n:,})\n"
            f"Relative error {self.error:.4g} at iteration {self.iterations:,}, "
            f"after {self.seconds[-1]:.3g} s\n{self.stop_reason.explanation}"
        )


def part_names(k: int) -> list[str]:
    return [f"part {number}" for number in range(1, k + 1)]


def labelled(factor: Floats, frame: Any, columns: Any = None) -> Any:
    """A factor with one component a row, as a DataFrame with `frame`'s columns or those given."""
    return type(frame)(
        factor, part_names(len(factor)), frame.columns if columns is None else columns
    )


def _in_order(frame: Any, rows: Any) -> Any:
    if frame.index.equals(rows):
        return frame
    if strays := list(rows.symmetric_difference(frame.index, sort=False)):
        raise InputError(f"Only one of A and B has a row {strays[0]!r}; give both the same rows.")
    if not (rows.is_unique and frame.index.is_unique):
        raise InputError("Rows share a label, so they cannot be matched; put B's in A's order.")
    return frame.reindex(rows)
