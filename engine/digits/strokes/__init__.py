"""Digits drawn by a seeded model of pen strokes, so that no data set is needed."""

from typing import Literal

import numpy as np

from engine.arrays import Floats
from engine.data.bitmaps import Bitmaps, LabelledDigits
from engine.digest import digest
from engine.digits.strokes import persian, western
from engine.digits.strokes.style import Style
from engine.kernels.threads import parallel_map
from engine.progress import Progress, silent

Script = Literal["persian", "western"]

STYLES: dict[Script, tuple[tuple[Style, ...], ...]] = {
    "persian": persian.STYLES,
    "western": western.STYLES,
}
HANDS = {"persian": persian.HAND, "western": western.HAND}
_REVISION = 1  # raise it when the drawing code changes, so that cached digits are drawn again


def settings_digest(script: Script) -> str:
    return digest(_REVISION, STYLES[script], HANDS[script])


def generate(script: Script, count: int, seed: int, progress: Progress = silent) -> LabelledDigits:
    """`count` digits cropped to their ink, with labels that run 0 to 9 over and over."""
    from engine.digits.strokes.pen import write  # Numba is not loaded just to name a data set

    labels = np.arange(count) % 10

    def write_all(digit: int) -> list[Bitmaps]:
        random = np.random.default_rng([seed, digit])
        styles = STYLES[script][digit]
        shares = np.array([style.share for style in styles])
        counts = random.multinomial((labels == digit).sum(), shares / shares.sum())
        return [
            write(style, HANDS[script], n, random) for style, n in zip(styles, counts, strict=True)
        ]

    by_digit = parallel_map(write_all, range(10), progress, "Drawing digits")
    bitmaps = _joined([part for parts in by_digit for part in parts])
    # The pictures lie by digit and style; shuffle each digit's and deal them out to the labels.
    shuffled = np.lexsort((np.random.default_rng(seed).random(count), labels))
    return LabelledDigits(_joined([bitmaps.take(np.argsort(shuffled))]), labels)


def _joined(parts: list[Bitmaps]) -> Bitmaps:
    return Bitmaps.of(part[index] for part in parts for index in range(len(part)))


def writing_guide(script: Script) -> list[dict[str, list[Floats]]]:
    """For each digit, its named forms: the pen's paths in order, as rows of (x, y).

    Coordinates run from 0 to 1, with y downward.
    """
    return [
        {style.name: style.paths() for style in styles if style.name} for styles in STYLES[script]
    ]
