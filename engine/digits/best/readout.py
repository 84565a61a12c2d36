"""The least-squares read-out: ridge regression from a digit's parts to its ten indicators.

Its terms are the products of the parts, of every order. They far outnumber the rows, so the
normal equation is solved in its wide form, (XXᵀ + λI) A = Y, and an entry of XXᵀ has a closed
form: the RBF kernel exp(−γ‖a − b‖²) of two digits. The rows of X are called anchors.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.digits.best.cholesky import solve_gram
from engine.digits.best.settings import SETTINGS
from engine.kernels.threads import blocks, parallel_map
from engine.progress import Progress, silent, stage

_BLOCK = 256


@dataclass(frozen=True, eq=False)
class ReadOut:
    anchors: Floats  # as `_augmented` leaves them
    weights: Floats  # a row an anchor, a column a digit

    def scores(self, points: Floats, progress: Progress = silent) -> Floats:
        """Return n × 10 scores for n × parts `points`."""
        scores = np.empty((len(points), 10), np.float32)

        def fill(block: slice) -> None:
            scores[block] = _rbf_kernel(_augmented(points[block]), self.anchors) @ self.weights

        parallel_map(fill, blocks(len(points), _BLOCK), progress, "Scoring digits")
        return scores

    def margins(self, points: Floats, labels: Ints, progress: Progress = silent) -> Floats:
        """How far each true digit's score leads the best of the others; negative when misread."""
        scores = self.scores(points, progress)
        is_true = labels[:, None] == np.arange(10)
        leads: Floats = scores[is_true] - scores.max(axis=1, where=~is_true, initial=-np.inf)
        return leads


def fit_read_out(
    points: Floats, labels: Ints, ridge: float | Floats, progress: Progress = silent
) -> ReadOut:
    """Fit kernel ridge regression from points to the ten indicators of their labels.

    Parameters
    ----------
    points
        n × parts, from `Parts.describe`.
    labels
        n digits from 0 to 9.
    ridge
        One penalty, or one for each row, which weights the rows.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The anchors and their weights.
    """
    anchors = _augmented(points)
    gram = np.zeros((len(points), len(points)), np.float32)  # only the upper triangle is read

    def fill(block: slice) -> None:
        gram[block, block.start :] = _rbf_kernel(anchors[block], anchors[block.start :])

    parallel_map(fill, blocks(len(points), _BLOCK), stage(progress, 0, 0.2), "Comparing digits")
    indicators = np.eye(10, dtype=np.float32)[labels]
    return ReadOut(anchors, solve_gram(gram, indicators, ridge, stage(progress, 0.2, 1)))


def _augmented(points: Floats) -> Floats:
    """Two more columns let one matrix product give −γ‖a − b‖² = 2γa·b − γ‖a‖² − γ‖b‖²."""
    scaled = points * np.float32((2 * SETTINGS.gamma) ** 0.5)
    half_squares = np.einsum("ij,ij->i", scaled, scaled) / 2
    return np.column_stack([scaled, -half_squares, np.ones_like(half_squares)])


def _rbf_kernel(augmented: Floats, anchors: Floats) -> Floats:
    # Swapping the last two columns pairs each side's square with the other's 1.
    exponents = np.hstack([augmented[:, :-2], augmented[:, :-3:-1]]) @ anchors.T
    return np.exp(exponents, out=exponents)
