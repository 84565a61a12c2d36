"""Grey morphology with square windows, many times as fast as SciPy's on 8-bit pictures."""

from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from engine.arrays import Bools, Ints

Pixels = TypeVar("Pixels", bound=NDArray[Any])


def dilated(pixels: Pixels, reach: int) -> Pixels:
    """The largest value within `reach` rows and columns."""
    return _sweep(_padded(pixels, reach), reach, np.maximum)


def closed(pixels: Pixels, reach: int) -> Pixels:
    """With dark features narrower than 2 * reach + 1 filled in. Steps and slopes are unchanged."""
    return _sweep(_sweep(_padded(pixels, 2 * reach), reach, np.maximum), reach, np.minimum)


def components(mask: Bools) -> tuple[Ints, int]:
    """Number the regions that hang together, by sides or by corners, from 1."""
    return ndimage.label(mask, np.ones((3, 3)))


def largest(mask: Bools) -> Bools:
    """The largest of those regions. There must be one."""
    labels, _ = components(mask)
    return np.equal(labels, np.bincount(labels[mask]).argmax())


def sides(pixels: Pixels) -> list[Any]:
    return [pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]


def rim(pixels: Pixels) -> Any:
    """The outermost pixels, in one run."""
    return np.concatenate(sides(pixels))


def _padded(pixels: Pixels, margin: int) -> Pixels:
    widths = [(margin, margin)] * 2 + [(0, 0)] * (pixels.ndim - 2)
    return cast(Pixels, np.pad(pixels, widths, mode="edge"))


def _sweep(pixels: Pixels, reach: int, extreme: np.ufunc) -> Pixels:
    """The extreme of each whole window, found by doubling the span that a pixel stands for."""
    swept: Any = pixels
    span = 1
    while step := min(span, 2 * reach + 1 - span):
        swept = extreme(swept[step:], swept[:-step])
        swept = extreme(swept[:, step:], swept[:, :-step])
        span += step
    return cast(Pixels, swept)
