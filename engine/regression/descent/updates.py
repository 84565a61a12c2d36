"""The kinds of gradient descent. Each is only its update; `solve` owns stopping and history."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.messages import message

Gradient = Callable[[Floats], Floats]
Update = Callable[[Gradient, Floats, Iterable[float]], Iterator[Floats]]

MOMENTUM = 0.9
_SQUARES_MEMORY = 0.999
# Of the first gradient: without it, Adam would take full steps along mere rounding errors.
_ADAM_FLOOR = 1e-8


def plain(gradient: Gradient, weights: Floats, rates: Iterable[float]) -> Iterator[Floats]:
    for rate in rates:
        weights = weights - rate * gradient(weights)
        yield weights


def heavy_ball(gradient: Gradient, weights: Floats, rates: Iterable[float]) -> Iterator[Floats]:
    """Polyak's momentum."""
    velocity: Floats = np.zeros_like(weights)
    for rate in rates:
        velocity = MOMENTUM * velocity - rate * gradient(weights)
        weights = weights + velocity
        yield weights


def adam(gradient: Gradient, weights: Floats, rates: Iterable[float]) -> Iterator[Floats]:
    """With AMSGrad's running maximum, without which its steps grow again near the minimum."""
    mean, squares, largest = np.zeros((3, len(weights)))
    largest += (_ADAM_FLOOR * abs(gradient(weights)).max()) ** 2 or 1.0
    for step, rate in enumerate(rates, 1):
        current = gradient(weights)
        mean = MOMENTUM * mean + (1 - MOMENTUM) * current
        squares = _SQUARES_MEMORY * squares + (1 - _SQUARES_MEMORY) * current * current
        largest = np.maximum(largest, squares / (1 - _SQUARES_MEMORY**step))
        weights = weights - rate / (1 - MOMENTUM**step) * mean / np.sqrt(largest)
        yield weights


@dataclass(frozen=True)
class Method:
    """It diverges once rate × curvature passes `stability`, which is None if it never does."""

    label: str
    summary: str
    update: Update
    stability: float | None = 2.0
    rows_a_step: int | None = None  # all of them, if None


METHODS = {
    "batch": Method(
        message("Batch"), message("Each step follows the gradient over all rows."), plain
    ),
    "minibatch": Method(
        message("Mini-batch"), message("Each step uses a few shuffled rows."), plain, rows_a_step=32
    ),
    "stochastic": Method(
        message("Stochastic"), message("Each step uses one shuffled row."), plain, rows_a_step=1
    ),
    "momentum": Method(
        message("Momentum"),
        message("Each step keeps {share:.0%} of the one before.", share=MOMENTUM),
        heavy_ball,
        stability=2 * (1 + MOMENTUM),
    ),
    "adam": Method(
        message("Adam"),
        message("Momentum, with each parameter's step scaled by its past gradients."),
        adam,
        None,
    ),
}
