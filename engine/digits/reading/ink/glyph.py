"""Redrawing a mark at the size and pen width of the digits that the models learn from."""

import numpy as np
from PIL import Image
from scipy import ndimage

from engine.arrays import Bytes
from engine.digits.reading.ink.marks import Mark

_SIDE = 80  # drawn at twice the final size, which smooths the edges
THINNEST_PEN = 0.1  # of the digit's size


def glyph(mark: Mark) -> Bytes:
    scale = _SIDE / mark.size
    pen = mark.pen * scale
    shape = [max(round((side + 2) * scale), 1) for side in (mark.width, mark.height)]
    ink = Image.fromarray(np.pad(mark.ink, 1).astype(np.float32))
    scaled = np.asarray(ink.resize(shape, Image.Resampling.BILINEAR))
    growth = max((THINNEST_PEN * _SIDE - max(pen, 1.5)) / 2, 0)
    solid = np.pad(scaled > min(0.45, 0.3 * pen, 0.6 * scaled.max()), int(growth) + 2)
    grown = np.clip(growth + 1 - ndimage.distance_transform_edt(~solid), 0, 1)
    return np.asarray(Image.fromarray((255 * grown).astype(np.uint8)).reduce(2))
