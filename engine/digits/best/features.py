"""Non-negative features: how much of the ink's edge faces each direction, place by place."""

import numpy as np

from engine.arrays import Bytes, Floats
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.digits.best.settings import SETTINGS
from engine.digits.normalise import to_square
from engine.kernels.threads import blocks

SIDE, DIRECTIONS, GRID = SETTINGS.side, SETTINGS.directions, SETTINGS.grid
FEATURES = DIRECTIONS * GRID * GRID

_GAUSSIAN_CUTOFF = 5.0  # standard deviations
_BATCH = 32  # digits whose direction planes fit the processor's cache


def model_inputs(bitmaps: Bitmaps) -> Bytes:
    """The squares that the features are taken from: n × SIDE × SIDE."""
    return to_square(
        bitmaps, SIDE, span=SETTINGS.span, deslant=SETTINGS.deslant, proportion=SETTINGS.proportion
    )


def smoothing(side: int, blur: float) -> Floats:
    """The matrix that blurs a row of pixels with a Gaussian, up to a constant factor."""
    distance = np.abs(np.arange(side)[:, None] - np.arange(side)) / blur
    return _gaussian(distance).astype(np.float32)


def _gaussian(distance: Floats) -> Floats:
    # Far tails would be subnormal numbers in float32, which many processors multiply slowly.
    return np.where(np.abs(distance) < _GAUSSIAN_CUTOFF, np.exp(-0.5 * distance**2), 0)


def _filters() -> list[Floats]:
    pixel = np.arange(SIDE)
    offset = pixel[:, None] - pixel
    smooth = smoothing(SIDE, SETTINGS.blur)
    from_cell = (pixel[:, None] + 0.5) * GRID / SIDE - 0.5 - np.arange(GRID)
    pool = _gaussian(from_cell / SETTINGS.pool)
    # A gradient counts toward a direction by how far its cosine exceeds that of the next one.
    step = 2 * np.pi / DIRECTIONS
    angle = step * np.arange(DIRECTIONS)
    tuning = np.stack([np.cos(angle), np.sin(angle), np.full(DIRECTIONS, -np.cos(step))], axis=1)
    return [matrix.astype(np.float32) for matrix in (smooth, smooth * offset, pool, tuning)]


_SMOOTH, _DERIVE, _POOLING, _TUNING = _filters()


def features(bitmaps: Bitmaps) -> Floats:
    """One row a digit, of unit length unless the picture is blank."""
    rows = np.empty((len(bitmaps), FEATURES), np.float32)
    squares = model_inputs(bitmaps)
    for batch in blocks(len(bitmaps), _BATCH):
        ink = squares[batch].astype(np.float32)
        across, down = _SMOOTH @ ink @ _DERIVE, _DERIVE.T @ ink @ _SMOOTH
        gradients = np.stack([across, down, np.sqrt(across * across + down * down)])
        planes = _TUNING @ gradients.reshape(3, -1)
        np.maximum(planes, 0, out=planes)
        pooled = _POOLING.T @ (planes.reshape(-1, SIDE) @ _POOLING).reshape(-1, SIDE, GRID)
        rows[batch] = pooled.reshape(DIRECTIONS, len(ink), -1).swapaxes(0, 1).reshape(len(ink), -1)
    rows /= rows.sum(axis=1, keepdims=True) + np.finfo(np.float32).tiny
    return np.sqrt(rows, out=rows)
