"""How far each pixel stands out from the paper around it, whatever the light."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Bytes, Floats
from engine.digits.morphology import closed

_DIMMEST_PAPER = 50  # added to the paper's level, so that noise in the dark is not magnified
_LEAST_NOISE = 0.004  # about one grey level


@dataclass(frozen=True)
class Contrast:
    """How much darker than the paper around it each pixel is, from 0 to 1."""

    depth: Floats
    paper: Bytes
    noise: float


def contrast(pixels: Bytes, reach: int, page: Bools | None) -> Contrast:
    """Contrast of whatever is narrower than 2 * reach; anything wider is shade on the paper.

    Light multiplies, so the drop is taken as a share of the paper's level, and in the colour
    where it is largest, which finds yellow on white as well as black.
    """
    background = closed(pixels, reach)
    paper = _brightest(background)
    depth = _brightest(background - pixels) / (paper + np.float32(_DIMMEST_PAPER))
    # Closing follows the crests of the paper's grain. Its lower quantiles are free of ink.
    on_page = depth[::3, ::3] if page is None else depth[page]
    low, floor = np.percentile(on_page, [16, 50]).tolist()
    depth = np.maximum(depth - floor, 0)
    return Contrast(depth if page is None else depth * page, paper, max(floor - low, _LEAST_NOISE))


def _brightest(pixels: Bytes) -> Bytes:
    return np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])
