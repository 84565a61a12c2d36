"""From contrast to ink. Pictures and generated rows both pass through here, so they look alike."""

import numpy as np

from engine.arrays import Floats
from engine.digits.morphology import dilated

INKED = 0.39  # the share at which a stroke ends


def pen_share(depth: Floats, reach: int, level: float) -> Floats:
    """Contrast as a share of the stroke's own, which follows the pressure of the pen."""
    return depth / np.maximum(dilated(depth, reach), np.float32(0.6 * level))


def soft_ink(share: Floats) -> Floats:
    """From 0 to 1. The greys stay, since they are all that shows the holes of a blurred 8."""
    return np.minimum((share - np.float32(0.31)) / np.float32(0.63), 1) * (share > INKED)
