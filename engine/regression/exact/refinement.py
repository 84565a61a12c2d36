"""Iterative refinement: measure what the answer misses in extra precision, and solve for that."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Floats
from engine.progress import Progress, silent, stage
from engine.regression.exact.compensated import EPSILON, Pair, power_of_two, split, two_sum
from engine.regression.exact.design import Design, Part
from engine.regression.exact.factorisation import Factors

_MAX_PASSES = 8
_ENOUGH = 1e-20  # beyond a double, because going back to the data's own units cancels digits


def residual_moments(
    design: Design,
    X: Floats,
    y: Floats,
    weights: Pair,
    lengths: Floats,
    progress: Progress = silent,
) -> tuple[Floats, float]:
    """Bᵀr and rᵀr for the residuals r = y − B · weights. `lengths` are the norms of [B, y]."""
    bounds = power_of_two(lengths)
    combination = np.append(-weights[0], 1.0), np.append(-weights[1], 0.0)
    leading_weights, trailing_weights = split(
        combination, power_of_two(float(abs(combination[0]) @ bounds)) / bounds
    )

    def add_up(parts: Iterator[Part]) -> tuple[Floats, Floats, float]:
        total, rest, squares = np.zeros_like(bounds), np.zeros_like(bounds), 0.0
        for part in parts:
            high, low = split(design.exact_block(*part), bounds)
            residuals = two_sum(
                high @ leading_weights, high @ trailing_weights + low @ combination[0]
            )
            square = float(residuals[0] @ residuals[0])
            leading, trailing = split(residuals, square**0.5)
            total, error = two_sum(total, leading @ high)
            rest += error + trailing @ high + residuals[0] @ low
            squares += square
        return total, rest, squares

    (total, rest, squares), *others = design.reduce_blocks(X, y, add_up, progress)
    for other in others:
        total, error = two_sum(total, other[0])
        rest, squares = rest + error + other[1], squares + other[2]
    return (total + rest)[:-1], squares


def refine(
    design: Design,
    X: Floats,
    y: Floats,
    factors: Factors,
    penalty: Floats,
    lengths: Floats,
    progress: Progress,
) -> tuple[Pair, float]:
    """The weights that `factors` give, improved, and their sum of squared residuals.

    `penalty` holds further rows of the design, whose targets are zero.
    """
    inverse = factors.inverse
    contraction = min(EPSILON * factors.condition**2, 1.0)  # of the error, by one pass
    best: Pair = inverse @ factors.explained, np.zeros(design.size)
    previous = np.inf
    for done in range(_MAX_PASSES):
        this_pass = stage(progress, 1 - 0.5**done, 1 - 0.5 ** (done + 1))
        moments, squares = residual_moments(design, X, y, best, lengths, this_pass)
        penalties = penalty @ best[0]
        squares += float(penalties @ penalties)
        projection = (moments - penalties @ penalty) @ inverse
        gain = float(projection @ projection)
        if gain >= previous / 4:  # all that is left is the noise of measuring
            break
        correction = inverse @ projection
        high, error = two_sum(best[0], correction)
        best, previous, squares = two_sum(high, error + best[1]), gain, max(squares - gain, 0.0)
        moved, size = (abs(each * lengths[:-1]).max() for each in (correction, high))
        if contraction * moved <= _ENOUGH * size:
            break
    return best, squares
