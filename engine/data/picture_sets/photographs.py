"""Bringing photographs to one small shape, with their grey values and proportions."""

import math

import numpy as np
from PIL import Image, ImageOps

from engine.arrays import Bytes, Floats
from engine.data.digit_sets.bitmaps import Bitmaps

Shape = tuple[int, int]  # rows, columns

MOST_PIXELS = 1024


def common_shape(pictures: Bitmaps, most_pixels: int = MOST_PIXELS) -> Shape:
    """Return the shape of the picture of median proportions, scaled down to `most_pixels`."""
    proportions = np.sort(pictures.heights / pictures.widths)[len(pictures) // 2]
    area = min(float(np.median(pictures.heights * pictures.widths)), most_pixels)
    rows = min(max(round(math.sqrt(area * proportions)), 1), most_pixels)
    return rows, min(max(round(area / rows), 1), most_pixels // rows)


def to_shape(pictures: Bitmaps, shape: Shape) -> Bytes:
    """Scale pictures to `shape`, one a row of bytes. Other proportions are cropped, not bent."""
    rows = np.empty((len(pictures), math.prod(shape)), np.uint8)
    for index, row in enumerate(rows):
        image = ImageOps.fit(
            Image.fromarray(pictures[index]), shape[::-1], Image.Resampling.BILINEAR
        )
        row[:] = np.asarray(image).ravel()
    return rows


def as_columns(pictures: Bitmaps, most_pixels: int = MOST_PIXELS) -> tuple[Floats, Shape]:
    """Make pictures the columns of a matrix.

    Parameters
    ----------
    pictures
        n pictures of any sizes, at least one.
    most_pixels
        The most rows that the matrix may have. Smaller pictures keep their size.

    Returns
    -------
    The pixels × n matrix, in float32 from 0 (black) to 1 (white), and a column's shape.
    """
    shape = common_shape(pictures, most_pixels)
    return np.divide(to_shape(pictures, shape), 255, dtype=np.float32).T, shape
