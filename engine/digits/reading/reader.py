"""The reader: it finds a row of ink, cuts it into digits, names them and judges the answer."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from engine.arrays import Bytes, Floats, Ints
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.data.images import Picture
from engine.digits.best import BestModel, load_best
from engine.digits.datasets import require_dataset
from engine.digits.normalise import normalise
from engine.digits.paper import Subspaces
from engine.digits.reading.ink.cutting import cut, margin
from engine.digits.reading.ink.glyph import glyph
from engine.digits.reading.ink.marks import Mark
from engine.digits.reading.ink.pad import Strokes, draw_strokes, find_drawn_row
from engine.digits.reading.ink.search import Box, Found, find_row
from engine.digits.strokes import Script, valid_script
from engine.progress import Progress, silent

# Set on held-out training digits by `python -m benchmarks.sureness`.
MIN_MARGIN = 0.46
MAX_DISTANCE = 0.415
MAX_STROKE = 3.9
_PREVIEW_SIDE = 400


@dataclass(frozen=True)
class Digit:
    """`box` is left, top, right and bottom, in pixels of the upright picture."""

    value: int
    box: Box
    glyph: Bytes  # as given to the model
    scores: Floats  # the best model's: near 1 for the digit and near 0 for the others
    distance: float  # to the nearest training digit
    stroke: float  # how far the pen travelled, in the digit's own size

    @property
    def ranking(self) -> Ints:
        """The ten digits by the best model's score, the highest first."""
        return np.argsort(-self.scores, kind="stable")

    @property
    def margin(self) -> float:
        """How far the highest score leads the next."""
        return margin(self.scores)

    @property
    def doubt(self) -> str:
        """Why this digit is not sure, or nothing if it is."""
        if self.distance > MAX_DISTANCE or self.stroke > MAX_STROKE:
            return "it looks like no digit that the model has seen"
        if self.value != self.scores.argmax():
            return f"the best model reads {self.scores.argmax()} for {self.value}"
        if self.margin < MIN_MARGIN:
            first, second = self.ranking[:2]
            return f"it is a close call between {first} and {second}"
        return ""


@dataclass(frozen=True)
class Reading:
    """What was read in one picture. It has no digits where there was no ink."""

    digits: tuple[Digit, ...]
    doubt: str  # why the answer is not sure, if it is not
    size: tuple[int, int]  # the upright picture's width and height
    preview: Bytes  # the picture, small
    ink: Bytes  # what was left of it without paper, shade and printed lines

    @property
    def text(self) -> str:
        """The digits in ASCII, from left to right."""
        return "".join(str(digit.value) for digit in self.digits)

    @property
    def sure(self) -> bool:
        return bool(self.digits) and not self.doubt

    @property
    def verdict(self) -> str:
        """One of "sure", "not sure" and "no ink"."""
        return "sure" if self.sure else "not sure" if self.digits else "no ink"

    def without_pictures(self) -> "Reading":
        """Small enough to keep for thousands of files."""
        nothing = np.zeros((0, 0), np.uint8)
        return replace(self, preview=nothing, ink=nothing)


@dataclass(frozen=True)
class Reader:
    """The best model cuts the row and judges it. Given the `paper` model, that names the digits."""

    best: BestModel
    script: Script
    paper: Subspaces | None = None

    def __post_init__(self) -> None:
        valid_script(self.script)

    @classmethod
    def load(
        cls, dataset: str, paper: Subspaces | None = None, progress: Progress = silent
    ) -> "Reader":
        """Make a reader with a data set's best model, which is trained first if it is not cached.

        Parameters
        ----------
        dataset
            A key of `DATASETS`.
        paper
            A model trained on `paper_recipe(dataset)`, to name the digits in place of the best
            model.
        progress
            Called with the share done and a few words. Raising from it stops the work.

        Returns
        -------
        A reader of that data set's script.

        Raises
        ------
        InputError
            If the data set is unknown or absent.
        """
        return cls(load_best(dataset, progress), require_dataset(dataset).script, paper)

    def read(self, picture: Picture) -> Reading:
        """Read one row of digits in a picture.

        Parameters
        ----------
        picture
            From `load_picture` or `decode_picture`.

        Returns
        -------
        The digits from left to right, with their boxes, and whether the answer is sure.
        """
        return self._read(picture, find_row(picture.image))

    def read_strokes(self, strokes: Strokes) -> Reading:
        """Read one row of digits drawn on a pad.

        Parameters
        ----------
        strokes
            Each a run of (x, y) points on a pad of `PAD_WIDTH` × `PAD_HEIGHT`, with y downward.

        Returns
        -------
        The digits from left to right, with their boxes, and whether the answer is sure.

        Raises
        ------
        InputError
            If a stroke is not finite (x, y) points, or there are too many points.
        """
        drawing = draw_strokes(strokes)
        return self._read(Picture(drawing), find_drawn_row(drawing))

    def _read(self, picture: Picture, found: Found) -> Reading:
        image = picture.image
        size = round(image.width * picture.reduction), round(image.height * picture.reduction)
        ink = 255 * found.depth / (found.depth.max() if found.row.pieces else 1)
        blank = Reading((), "", size, _small(image), _small(Image.fromarray(ink.astype(np.uint8))))
        if not found.row.pieces:
            return blank

        row = cut(found.row, lambda m: self.best.scores(_glyphs(m)), self.script == "persian")
        glyphs = _glyphs(row.marks)
        values = row.scores.argmax(axis=1)
        distances = self.best.nearest(glyphs, 1)[1][:, 0]
        if self.paper:
            values = self.paper.predict(normalise(glyphs))
        digits = []
        for index, mark in enumerate(row.marks):
            edges = (np.array(found.box(mark)) * picture.reduction).round().clip(0, size * 2)
            left, top, right, bottom = map(int, edges)
            is_dot = mark in found.row.dots  # known by its size, whatever its shape
            digits.append(
                Digit(
                    0 if is_dot else int(values[index]),
                    (left, top, right, bottom),
                    glyphs[index],
                    row.scores[index],
                    0 if is_dot else float(distances[index]),
                    mark.winding,
                )
            )
        doubts = [found.row.doubt, *(digit.doubt for digit in digits), row.doubt]
        return replace(blank, digits=tuple(digits), doubt=next(filter(None, doubts), ""))


def _glyphs(marks: list[Mark]) -> Bitmaps:
    return Bitmaps.of(map(glyph, marks))


def _small(image: Image.Image) -> Bytes:
    return np.asarray(image.reduce(-(-max(image.size) // _PREVIEW_SIDE)))
