"""From a style to pictures: an unsteady hand moves the control points, and a pen inks the path."""

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.digits.strokes.style import Hand, Style
from engine.kernels.jit import vector_kernel

_DIGIT_PIXELS = 30
_PRESSURE_SPREAD = 0.16
_SKIPPING_PENS = 0.1  # the share that leave a gap in the line
_LONGEST_GAP = 0.12  # of the path


def write(style: Style, hand: Hand, count: int, random: np.random.Generator) -> Bitmaps:
    points, splines = style.control_points()
    paths = np.vstack(splines) @ _unsteady(points, hand, count, random)
    paths *= _DIGIT_PIXELS * style.size
    steps = paths.shape[1]

    along = np.linspace(0, 1, steps)
    pressure = np.sin(random.uniform(2, 12, (count, 1)) * along + random.uniform(0, 7, (count, 1)))
    pens = hand.pen * random.lognormal(0, hand.pen_spread, (count, 1))
    radii = _DIGIT_PIXELS / 2 * pens * (1 + _PRESSURE_SPREAD * 2**0.5 * pressure)

    gaps = random.uniform(0, _LONGEST_GAP, (count, 1)) * (
        random.random((count, 1)) < _SKIPPING_PENS
    )
    touching = np.abs(along - random.random((count, 1))) >= gaps / 2
    touching[:, np.cumsum([len(spline) for spline in splines]) - 1] = False

    reach = radii[..., None] + 0.5
    paths -= (paths - reach).min(axis=1, keepdims=True) + 0.5
    widths, heights = np.ceil((paths + reach).max(axis=1)).astype(np.int64).T
    blank = Bitmaps.packed(np.zeros(widths @ heights, np.uint8), heights, widths)
    _ink(paths, radii * touching, blank.pixels, blank.starts, blank.heights, blank.widths)
    return blank


def _unsteady(points: Floats, hand: Hand, count: int, random: np.random.Generator) -> Floats:
    """`count` writers' versions of the control points."""
    x, y = (points - 0.5).T
    waves = np.stack([np.cos(np.pi * x), np.cos(np.pi * y), np.sin(2 * np.pi * x) / 2,
                      np.sin(2 * np.pi * y) / 2, 4 * x * y], axis=1)  # fmt: skip
    carelessness = random.uniform(0.5, 1.5, (count, 1, 1))
    bends = waves @ random.normal(0, hand.bend, (count, waves.shape[1], 2))
    moved = points + carelessness * (bends + random.normal(0, hand.jitter, (count, len(points), 2)))
    x = moved[..., 0] * random.lognormal(0, hand.width_spread, (count, 1))
    x -= moved[..., 1] * random.normal(hand.lean, hand.lean_spread, (count, 1))
    turned = (x + 1j * moved[..., 1]) * np.exp(1j * random.normal(0, hand.turn_spread, (count, 1)))
    return np.stack([turned.real, turned.imag], axis=-1)


@vector_kernel
def _ink(
    paths: Floats, radii: Floats, pixels: Bytes, starts: Ints, heights: Ints, widths: Ints
) -> None:
    """Draw each step of each path as a round-ended line with a soft edge; radius 0 is pen up."""
    for i in range(paths.shape[0]):
        for step in range(paths.shape[1] - 1):
            if radii[i, step] == 0:
                continue
            reach = radii[i, step] + 0.5
            x, y = paths[i, step, 0], paths[i, step, 1]
            dx, dy = paths[i, step + 1, 0] - x, paths[i, step + 1, 1] - y
            inverse_square = 1 / (dx * dx + dy * dy + 1e-12)
            top, bottom = int(y + min(dy, 0.0) - reach + 1), int(y + max(dy, 0.0) + reach + 1)
            left, right = int(x + min(dx, 0.0) - reach + 1), int(x + max(dx, 0.0) + reach + 1)
            for row in range(max(top, 0), min(bottom, heights[i])):
                for column in range(max(left, 0), min(right, widths[i])):
                    t = min(max(((column - x) * dx + (row - y) * dy) * inverse_square, 0.0), 1.0)
                    off_x, off_y = column - x - t * dx, row - y - t * dy
                    shade = 255 * min(reach - np.sqrt(off_x * off_x + off_y * off_y), 1.0)
                    at = starts[i] + row * widths[i] + column
                    if shade > pixels[at]:
                        pixels[at] = shade
