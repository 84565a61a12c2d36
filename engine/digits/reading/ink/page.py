"""Finding a page on a desk, a note on a table or a dark board on a light wall."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import ConvexHull

from engine.arrays import Bools, Bytes, Floats
from engine.digits.morphology import largest, rim

_SIDE = 96  # of the thumbnail in which it is looked for
_SMALLEST, _LARGE = 0.02, 0.12  # shares of the picture
_FOUR_SIDED = 0.86  # of its outline's area lies within four corners; of a round dot's, 0.64
_LEAST_TONE_GAP = 40  # grey levels


@dataclass(frozen=True)
class Page:
    inside: Bools
    ink_is_light: bool


def find_page(grey: Bytes) -> Page | None:
    """A broad four-sided region of one tone with another tone around it."""
    scale = _SIDE / max(grey.shape)
    size = max(round(grey.shape[1] * scale), 1), max(round(grey.shape[0] * scale), 1)
    thumbnail = np.asarray(Image.fromarray(grey).resize(size, Image.Resampling.BOX))
    thumbnail = ndimage.median_filter(thumbnail, 3)
    gap = np.ptp(np.percentile(thumbnail, [1, 99]))
    if gap < _LEAST_TONE_GAP or min(size) < _SIDE / 8:
        return None
    around = np.median(rim(thumbnail))
    middle = np.median(thumbnail[np.abs(thumbnail - around) > 0.2 * gap])
    is_dark = bool(middle < around)
    tone = (thumbnail < (around + middle) / 2) == is_dark
    outline = _four_sided_outline(tone)
    if outline is None:
        return None

    drawn = Image.new("1", grey.shape[::-1])
    ImageDraw.Draw(drawn).polygon((outline / scale).ravel().tolist(), 1)
    inside = ndimage.minimum_filter(np.asarray(drawn), int(2 / scale) | 1)
    within = np.asarray(drawn.resize(size))
    may_be_a_blot = is_dark or within.mean() < _LARGE
    if (
        tone[within].mean() < (0.7 if within.mean() > 3 * _LARGE and not is_dark else 0.85)
        or (tone & ~within).mean() > 0.2
    ):
        return None
    low, paper, high = np.percentile(grey[inside], [0, 50, 100])
    if may_be_a_blot:
        writing = inside & (np.abs(grey - paper) > max(high - paper, paper - low, 40) / 2)
        is_crack = (writing & ~ndimage.minimum_filter(inside, 5)).any()
        if is_crack or not writing.any():
            return None
    return Page(inside, is_dark and high - paper > paper - low)


def _four_sided_outline(tone: Bools) -> Floats | None:
    """The convex outline of the largest region, if it is shaped like a page in perspective."""
    if not tone.any():
        return None
    region = largest(tone)
    points = np.argwhere(region)[:, ::-1] + 0.5
    # What meets the edge of the picture may be only the part that is in the light.
    if len(points) < _SMALLEST * tone.size or rim(region).any():
        return None
    hull = ConvexHull(points, qhull_options="QJ")
    corners = points[hull.vertices] @ [1, 1j]
    chords = corners[:, None] - corners
    # On any chord as its diagonal, the largest four-sided figure reaches the farthest each way.
    four_sided = np.ptp((chords.conj()[..., None] * corners).imag, axis=2).max() / 2
    is_broad = hull.volume > 0.27 * np.abs(chords).max() ** 2
    return points[hull.vertices] if is_broad and four_sided > _FOUR_SIDED * hull.volume else None
