"""Bringing digits of any size to a square: 16 × 16 pixels for the paper's classifier."""

import numpy as np

from engine.arrays import Bytes, Ints
from engine.checks import one_of
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.kernels.jit import vector_kernel
from engine.kernels.threads import blocks, parallel_map
from engine.messages import message

SIDE = 16
NORMALISATIONS: dict[str, str] = {"moments": message("Moments"), "stretch": message("Stretch")}

_MAX_SLANT = 1.0
# Chosen on held-out training digits; `to_square` says what they mean.
_MOMENTS = {"span": 4.25, "deslant": 0.8, "proportion": 0.3}
_INK_CURVE = np.rint(255 * np.sqrt(np.arange(256) / 255)).astype(np.uint8)
SETTINGS = (SIDE, _MAX_SLANT, _MOMENTS, _INK_CURVE)  # cached pixels are keyed on these
_BLOCK = 2000


def valid_normalisation(method: str) -> str:
    """Return `method` if it is a key of `NORMALISATIONS`, and raise `InputError` if not."""
    return one_of(method, "The normalisation", NORMALISATIONS)


def normalise(bitmaps: Bitmaps, method: str = "moments") -> Bytes:
    """Bring digits to the 16 × 16 pixels of the paper's classifier.

    Parameters
    ----------
    bitmaps
        n pictures of any sizes.
    method
        "stretch" fits the ink's bounding box to the square. "moments" centres, scales and de-slants
        by the ink's mean and covariance, then takes square roots, so that thin pens count for more.

    Returns
    -------
    n × 256 bytes, one digit a row. A blank picture gives zeros.

    Raises
    ------
    InputError
        If the method is unknown.
    """
    by_moments = valid_normalisation(method) == "moments"
    parts = parallel_map(
        lambda block: to_square(bitmaps.take(block), SIDE, by_moments, **_MOMENTS),
        blocks(len(bitmaps), _BLOCK),
    )
    pixels = np.concatenate([np.empty((0, SIDE, SIDE), np.uint8), *parts]).reshape(-1, SIDE * SIDE)
    return _INK_CURVE[pixels] if by_moments else pixels


def to_square(
    bitmaps: Bitmaps,
    side: int,
    by_moments: bool = True,
    span: float = 4.0,
    deslant: float = 1.0,
    proportion: float = 0.5,
) -> Bytes:
    """Resample digits to squares of any side.

    Parameters
    ----------
    bitmaps
        n pictures of any sizes.
    side
        In pixels.
    by_moments
        Whether to frame the ink by its moments. If not, its bounding box fills the square, and the
        next three are unused.
    span
        The standard deviations of the ink that the longer axis shows.
    deslant
        The share of the slant taken out.
    proportion
        From filling the square (0) to keeping the shape (1).

    Returns
    -------
    n × side × side bytes.
    """
    out = np.zeros((len(bitmaps), side, side), np.uint8)
    pictures = bitmaps.pixels, bitmaps.starts, bitmaps.heights, bitmaps.widths
    _fill(*pictures, by_moments, span, deslant, proportion, out)
    return out


@vector_kernel
def _fill(
    pixels: Bytes,
    starts: Ints,
    heights: Ints,
    widths: Ints,
    by_moments: bool,
    span: float,
    deslant: float,
    proportion: float,
    out: Bytes,
) -> None:
    for index in range(len(starts)):
        height, width = heights[index], widths[index]
        picture = pixels[starts[index] : starts[index] + height * width]
        mass = sum_x = sum_y = sum_xx = sum_xy = sum_yy = 0.0
        top, bottom, left, right = height, 0, width, 0
        for y in range(height):
            for x in range(width):
                ink = float(picture[y * width + x])
                if ink > 0:
                    mass += ink
                    sum_x, sum_y = sum_x + ink * x, sum_y + ink * y
                    sum_xx, sum_xy = sum_xx + ink * x * x, sum_xy + ink * x * y
                    sum_yy += ink * y * y
                    top, bottom, left, right = min(top, y), y, min(left, x), max(right, x)
        if mass == 0:
            continue
        if by_moments:
            centre_x, centre_y = sum_x / mass, sum_y / mass
            # A pixel is a square, not a point: its own variance is a twelfth.
            xx = sum_xx / mass - centre_x * centre_x + 1 / 12
            yy = sum_yy / mass - centre_y * centre_y + 1 / 12
            xy = sum_xy / mass - centre_x * centre_y
            slant = deslant * min(max(xy / yy, -_MAX_SLANT), _MAX_SLANT)
            across = span * np.sqrt(xx - 2 * slant * xy + slant * slant * yy)
            down = span * np.sqrt(yy)
            longer = max(across, down)
            across *= (longer / across) ** proportion
            down *= (longer / down) ** proportion
        else:
            centre_x, centre_y, slant = (left + right) / 2, (top + bottom) / 2, 0.0
            across, down = right - left + 1.0, bottom - top + 1.0
        _resample(picture, height, width, centre_x, centre_y, across, down, slant, out[index])


@vector_kernel
def _resample(
    picture: Bytes,
    height: int,
    width: int,
    centre_x: float,
    centre_y: float,
    across: float,
    down: float,
    slant: float,
    out: Bytes,
) -> None:
    """Average the window's ink under a tent at each output pixel, so that no hairline is lost."""
    side = len(out)
    step_x, step_y = across / side, down / side
    reach_x, reach_y = max(step_x, 1.0), max(step_y, 1.0)
    rows = np.empty((height, side))
    for y in range(height):
        for column in range(side):
            at = centre_x + slant * (y - centre_y) + (column - (side - 1) / 2) * step_x
            total = 0.0
            for x in range(max(int(at - reach_x + 1), 0), min(int(at + reach_x + 1), width)):
                total += picture[y * width + x] * max(1 - abs(x - at) / reach_x, 0.0)
            rows[y, column] = total / reach_x
    for row in range(side):
        at = centre_y + (row - (side - 1) / 2) * step_y
        for column in range(side):
            total = 0.0
            for y in range(max(int(at - reach_y + 1), 0), min(int(at + reach_y + 1), height)):
                total += rows[y, column] * max(1 - abs(y - at) / reach_y, 0.0)
            out[row, column] = min(total / reach_y + 0.5, 255.0)
