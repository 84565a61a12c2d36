"""Example pictures to read, drawn from the pen paths of the writing guide."""

from collections.abc import Callable

import numpy as np
from PIL import Image, ImageFilter

from engine.arrays import Floats
from engine.checks import one_of
from engine.data.images import Picture
from engine.digits.paper import Subspaces
from engine.digits.reading import Reader, Reading
from engine.digits.reading.ink.pad import PAD_HEIGHT, PAD_WIDTH, draw_strokes
from engine.digits.strokes import Script, writing_guide


def written(text: str, script: Script, size: float = 150) -> list[Floats]:
    """Write a number as pad strokes: centred, in a slightly slanted hand.

    Parameters
    ----------
    text
        Digits only.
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
    for place, digit in enumerate(text):
        forms = guide[int(digit)]
        paths = [np.array([[0.0, 0.55]])] if "dot" in forms else next(iter(forms.values()))
        shear = np.array([[1, 0.04 * (-1) ** place], [-0.08, 1]])
        paths = [size * path @ shear for path in paths]
        start, end = np.concatenate(paths)[:, 0].min(), np.concatenate(paths)[:, 0].max()
        strokes += [path + np.array([left - start, 0]) for path in paths]
        left += end - start + 0.36 * size
    centre = np.array([PAD_WIDTH - left + 0.36 * size, PAD_HEIGHT - size]) / 2
    return [stroke + centre for stroke in strokes]


def _painted(strokes: list[Floats], ink: tuple[int, int, int], paper: Floats) -> Picture:
    drawing = draw_strokes([stroke.tolist() for stroke in strokes])
    bare = np.asarray(drawing.filter(ImageFilter.GaussianBlur(1)))[..., None] / 255
    grain = np.random.default_rng(0).normal(0, 2.5, bare.shape)
    pixels = paper * bare + np.array(ink) * (1 - bare) + grain
    return Picture(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)))


def _photo(script: Script) -> Picture:
    y, x = np.indices((PAD_HEIGHT, PAD_WIDTH))[..., None]
    rules = np.clip(1.6 - np.abs((y + 0.04 * x) % 52 - 26), 0, 1)
    paper = np.array([244, 240, 228]) - rules * np.array([100, 65, 10])
    light = 0.8 - 0.2 * np.tanh((x + 0.6 * y - 380) / 25)
    return _painted(written("3", script), (25, 40, 130), paper * light)


def _number(script: Script) -> Picture:
    return _painted(written("1405", script, 105), (30, 30, 35), np.array([248.0, 246, 240]))


def _chalk(script: Script) -> Picture:
    return _painted(written("79", script), (240, 240, 230), np.array([35.0, 70, 55]))


def _scribble(script: Script) -> Picture:
    turn = np.linspace(0, 30, 400)
    path = np.column_stack(
        [240 + 85 * np.sin(turn) + 2 * (turn - 15), 150 + 80 * np.sin(1.37 * turn)]
    )
    return _painted([path], (170, 40, 40), np.array([248.0, 246, 240]))


EXAMPLES: dict[str, Callable[[Script], Picture]] = {
    "Photo": _photo,
    "Number": _number,
    "Chalk": _chalk,
    "Scribble": _scribble,
}


def read_example(name: str, dataset: str, paper: Subspaces | None = None) -> Reading:
    """Draw an example picture in a data set's script, and read it.

    Parameters
    ----------
    name
        A key of `EXAMPLES`.
    dataset
        A key of `DATASETS`.
    paper
        A model trained on `paper_recipe(dataset)`, to name the digits in place of the best model.

    Returns
    -------
    What `Reader.read` returns.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or there is no such example.
    """
    draw = EXAMPLES[one_of(name, "The example", EXAMPLES)]
    reader = Reader.load(dataset, paper)
    return reader.read(draw(reader.script))
