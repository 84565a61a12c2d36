"""The same digits as another hand and another pen might have written them."""

import numpy as np

from engine.arrays import Floats
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.digits.best.features import smoothing
from engine.digits.best.settings import SETTINGS
from engine.digits.normalise import to_square

_SIDE = 44
_SPAN = 6.0  # leaves a margin to move into
_EDGE_LEVEL = 0.4
_EDGE_STEEPNESS = 2.5


def distort(bitmaps: Bitmaps, random: np.random.Generator) -> Bitmaps:
    """Turn, slant, stretch and bend each digit a little, and change the width of its pen."""
    squares = to_square(bitmaps, _SIDE, span=_SPAN, deslant=0.0, proportion=1.0).astype(np.float32)
    # Cutting a blurred line at a higher or lower grey level makes it thinner or thicker.
    blur = smoothing(_SIDE, 1.0)
    blurred = blur @ _warp(squares, random) @ blur
    blurred /= blurred.max(axis=(1, 2), keepdims=True) + np.finfo(np.float32).tiny
    level = _EDGE_LEVEL + random.uniform(-SETTINGS.pen, SETTINGS.pen, (len(bitmaps), 1, 1))
    ink = ((blurred - level.astype(np.float32)) * _EDGE_STEEPNESS + 0.5).clip(0, 1)
    sides = np.full(len(bitmaps), _SIDE)
    return Bitmaps.packed((255 * ink).astype(np.uint8), sides, sides)


def _warp(squares: Floats, random: np.random.Generator) -> Floats:
    """Resample each square through a random cubic map of the plane."""
    count, half = len(squares), (_SIDE - 1) / 2
    y, x = (np.indices((_SIDE, _SIDE), np.float32).reshape(2, -1) - half) / half
    bends = [x * x, x * y, y * y, x * (x * x - 0.5), y * (y * y - 0.5), x * x * y, x * y * y]
    maps = random.normal(0, SETTINGS.bend, (2, count, 2 + len(bends))).astype(np.float32)
    turn = random.normal(0, SETTINGS.turn, count)
    maps[0, :, 0] = np.cos(turn) * random.lognormal(0, SETTINGS.stretch, count)
    maps[0, :, 1] = np.sin(turn) + random.normal(0, SETTINGS.shear, count)
    maps[1, :, 0], maps[1, :, 1] = -np.sin(turn), np.cos(turn)

    # A frame of paper, so that whatever falls outside the square reads as blank.
    framed = np.pad(squares, ((0, 0), (1, 2), (1, 2)))
    stride = framed.shape[2]
    places = (maps @ np.stack([x, y, *bends]) * half + half + 1).clip(0, _SIDE + 1)
    column, row = corners = np.floor(places)
    right, down = places - corners
    at = (row * stride + column).astype(np.intp) + np.arange(count)[:, None] * stride**2
    upper = framed.take(at) * (1 - right) + framed.take(at + 1) * right
    lower = framed.take(at + stride) * (1 - right) + framed.take(at + stride + 1) * right
    warped: Floats = upper * (1 - down) + lower * down
    return warped.reshape(squares.shape)
