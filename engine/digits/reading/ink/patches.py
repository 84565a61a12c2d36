"""Connected patches of ink, told from grain, shade and what shows through from the other side."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from engine.arrays import Bools, Bytes, Floats, Ints
from engine.digits.morphology import components, dilated, rim, sides
from engine.digits.reading.ink.marks import MOST_MARKS, Mark
from engine.digits.symbols.pen_ink import INKED, pen_share, soft_ink

_FAINTEST = 0.055  # contrast; hard pencil has about 0.15
_DEEPEST_SHADE = 0.55
_SIGNIFICANT = 7  # times the noise
_SAME_PEN = 0.33  # of the main stroke's contrast


@dataclass(frozen=True)
class Evidence:
    """How much like writing the best patches are, and the contrast of the best one."""

    weight: float
    level: float


@dataclass(frozen=True)
class _Patches:
    """Labelled regions and, for each label, how much it looks like writing."""

    labels: Ints
    levels: Floats  # typical contrast
    trust: Floats  # low for shade and scenery
    edges: Floats

    @property
    def weights(self) -> Floats:
        return self.trust * self.edges


def weigh(depth: Floats, paper: Bytes, noise: float) -> Evidence:
    """Cut each patch at half its own contrast, and judge it by its edges and its place."""
    floor = max(_SIGNIFICANT * noise, _FAINTEST)
    crest = dilated(depth, max(min(depth.shape) // 25, 3))
    patches = _patches((depth > 0.45 * crest) & (depth > floor / 2), depth, paper)
    weights = patches.weights * (patches.levels > floor)
    return Evidence(
        float(np.linalg.norm(weights * patches.levels)), float(patches.levels[weights.argmax()])
    )


def marks_in(depth: Floats, paper: Bytes, noise: float, level: float) -> list[Mark]:
    """The patches made by a pen of about this contrast, the most like writing first."""
    # A stroke is cut at half its own depth, which follows the pen's pressure.
    share = pen_share(depth, max(min(depth.shape) // 60, 3), level)
    patches = _patches((share > INKED) & (depth > 3 * noise), depth, paper)
    weights = patches.weights * (patches.levels > _SAME_PEN * level)
    weights *= patches.trust > 0.15 * patches.trust[weights.argmax()]
    boxes = ndimage.find_objects(patches.labels)
    if weights.any():
        # Blurred neighbours make a point, or a digit by a border, look hazy. The model will judge.
        is_amid = _amid(boxes, weights[1:]) & (patches.levels[1:] > _SAME_PEN * level)
        weights[1:] += is_amid * weights[weights > 0].min() / 2
    marks: list[Mark] = []
    for label in np.argsort(-weights)[: min(np.count_nonzero(weights), MOST_MARKS)]:
        box = boxes[label - 1]
        ink = soft_ink(share[box]) * (patches.labels[box] == label)
        marks.append(Mark(ink.astype(np.float32), box[0].start, box[1].start))
    return marks


def _amid(boxes: list[tuple[slice, ...]], weights: Floats) -> Bools:
    """Which patches lie in line with the main one, near the writing, and are no larger than it."""
    top, bottom, left, right = np.array([(y.start, y.stop, x.start, x.stop) for y, x in boxes]).T
    main, is_writing = weights.argmax(), weights > 0.1 * weights.max()
    height = bottom[main] - top[main]
    is_level = (top > top[main] - 0.4 * height) & (bottom < bottom[main] + 0.5 * height)
    is_near = (right > left[is_writing].min() - height / 2) & (
        left < right[is_writing].max() + height / 2
    )
    return np.asarray(is_level & is_near & (right - left < 2 * height))


def _patches(mask: Bools, depth: Floats, paper: Bytes) -> _Patches:
    labels, count = _freed_from_shade(mask, depth)
    rows, columns = np.nonzero(labels)
    owners, side = labels[rows, columns], min(depth.shape)

    def total(values: Floats | Bytes | Bools | None) -> Floats:
        return np.bincount(owners, values, count + 1) + 1e-9

    def neighbours(pixels: NDArray[Any]) -> Any:
        flat, stride = np.pad(pixels, 1, mode="edge").ravel(), depth.shape[1] + 2
        return flat[(rows + 1) * stride + columns + 1 + np.array([[1], [-1], [stride], [-stride]])]

    right, left, below, above = neighbours(depth)
    on_outline = ~neighbours(labels > 0).all(axis=0)
    slope = np.hypot(right - left, below - above) / 2 * on_outline
    depths = depth[rows, columns].astype(float)
    area, outline = total(None), total(on_outline)
    # The depth along the middle of the strokes, but not that of one blot on a hairline.
    levels = np.minimum(total(depths**5) / total(depths**4), 1.4 * total(depths) / area)
    pull = np.hypot(total(slope * (right - left)), total(slope * (below - above)))
    barest = -dilated(-ndimage.uniform_filter(depth, 1 + side // 200 * 2), side // 20 + 6)
    is_false_edge = np.ptp(neighbours(paper), axis=0) > slope * paper[rows, columns] + 4
    contact = np.bincount(rim(labels), minlength=count + 1)
    trust = _trust(
        levels,
        breadth=2 * area / outline / side,
        lopsided=pull / total(slope**2) / 2,
        haze=total(barest[rows, columns] * on_outline) / outline / levels,
        false_edges=total(is_false_edge & on_outline) / outline,
        lighting=total(paper[rows, columns]) / area / (np.percentile(paper[::4, ::4], 97) + 1),
        touched=_sides_touched(labels, count),
        cut_off=contact / outline,
        along_edge=contact / side,
    )
    return _Patches(labels, levels, trust, total(slope) * levels)


def _trust(
    levels: Floats,
    breadth: Floats,  # the pen's width, as a share of the picture's shorter side
    lopsided: Floats,  # 0 with edges all round; 1 for a slope of light that ends at a shadow
    haze: Floats,  # the contrast left nearby, where ink has bare paper
    false_edges: Floats,  # the share of the outline where only the estimate of the paper changes
    lighting: Floats,  # against the brightest surface in view, which is the page
    touched: Ints,  # how many of the picture's sides
    cut_off: Floats,  # contact with those sides, against the outline
    along_edge: Floats,  # the same, against the shorter side
) -> Floats:
    """1 for writing, little for scenery (which is read if there is nothing else), 0 for shade."""
    # Shade runs off the picture broadly; a stroke only grazes the edge.
    is_broad = (along_edge > 0.25) | ((breadth > 0.07) & (levels < _DEEPEST_SHADE))
    is_scenery = (false_edges > 0.15) | ((cut_off > 0.1) & is_broad)
    is_shade = (haze > np.minimum(0.4 * levels, 0.2)) | (cut_off > 0.35)
    is_shade |= (levels < 0.3) & (is_scenery | (breadth > 0.1 + levels / 2) | (lopsided > 0.6))
    is_shade |= levels < np.select([(touched > 1) & (breadth < 0.03), touched > 0], [0.2, 0.1], 0)
    is_shade[0] = True  # the label of the paper
    by_place = np.select([is_shade, is_scenery, touched > 0], [0, 0.005, 0.5], 1)
    return np.asarray(by_place * np.minimum(lighting / 0.55, 1) ** 4)


def _sides_touched(labels: Ints, count: int) -> Ints:
    return np.bincount(np.concatenate([np.unique(s) for s in sides(labels)]), minlength=count + 1)


def _freed_from_shade(mask: Bools, depth: Floats) -> tuple[Ints, int]:
    """Label the mask, first cutting ink loose from any paler band that runs across the picture."""
    labels, count = components(mask)
    crossing = [label for label in np.flatnonzero(_sides_touched(labels, count) > 1) if label]
    for label in crossing:
        patch = labels == label
        band = 1.15 * np.median(rim(depth)[rim(patch)])
        if band < 0.75 * depth[patch].max():
            mask = mask & ~(patch & (dilated(depth, 1) < band))
    return components(mask) if crossing else (labels, count)
