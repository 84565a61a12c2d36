"""Digits drawn by a seeded model of pen strokes, so that no data set is needed."""

from typing import Literal

import numpy as np

from engine.arrays import Floats
from engine.checks import one_of, valid_seed, whole_number
from engine.data.digit_sets.bitmaps import Bitmaps, LabelledDigits
from engine.data.digit_sets.validation import MAX_DIGITS
from engine.digest import digest
from engine.digits.strokes import persian, western
from engine.digits.strokes.style import Style
from engine.kernels.threads import parallel_map
from engine.messages import message
from engine.progress import Progress, silent

Script = Literal["persian", "western"]

STYLES: dict[Script, tuple[tuple[Style, ...], ...]] = {
    "persian": persian.STYLES,
    "western": western.STYLES,
}
HANDS = {"persian": persian.HAND, "western": western.HAND}
_REVISION = 1  # raise it when the drawing code changes, so that cached digits are drawn again


def valid_script(script: Script) -> Script:
    """Return `script` if it is "persian" or "western", and raise `InputError` if not."""
    return one_of(script, "The script", STYLES)


def settings_digest(script: Script) -> str:
    """Return a cache key for all that decides how the digits of `script` are drawn."""
    return digest(_REVISION, STYLES[valid_script(script)], HANDS[script])


def generate(script: Script, count: int, seed: int, progress: Progress = silent) -> LabelledDigits:
    """Draw digits with a random model of pen strokes.

    Parameters
    ----------
    script
        "persian" or "western".
    count
        How many, up to 250,000.
    seed
        From 0 to 2³² − 1. One seed always gives the same digits.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Pictures cropped to their ink, with labels that run 0 to 9 over and over.

    Raises
    ------
    InputError
        If the script is unknown, or the count or the seed is out of range.
    """
    count = whole_number(count, "The number of digits", 0, MAX_DIGITS)
    return draw_digits(valid_script(script), count, valid_seed(seed), progress)


def draw_digits(
    script: Script, count: int, seed: int, progress: Progress = silent
) -> LabelledDigits:
    """As `generate`, unchecked: a seed beyond those of users gives digits of no other set."""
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

    by_digit = parallel_map(write_all, range(10), progress, message("Drawing digits"))
    bitmaps = _joined([part for parts in by_digit for part in parts])
    # The pictures lie by digit and style; shuffle each digit's and deal them out to the labels.
    shuffled = np.lexsort((np.random.default_rng(seed).random(count), labels))
    return LabelledDigits(_joined([bitmaps.take(np.argsort(shuffled))]), labels)


def _joined(parts: list[Bitmaps]) -> Bitmaps:
    return Bitmaps.of(part[index] for part in parts for index in range(len(part)))


def writing_guide(script: Script) -> list[dict[str, list[Floats]]]:
    """List the common ways to write each digit.

    Parameters
    ----------
    script
        "persian" or "western".

    Returns
    -------
    For each of the ten digits, its forms by name. A form is the pen's paths in order, as rows of
    (x, y) from 0 to 1, with y downward.

    Raises
    ------
    InputError
        If the script is unknown.
    """
    by_digit = STYLES[valid_script(script)]
    return [{style.name: style.paths() for style in styles if style.name} for styles in by_digit]
