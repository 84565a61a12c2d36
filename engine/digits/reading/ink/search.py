"""Searching a picture for its writing: first all of it, then closer if the ink is small."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageFilter
from scipy import ndimage

from engine.arrays import Bytes, Floats
from engine.data.images import Picture
from engine.digits.morphology import dilated, largest
from engine.digits.reading.ink.contrast import contrast
from engine.digits.reading.ink.layout import Layout, arrange
from engine.digits.reading.ink.marks import MOST_MARKS, Extent, Mark
from engine.digits.reading.ink.patches import marks_in, weigh
from engine.digits.reading.ink.polarity import Sheet, dark_on_light
from engine.digits.reading.ink.ruling import find_ruling

Box = tuple[int, int, int, int]  # left, top, right, bottom

_MOST_PIXELS = 330_000
_LONGEST_SIDE = 3000
_MOST_ENLARGED = 5
_SHORTEST_SIDE = 96  # smaller pictures are enlarged, so that pen widths are more than a pixel
# From a pen line to a dot that fills the picture, as shares of its shorter side.
_REACHES = (0.04, 0.1, 0.22, 0.48)
_SMALL_INK = 40  # pixels of the view; writing less tall is searched again
_MOST_PAGE_PIXELS = 2_000_000
_PAGE_ROWS = 3
_SPECK = 0.15  # of the height of the writing
_LEAST_DOT = 0.012  # of the shorter side
_LEAST_DOT_PIXELS = (2, 10)
_SQUARES = [min(level * level // 8, 255) for level in range(256)]  # favours ink over grain


@dataclass(frozen=True)
class Found:
    """Rows of marks, and the view in which they were found."""

    layout: Layout
    depth: Floats  # the view with its paper, shade and printed lines taken away
    origin: tuple[float, float] = (0, 0)
    scale: float = 1.0  # the picture's pixels to one of the view's
    is_drawn: bool = False  # on the pad, where every mark is meant
    is_cut_short: bool = False  # there were more than `MOST_MARKS`

    def place(self, extent: Extent) -> Extent:
        """Where a box of the view lies in the picture."""
        left, top, right, bottom = np.multiply(extent, self.scale) + self.origin * 2
        return left, top, right, bottom

    @property
    def has_strokes(self) -> bool:
        return not all(mark.is_blob for mark in self.layout.marks)


def find_ink(picture: Picture) -> Bytes | None:
    """Find the writing in a picture, without its paper, shade and printed lines.

    Parameters
    ----------
    picture
        From `load_picture` or `decode_picture`.

    Returns
    -------
    One bitmap cropped to the writing, 0 for paper and 255 for ink, or None if there is no writing.
    """
    layout = find_writing(picture.image).layout
    marks = [m for m in (*layout.marks, *layout.outside) if m.size > _SPECK * layout.height]
    return (255 * Mark.joined(marks).ink).astype(np.uint8) if marks else None


def find_writing(image: Image.Image) -> Found:
    least_dot = float(np.clip(_LEAST_DOT * min(image.size), *_LEAST_DOT_PIXELS))
    found = _search(image, (0, 0, *image.size), least_dot)
    if found.scale <= 1:
        return found
    if found.scale > 2 and not found.has_strokes and len(found.layout.rows) < _PAGE_ROWS:
        # Hairlines and tiny digits fade away in a reduced view, or shrink to dots.
        box = _finest_detail(image, round(found.scale))
        closer = _close_up(image, box, min(box[3] - box[1], box[2] - box[0]), least_dot)
        if closer.has_strokes or not found.layout.rows:
            return closer if closer.layout.rows else found
    if found.layout.height > _SMALL_INK:
        return found
    layout = found.layout
    height = layout.height * found.scale
    box = found.place(Mark.joined([*layout.marks, *layout.outside]).extent)
    closer = _close_up(image, box, height, least_dot)
    is_same_writing = (
        0 < closer.layout.height * closer.scale < 2 * max(height, _size(box) / len(layout.rows))
    )
    return closer if is_same_writing else found


def _size(box: Extent) -> float:
    """About that of one digit in it."""
    left, top, right, bottom = box
    return max(bottom - top, min(right - left, 2 * (bottom - top)))


def _close_up(image: Image.Image, box: Extent, height: float, least_dot: float) -> Found:
    """With room around it for digits and dots that were too small to be seen from afar."""
    margin = max(height, 0.02 * min(image.size))
    wider = np.add(box, margin * np.array([-4, -2, 4, 2])).clip(0, image.size * 2)
    left, top, right, bottom = map(int, wider)
    enough = (right - left) * (bottom - top) * (_SMALL_INK / height) ** 2
    pixels = float(np.clip(enough, _MOST_PIXELS, _MOST_PAGE_PIXELS))
    return _search(image, (left, top, right, bottom), least_dot, pixels)


def _finest_detail(image: Image.Image, step: int) -> Extent:
    """The largest patch of the sharpest detail, judged at full size."""
    grey = image.convert("L")
    smooth = grey.reduce(step).resize(grey.size, Image.Resampling.BILINEAR)
    detail = np.asarray(ImageChops.difference(grey, smooth).point(_SQUARES).reduce(step))
    typical = np.median(detail)
    patch = largest(dilated(detail >= typical + 0.2 * (detail.max() - typical), 2))
    rows, columns = ndimage.find_objects(patch.view(np.uint8))[0]
    return step * columns.start, step * rows.start, step * columns.stop, step * rows.stop


def _search(
    image: Image.Image, box: Box, least_dot: float, most_pixels: float = _MOST_PIXELS
) -> Found:
    pixels, scale = _view(image, box, most_pixels)
    sheet = dark_on_light(pixels)
    depth, marks = _ink(sheet)
    origin = box[0] - scale * sheet.margin, box[1] - scale * sheet.margin
    return Found(
        arrange(marks, least_dot / scale),
        depth,
        origin,
        scale,
        is_cut_short=len(marks) >= MOST_MARKS,
    )


def _view(image: Image.Image, box: Box, most_pixels: float) -> tuple[Bytes, float]:
    width, height = box[2] - box[0], box[3] - box[1]
    coarsest = max(math.sqrt(width * height / most_pixels), max(width, height) / _LONGEST_SIDE)
    scale = max(coarsest, 1 / _MOST_ENLARGED, min(min(width, height) / _SHORTEST_SIDE, 1))
    size = max(round(width / scale), 8), max(round(height / scale), 8)
    view = image.resize(size, Image.Resampling.BICUBIC, box, reducing_gap=2)
    return np.asarray(view), scale


def _ink(sheet: Sheet) -> tuple[Floats, list[Mark]]:
    """Try several widths of pen. The narrowest that holds the writing lets in the least shade."""
    pixels = np.asarray(Image.fromarray(sheet.pixels).filter(ImageFilter.BoxBlur(0.5)))
    side = min(pixels.shape[:2])
    contrasts = [contrast(pixels, max(round(share * side), 2), sheet.page) for share in _REACHES]
    ruling = find_ruling(contrasts[0], contrasts[2])
    depths = [ruling.erased_from(each.depth) for each in contrasts]
    noise = contrasts[0].noise
    evidence = [weigh(d, c.paper, noise) for d, c in zip(depths, contrasts, strict=True)]
    weights = np.array([each.weight for each in evidence])
    if not weights.any():
        return depths[0], []
    best = int(np.argmax(weights > 0.8 * weights.max()))
    if best + 1 < len(weights) and weights[best + 1] > 0.7 * weights[best]:
        best += 1  # junctions and dots are wider than the pen
    return depths[best], marks_in(depths[best], contrasts[best].paper, noise, evidence[best].level)
