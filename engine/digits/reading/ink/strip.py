"""Redrawing a row's marks at the height and the pen width that the model learned from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from engine.arrays import Floats
from engine.digits.reading.ink.marks import Extent, Mark
from engine.digits.symbols.pieces import ROW_HEIGHT, middles

THINNEST_PEN = 0.085  # of the row's height
_FINER = 3  # drawn at this many times the final size, which smooths the edges
_MARGIN = 4
_WIDEST = 6000
_DUST = 0.8  # squares of the pen's width
_FAINTEST = 0.12


@dataclass(frozen=True)
class Strip:
    ink: Floats
    origin: tuple[float, float]
    scale: float  # the view's pixels to one of the strip's

    def extent(self, box: Sequence[float]) -> Extent:
        """Where a box of the strip lies in the view."""
        left, top, right, bottom = np.multiply(box, self.scale) + self.origin * 2
        return left, top, right, bottom


def draw_strip(marks: Sequence[Mark]) -> Strip:
    row = Mark.joined(marks)
    tallest = max(mark.height for mark in marks)
    height = max(float(middles(row.ink[None], tallest)[1][0]), 1.2 * row.pen)
    if row.pen < THINNEST_PEN * height:  # thickening the pen would make points of the dust
        row = Mark.joined([mark for mark in marks if mark.area > _DUST * row.pen**2] or marks)
    scale = max(height / ROW_HEIGHT, row.width / _WIDEST, row.height / (8 * ROW_HEIGHT))
    shape = [max(round(side / scale), 1) * _FINER for side in (row.width, row.height)]
    fine = np.asarray(Image.fromarray(row.ink).resize(shape, Image.Resampling.BILINEAR))
    fine = np.pad(fine, _MARGIN * _FINER)
    pen = row.pen / scale * _FINER
    if (growth := round((THINNEST_PEN * ROW_HEIGHT * _FINER - pen) / 2)) > 0:
        y, x = np.ogrid[-growth : growth + 1, -growth : growth + 1]
        fine = ndimage.grey_dilation(fine, footprint=np.hypot(x, y) <= growth + 0.3)
        fine = np.minimum(fine / min(0.6 * pen, 1), 1)  # a line finer than a pixel has faded
    ink = np.asarray(Image.fromarray(fine).reduce(_FINER))
    ink = np.minimum(ink / min(1.05 * ink.max(), 1), 1)
    origin = row.left - _MARGIN * scale, row.top - _MARGIN * scale
    return Strip(ink * (ink > _FAINTEST), origin, scale)
