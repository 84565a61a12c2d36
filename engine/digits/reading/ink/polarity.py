"""Which tone is the ink? The answer turns any picture into dark ink on light paper."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from engine.arrays import Bools, Bytes, Floats
from engine.digits.morphology import closed, components, largest, rim, sides
from engine.digits.reading.ink.page import find_page

_SAMPLE_SIDE = 320
_REACHES = (0.02, 0.05, 0.1, 0.2, 0.45)  # as shares of the shorter side
_DARK_INK_PRIOR = 1.3
_LEAST_TONE_GAP = 60  # grey levels


@dataclass(frozen=True)
class Sheet:
    """Dark ink on light paper, rows x columns x colours."""

    pixels: Bytes
    margin: int = 0  # paper added around writing that was cropped to its ink
    page: Bools | None = None  # where the paper is, if there is a desk around it


def dark_on_light(pixels: Bytes) -> Sheet:
    """Invert light ink, and give a tight crop the margin that shows what its paper is."""
    pixels, grey = _colours_in_step(pixels)
    if page := find_page(grey):
        return Sheet(255 - pixels if page.ink_is_light else pixels, page=page.inside)
    ink = _tightly_cropped_ink(grey)
    if ink is None:
        return Sheet(255 - pixels if _ink_is_light(grey) else pixels)
    if grey[ink].mean() > grey[~ink].mean():
        pixels = 255 - pixels
    margin = min(max(grey.shape), 2 * min(grey.shape)) // 3
    paper = np.percentile(pixels[~ink], 75, axis=0).astype(np.uint8)
    framed = np.tile(paper, (grey.shape[0] + 2 * margin, grey.shape[1] + 2 * margin, 1))
    framed[margin:-margin, margin:-margin] = pixels
    return Sheet(framed, margin)


def _colours_in_step(pixels: Bytes) -> tuple[Bytes, Bytes]:
    """Red on green is light in one colour and dark in another: flip those against the busiest."""
    steps = [_steps(pixels[::2, ::2, colour]) for colour in range(3)]
    busiest = int(np.argmax([_edges(step) for step in steps]))
    strong = steps[busiest] * np.square(steps[busiest])
    flips = [255 * (step @ strong < -0.1 * (steps[busiest] @ strong)) for step in steps]
    if any(flips):
        pixels = pixels ^ np.array(flips, np.uint8)
    return pixels, np.ascontiguousarray(pixels[..., busiest])


def _steps(grey: Bytes) -> Floats:
    levels = grey.astype(np.float32)
    return np.append(levels[2:] - levels[:-2], levels[:, 2:] - levels[:, :-2])


def _edges(steps: Floats) -> float:
    """Fourth powers, so that a few strokes outweigh a page of grain."""
    return float(np.square(np.square(steps)).sum())


def _ink_is_light(grey: Bytes) -> bool:
    """Ink is narrower than paper, so filling in its tone wipes out edges at smaller windows."""
    step = -(-max(grey.shape) // _SAMPLE_SIDE)
    if step > 1 and min(grey.shape) >= 48 * step:
        grey = ndimage.uniform_filter(grey, step)[::step, ::step]
    if (
        np.mean(grey > (int(grey.min()) + int(grey.max())) / 2) > 0.7
        and np.ptp(grey) > _LEAST_TONE_GAP
    ):
        return False
    reaches = [max(round(share * min(grey.shape)), 1) for share in _REACHES]
    left_if_dark, left_if_light = (
        sum(_edges(_steps(closed(tone, reach))) for reach in reaches) for tone in (grey, 255 - grey)
    )
    return left_if_light * _DARK_INK_PRIOR < left_if_dark


def _tightly_cropped_ink(grey: Bytes) -> Bools | None:
    """The ink, if the picture has just two tones and one is writing that fills it."""
    darkest, lightest = int(grey.min()), int(grey.max())
    dark = grey < (darkest + lightest) / 2
    if lightest - darkest < _LEAST_TONE_GAP or not 0.03 < dark.mean() < 0.97:
        return None
    explained = dark.var() * (grey[~dark].mean() - grey[dark].mean()) ** 2 / grey.var()
    has_two_tones = explained > (0.72 if lightest - darkest > 230 else 0.85)
    is_mere_shade = np.median(grey[dark]) > 0.3 * np.median(grey[~dark])
    if is_mere_shade or not has_two_tones:
        return None
    return max(filter(_fills_picture, (dark, ~dark)), key=_reach_of_figure, default=None)


def _reach_of_figure(tone: Bools) -> float:
    """The area of the largest region's box. Beside a tightly cropped one, paper falls short."""
    figure = largest(tone)
    return float(figure.any(axis=0).mean() * figure.any(axis=1).mean())


def _fills_picture(tone: Bools) -> bool:
    on_rim = rim(tone).mean()
    ink = tone[ndimage.find_objects(tone.view(np.uint8))[0]]
    height, width = ink.shape
    is_one = height > 2 * width  # which can fill nearly all of its box
    if on_rim > (0.9 if is_one else 0.7) or height < 0.8 * len(tone):
        return False
    if width < (0.5 if is_one else 0.8) * tone.shape[1] or (on_rim > 0.3 and ink.size < tone.size):
        return False
    figure = largest(ink)
    if figure.sum() > 0.8 * ink.sum() and rim(figure).sum() > 0.7 * rim(ink).sum():
        return _is_a_digit(figure, is_one)
    labels, count = components(ink)
    widest = max(box[1].stop - box[1].start for box in ndimage.find_objects(labels))
    is_row = width > 1.2 * height and widest < min(1.6 * height, 0.7 * width)
    edge = min(height, width) // 8 + 1
    bands = (ink[:edge], ink[-edge:], ink.T[:edge], ink.T[-edge:])
    has_box_line = any(band.any(axis=0).mean() > 0.8 for band in bands)
    is_broken_digit = count <= 4 and ink.size == tone.size and not has_box_line
    return bool((is_row or is_broken_digit) and on_rim < 0.3 and ink.mean() < 0.45)


def _is_a_digit(figure: Bools, is_one: bool) -> bool:
    """As against a box, a grid or the paper itself, which also reach from side to side."""
    height, width = figure.shape
    middle = figure[height // 7 : -height // 7, width // 7 : -width // 7]
    across, down = (np.diff(view, prepend=False).sum(axis=1) for view in (figure, figure.T))
    is_box_or_grid = middle.sum() < 0.1 * figure.sum() or max(map(np.median, (across, down))) > 6
    covered = np.array([side.mean() for side in sides(figure)])
    if is_box_or_grid or (not is_one and sum(covered > 0.85) > 1):
        return False
    corners = figure[[0, 0, -1, -1], [0, -1, 0, -1]].sum()
    half_width = ndimage.distance_transform_cdt(np.pad(figure, 1)).max()
    is_slim = half_width < 0.16 * max(height, width)
    return bool(is_slim or (corners <= 1 and (is_one or covered.max() < 0.9)))
