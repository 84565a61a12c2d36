"""Example pictures to read, drawn from the pen paths of the writing guide."""

from collections.abc import Callable

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from engine.arrays import Floats
from engine.checks import one_of
from engine.data.images import Picture
from engine.digits.reading import Reading, Setup
from engine.digits.reading.ink.pad import PAD_HEIGHT, PAD_WIDTH, draw_strokes
from engine.digits.strokes import Script, writing_guide

_MINUS = np.array([[0.0, 0.52], [0.5, 0.5]])
_SIGNS: dict[Script, dict[str, Floats]] = {
    "persian": {"-": _MINUS, ".": np.array([[0.2, 0.8], [0.14, 1.02], [0.0, 1.22]])},
    "western": {"-": _MINUS, ".": np.array([[0.0, 0.96]])},
}
TABLE = (("1", "2.9"), ("2", "5.2"), ("3", "6.8"), ("4", "9.1"), ("5", "11.3"), ("6", "12.7"))


def written(text: str, script: Script, size: float = 150) -> list[Floats]:
    """Write a number as pad strokes: centred, in a slightly slanted hand.

    Parameters
    ----------
    text
        Digits, "-" and ".".
    script
        "persian" or "western".
    size
        A digit's height, in pixels of the pad.

    Returns
    -------
    The strokes, each an array of (x, y) rows.

    Raises
    ------
    InputError
        If the script is unknown.
    """
    guide = writing_guide(script)
    strokes: list[Floats] = []
    left = 0.0
    for place, character in enumerate(text):
        forms = guide[int(character)] if character.isdigit() else {"": [_SIGNS[script][character]]}
        paths = [np.array([[0.0, 0.55]])] if "dot" in forms else next(iter(forms.values()))
        shear = np.array([[1, 0.04 * (-1) ** place], [-0.08, 1]])
        paths = [size * path @ shear for path in paths]
        start, end = np.concatenate(paths)[:, 0].min(), np.concatenate(paths)[:, 0].max()
        strokes += [path + np.array([left - start, 0]) for path in paths]
        left += end - start + 0.36 * size
    centre = np.array([PAD_WIDTH - left + 0.36 * size, PAD_HEIGHT - size]) / 2
    return [stroke + centre for stroke in strokes]


def _drawn(strokes: list[Floats]) -> Image.Image:
    return draw_strokes([stroke.tolist() for stroke in strokes])


def _painted(drawing: Image.Image, ink: tuple[int, int, int], paper: Floats) -> Picture:
    bare = np.asarray(drawing.filter(ImageFilter.GaussianBlur(1)))[..., None] / 255
    grain = np.random.default_rng(0).normal(0, 2.5, bare.shape)
    pixels = paper * bare + np.array(ink) * (1 - bare) + grain
    return Picture(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)))


def _photo(script: Script) -> Picture:
    y, x = np.indices((PAD_HEIGHT, PAD_WIDTH))[..., None]
    rules = np.clip(1.6 - np.abs((y + 0.04 * x) % 52 - 26), 0, 1)
    paper = np.array([244, 240, 228]) - rules * np.array([100, 65, 10])
    light = 0.8 - 0.2 * np.tanh((x + 0.6 * y - 380) / 25)
    return _painted(_drawn(written("3", script)), (25, 40, 130), paper * light)


def _number(script: Script) -> Picture:
    return _painted(_drawn(written("1405", script, 105)), (30, 30, 35), np.array([248.0, 246, 240]))


def _chalk(script: Script) -> Picture:
    return _painted(_drawn(written("79", script)), (240, 240, 230), np.array([35.0, 70, 55]))


def _table(script: Script) -> Picture:
    page = Image.new("L", (1000, 1140), 255)
    for row, numbers in enumerate(TABLE):
        for column, text in enumerate(numbers):
            corner = 440 * column + 9 * (-1) ** row, 170 * row - 10 + 12 * column
            page.paste(0, corner, ImageOps.invert(_drawn(written(text, script, 92))))
    page = page.reduce(2)
    y, x = np.indices((page.height, page.width))[..., None]
    rules = np.clip(1.3 - np.abs((y - 0.02 * x - 24) % 85 - 2), 0, 1)
    paper = np.array([246, 243, 232]) - rules * np.array([90, 60, 10])
    return _painted(page, (25, 40, 130), paper * (1 - (x + y) / 6000))


def _scribble(script: Script) -> Picture:
    turn = np.linspace(0, 30, 400)
    path = np.column_stack(
        [240 + 85 * np.sin(turn) + 2 * (turn - 15), 150 + 80 * np.sin(1.37 * turn)]
    )
    return _painted(_drawn([path]), (170, 40, 40), np.array([248.0, 246, 240]))


EXAMPLES: dict[str, Callable[[Script], Picture]] = {
    "Photo": _photo,
    "Number": _number,
    "Table": _table,
    "Chalk": _chalk,
    "Scribble": _scribble,
}


def read_example(name: str, script: Script, setup: Setup) -> Reading:
    """Draw an example picture, and read it.

    Parameters
    ----------
    name
        A key of `EXAMPLES`.
    script
        The script to write it in. The reader is not told.
    setup
        How to read it.

    Returns
    -------
    What `Reader.read` returns.

    Raises
    ------
    InputError
        If there is no such example or script.
    """
    picture = EXAMPLES[one_of(name, "The example", EXAMPLES)](script)
    return setup.reader().read(picture)
