"""The least-squares read-out: ridge regression from a digit's parts to its ten indicators.

Its terms are the products of the parts, of every order. They far outnumber the rows, so the
normal equation is solved in its wide form, (XXᵀ + λI) A = Y, and an entry of XXᵀ has a closed
form: the RBF kernel exp(−γ‖a − b‖²) of two digits. The rows of X are called anchors.
"""

import threading
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.digits.best.cholesky import solve_gram
from engine.digits.best.settings import SETTINGS
from engine.kernels.threads import blocks, parallel_map
from engine.messages import message
from engine.progress import Progress, silent, stage

_BLOCK = 256
_TALL_BLOCK = 4096
_JITTER = 0.004  # covers the rounding of KᵀK
_ADJUSTED_ANCHORS = 300
_EXACT = 1e-4  # the penalty on a row that is to be fitted all but exactly


@dataclass(frozen=True, eq=False)
class ReadOut:
    anchors: Floats  # as `_augmented` leaves them
    weights: Floats  # a row an anchor, a column a class

    def scores(self, points: Floats, progress: Progress = silent) -> Floats:
        """Return n × classes scores for n × parts `points`."""
        scores = np.empty((len(points), self.weights.shape[1]), np.float32)

        def fill(block: slice) -> None:
            scores[block] = _rbf_kernel(_augmented(points[block]), self.anchors) @ self.weights

        parallel_map(fill, blocks(len(points), _BLOCK), progress, message("Scoring digits"))
        return scores

    def margins(self, points: Floats, labels: Ints, progress: Progress = silent) -> Floats:
        """How far each true digit's score leads the best of the others; negative when misread."""
        scores = self.scores(points, progress)
        is_true = labels[:, None] == np.arange(scores.shape[1])
        leads: Floats = scores[is_true] - scores.max(axis=1, where=~is_true, initial=-np.inf)
        return leads

    def similarities(self, points: Floats) -> Floats:
        """The kernel between each point and each anchor: 1 where they are equal."""
        return _rbf_kernel(_augmented(points), self.anchors)

    def updated(self, points: Floats, labels: Ints) -> "ReadOut":
        """A copy with these rows added to the solved system, at a small part of a new fit's cost.

        The change of weights solves the bordered system whose right side is the new rows' residual,
        and zero for the old rows. Only the nearest old rows take part, since the rest barely move.
        """
        similar = self.similarities(points)
        near = np.argsort(-similar.max(axis=0))[:_ADJUSTED_ANCHORS]
        anchors = np.vstack([self.anchors, _augmented(points)])
        rows = np.append(near, np.arange(len(self.anchors), len(anchors)))
        residuals = np.zeros((len(rows), self.weights.shape[1]))
        residuals[len(near) :] = np.eye(residuals.shape[1])[labels] - similar @ self.weights
        gram = _rbf_kernel(anchors[rows], anchors[rows]).astype(float)
        ridges = np.where(rows < len(self.anchors), SETTINGS.ridge, _EXACT)
        weights = np.pad(self.weights, ((0, len(points)), (0, 0)))
        weights[rows] += solve_gram(gram, residuals, ridges)
        return ReadOut(anchors, weights)


def fit_read_out(
    points: Floats,
    labels: Ints,
    ridge: float | Floats,
    progress: Progress = silent,
    classes: int = 10,
) -> ReadOut:
    """Fit kernel ridge regression from points to the indicators of their labels.

    Parameters
    ----------
    points
        n × parts, from `Parts.describe`.
    labels
        n classes, from 0.
    ridge
        One penalty, or one for each row, which weights the rows.
    progress
        Called with the share done and a few words. Raising from it stops the work.
    classes
        How many there are.

    Returns
    -------
    The anchors and their weights.
    """
    anchors = _augmented(points)
    gram = np.zeros((len(points), len(points)), np.float32)  # only the upper triangle is read

    def fill(block: slice) -> None:
        gram[block, block.start :] = _rbf_kernel(anchors[block], anchors[block.start :])

    parallel_map(
        fill, blocks(len(points), _BLOCK), stage(progress, 0, 0.2), message("Comparing digits")
    )
    indicators = np.eye(classes, dtype=np.float32)[labels]
    return ReadOut(anchors, solve_gram(gram, indicators, ridge, stage(progress, 0.2, 1)))


def fit_to_anchors(
    points: Floats, labels: Ints, anchors: Ints, ridge: float, classes: int, progress: Progress
) -> ReadOut:
    """As `fit_read_out`, for many rows with some doubtful labels: only `anchors` get a weight.

    Every row counts in the normal equation (KᵀK + λKₐ) A = KᵀY, where K compares the rows with the
    anchors and Kₐ the anchors with each other. This is the subset of regressors method.
    """
    centres = _augmented(points[anchors])
    indicators = np.eye(classes, dtype=np.float32)[labels]
    gram = (ridge * _rbf_kernel(centres, centres)).astype(float)
    moments = np.zeros((len(centres), classes))
    adding = threading.Lock()

    def add(block: slice) -> Floats:
        kernel = _rbf_kernel(_augmented(points[block]), centres)
        # Single precision would lose the small differences beside what all rows have in common.
        kernel -= kernel.mean(axis=1, keepdims=True)
        moment, mean = kernel.T @ indicators[block], kernel.mean(axis=0)
        kernel -= mean
        product = kernel.T @ kernel
        with adding:
            np.add(gram, product, out=gram)
            np.add(moments, moment, out=moments)
        return np.asarray(mean * np.sqrt(float(len(kernel))))

    report = stage(progress, 0, 0.9)
    means = np.array(
        parallel_map(add, blocks(len(points), _TALL_BLOCK), report, message("Comparing symbols")),
        float,
    )
    gram += means.T @ means
    weights = solve_gram(gram, moments, _JITTER, stage(progress, 0.9, 1))
    return ReadOut(centres, (weights - weights.mean(axis=0)).astype(np.float32))


def _augmented(points: Floats) -> Floats:
    """Two more columns let one matrix product give −γ‖a − b‖² = 2γa·b − γ‖a‖² − γ‖b‖²."""
    scaled = points * np.float32((2 * SETTINGS.gamma) ** 0.5)
    half_squares = np.einsum("ij,ij->i", scaled, scaled) / 2
    return np.column_stack([scaled, -half_squares, np.ones_like(half_squares)])


def _rbf_kernel(augmented: Floats, anchors: Floats) -> Floats:
    # Swapping the last two columns pairs each side's square with the other's 1.
    exponents = np.hstack([augmented[:, :-2], augmented[:, :-3:-1]]) @ anchors.T
    return np.exp(exponents, out=exponents)
